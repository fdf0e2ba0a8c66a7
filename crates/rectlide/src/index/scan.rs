//! Finds the bounds that meet within one band: a counting sort along x, then SIMD tests.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::lens::{Lens, Ruler};
use super::{CONTINUED, Entry, MAX_BOXES, SECOND_SET, meeting};
use crate::math::Scalar;
use crate::math::simd::{BLOCK, level};
use crate::shape::{Aabb, Shape};

/// Takes pairs of box numbers, some at a time.
pub(crate) type Sink<'a> = dyn FnMut(&[[u32; 2]]) -> ControlFlow<()> + 'a;

/// How many groups are found before they are tested, so that they stay in the cache.
const GROUPS_AT_ONCE: usize = 512;

/// One box, and a bit for each box of a block whose bounds it meets.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    row: u32,
    block_start: u32,
    bits: u32,
}

/// One band in columns, nearly sorted by `min_x`. With two sets, the first set comes first.
#[derive(Clone, Debug, Default)]
pub(super) struct Scan<T> {
    bounds: Vec<Aabb<T>>,
    /// The buckets of each entry's `min_x` and `max_x`.
    spans: Vec<[u32; 2]>,
    bucket_ends: Vec<u32>,
    columns: [Vec<T>; 4],
    /// Which entry each row holds.
    entry_of_row: Vec<u32>,
    /// The rows that each row has to be compared with.
    ranges: Vec<[u32; 2]>,
    groups: Vec<Group>,
    pairs: Vec<[u32; 2]>,
}

fn make_room<V: Copy + Default>(buffer: &mut Vec<V>, len: usize) -> &mut [V] {
    if buffer.len() < len {
        buffer.resize(len, V::default());
    }
    &mut buffer[..len]
}

impl<T: Scalar> Scan<T> {
    /// Sorts a band, and returns how many comparisons scanning it would take.
    pub fn load<S: Shape<T>>(&mut self, band: &[Entry<S>], lens: &Lens<T>, two_sets: bool) -> u64 {
        let (mut low, mut high) = (T::INFINITY, -T::INFINITY);
        self.bounds.clear();
        self.bounds.extend(band.iter().map(|entry| {
            let bounds = lens.bounds(&entry.shape);
            (low, high) = (low.lesser(bounds.min.x), high.greater(bounds.min.x));
            bounds
        }));
        let buckets = (band.len() / 2).clamp(1, 1 << 20);
        let ruler = Ruler::new(low, high, buckets);
        self.spans.clear();
        self.spans.extend(
            self.bounds
                .iter()
                .map(|bounds| [bounds.min.x, bounds.max.x].map(|x| ruler.cell(x) as u32)),
        );
        if two_sets {
            for (span, entry) in self.spans.iter_mut().zip(band) {
                span[0] += u32::from(entry.tag & SECOND_SET != 0) * buckets as u32;
            }
        }
        self.sort(buckets << usize::from(two_sets));
        self.find_ranges(two_sets.then_some(buckets as u32))
    }

    fn sort(&mut self, buckets: usize) {
        let count = self.bounds.len();
        let ends = make_room(&mut self.bucket_ends, buckets);
        ends.fill(0);
        for span in &self.spans {
            ends[span[0] as usize] += 1;
        }
        let mut start = 0;
        for end in ends.iter_mut() {
            start += core::mem::replace(end, start);
        }
        // A block may be read from any row, so the columns run on past the last.
        let [min_x, min_y, max_x, max_y] = self
            .columns
            .each_mut()
            .map(|column| &mut make_room(column, count + BLOCK)[..count]);
        let entry_of_row = make_room(&mut self.entry_of_row, count);
        for (entry, (span, bounds)) in self.spans.iter().zip(&self.bounds).enumerate() {
            let end = &mut ends[span[0] as usize];
            let row = *end as usize;
            *end += 1;
            entry_of_row[row] = entry as u32;
            (min_x[row], min_y[row]) = (bounds.min.x, bounds.min.y);
            (max_x[row], max_y[row]) = (bounds.max.x, bounds.max.y);
        }
    }

