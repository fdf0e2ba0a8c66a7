//! The commands that take a scene.

pub mod collide;
pub mod convert;
pub mod query;
mod recording;
mod search;
mod shared;
pub mod simulate;
pub mod sweep;
