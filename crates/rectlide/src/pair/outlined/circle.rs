//! The short path for a circle against a circle, a capsule or a box.

use core::hint::select_unpredictable;

use crate::math::{Scalar, Vec2};
use crate::pair::frame::{Frame, rounding_bound};
use crate::shape::{FigureRef, Outline};

/// The depth (negative by the gap), its normal and a bound on its error, if this path applies.
#[inline(always)]
pub(super) fn penetration<T: Scalar>(a: FigureRef<T>, b: FigureRef<T>) -> Option<(T, Vec2<T>, T)> {
    let is_hull = |figure: FigureRef<T>| matches!(figure.outline, Outline::Hull(_));
    let is_second = b.is_circle() && !is_hull(a);
    if !is_second && (!a.is_circle() || is_hull(b)) {
        return None;
    }
    // The other core is a box, which looks the same from both ends of the offset.
    let frame = Frame::new(a.frame, b.frame);
    let (axis, core) = match is_second {
        true => (frame.axis_a, frame.half_a - Vec2::splat(a.radius())),
        false => (frame.axis_b, frame.half_b - Vec2::splat(b.radius())),
    };
    let at = frame.offset.seen_from(axis);
    let beyond = at.abs() - core;
    let outside = beyond.max(Vec2::ZERO);
    // Below this length, squares underflow.
    let (apart, shortest) = (outside.length(), (T::TINY / T::EPSILON).square_root());
    let across_face = select_unpredictable(beyond.x > beyond.y, Vec2::X, Vec2::X.swapped());
    let (gap, heading) = select_unpredictable(
        apart > shortest,
        (apart, outside / apart),
        (beyond.x.greater(beyond.y), across_face),
    );
    let signed = |value: T, side: T| select_unpredictable(side > T::ZERO, value, -value);
    let normal = Vec2::new(signed(heading.x, at.x), signed(heading.y, at.y)).rotated(axis);
    // As for two boxes, but the axis's length now scales the whole offset, in both directions.
    let error = rounding_bound(frame.extent() + frame.offset.taxicab()) + shortest;
    Some((a.radius() + b.radius() - gap, normal + Vec2::ZERO, error))
}
