//! Levels with their outlines, their sensors and what the editor says of them.

use std::f64::consts::{PI, TAU};

use rectlide::{Outline, Shape, Vec2, contains_point};
use rectlide_formats::{Cells, Level, Scene};

use crate::{area, assert_refused, bounds, read, read_whole, solid, tmx};

fn level(body: &str) -> Level {
    read_whole(&[("m.tmx", &tmx(body))], &solid(&["layer=L"])).unwrap()
}

fn object(attributes: &str, inner: &str) -> String {
    format!(r#"<objectgroup name="L"><object id="1" {attributes}>{inner}</object></objectgroup>"#)
}

fn covers(scene: &Scene, point: Vec2) -> bool {
    (0..scene.shapes.len()).any(|index| contains_point(&scene.figure(index), point))
}

/// Shapes within a square of 16, each with how far inside it a point is, roughly in pixels.
type Shapes = [(&'static str, fn(Vec2) -> f64); 5];
const SHAPES: Shapes = [
    (r#"><polygon points="0,16 16,16 16,4"/>"#, |p| {
        (p.y - 16.0 + 0.75 * p.x).min(16.0 - p.x).min(16.0 - p.y)
    }),
    (r#"><polygon points="0,0 4,0 4,9 16,9 16,16 0,16"/>"#, |p| {
        (4.0 - p.x)
            .max(p.y - 9.0)
            .min(8.0 - (p.x - 8.0).abs().max((p.y - 8.0).abs()))
    }),
    (r#"x="2" y="4" width="10" height="10"><ellipse/>"#, |p| {
        5.0 - (p.x - 7.0).hypot(p.y - 9.0)
    }),
    (r#"width="16" height="8"><ellipse/>"#, |p| {
        8.0 - (p.x - 8.0).hypot(2.0 * p.y - 8.0)
    }),
    (r#"width="6" height="14"><capsule/>"#, |p| {
        3.0 - (p.x - 3.0).hypot(p.y - p.y.clamp(3.0, 11.0))
    }),
];

