//! Keeps a step's pairs, and so its memory, within what `max_pairs` allows.
//!
//! A pair takes about 160 bytes. So a step may add only some on trust; for more, the bounds that
//! meet are first counted, which stores nothing.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::Engine;
use super::near::{Party, around, can_meet};
use crate::index::Tree;
use crate::shape::Aabb;

/// A step may add on trust the most of: this many pairs, this many for each body, and one for every
/// so many contacts allowed.
const TRUSTED: usize = 1 << 16;
const TRUSTED_PER_BODY: usize = 64;
const CONTACTS_PER_TRUSTED: usize = 4;
/// Fat bounds meet more often than the bounds that were counted.
const PAIRS_PER_COUNTED: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(in crate::step) struct Budget {
    /// The contacts allowed.
    limit: usize,
    /// The pairs allowed now, and however many are counted.
    most: usize,
    ceiling: usize,
    has_counted: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(usize::MAX, 0, usize::MAX)
    }
}

impl Budget {
    /// For a step of so many `bodies`, which begins with `held` pairs.
    pub fn new(limit: usize, bodies: usize, held: usize) -> Self {
        let trusted = match limit {
            usize::MAX => usize::MAX,
            _ => (bodies.saturating_mul(TRUSTED_PER_BODY))
                .max(TRUSTED)
                .max(limit / CONTACTS_PER_TRUSTED),
        };
        Self {
            limit,
            most: held.min(limit).saturating_add(trusted),
            ceiling: limit.saturating_add(trusted),
            has_counted: false,
        }
    }

    /// Whether there may be so many `pairs`. `bodies` is read only if that is in doubt.
    #[inline]
    pub fn allows(
        &mut self,
        pairs: usize,
        bodies: &mut dyn Iterator<Item = (Aabb, Party)>,
    ) -> bool {
        if pairs > self.most && !core::mem::replace(&mut self.has_counted, true) {
            let earned = count_pairs(bodies, self.limit).unwrap_or(0);
            self.most = earned
                .saturating_mul(PAIRS_PER_COUNTED)
                .clamp(self.most, self.ceiling);
        }
        pairs <= self.most
    }
}

/// The number of pairs that can meet and whose bounds do, unless it is over `limit`.
#[cold]
fn count_pairs(bodies: &mut dyn Iterator<Item = (Aabb, Party)>, limit: usize) -> Option<usize> {
    let (mut tree, mut parties, mut count) = (Tree::<f64>::default(), Vec::new(), 0);
    for (bounds, party) in bodies {
        tree.in_region(&bounds, |other| {
            count += usize::from(can_meet(party, parties[other as usize]));
            ControlFlow::Continue(())
        });
        if count > limit {
            return None;
        }
        tree.insert(parties.len() as u32, bounds);
        parties.push(party);
    }
    Some(count)
}

impl Engine {
    /// Whether the step has to be given up. The count is of where the bodies are heading.
    pub(super) fn is_over_budget(&mut self) -> bool {
        let dt = self.dt;
        let mut ends = (self.actors.iter().filter(|it| it.is_live))
            .map(|it| (around(it.at(dt), it.at(dt), it.reach), it.party()));
        self.has_given_up |= !self.budget.allows(self.links.len(), &mut ends);
        self.has_given_up
    }

    /// Whether more than `most` pairs are touching.
    pub(in crate::step) fn has_more_contacts_than(&self, most: usize) -> bool {
        let touches = |&(id, _): &(u32, u32)| {
            let pair = &self.pairs[id as usize];
            self.is_touching(pair, &self.nearest(pair, 0.0))
        };
        let own = |index| self.links.of(index).filter(move |pair| pair.1 > index);
        let pairs = (0..self.actors.len() as u32).flat_map(own);
        self.links.len() > most && pairs.filter(touches).nth(most).is_some()
    }
}
