//! Reads rectlide's files.
//!
//! - [`open_scene`] reads a scene (CSV, JSON), a level (Tiled, LDtk) or a layout (MovingAI, ROS).
//! - [`read_scene`] does so from bytes, without a file system.
//! - [`vehicles`] reads fleet scenarios and trajectory logs.
//!
//! ```
//! use rectlide_formats::{Disk, ReadOptions, read_scene};
//!
//! let csv = "id,x,y,width,height\nshelf,0,0,4,4\npallet,3,1,3,2\n";
//! let scene = read_scene("plan.csv", csv.as_bytes(), &Disk, &ReadOptions::default())?;
//! assert_eq!(scene.ids.get(1), "pallet");
//! assert!(rectlide::overlaps(&scene.shapes[0], &scene.shapes[1]));
//! # Ok::<(), rectlide_formats::Error>(())
//! ```

mod error;
#[doc(hidden)]
pub mod escape;
mod layout;
mod level;
mod merge;
mod options;
#[doc(hidden)]
pub mod picture;
mod read;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod report;
mod scene;
mod side_files;
mod table;
mod text;
pub mod vehicles;

pub use error::{Error, Result};
#[doc(hidden)]
pub use layout::Grid;
pub use level::Solid;
pub use options::{Anchor, ReadOptions};
pub use read::{open_scene, read_scene};
#[doc(hidden)]
pub use scene::Attributes;
pub use scene::{Ids, Scene};
pub use side_files::{Disk, SideFiles};
pub use table::Decimal;

/// Runs the Rust examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/conventions.md")]
#[doc = include_str!("../../../docs/motion.md")]
#[doc = include_str!("../../../docs/world.md")]
#[doc = include_str!("../../../docs/mover.md")]
struct Manual;
