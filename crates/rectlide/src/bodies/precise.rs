//! Stepping and the mover work in `f64` whatever the world stores, and round once at the end.

use super::Bodies;
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, widen};
use crate::shape::{Aabb, Obb, Rect};

#[inline(always)]
pub(crate) fn narrow<T: Scalar>(v: Vec2) -> Vec2<T> {
    Vec2::new(T::from_f64(v.x), T::from_f64(v.y))
}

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
            let length = if T::EPSILON.to_f64() > f64::EPSILON {
                axis.length()
            } else {
                1.0
            };
            Rect::Oriented(Obb {
                center: widen(obb.center),
                half: widen(obb.half) * length,
                axis: axis / length,
            })
        }
    }
}

/// Rounded outward.
#[inline(always)]
pub(crate) fn narrow_bounds<T: Scalar>(bounds: &Aabb) -> Aabb<T> {
    let (min, max) = (narrow(bounds.min), narrow(bounds.max));
    Aabb { min, max }.grown(T::ZERO)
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
}
