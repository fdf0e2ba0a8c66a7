//! The mover's short cuts, against its general path.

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

/// Level slabs and slopes whose ends meet to within rounding, with a low bump and a shallow dip.
/// `place` turns or mirrors it.
fn hills<T: Scalar>(kind: BodyKind, height: f64, place: fn([f64; 2]) -> [f64; 2]) -> World<T> {
    let (mut world, mut random, mut y) = (World::new(), Random(3), height);
    for k in 0..60 {
        let rise: f64 = random.pick(&[0.0, 0.0, 0.0, 1e-5, 0.01, 0.3, 0.45]);
        let rise = if y > height { -rise } else { rise };
        let lift = random.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, -2e-3, -1e-5, 0.1]);
        let length = rise.hypot(1.0);
        let [x, y_center] = place([
            f64::from(k) + 0.25 * rise / length,
            y + rise / 2.0 - 0.25 / length + lift,
        ]);
        let [along_x, along_y] = place([1.0, rise]);
        let shape = Obb::from_axis(
            vector::<T>(x, y_center),
            vector(length, 0.5),
            vector(along_x, along_y),
        );
        (world.insert(Body::new(shape.unwrap()).with_kind(kind), ())).unwrap();
        y += rise;
    }
    world
}

fn both_paths_agree_on_hills<T: Scalar>(height: f64, place: fn([f64; 2]) -> [f64; 2]) {
    let placed = |x: f64, y: f64| vector::<T>(place([x, y])[0], place([x, y])[1]);
    let [mut short, mut long] =
        [BodyKind::Static, BodyKind::Kinematic].map(|kind| hills::<T>(kind, height, place));
    let (mut random, mut on_corners) = (Random(4), 0);
    for _ in 0..60 {
        let [width, tall] = place([random.pick(&[0.25, 0.8, 2.5]), 1.4]).map(f64::abs);
        let size = vector(width, tall);
        let start = Aabb::from_center_size(placed(random.range(8.0, 52.0), height + 2.0), size);
        let [hero, _] =
            [&mut short, &mut long].map(|it| it.insert(Body::new(start.unwrap()), ()).unwrap());
        let mut options = MoveOptions::default();
        (options.up, options.grip) = (placed(0.0, 1.0), random.below(2) == 0);
        let mut sometimes = |value: f64| T::from_f64(random.pick(&[0.0, value]));
        (options.step_height, options.snap_distance, options.dt) =
            (sometimes(0.3), sometimes(0.3), sometimes(0.1));
        let pace = random.pick(&[0.1, -0.1, 0.125, -0.013]);
        for _ in 0..50 {
            let way = placed(pace, random.pick(&[-1e-3, -0.02, -0.5, -0.5, -0.5, 0.01]));
            let [p, q] = [&mut short, &mut long]
                .map(|world| world.move_and_slide(hero, way, &options).unwrap());
            assert_eq!(format!("{p:?}"), format!("{q:?}"), "{way:?} {options:?}");
            let is_corner = |it: &Touching<T>| it.length == T::ZERO && it.normal == -options.up;
            on_corners += usize::from(p.touching.iter().any(is_corner));
        }
        short.remove(hero).unwrap();
        long.remove(hero).unwrap();
    }
    assert!(on_corners > 300, "{on_corners}");
}

#[test]
fn gliding_over_the_corners_of_slopes_gives_the_same_bits_as_sliding() {
    let places: [fn([f64; 2]) -> [f64; 2]; 3] = [|it| it, |[x, y]| [x, -y], |[x, y]| [y, x]];
    for place in places {
        for height in [0.0, 3.3, 120.5] {
            both_paths_agree_on_hills::<f32>(height, place);
            both_paths_agree_on_hills::<f64>(height, place);
        }
    }
}

#[test]
fn a_long_move_climbs_and_rounds_what_it_meets_far_from_its_start() {
    let end = |solids: &[[f32; 4]], way: [f32; 2], options: &MoveOptions<f32>| {
        let mut world = World::<f32>::new();
        for &[x, y, width, height] in solids {
            let solid = Body::new(Aabb::from_corner_size([x, y], [width, height]).unwrap());
            world.insert(solid.with_kind(BodyKind::Static), ()).unwrap();
        }
        let hero = Body::new(Aabb::new([-0.5, 0.0], [0.5, 1.0]).unwrap());
        let hero = world.insert(hero, ()).unwrap();
        let end = world.move_and_slide(hero, way, options).unwrap().position;
        [end.x, end.y].map(|it| (it * 100.0).round() / 100.0)
    };
    let mut options = MoveOptions::default();
    options.step_height = 0.3;
    let mut floor = Vec::from_iter((-1..103).map(|x| [x as f32, -1.0, 1.0, 1.0]));
    floor.push([100.0, 0.0, 3.0, 0.2]);
    assert_eq!(end(&floor, [101.0, 0.0], &options), [101.0, 0.7]);

    (options.up, options.corner_correction) = (Vec2::ZERO, 0.2);
    assert_eq!(
        end(&[[20.0, 0.9, 1.0, 5.0]], [30.0, 0.0], &options),
        [30.0, 0.4]
    );
}
