//! The simulator, judged from the poses it reports.

mod oracle;

use std::f64::consts::{FRAC_PI_2, TAU};

use oracle::{Random, assert_near, corners, gap};
use rectlide::{Aabb, Rect, Shape};
use rectlide_vehicles::VehicleType;
use rectlide_vehicles::fleet::{
    Event, EventKind, RoutedVehicle, Simulation, VehicleState, Warehouse,
};
use rectlide_vehicles::guard::{GuardOptions, Mode, Verdict};

fn options(mode: Mode) -> GuardOptions {
    let mut options = GuardOptions::default();
    options.mode = mode;
    options
}

fn routed(id: &str, points: &[[f64; 2]]) -> RoutedVehicle {
    RoutedVehicle::new(id, VehicleType::default(), points)
}

fn on_routes(vehicles: &[RoutedVehicle], mode: Mode) -> Simulation {
    Simulation::on_routes(&[], vehicles, options(mode)).unwrap()
}

fn run(simulation: &mut Simulation, seconds: u32) -> Vec<Event> {
    (0..10 * seconds)
        .flat_map(|_| simulation.step().to_vec())
        .collect()
}

fn crossing() -> [RoutedVehicle; 2] {
    [
        routed("east", &[[-8.0, 0.0], [8.0, 0.0]]),
        routed("north", &[[0.0, -8.3], [0.0, 8.0]]),
    ]
}

/// A box for each `#`, on cells of 1.6.
fn map(rows: &[&str]) -> Vec<Rect> {
    let cells = rows
        .iter()
        .enumerate()
        .flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| [x, y]));
    cells
        .map(|cell| {
            Aabb::from_corner_size(cell.map(|i| i as f64 * 1.6), [1.6; 2])
                .unwrap()
                .into()
        })
        .collect()
}

/// Three by three shelves with aisles of the given width, inside a wall.
fn shelves(aisle: usize) -> Vec<Rect> {
    let line = |shelf: &str| {
        format!(
            "#{}{}#",
            format!("{}{shelf}", ".".repeat(aisle)).repeat(3),
            ".".repeat(aisle)
        )
    };
    let (open, racked) = (line("......"), line("######"));
    let wall = "#".repeat(open.len());
    let band = [vec![open.as_str(); aisle], vec![racked.as_str(); 2]].concat();
    map(&[
        vec![wall.as_str()],
        band.repeat(3),
        vec![open.as_str(); aisle],
        vec![wall.as_str()],
    ]
    .concat())
}

fn in_warehouse(layout: &[Rect], vehicles: usize, seed: u64, mode: Mode) -> Simulation {
    let mut warehouse = Warehouse::default();
    (warehouse.vehicles, warehouse.seed) = (vehicles, seed);
    Simulation::in_warehouse(layout, &warehouse, options(mode)).unwrap()
}

fn assert_apart(states: &[VehicleState]) {
    for (i, a) in states.iter().enumerate() {
        for b in states[..i].iter().filter(|b| {
            (a.pose.x - b.pose.x).hypot(a.pose.y - b.pose.y) < a.length + b.length + 2.0
        }) {
            assert!(
                gap(
                    &corners(a.pose, a.length, a.width),
                    &corners(b.pose, b.length, b.width)
                ) > 0.0,
                "{a:?} {b:?}"
            );
        }
    }
}

#[test]
fn reactive_stops_both_at_the_contact_and_keeps_the_signal() {
    let mut simulation = on_routes(&crossing(), Mode::Reactive);
    let events = run(&mut simulation, 30);
    let kinds: Vec<_> = events.iter().map(|event| event.kind).collect();
    assert_eq!(
        kinds,
        [EventKind::Contact, EventKind::Braking, EventKind::Warning]
    );
    // The later one needs 7.3 m: 2.25 m in the 3 s to top speed, after 0.2 s of reaction.
    assert_near(events[0].time, 0.2 + 3.0 + (7.3 - 2.25) / 1.5, 1e-6);
    assert!(
        simulation
            .vehicles()
            .all(|it| it.speed == 0.0 && it.verdict == Verdict::Contact && !it.arrived)
    );
}

