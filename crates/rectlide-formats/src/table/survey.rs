//! A look at a table's other columns and first rows, for a reader that chooses by contents.

use super::records::Records;
use super::unit::is_unit;
use super::{Column, Decimal, NumberStyle, Row, Schema, Table};

impl Table<'_> {
    /// Every column that `schema` knows, with the index of its field.
    pub fn known_columns(&self, schema: &Schema) -> Vec<(usize, Column)> {
        let titles = self.titles().iter().enumerate();
        let mut found =
            Vec::from_iter(titles.filter_map(|(index, title)| schema.column(index, title)));
        for (_, column) in &mut found {
            let stated = self
                .dialect
                .units
                .get(column.index)
                .filter(|it| is_unit(it));
            column.unit = stated.cloned().or(column.unit.take());
        }
        found
    }

    /// What `read` makes of the first rows: at most `limit`, and a megabyte.
    pub fn survey<T>(&self, limit: usize, read: impl Fn(Row) -> T) -> Vec<T> {
        let (mut records, mut found) = (
            Records::new(&*self.head, self.dialect.separator),
            Vec::new(),
        );
        let mut skip = self.dialect.rows_before_data;
        while found.len() < limit && records.advance().unwrap_or(false) {
            match skip.checked_sub(1) {
                Some(left) => skip = left,
                None => found.push(read(Row {
                    file: &self.file,
                    record: records.current(),
                    numbers: self.dialect.numbers,
                })),
            }
        }
        if self.head.len() == crate::text::HEAD_BYTES && found.len() < limit {
            // It may be cut short.
            found.pop();
        }
        found
    }

    /// For a format that fixes its decimal mark.
    pub fn set_decimal(&mut self, mark: Decimal) {
        self.dialect.numbers = NumberStyle::new(Some(mark));
    }
}

impl Row<'_> {
    /// Whether the row has nothing after its first cell.
    pub fn has_one_cell(&self) -> bool {
        self.record.is_empty_from(1)
    }
}
