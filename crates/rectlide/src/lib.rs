//! Exact collision detection for 2D rectangles, axis-aligned and oriented.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(dead_code, unused_imports)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod batch;
mod error;
#[cfg(feature = "alloc")]
mod index;
mod math;
mod pair;
mod response;
mod shape;
#[cfg(feature = "alloc")]
mod world;

#[cfg(feature = "alloc")]
pub use batch::{ContactBatch, ObbBatch};
pub use error::Error;
#[cfg(feature = "alloc")]
pub use index::{PairSearch, pairs, pairs_between};
pub use math::{Interval, Scalar, Vec2};
pub use pair::*;
pub use response::{bounce, push_apart, rebound, slide};
pub use shape::{Aabb, Obb, Rect, Shape};
#[cfg(feature = "alloc")]
pub use world::*;
