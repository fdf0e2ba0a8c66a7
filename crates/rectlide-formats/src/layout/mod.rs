//! Floor plans given as grids of free and blocked cells.

pub(crate) mod moving_ai;
pub(crate) mod ros;

use rectlide::{Aabb, Obb, Rect, Vec2};

use crate::merge::{Block, Merger};
use crate::read::Source;
use crate::{Attributes, Error, Result, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cell {
    Free,
    Blocked,
    /// Neither an obstacle nor a place to drive.
    Unknown,
}

/// The cells of a layout.
///
/// The cell in column `c` and row `r` covers `origin + [c, c + 1] x [r, r + 1] * cell`.
#[derive(Clone, Debug)]
pub struct Grid {
    columns: usize,
    cell: f64,
    origin: Vec2,
    cells: Vec<Cell>,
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

    /// The blocked cells as walls. A grid turned by `yaw` about its origin is not kept.
    fn into_scene(self, yaw: f64, source: &Source) -> Result<Scene> {
        let mut merger = Merger::new(source.options.merge);
        for (index, &cell) in self.cells.iter().enumerate() {
            if cell == Cell::Blocked {
                let min = [index % self.columns, index / self.columns].map(|it| it as f64);
                merger.push(Block {
                    min,
                    max: min.map(|edge| edge + 1.0),
                    one_way: None,
                });
                source.options.check_boxes(source.name, merger.len())?;
            }
        }
        let mut scene = Scene::default();
        for (index, block) in merger.finish().iter().enumerate() {
            let shape = self.shape(block, yaw);
            let shape = shape.map_err(|error| Error::new(source.name, error))?;
            scene.push(
                &format!("wall/{}", index + 1),
                shape,
                Attributes::wall(None),
            );
        }
        scene.grid = (yaw == 0.0).then_some(self);
        Ok(scene)
    }

    fn shape(&self, block: &Block, yaw: f64) -> Result<Rect, rectlide::Error> {
        let [min, max] = [block.min, block.max].map(|corner| Vec2::from(corner) * self.cell);
        if yaw == 0.0 {
            return Aabb::new(self.origin + min, self.origin + max).map(Rect::from);
        }
        let center = ((min + max) * 0.5).rotated(Vec2::from_angle(yaw));
        Obb::new(self.origin + center, max - min, yaw).map(Rect::from)
    }
}
