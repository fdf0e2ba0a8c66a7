//! Which column of a CSV log holds what: by the options, the data set, the titles and the contents.

use std::collections::{HashMap, HashSet};

use rectlide::Ordered;

use super::data_set::DataSet;
use super::{LogField, LogOptions};
use crate::table::{Column, Field, Row, Schema, Table, normalize, unit};
use crate::{Error, Result};

/// The usual names of each [`LogField`], in its order, and then of the columns that are none.
#[rustfmt::skip]
const NAMES: [&[&str]; SLOTS] = [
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
    &["class", "agent_type", "vehicle_class", "v_class", "object_class", "vehicle_type", "object_type", "type", "category", "clase", "tipo"],
    &["qx", "quat_x", "quaternion_x", "orientation_x", "pose_orientation_x", "pose_pose_orientation_x", "rotation_x"],
    &["qy", "quat_y", "quaternion_y", "orientation_y", "pose_orientation_y", "pose_pose_orientation_y", "rotation_y"],
    &["qz", "quat_z", "quaternion_z", "orientation_z", "pose_orientation_z", "pose_pose_orientation_z", "rotation_z"],
    &["qw", "quat_w", "quaternion_w", "orientation_w", "pose_orientation_w", "pose_pose_orientation_w", "rotation_w"],
    &["date", "fecha"],
    &[],
    &[],
    &[],
];
/// The date beside a time of day.
pub(super) const DATE: usize = LogField::NAMES.len();
pub(super) const GROUP: usize = DATE + 1;
/// SUMO's lane and edge.
pub(super) const LANE: usize = DATE + 2;
pub(super) const EDGE: usize = DATE + 3;
const SLOTS: usize = DATE + 4;

/// Contents are judged by this many rows.
pub const SURVEY_ROWS: usize = 5000;

/// The names to look for in each slot.
pub(super) struct Names<'a> {
    lists: Vec<Vec<&'a str>>,
    /// Whether the options or the data set say which it is.
    is_settled: [bool; SLOTS],
}

impl<'a> Names<'a> {
    pub fn new(options: &'a LogOptions, data_set: Option<DataSet>) -> Self {
        let fields = options
            .columns
            .iter()
            .map(|(field, title)| (*field as usize, &**title));
        let mapped = Vec::from_iter(fields.chain(options.group.as_deref().map(|it| (GROUP, it))));
        let mut names = Self {
            lists: NAMES.iter().map(|usual| usual.to_vec()).collect(),
            is_settled: [false; SLOTS],
        };
        for &(slot, own) in data_set.map_or(&[][..], DataSet::columns) {
            names.give(slot, own.to_vec());
        }
        for (slot, title) in mapped {
            names.give(
                slot,
                [title].into_iter().chain(without_unit(title)).collect(),
            );
        }
        names
    }

    /// Takes the first of `own` from any other slot.
    fn give(&mut self, slot: usize, own: Vec<&'a str>) {
        let taken = normalize(own[0]);
        self.lists
            .iter_mut()
            .for_each(|list| list.retain(|name| normalize(name) != taken));
        (self.lists[slot], self.is_settled[slot]) = (own, true);
    }