#[test]
fn reactive_vehicles_cannot_pass_through_each_other_in_one_tick() {
    let mut vehicles = [
        routed("a", &[[-300.0, 0.0], [400.0, 0.0]]),
        routed("b", &[[301.7, 0.0], [-400.0, 0.0]]),
    ];
    for vehicle in &mut vehicles {
        (
            vehicle.kind.top_speed,
            vehicle.kind.acceleration,
            vehicle.kind.braking,
        ) = (50.0, 20.0, 20.0);
    }
    let mut simulation = on_routes(&vehicles, Mode::Reactive);
    run(&mut simulation, 20);
    let xs: Vec<f64> = simulation.vehicles().map(|it| it.pose.x).collect();
    assert_near(xs[1] - xs[0], 1.19, 1e-6);
    assert_eq!(simulation.summary().contacts, 1);
}

#[test]
fn predictive_gives_way_and_off_drives_through() {
    for (mode, contacts) in [(Mode::Predictive, 0), (Mode::Off, 1)] {
        let mut simulation = on_routes(&crossing(), mode);
        let events = run(&mut simulation, 30);
        assert!(simulation.is_finished());
        assert_eq!(
            (
                simulation.summary().contacts,
                simulation.summary().tasks_completed
            ),
            (contacts, 2)
        );
        assert_eq!(
            events
                .iter()
                .any(|it| it.kind == EventKind::Braking && it.vehicles == [1, 0]),
            contacts == 0
        );
    }
}

#[test]
fn a_single_lane_is_entered_only_when_its_exit_is_free() {
    let mut vehicles = [
        routed("a", &[[0.0, 5.0], [0.0, 0.0], [20.0, 0.0], [20.0, 5.0]]),
        routed("b", &[[20.0, -5.0], [20.0, 0.0], [0.0, 0.0], [0.0, -5.0]]),
    ];
    vehicles
        .iter_mut()
        .for_each(|vehicle| vehicle.repeat = true);
    let mut simulation = on_routes(&vehicles, Mode::Predictive);
    run(&mut simulation, 600);
    assert_eq!(
        (
            simulation.summary().contacts,
            simulation.summary().deadlocks
        ),
        (0, 0)
    );
    assert!(simulation.vehicles().all(|it| it.tasks_completed >= 8));
}

#[test]
fn an_overlap_that_is_only_rounding_is_no_contact() {
    for mode in [Mode::Off, Mode::Reactive] {
        for (depth, contacts) in [(1e-12, 0), (1e-5, 1)] {
            let east = routed("east", &[[-8.0, 0.0], [8.0, 0.0]]);
            let side_by_side = routed("west", &[[8.0, 0.8 - depth], [-8.0, 0.8 - depth]]);
            // Its rear corner leaves the crossing just as the other's front corner enters.
            let corner_to_corner = routed("north", &[[0.0, -6.0 - depth], [0.0, 10.0]]);
            for other in [side_by_side, corner_to_corner] {
                let mut simulation = on_routes(&[east.clone(), other], mode);
                let events = run(&mut simulation, 30);
                assert_eq!(simulation.summary().contacts, contacts, "{mode:?} {depth}");
                assert!(contacts > 0 || events.is_empty() && simulation.is_finished());
            }
        }
    }
}

