//! Tiled maps.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rectlide::{BodyKind, Face, Shape};
use rectlide_formats::{Result, Scene};

use crate::{area, assert_refused, bounds, read, solid};

/// Tile 1 is whole. Tile 2 is solid in a 4 x 2 patch at its top left.
fn tileset(attributes: &str) -> String {
    format!(
        r#"<tileset tilewidth="10" tileheight="10" {attributes}>
        <tile id="1" type="patch"><objectgroup><object width="4" height="2"/></objectgroup></tile>
        </tileset>"#
    )
}

fn map(body: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" tilewidth="10" tileheight="10">
        <tileset firstgid="1" source="../t.tsx"/>{body}</map>"#
    )
}

fn level_with(body: &str, rule: &str, others: &[(&str, &str)]) -> Result<Scene> {
    let (map, tileset) = (map(body), tileset(""));
    let files = [&[("a/maps/m.tmx", &*map)], others, &[("a/t.tsx", &tileset)]].concat();
    read(&files, &solid(&[rule]))
}

fn level(body: &str) -> Result<Scene> {
    level_with(body, "layer=L", &[])
}

fn tiles(width: usize, height: usize, gids: &str) -> String {
    format!(
        r#"<layer name="L" width="{width}" height="{height}"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn objects(objects: &str) -> String {
    format!(r#"<objectgroup name="L">{objects}</objectgroup>"#)
}

fn zlib_layer(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    let text = STANDARD.encode(encoder.finish().unwrap());
    tiles(2, 1, &text).replace("\"csv\"", "\"base64\" compression=\"zlib\"")
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let json = r#"{"orientation": "orthogonal", "tilewidth": 10, "tileheight": 10,
        "tilesets": [{"firstgid": 1, "tilewidth": 10, "tileheight": 10}],
        "layers": [{"type": "tilelayer", "name": "L", "width": 2, "height": 1, "data": [0, 1]}]}"#;
    for scene in [
        level(&tiles(2, 1, "\n0,\n1\n")),
        level(&zlib_layer(&[0, 0, 0, 0, 1, 0, 0, 0x10])),
        level(&tiles(2, 1, r#"<tile/><tile gid="1"/>"#)),
        level(&tiles(
            9,
            9,
            r#"<chunk x="-1" y="0" width="3" height="1">0,0,1</chunk>"#,
        )),
        read(&[("m.tmj", json)], &solid(&["layer=l"])),
    ] {
        assert_eq!(bounds(&scene.unwrap()), [[10.0, 0.0, 20.0, 10.0]]);
    }
}

#[test]
fn tile_shapes_follow_flips_with_the_diagonal_first() {
    for (flags, expected) in [
        (0b000, [0.0, 0.0, 4.0, 2.0]),
        (0b100, [6.0, 0.0, 10.0, 2.0]),
        (0b010, [0.0, 8.0, 4.0, 10.0]),
        (0b001, [0.0, 0.0, 2.0, 4.0]),
        (0b101, [8.0, 0.0, 10.0, 4.0]),
        (0b011, [0.0, 6.0, 2.0, 10.0]),
    ] {
        let gid: u32 = flags << 29 | 2;
        assert_eq!(
            bounds(&level(&tiles(1, 1, &gid.to_string())).unwrap()),
            [expected]
        );
    }
}

#[test]
fn objects_turn_clockwise_about_their_position() {
    let at = r#"x="100" y="100" width="20" height="30""#;
    for (attributes, expected) in [
        (r#"rotation="90""#, [70.0, 100.0, 100.0, 120.0]),
        (r#"gid="1""#, [100.0, 70.0, 120.0, 100.0]),
        (r#"gid="1" rotation="90""#, [100.0, 100.0, 130.0, 120.0]),
        (r#"gid="2147483650""#, [112.0, 70.0, 120.0, 76.0]),
    ] {
        let scene = level(&objects(&format!("<object {at} {attributes}/>"))).unwrap();
        assert_eq!(bounds(&scene), [expected], "{attributes}");
    }
    let scene = level(&objects(&format!(r#"<object {at} rotation="30"/>"#))).unwrap();
    assert!((scene.shapes[0].angle().to_degrees() - 30.0).abs() < 1e-9);
    assert!((scene.shapes[0].size() - [20.0, 30.0].into()).length() < 1e-9);
}

#[test]
fn tileset_settings_move_and_scale_tiles() {
    let object = objects(r#"<object gid="1" x="100" y="100" width="20" height="40"/>"#);
    let cell = tiles(1, 1, "1");
    let tall =
        |extra: &str| format!(r#"<tileset tilewidth="10" tileheight="30" {extra}</tileset>"#);
    for (body, tileset, expected) in [
        (
            &object,
            tileset(r#"objectalignment="center""#),
            [90.0, 80.0, 110.0, 120.0],
        ),
        (
            &object,
            tileset(r#"fillmode="preserve-aspect-fit""#),
            [100.0, 70.0, 120.0, 90.0],
        ),
        (&cell, tall(">"), [0.0, -20.0, 10.0, 10.0]),
        (
            &cell,
            tall(r#"><tileoffset x="1" y="2"/>"#),
            [1.0, -18.0, 11.0, 12.0],
        ),
        (
            &cell,
            tall(r#"tilerendersize="grid">"#),
            [0.0, 0.0, 10.0, 10.0],
        ),
    ] {
        let scene = level_with(body, "layer=L", &[("a/t.tsx", &tileset)]).unwrap();
        assert_eq!(bounds(&scene), [expected], "{tileset}");
    }
}

#[test]
fn group_offsets_add_up_and_neighbours_still_merge() {
    let layer = tiles(3, 2, "1,1,1,1,1,1").replace("name=", "offsetx=\"0.1\" name=");
    let body = format!(
        r#"<group name="G" offsetx="100" offsety="7"><group offsetx="20">{layer}</group></group>"#
    );
    let scene = level_with(&body, "layer=G", &[]).unwrap();
    assert_eq!(bounds(&scene), [[120.1, 7.0, 150.1, 27.0]]);
}

#[test]
fn instances_inherit_from_templates_and_override_them() {
    let template = r#"<template><tileset firstgid="5" source="../t.tsx"/>
        <object name="block" gid="5" width="20" height="30">
        <properties><property name="solid" value="true"/></properties></object></template>"#;
    let body = objects(
        r#"<object id="1" template="b.tx"/><object id="2" template="b.tx" width="5"/>
        <object id="3" template="b.tx"><properties><property name="solid" value="false"/></properties></object>"#,
    );
    let scene = level_with(&body, "solid=true", &[("a/maps/b.tx", template)]).unwrap();
    assert_eq!(
        bounds(&scene),
        [[0.0, -30.0, 20.0, 0.0], [0.0, -30.0, 5.0, 0.0]]
    );
    assert!(scene.ids.iter().eq(["block#1", "block#2"]));
}

#[test]
fn only_polygons_that_are_rectangles_become_boxes() {
    let scene = level(&objects(
        r#"<object id="1"><polygon points="0,0 4,3 8,6 5,10 -3,4 0,0"/></object>
        <object id="2"><polygon points="0,0 8,0 9,4 1,4"/></object>
        <object id="3"><polygon points="0,0 8,4 8,0 0,4"/></object>
        <object id="4" width="3" height="3"><ellipse/></object>"#,
    ))
    .unwrap();
    assert_eq!(
        (area(&scene), scene.shapes[0].center()),
        (50.0, [2.5, 5.0].into())
    );
    assert!(scene.warnings[0].ends_with("1 solid ellipse, since only rectangles collide: L#4"));
    assert!(scene.warnings[1].ends_with("L#2, L#3"));
}

#[test]
fn ids_differ_even_when_layers_share_a_name() {
    let scene = level(
        &[tiles(1, 1, "1"), objects(r#"<object width="1"/>"#)]
            .concat()
            .repeat(3),
    );
    let scene = scene.unwrap();
    assert_eq!(
        scene
            .ids
            .iter()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        6
    );
}

#[test]
fn the_example_level_has_its_platforms_slope_and_hero() {
    let file = [("level.tmx", include_str!("../../../../examples/level.tmx"))];
    let scene = read(&file, &solid(&["layer=Solid", "class=player"])).unwrap();
    let find = |id| scene.ids.iter().position(|it| it == id).unwrap();
    let platform = find("Platforms/2");
    assert_eq!(bounds(&scene)[platform], [64.0, 144.0, 128.0, 148.0]);
    assert_eq!(scene.attributes(platform).one_way, Some(Face::MinY));
    assert!((scene.shapes[find("ramp#1")].angle().tan() + 48.0 / 90.0).abs() < 1e-12);
    assert_eq!(scene.attributes(find("hero#2")).kind, BodyKind::Character);
    assert_refused(read(&file, &solid(&[])), "\"layer=Solid\", \"class=plank\"");
    assert_refused(read(&file, &solid(&["layer=Sold"])), "matches nothing");
}

#[test]
fn broken_levels_are_refused_naming_the_file() {
    let whole = map(&tiles(1, 1, "1"));
    let alone = |text: &str| read(&[("a/maps/m.tmx", text)], &solid(&["layer=L"]));
    assert_refused(
        alone(&whole),
        "a/maps/m.tmx: cannot open its tileset a/t.tsx",
    );
    assert_refused(
        alone(&whole[..whole.len() - 6]),
        "a/maps/m.tmx, line 2: the file ends",
    );
    assert_refused(
        alone(&whole.replace("orthogonal", "isometric")),
        "only orthogonal",
    );
    assert_refused(
        level(&zlib_layer(&vec![0; 1 << 20])),
        "inflates past the limit",
    );
    assert_refused(level(&tiles(99999, 99999, "1")), "`max_cells`");
    assert_refused(level(&tiles(2, 2, "1,1,1")), "3 tiles, not 4");
    assert_refused(level(&"<group>".repeat(10_000)), "nest more than");

    let cyclic = [(
        "a/maps/c.tx",
        r#"<template><object template="./c.tx"/></template>"#,
    )];
    let body = objects(r#"<object template="c.tx"/>"#);
    assert_refused(
        level_with(&body, "layer=L", &cyclic),
        "a/maps/c.tx refers back to itself",
    );
}

#[test]
fn too_many_tiles_are_refused_before_any_are_read() {
    // Either text would be refused for another reason if it were read.
    let layer = r#"{"type": "tilelayer", "width": 6000, "height": 6000, "data": "?"}"#;
    for layers in [
        format!(r#"{layer}, {{"layers": [{layer}]}}"#),
        format!(r#"{{"chunks": [{layer}, {layer}]}}"#),
    ] {
        let map =
            format!(r#"{{"orientation": "orthogonal", "tilewidth": 8, "layers": [{layers}]}}"#);
        assert_refused(read(&[("m", &map)], &solid(&[])), "`max_cells`");
    }
    let long = format!(r#"{{"tilewidth": [{}0]}}"#, "0,".repeat(1_100_000));
    let few = crate::options(|it| it.max_cells = 10);
    assert_refused(read(&[("m", &long)], &few), "`max_cells`");
}
