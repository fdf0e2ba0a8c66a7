mod fit;
mod numbers;

use super::{Aabb, Rect, Shape};
use crate::error::{Error, check_number, check_size, check_vector};
use crate::math::{Scalar, Unrounded, Vec2};

/// An oriented box, stored as centre, half extents and a unit axis. Zero width or height is legal.
///
/// **Angles turn from +x towards +y**: counter-clockwise with y up, clockwise on a y-down screen.
/// Every constructor refuses a negative size, NaN, and values past [`Scalar::LIMIT`].
///
/// ```
/// use rectlide::{Aabb, Obb, Shape};
/// let upright = Obb::from_degrees([0.0, 0.0], [4.0, 2.0], 90.0)?;
/// assert_eq!(upright.bounds(), Aabb::new([-1.0, -2.0], [1.0, 2.0])?); // exactly
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb<T = f64> {
    pub(crate) center: Vec2<T>,
    pub(crate) half: Vec2<T>,
    pub(crate) axis: Vec2<T>,
}

impl<T: Scalar> Obb<T> {
    /// From the centre, the full size and an angle in radians.
    #[inline]
    pub fn new(
        center: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
        radians: T,
    ) -> Result<Self, Error> {
        let axis = Vec2::from_angle(check_number("angle", radians)?);
        Self::from_unit_axis(center.into(), size.into(), axis)
    }

    /// From the centre, the full size and an angle in degrees. Multiples of 90 are exact.
    pub fn from_degrees(
        center: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
        degrees: T,
    ) -> Result<Self, Error> {
        let axis = Vec2::from_degrees(check_number("angle", degrees)?);
        Self::from_unit_axis(center.into(), size.into(), axis)
    }

    /// From the centre, the full size and the direction of the width, of any length.
    ///
    /// Another box's [`axis`](Self::axis) is kept bit for bit.
    #[inline]
    pub fn from_axis(
        center: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
        axis: impl Into<Vec2<T>>,
    ) -> Result<Self, Error> {
        Self::from_unit_axis(center.into(), size.into(), unit_axis(axis.into())?)
    }

    #[inline(always)]
    fn from_unit_axis(center: Vec2<T>, size: Vec2<T>, axis: Vec2<T>) -> Result<Self, Error> {
        Ok(Self {
            center: check_vector("center", center)?,
            half: check_size(size)? * T::HALF,
            axis,
        })
    }

    /// The centre.
    #[inline]
    pub fn center(&self) -> Vec2<T> {
        self.center
    }

    /// Half the width and half the height.
    #[inline]
    pub fn half_extents(&self) -> Vec2<T> {
        self.half
    }

    /// Full width and height, along the box's own axes.
    #[inline]
    pub fn size(&self) -> Vec2<T> {
        self.half * T::TWO
    }

    /// The unit vector along the width.
    #[inline]
    pub fn axis(&self) -> Vec2<T> {
        self.axis
    }

    /// Radians from +x towards +y, from -π to π.
    ///
    /// If the box was made with an angle in that range, this one makes the same box again.
    pub fn angle(&self) -> T {
        self.axis.angle()
    }

    /// Centre, half extents and axis, as a row of SIMD columns.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn to_array(self) -> [T; 6] {
        let Self { center, half, axis } = self;
        [center.x, center.y, half.x, half.y, axis.x, axis.y]
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn from_array([x, y, half_x, half_y, axis_x, axis_y]: [T; 6]) -> Self {
        Self {
            center: Vec2::new(x, y),
            half: Vec2::new(half_x, half_y),
            axis: Vec2::new(axis_x, axis_y),
        }
    }

    /// Whether the box is unrotated or exactly quarter-turned.
    #[inline(always)]
    pub(crate) fn is_aligned(&self) -> bool {
        let axis = self.axis.abs();
        axis == Vec2::X || axis == Vec2::X.swapped()
    }

    /// Half the size of the bounds: exact if aligned, and otherwise within two roundings.
    #[inline(always)]
    pub(crate) fn reach(&self) -> Vec2<T> {
        let axis = self.axis.abs();
        Vec2::new(self.half.dot(axis), self.half.dot(axis.swapped()))
    }

    pub(super) fn enclosing(&self) -> Aabb<T> {
        let mut reach = self.reach();
        if !self.is_aligned() && self.half != Vec2::ZERO {
            reach = reach * (T::ONE + T::EPSILON * T::TWO) + Vec2::splat(T::TINY);
        }
        let low = |center, reach: T| Unrounded::sum(center, -reach).round_down();
        let high = |center, reach| Unrounded::sum(center, reach).round_up();
        Aabb {
            min: Vec2::new(low(self.center.x, reach.x), low(self.center.y, reach.y)),
            max: Vec2::new(high(self.center.x, reach.x), high(self.center.y, reach.y)),
        }
    }
}

/// The error bound of the relation relies on this: the squared length is within 5 `EPSILON` of 1.
#[inline]
pub(crate) fn unit_axis<T: Scalar>(axis: Vec2<T>) -> Result<Vec2<T>, Error> {
    if (axis.dot(axis) - T::ONE).magnitude() <= T::EPSILON * T::from_f64(4.0) {
        return Ok(axis + Vec2::ZERO);
    }
    axis.direction().ok_or(Error::NoDirection { name: "axis" })
}

impl<T: Scalar> From<Aabb<T>> for Obb<T> {
    /// The centre and the half extents round. Queries take an [`Aabb`] as it is, with no rounding.
    #[inline(always)]
    fn from(aabb: Aabb<T>) -> Self {
        Self {
            center: aabb.center(),
            half: aabb.size() * T::HALF,
            axis: Vec2::X,
        }
    }
}

impl<T: Scalar> Shape<T> for Obb<T> {
    #[inline(always)]
    fn rect(&self) -> Rect<T> {
        Rect::Oriented(*self)
    }

    #[inline]
    fn translated(&self, offset: impl Into<Vec2<T>>) -> Result<Self, Error> {
        let center = check_vector("center", self.center + offset.into())?;
        Ok(Self { center, ..*self })
    }
}
