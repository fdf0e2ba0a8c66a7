//! Learns a table's separator, header and decimal mark from its first rows.

use super::header::{Field, Header, Schema, bare_unit};
use super::number::{Evidence, NumberStyle};
use super::record::Record;
use super::records::Records;
use super::unit::is_unit;
use crate::{Error, Result};

/// The header is looked for in this many rows.
const HEADER_SEARCH_ROWS: usize = 100;
/// The decimal mark is learnt from this many rows.
const SAMPLE_ROWS: usize = 2000;

pub(super) struct Dialect {
    pub separator: u8,
    pub titles: Vec<String>,
    pub header: Header,
    pub header_line: u64,
    /// Titles, the header and any row of units.
    pub rows_before_data: usize,
    pub numbers: NumberStyle,
    /// The line of the first row of numbers above the header.
    pub skipped_data: Option<u64>,
    /// The row of units, or nothing.
    #[cfg_attr(not(feature = "vehicles"), allow(dead_code))]
    pub units: Vec<String>,
}

fn cells(record: Record) -> impl Iterator<Item = String> {
    (0..record.len()).map(move |index| String::from_utf8_lossy(record.cell(index)).into_owned())
}

/// What to say of a file that starts with these bytes and is no table of text.
pub(super) fn other_format(magic: &[u8]) -> Option<&'static str> {
    Some(match magic {
        [b'P', b'K', 3, 4, ..] => "this is a workbook or a zip archive; save the sheet as CSV",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "this is an Excel 97-2003 workbook (.xls); save the sheet as CSV"
        }
        [b'P', b'A', b'R', b'1', ..=0x1f, ..] => {
            "this is a Parquet file; save it as CSV, or read it into a data frame in Python"
        }
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            "this looks like UTF-16 with no byte-order mark; save the file as UTF-8"
        }
        _ => return None,
    })
}

impl Dialect {
    pub fn learn(file: &str, head: &[u8], fields: &[Field]) -> Result<Self> {
        let mut dialect =
            Self::find_header(head, &Schema::new(fields)).ok_or_else(|| {
                match head.trim_ascii().is_empty() {
                    true => Error::new(file, "the file is empty; expected a header row"),
                    false => Error::new(file, "found no header row; is this a CSV file?"),
                }
            })?;
        if let Some(complaint) = dialect.header.complaint() {
            return Err(Error::new(file, complaint).at_line(dialect.header_line));
        }
        dialect.sample(head, fields);
        Ok(dialect)
    }

    /// The first row, under any separator, with the most known names; else the widest.
    fn find_header(head: &[u8], schema: &Schema) -> Option<Self> {
        let mut best: Option<((usize, usize), Self)> = None;
        for separator in *b",;\t" {
            let mut records = Records::new(head, separator);
            for row in 1..=HEADER_SEARCH_ROWS {
                if !records.advance().unwrap_or(false) {
                    break;
                }
                let record = records.current();
                let header = schema.header(cells(record));
                let known = header.columns.iter().flatten().count();
                let score = (known, if known == 0 { record.len() } else { 0 });
                if best.as_ref().is_none_or(|(held, _)| score > *held) {
                    let dialect = Self {
                        separator,
                        titles: cells(record).collect(),
                        header,
                        header_line: record.line,
                        rows_before_data: row,
                        numbers: NumberStyle::new(None),
                        skipped_data: None,
                        units: Vec::new(),
                    };
                    best = Some((score, dialect));
                }
            }
        }
        best.map(|(_, dialect)| dialect)
    }

    fn sample(&mut self, head: &[u8], fields: &[Field]) {
        let numeric: Vec<usize> = (self.header.columns.iter().zip(fields))
            .filter_map(|(column, field)| Some(column.as_ref().filter(|_| field.is_number)?.index))
            .collect();
        let mut evidence = Evidence::default();
        let mut records = Records::new(head, self.separator);
        let first = self.rows_before_data;
        for row in 0..first + SAMPLE_ROWS {
            if !records.advance().unwrap_or(false) {
                break;
            }
            let cell = |index: usize| String::from_utf8_lossy(records.current().cell(index));
            let is_number = |&at: &usize| self.numbers.parse(records.current().cell(at)).is_ok();
            if row + 1 < first && (0..records.current().len()).filter(is_number).count() >= 3 {
                self.skipped_data.get_or_insert(records.current().line);
            }
            if row == first {
                self.take_units(numeric.iter().map(|&at| (at, bare_unit(&cell(at)))));
            }
            if row == first && self.rows_before_data > first {
                self.units = cells(records.current()).map(|it| bare_unit(&it)).collect();
                let late = self
                    .header
                    .columns
                    .iter_mut()
                    .zip(fields)
                    .filter(|(_, field)| field.is_late);
                for column in late.filter_map(|(column, _)| column.as_mut()) {
                    let unit = Some(bare_unit(&cell(column.index))).filter(|unit| is_unit(unit));
                    column.unit = column.unit.take().or(unit);
                }
            }
            if row >= first {
                numeric.iter().for_each(|&at| evidence.add(&cell(at)));
            }
        }
        self.numbers = evidence.style(self.separator);
    }

    /// Takes the row under the header as units if its number columns hold nothing else.
    fn take_units(&mut self, cells: impl Iterator<Item = (usize, String)>) {
        let mut units: Vec<_> = cells.filter(|(_, unit)| !unit.is_empty()).collect();
        let filled = units.len();
        units.retain(|(_, unit)| unit != "-");
        if filled == 0 || !units.iter().all(|(_, unit)| is_unit(unit)) {
            return;
        }
        self.rows_before_data += 1;
        for column in self.header.columns.iter_mut().flatten() {
            if let Some((_, unit)) = units.iter().find(|(index, _)| *index == column.index) {
                column.unit = Some(unit.clone());
            }
        }
    }
}
