//! Numbers, vectors, intervals and exact sign arithmetic.

mod exact;
mod four;
mod interval;
mod scalar;
pub(crate) mod simd;
mod vec2;

pub(crate) use exact::{ExactSum, Unrounded};
pub(crate) use four::Four;
pub use interval::Interval;
pub(crate) use scalar::Lanes;
pub use scalar::Scalar;
pub use vec2::Vec2;
pub(crate) use vec2::widen;
