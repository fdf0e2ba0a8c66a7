//! Bodies behind handles: updates, queries, contact events and stepping.

mod body;

pub use body::{BodyKind, Face, Layers};
