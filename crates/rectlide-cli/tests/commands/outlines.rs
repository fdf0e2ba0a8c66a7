//! The commands on circles, polygons and paths.

use crate::{assert_near, assert_refused, json, pick, rectlide};

/// A cup, open upwards, with a ball in it and a lid across it.
const CUP: &str = "id,cx,cy,radius,width,height,vy,wkt
cup,,,,,,,\"POLYGON ((0 0, 6 0, 6 4, 5 4, 5 1, 1 1, 1 4, 0 4))\"
ball,3,2.25,1,,,-2,
lid,3,4,,8,0.5,,
";

#[test]
fn round_shapes_collide_only_where_they_do() {
    let robots = "id,cx,cy,radius\na,0,0,1\nb,1.5,1.5,1\nc,0,-1.5,1";
    let found = &json("collide -", robots)["contacts"];
    assert_eq!(pick(found, &["a", "b"]), ["a c"]);
    assert_near(&found[0]["depth"], 0.5);
    assert_eq!(
        pick(&json("collide - --bounds", robots)["contacts"], &["a", "b"]),
        ["a b", "a c"]
    );
    let near = &json("collide - --within 0.2", robots)["contacts"];
    assert_near(&near[0]["distance"], 4.5f64.sqrt() - 2.0);
}

#[test]
fn a_concave_shape_is_reported_once_under_its_id() {
    let found = &json("collide - --area --touch include", CUP)["contacts"];
    assert_eq!(pick(found, &["a", "b"]), ["cup lid"]);
    assert_near(&found[0]["area"], 0.5);
    assert_near(&found[0]["iou"], 0.5 / (12.0 + 4.0 - 0.5));
    let near = &json("collide - --within 2", CUP)["contacts"];
    assert_eq!(pick(near, &["a", "b"]), ["cup ball", "cup lid", "ball lid"]);
    assert_near(&near[0]["distance"], 0.25);

    let impacts = &json("sweep -", CUP)["impacts"];
    assert_eq!(
        pick(impacts, &["a", "b", "status"]),
        ["cup ball hit", "cup lid overlapping"]
    );
    assert_near(&impacts[0]["time"], 0.125);

    let hits = |question: &str| pick(&json(&format!("query - {question}"), CUP)["hits"], &["id"]);
    assert_eq!(hits("--ray -1,2,9,0"), ["cup", "ball"]);
    assert!(hits("--point 1.5,1.5").is_empty());
    assert_eq!(hits("--box -1,-1,7,2"), ["cup", "ball"]);
    assert_eq!(hits("--circle 3,2,1.5 --contained"), ["ball"]);
    assert_eq!(hits("--circle 3,2,3.7 --contained"), ["cup", "ball"]);
    assert_eq!(hits("--nearest 4.6,2"), ["cup"]);
    assert_refused(
        rectlide("query - --circle 0,0,-1").write_stdin(CUP),
        "--circle: radius is -1",
    );
}

#[test]
fn the_pieces_of_a_shape_turn_as_one() {
    let scene = "id,cx,cy,radius,omega,wkt\nbar,,,,1.6,\"LINESTRING (-4 0, 0 0, 0 1, 0 -1, 0 0, 4 0)\"\npost,0,3,0,,";
    assert_near(
        &json("sweep -", scene)["impacts"][0]["time"],
        std::f64::consts::FRAC_PI_2 / 1.6,
    );
}

#[test]
fn a_ball_slides_down_a_split_valley_in_one_contact() {
    let scene = "id,kind,cx,cy,radius,wkt
valley,static,,,,\"POLYGON ((-6 -1, 6 -1, 6 4, 2 1, 0 0.5, -2 1, -6 4))\"
ball,,-4,4,0.5,";
    let run = json("simulate - --gravity 0,-10 --steps 150", scene);
    assert_eq!(pick(&run["bodies"], &["id"]), ["valley", "ball"]);
    assert_near(&run["bodies"][0]["cy"], 1.5);
    assert_eq!(pick(&run["events"], &["kind", "b"]), ["begin ball"]);
    assert_near(&run["events"][0]["normal"][0], 0.6);
    assert_refused(
        rectlide("simulate -").write_stdin(CUP),
        "\"cup\" is several convex pieces",
    );
}

#[test]
fn friction_and_sensors_are_simulated_and_converted() {
    let scene = "id;kind;cx;cy;width;height;vx;Friction;Sensor
floor;static;0;-1;99;2;;0,5;
crate;;0;0,5;1;1;5;;FALSE
gate;static;2;1;1;1;;;TRUE";
    let converted = crate::stdout("convert - --format csv", scene);
    for scene in [scene, &converted] {
        let run = json("simulate - --gravity 0,-10 --steps 90", scene);
        assert!((run["bodies"][1]["cx"].as_f64().unwrap() - 2.5).abs() < 0.05);
        assert_eq!(pick(&run["events"], &["b"]), ["crate", "gate"]);
        let speed = run["events"][1]["speed"].as_f64().unwrap();
        assert!((speed - 15f64.sqrt()).abs() < 0.1, "{speed}");
    }
    let csv = crate::stdout("simulate - --format csv --events --details", scene);
    assert!(csv.starts_with("time,kind,a,b,normal_x,normal_y,point_x,point_y,speed\n"));
}
