//! Circles and polygons. Times are for one pair, of which about half collide, or for one search.

use std::f32::consts::TAU;
use std::hint::black_box;

use parry2d::math::Pose;
use parry2d::query::details::{contact_convex_polyhedron_ball, contact_support_map_support_map};
use parry2d::shape::{Ball, ConvexPolygon};
use rectlide::{Figure, Hull, Obb, Outline, Scalar, Vec2, distance};
use serde_json::Value;

use crate::box2d::{self, b2Circle, b2Polygon, b2ShapeCastPairInput, b2ShapeProxy};
use crate::parry;
use crate::race::Race;
use crate::scenes::{Plain, Random, pair_lists, uniform, vector};

const COUNT: usize = 16_384;
/// Box2D also reports pairs within its speculative distance of 0.02, and casts stop a slop short.
const TOLERANCE: f64 = 0.03;

/// A convex polygon in a box, or with no points, the circle of the box's mean half extent.
#[derive(Clone)]
struct Inscribed {
    frame: Plain,
    points: Vec<[f32; 2]>,
}

impl Inscribed {
    fn circle(frame: Plain) -> Self {
        let points = Vec::new();
        Self { frame, points }
    }

    /// From 3 to 8 vertices, unevenly spread on the box's ellipse.
    fn polygon(frame: Plain, random: &mut Random) -> Self {
        let count = random.range(3.0, 9.0).floor().min(8.0);
        let at = |k| {
            let angle = (k as f32 + random.range(0.0, 0.5)) * TAU / count;
            [frame.half[0] * angle.cos(), frame.half[1] * angle.sin()]
        };
        let points = (0..count as usize).map(at).collect();
        Self { frame, points }
    }

    fn radius(&self) -> f32 {
        (self.frame.half[0] + self.frame.half[1]) / 2.0
    }

    fn figure<T: Scalar>(&self) -> Figure<T> {
        let points: Vec<_> = self.points.iter().map(|&at| vector::<T>(at)).collect();
        match points.is_empty() {
            true => Figure::circle(
                vector::<T>(self.frame.center),
                T::from_f64(self.radius().into()),
            ),
            false => Figure::new(
                self.frame.obb::<T>(),
                Outline::Hull(Hull::new(&points).unwrap()),
            ),
        }
        .unwrap()
    }

    fn pose(&self) -> Pose {
        Pose::new(self.frame.center.into(), self.frame.angle)
    }

    fn box2d_polygon(&self) -> b2Polygon {
        let points: Vec<_> = self.points.iter().copied().map(box2d::vector).collect();
        // SAFETY: the count is that of the points, and the hull comes straight from Box2D.
        unsafe {
            box2d::b2MakePolygon(
                &box2d::b2ComputeHull(points.as_ptr(), points.len() as i32),
                0.0,
            )
        }
    }

    fn proxy(&self) -> b2ShapeProxy {
        let point = |k: usize| box2d::vector(self.points.get(k).copied().unwrap_or_default());
        b2ShapeProxy {
            points: std::array::from_fn(point),
            count: self.points.len().max(1) as i32,
            radius: if self.points.is_empty() {
                self.radius()
            } else {
                0.0
            },
        }
    }
}

/// A runner that counts the cases for which `holds` does.
fn count<C, P>(
    cases: &[C],
    convert: impl Fn(&C) -> P,
    holds: impl Fn(&P) -> bool,
) -> impl FnMut() -> f64 {
    let cases: Vec<_> = cases.iter().map(convert).collect();
    move || cases.iter().filter(|case| black_box(holds(case))).count() as f64
}

fn frames() -> impl Iterator<Item = (Plain, Plain)> {
    let [first, second] = pair_lists();
    first.into_iter().zip(second).take(COUNT)
}

