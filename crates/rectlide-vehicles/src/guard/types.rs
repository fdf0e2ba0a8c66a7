//! What goes into the guard and what comes out.

use crate::error::{COORDINATES, Error, check};
use crate::{Move, Pose, VehicleOutline, VehicleType};

/// How far ahead the guard thinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Mode {
    /// Brakes in time to avoid contact.
    #[default]
    Predictive,
    /// Stops both vehicles at the first overlap, and no sooner.
    Reactive,
    /// Never intervenes: the baseline to compare with.
    Off,
}

impl Mode {
    /// `predictive`, `reactive` or `off`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Predictive => "predictive",
            Self::Reactive => "reactive",
            Self::Off => "off",
        }
    }
}

/// Settings of a [`Guard`](super::Guard).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct GuardOptions {
    /// Default [`Mode::Predictive`].
    pub mode: Mode,
    /// Seconds between calls. Default 0.1.
    pub tick: f64,
    /// Room kept on every side of the footprint, for errors of position. Default 0.05.
    pub margin: f64,
    /// How much shorter than it must a vehicle stops, along its path. Default 0.1.
    pub standoff: f64,
    /// The warning comes this many seconds before braking would. Default 1.
    pub warning_time: f64,
    /// Seconds for which a verdict outlasts its cause, so that it cannot flicker. Default 1.
    pub hold_time: f64,
    /// The speed at which a vehicle may back away from a contact. Default 0.3.
    pub crawl_speed: f64,
    /// Whether a vehicle that goes missing, or whose state is invalid, keeps its ground until it is
    /// [removed](super::Guard::remove), while the others still get advice. Default false.
    pub fail_safe: bool,
    /// In a path of [`points`](Vehicle::points), a change of heading up to this many radians is made
    /// while driving. Default 0.1.
    pub heading_tolerance: f64,
}

impl Default for GuardOptions {
    fn default() -> Self {
        Self {
            mode: Mode::Predictive,
            tick: 0.1,
            margin: 0.05,
            standoff: 0.1,
            warning_time: 1.0,
            hold_time: 1.0,
            crawl_speed: 0.3,
            fail_safe: false,
            heading_tolerance: 0.1,
        }
    }
}

impl GuardOptions {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check("tick", self.tick, 0.001..=10.0)?;
        check("margin", self.margin, 0.0..=100.0)?;
        check("standoff", self.standoff, 0.001..=100.0)?;
        check("warning_time", self.warning_time, 0.0..=100.0)?;
        check("hold_time", self.hold_time, 0.0..=100.0)?;
        check("heading_tolerance", self.heading_tolerance, 0.0..=1.5)?;
        check("crawl_speed", self.crawl_speed, 0.0..=10.0)
    }
}

/// One vehicle at one tick.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Vehicle {
    /// Names the vehicle from tick to tick.
    pub id: u32,
    /// Its footprint and drive.
    #[cfg_attr(feature = "serde", serde(default))]
    pub kind: VehicleType,
    /// Where it is.
    pub pose: Pose,
    /// The pivot's speed along the heading; negative in reverse.
    #[cfg_attr(feature = "serde", serde(default))]
    pub speed: f64,
    /// In rad/s.
    #[cfg_attr(feature = "serde", serde(default))]
    pub turn_rate: f64,
    /// What it will drive from here; empty when parked. It comes to rest at the end, before a
    /// turn on the spot and before changing direction. With `None` it stays on the curve that
    /// its speed and turn rate give.
    #[cfg_attr(feature = "serde", serde(default))]
    pub path: Option<Vec<Move>>,
    /// In place of `path`: the points that the pivot has yet to drive through, forwards and in
    /// straight lines. It turns on the spot at a corner sharper than [`GuardOptions::heading_tolerance`].
    #[cfg_attr(feature = "serde", serde(default))]
    pub points: Option<Vec<[f64; 2]>>,
    /// The seconds since all of this was measured, up to [`MAX_AGE`](Self::MAX_AGE).
    #[cfg_attr(feature = "serde", serde(default))]
    pub age: f64,
    /// False for a person or a manual truck, which takes no advice and may go anywhere at its top speed.
    #[cfg_attr(feature = "serde", serde(default = "yes"))]
    pub controlled: bool,
    /// Its shape.
    #[cfg_attr(feature = "serde", serde(default))]
    pub outline: VehicleOutline,
}

#[cfg(feature = "serde")]
fn yes() -> bool {
    true
}

impl Vehicle {
    /// A state that is older than this many seconds is invalid.
    pub const MAX_AGE: f64 = 60.0;

    /// A vehicle at rest with no planned path.
    pub const fn new(id: u32, kind: VehicleType, pose: Pose) -> Self {
        Self {
            id,
            kind,
            pose,
            speed: 0.0,
            turn_rate: 0.0,
            path: None,
            points: None,
            age: 0.0,
            controlled: true,
            outline: VehicleOutline::Full,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        self.kind.validate()?;
        self.pose.validate()?;
        check("age", self.age, 0.0..=Self::MAX_AGE)?;
        if self.path.is_some() && self.points.is_some() {
            return Err(Error::Setup(
                "it has both a path and points; give one".into(),
            ));
        }
        (self.points.iter().flatten().flatten())
            .try_for_each(|&it| check("points", it, COORDINATES))?;
        check("speed", self.speed, -200.0..=200.0)?;
        check("turn_rate", self.turn_rate, -100.0..=100.0)?;
        self.path.iter().flatten().try_for_each(|part| {
            check("path distance", part.distance, COORDINATES)?;
            check("path turn", part.turn, -100.0..=100.0)
        })
    }
}

/// A vehicle's signal, in order of urgency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Verdict {
    /// Nothing is in the way.
    #[default]
    Clear,
    /// It will have to brake soon.
    Warning,
    /// It must slow down, or stay at rest.
    Braking,
    /// It overlaps something.
    Contact,
}

impl Verdict {
    /// `clear`, `warning`, `braking` or `contact`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::Warning => "warning",
            Self::Braking => "braking",
            Self::Contact => "contact",
        }
    }
}

/// The other side of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Party {
    /// The vehicle with this id.
    Vehicle(u32),
    /// The layout's shape at this index.
    Obstacle(usize),
}

/// What is in a vehicle's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Conflict {
    /// Who or what it is.
    pub other: Party,
    /// Path length to it, or to its stopping zone; zero in contact and for a turn on the spot.
    pub distance: f64,
    /// Seconds to get there at the present speed, or from rest at full acceleration.
    pub time: f64,
    /// Where they meet.
    pub point: [f64; 2],
}

/// A vehicle that keeps its ground under [`GuardOptions::fail_safe`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Fault {
    /// The vehicle.
    pub id: u32,
    /// That it is missing, or what is wrong with its state.
    pub problem: String,
}

/// The guard's answer for one vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Advice {
    /// The signal to show.
    pub verdict: Verdict,
    /// The highest safe speed along the path, never negative. Obey it whatever the verdict.
    pub safe_speed: f64,
    /// Whether the turn on the spot that the path starts with may be made.
    pub may_spin: bool,
    /// The reason for the verdict or for the speed limit.
    pub conflict: Option<Conflict>,
}
