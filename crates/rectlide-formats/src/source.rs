//! What every reader of a whole file is given.

use std::borrow::Cow;

use crate::{Error, ReadOptions, Result, SideFiles};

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
}

pub(crate) fn invalid_json(file: &str, error: &serde_json::Error) -> Error {
    if error.is_eof() {
        return Error::new(file, "the file ends too early").at_line(error.line() as u64);
    }
    Error::new(file, format!("cannot read this JSON: {error}"))
}
