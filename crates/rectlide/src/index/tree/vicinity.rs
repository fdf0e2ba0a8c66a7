//! A list of the items around one that keeps moving, which spares it a walk of the tree each time.
//!
//! It gives exactly what a walk would, so it is never saved, and may be dropped at any time.

use core::ops::ControlFlow;

use super::{ITEM, NOWHERE, Tree, nothing};
use crate::math::simd::Vector;
use crate::math::{Four, Scalar, Vec2};
use crate::shape::Aabb;

/// Catching up with more changes than this, or reading a longer list, costs as much as a walk.
const MAX_CHANGES: u64 = 16;
const MAX_ITEMS: usize = 24;
/// A list pays only if it lasts, so it is made after this many moves that it would have outlasted.
const TRIAL: u8 = 4;
/// In sizes of the item: the longest move that earns a list, and how near the edge the item may come.
const SHORT: f64 = 0.25;
const MARGIN: f64 = 0.2;
/// The list reaches one size to every side, and this many moves further ahead.
const MOVES_AHEAD: f64 = 16.0;

/// The items that were last added, moved or removed.
#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    count: u64,
    latest: [u32; MAX_CHANGES as usize],
}

impl Changes {
    #[inline(always)]
    pub fn note(&mut self, item: u32) {
        self.latest[(self.count % MAX_CHANGES) as usize] = item & ITEM;
        self.count += 1;
    }

    pub fn note_all(&mut self) {
        self.count += MAX_CHANGES + 1;
    }
}

/// The other items whose bounds meet `region`, as of `seen` changes.
#[derive(Clone, Debug)]
pub(crate) struct Vicinity<T> {
    region: Aabb<T>,
    /// While the item keeps to this part of it, the list serves its moves.
    core: Aabb<T>,
    seen: u64,
    trial: u8,
    /// More than `MAX_ITEMS` if they did not fit.
    len: usize,
    /// With the maxima of the bounds negated, so that one comparison tests all four edges.
    items: [([T; 4], u32); MAX_ITEMS],
}

impl<T: Scalar> Vicinity<T> {
    pub fn new() -> Self {
        Self {
            region: nothing(),
            core: nothing(),
            seen: 0,
            trial: 0,
            len: 0,
            items: [([T::ZERO; 4], 0); MAX_ITEMS],
        }
    }

    /// Visits the other items whose bounds overlap or touch `region`, and returns true, if it is
    /// up to date and has them all.
    #[inline(always)]
    pub fn in_region(&self, tree: &Tree<T>, region: &Aabb<T>, mut visit: impl FnMut(u32)) -> bool {
        if self.seen != tree.changes.count || self.len > MAX_ITEMS || !self.region.encloses(region)
        {
            return false;
        }
        let most = T::Four::new([region.max.x, region.max.y, -region.min.x, -region.min.y]);
        for &(edges, item) in &self.items[..self.len] {
            if T::Four::bits(T::Four::new(edges).at_most(most)) == 0b1111 {
                visit(item);
            }
        }
        true
    }

    /// Brings it up to date for a move of the item `own`, which is always the same one.
    #[inline(always)]
    pub fn follow(&mut self, tree: &Tree<T>, own: u32, bounds: &Aabb<T>, way: Vec2<T>) {
        // Mostly nothing but the item itself has moved, and it is still well inside.
        let is_only_change = self.seen + 1 == tree.changes.count
            && tree.changes.latest[(self.seen % MAX_CHANGES) as usize] == own;
        if is_only_change && self.core.encloses(&bounds.stretched(way)) {
            self.seen += 1;
        } else {
            self.catch_up(tree, own, way);
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, tree: &Tree<T>, own: u32, way: Vec2<T>) {
        let (from, to) = (self.seen, tree.changes.count);
        let bounds = tree.bounds_at(tree.place_of_item[own as usize]);
        let size = bounds.size().largest();
        self.seen = to;
        if to - from > MAX_CHANGES || way.largest() > size * T::from_f64(SHORT) {
            (self.region, self.core, self.trial) = (nothing(), nothing(), 0);
        } else if self.trial < TRIAL {
            self.trial += 1;
        } else if self.core.encloses(&bounds.stretched(way)) {
            for change in from..to {
                let item = tree.changes.latest[(change % MAX_CHANGES) as usize];
                if item != own {
                    self.forget(item);
                    self.consider(tree, item);
                }
            }
        } else {
            let ahead = bounds.stretched(way * T::from_f64(MOVES_AHEAD));
            let region = ahead.grown(size);
            (self.region, self.core, self.len) =
                (region, ahead.grown(size * T::from_f64(1.0 - MARGIN)), 0);
            tree.in_region(&region, |item| {
                if item & ITEM != own {
                    self.consider(tree, item & ITEM);
                }
                match self.len > MAX_ITEMS {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        }
    }

    fn forget(&mut self, item: u32) {
        let listed = self.items.get(..self.len).unwrap_or_default();
        if let Some(at) = listed.iter().position(|it| it.1 == item) {
            self.len -= 1;
            self.items[at] = self.items[self.len];
        }
    }

    /// Lists an item if it is in the tree and in the region.
    #[inline]
    fn consider(&mut self, tree: &Tree<T>, item: u32) {
        let place = tree.place_of_item[item as usize];
        if place == NOWHERE || !tree.bounds_at(place).meets(&self.region) {
            return;
        }
        let Aabb { min, max } = tree.bounds_at(place);
        if let Some(entry) = self.items.get_mut(self.len) {
            *entry = ([min.x, min.y, -max.x, -max.y], item);
        }
        self.len += 1;
    }
}
