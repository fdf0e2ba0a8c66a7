//! The separating-axis formulas, shared by the scalar and the SIMD paths.

use crate::math::{Lanes, Scalar, Vec2};
use crate::shape::Rect;

/// The error of a computed least depth is below this many `EPSILON`s of [`Frame::extent`].
///
/// Let e = `EPSILON` / 2 be one rounding, H the sum of the four half extents and d the offset
/// between the centres. The true depth on A's axis u, scaled by |u|, is
///
/// ```text
/// hA·|u|² + hBx·|u·uB| + hBy·|u×uB| − |d·u|
/// ```
///
/// and likewise on the other three. To first order:
///
/// - Taking |u|² as 1 is off by 10e·hA (see `unit_axis`); an `Aabb`'s half extent adds e·hA and
///   the sum of the terms e·hA. That is 12e·hA.
/// - A dot or cross product of unit vectors is off by 2e (Cauchy-Schwarz). The half extent, the
///   product and two sums add 4e, which makes 6e·hB.
/// - d is off by e·|d|, or by 2e·|d| + e·H when it comes from an `Aabb`'s bounds. The dot product
///   adds 2e·|d|, and the last subtraction e·(H + |d|).
///
/// The total is under 14e·H + 5e·|d|. For |d| ≤ 2H that is 24e·H, which leaves 32e·H room for
/// the higher orders. For |d| > 2H one of A's axes carries |d|/√2 > 1.4H, so the true and the
/// computed least depth are both far below zero. Underflow loses less than `TINY` in all.
const FILTER_BOUND: f64 = 16.0;

/// Two boxes, relative to the centre of the first, so that far coordinates cost no accuracy.
///
/// The four candidate axes are numbered: 0 and 1 along A's width and height, 2 and 3 along B's.
#[derive(Clone, Copy)]
pub(crate) struct Frame<L> {
    /// From A's centre to B's.
    pub offset: Vec2<L>,
    pub half_a: Vec2<L>,
    pub half_b: Vec2<L>,
    pub axis_a: Vec2<L>,
    pub axis_b: Vec2<L>,
}

impl<L: Lanes> Frame<L> {
    /// A vector's component on each axis.
    #[inline(always)]
    pub fn along_axes(&self, v: Vec2<L>) -> [L; 4] {
        let (a, b) = (self.axis_a, self.axis_b);
        [
            a.x * v.x + a.y * v.y,
            a.x * v.y - a.y * v.x,
            b.x * v.x + b.y * v.y,
            b.x * v.y - b.y * v.x,
        ]
    }

    /// On each axis, how far the box that does not own it reaches from its centre.
    #[inline(always)]
    pub fn shadows(&self) -> [L; 4] {
        let [cosine, sine, ..] = self.along_axes(self.axis_b);
        let (cosine, sine) = (cosine.magnitude(), sine.magnitude());
        let (a, b) = (self.half_a, self.half_b);
        [
            b.x * cosine + b.y * sine,
            b.x * sine + b.y * cosine,
            a.x * cosine + a.y * sine,
            a.x * sine + a.y * cosine,
        ]
    }

    /// On each axis, the distance between the centres at which the boxes touch.
    #[inline(always)]
    pub fn radii(&self) -> [L; 4] {
        let shadows = self.shadows();
        [
            self.half_a.x + shadows[0],
            self.half_a.y + shadows[1],
            self.half_b.x + shadows[2],
            self.half_b.y + shadows[3],
        ]
    }

    /// The penetration on each axis; negative for a gap.
    #[inline(always)]
    pub fn depths(&self) -> [L; 4] {
        let (radii, offsets) = (self.radii(), self.along_axes(self.offset));
        [
            radii[0] - offsets[0].magnitude(),
            radii[1] - offsets[1].magnitude(),
            radii[2] - offsets[2].magnitude(),
            radii[3] - offsets[3].magnitude(),
        ]
    }

    #[inline(always)]
    pub fn least_depth(&self) -> L {
        let [a_x, a_y, b_x, b_y] = self.depths();
        b_x.lesser(b_y).lesser(a_x.lesser(a_y))
    }

