//! Every collision and near miss in a trajectory log, between its samples too.
//!
//! ```
//! use rectlide_vehicles::Pose;
//! use rectlide_vehicles::audit::{Audit, AuditOptions, Sample};
//!
//! // Two vehicles swap sides between two samples, so neither sample shows the crash.
//! let mut audit = Audit::new(&[], AuditOptions::default())?;
//! for (time, x) in [(0.0, -5.0), (1.0, 5.0)] {
//!     audit.push("a", Sample::new(time, Pose::new(x, 0.0, 0.0), 2.0, 1.0))?;
//!     audit.push("b", Sample::new(time, Pose::new(-x, 0.0, 0.0), 2.0, 1.0))?;
//! }
//! let findings = audit.finish()?.into_findings();
//! assert_eq!((findings.collisions[0].start, findings.collisions[0].end), (0.4, 0.6));
//! # Ok::<(), rectlide_vehicles::Error>(())
//! ```

mod breaks;
mod encounter;
mod episode;
mod events;
mod findings;
mod form;
mod ids;
mod jump;
mod measures;
mod passage;
mod series;
mod site;
#[cfg(feature = "serde")]
mod stored;
mod stride;
mod timeline;
mod track;
mod types;
mod window;

use std::collections::BTreeMap;
use std::ops::Range;

use rectlide::{Obb, Vec2};

use crate::Error;
use crate::vehicle::oriented;
use events::{Events, Other, Parties};
pub use findings::{Break, BreakKind, Collision, ConflictType, Findings, Measures, NearMiss, Side};
#[doc(hidden)]
pub use ids::{Ids, Roster};
pub use series::{Reading, Series};
use site::Site;
use stride::Stride;
#[doc(hidden)]
pub use timeline::Entrant;
use timeline::Feed;
pub use types::{AuditOptions, Obstacle, Sample, Subject};
use window::Pair;
pub use window::Window;

/// For numbers that are not NaN, these are quicker than `f64::min` and `f64::max`.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The footprint at `time` of a vehicle with these samples, in order of time, as the audit sees
/// it. `None` outside them, inside a gap or a jump, and for invalid samples.
#[doc(hidden)]
pub fn footprint_at(samples: &[Sample], time: f64, options: &AuditOptions) -> Option<Obb> {
    let at = samples
        .partition_point(|sample| sample.time <= time)
        .checked_sub(1)?;
    let from = &samples[at];
    from.validate().ok()?;
    let stride = if from.time == time {
        Stride::between(from, from)
    } else {
        let joins = |&it: &usize| {
            let ends = samples.get(it..it + 2).unwrap_or_default();
            matches!(ends, [a, b] if options.joins(a.time, b.time) && a.validate().and(b.validate()).is_ok())
        };
        let before = (0..at)
            .rev()
            .take(jump::NEIGHBOURS)
            .take_while(joins)
            .count();
        let last = (at..=at + jump::NEIGHBOURS).take_while(joins).last()? + 1;
        let run = Vec::from_iter(samples[at - before..=last].iter().map(|&sample| {
            let along = sample
                .speed
                .map(|it| (Vec2::from_angle(sample.pose.heading) * it).into());
            Sample {
                velocity: sample.velocity.or(along),
                ..sample
            }
        }));
        match jump::judge(&Vec::from_iter(&run), before) {
            None => Stride::between(from, &samples[at + 1]),
            Some(BreakKind::Flip) => Stride::flipping(from, &samples[at + 1]),
            Some(_) => return None,
        }
    };
    let after = time - from.time;
    Some(oriented(
        stride.center_after(after, Vec2::ZERO),
        stride.size,
        stride.axis_after(after),
    ))
}

/// An audit in progress. It takes samples in order of time, and holds the last few of each
/// vehicle that is present, the ids and times of those that have left, and the episodes found.
#[derive(Debug)]
pub struct Audit {
    feed: Feed,
    events: Events,
}

impl Audit {
    /// An audit of a whole log.
    pub fn new(obstacles: &[Obstacle], options: AuditOptions) -> Result<Self, Error> {
        Self::of_window(obstacles, options, f64::NEG_INFINITY..f64::INFINITY)
    }

