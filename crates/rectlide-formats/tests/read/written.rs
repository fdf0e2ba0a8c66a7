//! Scenes that a program makes: they read back whole, or are refused.

use rectlide::{Aabb, Body, BodyKind, Face, Figure, Layers, Obb, Outline, StepOptions, World};
use rectlide_formats::{ReadOptions, Scene, write_scene};

use crate::read;

fn unit() -> Body {
    Body::new(Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap())
}

fn named(ids: &[&str]) -> Scene {
    let mut scene = Scene::default();
    ids.iter().for_each(|id| scene.add(id, unit()).unwrap());
    scene
}

fn read_back(scene: &Scene) -> [Scene; 2] {
    ["s.csv", "S.JSON"].map(|name| {
        let text = write_scene(name, scene).unwrap();
        let found = read(&[(name, &text)], &ReadOptions::default()).unwrap();
        assert_eq!(found.warnings, [""; 0]);
        found
    })
}

/// Every field differs among these, and the steps leave no round numbers.
fn fallen() -> World {
    use BodyKind::*;
    let mut world = World::new();
    for k in 0..60u32 {
        let (x, y) = (f64::from(k % 10) * 1.234, f64::from(k / 10) * 1.1);
        let figure = match k % 5 {
            0 => Aabb::new([x, y], [x + 0.7, y + 0.3]).map(Figure::from),
            1 => Obb::from_degrees([x, y], [0.9, 0.4], x * 100.0).map(Figure::from),
            2 => Figure::circle([x, y], 0.45),
            3 => Figure::capsule([x, y], [x + 0.3, y + 0.1], 0.2),
            _ => Figure::polygon(&[[x, y], [x + 0.7, y + 0.1], [x + 0.1, y + 0.6]]),
        };
        let mut body = Body::new(figure.unwrap()).with_velocity([x - 5.0, 0.1]);
        body.kind = [Static, Dynamic, Kinematic, Character][k as usize % 4];
        (body.omega, body.mass, body.friction) = (y / 3.0, 1.0 + x, y / 7.0);
        (body.restitution, body.gravity_scale) = (x / 20.0, 1.0 - y / 3.0);
        (body.sensor, body.one_way) = (k % 7 == 0, (k % 9 == 0).then_some(Face::MaxY));
        body.layers = Layers {
            layer: 1 << (k % 32),
            mask: !k,
        };
        world.insert(body, ()).unwrap();
    }
    let mut options = StepOptions::default();
    options.gravity.y = -9.8;
    (0..5).for_each(|_| _ = world.step(0.02, &options).unwrap());
    world
}

#[test]
fn the_bodies_of_a_world_read_back_unrounded() {
    let (world, mut scene) = (fallen(), Scene::default());
    for (number, (_, body, ())) in world.iter().enumerate() {
        scene.add(&format!("b{number}"), body).unwrap();
    }
    for found in read_back(&scene) {
        assert_eq!(found.shapes.len(), 60);
        for (index, (_, body, ())) in world.iter().enumerate() {
            // A hull may come back with another origin, so it is its corners that are compared.
            let mut back = found.body(index);
            assert!(back.figure().vertices().eq(body.figure().vertices()));
            if let (Outline::Hull(_), Outline::Hull(_)) = (back.outline, body.outline) {
                back.outline = body.outline;
            }
            assert_eq!(back, body);
        }
    }
}

#[test]
fn any_id_and_the_pieces_of_a_shape_read_back() {
    let ids = ["#1", "=1+1", "a,\"b\";c", "é\n字", "hill", "hill", "007"];
    for found in read_back(&named(&ids)) {
        assert!(found.ids.iter().eq(ids));
        assert_eq!(found.pieces(4), 4..6);
    }
    assert!(read_back(&named(&[])).iter().all(|it| it.shapes.is_empty()));
}

#[test]
fn an_odd_id_reads_back_or_is_refused() {
    let marks = [
        "", "a", "1", "'", "=", "-", "@", "\"", "#", ";", ",", " ", "\t", "\r", "\n", "\0",
        "\u{a0}", "\u{feff}", "total", "id", "(m)", "null", "\\u{a}",
    ];
    let mut written = 0;
    for k in (0..marks.len().pow(3)).step_by(13) {
        let id = [0, 1, 2].map(|place| marks[k / marks.len().pow(place) % marks.len()]);
        let id = id.concat();
        // The first row and the last are the ones that a reader may take for something else.
        let ids = if k % 2 == 0 { [&id, "z"] } else { ["z", &id] };
        if write_scene("s.csv", &named(&ids)).is_ok() {
            written += 1;
            for found in read_back(&named(&ids)) {
                assert_eq!(Vec::from_iter(found.ids.iter()), ids);
            }
        }
    }
    assert!(written > 350, "{written}");
}

#[test]
fn what_would_not_read_back_is_refused() {
    let cause = |name, ids: &[&str]| write_scene(name, &named(ids)).unwrap_err().to_string();
    assert!(cause("s.txt", &["a"]).ends_with(".csv or .json"));
    assert!(cause("s.csv", &["a", "b", "a"]).contains("two shapes have this id"));
    assert!(cause("s.csv", &[""]).contains("expected some text"));
    assert!(cause("s.json", &["a "]).contains("no space"));
    let mut scene = Scene::default();
    let error = scene.add("a", unit().with_velocity([f64::NAN, 0.0]));
    assert!(
        error
            .unwrap_err()
            .to_string()
            .starts_with("velocity is NaN")
    );
    assert!(scene.shapes.is_empty());
}

#[test]
fn another_programs_gravity_scale_draws_a_warning() {
    let text = "x,y,w,h,gravity_scale\n0,0,1,1,low\n2,0,1,1,-0.5";
    let scene = read(&[("s.csv", text)], &ReadOptions::default()).unwrap();
    assert_eq!([0, 1].map(|it| scene.body(it).gravity_scale), [1.0, -0.5]);
    assert_eq!(scene.warnings.len(), 1);
}
