//! Where in a grid a body comes from.

/// A rectangle of a layer's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    /// The first column; an infinite map has negative ones.
    pub column: i32,
    /// The first row.
    pub row: i32,
    /// How many columns.
    pub columns: u32,
    /// How many rows.
    pub rows: u32,
}

impl Cells {
    pub(crate) fn one(at: [f64; 2]) -> Self {
        let [column, row] = at.map(|it| it.floor() as i32);
        Self {
            column,
            row,
            columns: 1,
            rows: 1,
        }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let span = |ranges: [(i32, u32); 2]| {
            let first = ranges[0].0.min(ranges[1].0);
            let [a, b] = ranges.map(|(start, count)| start.abs_diff(first).saturating_add(count));
            (first, a.max(b))
        };
        let (column, columns) = span([self, other].map(|it| (it.column, it.columns)));
        let (row, rows) = span([self, other].map(|it| (it.row, it.rows)));
        Self {
            column,
            row,
            columns,
            rows,
        }
    }
}
