//! A level that is read once, with all that a game needs of it: `cargo run --example cave`.
//!
//! The hero runs over a hill, breaks a wall, climbs a ladder and ends on the spikes.

use rectlide::{Body, Figure, MoveOptions, Query, Vec2, World};
use rectlide_formats::{ReadOptions, open_level};

const DT: f64 = 1.0 / 60.0;
/// Pixels and seconds. Tiled's y points down.
const GRAVITY: f64 = 900.0;
const RUN: f64 = 90.0;
const CLIMB: f64 = -60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut read = ReadOptions::default();
    read.solid = vec!["layer=Ground".parse()?];
    read.sensor = vec!["class=ladder".parse()?];
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/cave.tmx");
    let level = open_level(path, &read)?;

    // A body's data is its index in the level.
    let mut world = World::new();
    for index in 0..level.scene.shapes.len() {
        world.insert(level.scene.body(index), index)?;
    }
    let spawn = level.objects.iter().find(|it| it.info.name == "spawn");
    let feet = spawn.ok_or("the level has no spawn point")?.position;
    let figure = Figure::capsule(feet - Vec2::new(0.0, 5.0), feet - Vec2::new(0.0, 17.0), 5.0)?;
    let hero = world.insert(Body::new(figure), usize::MAX)?;

    let mut options = MoveOptions::default();
    options.up = Vec2::new(0.0, -1.0);
    (options.grip, options.snap_distance) = (true, 4.0);

    let (mut velocity, mut coins, mut broken) = (Vec2::ZERO, 0, 0);
    for frame in 0..600 {
        velocity = Vec2::new(RUN, velocity.y + GRAVITY * DT);
        for near in world.in_region(
            &world.body(hero)?.figure(),
            &Query::default().ignoring(hero),
        ) {
            match level.info(*world.data(near)?).class.as_str() {
                "ladder" => velocity.y = CLIMB,
                "coin" => {
                    world.remove(near)?;
                    coins += 1;
                    println!("frame {frame:3}: coin {coins}");
                }
                _ => {}
            }
        }
        let moved = world.move_and_slide(hero, velocity * DT, &options)?;
        velocity = moved.slide(velocity);
        for touched in &moved.touching {
            let index = *world.data(touched.body)?;
            let (info, cells) = (level.info(index), level.cells(index).unwrap_or_default());
            if info.class == "cracked" {
                world.remove(touched.body)?;
                broken += 1;
                println!(
                    "frame {frame:3}: broke the tile at {}, {}",
                    cells.column, cells.row
                );
            } else if let Some(damage) = info.properties["damage"].as_i64() {
                println!("frame {frame:3}: {damage} damage from {}", info.class);
                assert_eq!((coins, broken), (3, 2));
                return Ok(());
            }
        }
    }
    Err("the hero never reached the spikes".into())
}

#[test]
fn runs() {
    main().unwrap();
}
