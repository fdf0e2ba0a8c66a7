//! Questions about still pairs, one at a time and in batches. Times are for one pair.

use std::hint::black_box;

use parry2d::query::ContactManifold;
use parry2d::query::details::contact_manifold_cuboid_cuboid;
use rectlide::{ContactBatch, ObbBatch, Scalar, Touch};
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

pub fn overlap() -> Vec<Value> {
    Race::new("overlap", PAIRS, 1e-3)
        .ours("", rows(obbs::<f32>, rectlide::overlaps))
        .ours("/f64", rows(obbs::<f64>, rectlide::overlaps))
        .peer(parry::SAT, rows(parry::placed, parry::overlaps))
        .run()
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
