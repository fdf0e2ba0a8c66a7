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
    message: Vec<Piece>,
}

/// A part of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Piece {
    text: String,
    /// The option that the text spells, if it is one.
    option: Option<&'static str>,
}

/// How a front end's users write an option, from its name in Rust.
pub type Spelling = fn(&str) -> String;

pub(crate) fn as_field(option: &str) -> String {
    format!("`{option}`")
}

/// A message quotes no more of a value than this many characters.
const LONGEST_QUOTE: usize = 60;

impl Error {
    /// An error about `file` as a whole.
    pub(crate) fn new(file: &str, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            file: file.to_owned(),
            ..Details::default()
        }))
        .then(message)
    }

    /// Continues the message.
    #[must_use]
    pub(crate) fn then(mut self, text: impl fmt::Display) -> Self {
        let (text, option) = (text.to_string(), None);
        self.0.message.push(Piece { text, option });
        self
    }

    /// Continues the message with our own words, which name options in braces: `{max_boxes}`.
    #[must_use]
    pub(crate) fn advise(mut self, words: &'static str) -> Self {
        for (part, at) in words.split(['{', '}']).zip(0..) {
            let option = (at % 2 == 1).then_some(part);
            let text = option.map_or_else(|| part.to_owned(), as_field);
            self.0.message.push(Piece { text, option });
        }
        self
    }

    /// The same error, with its options as a front end spells them.
    #[must_use]
    pub(crate) fn spelled(mut self, spelling: Spelling) -> Self {
        for piece in &mut self.0.message {
            if let Some(option) = piece.option {
                piece.text = spelling(option);
            }
        }
        self
    }

    /// The error as a warning.
    pub(crate) fn warning(self, spelling: Spelling) -> String {
        self.spelled(spelling).to_string()
    }

    /// The first option that the message names, such as `max_boxes`: a field of
    /// [`ReadOptions`](crate::ReadOptions) or `LogOptions`, or `types` for `LogOptions::read_types`.
    #[doc(hidden)]
    pub fn option(&self) -> Option<&str> {
        self.0.message.iter().find_map(|piece| piece.option)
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
        f.write_str(": ")?;
        (self.0.message.iter()).try_for_each(|piece| f.write_str(&escape::terminal(&piece.text)))
    }
}

impl std::error::Error for Error {}
