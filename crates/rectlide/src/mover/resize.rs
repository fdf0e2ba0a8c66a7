//! A new size for a body, with one face kept in place.

use super::nearby::Nearby;
use super::{MoveOptions, Mover};
use crate::bodies::{Bodies, Face, widen_shape};
use crate::error::{Error, check_size};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::pair::faces::TOUCH;
use crate::shape::{Aabb, Obb, Rect, Shape};

/// New bounds along one axis. `side` is -1 to keep the least, 1 the greatest, and 0 the middle.
fn stretched<T: Scalar>([min, max]: [T; 2], size: T, side: T) -> [T; 2] {
    match side {
        _ if max - min == size => [min, max],
        _ if side < T::ZERO => [min, min + size],
        _ if side > T::ZERO => [max - size, max],
        _ => [-T::HALF, T::HALF].map(|half| (min + max) * T::HALF + size * half),
    }
}

fn anchored<T: Scalar>(shape: Rect<T>, size: Vec2<T>, anchor: Face) -> Result<Rect<T>, Error> {
    let side = anchor.outward(Vec2::<T>::X);
    match shape {
        Rect::Aligned(Aabb { min, max }) => {
            let [min_x, max_x] = stretched([min.x, max.x], size.x, side.x);
            let [min_y, max_y] = stretched([min.y, max.y], size.y, side.y);
            Aabb::new([min_x, min_y], [max_x, max_y]).map(Rect::Aligned)
        }
        Rect::Oriented(obb) => {
            let growth = widen(side.abs()).dot(widen(size) * 0.5 - widen(obb.half));
            let center = widen(obb.center) - anchor.outward(widen(obb.axis)) * growth;
            Obb::from_axis(narrow(center), size, obb.axis).map(Rect::Oriented)
        }
    }
}

impl<T: Scalar> Mover<T> {
    /// The body's new shape, unless it would go deeper into a solid.
    pub fn resized(
        &mut self,
        bodies: &Bodies<T>,
        index: u32,
        size: Vec2<T>,
        anchor: Face,
    ) -> Result<Option<Rect<T>>, Error> {
        let old = bodies.shape(index);
        let shape = bodies.framed(index, anchored(old, check_size(size)?, anchor)?)?;
        let rules = MoveOptions::<T>::default().rules()?;
        let mut nearby = Nearby::new(bodies, (index, shape), &rules, None, &mut self.lists);
        nearby.cover(Aabb::point(Vec2::ZERO));
        let has_room = (0..nearby.lists.obstacles.len()).all(|at| {
            let now = nearby.lists.obstacles[at];
            let other = (now.index, widen_shape(bodies.shape(now.index)));
            let before = nearby.obstacle(widen_shape(old), other, now.response);
            let [then, face] =
                [&before, &now].map(|it| it.barrier(&nearby.lists.outlined).nearest(Vec2::ZERO));
            let is_deeper = face.depth > then.depth.at_least(0.0) + TOUCH * face.skin;
            let is_shrinking = shape.size().max(old.size()) == old.size();
            is_shrinking && !bodies.is_outlined(index) || !(is_deeper && before.blocks(&then))
        });
        Ok(has_room.then_some(shape))
    }
}
