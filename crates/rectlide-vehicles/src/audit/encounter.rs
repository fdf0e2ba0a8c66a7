//! What happens between two strides during the time they share.
//!
//! The *gap* is the distance between the footprints, or minus their depth. Without turning it
//! is a convex function of time, so it has one dip, which a search finds. A turn is cut into
//! parts so small that this stays all but true, and a rotating sweep of each part makes sure
//! that no overlap hides from the search.

use std::marker::PhantomData;

use rectlide::{Figure, Motion, Obb, Ordered, Sweep, SweepOptions, Vec2};

use super::AuditOptions;
use super::episode::{Episode, Overlap, OverlapDetail, SoFar};
use super::form::Form;
use super::measures::{Moment, Threat};
use super::stride::Stride;
use crate::vehicle::{closest_points, contact_points, rounding_depth};

/// The most that the two vehicles together turn within one part, in radians.
const PART_TURN: f64 = 0.04;
/// A part is halved until no gap in it can be this much less than the least found, or until it
/// turns less than this many radians, which bounds the work for absurd speeds.
const ACCURACY: f64 = 1e-4;
const LEAST_TURN: f64 = 1e-4;
/// Either search narrows its interval to a billionth.
const BISECTIONS: u32 = 30;
const GOLDEN_SECTIONS: u32 = 44;
/// A time to collision within this share of the threshold is not below it.
const TTC_TIE: f64 = 1e-7;
/// Shares of an interval: what belongs to either end, and what does not part two cuts.
const END: f64 = 1e-6;
const SAME_CUT: f64 = 1e-9;
/// A lesser change of the gap is rounding.
const LEAST_RISE: f64 = 1e-13;
/// A collision further off than this many seconds, and than the threshold, is none.
const TTC_HORIZON: f64 = 1000.0;

/// Seconds into the encounter, and the gap then.
#[derive(Clone, Copy)]
struct Reading {
    at: f64,
    gap: f64,
}

/// Positions are measured from `a`'s sample and times from `start`, so that map coordinates
/// and calendar times cost no accuracy.
struct Encounter<'a, F> {
    parts: [Part<'a>; 2],
    a: &'a Stride,
    b: &'a Stride,
    start: f64,
    end: f64,
    /// Gaps within this of a threshold are the rounding of the log's numbers.
    noise: f64,
    /// The headings at `start`, which last unless a vehicle turns.
    axes: [Vec2; 2],
    so_far: Option<SoFar>,
    form: PhantomData<F>,
}

/// One convex piece of a party, during a stride.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub stride: &'a Stride,
    /// In the stride's frame; `None` for the stride's own box.
    pub piece: Option<&'a Figure>,
    /// `None` for an obstacle.
    pub class: Option<&'a str>,
}

/// Reports, in order of time, the spells of closeness between two parts that share some time.
/// If they will be joined to an episode `so_far`, they lack the places that it would not take.
#[inline]
pub(super) fn examine(
    parts: [Part; 2],
    (options, so_far): (&AuditOptions, Option<SoFar>),
    report: &mut dyn FnMut(Episode),
) {
    match parts.map(|it| it.piece) {
        [None, None] => Encounter::<Obb>::new(parts, so_far).run(options, report),
        _ => Encounter::<Figure>::new(parts, so_far).run(options, report),
    }
}

/// As [`examine`], for two parties of any number of parts. It fills the empty list `found`.
#[inline]
pub(super) fn examine_all<'a>(
    a: impl Iterator<Item = Part<'a>>,
    b: impl Iterator<Item = Part<'a>> + Clone,
    setting: (&AuditOptions, Option<SoFar>),
    found: &mut Vec<Episode>,
) {
    for first in a {
        (b.clone()).for_each(|second| examine([first, second], setting, &mut |it| found.push(it)));
    }
    if found.len() > 1 {
        join(found);
    }
}

/// Joined here, the spells come out alike wherever the log is cut.
#[inline(never)]
fn join(found: &mut Vec<Episode>) {
    found.order_by(|p, q| p.start.total_cmp(&q.start));
    for later in std::mem::take(found) {
        match found.last_mut() {
            Some(episode) if episode.leads_into(&later) => episode.absorb(later),
            _ => found.push(later),
        }
    }
}

/// The gap and the time to collision at the start of the time that two parts share.
pub(super) fn measure(parts: [Part; 2], options: &AuditOptions) -> (f64, Option<f64>) {
    match parts.map(|it| it.piece) {
        [None, None] => Encounter::<Obb>::new(parts, None).measure(options),
        _ => Encounter::<Figure>::new(parts, None).measure(options),
    }
}

