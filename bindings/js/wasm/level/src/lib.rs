//! The module behind `rectlide/level` and, with fewer features, `rectlide/level/lite`.

#[cfg(not(feature = "lite"))]
pub mod writer;

#[cfg(feature = "lite")]
use rectlide_formats::read_utf8_level as read_any;
use rectlide_formats::{Anchor, Decimal, Info, ReadOptions};
use wasm_bindgen::prelude::*;
use wire::{Input, Refusal, Reply, Result, Write, camel_case, reply};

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
    for (name, rules) in [
        ("solid", &mut options.solid),
        ("sensor", &mut options.sensor),
    ] {
        for rule in input.read::<Option<Vec<String>>>()?.unwrap_or_default() {
            let invalid = |error| Refusal::new(format!("options.{name} has \"{rule}\": {error}"));
            rules.push(rule.parse().map_err(invalid)?);
        }
    }
    (options.outlines, options.project) = input.read()?;
    input.update(&mut options.only_shapes)?;
    options.level = input.read()?;
    input.update(&mut options.merge)?;
    input.update(&mut options.cell)?;
    let (anchor, decimal): (Option<usize>, Option<usize>) = input.read()?;
    options.anchor = anchor.map(|index| [Anchor::Center, Anchor::Corner][index]);
    options.decimal = decimal.map(|index| [Decimal::Point, Decimal::Comma][index]);
    (options.max_boxes, options.max_cells, options.max_file_mb) = input.read()?;
    Ok(options)
}

#[cfg(not(feature = "lite"))]
fn read_any(
    name: &str,
    bytes: &[u8],
    files: &dyn rectlide_formats::SideFiles,
    options: &ReadOptions,
    describes: bool,
) -> rectlide_formats::Result<rectlide_formats::Level> {
    match describes {
        true => rectlide_formats::read_level(name, bytes, files, options),
        false => rectlide_formats::read_scene(name, bytes, files, options).map(Into::into),
    }
}

fn info(it: &Info) -> impl Write {
    let names = (
        (&it.level, &it.layer),
        (&it.class, &it.name),
        (&it.uid, &it.tags),
    );
    (
        names,
        it.properties.to_string(),
        (&it.tileset, it.tile, it.intgrid),
    )
}

/// A scene and then, if it `describes`, the rest of a level.
#[wasm_bindgen]
pub fn read(
    name: &str,
    bytes: &[u8],
    files: &SideFiles,
    arguments: &[f64],
    describes: bool,
) -> Result<Reply> {
    let options = options(&mut Input(arguments))?;
    let level = read_any(
        name,
        bytes,
        &|path: &str| files.open(path),
        &options,
        describes,
    )
    .map_err(Refusal::new)?;
    let (scene, count) = (&level.scene, level.scene.shapes.len());
    let body = |index| {
        let exact = scene.figure(index).stored_frame().exact();
        (
            scene.ids.get(index),
            scene.body(index),
            Vec::from_iter(exact.into_iter().flatten()),
        )
    };
    let origin = |index| {
        let cells = level
            .cells(index)
            .map(|it| ([it.column, it.row].map(f64::from), it.columns, it.rows));
        (level.info_place(index), cells)
    };
    let meaning = describes.then(|| {
        let objects = (level.objects.iter()).map(|it| {
            (
                (&it.id, info(&it.info)),
                (it.position, it.shape),
                &it.points,
            )
        });
        (
            Vec::from_iter(level.infos().iter().map(info)),
            Vec::from_iter((0..count).map(origin)),
            Vec::from_iter(objects),
        )
    });
    let facts = (scene.y_down, scene.meters_per_unit, &scene.warnings);
    Ok(reply((
        Vec::from_iter((0..count).map(body)),
        facts,
        meaning,
    )))
}

/// The rules that a level file offers, and its levels.
#[wasm_bindgen]
pub fn survey(name: &str, bytes: &[u8], files: &SideFiles, arguments: &[f64]) -> Result<Reply> {
    let mut options = options(&mut Input(arguments))?;
    options.surveys = true;
    let open = |path: &str| files.open(path);
    let level = read_any(name, bytes, &open, &options, true).map_err(Refusal::new)?;
    let areas =
        (level.survey.levels.iter()).map(|it| ((&it.name, &it.id), it.bounds, it.tile_size));
    Ok(reply((&level.survey.rules, Vec::from_iter(areas))))
}
