//! LDtk projects.

use rectlide_formats::{Result, Scene};
use serde_json::{Value, json};

use crate::{assert_refused, bounds, read, solid};

fn layers() -> Value {
    json!([
        {"__identifier": "Things", "__type": "Entities", "entityInstances": [{
            "__identifier": "Door", "__tags": ["blocks"], "__pivot": [0.5, 1],
            "px": [20, 16], "width": 4, "height": 16,
            "fieldInstances": [{"__identifier": "locked", "__value": true}]
        }]},
        {"__identifier": "Art", "__type": "Tiles", "__gridSize": 8, "__tilesetDefUid": 9,
         "gridTiles": [{"px": [8, 8], "t": 4}, {"px": [8, 8], "t": 4}, {"px": [16, 8], "t": 5}]},
        {"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 1, "__gridSize": 8,
         "__cWid": 3, "__cHei": 2, "__pxTotalOffsetX": 1, "intGridCsv": [0, 0, 2, 1, 3, 0]},
    ])
}

fn project(layout: &str, rule: &str, level: Option<&str>) -> Result<Scene> {
    let [x, y] = if layout == "Free" {
        [100, 200]
    } else {
        [-1, -1]
    };
    let project = json!({
        "worldLayout": layout,
        "defs": {
            "layers": [{"uid": 1, "intGridValues": [{"value": 2, "identifier": "ladder"}]}],
            "tilesets": [{"uid": 9, "enumTags": [{"enumValueId": "Spike", "tileIds": [4]}]}],
        },
        "levels": [
            {"identifier": "A", "pxWid": 24, "pxHei": 16, "layerInstances": layers()},
            {"identifier": "B", "pxWid": 24, "pxHei": 16, "worldX": x, "worldY": y,
             "layerInstances": null, "externalRelPath": "p/B.ldtkl"},
        ],
    });
    let separate = json!({"layerInstances": layers()}).to_string();
    let mut options = solid(&[rule]);
    options.level = level.map(str::to_owned);
    options.merge = rule != "class=Spike";
    read(
        &[("p.ldtk", &project.to_string()), ("p/B.ldtkl", &separate)],
        &options,
    )
}

#[test]
fn each_kind_of_rule_selects_its_boxes() {
    for (rule, expected) in [
        ("intgrid=1,3", [1.0, 8.0, 17.0, 16.0]),
        ("class=ladder", [17.0, 0.0, 25.0, 8.0]),
        ("layer=Art", [8.0, 8.0, 24.0, 16.0]),
        ("class=Spike", [8.0, 8.0, 16.0, 16.0]),
        ("class=Door", [18.0, 0.0, 22.0, 16.0]),
        ("class=blocks", [18.0, 0.0, 22.0, 16.0]),
        ("locked=true", [18.0, 0.0, 22.0, 16.0]),
    ] {
        assert_eq!(
            bounds(&project("Free", rule, Some("A")).unwrap()),
            [expected],
            "{rule}"
        );
    }
}

#[test]
fn levels_are_placed_as_the_world_lays_them_out() {
    for (layout, level, corner) in [
        ("Free", None, [117.0, 200.0]),
        ("Free", Some("b"), [117.0, 200.0]),
        ("LinearHorizontal", None, [41.0, 0.0]),
        ("LinearVertical", None, [17.0, 16.0]),
        ("LinearVertical", Some("B"), [17.0, 0.0]),
    ] {
        let boxes = bounds(&project(layout, "intgrid=2", level).unwrap());
        assert_eq!(boxes.last().unwrap()[..2], corner, "{layout}");
    }
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    assert_refused(project("Free", "intgrid=1", Some("C")), "one of A, B");
    assert_refused(project("Free", "intgrid=7", None), "\"intgrid=3\"");
}

#[test]
fn names_that_differ_by_spaces_or_slashes_give_different_ids() {
    let layers = ["W", " W", "W/"].map(|name| {
        json!({"__identifier": name, "__type": "IntGrid", "__gridSize": 8, "layerDefUid": 1,
               "__cWid": 1, "__cHei": 1, "intGridCsv": [1]})
    });
    let level = json!({"pxWid": 8, "pxHei": 8, "layerInstances": layers}).to_string();
    let scene = read(&[("a.ldtkl", &level)], &solid(&["intgrid=1"])).unwrap();
    assert_eq!(Vec::from_iter(scene.ids.iter()), ["W/1", "W~2/1", "W~3/1"]);
}
