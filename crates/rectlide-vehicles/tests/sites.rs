//! Lanes on awkward floors, long waits, and the fit of a route graph.

mod oracle;

use oracle::{Random, assert_near, corners, gap};
use rectlide::{Aabb, Figure, Obb, Rect};
use rectlide_vehicles::fit::{Edge, FitOptions, Node, fit};
use rectlide_vehicles::fleet::{EventKind, RoutedVehicle, Simulation, Warehouse};
use rectlide_vehicles::guard::GuardOptions;
use rectlide_vehicles::{Pose, VehicleOutline, VehicleType};

const CELL: f64 = 1.6;

fn on_cells(
    [columns, rows]: [usize; 2],
    mut is_wall: impl FnMut(usize, usize) -> bool,
    vehicles: usize,
    seed: u64,
) -> Option<Simulation> {
    let cells = (0..columns * rows).map(|it| (it % columns, it / columns));
    let wall = |(x, y)| {
        Aabb::from_corner_size([x as f64 * CELL, y as f64 * CELL], [CELL; 2])
            .unwrap()
            .into()
    };
    let layout: Vec<Rect> = cells.filter(|&(x, y)| is_wall(x, y)).map(wall).collect();
    let mut warehouse = Warehouse::default();
    (warehouse.vehicles, warehouse.seed) = (vehicles, seed);
    warehouse.floor = Some([[0.0; 2], [columns as f64 * CELL, rows as f64 * CELL]]);
    Simulation::in_warehouse(&layout, &warehouse, GuardOptions::default()).ok()
}

/// Single aisles, `spacing` cells apart, around this many `blocks`. Gives the longest wait.
fn assert_grid_flows(
    spacing: [usize; 2],
    blocks: [usize; 2],
    vehicles: usize,
    seed: u64,
    seconds: u32,
) -> f64 {
    let size = [0, 1].map(|it| spacing[it] * blocks[it] + 1);
    let mut simulation = on_cells(
        size,
        |x, y| x % spacing[0] > 0 && y % spacing[1] > 0,
        vehicles,
        seed,
    )
    .unwrap();
    (0..10 * seconds).for_each(|_| _ = simulation.step());
    let it = simulation.summary();
    let case =
        format!("{spacing:?} apart, {blocks:?} blocks, {vehicles} vehicles, seed {seed}: {it:?}");
    assert_eq!([it.contacts, it.deadlocks, it.starved], [0; 3], "{case}");
    assert!(
        simulation
            .vehicles()
            .all(|it| it.tasks_completed >= u64::from(seconds / 200)),
        "{case}"
    );
    it.longest_wait
}

#[test]
fn grids_of_single_aisles_flow() {
    for (spacing, blocks, vehicles) in [
        ([2, 2], [2, 2], 8),
        ([4, 2], [3, 4], 2),
        ([3, 6], [2, 3], 5),
    ] {
        assert_grid_flows(spacing, blocks, vehicles, 0, 900);
    }
}

#[test]
#[ignore = "long"]
fn soak_grids_of_single_aisles() {
    let mut longest = 0f64;
    for (across, along) in (2..=6).flat_map(|across| (2..=6).map(move |along| (across, along))) {
        for seed in 0..10 {
            // Each spacing meets every fleet from 2 to 8, on two to four blocks each way.
            let (vehicles, blocks) = (8 - seed % 7, [2 + seed % 3, 2 + seed / 2 % 3]);
            longest = longest.max(assert_grid_flows(
                [across, along],
                blocks,
                vehicles,
                seed as u64,
                3600,
            ));
        }
    }
    println!("the longest wait is {longest} s");
}

#[test]
fn lanes_lead_everywhere_and_run_both_ways_only_where_they_must() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let Some(simulation) = on_cells([9, 8], |_, _| random.chance(0.25), 1, 0) else {
            continue;
        };
        let lanes = simulation.floor().unwrap().lanes;
        let cells = Vec::from_iter(
            lanes
                .iter()
                .map(|it| it.center.map(|it| (it / CELL) as i32)),
        );
        let mut links = Vec::new();
        for (from, lane) in lanes.iter().enumerate() {
            for ([x, y], _) in [[1, 0], [0, 1], [-1, 0], [0, -1]]
                .into_iter()
                .zip(lane.exits)
                .filter(|it| it.1)
            {
                let to = cells
                    .iter()
                    .position(|&it| it == [cells[from][0] + x, cells[from][1] + y]);
                links.push([from, to.unwrap()]);
            }
        }
        let reaches_all = |links: &[[usize; 2]]| {
            let mut reached = vec![0];
            while let Some(link) = links
                .iter()
                .find(|it| reached.contains(&it[0]) && !reached.contains(&it[1]))
            {
                reached.push(link[1]);
            }
            reached.len() == lanes.len()
        };
        let backwards = Vec::from_iter(links.iter().map(|&[from, to]| [to, from]));
        assert!(
            reaches_all(&links) && reaches_all(&backwards),
            "seed {seed}"
        );
        for &[a, b] in links.iter().filter(|it| backwards.contains(it)) {
            let others = links
                .iter()
                .chain(&backwards)
                .copied()
                .filter(|&it| it != [a, b] && it != [b, a]);
            assert!(!reaches_all(&Vec::from_iter(others)), "seed {seed}");
        }
    }
}

#[test]
fn a_room_that_is_cut_off_is_measured() {
    let floor = on_cells([8, 3], |x, _| x == 5, 1, 0)
        .unwrap()
        .floor()
        .unwrap();
    assert_near(floor.free_area, 21.0 * CELL * CELL, 1e-9);
    assert_near(floor.unreached_area, 6.0 * CELL * CELL, 1e-9);
    assert!(
        matches!(floor.cut_off[..], [room] if room.area == floor.unreached_area && room.point[0] > 6.0 * CELL)
    );
}

