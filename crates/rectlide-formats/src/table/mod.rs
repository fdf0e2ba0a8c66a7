//! Streams CSV as spreadsheets and people write it, in constant memory.

#[cfg(feature = "parallel")]
mod batch;
mod dialect;
mod header;
mod number;
mod record;
mod records;
mod split;
#[cfg(feature = "vehicles")]
mod survey;
#[cfg(test)]
mod tests;
pub mod unit;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufReader;

pub use header::{Column, Field, Schema, normalize};
pub use number::{Decimal, NumberStyle};
#[cfg(feature = "vehicles")]
pub use record::CellCopy;

use crate::text::Stream;
use crate::{Error, Result, escape, text};
use dialect::Dialect;
use record::Record;
use records::Records;

/// A CSV file, positioned after its header.
pub struct Table<'a> {
    file: String,
    dialect: Dialect,
    records: Records<BufReader<Stream<'a>>>,
    first_short_row: Option<u64>,
    /// The start of the file.
    #[cfg(feature = "vehicles")]
    head: Vec<u8>,
}

impl<'a> Table<'a> {
    /// Finds the header that best matches `fields`. `file` names the source in messages.
    pub fn open(
        file: &str,
        source: Stream<'a>,
        fields: &[Field],
        decimal: Option<Decimal>,
    ) -> Result<Self> {
        let (magic, source) = text::peek(source, 8).map_err(|error| Error::new(file, error))?;
        if let Some(message) = dialect::other_format(&magic) {
            return Err(Error::new(file, message));
        }
        let (head, source) = text::peek(text::Decoder::over(source), text::HEAD_BYTES)
            .map_err(|error| Error::new(file, error))?;
        let mut dialect = Dialect::learn(file, &head, fields)?;
        if decimal.is_some() {
            dialect.numbers = NumberStyle::new(decimal);
        }
        let mut table = Self {
            file: file.to_owned(),
            records: Records::new(BufReader::with_capacity(1 << 16, source), dialect.separator),
            dialect,
            first_short_row: None,
            #[cfg(feature = "vehicles")]
            head,
        };
        for _ in 0..table.dialect.rows_before_data {
            table.advance()?;
        }
        Ok(table)
    }

    /// The column of each of the fields given to [`Table::open`].
    pub fn columns(&self) -> &[Option<Column>] {
        &self.dialect.header.columns
    }

    /// Every name in the header.
    pub fn titles(&self) -> &[String] {
        &self.dialect.titles
    }

    /// An error at the header, which lists the columns there are.
    pub fn header_error(&self, message: impl Display) -> Error {
        Error::new(&self.file, message)
            .at_line(self.dialect.header_line)
            .with_value(&self.dialect.titles.join(", "))
    }

    /// What the user should know about the rows read so far.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let skipped = format!(
            "this looks like a row of another table, and nothing above the header on line {} was read; keep one table in a file",
            self.dialect.header_line
        );
        let short = "the row has fewer cells than the header; the last ones were taken as empty";
        [
            (self.dialect.skipped_data, skipped),
            (self.first_short_row, short.to_owned()),
        ]
        .into_iter()
        .filter_map(|(line, message)| {
            Some(Error::new(&self.file, message).at_line(line?).to_string())
        })
    }

    /// A stray quote in a note runs on to the next one, over whole rows.
    #[cold]
    fn check_long_row(&self) -> Result<()> {
        let (record, separator) = (self.records.current(), self.dialect.separator);
        let holds_rows = |cell: &[u8]| {
            let mut lines = cell.split(|&byte| byte == b'\n').skip(1);
            let separators = cell.iter().filter(|&&byte| byte == separator).count();
            let is_number = |text: &&[u8]| self.dialect.numbers.parse(text.trim_ascii()).is_ok();
            separators + 1 >= self.dialect.titles.len()
                && lines.any(|line| {
                    line.split(|&byte| byte == separator)
                        .filter(is_number)
                        .count()
                        >= 3
                })
        };
        if record.raw_cells().any(holds_rows) {
            let message = "a quote opens here and swallows the next row; remove it, or write it twice inside a quoted cell";
            return Err(Error::new(&self.file, message).at_line(record.line));
        }
        Ok(())
    }

    #[inline(always)]
    fn advance(&mut self) -> Result<bool> {
        self.records
            .advance()
            .map_err(|error| Error::new(&self.file, error).at_line(self.records.current().line))
    }

    #[cold]
    fn check_uneven_row(&mut self) -> Result<()> {
        let (record, titles) = (self.records.current(), &self.dialect.titles);
        if !record.is_empty_from(titles.len()) {
            let message = format!(
                "the row has {} cells and the header {}; \
                 put quotes around any value with a separator or decimal comma in it",
                record.len(),
                titles.len()
            );
            return Err(Error::new(&self.file, message).at_line(record.line));
        }
        if self.first_short_row.is_none() && titles.iter().skip(record.len()).any(|t| !t.is_empty())
        {
            self.first_short_row = Some(record.line);
        }
        Ok(())
    }

    /// Calls `interpret` on every row, and then `keep` on its result.
    #[cfg(not(feature = "parallel"))]
    pub fn map_rows<T>(
        &mut self,
        interpret: impl Fn(Row) -> T,
        mut keep: impl FnMut(Row, T) -> Result<()>,
    ) -> Result<()> {
        while let Some(row) = self.next_row()? {
            keep(row, interpret(row))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn advance_and_check(&mut self) -> Result<bool> {
        if !self.advance()? {
            return Ok(false);
        }
        if self.records.spans_lines() {
            self.check_long_row()?;
        }
        if self.records.current().len() != self.dialect.titles.len() {
            self.check_uneven_row()?;
        }
        Ok(true)
    }

    /// The next row that is not empty.
    #[inline(always)]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        if !self.advance_and_check()? {
            return Ok(None);
        }
        Ok(Some(Row {
            file: &self.file,
            record: self.records.current(),
            numbers: self.dialect.numbers,
        }))
    }
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    file: &'a str,
    record: Record<'a>,
    numbers: NumberStyle,
}

