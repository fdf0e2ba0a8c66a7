//! A sample of every stored format. Each release must read them all: add files, and edit none.

use std::f64::consts::PI;
use std::fs::File;

use rectlide::{Aabb, BodyKind, Face, Figure, Obb, Vec2};
use rectlide_formats::report::{Format, Report};
use rectlide_formats::vehicles::{Fleet, Log, LogOptions, Scenario, read_scenario};
use rectlide_formats::{Disk, ReadOptions, Scene, open_scene};
use rectlide_vehicles::audit::{Sample, Side, Window};
use rectlide_vehicles::fleet::{RoutedVehicle, Warehouse};
use rectlide_vehicles::guard::{GuardOptions, Mode};
use rectlide_vehicles::{Pose, VehicleType};

use crate::{bounds, read, solid};

fn path(name: &str) -> String {
    format!("{}/tests/read/saved/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn file(name: &str) -> File {
    File::open(path(name)).unwrap()
}

fn scenario(name: &str) -> Scenario {
    let scenario = read_scenario(&path(name), file(name), &Disk, &ReadOptions::default()).unwrap();
    scenario.start().unwrap();
    scenario
}

fn assert_is_written_as(scene: &Scene, text: &str, format: Format) {
    let mut written = Vec::new();
    let mut report = Report::new(&mut written, format);
    scene.write(&mut report).unwrap();
    report.finish().unwrap();
    assert!(String::from_utf8(written).unwrap().lines().eq(text.lines()));
}

#[test]
fn scenes_load_and_are_written_again() {
    for (text, format) in [
        (include_str!("saved/scene-v1.csv"), Format::Csv),
        (include_str!("saved/scene-v1.json"), Format::Json),
    ] {
        let scene = read(&[("s", text)], &ReadOptions::default()).unwrap();
        assert!(scene.ids.iter().eq(["=ledge", "crate, big"]));
        let turned = Obb::new([0.1, 4000000.5], [2.0, 1.0], 0.5).unwrap();
        assert_eq!(scene.shapes[1], turned.into());
        let [ledge, it] = [0, 1].map(|index| scene.attributes(index));
        assert_eq!(
            (ledge.kind, ledge.one_way),
            (BodyKind::Static, Some(Face::MaxY))
        );
        assert_eq!((it.velocity, it.omega), (Vec2::new(-1.0, 2.0), 0.25));
        assert_eq!((it.mass, it.restitution), (3.0, 0.5));
        assert_eq!((it.layers.layer, it.layers.mask), (2, 3));

        assert_is_written_as(&scene, text, format);
    }
}

#[test]
fn scenes_with_outlines_load_and_are_written_again() {
    for (text, format) in [
        (include_str!("saved/outlines-v1.csv"), Format::Csv),
        (include_str!("saved/outlines-v1.json"), Format::Json),
    ] {
        let scene = read(&[("s", text)], &ReadOptions::default()).unwrap();
        assert!(scene.ids.iter().eq(["ball", "gate", "hill", "hill"]));
        assert_eq!(scene.figure(0), Figure::circle([4.0, 6.0], 0.75).unwrap());
        let [ball, gate] = [0, 1].map(|index| scene.body(index));
        assert_eq!((ball.friction, ball.gravity_scale), (0.5, 2.0));
        assert_eq!((ball.sensor, gate.sensor), (false, true));
        let exact = Aabb::new([0.1, 0.0], [100.3, 1.0]).unwrap();
        assert_eq!(scene.shapes[1], exact.into());
        let areas = scene.pieces(2).map(|index| scene.figure(index).area());
        assert!(areas.eq([16.0, 8.0]));
        assert_is_written_as(&scene, text, format);
    }
}

#[test]
fn layouts_and_levels_load() {
    let level = |name| {
        (
            name,
            solid(&["layer=Solid"]),
            "Solid/1",
            [0.0, 8.0, 16.0, 16.0],
        )
    };
    for (name, options, id, expected) in [
        ("floor.map", solid(&[]), "wall/1", [3.2, 0.0, 4.8, 1.6]),
        (
            "occupancy.yaml",
            solid(&[]),
            "wall/1",
            [-1.0, 2.5, 0.0, 3.0],
        ),
        level("level.tmx"),
        level("level.tmj"),
        level("level.ldtk"),
    ] {
        let scene = open_scene(path(name), &options).unwrap();
        assert_eq!(
            (scene.ids.get(0), bounds(&scene)),
            (id, vec![expected]),
            "{name}"
        );
        assert_eq!(
            (scene.body(0).kind, scene.warnings),
            (BodyKind::Static, vec![])
        );
    }
}

#[test]
fn a_scenario_with_routes_loads() {
    let scenario = scenario("routes-v1.toml");
    let walls = [([4.0, 0.0], [6.0, 2.0]), ([-9.0, -9.0], [-8.0, -7.0])];
    assert_eq!(
        scenario.layout,
        walls.map(|(min, max)| Aabb::new(min, max).unwrap().into())
    );
    let mut guard = GuardOptions::default();
    (guard.mode, guard.tick, guard.margin, guard.standoff) = (Mode::Reactive, 0.05, 0.02, 0.2);
    (guard.warning_time, guard.hold_time, guard.crawl_speed) = (2.0, 0.5, 0.1);
    assert_eq!((scenario.duration, scenario.guard), (Some(45.0), guard));

    let mut kind = VehicleType::default();
    (kind.length, kind.width, kind.pivot, kind.top_speed) = (2.0, 1.1, -0.6, 2.5);
    (kind.acceleration, kind.braking) = (0.7, 1.4);
    (kind.turn_rate, kind.reaction_time) = (PI, 0.3);
    let mut lift = RoutedVehicle::new("7", kind, &[[20.0, 0.0], [30.0, 1.0]]);
    (lift.heading, lift.repeat, lift.route[1].stop) = (Some(PI), true, Some(4.5));
    let parked = RoutedVehicle::new("parked", VehicleType::default(), &[[20.0, 9.0]]);
    let Fleet::Routes(vehicles) = scenario.fleet else {
        panic!("expected routes")
    };
    assert_eq!(vehicles, [lift, parked]);
}

#[test]
fn a_scenario_with_tasks_loads() {
    let mut expected = Warehouse::default();
    (expected.vehicles, expected.seed, expected.stop_time) = (1, 9, 3.0);
    (expected.kind.length, expected.cell) = (0.9, 2.0);
    expected.floor = Some([[0.0, 0.0], [6.0, 4.0]]);
    let Fleet::Tasks(warehouse) = scenario("tasks-v1.toml").fleet else {
        panic!("expected tasks")
    };
    assert_eq!(warehouse, expected);
}

#[test]
fn logs_load() {
    let mut options = LogOptions::default();
    options.read_types("types", file("sumo-types.xml")).unwrap();
    for name in ["log-v1.csv", "sumo-fcd.xml", "common-road.xml"] {
        let mut log = Log::open(name, file(name), &options).unwrap();
        for (time, x, speed) in [(0.0, 1.0, 2.0), (0.5, 2.0, 1.5)] {
            let mut sample = Sample::new(time, Pose::new(x, 4000000.5, 0.0), 4.0, 2.0);
            match name {
                "common-road.xml" => sample.velocity = Some([speed, 0.0]),
                _ => sample.speed = Some(speed),
            }
            assert_eq!(log.next_sample(), Ok(Some(("=cart", sample))), "{name}");
        }
        assert_eq!(log.next_sample(), Ok(None));
        assert!(log.warnings().is_empty());
    }
}

#[test]
fn an_audit_window_loads() {
    let saved: serde_json::Value = serde_json::from_reader(file("window-v1.json")).unwrap();
    let window: Window = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(&window).unwrap(), saved);
    let findings = window.into_findings();
    assert_eq!(
        (findings.vehicles, findings.samples, findings.gaps),
        (1, 4, 1)
    );
    let it = &findings.collisions[0];
    assert_eq!(
        (&*it.a, &*it.b, it.obstacle),
        ("cart", "wall", Some(Side::B))
    );
    assert_eq!(
        [it.start, it.end, it.max_depth, it.closing_speed],
        [2.0, 3.0, 0.25, 1.5]
    );
}

