use super::exact::ExactPair;
use super::frame::Frame;
use super::outlined::if_outlined;
use super::relation::least_sign;
use super::{Policy, Touch};
use crate::math::{Four, Scalar, Unrounded, Vec2};
use crate::shape::{Aabb, Convex, Framed, Rect, Shape};

/// Whether every point of `inner` belongs to `outer`, exactly. A box contains itself.
#[inline]
pub fn contains<T: Scalar>(outer: &impl Convex<T>, inner: &impl Convex<T>) -> bool {
    Policy::new(Touch::Include).contains(outer, inner)
}

/// Whether a point is in a box or on its edge, exactly. NaN is in no box.
///
/// ```
/// use rectlide::{Aabb, Policy, Touch, contains_point};
/// let button = Aabb::new([0.0, 0.0], [80.0, 24.0])?;
/// assert!(contains_point(&button, [80.0, 10.0]));
/// assert!(!Policy::new(Touch::Exclude).contains_point(&button, [80.0, 10.0]));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn contains_point<T: Scalar>(shape: &impl Convex<T>, point: impl Into<Vec2<T>>) -> bool {
    Policy::new(Touch::Include).contains_point(shape, point)
}

impl<T: Scalar> Policy<T> {
    /// [`contains`], where `inner` may stick out by the tolerance.
    ///
    /// A box that lies flush against the edge is inside under either touch rule.
    #[inline]
    pub fn contains(self, outer: &impl Convex<T>, inner: &impl Convex<T>) -> bool {
        if let Some(answer) = if_outlined(outer, inner, |figures| figures.a_contains_b(self)) {
            return answer;
        }
        let (outer, inner) = (outer.frame(), inner.frame());
        let slack = self.slack(outer, inner);
        if let (Rect::Aligned(outer), Rect::Aligned(inner)) = (outer, inner) {
            let out = (outer.min - inner.min).max(inner.max - outer.max);
            return out.x.greater(out.y) <= slack;
        }
        let frame = Frame::new(outer, inner);
        let room = play(&frame) - frame.offset.seen_from(frame.axis_a).abs();
        if slack > T::ZERO && room.x.lesser(room.y) >= -slack {
            return true;
        }
        let exact = |axis| ExactPair::new(outer, inner).room_sign(axis);
        least_sign(room.into(), [frame.error_bound(); 2], exact).is_ge()
    }

    /// [`contains_point`], where a point on the edge counts only under [`Touch::Include`].
    #[inline]
    pub fn contains_point(self, shape: &impl Convex<T>, point: impl Into<Vec2<T>>) -> bool {
        let point = point.into();
        // A box reaches past the limit of its centre, but not this far.
        (point * T::from_f64(0.25)).in_range() && self.collides(shape, &Aabb::point(point))
    }
}

/// How far B's centre can be from A's, along each of A's axes, with B still inside.
#[inline]
fn play<T: Scalar>(frame: &Frame<T>) -> Vec2<T> {
    let [x, y, ..] = frame.shadows().to_array();
    frame.half_a - Vec2::new(x, y)
}

/// `shape` after the shortest move that puts it inside `outer`, or `None` if it is too large.
///
/// [`contains`] holds for the result.
///
/// ```
/// use rectlide::{Aabb, clamp_inside};
/// let level = Aabb::new([0.0, 0.0], [100.0, 50.0])?;
/// let camera = Aabb::from_corner_size([-5.0, 45.0], [16.0, 9.0])?;
/// let kept = Aabb::from_corner_size([0.0, 41.0], [16.0, 9.0])?;
/// assert_eq!(clamp_inside(&camera, &level), Some(kept));
/// # Ok::<(), rectlide::Error>(())
/// ```
pub fn clamp_inside<T: Scalar, S: Shape<T>>(shape: &S, outer: &impl Shape<T>) -> Option<S> {
    let mut moved = *shape;
    let mut margin = T::ZERO;
    // The move rounds. Each retry starts nearer and aims further in, up to the rounding error.
    for _ in 0..8 {
        if contains(outer, &moved) {
            return Some(moved);
        }
        let frame = Frame::new(outer.rect(), moved.rect());
        let play = (play(&frame) - Vec2::splat(margin)).max(Vec2::ZERO);
        let at = frame.offset.seen_from(frame.axis_a);
        let mut shift = (at.max(-play).min(play) - at).rotated(frame.axis_a);
        if let (Rect::Aligned(outer), Rect::Aligned(inner)) = (outer.rect(), moved.rect()) {
            let up = |to, from: T| Unrounded::sum(to, -from).round_up().greater(T::ZERO);
            let low = Vec2::new(up(outer.min.x, inner.min.x), up(outer.min.y, inner.min.y));
            let high = Vec2::new(up(inner.max.x, outer.max.x), up(inner.max.y, outer.max.y));
            shift = low - high;
        }
        moved = moved.translated(shift).ok()?;
        margin = margin * T::TWO + (outer.rect().scale() + moved.rect().scale()) * T::EPSILON;
    }
    None
}
