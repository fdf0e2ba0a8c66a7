//! Typed access to a level's parsed tree, with errors that say where.

use std::borrow::Cow;
use std::fmt::Display;

use serde_json::Value;

use crate::source::invalid_json;
use crate::{Error, ReadOptions, Result};

/// The key under which an element read from XML keeps its line.
pub(super) const LINE: &str = "#line";

/// Room for the items of a level that are not its cells.
const OTHER_ITEMS: u64 = 1_000_000;

pub(super) fn parse_json(file: &str, text: &str, options: &ReadOptions) -> Result<Value> {
    // An item of two bytes takes 32 in the tree, so they are counted first.
    let items = memchr::memchr_iter(b',', text.as_bytes()).count() as u64;
    options.check_cells(file, items.saturating_sub(OTHER_ITEMS))?;
    serde_json::from_str(text).map_err(|error| invalid_json(file, &error))
}

/// A JSON object or an XML element. A number may be a string, as XML's attributes are.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub file: &'a str,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn get(self, key: &str) -> Option<Self> {
        let value = self.value.get(key).filter(|value| !value.is_null())?;
        Some(Self { value, ..self })
    }

    pub fn as_text(self) -> Cow<'a, str> {
        match self.value {
            Value::String(text) => text.into(),
            Value::Null => "".into(),
            other => other.to_string().into(),
        }
    }

    pub fn as_number(self) -> Option<f64> {
        let parsed = || self.value.as_str()?.trim().parse().ok();
        (self.value.as_f64().or_else(parsed)).filter(|number| number.is_finite())
    }

    /// Empty if there is none.
    pub fn text(self, key: &str) -> Cow<'a, str> {
        self.get(key).map(Self::as_text).unwrap_or_default()
    }

    pub fn number(self, key: &str) -> Result<Option<f64>> {
        let read = |it: Self| (it.as_number()).ok_or_else(|| self.bad(key, "expected a number"));
        self.get(key).map(read).transpose()
    }

    pub fn required(self, key: &str) -> Result<f64> {
        (self.number(key)?).ok_or_else(|| self.bad(key, "expected a number"))
    }

    pub fn size(self, key: &str) -> Result<f64> {
        let size = Some(self.required(key)?).filter(|&size| size > 0.0);
        size.ok_or_else(|| self.bad(key, "expected a number above zero"))
    }

    pub fn whole(self, key: &str) -> Result<u32> {
        let whole = self.get(key).and_then(Self::as_whole);
        whole.ok_or_else(|| self.bad(key, "expected a whole number from 0 to 4294967295"))
    }

    pub fn as_whole(self) -> Option<u32> {
        let number = self.as_number()?;
        (f64::from(number as u32) == number).then_some(number as u32)
    }

    /// Two numbers, each zero if there is none.
    pub fn point(self, x: &str, y: &str) -> Result<[f64; 2]> {
        Ok([self.number(x)?, self.number(y)?].map(|it| it.unwrap_or(0.0)))
    }

    /// A list of two numbers.
    pub fn pair(self, key: &str) -> Result<[f64; 2]> {
        let numbers: Option<Vec<f64>> = self.list(key)?.map(Self::as_number).collect();
        (numbers.and_then(|numbers| numbers.try_into().ok()))
            .ok_or_else(|| self.bad(key, "expected two numbers"))
    }

    /// Empty if there is none.
    pub fn list(self, key: &str) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let items = match self.get(key).map(|node| node.value) {
            None => &[][..],
            Some(Value::Array(items)) => items,
            Some(_) => return Err(self.bad(key, "expected a list")),
        };
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    pub fn error(self, message: impl Display) -> Error {
        let error = Error::new(self.file, message);
        match self.value.get(LINE).and_then(Value::as_u64) {
            Some(line) => error.at_line(line),
            None => error,
        }
    }

    pub fn bad(self, key: &str, expected: &str) -> Error {
        let error = self.error(expected).in_column(key);
        error.with_value(&self.text(key))
    }
}
