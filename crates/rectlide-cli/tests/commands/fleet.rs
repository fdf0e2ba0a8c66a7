//! `rectlide fleet`.

use serde_json::Value;

use crate::{assert_refused, json, pick, rectlide, stdout};

const EXAMPLE: &str = "fleet examples/two-vehicles.toml";

fn of_vehicles(result: &Value, key: &str) -> Vec<Value> {
    result["vehicles"]
        .as_array()
        .unwrap()
        .iter()
        .map(|vehicle| vehicle[key].clone())
        .collect()
}

#[test]
fn reactive_reports_the_contact_brakes_both_and_warns() {
    let result = json(&format!("{EXAMPLE} --guard reactive"), "");
    assert_eq!(result["contacts"], 1);
    assert_eq!(
        pick(&result["events"], &["kind"]),
        ["contact", "braking", "warning"]
    );
    assert_eq!(
        result["events"][1]["vehicles"],
        serde_json::json!(["east", "north"])
    );
    assert_eq!(of_vehicles(&result, "speed"), [0, 0]);
    rectlide(&format!("{EXAMPLE} --guard reactive --check"))
        .assert()
        .code(1);
}

#[test]
fn predictive_has_no_contact_and_both_arrive() {
    let result = json(&format!("{EXAMPLE} --check"), "");
    assert_eq!(
        [
            &result["contacts"],
            &result["deadlocks"],
            &result["tasks_completed"]
        ],
        [0, 0, 2]
    );
    assert_eq!(of_vehicles(&result, "arrived"), [true, true]);
}

#[test]
fn the_audit_of_its_log_finds_collisions_only_without_the_guard() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.csv");
    for (guard, status) in [("predictive", 0), ("off", 1)] {
        let mut fleet = rectlide(&format!(
            "fleet examples/small-warehouse.toml --duration 120 --guard {guard} --log"
        ));
        fleet.arg(&log).assert().success();
        let text = std::fs::read_to_string(&log).unwrap();
        assert_eq!(
            text.lines().next(),
            Some("time,id,cx,cy,angle,length,width,speed,state")
        );
        assert_eq!(text.lines().count(), 1 + 12 * 1201);
        assert!(text.lines().nth(1 + 12 * 3).unwrap().starts_with("0.3,1,"));
        rectlide("audit --check")
            .arg(&log)
            .assert()
            .code(status)
            .stderr("");
    }
}

#[test]
fn the_audit_of_its_log_counts_the_same_contacts() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.csv");
    let report = |args: &str| -> Value {
        let ran = rectlide(args).arg(&log).assert().success();
        serde_json::from_slice(&ran.get_output().stdout).unwrap()
    };
    let run = report(
        "fleet examples/small-warehouse.toml --vehicles 40 --duration 120 --guard off --format json --log",
    );
    let found = report("audit --ttc 0 --format json")["collisions"]
        .as_array()
        .unwrap()
        .len();
    assert!(
        found > 100 && run["contacts"] == found,
        "{found} and {}",
        run["contacts"]
    );
}

#[test]
fn ids_stay_text_in_the_page_and_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let [page, log] = ["page.html", "log.csv"].map(|name| folder.path().join(name));
    let scenario = "[[vehicles]]\nid = '=1</script><b>'\nroute = [[0, 0], [1, 0]]";
    rectlide("fleet - --html")
        .arg(&page)
        .arg("--log")
        .arg(&log)
        .write_stdin(scenario)
        .assert()
        .success();
    let [page, log] = [page, log].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(page.contains("=1\\u003c/script>") && !page.contains("<b>"));
    assert!(log.contains("\n0,'=1</script><b>,0,0,"));
}

#[test]
fn what_cannot_work_is_refused() {
    let in_wall = "layout.walls = [[0, 0, 2, 2]]\n[[vehicles]]\nid = 'a'\nroute = [[1, 1], [9, 1]]";
    assert_refused(
        rectlide("fleet -").write_stdin(in_wall),
        "vehicle \"a\": starts in a wall or shelf at (1.00, 1.00)",
    );
    assert_refused(
        &mut rectlide(&format!("{EXAMPLE} --duration 1e12")),
        "--max-steps",
    );
    assert_refused(
        &mut rectlide("fleet examples/small-warehouse.toml --vehicles 5000"),
        "no room for 5000 vehicles",
    );
    assert!(stdout(&format!("{EXAMPLE} --duration 0"), "").contains("contacts: 0"));
}

fn on_real_map(map: &str, flags: &str) -> Value {
    let folder = std::env::var("RECTLIDE_DATA").expect("RECTLIDE_DATA names the data folder");
    let mut command = rectlide(&format!("fleet --format json {flags} --map"));
    serde_json::from_slice(
        &command
            .arg(format!("{folder}/warehouse/{map}"))
            .assert()
            .success()
            .get_output()
            .stdout,
    )
    .unwrap()
}

fn assert_a_hundred_vehicles_flow(seed: u32) {
    let flags = |guard| format!("--vehicles 100 --duration 1800 --seed {seed} --guard {guard}");
    let [guarded, free] = ["predictive", "off"]
        .map(|guard| on_real_map("movingai/warehouse-10-20-10-2-2.map", &flags(guard)));
    let [wait, done, possible] = [
        &guarded["longest_wait"],
        &guarded["tasks_completed"],
        &free["tasks_completed"],
    ]
    .map(|it| it.as_f64().unwrap());
    println!(
        "seed {seed}: {done} of {possible} tasks, longest wait {wait}, {} contacts unguarded",
        free["contacts"]
    );
    assert_eq!([&guarded["contacts"], &guarded["deadlocks"]], [0, 0]);
    assert!(wait <= 120.0 && done >= 0.9 * possible && free["contacts"] != 0);
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_a_hundred_vehicles_flow_for_half_an_hour() {
    assert_a_hundred_vehicles_flow(1);
}

#[test]
#[ignore = "long, and needs RECTLIDE_DATA"]
fn soak_a_hundred_vehicles_flow_on_five_seeds() {
    (1..=5).for_each(assert_a_hundred_vehicles_flow);
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_vehicles_drive_on_an_occupancy_map() {
    let result = on_real_map("nav2/depot.yaml", "--vehicles 5 --duration 600");
    assert_eq!([&result["contacts"], &result["deadlocks"]], [0, 0]);
    assert!(
        of_vehicles(&result, "tasks_completed")
            .iter()
            .all(|count| count.as_u64() >= Some(3))
    );
}

#[test]
fn events_have_a_limit() {
    let mut command = crate::rectlide("fleet examples/small-warehouse.toml --max-events 3");
    crate::assert_refused(&mut command, "--max-events");
}
