//! The library's answers for `test_agreement.py`: FILE DT STEPS GX GY [RULE...].

use rectlide::{Policy, Shape, StepOptions, Touch, World};
use rectlide_formats::{ReadOptions, open_scene};
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, path, dt, steps, x, y, rules @ ..] = &args[..] else {
        return Err("expected FILE DT STEPS GX GY [RULE...]".into());
    };
    let mut reading = ReadOptions::default();
    for rule in rules {
        reading.solid.push(rule.parse()?);
    }
    let scene = open_scene(path, &reading)?;

    let (mut boxes, mut contacts, mut handles) = (Vec::new(), Vec::new(), Vec::new());
    let mut world = World::new();
    for (i, a) in scene.shapes.iter().enumerate() {
        let (center, size) = (a.center(), a.size());
        boxes.push([center.x, center.y, size.x, size.y, a.angle()]);
        for j in i + 1..scene.shapes.len() {
            let hit = Policy::new(Touch::Include).contact(&scene.figure(i), &scene.figure(j));
            contacts.extend(hit.map(|it| (i, j, it.depth, it.normal.x, it.normal.y)));
        }
        handles.push(world.insert(scene.body(i), ())?);
    }

    let mut options = StepOptions::default();
    options.gravity = [x.parse()?, y.parse()?].into();
    for _ in 0..steps.parse::<u32>()? {
        world.step(dt.parse()?, &options)?;
    }
    let mut bodies = Vec::new();
    for handle in handles {
        let body = world.body(handle)?;
        let (at, velocity) = (body.shape.center(), body.velocity);
        bodies.push([at.x, at.y, body.shape.angle(), velocity.x, velocity.y]);
    }
    println!(
        "{}",
        json!({"boxes": boxes, "contacts": contacts, "bodies": bodies})
    );
    Ok(())
}
