//! Finding the boxes worth testing: all pairs from scratch, and a tree for queries.
//!
//! The all-pairs search cuts the scene into bands (`bands`), sorts each band along its length
//! and scans it (`scan`), and cuts a band again, the other way, when that would be cheaper
//! (`search`).
//!
//! Every program compiles the search for each kind of box that it uses. So what does not depend
//! on the kind is kept in functions that do not either, and those are never inlined, which lets
//! a crate use the copy of one that it depends on.

mod bands;
mod figures;
mod kernel;
mod layers;
mod lens;
mod nms;
mod pairs;
#[cfg(feature = "parallel")]
mod parallel;
mod scan;
mod search;
mod sinks;
mod sorted;
mod source;
mod tree;

pub use nms::nms;
pub use pairs::{PairSearch, pairs, pairs_between};
pub(crate) use tree::{ITEM, Store, Tasks, Tree, Vicinity};

/// The most boxes in one search or world. The other bits of a tag are flags.
pub(crate) const MAX_BOXES: usize = 1 << 29;

/// A box on its way through a search.
#[derive(Clone, Copy, Debug)]
struct Entry<S> {
    pub shape: S,
    /// The box's number, and the flags below.
    pub tag: u32,
}

/// The box is in the second of two sets.
const SECOND_SET: u32 = 1 << 29;
/// The box began in an earlier band across y, or across x. If both boxes of a pair did, the
/// pair belongs to an earlier band.
const CONTINUED: [u32; 2] = [1 << 30, 1 << 31];

/// Positions spread evenly below `count`, by the golden ratio so that no regular pattern in the
/// input lines up with them.
fn sample<const N: usize>(count: usize) -> [usize; N] {
    core::array::from_fn(|k| {
        let fraction = u64::from((k as u32 + 1).wrapping_mul(0x9e37_79b9));
        ((fraction * count as u64) >> 32) as usize
    })
}
