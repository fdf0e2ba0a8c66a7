//! The words of the `kind`, `one_way` and `sensor` columns.

use rectlide::{BodyKind, Face};

use crate::table::normalize;

pub(crate) struct Words<T: 'static>(&'static [(&'static str, T)]);

pub(crate) const KINDS: Words<BodyKind> = Words(&[
    ("static", BodyKind::Static),
    ("kinematic", BodyKind::Kinematic),
    ("dynamic", BodyKind::Dynamic),
    ("character", BodyKind::Character),
]);

pub(crate) const FACES: Words<Face> = Words(&[
    ("min_x", Face::MinX),
    ("max_x", Face::MaxX),
    ("min_y", Face::MinY),
    ("max_y", Face::MaxY),
]);

/// As programs and spreadsheets write one.
pub(crate) fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "1" | "1.0" | "1,0" | "yes" | "verdadero" | "sí" | "si" => Some(true),
        "false" | "0" | "0.0" | "0,0" | "no" | "falso" => Some(false),
        _ => None,
    }
}

impl<T: Copy + PartialEq> Words<T> {
    /// The meaning of `text`, or what was expected.
    pub fn parse(&self, text: &str) -> Result<T, String> {
        let find = |is_it: &dyn Fn(&str) -> bool| self.0.iter().find(|entry| is_it(entry.0));
        let found =
            find(&|word| word == text).or_else(|| find(&|word| normalize(word) == normalize(text)));
        found.map(|entry| entry.1).ok_or_else(|| {
            let words: Vec<_> = self.0.iter().map(|entry| entry.0).collect();
            format!("expected one of {}", words.join(", "))
        })
    }

    pub fn word(&self, meaning: T) -> &'static str {
        let found = self.0.iter().find(|entry| entry.1 == meaning);
        found.map_or("", |entry| entry.0)
    }
}
