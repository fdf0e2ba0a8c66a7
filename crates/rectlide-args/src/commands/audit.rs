//! The arguments of `rectlide audit`.

use std::path::PathBuf;

use rectlide_vehicles::audit::AuditOptions;

use crate::log::LogArgs;
use crate::scene::ReadArgs;
use crate::values::{non_negative, positive};

#[derive(clap::Args)]
pub struct Args {
    /// A trajectory log: CSV, CommonRoad XML or SUMO FCD, plain or gzipped; - for standard input
    pub log: PathBuf,
    /// Walls and shelves: a scene, level or layout in the log's coordinates; in metres unless it
    /// names a unit
    #[arg(long, value_name = "FILE")]
    pub layout: Option<PathBuf>,
    /// Less room than this is a near miss
    #[arg(long, value_name = "METRES", value_parser = non_negative, default_value_t = AuditOptions::default().clearance)]
    pub clearance: f64,
    /// A time to collision under this is a near miss
    #[arg(long, value_name = "SECONDS", value_parser = non_negative, default_value_t = AuditOptions::default().ttc)]
    pub ttc: f64,
    /// A post-encroachment time under this is a near miss: one vehicle reaches a place so soon after
    /// another, with a heading 30° or more from its own, has left it
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    pub pet: Option<f64>,
    /// An overlap no deeper than this is a near miss, not a collision
    #[arg(long, value_name = "METRES", value_parser = non_negative, default_value_t = AuditOptions::default().min_depth)]
    pub min_depth: f64,
    /// Interpolate nothing between samples further apart than this
    #[arg(long, value_name = "SECONDS", value_parser = non_negative, default_value_t = AuditOptions::default().max_gap)]
    pub max_gap: f64,
    /// Write a report with a replay of each event and its clearance curve
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Draw the tracks, with each collision and near miss marked
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Write clearance and time to collision over time as CSV, for the pairs with an event
    #[arg(long, value_name = "FILE")]
    pub series: Option<PathBuf>,
    /// Exit with status 1 if there was a collision
    #[arg(long)]
    pub check: bool,
    /// Refuse more events than this, or more pairs close at one time
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = AuditOptions::default().max_events)]
    pub max_events: usize,
    #[command(flatten)]
    pub reading: LogArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}
