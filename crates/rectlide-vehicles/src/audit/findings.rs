//! What comes out of an audit.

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
    /// Which of the two is an [`Obstacle`](super::Obstacle), if either.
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
    /// When the overlap is deepest.
    #[cfg_attr(feature = "serde", serde(default))]
    pub time: f64,
    /// Whether they overlap at a sample of either, and not only between samples. `None` in a
    /// window stored by the first release.
    #[cfg_attr(feature = "serde", serde(default))]
    pub sampled: Option<bool>,
    /// The least time to collision at the samples that led up to it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub min_ttc: Option<f64>,
    /// Classes, speeds, angle, type and deceleration.
    #[cfg_attr(feature = "serde", serde(default))]
    pub measures: Measures,
    /// The [group](super::Subject::group) of both.
    #[cfg_attr(feature = "serde", serde(default))]
    pub group: String,
}

/// An unbroken spell of low clearance or low time to collision, without a collision; or the time
/// from one vehicle leaving a place to another reaching it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NearMiss {
    /// The smaller id, as [`Side::A`] defines it.
    pub a: String,
    /// The other id.
    pub b: String,
    /// Which of the two is an [`Obstacle`](super::Obstacle), if either.
    pub obstacle: Option<Side>,
    /// When it begins, to the microsecond.
    pub start: f64,
    /// When it ends. A low time to collision lasts until the pair's next sample.
    pub end: f64,
    /// The least distance from start to end, between samples too. It is infinite for
    /// post-encroachment by two vehicles that share none of that time.
    pub min_clearance: f64,
    /// The least time to collision at its samples; `None` if never on a collision course.
    pub min_ttc: Option<f64>,
    /// When the distance is least.
    pub time: f64,
    /// The middle of the gap at that time; for post-encroachment alone, the place that both use.
    pub point: [f64; 2],
    /// The post-encroachment time, if it is under [`pet`](super::AuditOptions::pet).
    #[cfg_attr(feature = "serde", serde(default))]
    pub pet: Option<f64>,
    /// Classes, speeds, angle, type and deceleration.
    #[cfg_attr(feature = "serde", serde(default))]
    pub measures: Measures,
    /// The [group](super::Subject::group) of both.
    #[cfg_attr(feature = "serde", serde(default))]
    pub group: String,
}

/// The result for a whole log. Events are ordered by group, start and ids.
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
    /// Breaks longer than [`max_gap`](super::AuditOptions::max_gap) between two samples of a vehicle.
    pub gaps: u64,
    /// The first and last time in the log.
    pub span: Option<[f64; 2]>,
    /// Strides that are not motion.
    #[cfg_attr(feature = "serde", serde(default))]
    pub jumps: u64,
    /// The gaps and jumps, in order of group and time: the first [`MAX_BREAKS`](Self::MAX_BREAKS).
    #[cfg_attr(feature = "serde", serde(default))]
    pub breaks: Vec<Break>,
    /// The seconds from each vehicle's first sample to its last, added up.
    #[cfg_attr(feature = "serde", serde(default))]
    pub duration: f64,
    /// How many of those lie in gaps and jumps, where nothing was checked.
    #[cfg_attr(feature = "serde", serde(default))]
    pub unchecked: f64,
    /// Vehicles with only one sample.
    #[cfg_attr(feature = "serde", serde(default))]
    pub single_sample_vehicles: u64,
}

impl Findings {
    /// The most [`breaks`](Self::breaks) that are listed.
    pub const MAX_BREAKS: usize = 100_000;
}

/// What a safety study asks of every event. A window stored by the first release has none of it.
///
/// Classes, speeds and angle are those at a collision's first touch, at a near miss's least
/// clearance, or, for post-encroachment alone, as each vehicle passes the place.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Measures {
    /// The class of `a`, if the log has one.
    pub a_class: Option<String>,
    /// The class of `b`.
    pub b_class: Option<String>,
    /// In m/s.
    pub a_speed: Option<f64>,
    /// In m/s.
    pub b_speed: Option<f64>,
    /// Between the headings, from 0 to 180. `None` with an obstacle.
    pub angle_deg: Option<f64>,
    /// By that angle.
    pub conflict_type: Option<ConflictType>,
    /// The greatest deceleration needed to avoid the crash, in m/s², at the event's samples.
    /// `None` if at none of them the two were apart and on a collision course.
    pub max_drac: Option<f64>,
}

/// How two vehicles meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ConflictType {
    /// Under 30°, one behind the other.
    RearEnd,
    /// From 30° to 85°, or under 30° and side by side.
    LaneChange,
    /// Over 85°, up to 150°.
    Crossing,
    /// Over 150°.
    HeadOn,
}

impl ConflictType {
    /// As reports spell it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::RearEnd => "rear_end",
            Self::LaneChange => "lane_change",
            Self::Crossing => "crossing",
            Self::HeadOn => "head_on",
        }
    }
}

/// Two successive samples of a vehicle that motion does not join.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Break {
    /// The vehicle.
    pub id: String,
    /// What is wrong.
    pub kind: BreakKind,
    /// The time of the first sample.
    pub start: f64,
    /// The time of the second.
    pub end: f64,
    /// The vehicle's [group](super::Subject::group).
    pub group: String,
}

/// A gap, or one of the kinds of jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BreakKind {
    /// The samples are more than [`max_gap`](super::AuditOptions::max_gap) apart.
    Gap,
    /// It goes much further than its speeds and the strides around allow.
    Teleport,
    /// It moves across its heading, as in a lane change that takes no time.
    Sidestep,
    /// The heading changes by half a turn. The move is still swept, without that turn.
    Flip,
}

impl BreakKind {
    /// As reports spell it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gap => "gap",
            Self::Teleport => "teleport",
            Self::Sidestep => "sidestep",
            Self::Flip => "flip",
        }
    }
}
