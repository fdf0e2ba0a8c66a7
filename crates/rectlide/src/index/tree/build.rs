//! Work on the whole tree: building it anew, and fitting it to new bounds.

use alloc::vec::Vec;

use super::divide::{Entry, slice};
use super::{ITEM, NOWHERE, STRETCH, Tree, girth};
use crate::math::Scalar;
use crate::math::simd::BLOCK;
use crate::shape::Aabb;

const LEAVES_AHEAD: usize = 4;

impl<T: Scalar> Tree<T> {
    #[inline(never)]
    pub fn rebuild(&mut self) {
        let mut entries = core::mem::take(&mut self.build_buffer);
        entries.clear();
        entries.reserve(2 * self.len);
        let nodes = self.nodes.iter().zip(&self.headers);
        for (leaf, header) in nodes.filter(|it| it.1.is_leaf) {
            let lanes = 0..usize::from(header.len).min(BLOCK);
            entries.extend(lanes.map(|lane| (leaf.get(lane), leaf.children[lane])));
        }
        self.build(entries);
    }

    /// Holds these items in place of its own. Their numbers are below `slots`.
    #[inline(never)]
    pub fn load(&mut self, slots: usize, items: &mut dyn Iterator<Item = (Aabb<T>, u32)>) {
        let mut entries = core::mem::take(&mut self.build_buffer);
        entries.clear();
        entries.extend(items);
        self.place_of_item.clear();
        self.place_of_item.resize(slots, NOWHERE);
        self.len = entries.len();
        self.changes.note_all();
        self.build(entries);
    }

    fn build(&mut self, mut entries: Vec<Entry<T>>) {
        self.nodes.clear();
        self.headers.clear();
        self.mirrors.clear();
        self.spare_nodes.clear();
        // Room for every leaf to split, so that a steady world does not allocate.
        let room = self.len / 5 + BLOCK;
        self.nodes.reserve(room);
        self.headers.reserve(room);
        self.spare_nodes.reserve(room);
        (self.height, self.churn, self.wear, self.built_girth) = (0, 0, 0, 0.0);
        if !entries.is_empty() {
            self.height = (entries.len() - 1).max(1).ilog(BLOCK) + 1;
            self.root = self.new_node(self.height == 1);
            entries.extend_from_within(..);
            let (entries, spare) = entries.split_at_mut(self.len);
            self.fill(self.root as usize, self.height, entries, spare);
        }
        self.build_buffer = entries;
    }

    /// Adds `entries` under `node`, which has `height` levels, slicing them until they fit a child.
    /// `spare` is as long as they are.
    fn fill(&mut self, node: usize, height: u32, entries: &mut [Entry<T>], spare: &mut [Entry<T>]) {
        if height == 1 {
            return entries
                .iter()
                .for_each(|(bounds, item)| self.push(node, *item, bounds));
        }
        let capacity = BLOCK.pow(height - 1);
        if entries.len() > capacity {
            for slab in slice(entries, spare, capacity) {
                self.fill(node, height, &mut spare[slab.clone()], &mut entries[slab]);
            }
            return;
        }
        let child = self.new_node(height == 2);
        self.fill(child as usize, height - 1, entries, spare);
        let bounds = self.seal(child as usize);
        if height == 2 {
            self.built_girth += girth(&bounds).to_f64();
        }
        self.push(node, child, &bounds);
    }

    /// Gives every item new flags and bounds. It costs less than updating a quarter of them.
    /// `expect` hears of each item a little before `describe` is asked.
    pub fn refit(&mut self, expect: impl Fn(u32), describe: impl Fn(u32) -> (u32, Aabb<T>)) {
        if self.height == 0 {
            return;
        }
        self.changes.note_all();
        self.mirrors.clear();
        if self.height == 1 {
            return self.refit_leaf(self.root as usize, &describe);
        }
        let leaf_girth = self.refit_under(self.root as usize, self.height, &expect, &describe);
        if leaf_girth > self.built_girth * STRETCH * STRETCH || self.wears_out(self.len) {
            self.rebuild();
        }
    }

    /// Starts fetching the items of the next leaf, and a leaf that is further on.
    #[inline(always)]
    fn expect_leaves(&self, leaves: &[u32], expect: &impl Fn(u32)) {
        if let Some(&next) = leaves.get(1) {
            let len = usize::from(self.headers[next as usize].len).min(BLOCK);
            let items = &self.nodes[next as usize].children[..len];
            items.iter().for_each(|item| expect(item & ITEM));
        }
        // A build leaves them in order, so this also reaches into the next parent.
        if let Some(later) = self.nodes.get(leaves[0] as usize + LEAVES_AHEAD) {
            later.prefetch();
        }
    }

    #[inline(always)]
    fn refit_leaf(&mut self, node: usize, describe: &impl Fn(u32) -> (u32, Aabb<T>)) {
        let (leaf, header) = (&mut self.nodes[node], &mut self.headers[node]);
        header.is_mirrored = false;
        for lane in 0..usize::from(header.len).min(BLOCK) {
            let (item, bounds) = describe(leaf.children[lane] & ITEM);
            leaf.children[lane] = item;
            leaf.set(lane, &bounds);
        }
    }

    /// Returns the total girth of the leaves.
    fn refit_under(
        &mut self,
        node: usize,
        height: u32,
        expect: &impl Fn(u32),
        describe: &impl Fn(u32) -> (u32, Aabb<T>),
    ) -> f64 {
        let (children, mut leaf_girth) = (self.nodes[node].children, 0.0);
        let children = &children[..usize::from(self.headers[node].len).min(BLOCK)];
        for (at, &child) in children.iter().enumerate() {
            if height == 2 {
                self.expect_leaves(&children[at..], expect);
            }
            match height {
                2 => self.refit_leaf(child as usize, describe),
                _ => leaf_girth += self.refit_under(child as usize, height - 1, expect, describe),
            }
        }
        // In a loop of its own, so that the fetches for several leaves overlap.
        for (lane, &child) in children.iter().enumerate() {
            let fitted = self.nodes[child as usize].bounds();
            if height == 2 {
                leaf_girth += girth(&fitted).to_f64();
            }
            self.nodes[node].set(lane, &fitted);
        }
        leaf_girth
    }
}
