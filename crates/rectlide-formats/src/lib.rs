//! Reads and writes rectlide's files.
//!
//! - [`open_scene`] reads a scene (CSV, JSON), a level (Tiled, LDtk) or a layout (MovingAI, ROS).
//! - [`read_scene`] does so from bytes, without a file system.
//! - [`write_scene`] gives the text of a scene file.
//! - [`open_level`] and [`read_level`] also give what the editor says of each body, and the other objects.
//! - The module `vehicles` reads fleet scenarios and trajectory logs.
//!
//! | feature (all are on by default) | adds |
//! | --- | --- |
//! | `levels` | Tiled and LDtk levels, scene files and MovingAI maps; built even if not named |
//! | `layouts` | ROS occupancy maps, with their YAML and images |
//! | `vehicles` | the module `vehicles` |
//! | `parallel` | reading CSV on rayon's threads |
//! | `reports` | the command line's tables and pages |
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

mod cells;
mod error;
#[doc(hidden)]
pub mod escape;
mod grid;
mod layout;
mod level;
mod merge;
mod options;
#[cfg(feature = "reports")]
#[doc(hidden)]
pub mod picture;
mod read;
#[cfg(feature = "reports")]
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod report;
mod scene;
mod side_files;
mod solid;
mod source;
mod table;
mod text;
#[cfg(feature = "vehicles")]
pub mod vehicles;
mod xml;

pub use cells::Cells;
pub use error::{Error, Result};
#[doc(hidden)]
pub use grid::Grid;
pub use level::{Info, Level, LevelObject};
pub use options::{Anchor, ReadOptions};
pub use read::{open_level, open_scene, read_level, read_scene};
#[doc(hidden)]
pub use read::{open_scene_beside, read_utf8_level};
#[doc(hidden)]
pub use scene::Attributes;
pub use scene::{Ids, Scene, write_scene};
pub use side_files::{Disk, SideFiles};
pub use solid::Solid;
pub use table::Decimal;

/// Runs the Rust examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/conventions.md")]
#[doc = include_str!("../../../docs/motion.md")]
#[doc = include_str!("../../../docs/outlines.md")]
#[doc = include_str!("../../../docs/levels.md")]
#[doc = include_str!("../../../docs/world.md")]
#[doc = include_str!("../../../docs/mover.md")]
#[doc = include_str!("../../../docs/saving.md")]
struct Manual;
