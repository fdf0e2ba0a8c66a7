//! Characters among things that move or lean.

use super::*;

#[test]
fn a_lift_raises_a_crate_and_its_rider() {
    in_every_variant(|mut level| {
        level.platform(rect([-3.0, -1.0], [3.0, 0.0]), [0.0, 2.0]);
        let (cargo, rider) = (
            level.add(rect([-1.0, 0.0], [1.0, 1.0])),
            level.hero(0.0, 1.0),
        );
        let hat = level.add(rect([-0.4, 3.0], [0.4, 3.5]));
        level.run(120);
        assert_eq!(level.events, [EventKind::Begin; 3]);
        for (handle, y) in [(cargo, 4.0), (rider, 5.0), (hat, 7.0)] {
            assert_near(level.feet(handle), [0.0, y], 1e-3);
        }
    });
}

#[test]
fn a_moving_wall_pushes_a_row_of_characters_and_crates() {
    for crates in [[false; 3], [true, false, false], [false, true, false]] {
        in_every_variant(|mut level| {
            level.solid(floor());
            level.platform(rect([-2.0, 0.01], [-0.5, 3.0]), [2.0, 0.0]);
            let row = [0, 1, 2].map(|k| match crates[k] {
                true => level.add(turned([k as f64, 0.5], [1.0; 2], 0.0)),
                false => level.hero(k as f64, 0.0),
            });
            level.run(60);
            assert_eq!(level.count(EventKind::Crushed), 0);
            for (handle, x) in row.into_iter().zip([2.0, 3.0, 4.0]) {
                assert_near(level.feet(handle), [x, 0.0], 1e-3);
            }
        });
    }
}

#[test]
fn a_crushed_character_stays_where_the_room_ran_out() {
    let presses = [
        (rect([-5.0, 2.1], [5.0, 7.0]), [0.0, -1.0]),
        (rect([-5.0, 0.01], [-0.6, 7.0]), [1.0, 0.0]),
    ];
    for (press, velocity) in presses {
        in_every_variant(|mut level| {
            level.solid(floor());
            level.solid(rect([0.5, 0.0], [0.6, 9.0]));
            let victim = level.hero(0.0, 0.0);
            level.platform(press, velocity);
            level.run(60);
            assert!((53..=55).contains(&level.count(EventKind::Crushed)));
            assert_near(level.feet(victim), [0.0; 2], 1e-6);
        });
    }
}

#[test]
fn growing_in_a_tunnel_stays_in_the_tunnel() {
    for one_way in [None, Some(Face::MaxY)] {
        in_every_variant(|mut level| {
            let mut ground = rect([-20.0, -0.25], [20.0, 0.0]);
            ground.one_way = one_way;
            level.solid(ground);
            level.solid(rect([-20.0, 1.2], [20.0, 5.0]));
            let body = level.add(rect([-0.5, 0.0], [0.5, 1.0]).with_kind(BodyKind::Character));
            let tall = level.place(rect([-0.5, 0.0], [0.5, 2.0]).shape);
            level.world.set_shape(body, tall).unwrap();
            assert!(level.nudge(body, [0.0, -0.01]).stuck);
            level.run(10);
            assert_near(level.feet(body), [0.0; 2], 1e-9);
        });
    }
}

#[test]
fn a_steep_face_is_not_climbed() {
    for degrees in [46f64, 60.0, 80.0] {
        in_every_variant(|mut level| {
            level.solid(floor());
            level.solid(ramp(
                [2.0, 0.0],
                [2.0 + 10.0 / degrees.to_radians().tan(), 10.0],
            ));
            let hero = level.hero(0.0, 0.0);
            assert!(
                level
                    .hold_stick(hero, 5.0, 60)
                    .iter()
                    .all(|feet| feet.y < 1e-3)
            );
        });
    }
}

#[test]
fn a_leaning_riser_is_stepped_onto() {
    for degrees in [-0.01, -0.1, -2.0, 0.01, 2.0] {
        in_every_variant(|mut level| {
            level.options.character.step_height = 0.5;
            level.solid(floor());
            level.solid(turned([3.0, 0.0], [2.0, 0.4], degrees));
            let hero = level.hero(0.0, 0.0);
            assert!(level.hold_stick(hero, 4.0, 120)[119].x > 7.9);
        });
    }
}

#[test]
fn a_ramp_typed_to_four_decimals_is_climbed() {
    in_every_variant(|mut level| {
        level.solid(rect([-50.0, -1.0], [40.0, 0.0]));
        level.solid(turned(
            [45.1118, 2.2764],
            [11.18034, 0.5],
            0.4636476f64.to_degrees(),
        ));
        let hero = level.hero(38.0, 0.0);
        assert!(level.hold_stick(hero, 6.0, 60)[59].x > 43.0);
    });
}

#[test]
fn snapping_holds_exactly_at_a_crest() {
    in_every_variant(|mut level| {
        level.options.character.snap_distance = 0.5;
        level.solid(rect([-9.0, -1.0], [0.0, 0.0]));
        level.solid(ramp([0.0, 0.0], [8.0, -8.0]));
        let hero = level.hero(0.4, 0.0);
        assert!((0..2).all(|_| level.nudge(hero, [0.1, -0.01]).ground.is_some()));
        assert_near(level.feet(hero), [0.6, -0.1], 1e-6);
    });
}

