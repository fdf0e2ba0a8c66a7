//! Trajectory logs: CSV, CommonRoad and SUMO, plain or gzipped, as one stream of samples.

mod clock;
mod columns;
mod common_road;
mod csv;
mod data_set;
mod doubts;
mod feed;
mod header;
mod heading;
mod history;
mod options;
mod recall;
mod record;
mod sumo;
mod time;
mod write;
mod xml;

use std::collections::VecDeque;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use rectlide::Vec2;
use rectlide_vehicles::audit::{Obstacle, Sample, Subject};

use crate::text::Stream;
use crate::{Error, Result, text};
#[doc(hidden)]
pub use columns::{SURVEY_ROWS, fields_of};
pub use doubts::Doubts;
use doubts::Signs;
use heading::Facing;
use history::Histories;
pub use options::{AngleConvention, LogField, LogOptions, Reference};
use record::{Names, Record, Source, fill};
pub use write::LogWriter;
use xml::Xml;

/// A log being read, which gives its samples in order of time, in metres and seconds.
///
/// ```
/// use rectlide_formats::vehicles::{Log, LogOptions};
///
/// let csv = "time,id,cx,cy,angle,length,width\n0.5,cart,1,2,0,1.2,0.8\n";
/// let mut log = Log::open("log.csv", csv.as_bytes(), &LogOptions::default())?;
/// while let Some((id, sample)) = log.next_sample()? {
///     assert_eq!((id, sample.time, sample.pose.y), ("cart", 0.5, 2.0));
/// }
/// # Ok::<(), rectlide_formats::Error>(())
/// ```
pub struct Log<'a> {
    file: String,
    source: Box<dyn Source + 'a>,
    /// With what the format implies.
    options: LogOptions,
    names: Names,
    obstacles: Vec<Obstacle>,
    /// The whole log, if it was sorted.
    sorted: Option<std::vec::IntoIter<Record>>,
    /// By vehicle, where headings follow the travel.
    facings: Option<Vec<Facing>>,
    /// The heading of one that never moves, and its name.
    ahead: (f64, &'static str),
    /// Rows held back until their vehicle has moved and so shown its heading.
    waiting: VecDeque<Record>,
    histories: Histories,
    /// By group, the time and line of the last row.
    latest: Vec<(f64, u64)>,
    /// Whether the caller is told each row's group and outline.
    gives_subjects: bool,
    needs_whole: bool,
    is_unordered: bool,
    signs: Signs,
}

fn unzipped<'a>(name: &str, source: Stream<'a>) -> Result<Stream<'a>> {
    let (magic, source) = text::peek(source, 2).map_err(|error| Error::new(name, error))?;
    Ok(if magic == [0x1f, 0x8b] {
        Box::new(MultiGzDecoder::new(source))
    } else {
        source
    })
}

impl<'a> Log<'a> {
    /// Tells the format by the contents. `name` stands in messages.
    pub fn open(name: &str, source: impl Read + Send + 'a, options: &LogOptions) -> Result<Self> {
        Self::open_any(name, Box::new(source), options).map_err(|it| it.spelled(options.spelling))
    }

