//! Scene files in CSV.

use std::borrow::Cow;

use super::builder::Builder;
use super::columns::{Columns, FIELDS};
use super::record::{Cells, Parsed};
use crate::table::{Column, Row, Table};
use crate::text::Stream;
use crate::{Error, ReadOptions, Result, Scene};

pub(crate) fn read(name: &str, source: Stream, options: &ReadOptions) -> Result<Scene> {
    let mut table = Table::open(name, source, &FIELDS, options.decimal)?;
    let columns = Columns::new(table.columns().to_vec(), table.titles())
        .map_err(|e| table.header_error(e))?;
    let mut builder = Builder::new(name, options);
    table.map_rows(
        |row| Parsed::new(name, &columns, &row, options),
        |row, parsed| builder.add(&columns, &row, parsed),
    )?;
    let mut scene = builder.finish()?;
    scene.warnings.extend(table.warnings());
    Ok(scene)
}

/// Refuses too many rows, without storing any. Other faults are left to [`read`], to keep their order.
pub(crate) fn count(name: &str, source: Stream, options: &ReadOptions) -> Result<()> {
    let mut table = Table::open(name, source, &FIELDS, options.decimal)?;
    let mut rows = 0;
    while let Ok(Some(_)) = table.next_row() {
        rows += 1;
        options.check_boxes(name, rows)?;
    }
    Ok(())
}

impl Cells for Row<'_> {
    fn line(&self) -> u64 {
        Row::line(self)
    }

    fn is_empty(&self, column: &Column) -> bool {
        Row::is_empty(self, column)
    }

    fn text(&self, column: &Column) -> Result<Cow<'_, str>> {
        Row::text(self, column)
    }

    fn any_text(&self, column: &Column) -> Cow<'_, str> {
        Row::text(self, column).unwrap_or_else(|_| String::from_utf8_lossy(self.bytes(column)))
    }

    #[inline(always)]
    fn number(&self, column: &Column) -> Result<f64> {
        Row::number(self, column)
    }

    fn error(&self, column: &Column, message: &str) -> Error {
        Row::error(self, column, message)
    }
}
