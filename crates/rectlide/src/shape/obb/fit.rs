//! The least rectangle around some points.

use core::cmp::Ordering;

use super::Obb;
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, least_place, narrow, precedes, turn, widen};

/// The work grows with the square of the points.
const MAX_POINTS: usize = 1024;

impl<T: Scalar> Obb<T> {
    /// The rectangle of least area around labelled corners, or any points, to rounding.
    ///
    /// Its width runs along the side that is nearest in direction to the way from the first point
    /// to the second. So a box's own [`corners`](crate::Shape::corners) give that box again.
    ///
    /// ```
    /// use rectlide::Obb;
    /// let clicked = [[4.0, 1.0], [4.0, 7.0], [2.0, 7.0], [2.5, 1.0]];
    /// assert_eq!(Obb::from_corners(&clicked)?, Obb::from_degrees([3.0, 4.0], [6.0, 2.0], 90.0)?);
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no points or more than 1,024, or a number is out of range.
    pub fn from_corners(points: &[impl Into<Vec2<T>> + Copy]) -> Result<Self, Error> {
        let (count, limit) = (points.len(), MAX_POINTS);
        if count > limit {
            return Err(Error::TooManyVertices { count, limit });
        }
        for &point in points {
            check_vector("corner", point)?;
        }
        let point = &|k: usize| widen(points[k].into());
        let least = Points { count, point }.least_box().ok_or(Error::NoArea)?;
        Self::from_axis(
            narrow(least.center),
            narrow(least.size()),
            narrow(least.axis),
        )
    }
}

/// They are read through a function, so that this code is compiled once.
#[derive(Clone, Copy)]
struct Points<'a> {
    count: usize,
    point: &'a dyn Fn(usize) -> Vec2,
}

impl Points<'_> {
    fn iter(self) -> impl Iterator<Item = Vec2> {
        (0..self.count).map(self.point)
    }

    /// One side of the least rectangle lies along a side of the convex hull.
    fn least_box(self) -> Option<Obb> {
        let start = (self.point)(least_place(self.count, self.point)?);
        let area = |it: &Obb| it.half.x * it.half.y;
        // Tried first, so that it wins a tie, and is the answer for a single point.
        let mut least = self.box_along(Vec2::X);
        let mut here = start;
        loop {
            let next = self.next_on_hull(here);
            let along = (next - here).direction().map(|axis| self.box_along(axis));
            least = along.filter(|it| area(it) < area(&least)).unwrap_or(least);
            here = next;
            if here == start {
                return Some(self.box_along(self.nearest_to_first_side(least.axis)));
            }
        }
    }

    /// Exact, so the walk round the hull always closes.
    fn next_on_hull(self, here: Vec2) -> Vec2 {
        self.iter().fold(here, |next, other| {
            let is_further =
                || next == here || (other != next && precedes(here, next) == precedes(next, other));
            match turn(here, next, other) {
                Ordering::Less => other,
                Ordering::Equal if is_further() => other,
                _ => next,
            }
        })
    }

    fn nearest_to_first_side(self, axis: Vec2) -> Vec2 {
        let first = (self.point)(0);
        let mut ways = self.iter().map(|point| point - first);
        let way = ways.find(|&way| way != Vec2::ZERO).unwrap_or(axis);
        let others = [axis.perp(), -axis, -axis.perp()].into_iter();
        others.fold(axis, |best, other| {
            if other.dot(way) > best.dot(way) {
                other
            } else {
                best
            }
        })
    }

    /// Measured from the first point, which keeps the digits far from the origin.
    fn box_along(self, axis: Vec2) -> Obb {
        let first = (self.point)(0);
        let (mut low, mut high) = (Vec2::ZERO, Vec2::ZERO);
        for offset in self.iter().map(|point| point - first) {
            let local = Vec2::new(axis.dot(offset), axis.cross(offset));
            (low, high) = (low.min(local), high.max(local));
        }
        Obb {
            center: first + ((low + high) * 0.5).rotated(axis),
            half: (high - low) * 0.5,
            axis,
        }
    }
}
