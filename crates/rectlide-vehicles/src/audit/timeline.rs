//! Keeps the tracks of each group, and hands them over a slab of time at once.

use std::collections::VecDeque;
use std::fmt::Display;
use std::ops::Range;

use super::breaks::Breaks;
use super::ids::Roster;
use super::site::{Look, Site};
use super::stride::Stride;
use super::track::Track;
use super::{BreakKind, Sample, Subject};
use crate::Error;

/// Time is worked through in slabs of about this many samples a vehicle. Longer slabs search
/// for neighbours less often and find more of them. The findings are the same for any length, but
/// those neighbours count against `max_events`, so more than 8 could refuse a log that a release took.
const SLAB_SAMPLES: usize = 6;
/// A slab also ends once this many more vehicles have appeared in it than were carried over, so
/// that vehicles which follow one another in time are not all searched together.
const SLAB_ARRIVALS: usize = 64;
const ABSENT: u32 = u32::MAX;

/// A stretch of time whose strides are all known.
pub(super) struct Slab<'a> {
    pub times: Range<f64>,
    pub group: usize,
    pub tracks: &'a [Track],
    pub site: &'a Site,
    roster: &'a Roster,
}

impl Slab<'_> {
    pub fn name(&self, track: &Track) -> &str {
        self.roster.ids.name(track.vehicle)
    }

    /// Rounding depends on the order of two vehicles, so that must not depend on the window.
    pub fn in_order<'t>(&self, [a, b]: [&'t Track; 2]) -> [&'t Track; 2] {
        if self.name(a) > self.name(b) {
            [b, a]
        } else {
            [a, b]
        }
    }
}

/// What is done with each slab.
pub(super) trait Worker {
    fn work(&mut self, slab: &Slab) -> Result<(), Error>;
}

#[derive(Debug)]
pub(super) struct Timeline {
    group: usize,
    pub roster: Roster,
    /// Each vehicle's index in `tracks`, while it is present.
    slots: Vec<u32>,
    tracks: Vec<Track>,
    now: f64,
    /// Everything before this time is worked through.
    done: f64,
    /// The ends of the slabs that wait.
    cuts: VecDeque<f64>,
    open: OpenSlab,
}

/// The counts of the slab that is being filled.
#[derive(Debug, Default)]
struct OpenSlab {
    number: u64,
    samples: usize,
    arrivals: usize,
    carried: usize,
}

impl Timeline {
    pub fn new(group: usize) -> Self {
        Self {
            group,
            roster: Roster::default(),
            slots: Vec::new(),
            tracks: Vec::new(),
            now: f64::NEG_INFINITY,
            done: f64::NEG_INFINITY,
            cuts: VecDeque::new(),
            open: OpenSlab::default(),
        }
    }

    /// The look of a vehicle's last sample, if it is present.
    #[inline]
    fn look(&self, vehicle: usize) -> Option<Look> {
        let track = self.tracks.get(*self.slots.get(vehicle)? as usize)?;
        track.last().map(|it| it.1)
    }

    #[cold]
    fn refusal(&self, vehicle: usize, problem: impl Display) -> Error {
        Error::vehicle(self.roster.ids.name(vehicle), problem)
    }

    /// Adds a valid sample, and says whether it counts: it is new, and inside the window.
    #[inline(always)]
    fn push(
        &mut self,
        &Entrant { vehicle, look, .. }: &Entrant,
        sample: &Sample,
        site: &Site,
        breaks: &mut Breaks,
        worker: &mut impl Worker,
    ) -> Result<bool, Error> {
        let time = sample.time;
        if time < self.now {
            let problem = format!(
                "time {time} follows time {}; samples must be in order",
                self.now
            );
            return Err(self.refusal(vehicle, problem));
        }
        let open = &self.open;
        if time > self.now
            && (open.samples >= SLAB_SAMPLES * (open.arrivals + open.carried).max(1)
                || open.arrivals > open.carried + SLAB_ARRIVALS)
        {
            self.open = OpenSlab {
                number: open.number + 1,
                ..OpenSlab::default()
            };
            self.cuts.push_back(time);
            self.catch_up(time, site, breaks, worker)?;
        }
        let slot = self.slot(vehicle);
        let track = &mut self.tracks[slot];
        let last = track.last();
        if let Some(last) = last.map(|it| it.0).filter(|it| it.time == time) {
            let footprint = |it: &Sample| (it.pose, it.length, it.width);
            let problem = || format!("has two different poses at time {time}");
            let is_repeat = footprint(last) == footprint(sample);
            return is_repeat
                .then_some(false)
                .ok_or_else(|| self.refusal(vehicle, problem()));
        }
        let is_joined = last.is_some_and(|it| site.options.joins(it.0.time, time));
        self.now = time;
        self.open.samples += 1;
        self.open.carried += usize::from(track.slab != self.open.number);
        track.slab = self.open.number;

        let mut on_jump = jump_recorder(self.group, &self.roster, site, breaks);
        if !is_joined {
            track.close(&mut on_jump);
        }
        track.extend(sample, look, &mut on_jump);
        drop(on_jump);

        let counts = site.window.contains(&time);
        if counts
            && let Some(before) = self.roster.see(vehicle, [time; 2])
            && !site.options.joins(before, time)
        {
            let (group, id) = (site.groups.name(self.group), self.roster.ids.name(vehicle));
            breaks.add(group, id, BreakKind::Gap, [before, time]);
        }
        Ok(counts)
    }

    #[inline(always)]
    fn slot(&mut self, vehicle: usize) -> usize {
        if self.slots.len() <= vehicle {
            self.slots.resize(vehicle + 1, ABSENT);
        }
        if self.slots[vehicle] == ABSENT {
            self.slots[vehicle] = self.tracks.len() as u32;
            self.open.arrivals += 1;
            self.tracks.push(Track::new(vehicle, self.open.number));
        }
        self.slots[vehicle] as usize
    }

