//! Gives an audit a whole log, and reads ahead if there is a thread to spare.

use rectlide::Figure;
use rectlide_vehicles::audit::{Audit, Entrant, Sample, Subject};

use super::Log;
use super::recall::Recall;
use super::record::Record;
use crate::Result;

/// The rows that are read at once. Reading and auditing each fit the processor's cache of
/// instructions, but not both.
const RUN: usize = 128;

type Audited = Result<(), rectlide_vehicles::Error>;
/// Each with its vehicle and its class.
type Entrants = Recall<Option<((usize, u32), Entrant)>>;

impl Log<'_> {
    /// Pushes all the remaining rows. The outer error is the log's, and the inner one the audit's.
    #[doc(hidden)]
    pub fn feed(&mut self, audit: &mut Audit) -> Result<Audited> {
        self.gives_subjects = true;
        if rayon::current_num_threads() > 1 {
            return self.feed_in_batches(audit);
        }
        let (mut records, mut entrants) = ([Record::default(); RUN], Recall::new(None));
        loop {
            let (count, read) = self.read_some(&mut records);
            let push = |record| self.push(record, &mut entrants, audit);
            if let Err(error) = records[..count].iter().try_for_each(push) {
                return Ok(Err(error));
            }
            if !read? {
                return Ok(Ok(()));
            }
        }
    }

    #[inline(always)]
    fn push(&self, record: &Record, entrants: &mut Entrants, audit: &mut Audit) -> Audited {
        // Only a sample that is as it was read is known to be valid.
        if record.outline > 0 || self.options.reference.is_some() {
            let (subject, sample) = self.names.row(record);
            return audit.push_as(&subject, sample);
        }
        let whose = (record.vehicle, record.class);
        let place = entrants.of(record.vehicle);
        if let Some((known, entrant)) = place
            && *known == whose
        {
            return audit.push_for(entrant, &record.sample);
        }
        let entrant = audit.enter(&self.names.subject(record), &record.sample)?;
        *place = Some((whose, entrant));
        audit.push_for(&entrant, &record.sample)
    }

    fn feed_in_batches(&mut self, audit: &mut Audit) -> Result<Audited> {
        let (mut full, mut next) = (Batch::default(), Batch::default());
        loop {
            let (read, fed) = rayon::join(|| next.fill(self), || full.feed(audit));
            if fed.is_err() {
                return Ok(fed);
            } else if next.samples.is_empty() {
                return read.map(Ok);
            } else if let Err(error) = read {
                // As on one thread, the error of the earlier row counts.
                return next
                    .feed(audit)
                    .map_or_else(|it| Ok(Err(it)), |()| Err(error));
            }
            std::mem::swap(&mut full, &mut next);
        }
    }
}

/// Samples on their way from the reader to the audit.
#[derive(Default)]
struct Batch {
    /// Each sample's id, group and class.
    text: String,
    pieces: Vec<Figure>,
    /// Each with the ends of its three texts, and of its outline.
    samples: Vec<([usize; 4], Sample)>,
}

impl Batch {
    fn fill(&mut self, log: &mut Log) -> Result<()> {
        const SAMPLES: usize = 16_384;
        self.text.clear();
        self.pieces.clear();
        self.samples.clear();
        let mut records = [Record::default(); RUN];
        while self.samples.len() + self.pieces.len() < SAMPLES {
            let (count, read) = log.read_some(&mut records);
            for record in &records[..count] {
                self.push(log.names.row(record));
            }
            if !read? {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, (subject, sample): (Subject, Sample)) {
        let [id, group, class] = [subject.id, subject.group, subject.class].map(|text| {
            if !text.is_empty() {
                self.text.push_str(text);
            }
            self.text.len()
        });
        self.pieces.extend(subject.pieces.iter().copied());
        (self.samples).push(([id, group, class, self.pieces.len()], sample));
    }

    fn feed(&self, audit: &mut Audit) -> Audited {
        let mut start = [0; 2];
        (self.samples.iter()).try_for_each(|&([id, group, class, pieces], sample)| {
            let mut subject = Subject::new(&self.text[start[0]..id]);
            (subject.group, subject.class) = (&self.text[id..group], &self.text[group..class]);
            subject.pieces = &self.pieces[start[1]..pieces];
            start = [class, pieces];
            audit.push_as(&subject, sample)
        })
    }
}