    /// Gives `read` the log that `open` makes, and gives it a sorted one if that stops at a row out
    /// of order. `open` also says whether it can be called again; `options.sort` is left as needed.
    #[doc(hidden)]
    pub fn read_in_order<T, E>(
        options: &mut LogOptions,
        mut open: impl FnMut(&LogOptions) -> Result<(Self, bool), E>,
        mut read: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<(T, Self), E> {
        loop {
            let (mut log, is_repeatable) = open(options)?;
            match read(&mut log) {
                Err(_) if log.is_unordered && is_repeatable && !options.sort => options.sort = true,
                result => return Ok((result?, log)),
            }
        }
    }

    fn open_any(name: &str, source: Stream<'a>, given: &LogOptions) -> Result<Self> {
        let (head, source) =
            text::peek(unzipped(name, source)?, 4096).map_err(|error| Error::new(name, error))?;
        let (mut options, mut names, mut obstacles) = (given.clone(), Names::new(), Vec::new());
        let (mut ahead, mut needs_whole) = ((0.0, "+x"), true);
        let source: Box<dyn Source> = if text::decode(&head).trim_start().starts_with('<') {
            let mut xml = Xml::of_log(name, source);
            match xml.next_tag()? {
                _ if options.group.is_some() => {
                    return Err(
                        Error::new(name, "").advise("{group} names a column, and this log is XML")
                    );
                }
                Some(root) if root.name == "fcd-export" => {
                    options.reference.get_or_insert(Reference::Front);
                    Box::new(sumo::Fcd::new(xml, given)?)
                }
                Some(root) if root.name == "commonRoad" => {
                    options.sort = true;
                    Box::new(common_road::read(
                        xml,
                        &root,
                        &mut names,
                        &mut obstacles,
                        given,
                    )?)
                }
                _ => {
                    return Err(
                        xml.error("expected CommonRoad (<commonRoad>) or SUMO FCD (<fcd-export>)")
                    );
                }
            }
        } else {
            let rows = csv::Rows::open(name, source, given)?;
            options.clone_from(rows.options());
            needs_whole = rows.data_set == Some(data_set::DataSet::Sumo);
            if rows.data_set == Some(data_set::DataSet::Ngsim) {
                ahead = (std::f64::consts::FRAC_PI_2, "+y");
            }
            Box::new(rows)
        };
        let faces_travel = options.angle == Some(AngleConvention::Travel);
        let mut log = Self {
            file: name.to_owned(),
            source,
            options,
            names,
            obstacles,
            sorted: None,
            facings: faces_travel.then(Vec::new),
            ahead,
            waiting: VecDeque::new(),
            histories: Histories::default(),
            latest: Vec::new(),
            gives_subjects: false,
            needs_whole: needs_whole || faces_travel,
            is_unordered: false,
            signs: Signs::default(),
        };
        if log.options.sort {
            log.sort()?;
        }
        Ok(log)
    }

    /// The fixed obstacles that the log itself contains.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The next sample and its vehicle's id, without groups, classes or outlines. Exact repeats
    /// are left out.
    pub fn next_sample(&mut self) -> Result<Option<(&str, Sample)>> {
        let record = &mut Record::default();
        Ok((self.read(record)?).then(|| (self.names.subject(record).id, record.sample)))
    }

    /// The next sample and whose it is, for [`Audit::push_as`]. The samples of each group come in
    /// order of time. Exact repeats are left out.
    ///
    /// [`Audit::push_as`]: rectlide_vehicles::audit::Audit::push_as
    #[inline]
    pub fn next_with_subject(&mut self) -> Result<Option<(Subject<'_>, Sample)>> {
        self.gives_subjects = true;
        let record = &mut Record::default();
        Ok(self.read(record)?.then(|| self.names.row(record)))
    }

    /// Replaces `record` with the next; false at the end.
    #[inline(never)]
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        let read = match self.facings {
            Some(_) => self.read_facing_travel(record),
            None => self.read_checked(record),
        };
        let is_read = read.map_err(|error| error.spelled(self.options.spelling))?;
        if is_read {
            self.center(record);
        }
        Ok(is_read)
    }

    /// Reads into `records`, and gives the number of new ones and whether there may be more.
    fn read_some(&mut self, records: &mut [Record]) -> (usize, Result<bool>) {
        if self.facings.is_some() || self.sorted.is_some() {
            let (count, result) = fill(records, |record| self.read(record));
            return (count, result.map(|()| count == records.len()));
        }
        let (count, read) = self.source.read_some(&mut self.names, records);
        let (kept, checked) = self.keep_new(&mut records[..count]);
        let result = checked
            .and(read)
            .map_err(|it| it.spelled(self.options.spelling));
        (kept, result.map(|()| count == records.len()))
    }

    #[inline(never)]
    fn keep_new(&mut self, records: &mut [Record]) -> (usize, Result<()>) {
        let mut kept = 0;
        for at in 0..records.len() {
            match self.is_new(&records[at]) {
                Ok(true) => {
                    if kept < at {
                        records[kept] = records[at];
                    }
                    self.center(&mut records[kept]);
                    kept += 1;
                }
                Ok(false) => {}
                Err(error) => return (kept, Err(error)),
            }
        }
        (kept, Ok(()))
    }

    /// Moves a record from its reference point to its centre.
    #[inline(always)]
    fn center(&mut self, record: &mut Record) {
        if let Some(reference) = self.options.reference {
            let Sample {
                pose,
                length,
                width,
                ..
            } = &mut record.sample;
            let axis = self.histories.axis(record.vehicle, pose.heading);
            let shift = reference.to_center(axis, *length, *width);
            (pose.x, pose.y) = (pose.x + shift.x, pose.y + shift.y);
        }
    }

    /// Whether a row's meaning depends on others, so that the log cannot be read in parts.
    #[doc(hidden)]
    pub fn needs_whole(&self) -> bool {
        self.needs_whole
    }

    /// Whether reading stopped at a row out of order, so that [`LogOptions::sort`] would help.
    pub fn is_unordered(&self) -> bool {
        self.is_unordered
    }

    /// Whether the times were dates, and so are now seconds since 1970 in UTC.
    pub fn has_dates(&self) -> bool {
        self.source.has_dates()
    }

    /// A time of a log with dates, in ISO 8601 to the millisecond.
    #[doc(hidden)]
    pub fn date(time: f64) -> Option<String> {
        time::spell(time)
    }

    /// What the user should know about the rows read so far.
    pub fn warnings(&self) -> Vec<String> {
        let doubts = self
            .signs()
            .warnings(&self.names.vehicles, &self.file, self.options.spelling);
        [
            self.source.warnings(&self.file, self.gives_subjects),
            doubts,
        ]
        .concat()
    }

    /// The same, of one part of a log.
    #[doc(hidden)]
    pub fn into_doubts(self) -> Doubts {
        Doubts {
            notes: self.source.warnings(&self.file, self.gives_subjects),
            signs: self.signs(),
            seen: self.names.vehicles,
        }
    }

