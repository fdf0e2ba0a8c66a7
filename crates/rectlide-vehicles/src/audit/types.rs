//! What goes into an audit.

use rectlide::{Figure, Outline, Rect};

use crate::Pose;
use crate::error::COORDINATES;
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
    /// A post-encroachment time under this is a near miss. Off by default.
    pub pet: Option<f64>,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self {
            clearance: 0.5,
            ttc: 1.5,
            min_depth: 0.0,
            max_gap: 2.0,
            max_events: 5_000_000,
            pet: None,
        }
    }
}

/// Absorbs the rounding of typed times, even of seconds since 1970.
const TIME_SLACK: f64 = 1e-6;

impl AuditOptions {
    /// The seconds of log that a window needs before its start and after its end.
    pub fn overlap(&self) -> f64 {
        // A stride that reaches into the window, and those that it is judged by.
        (1 + super::jump::NEIGHBOURS) as f64 * self.max_gap + self.memory() + 1000.0 * TIME_SLACK
    }

    /// For how many seconds a stride is still needed after it has ended.
    pub(super) fn memory(&self) -> f64 {
        self.pet
            .map_or(0.0, |pet| pet + self.max_gap + 10.0 * TIME_SLACK)
    }

    pub(super) fn joins(&self, earlier: f64, later: f64) -> bool {
        later - earlier <= self.max_gap + TIME_SLACK
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check("clearance", self.clearance, 0.0..=1e9)?;
        check("ttc", self.ttc, 0.0..=1e6)?;
        check("pet", self.pet.unwrap_or(0.0), 0.0..=60.0)?;
        check("min_depth", self.min_depth, 0.0..=1e9)?;
        check("max_gap", self.max_gap, 0.0..=1e9)
    }
}

/// The limits of a sample's time, of its sizes and of its other numbers.
const LATEST: f64 = 1e12;
const LARGEST: f64 = 1e6;
const FARTHEST: f64 = *COORDINATES.end();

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
    #[inline(always)]
    pub fn validate(&self) -> Result<(), Error> {
        let (Pose { x, y, heading }, [vx, vy]) = (self.pose, self.velocity.unwrap_or_default());
        // Nearly every sample is far inside all the ranges. One sum tells that, and keeps a NaN.
        let motion = vx.abs() + vy.abs() + self.speed.unwrap_or_default().abs();
        let place = x.abs() + y.abs() + (heading.abs() + self.time.abs() * (FARTHEST / LATEST));
        let sum = motion + place + (self.length + self.width) * (FARTHEST / LARGEST);
        match sum <= FARTHEST / 2.0 && self.length >= 0.0 && self.width >= 0.0 {
            true => Ok(()),
            false => self.validate_each(),
        }
    }

    #[cold]
    fn validate_each(&self) -> Result<(), Error> {
        check("time", self.time, -LATEST..=LATEST)?;
        self.pose.validate()?;
        check("length", self.length, 0.0..=LARGEST)?;
        check("width", self.width, 0.0..=LARGEST)?;
        let [vx, vy] = self.velocity.unwrap_or_default();
        for part in [vx, vy, self.speed.unwrap_or_default()] {
            check("velocity", part, COORDINATES)?;
        }
        Ok(())
    }
}

/// A wall, shelf or parked thing that is there all the time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its name in results.
    pub id: String,
    /// Where it is: its box, or a box around its `pieces`.
    pub shape: Rect,
    /// The convex pieces of an obstacle that is no box. Empty for a box.
    pub pieces: Vec<Figure>,
}

impl Obstacle {
    /// An obstacle from any kind of box.
    pub fn new(id: impl Into<String>, shape: impl Into<Rect>) -> Self {
        Self {
            id: id.into(),
            shape: shape.into(),
            pieces: Vec::new(),
        }
    }

    /// An obstacle of any outline, from its convex pieces. `None` if there are none.
    pub fn of_pieces(id: impl Into<String>, pieces: &[Figure]) -> Option<Self> {
        let shape = match pieces {
            [only] if *only.outline() == Outline::Full => return Some(Self::new(id, only.frame())),
            [only] => only.frame(),
            _ => pieces
                .iter()
                .map(Figure::bounds)
                .reduce(|all, it| all.union(&it))?
                .into(),
        };
        Some(Self {
            pieces: pieces.to_vec(),
            ..Self::new(id, shape)
        })
    }

    /// Its pieces, or else its box.
    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        let whole = self.pieces.is_empty().then(|| self.shape.into());
        self.pieces.iter().copied().chain(whole)
    }
}

/// Whose sample it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// Its name in results.
    pub id: &'a str,
    /// Each group is a scene of its own, with its own ids and clock. Empty by default.
    pub group: &'a str,
    /// Such as `truck`, for the results. Empty if it is not known.
    pub class: &'a str,
    /// The convex pieces of a footprint that is no box, with the sample's centre as the origin
    /// and its heading as +x. Empty for a box.
    pub pieces: &'a [Figure],
}

impl<'a> Subject<'a> {
    /// A box of no class, in the default group.
    pub const fn new(id: &'a str) -> Self {
        Self {
            id,
            group: "",
            class: "",
            pieces: &[],
        }
    }
}