impl<'a, F: Form> Encounter<'a, F> {
    #[inline]
    fn new(parts: [Part<'a>; 2], so_far: Option<SoFar>) -> Self {
        let [a, b] = parts.map(|it| it.stride);
        let start = a.start.max(b.start);
        Self {
            a,
            b,
            parts,
            start,
            end: a.end.min(b.end),
            noise: rounding_depth(a.center),
            axes: [a.axis_after(start - a.start), b.axis_after(start - b.start)],
            so_far,
            form: PhantomData,
        }
    }

    fn velocities(&self) -> [Vec2; 2] {
        [self.a, self.b].map(|it| it.velocity_at(self.start))
    }

    fn measure(&self, options: &AuditOptions) -> (f64, Option<f64>) {
        let ([a, b], [own, other]) = (self.footprints(0.0), self.velocities());
        let ttc = self.time_to_collision(&a, &b, own - other, options);
        (self.read(0.0).gap, ttc)
    }

    fn run(&self, options: &AuditOptions, report: &mut dyn FnMut(Episode)) {
        let velocities = self.velocities();
        let approach = velocities[0] - velocities[1];
        let duration = self.end - self.start;
        let [first, second] = self.footprints(0.0);
        let (apart, direction) = first.separation(&second);
        let may_be_near = apart
            - (self.a.drift - self.b.drift).dot(direction).max(0.0) * duration
            - self.swing() * duration;
        let may_be_near = may_be_near < options.clearance;
        if !may_be_near && apart > approach.dot(direction) * options.ttc {
            return;
        }
        let mut ttc = match apart < -(ACCURACY + self.noise) {
            true => Some(0.0),
            false => self.time_to_collision(&first, &second, approach, options),
        };
        let is_urgent = ttc.is_some_and(|ttc| ttc < options.ttc * (1.0 - TTC_TIE));
        if !may_be_near && !is_urgent {
            return;
        }

        let at_sample = self.read(0.0).gap;
        let mut threat = (ttc.filter(|&ttc| ttc > 0.0 && at_sample > self.noise))
            .map(|ttc| Threat::new([&first, &second], velocities, ttc));
        let level = if is_urgent {
            f64::INFINITY
        } else {
            options.clearance - self.noise
        };
        let mut conclude = |from: Reading, least: Reading, to: Reading| {
            let Some([start, end]) = self.below(level, from, least, to) else {
                return;
            };
            let mut threat = threat.take().filter(|_| start == 0.0).unwrap_or_default();
            let overlap = self.below(-self.noise, from, least, to);
            let overlap =
                overlap.map(|spell| self.overlap(spell, least, std::mem::take(&mut threat)));
            let (begins, clearance) = (self.time(start), least.gap.max(0.0));
            let keeps_earlier_place =
                (self.so_far).is_some_and(|it| it.keeps_its_place(begins, clearance));
            let place = (!keeps_earlier_place).then(|| self.place(least.at));
            report(Episode {
                start: begins,
                end: self.time(end),
                clearance,
                time: self.time(least.at),
                point: place.map_or([0.0; 2], |(point, _)| point.into()),
                ttc: ttc.take().filter(|_| start == 0.0),
                overlaps: Vec::from_iter(overlap),
                moment: place.map(|(_, normal)| self.moment(least.at, normal)),
                threat,
            });
        };
        let mut from = Reading {
            at: 0.0,
            gap: at_sample,
        };
        for at in self.part_ends(&first, &second) {
            let to = self.read(at);
            self.search(from, to, level, &mut conclude);
            from = to;
        }
    }

    /// Gives `conclude` a part and its least gap. Where turning could bend the gap into a second,
    /// deeper dip under `level`, it searches the halves instead, each of which bends a quarter as much.
    fn search(
        &self,
        from: Reading,
        to: Reading,
        level: f64,
        conclude: &mut impl FnMut(Reading, Reading, Reading),
    ) {
        const PROBE: f64 = 1e-3;
        let (least, span) = (self.least(from, to), to.at - from.at);
        let turn = (self.a.turn_rate.abs() + self.b.turn_rate.abs()) * span;
        // Half the most that the gap can curve the wrong way, over the whole part.
        let bend = turn
            * ((self.a.drift - self.b.drift).length() * span
                + turn * (self.a.radius + self.b.radius + least.gap.max(0.0)));
        let rises_clear = |at: f64| {
            !(from.at..=to.at).contains(&at) || self.read(at).gap - least.gap >= bend * PROBE
        };
        let is_settled = bend <= ACCURACY
            || least.gap - bend >= level
            || [-PROBE, PROBE]
                .iter()
                .all(|side| rises_clear(least.at + side * span));
        if is_settled || turn < LEAST_TURN {
            return conclude(from, least, to);
        }
        let middle = self.read(from.at + span / 2.0);
        self.search(from, middle, level, conclude);
        self.search(middle, to, level, conclude);
    }

    /// The ends of the parts. Besides the even cuts there is one wherever edges become parallel,
    /// since there the nearest corner changes and the gap has a peak.
    fn part_ends(&self, first: &F, second: &F) -> impl Iterator<Item = f64> + use<F> {
        let duration = self.end - self.start;
        let mut cuts = Vec::new();
        let turn = (self.a.turn_rate.abs() + self.b.turn_rate.abs()) * duration;
        let parts = (turn / PART_TURN).ceil();
        cuts.extend((1..parts as u32).map(|part| duration * f64::from(part) / parts));
        let rate = self.b.turn_rate - self.a.turn_rate;
        if rate * duration != 0.0 {
            let others = second.edges();
            for (own, other) in (first.edges().into_iter())
                .flat_map(|own| others.iter().map(move |&other| (own, other)))
            {
                let angle = libm::atan2(own.cross(other), own.dot(other));
                let to_parallel = (-angle * rate.signum()).rem_euclid(F::PERIOD);
                let times =
                    (0..4).map(|turns| (to_parallel + f64::from(turns) * F::PERIOD) / rate.abs());
                cuts.extend(times.filter(|&at| END * duration < at && at < (1.0 - END) * duration));
            }
            cuts.order_by(f64::total_cmp);
            cuts.dedup_by(|later, earlier| *later - *earlier < SAME_CUT * duration);
        }
        cuts.into_iter().chain([duration])
    }

    /// The log's time. The end is given exactly, so that the next encounter joins on.
    fn time(&self, at: f64) -> f64 {
        if at >= self.end - self.start {
            self.end
        } else {
            self.start + at
        }
    }

    /// How fast turning can move a corner.
    fn swing(&self) -> f64 {
        self.a.turn_rate.abs() * self.a.radius + self.b.turn_rate.abs() * self.b.radius
    }

    #[inline(always)]
    fn footprint(&self, party: usize, at: f64) -> F {
        let part = &self.parts[party];
        let after = self.start - part.stride.start + at;
        let axis = match part.stride.turn_rate * at == 0.0 {
            true => self.axes[party],
            false => part.stride.axis_after(after),
        };
        F::place(part, part.stride.center_after(after, self.a.center), axis)
    }

    #[inline(never)]
    fn footprints(&self, at: f64) -> [F; 2] {
        [self.footprint(0, at), self.footprint(1, at)]
    }

    fn center(&self, stride: &Stride, at: f64) -> Vec2 {
        stride.center_after(self.start - stride.start + at, self.a.center)
    }

    fn moment(&self, at: f64, normal: Vec2) -> Moment {
        Moment::new(self.parts.each_ref(), [self.start + at; 2], normal)
    }

    #[inline(never)]
    fn read(&self, at: f64) -> Reading {
        let gap = self.footprint(0, at).gap(&self.footprint(1, at));
        Reading { at, gap }
    }

    /// At constant velocity and heading. `None` also for a pair that only rounding makes overlap.
    fn time_to_collision(
        &self,
        a: &F,
        b: &F,
        approach: Vec2,
        options: &AuditOptions,
    ) -> Option<f64> {
        let [own, other] = [self.a, self.b].map(|it| self.center(it, 0.0));
        let farthest = (other - own).length() + self.a.radius + self.b.radius;
        let horizon = options
            .ttc
            .max(TTC_HORIZON)
            .min(farthest / approach.length());
        let impact = rectlide::cast(a, approach * horizon, b, Vec2::ZERO).ok()??;
        let is_graze = impact.start.is_some_and(|touch| {
            touch.depth <= self.noise && approach.dot(touch.normal) <= self.noise
        });
        (!is_graze).then_some(impact.time * horizon)
    }

    /// The least gap from `from` to `to`, at the earliest time it is reached.
    fn least(&self, from: Reading, to: Reading) -> Reading {
        let span = to.at - from.at;
        if ((self.a.drift - self.b.drift).length() + self.swing()) * span <= self.noise {
            return from;
        }
        // Where the gap rises from its lower end, that end is the dip.
        let step = span * END;
        let least = if from.gap <= to.gap + self.noise {
            if self.read(from.at + step).gap > from.gap - LEAST_RISE {
                from
            } else {
                self.dip(from, to)
            }
        } else if self.read(to.at - step).gap > to.gap + LEAST_RISE {
            to
        } else {
            self.dip(from, to)
        };
        if least.gap < -self.noise || least.gap >= self.swing() * span {
            return least;
        }
        self.swept_overlap(from, to)
            .filter(|found| found.gap < least.gap)
            .unwrap_or(least)
    }

    /// A golden-section search.
    fn dip(&self, from: Reading, to: Reading) -> Reading {
        const SHARE: f64 = 0.381_966_011_250_105;
        let (mut near, mut far) = (from.at, to.at);
        let mut best = self.read(near + (far - near) * SHARE);
        for _ in 0..GOLDEN_SECTIONS {
            let probe = self.read(best.at + (far - best.at) * SHARE);
            if probe.gap < best.gap {
                (near, best) = (best.at, probe);
            } else {
                (near, far) = (probe.at, near);
            }
        }
        let best = [from, to].into_iter().fold(
            best,
            |best, end| if end.gap < best.gap { end } else { best },
        );
        let level = best.gap + self.noise;
        Reading {
            at: if from.gap < level {
                from.at
            } else {
                self.crossing(level, from.at, best.at)
            },
            ..best
        }
    }

    /// The deepest reading shortly after the first touch that a rotating sweep finds.
    fn swept_overlap(&self, from: Reading, to: Reading) -> Option<Reading> {
        let span = to.at - from.at;
        let [a, b] = self.footprints(from.at);
        let motion = |stride: &Stride| {
            let motion = Motion::new(stride.drift * span, stride.turn_rate * span).ok()?;
            motion.about(self.center(stride, from.at)).ok()
        };
        let fraction = match rectlide::sweep(
            &a,
            &motion(self.a)?,
            &b,
            &motion(self.b)?,
            &SweepOptions::default(),
        ) {
            Sweep::Miss => return None,
            Sweep::Hit(impact) => impact.time,
            Sweep::Unresolved { safe_time } => safe_time,
        };
        let delays =
            std::iter::successors(Some(span * (1.0 - fraction)), |delay| Some(delay * 0.7))
                .take(40);
        delays
            .map(|delay| self.read(from.at + span * fraction + delay))
            .min_by(|p, q| p.gap.total_cmp(&q.gap))
    }

    /// When the gap passes `level`, between a time at which it is above and one at which it is below.
    fn crossing(&self, level: f64, mut above: f64, mut below: f64) -> f64 {
        for _ in 0..BISECTIONS {
            let middle = (above + below) / 2.0;
            *if self.read(middle).gap < level {
                &mut below
            } else {
                &mut above
            } = middle;
        }
        below
    }

    /// The spell around `least` in which the gap is under `level`.
    fn below(&self, level: f64, from: Reading, least: Reading, to: Reading) -> Option<[f64; 2]> {
        let edge = |end: Reading| {
            if end.gap < level {
                end.at
            } else {
                self.crossing(level, end.at, least.at)
            }
        };
        (least.gap < level).then(|| [edge(from), edge(to)])
    }

    /// The middle of the gap or of the contact, in the log's coordinates, and the direction from `a` to `b`.
    fn place(&self, at: f64) -> (Vec2, Vec2) {
        let [a, b] = self.footprints(at);
        let (ends, normal) = match contact_points(&a, &b) {
            Some(touch) => (
                [touch.points()[0], touch.points()[touch.points().len() - 1]],
                touch.contact.normal,
            ),
            None => {
                let closest = closest_points(&a, &b);
                ([closest.on_a, closest.on_b], a.separation(&b).1)
            }
        };
        (self.a.center + (ends[0] + ends[1]) * 0.5, normal)
    }

    /// Where an overlap begins, how fast the two close there, and how they are then.
    fn first_touch(&self, at: f64) -> (Vec2, f64, Moment) {
        let (point, normal) = self.place(at);
        let [a, b] = [self.a, self.b].map(|stride| {
            let arm = -stride.center_after(self.start - stride.start + at, point);
            stride.drift + arm.perp() * stride.turn_rate
        });
        (point, (a - b).dot(normal).max(0.0), self.moment(at, normal))
    }

    fn overlap(&self, [start, end]: [f64; 2], deepest: Reading, threat: Threat) -> Overlap {
        let goes_on = (self.so_far).is_some_and(|it| it.overlaps_at(self.time(start)));
        let (point, closing_speed, moment) = match goes_on {
            true => Default::default(),
            false => self.first_touch(start),
        };
        Overlap {
            start: self.time(start),
            end: self.time(end),
            depth: -deepest.gap,
            point: point.into(),
            closing_speed,
            detail: Some(OverlapDetail {
                time: self.time(deepest.at),
                // An encounter starts at a sample of one of the two.
                sampled: start == 0.0,
                moment,
                threat,
            }),
        }
    }
}
