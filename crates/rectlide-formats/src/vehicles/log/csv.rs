//! Logs in CSV.

use std::f64::consts::{FRAC_PI_2, TAU};

use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Ids, Sample};

use super::clock::Clock;
use super::{AngleConvention, LogField, LogOptions, Record, Source};
use crate::table::{Column, Field, Row, Table, normalize, unit};
use crate::text::Stream;
use crate::{Error, Result};

/// The usual names of each [`LogField`], in its order, and then of the date beside a time of day.
/// The first is the name by which the front ends choose a column.
#[rustfmt::skip]
const NAMES: [&[&str]; DATE + 1] = [
    &["time", "t", "timestamp", "datetime", "date_time", "stamp", "seconds", "elapsed", "sim_time", "tiempo", "fecha_hora", "hora"],
    &["frame", "frame_id", "frame_number", "step", "tick", "fotograma"],
    &["id", "vehicle_id", "track_id", "agent_id", "object_id", "robot_id", "agv_id", "vehicle", "robot", "agent", "track", "name", "vehiculo", "id_vehiculo"],
    &["cx", "center_x", "centre_x", "x_center", "x", "position_x", "pos_x", "x_pos", "x_position", "pose_x", "local_x", "easting", "posicion_x"],
    &["cy", "center_y", "centre_y", "y_center", "y", "position_y", "pos_y", "y_pos", "y_position", "pose_y", "local_y", "northing", "posicion_y"],
    &["angle", "heading", "yaw", "psi", "theta", "orientation", "rotation", "angulo", "orientacion", "bearing", "course", "azimuth", "rumbo"],
    &["length", "len", "vehicle_length", "v_length", "l", "largo"],
    &["width", "vehicle_width", "v_width", "w", "ancho", "anchura"],
    &["speed", "velocity", "v", "vel", "v_vel", "velocidad"],
    &["vx", "velocity_x", "x_velocity", "vel_x", "speed_x"],
    &["vy", "velocity_y", "y_velocity", "vel_y", "speed_y"],
    &["date", "fecha"],
];
const DATE: usize = 11;
/// Names of the angle that mean clockwise from north.
const COMPASS_NAMES: [&str; 4] = ["bearing", "course", "azimuth", "rumbo"];

/// A column of numbers, and the factor that takes them to metres and seconds.
struct Measure {
    column: Column,
    scale: f64,
}

impl Measure {
    #[inline(always)]
    fn read(&self, row: &Row) -> Result<f64> {
        Ok(row.number(&self.column)? * self.scale)
    }
}

#[inline(always)]
fn optional(measure: &Option<Measure>, row: &Row) -> Result<Option<f64>> {
    let Some(Measure { column, scale }) = measure else {
        return Ok(None);
    };
    Ok(row.optional_number(column)?.map(|number| number * scale))
}

pub(super) struct Rows<'a> {
    table: Table<'a>,
    clock: Clock,
    id: Column,
    position: [Measure; 2],
    angle: Option<Heading>,
    /// Length and width, each with the value for an empty cell.
    size: [(Option<Measure>, Option<f64>); 2],
    speed: Option<Measure>,
    velocity: [Option<Measure>; 2],
    unit_warning: Option<String>,
}

struct Header<'t, 'a> {
    table: &'t Table<'a>,
    options: &'t LogOptions,
}

impl Header<'_, '_> {
    fn column(&self, field: LogField) -> Option<Column> {
        self.table.columns()[field as usize].clone()
    }

