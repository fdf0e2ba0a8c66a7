//! `rectlide audit` on logs as other programs write them. SUMO 1.29 made those in `logs/sumo-*`.

use serde_json::Value;

use crate::{assert_near, assert_refused, json, pick, rectlide, stderr, stdout};

const LOGS: &str = "crates/rectlide-cli/tests/logs";
const HEADER: &str = "time,id,x,y,angle,length,width";

fn audit(args: &str) -> (Value, String) {
    let args = format!("audit {LOGS}/{}", args.replace('@', LOGS));
    (json(&args, ""), stderr(&args, ""))
}

fn collisions(result: &Value) -> Vec<String> {
    pick(&result["collisions"], &["a", "b"])
}

#[test]
fn each_log_has_its_collisions_and_its_note() {
    for (args, count, note) in [
        (
            "row-key.csv",
            1,
            "\"vehicle_id\" is read as id, and not \"id\", which differs",
        ),
        (
            "row-key.csv --column id=id",
            0,
            "most vehicles have one sample",
        ),
        ("reversing.csv --angle travel", 0, ""),
        ("flipped-heading.csv", 0, ""),
        ("flipped-heading.csv --check", 0, "2 jumps"),
        ("ind.csv", 1, "no size are taken as 0.5 x 0.5 m"),
        ("interaction-cases.csv", 0, "each case_id"),
        ("latlon-xy.csv", 1, "look like degrees"),
        ("sumo-teleport/fcd.xml.gz", 0, ""),
        ("sumo-parking/fcd.xml.gz", 0, "parked off the road"),
        ("sumo-geo/plain.xml.gz", 0, ""),
        ("sumo-csv/fcd.csv", 0, "SUMO"),
        ("sumo-csv/hr.xml.gz", 0, ""),
        ("sumo-person/fcd.xml.gz", 0, "headings"),
        ("commonroad-occupancy/s.xml", 0, "occupied regions"),
        ("commonroad-static-polygon/s.xml", 0, ""),
    ] {
        let (result, warnings) = audit(args);
        assert_eq!(collisions(&result).len(), count, "{args}");
        assert!(
            warnings.contains(note) && warnings.is_empty() == note.is_empty(),
            "{args}: {warnings}"
        );
    }
}

#[test]
fn each_convention_gives_the_true_clearance() {
    for (args, clearance) in [
        ("sind.csv", 1.2),
        ("highd.csv", 3.0),
        ("highd.csv --reference center", -1.0),
        ("ngsim.csv", 3.048),
        ("ngsim.csv --size 2=4x2", 24.3 * 0.3048 - 4.0),
        ("quat.csv", 0.2),
        ("commonroad-static-polygon/s.xml", 9.0),
        ("sumo-refid/fcd.xml.gz --types @/sumo-refid/r.rou.xml", 2.5),
        (
            "sumo-classes/fcd.xml.gz --types @/sumo-classes/t.add.xml",
            2.5,
        ),
    ] {
        let (result, _) = audit(&format!("{args} --clearance 15"));
        match clearance < 0.0 {
            true => assert_eq!(collisions(&result), ["1 2"]),
            false => {
                let found = result["near_misses"][0]["min_clearance"].as_f64().unwrap();
                assert!((found - clearance).abs() < 0.011, "{args}: {found}");
            }
        }
    }
}

#[test]
fn sumos_csv_and_readable_times_are_read() {
    let (csv, _) = audit("sumo-csv/fcd.csv --clearance 200");
    // At 10 s the bumpers are at 146.47 and 5.10, and a car is 5 m long.
    assert_near(&csv["near_misses"][0]["min_clearance"], 136.37);
    assert_eq!(csv["samples"], 30);
    let (xml, _) = audit("sumo-csv/hr.xml.gz --clearance 200");
    let end = xml["near_misses"][0]["end"].as_f64().unwrap();
    assert!(
        (86_401.0..86_430.0).contains(&end) && xml["gaps"] == 0,
        "{xml}"
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    for (file, cause) in [
        ("sumo-geo/geo-one.xml.gz", "longitude and latitude"),
        ("sumo-geo/geo-meta.xml.gz", "longitude and latitude"),
        ("sumo-csv/fcd.parquet", "Parquet"),
        ("quat.csv --group floor", "--group names \"floor\""),
    ] {
        assert_refused(&mut rectlide(&format!("audit {LOGS}/{file}")), cause);
    }
    let quoted = format!("{HEADER},note\n0,a,0,0,0,2,1,\"\n0,b,1,0,0,2,1,\"\n");
    for (bytes, cause) in [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), ".xls"),
        (HEADER.bytes().flat_map(|it| [it, 0]).collect(), "UTF-16"),
        (
            quoted.into_bytes(),
            "line 2: a quote opens here and swallows",
        ),
    ] {
        for command in ["audit -", "collide -"] {
            let bytes = match command == "collide -" && cause.contains("quote") {
                true => b"x,y,w,h,note\n0,0,1,1,\"\n0,0,1,1,\"\n".to_vec(),
                false => bytes.clone(),
            };
            assert_refused(rectlide(command).write_stdin(bytes), cause);
        }
    }
    assert!(stderr(&format!("collide {LOGS}/two-headers.csv"), "").contains("another table"));
}

