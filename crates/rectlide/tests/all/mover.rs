use rectlide::*;

use crate::cases::{self, check};
use crate::random::{Random, vector};
use crate::stepping::{block, center, wall, world_of};

fn near(a: Vec2, b: impl Into<Vec2>) -> bool {
    (a - b.into()).length() < 1e-9
}

fn with(change: impl FnOnce(&mut MoveOptions)) -> MoveOptions {
    let mut options = MoveOptions::default();
    change(&mut options);
    options
}

/// A box whose top face rises from `foot` at `degrees`.
fn ramp(foot: [f64; 2], length: f64, degrees: f64) -> Body {
    let along = Vec2::from_angle(degrees.to_radians());
    let center = Vec2::from(foot) + along * (length / 2.0) - along.perp() * 0.5;
    Body::new(Obb::from_axis(center, [length, 1.0], along).unwrap()).with_kind(BodyKind::Static)
}

fn floor() -> Body {
    wall([0.0, -0.5], [100.0, 1.0])
}

fn hero() -> Body {
    block([0.0, 0.5], [1.0, 1.0]).with_kind(BodyKind::Character)
}

#[test]
fn every_move_case() {
    for case in cases::cases("move") {
        let obstacles = case["world"].as_array().unwrap().iter().map(|row| {
            let mut body =
                Body::new(cases::shape(row).unwrap()).with_velocity(cases::velocity(row));
            (body.kind, body.one_way) =
                (BodyKind::Kinematic, row.get("one_way").map(|_| Face::MaxY));
            body
        });
        let (mut world, ids) = world_of(obstacles);
        let (start, way) = (
            cases::shape(&case["a"]).unwrap(),
            cases::velocity(&case["a"]),
        );
        let mover = world
            .insert(
                Body::new(start)
                    .with_kind(BodyKind::Character)
                    .with_velocity(way),
                (),
            )
            .unwrap();
        let mut stepped = world.clone();
        let options = with(|options| options.dt = 1.0);
        let preview = world
            .preview_move(mover, way, &options, |_, ()| Response::Slide)
            .unwrap();
        let moved = world.move_and_slide(mover, way, &options).unwrap();
        assert_eq!(preview, moved);
        stepped.step(1.0, &StepOptions::default()).unwrap();
        assert_eq!(center(&stepped, mover), moved.position);

        let point = |key, at: Vec2| check(&case, key, Some(&[at.x, at.y]), 1e-6);
        point("end", moved.position);
        point("position_at_crush", moved.position);
        point("depenetrated_to", start.center() + moved.escape);
        let first = moved.contacts.first().map(|contact| contact.time);
        check(&case, "t", Some(first.as_slice()), 1e-6);
        check(&case, "t_first_contact", Some(first.as_slice()), 1e-6);
        check(
            &case,
            "t_crush",
            Some(moved.crush.map(|crush| crush.time).as_slice()),
            1e-6,
        );
        let between = case["expect"]["between"]
            .as_array()
            .map(|pair| [0, 1].map(|k| ids[pair[k].as_u64().unwrap() as usize]));
        assert_eq!(moved.crush.map(|crush| [crush.by, crush.against]), between);
        if let Some(normals) = case["expect"]["normals"].as_array() {
            assert_eq!(normals.len(), moved.contacts.len(), "{moved:?}");
            assert!(
                normals
                    .iter()
                    .zip(&moved.contacts)
                    .all(|(normal, contact)| near(contact.normal, cases::vector(normal)))
            );
        }
    }
}

const LEVEL: [&str; 9] = [
    "########################",
    "#          #           #",
    "#   ###    #   # # #   #",
    "#          #           #",
    "######  ####  ######   #",
    "#                  #   #",
    "#   #      ##      #   #",
    "#  ###     ##          #",
    "########################",
];

fn tiles<T: Scalar>(size: f64, origin: f64) -> Vec<Body<T>> {
    let cells = LEVEL.iter().rev().enumerate().flat_map(|(row, line)| {
        line.match_indices('#')
            .map(move |(column, _)| [column, row])
    });
    let tile = |cell: [usize; 2]| {
        let [x, y] = cell.map(|k| origin + k as f64 * size);
        let aabb = Aabb::from_corner_size(vector::<T>(x, y), vector(size, size)).unwrap();
        let body = if cell[0].is_multiple_of(3) {
            Body::new(aabb)
        } else {
            wall([x + size / 2.0, y + size / 2.0], [size; 2])
        };
        body.with_kind(BodyKind::Static)
    };
    cells.map(tile).collect()
}