#[test]
fn an_audit_window_with_groups_and_measures_loads() {
    let saved: serde_json::Value = serde_json::from_reader(file("window-v2.json")).unwrap();
    let window: Window = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(&window).unwrap(), saved);
    let findings = window.into_findings();
    let (hit, miss, jump) = (
        &findings.collisions[0],
        &findings.near_misses[0],
        &findings.breaks[0],
    );
    assert_eq!((&*hit.group, &*hit.a, hit.start), ("west", "car", 7.5));
    assert_eq!(hit.measures.b_class.as_deref(), Some("van"));
    assert_eq!((&*miss.group, miss.pet), ("east", Some(1.0)));
    assert_eq!(miss.measures.angle_deg, Some(90.0));
    assert_eq!((&*jump.id, jump.start, jump.end), ("3", 4.0, 4.5));
}

#[test]
fn figures_load() {
    let figures: Vec<Figure> = serde_json::from_reader(file("figures-v1.json")).unwrap();
    let expected = [
        Figure::circle([1.0, 2.0], 0.5),
        Figure::capsule([0.0, 0.0], [4.0, 0.0], 1.0),
        Figure::polygon(&[[0.0, 0.0], [4.0, 0.0], [0.0, 2.0]]),
    ];
    assert_eq!(figures, expected.map(Result::unwrap));
}
