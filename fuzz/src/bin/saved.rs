#![no_main]

#[path = "../../../crates/rectlide/tests/all/reseal.rs"]
mod reseal;

use std::sync::LazyLock;

use rectlide::*;

/// A little of everything, in the middle of its fall.
static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    use BodyKind::*;
    let mut world = World::<f32>::new();
    for (kind, k) in [Static, Dynamic, Character, Dynamic, Kinematic, Dynamic]
        .into_iter()
        .zip(0u8..)
    {
        let frame = Obb::new([f32::from(k % 2) * 0.3, f32::from(k)], [1.0; 2], 0.0).unwrap();
        let [p, q, r, _] = frame.corners();
        let figure = match k {
            3 => Figure::new(frame, Outline::Round).unwrap(),
            5 => Figure::polygon(&[p, q, r]).unwrap(),
            _ => frame.bounds().figure(),
        };
        let mut body = Body::new(figure).with_kind(kind).with_velocity([0.0, -0.2]);
        (body.friction, body.restitution, body.omega) = (0.5, f32::from(k % 2), f32::from(k / 4));
        world.insert(body, ()).unwrap();
    }
    (0..5).for_each(|_| step(&mut world));
    world.to_bytes()
});

fn step(world: &mut World<f32>) {
    let mut options = StepOptions::default();
    options.gravity = Vec2::new(0.0, -9.0);
    world.step(0.02, &options).unwrap();
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut world = World::<f32>::from_bytes(&SAVED).unwrap();
    assert!(world.restore(data).is_err() || data.starts_with(b"RECTLIDE"));
    let mut forged = SAVED.clone();
    for &[low, high, byte] in data.as_chunks().0 {
        forged[usize::from(u16::from_le_bytes([low, high])) % SAVED.len()] = byte;
    }
    // Forgeries have to get past the checksum to show anything.
    reseal::reseal(&mut forged);
    if world.restore(&forged).is_ok() {
        (0..3).for_each(|_| step(&mut world));
        world.update_contacts(Touch::Include);
        for handle in world.iter().map(|it| it.0).collect::<Vec<_>>() {
            _ = world.move_and_slide(handle, [0.5, -0.5], &MoveOptions::default());
            world.remove(handle).unwrap();
            step(&mut world);
        }
    }
});
