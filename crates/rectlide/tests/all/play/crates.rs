//! Dynamic bodies: energy, pushes, friction, sleep, and what their events say.

use super::*;
use crate::random::Random;

fn unit_crate(x: f64, y: f64, friction: f64) -> Body {
    let mut body = rect([x - 0.5, y], [x + 0.5, y + 1.0]);
    body.friction = friction;
    body
}

fn assert_no_gain(level: &mut Level, steps: usize) {
    let energy = |level: &Level| -> f64 {
        let dynamic = level
            .world
            .iter()
            .filter(|it| it.1.kind == BodyKind::Dynamic);
        let own = |body: Body| {
            let height = level.inward(body.shape.center()).y;
            body.mass * (body.velocity.dot(body.velocity) / 2.0 + GRAVITY * height)
        };
        dynamic.map(|it| own(it.1)).sum()
    };
    let start = energy(level);
    for _ in 0..steps {
        level.step();
        assert!(energy(level) <= start * (1.0 + 1e-4));
    }
}

/// The variants that differ for a level without characters.
fn in_every_mode(play: impl Fn(Level)) {
    in_every_variant(|level| {
        if level.variant.grip && !level.variant.by_hand {
            play(level);
        }
    });
}

#[test]
fn three_boxes_gain_no_energy() {
    in_every_mode(|mut level| {
        level.solid(floor());
        level.solid(rect([-1.0, 0.0], [0.0, 10.0]));
        level.solid(rect([2.5, 0.0], [3.5, 10.0]));
        for (center, degrees, mass) in [
            ([0.8, 1.0], -5.0, 10.0),
            ([1.3, 2.5], 10.0, 1.0),
            ([1.7, 4.0], -30.0, 10.0),
        ] {
            let mut body = turned(center, [1.0; 2], degrees);
            body.mass = mass;
            level.add(body);
        }
        assert_no_gain(&mut level, 90);
    });
}

#[test]
fn a_heap_gains_no_energy_and_falls_asleep() {
    for friction in [0.0, 0.5] {
        let (mut level, mut random) = (Level::new(PLAIN), Random(1));
        level.solid(floor());
        level.solid(rect([-1.0, 0.0], [0.0, 200.0]));
        level.solid(rect([40.0, 0.0], [41.0, 200.0]));
        for k in 0..300 {
            let center = [
                f64::from(k % 20 * 2 + 1) + random.range(-0.2, 0.2),
                f64::from(k / 20 * 2 + 1),
            ];
            let size = [random.range(0.6, 1.0), random.range(0.6, 1.0)];
            let mut body = turned(center, size, random.range(-180.0, 180.0));
            (body.velocity, body.friction) = (random.vector(1.0), friction);
            level.add(body);
        }
        assert_no_gain(&mut level, 600);
        assert!((0..3000).any(|_| level.step().awake == 0));
        level.events.clear();
        level.run(10);
        assert_eq!(level.events, []);
        assert!(level.world.iter().all(|it| it.1.velocity == Vec2::ZERO));
    }
}

#[test]
fn a_jammed_spinner_stores_no_speed() {
    in_every_mode(|mut level| {
        level.solid(floor());
        level.solid(rect([-1.6, 0.0], [-0.6, 20.0]));
        level.solid(rect([0.6, 0.0], [1.6, 20.0]));
        let mut body = unit_crate(0.0, 14.5, 0.0);
        body.omega = 2.0;
        let spinner = level.add(body);
        level.run(600);
        assert!(level.velocity(spinner).y.abs() < 1.0);
    });
}

#[test]
fn a_crate_with_friction_rides_a_platform() {
    in_every_mode(|mut level| {
        level.platform(rect([-9.0, -1.0], [9.0, 0.0]), [2.0, 0.0]);
        let [rough, smooth] =
            [(0.0, 0.5), (4.0, 0.0)].map(|(x, it)| level.add(unit_crate(x, 0.0, it)));
        level.run(60);
        assert_near(level.velocity(rough), [2.0, 0.0], 1e-9);
        // It slips by v²/2µg while it gathers speed.
        assert_near(level.feet(rough), [1.8, 0.0], 2.0 * DT);
        assert_near(level.feet(smooth), [4.0, 0.0], 1e-9);
    });
}

#[test]
fn a_crate_stands_on_a_slope_only_if_its_friction_is_enough() {
    for (friction, pull) in [(0.58, 0.0), (0.3, 0.5 - 0.3 * 0.75f64.sqrt())] {
        in_every_mode(|mut level| {
            if level.variant.detection == Detection::Swept {
                return; // Bounds have no slopes.
            }
            level.solid(turned([0.0; 2], [100.0, 1.0], 30.0));
            let mut body = turned([-0.5, 0.75f64.sqrt()], [1.0; 2], 30.0);
            body.friction = friction;
            let handle = level.add(body);
            level.run(60);
            assert!((level.velocity(handle).length() - GRAVITY * pull).abs() < 1e-6);
            assert_eq!(level.world.is_asleep(handle).unwrap(), pull == 0.0);
        });
    }
}

