//! Other people's levels and layouts, from the folder that `RECTLIDE_DATA` names.

use std::path::{Path, PathBuf};

use rectlide_formats::{ReadOptions, Scene, open_scene};

use crate::{area, bounds, solid};

fn data() -> PathBuf {
    std::env::var_os("RECTLIDE_DATA")
        .expect("RECTLIDE_DATA is set")
        .into()
}

pub fn open(path: &str, options: &ReadOptions) -> Scene {
    open_scene(data().join(path), options).unwrap()
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let is_map = |path: &Path| match path.extension().and_then(|it| it.to_str()) {
        Some("json") => std::fs::read_to_string(path)
            .unwrap()
            .contains("\"layers\""),
        other => matches!(other, Some("tmx" | "ldtk" | "ldtkl")),
    };
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match path.is_dir() {
            true => maps_under(&path),
            false => Vec::from_iter(is_map(&path).then_some(path)),
        })
        .collect()
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn every_level_loads_with_the_layers_its_message_offers() {
    let maps = maps_under(&data().join("levels"));
    assert!(maps.len() > 20);
    for path in maps {
        let message = open_scene(&path, &solid(&[])).unwrap_err().to_string();
        let rules: Vec<_> = message
            .split('"')
            .filter(|it| it.starts_with("layer="))
            .collect();
        assert!(!rules.is_empty(), "{message}");
        let mut options = solid(&rules);
        let merged = open_scene(&path, &options).unwrap();
        options.merge = false;
        let unmerged = open_scene(&path, &options).unwrap();
        assert!(
            (1..=unmerged.shapes.len()).contains(&merged.shapes.len()),
            "{path:?}"
        );
    }
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn the_ldtk_platformer_has_its_solid_cells() {
    let levels = [
        "Your_typical_2D_platformer",
        "Top",
        "Bottom",
        "World_Level_3",
    ];
    let path = "levels/ldtk/Typical_2D_platformer_example.ldtk";
    for (level, cells) in levels.into_iter().zip([636, 712, 389, 319]) {
        let mut options = solid(&["intgrid=1,3"]);
        options.level = Some(level.to_owned());
        let merged = open(path, &options);
        assert_eq!(area(&merged), cells as f64 * 256.0);
        assert!(merged.shapes.len() < cells / 8);
        options.merge = false;
        assert_eq!(open(path, &options).shapes.len(), cells);
    }
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn sticker_knight_has_18_static_objects() {
    let scene = open(
        "levels/sticker-knight/map/sandbox.tmx",
        &solid(&["bodyType=static"]),
    );
    assert_eq!(scene.shapes.len(), 18);
    assert_eq!(bounds(&scene)[0], [0.0, 991.0, 256.0, 1087.0]);
    assert!(scene.ids.iter().any(|id| id == "bounds#197"));
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn gzip_and_zstandard_hold_the_same_map() {
    let [gzip, zstd] = ["gzip", "zstandard"].map(|name| {
        let path = format!("levels/rs-tiled/tiled_base64_{name}.tmx");
        bounds(&open(&path, &solid(&["layer=Tile Layer 1"])))
    });
    assert!(!gzip.is_empty());
    assert_eq!(gzip, zstd);
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn layouts_cover_as_many_cells_as_their_files_block() {
    let check = |path: &str, cell: f64, blocked: usize| {
        let scene = open(path, &ReadOptions::default());
        assert_eq!((area(&scene) / (cell * cell)).round(), blocked as f64);
        assert!(scene.shapes.len() < blocked / 4);
    };
    let map = "warehouse/movingai/warehouse-10-20-10-2-2.map";
    let text = std::fs::read_to_string(data().join(map)).unwrap();
    check(map, 1.6, text.matches(['T', '@']).count());
    let image = std::fs::read(data().join("warehouse/nav2/depot.pgm")).unwrap();
    let pixels = image[image.len() - 604 * 307..].iter();
    check(
        "warehouse/nav2/depot.yaml",
        0.05,
        pixels.filter(|&&shade| shade < 90).count(),
    );
}
