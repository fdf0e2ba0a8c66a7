//! Vehicle ids: their numbers, in order of appearance, and their order in results.

use std::cmp::Ordering;
use std::collections::HashMap;

/// Shared with the log readers, and not part of the stable interface.
#[derive(Debug, Default)]
pub struct Ids {
    /// Each name, and the number that followed it last time. Logs list their vehicles in the
    /// same order at every step, so this guess saves nearly all hashing.
    entries: Vec<(Box<str>, usize)>,
    numbers: HashMap<Box<str>, usize>,
    last: usize,
}

impl Ids {
    /// The name with this number.
    #[inline]
    pub fn name(&self, number: usize) -> &str {
        &self.entries[number].0
    }

    /// The number of a name that has been seen.
    #[inline]
    pub fn find(&mut self, name: &str) -> Option<usize> {
        let mut number = self.entries.get(self.last)?.1;
        // Ids are too short to be worth a call to `memcmp`.
        if self.name(number).bytes().ne(name.bytes()) {
            number = *self.numbers.get(name)?;
            self.entries[self.last].1 = number;
        }
        self.last = number;
        Some(number)
    }

    /// As `find`, but a new name gets the next number.
    #[inline]
    pub fn number(&mut self, name: &str) -> usize {
        self.find(name).unwrap_or_else(|| {
            self.last = self.entries.len();
            self.numbers.insert(name.into(), self.last);
            self.entries.push((name.into(), 0));
            self.last
        })
    }
}

/// Whole numbers come first, by value, and then all other ids as text.
pub(super) fn order(a: &str, b: &str) -> Ordering {
    let key = |id: &str| id.parse::<i128>().map_err(drop);
    key(a).cmp(&key(b)).then_with(|| a.cmp(b))
}
