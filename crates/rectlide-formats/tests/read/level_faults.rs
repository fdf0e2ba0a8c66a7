//! What Tiled and LDtk can save, and a reader easily gets wrong.

use std::fs;

use rectlide::Face;
use rectlide_formats::{Scene, open_scene, read_scene};

use crate::{assert_refused, bounds, read, read_whole, solid, tmx};

const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="0" type="wall"/>
    <tile id="1"><objectgroup><object y="8" width="16" height="8"/></objectgroup></tile></tileset>"#;
const TWO_TILES: [[f64; 4]; 1] = [[0.0, 0.0, 32.0, 16.0]];

fn ground(gids: &str) -> String {
    format!(
        r#"<layer name="Ground" width="3" height="1"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn map(body: &str, rule: &str) -> Scene {
    read(&[("m.tmx", &tmx(body))], &solid(&[rule])).unwrap()
}

fn ids(scene: &Scene) -> Vec<&str> {
    scene.ids.iter().collect()
}

/// Objects, each of the given attributes and properties.
fn objects(each: &[(&str, &str)]) -> String {
    let object = |((attributes, properties), id): (&(&str, &str), u32)| {
        format!(
            r#"<object id="{id}" width="9" height="9" {attributes}><properties>{properties}</properties></object>"#
        )
    };
    let all: String = each.iter().zip(1..).map(object).collect();
    format!(r#"<objectgroup name="o">{all}</objectgroup>"#)
}

#[test]
fn tiles_with_no_shape_can_be_scenery() {
    let text = tmx(&[TILESET, &ground("2,1,3")].concat());
    let mut options = solid(&["layer=Ground"]);
    let whole = read(&[("m.tmx", &text)], &options).unwrap();
    assert!(matches!(&whole.warnings[..], [it] if it.ends_with("give `only_shapes`: Ground")));
    options.only_shapes = true;
    options.sensor = vec!["class=wall".parse().unwrap()];
    let scene = read(&[("m.tmx", &text)], &options).unwrap();
    assert_eq!(
        bounds(&scene),
        [[0.0, 8.0, 16.0, 16.0], [16.0, 0.0, 32.0, 16.0]]
    );
    assert_eq!([0, 1].map(|index| scene.body(index).sensor), [false, true]);
    assert!(scene.warnings.is_empty());
}

#[test]
fn an_objects_class_replaces_its_tiles() {
    let body = objects(&[(r#"gid="1""#, ""), (r#"gid="1" type="decoration""#, "")]);
    assert_eq!(ids(&map(&[TILESET, &body].concat(), "class=wall")), ["o#1"]);
}

#[test]
fn classes_have_the_defaults_of_the_project() {
    let project = r#"{"propertyTypes": [
        {"name": "Wall", "members": [{"name": "solid", "type": "bool", "value": true},
            {"name": "body", "type": "class", "propertyType": "Body", "value": {"mass": 2}}]},
        {"name": "Body", "members": [{"name": "mass", "value": 1}, {"name": "grip", "value": 3}]}]}"#;
    let set = |value| format!(r#"<property name="solid" type="bool" value="{value}"/>"#);
    let text = tmx(&objects(&[
        (r#"type="Wall""#, ""),
        ("", &set(true)),
        (r#"type="Wall""#, &set(false)),
    ]));
    let folder = std::env::temp_dir().join(format!("rectlide-project-{}", std::process::id()));
    fs::create_dir_all(folder.join("maps")).unwrap();
    fs::write(folder.join("game.tiled-project"), project).unwrap();
    fs::write(folder.join("maps/m.tmx"), &text).unwrap();
    let mut options = solid(&["solid=true"]);
    let found = open_scene(folder.join("maps/m.tmx"), &options);
    fs::remove_dir_all(folder).unwrap();
    assert_eq!(ids(&found.unwrap()), ["o#1", "o#2"]);

    let files = [("m.tmx", &*text), ("p", project)];
    assert!(read(&files, &options).unwrap().warnings[0].ends_with("are unknown: Wall"));
    options.project = Some("p".into());
    let level = read_whole(&files, &options).unwrap();
    assert_eq!(
        level.info(0).properties["body"].to_string(),
        r#"{"grip":3,"mass":2}"#
    );
    assert_refused(read(&files[..1], &options), "cannot open its project p");
}

#[test]
fn a_rule_finds_a_member_of_a_class_and_a_flag_among_several() {
    let physics = r#"<property name="physics" type="class" propertytype="Body"><properties>
        <property name="solid" type="bool" value="true"/></properties></property>"#;
    let body = objects(&[
        ("", physics),
        (
            "",
            r#"<property name="blocks" propertytype="Flags" value="player,enemy"/>"#,
        ),
        ("", r#"<property name="blocks" value="player,enemy"/>"#),
        (
            "",
            r#"<property name="blocks" type="list"><item value="player"/></property>"#,
        ),
    ]);
    assert_eq!(ids(&map(&body, "physics.solid=true")), ["o#1"]);
    assert_eq!(ids(&map(&body, "blocks=player")), ["o#2", "o#4"]);
    assert_eq!(ids(&map(&body, "blocks=player,enemy")), ["o#2", "o#3"]);
}

#[test]
fn text_may_be_character_data_or_hold_references() {
    for gids in ["<![CDATA[1,1,0]]>", "1,<![CDATA[1]]>&#44;0"] {
        assert_eq!(
            bounds(&map(&[TILESET, &ground(gids)].concat(), "layer=Ground")),
            TWO_TILES
        );
    }
    let body = objects(&[("", r#"<property name="sign">this &amp; that</property>"#)]);
    assert_eq!(ids(&map(&body, "sign=this & that")), ["o#1"]);
}

#[test]
fn a_tile_of_no_stated_size_has_that_of_its_image() {
    let tileset = r#"<tileset firstgid="1" tilewidth="64" tileheight="64">
        <tile id="0"><image source="small.png"/></tile></tileset>"#;
    let text = tmx(&[tileset, &ground("1,0,0")].concat());
    let png = |_: &str| Some(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x10\0\0\0\x08".to_vec());
    let scene = read_scene("m.tmx", text.as_bytes(), &png, &solid(&["layer=Ground"])).unwrap();
    assert_eq!(
        (bounds(&scene), scene.warnings.len()),
        (vec![[0.0, 8.0, 16.0, 16.0]], 0)
    );
    let unseen = read(&[("m.tmx", &text)], &solid(&["layer=Ground"])).unwrap();
    assert!(unseen.warnings[0].contains("their tileset's size"));
}

#[test]
fn the_json_of_old_versions_is_read() {
    let text = r#"{"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "tilelayer", "width": 3, "height": 1, "data": [1, 2, 3],
            "properties": {"one_way": true}}],
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16,
            "tileproperties": {"0": {"solid": true}},
            "tiles": {"2": {"objectgroup": {"objects": [
                {"width": 4, "height": 4, "properties": {"solid": "true"}}]}}}}]}"#;
    let scene = read(&[("m.json", text)], &solid(&["solid=true"])).unwrap();
    assert_eq!(
        bounds(&scene),
        [[0.0, 0.0, 16.0, 16.0], [32.0, 0.0, 36.0, 4.0]]
    );
    assert_eq!(scene.body(0).one_way, Some(Face::MinY));
}

#[test]
fn what_is_not_used_does_not_stop_the_load() {
    let art = r#"<tileset firstgid="9" source="art.tsx"/>"#;
    let decor = |gids| [art, &ground(gids).replace("Ground", "Decor")].concat();
    for (unused, if_chosen) in [
        (
            r#"<tileset firstgid="5" tilewidth="0" tileheight="0"/>"#.to_owned(),
            None,
        ),
        (art.to_owned(), None),
        (
            decor("9,0,0"),
            Some(("layer=Decor", "cannot open its tileset art.tsx")),
        ),
        (
            decor("9,0,0"),
            Some(("class=wall", "cannot open its tileset art.tsx")),
        ),
        (
            decor("1,?"),
            Some(("layer=Decor", "not a list of tile numbers")),
        ),
        (
            objects(&[(r#"template="gone.tx""#, "")]),
            Some(("layer=o", "its template gone.tx")),
        ),
        (
            objects(&[("", r#"<property name="oneWay" value="north"/>"#)]),
            Some(("layer=o", "north")),
        ),
    ] {
        let text = tmx(&[TILESET, &unused, &ground("1,1,0")].concat());
        let (files, options) = ([("m.tmx", &*text)], solid(&["layer=Ground"]));
        let scene = read(&files, &options).unwrap();
        assert_eq!(
            (bounds(&scene), scene.warnings.len()),
            (TWO_TILES.into(), 0)
        );
        assert_eq!(
            bounds(&read_whole(&files, &options).unwrap().scene),
            TWO_TILES
        );
        if let Some((rule, cause)) = if_chosen {
            assert_refused(read(&files, &solid(&[rule])), cause);
        }
    }
}

#[test]
fn a_world_lays_its_maps_side_by_side() {
    let text = tmx(&[TILESET, &ground("1,1,0")].concat());
    let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b/b.tmx", "x": 48, "y": -16}]}"#;
    let files = [("w.world", world), ("a.tmx", &text), ("b/b.tmx", &text)];
    let mut options = solid(&["layer=Ground"]);
    let second = [48.0, -16.0, 80.0, 0.0];
    let level = read_whole(&files, &options).unwrap();
    assert_eq!(bounds(&level.scene), [TWO_TILES[0], second]);
    assert_eq!(
        (level.scene.ids.get(1), &*level.info(1).level),
        ("b/Ground/1", "b")
    );
    options.level = Some("B".into());
    assert_eq!(bounds(&read(&files, &options).unwrap()), [second]);
    options.level = Some("c".into());
    assert_refused(read(&files, &options), "with one of a, b");
    assert_refused(
        read(&[("w.world", r#"{"patterns": [{}]}"#)], &options),
        "by patterns",
    );
}

/// One layer of 16-pixel cells, whose tileset's tile 0 is tagged `Solid`.
fn ldtk(kind: &str, tile_size: u32, pivot: f64, tiles: &str) -> String {
    format!(
        r#"{{"defs": {{"layers": [{{"uid": 1, "tilePivotX": {pivot}, "tilePivotY": {pivot}}}],
            "tilesets": [{{"uid": 9, "tileGridSize": {tile_size},
                "enumTags": [{{"enumValueId": "Solid", "tileIds": [0]}}]}}]}},
        "levels": [{{"pxWid": 48, "layerInstances": [{{"__identifier": "L", "__type": "{kind}",
            "__cWid": 3, "__cHei": 1, "__gridSize": 16, "__tilesetDefUid": 9, "layerDefUid": 1,
            "intGridCsv": [1, 0, 0], "autoLayerTiles": [{tiles}]}}]}}]}}"#
    )
}

#[test]
fn ldtk_tiles_have_their_tags_and_their_tilesets_size() {
    let boxes = |text: &str, rules| bounds(&read(&[("p.ldtk", text)], &solid(rules)).unwrap());
    let painted = ldtk(
        "IntGrid",
        16,
        0.0,
        r#"{"px": [0, 0], "t": 0}, {"px": [16, 0], "t": 0}, {"px": [32, 0], "t": 1}"#,
    );
    assert_eq!(boxes(&painted, &["class=Solid"]), TWO_TILES);
    assert_eq!(boxes(&painted, &["class=Solid", "layer=L"]), TWO_TILES);
    assert_eq!(boxes(&painted, &["layer=L"]), [[0.0, 0.0, 16.0, 16.0]]);
    for (pivot, flips, corner) in [
        (0.0, 0, [0.0, 0.0]),
        (0.5, 0, [-8.0, -8.0]),
        (0.0, 1, [-16.0, 0.0]),
    ] {
        let large = ldtk(
            "Tiles",
            32,
            pivot,
            &format!(r#"{{"px": [0, 0], "t": 0, "f": {flips}}}"#),
        );
        assert_eq!(
            boxes(&large, &["layer=L"]),
            [[corner[0], corner[1], corner[0] + 32.0, corner[1] + 32.0]]
        );
    }
}
