//! Work on the whole tree: building it anew, and fitting it to new bounds.

use alloc::vec::Vec;

use super::{ITEM, NOWHERE, STRETCH, Tree, girth, nothing, split_place};
use crate::math::Scalar;
use crate::math::simd::BLOCK;
use crate::shape::Aabb;

/// Puts the `rank` lowest entries first, along the axis on which their centres spread most.
pub(super) fn divide<T: Scalar>(entries: &mut [(Aabb<T>, u32)], rank: usize) {
    let doubled_center = |bounds: &Aabb<T>| bounds.min + bounds.max;
    let centers = entries
        .iter()
        .map(|(bounds, _)| Aabb::point(doubled_center(bounds)));
    let spread = centers
        .fold(nothing(), |all, center| all.union(&center))
        .size();
    let by = |a: T, b: T| a.to_f64().total_cmp(&b.to_f64());
    if spread.x >= spread.y {
        entries.select_nth_unstable_by(rank, |a, b| {
            by(doubled_center(&a.0).x, doubled_center(&b.0).x)
        });
    } else {
        entries.select_nth_unstable_by(rank, |a, b| {
            by(doubled_center(&a.0).y, doubled_center(&b.0).y)
        });
    }
}

impl<T: Scalar> Tree<T> {
    #[inline(never)]
    pub fn rebuild(&mut self) {
        let mut entries = core::mem::take(&mut self.build_buffer);
        entries.clear();
        entries.reserve(self.len);
        for &place in &self.place_of_item {
            if place != NOWHERE {
                let (node, lane) = split_place(place);
                entries.push((self.nodes[node].get(lane), self.nodes[node].children[lane]));
            }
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
        self.build(entries);
    }

    fn build(&mut self, mut entries: Vec<(Aabb<T>, u32)>) {
        self.nodes.clear();
        self.headers.clear();
        self.spare_nodes.clear();
        // Room for every leaf to split, so that a steady world does not allocate.
        let room = self.len / 5 + BLOCK;
        self.nodes.reserve(room);
        self.headers.reserve(room);
        self.spare_nodes.reserve(room);
        (self.height, self.churn, self.built_girth) = (0, 0, 0.0);
        if !entries.is_empty() {
            self.height = (entries.len() - 1).max(1).ilog(BLOCK) + 1;
            self.root = self.new_node(self.height == 1);
            self.fill(self.root as usize, self.height, &mut entries);
        }
        self.build_buffer = entries;
    }

    /// Adds `entries` under `node`, which has `height` levels, halving them until they fit a child.
    fn fill(&mut self, node: usize, height: u32, entries: &mut [(Aabb<T>, u32)]) {
        if height == 1 {
            return entries
                .iter()
                .for_each(|(bounds, item)| self.push(node, *item, bounds));
        }
        let capacity = BLOCK.pow(height - 1);
        if entries.len() > capacity {
            let rank = entries.len().div_ceil(capacity) / 2 * capacity;
            divide(entries, rank);
            let (low, high) = entries.split_at_mut(rank);
            self.fill(node, height, low);
            return self.fill(node, height, high);
        }
        let child = self.new_node(height == 2);
        self.fill(child as usize, height - 1, entries);
        let bounds = self.seal(child as usize);
        if height == 2 {
            self.built_girth += girth(&bounds).to_f64();
        }
        self.push(node, child, &bounds);
    }

    /// Gives every item new flags and bounds. It costs less than updating a quarter of them.
    pub fn refit(&mut self, describe: impl Fn(u32) -> (u32, Aabb<T>)) {
        if self.height == 0 {
            return;
        }
        let mut leaf_girth = 0.0;
        self.refit_node(self.root as usize, &describe, &mut leaf_girth);
        if self.height > 1 && leaf_girth > self.built_girth * STRETCH * STRETCH {
            self.rebuild();
        }
    }

    fn refit_node(
        &mut self,
        node: usize,
        describe: &impl Fn(u32) -> (u32, Aabb<T>),
        leaf_girth: &mut f64,
    ) -> Aabb<T> {
        let header = self.headers[node];
        let len = usize::from(header.len).min(BLOCK);
        if header.is_leaf {
            self.headers[node].is_mirrored = false;
            let leaf = &mut self.nodes[node];
            for lane in 0..len {
                let (item, bounds) = describe(leaf.children[lane] & ITEM);
                leaf.children[lane] = item;
                leaf.set(lane, &bounds);
            }
            let whole = leaf.bounds();
            *leaf_girth += girth(&whole).to_f64();
            return whole;
        }
        for lane in 0..len {
            let child = self.nodes[node].children[lane] as usize;
            let fitted = self.refit_node(child, describe, leaf_girth);
            self.nodes[node].set(lane, &fitted);
        }
        self.nodes[node].bounds()
    }
}