fn walks_and_leaps<T: Scalar>(size: f64, origin: f64, within: f64) {
    let (mut random, solids) = (Random(size.to_bits()), tiles::<T>(size, origin));
    let (mut world, _) = world_of(solids.clone());
    let options = MoveOptions::default();
    let hero = world.insert(block([0.0; 2], [1.0; 2]), ()).unwrap();
    for round in 0..60 {
        // Along the floor, and down the wall, pressing into each.
        let (width, height) = (
            size * random.range(0.3, 0.95),
            size * random.range(0.3, 0.95),
        );
        let (speed, press) = (
            size * random.pick(&[0.013, 0.1, 0.25, 0.37]),
            size * random.pick(&[1e-7, 0.013, 0.1, 0.25, 3.0]),
        );
        let (corner, way, along) = match round % 3 {
            0 => ([13.5 * size, size], [speed, -press], Vec2::new(1.0, 0.0)),
            1 => ([21.5 * size, size], [-speed, -press], Vec2::new(-1.0, 0.0)),
            _ => (
                [23.0 * size - width, 7.0 * size],
                [press, -speed],
                Vec2::new(0.0, -1.0),
            ),
        };
        let shape = Aabb::from_corner_size(
            vector::<T>(origin + corner[0], origin + corner[1]),
            vector(width, height),
        )
        .unwrap();
        world
            .set_shape(
                hero,
                if round % 2 == 0 {
                    shape.rect()
                } else {
                    Obb::from(shape).rect()
                },
            )
            .unwrap();
        for _ in 0..(5.5 * size / speed) as usize {
            let before = center(&world, hero);
            let moved = world
                .move_and_slide(hero, vector(way[0], way[1]), &options)
                .unwrap();
            assert!(
                (center(&world, hero) - before - along * speed).length() < within,
                "{round} {moved:?}"
            );
            assert_eq!(
                [moved.ground.is_some(), moved.wall.is_some()],
                [along.y == 0.0, along.x == 0.0]
            );
            assert!(
                moved.contacts.len() <= 1
                    && world.fits(&moved.shape, &Query::default().ignoring(hero))
            );
        }
    }
    let inside =
        Aabb::from_corner_size(vector::<T>(origin, origin), vector(24.0 * size, 9.0 * size))
            .unwrap();
    for round in 0..3000 {
        if round % 100 == 0 {
            let at = vector::<T>(origin + 2.5 * size, origin + 6.5 * size);
            let turn = T::from_f64(random.pick(&[0.0, 0.0, 0.4, 1e-7]));
            world
                .set_shape(
                    hero,
                    Obb::new(at, vector(size * random.range(0.2, 1.4), size * 0.9), turn).unwrap(),
                )
                .unwrap();
        }
        let reach = size * random.pick(&[0.1, 3.0, 100.0]);
        let moved = world
            .move_and_slide(hero, random.vector(reach), &options)
            .unwrap();
        assert!(
            !moved.stuck && !moved.unfinished && contains(&inside, &moved.shape),
            "{moved:?}"
        );
        assert!(
            solids
                .iter()
                .all(|solid| !overlaps(&solid.shape, &moved.shape)),
            "{moved:?}"
        );
    }
}

#[test]
fn seams_take_nothing_and_walls_always_hold() {
    walks_and_leaps::<f64>(16.0, 0.0, 1e-9);
    walks_and_leaps::<f64>(0.1, -0.7, 1e-9);
    walks_and_leaps::<f64>(0.3, 4e6, 1e-7);
    walks_and_leaps::<f32>(16.0, 0.0, 1e-3);
    walks_and_leaps::<f32>(0.1, -0.7, 1e-5);
}

#[test]
fn a_box_as_tall_as_a_tunnel_walks_into_it() {
    let (mut world, ids) = world_of([
        block([0.0, 3.3], [1.0, 1.0]),
        floor(),
        wall([10.0, 1.5], [8.0, 1.0]),
    ]);
    for _ in 0..40 {
        world
            .move_and_slide(ids[0], [0.3, -0.7], &MoveOptions::default())
            .unwrap();
    }
    assert!(near(center(&world, ids[0]), [12.0, 0.5]));
}

