//! Fleet scenarios and trajectory logs.

mod log;
mod scenario;

pub use log::{AngleConvention, Log, LogField, LogOptions, LogWriter, Reference};
#[doc(hidden)]
pub use log::{Doubts, SURVEY_ROWS, fields_of};
pub use scenario::{Fleet, Scenario, read_scenario};
