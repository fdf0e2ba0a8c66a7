//! Frames of, and queries in, a world of 100,000 boxes.

use std::hint::black_box;
use std::ops::ControlFlow;

use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::query::RayCast;
use rectlide::{Aabb, Body, EventKind, Handle, Query, Ray, Scalar, Shape, Touch, World};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde_json::Value;

use crate::all_pairs::hilbert_tree;
use crate::parry;
use crate::race::Race;
use crate::scenes::{Plain, Random, aabbs, edges, obbs, side, uniform, vector};

const COUNT: usize = 100_000;
const QUERIES: usize = 20_000;
/// The frames in a round. The boxes go out and back, so that rounds can follow one another.
const FRAMES: usize = 8;

fn world_of<T: Scalar>(shapes: &[impl Shape<T>]) -> (World<T>, Vec<Handle>) {
    let mut world = World::new();
    let handles = shapes
        .iter()
        .map(|&shape| world.insert(Body::new(shape), ()).unwrap())
        .collect();
    world.optimize();
    (world, handles)
}

fn parry_tree(shapes: &[impl Shape<f32>]) -> Bvh {
    let leaves: Vec<_> = shapes
        .iter()
        .map(|shape| parry::bounds(edges(shape)))
        .collect();
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
}

/// For each frame, where every `stride`th box is. A box moves by up to 0.1 each way in a frame.
fn frames<T: Scalar>(stride: usize) -> Vec<Vec<Aabb<T>>> {
    let mut random = Random(6);
    let moving: Vec<_> = uniform(COUNT)
        .into_iter()
        .step_by(stride)
        .map(|plain| (plain, random.pair(-0.1, 0.1)))
        .collect();
    let frame = |frame: usize| {
        let steps = frame.min(FRAMES - frame) as f32;
        let moved = |&(plain, way): &(Plain, [f32; 2])| {
            Plain {
                center: [0, 1].map(|k| plain.center[k] + way[k] * steps),
                ..plain
            }
            .aabb()
        };
        moving.iter().map(moved).collect()
    };
    (1..=FRAMES).map(frame).collect()
}

/// A runner that plays the frames and adds up what `frame` counts.
fn play<T: Scalar>(
    stride: usize,
    mut frame: impl FnMut(&mut World<T>, &[Handle], &[Aabb<T>]) -> usize,
) -> impl FnMut() -> f64 {
    let ((mut world, handles), frames) = (world_of(&aabbs::<T>(&uniform(COUNT))), frames(stride));
    let handles: Vec<_> = handles.into_iter().step_by(stride).collect();
    move || {
        let each = frames.iter().map(|shapes| {
            world
                .set_shapes(handles.iter().copied().zip(shapes.iter().copied()))
                .unwrap();
            frame(&mut world, &handles, shapes)
        });
        each.sum::<usize>() as f64
    }
}

pub fn frame_all() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        play::<T>(1, |world, _, _| {
            let mut count = 0;
            world.for_each_pair(Touch::Include, |a, b| count += usize::from(a != b));
            count
        })
    }
    let mut in_contact = 0;
    let with_events = play::<f32>(1, move |world, _, _| {
        for event in world.update_contacts(Touch::Include) {
            in_contact += if event.kind == EventKind::Begin {
                1
            } else {
                -1
            };
        }
        in_contact as usize
    });
    let (mut tree, mut workspace, frames) = (
        parry_tree(&aabbs(&uniform(COUNT))),
        BvhWorkspace::default(),
        frames::<f32>(1),
    );
    let theirs = move || {
        let mut count = 0;
        for shapes in &frames {
            for (shape, leaf) in shapes.iter().zip(0..) {
                tree.insert_or_update_partially(parry::bounds(edges(shape)), leaf, 0.0);
            }
            tree.refit(&mut workspace);
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                count += usize::from(a != b)
            });
        }
        count as f64
    };
    Race::new("frame-all", FRAMES, 1e-3)
        .ours("", ours::<f32>())
        .ours("/events", with_events)
        .ours("/f64", ours::<f64>())
        .peer("parry2d 0.31 BVH refit", theirs)
        .run()
}

pub fn frame_few() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        play::<T>(100, |world, _, shapes| {
            let (query, mut count) = (Query::default().with_policy(Touch::Include), 0);
            shapes
                .iter()
                .for_each(|shape| world.for_each_in_region(shape, &query, |_| count += 1));
            count
        })
    }
    let with_events = play::<f32>(100, |world, handles, _| {
        black_box(world.update_contacts(Touch::Include));
        // The others count each box as meeting itself.
        handles
            .iter()
            .map(|&handle| 1 + world.contacts_of(handle).unwrap().count())
            .sum()
    });
    let (mut tree, frames) = (parry_tree(&aabbs(&uniform(COUNT))), frames::<f32>(100));
    let theirs = move || {
        let mut count = 0;
        for shapes in &frames {
            let moved = || shapes.iter().map(|shape| parry::bounds(edges(shape)));
            moved()
                .zip((0..).step_by(100))
                .for_each(|(bounds, leaf)| tree.insert(bounds, leaf));
            moved().for_each(|bounds| count += tree.intersect_aabb(&bounds).count());
        }
        count as f64
    };
    Race::new("frame-few", FRAMES, 1e-2)
        .ours("", ours::<f32>())
        .ours("/events", with_events)
        .ours("/f64", ours::<f64>())
        .peer("parry2d 0.31 BVH in place", theirs)
        .run()
}