    pub fn fields(&self) -> Vec<Field<'_>> {
        let field = |(slot, names): (usize, &Vec<&str>)| match slot {
            _ if slot == LogField::Id as usize || slot == DATE => Field::text,
            _ if slot >= LogField::Class as usize || names.is_empty() => Field::late,
            _ => Field::number,
        };
        (self.lists.iter().enumerate())
            .map(|it| field(it)(it.1))
            .collect()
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

/// For each title of a table: the field that it may hold, and its rank among that field's names.
/// `group` and SUMO's `lane` and `edge` count as fields.
pub fn fields_of(titles: &[String], options: &LogOptions) -> Vec<Option<(&'static str, usize)>> {
    let schema = Schema::new(&Names::new(options, DataSet::of(titles)).fields());
    let name = |slot: usize| match slot.checked_sub(DATE) {
        Some(other) => ["date", "group", "lane", "edge"][other],
        None => LogField::NAMES[slot].0,
    };
    let field = |title: &String| {
        schema
            .column(0, title)
            .map(|(slot, it)| (name(slot), it.synonym))
    };
    titles.iter().map(field).collect()
}

pub(super) struct Columns {
    chosen: Vec<Option<Column>>,
    /// Which was taken, wherever there was a choice.
    pub notes: Vec<Error>,
    /// How whole numbers among the ids are to be spelled, unless a fraction shows that they are none.
    pub whole_ids_end: Option<&'static str>,
}

impl Columns {
    pub fn choose(file: &str, table: &Table, names: &Names, options: &LogOptions) -> Result<Self> {
        let mut candidates = vec![Vec::new(); SLOTS];
        for (slot, column) in table.known_columns(&Schema::new(&names.fields())) {
            candidates[slot].push(column);
        }
        candidates
            .iter_mut()
            .for_each(|it| it.order_by_key(|column| column.synonym));
        let mut columns = Self {
            chosen: candidates.iter().map(|it| it.first().cloned()).collect(),
            notes: Vec::new(),
            whole_ids_end: None,
        };
        columns.check_mapped(table, options)?;
        let survey = Survey {
            table,
            rows: options.survey_rows.unwrap_or(SURVEY_ROWS),
        };
        // The id is judged by the time and the position, so it comes last.
        let mut open = LogField::NAMES.to_vec();
        open.order_by_key(|it| it.1 == LogField::Id);
        for (name, field) in open {
            let rivals = &candidates[field as usize];
            if rivals.len() < 2 || names.is_settled[field as usize] {
                continue;
            }
            let flaws = Vec::from_iter(rivals.iter().map(|it| survey.flaw(field, it, &columns)));
            // The first of the least flawed.
            let best = (0..rivals.len()).min_by_key(|&it| flaws[it]).unwrap_or(0);
            let (taken, other) = (&rivals[best], &rivals[usize::from(best == 0)]);
            let reason = flaws[0].filter(|_| best > 0).map_or("", Flaw::words);
            let note = format!(
                "\"{}\" is read as {name}, and not \"{}\"{reason}; ",
                taken.title, other.title
            );
            columns
                .notes
                .push(Error::new(file, note).advise("choose with {columns}"));
            columns.chosen[field as usize] = Some(taken.clone());
        }
        columns.whole_ids_end = columns
            .get(LogField::Id)
            .and_then(|id| survey.whole_ids_end(&id));
        let [time, frame] = [LogField::Time, LogField::Frame].map(|it| columns.get(it));
        if let (Some(time), Some(frame)) = (time, frame)
            && !options.columns.iter().any(|it| it.0 == LogField::Time)
            && survey.is_constant(&time)
            && !survey.is_constant(&frame)
        {
            columns.chosen[LogField::Time as usize] = None;
        }
        Ok(columns)
    }

    fn check_mapped(&self, table: &Table, options: &LogOptions) -> Result<()> {
        let fields = options
            .columns
            .iter()
            .map(|(field, title)| (*field as usize, title, "{columns} names "));
        let group = options
            .group
            .iter()
            .map(|title| (GROUP, title, "{group} names "));
        match fields.chain(group).find(|it| self.chosen[it.0].is_none()) {
            Some((_, title, option)) => {
                let error = table.header_error("").advise(option);
                Err(error.then(format!("\"{title}\", which is not in the header")))
            }
            None => Ok(()),
        }
    }

    pub fn get(&self, field: LogField) -> Option<Column> {
        self.slot(field as usize)
    }

    pub fn slot(&self, slot: usize) -> Option<Column> {
        self.chosen[slot].clone()
    }
}

/// Why a column is unlikely to be a field, from the least grave.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    Travel,
    Constant,
    RowKey,
    Shared,
    Unreadable,
}

impl Flaw {
    fn words(self) -> &'static str {
        match self {
            Self::Travel => ", which is the direction of travel",
            Self::Constant => ", which never changes",
            Self::RowKey => ", which differs on every row",
            Self::Shared => ", which vehicles share",
            Self::Unreadable => ", which is empty or holds something else",
        }
    }
}

struct Survey<'t, 'a> {
    table: &'t Table<'a>,
    rows: usize,
}

impl Survey<'_, '_> {
    fn cells(&self, column: &Column) -> Vec<Vec<u8>> {
        self.table
            .survey(self.rows, |row| row.bytes(column).to_vec())
    }

