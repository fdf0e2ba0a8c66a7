//! Questions about still pairs, one at a time and in batches. Times are for one pair.

use std::hint::black_box;

use parry2d::math::Pose;
use parry2d::query::ContactManifold;
use parry2d::query::details::{
    contact_manifold_cuboid_cuboid, distance_cuboid_cuboid, distance_support_map_support_map,
};
use parry2d::shape::Cuboid;
use rectlide::{ContactBatch, Obb, ObbBatch, Scalar, Touch};
use serde_json::Value;

use crate::race::Race;
use crate::scenes::{PAIRS, Plain, obbs, pair_lists};
use crate::{box2d, parry};

/// A runner that counts the rows for which `collides` holds.
fn rows<B>(
    convert: impl Fn(&[Plain]) -> Vec<B>,
    mut collides: impl FnMut(&B, &B) -> bool,
) -> impl FnMut() -> f64 {
    let [a, b] = pair_lists().map(|list| convert(&list));
    // Each answer is handed over on its own, so that no side's loop is vectorised across pairs.
    move || {
        a.iter()
            .zip(&b)
            .filter(|(a, b)| black_box(collides(a, b)))
            .count() as f64
    }
}

fn parry_contacts() -> impl FnMut() -> f64 {
    rows(parry::placed, |a, b| {
        black_box(parry::contact(a, b)).is_some()
    })
}

/// A runner that adds up a number for each pair, once B stands `spread` times as far from A.
fn spread_rows<B>(
    spread: f32,
    keep: impl Fn(&Obb, &Obb) -> bool,
    convert: impl Fn(&[Plain]) -> Vec<B>,
    value: impl Fn(&B, &B) -> f64,
) -> impl FnMut() -> f64 {
    let [a, b] = pair_lists();
    let pairs = a.into_iter().zip(b).map(|(a, b)| {
        let center = [0, 1].map(|k| a.center[k] + spread * (b.center[k] - a.center[k]));
        (a, Plain { center, ..b })
    });
    let (a, b): (Vec<_>, Vec<_>) = pairs
        .filter(|(a, b)| keep(&a.obb(), &b.obb()))
        .cycle()
        .take(PAIRS)
        .unzip();
    let (a, b) = (convert(&a), convert(&b));
    move || a.iter().zip(&b).map(|(a, b)| black_box(value(a, b))).sum()
}

pub fn distance() -> Vec<Value> {
    let apart = |a: &Obb, b: &Obb| !rectlide::overlaps(a, b);
    let by_parry = |distance: fn(&Pose, &Cuboid, &Cuboid) -> f32| {
        spread_rows(2.0, apart, parry::placed, move |a, b| {
            distance(&a.pose.inv_mul(&b.pose), &a.cuboid, &b.cuboid).into()
        })
    };
    Race::new("distance", PAIRS, 1e-2)
        .ours(
            "",
            spread_rows(2.0, apart, obbs::<f32>, |a, b| {
                rectlide::distance(a, b).into()
            }),
        )
        .ours(
            "/f64",
            spread_rows(2.0, apart, obbs::<f64>, rectlide::distance),
        )
        .peer(
            "parry2d 0.31 cuboid distance",
            by_parry(distance_cuboid_cuboid),
        )
        .peer(
            "parry2d 0.31 support maps",
            by_parry(distance_support_map_support_map),
        )
        .run()
}

/// Few pairs collide, so a peer that exits early mostly does.
fn mostly_separated() -> Vec<Value> {
    fn hits<B>(
        convert: impl Fn(&[Plain]) -> Vec<B>,
        test: impl Fn(&B, &B) -> bool,
    ) -> impl FnMut() -> f64 {
        spread_rows(4.0, |_, _| true, convert, move |a, b| test(a, b).into())
    }
    Race::new("overlap/separated", PAIRS, 1e-3)
        .ours("", hits(obbs::<f32>, rectlide::overlaps))
        .ours("/f64", hits(obbs::<f64>, rectlide::overlaps))
        .peer(parry::SAT, hits(parry::placed, parry::overlaps))
        .run()
}

pub fn overlap() -> Vec<Value> {
    let even = Race::new("overlap", PAIRS, 1e-3)
        .ours("", rows(obbs::<f32>, rectlide::overlaps))
        .ours("/f64", rows(obbs::<f64>, rectlide::overlaps))
        .peer(parry::SAT, rows(parry::placed, parry::overlaps));
    [even.run(), mostly_separated()].concat()
}

pub fn contact() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        rows(obbs::<T>, |a, b| {
            black_box(rectlide::contact(a, b)).is_some()
        })
    }
    let [a, b] = pair_lists();
    let theirs = parry::placed(&a).into_iter().zip(parry::placed(&b));
    for ((a, b), (p, q)) in obbs::<f32>(&a).iter().zip(obbs(&b)).zip(theirs) {
        let depths = [
            rectlide::contact(a, &b).map(|found| found.depth),
            parry::contact(&p, &q).map(|found| found.0),
        ];
        assert!((depths[0].unwrap_or(0.0) - depths[1].unwrap_or(0.0)).abs() < 1e-4);
    }
    Race::new("contact", PAIRS, 1e-3)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer(parry::SAT, parry_contacts())
        .run()
}

pub fn points() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        rows(obbs::<T>, |a, b| {
            black_box(rectlide::contact_points(a, b)).is_some()
        })
    }
    let mut manifold = ContactManifold::<(), ()>::new();
    let parry = rows(parry::placed, move |a, b| {
        manifold.clear();
        contact_manifold_cuboid_cuboid(
            &a.pose.inv_mul(&b.pose),
            &a.cuboid,
            &b.cuboid,
            0.0,
            &mut manifold,
        );
        !black_box(&manifold).points.is_empty()
    });
    let polygons = |scene: &[Plain]| {
        scene
            .iter()
            .map(|plain| (box2d::polygon(plain), box2d::transform(plain)))
            .collect()
    };
    let box2d = rows(polygons, |a, b| {
        // SAFETY: both pointers are to polygons that Box2D made.
        black_box(unsafe { box2d::b2CollidePolygons(&a.0, &b.0, box2d::relative(&a.1, &b.1)) })
            .pointCount
            > 0
    });
    // Box2D also reports pairs within its speculative distance of 0.02.
    Race::new("points", PAIRS, 0.03)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer("parry2d 0.31 cuboid manifold", parry)
        .peer("Box2D 3.2 b2CollidePolygons", box2d)
        .run()
}

fn batches<T: Scalar>() -> [ObbBatch<T>; 2] {
    pair_lists().map(|list| list.iter().map(Plain::obb).collect())
}

pub fn overlap_batch() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        let ([a, b], mut hits) = (batches::<T>(), Vec::new());
        move || {
            a.collides(&b, Touch::Exclude, &mut hits).unwrap();
            f64::from(hits.iter().map(|&hit| u32::from(hit)).sum::<u32>())
        }
    }
    Race::new("overlap-batch", PAIRS, 1e-3)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer(parry::SAT, rows(parry::placed, parry::overlaps))
        .run()
}

pub fn contact_batch() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        let ([a, b], mut contacts, mut count) = (batches::<T>(), ContactBatch::new(), None);
        move || {
            a.contacts(&b, Touch::Exclude, black_box(&mut contacts))
                .unwrap();
            // Reading the answers back is no part of the work, so only the first round does.
            *count.get_or_insert_with(|| contacts.iter().flatten().count() as f64)
        }
    }
    Race::new("contact-batch", PAIRS, 1e-3)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer(parry::SAT, parry_contacts())
        .run()
}