impl<'a> Row<'a> {
    /// The line the row starts on, from 1.
    pub fn line(&self) -> u64 {
        self.record.line
    }

    /// The cell's bytes, trimmed.
    #[inline(always)]
    pub fn bytes(&self, column: &Column) -> &'a [u8] {
        self.record.cell(column.index)
    }

    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn copy(&self, column: &Column) -> CellCopy {
        self.record.copy(column.index)
    }

    /// True only if the cell is the one that was copied. It may be false even so.
    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn has(&self, column: &Column, copy: &CellCopy) -> bool {
        self.record.has(column.index, copy)
    }

    /// A bit for each of the `columns`, by index, that may differ from its copy.
    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn changes(&self, columns: &[usize], copies: &[CellCopy]) -> u32 {
        self.record.changes(columns, copies)
    }

    #[inline(never)]
    pub fn is_empty(&self, column: &Column) -> bool {
        self.bytes(column).is_empty()
    }

    /// The cell's text, trimmed, and with the escaping of our own CSV output undone.
    #[inline]
    pub fn text(&self, column: &Column) -> Result<Cow<'a, str>> {
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        match std::str::from_utf8(self.bytes(column)) {
            Ok(text) if is_plain(text) => Ok(text.into()),
            Ok(text) => Ok(escape::undo_csv(text.trim())),
            Err(_) => Err(self.error(column, "unreadable characters; save the file as UTF-8")),
        }
    }

    /// The finite number in the cell.
    #[inline(always)]
    pub fn number(&self, column: &Column) -> Result<f64> {
        match self.plain_number(column) {
            Some(number) => Ok(number),
            None => self.unusual_number(column),
        }
    }

    /// Apart from the errors, so that the number comes back in a register.
    #[inline(always)]
    fn plain_number(&self, column: &Column) -> Option<f64> {
        self.numbers.parse_plain(self.bytes(column))
    }

    #[cold]
    fn unusual_number(&self, column: &Column) -> Result<f64> {
        let parsed = self.numbers.parse(self.bytes(column));
        parsed.map_err(|expected| self.error(column, "").advise(expected))
    }

    /// The finite number in the cell, unless that is empty.
    #[cfg(feature = "vehicles")]
    #[inline(always)]
    pub fn optional_number(&self, column: &Column) -> Result<Option<f64>> {
        match self.plain_number(column) {
            Some(number) => Ok(Some(number)),
            None if self.is_empty(column) => Ok(None),
            None => self.unusual_number(column).map(Some),
        }
    }

    #[cfg(feature = "vehicles")]
    #[cold]
    pub fn missing_number(&self, column: &Column) -> Error {
        self.error(column, "").advise(number::EXPECTED)
    }

    /// An error that names the file, line, column and value.
    #[cold]
    pub fn error(&self, column: &Column, message: impl Display) -> Error {
        Error::new(self.file, message)
            .at_line(self.line())
            .in_column(&column.title)
            .with_value(&String::from_utf8_lossy(self.bytes(column)))
    }
}
