//! Splits a stream into rows of cells, and knows the line each row starts on.

use std::io::{self, BufRead};

use csv_core::ReadRecordResult;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::record::{COPIED, Record, Spacing};

/// A longer row is refused, so that memory stays constant whatever the input.
const LONGEST_ROW: usize = 1 << 20;
/// The bytes that are split ahead, and those that are searched for separators at once.
const AHEAD: usize = 1 << 12;
const BLOCK: usize = 64;
/// The cells that are noted at once. A count that seldom varies spares the processor wrong guesses.
const CELLS_AT_ONCE: usize = 12;

pub(super) struct Records<R> {
    source: R,
    separator: u8,
    parser: csv_core::Reader,
    parsed_ends: Vec<usize>,
    /// The parser drops a byte-order mark from the first row that it sees, so that must be the first.
    has_parsed: bool,
    /// The rows that have been split, with the starts of their `cells`, and of one more.
    bytes: Vec<u8>,
    starts: Vec<u32>,
    cells: usize,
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
            starts: vec![0],
            cells: 0,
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
            starts: &self.starts[self.first..self.next + 1],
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
            if self.next < self.cells {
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
        (self.first, self.next, self.cells) = (0, 0, 0);
        if !self.skip_line_ends()? {
            return Ok(false);
        }
        if self.has_parsed {
            self.split_plain_rows()?;
        }
        if self.cells == 0 {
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
        let (bytes, separator) = (&self.bytes[..], self.separator);
        let ends_row = |&next: &u32| bytes[next as usize - 1] != separator;
        let starts = &self.starts[self.first..self.cells + 1];
        let len = starts[1..]
            .iter()
            .position(ends_row)
            .map_or(starts.len() - 1, |it| it + 1);
        let last = bytes[starts[len] as usize - 1];
        self.next += len;
        match starts[len] - starts[0] {
            1 => self.first = self.next,
            _ => self.after_carriage_return = false,
        }
        self.pass_line_end(last);
    }

    /// Splits the whole rows at the start of the buffer that have no quotes. That is several times
    /// quicker than the parser, which goes byte by byte.
    fn split_plain_rows(&mut self) -> io::Result<()> {
        let text = self.source.fill_buf()?;
        let blocks = text[..text.len().min(AHEAD)].as_chunks::<BLOCK>().0;
        let room = self.starts.len().max(AHEAD + CELLS_AT_ONCE + 1);
        self.starts.resize(room, 0);
        let (mut cells, mut is_bare) = (0, true);
        for (block, start) in blocks.iter().zip((1..).step_by(BLOCK)) {
            let (mut ends, quotes) = marks(block, self.separator);
            is_bare &= quotes.is_none();
            let quotes = quotes.unwrap_or(0);
            ends &= quotes ^ quotes.wrapping_sub(1);
            let mut slots = &mut self.starts[cells + 1..];
            cells += ends.count_ones() as usize;
            while ends != 0
                && let Some((group, rest)) = slots.split_first_chunk_mut::<CELLS_AT_ONCE>()
            {
                for slot in group {
                    *slot = start + ends.trailing_zeros();
                    ends &= ends.wrapping_sub(1);
                }
                slots = rest;
            }
            if quotes != 0 {
                break;
            }
        }
        let ends_row = |&start: &u32| text[start as usize - 1] != self.separator;
        let last = self.starts[1..=cells].iter().rposition(ends_row);
        self.cells = last.map_or(0, |last| last + 1);
        if self.cells > 0 {
            let len = self.starts[self.cells] as usize;
            self.bytes.clear();
            self.bytes.extend_from_slice(&text[..len]);
            self.bytes.extend_from_slice(&[0; COPIED]);
            self.spacing = if is_bare {
                Spacing::Bare
            } else {
                Spacing::Plain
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
        self.starts.resize(self.starts.len().max(len + 1), 0);
        for (start, &end) in self.starts[1..].iter_mut().zip(&self.parsed_ends[..len]) {
            *start = end as u32;
        }
        (self.next, self.cells) = (len, len);
        self.next_line += self.parser.line() - first_line + u64::from(self.after_carriage_return);
        Ok(())
    }
}

/// A bit for each separator and line end. If there may be quotes or blanks, also one for each quote.
#[inline(always)]
fn marks(block: &[u8; BLOCK], separator: u8) -> (u64, Option<u64>) {
    dispatch!(Level::baseline(), simd => {
        let bytes = u8x64::from_slice(simd, block);
        let ends = bytes.simd_eq(separator) | bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
        let (ends, low) = (ends.to_bitmask(), bytes.simd_le(b'"').to_bitmask());
        (ends, if low & !ends == 0 { None } else { Some(bytes.simd_eq(b'"').to_bitmask()) })
    })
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