pub fn contact_hulls() -> Vec<Value> {
    fn ours<T: Scalar>(cases: &[[Inscribed; 2]]) -> impl FnMut() -> f64 {
        count(
            cases,
            |pair| pair.each_ref().map(Inscribed::figure::<T>),
            |[a, b]| black_box(rectlide::contact(a, b)).is_some(),
        )
    }
    let mut random = Random(6);
    let polygons = |(a, mut b): (Plain, Plain)| {
        // Polygons fill less than their boxes, so they stand nearer.
        b.center = [0, 1].map(|k| a.center[k] + 0.75 * (b.center[k] - a.center[k]));
        [a, b].map(|frame| Inscribed::polygon(frame, &mut random))
    };
    let cases: Vec<_> = frames().map(polygons).collect();
    let points = count(
        &cases,
        |pair| pair.each_ref().map(Inscribed::figure::<f32>),
        |[a, b]| black_box(rectlide::contact_points(a, b)).is_some(),
    );
    let convert = |side: &Inscribed| (side.box2d_polygon(), box2d::transform(&side.frame));
    let box2d = count(
        &cases,
        |pair| pair.each_ref().map(convert),
        |[a, b]| {
            // SAFETY: both pointers are to polygons that Box2D made.
            black_box(unsafe { box2d::b2CollidePolygons(&a.0, &b.0, box2d::relative(&a.1, &b.1)) })
                .pointCount
                > 0
        },
    );
    let convert = |side: &Inscribed| {
        let points = side.points.iter().map(|&at| at.into()).collect();
        (
            ConvexPolygon::from_convex_polyline(points).unwrap(),
            side.pose(),
        )
    };
    let parry = count(
        &cases,
        |pair| pair.each_ref().map(convert),
        |[a, b]| {
            black_box(contact_support_map_support_map(
                &a.1.inv_mul(&b.1),
                &a.0,
                &b.0,
                0.0,
            ))
            .is_some()
        },
    );
    Race::new("contact-hulls", COUNT, TOLERANCE)
        .ours("", ours::<f32>(&cases))
        .ours("/f64", ours::<f64>(&cases))
        .ours("/points", points)
        .peer("Box2D 3.2 b2CollidePolygons", box2d)
        .peer("parry2d 0.31 support maps", parry)
        .run()
}

pub fn contact_round() -> Vec<Value> {
    fn ours<T: Scalar>(cases: &[(Plain, Inscribed)]) -> impl FnMut() -> f64 {
        let convert =
            |(a, b): &(Plain, Inscribed)| -> (Obb<T>, Figure<T>) { (a.obb(), b.figure()) };
        count(cases, convert, |(a, b)| {
            black_box(rectlide::contact(a, b)).is_some()
        })
    }
    let cases: Vec<_> = frames().map(|(a, b)| (a, Inscribed::circle(b))).collect();
    let convert = |(a, b): &(Plain, Inscribed)| {
        let circle = b2Circle {
            center: box2d::vector([0.0; 2]),
            radius: b.radius(),
        };
        (
            box2d::polygon(a),
            circle,
            [a, &b.frame].map(box2d::transform),
        )
    };
    let box2d = count(&cases, convert, |(a, b, [p, q])| {
        // SAFETY: the polygon is Box2D's own, and a circle is plain numbers.
        black_box(unsafe { box2d::b2CollidePolygonAndCircle(a, b, box2d::relative(p, q)) })
            .pointCount
            > 0
    });
    let convert = |(a, b): &(Plain, Inscribed)| {
        (
            parry::placed(&[*a]).remove(0),
            Ball::new(b.radius()),
            b.pose(),
        )
    };
    let parry = count(&cases, convert, |(a, ball, pose)| {
        black_box(contact_convex_polyhedron_ball(
            &a.pose.inv_mul(pose),
            &a.cuboid,
            ball,
            0.0,
        ))
        .is_some()
    });
    Race::new("contact-round", COUNT, TOLERANCE)
        .ours("", ours::<f32>(&cases))
        .ours("/f64", ours::<f64>(&cases))
        .peer("Box2D 3.2 b2CollidePolygonAndCircle", box2d)
        .peer("parry2d 0.31 cuboid and ball", parry)
        .run()
}

