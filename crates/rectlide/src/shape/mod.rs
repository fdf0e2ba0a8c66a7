//! The boxes, the figures inside them, and their validation.

mod aabb;
mod convex;
mod core;
mod figure;
mod hull;
mod obb;
mod rect;
mod rim;
mod ring;
#[cfg(feature = "serde")]
mod stored;

pub(crate) use self::core::{Core, unit};
pub use aabb::Aabb;
#[cfg(feature = "alloc")]
pub(crate) use convex::Disc;
pub(crate) use convex::Framed;
pub use convex::{Convex, FigureRef};
pub use figure::{Figure, Outline};
pub use hull::Hull;
pub(crate) use hull::MAX_VERTICES;
pub use obb::Obb;
#[cfg(feature = "alloc")]
pub(crate) use obb::unit_axis;
pub use rect::Rect;
pub(crate) use rim::Rim;

use crate::error::Error;
use crate::math::{Interval, Scalar, Vec2};

pub(crate) mod sealed {
    pub trait Sealed {
        /// Whether every value of the type is oriented, if the type says.
        #[doc(hidden)]
        const ORIENTED: Option<bool>;
        /// Whether a value of the type may be anything but a box.
        #[doc(hidden)]
        const OUTLINED: bool = false;
    }

    impl<T> Sealed for super::Aabb<T> {
        const ORIENTED: Option<bool> = Some(false);
    }

    impl<T> Sealed for super::Obb<T> {
        const ORIENTED: Option<bool> = Some(true);
    }

    impl<T> Sealed for super::Rect<T> {
        const ORIENTED: Option<bool> = None;
    }
}

/// An [`Aabb`], an [`Obb`] or a [`Rect`]. Every query takes any mix of them. Sealed.
pub trait Shape<T: Scalar = f64>: Convex<T> {
    /// The same box, exactly, as the type that holds either kind.
    fn rect(&self) -> Rect<T>;

    /// The box moved by `offset`.
    ///
    /// # Errors
    /// If it would leave the range of coordinates.
    fn translated(&self, offset: impl Into<Vec2<T>>) -> Result<Self, Error>;

    /// The centre.
    #[inline]
    fn center(&self) -> Vec2<T> {
        self.rect().to_obb().center()
    }

    /// Full width and height, along the box's own axes.
    #[inline]
    fn size(&self) -> Vec2<T> {
        self.rect().to_obb().size()
    }

    /// The unit vector along the width.
    #[inline]
    fn axis(&self) -> Vec2<T> {
        self.rect().to_obb().axis()
    }

    /// Radians from +x towards +y, from -π to π.
    fn angle(&self) -> T {
        self.rect().to_obb().angle()
    }

    /// The enclosing aligned box, rounded outward.
    #[inline]
    fn bounds(&self) -> Aabb<T> {
        match self.rect() {
            Rect::Aligned(aabb) => aabb,
            Rect::Oriented(obb) => obb.enclosing(),
        }
    }

    /// The corners, turning from +x towards +y, from the box's own minimum corner.
    #[inline]
    fn corners(&self) -> [Vec2<T>; 4] {
        match self.rect() {
            Rect::Aligned(Aabb { min, max }) => {
                [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
            }
            Rect::Oriented(obb) => corner_offsets(obb.half, obb.axis).map(|at| obb.center + at),
        }
    }

    /// The range of `axis · p` over the box's points `p`: its shadow, if `axis` is a unit vector.
    fn project(&self, axis: impl Into<Vec2<T>>) -> Interval<T> {
        let axis = axis.into();
        let [a, b, c, d] = self.corners().map(|corner| corner.dot(axis));
        Interval::new(
            a.lesser(b).lesser(c.lesser(d)),
            a.greater(b).greater(c.greater(d)),
        )
    }
}

/// The corners relative to the centre, in the order of [`Shape::corners`].
#[inline(always)]
pub(crate) fn corner_offsets<T: Scalar>(half: Vec2<T>, axis: Vec2<T>) -> [Vec2<T>; 4] {
    let (along, across) = (axis * half.x, axis.perp() * half.y);
    let (diagonal, other) = (along + across, along - across);
    [-diagonal, other, diagonal, -other]
}
