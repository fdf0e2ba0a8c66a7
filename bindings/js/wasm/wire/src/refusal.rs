//! Errors, with the names in them as JavaScript spells those.

use wasm_bindgen::{JsError, JsValue};

/// An error to throw.
pub struct Refusal(JsError);

/// `maxPairs` for `max_pairs`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        joined.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

impl Refusal {
    /// Says `message` as it is.
    pub fn new(message: impl ToString) -> Self {
        Self(JsError::new(&message.to_string()))
    }

    fn naming(name: &str, error: impl ToString) -> Self {
        // A search of bytes, since that of `str` is 3 kB of the main module.
        let (text, name) = (
            error.to_string().into_bytes(),
            (name.as_bytes(), camel_case(name)),
        );
        let is_there = |&at: &usize| text[at..].starts_with(name.0);
        let renamed = match (0..text.len()).find(is_there) {
            Some(at) => [&text[..at], name.1.as_bytes(), &text[at + name.0.len()..]].concat(),
            None => text,
        };
        Self::new(String::from_utf8_lossy(&renamed))
    }
}

impl From<rectlide::Error> for Refusal {
    fn from(error: rectlide::Error) -> Self {
        use rectlide::Error::{NoDirection, OutOfRange, TooManyPairs};
        match error {
            OutOfRange { name, .. } | NoDirection { name, .. } => Self::naming(name, error),
            TooManyPairs { .. } => Self::naming("max_pairs", error),
            _ => Self::new(error),
        }
    }
}

impl From<rectlide_vehicles::Error> for Refusal {
    fn from(mut error: rectlide_vehicles::Error) -> Self {
        match &mut error {
            rectlide_vehicles::Error::Value { name, .. } => {
                let name = *name;
                return Self::naming(name, error);
            }
            // A problem with a field starts with its name.
            rectlide_vehicles::Error::Vehicle { problem, .. } => {
                let (first, rest) = problem.split_at(problem.find(' ').unwrap_or(0));
                *problem = camel_case(first) + rest;
            }
            _ => {}
        }
        Self::new(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        refusal.0.into()
    }
}
