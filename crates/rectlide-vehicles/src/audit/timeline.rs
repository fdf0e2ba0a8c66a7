//! Turns the samples of one group into strides, and hands them over a slab of time at once.

use std::collections::VecDeque;
use std::ops::Range;

use rectlide::Vec2;

use super::breaks::Breaks;
use super::ids::Roster;
use super::jump::{self, NEIGHBOURS};
use super::site::{Look, Site};
use super::stride::Stride;
use super::{BreakKind, Sample, Subject};
use crate::Error;

/// Time is worked through in slabs of about this many samples a vehicle. Longer slabs search
/// for neighbours less often and find more of them. The result is the same for any length.
const SLAB_SAMPLES: usize = 4;
/// A slab also ends once this many more vehicles have appeared in it than were carried over, so
/// that vehicles which follow one another in time are not all searched together.
const SLAB_ARRIVALS: usize = 64;
const ABSENT: u32 = u32::MAX;

/// A sample, and the drift that led to it.
#[derive(Clone, Copy, Debug)]
struct Mark {
    sample: Sample,
    look: Look,
    drift: Vec2,
}

/// A vehicle that is present.
#[derive(Debug)]
pub(super) struct Track {
    pub vehicle: usize,
    /// Strides that are not worked through yet, and those that post-encroachment looks back on.
    pub strides: Vec<Stride>,
    /// The latest samples with no gap between them.
    run: VecDeque<Mark>,
    /// The index in `run` of the first sample whose stride is not judged yet.
    next: usize,
    /// The drift and turn rate that led to that sample.
    motion: (Vec2, f64),
    /// A recent heading and its unit vector: vehicles mostly drive straight.
    axis: (f64, Vec2),
    /// The number of the last slab in which it had a sample.
    slab: u64,
}

type OnJump<'a> = dyn FnMut(usize, BreakKind, [f64; 2]) + 'a;

impl Track {
    /// Gives a sample the velocity of its speed. It keeps the speed only if that was used.
    #[inline]
    fn with_velocity(&mut self, mut sample: Sample) -> Sample {
        sample.speed = sample.speed.filter(|_| sample.velocity.is_none());
        if let Some(speed) = sample.speed {
            let heading = sample.pose.heading;
            if heading != self.axis.0 {
                self.axis = (heading, Vec2::from_angle(heading));
            }
            sample.velocity = Some((self.axis.1 * speed).into());
        }
        sample
    }

    #[inline]
    fn extend(&mut self, sample: Sample, look: Look, on_jump: &mut OnJump) {
        let drift = (self.run.back()).map_or(Vec2::ZERO, |it| Stride::drift(&it.sample, &sample));
        self.run.push_back(Mark {
            sample,
            look,
            drift,
        });
        if self.run.len() > self.next + 1 + NEIGHBOURS {
            self.judge_next(on_jump);
        }
    }

    #[inline(never)]
    fn judge_next(&mut self, on_jump: &mut OnJump) {
        let (from, to) = (&self.run[self.next], &self.run[self.next + 1]);
        let is_plain =
            (self.run.get(self.next + 2).filter(|_| self.next > 0)).is_some_and(|after| {
                jump::is_plain(
                    &from.sample,
                    &to.sample,
                    [from.drift, to.drift, after.drift],
                )
            });
        let verdict = match is_plain {
            true => None,
            false => self.judge_closely(),
        };
        let stride = match verdict {
            None => Stride::between(&from.sample, &to.sample),
            Some(BreakKind::Flip) => Stride::flipping(&from.sample, &to.sample),
            Some(_) => Stride::instant(&from.sample, self.motion),
        };
        self.motion = match stride.end > stride.start {
            true => (stride.drift, stride.turn_rate),
            false => (Vec2::ZERO, 0.0),
        };
        self.strides.push(stride.with_look(from.look));
        if let Some(kind) = verdict {
            on_jump(self.vehicle, kind, [from.sample.time, to.sample.time]);
        }
        if self.next < NEIGHBOURS {
            self.next += 1;
        } else {
            self.run.pop_front();
        }
    }

    #[inline(never)]
    fn judge_closely(&self) -> Option<BreakKind> {
        jump::judge(
            &Vec::from_iter(self.run.iter().map(|it| &it.sample)),
            self.next,
        )
    }

