use super::area::clipped;
use super::distance::nearest;
use super::frame::Frame;
use super::{Contact, Policy, Touch};
use crate::math::simd::Vector;
use crate::math::{Four, Lanes, Scalar, Vec2};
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
    #[inline]
    pub fn contact_points(self, a: &impl Shape<T>, b: &impl Shape<T>) -> Option<ContactPoints<T>> {
        let frame = Frame::new(a.rect(), b.rect());
        let slack = self.widened(frame.error_bound(), a.rect(), b.rect());
        // Settling the pairs that are apart first spares them the normal.
        if frame.least_depth() < -slack {
            return None;
        }
        let contact = self.contact(a, b)?;
        let mut axis = frame.shallowest();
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
struct FaceView<T> {
    /// The owner's centre, relative to A's.
    origin: Vec2<T>,
    outward: Vec2<T>,
    half: Vec2<T>,
    /// The other box: its centre, its axis and its half extents.
    center: Vec2<T>,
    turn: Vec2<T>,
    other: Vec2<T>,
    /// Its edge that faces the owner: its middle, and from there to its +y end.
    edge_middle: Vec2<T>,
    edge_reach: Vec2<T>,
}

impl<T: Scalar> FaceView<T> {
    /// `normal` lies along `axis` and points from A towards B.
    #[inline(always)]
    fn new(frame: &Frame<T>, axis: usize, normal: Vec2<T>) -> Self {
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
            center,
            turn,
            other,
            edge_middle: center - across * T::ONE.with_sign_of(across.x),
            edge_reach: along * T::ONE.with_sign_of(along.y),
        }
    }

    /// The ends of the facing edge that are under the face, unless they miss the owner.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clip_facing_edge(&self, slack: T) -> Option<[Vec2<T>; 2]> {
        let (middle, reach) = (self.edge_middle, self.edge_reach);
        let slope = reach.x / reach.y.greater(T::TINY);
        let end = |y: T| {
            let along = (y - middle.y).between(-reach.y, reach.y);
            middle + Vec2::new(slope * along, along)
        };
        let (ends, limit) = (
            [end(-self.half.y), end(self.half.y)],
            self.half + Vec2::splat(slack),
        );
        let first = ends[usize::from(ends[0].x > limit.x)];
        let second = ends[usize::from(ends[1].x <= limit.x)];
        let out = first.abs().max(second.abs()) - limit;
        let ends = if out.x.greater(out.y) <= T::ZERO {
            [first, second]
        } else {
            self.far_chord()?
        };
        Some(ends.map(|end| self.origin + end.rotated(self.outward)))
    }

    /// Where the other box comes out through the owner's far face, if it does.
    #[inline(always)]
    fn far_chord(&self) -> Option<[Vec2<T>; 2]> {
        let (x, turn) = (-self.half.x - self.center.x, self.turn);
        // On the far face's line, |axis · (x, y)| is within the half extent on both of the axes.
        let within = |axis: Vec2<T>, half: T| {
            let (middle, reach) = (
                self.center.y - axis.x * x / axis.y,
                half / axis.y.magnitude(),
            );
            (middle - reach, middle + reach)
        };
        let (first, second) = (
            within(turn, self.other.x),
            within(turn.perp(), self.other.y),
        );
        let low = first.0.greater(second.0).greater(-self.half.y);
        let high = first.1.lesser(second.1).lesser(self.half.y);
        // Nearly parallel boxes would divide by next to nothing.
        let is_oblique = (turn.x * turn.y).magnitude() > T::from_f64(0.02);
        (is_oblique & (low <= high)).then(|| [low, high].map(|y| Vec2::new(-self.half.x, y)))
    }
}

/// For boxes that just meet across `normal`: the corner that touches, or the middle of a flush
/// edge, relative to A's centre.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn meeting_point<T: Scalar>(frame: &Frame<T>, normal: Vec2<T>, slack: T) -> Vec2<T> {
    let zero = T::Four::all(T::ZERO);
    let sum_by_box = |lanes: T::Four| {
        let [a, _, b, _] = (lanes + lanes.shuffled([1, 0, 3, 2])).to_array();
        Vec2::new(a, b)
    };
    // Each side's half, along the normal and across it.
    let (along, across) = (
        frame.halves() * frame.along_axes(normal),
        frame.halves() * frame.along_axes(normal.perp()),
    );
    let flush = along.magnitude().at_most(T::Four::all(slack * T::HALF));
    let leaning = T::Four::choose(along.below(zero), zero - across, across);
    // From here on, x is A's value and y is B's.
    let (leads, centers) = (
        sum_by_box(T::Four::choose(flush, zero, leaning)),
        Vec2::new(T::ZERO, normal.cross(frame.offset)),
    );
    let tips = Vec2::new(leads.x, centers.y - leads.y);
    let (flats, shadows) = (
        sum_by_box(T::Four::choose(flush, across.magnitude(), zero)),
        sum_by_box(across.magnitude()),
    );
    let (lows, highs, firsts, lasts) = (
        tips - flats,
        tips + flats,
        centers - shadows,
        centers + shadows,
    );
    let middle = (lows.x.greater(lows.y) + highs.x.lesser(highs.y)) * T::HALF;
    let across = middle.between(firsts.x.greater(firsts.y), lasts.x.lesser(lasts.y));
    Vec2::new(sum_by_box(along.magnitude()).x, across).rotated(normal)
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
