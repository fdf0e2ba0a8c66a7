//! The arguments of `rectlide convert`.

use std::path::PathBuf;

use crate::scene::SceneArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Draw the shapes
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
}