#[test]
fn steady_cross_traffic_does_not_starve_a_vehicle() {
    let shuttle = |lane: u32| {
        let (x, reach) = (1.7 * f64::from(lane), 2.2 + 0.11 * f64::from(lane));
        let mut vehicle = routed(&lane.to_string(), &[[x, -reach], [x, reach]]);
        vehicle.repeat = true;
        vehicle
    };
    let mut across = routed("across", &[[-6.0, 0.0], [30.0, 0.0]]);
    // By then the shuttles are out of step, and one of them is always in the way.
    across.route[0].stop = Some(150.0);
    let vehicles: Vec<_> = (0..16).map(shuttle).chain([across]).collect();
    let mut simulation = on_routes(&vehicles, Mode::Predictive);
    run(&mut simulation, 210);
    assert!(simulation.vehicles().last().unwrap().arrived);
}

#[test]
fn deadlocks_are_reported_once_with_their_vehicles() {
    let head_on = [
        routed("a", &[[0.0, 0.0], [9.0, 0.0]]),
        routed("b", &[[9.0, 0.0], [0.0, 0.0]]),
    ];
    let blocked = [
        routed("a", &[[0.0, 0.0], [9.0, 0.0]]),
        routed("parked", &[[5.0, 0.0]]),
    ];
    for vehicles in [head_on, blocked] {
        let mut simulation = on_routes(&vehicles, Mode::Predictive);
        let deadlocks = run(&mut simulation, 60)
            .into_iter()
            .filter(|event| event.kind == EventKind::Deadlock);
        assert_eq!(
            deadlocks.map(|event| event.vehicles).collect::<Vec<_>>(),
            [[0, 1]]
        );
        assert_eq!(simulation.summary().contacts, 0);
    }
}

#[test]
fn mixed_vehicles_on_tangled_routes_never_touch_and_never_wait_unreported() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let vehicle = |index: u32| {
            let (sin, cos) = (f64::from(index) * TAU / 5.0).sin_cos();
            let mut inner = || [random.between(-6.0, 6.0), random.between(-6.0, 6.0)];
            let mut it = routed(
                &index.to_string(),
                &[
                    [14.0 * cos, 14.0 * sin],
                    inner(),
                    inner(),
                    [-14.0 * cos, -14.0 * sin],
                ],
            );
            (it.kind.length, it.kind.pivot) = (random.between(0.8, 2.5), random.between(-0.4, 0.4));
            (it.kind.braking, it.kind.reaction_time) =
                (random.between(0.4, 2.0), random.between(0.0, 0.5));
            it
        };
        let mut simulation = on_routes(&(0..5).map(vehicle).collect::<Vec<_>>(), Mode::Predictive);
        while !simulation.is_finished() && simulation.summary().deadlocks == 0 {
            simulation.step();
            assert_apart(&simulation.vehicles().collect::<Vec<_>>());
            assert!(
                simulation.time() < 400.0,
                "seed {seed} neither arrives nor reports a deadlock"
            );
        }
        assert_eq!(simulation.summary().contacts, 0);
    }
}

#[test]
fn warehouse_vehicles_keep_their_limits_and_stay_off_the_shelves() {
    let layout = shelves(2);
    let mut simulation = in_warehouse(&layout, 20, 1, Mode::Predictive);
    let mut before: Vec<_> = simulation.vehicles().collect();
    for _ in 0..3000 {
        simulation.step();
        let after: Vec<_> = simulation.vehicles().collect();
        assert_apart(&after);
        for (old, new) in before.iter().zip(&after) {
            let moved = (new.pose.x - old.pose.x).hypot(new.pose.y - old.pose.y);
            assert!(
                (-0.1001..=0.0501).contains(&(new.speed - old.speed)) && new.speed <= 1.5,
                "{old:?} {new:?}"
            );
            assert_near(moved, (old.speed + new.speed) * 0.05, 0.002);
            assert!((new.pose.heading - old.pose.heading).cos() >= (FRAC_PI_2 * 0.1001).cos());
            for shelf in layout.iter().filter(|it| {
                (it.center().x - new.pose.x).abs() + (it.center().y - new.pose.y).abs() < 3.0
            }) {
                let square = corners(
                    rectlide_vehicles::Pose::new(shelf.center().x, shelf.center().y, 0.0),
                    1.6,
                    1.6,
                );
                assert!(gap(&square, &corners(new.pose, 1.2, 0.8)) > 0.05);
            }
        }
        before = after;
    }
    assert!(simulation.summary().tasks_completed > 50);
}

