//! Collision guard, fleet simulation and trajectory audit for vehicles.
//!
//! - [`guard`] judges one control tick: who must slow down, for whom, and to what speed.
//! - [`fleet`] drives vehicles along routes or through a warehouse, tick by tick.
//! - [`fit`] says where a vehicle has room along the edges and turns of a route graph.
//! - [`audit`] finds the collisions and near misses in a trajectory log.
//!
//! Lengths are metres, times are seconds, and angles are radians from +x towards +y.
//! The crate does no I/O and needs no clock or thread.

pub mod audit;
mod error;
pub mod fit;
pub mod fleet;
mod footprint;
pub mod guard;
mod layout;
mod path;
mod vehicle;

pub use error::Error;
pub use footprint::VehicleOutline;
pub use path::Move;
pub use vehicle::{Pose, VehicleType};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guard.md")]
struct GuardPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/audit.md")]
struct AuditPage;
