//! What goes into an audit and what comes out.

use rectlide::Rect;

use crate::Pose;
use crate::error::{Error, check};

/// What counts as a collision or a near miss.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct AuditOptions {
    /// Less room than this is a near miss. Default 0.5.
    pub clearance: f64,
    /// A time to collision under this is a near miss. Default 1.5.
    pub ttc: f64,
    /// An overlap no deeper than this is a near miss, not a collision. Default 0.
    pub min_depth: f64,
    /// Samples of a vehicle further apart in time than this are not joined. Default 2.
    pub max_gap: f64,
    /// The audit stops at more episodes than this, or more pairs close at one time. Default 5 million.
    pub max_events: usize,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            clearance: 0.5,
            ttc: 1.5,
            min_depth: 0.0,
            max_gap: 2.0,
            max_events: 5_000_000,
        }
    }
}

/// Absorbs the rounding of typed times, even of seconds since 1970.
const TIME_SLACK: f64 = 1e-6;

impl AuditOptions {
    /// The seconds of log that a window needs before its start and after its end.
    pub fn overlap(&self) -> f64 {
        self.max_gap + 1000.0 * TIME_SLACK
    }

    pub(super) fn joins(&self, earlier: f64, later: f64) -> bool {
        later - earlier <= self.max_gap + TIME_SLACK
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check("clearance", self.clearance, 0.0..=1e9)?;
        check("ttc", self.ttc, 0.0..=1e6)?;
        check("min_depth", self.min_depth, 0.0..=1e9)?;
        check("max_gap", self.max_gap, 0.0..=1e9)
    }
}

/// One vehicle at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Sample {
    /// In seconds.
    pub time: f64,
    /// The footprint's centre and heading.
    pub pose: Pose,
    /// Size along the heading.
    pub length: f64,
    /// Size across the heading.
    pub width: f64,
    /// The centre's velocity if the log has it; otherwise it is taken from the positions.
    #[cfg_attr(feature = "serde", serde(default))]
    pub velocity: Option<[f64; 2]>,
    /// The speed along the heading, which stands in for a missing velocity. Reversing is told by
    /// its sign or by the positions.
    #[cfg_attr(feature = "serde", serde(default))]
    pub speed: Option<f64>,
}

impl Sample {
    /// A sample without a velocity.
    pub const fn new(time: f64, pose: Pose, length: f64, width: f64) -> Self {
        Self {
            time,
            pose,
            length,
            width,
            velocity: None,
            speed: None,
        }
    }

    /// Checks that every number is finite and within the audit's range.
    #[doc(hidden)]
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        check("time", self.time, -1e12..=1e12)?;
        self.pose.validate()?;
        check("length", self.length, 0.0..=1e6)?;
        check("width", self.width, 0.0..=1e6)?;
        self.velocity
            .iter()
            .flatten()
            .chain(&self.speed)
            .try_for_each(|&part| check("velocity", part, -1e9..=1e9))
    }
}

/// A wall, shelf or parked thing that is there all the time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its name in results.
    pub id: String,
    /// Where it is.
    pub shape: Rect,
}

impl Obstacle {
    /// An obstacle from any kind of box.
    pub fn new(id: impl Into<String>, shape: impl Into<Rect>) -> Self {
        Self {
            id: id.into(),
            shape: shape.into(),
        }
    }
}

/// One of the two parties to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Side {
    /// The one with the smaller id. Whole numbers come first, by value, then other ids as text.
    A,
    /// The other.
    B,
}

/// An unbroken spell of overlap.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Collision {
    /// The smaller id, as [`Side::A`] defines it.
    pub a: String,
    /// The other id.
    pub b: String,
    /// Which of the two is an [`Obstacle`], if either.
    pub obstacle: Option<Side>,
    /// When they begin to overlap, to the microsecond.
    pub start: f64,
    /// When they part, or when the log of one of them breaks off.
    pub end: f64,
    /// The greatest depth of the overlap.
    pub max_depth: f64,
    /// Where they first touch.
    pub point: [f64; 2],
    /// How fast they approach at that point and time, along the contact normal.
    pub closing_speed: f64,
}

/// An unbroken spell of low clearance or low time to collision, without a collision.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NearMiss {
    /// The smaller id, as [`Side::A`] defines it.
    pub a: String,
    /// The other id.
    pub b: String,
    /// Which of the two is an [`Obstacle`], if either.
    pub obstacle: Option<Side>,
    /// When it begins, to the microsecond.
    pub start: f64,
    /// When it ends. A low time to collision lasts until the pair's next sample.
    pub end: f64,
    /// The least distance from start to end, between samples too.
    pub min_clearance: f64,
    /// The least time to collision at its samples; `None` if never on a collision course.
    pub min_ttc: Option<f64>,
    /// When the distance is least.
    pub time: f64,
    /// The middle of the gap at that time.
    pub point: [f64; 2],
}

/// The result for a whole log. Events are ordered by start, then by ids.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Findings {
    /// What touched.
    pub collisions: Vec<Collision>,
    /// What nearly did.
    pub near_misses: Vec<NearMiss>,
    /// Distinct vehicle ids.
    pub vehicles: u64,
    /// Samples, not counting exact repeats.
    pub samples: u64,
    /// Breaks longer than [`AuditOptions::max_gap`] between two samples of a vehicle.
    pub gaps: u64,
    /// The first and last time in the log.
    pub span: Option<[f64; 2]>,
}
