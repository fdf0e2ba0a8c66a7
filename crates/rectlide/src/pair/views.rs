//! Where two boxes touch, worked out on all four axes at once.

use super::frame::Frame;
use crate::math::simd::Vector;
use crate::math::{Four, Lanes, Scalar, Vec2};

/// Boxes with a lesser sine between them would divide by next to nothing.
const OBLIQUE: f64 = 0.02;

/// A pair as seen from each of its four axes, one to a lane: x points out of the face of the box
/// that owns the axis, and y runs along it. Working on all four spares the wait for the winner.
#[derive(Clone, Copy)]
pub(super) struct FaceViews<T: Scalar> {
    /// The owner's half extents.
    half: Vec2<T::Four>,
    /// The other box: its centre, and its half extents along `axis` and across it.
    center: Vec2<T::Four>,
    other: Vec2<T::Four>,
    /// Of its own directions, the one within 45° of +x.
    axis: Vec2<T::Four>,
}

impl<T: Scalar> FaceViews<T> {
    const SWAPPED: [usize; 4] = [1, 0, 3, 2];

    /// An axis points from A towards B where its lane of `signs` is positive.
    #[inline(always)]
    pub fn new(frame: &Frame<T>, signs: T::Four) -> Self {
        let (zero, one, halves) = (T::Four::all(T::ZERO), T::ONE, frame.halves());
        let (ahead, offsets) = (zero.below(signs), frame.along_axes(frame.offset));
        let aside = offsets.shuffled(Self::SWAPPED) * T::Four::new([one, -one, one, -one]);
        let turn = frame.along_axes(frame.axis_b);
        let (cosine, sine) = (turn.shuffled([0; 4]), turn.shuffled([1; 4]));
        let crosswise = cosine.magnitude().below(sine.magnitude());
        let across = T::Four::choose(
            crosswise,
            halves.shuffled([3, 2, 1, 0]),
            halves.shuffled([2, 3, 0, 1]),
        );
        let tilt = T::Four::choose(
            crosswise,
            (zero - cosine).times_sign(sine),
            sine.times_sign(cosine),
        );
        Self {
            half: Vec2::new(halves, halves.shuffled(Self::SWAPPED)),
            center: Vec2::new(
                T::Four::choose(ahead, offsets, zero - offsets),
                T::Four::choose(ahead, aside, zero - aside),
            ),
            other: Vec2::new(across, across.shuffled(Self::SWAPPED)),
            axis: Vec2::new(
                cosine.magnitude().greater(sine.magnitude()),
                tilt * T::Four::new([one, one, -one, -one]),
            ),
        }
    }

    /// The ends of the contact on one axis, from A's centre with x along the normal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ends(&self, axis: usize, slack: T) -> Option<[Vec2<T>; 2]> {
        let mut found = self.facing_edge(T::Four::all(slack));
        if found.1 >> axis & 1 == 0 {
            found = self.far_chord();
        }
        let ([first, second], valid) = found;
        // B's faces look back from B's centre.
        let from_a = |value, center| Self::by_owner(axis, value, center - value);
        let point = |end: Vec2<T::Four>| {
            Vec2::new(from_a(end.x, self.center.x), from_a(end.y, self.center.y))
        };
        (valid >> axis & 1 == 1).then_some([point(first), point(second)])
    }

    /// For boxes that just meet on one axis: the corner that touches, or the middle of a flush
    /// edge, on A and from its centre, with x along the normal.
    #[inline(always)]
    pub fn meeting_point(&self, axis: usize, slack: T) -> Vec2<T> {
        let (
            zero,
            Self {
                half,
                center,
                other,
                axis: turn,
            },
        ) = (T::Four::all(T::ZERO), *self);
        let (lean, reach) = (other.y * turn.y.magnitude(), other.y * turn.x);
        let is_flush = lean.at_most(T::Four::all(slack * T::HALF));
        let middle = center.y - other.x * turn.y;
        let tip = T::Four::choose(is_flush, middle, middle + reach.times_sign(turn.y));
        let flat = T::Four::choose(is_flush, reach, zero);
        let on_face = |y: T::Four| y.greater(zero - half.y).lesser(half.y);
        let y = (on_face(tip - flat) + on_face(tip + flat)) * zero.constant(0.5);
        Vec2::new(
            Self::by_owner(axis, half.x, other.x * turn.x + lean),
            Self::by_owner(axis, y, center.y - y),
        )
    }

    /// One axis's lane of `if_a` or of `if_b`, as the axis is A's or B's.
    #[inline(always)]
    fn by_owner(axis: usize, if_a: T::Four, if_b: T::Four) -> T {
        let (a, b) = (if_a.to_array(), if_b.to_array());
        [a[0], a[1], b[2], b[3]][axis % 4]
    }

    /// The ends of the facing edge that are under the face, and the lanes where they are in the owner.
    #[inline(always)]
    fn facing_edge(&self, slack: T::Four) -> ([Vec2<T::Four>; 2], u32) {
        let (
            zero,
            Self {
                half,
                center,
                other,
                axis,
            },
        ) = (T::Four::all(T::ZERO), *self);
        let middle = Vec2::new(center.x - other.x * axis.x, center.y - other.x * axis.y);
        let (reach, slope) = (other.y * axis.x, axis.y / axis.x);
        let end = |y: T::Four| {
            let along = (y - middle.y).greater(zero - reach).lesser(reach);
            Vec2::new(middle.x - slope * along, middle.y + along)
        };
        let (low, high) = (end(zero - half.y), end(half.y));
        let limit = Vec2::new(half.x + slack, half.y + slack);
        let first = Vec2::choose(limit.x.below(low.x), high, low);
        let second = Vec2::choose(limit.x.below(high.x), low, high);
        let inside = T::Four::both(
            first
                .x
                .magnitude()
                .greater(second.x.magnitude())
                .at_most(limit.x),
            first
                .y
                .magnitude()
                .greater(second.y.magnitude())
                .at_most(limit.y),
        );
        ([first, second], T::Four::bits(inside))
    }

    /// Where the other box comes out through the owner's far face, and the lanes where it does.
    #[inline(always)]
    fn far_chord(&self) -> ([Vec2<T::Four>; 2], u32) {
        let (
            zero,
            Self {
                half,
                center,
                other,
                axis,
            },
        ) = (T::Four::all(T::ZERO), *self);
        let (far, behind) = (zero - half.x, half.x + center.x);
        // On the far face's line, each of the other box's two slabs leaves an interval.
        let (first, first_reach) = (
            center.y + axis.x * behind / axis.y,
            other.x / axis.y.magnitude(),
        );
        let (second, second_reach) = (center.y - axis.y * behind / axis.x, other.y / axis.x);
        let low = (first - first_reach)
            .greater(second - second_reach)
            .greater(zero - half.y);
        let high = (first + first_reach)
            .lesser(second + second_reach)
            .lesser(half.y);
        let is_oblique = zero.constant(OBLIQUE).below(axis.y.magnitude());
        (
            [Vec2::new(far, low), Vec2::new(far, high)],
            T::Four::bits(T::Four::both(is_oblique, low.at_most(high))),
        )
    }
}
