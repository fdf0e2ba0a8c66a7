//! Times of impact. Times are for one pair; about half of the pairs hit.

use std::hint::black_box;

use parry2d::math::Vector;
use parry2d::query::ShapeCastOptions;
use parry2d::query::details::cast_shapes_support_map_support_map;
use rectlide::{Motion, Scalar, Sweep, SweepOptions, Vec2, distance};
use serde_json::Value;

use crate::box2d::{self, b2ShapeCastPairInput, b2Sweep, b2TOIInput};
use crate::parry;
use crate::race::Race;
use crate::scenes::{Plain, Random, vector};

const COUNT: usize = 16_384;
/// Box2D stops a slop short of contact, turns at an uneven rate, and misses some glancing blows.
const TOLERANCE: f64 = 0.03;

#[derive(Clone, Copy)]
struct Moving {
    plain: Plain,
    way: [f32; 2],
    turn: f32,
}

/// Pairs that start apart. B is thrown roughly at A, which stands still unless they turn.
fn throws(turning: bool) -> Vec<[Moving; 2]> {
    let mut random = Random(5);
    let mut throw = || {
        let (center, from, aside) = (
            random.pair(-100.0, 100.0),
            random.pair(-6.0, 6.0),
            random.pair(-5.0, 5.0),
        );
        let (drift, turns) = if turning {
            (random.pair(-1.0, 1.0), random.pair(-1.0, 1.0))
        } else {
            Default::default()
        };
        let a = Moving {
            plain: random.usual_box(center),
            way: drift,
            turn: turns[0],
        };
        let plain = random.usual_box([0, 1].map(|k| center[k] + from[k]));
        [
            a,
            Moving {
                plain,
                way: [0, 1].map(|k| aside[k] - 1.5 * from[k]),
                turn: turns[1],
            },
        ]
    };
    let apart = |[a, b]: &[Moving; 2]| distance(&a.plain.obb::<f64>(), &b.plain.obb()) > 0.05;
    std::iter::repeat_with(&mut throw)
        .filter(apart)
        .take(COUNT)
        .collect()
}

fn hits<P>(
    turning: bool,
    convert: impl Fn([Moving; 2]) -> P,
    hit: impl Fn(&P) -> bool,
) -> impl FnMut() -> f64 {
    let pairs: Vec<_> = throws(turning).into_iter().map(convert).collect();
    move || pairs.iter().filter(|pair| hit(pair)).count() as f64
}

pub fn cast() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        let convert = |[a, b]: [Moving; 2]| (a.plain.obb::<T>(), b.plain.obb(), vector::<T>(b.way));
        hits(false, convert, |(a, b, way)| {
            black_box(rectlide::cast(a, Vec2::ZERO, b, *way).unwrap()).is_some()
        })
    }
    let convert = |[a, b]: [Moving; 2]| b2ShapeCastPairInput {
        proxyA: box2d::proxy(&a.plain),
        proxyB: box2d::proxy(&b.plain),
        transform: box2d::relative(&box2d::transform(&a.plain), &box2d::transform(&b.plain)),
        translationB: box2d::unrotate(box2d::rotation(a.plain.angle), b.way),
        maxFraction: 1.0,
        canEncroach: false,
    };
    // SAFETY: the input is whole, and its proxies have four points each.
    let theirs = hits(false, convert, |input| {
        black_box(unsafe { box2d::b2ShapeCast(input) }).hit
    });
    let convert = |[a, b]: [Moving; 2]| {
        (
            [a, b].map(|it| parry::placed(&[it.plain]).remove(0)),
            Vector::from(b.way),
        )
    };
    let by_parry = hits(false, convert, |([a, b], way)| {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let (pose, way) = (a.pose.inv_mul(&b.pose), a.pose.rotation.inverse() * *way);
        black_box(cast_shapes_support_map_support_map(
            &pose, way, &a.cuboid, &b.cuboid, options,
        ))
        .is_some()
    });
    Race::new("cast", COUNT, TOLERANCE)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer("Box2D 3.2 b2ShapeCast", theirs)
        .peer("parry2d 0.31 support maps", by_parry)
        .run()
}

pub fn sweep() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        let side = |side: Moving| {
            (
                side.plain.obb::<T>(),
                Motion::new(vector::<T>(side.way), T::from_f64(side.turn.into())).unwrap(),
            )
        };
        hits(
            true,
            move |pair| pair.map(side),
            |[a, b]| {
                black_box(rectlide::sweep(
                    &a.0,
                    &a.1,
                    &b.0,
                    &b.1,
                    &SweepOptions::default(),
                )) != Sweep::Miss
            },
        )
    }
    let path = |Moving { plain, way, turn }| b2Sweep {
        localCenter: box2d::vector([0.0; 2]),
        c1: box2d::vector(plain.center),
        c2: box2d::vector([0, 1].map(|k| plain.center[k] + way[k])),
        q1: box2d::rotation(plain.angle),
        q2: box2d::rotation(plain.angle + turn),
    };
    let convert = |[a, b]: [Moving; 2]| b2TOIInput {
        proxyA: box2d::proxy(&a.plain),
        proxyB: box2d::proxy(&b.plain),
        sweepA: path(a),
        sweepB: path(b),
        maxFraction: 1.0,
    };
    let theirs = hits(true, convert, |input| {
        // SAFETY: the input is whole, and its proxies have four points each.
        black_box(unsafe { box2d::b2TimeOfImpact(input) }).state
            != box2d::b2TOIState_b2_toiStateSeparated
    });
    Race::new("sweep", COUNT, TOLERANCE)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer("Box2D 3.2 b2TimeOfImpact", theirs)
        .run()
}
