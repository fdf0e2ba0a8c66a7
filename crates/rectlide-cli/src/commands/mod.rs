//! The commands that take a scene.

pub mod collide;
pub mod convert;
mod event;
pub mod query;
mod recording;
mod search;
pub mod simulate;
pub mod sweep;
