//! A box as the five numbers that files and the packages use: centre, size and angle.

use super::Obb;
use crate::error::Error;
use crate::math::{Scalar, Unrounded, Vec2};
use crate::shape::{Aabb, Rect, Shape};

/// Whether `a + b` is exactly `sum`.
#[inline(always)]
fn adds_up<T: Scalar>(a: Vec2<T>, b: Vec2<T>, sum: Vec2<T>) -> bool {
    let holds = |a, b, sum| Unrounded::sum(a, b) == Unrounded::sum(sum, T::ZERO);
    holds(a.x, b.x, sum.x) & holds(a.y, b.y, sum.y)
}

impl<T: Scalar> Obb<T> {
    /// Whether this unturned box has exactly these bounds.
    #[inline(always)]
    fn fills(&self, bounds: &Aabb<T>) -> bool {
        adds_up(self.center, -self.half, bounds.min) & adds_up(self.center, self.half, bounds.max)
    }
}

impl<T: Scalar> Rect<T> {
    /// From the centre, the full size and an angle in radians, with no rounding: aligned if it is
    /// not turned and its bounds are exact, and otherwise oriented. Scene files and the Python and
    /// npm packages make their boxes this way.
    ///
    /// ```
    /// use rectlide::Rect;
    /// let at = |x| Rect::from_center_size_angle([x, 8.0], [16.0, 16.0], 0.0);
    /// assert!(matches!(at(24.0)?, Rect::Aligned(_)));
    /// assert!(matches!(at(0.1)?, Rect::Oriented(_))); // 0.1 + 8 would round
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    #[inline(always)]
    pub fn from_center_size_angle(
        center: impl Into<Vec2<T>>,
        size: impl Into<Vec2<T>>,
        radians: T,
    ) -> Result<Self, Error> {
        Obb::new(center, size, radians).map(Self::aligned_if_exact)
    }

    /// The rule of [`Self::from_center_size_angle`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn aligned_if_exact(obb: Obb<T>) -> Self {
        if obb.axis == Vec2::X {
            let (min, max) = (obb.center - obb.half, obb.center + obb.half);
            let bounds = Aabb { min, max };
            if obb.fills(&bounds) & min.in_range() & max.in_range() {
                return Self::Aligned(bounds);
            }
        }
        Self::Oriented(obb)
    }

    /// Whether turning it into an [`Obb`] rounds nothing.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn is_exact_as_obb(self) -> bool {
        match self {
            Self::Aligned(aabb) => Obb::from(aabb).fills(&aabb),
            Self::Oriented(_) => true,
        }
    }

    /// The centre, the size and the angle.
    #[doc(hidden)]
    pub fn numbers(&self) -> [T; 5] {
        let (center, size) = (self.center(), self.size());
        [center.x, center.y, size.x, size.y, self.angle()]
    }

    /// What the five numbers give back.
    fn rounded(&self) -> Option<Self> {
        let [x, y, width, height, angle] = self.numbers();
        Self::from_center_size_angle([x, y], [width, height], angle).ok()
    }

    /// What the five numbers lose, if anything: the four bounds of an aligned box, or the two
    /// coordinates of an oriented one's axis.
    #[doc(hidden)]
    pub fn exact(&self) -> Option<impl Iterator<Item = T> + use<T>> {
        let (numbers, count) = match *self {
            Self::Aligned(Aabb { min, max }) => ([min.x, min.y, max.x, max.y], 4),
            Self::Oriented(Obb { axis, .. }) => ([axis.x, axis.y, T::ZERO, T::ZERO], 2),
        };
        (self.rounded() != Some(*self)).then(|| numbers.into_iter().take(count))
    }

    /// The box that lost [`exact`](Self::exact) on its way to these five numbers. If `exact` does
    /// not round to them, they have been changed since, and they stand.
    #[doc(hidden)]
    pub fn with_exact(self, exact: &[T]) -> Self {
        let whole = match *exact {
            [min_x, min_y, max_x, max_y] => {
                Aabb::new([min_x, min_y], [max_x, max_y]).map(Self::from)
            }
            [x, y] => Obb::from_axis(self.center(), self.size(), [x, y]).map(Self::from),
            _ => return self,
        };
        (whole.ok().filter(|whole| whole.rounded() == Some(self))).unwrap_or(self)
    }
}
