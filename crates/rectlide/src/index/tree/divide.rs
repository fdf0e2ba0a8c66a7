//! Divides bounds into groups that lie together, by their centres.

use core::ops::Range;

use super::nothing;
use crate::index::lens::Ruler;
use crate::math::simd::BLOCK;
use crate::math::{Scalar, Vec2};
use crate::shape::Aabb;

pub(super) type Entry<T> = (Aabb<T>, u32);

/// More would let one far outlier cut a whole scene into thin strips.
const MAX_SLABS: usize = 4;
const MAX_BUCKETS: usize = 256;

/// The axis on which some centres spread most. Centres are doubled, which spares a product.
struct Spread<T> {
    axis: Vec2<T>,
    centers: Aabb<T>,
}

impl<T: Scalar> Spread<T> {
    #[inline(always)]
    fn of(entries: &[Entry<T>]) -> Self {
        let centers = entries.iter().map(|it| Aabb::point(it.0.min + it.0.max));
        let centers = centers.fold(nothing(), |all, center| all.union(&center));
        let is_wide = centers.size().x >= centers.size().y;
        let axis = if is_wide { Vec2::X } else { Vec2::X.swapped() };
        Self { axis, centers }
    }

    #[inline(always)]
    fn key(&self, (bounds, _): &Entry<T>) -> T {
        (bounds.min + bounds.max).dot(self.axis)
    }

    /// So many that each slab's own parts come out nearly square.
    fn slabs(&self, parts: usize) -> usize {
        let size = self.centers.size();
        let (long, short) = (size.largest().to_f64(), size.x.lesser(size.y).to_f64());
        let suits = |slabs: &usize| (slabs * (slabs - 1)) as f64 * short < parts as f64 * long;
        (3..=MAX_SLABS.min(parts)).rfind(suits).unwrap_or(2)
    }
}

/// Each entry's place in the order along the longer axis.
#[inline]
pub(super) fn ranks<T: Scalar>(entries: &[Entry<T>; BLOCK + 1]) -> [u32; BLOCK + 1] {
    let spread = Spread::of(entries);
    let keys = entries.each_ref().map(|entry| spread.key(entry));
    // Counting needs no branch, where sorting so few would mispredict most of its own.
    let (mut taken, mut ranks) = ([0; BLOCK + 1], [0; BLOCK + 1]);
    for (rank, &key) in ranks.iter_mut().zip(&keys) {
        let lower: u32 = keys.iter().map(|&other| u32::from(other < key)).sum();
        *rank = lower + taken[lower as usize];
        taken[lower as usize] += 1;
    }
    ranks
}

/// Copies more than `part` entries to `out`, in slabs along their longer axis, and gives the
/// slabs' places. All but the last hold a multiple of `part`.
pub(super) fn slice<T: Scalar>(
    entries: &[Entry<T>],
    out: &mut [Entry<T>],
    part: usize,
) -> impl Iterator<Item = Range<usize>> + use<T> {
    let (spread, len) = (Spread::of(entries), entries.len());
    let ends = &mut [0; MAX_BUCKETS][..(len / 2).min(MAX_BUCKETS)];
    let [low, high] = [spread.centers.min, spread.centers.max].map(|it| it.dot(spread.axis));
    let ruler = Ruler::new(low, high, ends.len());
    for entry in entries {
        ends[ruler.cell(spread.key(entry))] += 1;
    }
    let mut start = 0u32;
    for end in ends.iter_mut() {
        start += core::mem::replace(end, start);
    }
    for entry in entries {
        let end = &mut ends[ruler.cell(spread.key(entry))];
        out[*end as usize] = *entry;
        *end += 1;
    }
    let parts = len.div_ceil(part);
    let slabs = spread.slabs(parts);
    let edge = move |slab: usize| (slab * parts / slabs * part).min(len);
    // Only a bucket that an edge goes through needs more order than that.
    for slab in 1..slabs {
        let bucket = ends.partition_point(|&end| end as usize <= edge(slab));
        let start = bucket
            .checked_sub(1)
            .map_or(0, |before| ends[before] as usize);
        let start = start.max(edge(slab - 1));
        let key = |entry: &Entry<T>| spread.key(entry).to_f64();
        out[start..ends[bucket] as usize]
            .select_nth_unstable_by(edge(slab) - start, |a, b| key(a).total_cmp(&key(b)));
    }
    (0..slabs).map(move |slab| edge(slab)..edge(slab + 1))
}
