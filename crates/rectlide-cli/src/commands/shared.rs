//! Flags and steps that several commands have.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use rectlide::{Policy, Tolerance, Touch};
use rectlide_formats::Scene;
use rectlide_formats::picture::{Mark, write_svg};

use crate::output::OutputFile;
use crate::values::{self, one_of};

#[derive(clap::Args)]
pub struct PolicyArgs {
    /// Whether touching counts [default: exclude, but include for a point or a ray]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of(&[("exclude", Touch::Exclude), ("include", Touch::Include)]))]
    touch: Option<Touch>,
    /// Gaps and depths up to this are touching; 0 is exact [default: the numbers' rounding error]
    #[arg(long, value_name = "LENGTH", value_parser = values::non_negative)]
    tolerance: Option<f64>,
}

impl PolicyArgs {
    pub fn policy(&self, usual: Touch) -> Result<Policy> {
        self.with_touch(self.touch.unwrap_or(usual))
    }

    pub fn with_touch(&self, touch: Touch) -> Result<Policy> {
        let tolerance = match self.tolerance {
            None => Tolerance::Rounding,
            Some(0.0) => Tolerance::None,
            Some(length) => Tolerance::Absolute(length),
        };
        Ok(Policy::new(touch).with_tolerance(tolerance)?)
    }
}

/// As in "1 box" and "2 boxes".
pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// The file of `--svg`, if that was given.
pub struct Picture(Option<OutputFile>);

impl Picture {
    pub fn create(path: Option<&Path>) -> Result<Self> {
        OutputFile::optional(path).map(Self)
    }

    /// Draws the scene with the boxes in `hits` picked out.
    pub fn draw(
        &mut self,
        caption: &str,
        scene: &Scene,
        hits: impl Iterator<Item = usize>,
        marks: impl Iterator<Item = Mark> + Clone,
    ) -> Result<()> {
        if let Some(file) = &mut self.0 {
            let mut is_hit = vec![false; scene.shapes.len()];
            hits.for_each(|index| is_hit[index] = true);
            write_svg(file, caption, scene, &|index| is_hit[index], marks)?;
            file.flush()?;
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        self.0.map_or(Ok(()), OutputFile::commit)
    }
}
