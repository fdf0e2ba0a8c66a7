//! What a game can ask of a character, and tell it.

use super::*;

#[test]
fn a_row_of_crates_is_pushed_only_if_it_is_light_enough() {
    for (push_mass, ends) in [
        (0.0, [0.5, 1.5, 3.0]),
        (1.0, [1.0, 2.0, 3.0]),
        (2.0, [3.0, 4.0, 5.0]),
    ] {
        in_every_variant(|mut level| {
            level.options.character.push_mass = push_mass;
            level.solid(floor());
            level.solid(rect([5.5, 0.0], [6.0, 9.0]));
            let hero = level.hero(0.0, 0.0);
            let [near, far] = [1.5, 3.0].map(|x| level.add(turned([x, 0.5], [1.0; 2], 0.0)));
            level.hold_stick(hero, 4.0, 60);
            for (handle, x) in [hero, near, far].into_iter().zip(ends) {
                assert_near(level.feet(handle), [x, 0.0], 1e-5);
            }
        });
    }
}

#[test]
fn a_jump_is_nudged_round_a_corner_that_it_just_clips() {
    for (correction, end) in [(0.0, [0.0, 1.0]), (0.05, [0.0, 1.0]), (0.2, [-0.1, 2.0])] {
        in_every_variant(|mut level| {
            level.options.character.corner_correction = correction;
            level.solid(rect([0.4, 3.0], [9.0, 4.0]));
            let hero = level.hero(0.0, 0.0);
            assert_eq!(
                level.nudge(hero, [0.0, 2.0]).ceiling.is_some(),
                end[1] < 2.0
            );
            assert_near(level.feet(hero), end, 1e-5);
        });
    }
}

#[test]
fn a_crouch_keeps_the_feet_and_ends_only_where_there_is_room() {
    in_every_variant(|mut level| {
        level.solid(floor());
        level.solid(rect([1.0, 1.2], [3.0, 5.0]));
        let hero = level.hero(0.0, 0.0);
        assert!(level.world.resize(hero, [1.0, 1.0], Face::MinY).unwrap());
        level.hold_stick(hero, 4.0, 30);
        assert!(!level.world.resize(hero, [1.0, 2.0], Face::MinY).unwrap());
        level.hold_stick(hero, 4.0, 30);
        assert!(level.world.resize(hero, [1.0, 2.0], Face::MinY).unwrap());
        assert_near(level.feet(hero), [4.0, 0.0], 1e-9);
    });
}

#[test]
fn one_character_drops_through_a_platform_and_the_other_stays() {
    in_every_variant(|mut level| {
        let mut ledge = floor();
        ledge.one_way = Some(Face::MaxY);
        level.solid(ledge);
        let [drops, stays] = [0.0, 3.0].map(|x| level.hero(x, 0.0));
        let mut own = level.options.character;
        own.drop_through = true;
        level.world.set_move_options(drops, Some(own)).unwrap();
        level.run(30);
        assert!(level.feet(drops).y < -2.0 && level.feet(stays).y == 0.0);
    });
}

#[test]
fn the_ground_says_how_fast_it_moves_underfoot() {
    in_every_variant(|mut level| {
        let mut plank = rect([-6.0, -1.0], [6.0, 0.0]);
        plank.omega = 0.01;
        level.platform(plank, [2.0, 0.0]);
        let hero = level.hero(3.5, 0.0);
        level.step();
        // It stands on its corner, 4 from the pivot and 0.5 above it.
        let velocity = level.last_move(hero).ground.unwrap().velocity;
        assert_near(level.inward(velocity), [1.995, 0.04], 1e-4);
    });
}

#[test]
fn a_move_says_what_is_left_of_a_velocity() {
    let mut level = Level::new(PLAIN);
    level.solid(floor());
    let spring = level.solid(rect([2.0, 0.0], [3.0, 9.0]));
    let (hero, options) = (level.hero(0.0, 1.0), MoveOptions::default());
    let left = |way: [f64; 2], response| {
        let respond = |body, _: &()| {
            if body == spring {
                response
            } else {
                Response::Slide
            }
        };
        level
            .world
            .preview_move(hero, way, &options, respond)
            .unwrap()
            .slide(way)
    };
    assert_near(left([1.0, -2.0], Response::Slide), [1.0, 0.0], 0.0);
    assert_near(left([2.0, 1.0], Response::Slide), [0.0, 1.0], 0.0);
    assert_near(left([2.0, 1.0], Response::Bounce), [-2.0, 1.0], 0.0);
    assert_near(left([2.0, 1.0], Response::Stop), [0.0, 0.0], 0.0);
}

#[test]
fn gravity_is_scaled_for_each_body() {
    for kind in [BodyKind::Dynamic, BodyKind::Character] {
        let mut level = Level::new(PLAIN);
        let scales = [0.0, 0.5, -1.0];
        let bodies = scales.map(|scale| {
            let mut body = turned([9.0 * scale, 0.0], [1.0; 2], 0.0).with_kind(kind);
            body.gravity_scale = scale;
            level.add(body)
        });
        level.run(60);
        for (body, scale) in bodies.into_iter().zip(scales) {
            assert_near(level.velocity(body), [0.0, -GRAVITY * scale], 1e-9);
        }
    }
}

#[test]
fn a_body_comes_to_the_front_with_its_handle() {
    let mut level = Level::new(PLAIN);
    let [a, b, c] = [(); 3].map(|()| level.solid(floor()));
    level.world.bring_to_front(a).unwrap();
    let d = level.solid(floor());
    assert_eq!(
        level.world.at_point([0.0, -0.5], &Query::default()),
        [d, a, c, b]
    );
}

#[test]
fn a_move_by_hand_gives_the_track_of_the_step() {
    let track = |by_hand| {
        let mut level = Level::new(Variant { by_hand, ..PLAIN });
        let options = &mut level.options.character;
        (
            options.step_height,
            options.snap_distance,
            options.push_mass,
        ) = (0.4, 0.3, 1.0);
        level.solid(floor());
        level.solid(turned([3.0, 0.0], [2.0, 0.4], -2.0));
        level.add(rect([5.0, 0.0], [6.0, 1.0]));
        level.solid(ramp([8.0, 0.0], [14.0, 2.0]));
        let mut plank = rect([14.0, 1.0], [24.0, 1.5]);
        plank.omega = 0.02;
        level.platform(plank, [0.1, 0.0]);
        let hero = level.hero(0.0, 1.0);
        (level.hold_stick(hero, 5.0, 300), level.events)
    };
    let (by_step, by_hand) = (track(false), track(true));
    assert!(by_step.0[299].x > 20.0, "{:?}", by_step.0[299]);
    assert_eq!(by_step.0.iter().zip(&by_hand.0).find(|(p, q)| p != q), None);
    assert_eq!(by_step.1, by_hand.1);
    assert!(by_step.1.len() < 20, "{} events", by_step.1.len());
}
