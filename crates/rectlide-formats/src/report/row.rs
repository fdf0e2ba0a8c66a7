//! One row, spelled for each format.

use super::{Column, Format, Value};

/// Takes the values of one row, in the order of its columns.
pub struct Row<'a> {
    format: Format,
    columns: &'a [Column],
    /// For a table: how wide each column has had to be so far.
    widths: &'a mut [usize],
    out: &'a mut String,
    filled: usize,
}

/// One long id should not push every row's other columns off the screen.
const WIDEST_PADDING: usize = 48;

/// Only the command line writes tables, so other programs are spared the data on wide letters.
fn width_of(cell: &str) -> usize {
    #[cfg(feature = "reports")]
    return unicode_width::UnicodeWidthStr::width(cell);
    #[cfg(not(feature = "reports"))]
    cell.chars().count()
}

impl<'a> Row<'a> {
    /// Appends to `out` the row that `fill` gives, without a line end.
    pub(super) fn write(
        format: Format,
        columns: &'a [Column],
        widths: &'a mut [usize],
        out: &'a mut String,
        fill: &mut dyn FnMut(&mut Row),
    ) {
        if format == Format::Json {
            out.push('{');
        }
        let mut row = Self {
            format,
            columns,
            widths,
            out,
            filled: 0,
        };
        fill(&mut row);
        while row.filled < columns.len() {
            row.put(Value::Absent);
        }
        match format {
            Format::Json => row.out.push('}'),
            Format::Table => row.out.truncate(row.out.trim_end_matches(' ').len()),
            Format::Csv => {}
        }
    }

    /// Fills the next column. Columns left unfilled are [`Value::Absent`].
    pub fn put(&mut self, value: Value) -> &mut Self {
        let column = self.columns[self.filled];
        match self.format {
            Format::Csv => {
                if self.filled > 0 {
                    self.out.push(',');
                }
                value.push_csv(self.out, column);
            }
            Format::Json if matches!(value, Value::Absent) => {}
            Format::Json => {
                let comma = if self.out.ends_with('{') { "" } else { ", " };
                self.out.extend([comma, "\"", column.name(), "\": "]);
                value.push_json(self.out);
            }
            Format::Table => {
                let cell = value.readable();
                let width = &mut self.widths[self.filled];
                *width = width_of(&cell).min(WIDEST_PADDING).max(*width);
                self.out.push_str(&cell);
                let padding = width.saturating_sub(width_of(&cell)) + 2;
                self.out.extend(std::iter::repeat_n(' ', padding));
            }
        }
        self.filled += 1;
        self
    }

    /// Fills the next column with text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.put(Value::Text(text))
    }

    /// Fills the next column with a number.
    pub fn number(&mut self, number: f64) -> &mut Self {
        self.put(Value::Number(number))
    }

    /// Fills the next column with a vector.
    pub fn vector(&mut self, vector: impl Into<[f64; 2]>) -> &mut Self {
        self.put(Value::Vector(vector.into()))
    }
}
