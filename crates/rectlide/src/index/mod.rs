//! Finding the boxes worth testing: all pairs from scratch, and a tree for queries.
//!
//! The all-pairs search cuts the scene into bands (`bands`), sorts each band along its length
//! and scans it (`scan`), and cuts a band again, the other way, when that would be cheaper
//! (`search`).

mod bands;
mod lens;
mod pairs;
#[cfg(feature = "parallel")]
mod parallel;
mod scan;
mod search;
mod sorted;
mod tree;

use fearless_simd::Simd;
pub use pairs::{PairSearch, pairs, pairs_between};
pub(crate) use scan::Sink;
pub(crate) use search::{Search, Wanted};
pub(crate) use tree::Tree;

use crate::math::Scalar;
use crate::math::simd::{BLOCK, Vector};
use crate::shape::Aabb;

/// The most boxes in one search or world. The other bits of a tag are flags.
pub(crate) const MAX_BOXES: usize = 1 << 29;

/// A box on its way through a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<S> {
    pub shape: S,
    /// The box's number, and the flags below.
    pub tag: u32,
}

/// The box is in the second of two sets.
const SECOND_SET: u32 = 1 << 29;
/// The box began in an earlier band across y, or across x. If both boxes of a pair did, the
/// pair belongs to an earlier band.
const CONTINUED: [u32; 2] = [1 << 30, 1 << 31];

/// A bit for each of a block of bounds that overlaps or touches `query`. The columns are
/// `min_x`, `min_y`, `max_x` and `max_y`.
#[inline(always)]
fn meeting<S: Simd, T: Scalar>(simd: S, columns: [&[T]; 4], query: &Aabb<T>) -> u32 {
    let mut bits = 0;
    for lane in (0..BLOCK).step_by(T::Vector::<S>::LEN) {
        let min_x = T::Vector::<S>::load(simd, &columns[0][lane..]);
        let min_y = T::Vector::<S>::load(simd, &columns[1][lane..]);
        let max_x = T::Vector::<S>::load(simd, &columns[2][lane..]);
        let max_y = T::Vector::<S>::load(simd, &columns[3][lane..]);
        let in_x = T::Vector::<S>::both(
            min_x.at_most(Vector::splat(simd, query.max.x)),
            T::Vector::<S>::splat(simd, query.min.x).at_most(max_x),
        );
        let in_y = T::Vector::<S>::both(
            min_y.at_most(Vector::splat(simd, query.max.y)),
            T::Vector::<S>::splat(simd, query.min.y).at_most(max_y),
        );
        bits |= T::Vector::<S>::bits(T::Vector::<S>::both(in_x, in_y)) << lane;
    }
    bits
}

/// Positions spread evenly below `count`, by the golden ratio so that no regular pattern in the
/// input lines up with them.
fn sample<const N: usize>(count: usize) -> [usize; N] {
    core::array::from_fn(|k| {
        let fraction = u64::from((k as u32 + 1).wrapping_mul(0x9e37_79b9));
        ((fraction * count as u64) >> 32) as usize
    })
}
