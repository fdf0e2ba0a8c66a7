//! The mover's short cut along flat surfaces, against its general path.

use rectlide::*;

use crate::random::{Random, vector};

type Form<T> = fn(Aabb<T>) -> Rect<T>;

/// A room of tiles, in a shuffled order. The short cut leaves kinematic bodies alone.
fn room<T: Scalar>(kind: BodyKind, form: Form<T>, tile: f64, origin: f64) -> World<T> {
    let (mut world, mut random) = (World::new(), Random(1));
    let mut cells: Vec<_> = (0..144).map(|k| [k % 12, k / 12]).collect();
    cells.retain(|cell| cell.contains(&0) || cell.contains(&11) || (cell[1] == 5 && cell[0] > 6));
    while !cells.is_empty() {
        let [x, y] = cells
            .swap_remove(random.below(cells.len()))
            .map(|k| origin + f64::from(k) * tile);
        let shape = Aabb::from_corner_size(vector::<T>(x, y), vector(tile, tile)).unwrap();
        world
            .insert(Body::new(form(shape)).with_kind(kind), ())
            .unwrap();
    }
    world
}

fn both_paths_agree<T: Scalar>(tile: f64, origin: f64, oriented: [bool; 2]) {
    let [tiles, hero] = oriented.map(|is_oriented| -> Form<T> {
        match is_oriented {
            true => |it| Obb::from(it).into(),
            false => Rect::from,
        }
    });
    let mut random = Random(2);
    let start = Aabb::from_corner_size(
        vector::<T>(origin + 3.0 * tile, origin + tile),
        vector(0.75 * tile, 1.3 * tile),
    );
    let [mut short, mut long] =
        [BodyKind::Static, BodyKind::Kinematic].map(|kind| room(kind, tiles, tile, origin));
    let [hero, _] = [&mut short, &mut long]
        .map(|world| world.insert(Body::new(hero(start.unwrap())), ()).unwrap());
    let mut touching = 0;
    for _ in 0..150 {
        let mut options = MoveOptions::default();
        options.up = random.pick(&[
            vector(0.0, 1.0),
            vector(0.0, -1.0),
            vector(1.0, 0.0),
            vector(1.0, 2.0),
            Vec2::ZERO,
        ]);
        options.grip = random.below(2) == 0;
        let mut sometimes = |value: f64| T::from_f64(random.pick(&[0.0, value]));
        (options.step_height, options.snap_distance, options.dt) =
            (sometimes(0.3 * tile), sometimes(0.3 * tile), sometimes(0.1));
        let press = random.pick(&[[0.0, -1.0], [0.0, 1.0], [1.0, 0.0], [-1.0, 0.0]]);
        for _ in 0..40 {
            let (any, force) = (
                random.range(-1.0, 1.0),
                random.pick(&[1e-7, 0.02, 0.5, 1.5]),
            );
            let along = random.pick(&[any, 0.25, -0.25, 0.0]);
            let way = vector::<T>(
                tile * (press[0] * force + press[1] * along),
                tile * (press[1] * force + press[0] * along),
            );
            let [p, q] = [&mut short, &mut long]
                .map(|world| world.move_and_slide(hero, way, &options).unwrap());
            assert_eq!(format!("{p:?}"), format!("{q:?}"), "{way:?} {options:?}");
            touching += usize::from(
                p.contacts
                    .first()
                    .is_some_and(|contact| contact.time == T::default()),
            );
        }
    }
    assert!(touching > 2000, "{touching}");
}

#[test]
fn gliding_gives_the_same_bits_as_sliding() {
    for (tile, origin) in [(1.0, -1.0), (16.0, 4096.0), (0.1, 7.3)] {
        for oriented in [[false, false], [true, false], [true, true]] {
            both_paths_agree::<f32>(tile, origin, oriented);
            both_paths_agree::<f64>(tile, origin, oriented);
        }
    }
}
