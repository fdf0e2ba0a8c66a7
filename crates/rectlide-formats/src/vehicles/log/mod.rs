//! Trajectory logs: CSV, CommonRoad and SUMO, plain or gzipped, as one stream of samples.

mod clock;
mod common_road;
mod csv;
mod heading;
mod options;
mod sumo;
mod time;
mod write;
mod xml;

use std::collections::VecDeque;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use rectlide::Vec2;
use rectlide_vehicles::audit::{Ids, Obstacle, Sample};

use crate::error::Spelling;
use crate::text::Stream;
use crate::{Error, Result, text};
use heading::{Agreement, Course};
pub use options::{AngleConvention, LogField, LogOptions, Reference};
pub use write::LogWriter;
use xml::Xml;

/// One row as the file gives it: the position is still that of the reference point.
#[derive(Clone, Copy)]
struct Record {
    vehicle: usize,
    line: u64,
    sample: Sample,
}

/// A format's reader.
trait Source: Send {
    fn next(&mut self, names: &mut Ids) -> Result<Option<Record>>;

    /// What the user should know about the rows so far.
    fn warnings(&self) -> Vec<String>;

    fn has_dates(&self) -> bool {
        false
    }
}

#[derive(Default)]
struct History {
    first_time: f64,
    last: Option<Record>,
    course: Course,
}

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
    names: Ids,
    obstacles: Vec<Obstacle>,
    /// How far the centre lies ahead of the reference point, in lengths.
    center_ahead: f64,
    faces_travel: bool,
    max_rows: usize,
    spelling: Spelling,
    /// The whole log, if it was sorted.
    sorted: Option<std::vec::IntoIter<Record>>,
    /// Rows held back until their vehicle has moved and so shown its heading.
    waiting: VecDeque<Record>,
    histories: Vec<History>,
    /// The time and line of the last row.
    latest: (f64, u64),
    is_unordered: bool,
    agreement: Agreement,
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

    fn open_any(name: &str, source: Stream<'a>, options: &LogOptions) -> Result<Self> {
        let (head, source) =
            text::peek(unzipped(name, source)?, 4096).map_err(|error| Error::new(name, error))?;
        let (mut obstacles, mut reference, mut sort) =
            (Vec::new(), Reference::Center, options.sort);
        let mut names = Ids::default();
        let source: Box<dyn Source> = if text::decode(&head).trim_start().starts_with('<') {
            let mut xml = Xml::of_log(name, source);
            match xml.next_tag()? {
                Some(root) if root.name == "fcd-export" => {
                    reference = Reference::Front;
                    Box::new(sumo::Fcd::new(xml, options)?)
                }
                Some(root) if root.name == "commonRoad" => {
                    sort = true;
                    Box::new(common_road::read(
                        xml,
                        &root,
                        &mut names,
                        &mut obstacles,
                        options,
                    )?)
                }
                _ => {
                    return Err(
                        xml.error("expected CommonRoad (<commonRoad>) or SUMO FCD (<fcd-export>)")
                    );
                }
            }
        } else {
            Box::new(csv::Rows::open(name, source, options)?)
        };
        let mut log = Self {
            file: name.to_owned(),
            source,
            names,
            obstacles,
            center_ahead: match options.reference.unwrap_or(reference) {
                Reference::Center => 0.0,
                Reference::Front => -0.5,
                Reference::Rear => 0.5,
            },
            faces_travel: options.angle == Some(AngleConvention::Travel),
            max_rows: options.max_rows,
            spelling: options.spelling,
            sorted: None,
            waiting: VecDeque::new(),
            histories: Vec::new(),
            latest: (f64::NEG_INFINITY, 0),
            is_unordered: false,
            agreement: Agreement::default(),
        };
        if sort {
            log.sort()?;
        }
        Ok(log)
    }

    /// The fixed obstacles that the log itself contains.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The next sample and its vehicle's id. Exact repeats are left out.
    #[inline(always)]
    pub fn next_sample(&mut self) -> Result<Option<(&str, Sample)>> {
        let record = if self.faces_travel {
            self.next_facing_travel()
        } else {
            self.next_in_order()
        };
        let record = record.map_err(|error| error.spelled(self.spelling))?;
        let Some(Record {
            vehicle,
            mut sample,
            ..
        }) = record
        else {
            return Ok(None);
        };
        if self.center_ahead != 0.0 {
            let axis = self.histories[vehicle].course.axis(sample.pose.heading);
            sample.pose.x += axis.x * self.center_ahead * sample.length;
            sample.pose.y += axis.y * self.center_ahead * sample.length;
        }
        Ok(Some((self.names.name(vehicle), sample)))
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
        let instant = jiff::Timestamp::from_millisecond((time * 1e3).round() as i64).ok()?;
        Some(format!("{instant:.3}"))
    }

    /// What the user should know about the rows read so far.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.source.warnings();
        let motion = self.agreement.heading_doubt(&self.file);
        let motion = motion.or_else(|| self.agreement.velocity_doubt(&self.file));
        warnings.extend(motion.map(|doubt| doubt.warning(self.spelling)));
        let mut doubts = Vec::from_iter(self.time_doubt());
        let still = self
            .histories
            .iter()
            .filter(|it| self.faces_travel && it.last.is_some() && it.course.first.is_none());
        if let count @ 1.. = still.count() {
            doubts.push(format!(
                "{count} of the vehicles never move, and are taken to face along +x"
            ));
        }
        warnings.extend(
            doubts
                .into_iter()
                .map(|doubt| Error::new(&self.file, doubt).to_string()),
        );
        warnings
    }

    /// An audit finds nothing between vehicles that share no time, which looks like a safe log.
    fn time_doubt(&self) -> Option<String> {
        const YEAR: f64 = 365.0 * 86_400.0;
        let span =
            |(vehicle, it): (usize, &History)| Some((it.first_time, it.last?.sample.time, vehicle));
        let mut spans = Vec::from_iter(self.histories.iter().enumerate().filter_map(span));
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(_, mut end, _)) = spans.first() else {
            return Some("the log has no samples".to_owned());
        };
        let mut is_shared = spans.len() == 1;
        for &(first, last, vehicle) in &spans[1..] {
            if first - end > YEAR {
                let id = self.names.name(vehicle);
                return Some(format!(
                    "vehicle \"{id}\" starts over a year after all before it end; do they use one clock?"
                ));
            }
            is_shared |= first <= end;
            end = end.max(last);
        }
        (!is_shared).then(|| "no two vehicles share any time; do they use one clock?".to_owned())
    }

    fn sort(&mut self) -> Result<()> {
        let mut records = Vec::new();
        while let Some(record) = self.source.next(&mut self.names)? {
            check_room(&self.file, records.len(), self.max_rows)?;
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
    fn next_in_order(&mut self) -> Result<Option<Record>> {
        loop {
            let record = match &mut self.sorted {
                Some(records) => records.next(),
                None => self.source.next(&mut self.names)?,
            };
            let Some(record) = record else {
                return Ok(None);
            };
            let Record {
                vehicle,
                line,
                sample,
                ..
            } = record;
            let refuse = |message: String| Err(Error::new(&self.file, message).at_line(line));
            if let Err(error) = sample.validate() {
                return refuse(error.to_string());
            }
            if sample.time < self.latest.0 {
                self.is_unordered = true;
                let message = format!("the time is earlier than on line {}; ", self.latest.1);
                return refuse(message).map_err(|error| error.advise("give {sort}"));
            }
            self.latest = (sample.time, line);
            if self.histories.len() <= vehicle {
                self.histories.resize_with(vehicle + 1, History::default);
            }
            let history = &mut self.histories[vehicle];
            if let Some(last) = history
                .last
                .as_ref()
                .filter(|last| last.sample.time == sample.time)
            {
                if (last.sample.pose, last.sample.length, last.sample.width)
                    == (sample.pose, sample.length, sample.width)
                {
                    continue;
                }
                let (id, time) = (self.names.name(vehicle), sample.time);
                return refuse(format!(
                    "vehicle \"{id}\" has another pose at time {time} on line {}",
                    last.line
                ));
            }
            if history.last.replace(record).is_none() {
                history.first_time = sample.time;
            }
            if let Some((travel, seconds)) = history.course.advance(&sample) {
                let axis = match self.faces_travel {
                    true => travel * travel.length().recip(),
                    false => history.course.axis(sample.pose.heading),
                };
                self.agreement.add_heading(travel, axis);
                let along = |speed: f64| axis * speed.copysign(travel.dot(axis));
                let velocity = sample.velocity.map(Vec2::from);
                if let Some(velocity) = velocity.or(sample.speed.map(along)) {
                    self.agreement.add_velocity(travel, velocity * seconds);
                }
            }
            return Ok(Some(record));
        }
    }

    #[inline(never)]
    fn next_facing_travel(&mut self) -> Result<Option<Record>> {
        while self
            .waiting
            .front()
            .is_none_or(|record| self.histories[record.vehicle].course.first.is_none())
        {
            let Some(mut record) = self.next_in_order()? else {
                break;
            };
            check_room(&self.file, self.waiting.len(), self.max_rows)?;
            record.sample.pose.heading = self.histories[record.vehicle]
                .course
                .travel
                .map_or(f64::NAN, direction);
            self.waiting.push_back(record);
        }
        Ok(self.waiting.pop_front().map(|mut record| {
            if record.sample.pose.heading.is_nan() {
                record.sample.pose.heading = self.histories[record.vehicle]
                    .course
                    .first
                    .map_or(0.0, direction);
            }
            record
        }))
    }
}

fn direction(travel: Vec2) -> f64 {
    libm::atan2(travel.y, travel.x)
}

fn check_room(file: &str, rows: usize, limit: usize) -> Result<()> {
    if rows >= limit {
        let error = Error::new(file, format!("more than {limit} rows to hold in memory; "));
        return Err(error.advise("raise the limit with {max_rows}"));
    }
    Ok(())
}
