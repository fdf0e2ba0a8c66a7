//! `rectlide convert`

use std::iter;
use std::path::PathBuf;

use anyhow::Result;

use crate::Outcome;
use crate::global::Global;
use crate::picture::Picture;
use crate::scene::{SceneArgs, count_of};

#[derive(clap::Args)]
pub struct Args {
    /// Draw the shapes
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut picture = Picture::create(args.svg.as_deref())?;
    let scene = args.scene.load()?;
    let summary = count_of(&scene);
    let caption = format!("{}: {summary}", args.scene.title());
    picture.draw(&caption, &scene, iter::empty(), iter::empty())?;
    global.report(|report| {
        report.note(&summary)?;
        scene.write(report)
    })?;
    picture.commit()?;
    Ok(Outcome::Done)
}
