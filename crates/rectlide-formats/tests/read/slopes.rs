//! A box and a capsule walk the slopes of other people's games.

use rectlide::{Aabb, Body, Figure, MoveOptions, Outline, Query, Vec2, World};
use rectlide_formats::{Scene, open_level};

use crate::real_data::data;
use crate::solid;

/// The steepest ground, as rise over run.
const STEEPEST: f64 = 1.5;

/// The sides that face up and can be walked, but are not level. Each runs from left to right.
fn slopes(scene: &Scene) -> Vec<[Vec2; 2]> {
    let mut all = Vec::new();
    for index in 0..scene.shapes.len() {
        let corners = Vec::from_iter(scene.figure(index).vertices());
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_slope = |way: Vec2| way.y != 0.0 && way.y.abs() < STEEPEST * way.x;
        all.extend(
            sides
                .map(|(&a, &b)| [a, b])
                .filter(|&[a, b]| is_slope(b - a)),
        );
    }
    all
}

/// Walks from the middle of each open slope past one end, past the other, and back past the first.
/// Returns how many slopes were open, and how many moves left the ground on one.
fn walk(scene: &Scene, size: Vec2, outline: Outline, speed: f64) -> (usize, usize) {
    let mut world = World::new();
    for index in 0..scene.shapes.len() {
        world.insert(scene.body(index), ()).unwrap();
    }
    let mut options = MoveOptions::default();
    (options.up, options.max_slope) = (Vec2::new(0.0, -1.0), STEEPEST.atan());
    (options.grip, options.snap_distance) = (true, 2.0 * speed);
    let at = |center| Figure::new(Aabb::from_center_size(center, size).unwrap(), outline).unwrap();
    let (mut open, mut hops) = (0, 0);
    for [left, right] in slopes(scene) {
        let above = (left + right) * 0.5 - Vec2::new(0.0, 0.5 * size.y + size.x);
        if !world.fits(&at(above), &Query::default()) {
            continue;
        }
        let hero = world.insert(Body::new(at(above)), ()).unwrap();
        let mut last = world
            .move_and_slide(hero, [0.0, 2.0 * size.x], &options)
            .unwrap();
        open += usize::from(last.ground.is_some());
        for (sign, goal) in [(1.0, right.x), (-1.0, left.x), (1.0, right.x)] {
            while last.ground.is_some() && (last.position.x - goal) * sign < size.x {
                let from = last.position;
                last = world
                    .move_and_slide(hero, [sign * speed, 0.25], &options)
                    .unwrap();
                if last.ground.is_none() && left.x < last.position.x && last.position.x < right.x {
                    hops += 1;
                    let offset = last.offset;
                    last = world.move_and_slide(hero, [0.0, size.x], &options).unwrap();
                    last.offset = offset;
                }
                if last.offset.x * sign < 0.1 * speed {
                    // Only a wall, or a lack of headroom, is a reason to stop.
                    let ahead = from + Vec2::new(sign, -STEEPEST) * (0.1 * speed);
                    assert!(
                        !world.fits(&at(ahead), &Query::default().ignoring(hero)),
                        "stalled: {last:?}"
                    );
                    break;
                }
            }
        }
        world.remove(hero).unwrap();
    }
    (open, hops)
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_slopes_are_walked_both_ways_with_no_stall() {
    for (path, rule, width) in [
        ("games/nez/tiledMap.tmx", "layer=main", 12.0),
        ("games/quilly/intro.tmx", "layer=collision", 20.0),
        ("games/quilly/map2.tmx", "layer=collision", 20.0),
        (
            "levels/bevy_ecs_tiled/demo_platformer/demo.tmx",
            "layer=Terrain",
            60.0,
        ),
    ] {
        let scene = open_level(data().join(path), &solid(&[rule]))
            .unwrap()
            .scene;
        for outline in [Outline::Full, Outline::Round] {
            for speed in [0.03, 0.17, 0.6] {
                let (open, hops) = walk(
                    &scene,
                    Vec2::new(width, 1.7 * width),
                    outline,
                    speed * width,
                );
                println!("{path}, {outline:?} at {speed}: {open} slopes, {hops} hops");
                assert!(open >= 2 && hops == 0, "{path}");
            }
        }
    }
}
