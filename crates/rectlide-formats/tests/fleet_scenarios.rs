//! Reading fleet scenarios.

use rectlide_formats::ReadOptions;
use rectlide_formats::vehicles::{Fleet, Scenario, read_scenario};
use rectlide_vehicles::guard::Mode;

fn read(text: &str) -> Result<Scenario, String> {
    let map = b"type octile\nheight 2\nwidth 3\nmap\n..T\n...\n";
    let files = |path: &str| (path == "site/floor.map").then(|| map.to_vec());
    read_scenario(
        "site/plan.toml",
        text.as_bytes(),
        &files,
        &ReadOptions::default(),
    )
    .map_err(|error| error.to_string())
}

#[test]
fn a_saved_version_1_scenario_stays_readable() {
    let saved = r#"
        version = 1
        duration = 45
        guard = { mode = "reactive", tick = 0.05, margin = 0.02, standoff = 0.2, warning_time = 2, hold_time = 0.5, crawl_speed = 0.1 }
        layout = { file = "floor.map", cell = 2, walls = [[-9, -9, -8, -8]] }
        [types.lift]
        length = 2
        width = 1.1
        pivot = -0.6
        top_speed = 2.5
        acceleration = 0.7
        braking = 1.4
        turn_rate_deg = 180
        reaction_time = 0.3
        [[vehicles]]
        id = 7
        type = "lift"
        heading_deg = 180
        repeat = true
        route = [[20, 0], [30, 0, 4.5]]
    "#;
    let scenario = read(saved).unwrap();
    assert_eq!(
        (
            scenario.duration,
            scenario.guard.mode,
            scenario.guard.tick,
            scenario.layout.len()
        ),
        (Some(45.0), Mode::Reactive, 0.05, 2)
    );
    let Fleet::Routes(vehicles) = &scenario.fleet else {
        panic!("expected routes")
    };
    let (it, kind, pi) = (&vehicles[0], vehicles[0].kind, std::f64::consts::PI);
    assert_eq!(
        (
            &*it.id,
            it.heading,
            it.repeat,
            it.route[1].x,
            it.route[1].stop
        ),
        ("7", Some(pi), true, 30.0, Some(4.5))
    );
    let numbers = [
        kind.length,
        kind.width,
        kind.pivot,
        kind.top_speed,
        kind.acceleration,
        kind.braking,
        kind.turn_rate,
        kind.reaction_time,
    ];
    assert_eq!(numbers, [2.0, 1.1, -0.6, 2.5, 0.7, 1.4, pi, 0.3]);
    scenario.start().unwrap();
}

#[test]
fn tasks_use_the_whole_floor_of_the_map() {
    let scenario = read("layout = { file = 'floor.map', cell = 2 }\ntasks = { vehicles = 1, seed = 9, stop_time = 3 }").unwrap();
    let Fleet::Tasks(it) = scenario.fleet else {
        panic!("expected tasks")
    };
    assert_eq!(
        (it.vehicles, it.seed, it.stop_time, it.cell, it.floor),
        (1, 9, 3.0, 2.0, Some([[0.0, 0.0], [6.0, 4.0]]))
    );
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, cause) in [
        (
            "version = 2",
            "line 1, value \"2\": this program reads version 1",
        ),
        (
            "[types.a]\nlenght = 2",
            "line 2, value \"lenght\": unknown field",
        ),
        (
            "[[vehicles]]\ntype = 'lift'",
            "line 2, value \"'lift'\": there is no such entry",
        ),
        (
            "[[vehicles]]\nroute = [[1]]",
            "line 2, value \"[1]\": expected [x, y]",
        ),
        (
            "layout.walls = [[2, 0, 1, 1]]",
            "expected [min_x, min_y, max_x, max_y]",
        ),
        (
            "layout.file = 'gone.map'",
            "cannot open its layout site/gone.map",
        ),
        ("duration = -1", "expected seconds"),
        ("", "expected either [[vehicles]]"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
