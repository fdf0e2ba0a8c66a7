//! The flags that say how to read a scene, level or layout.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rectlide_formats::{Anchor, Decimal, ReadOptions, Scene, Solid, open_scene_beside, read_scene};

use crate::output::Referred;
use crate::values::{self, one_of};
use crate::warnings::{note_path, warn};

#[derive(clap::Args)]
pub struct SceneArgs {
    /// A scene (CSV, JSON), level (Tiled, LDtk) or layout (MovingAI, ROS); - for standard input
    file: PathBuf,
    /// Draw pictures with y growing downwards, as levels always are
    #[arg(long)]
    y_down: bool,
    #[command(flatten)]
    read: ReadArgs,
}

impl SceneArgs {
    pub fn load(&self) -> Result<Scene> {
        let mut scene = self.read.load(&self.file)?;
        scene.y_down |= self.y_down;
        Ok(scene)
    }

    /// For a caption, so without its folders.
    pub fn title(&self) -> String {
        match self.file.file_name().filter(|name| *name != "-") {
            Some(name) => name.to_string_lossy().into_owned(),
            None => "standard input".to_owned(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading scenes, levels and layouts")]
pub struct ReadArgs {
    /// What the columns x, y mean for a turned box: its centre, or the corner it turns about
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of(&[("center", Anchor::Center), ("corner", Anchor::Corner)]))]
    anchor: Option<Anchor>,
    /// The decimal mark, where a file's own numbers do not show it
    #[arg(long, ignore_case = true, value_name = "MARK", value_parser = values::decimal())]
    pub decimal: Option<Decimal>,
    /// What is solid in a level: layer=NAME, class=NAME, intgrid=1,3 or PROPERTY=VALUE; repeatable
    #[arg(long, value_name = "RULE")]
    solid: Vec<Solid>,
    /// What is a sensor in a level, such as a ladder or a coin, by the same rules; repeatable
    #[arg(long, value_name = "RULE")]
    sensor: Vec<Solid>,
    /// Read a level's polygons, polylines, ellipses and capsules, and its sensor properties
    #[arg(long)]
    outlines: bool,
    /// A Tiled tile with no collision shape is not solid
    #[arg(long)]
    only_shapes: bool,
    /// The Tiled project that gives classes their defaults [default: the nearest]
    #[arg(long, value_name = "FILE")]
    project: Option<String>,
    /// One level of an LDtk project, or one map of a Tiled world [default: all]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Keep a box for each tile or cell
    #[arg(long)]
    no_merge: bool,
    /// The side of a cell of a MovingAI map [default: 1.6]
    #[arg(long, value_name = "LENGTH", value_parser = values::positive)]
    cell: Option<f64>,
    /// Refuse more boxes than this
    #[arg(long, value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = ReadOptions::default().max_boxes)]
    max_boxes: usize,
    /// Refuse more tiles or map cells than this
    #[arg(long, value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = ReadOptions::default().max_cells)]
    max_cells: u64,
    /// Refuse a JSON, level or layout file of more megabytes than this
    #[arg(long, value_name = "N", help_heading = "Limits")]
    #[arg(default_value_t = ReadOptions::default().max_file_mb)]
    max_file_mb: u64,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.spelling = values::flag;
        options.anchor = self.anchor;
        options.decimal = self.decimal;
        options.solid = self.solid.clone();
        options.sensor = self.sensor.clone();
        options.outlines = Some(self.outlines);
        options.only_shapes = self.only_shapes;
        options.project = self.project.clone();
        options.level = self.level.clone();
        options.merge = !self.no_merge;
        (options.cell, options.cell_is_given) =
            (self.cell.unwrap_or(options.cell), self.cell.is_some());
        options.max_boxes = self.max_boxes;
        options.max_cells = self.max_cells;
        options.max_file_mb = self.max_file_mb;
        options
    }

    pub fn chooses_from_a_level(&self) -> bool {
        !self.solid.is_empty() || !self.sensor.is_empty() || self.level.is_some()
    }

    /// Reads the file and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Scene> {
        note_path(path);
        let scene = match path.as_os_str() == "-" {
            true => read_scene("standard input", io::stdin(), &Referred, &self.options())?,
            false => open_scene_beside(path, &Referred, &self.options())?,
        };
        scene.warnings.iter().for_each(|it| warn(it));
        Ok(scene)
    }
}
