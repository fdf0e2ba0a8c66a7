//! Drives one thread's all-pairs search from band to band, reusing its buffers.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::bands::{Cells, Part, SMALLEST_BAND, cut};
use super::kernel::{Bounds, Oriented};
use super::lens::Lens;
use super::scan::{Scan, Sink};
use super::{Entry, sample};
use crate::math::Scalar;
use crate::pair::{Policy, Touch, distance};
use crate::shape::{Aabb, Shape};

/// Past this many comparisons for each box, cutting a band again is worth trying.
const CROWDED: u64 = 96;
/// Bands nested deeper than this are scanned as they are: slowly perhaps, but correctly.
const DEEPEST: usize = 12;

/// Which pairs are wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wanted<T> {
    pub policy: Policy<T>,
    pub within: Option<T>,
    pub two_sets: bool,
    pub max_pairs: usize,
}

impl<T> Wanted<T> {
    /// A pile may report nothing, if its boxes are flat or filtered out, and still take hours.
    fn max_comparisons(&self) -> u64 {
        (self.max_pairs as u64).saturating_mul(50).max(100_000_000)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Search<T, S> {
    scan: Scan<T>,
    band_of_cell: Vec<u16>,
    /// One for each depth of nesting.
    parts: Vec<Part<S>>,
}

impl<T: Scalar, S> Default for Search<T, S> {
    fn default() -> Self {
        Self {
            scan: Scan::default(),
            band_of_cell: Vec::new(),
            parts: Vec::new(),
        }
    }
}

/// How a band came about.
#[derive(Clone, Copy)]
pub(super) struct Nesting<T> {
    pub lens: Lens<T>,
    pub depth: usize,
    /// How many cuts in a row have left this band nearly whole. Two mean a pile.
    pub futile_cuts: u8,
}

impl<T: Scalar> Nesting<T> {
    pub fn outermost<S: Shape<T>>(
        wanted: &Wanted<T>,
        count: usize,
        entry: impl Fn(usize) -> Entry<S>,
    ) -> Self {
        let mut lens = Lens::new(wanted.policy, wanted.within);
        if count >= 256 {
            lens = lens.aligned_with(sample(count).map(|at| entry(at).shape));
        }
        Self {
            lens,
            depth: 0,
            futile_cuts: 0,
        }
    }

    pub fn after_cut(self, whole: usize, band: usize) -> Self {
        let futile = band > whole - whole / 16;
        Self {
            depth: self.depth + 1,
            futile_cuts: if futile { self.futile_cuts + 1 } else { 0 },
            ..self
        }
    }
}

impl<T: Scalar, S: Shape<T>> Search<T, S> {
    /// Gives `sink` every wanted pair among `count` entries, once. Breaks if there are too many.
    pub fn run(
        &mut self,
        wanted: &Wanted<T>,
        count: usize,
        entry: impl Fn(usize) -> Entry<S>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        if count < 2 {
            return ControlFlow::Continue(());
        }
        self.cut_and_search(
            wanted,
            Nesting::outermost(wanted, count, &entry),
            count,
            entry,
            sink,
        )
    }

    fn cut_and_search(
        &mut self,
        wanted: &Wanted<T>,
        nesting: Nesting<T>,
        count: usize,
        entry: impl Fn(usize) -> Entry<S>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        if self.parts.len() <= nesting.depth {
            self.parts.resize_with(nesting.depth + 1, Part::default);
        }
        let lens = &nesting.lens;
        let mut part = core::mem::take(&mut self.parts[nesting.depth]);
        part.count(0..count, &Cells::over(count, lens, &entry), lens, &entry);
        cut(core::slice::from_ref(&part), &mut self.band_of_cell);
        part.fill(&self.band_of_cell, lens.transposed, &entry);
        let outcome = (0..part.bands())
            .map(|band| part.band(band))
            .try_for_each(|band| {
                self.search_band(wanted, nesting.after_cut(count, band.len()), band, sink)
            });
        self.parts[nesting.depth] = part;
        outcome
    }

    pub(super) fn search_band(
        &mut self,
        wanted: &Wanted<T>,
        nesting: Nesting<T>,
        band: &[Entry<S>],
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        if band.len() < 2 {
            return ControlFlow::Continue(());
        }
        let work = self.scan.load(band, &nesting.lens, wanted.two_sets);
        let crowded = work > CROWDED * band.len() as u64 && band.len() > 4 * SMALLEST_BAND as usize;
        if crowded && nesting.futile_cuts < 2 && nesting.depth < DEEPEST {
            let lens = nesting.lens.transpose();
            let nesting = Nesting { lens, ..nesting };
            return self.cut_and_search(wanted, nesting, band.len(), |at| band[at], sink);
        }
        if crowded && work > wanted.max_comparisons() {
            return ControlFlow::Break(());
        }
        let policy = wanted.policy;
        let test = |a: &S, b: &S| match wanted.within {
            None => policy.collides(a, b),
            Some(within) => distance(a, b) <= within + policy.slack(a.rect(), b.rect()),
        };
        let edges =
            |_: &S, bounds: &Aabb<T>| [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        let exact = policy.is_exact() && wanted.within.is_none();
        let scan = &mut self.scan;
        match S::ORIENTED.filter(|_| exact) {
            Some(true) => scan.run(
                band,
                Oriented,
                |shape, _| shape.rect().to_obb().to_array(),
                test,
                sink,
            ),
            Some(false) if policy.touch == Touch::Exclude => {
                scan.run(band, Bounds::<true> { decisive: !0 }, edges, test, sink)
            }
            Some(false) => scan.run(band, Bounds::<false> { decisive: !0 }, edges, test, sink),
            None => scan.run(band, Bounds::<false> { decisive: 0 }, edges, test, sink),
        }
    }
}
