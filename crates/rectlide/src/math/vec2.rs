use core::f64::consts::{FRAC_PI_2, PI};
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use super::{Lanes, Scalar};

/// A point or a direction. Converts from and to arrays and tuples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "[T; 2]", into = "[T; 2]"),
    serde(bound(serialize = "T: Copy + serde::Serialize"))
)]
pub struct Vec2<T = f64> {
    /// The first coordinate.
    pub x: T,
    /// The second coordinate. Whether it points up or down is the caller's choice.
    pub y: T,
}

impl<T> Vec2<T> {
    /// The vector `(x, y)`.
    #[inline(always)]
    pub const fn new(x: T, y: T) -> Self {
        Self { x, y }
    }
}

impl<T: Scalar> Vec2<T> {
    /// The origin.
    pub const ZERO: Self = Self::new(T::ZERO, T::ZERO);
    pub(crate) const X: Self = Self::new(T::ONE, T::ZERO);

    /// The unit vector at `radians` from +x towards +y, with the same bits on every platform.
    ///
    /// The floats nearest to the multiples of π/2, up to four whole turns, give exact axes.
    ///
    /// ```
    /// use rectlide::Vec2;
    /// assert_eq!(Vec2::from_angle(std::f64::consts::PI), Vec2::new(-1.0, 0.0));
    /// ```
    #[inline]
    pub fn from_angle(radians: T) -> Self {
        if let Some(quarters) = exact_quarters(radians) {
            return Self::X.quarter_turned(quarters);
        }
        let (sine, cosine) = radians.sine_cosine();
        Self::new(cosine, sine)
    }

    /// The angle in `f64` that means what `radians` does: quarter turns stay exact.
    #[doc(hidden)]
    #[inline]
    pub fn widen_angle(radians: T) -> f64 {
        exact_quarters(radians).map_or(radians.to_f64(), |quarters| f64::from(quarters) * FRAC_PI_2)
    }

    /// The angle of a unit vector: where there is one, an angle that gives it back bit for bit.
    ///
    /// The arc tangent may be two steps from that. Neighbouring angles can give one vector, so a
    /// short decimal is tried first: 0.3 comes back as 0.3.
    pub(crate) fn angle(self) -> T {
        const DECIMALS: f64 = 1e14;
        if self.y == T::ZERO && self.x > T::ZERO {
            return self.y;
        }
        let wide = libm::atan2(self.y.to_f64(), self.x.to_f64());
        let (near, short) = (T::from_f64(wide), libm::round(wide * DECIMALS) / DECIMALS);
        if self.x == T::ZERO || self.y == T::ZERO {
            return near;
        }
        let (above, below) = (near.step_up(), -(-near).step_up());
        let further = [above.step_up(), -(-below).step_up()];
        [
            T::from_f64(short),
            near,
            above,
            below,
            further[0],
            further[1],
        ]
        .into_iter()
        .find(|&it| Self::from_angle(it) == self && it.magnitude() <= T::from_f64(PI))
        .unwrap_or(near)
    }

    /// Whether a one-way box whose solid face looks `outward` blocks what meets it along this
    /// unit normal, which points into the box.
    #[doc(hidden)]
    #[inline]
    pub fn meets_one_way(self, outward: Self) -> bool {
        /// A hit on a side is square to the face but for rounding, which stays far below this.
        const LEAST_COSINE: f64 = 1e-3;
        self.dot(outward) < T::from_f64(-LEAST_COSINE)
    }

    /// Whole quarter turns are taken off first, so multiples of 90 are exact.
    pub(crate) fn from_degrees(degrees: T) -> Self {
        let degrees = libm::fmod(degrees.to_f64(), 360.0);
        let quarters = libm::round(degrees / 90.0);
        let (sine, cosine) = libm::sincos((degrees - quarters * 90.0).to_radians());
        Self::new(T::from_f64(cosine), T::from_f64(sine) + T::ZERO).quarter_turned(quarters as i32)
    }

