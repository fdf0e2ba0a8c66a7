//! What every format's reader gives.

use rectlide::Figure;
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Ids, Roster, Sample, Subject};

use crate::Result;

/// One row as the file gives it: the position is still that of the reference point.
#[derive(Clone, Copy)]
pub(super) struct Record {
    /// These four are numbers in [`Names`]. Of the last three, zero is none.
    pub vehicle: usize,
    pub group: u32,
    pub class: u32,
    pub outline: u32,
    pub line: u64,
    pub sample: Sample,
}

impl Record {
    pub fn new(vehicle: usize, line: u64, sample: Sample) -> Self {
        Self {
            vehicle,
            group: 0,
            class: 0,
            outline: 0,
            line,
            sample,
        }
    }
}

impl Default for Record {
    fn default() -> Self {
        Self::new(0, 0, Sample::new(0.0, Pose::default(), 0.0, 0.0))
    }
}

/// A footprint that a sample's box only encloses.
#[derive(Default, PartialEq)]
pub(super) struct Outline {
    /// About the sample's centre, with the vehicle's own heading as +x.
    pub pieces: Vec<Figure>,
    /// From that heading to the box's.
    pub tilt: f64,
}

impl Outline {
    /// The sample with the vehicle's own heading, and a size that holds the pieces.
    fn fitted(&self, mut sample: Sample) -> Sample {
        sample.pose.heading -= self.tilt;
        let ends = (self.pieces.iter()).flat_map(|it| [it.bounds().min(), it.bounds().max()]);
        let half = ends.fold([0.0; 2], |[x, y]: [f64; 2], it| {
            [x.max(it.x.abs()), y.max(it.y.abs())]
        });
        [sample.length, sample.width] = half.map(|it| 2.0 * it);
        sample
    }
}

pub(super) struct Names {
    /// In a group, a vehicle's name is the group's, a NUL and its id.
    pub vehicles: Roster,
    pub groups: Ids,
    pub classes: Ids,
    pub outlines: Vec<Outline>,
    key: String,
}

impl Names {
    pub fn new() -> Self {
        let mut none = Ids::default();
        none.number("");
        Self {
            vehicles: Roster::default(),
            groups: none.clone(),
            classes: none,
            outlines: vec![Outline::default()],
            key: String::new(),
        }
    }

    /// Gives a record the vehicle `id` of a group that has a name.
    pub fn place(&mut self, record: &mut Record, group: &str, id: &str) {
        self.key.clear();
        self.key.extend([group, "\0", id]);
        record.group = self.groups.number(group) as u32;
        record.vehicle = self.vehicles.ids.number(&self.key);
    }

    #[inline(always)]
    pub fn row(&self, record: &Record) -> (Subject<'_>, Sample) {
        let sample = match record.outline {
            0 => record.sample,
            outline => self.outlines[outline as usize].fitted(record.sample),
        };
        (self.subject(record), sample)
    }

    #[inline(always)]
    pub fn subject(&self, record: &Record) -> Subject<'_> {
        let mut subject = Subject::new(self.vehicles.ids.name(record.vehicle));
        if record.group > 0 {
            subject.group = self.groups.name(record.group as usize);
            subject.id = &subject.id[subject.group.len() + 1..];
        }
        if (record.class | record.outline) > 0 {
            subject.class = self.classes.name(record.class as usize);
            subject.pieces = &self.outlines[record.outline as usize].pieces;
        }
        subject
    }
}

/// Calls `read` on each record until it gives false or an error, and counts those before.
#[inline(always)]
pub(super) fn fill(
    records: &mut [Record],
    mut read: impl FnMut(&mut Record) -> Result<bool>,
) -> (usize, Result<()>) {
    for (count, record) in records.iter_mut().enumerate() {
        match read(record) {
            Ok(true) => {}
            ending => return (count, ending.map(drop)),
        }
    }
    (records.len(), Ok(()))
}

/// A format's reader.
pub(super) trait Source: Send {
    /// Replaces `record` with the next; false at the end. Returning one would copy it at each call.
    fn read(&mut self, names: &mut Names, record: &mut Record) -> Result<bool>;

    /// Fills `records`, and says how many. They are fewer only at the end, or before an error.
    fn read_some(&mut self, names: &mut Names, records: &mut [Record]) -> (usize, Result<()>) {
        fill(records, |record| self.read(names, record))
    }

    /// What the user should know about the rows so far.
    fn warnings(&self, file: &str, outlines_are_used: bool) -> Vec<String>;

    fn has_dates(&self) -> bool {
        false
    }
}
