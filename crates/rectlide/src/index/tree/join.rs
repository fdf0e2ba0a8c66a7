//! All the pairs of items whose bounds meet, from the tree as it stands.
//!
//! Each stage fills a list for the next, so that no loop's length depends on what one node holds.

use alloc::vec::Vec;

use fearless_simd::{Simd, dispatch};

use super::{Node, Tree, split_place};
use crate::index::kernel::meeting;
use crate::math::Scalar;
use crate::math::simd::{BLOCK, level, pack};
use crate::shape::Aabb;

const GROUPS_AT_ONCE: usize = 256;
const ROOM: usize = GROUPS_AT_ONCE + BLOCK;

type Groups = [Group; ROOM];

/// A child, and a bit for each child of a node that it meets.
#[derive(Clone, Copy, Default)]
struct Group {
    child: u32,
    node: u32,
    bits: u32,
}

/// Two nodes of one level whose contents are still to be compared, or one node twice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task<T> {
    nodes: [u32; 2],
    height: u32,
    /// The bounds of the second.
    bounds: Aabb<T>,
}

impl<T: Scalar> Node<T> {
    #[inline(always)]
    pub(super) fn meeting<S: Simd>(&self, simd: S, region: &Aabb<T>) -> u32 {
        let [a, b, c, d] = &self.columns;
        meeting::<S, T, false>(simd, [a, b, c, d], region)
    }

    /// Compares each child of this `node` with the later ones. One that is no item meets itself too.
    #[inline(always)]
    fn group_children<S: Simd>(&self, simd: S, node: u32, is_leaf: bool, groups: &mut [Group]) {
        let mut wanted = !0 << u32::from(is_leaf);
        let [a, b, c, d] = &{ self.columns };
        // In halves, so that the second compares only half of the lanes.
        for (lane, group) in groups[..BLOCK / 2].iter_mut().enumerate() {
            let bits = meeting::<S, T, false>(simd, [a, b, c, d], &self.get(lane)) & wanted;
            *group = Group {
                child: self.children[lane],
                node,
                bits,
            };
            wanted <<= 1;
        }
        for (group, lane) in groups[BLOCK / 2..BLOCK].iter_mut().zip(BLOCK / 2..) {
            let bits = meeting::<S, T, false>(simd, [a, b, c, d], &self.get(lane))
                & !0 << (BLOCK / 2)
                & wanted;
            *group = Group {
                child: self.children[lane],
                node,
                bits,
            };
            wanted <<= 1;
        }
    }
}

impl<T: Scalar> Tree<T> {
    /// Gives `visit` each pair of items whose bounds overlap or touch, some at a time.
    pub fn pairs(&self, tasks: &mut Tasks<T>, mut visit: impl FnMut(&[[u32; 2]])) {
        let tasks = &mut tasks.0;
        tasks.clear();
        // A node meets a few others, so a steady world never outgrows this.
        tasks.reserve((8 * self.nodes.len()).min(ROOM * BLOCK));
        tasks.extend((self.height > 0).then(|| Task {
            nodes: [self.root; 2],
            height: self.height,
            bounds: self.nodes[self.root as usize].bounds(),
        }));
        let mut groups = [Group::default(); ROOM];
        let mut pairs = [[0; 2]; ROOM];
        while let Some(&Task { height, .. }) = tasks.last() {
            let mut count = self.next_groups(tasks, height, &mut groups);
            // One pair from each group in a round needs no branch on the size of a group.
            while count > 0 {
                let mut kept = 0;
                for at in 0..count {
                    let group = groups[at];
                    let lane = group.bits.trailing_zeros() as usize % BLOCK;
                    pairs[at] = [group.child, self.nodes[group.node as usize].children[lane]];
                    let bits = group.bits & (group.bits - 1);
                    groups[kept] = Group { bits, ..group };
                    kept += usize::from(bits != 0);
                }
                match height {
                    1 => visit(&pairs[..count]),
                    _ => self.add_tasks(tasks, &pairs[..count], height - 1),
                }
                count = kept;
            }
        }
    }

    fn add_tasks(&self, tasks: &mut Vec<Task<T>>, pairs: &[[u32; 2]], height: u32) {
        tasks.extend(pairs.iter().map(|&nodes| Task {
            nodes,
            height,
            bounds: self.bounds_at(self.headers[nodes[1] as usize].place),
        }));
    }

    /// Apart from `pairs`, so that the SIMD code is not compiled again for each visitor.
    #[inline(never)]
    fn next_groups(&self, tasks: &mut Vec<Task<T>>, height: u32, groups: &mut Groups) -> usize {
        dispatch!(level(), simd => self.find_groups(simd, tasks, height, groups))
    }

    /// Takes some of the last tasks, which have this height.
    #[inline(always)]
    fn find_groups<S: Simd>(
        &self,
        simd: S,
        tasks: &mut Vec<Task<T>>,
        height: u32,
        groups: &mut Groups,
    ) -> usize {
        // The place of each child that reaches into a task's second node, and that node.
        let (mut places, mut seconds) = ([0; ROOM], [0; ROOM]);
        let (mut reaching, mut own) = (0, 0);
        while reaching + own < GROUPS_AT_ONCE
            && let Some(task) = tasks.pop_if(|task| task.height == height)
        {
            let [first, second] = task.nodes;
            let node = &self.nodes[first as usize];
            if first == second {
                node.group_children(simd, first, height == 1, &mut groups[own..own + BLOCK]);
                own += BLOCK;
                continue;
            }
            let bits = node.meeting(simd, &task.bounds);
            seconds[reaching..][..BLOCK].fill(second);
            let lanes = core::array::from_fn(|lane| first * BLOCK as u32 + lane as u32);
            reaching += pack(simd, &lanes, bits, &mut places[reaching..]);
        }
        let groups = &mut groups[..own + reaching];
        for ((group, &place), &node) in groups[own..].iter_mut().zip(&places).zip(&seconds) {
            let (owner, lane) = split_place(place);
            let (first, second) = (&self.nodes[owner], &self.nodes[node as usize]);
            let (child, bits) = (first.children[lane], second.meeting(simd, &first.get(lane)));
            *group = Group { child, node, bits };
        }
        // Apart from the tests, so that none has to wait for the one before.
        let mut count = 0;
        for at in 0..groups.len() {
            let group = groups[at];
            groups[count] = group;
            count += usize::from(group.bits != 0);
        }
        count
    }
}

/// The memory of [`Tree::pairs`], kept for the next call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tasks<T>(Vec<Task<T>>);
