//! For `test_saved.py`: SEED FILE. Saves a world in mid-play, and prints what becomes of it.

use rectlide::{Aabb, Body, BodyKind, Figure, Obb, StepOptions, World};
use rectlide_formats::{Scene, write_scene};

#[path = "../../crates/rectlide/tests/all/random.rs"]
#[expect(dead_code, reason = "it is shared with the library's tests")]
mod random;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f64 = 1.0 / 60.0;

fn any_body(random: &mut random::Random) -> Result<Body> {
    use BodyKind::{Character, Dynamic, Kinematic};
    let (x, y) = (random.range(-5.0, 5.0), random.range(0.5, 4.0));
    let figure = match random.below(4) {
        0 => Aabb::new([x, y], [x + 0.7, y + 0.9])?.into(),
        1 => Obb::from_degrees([x, y], [1.1, 0.4], random.range(0.0, 360.0))?.into(),
        2 => Figure::circle([x, y], 0.4)?,
        _ => Figure::polygon(&[[x, y], [x + 0.8, y + 0.1], [x + 0.2, y + 0.7]])?,
    };
    let mut body = Body::new(figure).with_velocity(random.vector(1.0));
    body.kind = random.pick(&[Dynamic, Dynamic, Dynamic, Character, Kinematic]);
    (body.friction, body.restitution) = (random.unit(), random.pick(&[0.0, 0.4]));
    (body.sensor, body.gravity_scale) = (random.below(4) == 0, random.pick(&[1.0, 0.7]));
    Ok(body)
}

fn main() -> Result<()> {
    let [_, seed, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("expected SEED FILE".into());
    };
    let (mut world, mut random) = (World::new(), random::Random(seed.parse()?));
    let mut options = StepOptions::default();
    options.gravity = [0.3, -9.8].into();
    let floor = Body::new(Aabb::new([-20.0, -1.0], [20.0, 0.0])?);
    world.insert(floor.with_kind(BodyKind::Static), ())?;
    for step in 0..60 + random.below(120) {
        if step < 24 || random.below(10) == 0 {
            world.insert(any_body(&mut random)?, ())?;
        } else if random.below(10) == 0 {
            world.remove(random.pick(&world.handles()[1..]))?;
        }
        world.step(DT, &options)?;
    }
    std::fs::write(path, world.to_bytes())?;

    // The other languages do the same from here, with the file.
    let mut ball = None;
    for step in 0..60 {
        if step % 20 == 10 {
            ball.map(|old| world.remove(old)).transpose()?;
            ball = Some(world.insert(Body::new(Figure::circle([0.0, 2.0], 0.5)?), ())?);
        }
        world.step(DT, &options)?;
        println!("{:016x} {}", world.checksum(), world.events().len());
    }
    let mut scene = Scene::default();
    for (handle, id) in world.handles().into_iter().zip(1..) {
        scene.add(&id.to_string(), world.body(handle)?)?;
    }
    print!("{}", write_scene("end.csv", &scene)?);
    Ok(())
}
