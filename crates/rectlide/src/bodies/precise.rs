//! Stepping and the mover work in `f64` whatever the world stores, and round once at the end.

use super::{Bodies, BodyKind};
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, narrow, widen};
use crate::shape::{Aabb, Obb, Outline, Rect, Shape, unit_axis};

#[inline(always)]
pub(crate) fn widen_shape<T: Scalar>(shape: Rect<T>) -> Rect {
    match shape {
        Rect::Aligned(aabb) => Rect::Aligned(Aabb {
            min: widen(aabb.min),
            max: widen(aabb.max),
        }),
        Rect::Oriented(obb) => {
            // An `f32` axis is a unit vector only to `f32` precision.
            let axis = widen(obb.axis);
            let (center, half) = (widen(obb.center), widen(obb.half));
            if T::EPSILON.to_f64() == f64::EPSILON || axis.dot(axis) == 1.0 {
                return Rect::Oriented(Obb { center, half, axis });
            }
            let length = axis.length();
            Rect::Oriented(Obb {
                center,
                half: half * length,
                axis: axis / length,
            })
        }
    }
}

pub(crate) fn widen_outline<T: Scalar>(outline: &Outline<T>) -> Outline {
    match outline {
        Outline::Full => Outline::Full,
        Outline::Round => Outline::Round,
        Outline::Hull(hull) => Outline::Hull(hull.widened()),
    }
}

impl<T: Scalar> Bodies<T> {
    /// A body's shape after a move, rounded once.
    #[inline]
    pub fn displaced(&self, index: u32, by: Vec2) -> Result<Rect<T>, Error> {
        match self.shape(index) {
            Rect::Aligned(aabb) => {
                let min = narrow(widen(aabb.min) + by);
                let max = min + self.poses[index as usize].size();
                // An axis with no move keeps its bounds bit for bit.
                let max_x = if by.x == 0.0 { aabb.max.x } else { max.x };
                let max_y = if by.y == 0.0 { aabb.max.y } else { max.y };
                Aabb::new(min, [max_x, max_y]).map(Rect::Aligned)
            }
            Rect::Oriented(obb) => {
                let center = check_vector("center", narrow::<T>(widen(obb.center) + by))?;
                Ok(Rect::Oriented(Obb { center, ..obb }))
            }
        }
    }

    /// A body's shape after a move and a turn about its centre.
    pub fn advanced(&self, index: u32, by: Vec2, radians: f64) -> Result<Rect<T>, Error> {
        let shape = self.displaced(index, by)?;
        if radians == 0.0 {
            return Ok(shape);
        }
        turned(
            shape,
            widen(shape.axis()).rotated(Vec2::from_angle(radians)),
        )
    }

    /// The centre and the half extents that a body keeps as it moves, and its axis.
    pub fn frame(&self, index: u32) -> Obb {
        let mut frame = widen_shape(self.shape(index)).to_obb();
        if let Rect::Aligned(Aabb { min, max }) = self.shape(index) {
            // Bounds that were rounded from the given size stand for that size.
            let size = self.poses[index as usize].size();
            let own = |min: T, max: T, size: T, half: f64| match min + size == max {
                true if self.get(index).kind == BodyKind::Dynamic => 0.5 * size.to_f64(),
                _ => half,
            };
            frame.half.x = own(min.x, max.x, size.x, frame.half.x);
            frame.half.y = own(min.y, max.y, size.y, frame.half.y);
        }
        frame
    }

    /// Stores where a step has taken a body from the centre `from`, and its axis if it turns.
    /// The tree is stale until [`sync`](Self::sync).
    #[inline(always)]
    pub fn store(
        &mut self,
        index: u32,
        [from, to]: [Vec2; 2],
        axis: Option<Vec2>,
    ) -> Result<(), Error> {
        let pose = &mut self.poses[index as usize];
        let (size, center) = (pose.size(), check_vector("center", narrow::<T>(to))?);
        let mut shape = match pose.shape() {
            Rect::Oriented(obb) => Rect::Oriented(Obb { center, ..obb }),
            Rect::Aligned(Aabb { mut min, mut max }) => {
                // An axis with no move keeps its bounds bit for bit.
                let corner = narrow::<T>(to - widen(size) * 0.5);
                if to.x != from.x {
                    (min.x, max.x) = (corner.x, corner.x + size.x);
                }
                if to.y != from.y {
                    (min.y, max.y) = (corner.y, corner.y + size.y);
                }
                Rect::Aligned(Aabb::new(min, max)?)
            }
        };
        if let Some(axis) = axis {
            shape = turned(shape, axis)?;
        }
        pose.set(shape, size);
        Ok(())
    }
}

fn turned<T: Scalar>(shape: Rect<T>, axis: Vec2) -> Result<Rect<T>, Error> {
    let axis = unit_axis(narrow(axis / axis.length()))?;
    Ok(Rect::Oriented(Obb {
        axis,
        ..shape.to_obb()
    }))
}
