use super::{Aabb, Obb, Shape};
use crate::error::Error;
use crate::math::{Scalar, Vec2};

/// Either kind of box, for collections that mix them without rounding any.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case"),
    serde(bound(
        serialize = "T: Scalar + serde::Serialize",
        deserialize = "T: Scalar + serde::Deserialize<'de>"
    ))
)]
#[non_exhaustive]
pub enum Rect<T = f64> {
    /// An axis-aligned box.
    Aligned(Aabb<T>),
    /// An oriented box.
    Oriented(Obb<T>),
}

impl<T: Scalar> Rect<T> {
    #[inline(always)]
    pub(crate) fn to_obb(self) -> Obb<T> {
        match self {
            Self::Aligned(aabb) => aabb.into(),
            Self::Oriented(obb) => obb,
        }
    }

    /// Bounds that may be a few roundings too wide, and cost less than [`Shape::bounds`].
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn loose_bounds(self) -> Aabb<T> {
        match self {
            Self::Aligned(aabb) => aabb,
            Self::Oriented(obb) => {
                let slack = obb.center.abs() * (T::EPSILON * T::TWO) + Vec2::splat(T::TINY);
                let reach = obb.reach() * (T::ONE + T::EPSILON * T::from_f64(4.0)) + slack;
                Aabb {
                    min: obb.center - reach,
                    max: obb.center + reach,
                }
            }
        }
    }

    /// The size of the numbers that describe the box, which sets their rounding error.
    #[inline(always)]
    pub(crate) fn scale(self) -> T {
        let obb = self.to_obb();
        obb.center.largest() + (obb.half.x + obb.half.y)
    }
}

impl<T> From<Aabb<T>> for Rect<T> {
    #[inline(always)]
    fn from(aabb: Aabb<T>) -> Self {
        Self::Aligned(aabb)
    }
}

impl<T> From<Obb<T>> for Rect<T> {
    #[inline(always)]
    fn from(obb: Obb<T>) -> Self {
        Self::Oriented(obb)
    }
}

impl<T: Scalar> From<Rect<T>> for Obb<T> {
    /// An aligned box's centre and half extents round.
    #[inline]
    fn from(rect: Rect<T>) -> Self {
        rect.to_obb()
    }
}

impl<T: Scalar> Shape<T> for Rect<T> {
    #[inline(always)]
    fn rect(&self) -> Self {
        *self
    }

    #[inline]
    fn translated(&self, offset: impl Into<Vec2<T>>) -> Result<Self, Error> {
        match self {
            Self::Aligned(aabb) => aabb.translated(offset).map(Self::Aligned),
            Self::Oriented(obb) => obb.translated(offset).map(Self::Oriented),
        }
    }
}