pub fn pairs_circles() -> Vec<Value> {
    fn ours<T: Scalar>(circles: &[Inscribed]) -> impl FnMut() -> f64 {
        let figures: Vec<_> = circles.iter().map(Inscribed::figure::<T>).collect();
        move || {
            let mut count = 0u64;
            (rectlide::pairs(&figures).for_each(|i, j| count += u64::from(i != j))).unwrap();
            count as f64
        }
    }
    let circles: Vec<_> = uniform(100_000)
        .into_iter()
        .map(Inscribed::circle)
        .collect();
    let plain: Vec<_> = circles
        .iter()
        .map(|it| (it.frame.center, it.radius()))
        .collect();
    let broccoli = move || {
        let bounded = |&([x, y], r): &([f32; 2], f32)| {
            broccoli::aabb::ManySwappable((broccoli::rect(x - r, x + r, y - r, y + r), [x, y, r]))
        };
        let (mut circles, mut count) = (Vec::from_iter(plain.iter().map(bounded)), 0u64);
        broccoli::Tree::new(&mut circles).find_colliding_pairs(|a, b| {
            let (a, b) = (a.0.1, b.0.1);
            let (x, y, reach) = (a[0] - b[0], a[1] - b[1], a[2] + b[2]);
            count += u64::from(x * x + y * y < reach * reach);
        });
        count as f64
    };
    Race::new("pairs-circles", 1, 1e-3)
        .ours("", ours::<f32>(&circles))
        .ours("/f64", ours::<f64>(&circles))
        .peer("broccoli 6 and a distance test", broccoli)
        .run()
}

/// Each side is a circle or a polygon, by the toss of a coin. B is thrown roughly at A.
pub fn cast_mixed() -> Vec<Value> {
    type Throw = ([Inscribed; 2], [f32; 2]);
    fn ours<T: Scalar>(cases: &[Throw]) -> impl FnMut() -> f64 {
        let convert = |(pair, way): &Throw| {
            (
                pair.each_ref().map(Inscribed::figure::<T>),
                vector::<T>(*way),
            )
        };
        count(cases, convert, |([a, b], way)| {
            black_box(rectlide::cast(a, Vec2::ZERO, b, *way).unwrap()).is_some()
        })
    }
    let mut random = Random(7);
    let throw = || -> Throw {
        let (center, from, aside) = (
            random.pair(-100.0, 100.0),
            random.pair(-6.0, 6.0),
            random.pair(-4.0, 4.0),
        );
        let pair = [center, [0, 1].map(|k| center[k] + from[k])].map(|center| {
            match (random.usual_box(center), random.range(0.0, 1.0) < 0.5) {
                (frame, true) => Inscribed::circle(frame),
                (frame, false) => Inscribed::polygon(frame, &mut random),
            }
        });
        (pair, [0, 1].map(|k| aside[k] - 1.5 * from[k]))
    };
    let apart = |([a, b], _): &Throw| distance(&a.figure::<f64>(), &b.figure()) > 0.05;
    let cases: Vec<_> = std::iter::repeat_with(throw)
        .filter(apart)
        .take(COUNT)
        .collect();
    let convert = |([a, b], way): &Throw| b2ShapeCastPairInput {
        proxyA: a.proxy(),
        proxyB: b.proxy(),
        transform: box2d::relative(&box2d::transform(&a.frame), &box2d::transform(&b.frame)),
        translationB: box2d::unrotate(box2d::rotation(a.frame.angle), *way),
        maxFraction: 1.0,
        canEncroach: false,
    };
    // SAFETY: the input is whole, and its proxies have as many points as they say.
    let theirs = count(&cases, convert, |input| {
        black_box(unsafe { box2d::b2ShapeCast(input) }).hit
    });
    Race::new("cast-mixed", COUNT, TOLERANCE)
        .ours("", ours::<f32>(&cases))
        .ours("/f64", ours::<f64>(&cases))
        .peer("Box2D 3.2 b2ShapeCast", theirs)
        .run()
}
