//! What every reader of a whole file is given.

use std::borrow::Cow;

use crate::{Error, ReadOptions, Result, Scene, SideFiles};

/// A file that has been read whole.
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub files: &'a dyn SideFiles,
    pub options: &'a ReadOptions,
    /// Gives the text of a side file, from its name and bytes.
    pub decode: for<'b> fn(&str, &'b [u8]) -> Result<Cow<'b, str>>,
}

impl Source<'_> {
    /// The scene of a file that is not a level.
    pub fn plain(&self, scene: Result<Scene>) -> Result<Scene> {
        Ok(not_a_level(scene?, self.name, self.options))
    }
}

/// Warns of the options that choose from a level, which `name` is not.
pub(crate) fn not_a_level(mut scene: Scene, name: &str, options: &ReadOptions) -> Scene {
    if !options.solid.is_empty() {
        let message = "{solid} is ignored: it applies only to Tiled and LDtk levels";
        let error = Error::new(name, "").advise(message);
        scene.warnings.push(error.warning(options.spelling));
    }
    not_a_project(scene, name, options)
}

pub(crate) fn not_a_project(mut scene: Scene, name: &str, options: &ReadOptions) -> Scene {
    if options.level.is_some() {
        let message = "{level} is ignored: it applies only to LDtk projects";
        let error = Error::new(name, "").advise(message);
        scene.warnings.push(error.warning(options.spelling));
    }
    scene
}

pub(crate) fn invalid_json(file: &str, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return Error::new(file, "the file ends too early").at_line(error.line() as u64);
    }
    Error::new(file, format!("cannot read this JSON: {error}"))
}