#[test]
fn a_shoved_stack_stops_at_the_distance_that_friction_gives() {
    for (friction, height) in [(0.1, 1), (0.4, 1), (0.4, 3)] {
        in_every_mode(|mut level| {
            (-5..30).for_each(|x| _ = level.solid(rect([x.into(), -1.0], [f64::from(x + 1), 0.0])));
            let shoved =
                |y: i32| level.add(unit_crate(0.0, y.into(), friction).with_velocity([8.0, 0.0]));
            let stack: Vec<_> = (0..height).map(shoved).collect();
            level.run(300);
            // Each step slows it first, which is half a step early.
            let distance = 64.0 / (2.0 * friction * GRAVITY) - 4.0 * DT;
            assert_near(level.feet(stack[0]), [distance, 0.0], 1e-3);
            assert!(stack.iter().all(|&it| level.world.is_asleep(it).unwrap()));
        });
    }
}

#[test]
fn a_sleeper_wakes_when_its_world_changes() {
    type Change = fn(&mut Level, [Handle; 2]);
    let changes: [Change; 6] = [
        |level, [floor, _]| level.world.remove(floor).unwrap(),
        |level, [floor, _]| level.world.translate(floor, [0.0, -3.0]).unwrap(),
        |level, [floor, _]| {
            let sink =
                |it: &mut Body| *it = it.with_kind(BodyKind::Kinematic).with_velocity([0.0, -1.0]);
            level.world.edit(floor, sink).unwrap();
        },
        |level, [_, bottom]| level.set_velocity(bottom, [9.0, 0.0]),
        |level, _| _ = level.add(unit_crate(-2.0, 1.2, 0.0).with_velocity([30.0, 0.0])),
        |level, _| level.options.gravity.x = 5.0,
    ];
    for change in changes {
        let mut level = Level::new(PLAIN);
        let ground = level.solid(floor());
        let [bottom, top] = [0.0, 1.0].map(|y| level.add(unit_crate(0.0, y, 0.0)));
        level.run(40);
        assert!(level.world.is_asleep(top).unwrap());
        assert_eq!(level.events, [EventKind::Begin; 2]);
        change(&mut level, [ground, bottom]);
        level.run(20);
        assert!((level.feet(top) - Vec2::new(0.0, 1.0)).length() > 0.1);
    }
}

#[test]
fn a_slow_drift_never_sleeps() {
    let mut level = Level::new(PLAIN);
    level.options.gravity = Vec2::ZERO;
    let drifter = level.add(unit_crate(0.0, 0.0, 0.0).with_velocity([1e-6, 0.0]));
    level.run(600);
    assert_near(level.feet(drifter), [1e-5, 0.0], 1e-12);
}

#[test]
fn a_begin_says_where_and_how_hard() {
    for kind in [BodyKind::Dynamic, BodyKind::Character] {
        let mut level = Level::new(PLAIN);
        level.options.gravity = Vec2::ZERO;
        level.add(
            unit_crate(0.0, 0.0, 0.0)
                .with_kind(kind)
                .with_velocity([120.0, 0.0]),
        );
        level.solid(rect([1.5, 0.5], [2.0, 9.0]));
        level.step();
        let [event] = level.world.events() else {
            panic!("{:?}", level.world.events())
        };
        assert_near(event.normal, [1.0, 0.0], 0.0);
        assert_near(event.point, [1.5, 0.75], 1e-9);
        assert_near(Vec2::new(event.speed, event.time), [120.0, DT / 2.0], 1e-9);
    }
}

#[test]
fn a_step_past_the_limit_on_contacts_is_refused_and_changes_nothing() {
    let mut level = Level::new(PLAIN);
    let pile: Vec<_> = (0..5)
        .map(|_| level.add(unit_crate(0.0, 0.0, 0.0)))
        .collect();
    level.options.max_pairs = 9;
    assert_eq!(
        level.world.step(DT, &level.options),
        Err(Error::TooManyPairs { limit: 9 })
    );
    assert!(pile.iter().all(|&it| level.feet(it) == Vec2::ZERO));
    level.options.max_pairs = 10;
    level.step();
    assert_eq!(level.count(EventKind::Begin), 10);
}

