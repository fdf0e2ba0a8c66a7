//! Reads a table on all threads: one splits the next rows while the others interpret these.

use rayon::prelude::*;

use super::records::Record;
use super::{Row, Table};
use crate::Result;

const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 1 << 20;

/// Only the first `len` records are current; the rest keep their memory for later.
#[derive(Default)]
struct Batch {
    records: Vec<Record>,
    len: usize,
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
            let row = |record| Row {
                file,
                record,
                numbers,
            };
            let records = &ready.records[..ready.len];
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
        batch.records.resize_with(BATCH_ROWS, Record::default);
        batch.len = 0;
        let mut bytes = 0;
        while batch.len < BATCH_ROWS && bytes < BATCH_BYTES {
            if self.next_row()?.is_none() {
                return Ok(false);
            }
            bytes += self.records.current().size();
            self.records.take(&mut batch.records[batch.len]);
            batch.len += 1;
        }
        Ok(true)
    }
}
