//! `rectlide convert`

use std::iter;

use anyhow::Result;
use rectlide_args::commands::convert::Args;
use rectlide_args::global::Global;

use crate::picture::Picture;
use crate::{Outcome, count_of};

#[inline(never)]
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
