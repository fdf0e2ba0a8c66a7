//! Round and polygonal bodies, on ground with seams.

use super::*;

fn walkers() -> [Figure; 3] {
    let frame = |height: f64| Aabb::new([0.0, 0.0], [1.0, height]).unwrap();
    [
        (1.0, Outline::Round),
        (2.0, Outline::Round),
        (2.0, Outline::Full),
    ]
    .map(|(height, outline)| Figure::new(frame(height), outline).unwrap())
}

/// Level from -4 to 4, and then hills up to 60.
fn skyline() -> Vec<Vec2> {
    let heights = [
        0.0, 0.0, 0.0, 1.5, 2.0, 2.0, 0.3, -1.0, 1.0, 1.1, 3.0, 0.5, 0.5, 0.5, 2.0, 0.0, 0.0,
    ];
    (heights.into_iter().zip(-1..))
        .map(|(y, k)| Vec2::new(4.0 * f64::from(k), y))
        .collect()
}

fn tiles() -> Vec<Figure> {
    let tile = |k| {
        Aabb::from_corner_size([0.3 * f64::from(k), -0.3], [0.3; 2])
            .unwrap()
            .figure()
    };
    (-10..200).map(tile).collect()
}

fn triangles(top: &[Vec2]) -> Vec<Figure> {
    let below = |it: Vec2| Vec2::new(it.x, -5.0);
    let halves = |it: &[Vec2]| {
        [
            [it[0], it[1], below(it[0])],
            [below(it[0]), it[1], below(it[1])],
        ]
    };
    top.windows(2)
        .flat_map(halves)
        .map(|it| Figure::polygon(&it).unwrap())
        .collect()
}

/// The ground, with teeth below it so that the cuts reach the top.
fn pieces(top: &[Vec2]) -> Vec<Figure> {
    let teeth = (-2..=30)
        .rev()
        .map(|k| Vec2::new(2.0 * f64::from(k), -3.0 - f64::from(k & 1)));
    let pieces = split_polygon(&top.iter().copied().chain(teeth).collect::<Vec<_>>()).unwrap();
    assert!(pieces.len() > 10);
    pieces
}

fn level_of(ground: &[Figure]) -> Level {
    let mut level = Level::new(PLAIN);
    for &figure in ground {
        let body = Body::new(figure).with_kind(BodyKind::Static);
        level.world.insert(body, ()).unwrap();
    }
    level
}

