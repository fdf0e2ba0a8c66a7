//! Results as an aligned table, CSV or JSON.
//!
//! ```
//! use rectlide_formats::report::{Column, Format, Report};
//!
//! let mut out = Vec::new();
//! let mut report = Report::new(&mut out, Format::Csv);
//! report.list("hits", &[Column::Plain("id"), Column::Vector("point")], 1, |_, row| {
//!     row.text("=a").vector([1.0, 2.5]);
//! })?;
//! report.finish()?;
//! assert_eq!(out, b"id,point_x,point_y\n'=a,1,2.5\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod row;
mod value;

use std::io::{self, Write};

#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub use row::Row;
pub use value::{Column, Value};

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned and rounded, for people.
    Table,
    /// The first list alone, since a CSV file has one header; without a list, the fields.
    Csv,
    /// One object with `"version": 1`.
    Json,
}

/// Rows that one thread spells at a time. The first such block also sizes a table's columns.
const BLOCK_ROWS: usize = 1024;
/// Blocks that each thread spells between one write and the next.
#[cfg(feature = "parallel")]
const BLOCKS_PER_THREAD: usize = 8;

/// Spells a block of rows, given the widths of a table's columns.
type Spell<'a> = dyn Fn(usize, &mut [usize], &mut String) + Sync + 'a;

/// A result made of named fields and lists, written as it is given.
pub struct Report<'a> {
    out: &'a mut dyn Write,
    format: Format,
    started: bool,
    /// CSV names and values, held until it is known that no list follows.
    csv_fields: Vec<[String; 2]>,
}

impl<'a> Report<'a> {
    /// Starts a report. Nothing is written yet.
    pub fn new(out: &'a mut dyn Write, format: Format) -> Self {
        Self {
            out,
            format,
            started: false,
            csv_fields: Vec::new(),
        }
    }

    /// The format being written.
    pub fn format(&self) -> Format {
        self.format
    }

    fn start_json(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.started, true) {
            self.out.write_all(b"{\n  \"version\": 1")?;
        }
        Ok(())
    }

    /// A single named value that fits one CSV cell.
    pub fn field(&mut self, name: &'static str, value: Value) -> io::Result<()> {
        let mut text = String::new();
        match self.format {
            Format::Table => {
                self.note(&format!("{}: {}", name.replace('_', " "), value.readable()))
            }
            Format::Csv => {
                value.push_csv(&mut text, Column::Plain(name));
                self.csv_fields.push([name.to_owned(), text]);
                Ok(())
            }
            Format::Json => {
                self.start_json()?;
                value.push_json(&mut text);
                write!(self.out, ",\n  \"{name}\": {text}")
            }
        }
    }

    /// A line of our own words, in the table format only.
    pub fn note(&mut self, line: &str) -> io::Result<()> {
        if self.format == Format::Table {
            self.started = true;
            writeln!(self.out, "{line}")?;
        }
        Ok(())
    }

    /// A list of `len` rows. `fill` is called with each index, on several threads and perhaps
    /// twice, so rows need not be stored. An empty list leaves no trace in a table.
    pub fn list(
        &mut self,
        name: &str,
        columns: &[Column],
        len: usize,
        fill: impl Fn(usize, &mut Row) + Sync,
    ) -> io::Result<()> {
        self.gathered_list(
            name,
            columns,
            len,
            |index| index,
            |&index, row| fill(index, row),
        )
    }

    /// As [`Report::list`], for rows whose data is scattered in memory. `gather` runs for a block of
    /// rows before any is spelled, so that the cache misses overlap.
    pub fn gathered_list<T>(
        &mut self,
        name: &str,
        columns: &[Column],
        len: usize,
        gather: impl Fn(usize) -> T + Sync,
        fill: impl Fn(&T, &mut Row) + Sync,
    ) -> io::Result<()> {
        let format = self.format;
        let spell = |block: usize, widths: &mut [usize], text: &mut String| {
            text.clear();
            let indices = block * BLOCK_ROWS..len.min((block + 1) * BLOCK_ROWS);
            let items: Vec<T> = indices.clone().map(&gather).collect();
            for (index, item) in indices.zip(&items) {
                if format == Format::Json {
                    text.push_str(if index == 0 { "\n    " } else { ",\n    " });
                }
                Row::write(format, columns, widths, text, &mut |row| fill(item, row));
                if format != Format::Json {
                    text.push('\n');
                }
            }
        };
        self.write_list(name, columns, len, &spell)
    }

    fn write_list(
        &mut self,
        name: &str,
        columns: &[Column],
        len: usize,
        spell: &Spell,
    ) -> io::Result<()> {
        let (format, mut widths) = (self.format, vec![0; columns.len()]);
        match format {
            Format::Table if len == 0 => return Ok(()),
            Format::Table => {
                spell(0, &mut widths, &mut String::new());
                let mut header = String::from(if self.started { "\n" } else { "" });
                Row::write(format, columns, &mut widths, &mut header, &mut |row| {
                    for column in columns {
                        row.text(column.name());
                    }
                });
                self.note(&header)?;
            }
            Format::Csv if self.started => return Ok(()),
            Format::Csv => {
                self.started = true;
                write_csv_header(self.out, columns)?;
            }
            Format::Json => {
                self.start_json()?;
                write!(self.out, ",\n  \"{name}\": [")?;
            }
        }
        write_blocks(self.out, len.div_ceil(BLOCK_ROWS), |block, text| {
            spell(block, &mut widths.clone(), text);
        })?;
        if format == Format::Json {
            self.out.write_all(if len == 0 { b"]" } else { b"\n  ]" })?;
        }
        Ok(())
    }

    /// Ends the report and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        match self.format {
            Format::Json => {
                self.start_json()?;
                self.out.write_all(b"\n}\n")?;
            }
            Format::Csv if !self.started => {
                for line in 0..2 {
                    let cells: Vec<&str> = self.csv_fields.iter().map(|f| &*f[line]).collect();
                    writeln!(self.out, "{}", cells.join(","))?;
                }
            }
            Format::Csv | Format::Table => {}
        }
        self.out.flush()
    }
}

