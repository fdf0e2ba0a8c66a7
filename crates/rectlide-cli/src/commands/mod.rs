//! The commands that take a scene.

pub mod collide;
pub mod convert;
pub mod query;
mod search;
mod shared;
pub mod sweep;
