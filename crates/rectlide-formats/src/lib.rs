//! Readers and writers for rectlide: scenes, levels, layouts, logs and reports.
//!
//! Readers take bytes and a name for their messages, so they work without a file system.

mod error;
#[doc(hidden)]
pub mod escape;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;
pub mod vehicles;

pub use error::{Error, Result};
pub use table::Decimal;
