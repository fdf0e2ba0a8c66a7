//! The cells of a layout.

use rectlide::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Free,
    Blocked,
    /// Neither an obstacle nor a place to drive.
    #[cfg_attr(not(feature = "layouts"), expect(dead_code))]
    Unknown,
}

/// The cells of a layout.
///
/// The cell in column `c` and row `r` covers `origin + [c, c + 1] x [r, r + 1] * cell`.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) columns: usize,
    pub(crate) cell: f64,
    pub(crate) origin: Vec2,
    pub(crate) cells: Vec<Cell>,
}

impl Grid {
    /// The number of cells along x.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of cells along y.
    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns).unwrap_or(0)
    }

    /// The side of a cell.
    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// The minimum corner of the first cell.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Whether the cell is known to be free. Nothing outside the grid is.
    pub fn is_free(&self, column: usize, row: usize) -> bool {
        column < self.columns
            && row < self.rows()
            && self.cells[row * self.columns + column] == Cell::Free
    }
}
