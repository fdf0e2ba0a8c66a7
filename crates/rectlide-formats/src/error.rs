use std::fmt;

use crate::escape;

/// The result of reading a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read, and where in it.
///
/// Its `Display` form is one line that is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    file: String,
    line: Option<u64>,
    column: Option<String>,
    value: Option<String>,
    message: String,
}

/// A message quotes no more of a value than this many characters.
const LONGEST_QUOTE: usize = 60;

impl Error {
    /// An error about `file` as a whole.
    pub(crate) fn new(file: &str, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            file: file.to_owned(),
            message: message.to_string(),
            ..Details::default()
        }))
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the column or key, as the file spells it.
    #[must_use]
    pub(crate) fn in_column(mut self, column: &str) -> Self {
        self.0.column = Some(shorten(column));
        self
    }

    /// Quotes the value at fault.
    #[must_use]
    pub(crate) fn with_value(mut self, value: &str) -> Self {
        self.0.value = Some(shorten(value));
        self
    }

    /// The file at fault, which may be a tileset or image that the opened file refers to.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column or key at fault.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", escape::terminal(&self.0.file))?;
        if let Some(line) = self.0.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = &self.0.column {
            write!(f, ", column \"{}\"", escape::terminal(column))?;
        }
        if let Some(value) = &self.0.value {
            write!(f, ", value \"{}\"", escape::terminal(value))?;
        }
        write!(f, ": {}", escape::terminal(&self.0.message))
    }
}

impl std::error::Error for Error {}
