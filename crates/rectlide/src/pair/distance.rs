use super::frame::Frame;
use super::outlined::if_outlined;
use super::{Policy, Touch};
use crate::math::{Four, Lanes, Scalar, Vec2};
use crate::shape::{Convex, Framed, Rect, Shape};

/// Where two boxes are nearest to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints<T = f64> {
    /// The distance between the two points.
    pub distance: T,
    /// The world position of the point of A.
    pub on_a: Vec2<T>,
    /// The world position of the point of B.
    pub on_b: Vec2<T>,
}

/// The shortest distance between two boxes: positive exactly when they are separated.
///
/// ```
/// use rectlide::{Aabb, distance};
/// let a = Aabb::new([0.0, 0.0], [1.0, 1.0])?;
/// assert_eq!(distance(&a, &Aabb::new([4.0, 5.0], [6.0, 6.0])?), 5.0);
/// assert_eq!(distance(&a, &a), 0.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn distance<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> T {
    if Policy::new(Touch::Include).collides(a, b) {
        return T::ZERO;
    }
    if_outlined(a, b, |figures| figures.closest_points().distance)
        .unwrap_or_else(|| gap(a.frame(), b.frame()))
}

/// The [`distance`] with the two points that have it. Boxes that meet give a point of both.
#[inline(never)]
pub fn closest_points<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> ClosestPoints<T> {
    if let Some(found) = Policy::new(Touch::Include).contact_points(a, b) {
        let point = found.points()[0];
        return ClosestPoints {
            distance: T::ZERO,
            on_a: point,
            on_b: point,
        };
    }
    if let Some(answer) = if_outlined(a, b, |figures| figures.closest_points()) {
        return answer;
    }
    let relative = nearest(&Frame::new(a.frame(), b.frame()));
    ClosestPoints {
        distance: gap(a.frame(), b.frame()),
        on_a: a.frame().center() + relative.on_a,
        on_b: a.frame().center() + relative.on_b,
    }
}

/// The distance between boxes that are known to be separated.
#[inline]
pub(super) fn gap<T: Scalar>(a: Rect<T>, b: Rect<T>) -> T {
    let squared = |apart: Vec2<T>| apart.max(Vec2::ZERO).dot(apart.max(Vec2::ZERO));
    let least = if let (Rect::Aligned(a), Rect::Aligned(b)) = (a, b) {
        squared((b.min - a.max).max(a.min - b.max))
    } else {
        let frame = Frame::new(a, b);
        let both = to_corners(&frame).lesser(to_corners(&frame.flipped()));
        both.least().first()
    };
    least.square_root().greater(T::TINY)
}

/// The squared distance from A to each corner of B.
#[inline(always)]
fn to_corners<T: Scalar>(frame: &Frame<T>) -> T::Four {
    let (center, turn) = frame.b_seen_from_a();
    let (along, across) = (turn * frame.half_b.x, turn.perp() * frame.half_b.y);
    let signs = |signs: [f64; 4]| T::Four::new(signs.map(T::from_f64));
    let squared = |center: T, along: T, across: T, half: T| {
        let corners = T::Four::all(along) * signs([-1.0, 1.0, 1.0, -1.0])
            + T::Four::all(across) * signs([-1.0, -1.0, 1.0, 1.0]);
        let apart = (T::Four::all(center) + corners).magnitude() - T::Four::all(half);
        let apart = apart.greater(T::Four::all(T::ZERO));
        apart * apart
    };
    squared(center.x, along.x, across.x, frame.half_a.x)
        + squared(center.y, along.y, across.y, frame.half_a.y)
}

/// The closest points of separated boxes, relative to A's centre. One of them is a corner.
pub(super) fn nearest<T: Scalar>(frame: &Frame<T>) -> ClosestPoints<T> {
    let (on_face, on_corner) = (nearest_corner(frame), nearest_corner(&frame.flipped()));
    if on_face.distance <= on_corner.distance {
        return on_face;
    }
    ClosestPoints {
        distance: on_corner.distance,
        on_a: frame.offset + on_corner.on_b,
        on_b: frame.offset + on_corner.on_a,
    }
}

fn nearest_corner<T: Scalar>(frame: &Frame<T>) -> ClosestPoints<T> {
    let candidates = frame.corners_of_b().map(|corner| {
        let clamped = corner.max(-frame.half_a).min(frame.half_a);
        ClosestPoints {
            distance: (corner - clamped).length(),
            on_a: clamped.rotated(frame.axis_a),
            on_b: corner.rotated(frame.axis_a),
        }
    });
    let closer = |best: ClosestPoints<T>, next: ClosestPoints<T>| {
        if next.distance < best.distance {
            next
        } else {
            best
        }
    };
    candidates.into_iter().fold(candidates[0], closer)
}

impl<T: Scalar> super::Policy<T> {
    /// What a search for the pairs within `length` asks of each.
    #[doc(hidden)]
    #[inline(always)]
    pub fn are_within(self, a: &impl Convex<T>, b: &impl Convex<T>, length: T) -> bool {
        distance(a, b) <= length + self.slack(a.frame(), b.frame())
    }
}