    fn quarter_turned(self, quarters: i32) -> Self {
        (0..quarters.rem_euclid(4)).fold(self, |turned, _| turned.perp())
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` is turned from `self` as +y is from +x.
    #[inline(always)]
    pub fn cross(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }

    /// This vector after a quarter turn from +x towards +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(T::ZERO - self.y, self.x)
    }

    /// The Euclidean length.
    #[inline(always)]
    pub fn length(self) -> T {
        self.dot(self).square_root()
    }

    /// This vector turned by the angle of the unit vector `by`.
    #[inline(always)]
    pub fn rotated(self, by: Self) -> Self {
        Self::new(self.x * by.x - self.y * by.y, self.x * by.y + self.y * by.x)
    }

    /// This vector in the frame whose x axis is the unit vector `axis`.
    #[inline(always)]
    pub(crate) fn seen_from(self, axis: Self) -> Self {
        Self::new(axis.dot(self), axis.cross(self))
    }

    /// The unit vector in this direction, if there is one.
    pub(crate) fn direction(self) -> Option<Self> {
        // Scaling first keeps the square from overflowing or vanishing.
        let scaled = self / self.largest();
        let unit = scaled / scaled.length();
        unit.in_range().then_some(unit + Self::ZERO)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.magnitude(), self.y.magnitude())
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self::new(self.x.lesser(other.x), self.y.lesser(other.y))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self::new(self.x.greater(other.x), self.y.greater(other.y))
    }

    #[inline(always)]
    pub(crate) fn swapped(self) -> Self {
        Self::new(self.y, self.x)
    }

    #[inline(always)]
    pub(crate) fn splat(value: T) -> Self {
        Self::new(value, value)
    }

    /// The larger magnitude of the two coordinates.
    #[inline(always)]
    pub(crate) fn largest(self) -> T {
        self.x.magnitude().greater(self.y.magnitude())
    }

    /// The sum of the magnitudes: a cheap upper bound of the length.
    #[inline(always)]
    pub(crate) fn taxicab(self) -> T {
        self.x.magnitude() + self.y.magnitude()
    }

    #[inline(always)]
    pub(crate) fn in_range(self) -> bool {
        (self.x.magnitude() <= T::LIMIT) & (self.y.magnitude() <= T::LIMIT)
    }
}

/// The number of quarter turns that `radians` is the nearest float to, up to four whole turns.
#[inline(always)]
fn exact_quarters<T: Scalar>(radians: T) -> Option<i32> {
    let quarters = (radians.to_f64() / FRAC_PI_2 + 0.5f64.copysign(radians.to_f64())) as i32;
    let is_nearest = T::from_f64(f64::from(quarters) * FRAC_PI_2) == radians;
    ((-16..=16).contains(&quarters) && is_nearest).then_some(quarters)
}

impl<L> Vec2<L> {
    #[inline(always)]
    pub(crate) fn choose(mask: L::Mask, yes: Self, no: Self) -> Self
    where
        L: Lanes,
    {
        Self::new(L::choose(mask, yes.x, no.x), L::choose(mask, yes.y, no.y))
    }
}

/// The same vector in `f64`, exactly.
#[inline(always)]
pub(crate) fn widen<T: Scalar>(v: Vec2<T>) -> Vec2 {
    Vec2::new(v.x.to_f64(), v.y.to_f64())
}

macro_rules! by_coordinate {
    ($operator:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl<T: Scalar> $operator for Vec2<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y))
            }
        }

        impl<T: Scalar> $assign for Vec2<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

by_coordinate!(Add, add, AddAssign, add_assign);
by_coordinate!(Sub, sub, SubAssign, sub_assign);

impl<T: Scalar> Mul<T> for Vec2<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<T: Scalar> Div<T> for Vec2<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl<T: Scalar> Neg for Vec2<T> {
    type Output = Self;
    // Subtracting never makes a negative zero, which would show in printed normals.
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<T> From<[T; 2]> for Vec2<T> {
    #[inline(always)]
    fn from([x, y]: [T; 2]) -> Self {
        Self { x, y }
    }
}

impl<T> From<(T, T)> for Vec2<T> {
    #[inline(always)]
    fn from((x, y): (T, T)) -> Self {
        Self { x, y }
    }
}

impl<T> From<Vec2<T>> for [T; 2] {
    fn from(vector: Vec2<T>) -> Self {
        [vector.x, vector.y]
    }
}

impl<T> From<Vec2<T>> for (T, T) {
    fn from(vector: Vec2<T>) -> Self {
        (vector.x, vector.y)
    }
}

#[cfg(any(
    feature = "mint",
    feature = "glam",
    feature = "glam027",
    feature = "glam033"
))]
macro_rules! convert {
    ($($other:ty => $float:ty),*) => {$(
        impl From<$other> for Vec2<$float> {
            fn from(vector: $other) -> Self {
                Self::new(vector.x, vector.y)
            }
        }

        impl From<Vec2<$float>> for $other {
            fn from(vector: Vec2<$float>) -> Self {
                [vector.x, vector.y].into()
            }
        }
    )*};
}

#[cfg(feature = "mint")]
convert!(
    mint::Vector2<f32> => f32, mint::Vector2<f64> => f64,
    mint::Point2<f32> => f32, mint::Point2<f64> => f64
);
#[cfg(feature = "glam")]
convert!(glam::Vec2 => f32, glam::DVec2 => f64);
#[cfg(feature = "glam027")]
convert!(glam027::Vec2 => f32, glam027::DVec2 => f64);
#[cfg(feature = "glam033")]
convert!(glam033::Vec2 => f32, glam033::DVec2 => f64);
