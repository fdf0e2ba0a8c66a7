//! The arguments of `rectlide sweep`.

use std::path::PathBuf;

use crate::policy::{PairLimit, PolicyArgs};
use crate::scene::SceneArgs;
use crate::values;

#[derive(clap::Args)]
pub struct Args {
    /// How far ahead to look; each shape keeps its vx, vy and omega
    #[arg(long, value_name = "SECONDS", default_value_t = 1.0, value_parser = values::non_negative)]
    pub dt: f64,
    #[command(flatten)]
    pub policy: PolicyArgs,
    /// Exit with status 1 if any pair is listed
    #[arg(long)]
    pub check: bool,
    /// Draw the shapes, their paths and their poses at each impact
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub limit: PairLimit,
}
