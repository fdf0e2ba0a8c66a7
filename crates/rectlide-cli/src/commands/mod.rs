//! The commands that take a scene.

pub mod convert;
pub mod query;
mod shared;
