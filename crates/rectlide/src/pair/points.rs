use super::area::clipped;
use super::distance::nearest;
use super::frame::Frame;
use super::outlined::if_outlined;
use super::views::FaceViews;
use super::{Contact, Policy, Touch};
use crate::math::{Scalar, Vec2};
use crate::shape::{Convex, Framed, Rect, Shape};

/// A [`Contact`] and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPoints<T = f64> {
    /// The depth and the normal.
    pub contact: Contact<T>,
    pub(super) points: [Vec2<T>; 2],
    pub(super) count: u8,
}

impl<T> ContactPoints<T> {
    /// One point where a corner presses into a face, two where faces lie against each other.
    ///
    /// They are world positions and lie in both boxes, to rounding.
    #[inline]
    pub fn points(&self) -> &[Vec2<T>] {
        &self.points[..usize::from(self.count)]
    }
}

/// The [`contact`](super::contact) with one or two contact points, at several times its cost.
///
/// ```
/// use rectlide::{Aabb, Vec2, contact_points};
/// let floor = Aabb::new([0.0, -1.0], [10.0, 0.0])?;
/// let sunk = Aabb::new([2.0, -0.25], [3.0, 0.75])?;
/// let found = contact_points(&floor, &sunk).unwrap();
/// assert_eq!(found.points(), [Vec2::new(3.0, -0.25), Vec2::new(2.0, -0.25)]);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[inline]
pub fn contact_points<T: Scalar>(
    a: &impl Convex<T>,
    b: &impl Convex<T>,
) -> Option<ContactPoints<T>> {
    Policy::new(Touch::Exclude).contact_points(a, b)
}

impl<T: Scalar> Policy<T> {
    /// [`contact_points`], for the pairs that collide under this policy.
    #[inline]
    pub fn contact_points(
        self,
        a: &impl Convex<T>,
        b: &impl Convex<T>,
    ) -> Option<ContactPoints<T>> {
        if let Some(answer) = if_outlined(a, b, |figures| figures.contact_points(self)) {
            return answer;
        }
        let frame = Frame::new(a.frame(), b.frame());
        let slack = self.widened(frame.error_bound(), a.frame(), b.frame());
        // Settling the pairs that are apart first spares them the normal.
        if frame.least_depth() < -slack {
            return None;
        }
        let contact = self.contact(a, b)?;
        let (mut axis, mut towards_b) = (frame.shallowest(), frame.offset);
        if matches!((a.frame(), b.frame()), (Rect::Aligned(_), Rect::Aligned(_))) {
            // Their normal comes from the bounds, which may round a near tie the other way.
            (axis, towards_b) = (usize::from(contact.normal.x == T::ZERO), contact.normal);
        }
        let [first, second] =
            match FaceViews::new(&frame, frame.along_axes(towards_b)).ends(axis, slack) {
                Some([first, second]) => [
                    first.rotated(contact.normal),
                    second.rotated(contact.normal),
                ],
                None => ends_of_overlap(a.frame(), b.frame(), contact.normal),
            };
        let origin = a.frame().center();
        Some(ContactPoints {
            contact,
            points: [origin + first, origin + second],
            count: 1 + u8::from((second - first).largest() > slack),
        })
    }
}

/// When one box reaches right through the other: the ends of their common part, across the normal.
#[cold]
#[inline(never)]
fn ends_of_overlap<T: Scalar>(a: Rect<T>, b: Rect<T>, normal: Vec2<T>) -> [Vec2<T>; 2] {
    let frame = &Frame::new(a, b);
    let polygon = clipped(frame);
    let Some(&start) = polygon.vertices().first() else {
        return [nearest(frame).on_a; 2];
    };
    let tangent = normal.perp().seen_from(frame.axis_a);
    let mut ends = [start; 2];
    for &vertex in polygon.vertices() {
        if vertex.dot(tangent) < ends[0].dot(tangent) {
            ends[0] = vertex;
        } else if vertex.dot(tangent) > ends[1].dot(tangent) {
            ends[1] = vertex;
        }
    }
    ends.map(|end| end.rotated(frame.axis_a))
}
