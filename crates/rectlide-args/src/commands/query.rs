//! The arguments of `rectlide query`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rectlide::{Aabb, Figure};

use crate::policy::PolicyArgs;
use crate::scene::SceneArgs;
use crate::values::numbers;

#[derive(clap::Args)]
#[command(mut_arg("touch", |arg| arg.help(
    "Whether touching counts [default: include for a point or a ray, else exclude]"
)))]
pub struct Args {
    #[command(flatten)]
    pub question: Question,
    /// With --box or --circle: only shapes wholly inside it
    #[arg(long, conflicts_with_all = ["point", "ray", "nearest"])]
    pub contained: bool,
    #[command(flatten)]
    pub policy: PolicyArgs,
    /// Exit with status 1 if any shape is listed
    #[arg(long)]
    pub check: bool,
    /// Draw the shapes, the question and its answer
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Question {
    /// Shapes under a point, the topmost (the file's last) first
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    pub point: Option<[f64; 2]>,
    /// Shapes that collide with a region
    #[arg(
        long = "box",
        value_name = "MINX,MINY,MAXX,MAXY",
        allow_hyphen_values = true
    )]
    #[arg(value_parser = numbers::<4>)]
    pub region: Option<[f64; 4]>,
    /// Shapes that collide with a round region
    #[arg(long, value_name = "X,Y,RADIUS", allow_hyphen_values = true, value_parser = numbers::<3>)]
    pub circle: Option<[f64; 3]>,
    /// Shapes on the segment from X,Y to X+DX,Y+DY, the nearest first
    #[arg(long, value_name = "X,Y,DX,DY", allow_hyphen_values = true, value_parser = numbers::<4>)]
    pub ray: Option<[f64; 4]>,
    /// The shape nearest to a point
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    pub nearest: Option<[f64; 2]>,
}

impl Question {
    pub fn region(&self) -> Result<Option<Figure>> {
        if let Some([x, y, radius]) = self.circle {
            return Ok(Some(Figure::circle([x, y], radius).context("--circle")?));
        }
        let region =
            |[a, b, c, d]: [f64; 4]| Ok(Aabb::new([a, b], [c, d]).context("--box")?.into());
        self.region.map(region).transpose()
    }
}
