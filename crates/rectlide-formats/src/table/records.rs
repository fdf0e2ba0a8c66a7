//! Splits a stream into rows of cells, and knows the line each row starts on.

use std::io::{self, BufRead};

use csv_core::ReadRecordResult;

/// A longer row is refused, so that memory stays constant whatever the input.
const LONGEST_ROW: usize = 1 << 20;
#[cfg(feature = "parallel")]
const USUAL_ROW: usize = 1 << 12;

pub(super) struct Records<R> {
    source: R,
    parser: csv_core::Reader,
    record: Record,
    next_line: u64,
    after_carriage_return: bool,
}

#[derive(Default)]
pub(super) struct Record {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    pub len: usize,
    pub line: u64,
}

impl Record {
    /// The cell without the spaces around it; empty if the row is too short to have it.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> &[u8] {
        if index >= self.len {
            return &[];
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let cell = &self.bytes[start..self.ends[index]];
        match cell {
            [b'!'..=u8::MAX, .., b'!'..=u8::MAX] => cell,
            // The parser leaves the quotes on when a space follows the separator.
            [b' ', ..] => match cell.trim_ascii() {
                [b'"', inner @ .., b'"'] => inner.trim_ascii(),
                bare => bare,
            },
            _ => cell.trim_ascii(),
        }
    }

    /// The cells with any spaces and line ends around them.
    pub fn raw_cells(&self) -> impl Iterator<Item = &[u8]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts
            .zip(&self.ends[..self.len])
            .map(|(&start, &end)| &self.bytes[start..end])
    }

    /// Bytes, separators included.
    #[cfg(feature = "parallel")]
    pub fn size(&self) -> usize {
        self.ends[..self.len].last().map_or(0, |end| end + self.len)
    }

    #[inline]
    pub fn is_empty_from(&self, first: usize) -> bool {
        (first..self.len).all(|index| self.cell(index).is_empty())
    }

    /// An empty row, a `#` comment, or the code fence around a pasted table.
    #[inline]
    fn is_filler(&self) -> bool {
        matches!(self.cell(0), [] | [b'#', ..] | b"```") && self.is_empty_from(1)
    }
}

impl<R: BufRead> Records<R> {
    pub fn new(source: R, separator: u8) -> Self {
        Self {
            source,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            record: Record::default(),
            next_line: 1,
            after_carriage_return: false,
        }
    }

    #[inline]
    pub fn current(&self) -> &Record {
        &self.record
    }

    /// Whether the current row has a line end inside a quoted cell.
    #[inline]
    pub fn spans_lines(&self) -> bool {
        self.next_line > self.record.line + 1
    }

    /// Hands over the current row, and reuses the memory of `spent` unless that is unusually large.
    #[cfg(feature = "parallel")]
    pub fn take(&mut self, spent: &mut Record) {
        std::mem::swap(&mut self.record, spent);
        if self
            .record
            .bytes
            .capacity()
            .max(self.record.ends.capacity())
            > USUAL_ROW
        {
            self.record = Record::default();
        }
    }

    /// Moves to the next row that holds something; false at the end.
    pub fn advance(&mut self) -> io::Result<bool> {
        while self.skip_line_ends()? {
            self.read_record()?;
            if !self.record.is_filler() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The parser would skip these too, but without telling where the row starts.
    fn skip_line_ends(&mut self) -> io::Result<bool> {
        loop {
            match self.source.fill_buf()?.first() {
                None => return Ok(false),
                Some(&byte @ (b'\r' | b'\n')) => {
                    self.next_line += u64::from(byte == b'\r' || !self.after_carriage_return);
                    self.after_carriage_return = byte == b'\r';
                    self.source.consume(1);
                }
                Some(_) => return Ok(true),
            }
        }
    }

    fn read_record(&mut self) -> io::Result<()> {
        let record = &mut self.record;
        record.line = self.next_line;
        record.len = 0;
        let first_line = self.parser.line();
        let mut written = 0;
        loop {
            let buffer = self.source.fill_buf()?;
            let at_end = buffer.is_empty();
            // A line end closes the last row unless a quote is open.
            let input = if at_end { b"\n" } else { buffer };
            let (state, read, bytes, cells) = self.parser.read_record(
                input,
                &mut record.bytes[written..],
                &mut record.ends[record.len..],
            );
            self.after_carriage_return = input[..read].last() == Some(&b'\r');
            if !at_end {
                self.source.consume(read);
            }
            written += bytes;
            record.len += cells;
            match state {
                ReadRecordResult::Record | ReadRecordResult::End => break,
                ReadRecordResult::InputEmpty if at_end => {
                    return Err(io::Error::other("a quote opens here and never closes"));
                }
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => grow(&mut record.bytes)?,
                ReadRecordResult::OutputEndsFull => grow(&mut record.ends)?,
            }
        }
        self.next_line += self.parser.line() - first_line + u64::from(self.after_carriage_return);
        Ok(())
    }
}

fn grow<T: Clone + Default>(buffer: &mut Vec<T>) -> io::Result<()> {
    if buffer.len() >= LONGEST_ROW {
        return Err(io::Error::other(
            "the row is longer than 1 MB; is a closing quote missing?",
        ));
    }
    buffer.resize((buffer.len() * 2).max(16), T::default());
    Ok(())
}