fn windows<T: Scalar>() -> Vec<Aabb<T>> {
    let mut random = Random(7);
    (0..QUERIES)
        .map(|_| {
            Plain {
                center: random.pair(0.0, side(COUNT)),
                half: [5.2; 2],
                angle: 0.0,
            }
            .aabb()
        })
        .collect()
}

pub fn region() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        let ((world, handles), windows) = (world_of(&aabbs::<T>(&uniform(COUNT))), windows::<T>());
        let first = handles[0].to_bits();
        move || {
            let (query, mut sum) = (Query::default().with_policy(Touch::Include), 0);
            windows.iter().for_each(|window| {
                world.for_each_in_region(window, &query, |handle| sum += handle.to_bits() - first)
            });
            sum as f64
        }
    }
    let [boxes, windows] =
        [aabbs(&uniform(COUNT)), windows()].map(|all| all.iter().map(edges).collect::<Vec<_>>());
    let (packed, mut stack) = (hilbert_tree(&boxes), Vec::new());
    let by_hilbert_tree = || {
        let mut sum = 0;
        for &[x0, y0, x1, y1] in &windows {
            packed.visit_query_with_stack(
                x0,
                y0,
                x1,
                y1,
                &mut |index: usize| sum += index,
                &mut stack,
            );
        }
        sum as f64
    };
    let entries = boxes.iter().zip(0u32..).map(|(&[x0, y0, x1, y1], index)| {
        GeomWithData::new(Rectangle::from_corners([x0, y0], [x1, y1]), index)
    });
    let tree = RTree::bulk_load(entries.collect());
    let by_rstar = || {
        let mut sum = 0;
        for &[x0, y0, x1, y1] in &windows {
            let _ = tree.locate_in_envelope_intersecting_int(
                AABB::from_corners([x0, y0], [x1, y1]),
                |entry| {
                    sum += u64::from(entry.data);
                    ControlFlow::<()>::Continue(())
                },
            );
        }
        sum as f64
    };
    Race::new("region", QUERIES, 0.0)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer("static_aabb2d_index 2", by_hilbert_tree)
        .peer("rstar 0.14", by_rstar)
        .run()
}

/// Origins, and ways of up to 100 along each axis.
fn rays() -> Vec<[[f32; 2]; 2]> {
    let mut random = Random(8);
    (0..QUERIES)
        .map(|_| [random.pair(0.0, side(COUNT)), random.pair(-100.0, 100.0)])
        .collect()
}

pub fn ray() -> Vec<Value> {
    fn ours<T: Scalar>(moved: bool) -> impl FnMut() -> f64 {
        let shapes = obbs::<T>(&uniform(COUNT));
        let (mut world, handles) = world_of(&shapes);
        if moved {
            world.set_shapes(handles.into_iter().zip(shapes)).unwrap();
        }
        let rays: Vec<_> = rays()
            .iter()
            .map(|&[origin, way]| Ray::new(vector::<T>(origin), vector(way)).unwrap())
            .collect();
        move || {
            rays.iter()
                .filter_map(|ray| black_box(world.raycast(ray, &Query::default())))
                .map(|(_, hit)| hit.fraction.to_f64())
                .sum()
        }
    }
    let (tree, shapes, rays) = (
        parry_tree(&obbs(&uniform(COUNT))),
        parry::placed(&uniform(COUNT)),
        rays(),
    );
    let theirs = || {
        let hits = rays.iter().filter_map(|&[origin, way]| {
            let ray = parry2d::query::Ray::new(origin.into(), way.into());
            let test = |leaf: u32, limit| {
                shapes[leaf as usize].cuboid.cast_ray(
                    &shapes[leaf as usize].pose,
                    &ray,
                    limit,
                    true,
                )
            };
            tree.cast_ray(&ray, 1.0, test)
        });
        hits.map(|(_, fraction)| f64::from(fraction)).sum()
    };
    Race::new("ray", QUERIES, 1e-2)
        .ours("", ours::<f32>(false))
        .ours("/moved", ours::<f32>(true))
        .ours("/f64", ours::<f64>(false))
        .peer("parry2d 0.31 BVH", theirs)
        .run()
}
