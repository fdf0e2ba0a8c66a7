use super::area::clipped;
use super::distance::nearest;
use super::frame::{Frame, least_axis};
use super::{Contact, Policy, Touch};
use crate::math::{Scalar, Vec2};
use crate::shape::{Rect, Shape};

/// A [`Contact`] and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPoints<T = f64> {
    /// The depth and the normal.
    pub contact: Contact<T>,
    points: [Vec2<T>; 2],
    count: u8,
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

/// The [`contact`](super::contact) with one or two contact points, at about three times its cost.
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
pub fn contact_points<T: Scalar>(a: &impl Shape<T>, b: &impl Shape<T>) -> Option<ContactPoints<T>> {
    Policy::new(Touch::Exclude).contact_points(a, b)
}

impl<T: Scalar> Policy<T> {
    /// [`contact_points`], for the pairs that collide under this policy.
    #[inline(always)]
    pub fn contact_points(self, a: &impl Shape<T>, b: &impl Shape<T>) -> Option<ContactPoints<T>> {
        let frame = Frame::new(a.rect(), b.rect());
        let slack = self.widened(frame.error_bound(), a.rect(), b.rect());
        // Settling the pairs that are apart first spares them the normal.
        if frame.least_depth() < -slack {
            return None;
        }
        let contact = self.contact(a, b)?;
        let mut axis = least_axis(frame.depths());
        if matches!((a.rect(), b.rect()), (Rect::Aligned(_), Rect::Aligned(_))) {
            // Their normal comes from the bounds, which may round a near tie the other way.
            axis = usize::from(contact.normal.x == T::ZERO);
        }
        let [first, second] = FaceView::new(&frame, axis, contact.normal)
            .clip_facing_edge(slack)
            .unwrap_or_else(|| ends_of_overlap(&frame, contact.normal));
        let origin = a.center();
        Some(ContactPoints {
            contact,
            points: [origin + first, origin + second],
            count: 1 + u8::from((second - first).largest() > slack),
        })
    }
}

/// A pair as seen from the box that owns a face: x points out of the face and y runs along it.
pub(super) struct FaceView<T> {
    /// The owner's centre, relative to A's.
    origin: Vec2<T>,
    outward: Vec2<T>,
    half: Vec2<T>,
    /// The other box's edge that faces the owner: its middle, and from there to its +y end.
    edge_middle: Vec2<T>,
    edge_reach: Vec2<T>,
}

impl<T: Scalar> FaceView<T> {
    /// `normal` lies along `axis` and points from A towards B.
    #[inline(always)]
    pub fn new(frame: &Frame<T>, axis: usize, normal: Vec2<T>) -> Self {
        // Which box and which axis are coin tosses, so tables stand in for branches.
        let owner = (axis >> 1) & 1;
        let halves = [frame.half_a, frame.half_b];
        let outward = [normal, -normal][owner];
        let center = frame.offset.seen_from(normal);
        let other = halves[1 - owner];
        let turn = [frame.axis_b, frame.axis_a][owner].seen_from(outward);
        let sides = [turn * other.x, turn.perp() * other.y];
        let facing = usize::from(turn.x.magnitude() < turn.y.magnitude());
        let (across, along) = (sides[facing], sides[1 - facing]);
        Self {
            origin: [Vec2::ZERO, frame.offset][owner],
            outward,
            half: [halves[owner], halves[owner].swapped()][axis & 1],
            edge_middle: center - across * T::ONE.with_sign_of(across.x),
            edge_reach: along * T::ONE.with_sign_of(along.y),
        }
    }

    #[inline(always)]
    fn to_frame(&self, point: Vec2<T>) -> Vec2<T> {
        self.origin + point.rotated(self.outward)
    }

    /// The ends of the part of the facing edge that lies over the face.
    #[inline(always)]
    fn edge_over_face(&self) -> [Vec2<T>; 2] {
        let (middle, reach) = (self.edge_middle, self.edge_reach);
        let slope = reach.x / reach.y.greater(T::TINY);
        let end = |y: T| {
            let along = (y - middle.y).between(-reach.y, reach.y);
            middle + Vec2::new(slope * along, along)
        };
        [end(-self.half.y), end(self.half.y)]
    }

    /// The ends of the facing edge that are under the face, unless they miss the owner.
    #[inline(always)]
    fn clip_facing_edge(&self, slack: T) -> Option<[Vec2<T>; 2]> {
        let ends = self.edge_over_face();
        let limit = self.half + Vec2::splat(slack);
        let first = ends[usize::from(ends[0].x > limit.x)];
        let second = ends[usize::from(ends[1].x <= limit.x)];
        let furthest = first.abs().max(second.abs());
        ((furthest.x <= limit.x) & (furthest.y <= limit.y))
            .then(|| [self.to_frame(first), self.to_frame(second)])
    }

    /// For boxes that just meet: the point of the face that is met, or the middle of a flush edge.
    #[inline(always)]
    pub fn meeting_point(&self, slack: T) -> Vec2<T> {
        let (middle, reach) = (self.edge_middle, self.edge_reach);
        let [low, high] =
            [middle.y - reach.y, middle.y + reach.y].map(|y| y.between(-self.half.y, self.half.y));
        let leading = T::toss(reach.x > T::ZERO, low, high);
        let y = T::choose(
            reach.x.magnitude() * T::TWO <= slack,
            (low + high) * T::HALF,
            leading,
        );
        self.to_frame(Vec2::new(self.half.x, y))
    }
}

/// When one box reaches right through the other: the ends of their common part, across the normal.
#[cold]
#[inline(never)]
fn ends_of_overlap<T: Scalar>(frame: &Frame<T>, normal: Vec2<T>) -> [Vec2<T>; 2] {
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
