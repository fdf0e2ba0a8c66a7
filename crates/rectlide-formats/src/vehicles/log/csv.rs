//! Logs in CSV.

use std::borrow::Cow;

use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::Sample;

use super::clock::Clock;
use super::columns::{self, Columns, EDGE, GROUP, LANE, whole_number};
use super::data_set::{DataSet, PEDESTRIAN};
use super::header::{Header, Heading};
use super::recall::{Numbers, Recall};
use super::record::{Names, Record, Source, fill};
use super::{LogField, LogOptions, sumo};
use crate::table::{CellCopy, Column, Row, Table};
use crate::text::Stream;
use crate::{Decimal, Error, Result};

pub(super) struct Rows<'a> {
    table: Table<'a>,
    cells: Cells,
    notes: Vec<Error>,
    pub data_set: Option<DataSet>,
}

/// The places of the x and of the length among a row's numbers.
const POSITION: usize = 0;
const SIZE: usize = 2;

/// Makes a record of a row.
struct Cells {
    /// With what the data set implies.
    options: LogOptions,
    clock: Clock,
    id: Column,
    /// The last row's vehicle, and the one that follows each, where an id alone tells that.
    last_vehicle: usize,
    followers: Recall<(CellCopy, usize)>,
    whole_ids_end: Option<&'static str>,
    group: Option<Column>,
    class: Option<Column>,
    /// The position, the size, the angle, the speed and the velocity.
    numbers: Numbers<8>,
    heading: Heading,
    /// Whether neither the data set nor the options ever replace a row's own size.
    takes_sizes_as_given: bool,
    /// Whether the data set has road users with no size, and whether one got the usual size.
    pedestrians: Option<bool>,
    /// With the columns of the lane and the edge.
    sumo: Option<(sumo::Traffic, [Option<Column>; 2])>,
}

impl<'a> Rows<'a> {
    pub fn open(file: &str, source: Stream<'a>, given: &LogOptions) -> Result<Self> {
        let usual = columns::Names::new(given, None);
        let mut table = Table::open(file, source, &usual.fields(), given.decimal)?;
        let data_set = DataSet::of(table.titles());
        let is_sumo = data_set == Some(DataSet::Sumo);
        if is_sumo && given.decimal.is_none() {
            table.set_decimal(Decimal::Point);
        }
        let columns = Columns::choose(file, &table, &columns::Names::new(given, data_set), given)?;
        let mut options = given.clone();
        let assumed = data_set.and_then(|it| it.assume(&mut options, &columns));

        let header = Header {
            table: &table,
            options: &options,
            columns: &columns,
            data_set,
        };
        let mut notes = Vec::from_iter(assumed.map(|it| Error::new(file, it)));
        notes.extend(columns.notes.iter().cloned().chain(header.unit_doubt(file)));
        let is_chosen = |field| options.columns.iter().any(|it| it.0 == field);
        let clock = header.clock()?;
        let id = (columns.get(LogField::Id)).ok_or_else(|| header.missing(LogField::Id, ""))?;
        let [x, y] = [header.position(LogField::X)?, header.position(LogField::Y)?].map(Some);
        let heading = header.angle()?;
        let length = header.size(LogField::Length, options.length)?;
        let width = header.size(LogField::Width, options.width)?;
        let speed = header.measure(LogField::Speed)?;
        let [vx, vy] = match is_chosen(LogField::Speed) && !is_chosen(LogField::Vx) {
            true => [None, None],
            false => [header.measure(LogField::Vx)?, header.measure(LogField::Vy)?],
        };
        let cells = Cells {
            clock,
            id,
            last_vehicle: 0,
            followers: Recall::new((CellCopy::NONE, 0)),
            // In SUMO, 1.0 is the first vehicle of flow 1.
            whole_ids_end: columns.whole_ids_end.filter(|_| !is_sumo),
            group: columns.slot(GROUP),
            class: columns.get(LogField::Class),
            numbers: Numbers::new([x, y, length, width, heading.measure(), speed, vx, vy]),
            heading,
            takes_sizes_as_given: options.size.is_empty()
                && !(is_sumo || data_set.is_some_and(DataSet::has_bare_pedestrians)),
            pedestrians: data_set
                .filter(|it| it.has_bare_pedestrians())
                .map(|_| false),
            sumo: is_sumo.then(|| {
                (
                    sumo::Traffic::default(),
                    [LANE, EDGE].map(|it| columns.slot(it)),
                )
            }),
            options,
        };
        for _ in 0..given.survey_rows.unwrap_or(0) {
            table.next_row()?;
        }
        Ok(Self {
            table,
            cells,
            notes,
            data_set,
        })
    }

    /// The options that it was given, and what its header implies.
    pub fn options(&self) -> &LogOptions {
        &self.cells.options
    }
}

impl Source for Rows<'_> {
    fn read(&mut self, names: &mut Names, record: &mut Record) -> Result<bool> {
        let (count, result) = self.read_some(names, std::slice::from_mut(record));
        result.map(|()| count > 0)
    }

    #[inline(never)]
    fn read_some(&mut self, names: &mut Names, records: &mut [Record]) -> (usize, Result<()>) {
        fill(
            records,
            #[inline(always)]
            |record| {
                while let Some(row) = self.table.next_row()? {
                    if self.cells.read(&row, names, record)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            },
        )
    }

    fn warnings(&self, file: &str, _: bool) -> Vec<String> {
        let mut notes = self.notes.clone();
        if self.cells.pedestrians == Some(true) {
            let [length, width] = PEDESTRIAN.1;
            let note = format!("road users with no size are taken as {length} x {width} m; ");
            notes.push(Error::new(file, note).advise("give another with {size}"));
        }
        notes.extend(self.cells.sumo.iter().filter_map(|it| it.0.note(file)));
        let spelled = notes
            .into_iter()
            .map(|it| it.warning(self.cells.options.spelling));
        spelled.chain(self.table.warnings()).collect()
    }

    fn has_dates(&self) -> bool {
        self.cells.clock.has_dates()
    }
}

