//! Published logs, whose expected results come from shapely, dense sampling and SUMO itself.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{json, pick, rectlide};

const SHIFT: [f64; 2] = [500_000.0, 4_000_000.0];

fn path(name: &str) -> String {
    format!(
        "{}/tracks/{name}",
        std::env::var("RECTLIDE_DATA").expect("RECTLIDE_DATA names the data folder")
    )
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// Adds `by` to the number after each `opening`, except inside a CommonRoad shape.
fn shift_after(text: &str, opening: &str, by: f64) -> String {
    let mut parts = text.split(opening);
    let mut shifted = parts.next().unwrap().to_owned();
    for part in parts {
        let (number, rest) = part.split_at(part.find(['<', '"']).unwrap());
        let is_local =
            opening.starts_with('<') && shifted.rfind("<shape>") > shifted.rfind("<position>");
        shifted += &format!(
            "{opening}{}{rest}",
            number.parse::<f64>().unwrap() + if is_local { 0.0 } else { by }
        );
    }
    shifted
}

fn shift(text: &str) -> String {
    if text.starts_with('<') {
        let openings = if text.contains("<fcd-export") {
            [" x=\"", " y=\""]
        } else {
            ["<x>", "<y>"]
        };
        return shift_after(
            &shift_after(text, openings[0], SHIFT[0]),
            openings[1],
            SHIFT[1],
        );
    }
    let (header, rows) = text.split_once('\n').unwrap();
    let x = header
        .split(',')
        .position(|title| ["x", "Position X (m)"].contains(&title))
        .unwrap();
    let row = |line: &str| {
        let mut cells: Vec<String> = line.split(',').map(str::to_owned).collect();
        (0..2).for_each(|axis| {
            cells[x + axis] = (cells[x + axis].parse::<f64>().unwrap() + SHIFT[axis]).to_string()
        });
        cells.join(",") + "\n"
    };
    format!("{header}\n{}", rows.lines().map(row).collect::<String>())
}

/// The result, which must be the same at map coordinates.
fn audit(log: &str, flags: &str) -> Value {
    let [near, far] =
        [log, &shift(log)].map(|log| json(format!("audit - --sort {flags}").trim(), log));
    for list in ["collisions", "near_misses"] {
        assert_eq!(
            pick(&near[list], &["a", "b"]),
            pick(&far[list], &["a", "b"])
        );
        for (near, far) in near[list]
            .as_array()
            .unwrap()
            .iter()
            .zip(far[list].as_array().unwrap())
        {
            for key in [
                "start",
                "end",
                "max_depth",
                "closing_speed",
                "min_clearance",
                "min_ttc",
            ] {
                let [a, b] = [near, far].map(|event| event[key].as_f64().unwrap_or(-1.0));
                assert!((a - b).abs() < 2e-6, "{key}: {near} and {far}");
            }
            assert!(
                (far["point"][1].as_f64().unwrap() - near["point"][1].as_f64().unwrap() - SHIFT[1])
                    .abs()
                    < 1e-3,
                "{near} and {far}"
            );
        }
    }
    near
}

#[track_caller]
fn assert_least(result: &Value, key: &str, expected: f64) {
    let values = result["near_misses"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|event| event[key].as_f64());
    let least = values.fold(f64::INFINITY, f64::min);
    assert!(
        (least - expected).abs() < 1e-4,
        "the least {key} is {least}"
    );
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn recorded_traffic() {
    let scene = |name: &str, flags| {
        audit(
            &text(&format!("commonroad-ngsim/USA_{name}_T-1.xml")),
            flags,
        )
    };
    let lanker = scene("Lanker-1_1", "--ttc 3");
    assert_eq!(pick(&lanker["collisions"], &["a", "b"]), ["1247 1266"]);
    let [start, end] = ["start", "end"].map(|key| lanker["collisions"][0][key].as_f64().unwrap());
    assert!((0.1..0.2).contains(&start) && (0.3..0.4).contains(&end));
    assert_least(&lanker, "min_ttc", 2.2426);
    for (name, clearance, ttc) in [("Peach-4_8", 0.1462, 0.7571), ("US101-4_1", 0.3638, 0.8092)] {
        let result = scene(name, "");
        assert!(pick(&result["collisions"], &["a"]).is_empty());
        assert_least(&result, "min_clearance", clearance);
        assert_least(&result, "min_ttc", ttc);
    }
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn a_round_pedestrian_and_a_parked_car_do_not_vanish() {
    let pedestrian = "commonroad-crime/OSC_PedestrianCollision-1_1_T-1.xml";
    for (name, pair) in [
        ("commonroad-crime/DEU_Crit-1_1_T-1.xml", "8 9"),
        (pedestrian, "34 35"),
    ] {
        assert_eq!(
            pick(&audit(&text(name), "")["collisions"], &["a", "b"]),
            [pair]
        );
    }
    // The circle is audited as it is, so there is nothing to warn of.
    rectlide("audit")
        .arg(path(pedestrian))
        .assert()
        .success()
        .stderr("");
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn other_peoples_csv() {
    let result = audit(
        &text("emergency-index/Case1_angle_conflict_raw_input.csv"),
        "--clearance 4",
    );
    assert!(pick(&result["collisions"], &["a"]).is_empty());
    // The least at a sample is 3.4271, at 5.22 s; shapely at 10 kHz finds this between two.
    assert_least(&result, "min_clearance", 3.42677);
    assert_least(&result, "min_ttc", 1.2740);
    let interaction = "interaction/vehicle_tracks_000.csv";
    assert_eq!(audit(&text(interaction), "")["samples"], 170);
    rectlide("audit")
        .arg(path(interaction))
        .assert()
        .success()
        .stderr("");
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn sumo_collisions_also_at_one_hertz() {
    let pair = |tag: &str| {
        Vec::from_iter(BTreeSet::from(
            ["collider", "victim"].map(|name| attribute(tag, name)),
        ))
        .join(" ")
    };
    let mut expected: Vec<String> = text("sumo/collisions.xml")
        .split("<collision ")
        .skip(1)
        .map(pair)
        .collect();
    expected.sort();
    assert_eq!(expected.len(), 12);

    let full = text("sumo/fcd.xml").replace("</fcd-export>", "");
    let steps = full
        .split("<timestep")
        .skip(1)
        .filter(|step| attribute(step, "time").ends_with(".00"));
    let thinned = steps.fold("<fcd-export>".to_owned(), |all, step| {
        all + "<timestep" + step
    });
    for log in [full.clone(), thinned] {
        let result = audit(
            &(log + "</fcd-export>"),
            &format!("--types {}", path("sumo/r.rou.xml")),
        );
        let mut found = pick(&result["collisions"], &["a", "b"]);
        found.sort();
        assert_eq!(found, expected);
    }
}

fn attribute(tag: &str, name: &str) -> String {
    let rest = tag.split(&format!(" {name}=\"")).nth(1).unwrap();
    rest.split('"').next().unwrap().to_owned()
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn sumos_lane_changes_are_no_collisions() {
    let result = json(&format!("audit {}", path("sumo-grid/fcd.xml.gz")), "");
    assert!(pick(&result["collisions"], &["a"]).is_empty());
    assert!(result["unchecked"].as_f64() < result["duration"].as_f64().map(|it| it / 100.0));
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn post_encroachment_agrees_with_sumos_safety_device() {
    let pair = |a: String, b: String| BTreeSet::from([a, b]);
    let mut expected = std::collections::BTreeMap::new();
    for conflict in text("sumo-junction/ssm.xml").split("<conflict").skip(1) {
        let pet = attribute(conflict.split("<PET").nth(1).unwrap(), "value").parse::<f64>();
        if let Some(pet) = pet.ok().filter(|&pet| pet < 2.0) {
            expected.insert(
                pair(attribute(conflict, "ego"), attribute(conflict, "foe")),
                pet,
            );
        }
    }
    let (log, types) = (
        path("sumo-junction/fcd.xml.gz"),
        path("sumo-junction/r.rou.xml"),
    );
    let result = json(&format!("audit {log} --types {types} --pet 2.5"), "");
    assert!(pick(&result["collisions"], &["a"]).is_empty());
    let listed = result["near_misses"].as_array().unwrap();
    let found = expected.keys().filter(|ids| {
        let has = |it: &Value| ids.contains(it.as_str().unwrap());
        listed
            .iter()
            .any(|it| has(&it["a"]) && has(&it["b"]) && it["pet"].is_number())
    });
    assert_eq!(expected.len(), 41);
    assert!(found.count() >= 38);
}