fn assert_flows(layout: &[Rect], vehicles: usize, seeds: u64) {
    for seed in 0..seeds {
        let mut simulation = in_warehouse(layout, vehicles, seed, Mode::Predictive);
        run(&mut simulation, 900);
        let summary = simulation.summary();
        assert_eq!(
            (summary.contacts, summary.deadlocks),
            (0, 0),
            "{vehicles} vehicles, seed {seed}: {summary:?}"
        );
        assert!(
            simulation.vehicles().all(|it| it.tasks_completed >= 2),
            "{vehicles} vehicles, seed {seed}: {summary:?}"
        );
    }
}

#[test]
fn traffic_flows_in_wide_narrow_and_dead_end_aisles() {
    check_aisles(1);
}

fn check_aisles(seeds: u64) {
    assert_flows(&shelves(2), 30, seeds);
    assert_flows(&shelves(1), 8, seeds);
    let comb = [
        "##############",
        "#............#",
        "#............#",
        "#............#",
        "#.##.##.##.#.#",
        "#.##.##.##.#.#",
        "##############",
    ];
    assert_flows(&map(&comb), 4, seeds);
}

#[test]
#[ignore = "long"]
fn soak_crowded_warehouses() {
    check_aisles(3);
    assert_flows(&shelves(2), 40, 40);
    assert_flows(&shelves(3), 60, 40);
    assert_flows(&shelves(1), 12, 40);
}

#[test]
fn a_seed_fixes_the_run_and_gives_every_mode_the_same_tasks() {
    let layout = shelves(2);
    let events = |seed| run(&mut in_warehouse(&layout, 12, seed, Mode::Predictive), 60);
    assert!(events(1) == events(1) && events(1) != events(2));
    let third_stop = |mode| {
        let mut simulation = in_warehouse(&layout, 12, 1, mode);
        while simulation.vehicles().next().unwrap().tasks_completed < 3 {
            simulation.step();
        }
        simulation.vehicles().next().unwrap().pose
    };
    assert_eq!(third_stop(Mode::Predictive), third_stop(Mode::Off));
}

#[test]
fn scenarios_that_cannot_work_are_refused_with_vehicle_and_place() {
    let walls = [[4.0, 0.3, 6.0, 1.0], [4.0, -1.0, 6.0, -0.3]]
        .map(|[a, b, c, d]| Aabb::new([a, b], [c, d]).unwrap().into());
    let refusal = |vehicles: &[RoutedVehicle]| {
        Simulation::on_routes(&walls, vehicles, GuardOptions::default())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(&[routed("a", &[[5.0, 0.5]])]),
        "vehicle \"a\": starts in a wall or shelf at (5.00, 0.50)"
    );
    let stuck = refusal(&[routed("a", &[[0.0, 0.0], [9.0, 0.0]])]);
    assert!(
        stuck.starts_with("vehicle \"a\": does not fit") && stuck.contains("shelf at (4.00, "),
        "{stuck}"
    );
    assert!(refusal(&[routed("a", &[])]).contains("has no route"));
    assert!(
        refusal(&[routed("a", &[[0.0, 0.0]]), routed("b", &[[0.5, 0.0]])])
            .contains("\"b\": starts on top of vehicle \"a\" at (0.50, 0.00)")
    );

    let mut warehouse = Warehouse::default();
    warehouse.kind.length = 2.0;
    let too_long = Simulation::in_warehouse(&shelves(2), &warehouse, GuardOptions::default())
        .unwrap_err()
        .to_string();
    assert!(
        too_long.contains("does not fit its aisle at (") && too_long.contains("a cell of 2.29"),
        "{too_long}"
    );
}
