//! `rectlide audit`.

use crate::{assert_near, assert_refused, json, pick, rectlide, stderr, stdout};

const EXAMPLE: &str = include_str!("../../../../examples/yard-log.csv");

fn reversed() -> String {
    let (header, rows) = EXAMPLE.split_once('\n').unwrap();
    [header]
        .into_iter()
        .chain(rows.lines().rev())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn the_example_has_a_collision_between_samples_and_two_near_misses() {
    let result = json("audit examples/yard-log.csv", "");
    assert_eq!(
        pick(&result["collisions"], &["a", "b"]),
        ["agv-7 forklift-1"]
    );
    // The forklift's nose reaches x = 0.1 at 3.16 s; the other's tail passes y = 0.6 at 3.45 s.
    assert_near(&result["collisions"][0]["start"], 3.16);
    assert!((result["collisions"][0]["end"].as_f64().unwrap() - 3.45).abs() < 1e-5);
    assert_eq!(
        pick(&result["near_misses"], &["a", "b"]),
        ["agv-9 pallet-truck", "forklift-1 tugger-2"]
    );
    rectlide("audit examples/yard-log.csv --check")
        .assert()
        .code(1);
    rectlide("audit examples/yard-log.csv --check --min-depth 0.5")
        .assert()
        .code(0);
}

#[test]
fn csv_lists_both_kinds_under_one_header() {
    let csv = stdout("audit - --format csv", EXAMPLE);
    assert!(csv.starts_with("a,b,start,end,kind,max_depth,closing_speed,min_clearance,min_ttc,point_x,point_y,obstacle,time,sampled,pet,"));
    assert_eq!(
        csv.lines()
            .skip(1)
            .map(|line| line.split(',').nth(4).unwrap())
            .collect::<Vec<_>>(),
        ["collision", "near_miss", "near_miss"]
    );
}

#[test]
fn order_and_threads_do_not_change_the_result() {
    let expected = stdout("audit - --format json --threads 1", EXAMPLE);
    assert_eq!(
        stdout("audit - --format json --sort", &reversed()),
        expected
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, reversed()).unwrap();
    rectlide("audit --format json")
        .arg(file.path())
        .assert()
        .success()
        .stdout(expected);
    assert_refused(rectlide("audit -").write_stdin(reversed()), "--sort");
    assert_refused(
        rectlide("audit - --sort --max-rows 10").write_stdin(EXAMPLE),
        "--max-rows",
    );
    assert_refused(
        rectlide("audit - --max-events 1").write_stdin(EXAMPLE),
        "--max-events",
    );
}

#[test]
fn a_layout_adds_walls_in_its_own_unit() {
    for layout in [
        "id,min_x,min_y,max_x,max_y\ngate,-2,10,2,10.2\n",
        "id,cx (mm),cy (mm),w (mm),h (mm),angle_deg\ngate,0,10100,200,4000,90\n",
    ] {
        let collisions = &json("audit examples/yard-log.csv --layout -", layout)["collisions"];
        assert_eq!(
            pick(collisions, &["a", "b"]),
            ["agv-7 forklift-1", "agv-7 gate"]
        );
        assert_eq!(collisions[1]["obstacle"], "b");
        assert_near(&collisions[1]["point"][1], 10.0);
    }
}

#[test]
fn the_page_has_a_curve_for_each_event_even_from_standard_input() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    rectlide("audit - --html")
        .arg(&page)
        .write_stdin(EXAMPLE)
        .assert()
        .success();
    assert_eq!(
        std::fs::read_to_string(page)
            .unwrap()
            .matches("\"curve\":[\"clearance")
            .count(),
        3
    );
}

#[test]
fn a_log_of_gaps_draws_a_warning() {
    let ran = rectlide("audit - --max-gap 0.5")
        .write_stdin(EXAMPLE)
        .assert()
        .success();
    assert!(String::from_utf8_lossy(&ran.get_output().stdout).contains("gaps: 60"));
    assert!(String::from_utf8_lossy(&ran.get_output().stderr).contains("--max-gap"));
}

#[test]
fn a_check_says_when_it_passed_over_a_gap() {
    let log = "t,id,x,y,angle,length,width\n0,a,0,0,0,1,1\n1,a,0,0,0,1,1\n9,a,0,0,0,1,1\n";
    assert!(stderr("audit - --check", log).contains("in 1 gap"));
    assert_eq!(stderr("audit -", log), "");
}

#[test]
fn reversing_is_found_with_or_without_a_sign_on_the_speed() {
    // The fork goes 2 m in a second, and the post is 2.5 m from where one of its ends starts.
    for (x, speed, post, ttc) in [
        (-2, 2, -3.5, Some(0.25)),
        (-2, -2, -3.5, Some(0.25)),
        (2, 2, 3.5, Some(0.25)),
        (-2, 2, 3.5, None),
    ] {
        let log = format!(
            "t,id,x,y,angle,length,width,speed\n0,fork,0,0,0,1,1,{speed}\n0,post,{post},0,0,1,1,0\n\
             1,fork,{x},0,0,1,1,{speed}\n1,post,{post},0,0,1,1,0\n"
        );
        let near_miss = &json("audit - --clearance 0", &log)["near_misses"][0];
        match ttc {
            Some(ttc) => {
                assert_near(&near_miss["min_ttc"], ttc);
                assert_near(&near_miss["start"], 0.0);
            }
            None => assert!(near_miss.is_null()),
        }
    }
}
