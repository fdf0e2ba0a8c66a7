//! All contacts as one sorted list, to compare with the last when most bodies have moved.
//!
//! Following each body's own list instead waits for memory, and mispredicts at every body.

use alloc::vec::Vec;
use core::mem::{replace, swap};

use super::Links;

/// Pairs have their lower index first.
#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    known: Vec<[u32; 2]>,
    /// The links' count of changes when they were those pairs, sorted.
    known_at: Option<u64>,
    found: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    starts: Vec<u32>,
}

impl Census {
    /// The list to fill with the pairs that collide now.
    pub fn open(&mut self, links: &Links) -> &mut Vec<[u32; 2]> {
        if self.known_at != Some(links.changes()) {
            self.known_at = None;
            self.known.clear();
            self.known.extend(links.pairs());
        }
        self.found.clear();
        &mut self.found
    }

    /// Visits, in order, each pair that is only in one list, and says whether that is the new one.
    pub fn compare(&mut self, slots: usize, visit: &mut dyn FnMut([u32; 2], bool)) {
        self.starts.resize(slots, 0);
        if self.known_at.is_none() {
            sort(&mut self.known, &mut self.spare, &mut self.starts);
        }
        sort(&mut self.found, &mut self.spare, &mut self.starts);
        let (mut known, mut found) = (&self.known[..], &self.found[..]);
        while let ([old, older @ ..], [new, newer @ ..]) = (known, found) {
            if old == new {
                (known, found) = (older, newer);
            } else if old < new {
                visit(*old, false);
                known = older;
            } else {
                visit(*new, true);
                found = newer;
            }
        }
        known.iter().for_each(|&pair| visit(pair, false));
        found.iter().for_each(|&pair| visit(pair, true));
    }

    /// The links have become the pairs that were found.
    pub fn close(&mut self, links: &Links) {
        swap(&mut self.known, &mut self.found);
        self.known_at = Some(links.changes());
        // The lists take turns, and a steady frame allocates nothing.
        for list in [&mut self.found, &mut self.spare] {
            list.clear();
            list.reserve_exact(self.known.capacity());
        }
    }
}

/// A counting sort by the second index, and then one by the first.
fn sort(pairs: &mut Vec<[u32; 2]>, spare: &mut Vec<[u32; 2]>, starts: &mut [u32]) {
    spare.resize(pairs.len(), [0; 2]);
    for side in [1, 0] {
        starts.fill(0);
        (pairs.iter()).for_each(|pair| starts[pair[side] as usize] += 1);
        let mut total = 0;
        (starts.iter_mut()).for_each(|start| total += replace(start, total));
        for pair in pairs.iter() {
            let start = &mut starts[pair[side] as usize];
            spare[*start as usize] = *pair;
            *start += 1;
        }
        swap(pairs, spare);
    }
}
