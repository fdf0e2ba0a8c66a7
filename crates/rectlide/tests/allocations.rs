//! A steady frame allocates nothing, and memory does not creep.

use rectlide::*;

fn scatter(k: usize, frame: usize) -> Obb {
    let phase = k as f64 + frame as f64 * std::f64::consts::TAU / 50.0;
    let center = [
        (k % 40) as f64 * 2.0 + 3.0 * phase.sin(),
        (k / 40) as f64 * 2.0 + 3.0 * phase.cos(),
    ];
    Obb::new(center, [1.5, 1.0], phase).unwrap()
}

#[test]
fn a_world_that_is_moved_by_hand_settles_in_its_memory() {
    let mut world = World::new();
    let mut handles: Vec<_> = (0..1000)
        .map(|k| world.insert(Body::new(scatter(k, 0)), k).unwrap())
        .collect();
    let mut run = |frames: std::ops::Range<usize>| {
        for frame in frames {
            if frame % 10 == 0 {
                world
                    .set_shapes(
                        handles
                            .iter()
                            .enumerate()
                            .map(|(k, &handle)| (handle, scatter(k, frame))),
                    )
                    .unwrap();
            }
            for k in (frame % 50..1000).step_by(50) {
                world.remove(handles[k]).unwrap();
                handles[k] = world.insert(Body::new(scatter(k, frame)), k).unwrap();
                world
                    .set_shape(handles[999 - k], scatter(999 - k, frame))
                    .unwrap();
            }
            world.update_contacts(Touch::Exclude);
            world.for_each_in_region(&scatter(500, frame), &Query::default(), |_| ());
        }
    };
    assert!(allocation_counter::measure(|| run(0..200)).count_total > 0);
    assert_eq!(allocation_counter::measure(|| run(200..600)).count_total, 0);
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut world = World::new();
    let floor = Body::new(Aabb::new([-1e3, -1.0], [1e3, 0.0]).unwrap()).with_kind(BodyKind::Static);
    world.insert(floor, ()).unwrap();
    for k in 0..200 {
        let shape =
            Aabb::from_corner_size([f64::from(k / 5) * 3.0, f64::from(k % 5) * 1.2], [1.0, 1.0])
                .unwrap();
        let kind = if k < 20 {
            BodyKind::Character
        } else {
            BodyKind::Dynamic
        };
        world
            .insert(
                Body::new(shape).with_kind(kind).with_velocity([2.0, 0.0]),
                (),
            )
            .unwrap();
    }
    let mut options = StepOptions::default();
    options.gravity = Vec2::new(0.0, -9.81);
    let mut run =
        || (0..150).for_each(|_| assert_eq!(world.step(0.02, &options).unwrap().held_back, 0));
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