#[cfg(not(feature = "parallel"))]
fn write_blocks(
    out: &mut dyn Write,
    count: usize,
    spell: impl Fn(usize, &mut String),
) -> io::Result<()> {
    let mut text = String::new();
    (0..count).try_for_each(|block| {
        spell(block, &mut text);
        out.write_all(text.as_bytes())
    })
}

/// Writes blocks in order, while the other threads spell the next ones.
#[cfg(feature = "parallel")]
fn write_blocks(
    out: &mut dyn Write,
    count: usize,
    spell: impl Fn(usize, &mut String) + Sync,
) -> io::Result<()> {
    let batch = count.clamp(1, BLOCKS_PER_THREAD * rayon::current_num_threads());
    let [mut ready, mut next] = [(); 2].map(|()| vec![String::new(); batch]);
    for first in (0..count + batch).step_by(batch) {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let texts = next.par_iter_mut().enumerate();
                texts.for_each(|(offset, text)| spell(first + offset, text));
            });
            (ready.iter()).try_for_each(|text| out.write_all(text.as_bytes()))
        })?;
        std::mem::swap(&mut ready, &mut next);
    }
    Ok(())
}

fn write_csv_header(out: &mut dyn Write, columns: &[Column]) -> io::Result<()> {
    let names: Vec<String> = columns.iter().map(|column| column.csv_header()).collect();
    writeln!(out, "{}", names.join(","))
}

/// CSV whose rows arrive one at a time, such as a log. Give it a buffered writer.
pub struct CsvWriter<'a, W> {
    out: W,
    columns: &'a [Column],
    line: String,
}

impl<'a, W: Write> CsvWriter<'a, W> {
    /// Writes the header.
    pub fn new(mut out: W, columns: &'a [Column]) -> io::Result<Self> {
        write_csv_header(&mut out, columns)?;
        let line = String::new();
        Ok(Self { out, columns, line })
    }

    /// Writes the row that `fill` gives.
    pub fn row(&mut self, fill: impl FnOnce(&mut Row)) -> io::Result<()> {
        self.line.clear();
        let mut fill = Some(fill);
        let once = &mut |row: &mut Row| fill.take().map_or((), |fill| fill(row));
        Row::write(Format::Csv, self.columns, &mut [], &mut self.line, once);
        self.line.push('\n');
        self.out.write_all(self.line.as_bytes())
    }

    /// The writer, not flushed.
    pub fn into_inner(self) -> W {
        self.out
    }
}
