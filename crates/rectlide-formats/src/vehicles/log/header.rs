//! How to read the columns of a CSV log: their units, the clock and the heading.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::clock::Clock;
use super::columns::{Columns, DATE};
use super::data_set::DataSet;
use super::{AngleConvention, LogField, LogOptions};
use crate::table::{Column, Row, Table, normalize, unit};
use crate::{Error, Result};

/// Names of the angle that mean clockwise from north.
const COMPASS_NAMES: [&str; 4] = ["bearing", "course", "azimuth", "rumbo"];

/// A column of numbers, and the factor that takes them to metres and seconds.
pub(super) struct Measure {
    pub column: Column,
    pub scale: f64,
}

pub(super) struct Header<'t, 'a> {
    pub table: &'t Table<'a>,
    pub options: &'t LogOptions,
    pub columns: &'t Columns,
    pub data_set: Option<DataSet>,
}

impl Header<'_, '_> {
    fn column(&self, field: LogField) -> Option<Column> {
        self.columns.get(field)
    }

    pub fn missing(&self, field: LogField, otherwise: &'static str) -> Error {
        let name = LogField::NAMES[field as usize].0;
        let error = self.table.header_error(format!("no column for {name}; "));
        let error = error.advise("name it with {columns} ");
        error.then(format!("{name}=TITLE")).advise(otherwise)
    }

    /// The factor for the column's own unit, if it names one.
    fn unit(
        &self,
        column: &Column,
        factor: fn(&str) -> Option<f64>,
        examples: &str,
    ) -> Result<Option<f64>> {
        let unknown = |unit| {
            self.table.header_error(format!(
                "\"{}\" has the unit \"{unit}\"; expected {examples}",
                column.title
            ))
        };
        column
            .unit
            .as_deref()
            .map(|unit| factor(unit).ok_or_else(|| unknown(unit)))
            .transpose()
    }

    pub fn measure(&self, field: LogField) -> Result<Option<Measure>> {
        let Some(column) = self.column(field) else {
            return Ok(None);
        };
        let own = match field {
            LogField::Speed | LogField::Vx | LogField::Vy => {
                self.unit(&column, unit::metres_per_second, "m/s, km/h, ft/s or mph")?
            }
            _ => self.unit(&column, unit::metres_per, "m, cm, mm, km, ft or in")?,
        };
        Ok(Some(Measure {
            column,
            scale: own.or(self.options.length_unit).unwrap_or(1.0),
        }))
    }

    pub fn position(&self, field: LogField) -> Result<Measure> {
        self.measure(field)?
            .ok_or_else(|| self.missing(field, " (latitude and longitude must be projected first)"))
    }

    pub fn size(&self, field: LogField, given: Option<f64>) -> Result<Option<Measure>> {
        let goes_by_class = self
            .data_set
            .is_some_and(|it| it.has_bare_pedestrians() || it == DataSet::Sumo)
            || (!self.options.size.is_empty() && self.column(LogField::Class).is_some());
        match (self.measure(field)?, given) {
            (None, None) if !goes_by_class => Err(self.missing(
                field,
                match field {
                    LogField::Length => ", or give one for all with {length}",
                    _ => ", or give one for all with {width}",
                },
            )),
            (measure, _) => Ok(measure),
        }
    }

    pub fn clock(&self) -> Result<Clock> {
        let (column, per_second) = match (
            self.column(LogField::Time),
            self.column(LogField::Frame),
            self.options.frame_rate,
        ) {
            (_, Some(column), Some(rate)) => (column, Some(rate)),
            (Some(column), None, Some(rate))
                if column.unit.as_deref().and_then(unit::seconds_per).is_none() =>
            {
                (column, Some(rate))
            }
            (Some(column), _, _) => {
                let own = if column.unit.as_deref() == Some("utc") {
                    None
                } else {
                    self.unit(&column, unit::seconds_per, "s, ms, us, ns, min or h")?
                };
                // 1 / 1e-9 is not quite 1e9.
                let per_second = |seconds: f64| {
                    Some(seconds.recip()).map(|rate| {
                        if (rate - rate.round()).abs() < 1e-12 * rate {
                            rate.round()
                        } else {
                            rate
                        }
                    })
                };
                (column, own.or(self.options.time_unit).and_then(per_second))
            }
            (None, Some(column), None) => {
                let error = self
                    .table
                    .header_error(format!("\"{}\" counts frames; ", column.title));
                return Err(error.advise("say how many make a second with {frame_rate}"));
            }
            (None, None, _) => return Err(self.missing(LogField::Time, "")),
        };
        Ok(Clock::new(column, per_second, self.columns.slot(DATE)))
    }

