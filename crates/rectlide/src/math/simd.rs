//! The few vector operations that the kernels need, and the choice of instruction set.

use core::marker::PhantomData;
use core::ops::{Add, Div, Mul, Sub};

#[cfg(feature = "alloc")]
use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::Lanes;

/// The lanes in a block of columns. It is the same on every instruction set, so that the order
/// of results is too.
#[cfg(feature = "alloc")]
pub(crate) const BLOCK: usize = 16;

/// One register of `T`s.
#[doc(hidden)]
pub trait Vector<S, T>: Lanes {
    const LEN: usize;

    fn splat(simd: S, value: T) -> Self;
    /// The first `LEN` values.
    fn load(simd: S, values: &[T]) -> Self;
    fn store(self, values: &mut [T]);
    fn at_most(self, other: Self) -> Self::Mask;
    fn both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn bits(mask: Self::Mask) -> u32;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Register<S, V>(pub(super) V, PhantomData<S>);

impl<S, V> Register<S, V> {
    #[inline(always)]
    pub(super) fn wrap(vector: V) -> Self {
        Self(vector, PhantomData)
    }
}

macro_rules! by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd, V: SimdFloat<S>> $operator for Register<S, V> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::wrap(self.0.$method(other.0))
            }
        }
    )*};
}

by_lane!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, V: SimdFloat<S, Element: super::Scalar>> Lanes for Register<S, V> {
    type Mask = V::Mask;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.0.token(), super::Scalar::from_f64(value))
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        Self::wrap(self.0.abs())
    }

    #[inline(always)]
    fn below(self, other: Self) -> V::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn choose(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self::wrap(mask.select(yes.0, no.0))
    }

    // On x86 these instructions are that very compare and select.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::wrap(self.0.min(other.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::wrap(self.0.max(other.0))
    }
}

impl<S: Simd, V: SimdFloat<S, Element: super::Scalar>> Vector<S, V::Element> for Register<S, V> {
    const LEN: usize = V::LEN;

    #[inline(always)]
    fn splat(simd: S, value: V::Element) -> Self {
        Self::wrap(V::splat(simd, value))
    }

    #[inline(always)]
    fn load(simd: S, values: &[V::Element]) -> Self {
        Self::wrap(V::from_slice(simd, &values[..V::LEN]))
    }

    #[inline(always)]
    fn store(self, values: &mut [V::Element]) {
        self.0.store_slice(&mut values[..V::LEN]);
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> V::Mask {
        self.0.simd_le(other.0)
    }

    #[inline(always)]
    fn both(a: V::Mask, b: V::Mask) -> V::Mask {
        a & b
    }

    #[inline(always)]
    fn bits(mask: V::Mask) -> u32 {
        mask.to_bitmask() as u32
    }
}

/// The best instruction set of this machine; without `std`, of the build's target.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = every_level::FORCED.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}

/// Copies the values whose bits are set to the front of `out`, with no branch, and counts them.
/// `out` needs room for all.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn pack<S: Simd>(simd: S, values: &[u32; BLOCK], bits: u32, out: &mut [u32]) -> usize {
    let (out, mut count) = (&mut out[..BLOCK], 0);
    for lane in (0..BLOCK).step_by(S::u32s::LEN) {
        let bits = bits >> lane & ((1 << S::u32s::LEN) - 1);
        let register = S::u32s::from_slice(simd, &values[lane..lane + S::u32s::LEN]);
        let packed = register.compress(S::mask32s::from_bitmask(simd, bits.into()));
        packed.store_slice(&mut out[count..count + S::u32s::LEN]);
        count += bits.count_ones() as usize;
    }
    count
}

/// Starts fetching the cache line in which a value begins. It changes no result.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn prefetch<V>(_value: &V) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    safe_arch::prefetch_t0(_value);
}

/// The same for values that begin at a cache line.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn prefetch_all<V>(values: &[V]) {
    (values.chunks(64 / size_of::<V>())).for_each(|line| prefetch(&line[0]));
}

/// The positions of the bits that are set, lowest first.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
pub(crate) mod every_level {
    use core::cell::Cell;

    use fearless_simd::Level;

    std::thread_local! {
        pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Runs `test` on this thread once for each instruction set that the machine has.
    pub fn run(mut test: impl FnMut()) {
        let best = Level::new();
        let mut levels = std::vec![Level::fallback()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            use fearless_simd::Simd;
            levels.extend(best.as_sse2().map(Simd::level));
            levels.extend(best.as_sse4_2().map(Simd::level));
            levels.extend(best.as_avx2().map(Simd::level));
        }
        levels.push(best);
        for level in levels {
            FORCED.set(Some(level));
            test();
        }
        FORCED.set(None);
    }
}