    /// An audit of the times in `window`, to be joined to its neighbours by [`Window::merge`].
    /// Push at least the samples from [`AuditOptions::overlap`] before its start to as much
    /// after its end; more do no harm. The outermost windows may be infinite.
    pub fn of_window(
        obstacles: &[Obstacle],
        options: AuditOptions,
        window: Range<f64>,
    ) -> Result<Self, Error> {
        Ok(Self {
            feed: Feed::new(Site::new(obstacles, options, window)?),
            events: Events::default(),
        })
    }

    /// Adds the next sample. One that is invalid, is earlier than the last, or repeats an id and
    /// time with another footprint is an error and changes nothing. An exact repeat is ignored.
    pub fn push(&mut self, id: &str, sample: Sample) -> Result<(), Error> {
        self.push_as(&Subject::new(id), sample)
    }

    /// As [`push`](Self::push), for a vehicle with a group, a class or an outline. Only the
    /// samples of one group have to be in order.
    pub fn push_as(&mut self, subject: &Subject, sample: Sample) -> Result<(), Error> {
        let entrant = self.enter(subject, &sample)?;
        self.push_for(&entrant, &sample)
    }

    /// The first half of [`push_as`](Self::push_as), which a reader that checks its samples need
    /// not repeat for each.
    #[doc(hidden)]
    pub fn enter(&mut self, subject: &Subject, sample: &Sample) -> Result<Entrant, Error> {
        self.feed.enter(subject, sample)
    }

    /// The second half, for an entrant of this audit and a valid sample.
    #[doc(hidden)]
    #[inline(never)]
    pub fn push_for(&mut self, entrant: &Entrant, sample: &Sample) -> Result<(), Error> {
        self.feed.push(entrant, sample, &mut self.events)
    }

    /// Ends the log. [`Window::into_findings`] gives the result.
    pub fn finish(mut self) -> Result<Window, Error> {
        self.feed.finish(&mut self.events)?;
        let episodes = self
            .events
            .episodes
            .into_iter()
            .map(|(parties, mut episode)| (name(&self.feed, parties, || episode.swap()), episode));
        let passages = self
            .events
            .passages
            .into_iter()
            .map(|(parties, mut passage)| {
                (name(&self.feed, parties, || passage.moment.swap()), passage)
            });
        let (episodes, passages) = (episodes.collect(), passages.collect());
        let Feed {
            site,
            timelines,
            breaks,
            samples,
            ..
        } = self.feed;
        let mut seen = BTreeMap::new();
        for (group, timeline) in timelines.into_iter().enumerate() {
            if timeline.roster.iter().next().is_some() {
                seen.insert(site.groups.name(group).to_owned(), timeline.roster);
            }
        }
        let mut window = Window {
            version: window::VERSION,
            options: site.options,
            start: Some(site.window.start).filter(|time| time.is_finite()),
            end: Some(site.window.end).filter(|time| time.is_finite()),
            samples,
            breaks,
            seen,
            episodes,
            passages,
        };
        window.settle();
        Ok(window)
    }
}

/// Puts the smaller id first, and calls `on_swap` if that is the other party's.
fn name(feed: &Feed, parties: Parties, on_swap: impl FnOnce()) -> Pair {
    let ids = &feed.timelines[parties.group].roster.ids;
    let (vehicle, other) = match parties.other {
        Other::Vehicle(number) => (ids.name(parties.vehicle), ids.name(number)),
        Other::Obstacle(number) => (ids.name(parties.vehicle), &*feed.site.obstacle_ids[number]),
    };
    let (a, b, side) = if ids::order(vehicle, other).is_le() {
        (vehicle, other, Side::B)
    } else {
        on_swap();
        (other, vehicle, Side::A)
    };
    Pair {
        a: a.to_owned(),
        b: b.to_owned(),
        obstacle: matches!(parties.other, Other::Obstacle(_)).then_some(side),
        group: feed.site.groups.name(parties.group).to_owned(),
    }
}