    fn missing(&self, field: LogField, otherwise: &'static str) -> Error {
        let name = NAMES[field as usize][0];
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

    fn measure(&self, field: LogField) -> Result<Option<Measure>> {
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

    fn position(&self, field: LogField) -> Result<Measure> {
        self.measure(field)?
            .ok_or_else(|| self.missing(field, " (latitude and longitude must be projected first)"))
    }

    fn size(&self, field: LogField, given: Option<f64>) -> Result<(Option<Measure>, Option<f64>)> {
        match (self.measure(field)?, given) {
            (None, None) => Err(self.missing(
                field,
                match field {
                    LogField::Length => ", or give one for all with {length}",
                    _ => ", or give one for all with {width}",
                },
            )),
            size => Ok(size),
        }
    }

    fn clock(&self) -> Result<Clock> {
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
        let date = self.table.columns()[DATE].clone();
        Ok(Clock::new(column, per_second, date))
    }

    fn angle(&self) -> Result<Option<Heading>> {
        if self.options.angle == Some(AngleConvention::Travel) {
            return Ok(None);
        }
        let column = self.column(LogField::Angle);
        let column = column.ok_or_else(|| {
            self.missing(
                LogField::Angle,
                ", or use the direction of travel with {angle} travel",
            )
        })?;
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
        Ok(Some(Heading {
            column,
            radians: own
                .or(given)
                .or(unit::radians_per("deg").filter(|_| is_compass)),
            is_compass,
        }))
    }

    /// Beside positions in millimetres, a bare size or speed may be in those or in metres.
    fn unit_doubt(&self, file: &str) -> Option<Error> {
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

impl<'a> Rows<'a> {
    pub fn open(file: &str, source: Stream<'a>, options: &LogOptions) -> Result<Self> {
        let is_mapped = |name: &str| {
            options
                .columns
                .iter()
                .any(|(_, title)| normalize(title) == normalize(name))
        };
        let mut names: Vec<Vec<&str>> = NAMES
            .iter()
            .map(|usual| {
                usual
                    .iter()
                    .copied()
                    .filter(|name| !is_mapped(name))
                    .collect()
            })
            .collect();
        options.columns.iter().for_each(|(field, title)| {
            names[*field as usize] = [title.as_str()]
                .into_iter()
                .chain(without_unit(title))
                .collect()
        });
        let fields = names.iter().enumerate().map(|(index, names)| {
            if [LogField::Id as usize, DATE].contains(&index) {
                Field::text(names)
            } else {
                Field::number(names)
            }
        });
        let table = Table::open(file, source, &fields.collect::<Vec<_>>(), options.decimal)?;

        let header = Header {
            table: &table,
            options,
        };
        if let Some((_, title)) = options
            .columns
            .iter()
            .find(|(field, _)| header.column(*field).is_none())
        {
            let error = table.header_error("").advise("{columns} names ");
            return Err(error.then(format!("\"{title}\", which is not in the header")));
        }
        let is_chosen = |field| options.columns.iter().any(|it| it.0 == field);
        Ok(Self {
            clock: header.clock()?,
            id: header
                .column(LogField::Id)
                .ok_or_else(|| header.missing(LogField::Id, ""))?,
            position: [header.position(LogField::X)?, header.position(LogField::Y)?],
            angle: header.angle()?,
            size: [
                header.size(LogField::Length, options.length)?,
                header.size(LogField::Width, options.width)?,
            ],
            speed: header.measure(LogField::Speed)?,
            velocity: match is_chosen(LogField::Speed) && !is_chosen(LogField::Vx) {
                true => [None, None],
                false => [header.measure(LogField::Vx)?, header.measure(LogField::Vy)?],
            },
            unit_warning: (header.unit_doubt(file)).map(|doubt| doubt.warning(options.spelling)),
            table,
        })
    }
}

impl Source for Rows<'_> {
    fn next(&mut self, names: &mut Ids) -> Result<Option<Record>> {
        let Some(row) = self.table.next_row()? else {
            return Ok(None);
        };
        let time = self.clock.read(&row)?;
        let id = row.text(&self.id)?;
        // Fixed-width exports pad with NUL, which would split a vehicle in two.
        let id = id.trim_end_matches('\0');
        if id.is_empty() {
            return Err(row.error(&self.id, "expected the vehicle's id"));
        }
        let vehicle = names.number(id);
        self.clock.check_midnight(&row, vehicle)?;
        let heading = self.angle.as_ref().map_or(Ok(0.0), |it| it.read(&row))?;
        let pose = Pose::new(
            self.position[0].read(&row)?,
            self.position[1].read(&row)?,
            heading,
        );
        let mut sample = Sample::new(
            time,
            pose,
            size(&row, &self.size[0])?,
            size(&row, &self.size[1])?,
        );
        sample.velocity = optional(&self.velocity[0], &row)?
            .zip(optional(&self.velocity[1], &row)?)
            .map(Into::into);
        sample.speed = optional(&self.speed, &row)?;
        Ok(Some(Record {
            vehicle,
            line: row.line(),
            sample,
        }))
    }

    fn warnings(&self) -> Vec<String> {
        let warnings = [self.unit_warning.clone(), self.table.warning()];
        warnings.into_iter().flatten().collect()
    }

    fn has_dates(&self) -> bool {
        self.clock.has_dates()
    }
}

/// The table finds a column's unit only if it knows the name without it.
fn without_unit(title: &str) -> Option<&str> {
    let factors = [
        unit::seconds_per,
        unit::metres_per_second,
        unit::radians_per,
    ];
    let is_unit = |last: &str| {
        factors
            .iter()
            .any(|factor| factor(&last.to_lowercase()).is_some())
    };
    let split = title.split_once(['(', '[']).or(title
        .rsplit_once(['_', ' '])
        .filter(|(_, last)| is_unit(last)));
    split.map(|(name, _)| name).filter(|name| !name.is_empty())
}

#[inline(always)]
fn size(row: &Row, (measure, given): &(Option<Measure>, Option<f64>)) -> Result<f64> {
    match (optional(measure, row)?.or(*given), measure) {
        (None, Some(measure)) => Err(row
            .error(&measure.column, "expected a size; ")
            .advise("{length} and {width} fill empty cells")),
        (size, _) => Ok(size.unwrap_or_default()),
    }
}

struct Heading {
    column: Column,
    /// Radians in its unit, unless that is only presumed to be radians.
    radians: Option<f64>,
    is_compass: bool,
}

impl Heading {
    #[inline]
    fn read(&self, row: &Row) -> Result<f64> {
        let angle = row.number(&self.column)?;
        match self.radians {
            None if angle.abs() > TAU + 0.02 => Err(row
                .error(&self.column, "more than a full turn in radians; ")
                .advise("say what it is with {angle} radians, degrees or compass")),
            Some(radians) if self.is_compass => Ok((FRAC_PI_2 / radians - angle) * radians),
            radians => Ok(angle * radians.unwrap_or(1.0)),
        }
    }
}
