//! `rectlide fleet` on awkward sites, and `rectlide fit`.

use std::fs;

use serde_json::Value;

use crate::{assert_near, assert_refused, json, pick, rectlide, stderr, stdout};

const SITES: &str = "crates/rectlide-cli/tests/sites";
const FIT: &str = "fit examples/warehouse.csv --graph";

#[test]
fn single_aisles_flow() {
    for seed in 0..3 {
        let args = format!(
            "fleet --map {SITES}/single-aisles.map --vehicles 2 --duration 1800 --check-flow"
        );
        assert_eq!(
            json(&format!("{args} --seed {seed}"), "")["unreached_area"],
            0
        );
    }
}

#[test]
fn a_door_off_the_grid_is_used_and_a_closed_room_is_named() {
    let rooms = fs::read_to_string(format!(
        "{}/tests/sites/two-rooms.csv",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    let args = "fleet --map - --vehicles 5 --duration 200";
    let result = json(args, &rooms);
    let places = result["events"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["point"][0].as_f64().unwrap());
    assert!(places.clone().any(|x| x < 15.0) && places.clone().any(|x| x > 19.0));
    assert_eq!(stderr(args, &rooms), "");
    assert!(stderr(args, &(rooms + "shut,17,6.6,17.1,8.4\n")).contains("no lane leads to 1 part"));
}

#[test]
fn starvation_is_reported_and_fails_only_the_check_of_flow() {
    let args = format!("fleet {SITES}/starved.toml --duration 400");
    let result = json(&format!("{args} --check"), "");
    let starved = result["events"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["kind"] == "starved");
    assert_eq!(
        (&result["starved"], &starved.unwrap()["vehicles"][0]),
        (&1.into(), &"other".into())
    );
    rectlide(&format!("{args} --check-flow")).assert().code(1);
    rectlide("fleet examples/two-vehicles.toml --guard off --check-flow")
        .assert()
        .code(0);
}

#[test]
fn occupancy_is_read_as_nav2_reads_it() {
    for (folder, walls) in [("ros-threshold", [0.5, 2.5]), ("ros-colour", [1.5, 2.5])] {
        let boxes = &json(&format!("convert {SITES}/{folder}/m.yaml --no-merge"), "")["boxes"];
        assert_eq!(
            Vec::from_iter(
                boxes
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it["cx"].as_f64().unwrap())
            ),
            walls
        );
    }
}

#[test]
fn no_output_replaces_a_file_that_another_refers_to() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("site.csv", "x,y,w,h\n20,20,1,1\n"),
        (
            "s.toml",
            "layout.file = 'site.csv'\n[[vehicles]]\nroute = [[0, 0], [1, 0]]",
        ),
        ("m.pgm", "P2 1 1 255 0\n"),
        (
            "m.yaml",
            "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2\n",
        ),
    ];
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for args in [
        "fleet s.toml --log site.csv",
        "fleet s.toml -o ./site.csv",
        "collide m.yaml --svg m.pgm",
        "-o m.pgm convert m.yaml",
    ] {
        assert_refused(
            rectlide(args).current_dir(&folder),
            "an output would replace it",
        );
    }
    files.iter().for_each(|(name, text)| {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text)
    });
    rectlide("fit site.csv --graph s.toml")
        .current_dir(&folder)
        .assert()
        .success();
}

#[test]
fn a_cell_beside_a_scenario_counts_or_is_named() {
    let scenario =
        "layout = {cell = 1.6, walls = [[0, 0, 1, 1], [11, 11, 12, 12]]}\ntasks.vehicles = 1";
    let unreached = |flags: &str| {
        json(&format!("fleet - --duration 0{flags}"), scenario)["unreached_area"].clone()
    };
    assert_near(&unreached(" --cell 2"), 6.0);
    assert_near(&unreached(""), 142.0 - 47.0 * 1.6 * 1.6);
    assert!(stderr("fleet examples/two-vehicles.toml --cell 2", "").contains("--cell is ignored"));
}

#[test]
fn a_route_is_fitted_with_its_own_type_or_the_flags() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.csv");
    fs::write(&map, "min_x,min_y,max_x,max_y\n-9,0.6,9,1\n-9,-9,-8,-8\n").unwrap();
    let scenario = "[[vehicles]]\nid = 'a'\nroute = [[0, 0], [5, 0], [5, -5]]";
    let args = format!("fit {} --graph -", map.display());
    let result = json(&args, scenario);
    assert_eq!(
        pick(&result["turns"], &["from", "node", "to"]),
        ["a:1 a:2 a:3"]
    );
    assert_near(&result["edges"][0]["clearance"], 0.2);
    assert_eq!(
        [&result["edges"][0]["fits"], &result["turns"][0]["fits"]],
        [true, false]
    );
    rectlide(&format!("{args} --check"))
        .write_stdin(scenario)
        .assert()
        .code(1);
    let csv = stdout(
        &format!("{args} --check --radius 0.5 --format csv"),
        scenario,
    );
    assert!(csv.starts_with(
        "kind,id,from,node,to,angle_deg,fits,clearance,point_x,point_y\nedge,a:1,a:1,,a:2,,true,"
    ));
}

#[test]
fn a_graph_that_cannot_work_is_refused() {
    let graph = |end: u32, x: f64| {
        let node = |id: u32, x: f64| serde_json::json!({"properties": {"id": id}, "geometry": {"type": "Point", "coordinates": [x, 900]}});
        let edge = serde_json::json!({"properties": {"id": 7, "startid": 0.0, "endid": end}, "geometry": null});
        serde_json::json!({"features": [node(0, 0.0), node(1, x), edge]}).to_string()
    };
    let args = format!("{FIT} - --radius 1");
    assert!(stderr(&args, &graph(1, 5.0)).contains("1 edge lies outside"));
    for (args, text, cause) in [
        (&*args, graph(2, 5.0), "feature 3: its endid 2 is no node"),
        (&args, graph(1, 0.0), "has no length"),
        (&args, "{\"features\": []}".into(), "no edges"),
        (&format!("{FIT} - --length 1"), graph(1, 5.0), "--width"),
    ] {
        assert_refused(rectlide(args).write_stdin(text), cause);
    }
}

fn depot(file: &str) -> String {
    let folder = std::env::var("RECTLIDE_DATA").expect("RECTLIDE_DATA names the data folder");
    format!("{folder}/warehouse/nav2/{file}")
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_twenty_of_the_depots_edges_are_too_tight() {
    let (map, graph) = (depot("depot.yaml"), depot("depot_graph.geojson"));
    let result = json(
        &format!("fit {map} --graph {graph} --length 1.2 --width 0.8 --margin 0"),
        "",
    );
    let edges = result["edges"].as_array().unwrap();
    let is_tight = |it: &&Value| it["fits"] == false;
    assert_eq!(
        (edges.iter().filter(is_tight).count(), edges.len()),
        (20, 78)
    );
}

#[test]
#[ignore = "long, and needs RECTLIDE_DATA"]
fn soak_ten_vehicles_flow_in_the_depot() {
    for seed in 0..30 {
        let args = format!(
            "fleet --map {} --vehicles 10 --duration 3600 --check --check-flow",
            depot("depot.yaml")
        );
        println!(
            "seed {seed}: longest wait {}",
            json(&format!("{args} --seed {seed}"), "")["longest_wait"]
        );
    }
}
