//! Numbers, vectors, intervals and exact sign arithmetic.

mod big;
mod bound;
pub(crate) mod eight;
mod estimate;
mod exact;
mod four;
mod interval;
mod scalar;
pub(crate) mod simd;
mod turn;
mod vec2;

pub(crate) use big::Big;
pub(crate) use bound::Bound;
pub(crate) use estimate::{Estimate, Number};
pub(crate) use exact::{ExactSum, Unrounded};
pub(crate) use four::{Four, baseline};
pub use interval::Interval;
pub use scalar::Scalar;
pub(crate) use scalar::{Float, Lanes};
pub(crate) use turn::{crossing, least_place, precedes, segments_cross, turn};
pub use vec2::Vec2;
pub(crate) use vec2::widen;

/// The nearest vector in `T`.
#[inline(always)]
pub(crate) fn narrow<T: Scalar>(v: Vec2) -> Vec2<T> {
    Vec2::new(T::from_f64(v.x), T::from_f64(v.y))
}

/// The square root, with or without `std`.
#[inline(always)]
pub(crate) fn root(value: f64) -> f64 {
    Float::square_root(value)
}
