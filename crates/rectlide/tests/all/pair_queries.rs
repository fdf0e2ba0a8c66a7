use rectlide::*;

use crate::oracle::{self, Outline};
use crate::random::Random;

fn relations_match_the_oracle<T: Scalar>(seed: u64, count: usize) {
    let mut random = Random(seed);
    let mut seen = [0; 3];
    for _ in 0..count {
        let (a, b) = random.awkward_pair::<T>();
        let expected = oracle::relation(a, b);
        seen[expected as usize] += 1;
        assert_eq!(relation(&a, &b), expected, "{a:?} {b:?}");
        assert_eq!(relation(&b, &a), expected, "{b:?} {a:?}");
        assert_eq!(overlaps(&a, &b), expected == Relation::Overlapping);
        assert_eq!(
            distance(&a, &b).to_f64() > 0.0,
            expected == Relation::Separated
        );
        assert_eq!(distance(&a, &b), distance(&b, &a));
        let found = Policy::new(Touch::Include).contact(&a, &b);
        assert_eq!(
            found.map_or(Relation::Separated, |found| found.relation),
            expected
        );
        let deep = found.is_some_and(|found| found.depth.to_f64() > 0.0);
        assert_eq!(deep, expected == Relation::Overlapping);
        assert_eq!(contains(&a, &b), oracle::contains(a, b), "{a:?} {b:?}");
    }
    assert!(seen.iter().all(|&times| times > count / 20), "{seen:?}");
}

#[test]
fn the_relation_is_exact() {
    relations_match_the_oracle::<f64>(1, 4000);
    relations_match_the_oracle::<f32>(2, 4000);
}

#[test]
#[ignore = "long"]
fn soak_the_relation_is_exact() {
    relations_match_the_oracle::<f64>(3, 200_000);
    relations_match_the_oracle::<f32>(4, 200_000);
}

#[test]
fn gaps_below_the_smallest_normal_number_are_seen() {
    let floor = Aabb::new([-1.0, -1.0], [1.0, 0.0]).unwrap();
    let tilted = Obb::new([0.0, 0.0], [1e-200, 0.0], 1e-200).unwrap();
    assert_eq!(relation(&floor, &tilted), Relation::Overlapping);
    let lifted = tilted.translated([0.0, 5e-324]).unwrap();
    assert_eq!(relation(&floor, &lifted), Relation::Separated);
}

#[test]
fn the_translation_vector_separates_and_nothing_shorter_does() {
    let mut random = Random(5);
    for _ in 0..3000 {
        let (a, b) = (random.awkward::<f64>(0.0), random.awkward::<f64>(0.0));
        let Some(found) = contact(&a, &b) else {
            continue;
        };
        assert!((found.normal.length() - 1.0).abs() < 1e-15);
        let out = a
            .translated(found.mtv_for_a() - found.normal * 1e-12)
            .unwrap();
        assert_eq!(relation(&out, &b), Relation::Separated);
        for step in 0..360 {
            let direction = Vec2::from_angle(f64::from(step).to_radians());
            assert!(Outline::of(&a).way_out(&Outline::of(&b), direction) > found.depth - 1e-12);
        }
    }
}

#[test]
fn swapping_flips_the_normal() {
    let mut random = Random(6);
    for _ in 0..5000 {
        let (a, b) = (random.obb::<f64>(2.0), random.obb(2.0).bounds());
        let there = contact(&a, &b).map(|found| (found.depth, found.normal));
        assert_eq!(
            contact(&b, &a).map(|found| (found.depth, -found.normal)),
            there
        );
    }
}

#[test]
fn unrotated_boxes_agree_with_aligned_ones_ties_included() {
    let mut random = Random(7);
    let mut cell = || {
        let [x, y, w, h] = [(); 4].map(|()| random.below(4) as f64);
        Aabb::from_corner_size([x, y], [w, h]).unwrap()
    };
    let policy = Policy::new(Touch::Include);
    for _ in 0..3000 {
        let (a, b) = (cell(), cell());
        let expected = policy.contact(&a, &b);
        assert_eq!(policy.contact(&Obb::from(a), &Obb::from(b)), expected);
        assert_eq!(policy.contact(&a, &Obb::from(b)), expected);
    }
    let square = Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap();
    assert_eq!(
        contact(&square, &square).unwrap().normal,
        Vec2::new(0.0, -1.0)
    );
}

#[test]
fn contact_points_lie_in_both_boxes() {
    let mut random = Random(8);
    for _ in 0..40_000 {
        let (a, b) = random.awkward_pair::<f64>();
        let Some(found) = Policy::new(Touch::Include).contact_points(&a, &b) else {
            continue;
        };
        let slack = 1e-12 + a.center().length() * 1e-15;
        for &point in found.points() {
            let inside = |shape| Outline::of(shape).holds(point, slack);
            assert!(inside(&a) && inside(&b), "{a:?} {b:?} {found:?}");
        }
    }
}

#[test]
fn a_corner_gives_one_point_and_a_flush_edge_two() {
    let floor = Aabb::new([-5.0, -1.0], [5.0, 0.0]).unwrap();
    let diamond = Obb::from_degrees([1.0, 1.4], [2.0, 2.0], 45.0).unwrap();
    let found = contact_points(&floor, &diamond).unwrap();
    assert_eq!(found.points().len(), 1);
    assert!((found.points()[0] - Vec2::new(1.0, 1.4 - 2f64.sqrt())).length() < 1e-12);
    let overhanging = Aabb::new([4.0, 0.0], [7.0, 1.0]).unwrap();
    let found = Policy::new(Touch::Include)
        .contact_points(&floor, &overhanging)
        .unwrap();
    assert_eq!(found.points(), [Vec2::new(5.0, 0.0), Vec2::new(4.0, 0.0)]);
}

