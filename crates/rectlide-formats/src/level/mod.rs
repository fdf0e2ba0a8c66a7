//! Levels made in Tiled and LDtk.

mod collector;
mod figure;
pub(crate) mod ldtk;
mod node;
mod select;
pub(crate) mod tiled;
