//! The still picture of `--svg`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use rectlide_args::output::OutputFile;
use rectlide_formats::Scene;
use rectlide_formats::picture::{Mark, write_svg};

/// The file of `--svg`, if that was given.
pub struct Picture(Option<OutputFile>);

impl Picture {
    pub fn create(path: Option<&Path>) -> Result<Self> {
        OutputFile::optional(path).map(Self)
    }

    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Draws the scene with the shapes in `hits`, all their pieces, picked out.
    pub fn draw(
        &mut self,
        caption: &str,
        scene: &Scene,
        hits: impl Iterator<Item = usize>,
        marks: impl Iterator<Item = Mark> + Clone,
    ) -> Result<()> {
        if let Some(file) = &mut self.0 {
            let mut is_hit = vec![false; scene.shapes.len()];
            for pieces in hits.map(|index| scene.pieces(index)) {
                if !is_hit[pieces.start] {
                    is_hit[pieces].fill(true);
                }
            }
            write_svg(file, caption, scene, &|index| is_hit[index], marks)?;
            file.flush()?;
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        self.0.map_or(Ok(()), OutputFile::commit)
    }
}
