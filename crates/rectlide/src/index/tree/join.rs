//! All the pairs of items whose bounds meet, from the tree as it stands.

use alloc::vec::Vec;

use fearless_simd::{Simd, dispatch};

use super::{Node, Tree};
use crate::index::kernel::meeting;
use crate::math::Scalar;
use crate::math::simd::{BLOCK, level, set_bits};
use crate::shape::Aabb;

const GROUPS_AT_ONCE: usize = 256;

/// An item, and a bit for each item of a leaf that it meets.
#[derive(Clone, Copy, Default)]
struct Group {
    item: u32,
    leaf: u32,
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
}

impl<T: Scalar> Tree<T> {
    /// Gives `visit` each pair of items whose bounds overlap or touch, some at a time.
    pub fn pairs(&self, tasks: &mut Tasks<T>, mut visit: impl FnMut(&[[u32; 2]])) {
        let tasks = &mut tasks.0;
        tasks.clear();
        tasks.extend((self.height > 0).then(|| Task {
            nodes: [self.root; 2],
            height: self.height,
            bounds: self.nodes[self.root as usize].bounds(),
        }));
        let mut groups = [Group::default(); GROUPS_AT_ONCE + BLOCK];
        let mut pairs = [[0; 2]; GROUPS_AT_ONCE + BLOCK];
        while !tasks.is_empty() {
            let mut count = self.next_groups(tasks, &mut groups);
            // One pair from each group in a round needs no branch on the size of a group.
            while count > 0 {
                let mut kept = 0;
                for at in 0..count {
                    let group = groups[at];
                    let lane = group.bits.trailing_zeros() as usize % BLOCK;
                    pairs[at] = [group.item, self.nodes[group.leaf as usize].children[lane]];
                    let bits = group.bits & (group.bits - 1);
                    groups[kept] = Group { bits, ..group };
                    kept += usize::from(bits != 0);
                }
                visit(&pairs[..count]);
                count = kept;
            }
        }
    }

    /// Apart from `pairs`, so that the SIMD code is not compiled again for each visitor.
    #[inline(never)]
    fn next_groups(&self, tasks: &mut Vec<Task<T>>, groups: &mut [Group]) -> usize {
        dispatch!(level(), simd => self.find_groups(simd, tasks, groups))
    }

    #[inline(always)]
    fn find_groups<S: Simd>(
        &self,
        simd: S,
        tasks: &mut Vec<Task<T>>,
        groups: &mut [Group],
    ) -> usize {
        let mut count = 0;
        while count < GROUPS_AT_ONCE {
            let Some(Task {
                nodes,
                height,
                bounds,
            }) = tasks.pop()
            else {
                break;
            };
            let (first, second) = (
                &self.nodes[nodes[0] as usize],
                &self.nodes[nodes[1] as usize],
            );
            for lane in set_bits(first.meeting(simd, &bounds)).map(|lane| lane % BLOCK) {
                // Within one node, each child is compared with the later ones; a node with itself too.
                let from = if nodes[0] == nodes[1] {
                    lane + usize::from(height == 1)
                } else {
                    0
                };
                let bits = second.meeting(simd, &first.get(lane)) >> from << from;
                if height == 1 {
                    groups[count] = Group {
                        item: first.children[lane],
                        leaf: nodes[1],
                        bits,
                    };
                    count += usize::from(bits != 0);
                    continue;
                }
                tasks.extend(set_bits(bits).map(|other| Task {
                    nodes: [first.children[lane], second.children[other % BLOCK]],
                    height: height - 1,
                    bounds: second.get(other % BLOCK),
                }));
            }
        }
        count
    }
}

/// The memory of [`Tree::pairs`], kept for the next call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tasks<T>(Vec<Task<T>>);
