//! What a log does not say about itself.

use std::collections::HashMap;
use std::io::Read;

use rectlide::Vec2;

use crate::error::{Spelling, as_field};
use crate::{Decimal, Result};

/// The point of the vehicle that a log's positions give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reference {
    /// The centre of the footprint.
    Center,
    /// The middle of the front edge.
    Front,
    /// The middle of the rear edge.
    Rear,
    /// The front corner on the side that +y is on when the heading is +x.
    FrontLeft,
    /// The other front corner.
    FrontRight,
    /// The rear corner on the left.
    RearLeft,
    /// The rear corner on the right.
    RearRight,
    /// The least x and the least y of the footprint: in an image, the upper left of its bounds.
    MinCorner,
}

impl Reference {
    /// As the front ends spell them.
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 8] = [
        ("center", Self::Center),
        ("front", Self::Front),
        ("rear", Self::Rear),
        ("front-left", Self::FrontLeft),
        ("front-right", Self::FrontRight),
        ("rear-left", Self::RearLeft),
        ("rear-right", Self::RearRight),
        ("min-corner", Self::MinCorner),
    ];

    /// From this point to the centre of a footprint that faces along `axis`.
    #[inline]
    pub(super) fn to_center(self, axis: Vec2, length: f64, width: f64) -> Vec2 {
        let (ahead, left) = (axis * 0.5 * length, axis.perp() * 0.5 * width);
        match self {
            Self::Center => Vec2::ZERO,
            Self::Front => -ahead,
            Self::Rear => ahead,
            Self::FrontLeft => -ahead - left,
            Self::FrontRight => -ahead + left,
            Self::RearLeft => ahead - left,
            Self::RearRight => ahead + left,
            Self::MinCorner => {
                Vec2::new(ahead.x.abs() + left.x.abs(), ahead.y.abs() + left.y.abs())
            }
        }
    }
}

/// What a log's headings mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AngleConvention {
    /// Radians from +x towards +y.
    Radians,
    /// Degrees from +x towards +y.
    Degrees,
    /// Degrees clockwise from north, which is +y.
    Compass,
    /// There are none to use: each vehicle faces the way it travels.
    Travel,
}

impl AngleConvention {
    /// As the front ends spell them.
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 4] = [
        ("radians", Self::Radians),
        ("degrees", Self::Degrees),
        ("compass", Self::Compass),
        ("travel", Self::Travel),
    ];
}

/// Something that a column of a CSV log can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogField {
    /// A number, a time of day or a date.
    Time,
    /// A count of frames, which needs [`LogOptions::frame_rate`].
    Frame,
    /// The vehicle's name.
    Id,
    /// The x of the [`Reference`] point.
    X,
    /// The y of the [`Reference`] point.
    Y,
    /// The heading, by an [`AngleConvention`].
    Angle,
    /// The size along the heading.
    Length,
    /// The size across the heading.
    Width,
    /// The speed along the heading.
    Speed,
    /// The velocity along x.
    Vx,
    /// The velocity along y.
    Vy,
    /// The kind of vehicle, such as `truck`.
    Class,
    /// The x of a quaternion, which stands in for the angle. It may be left out.
    Qx,
    /// Its y, which may be left out.
    Qy,
    /// Its z.
    Qz,
    /// Its scalar part.
    Qw,
}

impl LogField {
    /// As the front ends spell them.
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 16] = [
        ("time", Self::Time),
        ("frame", Self::Frame),
        ("id", Self::Id),
        ("cx", Self::X),
        ("cy", Self::Y),
        ("angle", Self::Angle),
        ("length", Self::Length),
        ("width", Self::Width),
        ("speed", Self::Speed),
        ("vx", Self::Vx),
        ("vy", Self::Vy),
        ("class", Self::Class),
        ("qx", Self::Qx),
        ("qy", Self::Qy),
        ("qz", Self::Qz),
        ("qw", Self::Qw),
    ];
}

/// How to read a log. The defaults suit one that `rectlide fleet` wrote, and formats that fix
/// their own conventions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogOptions {
    /// Titles of CSV columns whose names are not the usual ones.
    pub columns: Vec<(LogField, String)>,
    /// By default the centre; in SUMO, the front.
    pub reference: Option<Reference>,
    /// By default as the CSV header says, else radians if the values allow it.
    pub angle: Option<AngleConvention>,
    /// Metres in the unit of CSV columns that name none.
    pub length_unit: Option<f64>,
    /// Seconds in the unit of a CSV time column that names none.
    pub time_unit: Option<f64>,
    /// Frames a second, for a CSV log that counts frames.
    pub frame_rate: Option<f64>,
    /// In metres, for vehicles whose length the log does not give.
    pub length: Option<f64>,
    /// In metres, for vehicles whose width the log does not give.
    pub width: Option<f64>,
    /// Needed only where the file's numbers do not show it.
    pub decimal: Option<Decimal>,
    /// Whether to read the whole log into memory and sort it by time.
    pub sort: bool,
    /// The most rows held in memory, as when sorting. Default 20 million.
    pub max_rows: usize,
    /// The title of a CSV column whose every value is a scene of its own.
    pub group: Option<String>,
    /// Length and width in metres for every vehicle of a class, whatever the log says.
    pub size: Vec<(String, [f64; 2])>,
    /// This many first rows of a CSV log only show what its columns hold. So all parts of a log
    /// that is read in parts choose alike.
    #[doc(hidden)]
    pub survey_rows: Option<usize>,
    /// For the options that errors and warnings name.
    #[doc(hidden)]
    pub spelling: Spelling,
    /// Length and width of each SUMO vehicle type, where known.
    pub(super) types: HashMap<String, [Option<f64>; 2]>,
}

impl Default for LogOptions {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            reference: None,
            angle: None,
            length_unit: None,
            time_unit: None,
            frame_rate: None,
            length: None,
            width: None,
            decimal: None,
            sort: false,
            max_rows: 20_000_000,
            group: None,
            size: Vec::new(),
            survey_rows: None,
            spelling: as_field,
            types: HashMap::new(),
        }
    }
}

impl LogOptions {
    /// The length and width that were given for a class.
    #[inline]
    pub(super) fn size_of(&self, class: &str) -> Option<[f64; 2]> {
        self.size
            .iter()
            .rfind(|it| it.0.eq_ignore_ascii_case(class))
            .map(|it| it.1)
    }

    /// Adds the vehicle sizes from the `vType`s of a SUMO route or additional file.
    pub fn read_types(&mut self, name: &str, source: impl Read + Send) -> Result<()> {
        super::sumo::read_types(
            super::xml::Xml::of_log(name, super::unzipped(name, Box::new(source))?),
            &mut self.types,
        )
    }
}
