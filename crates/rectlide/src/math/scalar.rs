use core::fmt::{Debug, Display};
use core::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::Simd;

use super::four::{Baseline, Four};
use super::simd::{Register, Vector};

/// One number, or one per SIMD lane. A formula written against this gives the same bits on both.
#[doc(hidden)]
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    type Mask: Copy;

    /// `value` in every lane. `self` only carries the SIMD level.
    fn constant(self, value: f64) -> Self;
    fn magnitude(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;

    // Compare and select: hardware minima differ between platforms on zeros and NaN.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::choose(self.below(other), self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::choose(other.below(self), self, other)
    }
}

#[doc(hidden)]
pub trait Float: Lanes<Mask = bool> + Neg<Output = Self> + PartialOrd {
    type Vector<S: Simd>: Vector<S, Self>;
    type Four: Four<Self>;

    const ZERO: Self;
    const HALF: Self;
    const ONE: Self;
    const TWO: Self;
    const EPSILON: Self;
    /// The smallest normal number, which bounds what underflow can lose.
    const TINY: Self;
    const INFINITY: Self;
    /// A sweep's default accuracy, as a share of the boxes' size.
    const SWEEP_ACCURACY: Self;

    fn square_root(self) -> Self;
    fn sine_cosine(self) -> (Self, Self);
    fn step_up(self) -> Self;
    fn with_sign_of(self, other: Self) -> Self;
    /// The nearest whole number, for values from 0 to 2²². Unlike a cast, it vectorises.
    fn small_index(self) -> u32;

    /// Limits `self` to `low..=high`.
    #[inline(always)]
    fn between(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }
}

/// A coordinate: `f32` or `f64`. Sealed.
///
/// Generic code can count on the operators and traits listed here. What `Float` adds is private,
/// and may change.
pub trait Scalar:
    Float
    + Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Debug
    + Display
    + Default
    + Send
    + Sync
    + 'static
{
    /// The largest magnitude of a coordinate, size or move: 1e9 for `f32`, 1e15 for `f64`.
    const LIMIT: Self;

    /// The nearest value to `value`.
    fn from_f64(value: f64) -> Self;

    /// The same value, exactly.
    fn to_f64(self) -> f64;
}

macro_rules! scalar {
    ($float:ident, $vector:ident, $four:ident, $sqrt:ident, $sincos:ident, $limit:expr, $accuracy:expr) => {
        impl Lanes for $float {
            type Mask = bool;

            #[inline(always)]
            fn constant(self, value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn below(self, other: Self) -> bool {
                self < other
            }

            #[inline(always)]
            fn choose(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
        }

        impl Float for $float {
            type Vector<S: Simd> = Register<S, S::$vector>;
            type Four = Register<Baseline, fearless_simd::$four<Baseline>>;

            const ZERO: Self = 0.0;
            const HALF: Self = 0.5;
            const ONE: Self = 1.0;
            const TWO: Self = 2.0;
            const EPSILON: Self = $float::EPSILON;
            const TINY: Self = $float::MIN_POSITIVE;
            const INFINITY: Self = $float::INFINITY;
            const SWEEP_ACCURACY: Self = $accuracy;

            // Both are correctly rounded, so they agree; the first inlines.
            #[inline(always)]
            fn square_root(self) -> Self {
                #[cfg(feature = "std")]
                return self.sqrt();
                #[cfg(not(feature = "std"))]
                return libm::$sqrt(self);
            }

            #[inline]
            fn sine_cosine(self) -> (Self, Self) {
                libm::$sincos(self)
            }

            #[inline(always)]
            fn step_up(self) -> Self {
                self.next_up()
            }

            #[inline(always)]
            fn with_sign_of(self, other: Self) -> Self {
                self.copysign(other)
            }

            #[inline(always)]
            fn small_index(self) -> u32 {
                // From 1 / EPSILON upward, floats are the whole numbers.
                ((self + 1.0 / $float::EPSILON).to_bits() & 0x7f_ffff) as u32
            }
        }

        impl Scalar for $float {
            const LIMIT: Self = $limit;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    };
}

scalar!(f32, f32s, f32x4, sqrtf, sincosf, 1e9, 1e-4);
scalar!(f64, f64s, f64x4, sqrt, sincos, 1e15, 1e-9);
