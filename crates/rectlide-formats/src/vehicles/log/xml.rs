//! The XML of logs, and the numbers in it.

use std::fmt::Display;

use crate::text::Stream;
pub(super) use crate::xml::{Tag, Xml};
use crate::{Error, Result, text};

/// The limit on an element, since gzip can make one any size.
const LARGEST_MB: u64 = 32;

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }
}

impl<'a> Xml<'a> {
    pub fn of_log(file: &str, source: Stream<'a>) -> Self {
        Self::new(file, text::Decoder::over(source), LARGEST_MB)
    }

    pub fn error_in(&self, tag: &Tag, message: impl Display) -> Error {
        Error::new(&self.file, message).at_line(tag.line)
    }

    /// `text`, which `tag` gives for `name`, as a finite number.
    pub fn number(&self, tag: &Tag, name: &str, text: &str) -> Result<f64> {
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| {
            self.error_in(tag, "expected a finite number")
                .in_column(name)
                .with_value(text)
        })
    }

    pub fn optional_attribute(&self, tag: &Tag, name: &str) -> Result<Option<f64>> {
        tag.attribute(name)
            .map(|text| self.number(tag, name, text))
            .transpose()
    }

    pub fn attribute(&self, tag: &Tag, name: &str) -> Result<f64> {
        self.optional_attribute(tag, name)?
            .ok_or_else(|| self.error_in(tag, format!("<{}> has no {name}", tag.name)))
    }
}
