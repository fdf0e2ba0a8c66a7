use rectlide::*;

use crate::random::{Random, vector};

const MODES: [Detection; 4] = [
    Detection::Discrete,
    Detection::Substeps,
    Detection::Swept,
    Detection::Continuous,
];

pub fn block<T: Scalar>([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Body<T> {
    Body::new(Obb::new(vector(x, y), vector(width, height), T::from_f64(0.0)).unwrap())
}

pub fn wall<T: Scalar>(center: [f64; 2], size: [f64; 2]) -> Body<T> {
    block(center, size).with_kind(BodyKind::Static)
}

pub fn world_of<T: Scalar>(bodies: impl IntoIterator<Item = Body<T>>) -> (World<T>, Vec<Handle>) {
    let mut world = World::new();
    let handles = bodies
        .into_iter()
        .map(|body| world.insert(body, ()).unwrap())
        .collect();
    (world, handles)
}

fn options<T: Scalar>(detection: Detection, gravity: f64) -> StepOptions<T> {
    let mut options = StepOptions::default();
    (options.detection, options.gravity) = (detection, vector(0.0, gravity));
    options
}

pub fn center<T: Scalar>(world: &World<T>, handle: Handle) -> Vec2 {
    let center = world.body(handle).unwrap().shape.center();
    Vec2::new(center.x.to_f64(), center.y.to_f64())
}

fn with(mut body: Body, change: impl FnOnce(&mut Body)) -> Body {
    change(&mut body);
    body
}

#[test]
fn only_discrete_detection_lets_a_bullet_through() {
    for mode in MODES {
        let bullet = block([0.0, 0.0], [2.0, 2.0]).with_velocity([800.0, 1000.0]);
        let (mut world, ids) = world_of([bullet, wall([401.0, 500.0], [0.01, 2000.0])]);
        assert!(
            !world
                .step(1.0, &options(mode, 0.0))
                .unwrap()
                .substeps_capped
        );
        let (expected, met) = if mode == Detection::Discrete {
            (800.0, 0)
        } else {
            (399.995, 1)
        };
        assert!(
            (center(&world, ids[0]) - Vec2::new(expected, 1000.0)).length() < 1e-6,
            "{mode:?}"
        );
        assert_eq!(world.events().len(), met, "{mode:?}");
        assert!(
            world
                .events()
                .iter()
                .all(|event| f64::abs(event.time - 0.49999375) < 1e-3)
        );
    }
}

#[test]
fn swept_bounds_can_stop_short_and_the_substep_cap_is_reported() {
    let near_miss = [
        block([0.0, 0.0], [2.0, 2.0]).with_velocity([10.0, 10.0]),
        wall([8.0, 1.0], [2.0, 2.0]),
    ];
    for (mode, x) in [(Detection::Swept, 6.0), (Detection::Continuous, 10.0)] {
        let (mut world, ids) = world_of(near_miss);
        world.step(1.0, &options(mode, 0.0)).unwrap();
        assert_eq!(center(&world, ids[0]).x, x);
    }
    let mut capped = options(Detection::Substeps, 0.0);
    capped.max_substeps = 3;
    let report = world_of(near_miss).0.step(1.0, &capped).unwrap();
    assert_eq!((report.substeps, report.substeps_capped), (3, true));
}

/// Fast boxes in a room of 100 by 100 with thin walls.
pub fn room<T: Scalar>(count: usize, restitution: f64, omega: f64) -> World<T> {
    let mut random = Random(count as u64);
    let sides = [-50.0, 50.0].into_iter();
    let walls = sides.flat_map(|at| {
        [
            wall([at, 0.0], [0.01, 100.0]),
            wall([0.0, at], [100.0, 0.01]),
        ]
    });
    let boxes = (0..count).map(|k| {
        let center = vector((k % 23) as f64 * 4.0 - 44.0, (k / 23) as f64 * 4.0 - 44.0);
        let size = vector(random.range(0.3, 2.0), random.range(0.3, 2.0));
        let mut body =
            Body::new(Obb::new(center, size, T::from_f64(random.unit() * (k % 2) as f64)).unwrap());
        (body.velocity, body.omega) = (
            random.vector(300.0),
            T::from_f64(random.range(-omega, omega)),
        );
        (body.mass, body.restitution) = (
            T::from_f64(random.range(0.5, 5.0)),
            T::from_f64(restitution),
        );
        body
    });
    world_of(walls.chain(boxes)).0
}

fn stays_inside<T: Scalar>(
    mut world: World<T>,
    steps: usize,
    options: &StepOptions<T>,
) -> World<T> {
    let mut held = 0;
    for _ in 0..steps {
        held += world
            .step(T::from_f64(1.0 / 60.0), options)
            .unwrap()
            .held_back;
    }
    let room = Aabb::new(vector::<T>(-49.999, -49.999), vector(49.999, 49.999)).unwrap();
    assert_eq!(
        world.contained_in(&room, &Query::default()).len(),
        world.len() - 4,
        "{options:?}"
    );
    println!(
        "{:?}: held back {held} times in {steps} steps",
        options.detection
    );
    world
}

fn energy(world: &World) -> f64 {
    world
        .iter()
        .map(|(_, body, ())| body.mass * body.velocity.dot(body.velocity))
        .sum()
}

fn fast_boxes_stay_inside(count: usize, steps: usize) {
    let start = room::<f64>(count, 1.0, 0.0);
    let end = stays_inside(start.clone(), steps, &options(Detection::Continuous, 0.0));
    assert!((energy(&end) / energy(&start) - 1.0).abs() < 1e-6);
    let sunk = Policy::default()
        .with_tolerance(Tolerance::Absolute(1e-6))
        .unwrap();
    end.clone()
        .for_each_pair(sunk, |a, b| panic!("{a:?} is in {b:?}"));
    stays_inside(start.clone(), steps / 4, &options(Detection::Swept, 0.0));
    stays_inside(start, steps / 20, &options(Detection::Substeps, 0.0));
    stays_inside(
        room::<f32>(count, 1.0, 0.0),
        steps / 4,
        &options(Detection::Continuous, 0.0),
    );
    stays_inside(
        room::<f64>(count, 0.8, 9.0),
        steps / 10,
        &options(Detection::Continuous, -30.0),
    );
    stays_inside(
        room::<f32>(count, 0.0, 0.0),
        steps / 10,
        &options(Detection::Continuous, -300.0),
    );
}

#[test]
fn fast_boxes_stay_in_a_thin_walled_room() {
    fast_boxes_stay_inside(100, 400);
}

#[test]
#[ignore = "long"]
fn soak_fast_boxes_stay_in_a_thin_walled_room() {
    fast_boxes_stay_inside(500, 10_000);
}

#[test]
fn running_out_of_impacts_holds_a_body_back() {
    let mut few = options(Detection::Continuous, 0.0);
    few.max_impacts = 1;
    stays_inside(room::<f64>(200, 1.0, 3.0), 100, &few);
    let ball = with(
        block([0.0, 0.0], [1.0, 1.0]).with_velocity([1e9, 0.0]),
        |body| body.restitution = 1.0,
    );
    let (mut world, ids) = world_of([
        ball,
        wall([2.0, 0.0], [0.0, 9.0]),
        wall([-2.0, 0.0], [0.0, 9.0]),
    ]);
    assert_eq!(
        world.step(1.0, &StepOptions::default()).unwrap().held_back,
        1
    );
    assert!(center(&world, ids[0]).x.abs() < 1.5 + 1e-6);
    assert_eq!(world.body(ids[0]).unwrap().velocity.x.abs(), 1e9);
}

#[test]
fn a_push_is_shared_by_inverse_mass_and_momentum_is_conserved() {
    for mode in MODES {
        let heavy = with(block([3.0, 0.0], [4.0, 4.0]), |body| body.mass = 3.0);
        let (mut world, ids) = world_of([block([0.0, 0.0], [4.0, 4.0]), heavy]);
        world.step(0.1, &options(mode, 0.0)).unwrap();
        assert_eq!(
            [center(&world, ids[0]).x, center(&world, ids[1]).x],
            [-0.75, 3.25]
        );

        for (restitution, expected) in [(0.0, [1.0, 1.0]), (1.0, [-2.0, 2.0])] {
            let light = with(
                block([-2.0, 0.0], [4.0, 4.0]).with_velocity([4.0, 0.0]),
                |body| body.restitution = restitution,
            );
            let (mut world, ids) = world_of([light, heavy]);
            for _ in 0..10 {
                world.step(0.1, &options(mode, 0.0)).unwrap();
            }
            assert_eq!(
                [0, 1].map(|k| world.body(ids[k]).unwrap().velocity.x),
                expected,
                "{mode:?}"
            );
        }
    }
}

#[test]
fn a_blow_runs_along_a_row() {
    for restitution in [0.0, 1.0] {
        let row = (0..12).map(|k| {
            with(block([f64::from(k), 0.0], [1.0, 1.0]), |body| {
                body.restitution = restitution
            })
        });
        let (mut world, ids) =
            world_of(row.chain([block([-3.0, 0.0], [1.0, 1.0]).with_velocity([13.0, 0.0])]));
        assert_eq!(
            world.step(1.0, &StepOptions::default()).unwrap().held_back,
            0
        );
        for (k, &id) in ids.iter().enumerate() {
            let expected = if restitution == 0.0 {
                1.0
            } else {
                f64::from(k == 11) * 13.0
            };
            assert!(
                (world.body(id).unwrap().velocity.x - expected).abs() < 1e-9,
                "{restitution} {k}"
            );
        }
    }
}

fn stack_comes_to_rest<T: Scalar>(mode: Detection, restitution: f64, within: f64) {
    let mut random = Random(3);
    let stack = (0..10).map(|k| {
        let mut body = block::<T>(
            [random.range(-0.2, 0.2), 0.8 + f64::from(k) * 1.3],
            [1.0, 1.0],
        );
        (body.mass, body.restitution) = (
            T::from_f64(random.pick(&[1.0, 1.0, 50.0])),
            T::from_f64(restitution),
        );
        body
    });
    let (mut world, ids) = world_of(stack.chain([wall([0.0, -0.5], [20.0, 1.0])]));
    for step in 0..700 {
        let before: Vec<_> = ids.iter().map(|&id| center(&world, id)).collect();
        let report = world
            .step(T::from_f64(1.0 / 60.0), &options(mode, -9.81))
            .unwrap();
        if step < 600 {
            continue;
        }
        assert_eq!(
            (report.held_back, world.events().len()),
            (0, 0),
            "{mode:?} {restitution}"
        );
        for k in 0..10 {
            assert_eq!(center(&world, ids[k]), before[k], "{mode:?} {restitution}");
            assert!(
                (before[k].y - (k as f64 + 0.5)).abs() < within,
                "{mode:?} {restitution} {before:?}"
            );
            assert!(world.body(ids[k]).unwrap().velocity.length().to_f64() < 1e-9);
        }
    }
}

#[test]
fn a_stack_of_ten_rests_without_sinking_or_jitter() {
    for mode in MODES {
        stack_comes_to_rest::<f64>(mode, 0.0, 1e-8);
        stack_comes_to_rest::<f64>(mode, 0.4, 1e-8);
        stack_comes_to_rest::<f32>(mode, 0.0, 1e-4);
    }
}

#[test]
fn a_box_slides_over_tile_seams() {
    for mode in MODES {
        let tiles = (0..60).map(|k| wall([f64::from(k) * 0.3, -0.15], [0.3, 0.3]));
        let slider = block([0.0, 0.35], [0.6, 0.7]).with_velocity([3.0, 0.0]);
        let (mut world, ids) = world_of([slider].into_iter().chain(tiles));
        for _ in 0..50 {
            world.step(0.1, &options(mode, -9.81)).unwrap();
        }
        assert!(
            (center(&world, ids[0]) - Vec2::new(15.0, 0.35)).length() < 1e-9,
            "{mode:?}"
        );
    }
}

#[test]
fn a_platform_lifts_a_stack_and_crushes_it_against_the_ceiling() {
    for mode in MODES {
        let lift = wall([0.0, -0.5], [9.0, 1.0])
            .with_kind(BodyKind::Kinematic)
            .with_velocity([0.0, 1.0]);
        let boxes = [0.5, 1.5].map(|y| block([0.0, y], [1.0, 1.0]));
        let (mut world, ids) = world_of([boxes[0], boxes[1], lift, wall([0.0, 4.05], [9.0, 0.0])]);
        for step in 1..=24 {
            world.step(0.1, &options(mode, -9.81)).unwrap();
            let crush = world
                .events()
                .iter()
                .find(|event| event.kind == EventKind::Crushed);
            assert_eq!(
                crush.map(|event| (event.a, event.b)),
                (step > 20).then_some((ids[0], ids[2])),
                "{mode:?} {step}"
            );
            let expected = (1.5 + f64::from(step) * 0.1).min(3.55);
            assert!(
                (center(&world, ids[1]).y - expected).abs() < 1e-6,
                "{mode:?} {step}"
            );
        }
    }
}

#[test]
fn a_platform_pushes_a_long_row_along_the_floor() {
    for mode in MODES {
        let row = (0..30).map(|k| block([f64::from(k * 7 % 30), 0.5], [1.0, 1.0]));
        let pusher = wall([-1.0, 0.5], [1.0, 1.0])
            .with_kind(BodyKind::Kinematic)
            .with_velocity([2.0, 0.0]);
        let (mut world, ids) = world_of(row.chain([pusher, wall([0.0, -0.5], [200.0, 1.0])]));
        for _ in 0..10 {
            assert_eq!(world.step(0.1, &options(mode, -9.81)).unwrap().held_back, 0);
        }
        for (k, &id) in ids[..30].iter().enumerate() {
            assert!(
                (center(&world, id) - Vec2::new((k * 7 % 30) as f64 + 2.0, 0.5)).length() < 1e-6,
                "{mode:?}"
            );
        }
    }
}

#[test]
fn a_turning_paddle_pushes_a_box_ahead_of_it() {
    let paddle = with(
        wall([0.0, 0.0], [10.0, 0.01]).with_kind(BodyKind::Kinematic),
        |body| body.omega = 3.0,
    );
    let (mut world, ids) = world_of([block([3.0, 1.0], [0.2, 0.2]), paddle]);
    assert_eq!(
        world.step(1.0, &StepOptions::default()).unwrap().held_back,
        0
    );
    assert_eq!(world.events()[0].kind, EventKind::Begin);
    assert!(center(&world, ids[0]).y > 5.0);
    assert!((world.body(ids[1]).unwrap().shape.angle() - 3.0).abs() < 1e-12);
}

#[test]
fn sensors_report_and_one_way_faces_block_from_outside_only() {
    for mode in [Detection::Substeps, Detection::Swept, Detection::Continuous] {
        let gate = with(wall([0.0, 5.0], [9.0, 0.1]), |body| body.sensor = true);
        let ledge = with(wall([0.0, 8.0], [9.0, 0.5]), |body| {
            body.one_way = Some(Face::MaxY)
        });
        let (mut world, ids) = world_of([
            block([0.0, 0.0], [1.0, 1.0]).with_velocity([0.0, 20.0]),
            gate,
            ledge,
        ]);
        world.step(1.0, &options(mode, 0.0)).unwrap();
        let kinds: Vec<_> = world
            .events()
            .iter()
            .map(|event| (event.kind, event.b))
            .collect();
        assert_eq!(
            kinds,
            [(EventKind::Begin, ids[1]), (EventKind::End, ids[1])],
            "{mode:?}"
        );
        world.step(1.0, &options(mode, -50.0)).unwrap();
        assert!((center(&world, ids[0]).y - 8.75).abs() < 1e-9, "{mode:?}");
    }
}

#[test]
fn a_clone_continues_bit_for_bit() {
    let options = options(Detection::Continuous, -20.0);
    let mut world = stays_inside(room::<f32>(60, 0.7, 2.0), 20, &options);
    let mut copy = world.clone();
    for _ in 0..40 {
        assert_eq!(world.step(0.02, &options), copy.step(0.02, &options));
        assert_eq!(world.events(), copy.events());
    }
    assert!(world.iter().eq(copy.iter()));
}
