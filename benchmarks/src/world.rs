//! Filling a large world, and queries in it.

use std::hint::black_box;
use std::ops::ControlFlow;

use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::RayCast;
use rectlide::{Aabb, Body, Handle, Query, Ray, Scalar, Shape, Touch, World};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde_json::Value;

use crate::all_pairs::hilbert_tree;
use crate::parry::{self, Placed};
use crate::race::Race;
use crate::scenes::{Plain, Random, aabbs, edges, obbs, side, uniform, vector};

const COUNT: usize = 100_000;
const QUERIES: usize = 20_000;
/// The bodies of a world that is filled one by one.
pub const INSERTED: usize = 50_000;
const BVH: &str = "parry2d 0.31 BVH";

pub fn filled<T: Scalar>(shapes: &[impl Shape<T>]) -> (World<T>, Vec<Handle>) {
    let mut world = World::new();
    let handles = shapes
        .iter()
        .map(|&shape| world.insert(Body::new(shape), ()).unwrap())
        .collect();
    (world, handles)
}

fn parry_filled(shapes: &[impl Shape<f32>]) -> Bvh {
    let mut tree = Bvh::new();
    for (shape, leaf) in shapes.iter().zip(0..) {
        tree.insert(parry::bounds(edges(shape)), leaf);
    }
    tree
}

pub fn parry_tree(shapes: &[impl Shape<f32>]) -> Bvh {
    let leaves: Vec<_> = shapes
        .iter()
        .map(|shape| parry::bounds(edges(shape)))
        .collect();
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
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
        let ((mut world, handles), windows) =
            (filled(&aabbs::<T>(&uniform(COUNT))), windows::<T>());
        world.optimize();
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

/// Rays that start outside every box, with ways of up to 100 along each axis.
fn rays(scene: &[Plain], side: f32) -> Vec<[[f32; 2]; 2]> {
    let (mut random, (world, _)) = (Random(8), filled(&obbs::<f32>(scene)));
    std::iter::repeat_with(|| [random.pair(0.0, side), random.pair(-100.0, 100.0)])
        .filter(|[origin, _]| world.at_point(*origin, &Query::default()).is_empty())
        .take(QUERIES)
        .collect()
}

/// The first hits, in a uniform scene whose centres are `spread` times as far apart.
fn race_rays(name: &str, spread: f32, optimized: bool) -> Vec<Value> {
    fn ours<T: Scalar>(
        scene: &[Plain],
        rays: &[[[f32; 2]; 2]],
        optimized: bool,
    ) -> impl FnMut() -> f64 + use<T> {
        let (mut world, _) = filled(&obbs::<T>(scene));
        if optimized {
            world.optimize();
        }
        let rays: Vec<_> = rays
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
    let mut scene = uniform(INSERTED);
    for plain in &mut scene {
        plain.center = plain.center.map(|it| it * spread);
    }
    let (boxes, shapes) = (obbs(&scene), parry::placed(&scene));
    let tree = if optimized {
        parry_tree(&boxes)
    } else {
        parry_filled(&boxes)
    };
    let rays = rays(&scene, spread * side(INSERTED));
    let theirs = || {
        let hits = rays.iter().filter_map(|&[origin, way]| {
            let ray = parry2d::query::Ray::new(origin.into(), way.into());
            tree.cast_ray(&ray, 1.0, |leaf, limit| {
                let Placed { pose, cuboid } = &shapes[leaf as usize];
                cuboid.cast_ray(pose, &ray, limit, true)
            })
        });
        hits.map(|(_, fraction)| f64::from(fraction)).sum()
    };
    Race::new(name, QUERIES, 1e-2)
        .ours("", ours::<f32>(&scene, &rays, optimized))
        .ours("/f64", ours::<f64>(&scene, &rays, optimized))
        .peer(BVH, theirs)
        .run()
}

pub fn ray() -> Vec<Value> {
    [
        race_rays("ray", 1.0, false),
        race_rays("ray/far", 5.0, false),
        race_rays("ray/optimized", 1.0, true),
    ]
    .concat()
}

pub fn insert() -> Vec<Value> {
    let scene = uniform(INSERTED);
    let (narrow, wide) = (obbs::<f32>(&scene), obbs::<f64>(&scene));
    Race::new("insert", INSERTED, 0.0)
        .ours("", || filled(&narrow).0.len() as f64)
        .ours("/f64", || filled(&wide).0.len() as f64)
        .peer(BVH, || parry_filled(&narrow).leaf_count().into())
        .run()
}
