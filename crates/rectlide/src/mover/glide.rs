//! A short cut for the commonest moves: through open space, and along one flat aligned surface.
//!
//! It answers only where the legs of `slide` would give the same answer.

use alloc::vec::Vec;

use super::limits::Limits;
use super::nearby::Nearby;
use super::slide::Faced;
use super::surfaces::{Support, Touched};
use super::{Move, MoveContact, Response, Touching};
use crate::bodies::{BodyKind, widen_shape};
use crate::error::Error;
use crate::math::{Lanes, Scalar, Vec2, narrow};
use crate::pair::faces::TOUCH;
use crate::shape::{Aabb, Rect, Shape};

impl<T: Scalar> Nearby<'_, T> {
    /// The move's offset. What it presses on and touches is left in `faced`.
    #[inline(always)]
    pub fn glide(&self, way: Vec2, faced: &mut Faced) -> Option<Vec2> {
        faced.touched.clear();
        if self.lists.found.is_empty() {
            return Some(way + Vec2::ZERO);
        }
        let rules = self.rules;
        if rules.up.x * rules.up.y != 0.0
            || rules.corner_correction > 0.0
            || !self.shoved.is_empty()
        {
            return None;
        }
        (self.along_x(way, faced, |v| v)).or_else(|| self.along_x(way, faced, Vec2::swapped))
    }

    #[inline(always)]
    pub fn finish_glide(
        &self,
        offset: Vec2,
        faced: &Faced,
        contacts: Vec<MoveContact<T>>,
        touching: Vec<Touching<T>>,
    ) -> Result<Move<T>, Error> {
        let shape = self.bodies.displaced(self.index, offset)?;
        let mut moved = Move::new(shape, narrow(offset), contacts, touching);
        let mut cling = None;
        if let Some(support) = faced.supports.first() {
            moved.contacts.push(MoveContact {
                body: self.bodies.handle(support.index),
                response: Response::Slide,
                time: T::ZERO,
                normal: narrow(support.normal),
                position: narrow(self.shape.center()),
            });
            self.describe(&faced.touched, &mut moved);
            cling = (support.is_ground && self.rules.clings()).then_some(support.normal);
        }
        moved.limits = Limits::new(self.rules, &faced.supports, cling);
        Ok(moved)
    }

    /// The glide if, seen through `view`, every body is flush with the side that the move presses.
    #[inline(always)]
    fn along_x(&self, way: Vec2, faced: &mut Faced, view: impl Fn(Vec2) -> Vec2) -> Option<Vec2> {
        let (bodies, skin, way) = (self.bodies, self.skin, view(way));
        let seen = |shape| match shape {
            Rect::Aligned(Aabb { min, max }) => Some(Aabb {
                min: view(min),
                max: view(max),
            }),
            Rect::Oriented(_) => None,
        };
        let own = seen(self.shape)?;
        let side = if way.y > 0.0 { own.max.y } else { own.min.y };
        let flush = 2.0 * skin.epsilon * side.abs();
        if way.y.abs() <= 2.0 * flush + 1e-9 * way.x.abs() + skin.least {
            return None;
        }
        let offset = view(Vec2::new(way.x + 0.0, 0.0));
        let normal = view(Vec2::new(0.0, 1f64.copysign(way.y)));
        // Of the bodies that are more than a corner under the box, the first inserted is met.
        let (mut first, mut is_held_at_end) = (None, false);
        faced.touched.clear();
        for &(index, response) in &self.lists.found {
            let (traits, shape) = (bodies.get(index), widen_shape(bodies.shape(index)));
            let other = seen(shape)?;
            let gap = if way.y > 0.0 {
                other.min.y - side
            } else {
                side - other.max.y
            };
            let is_plain = response == Response::Slide
                && traits.one_way.is_none()
                && traits.kind != BodyKind::Kinematic;
            if !is_plain || gap < 0.0 || gap > flush {
                return None;
            }
            let magnitude = |aabb: &Aabb| aabb.min.x.abs().greater(aabb.max.x.abs());
            let touch = TOUCH
                * skin
                    .rounding(magnitude(&own) + magnitude(&other))
                    .greater(skin.least);
            let shared = |x: f64| (own.max.x - other.min.x + x).lesser(other.max.x - own.min.x - x);
            let has_blocked = first.is_none() && shared(0.0) > touch;
            first = first.or(has_blocked.then_some(index));
            is_held_at_end |= shared(way.x) > touch;
            if shared(way.x) > touch || (has_blocked && shared(way.x) >= -touch) {
                faced.touched.push(Touched {
                    index,
                    normal,
                    travel: Vec2::ZERO,
                    side: self.rules.side(normal),
                    length: self.shared_length(shape, offset, normal),
                    relative: offset,
                    has_blocked,
                    is_round: false,
                });
            }
        }
        faced.supports.push(Support {
            index: first.filter(|_| is_held_at_end)?,
            normal,
            travel: Vec2::ZERO,
            is_ground: self.rules.is_ground(normal),
        });
        Some(offset)
    }
}
