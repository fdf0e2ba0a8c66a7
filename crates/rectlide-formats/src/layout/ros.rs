//! ROS occupancy maps: a YAML file and the image it names.

use std::io::Cursor;

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Pixel, Rgba};
use rectlide::Vec2;
use serde::Deserialize;

use crate::grid::{Cell, Grid};
use crate::source::Source;
use crate::{Error, Result, Scene, side_files};

/// A real description is seven lines, and the YAML parser is slow on deep nesting.
const LONGEST_DESCRIPTION: usize = 16_000;

#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: f64,
    /// The lower left corner, and the yaw.
    origin: [f64; 3],
    negate: Option<Switch>,
    occupied_thresh: f64,
    free_thresh: f64,
    mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "negate must be 0, 1, true or false")]
enum Switch {
    Word(bool),
    Number(f64),
}

impl Description {
    fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_DESCRIPTION {
            return Err(format!("it is longer than {LONGEST_DESCRIPTION} bytes"));
        }
        let mut it: Self = serde_norway::from_str(text).map_err(|error| error.to_string())?;
        it.mode = it.mode.map(|mode| mode.to_lowercase());
        let is_fraction = |threshold| (0.0..=1.0).contains(threshold);
        if !(it.resolution > 0.0 && it.resolution.is_finite()) {
            Err("resolution must be above zero".into())
        } else if !it.origin.iter().all(|number| number.is_finite()) {
            Err("origin must be three finite numbers".into())
        } else if !is_fraction(&it.occupied_thresh) || !is_fraction(&it.free_thresh) {
            Err("occupied_thresh and free_thresh must be from 0 to 1".into())
        } else if !matches!(it.mode.as_deref(), None | Some("trinary" | "scale" | "raw")) {
            Err("mode must be trinary, scale or raw".into())
        } else {
            Ok(it)
        }
    }

    fn cells(&self, image: &impl GenericImageView<Pixel: Pixel<Subpixel = u8>>) -> Vec<Cell> {
        let mut cells = Vec::new();
        // The image's first row is the map's top.
        for y in (0..image.height()).rev() {
            cells
                .extend((0..image.width()).map(|x| self.classify(image.get_pixel(x, y).to_rgba())));
        }
        cells
    }

    fn classify(&self, Rgba([red, green, blue, alpha]): Rgba<u8>) -> Cell {
        // As Nav2 does: the luminance of Rec. 601, and thresholds that include their own value.
        let [red, green, blue] = [red, green, blue].map(u32::from);
        let shade = f64::from((299 * red + 587 * green + 114 * blue + 500) / 1000);
        let negate = match self.negate {
            Some(Switch::Word(negate)) => negate,
            Some(Switch::Number(number)) => number != 0.0,
            None => false,
        };
        let occupancy = match self.mode.as_deref() {
            Some("raw") => shade / 100.0,
            _ if negate => shade / 255.0,
            _ => (255.0 - shade) / 255.0,
        };
        if alpha < u8::MAX || occupancy > 1.0 {
            Cell::Unknown
        } else if occupancy <= self.free_thresh && occupancy < self.occupied_thresh {
            Cell::Free
        } else if occupancy >= self.occupied_thresh {
            Cell::Blocked
        } else {
            Cell::Unknown
        }
    }
}

pub(crate) fn read(source: &Source) -> Result<Scene> {
    let map = Description::parse(source.text)
        .map_err(|why| Error::new(source.name, format!("not a ROS occupancy map: {why}")))?;
    let image = read_image(source, &side_files::resolve(source.name, &map.image))?;
    // The usual kinds are read by code compiled here, since the image crate is not optimised.
    let cells = match &image {
        DynamicImage::ImageLuma8(image) => map.cells(image),
        DynamicImage::ImageRgb8(image) => map.cells(image),
        DynamicImage::ImageRgba8(image) => map.cells(image),
        other => map.cells(other),
    };
    let unknown = cells.iter().filter(|&&cell| cell == Cell::Unknown).count();
    let grid = Grid {
        columns: image.width() as usize,
        cell: map.resolution,
        origin: Vec2::new(map.origin[0], map.origin[1]),
        cells,
    };
    let mut scene = grid.into_scene(map.origin[2], source)?;
    if unknown > 0 {
        let file = source.name;
        let warning = format!("{file}: {unknown} cells are unknown, and are not obstacles");
        scene.warnings.push(warning);
    }
    Ok(scene)
}

fn read_image(source: &Source, path: &str) -> Result<DynamicImage> {
    let bytes = side_files::load(source.files, source.name, "image", path, source.options)?;
    let unreadable =
        |error| Error::new(path, format!("not a whole PGM, PNG or BMP image: {error}"));
    let decoder = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| Error::new(path, error))?
        .into_decoder()
        .map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    let count = u64::from(width.max(1)) * u64::from(height.max(1));
    source.options.check_cells(path, count)?;
    DynamicImage::from_decoder(decoder).map_err(unreadable)
}
