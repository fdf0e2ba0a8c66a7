//! What an excerpt keeps of one vehicle.

use std::collections::VecDeque;

use rectlide::{Figure, Obb, Ordered};
use rectlide_vehicles::audit::{AuditOptions, Sample, footprint_at};

/// A stride is judged by this many on either side, so they are kept with it.
const NEIGHBOURS: usize = 2;
/// The samples that one wanted stride brings.
pub const SAMPLES_PER_STRIDE: usize = 2 * (NEIGHBOURS + 1);

/// Stretches of time.
#[derive(Default)]
pub struct Spans(Vec<[f64; 2]>);

impl Spans {
    pub fn new(spans: impl Iterator<Item = [f64; 2]>) -> Self {
        let mut spans = Vec::from_iter(spans);
        spans.order_by(|p, q| p[0].total_cmp(&q[0]));
        spans.dedup_by(|later, earlier| {
            let joins = later[0] <= earlier[1];
            if joins {
                earlier[1] = earlier[1].max(later[1]);
            }
            joins
        });
        Self(spans)
    }

    fn first_until(&self, time: f64) -> Option<&[f64; 2]> {
        self.0.get(self.0.partition_point(|it| it[1] < time))
    }

    pub fn meets(&self, from: f64, to: f64) -> bool {
        self.first_until(from).is_some_and(|it| it[0] <= to)
    }

    fn covers(&self, from: f64, to: f64) -> bool {
        self.first_until(to).is_some_and(|it| it[0] <= from)
    }

    pub fn seconds(&self) -> f64 {
        self.0.iter().map(|[start, end]| end - start).sum()
    }
}

#[derive(Default)]
pub struct Kept {
    options: AuditOptions,
    /// Its events with their context, where its samples are thinned at most.
    pub events: Spans,
    /// The parts of those in which every sample is kept.
    pub highlights: Spans,
    pub samples: Vec<Sample>,
    /// If it is no box: each outline, and the time from which it holds.
    outlines: Vec<(f64, Vec<Figure>)>,
    /// The indices of the samples before which some were left out.
    resumptions: Vec<usize>,
    /// The latest samples that were not wanted, in case the next is.
    held: VecDeque<(Sample, Vec<Figure>)>,
    has_dropped: bool,
    /// How many more samples are kept for the sake of an earlier one.
    owed: usize,
}

impl Kept {
    pub fn new(options: AuditOptions, events: Spans, highlights: Spans) -> Self {
        Self {
            options,
            events,
            highlights,
            ..Self::default()
        }
    }

    /// The time of the last sample that was offered.
    pub fn latest(&self) -> Option<f64> {
        let held = self.held.back().map(|it| &it.0);
        held.or(self.samples.last()).map(|it| it.time)
    }

    /// Takes the vehicle's next sample, and whether the stride that it ends is wanted.
    pub fn offer(&mut self, sample: Sample, outline: &[Figure], is_wanted: bool) {
        if !is_wanted && self.owed == 0 {
            if self.held.len() > NEIGHBOURS {
                self.held.pop_front();
                self.has_dropped = true;
            }
            return self.held.push_back((sample, outline.to_vec()));
        }
        self.owed = if is_wanted { NEIGHBOURS } else { self.owed - 1 };
        if std::mem::take(&mut self.has_dropped) {
            self.resumptions.push(self.samples.len());
        }
        while let Some((earlier, outline)) = self.held.pop_front() {
            self.keep(earlier, &outline);
        }
        self.keep(sample, outline);
    }

    fn keep(&mut self, sample: Sample, outline: &[Figure]) {
        self.samples.push(sample);
        if self.outline(sample.time) != outline {
            self.outlines.push((sample.time, outline.to_vec()));
        }
    }

    /// Its pieces about its centre; none for a box.
    pub fn outline(&self, time: f64) -> &[Figure] {
        let so_far = &self.outlines[..self.outlines.partition_point(|it| it.0 <= time)];
        so_far.last().map_or(&[], |it| &it.1)
    }

    /// The index of the run that `time` is in or after, of samples that follow one another in the log.
    fn run_at(&self, time: f64) -> usize {
        (self.resumptions).partition_point(|&first| self.samples[first].time <= time)
    }

    /// Where the audit had it; none if it is absent, or its samples then were left out.
    pub fn footprint(&self, time: f64) -> Option<Obb> {
        let run = self.run_at(time);
        let start = run.checked_sub(1).map_or(0, |it| self.resumptions[it]);
        let end = self
            .resumptions
            .get(run)
            .copied()
            .unwrap_or(self.samples.len());
        footprint_at(&self.samples[start..end], time, &self.options)
    }

    /// Whether to draw it moving from one time to a later one, with no sample kept in between.
    pub fn joins(&self, from: f64, to: f64) -> bool {
        match self.run_at(from) == self.run_at(to) {
            true => self.footprint((from + to) / 2.0).is_some(),
            false => self.events.covers(from, to),
        }
    }

    /// Its samples from one time to another.
    pub fn between(&self, from: f64, to: f64) -> &[Sample] {
        let so_far = &self.samples[..self.samples.partition_point(|it| it.time <= to)];
        &so_far[so_far.partition_point(|it| it.time < from)..]
    }
}
