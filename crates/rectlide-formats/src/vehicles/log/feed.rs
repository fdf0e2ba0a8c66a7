//! Gives an audit a whole log, and reads ahead if there is a thread to spare.

use rectlide::Figure;
use rectlide_vehicles::audit::{Audit, Sample, Subject};

use super::Log;
use super::record::Record;
use crate::Result;

type Audited = Result<(), rectlide_vehicles::Error>;

impl Log<'_> {
    /// Pushes all the remaining rows. The outer error is the log's, and the inner one the audit's.
    #[doc(hidden)]
    pub fn feed(&mut self, audit: &mut Audit) -> Result<Audited> {
        if rayon::current_num_threads() > 1 {
            return self.feed_in_batches(audit);
        }
        // Reading and auditing each fit the processor's cache of instructions, but not both.
        const RUN: usize = 128;
        self.gives_subjects = true;
        let mut records = [Record::default(); RUN];
        loop {
            let (count, read) = self.read_some(&mut records);
            for record in &records[..count] {
                let (subject, sample) = self.names.row(record);
                if let Err(error) = audit.push_as(&subject, sample) {
                    return Ok(Err(error));
                }
            }
            if count < RUN {
                return read.map(Ok);
            }
        }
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
        while self.samples.len() + self.pieces.len() < SAMPLES
            && let Some((subject, sample)) = log.next_with_subject()?
        {
            let [id, group, class] = [subject.id, subject.group, subject.class].map(|text| {
                if !text.is_empty() {
                    self.text.push_str(text);
                }
                self.text.len()
            });
            self.pieces.extend(subject.pieces.iter().copied());
            self.samples
                .push(([id, group, class, self.pieces.len()], sample));
        }
        Ok(())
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
