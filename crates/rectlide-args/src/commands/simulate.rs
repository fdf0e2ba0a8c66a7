//! The arguments of `rectlide simulate`.

use std::path::PathBuf;

use rectlide::Detection;

use crate::policy::PairLimit;
use crate::scene::SceneArgs;
use crate::values::{self, one_of};

pub const DETECTIONS: [(&str, Detection); 4] = [
    ("discrete", Detection::Discrete),
    ("substeps", Detection::Substeps),
    ("swept", Detection::Swept),
    ("continuous", Detection::Continuous),
];

#[derive(clap::Args)]
pub struct Args {
    /// The length of a step [default: 1/60]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive)]
    #[arg(default_value_t = 1.0 / 60.0, hide_default_value = true)]
    pub dt: f64,
    /// The number of steps
    #[arg(long, value_name = "N", default_value_t = 60)]
    pub steps: u64,
    /// Acceleration of dynamic bodies and characters, such as 0,-9.8 [default: none]
    #[arg(long, value_name = "GX,GY", allow_hyphen_values = true, value_parser = values::numbers::<2>)]
    pub gravity: Option<[f64; 2]>,
    /// How collisions are found; with discrete, a fast body can cross a thin wall
    #[arg(
        long,
        value_name = "MODE",
        default_value = "continuous",
        ignore_case = true
    )]
    #[arg(value_parser = one_of(&DETECTIONS))]
    pub detection: Detection,
    /// Let characters stand and walk on slopes of up to 45 degrees, instead of sliding down
    #[arg(long)]
    pub grip: bool,
    /// List only the events; CSV otherwise holds only the bodies
    #[arg(long)]
    pub events: bool,
    /// Give the normal, point and speed of each begin in CSV too
    #[arg(long, requires = "events")]
    pub details: bool,
    /// Exit with status 1 if any bodies came into contact
    #[arg(long)]
    pub check: bool,
    /// Write a replay with a time slider and a list of events
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Draw the shapes after the last step, with those in contact picked out
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub limit: PairLimit,
    /// Refuse more steps than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10_000_000,
        help_heading = "Limits"
    )]
    pub max_steps: u64,
    /// Refuse to find more events than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000_000,
        help_heading = "Limits"
    )]
    pub max_events: usize,
}
