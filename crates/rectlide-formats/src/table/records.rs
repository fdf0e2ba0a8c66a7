//! Splits a stream into rows of cells, and knows the line each row starts on.

use std::io::{self, BufRead};

use csv_core::ReadRecordResult;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// A longer row is refused, so that memory stays constant whatever the input.
const LONGEST_ROW: usize = 1 << 20;
const USUAL_ROW: usize = 1 << 12;
/// The bytes that are searched for separators at once.
const BLOCK: usize = 64;

pub(super) struct Records<R> {
    source: R,
    separator: u8,
    parser: csv_core::Reader,
    /// The parser drops a byte-order mark from the first row that it sees, so that must be the first.
    has_parsed: bool,
    record: Record,
    next_line: u64,
    after_carriage_return: bool,
}

#[derive(Default)]
pub(super) struct Record {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// The bytes between two cells.
    gap: usize,
    /// Whether it is known to have no white space, so that no cell needs trimming.
    is_bare: bool,
    pub len: usize,
    pub line: u64,
}

impl Record {
    #[inline(always)]
    fn raw_cell(&self, index: usize) -> &[u8] {
        let start = (index.checked_sub(1)).map_or(0, |before| self.ends[before] + self.gap);
        &self.bytes[start..self.ends[index]]
    }

    /// The cell without the spaces around it; empty if the row is too short to have it.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> &[u8] {
        if index >= self.len {
            return &[];
        }
        let cell = self.raw_cell(index);
        if self.is_bare {
            return cell;
        }
        match (cell.first(), cell.last()) {
            (Some(b'!'..), Some(b'!'..)) | (None, _) => cell,
            _ => trimmed(cell),
        }
    }

    /// The cells with any spaces and line ends around them.
    pub fn raw_cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len).map(|index| self.raw_cell(index))
    }

    /// Bytes, separators included.
    #[cfg(feature = "parallel")]
    pub fn size(&self) -> usize {
        self.ends[..self.len].last().map_or(0, |end| end + self.len)
    }

    #[inline(never)]
    pub fn is_empty_from(&self, first: usize) -> bool {
        (first..self.len).all(|index| self.cell(index).is_empty())
    }

    /// Takes the cells before the first line end, and says where that is, unless a quote comes first.
    #[inline(always)]
    fn split(&mut self, text: &[u8], separator: u8) -> Option<usize> {
        self.ends.clear();
        self.is_bare = true;
        let mut start = 0;
        while start < USUAL_ROW {
            let block = text.get(start..)?.first_chunk()?;
            if self.bytes.len() < start + BLOCK {
                self.bytes.resize(start + BLOCK, 0);
            }
            self.bytes[start..][..BLOCK].copy_from_slice(block);
            let [separators, stops, blanks] = marks(block, separator);
            let row = stops ^ stops.wrapping_sub(1);
            let mut ends = (separators | stops) & row;
            self.is_bare &= blanks & row & !ends == 0;
            while ends != 0 {
                self.ends.push(start + ends.trailing_zeros() as usize);
                ends &= ends - 1;
            }
            if let Some(&stop) = block.get(stops.trailing_zeros() as usize) {
                (self.len, self.gap) = (self.ends.len(), 1);
                return self.ends.last().copied().filter(|_| stop != b'"');
            }
            start += BLOCK;
        }
        None
    }

    /// An empty row, a `#` comment, or the code fence around a pasted table.
    #[inline(always)]
    fn is_filler(&self) -> bool {
        matches!(self.cell(0), [] | [b'#', ..] | b"```") && self.is_empty_from(1)
    }
}

#[inline(never)]
fn trimmed(cell: &[u8]) -> &[u8] {
    match (cell.starts_with(b" "), cell.trim_ascii()) {
        // The parser leaves the quotes on when a space follows the separator.
        (true, [b'"', inner @ .., b'"']) => inner.trim_ascii(),
        (_, bare) => bare,
    }
}

impl<R: BufRead> Records<R> {
    pub fn new(source: R, separator: u8) -> Self {
        Self {
            source,
            separator,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            has_parsed: false,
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
            if !(self.has_parsed && self.read_plain_record()?) {
                self.read_record()?;
                self.has_parsed = true;
            }
            if !self.record.is_filler() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The parser would skip these too, but without telling where the row starts.
    #[inline(always)]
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

    /// A row with no quotes that ends within the buffer. An audit takes a sixth longer with the
    /// parser alone, which goes byte by byte.
    #[inline(always)]
    fn read_plain_record(&mut self) -> io::Result<bool> {
        let buffer = self.source.fill_buf()?;
        let Some(end) = self.record.split(buffer, self.separator) else {
            return Ok(false);
        };
        self.record.line = self.next_line;
        self.next_line += 1;
        self.after_carriage_return = buffer[end] == b'\r';
        self.source.consume(end + 1);
        Ok(true)
    }

    #[inline(never)]
    fn read_record(&mut self) -> io::Result<()> {
        let record = &mut self.record;
        (record.len, record.gap, record.line) = (0, 0, self.next_line);
        record.is_bare = false;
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

/// A bit for each separator, one for each line end or quote, and one for each blank.
#[inline(always)]
fn marks(block: &[u8; BLOCK], separator: u8) -> [u64; 3] {
    dispatch!(Level::baseline(), simd => {
        let bytes = u8x64::from_slice(simd, block);
        let stops = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r') | bytes.simd_eq(b'"');
        [bytes.simd_eq(separator).to_bitmask(), stops.to_bitmask(), bytes.simd_le(b' ').to_bitmask()]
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
