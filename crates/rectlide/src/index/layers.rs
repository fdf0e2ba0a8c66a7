//! The search among boxes with layers. Groups that do not meet are never compared, so a crowd
//! that ignores itself costs nothing.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::search::Wanted;
use super::sinks::Sinks;
use super::{Entry, SECOND_SET};
use crate::layers::Layers;
use crate::math::Scalar;
use crate::shape::Convex;

/// Each group is indexed once for every group it meets, so with more it is quicker to search
/// them as one and leave the layers to the filter.
const MOST_GROUPS: usize = 16;

/// The boxes of one set that have one layer and mask.
struct Group<S> {
    layers: Layers,
    is_second: bool,
    entries: Vec<Entry<S>>,
}

/// How many kinds of layers there are, up to one more than [`MOST_GROUPS`].
fn kinds(layers: &[Layers]) -> usize {
    let mut known = Vec::new();
    for kind in layers {
        if known.len() <= MOST_GROUPS && !known.contains(kind) {
            known.push(*kind);
        }
    }
    known.len()
}

fn groups<S: Copy>(sets: [&[S]; 2], layers: &[Layers]) -> Vec<Group<S>> {
    let is_one_group = kinds(layers) > MOST_GROUPS;
    let (mut groups, mut all_layers) = (Vec::<Group<S>>::new(), layers.iter());
    for (set, is_second) in sets.into_iter().zip([false, true]) {
        for ((&shape, tag), &own) in set.iter().zip(0..).zip(&mut all_layers) {
            let layers = if is_one_group { Layers::default() } else { own };
            let is_its = |group: &Group<S>| (group.layers, group.is_second) == (layers, is_second);
            let entry = Entry { shape, tag };
            match groups.iter_mut().find(|group| is_its(group)) {
                Some(group) => group.entries.push(entry),
                None => groups.push(Group {
                    layers,
                    is_second,
                    entries: alloc::vec![entry],
                }),
            }
        }
    }
    groups
}

/// Finds every pair whose layers meet, and perhaps others. Within one set, either box of a pair
/// may come first.
pub(super) fn search<T: Scalar, S: Convex<T>>(
    first: &[S],
    second: &[S],
    layers: &[Layers],
    wanted: &Wanted<T>,
    sinks: &mut Sinks<'_, '_>,
) -> ControlFlow<()> {
    let groups = groups([first, second], layers);
    let mut both = Vec::new();
    for (at, a) in groups.iter().enumerate() {
        for (later, b) in groups[at..].iter().enumerate() {
            if !a.layers.meets(b.layers) || (wanted.two_sets && a.is_second == b.is_second) {
                continue;
            }
            let two_sets = later > 0;
            if two_sets {
                both.clone_from(&a.entries);
                both.extend(b.entries.iter().map(|&Entry { shape, tag }| Entry {
                    shape,
                    tag: tag | SECOND_SET,
                }));
            }
            let entries = if two_sets { &both } else { &a.entries };
            sinks.search(
                &Wanted {
                    two_sets,
                    ..*wanted
                },
                &entries[..],
            )?;
        }
    }
    ControlFlow::Continue(())
}