    pub fn finish(
        &mut self,
        site: &Site,
        breaks: &mut Breaks,
        worker: &mut impl Worker,
    ) -> Result<(), Error> {
        self.cuts.push_back(f64::INFINITY);
        self.catch_up(f64::INFINITY, site, breaks, worker)?;
        (self.tracks, self.slots) = Default::default();
        Ok(())
    }

    /// Works through every slab whose strides are all known, now that the log has reached `time`.
    fn catch_up(
        &mut self,
        time: f64,
        site: &Site,
        breaks: &mut Breaks,
        worker: &mut impl Worker,
    ) -> Result<(), Error> {
        let mut known_until = time;
        let mut on_jump = jump_recorder(self.group, &self.roster, site, breaks);
        for track in &mut self.tracks {
            match track.last() {
                Some((last, _)) if site.options.joins(last.time, time) => {
                    known_until = known_until.min(track.judged_until());
                }
                _ => track.close(&mut on_jump),
            }
        }
        drop(on_jump);
        // Cutting a little earlier spares keeping a whole slab until the next one is full.
        if self.cuts.len() == 1 && known_until > self.done {
            self.cuts[0] = known_until;
        }
        while let Some(cut) = self.cuts.front().copied().filter(|&cut| cut <= known_until) {
            self.cuts.pop_front();
            let slab = Slab {
                times: self.done.max(site.window.start)..cut.min(site.window.end),
                group: self.group,
                tracks: &self.tracks,
                site,
                roster: &self.roster,
            };
            if !slab.times.is_empty() {
                worker.work(&slab)?;
            }
            self.done = cut;
            self.forget_before(cut - site.options.memory());
        }
        Ok(())
    }

    fn forget_before(&mut self, time: f64) {
        for slot in (0..self.tracks.len()).rev() {
            let track = &mut self.tracks[slot];
            track.forget_before(time);
            if track.is_gone() {
                self.slots[track.vehicle] = ABSENT;
                self.tracks.swap_remove(slot);
                if let Some(moved) = self.tracks.get(slot) {
                    self.slots[moved.vehicle] = slot as u32;
                }
            }
        }
    }
}

/// A jump belongs to the window in which it starts.
fn jump_recorder<'a>(
    group: usize,
    roster: &'a Roster,
    site: &'a Site,
    breaks: &'a mut Breaks,
) -> impl FnMut(usize, BreakKind, [f64; 2]) + 'a {
    move |vehicle, kind, span| {
        if site.window.contains(&span[0]) {
            breaks.add(
                site.groups.name(group),
                roster.ids.name(vehicle),
                kind,
                span,
            );
        }
    }
}

/// Visits, in order of time, the strides of two vehicles where one starts during the other.
pub(super) fn for_each_shared(
    mut a: &[Stride],
    mut b: &[Stride],
    times: &Range<f64>,
    mut visit: impl FnMut(&Stride, &Stride),
) {
    while let ([first, rest_a @ ..], [second, rest_b @ ..]) = (a, b) {
        let start = first.start.max(second.start);
        let holds = |stride: &Stride| start < stride.end || start == stride.start;
        if times.contains(&start) && holds(first) && holds(second) {
            visit(first, second);
        }
        // On equal ends an instant goes last, since it may still meet the other's next stride.
        if (first.end, first.start) <= (second.end, second.start) {
            a = rest_a;
        } else {
            b = rest_b;
        }
    }
}

/// A subject as one audit has numbered it.
#[derive(Clone, Copy, Debug)]
pub struct Entrant {
    group: usize,
    vehicle: usize,
    look: Look,
}

/// The timelines of all groups.
#[derive(Debug)]
pub(super) struct Feed {
    pub site: Site,
    pub timelines: Vec<Timeline>,
    pub breaks: Breaks,
    pub samples: u64,
    /// The last sample's group, and whether that has no name, as in most logs.
    group: usize,
    is_ungrouped: bool,
}

impl Feed {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            timelines: Vec::new(),
            breaks: Breaks::default(),
            samples: 0,
            group: 0,
            is_ungrouped: false,
        }
    }

    /// Checks a sample, and numbers its subject.
    #[inline]
    pub fn enter(&mut self, subject: &Subject, sample: &Sample) -> Result<Entrant, Error> {
        (sample.validate()).map_err(|error| Error::vehicle(subject.id, error))?;
        if !(subject.group.is_empty() && self.is_ungrouped) {
            self.group = self.site.groups.number(subject.group);
            self.is_ungrouped = subject.group.is_empty();
        }
        let group = self.group;
        if group == self.timelines.len() {
            self.timelines.push(Timeline::new(group));
        }
        let timeline = &mut self.timelines[group];
        let vehicle = timeline.roster.ids.number(subject.id);
        let look = self.site.look(subject, timeline.look(vehicle))?;
        Ok(Entrant {
            group,
            vehicle,
            look,
        })
    }

    #[inline]
    pub fn push(
        &mut self,
        entrant: &Entrant,
        sample: &Sample,
        worker: &mut impl Worker,
    ) -> Result<(), Error> {
        let timeline = &mut self.timelines[entrant.group];
        let counts = timeline.push(entrant, sample, &self.site, &mut self.breaks, worker)?;
        self.samples += u64::from(counts);
        Ok(())
    }

    pub fn finish(&mut self, worker: &mut impl Worker) -> Result<(), Error> {
        (self.timelines.iter_mut())
            .try_for_each(|it| it.finish(&self.site, &mut self.breaks, worker))
    }
}
