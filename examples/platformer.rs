//! A character that runs through a Tiled level: `cargo run --example platformer`.
//!
//! It crouches under a beam, pushes a crate up a ramp, and takes a lift with it.

use rectlide::{Aabb, Body, BodyKind, Face, Shape, StepOptions, Vec2, World};
use rectlide_formats::{ReadOptions, open_scene};

const DT: f64 = 1.0 / 60.0;
/// Pixels and seconds. Tiled's y points down.
const GRAVITY: f64 = 900.0;
const RUN: f64 = 90.0;
const JUMP: f64 = -260.0;
const STANDING: [f64; 2] = [10.0, 22.5];
const CROUCHING: [f64; 2] = [10.0, 12.0];
const LEDGE: f64 = 128.0;

/// What a player would press.
struct Input {
    crouch: bool,
    jump: bool,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut read = ReadOptions::default();
    read.solid = vec!["layer=Solid".parse()?];
    let level = open_scene(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/level.tmx"),
        &read,
    )?;

    let mut world = World::new();
    for index in 0..level.shapes.len() {
        world.insert(level.body(index), level.ids.get(index))?;
    }
    let body = |kind, corner: [f64; 2], size: [f64; 2]| {
        Aabb::from_corner_size(corner, size).map(|shape| Body::new(shape).with_kind(kind))
    };
    world.insert(body(BodyKind::Static, [64.0, 160.0], [48.0, 18.0])?, "beam")?;
    let lift = world.insert(
        body(BodyKind::Kinematic, [400.0, 144.0], [48.0, 16.0])?,
        "lift",
    )?;
    let mut cargo = body(BodyKind::Dynamic, [140.0, 180.0], [12.0, 12.0])?;
    cargo.friction = 0.8;
    let cargo = world.insert(cargo, "crate")?;
    let hero = world.insert(body(BodyKind::Character, [27.0, 169.5], STANDING)?, "hero")?;

    let mut options = StepOptions::default();
    options.gravity = Vec2::new(0.0, GRAVITY);
    options.character.grip = true;
    options.character.step_height = 4.0;
    options.character.snap_distance = 4.0;
    options.character.push_mass = 1.0;

    for frame in 0..420 {
        let input = Input {
            crouch: frame < 40,
            jump: frame == 400,
        };

        // Standing up waits by itself until there is room. With y down, the feet are `MaxY`.
        world.resize(
            hero,
            if input.crouch { CROUCHING } else { STANDING },
            Face::MaxY,
        )?;
        let last = world.last_move(hero)?;
        let (ground, wall) = (last.and_then(|it| it.ground), last.and_then(|it| it.wall));
        let is_on_lift = last.is_some_and(|it| it.touching.iter().any(|it| it.body == lift));
        world.edit(hero, |body| {
            body.velocity.x = RUN;
            if let Some(ground) = ground.filter(|_| input.jump) {
                body.velocity.y = JUMP + ground.velocity.y;
            }
        })?;

        let is_loaded =
            is_on_lift && wall.is_some() && world.body(cargo)?.shape.bounds().max().x >= 447.9;
        world.edit(lift, |body| {
            let left = (LEDGE - body.shape.bounds().min().y) / DT;
            body.velocity.y = if is_loaded { left.max(-30.0) } else { 0.0 };
        })?;

        world.step(DT, &options)?;

        if frame % 30 == 0 {
            let shape = world.body(hero)?.shape;
            let (Vec2 { x, y }, height) = (shape.center(), shape.size().y);
            let on = ground.map_or(Ok(&"nothing"), |it| world.data(it.body))?;
            println!("frame {frame:3}: ({x:5.1}, {y:5.1}), {height:4.1} tall, on {on}");
        }
    }
    let cargo = world.body(cargo)?.shape.center();
    assert!(
        (cargo - Vec2::new(490.0, LEDGE - 6.0)).length() < 1e-6,
        "the crate is on the ledge"
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