    pub fn angle(&self) -> Result<Heading> {
        if self.options.angle == Some(AngleConvention::Travel) {
            return Ok(Heading::Travel);
        }
        let has_pedestrians = self.data_set.is_some_and(DataSet::has_bare_pedestrians);
        let [x, y, z, w] =
            [LogField::Qx, LogField::Qy, LogField::Qz, LogField::Qw].map(|it| self.column(it));
        let wants_quaternion = self.options.columns.iter().any(|it| it.0 == LogField::Qw);
        let column = match (
            self.column(LogField::Angle).filter(|_| !wants_quaternion),
            z.zip(w),
        ) {
            (Some(column), _) => column,
            (None, Some((z, w))) => return Ok(Heading::Quaternion([x, y], [z, w])),
            _ if self.data_set == Some(DataSet::HighD) => return Ok(Heading::AlongX),
            _ if has_pedestrians => return Ok(Heading::Velocity),
            _ => {
                return Err(self.missing(
                    LogField::Angle,
                    ", or use the direction of travel with {angle} travel",
                ));
            }
        };
        let title = normalize(&column.title);
        let (given, is_compass) = match self.options.angle {
            Some(AngleConvention::Radians) => (unit::radians_per("rad"), false),
            Some(AngleConvention::Degrees) => (unit::radians_per("deg"), false),
            Some(_) => (None, true),
            None => (None, COMPASS_NAMES.iter().any(|it| title.starts_with(it))),
        };
        let own = match self.unit(&column, unit::radians_per, "rad or deg") {
            Err(_) if self.options.angle.is_some() => None,
            own => own?,
        };
        if own.zip(given).is_some_and(|(own, given)| own != given) {
            let error = self.table.header_error(format!("\"{}\" ", column.title));
            return Err(error.advise("names another unit than {angle}; change one of them"));
        }
        Ok(Heading::Angle {
            column,
            radians: own
                .or(given)
                .or(unit::radians_per("deg").filter(|_| is_compass)),
            is_compass,
            may_be_empty: has_pedestrians,
        })
    }

    /// Beside positions in millimetres, a bare size or speed may be in those or in metres.
    pub fn unit_doubt(&self, file: &str) -> Option<Error> {
        use LogField::{Length, Speed, Vx, Vy, Width, X, Y};
        let columns = [X, Y, Length, Width, Speed, Vx, Vy].map(|field| self.column(field));
        let metres = |column: &Column| unit::metres_per(column.unit.as_deref()?);
        let other = (columns.iter().flatten()).find(|it| metres(it).is_some_and(|it| it != 1.0))?;
        let bare = columns.iter().flatten().find(|it| it.unit.is_none())?;
        self.options.length_unit.is_none().then(|| {
            let doubt = format!(
                "\"{}\" names no unit and is read in metres, unlike \"{}\"; ",
                bare.title, other.title
            );
            Error::new(file, doubt).advise("say which with {length_unit}")
        })
    }
}

pub(super) enum Heading {
    /// Left to the direction of travel.
    Travel,
    Angle {
        column: Column,
        /// Radians in its unit, unless that is only presumed to be radians.
        radians: Option<f64>,
        is_compass: bool,
        /// Whether an empty cell means the direction of the velocity.
        may_be_empty: bool,
    },
    /// The x, y, z and w.
    Quaternion([Option<Column>; 2], [Column; 2]),
    Velocity,
    /// Along x, the way that the velocity goes.
    AlongX,
}

impl Heading {
    /// The column of the angle, whose unit is applied later.
    pub fn measure(&self) -> Option<Measure> {
        let Self::Angle { column, .. } = self else {
            return None;
        };
        let column = column.clone();
        Some(Measure { column, scale: 1.0 })
    }

    /// `angle` is the number in that column, or NaN.
    #[inline]
    pub fn read(&self, row: &Row, angle: f64, velocity: Option<[f64; 2]>) -> Result<f64> {
        let [vx, vy] = velocity.unwrap_or_default();
        Ok(match self {
            Self::Travel => 0.0,
            Self::AlongX => {
                if vx < 0.0 {
                    PI
                } else {
                    0.0
                }
            }
            Self::Velocity => libm::atan2(vy, vx),
            Self::Angle {
                may_be_empty: true, ..
            } if angle.is_nan() => libm::atan2(vy, vx),
            Self::Angle {
                column,
                radians,
                is_compass,
                ..
            } => match (angle, *radians) {
                (angle, _) if angle.is_nan() => return Err(row.missing_number(column)),
                (angle, None) if angle.abs() > TAU + 0.02 => {
                    let error = row.error(column, "more than a full turn in radians; ");
                    return Err(
                        error.advise("say what it is with {angle} radians, degrees or compass")
                    );
                }
                (angle, Some(radians)) if *is_compass => (FRAC_PI_2 / radians - angle) * radians,
                (angle, radians) => angle * radians.unwrap_or(1.0),
            },
            Self::Quaternion(tilt, [z, scalar]) => {
                let [x, y] = tilt
                    .each_ref()
                    .map(|it| it.as_ref().map_or(Ok(0.0), |it| row.number(it)));
                let (x, y, z, w) = (x?, y?, row.number(z)?, row.number(scalar)?);
                // Columns of this name may be Euler angles, or anything else.
                if (x * x + y * y + z * z + w * w - 1.0).abs() > 0.1 {
                    return Err(row.error(scalar, "expected a quaternion of length 1"));
                }
                libm::atan2(2.0 * (w * z + x * y), w * w + x * x - y * y - z * z)
            }
        })
    }
}
