//! Saving and restoring a heap in mid-fall, against rapier's snapshot through `serde` and `bincode`.

use std::hint::black_box;

use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};
use rectlide::{Body, BodyKind, StepOptions, World};
use serde_json::{Value, json};

use crate::race::Race;
use crate::scenes::vector;
use crate::stepping::Scene;

const STEPS: usize = 120;
const PEER: &str = "rapier2d 0.36 with bincode";

fn ours(scene: &Scene) -> World<f32> {
    let mut world = World::new();
    let walls = scene
        .walls()
        .map(|it| Body::new(it.obb()).with_kind(BodyKind::Static));
    let boxes =
        (scene.boxes.iter()).map(|(it, velocity)| Body::new(it.obb()).with_velocity(*velocity));
    for body in walls.into_iter().chain(boxes) {
        world.insert(body, ()).unwrap();
    }
    let mut options = StepOptions::default();
    options.gravity = vector([0.0, -9.81]);
    (0..STEPS).for_each(|_| _ = world.step(1.0 / 60.0, &options).unwrap());
    world
}

fn rapier(scene: &Scene) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    for wall in scene.walls() {
        let collider = ColliderBuilder::cuboid(wall.half[0], wall.half[1]).friction(0.0);
        world.insert_collider(collider.translation(wall.center.into()), None);
    }
    for (it, velocity) in &scene.boxes {
        let body = RigidBodyBuilder::dynamic()
            .lock_rotations()
            .linvel(Vector::from(*velocity));
        let collider = ColliderBuilder::cuboid(it.half[0], it.half[1]).friction(0.0);
        world.insert(body.translation(it.center.into()), collider);
    }
    (0..STEPS).for_each(|_| world.step());
    world
}

pub fn snapshot() -> Vec<Value> {
    let scene = Scene::heap([40, 25], false);
    let (world, peer) = (ours(&scene), rapier(&scene));
    let (bytes, peer_bytes) = (world.to_bytes(), bincode::serialize(&peer).unwrap());
    let written = |bytes: Vec<u8>| f64::from(!black_box(bytes).is_empty());
    let mut rows = Race::new("snapshot/save", 1, 0.0)
        .ours("", || written(world.to_bytes()))
        .peer(PEER, || written(bincode::serialize(&peer).unwrap()))
        .run();
    rows[0]["bytes"] = json!([bytes.len(), peer_bytes.len()]);
    let mut used = world.clone();
    let opening = Race::new("snapshot", 1, 0.0)
        .ours("/open", || {
            World::<f32>::from_bytes(&bytes).unwrap().len() as f64
        })
        .ours("/restore", || {
            used.restore(&bytes).map(|()| used.len() as f64).unwrap()
        })
        .peer(PEER, || {
            bincode::deserialize::<PhysicsWorld>(&peer_bytes)
                .unwrap()
                .colliders
                .len() as f64
        });
    rows.extend(opening.run());
    rows
}
