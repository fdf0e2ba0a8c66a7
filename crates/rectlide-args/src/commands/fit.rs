//! The arguments of `rectlide fit`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rectlide_formats::vehicles::{Graph, read_graph};
use rectlide_vehicles::VehicleOutline;
use rectlide_vehicles::fit::FitOptions;

use crate::input::Input;
use crate::output::Referred;
use crate::scene::ReadArgs;
use crate::values::{non_negative, positive};

#[derive(clap::Args)]
pub struct Args {
    /// Walls and shelves: a ROS or MovingAI map, a scene or a level; - for standard input
    pub map: PathBuf,
    /// Nav2's GeoJSON route graph, or a scenario with routes
    #[arg(long, value_name = "FILE")]
    pub graph: PathBuf,
    /// The vehicle's size along its heading [default: the scenario's]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub length: Option<f64>,
    /// Its size across the heading [default: the scenario's]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub width: Option<f64>,
    /// The radius of a round vehicle, in place of --length and --width
    #[arg(long, value_name = "METRES", value_parser = positive, conflicts_with_all = ["length", "width"])]
    pub radius: Option<f64>,
    /// How far ahead of its centre the point lies that follows the edges, and that it turns
    /// about; negative for a rear axle [default: the scenario's, or 0]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub pivot: Option<f64>,
    /// The least clearance with which it fits
    #[arg(long, value_name = "METRES", value_parser = non_negative, default_value_t = FitOptions::default().margin)]
    pub margin: f64,
    /// Draw the edges on the map, with the places where it does not fit
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Exit with status 1 if an edge or a turn does not fit
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Args {
    /// With the file's name, for messages.
    pub fn graphs(&self) -> Result<(String, Vec<Graph>)> {
        let Input { name, reader, .. } = Input::open(&self.graph)?;
        let graphs = read_graph(&name, reader, &Referred, &self.read.options())?;
        Ok((name, graphs))
    }

    pub fn options(&self, graph: &Graph) -> Result<FitOptions> {
        let [length, width] = self
            .radius
            .map_or([self.length, self.width], |it| [Some(2.0 * it); 2]);
        ensure!(
            graph.kind.is_some() || length.and(width).is_some(),
            "give the vehicle's size with --length and --width, or --radius"
        );
        let mut options = FitOptions::default();
        options.kind = graph.kind.unwrap_or_default();
        let kind = &mut options.kind;
        (kind.length, kind.width) = (length.unwrap_or(kind.length), width.unwrap_or(kind.width));
        kind.pivot = self.pivot.unwrap_or(kind.pivot);
        options.outline = self
            .radius
            .map_or(VehicleOutline::Full, |_| VehicleOutline::Round);
        options.margin = self.margin;
        Ok(options)
    }
}
