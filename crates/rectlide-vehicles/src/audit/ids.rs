//! Vehicle ids: their numbers, in order of appearance, and their order in results.

use std::cmp::Ordering;
use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;
use rectlide::Ordered;

use super::{greater, lesser};

/// Shared with the log readers, and not part of the stable interface.
///
/// It is what remains of a vehicle that has left, so it is packed: about 20 bytes and the name.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
    /// The number that followed each name last time. Logs list their vehicles in the same order
    /// at every step, so this guess saves nearly all hashing.
    followers: Vec<u32>,
    numbers: HashTable<u32>,
    hasher: RandomState,
    last: usize,
}

#[inline]
fn slice<'a>(text: &'a str, ends: &[usize], number: usize) -> &'a str {
    &text[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

impl Ids {
    /// The name with this number.
    #[inline]
    pub fn name(&self, number: usize) -> &str {
        slice(&self.text, &self.ends, number)
    }

    /// The names, in order of number.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|number| self.name(number))
    }

    /// The number of a name, if it follows the last one as it did before.
    #[inline(always)]
    fn find_as_expected(&mut self, name: &[u8]) -> Option<usize> {
        let number = *self.followers.get(self.last)? as usize;
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        let known = &self.text.as_bytes()[start..self.ends[number]];
        // Ids are too short to be worth a call to `memcmp`.
        let is_same = known.len() == name.len() && known.iter().zip(name).all(|(a, b)| a == b);
        is_same.then(|| self.last = number).map(|()| number)
    }

    fn look_up(&mut self, name: &str) -> Option<usize> {
        let is_it = |&known: &u32| self.name(known as usize) == name;
        let number = *self.numbers.find(self.hasher.hash_one(name), is_it)?;
        self.followers[self.last] = number;
        self.last = number as usize;
        Some(self.last)
    }

    /// The number of a name. A new one gets the next.
    #[inline(always)]
    pub fn number(&mut self, name: &str) -> usize {
        (self.find_as_expected(name.as_bytes()))
            .or_else(|| self.look_up(name))
            .unwrap_or_else(|| self.add(name))
    }

    fn add(&mut self, name: &str) -> usize {
        self.last = self.ends.len();
        self.text.push_str(name);
        self.ends.push(self.text.len());
        self.followers.push(0);
        let hash = |&it: &u32| (self.hasher).hash_one(slice(&self.text, &self.ends, it as usize));
        let number = self.last as u32;
        self.numbers.insert_unique(hash(&number), number, hash);
        self.last
    }
}

/// Whole numbers come first, by value, and then all other ids as text.
pub(super) fn order(a: &str, b: &str) -> Ordering {
    let key = |id: &str| id.parse::<i128>().map_err(drop);
    key(a).cmp(&key(b)).then_with(|| a.cmp(b))
}

/// Each vehicle's first and last time. Shared with the log readers.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The vehicles' numbers.
    pub ids: Ids,
    /// By number; backwards for a vehicle that has no time yet.
    spans: Vec<[f64; 2]>,
}

impl Roster {
    /// Extends a vehicle's span over more time, and gives its last time before that.
    #[inline]
    pub fn see(&mut self, number: usize, [first, last]: [f64; 2]) -> Option<f64> {
        if self.spans.len() <= number {
            (self.spans).resize(number + 1, [f64::INFINITY, f64::NEG_INFINITY]);
        }
        let span = &mut self.spans[number];
        let before = span[1];
        *span = [lesser(span[0], first), greater(before, last)];
        (before > f64::NEG_INFINITY).then_some(before)
    }

    /// The vehicles that have a time.
    pub fn iter(&self) -> impl Iterator<Item = (&str, [f64; 2])> {
        let timed = (self.spans.iter().enumerate()).filter(|(_, span)| span[0] <= span[1]);
        timed.map(|(number, &span)| (self.ids.name(number), span))
    }

    fn sorted(&self) -> Vec<(&str, [f64; 2])> {
        let mut all = Vec::from_iter(self.iter());
        all.order_by_key(|it| it.0);
        all
    }
}

impl PartialEq for Roster {
    fn eq(&self, other: &Self) -> bool {
        self.sorted() == other.sorted()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Roster {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.sorted())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Roster {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut roster = Self::default();
        for (id, span) in std::collections::BTreeMap::<String, [f64; 2]>::deserialize(source)? {
            let number = roster.ids.number(&id);
            roster.see(number, span);
        }
        Ok(roster)
    }
}
