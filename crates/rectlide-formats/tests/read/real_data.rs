//! Other people's levels and layouts, from the folder that `RECTLIDE_DATA` names.

use std::path::{Path, PathBuf};

use rectlide_formats::{ReadOptions, Scene, open_level, open_scene};

use crate::{area, bounds, solid};

pub fn data() -> PathBuf {
    std::env::var_os("RECTLIDE_DATA")
        .expect("RECTLIDE_DATA is set")
        .into()
}

pub fn open(path: &str, options: &ReadOptions) -> Scene {
    open_scene(data().join(path), options).unwrap()
}

/// Those that the message about a missing rule offers.
fn all_layers(path: &Path) -> ReadOptions {
    let message = open_scene(path, &solid(&[])).unwrap_err().to_string();
    let rules: Vec<_> = message
        .split('"')
        .filter(|it| it.starts_with("layer="))
        .collect();
    assert!(!rules.is_empty(), "{message}");
    solid(&rules)
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let is_map = |path: &Path| match path.extension().and_then(|it| it.to_str()) {
        Some("json") => std::fs::read_to_string(path)
            .unwrap()
            .contains("\"layers\""),
        other => matches!(other, Some("tmx" | "tmj" | "ldtk" | "ldtkl")),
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
        let mut options = all_layers(&path);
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

/// The area of each level's solids and the length of its lines, by a reading with shapely that
/// shares no code with this one.
#[rustfmt::skip]
const SOLIDS: [(&str, f64, f64); 29] = [
    ("games/bonfire/platform_map.tmj", 63200.0, 0.0),
    ("games/melonjs/map1.json", 166670.0, 1858.0),
    ("games/melonjs/map2.json", 120190.0, 3815.0),
    ("games/nez/tiledMap.tmx", 71680.0, 0.0),
    ("games/quilly/intro.tmx", 15981.83, 285.0),
    ("games/quilly/map2.tmx", 68076.13, 3754.24),
    ("games/sti/tmx/objects.tmx", 81494.6, 576.0),
    ("levels/arcade-json/map_with_ladders.json", 1116254.48, 0.0),
    ("levels/arcade-json/rotation/rotation.json", 458752.0, 0.0),
    ("levels/arcade-json/test_objects.json", 1925957.89, 0.0),
    ("levels/bevy_ecs_tiled/demo_platformer/demo.tmx", 2868999.71, 1027.28),
    ("levels/bevy_ecs_tiled/maps/orthogonal/finite.tmx", 114914.07, 0.0),
    ("levels/bevy_ecs_tiled/maps/orthogonal/group_layers.tmx", 114914.07, 0.0),
    ("levels/ldtk/SeparateLevelFiles/World_Level_0.ldtkl", 4608.0, 0.0),
    ("levels/ldtk/SeparateLevelFiles/World_Level_1.ldtkl", 5120.0, 0.0),
    ("levels/ldtk/SeparateLevelFiles/World_Level_2.ldtkl", 3328.0, 0.0),
    ("levels/ldtk/SeparateLevelFiles.ldtk", 13056.0, 0.0),
    ("levels/ldtk/Test_file_for_API_showing_all_features.ldtk", 138496.0, 0.0),
    ("levels/ldtk/Typical_2D_platformer_example.ldtk", 840288.0, 0.0),
    ("levels/rs-tiled/ldk_tiled_export.tmx", 12288.0, 0.0),
    ("levels/rs-tiled/templates/example.tmx", 9699584.0, 0.0),
    ("levels/rs-tiled/tiled_base64_gzip.tmx", 232370.55, 702.91),
    ("levels/rs-tiled/tiled_base64_zlib_infinite.tmx", 2709426.55, 702.91),
    ("levels/rs-tiled/tiled_base64_zstandard.tmx", 232370.55, 702.91),
    ("levels/rs-tiled/tiled_flipped.tmx", 4096.0, 0.0),
    ("levels/rs-tiled/tiled_group_layers.tmx", 27648.0, 0.0),
    ("levels/rs-tiled/tiled_object_capsule.tmx", 1737.06, 0.0),
    ("levels/rs-tiled/tiled_object_template.tmx", 15360.0, 0.0),
    ("levels/sticker-knight/map/sandbox.tmx", 4515067.63, 0.0),
];

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn every_level_arrives_whole() {
    let count = ["games", "levels"].map(|it| maps_under(&data().join(it)).len());
    assert_eq!(count[0] + count[1], SOLIDS.len());
    for (path, solid_area, length) in SOLIDS {
        let mut options = match path.split('/').nth(1) {
            Some("quilly" | "melonjs") => solid(&["layer=collision"]),
            Some("nez") => solid(&["layer=main"]),
            Some("sti") => solid(&["collidable=true"]),
            Some("bonfire") => solid(&["layer=layer1", "layer=layer2"]),
            _ => all_layers(&data().join(path)),
        };
        options.only_shapes = path.contains("bonfire");
        let scene = open_level(data().join(path), &options).unwrap().scene;
        let figures = (0..scene.shapes.len()).map(|index| scene.figure(index));
        let lines = figures
            .filter(|it| it.area() == 0.0)
            .map(|it| it.bounds().size().length());
        assert!((area(&scene) / solid_area - 1.0).abs() < 1e-5, "{path}");
        assert!((lines.sum::<f64>() - length).abs() < 0.01, "{path}");
        assert!(
            !scene
                .warnings
                .iter()
                .any(|it| it.contains("left out") && !it.contains("image layer")),
            "{path}"
        );
    }
}
