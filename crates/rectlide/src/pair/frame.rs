//! The separating-axis formulas for one pair, with an axis in each SIMD lane.

use crate::math::simd::Vector;
use crate::math::{Four, Lanes, Scalar, Vec2};
use crate::shape::{Obb, Rect};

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
pub(super) const FILTER_BOUND: f64 = 16.0;

/// Two boxes, relative to the centre of the first, so that far coordinates cost no accuracy.
///
/// The four candidate axes are numbered: 0 and 1 along A's width and height, 2 and 3 along B's.
#[derive(Clone, Copy)]
pub(crate) struct Frame<T> {
    /// From A's centre to B's.
    pub offset: Vec2<T>,
    pub half_a: Vec2<T>,
    pub half_b: Vec2<T>,
    pub axis_a: Vec2<T>,
    pub axis_b: Vec2<T>,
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

    /// The axes' x coordinates, and their y coordinates.
    #[inline(always)]
    fn axis_lanes(&self) -> [T::Four; 2] {
        let (a, b) = (self.axis_a, self.axis_b);
        let both = T::Four::new([a.x, a.y, b.x, b.y]);
        [
            both * T::Four::new([T::ONE, -T::ONE, T::ONE, -T::ONE]),
            both.shuffled([1, 0, 3, 2]),
        ]
    }

    #[inline(always)]
    pub fn axes(&self) -> [Vec2<T>; 4] {
        let (a, b) = (self.axis_a, self.axis_b);
        [a, a.perp(), b, b.perp()]
    }

    /// One axis, reversed unless its lane of `signs` is positive.
    #[inline(always)]
    pub fn signed_axis(&self, axis: usize, signs: T::Four) -> Vec2<T> {
        let (zero, [x, y]) = (T::Four::all(T::ZERO), self.axis_lanes());
        let signs = T::Four::choose(
            zero.below(signs),
            T::Four::all(T::ONE),
            T::Four::all(-T::ONE),
        );
        Vec2::new(
            (x * signs + zero).to_array()[axis % 4],
            (y * signs + zero).to_array()[axis % 4],
        )
    }

    /// A vector's component on each axis.
    #[inline(always)]
    pub fn along_axes(&self, v: Vec2<T>) -> T::Four {
        let [x, y] = self.axis_lanes();
        x * T::Four::all(v.x) + y * T::Four::all(v.y)
    }

    /// Each axis's own half extent.
    #[inline(always)]
    pub fn halves(&self) -> T::Four {
        T::Four::new([self.half_a.x, self.half_a.y, self.half_b.x, self.half_b.y])
    }

    /// On each axis, how far the box that does not own it reaches from its centre.
    #[inline(always)]
    pub fn shadows(&self) -> T::Four {
        let (halves, turn) = (self.halves(), self.along_axes(self.axis_b).magnitude());
        halves.shuffled([2, 3, 0, 1]) * turn.shuffled([0; 4])
            + halves.shuffled([3, 2, 1, 0]) * turn.shuffled([1; 4])
    }

    /// On each axis, the distance between the centres at which the boxes touch.
    #[inline(always)]
    pub fn radii(&self) -> T::Four {
        self.halves() + self.shadows()
    }

    /// The penetration on each axis; negative for a gap.
    #[inline(always)]
    pub fn depths(&self) -> T::Four {
        self.radii() - self.along_axes(self.offset).magnitude()
    }

    #[inline(always)]
    pub fn least_depth(&self) -> T {
        self.depths().least().first()
    }

    /// The axis of least depth.
    #[inline(always)]
    pub fn shallowest(&self) -> usize {
        least_axis::<T>(self.depths())
    }

    /// The normal of least depth, from A towards B.
    #[inline(always)]
    pub fn normal(&self) -> Vec2<T> {
        self.signed_axis(self.shallowest(), self.along_axes(self.offset))
    }

    /// The sum of the four half extents.
    #[inline(always)]
    pub fn extent(&self) -> T {
        let sum = self.half_a + self.half_b;
        sum.x + sum.y
    }

    /// A computed least depth further than this from zero has the right sign.
    #[inline(always)]
    pub fn error_bound(&self) -> T {
        rounding_bound(self.extent())
    }

    /// B's centre and axis in A's own frame.
    #[inline(always)]
    pub fn b_seen_from_a(&self) -> (Vec2<T>, Vec2<T>) {
        let center = self.offset.seen_from(self.axis_a);
        let mut turn = self.axis_b.seen_from(self.axis_a);
        // Parallel boxes stay their own size, although a stored axis is not quite of length 1.
        if turn.x == T::ZERO || turn.y == T::ZERO {
            turn = turn / turn.largest();
        }
        (center, turn)
    }

    /// B's corners in A's own frame.
    #[inline(always)]
    pub fn corners_of_b(&self) -> [Vec2<T>; 4] {
        let (center, turn) = self.b_seen_from_a();
        crate::shape::corner_offsets(self.half_b, turn).map(|corner| center + corner)
    }
}

impl<T: Scalar> Obb<T> {
    /// The widest gap along an edge direction, which the distance is never below, and that
    /// direction from this box towards `other`. Both are rounded.
    #[doc(hidden)]
    #[inline(always)]
    pub fn separation(&self, other: &Self) -> (T, Vec2<T>) {
        let frame = Frame::new((*self).into(), (*other).into());
        (-frame.least_depth(), frame.normal())
    }
}

/// The error of a separating-axis formula whose terms add up to `size`.
#[inline(always)]
pub(crate) fn rounding_bound<T: Scalar>(size: T) -> T {
    size * (T::EPSILON * T::from_f64(FILTER_BOUND)) + T::TINY
}

/// The axis with the least value. Ties go to A before B, and then to y before x.
#[inline(always)]
pub(crate) fn least_axis<T: Scalar>(values: T::Four) -> usize {
    const WINNER: [u8; 16] = [0, 0, 1, 1, 2, 0, 1, 1, 3, 0, 1, 1, 3, 0, 1, 1];
    usize::from(WINNER[T::Four::bits(values.at_most(values.least())) as usize % 16])
}
