//! Fleet scenarios, route graphs and trajectory logs.

mod graph;
mod log;
mod scenario;

pub use graph::{Graph, read_graph};
pub use log::{AngleConvention, Log, LogField, LogOptions, LogWriter, Reference};
#[doc(hidden)]
pub use log::{Doubts, SURVEY_ROWS, fields_of};
pub use scenario::{Fleet, Scenario, read_scenario};