#[test]
fn a_queue_behind_a_deadlock_starves() {
    let routes = [
        ("a", &[[0.0, 0.0], [9.0, 0.0]][..]),
        ("parked", &[[5.0, 0.0]]),
        ("b", &[[-2.0, 0.0], [9.0, 0.0]]),
    ];
    let vehicles =
        routes.map(|(id, points)| RoutedVehicle::new(id, VehicleType::default(), points));
    let mut simulation = Simulation::on_routes(&[], &vehicles, GuardOptions::default()).unwrap();
    let events = Vec::from_iter((0..4000).flat_map(|_| simulation.step().to_vec()));
    let named = |kind| {
        Vec::from_iter(
            events
                .iter()
                .filter(|it| it.kind == kind)
                .flat_map(|it| it.vehicles.first()),
        )
    };
    let mut stuck = [named(EventKind::Deadlock), named(EventKind::Starved)].concat();
    stuck.sort();
    assert_eq!(
        (stuck, named(EventKind::DeadlockEnd)),
        (vec![&0, &2], vec![])
    );
    let waited: f64 = simulation.waits().iter().map(|it| it.seconds).sum();
    assert!((760.0..=800.0).contains(&waited), "{waited}");
}

#[test]
fn a_deadlock_that_clears_has_an_end() {
    let mut ends = 0;
    for seed in 0..12 {
        // A packed floor, where a ring can wait a long time for room to go round.
        let random = &mut Random::new(seed);
        let Some(mut simulation) = on_cells([9, 6], |_, _| random.chance(0.25), 9, seed) else {
            continue;
        };
        let mut open = Vec::new();
        for event in (0..9000).flat_map(|_| simulation.step().to_vec()) {
            match event.kind {
                EventKind::Deadlock => open.push(event.vehicles),
                EventKind::DeadlockEnd => {
                    open.remove(open.iter().position(|it| *it == event.vehicles).unwrap());
                    ends += 1;
                }
                _ => {}
            }
        }
        let states = Vec::from_iter(simulation.vehicles());
        assert!(
            open.iter().flatten().all(|&it| states[it].speed == 0.0),
            "seed {seed}"
        );
    }
    assert!(ends > 0);
}

#[test]
fn the_fit_agrees_with_dense_sampling() {
    let mut fitting = 0;
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let mut point = || [random.between(-5.0, 5.0), random.between(-5.0, 5.0)];
        let (nodes, posts) = ([(); 3].map(|()| point()), [(); 5].map(|()| point()));
        let layout = posts.map(|it| Figure::from(Obb::new(it, [0.5, 0.2], it[0]).unwrap()));
        let mut options = FitOptions::default();
        options.kind.pivot = random.between(-0.5, 0.5);
        let node = |index: usize| Node::new(index.to_string(), nodes[index]);
        let found = fit(
            &layout,
            &[0, 1].map(|it| Edge::new("", node(it), node(it + 1))),
            &options,
        )
        .unwrap();

        let heading = (nodes[1][1] - nodes[0][1]).atan2(nodes[1][0] - nodes[0][0]);
        let clearance = |along: f64, turned: f64| {
            let [x, y] = [0, 1].map(|it| nodes[0][it] + (nodes[1][it] - nodes[0][it]) * along);
            let (angle, pivot) = (heading + turned, options.kind.pivot);
            let body = corners(
                Pose::new(x - pivot * angle.cos(), y - pivot * angle.sin(), angle),
                1.2,
                0.8,
            );
            let gaps = posts.map(|[x, y]| gap(&body, &corners(Pose::new(x, y, x), 0.5, 0.2)));
            gaps.into_iter().fold(f64::MAX, f64::min).max(0.0)
        };
        let shares = || (0..=1500).map(|step| f64::from(step) / 1500.0);
        let on_edge = shares()
            .map(|it| clearance(it, 0.0))
            .fold(f64::MAX, f64::min);
        let in_turn = shares()
            .map(|it| clearance(1.0, it * found.turns[0].angle))
            .fold(f64::MAX, f64::min);
        for (room, least) in [(found.edges[0], on_edge), (found.turns[0].room, in_turn)] {
            assert_near(room.clearance, least, 2e-3);
            assert_eq!(room.fits, least >= 0.05, "seed {seed}");
            assert!(
                layout.iter().any(|it| rectlide::distance(
                    it,
                    &Aabb::new(room.point, room.point).unwrap()
                ) < 1e-3)
            );
            fitting += usize::from(room.fits);
        }
    }
    assert!((40..110).contains(&fitting), "{fitting}");
}

#[test]
fn a_round_vehicle_turns_where_its_square_cannot() {
    let wall = [Aabb::new([-5.0, 0.6], [5.0, 1.0]).unwrap().into()];
    let [a, b] = [Node::new("a", [-3.0, 0.0]), Node::new("b", [3.0, 0.0])];
    let edges = [
        Edge::new("there", a.clone(), b.clone()),
        Edge::new("back", b, a),
    ];
    let mut options = FitOptions::default();
    (options.kind.length, options.kind.width) = (1.0, 1.0);
    let square = fit(&wall, &edges, &options).unwrap();
    assert!(square.edges.iter().all(|it| it.fits) && square.turns.iter().all(|it| !it.room.fits));
    options.outline = VehicleOutline::Round;
    let round = fit(&wall, &edges, &options).unwrap();
    assert_eq!(round.turns.len(), 2);
    [round.edges[0], round.turns[1].room]
        .iter()
        .for_each(|it| assert_near(it.clearance, 0.1, 1e-9));
}
