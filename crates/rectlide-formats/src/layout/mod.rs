//! Floor plans given as grids of free and blocked cells.

pub(crate) mod moving_ai;
#[cfg(feature = "layouts")]
pub(crate) mod ros;

use rectlide::{Aabb, Obb, Rect, Vec2};

use crate::grid::{Cell, Grid};
use crate::merge::{Block, Merger};
use crate::source::Source;
use crate::{Attributes, Error, Result, Scene};

impl Grid {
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
                    cells: Default::default(),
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
