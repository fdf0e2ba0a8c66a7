//! What every reader of a whole file is given.

use std::borrow::Cow;

use crate::{Error, Level, ReadOptions, Result, Scene, SideFiles};

/// A file that has been read whole.
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub files: &'a dyn SideFiles,
    pub options: &'a ReadOptions,
    /// Gives the text of a side file, from its name and bytes.
    pub decode: for<'b> fn(&str, &'b [u8]) -> Result<Cow<'b, str>>,
    /// Whether a level's [`Info`](crate::Info) and objects are wanted.
    pub describes: bool,
}

impl Source<'_> {
    pub fn reads_outlines(&self) -> bool {
        self.options.outlines.unwrap_or(self.describes)
    }

    /// The scene of a file that is not a level.
    pub fn plain(&self, scene: Result<Scene>) -> Result<Level> {
        Ok(not_a_level(scene?, self.name, self.options).into())
    }
}

/// Warns of the options that choose from a level, which `name` is not.
pub(crate) fn not_a_level(mut scene: Scene, name: &str, options: &ReadOptions) -> Scene {
    let given = [
        ("{solid}", !options.solid.is_empty()),
        ("{sensor}", !options.sensor.is_empty()),
        ("{only_shapes}", options.only_shapes),
        ("{project}", options.project.is_some()),
    ];
    for (option, _) in given.into_iter().filter(|it| it.1) {
        let error = Error::new(name, "").advise(option);
        let error = error.then(" is ignored: it applies only to Tiled and LDtk levels");
        scene.warnings.push(error.warning(options.spelling));
    }
    not_a_project(scene.into(), name, options).scene
}

pub(crate) fn not_a_project(mut level: Level, name: &str, options: &ReadOptions) -> Level {
    if options.level.is_some() {
        let message = "{level} is ignored: it applies only to LDtk projects and Tiled worlds";
        let error = Error::new(name, "").advise(message);
        level.scene.warnings.push(error.warning(options.spelling));
    }
    level
}

pub(crate) fn invalid_json(file: &str, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return Error::new(file, "the file ends too early").at_line(error.line() as u64);
    }
    Error::new(file, format!("cannot read this JSON: {error}"))
}
