//! A body that keeps moving remembers what is around it. A world read from bytes does not.

use rectlide::*;

use crate::random::{Random, vector};

fn moves_equal_those_of_a_fresh_world<T: Scalar>(seed: u64, crowd: usize) {
    let (mut world, mut random) = (World::<T>::new(), Random(seed));
    let start = Aabb::from_center_size(Vec2::ZERO, vector(1.0, 1.0)).unwrap();
    let hero = world.insert(Body::new(start), ()).unwrap();
    let (mut others, mut way, mut met) = (Vec::new(), Vec2::ZERO, 0);
    for _ in 0..800 {
        let center = world.body(hero).unwrap().shape.center();
        let beside = |random: &mut Random| {
            let (at, turn) = (center + random.vector(2.5), random.range(0.0, 3.0));
            Obb::new(at, vector(0.3, 0.1), T::from_f64(turn)).unwrap()
        };
        match random.below(64) {
            _ if others.len() < crowd => {
                let body = Body::new(beside(&mut random)).with_kind(BodyKind::Static);
                others.push(world.insert(body, ()).unwrap());
            }
            0..8 => world
                .remove(others.swap_remove(random.below(crowd)))
                .unwrap(),
            8..24 => (world.set_shape(random.pick(&others), beside(&mut random))).unwrap(),
            24 => (world.set_shapes(others.iter().map(|&it| (it, beside(&mut random))))).unwrap(),
            25 => (0..20).for_each(|_| {
                (world.set_shape(random.pick(&others), beside(&mut random))).unwrap()
            }),
            26 => world.translate(hero, random.vector(3.0)).unwrap(),
            27 => world.optimize(),
            28..32 => way = random.vector(0.27),
            _ => {}
        }
        let mut fresh = World::<T>::from_bytes(&world.to_bytes()).unwrap();
        let options = MoveOptions::default();
        let moved = world.move_and_slide(hero, way, &options).unwrap();
        assert_eq!(moved, fresh.move_and_slide(hero, way, &options).unwrap());
        met += moved.contacts.len();
    }
    assert!(met > 50, "{met}");
}

#[test]
fn what_comes_goes_and_moves_nearby_is_noticed() {
    for (seed, crowd) in [(1, 6), (2, 20), (3, 60)] {
        moves_equal_those_of_a_fresh_world::<f32>(seed, crowd);
        moves_equal_those_of_a_fresh_world::<f64>(seed, crowd);
    }
}
