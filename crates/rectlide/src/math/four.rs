//! Four numbers at once, for the four axes or corners of a single pair.
//!
//! Only instructions that the build's target always has are used, so there is no dispatch.

use fearless_simd::{Level, SimdFloat};

use super::simd::{Register, Vector};
use super::{Lanes, Scalar};

macro_rules! baseline {
    ($(#[$target:meta] $name:ident = $token:expr;)*) => {$(
        #[$target]
        pub type Baseline = fearless_simd::$name;

        #[$target]
        #[inline(always)]
        pub(crate) fn baseline() -> Baseline {
            $token.expect("the target has these instructions")
        }
    )*};
}

baseline! {
    #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
    Sse2 = Level::baseline().as_sse2();
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon = Level::baseline().as_neon();
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    WasmSimd128 = Level::baseline().as_wasm_simd128();
    #[cfg(not(any(
        all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    Fallback = Level::baseline().is_fallback().then(fearless_simd::Fallback::new);
}

#[doc(hidden)]
pub trait Four<T: Copy>: Vector<Baseline, T> {
    fn new(values: [T; 4]) -> Self;
    fn to_array(self) -> [T; 4];
    fn square_root(self) -> Self;
    /// Negated where `other` has its sign bit set.
    fn times_sign(self, other: Self) -> Self;

    #[inline(always)]
    fn all(value: T) -> Self {
        Self::splat(baseline(), value)
    }

    #[inline(always)]
    fn shuffled(self, order: [usize; 4]) -> Self {
        let values = self.to_array();
        Self::new([
            values[order[0]],
            values[order[1]],
            values[order[2]],
            values[order[3]],
        ])
    }

    /// The least value, in every lane.
    #[inline(always)]
    fn least(self) -> Self {
        let halves = self.lesser(self.shuffled([2, 3, 0, 1]));
        halves.lesser(halves.shuffled([1, 0, 3, 2]))
    }

    #[inline(always)]
    fn first(self) -> T {
        self.to_array()[0]
    }
}

impl<V: SimdFloat<Baseline, Element: Scalar>> Four<V::Element> for Register<Baseline, V> {
    #[inline(always)]
    fn new(values: [V::Element; 4]) -> Self {
        Self::load(baseline(), &values)
    }

    #[inline(always)]
    fn to_array(self) -> [V::Element; 4] {
        let mut values = [V::Element::default(); 4];
        self.store(&mut values);
        values
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        Self::wrap(self.0.sqrt())
    }

    #[inline(always)]
    fn times_sign(self, other: Self) -> Self {
        self * Self::wrap(self.constant(1.0).0.copysign(other.0))
    }
}
