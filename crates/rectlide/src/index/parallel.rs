//! The all-pairs search on rayon's threads.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::bands::{Cells, Part, cut};
use super::search::{Nesting, Search, Wanted};
use super::source::Source;
use crate::math::Scalar;
use crate::shape::Convex;

/// Below this many boxes, waking the threads costs more than it saves.
pub(super) const WORTH_THREADS: usize = 8192;

pub(super) type OwnedSink<'a> = Box<dyn FnMut(&[[u32; 2]]) -> ControlFlow<()> + Send + 'a>;

type Job<'a> = Box<dyn FnOnce() -> ControlFlow<()> + Send + 'a>;

/// Not generic, so that rayon's machinery is compiled once.
fn run_jobs(jobs: Vec<Job<'_>>) -> ControlFlow<()> {
    jobs.into_par_iter().try_for_each(|job| job())
}

/// Calls `work` with each item, on rayon's threads.
pub(super) fn for_each<I: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> ControlFlow<()> + Sync,
) -> ControlFlow<()> {
    let (mut jobs, work) = (Vec::<Job<'_>>::new(), &work);
    for item in items {
        jobs.push(Box::new(move || work(item)));
    }
    run_jobs(jobs)
}

/// Runs the search with a sink for each thread.
#[inline(never)]
pub(super) fn search<T: Scalar, S: Convex<T>>(
    wanted: &Wanted<T>,
    source: impl Source<S>,
    sinks: &mut [OwnedSink<'_>],
) -> ControlFlow<()> {
    let (count, nesting) = (source.count(), Nesting::outermost(wanted, source));
    let cells = Cells::over(&nesting.lens, source);
    let share = count.div_ceil(sinks.len());
    let mut parts: Vec<Part> = Vec::new();
    parts.resize_with(count.div_ceil(share), Part::default);
    for_each(parts.iter_mut().enumerate(), |(at, part)| {
        let boxes = at * share..count.min((at + 1) * share);
        part.count(boxes, &cells, &nesting.lens, source);
        ControlFlow::Continue(())
    })?;
    let mut band_of_cell = Vec::new();
    cut::<T>(&parts, &mut band_of_cell);
    for_each(&mut parts, |part| {
        part.fill(&band_of_cell, false);
        ControlFlow::Continue(())
    })?;

    let next_band = AtomicUsize::new(0);
    for_each(sinks, |sink| {
        let (mut search, mut band) = (Search::default(), Vec::new());
        loop {
            let at = next_band.fetch_add(1, Ordering::Relaxed);
            if at >= parts[0].bands() {
                return ControlFlow::Continue(());
            }
            band.clear();
            for part in &parts {
                part.gather(at, source, &mut band);
            }
            let nesting = nesting.after_cut(count, band.len());
            search.search_band(wanted, nesting, &band, sink)?;
        }
    })
}