    fn is_constant(&self, column: &Column) -> bool {
        self.cells(column).windows(2).all(|pair| pair[0] == pair[1])
    }

    fn flaw(&self, field: LogField, column: &Column, columns: &Columns) -> Option<Flaw> {
        let is_text = matches!(field, LogField::Time | LogField::Id | LogField::Class);
        let is_readable = |row: Row| match is_text {
            true => !row.bytes(column).is_empty(),
            false => row.number(column).is_ok(),
        };
        if !self.table.survey(self.rows, is_readable).contains(&true) {
            return Some(Flaw::Unreadable);
        }
        match field {
            LogField::Id => self.id_flaw(column, columns),
            LogField::Time | LogField::Frame => self.is_constant(column).then_some(Flaw::Constant),
            LogField::Angle => self
                .follows_velocity(column, columns)
                .then_some(Flaw::Travel),
            _ => None,
        }
    }

    fn id_flaw(&self, id: &Column, columns: &Columns) -> Option<Flaw> {
        let when = [
            LogField::Time as usize,
            LogField::Frame as usize,
            DATE,
            GROUP,
        ]
        .map(|it| columns.slot(it));
        let place = [LogField::X, LogField::Y].map(|it| columns.get(it));
        let cells = |row: Row, columns: &[Option<Column>]| {
            Vec::from_iter(columns.iter().flatten().map(|it| row.bytes(it).to_vec()))
        };
        let rows = (self.table).survey(self.rows, |row| {
            (
                row.bytes(id).to_vec(),
                cells(row, &when),
                cells(row, &place),
            )
        });
        let mut places = HashMap::new();
        if (rows.iter())
            .any(|(id, when, place)| *places.entry((id, when)).or_insert(place) != place)
        {
            return Some(Flaw::Shared);
        }
        let distinct: HashSet<_> = rows.iter().map(|it| &it.0).collect();
        (distinct.len() == rows.len()).then_some(Flaw::RowKey)
    }

    /// Whether an angle only restates the velocity, where the body may point elsewhere.
    fn follows_velocity(&self, angle: &Column, columns: &Columns) -> bool {
        let (Some(vx), Some(vy)) = (columns.get(LogField::Vx), columns.get(LogField::Vy)) else {
            return false;
        };
        let radians = angle
            .unit
            .as_deref()
            .and_then(unit::radians_per)
            .unwrap_or(1.0);
        let agrees = |row: Row| {
            let [angle, x, y] = [angle, &vx, &vy].map(|it| row.number(it).ok());
            let (x, y) = x.zip(y).filter(|&it| it != (0.0, 0.0))?;
            Some(libm::sin((angle? * radians - libm::atan2(y, x)) / 2.0).abs() < 0.005)
        };
        let verdicts = Vec::from_iter(self.table.survey(self.rows, agrees).into_iter().flatten());
        !verdicts.is_empty() && !verdicts.contains(&false)
    }

    fn whole_ids_end(&self, id: &Column) -> Option<&'static str> {
        let cells = self.cells(id);
        let ids = Vec::from_iter(cells.iter().filter_map(|it| std::str::from_utf8(it).ok()));
        let is_fraction =
            |id: &&str| whole_number(id).is_none() && id.contains('.') && id.parse::<f64>().is_ok();
        let has_point = |id: &&str| id.ends_with(".0");
        let end = if ids.iter().all(has_point) { ".0" } else { "" };
        (!ids.iter().any(is_fraction)).then_some(end)
    }
}

/// The digits of `7`, `7.0` or `7,00`. One missing value makes a data frame write all as floats.
#[inline]
pub(super) fn whole_number(text: &str) -> Option<&str> {
    let sign = usize::from(text.starts_with('-'));
    let end = sign
        + text
            .bytes()
            .skip(sign)
            .take_while(u8::is_ascii_digit)
            .count();
    let is_whole = match &text.as_bytes()[end..] {
        [] => true,
        [b'.' | b',', zeros @ ..] => matches!(zeros, b"0" | b"00" | b"000000"),
        _ => false,
    };
    (is_whole && end > sign).then(|| &text[..end])
}
