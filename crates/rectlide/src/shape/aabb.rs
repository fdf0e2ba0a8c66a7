use super::{Rect, Shape};
use crate::error::{Error, check, check_size, check_vector};
use crate::math::{Scalar, Vec2};

/// An axis-aligned box, stored as its bounds. Zero width or height is legal.
///
/// Every constructor refuses a negative size, NaN, and values past [`Scalar::LIMIT`].
///
/// ```
/// use rectlide::Aabb;
/// let dragged = Aabb::from_corners([6.0, 1.0], [1.0, 4.0])?;
/// assert_eq!(dragged, Aabb::from_corner_size([1.0, 1.0], [5.0, 3.0])?);
/// assert!(Aabb::from_corner_size([0.0, 0.0], [-1.0, 1.0]).is_err());
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<T = f64> {
    pub(crate) min: Vec2<T>,
    pub(crate) max: Vec2<T>,
}

impl<T: Scalar> Aabb<T> {
    /// From the minimum and the maximum corner.
    #[inline]
    pub fn new(min: impl Into<Vec2<T>>, max: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let (min, max) = (check_vector("min", min)?, max.into());
        check("max_x", max.x, min.x, T::LIMIT)?;
        check("max_y", max.y, min.y, T::LIMIT)?;
        Ok(Self { min, max })
    }

    /// From the minimum corner and the full size.
    #[inline]
    pub fn from_corner_size(
        corner: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
    ) -> Result<Self, Error> {
        let corner = check_vector("corner", corner)?;
        Self::new(corner, corner + check_size(size)?)
    }

    /// From the centre and the full size.
    #[inline]
    pub fn from_center_size(
        center: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
    ) -> Result<Self, Error> {
        let (center, half) = (check_vector("center", center)?, check_size(size)? * T::HALF);
        Self::new(center - half, center + half)
    }

    /// From any two opposite corners, as a drag selection gives them.
    pub fn from_corners(a: impl Into<Vec2<T>>, b: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let (a, b) = (check_vector("corner", a)?, check_vector("corner", b)?);
        Self::new(a.min(b), a.max(b))
    }

    /// The minimum corner.
    #[inline]
    pub fn min(&self) -> Vec2<T> {
        self.min
    }

    /// The maximum corner.
    #[inline]
    pub fn max(&self) -> Vec2<T> {
        self.max
    }

    /// The centre, rounded.
    #[inline]
    pub fn center(&self) -> Vec2<T> {
        (self.min + self.max) * T::HALF
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vec2<T> {
        self.max - self.min
    }

    /// The common box, whose size is the overlap on each axis. It is flat when the two only touch.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.meets(other).then(|| Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        })
    }

    /// The smallest aligned box around both.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline(always)]
    pub(crate) fn point(at: Vec2<T>) -> Self {
        Self { min: at, max: at }
    }

    /// Whether the boxes overlap or touch.
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn encloses(&self, other: &Self) -> bool {
        (self.min.x <= other.min.x)
            & (other.max.x <= self.max.x)
            & (self.min.y <= other.min.y)
            & (other.max.y <= self.max.y)
    }

    /// The largest magnitude of a coordinate.
    #[inline(always)]
    pub(crate) fn largest(&self) -> T {
        self.min.largest().greater(self.max.largest())
    }

    /// Wider by at least `margin` on every side, whatever the rounding.
    #[inline(always)]
    pub(crate) fn grown(&self, margin: T) -> Self {
        let margin = Vec2::splat(margin + (self.largest() + margin) * (T::EPSILON * T::TWO));
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Everything the box covers during a straight move, to rounding.
    #[inline(always)]
    pub(crate) fn stretched(&self, by: Vec2<T>) -> Self {
        Self {
            min: self.min + by.min(Vec2::ZERO),
            max: self.max + by.max(Vec2::ZERO),
        }
    }
}

impl<T: Scalar> Shape<T> for Aabb<T> {
    #[inline(always)]
    fn rect(&self) -> Rect<T> {
        Rect::Aligned(*self)
    }

    #[inline]
    fn translated(&self, offset: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let offset = offset.into();
        Self::new(self.min + offset, self.max + offset)
    }
}
