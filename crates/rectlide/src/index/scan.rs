//! Finds the bounds that meet within one band: a counting sort along x, then SIMD tests.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::kernel::{Kernel, Verdicts};
use super::lens::{Lens, Ruler};
use super::{CONTINUED, Entry, MAX_BOXES, SECOND_SET};
use crate::math::Scalar;
use crate::math::simd::{BLOCK, level};
use crate::shape::{Aabb, Convex};

/// Takes pairs of box numbers, some at a time.
pub(super) type Sink<'a> = dyn FnMut(&[[u32; 2]]) -> ControlFlow<()> + 'a;

type Test<'a> = dyn Fn(usize, usize) -> bool + 'a;

/// How many groups are found before they are tested, so that they stay in the cache.
const GROUPS_AT_ONCE: usize = 512;

/// One box, and what is known of its pairs with a block of others.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    row: u32,
    block_start: u32,
    verdicts: Verdicts,
}

/// One band in columns, nearly sorted by `min_x`. With two sets, the first set comes first.
#[derive(Clone, Debug, Default)]
pub(super) struct Scan<T> {
    bounds: Vec<Aabb<T>>,
    /// The buckets of each entry's `min_x` and `max_x`.
    spans: Vec<[u32; 2]>,
    bucket_ends: Vec<u32>,
    /// One after another. A block may be read from any row, so each runs on past the last.
    columns: Vec<T>,
    tags: Vec<u32>,
    /// Which entry each row holds.
    entry_of_row: Vec<u32>,
    /// The rows that each row has to be compared with.
    ranges: Vec<[u32; 2]>,
    groups: Vec<Group>,
    pairs: Vec<[u32; 2]>,
    /// Whether a box is compared with many blocks, as in a pile.
    is_dense: bool,
}

/// The box numbers of two tags: the lower, or that of the first set, first.
#[inline(always)]
fn numbers(a: u32, b: u32) -> [u32; 2] {
    // Signed numbers compare in one vector instruction.
    let (a, b) = ((a % CONTINUED[0]) as i32, (b % CONTINUED[0]) as i32);
    [a.min(b) as u32, a.max(b) as u32 % MAX_BOXES as u32]
}

fn make_room<V: Copy + Default>(buffer: &mut Vec<V>, len: usize) -> &mut [V] {
    if buffer.len() < len {
        buffer.resize(len, V::default());
    }
    &mut buffer[..len]
}

impl<T: Scalar> Scan<T> {
    /// Sorts a band, and returns how many comparisons scanning it would take.
    pub fn load<S: Convex<T>>(&mut self, band: &[Entry<S>], lens: &Lens<T>, two_sets: bool) -> u64 {
        let (mut low, mut high) = (T::INFINITY, -T::INFINITY);
        self.bounds.clear();
        lens.extend(
            &mut self.bounds,
            band.iter().map(|entry| entry.shape),
            |bounds| {
                (low, high) = (low.lesser(bounds.min.x), high.greater(bounds.min.x));
                bounds
            },
        );
        let buckets = band.len().clamp(1, 1 << 20);
        self.measure(Ruler::new(low, high, buckets));
        if two_sets {
            for (span, entry) in self.spans.iter_mut().zip(band) {
                span[0] += u32::from(entry.tag & SECOND_SET != 0) * buckets as u32;
            }
        }
        self.sort(buckets << usize::from(two_sets));
        let work = self.find_ranges(two_sets.then_some(buckets as u32));
        self.is_dense = work > (4 * BLOCK * band.len()) as u64;
        work
    }

    #[inline(never)]
    fn measure(&mut self, ruler: Ruler<T>) {
        let span = |bounds: &Aabb<T>| [bounds.min.x, bounds.max.x].map(|x| ruler.cell(x) as u32);
        self.spans.clear();
        self.spans.extend(self.bounds.iter().map(span));
    }

