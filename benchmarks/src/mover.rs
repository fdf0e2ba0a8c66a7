//! A character that walks and jumps among 10,000 tiles. Times are for one move.

use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::{ColliderBuilder, Cuboid, PhysicsWorld, Pose, Vector};
use rectlide::{Body, BodyKind, MoveOptions, Scalar, Shape, World};
use serde_json::Value;

use crate::race::Race;
use crate::scenes::{Plain, vector};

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

pub fn walk() -> Vec<Value> {
    fn ours<T: Scalar, S: Shape<T>>(shape: fn(&Plain) -> S) -> impl FnMut() -> f64 {
        let mut world = World::<T>::new();
        for tile in tiles() {
            world
                .insert(Body::new(shape(&tile)).with_kind(BodyKind::Static), ())
                .unwrap();
        }
        world.optimize();
        let (hero, options) = (
            world.insert(Body::new(HERO.aabb()), ()).unwrap(),
            MoveOptions::default(),
        );
        move || {
            play(|way| {
                let moved = std::hint::black_box(
                    world
                        .move_and_slide(hero, vector::<T>(way), &options)
                        .unwrap(),
                );
                [moved.offset.x, moved.offset.y].map(|length| length.to_f64() as f32)
            })
        }
    }
    let mut world = PhysicsWorld::new();
    for tile in tiles() {
        world.insert_collider(
            ColliderBuilder::cuboid(0.5, 0.5).translation(tile.center.into()),
            None,
        );
    }
    world.step();
    // Like ours by default, it neither steps up nor snaps.
    let controller = KinematicCharacterController {
        snap_to_ground: None,
        ..Default::default()
    };
    let (shape, queries) = (Cuboid::new(HERO.half.into()), world.query_pipeline());
    let theirs = || {
        let mut at = Vector::from(HERO.center);
        play(|way| {
            let moved = controller.move_shape(
                1.0 / 60.0,
                &queries,
                &shape,
                &Pose::from_translation(at),
                way.into(),
                |_| (),
            );
            at += moved.translation;
            moved.translation.into()
        })
    };
    // The peer walks about a tenth less far, which its row shows.
    Race::new("mover", MOVES, 0.15)
        .ours("", ours(Plain::aabb::<f32>))
        // Oriented tiles, like slopes, get no short cut.
        .ours("/oriented", ours(Plain::obb::<f32>))
        .ours("/f64", ours(Plain::aabb::<f64>))
        .peer("rapier2d 0.36 character controller", theirs)
        .run()
}
