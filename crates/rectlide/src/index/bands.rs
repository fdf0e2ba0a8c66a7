//! Cuts a scene into bands across y, with edges that follow the data.

use alloc::vec::Vec;
use core::ops::Range;

use super::lens::{Lens, Ruler};
use super::source::Source;
use super::{CONTINUED, Entry, sample};
use crate::math::Scalar;
use crate::shape::{Convex, Framed};

/// The fewest boxes worth a band of their own.
pub(super) const SMALLEST_BAND: u32 = 64;
/// A band ends only where this many boxes began in it for each that crosses its edge. So the copies
/// in later bands add a quarter at most, whatever the sizes of the boxes. The second number is for
/// `f64`, whose comparisons cost twice as much.
const BEGUN_PER_CROSSING: [u32; 2] = [9, 6];
/// The same for a band that outgrows the cache, or whose boxes meet so many that copies cost less
/// than comparisons.
const BEGUN_PER_CROSSING_IF_FULL: u32 = 4;
const CACHED_BAND: u32 = 4096;
/// A band's boxes lie all over the source, so each is fetched this many turns before it is copied.
const BOXES_AHEAD: usize = 32;

/// The fine cells in which boxes are counted.
#[derive(Clone, Copy)]
pub(super) struct Cells<T> {
    ruler: Ruler<T>,
    count: usize,
}

impl<T: Scalar> Cells<T> {
    /// Cells over most of a sample's range, so that an outlier does not squeeze the rest into one.
    #[inline(never)]
    pub fn over<S: Convex<T>>(lens: &Lens<T>, source: impl Source<S>) -> Self {
        let boxes = source.count();
        let low = |at| lens.bounds_of_sample(source.entry(at).shape.frame()).min.y;
        Self::over_sample(boxes, sample(boxes).map(low))
    }

    #[inline(never)]
    fn over_sample(boxes: usize, lows: [T; 32]) -> Self {
        let (low, high) = (third_least(lows), -third_least(lows.map(|it| -it)));
        let spare = (high - low) * T::from_f64(0.3);
        let count = (boxes / 16).clamp(16, 1 << 13);
        Self {
            ruler: Ruler::new(low - spare, high + spare, count),
            count,
        }
    }
}

fn third_least<T: Scalar>(values: [T; 32]) -> T {
    let mut least = [T::INFINITY; 3];
    for mut value in values {
        for kept in &mut least {
            (*kept, value) = (kept.lesser(value), kept.greater(value));
        }
    }
    least[2]
}

/// A run of the boxes, sorted into bands. Threads fill one each.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    boxes: Range<usize>,
    /// Each box's first and last cell.
    spans: Vec<[u16; 2]>,
    /// How many boxes begin, and how many end, in each cell.
    tallies: Vec<[u32; 2]>,
    /// Each band's boxes, as positions in the source, marked if they began in an earlier band.
    /// Copying the boxes themselves would take seven times the memory, and longer.
    members: Vec<u32>,
    /// Where each band's members end.
    ends: Vec<u32>,
}

impl Part {
    #[inline(never)]
    pub fn count<T: Scalar, S: Convex<T>>(
        &mut self,
        boxes: Range<usize>,
        cells: &Cells<T>,
        lens: &Lens<T>,
        source: impl Source<S>,
    ) {
        self.boxes = boxes.clone();
        self.spans.clear();
        let ruler = cells.ruler;
        lens.extend(
            &mut self.spans,
            boxes.map(|at| source.entry(at).shape),
            |bounds| {
                [
                    ruler.cell(bounds.min.y) as u16,
                    ruler.cell(bounds.max.y) as u16,
                ]
            },
        );
        self.tallies.clear();
        self.tallies.resize(cells.count, [0; 2]);
        for &[first, last] in &self.spans {
            self.tallies[usize::from(first)][0] += 1;
            self.tallies[usize::from(last)][1] += 1;
        }
    }

    /// Lists each box in every band that it reaches.
    #[inline(never)]
    pub fn fill(&mut self, band_of_cell: &[u16], transposed: bool) {
        // Until the boxes are placed, `ends` holds where each band begins.
        self.ends.clear();
        let (mut total, mut crossing) = (0, 0);
        for (&band, [begun, ended]) in band_of_cell.iter().zip(&self.tallies) {
            if usize::from(band) == self.ends.len() {
                self.ends.push(total);
                total += crossing;
            }
            total += begun;
            crossing = crossing + begun - ended;
        }
        self.members.resize(total as usize, 0);
        let (members, ends) = (&mut self.members[..], &mut self.ends[..]);
        let mark = CONTINUED[usize::from(transposed)];
        for (span, at) in self.spans.iter().zip(self.boxes.start as u32..) {
            let [first, last] = span.map(|cell| usize::from(band_of_cell[usize::from(cell)]));
            // Whether a box crosses an edge cannot be predicted. If it does not, the marked member
            // and its count are written over.
            let [early, late] = [ends[first], ends[last]];
            ends[last] = late + 1;
            ends[first] = early + 1;
            members[late as usize] = at | mark;
            members[early as usize] = at;
            for between in first + 1..last {
                members[ends[between] as usize] = at | mark;
                ends[between] += 1;
            }
        }
    }

    pub fn bands(&self) -> usize {
        self.ends.len()
    }

    /// Adds the boxes of a band to `out`.
    #[inline(never)]
    pub fn gather<S>(&self, band: usize, source: impl Source<S>, out: &mut Vec<Entry<S>>) {
        let start = band.checked_sub(1).map_or(0, |before| self.ends[before]);
        let members = &self.members[start as usize..self.ends[band] as usize];
        out.extend(members.iter().enumerate().map(|(place, member)| {
            if let Some(later) = members.get(place + BOXES_AHEAD) {
                source.prefetch((later % CONTINUED[0]) as usize);
            }
            let at = member % CONTINUED[0];
            let mut entry = source.entry(at as usize);
            entry.tag |= member - at;
            entry
        }));
    }
}

/// Assigns the cells to bands, from the parts' counts.
pub(super) fn cut<T: Scalar>(parts: &[Part], band_of_cell: &mut Vec<u16>) {
    band_of_cell.clear();
    let (mut band, mut begun, mut crossing) = (0, 0, 0);
    // If more than this cross one line of a square scene, their bounds cover it four times over.
    let dense = 2 * parts.iter().map(|it| it.boxes.len()).sum::<usize>().isqrt() as u32;
    for cell in 0..parts[0].tallies.len() {
        let per_crossing = match begun > CACHED_BAND || crossing > dense {
            true => BEGUN_PER_CROSSING_IF_FULL,
            false => BEGUN_PER_CROSSING[usize::from(size_of::<T>() > size_of::<f32>())],
        };
        if begun >= SMALLEST_BAND && begun / per_crossing >= crossing {
            band += 1;
            begun = 0;
        }
        band_of_cell.push(band);
        for part in parts {
            let [begin, end] = part.tallies[cell];
            begun += begin;
            crossing = crossing + begin - end;
        }
    }
}
