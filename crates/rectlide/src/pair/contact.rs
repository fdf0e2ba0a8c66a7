use core::hint::select_unpredictable;

use super::frame::Frame;
use super::outlined::if_outlined;
use super::{Policy, Relation, Touch};
use crate::math::{Scalar, Vec2};
use crate::shape::{Aabb, Convex, Framed, Rect};

/// How deep two boxes are in each other, and in which direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<T = f64> {
    /// [`Relation::Touching`] or [`Relation::Overlapping`].
    pub relation: Relation,
    /// The length of the shortest move that separates them. Zero exactly when they touch.
    pub depth: T,
    /// A unit vector from A towards B, across a face of one of them.
    pub normal: Vec2<T>,
}

impl<T: Scalar> Contact<T> {
    /// The minimum translation vector for A: add it to A's position to move A out of B.
    #[inline]
    pub fn mtv_for_a(&self) -> Vec2<T> {
        -(self.normal * self.depth)
    }

    /// The minimum translation vector for B: add it to B's position to move B out of A.
    #[inline]
    pub fn mtv_for_b(&self) -> Vec2<T> {
        self.normal * self.depth + Vec2::ZERO
    }
}

/// The depth and the normal, if the boxes overlap. For touching too, see [`Policy::contact`].
///
/// On equal depths A's faces win over B's, and then a box's own y axis over its x axis. On equal
/// centres the normal is the negative of that axis. Apart from these ties, swapping the boxes
/// just flips the normal.
///
/// ```
/// use rectlide::{Aabb, Vec2, contact};
/// let a = Aabb::from_corner_size([0.0, 0.0], [4.0, 4.0])?;
/// let b = Aabb::from_corner_size([3.0, 1.0], [3.0, 2.0])?;
/// let hit = contact(&a, &b).unwrap();
/// assert_eq!((hit.depth, hit.normal), (1.0, Vec2::new(1.0, 0.0)));
/// assert_eq!(hit.mtv_for_a(), Vec2::new(-1.0, 0.0));
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn contact<T: Scalar>(a: &impl Convex<T>, b: &impl Convex<T>) -> Option<Contact<T>> {
    Policy::new(Touch::Exclude).contact(a, b)
}

impl<T: Scalar> Policy<T> {
    /// [`contact`], for the pairs that collide under this policy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contact(self, a: &impl Convex<T>, b: &impl Convex<T>) -> Option<Contact<T>> {
        if let Some(answer) = if_outlined(
            a,
            b,
            #[inline(always)]
            |figures| figures.contact(self, (a, b)),
        ) {
            return answer;
        }
        let (mut depth, normal, error) = penetration(a.frame(), b.frame());
        let mut relation = select_unpredictable(depth > T::ZERO, Some(Relation::Overlapping), None);
        if depth.magnitude() <= self.widened(error, a.frame(), b.frame()) {
            relation = Some(self.close_relation(a, b)).filter(|&found| self.counts(found));
            // The rounded depth must not contradict the exact relation.
            depth = match relation {
                Some(Relation::Overlapping) => depth.greater(T::TINY),
                _ => T::ZERO,
            };
        }
        relation.map(|relation| Contact {
            relation,
            depth,
            normal,
        })
    }
}

/// The least depth (negative for a gap), its normal, and a bound on the depth's error.
#[inline(always)]
pub(super) fn penetration<T: Scalar>(a: Rect<T>, b: Rect<T>) -> (T, Vec2<T>, T) {
    if let (Rect::Aligned(a), Rect::Aligned(b)) = (a, b) {
        let (depth, normal) = aligned_penetration(&a, &b);
        return (depth, normal, T::ZERO);
    }
    let frame = Frame::new(a, b);
    (frame.least_depth(), frame.normal(), frame.error_bound())
}

#[inline(always)]
fn aligned_penetration<T: Scalar>(a: &Aabb<T>, b: &Aabb<T>) -> (T, Vec2<T>) {
    let (ahead, behind) = (a.max - b.min, b.max - a.min);
    let depths = ahead.min(behind);
    let sign = |ahead, behind| T::choose(ahead < behind, T::ONE, -T::ONE);
    if depths.x < depths.y {
        (depths.x, Vec2::new(sign(ahead.x, behind.x), T::ZERO))
    } else {
        (depths.y, Vec2::new(T::ZERO, sign(ahead.y, behind.y)))
    }
}