    fn close(&mut self, on_jump: &mut OnJump) {
        while self.run.len() > self.next + 1 {
            self.judge_next(on_jump);
        }
        if let Some(last) = self.run.back() {
            (self.strides).push(Stride::instant(&last.sample, self.motion).with_look(last.look));
        }
        self.run.clear();
        (self.next, self.motion) = (0, (Vec2::ZERO, 0.0));
    }

    /// The strides that can share time with another's from within `times`.
    pub fn strides_in(&self, times: &Range<f64>) -> &[Stride] {
        let is_over = |stride: &Stride| stride.is_over_by(times.start);
        let strides = match self.strides.first().is_some_and(is_over) {
            true => &self.strides[self.strides.partition_point(is_over)..],
            false => &self.strides,
        };
        // Unlike a binary search, this fetches the strides at once, and they are all about to be read.
        &strides[..strides.iter().take_while(|it| it.start < times.end).count()]
    }
}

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

    /// Adds a valid sample, and says whether it counts: it is new, and inside the window.
    #[inline]
    pub fn push(
        &mut self,
        subject: &Subject,
        sample: Sample,
        site: &mut Site,
        breaks: &mut Breaks,
        worker: &mut impl Worker,
    ) -> Result<bool, Error> {
        let (id, time) = (subject.id, sample.time);
        if time < self.now {
            let problem = format!(
                "time {time} follows time {}; samples must be in order",
                self.now
            );
            return Err(Error::vehicle(id, problem));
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
        let vehicle = self.roster.ids.number(id);
        let slot = self.slot(vehicle);
        let track = &mut self.tracks[slot];
        let last = track.run.back();
        if let Some(last) = last.map(|it| &it.sample).filter(|it| it.time == time) {
            let footprint = |it: &Sample| (it.pose, it.length, it.width);
            let problem = || format!("has two different poses at time {time}");
            return (footprint(last) == footprint(&sample))
                .then_some(false)
                .ok_or_else(|| Error::vehicle(id, problem()));
        }
        let look = site.look(subject, last.map(|it| it.look))?;
        let is_joined = last.is_some_and(|it| site.options.joins(it.sample.time, time));
        self.now = time;
        self.open.samples += 1;
        self.open.carried += usize::from(track.slab != self.open.number);
        track.slab = self.open.number;

        let mut on_jump = jump_recorder(subject.group, &self.roster, site, breaks);
        if !is_joined {
            track.close(&mut on_jump);
        }
        let sample = track.with_velocity(sample);
        track.extend(sample, look, &mut on_jump);
        drop(on_jump);

        let counts = site.window.contains(&time);
        if counts
            && let Some(before) = self.roster.see(vehicle, [time; 2])
            && !site.options.joins(before, time)
        {
            breaks.add(subject.group, id, BreakKind::Gap, [before, time]);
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
            self.tracks.push(Track {
                vehicle,
                strides: Vec::new(),
                run: VecDeque::with_capacity(2 * NEIGHBOURS + 2),
                next: 0,
                motion: (Vec2::ZERO, 0.0),
                axis: (0.0, Vec2::from_angle(0.0)),
                slab: self.open.number,
            });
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
        let mut on_jump = jump_recorder(site.groups.name(self.group), &self.roster, site, breaks);
        for track in &mut self.tracks {
            match track.run.back() {
                Some(last) if site.options.joins(last.sample.time, time) => {
                    known_until = known_until.min(track.run[track.next].sample.time);
                }
                _ => track.close(&mut on_jump),
            }
        }
        drop(on_jump);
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
            let spent = track.strides.partition_point(|it| it.is_over_by(time));
            track.strides.drain(..spent);
            if track.run.is_empty() && track.strides.is_empty() {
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
    group: &'a str,
    roster: &'a Roster,
    site: &'a Site,
    breaks: &'a mut Breaks,
) -> impl FnMut(usize, BreakKind, [f64; 2]) + 'a {
    move |vehicle, kind, span| {
        if site.window.contains(&span[0]) {
            breaks.add(group, roster.ids.name(vehicle), kind, span);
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

    #[inline]
    pub fn push(
        &mut self,
        subject: &Subject,
        sample: Sample,
        worker: &mut impl Worker,
    ) -> Result<(), Error> {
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
        let counts = timeline.push(subject, sample, &mut self.site, &mut self.breaks, worker)?;
        self.samples += u64::from(counts);
        Ok(())
    }

    pub fn finish(&mut self, worker: &mut impl Worker) -> Result<(), Error> {
        (self.timelines.iter_mut())
            .try_for_each(|it| it.finish(&self.site, &mut self.breaks, worker))
    }
}
