use core::fmt;

use super::ring::Ring;
use super::{Aabb, Rim};
use crate::error::{Error, check_vector};
use crate::math::{Bound, Scalar, Unrounded, Vec2, widen};

pub(crate) const MAX_VERTICES: usize = 8;

/// A point typed in decimal is within this many `EPSILON`s of its coordinates from its side.
const TYPING_ERROR: f64 = 2.0;

/// A convex polygon of 3 to 8 vertices, or a segment, placed by the centre and the axes of a frame.
///
/// It keeps its [`points`](Self::points) as they were given, with the [`origin`](Self::origin)
/// that lies on the frame's centre. So neither building nor moving rounds a vertex, and polygons
/// that were given a common edge touch exactly.
///
/// ```
/// use rectlide::{Figure, Hull, Obb, Outline};
/// let arrow = Hull::new(&[[1.0, 0.0], [-1.0, 0.5], [-1.0, -0.5]])?;
/// let ship = Figure::new(Obb::new([40.0, 30.0], [2.0, 1.0], 0.3)?, Outline::Hull(arrow))?;
/// assert_eq!(ship.area(), 1.0);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Hull<T = f64> {
    pub(crate) rim: Rim<T>,
}

impl<T: Scalar> Hull<T> {
    /// The most vertices that a hull has.
    pub const MAX_VERTICES: usize = MAX_VERTICES;

    /// From offsets from the frame's centre, along its axes, in order around the polygon.
    ///
    /// Either winding will do. Repeated points, and points along a side, are dropped. Just two
    /// points make a segment.
    ///
    /// # Errors
    /// If the polygon is concave, crosses itself, has no area or has more than eight corners, or
    /// a number is out of range.
    pub fn new(offsets: &[impl Into<Vec2<T>> + Copy]) -> Result<Self, Error> {
        Self::with_origin(Vec2::ZERO, offsets)
    }

    /// As [`new`](Self::new), with the offsets `point - origin` taken exactly.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_origin(
        origin: impl Into<Vec2<T>>,
        points: &[impl Into<Vec2<T>> + Copy],
    ) -> Result<Self, Error> {
        let origin = check_vector("origin", origin)?;
        let mut largest = 0f64;
        for &point in points {
            largest = largest.at_least(check_vector("vertex", point)?.largest().to_f64());
        }
        if let [a, b] = *points
            && a.into() != b.into()
        {
            return Ok(Self::from_corners(origin, &[a.into(), b.into()]));
        }
        let ring = Ring {
            len: points.len(),
            point: &|k| widen(points[k].into()),
        };
        let corners = ring.corners(largest * T::EPSILON.to_f64() * TYPING_ERROR)?;
        let kept = corners.places.map(|k| points[k].into());
        Ok(Self::from_corners(origin, &kept[..corners.count]))
    }

    /// From two to eight corners that are known to be strictly convex and in order.
    pub(crate) fn from_corners(origin: Vec2<T>, corners: &[Vec2<T>]) -> Self {
        let mut wide = [Vec2::ZERO; MAX_VERTICES];
        for (slot, &corner) in wide.iter_mut().zip(corners) {
            *slot = widen(corner);
        }
        let rim = Rim::new(widen(origin), &wide[..corners.len()]).narrowed();
        Self { rim }
    }

    /// The corners as they were given, turning from +x towards +y.
    #[inline]
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2<T>> + Clone {
        self.rim.places().map(|k| self.rim.point(k))
    }

    /// The place among the [`points`](Self::points) that lies on the frame's centre.
    #[inline]
    pub fn origin(&self) -> Vec2<T> {
        self.rim.origin
    }

    /// The [`points`](Self::points) less the [`origin`](Self::origin), rounded.
    pub fn offsets(&self) -> impl ExactSizeIterator<Item = Vec2<T>> + Clone {
        self.points().map(|point| point - self.origin())
    }

    /// The half extents of the smallest frame that holds it, rounded up.
    pub(crate) fn reach(&self) -> Vec2<T> {
        let apart = |a: T, b: T| Unrounded::sum(a.greater(b), -a.lesser(b)).round_up();
        let Vec2 { x, y } = self.origin();
        self.points().fold(Vec2::ZERO, |reach, point| {
            reach.max(Vec2::new(apart(point.x, x), apart(point.y, y)))
        })
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn widened(&self) -> Hull {
        let rim = *self.rim.widened(&mut None);
        Hull { rim }
    }

    /// The bounds of the [`points`](Self::points).
    pub(crate) fn extremes(&self) -> Aabb<T> {
        let first = Aabb::point(self.rim.point(0));
        (self.points()).fold(first, |bounds, point| bounds.union(&Aabb::point(point)))
    }

    pub(crate) fn area(&self) -> f64 {
        let spoke = |k| widen(self.rim.point(k)) - widen(self.rim.point(0));
        (1..MAX_VERTICES).fold(0.0, |sum, k| sum + spoke(k).cross(spoke(k + 1))) * 0.5
    }
}

impl<T: fmt::Debug> fmt::Debug for Hull<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hull around {:?} ", self.rim.origin)?;
        let points = (self.rim.places()).map(|k| Vec2::new(&self.rim.x[k], &self.rim.y[k]));
        f.debug_list().entries(points).finish()
    }
}