impl Cells {
    /// False for a row of SUMO's that is no traffic.
    #[inline(always)]
    fn read(&mut self, row: &Row, names: &mut Names, record: &mut Record) -> Result<bool> {
        if self.sumo.is_some() && row.has_one_cell() {
            return Ok(false);
        }
        let time = self.clock.read(row)?;
        let (expected, follower) = self.followers.of(self.last_vehicle);
        let known = row.has(&self.id, expected).then_some(*follower);
        let text = match known {
            Some(_) => Cow::Borrowed(""),
            None => self.id_text(row)?,
        };
        let class = self.class.as_ref().and_then(|it| row.text(it).ok());
        let mut class = class.as_deref().unwrap_or_default();

        let vehicle = known.unwrap_or(0);
        let [x, y, length, width, angle, speed, vx, vy] = *self.numbers.read(row, vehicle)?;
        let given = |number: f64| (!number.is_nan()).then_some(number);
        let velocity = given(vx).and(given(vy)).map(|_| [vx, vy]);
        let pose = Pose::new(x, y, self.heading.read(row, angle, velocity)?);
        if x.is_nan() || y.is_nan() {
            let column = self.numbers.column(POSITION + usize::from(!x.is_nan()));
            return Err(row.missing_number(column.unwrap_or(&self.id)));
        }
        let [length, width] = match [given(length), given(width)] {
            [Some(length), Some(width)] if self.takes_sizes_as_given => [length, width],
            own => self.size(row, own, &mut class)?,
        };
        let mut sample = Sample::new(time, pose, length, width);
        (sample.velocity, sample.speed) = (velocity, given(speed));

        *record = Record::new(vehicle, row.line(), sample);
        if known.is_none() && !self.identify(row, &text, names, record)? {
            return Ok(false);
        }
        self.last_vehicle = record.vehicle;
        if !class.is_empty() {
            record.class = names.classes.number(class) as u32;
        }
        self.clock.check_midnight(row, record.vehicle)?;
        Ok(true)
    }

    fn id_text<'r>(&self, row: &Row<'r>) -> Result<Cow<'r, str>> {
        let mut text = row.text(&self.id)?;
        // Fixed-width exports pad with NUL, which would split a vehicle in two.
        while text.ends_with('\0') {
            text.to_mut().pop();
        }
        match text.is_empty() {
            true => Err(row.error(&self.id, "expected the vehicle's id")),
            false => Ok(text),
        }
    }

    /// Gives the record its vehicle and its group. False for a row of SUMO's that is no traffic.
    #[inline(never)]
    fn identify(
        &mut self,
        row: &Row,
        id: &str,
        names: &mut Names,
        record: &mut Record,
    ) -> Result<bool> {
        let respelled;
        let mut id = match self
            .whole_ids_end
            .and_then(|end| Some((whole_number(id)?, end)))
        {
            Some((digits, "")) => digits,
            Some((digits, end)) => {
                respelled = [digits, end].concat();
                &respelled
            }
            None => id,
        };
        let on_foot;
        if let Some((traffic, places)) = &mut self.sumo {
            let [lane, edge] = places.each_ref().map(|it| {
                it.as_ref()
                    .and_then(|it| row.text(it).ok())
                    .unwrap_or_default()
            });
            if lane.is_empty() && !edge.is_empty() && places[0].is_some() {
                if traffic.is_passenger(&record.sample) {
                    return Ok(false);
                }
                on_foot = format!("person:{id}");
                id = &on_foot;
            } else if !traffic.is_on_road(id, &lane, &record.sample) {
                return Ok(false);
            }
        }
        match &self.group {
            Some(column) => {
                let group = row.text(column)?;
                if group.is_empty() {
                    return Err(row.error(column, "expected the row's group"));
                }
                names.place(record, whole_number(&group).unwrap_or(&group), id);
            }
            None => record.vehicle = names.vehicles.ids.number(id),
        }
        if self.group.is_none() && self.sumo.is_none() {
            *self.followers.of(self.last_vehicle) = (row.copy(&self.id), record.vehicle);
        }
        Ok(true)
    }

    /// A road user with neither size nor class gets the class of a pedestrian.
    #[inline(never)]
    fn size(&mut self, row: &Row, mut own: [Option<f64>; 2], class: &mut &str) -> Result<[f64; 2]> {
        let is_bare =
            self.pedestrians.is_some() && own.iter().all(|it| it.is_none_or(|it| it == 0.0));
        if is_bare && class.is_empty() {
            *class = PEDESTRIAN.0;
        }
        if let Some(size) = self.options.size_of(class) {
            return Ok(size);
        }
        let given = [self.options.length, self.options.width];
        if is_bare {
            self.pedestrians = self.pedestrians.map(|used| used || given.contains(&None));
            return Ok([0, 1].map(|it| given[it].unwrap_or(PEDESTRIAN.1[it])));
        }
        if self.sumo.is_some() {
            own = sumo::type_size(&self.options, class);
        }
        match [own[0].or(given[0]), own[1].or(given[1])] {
            [Some(length), Some(width)] => Ok([length, width]),
            [length, _] => {
                let missing = self.numbers.column(SIZE + usize::from(length.is_some()));
                let error = row.error(missing.or(self.class.as_ref()).unwrap_or(&self.id), "");
                Err(error.advise(match self.sumo {
                    Some(_) => sumo::UNKNOWN_SIZE,
                    None => "expected a size; {length} and {width} fill empty cells, and {size} gives one for a class",
                }))
            }
        }
    }
}