/// Sensors that all reach the origin at `time`, beside a crate on a floor.
fn converging(count: usize, time: f64) -> (Level, Vec<Handle>) {
    let mut level = Level::new(PLAIN);
    let mut bodies = vec![level.solid(floor()), level.add(unit_crate(-5.0, 0.0, 0.0))];
    level.step();
    for x in (0..count).map(|it| 2.0 * it as f64) {
        let mut body = unit_crate(x, 50.0, 0.0).with_velocity([-x / time, 0.0]);
        (body.kind, body.sensor) = (BodyKind::Kinematic, true);
        bodies.push(level.add(body));
    }
    (level, bodies)
}

#[test]
fn a_step_that_gathers_too_many_pairs_is_given_up_and_the_world_goes_on() {
    for time in [DT, DT / 2.0] {
        let (mut level, bodies) = converging(600, time);
        let places: Vec<_> = bodies.iter().map(|&it| level.feet(it)).collect();
        level.options.max_pairs = 1000;
        let refusal = Err(Error::TooManyPairs { limit: 1000 });
        assert_eq!(level.world.step(DT, &level.options), refusal);
        assert!(bodies.iter().map(|&it| level.feet(it)).eq(places));

        level.world = World::from_bytes(&level.world.to_bytes()).unwrap();
        for &body in &bodies[4..] {
            level.world.remove(body).unwrap();
        }
        level.world.step(DT, &level.options).unwrap();
        let begun = level.world.events().iter();
        let begun = begun.filter(|it| it.kind == EventKind::Begin);
        assert!(begun.map(|it| [it.a, it.b]).eq([[bodies[2], bodies[3]]]));
        assert!(level.world.contacts_of(bodies[1]).unwrap().eq([bodies[0]]));
    }
}

#[test]
fn a_step_that_is_given_up_loses_no_event_and_moves_no_character_twice() {
    let (mut level, bodies) = converging(600, DT);
    let hero = level.hero(-8.0, 0.0);
    level.set_velocity(hero, [-1.0 / DT, 0.0]);
    level.world.remove(bodies[1]).unwrap();
    level.options.max_pairs = 1000;
    for _ in 0..2 {
        assert!(level.world.step(DT, &level.options).is_err());
        assert_eq!(level.world.events(), []);
    }
    level.options.max_pairs = usize::MAX;
    level.world.step(DT, &level.options).unwrap();
    assert_near(level.feet(hero), [-9.0, 0.0], 1e-9);
    let with_floor = level.world.events().iter().filter(|it| it.a == bodies[0]);
    let expected = [(EventKind::End, bodies[1]), (EventKind::Begin, hero)];
    assert!(with_floor.map(|it| (it.kind, it.b)).eq(expected));
}

#[test]
fn a_limit_that_is_not_passed_changes_nothing() {
    let outcomes = [600 * 599 / 2 + 1, usize::MAX].map(|limit| {
        let (mut level, _) = converging(600, DT);
        level.options.max_pairs = limit;
        level.world.step(DT, &level.options).unwrap();
        (level.world.events().len(), level.world.checksum())
    });
    assert_eq!(outcomes[0], outcomes[1]);
    assert_eq!(outcomes[0].0, 600 * 599 / 2);
}

#[test]
fn a_fast_body_puts_no_distant_stack_through_its_substeps() {
    let track = |speed: f64| {
        let mut level = Level::new(Variant {
            detection: Detection::Substeps,
            ..PLAIN
        });
        level.solid(floor());
        let stack = [0.3, 1.5, 2.9].map(|y| level.add(unit_crate(0.0, y, 0.0)));
        level.add(unit_crate(200.0, 0.0, 0.0).with_velocity([speed, 0.0]));
        (0..40)
            .map(|_| (level.step(), stack.map(|it| level.feet(it))).1)
            .collect::<Vec<_>>()
    };
    assert_eq!(track(1.0), track(5000.0));
}

#[test]
fn a_bouncy_box_that_rattles_between_movers_does_not_explode() {
    for (omega, speed) in [(5.0, 0.0), (0.0, 0.1)] {
        let mut level = Level::new(PLAIN);
        level.options.gravity = Vec2::ZERO;
        for (center, degrees) in [
            ([3.0, 0.0], 0.0),
            ([-3.0, 0.0], 0.0),
            ([0.0, 3.0], 90.0),
            ([0.0, -3.0], 90.0),
        ] {
            level.solid(turned(center, [0.1, 7.0], degrees));
        }
        let mut paddle = turned([0.0; 2], [0.2, if speed == 0.0 { 3.0 } else { 7.0 }], 0.0);
        paddle.omega = omega;
        level.platform(paddle, [speed, 0.0]);
        let mut ball = turned([2.0, 0.0], [1.0; 2], 0.0).with_velocity([-300.0, 70.0]);
        ball.restitution = 1.0;
        let ball = level.add(ball);
        for _ in 0..1200 {
            level.step();
            assert!(level.velocity(ball).length() < 3000.0);
        }
    }
}
