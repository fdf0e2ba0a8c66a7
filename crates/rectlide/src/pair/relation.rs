use core::cmp::Ordering;

use super::distance::gap;
use super::exact::{ExactPair, aligned_depth_sign};
use super::frame::Frame;
use super::outlined::if_outlined;
use super::{Policy, Touch};
use crate::math::{Four, Scalar};
use crate::shape::{Aabb, Convex, Framed, Rect};

/// How two boxes lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// There is a gap between them.
    Separated,
    /// They meet, and the least penetration is zero.
    Touching,
    /// The least penetration is positive. A point strictly inside a box overlaps it.
    Overlapping,
}

impl Relation {
    pub(super) fn from_depth_sign(sign: Ordering) -> Self {
        match sign {
            Ordering::Less => Self::Separated,
            Ordering::Equal => Self::Touching,
            Ordering::Greater => Self::Overlapping,
        }
    }

    #[inline(always)]
    pub(super) fn from_clear_depth<T: Scalar>(depth: T) -> Self {
        if depth > T::ZERO {
            Self::Overlapping
        } else {
            Self::Separated
        }
    }
}

/// How two boxes lie, exactly for their stored numbers.
///
/// It costs a few nanoseconds, and some hundreds for rotated boxes within rounding of touching.
///
/// ```
/// use rectlide::{Aabb, Obb, Relation, relation};
/// let tile = Aabb::new([0.0, 0.0], [1.0, 1.0])?;
/// let next = Obb::from_degrees([1.5, 0.5], [1.0, 1.0], 90.0)?;
/// assert_eq!(relation(&tile, &next), Relation::Touching);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn relation<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> Relation {
    Policy::new(Touch::Exclude).relation(a, b)
}

/// Whether two boxes overlap, exactly. Touching does not count; see [`Policy::collides`].
///
/// ```
/// use rectlide::{Aabb, overlaps};
/// let a = Aabb::from_corner_size([1.0, 1.0], [5.0, 3.0])?;
/// let b = Aabb::from_corner_size([4.0, 2.0], [4.0, 2.0])?;
/// assert!(overlaps(&a, &b));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn overlaps<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> bool {
    Policy::new(Touch::Exclude).collides(a, b)
}

impl<T: Scalar> Policy<T> {
    /// [`relation`], with gaps and depths within the tolerance counted as touching.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn relation(self, a: &impl Convex<T>, b: &impl Convex<T>) -> Relation {
        if let Some(answer) = if_outlined(a, b, |figures| figures.relation(self)) {
            return answer;
        }
        match self.clear_depth(a.frame(), b.frame()) {
            Some(depth) => Relation::from_clear_depth(depth),
            None => self.close_relation(a, b),
        }
    }

    /// Whether the boxes overlap, or touch under [`Touch::Include`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn collides(self, a: &impl Convex<T>, b: &impl Convex<T>) -> bool {
        if let Some(answer) = if_outlined(a, b, |figures| self.counts(figures.relation(self))) {
            return answer;
        }
        if let (Rect::Aligned(a), Rect::Aligned(b), true) = (a.frame(), b.frame(), self.is_exact())
        {
            let depth = aligned_depth(&a, &b);
            return (depth > T::ZERO) | ((depth == T::ZERO) & (self.touch == Touch::Include));
        }
        match self.clear_depth(a.frame(), b.frame()) {
            Some(depth) => depth > T::ZERO,
            None => self.counts(self.close_relation(a, b)),
        }
    }

    /// The least depth, if it is too far from zero for rounding or the tolerance to matter.
    #[inline(always)]
    fn clear_depth(self, a: Rect<T>, b: Rect<T>) -> Option<T> {
        let (depth, error) = least_depth(a, b);
        (depth.magnitude() > self.widened(error, a, b)).then_some(depth)
    }

    #[inline(always)]
    pub(super) fn widened(self, error: T, a: Rect<T>, b: Rect<T>) -> T {
        if self.is_exact() {
            error
        } else {
            error + self.slack(a, b)
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn close_relation(self, a: &impl Convex<T>, b: &impl Convex<T>) -> Relation {
        self.close_relation_of_frames(a.frame(), b.frame())
    }

    #[inline(never)]
    fn close_relation_of_frames(self, a: Rect<T>, b: Rect<T>) -> Relation {
        let slack = self.slack(a, b);
        if slack > T::ZERO {
            let (depth, _) = least_depth(a, b);
            // Across a corner the distance is up to √2 times the widest gap on an axis.
            if depth.magnitude() <= slack && (-depth <= slack * T::HALF || gap(a, b) <= slack) {
                return Relation::Touching;
            }
        }
        Relation::from_depth_sign(exact_depth_sign(a, b))
    }
}

/// The least depth over the axes, and a bound on its error.
#[inline(always)]
fn least_depth<T: Scalar>(a: Rect<T>, b: Rect<T>) -> (T, T) {
    if let (Rect::Aligned(a), Rect::Aligned(b)) = (a, b) {
        return (aligned_depth(&a, &b), T::ZERO);
    }
    let frame = Frame::new(a, b);
    (frame.least_depth(), frame.error_bound())
}

/// A difference of two floats always has the right sign.
#[inline(always)]
fn aligned_depth<T: Scalar>(a: &Aabb<T>, b: &Aabb<T>) -> T {
    let depths = (a.max - b.min).min(b.max - a.min);
    depths.x.lesser(depths.y)
}

fn exact_depth_sign<T: Scalar>(a: Rect<T>, b: Rect<T>) -> Ordering {
    if let Some(sign) = aligned_depth_sign(a, b) {
        return sign;
    }
    let frame = Frame::new(a, b);
    let exact = ExactPair::new(a, b);
    let errors = [frame.error_bound(); 4];
    least_sign(frame.depths().to_array(), errors, |axis| {
        exact.depth_sign(axis)
    })
}

/// The least sign of several values, asking `exact` only about those within their error.
pub(super) fn least_sign<T: Scalar, const N: usize>(
    values: [T; N],
    errors: [T; N],
    exact: impl Fn(usize) -> Ordering,
) -> Ordering {
    if (0..N).any(|axis| values[axis] < -errors[axis]) {
        return Ordering::Less;
    }
    (0..N)
        .filter(|&axis| values[axis] <= errors[axis])
        .map(exact)
        .min()
        .unwrap_or(Ordering::Greater)
}