    /// The normal of least depth, from A towards B. Ties go to A before B, then to y before x.
    #[inline(always)]
    pub fn normal(&self) -> Vec2<L> {
        let [a_x, a_y, b_x, b_y] = self.depths();
        let zero = a_x.constant(0.0);
        let on_b = b_x.lesser(b_y).below(a_x.lesser(a_y));
        let u = toss(on_b, self.axis_b, self.axis_a);
        let on_x = L::toss(on_b, b_x - b_y, a_x - a_y).below(zero);
        let axis = toss(on_x, u, Vec2::new(zero - u.y, u.x));
        let ahead = zero.below(axis.x * self.offset.x + axis.y * self.offset.y);
        let sign = L::toss(ahead, zero.constant(1.0), zero.constant(-1.0));
        Vec2::new(axis.x * sign + zero, axis.y * sign + zero)
    }

    /// A computed least depth further than this from zero has the right sign.
    #[inline(always)]
    pub fn bound_for<T: Scalar>(&self) -> L {
        let extent = self.extent();
        extent * extent.constant(T::EPSILON.to_f64() * FILTER_BOUND)
            + extent.constant(T::TINY.to_f64())
    }

    /// The sum of the four half extents.
    #[inline(always)]
    pub fn extent(&self) -> L {
        (self.half_a.x + self.half_a.y) + (self.half_b.x + self.half_b.y)
    }
}

#[inline(always)]
fn toss<L: Lanes>(mask: L::Mask, yes: Vec2<L>, no: Vec2<L>) -> Vec2<L> {
    Vec2::new(L::toss(mask, yes.x, no.x), L::toss(mask, yes.y, no.y))
}

impl<T: Scalar> Frame<T> {
    #[inline(always)]
    pub fn new(a: Rect<T>, b: Rect<T>) -> Self {
        // An Aabb's centre is never formed: far from the origin it would round.
        let ends = |rect| match rect {
            Rect::Aligned(aabb) => (aabb.min, aabb.max),
            Rect::Oriented(obb) => (obb.center, obb.center),
        };
        let offset = if let (Rect::Oriented(a), Rect::Oriented(b)) = (a, b) {
            b.center - a.center
        } else {
            let ((a_min, a_max), (b_min, b_max)) = (ends(a), ends(b));
            ((b_min - a_min) + (b_max - a_max)) * T::HALF
        };
        let (a, b) = (a.to_obb(), b.to_obb());
        Self {
            offset,
            half_a: a.half,
            half_b: b.half,
            axis_a: a.axis,
            axis_b: b.axis,
        }
    }

    /// The same pair with A and B exchanged.
    #[inline(always)]
    pub fn flipped(&self) -> Self {
        Self {
            offset: -self.offset,
            half_a: self.half_b,
            half_b: self.half_a,
            axis_a: self.axis_b,
            axis_b: self.axis_a,
        }
    }

    #[inline(always)]
    pub fn error_bound(&self) -> T {
        self.bound_for::<T>()
    }

    #[inline(always)]
    pub fn axes(&self) -> [Vec2<T>; 4] {
        let (a, b) = (self.axis_a, self.axis_b);
        [a, a.perp(), b, b.perp()]
    }

    /// B's corners in A's own frame.
    #[inline(always)]
    pub fn corners_of_b(&self) -> [Vec2<T>; 4] {
        let center = self.offset.seen_from(self.axis_a);
        let mut turn = self.axis_b.seen_from(self.axis_a);
        // Parallel boxes stay their own size, although a stored axis is not quite of length 1.
        if turn.x == T::ZERO || turn.y == T::ZERO {
            turn = turn / turn.largest();
        }
        crate::shape::corner_offsets(self.half_b, turn).map(|corner| center + corner)
    }
}

/// The error of a separating-axis formula whose terms add up to `size`.
#[inline(always)]
pub(crate) fn rounding_bound<T: Scalar>(size: T) -> T {
    size * (T::EPSILON * T::from_f64(FILTER_BOUND)) + T::TINY
}

/// The axis with the least value, in the tie order of [`Frame::normal`].
#[inline(always)]
pub(crate) fn least_axis<T: Scalar>([a_x, a_y, b_x, b_y]: [T; 4]) -> usize {
    let on_b = b_x.lesser(b_y) < a_x.lesser(a_y);
    let on_x = (on_b & (b_x < b_y)) | (!on_b & (a_x < a_y));
    2 * usize::from(on_b) + usize::from(!on_x)
}
