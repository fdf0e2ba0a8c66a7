//! Which way a path turns, exactly.

use core::cmp::Ordering;

use super::{Bound, ExactSum, Vec2};

/// `Greater` if the path through three points turns from +x towards +y, and `Equal` if they are
/// on one line.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    let (first, second) = (b - a, c - a);
    let (left, right) = (first.x * second.y, first.y * second.x);
    // Each product is off by three roundings, and their difference by a fourth.
    let error = (left.abs() + right.abs()) * (4.0 * f64::EPSILON) + f64::MIN_POSITIVE;
    if (left - right).abs() > error {
        return left.total_cmp(&right);
    }
    if a == b || b == c || a == c {
        return Ordering::Equal;
    }
    let mut sum = ExactSum::new();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        sum.add_product(1.0, from.x, to.y);
        sum.add_product(-1.0, from.y, to.x);
    }
    sum.sign()
}

/// The order of points by x and then by y. Along any line, it is the order of its points.
#[inline]
pub(crate) fn precedes(a: Vec2, b: Vec2) -> bool {
    (a.x, a.y) < (b.x, b.y)
}

/// The place of the first point that none [`precedes`].
pub(crate) fn least_place(len: usize, point: &dyn Fn(usize) -> Vec2) -> Option<usize> {
    (0..len).reduce(|best, k| {
        if precedes(point(k), point(best)) {
            k
        } else {
            best
        }
    })
}

/// Whether each segment has one end strictly on either side of the other.
pub(crate) fn segments_cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let opposite = |first: Ordering, second: Ordering| first.is_ne() && first == second.reverse();
    opposite(turn(a, b, c), turn(a, b, d)) && opposite(turn(c, d, a), turn(c, d, b))
}

/// Where the line through the second segment meets the first, rounded.
pub(crate) fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Vec2 {
    let share = (c - a).cross(d - c) / (b - a).cross(d - c);
    a + (b - a) * if share > 0.0 { share.at_most(1.0) } else { 0.0 }
}
