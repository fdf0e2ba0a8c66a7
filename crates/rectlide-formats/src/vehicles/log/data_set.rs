//! The published data sets whose headers are recognised, and what each leaves unsaid.

use super::columns::{Columns, EDGE, GROUP, LANE};
use super::{AngleConvention, LogField, LogOptions, Reference};
use crate::table::normalize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DataSet {
    HighD,
    /// With rounD, exiD and uniD.
    InD,
    Ngsim,
    SinD,
    Interaction,
    Sumo,
}

/// The titles that tell each.
#[rustfmt::skip]
const SIGNATURES: [(DataSet, &[&str]); 8] = [
    (DataSet::HighD, &["frame", "id", "x", "y", "width", "height", "xVelocity", "yVelocity", "laneId"]),
    (DataSet::InD, &["recordingId", "trackId", "frame", "xCenter", "yCenter", "heading"]),
    (DataSet::Ngsim, &["Vehicle_ID", "Frame_ID", "Local_X", "Local_Y", "v_length", "v_Width"]),
    (DataSet::SinD, &["track_id", "frame_id", "timestamp_ms", "yaw_rad", "heading_rad"]),
    (DataSet::Interaction, &["track_id", "frame_id", "timestamp_ms", "agent_type", "x", "y", "vx", "vy"]),
    (DataSet::Sumo, &["timestep_time", "vehicle_id", "vehicle_x", "vehicle_y"]),
    (DataSet::Sumo, &["timestep_time", "person_id", "person_x", "person_y"]),
    (DataSet::Sumo, &["time", "id", "x", "y", "angle", "type", "speed", "pos", "slope"]),
];

/// The length and width of a road user that a data set gives no size.
pub(super) const PEDESTRIAN: (&str, [f64; 2]) = ("pedestrian", [0.5, 0.5]);

type Slots = &'static [(usize, &'static [&'static str])];

const SUMO_COLUMNS: Slots = &[
    (LogField::Time as usize, &["timestep_time", "time"]),
    (LogField::Id as usize, &["vehicle_id", "person_id", "id"]),
    (LogField::X as usize, &["vehicle_x", "person_x", "x"]),
    (LogField::Y as usize, &["vehicle_y", "person_y", "y"]),
    (
        LogField::Angle as usize,
        &["vehicle_angle", "person_angle", "angle"],
    ),
    (
        LogField::Speed as usize,
        &["vehicle_speed", "person_speed", "speed"],
    ),
    (
        LogField::Class as usize,
        &["vehicle_type", "person_type", "type"],
    ),
    (LANE, &["vehicle_lane", "person_lane", "lane"]),
    (EDGE, &["vehicle_edge", "person_edge", "edge"]),
];

impl DataSet {
    pub fn of(titles: &[String]) -> Option<Self> {
        let titles = Vec::from_iter(titles.iter().map(|it| normalize(it)));
        let has = |title: &&str| titles.contains(&normalize(title));
        let (found, _) = SIGNATURES.iter().find(|it| it.1.iter().all(has))?;
        // With a length beside it, `width` is a width: someone has converted the file.
        Some(*found).filter(|&it| !matches!(it, Self::HighD | Self::Sumo) || !has(&"length"))
    }

    /// The titles that mean something else here, or that have no usual meaning.
    pub fn columns(self) -> Slots {
        match self {
            Self::HighD => &[
                (LogField::Length as usize, &["width"]),
                (LogField::Width as usize, &["height"]),
            ],
            Self::InD => &[(GROUP, &["recordingId"])],
            Self::Ngsim => &[
                (LogField::Time as usize, &["Global_Time", "time"]),
                (GROUP, &["Location"]),
            ],
            Self::SinD => &[(LogField::Angle as usize, &["yaw"])],
            Self::Interaction => &[(GROUP, &["case_id"])],
            Self::Sumo => SUMO_COLUMNS,
        }
    }

    /// Whether it has pedestrians with no size or heading.
    pub fn has_bare_pedestrians(self) -> bool {
        matches!(self, Self::InD | Self::SinD | Self::Interaction)
    }

    /// Fills in what `options` leave open, and says what that was.
    pub fn assume(self, options: &mut LogOptions, columns: &Columns) -> Option<String> {
        let is_mapped = |field| options.columns.iter().any(|it| it.0 == field);
        let (time, angle) = (columns.get(LogField::Time), columns.get(LogField::Angle));
        let counts_frames = time.is_none() && options.frame_rate.is_none();
        let is_global_time = time.is_some_and(|it| normalize(&it.title) == "globaltime")
            && options.frame_rate.is_none();
        let has_bare_angle =
            angle.as_ref().is_some_and(|it| it.unit.is_none()) && !is_mapped(LogField::Angle);
        let is_own = [LogField::Length, LogField::Angle].map(|it| !is_mapped(it));

        let mut assumed = Assumed(Vec::new());
        let name = match self {
            Self::HighD => {
                assumed.set(counts_frames, &mut options.frame_rate, 25.0, "25 Hz");
                assumed.set(
                    true,
                    &mut options.reference,
                    Reference::MinCorner,
                    "x, y at the upper left corner",
                );
                assumed.say(is_own[0], "width as the length");
                assumed.say(
                    angle.is_none() && options.angle.is_none(),
                    "headings along x",
                );
                "highD"
            }
            Self::InD => {
                assumed.set(counts_frames, &mut options.frame_rate, 25.0, "25 Hz");
                assumed.set(
                    has_bare_angle,
                    &mut options.angle,
                    AngleConvention::Degrees,
                    "headings in degrees",
                );
                "inD, rounD, exiD or uniD"
            }
            Self::Ngsim => {
                assumed.set(counts_frames, &mut options.frame_rate, 10.0, "10 Hz");
                assumed.set(
                    is_global_time,
                    &mut options.time_unit,
                    1e-3,
                    "Global_Time in ms",
                );
                assumed.set(true, &mut options.length_unit, 0.3048, "feet");
                assumed.set(
                    true,
                    &mut options.reference,
                    Reference::Front,
                    "positions at the front bumper",
                );
                assumed.set(
                    angle.is_none(),
                    &mut options.angle,
                    AngleConvention::Travel,
                    "headings from the travel",
                );
                "NGSIM"
            }
            Self::SinD => {
                assumed.say(
                    is_own[1] && options.angle != Some(AngleConvention::Travel),
                    "yaw_rad as the heading of the body",
                );
                "SinD"
            }
            Self::Interaction => "INTERACTION",
            Self::Sumo => {
                assumed.set(
                    true,
                    &mut options.reference,
                    Reference::Front,
                    "positions at the front bumper",
                );
                assumed.set(
                    has_bare_angle,
                    &mut options.angle,
                    AngleConvention::Compass,
                    "compass degrees",
                );
                "SUMO's floating car data"
            }
        };
        if let Some(group) = columns.slot(GROUP).filter(|_| options.group.is_none()) {
            assumed.say(true, &format!("each {} as a scene of its own", group.title));
        }
        (!assumed.0.is_empty()).then(|| format!("read as {name}: {}", assumed.0.join("; ")))
    }
}

struct Assumed(Vec<String>);

impl Assumed {
    fn say(&mut self, applies: bool, words: &str) {
        self.0.extend(applies.then(|| words.to_owned()));
    }

    fn set<T>(&mut self, applies: bool, option: &mut Option<T>, value: T, words: &str) {
        if applies && option.is_none() {
            *option = Some(value);
            self.0.push(words.to_owned());
        }
    }
}
