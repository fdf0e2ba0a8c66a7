//! The separating-axis signs in exact arithmetic, for pairs inside the error bound.

use core::cmp::Ordering;

use crate::math::{ExactSum, Scalar, Unrounded, Vec2, widen};
use crate::shape::Rect;

/// A vector that is the exact sum of two.
type Parts = [Vec2; 2];

/// Twice the centre and twice the half extents: both are exact sums for either kind of box.
struct Doubled {
    center: Parts,
    size: Parts,
    axis: Vec2,
}

impl Doubled {
    fn new<T: Scalar>(rect: Rect<T>) -> Self {
        match rect {
            Rect::Aligned(aabb) => Self {
                center: [widen(aabb.min), widen(aabb.max)],
                size: [widen(aabb.max), -widen(aabb.min)],
                axis: Vec2::X,
            },
            Rect::Oriented(obb) => Self {
                center: [widen(obb.center) * 2.0, Vec2::ZERO],
                size: [widen(obb.half) * 2.0, Vec2::ZERO],
                axis: widen(obb.axis),
            },
        }
    }

    /// Adds `sign` times the length of the box's shadow on `direction`.
    fn add_shadow(&self, sum: &mut ExactSum, direction: Parts, sign: f64) {
        let [first, second] = self.size;
        let sides = [
            (self.axis, [first.x, second.x]),
            (self.axis.perp(), [first.y, second.y]),
        ];
        for (side, lengths) in sides {
            let facing = sign * sign_of_dot(&[side], direction);
            for length in lengths {
                add_dot(sum, facing * length, &[side], direction);
            }
        }
    }
}

fn add_dot(sum: &mut ExactSum, factor: f64, vector: &[Vec2], direction: Parts) {
    for v in vector {
        for d in direction {
            sum.add_product(factor, v.x, d.x);
            sum.add_product(factor, v.y, d.y);
        }
    }
}

/// -1, 0 or 1.
fn sign_of_dot(vector: &[Vec2], direction: Parts) -> f64 {
    let (mut value, mut size) = (0.0, 0.0);
    for v in vector {
        for d in direction {
            value += v.dot(d);
            size += v.abs().dot(d.abs());
        }
    }
    if value.abs() > super::frame::rounding_bound(size) {
        return 1f64.copysign(value);
    }
    let mut sum = ExactSum::new();
    add_dot(&mut sum, 1.0, vector, direction);
    f64::from(sum.sign() as i8)
}

/// Two boxes, of which B may travel in a straight line relative to A.
pub(super) struct ExactPair {
    a: Doubled,
    b: Doubled,
    travel: Parts,
}

impl ExactPair {
    pub fn new<T: Scalar>(a: Rect<T>, b: Rect<T>) -> Self {
        Self {
            a: Doubled::new(a),
            b: Doubled::new(b),
            travel: [Vec2::ZERO; 2],
        }
    }

    pub fn moving<T: Scalar>(self, move_a: Vec2<T>, move_b: Vec2<T>) -> Self {
        let travel = [widen(move_b), -widen(move_a)];
        Self { travel, ..self }
    }

    /// Axes 0 to 3 are the boxes' own; axis 4 lies across the travel.
    fn direction(&self, axis: usize) -> Parts {
        let (a, b) = (self.a.axis, self.b.axis);
        match [a, a.perp(), b, b.perp()].get(axis) {
            Some(&own) => [own, Vec2::ZERO],
            None => self.travel.map(Vec2::perp),
        }
    }

    /// Subtracts the distance from A's centre to the middle of B's travel.
    fn sign_less_distance(&self, mut sum: ExactSum, direction: Parts) -> Ordering {
        let ([a0, a1], [b0, b1], [t0, t1]) = (self.a.center, self.b.center, self.travel);
        let offset = [b0, b1, -a0, -a1, t0, t1];
        let side = sign_of_dot(&offset, direction);
        add_dot(&mut sum, -side, &offset, direction);
        sum.sign()
    }

    /// How the depth on an axis, between A and all that B covers, compares with zero.
    pub fn depth_sign(&self, axis: usize) -> Ordering {
        let direction = self.direction(axis);
        let mut sum = ExactSum::new();
        self.a.add_shadow(&mut sum, direction, 1.0);
        self.b.add_shadow(&mut sum, direction, 1.0);
        if self.travel != [Vec2::ZERO; 2] {
            let heading = sign_of_dot(&self.travel, direction);
            add_dot(&mut sum, heading, &self.travel, direction);
        }
        self.sign_less_distance(sum, direction)
    }

    /// How the room between B and the nearer face of A, on one of A's axes, compares with zero.
    pub fn room_sign(&self, axis: usize) -> Ordering {
        let direction = self.direction(axis);
        let mut sum = ExactSum::new();
        self.a.add_shadow(&mut sum, direction, 1.0);
        self.b.add_shadow(&mut sum, direction, -1.0);
        self.sign_less_distance(sum, direction)
    }
}

/// The sign of the least depth, if both boxes are unrotated or quarter-turned.
///
/// In a tile map every neighbour touches, so this case must not cost the general arithmetic.
#[inline]
pub(super) fn aligned_depth_sign<T: Scalar>(a: Rect<T>, b: Rect<T>) -> Option<Ordering> {
    let edges = |rect| {
        let (low, high, reach) = match rect {
            Rect::Aligned(aabb) => (aabb.min, aabb.max, Vec2::ZERO),
            Rect::Oriented(obb) if obb.is_aligned() => (obb.center, obb.center, obb.reach()),
            Rect::Oriented(_) => return None,
        };
        Some([
            Unrounded::<T>::sum(low.x, -reach.x),
            Unrounded::sum(low.y, -reach.y),
            Unrounded::sum(high.x, reach.x),
            Unrounded::sum(high.y, reach.y),
        ])
    };
    let (a, b) = (edges(a)?, edges(b)?);
    let on_axis = |k: usize| {
        Some(
            a[k + 2]
                .partial_cmp(&b[k])?
                .min(b[k + 2].partial_cmp(&a[k])?),
        )
    };
    Some(on_axis(0)?.min(on_axis(1)?))
}
