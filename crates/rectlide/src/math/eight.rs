//! Eight `f64`s at once, for the faces of one polygon.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::simd::{Register, Vector};

pub(crate) type Eight<S> = Register<S, f64x8<S>>;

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
impl<S: Simd> Eight<S> {
    #[inline(always)]
    pub(crate) fn lowest(self) -> f64 {
        self.0.reduce_min() + 0.0
    }

    #[inline(always)]
    pub(crate) fn highest(self) -> f64 {
        self.0.reduce_max() + 0.0
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> [f64; 8] {
        let mut lanes = [0.0; 8];
        self.store(&mut lanes);
        lanes
    }

    #[inline(always)]
    pub(crate) fn root(self) -> Self {
        Self::wrap(self.0.sqrt())
    }

    /// A bit for each lane that is at least `value`.
    #[inline(always)]
    pub(crate) fn down_to(self, value: f64) -> u32 {
        Self::bits(Self::splat(self.0.token(), value).at_most(self))
    }

    /// A bit for each lane that is at most `value`.
    #[inline(always)]
    pub(crate) fn up_to(self, value: f64) -> u32 {
        Self::bits(self.at_most(Self::splat(self.0.token(), value)))
    }
}
