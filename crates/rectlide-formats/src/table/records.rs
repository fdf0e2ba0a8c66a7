//! Splits a stream into rows of cells, and knows the line each row starts on.

use std::io::{self, BufRead};

use csv_core::ReadRecordResult;

use super::record::{COPIED, Record, Spacing};
use super::split::Split;

/// A longer row is refused, so that memory stays constant whatever the input.
const LONGEST_ROW: usize = 1 << 20;

pub(super) struct Records<R> {
    source: R,
    separator: u8,
    parser: csv_core::Reader,
    parsed_ends: Vec<usize>,
    /// The parser drops a byte-order mark from the first row that it sees, so that must be the first.
    has_parsed: bool,
    /// Some plain rows, or one that was parsed.
    bytes: Vec<u8>,
    split: Split,
    taken_rows: usize,
    spacing: Spacing,
    /// The current row's first cell, and the next row's.
    first: usize,
    next: usize,
    line: u64,
    next_line: u64,
    after_carriage_return: bool,
}

impl<R: BufRead> Records<R> {
    pub fn new(source: R, separator: u8) -> Self {
        Self {
            source,
            separator,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            parsed_ends: Vec::new(),
            has_parsed: false,
            bytes: Vec::new(),
            split: Split::new(),
            taken_rows: 0,
            spacing: Spacing::Parsed,
            first: 0,
            next: 0,
            line: 0,
            next_line: 1,
            after_carriage_return: false,
        }
    }

    #[inline(always)]
    pub fn current(&self) -> Record<'_> {
        Record {
            bytes: &self.bytes,
            starts: &self.split.starts[self.first..self.next + 1],
            spacing: self.spacing,
            line: self.line,
        }
    }

    /// Whether the current row has a line end inside a quoted cell.
    #[inline]
    pub fn spans_lines(&self) -> bool {
        self.next_line > self.line + 1
    }

    /// Moves to the next row that holds something; false at the end.
    #[inline(always)]
    pub fn advance(&mut self) -> io::Result<bool> {
        loop {
            if self.taken_rows < self.split.rows {
                self.take_plain_row();
            } else if !self.refill()? {
                return Ok(false);
            }
            if self.first < self.next && !self.current().is_filler() {
                return Ok(true);
            }
        }
    }

    /// Splits more plain rows, or else parses one row and makes that current.
    #[inline(never)]
    fn refill(&mut self) -> io::Result<bool> {
        (self.first, self.next, self.taken_rows, self.split.rows) = (0, 0, 0, 0);
        if !self.skip_line_ends()? {
            return Ok(false);
        }
        if self.has_parsed {
            self.split_plain_rows()?;
        }
        if self.split.rows == 0 {
            self.parse_row()?;
            self.has_parsed = true;
        }
        Ok(true)
    }

    #[inline(always)]
    fn pass_line_end(&mut self, byte: u8) {
        self.next_line += u64::from(byte == b'\r' || !self.after_carriage_return);
        self.after_carriage_return = byte == b'\r';
    }

    /// The parser would skip these too, but without telling where the row starts.
    fn skip_line_ends(&mut self) -> io::Result<bool> {
        loop {
            match self.source.fill_buf()?.first() {
                None => return Ok(false),
                Some(&byte @ (b'\r' | b'\n')) => {
                    self.pass_line_end(byte);
                    self.source.consume(1);
                }
                Some(_) => return Ok(true),
            }
        }
    }

    /// An empty line gives a row of no cells.
    #[inline(always)]
    fn take_plain_row(&mut self) {
        (self.first, self.line) = (self.next, self.next_line);
        self.next = self.split.row_ends[self.taken_rows] as usize;
        self.taken_rows += 1;
        let [start, end] = [self.first, self.next].map(|cell| self.split.starts[cell] as usize);
        match end - start {
            1 => self.first = self.next,
            _ => self.after_carriage_return = false,
        }
        self.pass_line_end(self.bytes[end - 1]);
    }

    fn split_plain_rows(&mut self) -> io::Result<()> {
        let text = self.source.fill_buf()?;
        let len = self.split.find(text, self.separator);
        if len > 0 {
            self.bytes.clear();
            self.bytes.extend_from_slice(&text[..len]);
            self.bytes.extend_from_slice(&[0; COPIED]);
            self.spacing = if self.split.has_blanks {
                Spacing::Plain
            } else {
                Spacing::Bare
            };
            self.source.consume(len);
        }
        Ok(())
    }

    fn parse_row(&mut self) -> io::Result<()> {
        (self.line, self.spacing) = (self.next_line, Spacing::Parsed);
        let first_line = self.parser.line();
        let (mut written, mut len) = (0, 0);
        loop {
            let buffer = self.source.fill_buf()?;
            let at_end = buffer.is_empty();
            // A line end closes the last row unless a quote is open.
            let input = if at_end { b"\n" } else { buffer };
            let (state, read, bytes, cells) = self.parser.read_record(
                input,
                &mut self.bytes[written..],
                &mut self.parsed_ends[len..],
            );
            self.after_carriage_return = input[..read].last() == Some(&b'\r');
            if !at_end {
                self.source.consume(read);
            }
            written += bytes;
            len += cells;
            match state {
                ReadRecordResult::Record | ReadRecordResult::End => break,
                ReadRecordResult::InputEmpty if at_end => {
                    return Err(io::Error::other("a quote opens here and never closes"));
                }
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => grow(&mut self.bytes)?,
                ReadRecordResult::OutputEndsFull => grow(&mut self.parsed_ends)?,
            }
        }
        let starts = &mut self.split.starts;
        starts.resize(starts.len().max(len + 1), 0);
        for (start, &end) in starts[1..].iter_mut().zip(&self.parsed_ends[..len]) {
            *start = end as u32;
        }
        self.next = len;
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
    buffer.resize((buffer.len() * 2).clamp(16, LONGEST_ROW), T::default());
    Ok(())
}
