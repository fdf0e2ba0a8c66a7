//! The module behind `rectlide/level` and, with fewer features, `rectlide/level/lite`.

#[cfg(not(feature = "lite"))]
use rectlide_formats::read_scene as read;
#[cfg(feature = "lite")]
use rectlide_formats::read_utf8_level as read;
use rectlide_formats::{Anchor, Decimal, ReadOptions};
use wasm_bindgen::prelude::*;
use wire::{Input, Refusal, Reply, Result, camel_case, reply};

#[wasm_bindgen]
extern "C" {
    /// The files that a level refers to.
    pub type SideFiles;

    #[wasm_bindgen(method)]
    fn open(this: &SideFiles, path: &str) -> Option<Vec<u8>>;
}

fn options(input: &mut Input) -> Result<ReadOptions> {
    let mut options = ReadOptions::default();
    options.spelling = |option| format!("options.{}", camel_case(option));
    for rule in input.read::<Option<Vec<String>>>()?.unwrap_or_default() {
        let invalid = |error| Refusal::new(format!("options.solid has \"{rule}\": {error}"));
        options.solid.push(rule.parse().map_err(invalid)?);
    }
    options.level = input.read()?;
    input.update(&mut options.merge)?;
    input.update(&mut options.cell)?;
    let (anchor, decimal): (Option<usize>, Option<usize>) = input.read()?;
    options.anchor = anchor.map(|index| [Anchor::Center, Anchor::Corner][index]);
    options.decimal = decimal.map(|index| [Decimal::Point, Decimal::Comma][index]);
    (options.max_boxes, options.max_cells, options.max_file_mb) = input.read()?;
    Ok(options)
}

#[wasm_bindgen]
pub fn read_scene(name: &str, bytes: &[u8], files: &SideFiles, arguments: &[f64]) -> Result<Reply> {
    let options = options(&mut Input(arguments))?;
    let scene =
        read(name, bytes, &|path: &str| files.open(path), &options).map_err(Refusal::new)?;
    let exact = |index: usize| {
        Vec::from_iter(
            scene
                .figure(index)
                .stored_frame()
                .exact()
                .into_iter()
                .flatten(),
        )
    };
    let body = |index| {
        (
            (scene.ids.get(index), scene.body(index)),
            exact(index),
            *scene.figure(index).outline(),
        )
    };
    let bodies = Vec::from_iter((0..scene.shapes.len()).map(body));
    Ok(reply((
        bodies,
        (scene.y_down, scene.meters_per_unit),
        &scene.warnings,
    )))
}