#[test]
fn a_crossing_has_a_post_encroachment_time_and_a_series() {
    assert!(pick(&audit("crossing.csv").0["near_misses"], &["a"]).is_empty());
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("series.csv");
    let (result, _) = audit(&format!(
        "crossing.csv --pet 1.5 --series {}",
        file.display()
    ));
    assert_near(&result["near_misses"][0]["pet"], 0.2);
    assert_eq!(result["near_misses"][0]["conflict_type"], "crossing");
    let series = std::fs::read_to_string(file).unwrap();
    let rows = Vec::from_iter(series.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(
        (rows.len(), &rows[0][..5]),
        (82, &["a", "b", "time", "clearance", "ttc"][..])
    );
    let clearance: f64 = rows[1][3].parse().unwrap();
    assert!((clearance - f64::hypot(56.0 - 3.15, 65.1 - 3.15)).abs() < 1e-6);
}

#[test]
fn an_id_is_one_vehicle_with_or_without_a_point() {
    let log =
        format!("{HEADER}\n0,1,0,0,0,2,1\n0,2,5,0,0,2,1\n1,1.0,10,0,0,2,1\n1,2.0,5,0,0,2,1\n");
    assert_eq!(collisions(&json("audit -", &log)), ["1 2"]);
    let flows = format!("{HEADER}\n0,1,0,0,0,2,1\n0,1.0,5,0,0,2,1\n0,1.1,9,0,0,2,1\n");
    assert_eq!(json("audit -", &flows)["vehicles"], 3);
}

#[test]
fn rival_columns_are_chosen_by_their_contents() {
    let log = "time,t,id,name,x,y,heading,yaw,length,width,vx,vy\n\
               ,0,1,a,0,0,1.5708,0,4,2,0,0.01\n,0,1,b,0,3,1.5708,0,4,2,0,0.01\n";
    assert_near(
        &json("audit - --clearance 2", log)["near_misses"][0]["min_clearance"],
        1.0,
    );
    let notes = stderr("audit -", log);
    assert!(
        ["is empty", "vehicles share", "direction of travel"]
            .iter()
            .all(|it| notes.contains(it)),
        "{notes}"
    );
}

#[test]
fn groups_stream_one_after_the_other_and_classes_have_sizes() {
    let log = "run,t,id,type,x,y,angle\n2,5,a,bus,0,0,0\n2,5,b,Bike,6,0,0\n1,0,a,bus,0,0,0\n1,0,b,Bike,7.25,0,0\n";
    let flags = "audit - --group run --size bus=12x2.5 --size bike=2x0.5";
    let result = json(flags, log);
    assert_eq!(
        pick(&result["collisions"], &["group", "a_class", "b_class"]),
        ["2 bus Bike"]
    );
    assert_eq!(pick(&result["near_misses"], &["group"]), ["1"]);
    assert!(stdout(&format!("{flags} --format csv"), log).ends_with(",bus,Bike,1\n"));
    assert!(
        stderr(&format!("{flags} --size tram=30x2"), log)
            .contains("\"tram\", which no vehicle has")
    );
    assert_refused(
        rectlide("audit - --group run --size bus=12x2").write_stdin(log),
        "\"Bike\"",
    );
}

#[test]
fn every_corner_gives_the_same_footprint() {
    // It faces +y, and covers 9 to 11 by 18 to 22.
    for (corner, place) in [
        ("front-left", "9,22"),
        ("front-right", "11,22"),
        ("rear-left", "9,18"),
        ("rear-right", "11,18"),
        ("min-corner", "9,18"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let wall = folder.path().join("wall.csv");
        std::fs::write(&wall, "min_x,min_y,max_x,max_y\n0,0,6,14\n").unwrap();
        let log = format!("t,id,x,y,yaw_deg,length,width\n0,a,{place},90,4,2\n");
        let args = format!(
            "audit - --reference {corner} --clearance 9 --layout {}",
            wall.display()
        );
        assert_near(&json(&args, &log)["near_misses"][0]["min_clearance"], 5.0);
    }
}
