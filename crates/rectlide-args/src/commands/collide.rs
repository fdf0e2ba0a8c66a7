//! The arguments of `rectlide collide`.

use std::path::PathBuf;

use crate::policy::{PairLimit, PolicyArgs};
use crate::scene::SceneArgs;
use crate::values;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub policy: PolicyArgs,
    /// Compare each shape's enclosing axis-aligned box instead
    #[arg(long)]
    pub bounds: bool,
    /// Also list pairs that touch or are no further apart than this
    #[arg(long, value_name = "LENGTH", value_parser = values::non_negative)]
    pub within: Option<f64>,
    /// Add each pair's shared area and intersection over union
    #[arg(long)]
    pub area: bool,
    /// Print only the number of pairs
    #[arg(long)]
    pub count: bool,
    /// Exit with status 1 if any pair is listed
    #[arg(long)]
    pub check: bool,
    /// Draw the shapes, contact points and normals
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub limit: PairLimit,
}
