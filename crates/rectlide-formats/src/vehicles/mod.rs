//! Fleet scenarios and trajectory logs.

mod log;
mod scenario;

pub use log::{AngleConvention, Log, LogField, LogOptions, LogWriter, Reference};
pub use scenario::{Fleet, Scenario, read_scenario};
