//! `query`

use serde_json::json;

use crate::{assert_near, assert_refused, json, pick, rectlide};

const SCENE: &str = "id,x,y,w,h\nback,-4,-4,4,4\nfront,-2,-2,1,1\nright,0,-4,2,4\n";

#[test]
fn each_question_lists_its_hits_in_order() {
    for (flags, expected) in [
        ("--point -1.5,-1.5", "front back"),
        ("--point 0,-1", "right back"),
        ("--point 0,-1 --touch exclude", ""),
        ("--box -2,-2,0,0", "back front"),
        ("--box -2,-2,0,0 --touch include", "back front right"),
        ("--box -2,-2,0,0 --contained", "front"),
        ("--ray 5,-1.5,-20,0", "right back front"),
        ("--ray 5,-1.5,-2,0", ""),
        ("--nearest -9,-9", "back"),
    ] {
        let hits = &json(&format!("query - {flags}"), SCENE)["hits"];
        assert_eq!(pick(hits, &["id"]).join(" "), expected, "{flags}");
    }
}

#[test]
fn rays_and_nearest_say_where() {
    let hit = &json("query - --ray 5,-1,-10,0", SCENE)["hits"][0];
    assert_near(&hit["fraction"], 0.3);
    assert_eq!(
        [&hit["point"], &hit["surface_normal"]],
        [&json!([2, -1]), &json!([1, 0])]
    );
    assert_near(
        &json("query - --nearest 5,4", SCENE)["hits"][0]["distance"],
        5.0,
    );
}

#[test]
fn levels_are_scenes() {
    let hits = &json(
        "query examples/level.tmx --solid layer=Solid --ray 100,0,0,500",
        "",
    )["hits"];
    assert_eq!(pick(hits, &["id"]), ["Platforms/2", "Ground/5"]);
}

#[test]
fn a_bad_question_is_refused() {
    for (flags, cause) in [
        ("--point 1", "2 numbers"),
        ("--point 1,nan", "2 numbers"),
        ("--box 2,2,1,1", "--box"),
        ("--point 1,1 --nearest 1,1", "cannot be used with"),
        ("--contained", "required"),
    ] {
        assert_refused(
            &mut rectlide(&format!("query examples/warehouse.csv {flags}")),
            cause,
        );
    }
}
