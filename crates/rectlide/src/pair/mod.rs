//! Questions about two shapes, one to a file. Nothing here allocates.
//!
//! The large functions are forced inline only in release builds: in debug ones, a copy at every
//! call multiplies the time to compile.

mod advance;
mod area;
mod axes;
mod cast;
mod contact;
mod contain;
mod distance;
#[cfg(feature = "alloc")]
pub(crate) mod envelope;
mod exact;
#[cfg(feature = "alloc")]
pub(crate) mod faces;
pub(crate) mod frame;
mod motion;
mod outlined;
mod points;
mod policy;
mod ray;
mod relation;
mod sweep;
mod views;
#[cfg(feature = "alloc")]
mod wide;

pub use area::{Polygon, intersection, intersection_area, iou};
pub use axes::{AxisProjection, axes, figure_axes};
pub use cast::{Impact, cast};
pub use contact::{Contact, contact};
pub use contain::{clamp_inside, contains, contains_point};
pub use distance::{ClosestPoints, closest_points, distance};
pub use motion::{Motion, Substeps, substeps, swept_bounds};
pub use points::{ContactPoints, contact_points};
pub use policy::{Policy, Tolerance, Touch};
pub use ray::{Ray, RayHit, raycast};
pub use relation::{Relation, overlaps, relation};
pub use sweep::{Sweep, SweepOptions, sweep};
#[cfg(feature = "alloc")]
pub(crate) use wide::WideFrame;