#[test]
fn outlines_are_flipped_scaled_and_turned_with_their_tiles() {
    for (shape, depth) in SHAPES {
        let tileset = format!(
            r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
            <tile id="0"><objectgroup><object {shape}</object></objectgroup></tile></tileset>"#
        );
        let check = |placed: String, place: &dyn Fn(Vec2) -> Vec2| {
            let scene = level(&(tileset.clone() + &placed)).scene;
            for k in 0..900 {
                let point =
                    Vec2::new(f64::from(k % 30), f64::from(k / 30)) * 0.61 - Vec2::new(1.0, 1.0);
                if depth(point).abs() > 0.03 {
                    assert_eq!(
                        covers(&scene, place(point)),
                        depth(point) > 0.0,
                        "{shape} {placed} {point:?}"
                    );
                }
            }
        };
        for flips in 0..8u32 {
            let flip = |mut p: Vec2| {
                if flips & 1 != 0 {
                    p = Vec2::new(p.y, p.x);
                }
                let mirrored = |bit: u32, at: f64| if flips & bit == 0 { at } else { 16.0 - at };
                Vec2::new(mirrored(4, p.x), mirrored(2, p.y))
            };
            let gid = flips << 29 | 1;
            let layer = format!(
                r#"<layer name="L" width="2" height="1"><data encoding="csv">0,{gid}</data></layer>"#
            );
            check(layer, &|p| flip(p) + Vec2::new(16.0, 0.0));
            for (x, y) in [(2.0, 2.0), (3.0, 0.5)]
                .into_iter()
                .filter(|_| flips & 1 == 0)
            {
                let size = format!(r#"width="{}" height="{}""#, 16.0 * x, 16.0 * y);
                let placed = object(
                    &format!(r#"gid="{gid}" x="7" y="9" rotation="30" {size}"#),
                    "",
                );
                let from_foot = |p: Vec2| Vec2::new(p.x * x, (p.y - 16.0) * y);
                check(placed, &|p| {
                    from_foot(flip(p)).rotated(Vec2::from_angle(PI / 6.0)) + Vec2::new(7.0, 9.0)
                });
            }
        }
    }
}

#[test]
fn round_shapes_are_exact_and_ellipses_are_within_their_stated_error() {
    let circle = level(&object(
        r#"width="10" height="10" rotation="20""#,
        "<ellipse/>",
    ))
    .scene;
    assert_eq!(
        (circle.shapes.len(), *circle.figure(0).outline()),
        (1, Outline::Round)
    );
    let dynamic = r#"<ellipse/><properties><property name="kind" value="dynamic"/></properties>"#;
    for (inner, error, is_one) in [("<ellipse/>", 0.0033, false), (dynamic, 0.055, true)] {
        let scene = level(&object(r#"x="-20" y="-5" width="40" height="10""#, inner)).scene;
        assert!((area(&scene) - PI * 100.0).abs() < 1e-9);
        assert_eq!(scene.shapes.len() == 1, is_one);
        for k in 0..500 {
            let rim = Vec2::new(20.0 * f64::from(k).cos(), 5.0 * f64::from(k).sin());
            assert!(covers(&scene, rim * (1.0 - error)) && !covers(&scene, rim * (1.0 + error)));
        }
    }
}

#[test]
fn paths_and_odd_polygons_keep_their_sides() {
    for (inner, sides, warnings) in [
        (r#"<polyline points="0,0 4,4 8,8 20,0"/>"#, 2, 0),
        (r#"<polygon points="0,0 9,3"/>"#, 1, 0),
        (r#"<polygon points="0,0 8,4 8,0 0,4"/>"#, 4, 1),
    ] {
        let scene = level(&object("", inner)).scene;
        assert_eq!(
            (scene.pieces(0).len(), scene.warnings.len()),
            (sides, warnings),
            "{inner}"
        );
    }
}

#[test]
fn a_huge_polygon_is_split_or_refused_at_once() {
    let star = |count: u32| {
        let point = |k: u32| {
            Vec2::from_angle(TAU * f64::from(k) / f64::from(count)) * f64::from(900 + k % 2 * 50)
        };
        let points = Vec::from_iter((0..count).map(point).map(|it| format!("{},{}", it.x, it.y)));
        tmx(&object(
            "",
            &format!(r#"<polygon points="{}"/>"#, points.join(" ")),
        ))
    };
    let read =
        |count| read_whole(&[("m.tmx", &star(count))], &solid(&["layer=L"])).map(|it| it.scene);
    let expected = 100_000.0 * 0.5 * 900.0 * 950.0 * (TAU / 100_000.0).sin();
    assert!((area(&read(100_000).unwrap()) / expected - 1.0).abs() < 1e-9);
    assert_refused(
        read(250_001),
        "L#1: the polygon has 250001 vertices; the most is 250000",
    );
}

#[test]
fn only_tiles_that_are_alike_merge() {
    let files = [("cave.tmx", include_str!("../../../../examples/cave.tmx"))];
    let mut options = solid(&["layer=Ground"]);
    options.sensor = vec!["class=ladder".parse().unwrap()];
    let level = read_whole(&files, &options).unwrap();
    assert_eq!(level.scene.warnings, [""; 0]);
    let of_class = |class: &str| {
        let all = (0..level.scene.shapes.len()).filter(|&index| level.info(index).class == class);
        Vec::from_iter(all.map(|index| (index, level.scene.body(index).sensor, level.cells(index))))
    };
    let cells = |column, row, columns, rows| {
        Some(Cells {
            column,
            row,
            columns,
            rows,
        })
    };
    let [(spikes, false, covered)] = of_class("spikes")[..] else {
        panic!()
    };
    let info = level.info(spikes);
    assert_eq!((covered, info.tile), (cells(19, 6, 2, 1), Some(3)));
    assert_eq!(
        [&info.layer, &info.tileset, &info.properties.to_string()],
        ["Ground", "cave", r#"{"damage":2}"#]
    );
    assert!(matches!(of_class("ladder")[..], [(_, true, it)] if it == cells(15, 5, 1, 4)));
    assert!(matches!(of_class("coin")[..], [(_, true, None), _, _]));
    assert_eq!(
        ["cracked", "slope"].map(|class| of_class(class).len()),
        [2, 2]
    );

    let plain = read(&files, &options).unwrap();
    assert!(!plain.has_outlines() && plain.warnings[0].contains("without `outlines`, left out 2"));
    options.outlines = Some(true);
    assert_eq!(
        area(&read(&files, &options).unwrap()).round(),
        area(&level.scene).round()
    );
}

#[test]
fn other_objects_are_listed_with_what_they_inherit() {
    let template = r#"<template><object name="bat" type="foe"><properties>
        <property name="speed" type="float" value="1.5"/><property name="hits" type="int" value="1"/>
        </properties><polyline points="0,0 10,5"/></object></template>"#;
    let text = tmx(&format!(
        r#"{}<group offsetx="100"><properties><property name="dark" type="bool" value="true"/></properties>
        <objectgroup name="Foes"><object id="7" x="1" y="2" template="bat.tx"><properties>
        <property name="hits" type="int" value="3"/></properties></object></objectgroup></group>"#,
        object(r#"x="5" y="6""#, "<point/>")
    ));
    let level = read_whole(
        &[("m.tmx", &text), ("bat.tx", template)],
        &solid(&["layer=L"]),
    )
    .unwrap();
    let [point, bat] = &level.objects[..] else {
        panic!()
    };
    assert_eq!(
        (point.position, point.shape.size()),
        ([5.0, 6.0].into(), Vec2::ZERO)
    );
    let info = &bat.info;
    assert_eq!(
        [&bat.id, &info.layer, &info.class, &info.name, &info.uid],
        ["bat#7", "Foes", "foe", "bat", "7"]
    );
    assert_eq!(
        info.properties.to_string(),
        r#"{"dark":true,"hits":3,"speed":1.5}"#
    );
    assert_eq!(bat.points, [[101.0, 2.0].into(), [111.0, 7.0].into()]);
}

#[test]
fn ldtk_gives_its_values_tags_and_fields() {
    let entity = |name, sensor| {
        format!(
            r#"{{"__identifier": "{name}", "iid": "i-{name}", "__tags": ["item"], "px": [8, 16], "__pivot": [0.5, 1],
            "width": 4, "height": 6, "fieldInstances": [{{"__identifier": "sensor", "__value": {sensor}}},
            {{"__identifier": "loot", "__value": ["key", 2]}}]}}"#
        )
    };
    let text = format!(
        r#"{{"defs": {{"layers": [{{"uid": 1, "intGridValues": [{{"value": 2, "identifier": "ice"}}]}}]}},
        "levels": [{{"identifier": "One", "pxWid": 48, "layerInstances": [
            {{"__identifier": "E", "__type": "Entities", "entityInstances": [{}, {}]}},
            {{"__identifier": "L", "__type": "IntGrid", "layerDefUid": 1, "__gridSize": 16,
              "__cWid": 3, "__cHei": 1, "intGridCsv": [1, 2, 2]}}]}}]}}"#,
        entity("Coin", true),
        entity("Start", false)
    );
    let (files, options) = ([("p.ldtk", &*text)], solid(&["layer=L"]));
    assert_eq!(
        bounds(&read(&files, &options).unwrap()),
        [[0.0, 0.0, 48.0, 16.0]]
    );
    let level = read_whole(&files, &options).unwrap();
    let (ice, coin, start) = (level.info(1), level.info(2), &level.objects[0]);
    assert_eq!(
        (&*ice.level, &*ice.class, ice.intgrid),
        ("One", "ice", Some(2))
    );
    assert_eq!(
        level.cells(1).map(|it| (it.column, it.columns)),
        Some((1, 2))
    );
    assert!(level.scene.body(2).sensor && coin.tags == ["item"] && coin.properties["loot"][1] == 2);
    assert_eq!(
        (&*start.info.uid, start.position, start.shape.center()),
        ("i-Start", [8.0, 16.0].into(), [8.0, 13.0].into())
    );
}
