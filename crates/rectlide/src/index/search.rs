//! Drives one thread's all-pairs search from band to band, reusing its buffers.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::bands::{Cells, Part, SMALLEST_BAND, cut};
use super::kernel::{Bounds, Circles, Oriented};
use super::lens::Lens;
use super::scan::{Scan, Sink};
use super::source::Source;
use super::{Entry, sample};
use crate::math::Scalar;
use crate::pair::{Policy, Touch};
use crate::shape::{Convex, Framed, Rect};

/// Past this many comparisons for each box, cutting a band again is worth trying.
const CROWDED: u64 = 96;
/// So few boxes are scanned sooner than they are cut.
const ONE_BAND: usize = 200;
/// Bands nested deeper than this are scanned as they are: slowly perhaps, but correctly.
const DEEPEST: usize = 12;
/// Fewer boxes are not sampled for a direction that they share.
const WORTH_TURNING: usize = 256;
/// A pile may take this many comparisons for each pair allowed, and this many in any case.
const COMPARISONS_PER_PAIR: u64 = 50;
const FREE_COMPARISONS: u64 = 100_000_000;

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
        (self.max_pairs as u64)
            .saturating_mul(COMPARISONS_PER_PAIR)
            .max(FREE_COMPARISONS)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Search<T, S> {
    scan: Scan<T>,
    band_of_cell: Vec<u16>,
    /// For each depth of nesting, the bands and the one that is being searched.
    parts: Vec<(Part, Vec<Entry<S>>)>,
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
    pub fn outermost<S: Convex<T>>(wanted: &Wanted<T>, source: impl Source<S>) -> Self {
        let mut lens = Lens::new(wanted.policy, wanted.within);
        if source.count() >= WORTH_TURNING {
            lens =
                lens.aligned_with(&sample(source.count()).map(|at| source.entry(at).shape.frame()));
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

impl<T: Scalar, S: Convex<T>> Search<T, S> {
    /// Gives `sink` every wanted pair of `source`, once. Breaks if there are too many.
    pub fn run(
        &mut self,
        wanted: &Wanted<T>,
        source: impl Source<S>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        if source.count() < 2 {
            return ControlFlow::Continue(());
        }
        let nesting = Nesting::outermost(wanted, source);
        if source.count() <= ONE_BAND {
            let band: Vec<_> = (0..source.count()).map(|at| source.entry(at)).collect();
            return self.search_band(wanted, nesting, &band, sink);
        }
        self.cut_and_search(wanted, nesting, source, sink)
    }

    #[inline(never)]
    fn cut_and_search(
        &mut self,
        wanted: &Wanted<T>,
        nesting: Nesting<T>,
        source: impl Source<S>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        if self.parts.len() <= nesting.depth {
            self.parts.resize_with(nesting.depth + 1, Default::default);
        }
        let (lens, count) = (&nesting.lens, source.count());
        let (mut part, mut band) = core::mem::take(&mut self.parts[nesting.depth]);
        part.count(0..count, &Cells::over(lens, source), lens, source);
        cut::<T>(core::slice::from_ref(&part), &mut self.band_of_cell);
        part.fill(&self.band_of_cell, lens.transposed);
        let outcome = (0..part.bands()).try_for_each(|at| {
            band.clear();
            part.gather(at, source, &mut band);
            self.search_band(wanted, nesting.after_cut(count, band.len()), &band, sink)
        });
        self.parts[nesting.depth] = (part, band);
        outcome
    }

    #[inline(never)]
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
            return self.cut_and_search(wanted, nesting, band, sink);
        }
        if crowded && work > wanted.max_comparisons() {
            return ControlFlow::Break(());
        }
        self.scan_band(wanted, band, sink)
    }

    /// Scans the loaded band with the quickest kernel that is right for all of its boxes.
    fn scan_band(
        &mut self,
        wanted: &Wanted<T>,
        band: &[Entry<S>],
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        let policy = wanted.policy;
        let test = |a: usize, b: usize| {
            let (a, b) = (&band[a].shape, &band[b].shape);
            match wanted.within {
                None => policy.collides(a, b),
                Some(within) => policy.are_within(a, b, within),
            }
        };
        let exact = policy.is_exact() && wanted.within.is_none();
        let all = |holds: fn(Rect<T>) -> bool| band.iter().all(|entry| holds(entry.shape.frame()));
        let scan = &mut self.scan;
        // The constants keep a kernel from being compiled for boxes that never use it.
        if const { S::OUTLINED } {
            if exact
                && band
                    .iter()
                    .all(|entry| entry.shape.figure_ref().is_circle())
            {
                scan.fill_columns(band, |shape, _| {
                    let obb = shape.frame().to_obb();
                    [obb.center.x, obb.center.y, obb.half.x]
                });
                return scan.run(Circles, &test, sink);
            }
            scan.fill_columns(band, |_, it| [it.min.x, it.min.y, it.max.x, it.max.y]);
            return scan.run(Bounds::<false> { decisive: 0 }, &test, sink);
        }
        let are_aligned = const { !matches!(S::ORIENTED, Some(true)) }
            && exact
            && all(|rect| matches!(rect, Rect::Aligned(_)));
        if const { !matches!(S::ORIENTED, Some(false)) }
            && exact
            && !are_aligned
            && all(Rect::is_exact_as_obb)
        {
            scan.fill_columns(band, |shape, _| shape.frame().to_obb().to_array());
            return scan.run(Oriented, &test, sink);
        }
        scan.fill_columns(band, |_, it| [it.min.x, it.min.y, it.max.x, it.max.y]);
        let decisive = if are_aligned { !0 } else { 0 };
        if const { !matches!(S::ORIENTED, Some(true)) }
            && are_aligned
            && policy.touch == Touch::Exclude
        {
            return scan.run(Bounds::<true> { decisive }, &test, sink);
        }
        scan.run(Bounds::<false> { decisive }, &test, sink)
    }
}