    fn signs(&self) -> Signs {
        let mut signs = self.signs.clone();
        signs.never_move = self
            .facings
            .iter()
            .flatten()
            .filter(|it| it.never_moves())
            .count() as u64;
        self.ahead.1.clone_into(&mut signs.ahead);
        let is_absent = |class: &String| {
            !self
                .names
                .classes
                .iter()
                .any(|it| it.eq_ignore_ascii_case(class))
        };
        signs.absent_classes = self
            .options
            .size
            .iter()
            .map(|it| it.0.clone())
            .filter(is_absent)
            .collect();
        signs
    }

    fn sort(&mut self) -> Result<()> {
        let (mut records, mut record) = (Vec::new(), Record::default());
        while self.source.read(&mut self.names, &mut record)? {
            check_room(&self.file, records.len(), self.options.max_rows)?;
            records.push(record);
        }
        records.sort_unstable_by(|a, b| {
            a.sample
                .time
                .total_cmp(&b.sample.time)
                .then(a.line.cmp(&b.line))
        });
        self.sorted = Some(records.into_iter());
        Ok(())
    }

    #[inline(always)]
    fn read_checked(&mut self, record: &mut Record) -> Result<bool> {
        loop {
            let is_read = match &mut self.sorted {
                Some(records) => records.next().map(|next| *record = next).is_some(),
                None => self.source.read(&mut self.names, record)?,
            };
            if !is_read || self.is_new(record)? {
                return Ok(is_read);
            }
        }
    }

    /// Checks a row against those before it. False for an exact repeat.
    #[inline(always)]
    fn is_new(&mut self, record: &Record) -> Result<bool> {
        let (vehicle, line, sample) = (record.vehicle, record.line, &record.sample);
        let refusal = |message: String| Error::new(&self.file, message).at_line(line);
        sample
            .validate()
            .map_err(|error| refusal(error.to_string()))?;
        let group = if self.gives_subjects {
            record.group as usize
        } else {
            0
        };
        if self.latest.len() <= group {
            self.latest.resize(group + 1, (f64::NEG_INFINITY, 0));
        }
        if sample.time < self.latest[group].0 {
            self.is_unordered = true;
            let message = format!(
                "the time is earlier than on line {}; ",
                self.latest[group].1
            );
            return Err(refusal(message).advise("give {sort}"));
        }
        self.latest[group] = (sample.time, line);

        let history = self.histories.of(vehicle, group, &self.latest);
        if let Some((last, last_line)) = history.last.filter(|last| last.0.time == sample.time) {
            if (last.pose, last.length, last.width) == (sample.pose, sample.length, sample.width) {
                return Ok(false);
            }
            let (id, time) = (self.names.subject(record).id, sample.time);
            return Err(refusal(format!(
                "vehicle \"{id}\" has another pose at time {time} on line {last_line}"
            )));
        }
        self.signs
            .add(sample, history.last.as_ref().map(|it| &it.0));
        history.last = Some((*sample, line));
        self.names.vehicles.see(vehicle, [sample.time; 2]);
        if let Some((travel, seconds)) = history.course.advance(sample) {
            let axis = match self.facings {
                Some(_) => travel * travel.length().recip(),
                None => history.course.axis(sample.pose.heading),
            };
            self.signs.agreement.add_heading(travel, axis);
            let along = |speed: f64| axis * speed.copysign(travel.dot(axis));
            if let Some(velocity) = sample.velocity.map(Vec2::from).or(sample.speed.map(along)) {
                self.signs
                    .agreement
                    .add_velocity(travel, velocity * seconds);
            }
        }
        Ok(true)
    }

    fn facing(&mut self, vehicle: usize) -> &mut Facing {
        let facings = self.facings.get_or_insert_default();
        facings.resize(facings.len().max(vehicle + 1), Facing::UNKNOWN);
        &mut facings[vehicle]
    }

    #[inline(never)]
    fn read_facing_travel(&mut self, record: &mut Record) -> Result<bool> {
        while (self.waiting.front().map(|it| it.vehicle))
            .is_none_or(|it| self.facing(it).first.is_nan())
        {
            if !self.read_checked(record)? {
                break;
            }
            check_room(&self.file, self.waiting.len(), self.options.max_rows)?;
            let facing = self.facing(record.vehicle);
            facing.advance(&record.sample);
            record.sample.pose.heading = facing.heading;
            self.waiting.push_back(*record);
        }
        let Some(first) = self.waiting.pop_front() else {
            return Ok(false);
        };
        let known = [first.sample.pose.heading, self.facing(first.vehicle).first];
        *record = first;
        record.sample.pose.heading =
            (known.into_iter().find(|it| !it.is_nan())).unwrap_or(self.ahead.0);
        Ok(true)
    }
}

fn check_room(file: &str, rows: usize, limit: usize) -> Result<()> {
    if rows >= limit {
        let error = Error::new(file, format!("more than {limit} rows to hold in memory; "));
        return Err(error.advise("raise the limit with {max_rows}"));
    }
    Ok(())
}