    #[inline(never)]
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
        let entry_of_row = make_room(&mut self.entry_of_row, count);
        for (span, entry) in self.spans.iter().zip(0..) {
            let end = &mut ends[span[0] as usize];
            entry_of_row[*end as usize] = entry;
            *end += 1;
        }
    }

    /// Of two boxes that meet, the later one begins in a bucket that the earlier one covers.
    #[inline(never)]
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

    /// Puts the loaded band in columns, with each box as `describe` gives it to a kernel.
    pub fn fill_columns<S, const N: usize>(
        &mut self,
        band: &[Entry<S>],
        describe: impl Fn(&S, &Aabb<T>) -> [T; N],
    ) {
        let (count, bounds) = (band.len(), &self.bounds[..band.len()]);
        let mut room =
            make_room(&mut self.columns, N * (count + BLOCK)).chunks_exact_mut(count + BLOCK);
        let columns: [_; N] =
            core::array::from_fn(|_| &mut room.next().unwrap_or_default()[..count]);
        let (tags, entries) = (
            &mut make_room(&mut self.tags, count + BLOCK)[..count],
            &self.entry_of_row[..count],
        );
        for row in 0..count {
            let entry = entries[row] as usize;
            tags[row] = band[entry].tag;
            let values = describe(&band[entry].shape, &bounds[entry]);
            (0..N).for_each(|column| columns[column][row] = values[column]);
        }
    }

    /// Gives `sink` the band's own pairs: the lower number, or the first set, first.
    ///
    /// `test` takes two places in the band, and settles what `kernel` cannot.
    #[inline(never)]
    pub fn run<const N: usize>(
        &mut self,
        kernel: impl Kernel<T, N>,
        test: &Test<'_>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        let count = self.bounds.len();
        let enough = GROUPS_AT_ONCE.min(count);
        make_room(&mut self.groups, enough + count / BLOCK + 1);
        make_room(&mut self.pairs, enough + count / BLOCK + 1);
        let mut row = 0;
        while row < count {
            let mut groups =
                dispatch!(level(), simd => self.find_groups(simd, kernel, &mut row, enough));
            if self.is_dense {
                self.take_whole_groups(&mut groups, sink)?;
            }
            while groups > 0 {
                let pairs = self.take_one_from_each(&mut groups, test);
                sink(&self.pairs[..pairs])?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn find_groups<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        kernel: impl Kernel<T, N>,
        next_row: &mut usize,
        enough: usize,
    ) -> usize {
        let (ranges, groups) = (&self.ranges[..], &mut self.groups[..]);
        let mut columns: [&[T]; N] = [&[]; N];
        let len = ranges.len() + BLOCK;
        for (at, column) in columns.iter_mut().enumerate() {
            *column = &self.columns[at * len..][..len];
        }
        let (mut row, mut found) = (*next_row, 0);
        while row < ranges.len() && found < enough {
            let mut one = [T::ZERO; N];
            (0..N).for_each(|column| one[column] = columns[column][row]);
            let [mut start, end] = ranges[row];
            loop {
                let mut block = columns;
                for column in &mut block {
                    *column = &column[start as usize..start as usize + BLOCK];
                }
                let mut verdicts = kernel.test(simd, one, block, (end - start) as usize);
                verdicts.maybe &= ((1u32 << (end - start).min(BLOCK as u32)) - 1) as u16;
                groups[found] = Group {
                    row: row as u32,
                    block_start: start,
                    verdicts,
                };
                found += 1;
                start += BLOCK as u32;
                if start >= end {
                    break;
                }
            }
            row += 1;
        }
        *next_row = row;
        // Whether a box meets any other cannot be predicted, so it is not branched on.
        let (groups, mut kept) = (&mut groups[..found], 0);
        for at in 0..groups.len() {
            let group = groups[at];
            groups[kept] = group;
            kept += usize::from(group.verdicts.maybe != 0);
        }
        kept
    }

    /// Takes all the pairs of the groups that need no further test, and keeps the other groups.
    #[inline(never)]
    fn take_whole_groups(&mut self, count: &mut usize, sink: &mut Sink<'_>) -> ControlFlow<()> {
        dispatch!(level(), _ => self.take_in_vectors(count, sink))
    }

    #[inline(always)]
    fn take_in_vectors(&mut self, count: &mut usize, sink: &mut Sink<'_>) -> ControlFlow<()> {
        let mut pairs = [[0; 2]; 32 * BLOCK];
        let (mut kept, mut found) = (0, 0);
        for at in 0..*count {
            let group = self.groups[at];
            let (tag, Verdicts { maybe, surely }) = (self.tags[group.row as usize], group.verdicts);
            if maybe & !surely != 0 || tag >= CONTINUED[0] {
                self.groups[kept] = group;
                kept += 1;
                continue;
            }
            let (others, out) = (
                &self.tags[group.block_start as usize..][..BLOCK],
                &mut pairs[found..found + BLOCK],
            );
            let all: [_; BLOCK] = core::array::from_fn(|lane| numbers(tag, others[lane]));
            // Every lane is written and the unwanted ones are written over, which needs no branch.
            let mut next = 0;
            for (lane, pair) in all.into_iter().enumerate() {
                out[next % BLOCK] = pair;
                next += usize::from(maybe >> lane & 1);
            }
            found += next;
            if found + BLOCK > pairs.len() {
                sink(&pairs[..core::mem::take(&mut found)])?;
            }
        }
        *count = kept;
        sink(&pairs[..found])
    }

    /// Takes the first pair of every group and keeps the groups that have more. Going round
    /// like this needs no branch on the size of a group.
    #[inline(always)]
    fn take_one_from_each(&mut self, count: &mut usize, test: &Test<'_>) -> usize {
        let (groups, pairs) = (&mut self.groups[..*count], &mut self.pairs[..*count]);
        let (tags, entries) = (&self.tags[..], &self.entry_of_row[..]);
        let (mut kept, mut found) = (0, 0);
        for at in 0..groups.len() {
            let mut group = groups[at];
            let lane = u32::from(group.verdicts.maybe).trailing_zeros();
            let rows = [group.row as usize, (group.block_start + lane) as usize];
            let (a, b) = (tags[rows[0]], tags[rows[1]]);
            let wanted = u32::from(group.verdicts.surely) >> (lane % 32) & 1 == 1
                || test(entries[rows[0]] as usize, entries[rows[1]] as usize);
            pairs[found] = numbers(a, b);
            found += usize::from((a & b < CONTINUED[0]) & wanted);
            group.verdicts.maybe &= group.verdicts.maybe - 1;
            groups[kept] = group;
            kept += usize::from(group.verdicts.maybe != 0);
        }
        *count = kept;
        found
    }
}
