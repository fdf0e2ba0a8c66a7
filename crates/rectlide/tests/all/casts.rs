use rectlide::*;

use crate::oracle::{self, Outline};
use crate::random::{Random, vector};

/// Often along a face, at a corner, or on the grid.
fn awkward_move<T: Scalar>(random: &mut Random, a: Rect<T>, b: Rect<T>) -> Vec2<T> {
    let (x, y) = (random.range(-4.0, 4.0), random.range(-4.0, 4.0));
    let to_corner = random.pick(&b.corners()) - random.pick(&a.corners());
    let (along, two) = (b.axis() * T::from_f64(x.round()), T::from_f64(2.0));
    random.pick(&[
        vector(x, y),
        vector(x.round(), y.round()),
        along,
        along.perp(),
        to_corner * two,
    ])
}

fn hits_match_the_oracle<T: Scalar>(seed: u64, slack: f64) {
    let mut random = Random(seed);
    for _ in 0..4000 {
        let (a, b) = random.awkward_pair::<T>();
        let shared = random.pick(&[Vec2::ZERO, Vec2::ZERO, vector(0.1, 1.0)]);
        let moves = [awkward_move(&mut random, a, b) + shared, shared];
        let expected = oracle::path_relation(a, b, moves);
        for touch in [Touch::Exclude, Touch::Include] {
            let found = Policy::new(touch).cast(&a, moves[0], &b, moves[1]).unwrap();
            let context = format!("{touch:?} {a:?} {b:?} {moves:?} {found:?}");
            let touches = expected == Relation::Touching && touch == Touch::Include;
            assert_eq!(
                found.is_some(),
                touches || expected == Relation::Overlapping,
                "{context}"
            );
            let Some(hit) = found else { continue };
            assert_eq!(hit.start, contact(&a, &b), "{context}");
            let slack = slack * (10.0 + a.center().length().to_f64());
            let at = |shape: &Rect<T>, by: Vec2<T>| {
                Outline::of(&shape.translated(by * hit.time).unwrap())
            };
            let (p, q) = (at(&a, moves[0]), at(&b, moves[1]));
            assert!(
                hit.start.is_some() || p.depth(&q).abs() <= slack,
                "{context}"
            );
            let point = Vec2::new(hit.point.x.to_f64(), hit.point.y.to_f64());
            assert!(p.holds(point, slack) && q.holds(point, slack), "{context}");
        }
    }
}

#[test]
fn hit_or_miss_is_exact_and_the_boxes_meet_at_the_reported_point() {
    hits_match_the_oracle::<f64>(1, 1e-14);
    hits_match_the_oracle::<f32>(2, 1e-5);
}

#[test]
fn a_flat_wall_stops_a_point() {
    let wall = Aabb::new([1.0, -1.0], [1.0, 1.0]).unwrap();
    let ray = Ray::new([0.0, 0.0], [4.0, 1.0]).unwrap();
    let hit = Policy::new(Touch::Exclude).raycast(&ray, &wall).unwrap();
    assert_eq!(
        (hit.fraction, hit.surface_normal),
        (0.25, Vec2::new(-1.0, 0.0))
    );
    assert!(cast(&wall, [f64::NAN, 0.0], &wall, [0.0, 0.0]).is_err());
}

#[test]
fn a_tolerance_lets_typed_boxes_slide() {
    let policy = Policy::default()
        .with_tolerance(Tolerance::Rounding)
        .unwrap();
    let a = Aabb::from_corner_size([0.1, 0.0], [0.2, 1.0]).unwrap();
    let b = Aabb::from_corner_size([0.3, 2.0], [0.2, 1.0]).unwrap();
    assert!(cast(&a, [0.0, 5.0], &b, [0.0, 0.0]).unwrap().is_some());
    assert!(
        policy
            .cast(&a, [0.0, 5.0], &b, [0.0, 0.0])
            .unwrap()
            .is_none()
    );
}
