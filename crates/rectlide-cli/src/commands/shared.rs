//! Flags and steps that several commands have.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use rectlide::{Policy, Shape, Tolerance, Touch};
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

#[derive(clap::Args)]
pub struct PairLimit {
    /// Refuse to find more pairs than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000_000,
        help_heading = "Limits"
    )]
    pub max_pairs: usize,
}

impl PairLimit {
    /// Puts the library's refusal in the command line's words.
    pub fn explain(error: rectlide::Error) -> anyhow::Error {
        match error {
            rectlide::Error::TooManyPairs { limit, .. } => {
                anyhow!("more than {limit} pairs; raise the limit with --max-pairs")
            }
            other => other.into(),
        }
    }

    /// The sorted pairs of `shapes` that collide, or are `within` a distance, and pass `filter`.
    pub fn find(
        &self,
        shapes: &[impl Shape<f64>],
        policy: Policy,
        within: Option<f64>,
        filter: Option<&(dyn Fn(usize, usize) -> bool + Sync)>,
    ) -> Result<Vec<[u32; 2]>> {
        let mut search = rectlide::pairs(shapes).policy(policy);
        if let Some(distance) = within {
            search = search.within(distance)?;
        }
        if let Some(filter) = filter {
            search = search.filter(filter);
        }
        search
            .max_pairs(self.max_pairs)
            .collect()
            .map_err(Self::explain)
    }
}

pub fn meet(scene: &Scene, a: usize, b: usize) -> bool {
    scene.attributes(a).layers.meets(scene.attributes(b).layers)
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