#[test]
fn characters_cross_tiles_hills_and_cuts_at_full_speed_on_the_ground() {
    for ground in [tiles(), triangles(&skyline()), pieces(&skyline())] {
        for (walker, speed) in walkers().into_iter().flat_map(|it| [(it, 4.0), (it, 30.0)]) {
            let mut level = level_of(&ground);
            level.options.character.snap_distance = 0.8;
            let hero = level.add(Body::new(walker).with_kind(BodyKind::Character));
            for speed in [speed, -speed] {
                for _ in 0..(56.0 / (f64::abs(speed) * DT)) as usize {
                    let from = level.feet(hero);
                    let gone = level.hold_stick(hero, speed, 1)[0] - from;
                    let is_steady = (gone.x / (speed * DT) - 1.0).abs() < 1e-3;
                    assert!(
                        is_steady && level.last_move(hero).ground.is_some(),
                        "{walker:?} went {gone:?} from {from:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn dynamic_bodies_slide_over_seams_and_cuts() {
    let level_top: Vec<_> = skyline().iter().map(|it| Vec2::new(it.x, 0.0)).collect();
    for ground in [tiles(), triangles(&level_top), pieces(&level_top)] {
        for walker in walkers() {
            let mut level = level_of(&ground);
            let slider = level.add(Body::new(walker).with_velocity([25.0, 0.0]));
            for _ in 0..120 {
                level.step();
                assert_near(level.velocity(slider), [25.0, 0.0], 1e-6);
            }
            assert_near(level.feet(slider), [50.5, 0.0], 1e-6);
        }
    }
}

#[test]
fn balls_with_restitution_one_keep_their_energy() {
    let (mut level, mut random) = (Level::new(PLAIN), crate::random::Random(3));
    level.options.gravity = Vec2::ZERO;
    for degrees in [0.0, 72.0, 144.0, 216.0, 288.0f64] {
        let center = Vec2::from_angle(degrees.to_radians()) * 9.0;
        level.solid(turned(center.into(), [0.1, 14.0], degrees));
    }
    for k in 0..36 {
        let center = [k % 6, k / 6].map(|at| f64::from(at) * 2.0 - 5.0);
        let mut ball = Body::new(Figure::circle(center, random.range(0.2, 0.9)).unwrap());
        (ball.velocity, ball.restitution, ball.mass) =
            (random.vector(20.0), 1.0, random.range(1.0, 5.0));
        level.add(ball);
    }
    let energy = |level: &Level| -> f64 {
        level
            .world
            .iter()
            .map(|(_, it, ())| it.mass * it.velocity.dot(it.velocity))
            .sum()
    };
    let start = energy(&level);
    level.run(1000);
    assert!(level.count(EventKind::Begin) > 2000);
    assert!(
        (energy(&level) / start - 1.0).abs() < 1e-9,
        "{}",
        energy(&level) / start
    );
}

#[test]
fn a_capsule_stays_on_the_ground_on_its_way_into_a_pit() {
    let slope = Figure::polygon(&[[0.0, 16.0], [0.0, 0.0], [16.0, 0.0]]).unwrap();
    let mut level = level_of(&[slope, rect([16.0, 0.0], [32.0, 16.0]).figure()]);
    (
        level.options.character.snap_distance,
        level.options.character.max_slope,
    ) = (4.0, 1.0);
    let frame = Aabb::from_center_size([8.0, 21.0], [12.0, 20.4]).unwrap();
    let hero = level.add(Body::new(Figure::new(frame, Outline::Round).unwrap()));
    for x in [0.0, 2.04, 2.04] {
        assert!(
            level
                .nudge(hero, [x, if x == 0.0 { -1.0 } else { -0.25 }])
                .ground
                .is_some()
        );
    }
}

#[test]
fn bodies_that_lean_on_one_another_do_not_chatter() {
    let valley = [
        [0.0, 0.0],
        [20.0, 0.0],
        [16.0, 4.0],
        [12.0, 1.5],
        [7.0, 1.0],
        [3.0, 3.0],
        [0.0, 6.0],
    ];
    let mut level = level_of(&split_polygon(&valley).unwrap());
    level.options.gravity.y = -9.8;
    level.add(Body::new(Figure::circle([4.0, 6.0], 0.8).unwrap()).with_velocity([1.0, -5.0]));
    let mut pill = turned([13.0, 3.0], [3.5, 1.4], 20.0);
    pill.outline = Outline::Round;
    level.add(pill);
    level.add(turned([8.6, 2.1], [1.6, 1.6], 0.0));
    level.run(240);
    assert!(level.events.len() < 50, "{}", level.events.len());
}

#[test]
fn a_lifted_triangle_is_crushed_only_at_the_ceiling() {
    for detection in [Detection::Continuous, Detection::Swept] {
        let mut level = Level::new(Variant { detection, ..PLAIN });
        level.solid(rect([-9.0, 3.0], [9.0, 4.0]));
        level.platform(rect([-9.0, -1.0], [9.0, 0.0]), [0.0, 1.0]);
        // It is 1 tall, and lies wholly below the centre of its frame.
        let hull = Hull::new(&[[-1.0, -2.0], [1.0, -2.0], [0.0, -1.0]]).unwrap();
        let frame = Obb::new([0.0, 2.0], [2.0, 4.0], 0.0).unwrap();
        level.add(Body::new(Figure::new(frame, Outline::Hull(hull)).unwrap()));
        level.run(119);
        assert_eq!(level.count(EventKind::Crushed), 0, "{detection:?}");
        level.run(2);
        assert!(level.count(EventKind::Crushed) > 0, "{detection:?}");
    }
}
