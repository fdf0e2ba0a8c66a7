//! Reads a table on all threads: one splits the next rows while the others interpret these.

use std::ops::Range;

use rayon::prelude::*;

use super::record::{Record, Spacing};
use super::{Row, Table};
use crate::Result;

const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 1 << 20;

/// Copies of some rows.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    starts: Vec<u32>,
    /// Each one's part of `starts`, its spacing and its line.
    rows: Vec<(Range<usize>, Spacing, u64)>,
}

impl Batch {
    fn push(&mut self, record: Record) {
        let [from, to] = [0, record.len()].map(|cell| record.starts[cell]);
        let (first, place) = (self.starts.len(), self.bytes.len() as u32);
        (self.bytes).extend_from_slice(&record.bytes[from as usize..to as usize]);
        (self.starts).extend(record.starts.iter().map(|start| start - from + place));
        (self.rows).push((first..self.starts.len(), record.spacing, record.line));
    }
}

impl Table<'_> {
    /// Calls `interpret` on every row, on any thread, and then `keep` on each result in order.
    ///
    /// The error returned is the first in the file.
    pub fn map_rows<T: Send>(
        &mut self,
        interpret: impl Fn(Row) -> T + Sync,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<()> {
        let (file, numbers) = (&*self.file.clone(), self.dialect.numbers);
        let (mut ready, mut next) = (Batch::default(), Batch::default());
        let mut results = Vec::new();
        let mut more = self.fill(&mut ready);
        loop {
            let row = |&(ref cells, spacing, line): &(Range<usize>, _, _)| {
                let record = Record {
                    bytes: &ready.bytes,
                    starts: &ready.starts[cells.clone()],
                    spacing,
                    line,
                };
                Row {
                    file,
                    record,
                    numbers,
                }
            };
            let records = &ready.rows;
            let (filled, ()) = rayon::join(
                || matches!(more, Ok(true)).then(|| self.fill(&mut next)),
                || (records.par_iter().map(|it| interpret(row(it)))).collect_into_vec(&mut results),
            );
            for (record, result) in records.iter().zip(results.drain(..)) {
                keep(row(record), result)?;
            }
            match filled {
                Some(filled) => more = filled,
                None => return more.map(drop),
            }
            std::mem::swap(&mut ready, &mut next);
        }
    }

    /// False once the file has ended. On an error, the batch holds the rows before it.
    fn fill(&mut self, batch: &mut Batch) -> Result<bool> {
        batch.bytes.clear();
        batch.starts.clear();
        batch.rows.clear();
        while batch.rows.len() < BATCH_ROWS && batch.bytes.len() + batch.starts.len() < BATCH_BYTES
        {
            match self.next_row()? {
                Some(row) => batch.push(row.record),
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}
