//! A short cut for the commonest moves: through open space, and along one flat aligned surface.
//!
//! It answers only where the legs of `slide` would give the same answer.

use alloc::vec::Vec;

use super::nearby::{Nearby, Support};
use super::options::Rules;
use super::{Move, MoveContact, Response, Surface};
use crate::bodies::{BodyKind, narrow, widen_shape};
use crate::error::Error;
use crate::math::{Lanes, Scalar, Vec2};
use crate::pair::faces::TOUCH;
use crate::shape::{Aabb, Rect, Shape};

pub(super) struct Glide {
    offset: Vec2,
    /// The normal towards the surface, and the body that has it at the start and at the end.
    surface: Option<(Vec2, [u32; 2])>,
}

impl Glide {
    #[inline(always)]
    pub fn finish<T: Scalar>(
        self,
        nearby: &Nearby<'_, T>,
        rules: &Rules,
        mut contacts: Vec<MoveContact<T>>,
        supports: &mut Vec<Support>,
    ) -> Result<Move<T>, Error> {
        let bodies = nearby.bodies;
        let (shape, mut touched) = (bodies.displaced(nearby.index, self.offset)?, [None; 3]);
        if let Some((normal, [first, last])) = self.surface {
            let kind = rules.kind_of_surface(normal);
            supports.push(Support {
                index: first,
                normal,
                travel: Vec2::ZERO,
                is_ground: kind == 0,
            });
            contacts.push(MoveContact {
                body: bodies.handle(first),
                response: Response::Slide,
                time: T::ZERO,
                normal: narrow(normal),
                position: narrow(nearby.shape.center()),
            });
            touched[kind] = Some(Surface {
                body: bodies.handle(last),
                normal: narrow(normal),
            });
        }
        Ok(Move::new(shape, narrow(self.offset), contacts, touched))
    }
}

#[inline(always)]
pub(super) fn glide<T: Scalar>(nearby: &Nearby<'_, T>, rules: &Rules, way: Vec2) -> Option<Glide> {
    if nearby.found.is_empty() {
        return Some(Glide {
            offset: way + Vec2::ZERO,
            surface: None,
        });
    }
    along_x(nearby, rules, way, |v| v).or_else(|| along_x(nearby, rules, way, Vec2::swapped))
}

/// The glide if, seen through `view`, every body is flush with the side that the move presses.
#[inline(always)]
fn along_x<T: Scalar>(
    nearby: &Nearby<'_, T>,
    rules: &Rules,
    way: Vec2,
    view: impl Fn(Vec2) -> Vec2,
) -> Option<Glide> {
    let (bodies, skin, way) = (nearby.bodies, nearby.skin, view(way));
    let seen = |shape| match shape {
        Rect::Aligned(Aabb { min, max }) => Some(Aabb {
            min: view(min),
            max: view(max),
        }),
        Rect::Oriented(_) => None,
    };
    let own = seen(nearby.shape)?;
    let side = if way.y > 0.0 { own.max.y } else { own.min.y };
    let flush = 2.0 * skin.epsilon * side.abs();
    if way.y.abs() <= 2.0 * flush + 1e-9 * way.x.abs() + skin.least
        || rules.up.x * rules.up.y != 0.0
    {
        return None;
    }
    // Of the bodies that are more than a corner under the box, the first inserted is named.
    let earlier = |best: Option<u32>, index: u32| match best {
        Some(best) if bodies.order[best as usize] < bodies.order[index as usize] => best,
        _ => index,
    };
    let (mut first, mut last, mut first_is_touched) = (None, None, false);
    for &(index, response) in nearby.found.iter() {
        let (traits, other) = (bodies.get(index), seen(widen_shape(bodies.shape(index)))?);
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
        if shared(0.0) > touch && earlier(first, index) == index {
            (first, first_is_touched) = (Some(index), shared(way.x) >= -touch);
        }
        if shared(way.x) > touch {
            last = Some(earlier(last, index));
        }
    }
    let (first, last) = (first?, last?);
    Some(Glide {
        offset: view(Vec2::new(way.x + 0.0, 0.0)),
        surface: Some((
            view(Vec2::new(0.0, 1f64.copysign(way.y))),
            [
                first,
                if first_is_touched {
                    earlier(Some(last), first)
                } else {
                    last
                },
            ],
        )),
    })
}
