//! The commands that take a scene.

pub mod collide;
pub mod convert;
pub mod query;
mod shared;
pub mod sweep;