#[test]
fn gentle_slopes_are_climbed_and_steep_ones_are_not() {
    for (degrees, climbs) in [(30.0, true), (45.0, true), (50.0, false), (80.0, false)] {
        let (mut world, ids) = world_of([hero(), floor(), ramp([2.0, 0.0], 30.0, degrees)]);
        let last = (0..50)
            .map(|_| {
                world
                    .move_and_slide(ids[0], [0.2, -0.02], &MoveOptions::default())
                    .unwrap()
            })
            .last()
            .unwrap();
        assert_eq!(last.position.y > 2.0, climbs, "{degrees}");
        assert!(
            climbs || near(last.position, [1.5, 0.5]) && last.wall.is_some(),
            "{degrees} {last:?}"
        );
        assert_eq!(last.ground.unwrap().body, ids[1 + usize::from(climbs)]);
    }
}

#[test]
fn the_foot_of_a_ramp_never_catches() {
    let mut random = Random(4);
    for _ in 0..500 {
        let slope = ramp([random.range(1.0, 3.0), 0.0], 30.0, random.range(1.0, 45.0));
        let (mut world, ids) = world_of([hero(), floor(), slope]);
        let (way, grip) = (
            [random.range(0.1, 1.0), -random.unit()],
            with(|options| options.grip = true),
        );
        for _ in 0..(8.0 / way[0]) as usize {
            assert!(
                world.move_and_slide(ids[0], way, &grip).unwrap().offset.x > 0.4 * way[0],
                "{slope:?} {way:?}"
            );
        }
    }
}

#[test]
fn grip_holds_on_a_slope_and_snap_follows_it_down() {
    let slope = [block([5.0, 9.0], [1.0, 1.0]), ramp([0.0, 0.0], 30.0, 30.0)];
    let (mut world, ids) = world_of(slope);
    let landed = world
        .move_and_slide(ids[0], [0.0, -20.0], &with(|options| options.grip = true))
        .unwrap();
    assert!(near(
        landed.position,
        [5.0, 0.5 + 5.5 * 30f64.to_radians().tan()]
    ));
    let walk = |options| {
        world
            .preview_move(ids[0], [-1.0, 0.0], &options, |_, ()| Response::Slide)
            .unwrap()
    };
    assert!(walk(MoveOptions::default()).ground.is_none());
    assert!(
        walk(with(|options| options.snap_distance = 0.7))
            .ground
            .is_some()
    );
    assert!(near(
        walk(with(|options| options.snap_distance = 0.5)).offset,
        [-1.0, 0.0]
    ));
}

#[test]
fn a_character_with_grip_keeps_its_speed_up_a_ramp() {
    let mut options = StepOptions::default();
    (options.gravity, options.character.grip) = (Vec2::new(0.0, -30.0), true);
    let (mut world, ids) = world_of([
        hero().with_velocity([2.0, 0.0]),
        floor(),
        ramp([2.0, 0.0], 30.0, 28.0),
    ]);
    for _ in 0..300 {
        world.step(1.0 / 60.0, &options).unwrap();
    }
    assert!((center(&world, ids[0]).x - 10.0).abs() < 1e-6);
    assert_eq!(world.body(ids[0]).unwrap().velocity, Vec2::new(2.0, 0.0));
}

#[test]
fn low_steps_are_climbed_only_when_asked() {
    let stairs =
        [(6.0, 0.3), (7.0, 0.6), (9.0, 1.5)].map(|(x, top)| wall([x, top / 2.0], [8.0, top]));
    let (world, ids) = world_of([hero(), floor()].into_iter().chain(stairs));
    let walk = |x, height| {
        world
            .preview_move(
                ids[0],
                [x, -0.1],
                &with(|options| options.step_height = height),
                |_, ()| Response::Slide,
            )
            .unwrap()
    };
    assert!(near(walk(9.0, 0.0).position, [1.5, 0.5]));
    assert!(near(walk(9.0, 0.3).position, [4.5, 1.1]));
    assert!(near(walk(3.0, 0.4).position, [3.0, 1.1]));
}