#[test]
fn a_ramp_that_sinks_or_rises_adds_no_walking_speed() {
    for (rise, speed) in [(-3.0, -1.0), (-3.0, 1.0), (3.0, -1.0), (3.0, 0.0)] {
        in_every_variant(|mut level| {
            (
                level.options.character.snap_distance,
                level.options.character.grip,
            ) = (0.5, true);
            level.platform(ramp([-20.0, -10.0], [20.0, 10.0]), [0.0, rise]);
            let hero = level.hero(0.0, 0.25);
            let end = level.hold_stick(hero, speed, 60)[59];
            assert_near(end, [speed, 0.25 + speed / 2.0 + rise], 1e-3);
        });
    }
}

#[test]
fn a_tilting_plank_stays_underfoot() {
    for (omega, one_way) in [-0.1, 0.001, 0.1]
        .into_iter()
        .flat_map(|it| [(it, None), (it, Some(Face::MaxY))])
    {
        in_every_variant(|mut level| {
            level.options.character.snap_distance = 0.5;
            let mut plank = rect([-6.0, -0.25], [6.0, 0.25]);
            (plank.omega, plank.one_way) = (omega, one_way);
            level.platform(plank, [0.0; 2]);
            let rider = level.hero(3.0, 0.25);
            for _ in 0..120 {
                level.step();
                let options = level.options.character;
                let now = level
                    .world
                    .preview_move(rider, [0.0; 2], &options, |_, ()| Response::Slide);
                assert!(
                    now.unwrap()
                        .ground
                        .and(level.last_move(rider).ground)
                        .is_some()
                );
            }
        });
    }
}

#[test]
fn a_turning_door_pushes_and_then_crushes() {
    in_every_variant(|mut level| {
        level.solid(floor());
        level.solid(rect([2.0, 0.0], [2.1, 9.0]));
        let mut door = rect([-0.1, 0.1], [0.1, 19.9]);
        door.omega = 0.2;
        level.platform(door, [0.0; 2]);
        let hero = level.hero(0.6, 0.0);
        level.run(20);
        assert!(level.feet(hero).x > 1.2 && level.count(EventKind::Crushed) == 0);
        level.run(20);
        assert!(level.count(EventKind::Crushed) >= 10);
        assert_near(level.feet(hero), [1.5, 0.0], 1e-3);
    });
}

#[test]
fn a_groove_of_steep_faces_is_ground() {
    in_every_variant(|mut level| {
        level.solid(ramp([-3.0, 6.0], [0.0, 0.0]));
        level.solid(ramp([0.0, 0.0], [3.0, 6.0]));
        let hero = level.hero(0.3, 4.0);
        level.run(100);
        assert!(level.last_move(hero).ground.is_some());
        assert_near(level.velocity(hero), [0.0; 2], 1e-9);
    });
}

#[test]
fn the_wall_is_the_one_that_blocks() {
    in_every_variant(|mut level| {
        let walls = [-1.5, 0.5].map(|x| level.solid(rect([x, 0.0], [x + 1.0, 9.0])));
        let hero = level.hero(0.0, 3.0);
        assert_eq!(
            [-1.0, 1.0].map(|x| level.nudge(hero, [x, 0.0]).wall.unwrap().body),
            walls
        );
    });
}

#[test]
fn the_ground_is_the_tile_mostly_stood_on() {
    for (x, chief, lengths) in [(1.6, 0, [0.9, 0.1]), (2.4, 1, [0.1, 0.9])] {
        in_every_variant(|mut level| {
            let tiles = [0.0, 2.0].map(|x| level.solid(rect([x, -1.0], [x + 2.0, 0.0])));
            let hero = level.hero(x, 0.0);
            level.step();
            let moved = level.last_move(hero);
            assert_eq!(moved.ground.unwrap().body, tiles[chief]);
            let [first, second] = moved.touching[..] else {
                panic!("{moved:?}")
            };
            assert_eq!([first.body, second.body], tiles);
            assert_near(Vec2::new(first.length, second.length), lengths, 1e-9);
        });
    }
}

#[test]
fn a_kinematic_rider_moved_by_hand_begins_one_contact() {
    in_every_variant(|mut level| {
        level.platform(rect([-3.0, -1.0], [3.0, 0.0]), [0.0, 2.0]);
        let rider = level.platform(rect([-0.5, 0.0], [0.5, 2.0]), [0.0; 2]);
        level.options.character.dt = DT;
        for _ in 0..120 {
            assert!(level.nudge(rider, [0.0, -0.01]).ground.is_some());
            level.step();
        }
        assert_eq!(level.events, [EventKind::Begin]);
    });
}

#[test]
fn a_rider_goes_with_a_crate_on_a_lift_that_sinks_aslant() {
    in_every_variant(|mut level| {
        level.platform(rect([-3.0, -1.0], [3.0, 0.0]), [1.0, -0.2]);
        let mut cargo = rect([-1.0, 0.0], [1.0, 1.0]).with_velocity([1.0, -0.2]);
        cargo.friction = 1.0;
        level.add(cargo);
        let rider = level.hero(0.0, 1.0);
        level.run(60);
        assert_near(level.feet(rider), [1.0, 0.8], 1e-6);
    });
}

#[test]
fn a_wall_at_the_top_of_a_slope_lifts_nobody() {
    for degrees in [0.0, -0.1, 0.1] {
        in_every_variant(|mut level| {
            level.solid(ramp([-9.0, -6.0], [9.0, 6.0]));
            level.solid(turned([1.1, 0.0], [1.0, 9.0], degrees));
            let hero = level.hero(0.0, 1.0 / 3.0);
            level.hold_stick(hero, 9.0, 5);
            let start = level.feet(hero);
            for feet in level.hold_stick(hero, 9.0, 20) {
                assert_near(feet, start.into(), 1e-9);
            }
        });
    }
}
