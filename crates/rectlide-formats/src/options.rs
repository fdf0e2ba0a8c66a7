use std::io::Read;

use crate::error::{Spelling, as_field};
use crate::{Decimal, Error, Result, Solid};

/// What `x, y` means in a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// The box's centre.
    Center,
    /// The minimum corner, about which the box then turns.
    Corner,
}

/// How to read a scene, level or layout. Each field has the name of its command line flag.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Needed only for turned boxes given by `x, y` or by bounds.
    pub anchor: Option<Anchor>,
    /// Needed only where the file's numbers do not show it.
    pub decimal: Option<Decimal>,
    /// The side of a cell of a MovingAI map. Default 1.6.
    pub cell: f64,
    /// Whether `cell` goes before a scenario's own, as a flag does.
    #[doc(hidden)]
    pub cell_is_given: bool,
    /// What is solid in a level: whatever any of these rules matches.
    pub solid: Vec<Solid>,
    /// What is a sensor in a level, by the same rules. It need not be solid, and is so no longer.
    pub sensor: Vec<Solid>,
    /// Whether a level's polygons, polylines, ellipses and capsules are read, and its `sensor`
    /// properties. By default they are for a [`Level`](crate::Level), and not for a scene.
    pub outlines: Option<bool>,
    /// Whether a Tiled tile with no collision shape is not solid.
    pub only_shapes: bool,
    /// The path of the Tiled project that gives classes their defaults, or an empty one for none.
    /// By default it is looked for beside the map and in the three folders above.
    pub project: Option<String>,
    /// One level of an LDtk project, or one map of a Tiled world; by default, all of them.
    pub level: Option<String>,
    /// Whether neighbouring tiles and cells become one box, as they do by default.
    pub merge: bool,
    /// The most boxes in a scene. Default 20 million.
    pub max_boxes: usize,
    /// The most cells in a layout, or tiles and tile shapes in a level. Default 50 million.
    pub max_cells: u64,
    /// The largest file, in megabytes, of the kinds that are read whole: all but CSV. Default 2000.
    pub max_file_mb: u64,
    /// Whether only `Level::survey` is wanted.
    #[doc(hidden)]
    pub surveys: bool,
    /// For the options that errors and warnings name.
    #[doc(hidden)]
    pub spelling: Spelling,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            anchor: None,
            decimal: None,
            cell: 1.6,
            cell_is_given: false,
            solid: Vec::new(),
            sensor: Vec::new(),
            outlines: None,
            only_shapes: false,
            project: None,
            level: None,
            merge: true,
            max_boxes: 20_000_000,
            max_cells: 50_000_000,
            max_file_mb: 2000,
            surveys: false,
            spelling: as_field,
        }
    }
}

fn past_limit(file: &str, limit: u64, what: &str, option: &'static str) -> Error {
    let message = format!("more than {limit} {what}; raise the limit with ");
    Error::new(file, message).advise(option)
}

impl ReadOptions {
    pub(crate) fn check_boxes(&self, file: &str, count: usize) -> Result<()> {
        let limit = self.max_boxes.min(u32::MAX as usize);
        if count > limit {
            return Err(past_limit(file, limit as u64, "boxes", "{max_boxes}"));
        }
        Ok(())
    }

    pub(crate) fn check_cells(&self, file: &str, count: u64) -> Result<()> {
        if count > self.max_cells {
            return Err(past_limit(file, self.max_cells, "cells", "{max_cells}"));
        }
        Ok(())
    }

    fn max_bytes(&self) -> u64 {
        self.max_file_mb.saturating_mul(1_000_000)
    }

    pub(crate) fn check_bytes(&self, file: &str, count: u64) -> Result<()> {
        if count > self.max_bytes() {
            return Err(past_limit(file, self.max_file_mb, "MB", "{max_file_mb}"));
        }
        Ok(())
    }

    pub(crate) fn read_whole(&self, file: &str, source: &mut dyn Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = source
            .take(self.max_bytes().saturating_add(1))
            .read_to_end(&mut bytes);
        self.check_bytes(file, read.map_err(|error| Error::new(file, error))? as u64)?;
        Ok(bytes)
    }
}