    /// Of two boxes that meet, the later one begins in a bucket that the earlier one covers.
    fn find_ranges(&mut self, second_set_from: Option<u32>) -> u64 {
        let (spans, ends) = (&self.spans[..], &self.bucket_ends[..]);
        let end = |bucket: u32| ends[bucket as usize];
        let rows = self.entry_of_row[..spans.len()].iter().zip(1..);
        let mut work = 0;
        self.ranges.clear();
        self.ranges.extend(rows.map(|(&entry, next_row)| {
            let [first, last] = spans[entry as usize];
            let range = match second_set_from {
                None => [next_row, end(last)],
                Some(from) if first < from => [end(from + first - 1), end(from + last)],
                Some(from) => [end(first - from), end(last)],
            };
            work += u64::from(range[1] - range[0]);
            range
        }));
        work
    }

    /// Gives `sink` the loaded band's own pairs that pass `test`: the lower number, or the first set, first.
    pub fn run<S>(
        &mut self,
        band: &[Entry<S>],
        test: impl Fn(&S, &S) -> bool,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        let room = GROUPS_AT_ONCE.min(band.len()) + band.len() / BLOCK + 1;
        make_room(&mut self.groups, room);
        make_room(&mut self.pairs, room);
        let mut row = 0;
        while row < band.len() {
            let mut groups = self.find_groups(&mut row, GROUPS_AT_ONCE.min(band.len()));
            while groups > 0 {
                let pairs = self.take_one_from_each(&mut groups, band, &test);
                sink(&self.pairs[..pairs])?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(never)]
    fn find_groups(&mut self, row: &mut usize, enough: usize) -> usize {
        dispatch!(level(), simd => self.find_groups_with(simd, row, enough))
    }

    #[inline(always)]
    fn find_groups_with<S: Simd>(&mut self, simd: S, next_row: &mut usize, enough: usize) -> usize {
        let len = self.ranges.len() + BLOCK;
        let [min_x, min_y, max_x, max_y] = &self.columns;
        let (min_x, min_y, max_x, max_y) =
            (&min_x[..len], &min_y[..len], &max_x[..len], &max_y[..len]);
        let groups = &mut self.groups[..];
        let (mut row, mut found) = (*next_row, 0);
        while row < self.ranges.len() && found < enough {
            let query = Aabb {
                min: [min_x[row], min_y[row]].into(),
                max: [max_x[row], max_y[row]].into(),
            };
            let [mut start, end] = self.ranges[row];
            loop {
                let block = start as usize..start as usize + BLOCK;
                let columns = [
                    &min_x[block.clone()],
                    &min_y[block.clone()],
                    &max_x[block.clone()],
                    &max_y[block],
                ];
                let in_range = (1 << (end - start).min(BLOCK as u32)) - 1;
                let bits = meeting(simd, columns, &query) & in_range;
                // Whether a box meets any other cannot be predicted, so it is not branched on.
                groups[found] = Group {
                    row: row as u32,
                    block_start: start,
                    bits,
                };
                found += usize::from(bits != 0);
                start += BLOCK as u32;
                if start >= end {
                    break;
                }
            }
            row += 1;
        }
        *next_row = row;
        found
    }

    /// Tests the first pair of every group and keeps the groups that have more. Going round
    /// like this needs no branch on the size of a group.
    #[inline(always)]
    fn take_one_from_each<S>(
        &mut self,
        count: &mut usize,
        band: &[Entry<S>],
        test: &impl Fn(&S, &S) -> bool,
    ) -> usize {
        let (groups, pairs) = (&mut self.groups[..*count], &mut self.pairs[..*count]);
        let entry_of_row = &self.entry_of_row[..];
        let entry = |row: u32| &band[entry_of_row[row as usize] as usize];
        let (mut kept, mut found) = (0, 0);
        for at in 0..groups.len() {
            let group = groups[at];
            let (a, b) = (
                entry(group.row),
                entry(group.block_start + group.bits.trailing_zeros()),
            );
            let (first, second) = (
                a.tag & !(CONTINUED[0] | CONTINUED[1]),
                b.tag & !(CONTINUED[0] | CONTINUED[1]),
            );
            pairs[found] = [first.min(second), first.max(second) % MAX_BOXES as u32];
            found += usize::from((a.tag & b.tag < CONTINUED[0]) & test(&a.shape, &b.shape));
            let bits = group.bits & (group.bits - 1);
            groups[kept] = Group { bits, ..group };
            kept += usize::from(bits != 0);
        }
        *count = kept;
        found
    }
}
