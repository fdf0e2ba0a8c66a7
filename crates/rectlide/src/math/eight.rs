//! Eight numbers at once, for the faces of one polygon.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8};

use super::Scalar;
use super::simd::{Register, Vector};

pub(crate) type Eight<S> = Register<S, f64x8<S>>;
pub(crate) type NarrowEight<S> = Register<S, f32x8<S>>;

/// Returns `$body`, worked out with AVX2 if the machine has it, and otherwise with what the target always has.
/// Each further instruction set would cost seconds of every build.
macro_rules! widest {
    ($simd:ident => $body:expr) => {{
        #[cfg(all(feature = "alloc", any(target_arch = "x86", target_arch = "x86_64")))]
        if let Some($simd) = $crate::math::simd::level().as_avx2() {
            return fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            );
        }
        let $simd = $crate::math::baseline();
        $body
    }};
}

pub(crate) use widest;

/// No lane may be NaN. Adding zero hides which of two zeros an instruction set prefers.
impl<S: Simd, T: Scalar, V: SimdFloat<S, Element = T>> Register<S, V> {
    #[inline(always)]
    pub(crate) fn lowest(self) -> T {
        self.0.reduce_min() + T::ZERO
    }

    #[inline(always)]
    pub(crate) fn highest(self) -> T {
        self.0.reduce_max() + T::ZERO
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> [T; 8] {
        let mut lanes = [T::ZERO; 8];
        self.store(&mut lanes);
        lanes
    }

    #[inline(always)]
    pub(crate) fn root(self) -> Self {
        Self::wrap(self.0.sqrt())
    }

    /// A bit for each lane that is at least `value`.
    #[inline(always)]
    pub(crate) fn down_to(self, value: T) -> u32 {
        Self::bits(Self::splat(self.0.token(), value).at_most(self))
    }

    /// A bit for each lane that is at most `value`.
    #[inline(always)]
    pub(crate) fn up_to(self, value: T) -> u32 {
        Self::bits(self.at_most(Self::splat(self.0.token(), value)))
    }
}