#[test]
fn distance_matches_corner_to_edge_search() {
    let mut random = Random(9);
    for _ in 0..5000 {
        let (a, b) = (random.awkward::<f64>(0.0), random.awkward::<f64>(1.0));
        let (found, p, q) = (closest_points(&a, &b), Outline::of(&a), Outline::of(&b));
        assert!(p.holds(found.on_a, 1e-12) && q.holds(found.on_b, 1e-12));
        assert!(((found.on_a - found.on_b).length() - found.distance).abs() < 1e-12);
        if relation(&a, &b) == Relation::Separated {
            let all = (0..4).map(|k| p.edge_distance(q.0[k]).min(q.edge_distance(p.0[k])));
            assert!((all.fold(f64::MAX, f64::min) - found.distance).abs() < 1e-12);
        }
    }
}

#[test]
fn area_matches_dense_sampling() {
    let mut random = Random(10);
    for _ in 0..60 {
        let (a, b) = (random.awkward::<f64>(0.0), random.obb::<f64>(1.0));
        let (outline, [origin, along, _, across]) = (Outline::of(&a), b.corners());
        let at = |k: u32| (f64::from(k) + 0.5) / 150.0;
        let sample =
            |k: u32| origin + (along - origin) * at(k / 150) + (across - origin) * at(k % 150);
        let inside = (0..150 * 150)
            .filter(|&k| outline.holds(sample(k), 0.0))
            .count();
        let whole = b.size().x * b.size().y;
        let polygon = intersection(&a, &b);
        assert!((polygon.area() / whole - inside as f64 / 22500.0).abs() < 0.01);
        assert!((polygon.area() - intersection_area(&b, &a)).abs() < 1e-12);
        assert!(
            polygon
                .vertices()
                .iter()
                .all(|&vertex| outline.holds(vertex, 1e-12))
        );
    }
}

#[test]
fn a_tolerance_is_a_distance_in_every_direction() {
    let policy = Policy::default()
        .with_tolerance(Tolerance::Absolute(0.1))
        .unwrap();
    let a = Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap();
    let at = |x, y| policy.relation(&a, &a.translated([x, y]).unwrap());
    assert_eq!(at(0.89, 0.0), Relation::Overlapping);
    assert_eq!(at(0.91, 0.0), Relation::Touching);
    assert_eq!(at(1.09, 0.0), Relation::Touching);
    assert_eq!(at(1.11, 0.0), Relation::Separated);
    assert_eq!(at(1.06, 1.06), Relation::Touching);
    assert_eq!(at(1.09, 1.09), Relation::Separated);
    assert!(
        Policy::default()
            .with_tolerance(Tolerance::Absolute(-1.0))
            .is_err()
    );
}

#[test]
fn boxes_that_meet_as_typed_touch_under_the_rounding_tolerance() {
    let policy = Policy::default()
        .with_tolerance(Tolerance::Rounding)
        .unwrap();
    let mut random = Random(11);
    for _ in 0..20_000 {
        let reach = random.pick(&[100.0, 1e4, 4e8]);
        let (x, width) = (
            random.range(-reach, reach).round(),
            random.range(1.0, 900.0).round(),
        );
        let shelf = |x: f64| Obb::new([x / 100.0 + width / 200.0, 0.5], [width / 100.0, 1.0], 0.0);
        let (a, b) = (shelf(x).unwrap(), shelf(x + width).unwrap());
        assert_eq!(policy.relation(&a, &b), Relation::Touching, "{x} {width}");
    }
}

#[test]
fn a_clamped_box_is_inside_and_moved_no_further_than_needed() {
    let mut random = Random(12);
    for _ in 0..5000 {
        let outer =
            Obb::from_axis([0.3, 0.1], [5.0, 7.0], random.awkward::<f64>(0.0).axis()).unwrap();
        let shape = random.awkward::<f64>(3.0);
        for outer in [Rect::from(outer), outer.bounds().into()] {
            let moved = clamp_inside(&shape, &outer).unwrap();
            assert!(contains(&outer, &moved));
            let back = moved
                .translated((shape.center() - moved.center()) * 1e-6)
                .unwrap();
            let way = (shape.center() - moved.center()).length();
            assert!(
                way < 1e-14 || !contains(&outer, &back),
                "{shape:?} {outer:?}"
            );
        }
        assert_eq!(clamp_inside(&outer, &shape), None);
    }
}

#[test]
fn a_rebound_conserves_momentum_and_at_full_restitution_energy() {
    let mut random = Random(13);
    for _ in 0..1000 {
        let before = [random.vector(9.0), random.vector(9.0)];
        let normal = Vec2::from_angle(random.range(0.0, 7.0));
        let momentum = |[a, b]: [Vec2; 2]| a + b * 3.0;
        let energy = |[a, b]: [Vec2; 2]| a.dot(a) + 3.0 * b.dot(b);
        let [dead, lively] = [0.0, 1.0].map(|e| rebound(before, normal, [1.0, 1.0 / 3.0], e));
        assert!((momentum(dead) - momentum(before)).length() < 1e-12);
        assert!((momentum(lively) - momentum(before)).length() < 1e-12);
        assert!((energy(lively) - energy(before)).abs() < 1e-10);
        assert!((dead[0] - dead[1]).dot(normal) < 1e-12);
        assert_eq!(rebound(before, normal, [0.0, 0.0], 1.0), before);
    }
}
