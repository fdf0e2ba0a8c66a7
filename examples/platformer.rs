//! A character that runs through a Tiled level: `cargo run --example platformer`.

use rectlide::{Aabb, Body, MoveOptions, Vec2, World};
use rectlide_formats::{ReadOptions, open_scene};

const DT: f64 = 1.0 / 60.0;
/// Pixels and seconds. Tiled's y points down.
const GRAVITY: f64 = 900.0;
const RUN: f64 = 90.0;
const JUMP: f64 = -260.0;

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
    let hero = world.insert(
        Body::new(Aabb::from_center_size([32.0, 160.0], [10.0, 22.5])?),
        "hero",
    )?;

    let mut options = MoveOptions::default();
    options.up = Vec2::new(0.0, -1.0);
    options.grip = true;
    options.step_height = 4.0;
    options.snap_distance = 4.0;

    let (mut velocity, mut position) = (Vec2::new(RUN, 0.0), Vec2::ZERO);
    for frame in 0..200 {
        velocity.y += GRAVITY * DT;
        let moved = world.move_and_slide(hero, velocity * DT, &options)?;
        if moved.ground.is_some() {
            velocity.y = if moved.wall.is_some() { JUMP } else { 0.0 };
        } else if moved.ceiling.is_some() {
            velocity.y = velocity.y.max(0.0);
        }
        position = moved.position;
        if frame % 20 == 0 {
            let on = moved
                .ground
                .map_or(Ok(&"nothing"), |ground| world.data(ground.body))?;
            println!(
                "frame {frame:3}: ({:5.1}, {:5.1}) on {on}",
                position.x, position.y
            );
        }
    }
    assert!(
        position.x > 288.0 && position.y < 144.0,
        "the hero is up the ramp"
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
