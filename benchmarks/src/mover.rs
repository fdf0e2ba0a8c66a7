//! A character that walks and jumps among 10,000 tiles. Times are for one move.

use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::{ColliderBuilder, Cuboid, PhysicsWorld, Pose, Vector};
use rectlide::{Body, BodyKind, MoveOptions, Scalar, Shape, World};
use serde_json::Value;

use crate::race::Race;
use crate::scenes::{Plain, Random, vector};

const MOVES: usize = 4000;
const HERO: Plain = Plain {
    center: [50.0, 121.21],
    half: [0.4, 0.7],
    angle: 0.0,
};

/// 50 floors of 200 tiles.
fn tiles() -> impl Iterator<Item = Plain> {
    (0..10_000).map(|k| Plain {
        center: [(k % 200) as f32, (k / 200 * 6) as f32],
        half: [0.5; 2],
        angle: 0.0,
    })
}

/// The same floors as ramps of up to 25°, level stretches and bumps, with a wall at either end.
fn terrain() -> Vec<Plain> {
    let (mut random, mut slabs) = (Random(14), Vec::new());
    for floor in (0..50).map(|k| k as f32 * 6.0 + 0.5) {
        let mut y = floor;
        for k in 0..200 {
            let is_level = k % 4 < 2 || (48..52).contains(&k);
            let to = match k {
                44..48 => y + (floor - y) / (48 - k) as f32,
                _ if is_level => y,
                _ => (y + random.range(-0.45, 0.45)).clamp(floor - 0.8, floor + 0.8),
            };
            let angle = (to - y).atan();
            let bump = if k % 16 == 5 { 0.15 } else { 0.0 };
            slabs.push(Plain {
                center: [
                    k as f32 + 0.25 * angle.sin(),
                    (y + to) / 2.0 - 0.25 * angle.cos() + bump,
                ],
                half: [0.5 / angle.cos(), 0.25],
                angle,
            });
            y = to;
        }
        slabs.extend([45.0, 140.0].map(|x| Plain {
            center: [x, floor + 1.5],
            half: [0.5, 2.5],
            angle: 0.0,
        }));
    }
    slabs
}

/// Walks there and back with gravity on, jumping for a third of the time. `step` makes one move
/// and returns its offset. The answer is the distance walked.
fn play(mut step: impl FnMut([f32; 2]) -> [f32; 2]) -> f64 {
    let walk = |k: usize| {
        let phase = (k % 100) as f32;
        let rise = if phase < 34.0 {
            (16.0 - phase) * 0.01
        } else {
            -0.02
        };
        f64::from(step([if k % 2000 < 1000 { 0.1 } else { -0.1 }, rise])[0].abs())
    };
    (0..MOVES).map(walk).sum()
}

/// `reach` is how high it steps, and how far it snaps.
fn ours<T: Scalar, S: Shape<T>>(
    solids: &[Plain],
    shape: fn(&Plain) -> S,
    reach: f32,
) -> impl FnMut() -> f64 {
    let mut world = World::<T>::new();
    for solid in solids {
        let body = Body::new(shape(solid)).with_kind(BodyKind::Static);
        world.insert(body, ()).unwrap();
    }
    world.optimize();
    let hero = world.insert(Body::new(HERO.aabb()), ()).unwrap();
    let mut options = MoveOptions::default();
    (options.step_height, options.snap_distance) =
        (T::from_f64(reach.into()), T::from_f64(reach.into()));
    move || {
        world.set_shape(hero, HERO.aabb()).unwrap();
        play(|way| {
            let moved = world.move_and_slide(hero, vector::<T>(way), &options);
            let moved = std::hint::black_box(moved.unwrap());
            [moved.offset.x, moved.offset.y].map(|length| length.to_f64() as f32)
        })
    }
}

fn rapier(solids: &[Plain], reach: f32) -> impl FnMut() -> f64 {
    let mut world = PhysicsWorld::new();
    for solid in solids {
        let collider = ColliderBuilder::cuboid(solid.half[0], solid.half[1]);
        world.insert_collider(
            collider
                .translation(solid.center.into())
                .rotation(solid.angle),
            None,
        );
    }
    world.step();
    let reach = (reach > 0.0).then_some(CharacterLength::Absolute(reach));
    let controller = KinematicCharacterController {
        snap_to_ground: reach,
        autostep: reach.map(|max_height| CharacterAutostep {
            max_height,
            min_width: CharacterLength::Absolute(0.05),
            include_dynamic_bodies: false,
        }),
        ..Default::default()
    };
    move || {
        let (shape, queries) = (Cuboid::new(HERO.half.into()), world.query_pipeline());
        let mut at = Vector::from(HERO.center);
        play(|way| {
            let pose = Pose::from_translation(at);
            let moved =
                controller.move_shape(1.0 / 60.0, &queries, &shape, &pose, way.into(), |_| ());
            at += moved.translation;
            moved.translation.into()
        })
    }
}

pub fn walk() -> Vec<Value> {
    const PEER: &str = "rapier2d 0.36 character controller";
    let (tiles, terrain): (Vec<_>, _) = (tiles().collect(), terrain());
    // The peer walks about a tenth less far, which its rows show.
    let mut rows = Race::new("mover", MOVES, 0.15)
        .ours("", ours(&tiles, Plain::aabb::<f32>, 0.0))
        .ours("/f64", ours(&tiles, Plain::aabb::<f64>, 0.0))
        .ours("/oriented", ours(&tiles, Plain::obb::<f32>, 0.0))
        .peer(PEER, rapier(&tiles, 0.0))
        .run();
    let uneven = Race::new("mover/terrain", MOVES, 0.15)
        .ours("", ours(&terrain, Plain::obb::<f32>, 0.3))
        .ours("/f64", ours(&terrain, Plain::obb::<f64>, 0.3))
        .peer(PEER, rapier(&terrain, 0.3));
    rows.extend(uneven.run());
    rows
}
