//! Numbers, vectors, intervals and exact sign arithmetic.

mod exact;
mod interval;
mod scalar;
pub(crate) mod simd;
mod vec2;

pub(crate) use exact::{ExactSum, Unrounded};
pub use interval::Interval;
pub(crate) use scalar::Lanes;
pub use scalar::Scalar;
pub use vec2::Vec2;
