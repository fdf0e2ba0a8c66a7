//! The all-pairs search on rayon's threads.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Entry;
use super::bands::{Cells, Part, cut};
use super::search::{Nesting, Search, Wanted};
use crate::math::Scalar;
use crate::shape::Shape;

/// Below this many boxes, waking the threads costs more than it saves.
pub(super) const WORTH_THREADS: usize = 8192;

/// Runs the search with one `W` per thread. `take` receives the pairs, as a sink does.
pub(super) fn search<T: Scalar, S: Shape<T>, W: Send>(
    wanted: &Wanted<T>,
    count: usize,
    entry: impl Fn(usize) -> Entry<S> + Sync,
    workers: &mut [W],
    take: impl Fn(&mut W, &[[u32; 2]]) -> ControlFlow<()> + Sync,
) -> ControlFlow<()> {
    let nesting = Nesting::outermost(wanted, count, &entry);
    let cells = Cells::over(count, &nesting.lens, &entry);
    let share = count.div_ceil(workers.len());
    let mut parts: Vec<Part<S>> = (0..count.div_ceil(share))
        .map(|_| Part::default())
        .collect();
    parts.par_iter_mut().enumerate().for_each(|(at, part)| {
        part.count(
            at * share..count.min((at + 1) * share),
            &cells,
            &nesting.lens,
            &entry,
        );
    });
    let mut band_of_cell = Vec::new();
    cut(&parts, &mut band_of_cell);
    parts
        .par_iter_mut()
        .for_each(|part| part.fill(&band_of_cell, false, &entry));

    let next_band = AtomicUsize::new(0);
    workers.par_iter_mut().try_for_each(|worker| {
        let (mut search, mut band) = (Search::default(), Vec::new());
        loop {
            let at = next_band.fetch_add(1, Ordering::Relaxed);
            if at >= parts[0].bands() {
                return ControlFlow::Continue(());
            }
            band.clear();
            parts
                .iter()
                .for_each(|part| band.extend_from_slice(part.band(at)));
            let nesting = nesting.after_cut(count, band.len());
            let mut sink = |pairs: &[[u32; 2]]| take(worker, pairs);
            search.search_band(wanted, nesting, &band, &mut sink)?;
        }
    })
}
