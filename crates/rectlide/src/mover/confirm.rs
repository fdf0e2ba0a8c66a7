//! Rounds the end of a move to a pose that the exact test finds free.

use super::nearby::{Nearby, Obstacle};
use crate::bodies::{widen_outline, widen_shape};
use crate::error::Error;
use crate::math::{Bound, Scalar, Vec2, widen};
use crate::pair::faces::TOUCH;
use crate::pair::frame::Frame;
use crate::pair::{contact, overlaps};
use crate::response::planes::{Plane, nearest_allowed};
use crate::shape::{Aabb, FigureRef, Rect};

/// Each try at the exact test aims twice as far out as the one before.
const MAX_NUDGES: u32 = 10;
const MAX_OVERLAPS: usize = 8;

/// The depth of two widened boxes, unless the rounding of that and of the test could set its sign.
#[inline(always)]
fn clear_depth(a: Rect, b: Rect) -> Option<f64> {
    let frame = Frame::new(a, b);
    let depth = frame.least_depth();
    (depth.abs() > 4.0 * frame.error_bound()).then_some(depth)
}

impl<T: Scalar> Nearby<'_, T> {
    /// An obstacle as it will be stored at `time`. Within a phase, a turning one is not known exactly.
    fn stored_at(&self, obstacle: &Obstacle, time: f64) -> Result<Option<Rect<T>>, Error> {
        let (index, time) = (obstacle.index, time.at_most(self.clock.stop));
        let (body, turn) = (self.bodies.get(index), self.turn_of(index));
        if !self.is_foreseen(index) {
            return Ok(Some(self.stored(index)));
        }
        let travel = widen(body.velocity) * self.rules.dt;
        let is_known = turn * time == 0.0 || time == self.clock.to;
        is_known
            .then(|| self.bodies.advanced(index, travel * time, turn * time))
            .transpose()
    }

    /// How deep the body is in another, if the exact test finds that it is.
    #[inline]
    fn overlap(&self, shape: Rect<T>, obstacle: &Obstacle, other: Rect<T>) -> Option<f64> {
        let index = obstacle.index;
        if self.bodies.is_outlined(index) || self.bodies.is_outlined(self.index) {
            return self.outlined_overlap(shape, (index, other));
        }
        let a = widen_shape(shape);
        // Flush `f32` boxes are always a close call in `f32`, and seldom in `f64`.
        let is_narrow = T::EPSILON.to_f64() > f64::EPSILON;
        let is_turned = matches!(other, Rect::Oriented(obb) if !obb.is_aligned());
        let widened = || match self.is_foreseen(index) {
            true => widen_shape(other),
            false => obstacle.frame.into(),
        };
        if is_narrow
            && is_turned
            && let Some(depth) = clear_depth(a, widened())
        {
            return (depth > 0.0).then_some(depth);
        }
        overlaps(&shape, &other)
            .then(|| contact(&a, &widen_shape(other)).map_or(0.0, |it| it.depth))
    }

    #[inline(never)]
    fn outlined_overlap(&self, shape: Rect<T>, (index, other): (u32, Rect<T>)) -> Option<f64> {
        let (own, its) = (self.bodies.outline(self.index), self.bodies.outline(index));
        overlaps(&FigureRef::new(shape, own), &FigureRef::new(other, its)).then(|| {
            let (own, its) = (widen_outline(own), widen_outline(its));
            let (a, b) = (
                FigureRef::new(widen_shape(shape), &own),
                FigureRef::new(widen_shape(other), &its),
            );
            contact(&a, &b).map_or(0.0, |it| it.depth)
        })
    }

    /// Whether a platform would be inside the body at `time`, if that stayed where it began.
    #[cold]
    pub fn is_overrun(&self, time: f64) -> bool {
        self.barriers().any(|(obstacle, barrier)| {
            let face = barrier.nearest(obstacle.relative(Vec2::ZERO, time));
            obstacle.travel != Vec2::ZERO
                && face.depth > TOUCH * face.skin
                && obstacle.blocks(&face)
        })
    }

    /// A pose within rounding of `at` that, as stored, overlaps no solid by the exact test.
    pub fn confirmed(&mut self, mut at: Vec2, time: f64) -> Result<Option<(Vec2, Rect<T>)>, Error> {
        let aim = at;
        // What each overlap so far asks of the nudge. In a wedge, two have to be met at once.
        let (mut planes, mut count) = ([Plane::default(); MAX_OVERLAPS], 0);
        for nudge in 0..MAX_NUDGES {
            self.cover(Aabb::point(at));
            let shape = self.bodies.displaced(self.index, at)?;
            let (known, mut is_free) = (count, true);
            for (obstacle, barrier) in self.barriers() {
                let face = barrier.nearest(obstacle.relative(at, time));
                if !face.is_touched() || !obstacle.blocks(&face) {
                    continue;
                }
                let other = self.stored_at(obstacle, time)?;
                let Some(depth) = other.and_then(|it| self.overlap(shape, obstacle, it)) else {
                    continue;
                };
                if face.depth > 4.0 * TOUCH * face.skin {
                    return Ok(None);
                }
                // The first try moves by the depth alone, which fits a box exactly into its slot.
                let bounds = shape.loose_bounds();
                let magnitudes = widen(bounds.min.abs().max(bounds.max.abs())) + at.abs();
                let rounding = T::EPSILON.to_f64() * face.normal.abs().dot(magnitudes);
                let extra = rounding * f64::from((1 << nudge) - 1) / 4.0;
                let (normal, limit) = (face.normal, face.normal.dot(at - aim) - depth - extra);
                match planes[..count]
                    .iter_mut()
                    .find(|plane| plane.normal == normal)
                {
                    Some(plane) => plane.limit = plane.limit.at_most(limit),
                    None if count < MAX_OVERLAPS => {
                        (planes[count], count) = (Plane { normal, limit }, count + 1)
                    }
                    None => {}
                }
                is_free = false;
            }
            if is_free {
                return Ok(Some((at, shape)));
            }
            at = aim
                + nearest_allowed(Vec2::ZERO, &planes[..count]).unwrap_or_else(|conflict| {
                    // An exact slot: forget the side that was overshot.
                    planes.copy_within(known..count, 0);
                    count -= known;
                    nearest_allowed(Vec2::ZERO, &planes[..count]).unwrap_or(conflict.velocity)
                });
        }
        Ok(None)
    }
}