#[test]
fn each_obstacle_has_its_own_response() {
    let mut world = World::new();
    let ball = world
        .insert(block([0.0, 0.0], [1.0, 1.0]), Response::Slide)
        .unwrap();
    let posts = [
        (2.0, Response::Cross),
        (3.0, Response::Ignore),
        (5.0, Response::Bounce),
        (-3.0, Response::Stop),
        (7.0, Response::Cross),
    ];
    for (x, response) in posts {
        world.insert(wall([x, 0.0], [1.0, 50.0]), response).unwrap();
    }
    let moved = world
        .move_with(ball, [20.0, 2.0], &MoveOptions::default(), |_, response| {
            *response
        })
        .unwrap();
    let met: Vec<_> = moved
        .contacts
        .iter()
        .map(|contact| (contact.response, contact.position.x))
        .collect();
    assert_eq!(
        met,
        [
            (Response::Cross, 1.0),
            (Response::Bounce, 4.0),
            (Response::Stop, -2.0)
        ]
    );
    assert!(near(moved.position, [-2.0, 1.0]));
}

#[test]
fn a_one_way_platform_holds_until_dropped_through() {
    let mut platform = ramp([-5.0, 0.0], 10.0, 10.0);
    platform.one_way = Some(Face::MaxY);
    let (mut world, ids) = world_of([block([0.0, 3.0], [1.0, 1.0]), platform]);
    let grip = with(|options| (options.grip, options.snap_distance) = (true, 0.01));
    world.move_and_slide(ids[0], [0.0, -9.0], &grip).unwrap();
    for step in 0..5000 {
        let way = [if step % 200 < 100 { 0.01 } else { -0.01 }, -1e-7];
        assert!(
            world
                .move_and_slide(ids[0], way, &grip)
                .unwrap()
                .ground
                .is_some()
        );
    }
    world
        .move_and_slide(
            ids[0],
            [0.0, -0.1],
            &with(|options| options.drop_through = true),
        )
        .unwrap();
    assert!(near(
        world
            .move_and_slide(ids[0], [0.0, -5.0], &grip)
            .unwrap()
            .offset,
        [0.0, -5.0]
    ));
}

#[test]
fn platforms_carry_a_character_in_every_direction() {
    let mut options = StepOptions::default();
    options.gravity = Vec2::new(0.0, -9.81);
    for velocity in [[2.0, 0.0], [0.0, 3.0], [-1.0, -7.0], [0.3, 0.7]] {
        let platform = wall([0.0, -0.5], [3.0, 1.0])
            .with_kind(BodyKind::Kinematic)
            .with_velocity(velocity);
        let (mut world, ids) = world_of([hero().with_velocity([0.5, 0.0]), platform]);
        for _ in 0..120 {
            world.step(1.0 / 60.0, &options).unwrap();
        }
        assert!(
            near(center(&world, ids[0]) - center(&world, ids[1]), [1.0, 1.0]),
            "{velocity:?}"
        );
        assert_eq!(world.body(ids[0]).unwrap().velocity, Vec2::new(0.5, 0.0));
    }
}

#[test]
fn a_start_inside_solids_goes_to_the_nearest_free_position() {
    let mut random = Random(8);
    for _ in 0..60 {
        let solids: Vec<_> = (0..14).map(|_| random.obb::<f64>(3.0)).collect();
        let start = random.obb::<f64>(1.0);
        let (mut world, ids) =
            world_of([start].iter().chain(&solids).map(|&shape| Body::new(shape)));
        let moved = world
            .move_and_slide(ids[0], [0.0, 0.0], &MoveOptions::default())
            .unwrap();
        let free = |shape: &Rect| solids.iter().all(|solid| !overlaps(solid, shape));
        assert!(free(&moved.shape));
        for _ in 0..2000 {
            let nearer = Vec2::from_angle(random.range(0.0, 7.0))
                * (moved.escape.length() * 0.999 * random.unit().sqrt());
            assert!(moved.escape == Vec2::ZERO || !free(&start.rect().translated(nearer).unwrap()));
        }
    }
}

#[test]
fn a_subnormal_box_ends_clear_of_a_line() {
    let speck = Obb::from_degrees([1.0, 0.0], [0.0, 1.43e-43_f32], 30.0).unwrap();
    let line = Obb::new([0.0, 0.0], [3.625, 0.0], 0.0).unwrap();
    let mut world = World::new();
    let [handle, _] = [speck, line].map(|shape| world.insert(Body::new(shape), ()).unwrap());
    let moved = world.move_and_slide(handle, [-0.125, 0.0], &MoveOptions::default());
    assert!(!overlaps(&moved.unwrap().shape, &line));
}
