//! A short cut for the commonest moves: through open space, and along one flat aligned surface,
//! which the corners of slopes may join.
//!
//! It answers only where the legs of `slide` would give the same answer.

use alloc::vec::Vec;

use super::nearby::Nearby;
use super::surfaces::{Support, Touched, common_length};
use super::{Move, MoveContact, Response};
use crate::bodies::{BodyKind, widen_shape};
use crate::error::Error;
use crate::math::{Lanes, Scalar, Vec2, narrow, widen};
use crate::pair::faces::TOUCH;
use crate::shape::{Obb, Rect, Shape};

/// A move at a lesser slope to a surface may not count as pressing on it.
const GRAZING: f64 = 1e-9;
/// The computed height of a corner is off by less than this share of its box's half extents.
const DOUBT: f64 = 8.0 * f64::EPSILON;

/// A move along a surface, and the face that it presses on.
struct Glide {
    offset: Vec2,
    support: Support,
}

/// The top or the bottom of a box. That of a turned one is a corner, and has no length.
struct Flat {
    face: f64,
    low: f64,
    high: f64,
    middle: f64,
    half: f64,
}

impl<T: Scalar> Nearby<'_, T> {
    /// Fills a blank move, if the short cut applies.
    #[inline(always)]
    pub fn glide(
        &self,
        way: Vec2,
        touched: &mut Vec<Touched>,
        moved: &mut Move<T>,
    ) -> Result<bool, Error> {
        let (bodies, rules) = (self.bodies, self.rules);
        if self.lists.found.is_empty() {
            let offset = way + Vec2::ZERO;
            moved.end_at(bodies.displaced(self.index, offset)?, offset);
            moved.limits.fill(rules, &[], None);
            return Ok(true);
        }
        if rules.up.x * rules.up.y != 0.0
            || rules.corner_correction > 0.0
            || !self.shoved.is_empty()
        {
            return Ok(false);
        }
        let mut glide = self.along_x(way, touched, |v| v);
        // Among slopes it seldom glides along a wall, and trying takes time.
        let is_turned = |it: &(u32, _)| bodies.shape(it.0).axis() != Vec2::X;
        if glide.is_none() && !(rules.up.x == 0.0 && self.lists.found.iter().any(is_turned)) {
            glide = self.along_x(way, touched, Vec2::swapped);
        }
        let Some(Glide { offset, support }) = glide else {
            return Ok(false);
        };
        moved.end_at(bodies.displaced(self.index, offset)?, offset);
        moved.meet(MoveContact {
            body: bodies.handle(support.index),
            response: Response::Slide,
            time: T::ZERO,
            normal: narrow(support.normal),
            position: narrow(self.shape.center()),
        });
        self.list_touching(touched, moved);
        let side = rules.side(support.normal);
        *moved.surface_mut(side) = self.surface(touched, side);
        let cling = (support.is_ground && rules.clings()).then_some(support.normal);
        moved.limits.fill(rules, &[support], cling);
        Ok(true)
    }

    /// A body's face as `view` shows it, if its height is known without rounding.
    #[inline(always)]
    fn flat(
        &self,
        index: u32,
        shape: Rect<T>,
        is_top: bool,
        view: impl Fn(Vec2) -> Vec2,
    ) -> Option<Flat> {
        if shape.axis() != Vec2::X {
            return None;
        }
        let shape = widen_shape(shape);
        let obb = shape.to_obb();
        let (center, half) = (view(obb.center), view(obb.half));
        let (face, low, high) = match shape {
            Rect::Aligned(aabb) => {
                let (min, max) = (view(aabb.min), view(aabb.max));
                (if is_top { max.y } else { min.y }, min.x, max.x)
            }
            Rect::Oriented(_) => {
                let rise = if is_top { half.y } else { -half.y };
                let face = center.y + rise;
                let is_exact = face - rise == center.y && face - center.y == rise;
                if !is_exact || self.bodies.is_outlined(index) {
                    return None;
                }
                (face, center.x - half.x, center.x + half.x)
            }
        };
        Some(Flat {
            face,
            low,
            high,
            middle: center.x,
            half: half.x,
        })
    }

    /// The corner of a turned box that points at `own`, and the gap to it. `None` if it may be past
    /// that face, or if a face beside it may be touched at either end of the way.
    #[inline(always)]
    fn peak(
        &self,
        obb: Obb<T>,
        own: &Flat,
        way: Vec2,
        view: impl Fn(Vec2) -> Vec2,
    ) -> Option<(Flat, f64)> {
        let (center, half, axis) = (view(widen(obb.center)), widen(obb.half), widen(obb.axis));
        let sense = 1f64.copysign(way.y);
        let [p, q] = [axis * half.x, axis.perp() * half.y].map(view);
        let gap = (center.y - own.face) * sense - (p.y.abs() + q.y.abs());
        let x = center.x - sense * (p.x * 1f64.copysign(p.y) + q.x * 1f64.copysign(q.y));
        let tilt = axis.x.abs().lesser(axis.y.abs());
        let from_sides = |x: f64| (own.high - x).abs().lesser((x - own.low).abs());
        let least = (from_sides(x).lesser(from_sides(x - way.x)) * tilt)
            .lesser(p.y.abs().lesser(q.y.abs()));
        let corner = Flat {
            face: own.face + gap * sense,
            low: x,
            high: x,
            middle: x,
            half: 0.0,
        };
        let is_outside = gap >= DOUBT * (half.x + half.y);
        (is_outside && least.greater(gap) > self.clearance).then_some((corner, gap))
    }

    /// The glide if, seen through `view`, every body is flush with the side that the move presses,
    /// or clear of it.
    #[inline(always)]
    fn along_x(
        &self,
        way: Vec2,
        touched: &mut Vec<Touched>,
        view: impl Fn(Vec2) -> Vec2,
    ) -> Option<Glide> {
        let (bodies, skin, way) = (self.bodies, self.skin, view(way));
        let upward = way.y > 0.0;
        let own = self.flat(self.index, bodies.shape(self.index), upward, &view)?;
        let side = own.face;
        let flush = 2.0 * skin.epsilon * side.abs();
        if way.y.abs() <= 2.0 * flush + GRAZING * way.x.abs() + skin.least {
            return None;
        }
        let offset = view(Vec2::new(way.x + 0.0, 0.0));
        let normal = view(Vec2::new(0.0, 1f64.copysign(way.y)));
        // Of the bodies that are more than a corner under the box, the first inserted is met.
        let (mut first, mut is_held_at_end) = (None, false);
        touched.clear();
        for &(index, response) in &self.lists.found {
            let traits = bodies.get(index);
            let (other, gap) = match bodies.shape(index) {
                Rect::Oriented(obb) if obb.axis != Vec2::X && !bodies.is_outlined(index) => {
                    self.peak(obb, &own, way, &view)?
                }
                shape => {
                    let other = self.flat(index, shape, !upward, &view)?;
                    let gap = (other.face - side) * 1f64.copysign(way.y);
                    (other, gap)
                }
            };
            let is_plain = response == Response::Slide
                && traits.one_way.is_none()
                && traits.kind != BodyKind::Kinematic;
            if is_plain && gap > self.clearance {
                continue;
            }
            if !is_plain || gap < 0.0 || gap > flush {
                return None;
            }
            let magnitude = |it: &Flat| it.low.abs().greater(it.high.abs());
            let touch = TOUCH
                * skin
                    .rounding(magnitude(&own) + magnitude(&other))
                    .greater(skin.least);
            let shared = |x: f64| (own.high - other.low + x).lesser(other.high - own.low - x);
            let has_blocked = first.is_none() && shared(0.0) > touch;
            first = first.or(has_blocked.then_some(index));
            is_held_at_end |= shared(way.x) > touch;
            if shared(way.x) > touch || (has_blocked && shared(way.x) >= -touch) {
                touched.push(Touched {
                    index,
                    normal,
                    travel: Vec2::ZERO,
                    side: self.rules.side(normal),
                    length: common_length(
                        [own.half, other.half],
                        other.middle - own.middle - way.x,
                    ),
                    relative: offset,
                    has_blocked,
                    is_round: false,
                });
            }
        }
        let support = Support {
            index: first.filter(|_| is_held_at_end)?,
            normal,
            travel: Vec2::ZERO,
            is_ground: self.rules.is_ground(normal),
        };
        Some(Glide { offset, support })
    }
}
