//! Questions about still figures of every mix, against big integers and plain geometry.

use std::f64::consts::{PI, TAU};

use rectlide::*;

use crate::figure_oracle::{self as oracle, KINDS, Kind, Plain, mix, wide};
use crate::random::Random;

fn check_exact_answers<T: Scalar>(seed: u64, cases: usize) {
    let (mut random, mut seen) = (Random(seed), [[0; 3]; 25]);
    let mut contained = 0;
    for case in 0..cases {
        let [a, b] = random.awkward_figures::<T>(mix(case));
        let (expected, about) = (
            oracle::relation(&a, &b),
            format!("case {case}: {a:?}\n{b:?}"),
        );
        seen[case % 25][expected as usize] += 1;
        assert_eq!(
            [relation(&a, &b), relation(&b, &a)],
            [expected; 2],
            "{about}"
        );
        let found = Policy::new(Touch::Include).contact(&a, &b);
        assert_eq!(
            found.map_or(Relation::Separated, |it| it.relation),
            expected,
            "{about}"
        );
        assert_eq!(
            found.is_some_and(|it| it.depth > T::default()),
            overlaps(&a, &b),
            "{about}"
        );
        assert!(
            found.is_none_or(|it| (wide(it.normal).length() - 1.0).abs() < 1e-6),
            "{about}"
        );
        assert_eq!(
            distance(&a, &b) > T::default(),
            expected == Relation::Separated,
            "{about}"
        );
        assert!((0.0..=1.0).contains(&iou(&a, &b).to_f64()), "{about}");
        assert!(contains(&a, &a), "{about}");

        // Pushed against the boundary from inside, as far as floats can tell.
        let (mut inner, mut step) = (
            b.translated(a.center() - b.center()).unwrap(),
            random.vector::<T>(4.0),
        );
        for _ in 0..if contains(&a, &inner) { 56 } else { 0 } {
            let next = inner.translated(step).unwrap();
            (inner, step) = (
                if contains(&a, &next) { next } else { inner },
                step * T::from_f64(0.5),
            );
        }
        for inner in [
            b,
            inner,
            inner.translated(random.vector::<T>(1e-15)).unwrap(),
        ] {
            assert_eq!(
                contains(&a, &inner),
                oracle::contains(&a, &inner),
                "{a:?}\n{inner:?}"
            );
            contained += usize::from(contains(&a, &inner));
        }
    }
    assert!(
        seen.as_flattened().iter().all(|&count| count > 0),
        "{seen:?}"
    );
    assert!(contained > cases / 50);
}

#[test]
fn the_relation_and_containment_agree_with_big_integers() {
    check_exact_answers::<f64>(1, 7_500);
    check_exact_answers::<f32>(2, 7_500);
}

#[test]
#[ignore = "long"]
fn soak_figures_agree_with_big_integers() {
    check_exact_answers::<f64>(3, 250_000);
    check_exact_answers::<f32>(4, 250_000);
}

#[test]
fn tangent_figures_touch_and_one_step_away_do_not() {
    for far in [0.0, 1e6, 2f64.powi(45)] {
        let at = |x: f64, y: f64| [far + x, y - far];
        let ball = Figure::circle(at(0.0, 0.0), 5.0).unwrap();
        let tangents = [
            Figure::circle(at(6.0, 8.0), 5.0),
            Figure::segment(at(7.0, 1.0), at(-1.0, 7.0)),
            Figure::polygon(&[at(3.0, 4.0), at(9.0, 4.0), at(4.0, 9.0)]),
            Figure::capsule(at(7.0, -3.0), at(7.0, 4.0), 2.0),
            Aabb::new(at(4.0, 3.0), at(9.0, 9.0)).map(Figure::from),
        ];
        for other in tangents.map(Result::unwrap) {
            let with_radius =
                |radius| relation(&Figure::circle(ball.center(), radius).unwrap(), &other);
            let found = [5f64.next_down(), 5.0, 5f64.next_up()].map(with_radius);
            assert_eq!(
                found,
                [
                    Relation::Separated,
                    Relation::Touching,
                    Relation::Overlapping
                ]
            );
        }
    }
}

fn check_measures<T: Scalar>(seed: u64, cases: usize, awkward: bool, close: f64) {
    let mut random = Random(seed);
    for case in 0..cases {
        let mut make = |kind| match awkward {
            true => random.awkward_figure::<T>(kind, 0.0),
            false => random.figure(kind, 2.0),
        };
        let [a, b] = mix(case).map(&mut make);
        let (p, q, about) = (
            Plain::of(&a),
            Plain::of(&b),
            format!("case {case}: {a:?}\n{b:?}"),
        );
        let (gap, nearest) = (p.gap(&q), closest_points(&a, &b));
        assert!(
            (nearest.distance.to_f64() - gap.max(0.0)).abs() < close,
            "{about}"
        );
        let (on_a, on_b) = (wide(nearest.on_a), wide(nearest.on_b));
        assert!(
            ((on_a - on_b).length() - gap.max(0.0)).abs() < close,
            "{about}"
        );
        assert!(
            p.gap_to(on_a) < close && q.gap_to(on_b) < close,
            "{about}\n{nearest:?}"
        );
        let Some(found) = Policy::new(Touch::Include).contact_points(&a, &b) else {
            continue;
        };
        let (depth, normal) = (found.contact.depth.to_f64(), wide(found.contact.normal));
        assert!((depth + gap).abs() < close, "{about}");
        assert!((p.way_out(&q, normal) - depth).abs() < close, "{about}");
        let least_way = (0..90).map(|k| p.way_out(&q, Vec2::from_angle(f64::from(k) * TAU / 90.0)));
        assert!(
            least_way.fold(f64::MAX, f64::min) > depth - close,
            "{about}"
        );
        let moved = b
            .translated(found.contact.normal * T::from_f64(depth + close))
            .unwrap();
        assert_eq!(relation(&a, &moved), Relation::Separated, "{about}");
        for &point in found.points() {
            assert!(
                p.gap_to(wide(point)).max(q.gap_to(wide(point))) < close,
                "{about}\n{found:?}"
            );
        }
        let shallowest = figure_axes(&a, &b)
            .map(|axis| axis.depth.to_f64())
            .fold(f64::MAX, f64::min);
        assert!((shallowest - depth).abs() < close, "{about}");
    }
}

#[test]
fn the_translation_separates_nothing_shorter_does_and_points_lie_in_both() {
    check_measures::<f64>(5, 10_000, false, 1e-12);
    check_measures::<f64>(6, 10_000, true, 1e-12);
    check_measures::<f32>(7, 5_000, false, 1e-5);
}

#[test]
#[ignore = "long"]
fn soak_figures_have_their_measures() {
    check_measures::<f64>(8, 500_000, false, 1e-12);
    check_measures::<f64>(9, 500_000, true, 1e-12);
}

#[test]
fn a_polygon_that_is_a_rectangle_answers_as_the_box_does() {
    let mut random = Random(10);
    let near = |a: Vec2, b: Vec2| (a - b).length() < 1e-12;
    for case in 0..10_000 {
        // On a grid, depths tie and faces are flush.
        let on_grid = |random: &mut Random| {
            let mut whole = |count| random.below(count) as f64;
            Obb::new([whole(4), whole(4)], [1.0 + whole(4), 1.0 + whole(4)], 0.0).unwrap()
        };
        let [a, b] = [(); 2].map(|()| {
            if case % 2 == 0 {
                on_grid(&mut random)
            } else {
                random.obb(2.0)
            }
        });
        let as_polygon = |obb: Obb| {
            let upright = Obb::new([0.0, 0.0], obb.size(), 0.0).unwrap();
            Figure::new(obb, Outline::Hull(Hull::new(&upright.corners()).unwrap())).unwrap()
        };
        let (p, q) = (
            as_polygon(a),
            if case % 4 < 2 {
                as_polygon(b)
            } else {
                b.into()
            },
        );
        let (policy, about) = (Policy::new(Touch::Include), format!("{a:?}\n{b:?}"));
        assert_eq!(relation(&p, &q), relation(&a, &b));
        assert_eq!(contains(&p, &q), contains(&a, &b));
        assert!((distance(&p, &q) - distance(&a, &b)).abs() < 1e-12);
        assert!((iou(&p, &q) - iou(&a, &b)).abs() < 1e-12);
        if let (Some(ours), Some(boxes)) =
            (policy.contact_points(&p, &q), policy.contact_points(&a, &b))
        {
            assert!(
                near(ours.contact.mtv_for_a(), boxes.contact.mtv_for_a()),
                "{about}"
            );
            assert!(near(ours.contact.normal, boxes.contact.normal), "{about}");
            // Where one reaches through the other, either may choose among the common points.
            if boxes.contact.depth < 0.1 {
                assert_eq!(ours.points().len(), boxes.points().len(), "{about}");
                assert!(
                    ours.points()
                        .iter()
                        .all(|&it| boxes.points().iter().any(|&other| near(it, other))),
                    "{about}"
                );
            }
            continue;
        }
        let way = if case % 2 == 0 {
            on_grid(&mut random).center() * 2.0 - Vec2::new(3.0, 3.0)
        } else {
            random.vector(6.0)
        };
        let (ours, boxes) = (
            cast(&p, way, &q, Vec2::ZERO).unwrap(),
            cast(&a, way, &b, Vec2::ZERO).unwrap(),
        );
        assert_eq!(ours.is_some(), boxes.is_some());
        if let (Some(ours), Some(boxes)) = (ours, boxes) {
            assert!(
                near(ours.normal, boxes.normal) && near(ours.point, boxes.point),
                "{about}\n{ours:?}\n{boxes:?}"
            );
            let times = |hit: Impact| Vec2::new(hit.time, hit.exit.unwrap_or(2.0));
            assert!(near(times(ours), times(boxes)), "{about}");
        }
    }
}

#[test]
fn a_capsule_lying_on_a_floor_has_two_points_and_a_ball_one() {
    let floor = Figure::polygon(&[[0.0, 0.0], [10.0, 0.0], [5.0, -3.0]]).unwrap();
    let lying = Figure::capsule([7.0, 0.75], [12.0, 0.75], 1.0).unwrap();
    let found = contact_points(&floor, &lying).unwrap();
    assert_eq!(found.contact.mtv_for_b(), Vec2::new(0.0, 0.25));
    assert_eq!(found.points(), [Vec2::new(10.0, 0.0), Vec2::new(7.0, 0.0)]);
    let ball = Figure::circle([3.0, 0.75], 1.0).unwrap();
    assert_eq!(
        contact_points(&ball, &floor).unwrap().points(),
        [Vec2::new(3.0, 0.0)]
    );
}

#[test]
fn a_tolerance_is_a_true_distance() {
    let mut random = Random(11);
    let policy = Policy::new(Touch::Exclude)
        .with_tolerance(Tolerance::Absolute(0.25))
        .unwrap();
    for case in 0..5_000 {
        let [a, b] = mix(case).map(|kind| random.figure::<f64>(kind, 2.0));
        let expected = match Plain::of(&a).gap(&Plain::of(&b)) {
            ..-0.25 => Relation::Overlapping,
            0.25.. => Relation::Separated,
            _ => Relation::Touching,
        };
        assert_eq!(policy.relation(&a, &b), expected, "{a:?}\n{b:?}");
        assert_eq!(
            policy.contact(&a, &b).is_some(),
            expected == Relation::Overlapping
        );
    }
    let [a, b] = [0.1, 0.4].map(|x| Figure::circle([x, 0.0], 0.15).unwrap());
    let as_typed = Policy::new(Touch::Exclude)
        .with_tolerance(Tolerance::Rounding)
        .unwrap();
    assert_eq!(
        (relation(&a, &b), as_typed.relation(&a, &b)),
        (Relation::Separated, Relation::Touching)
    );
    let larger = Figure::circle(a.center(), 0.35).unwrap();
    assert!(policy.contains(&a, &larger) && !as_typed.contains(&a, &larger));
}

/// The range of y in which an upright line is inside a figure.
fn chord(figure: &Plain, x: f64) -> (f64, f64) {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for (k, &from) in figure.vertices.iter().enumerate() {
        let rise = (figure.radius.powi(2) - (x - from.x).powi(2)).sqrt();
        let edge = figure.vertices[(k + 1) % figure.vertices.len()] - from;
        let start = from - edge.perp() * (figure.radius / edge.length());
        let share = (x - start.x) / edge.x;
        let on_edge = if (0.0..=1.0).contains(&share) {
            start.y + edge.y * share
        } else {
            f64::NAN
        };
        for y in [from.y - rise, from.y + rise, on_edge] {
            (low, high) = (low.min(y), high.max(y));
        }
    }
    (low, high)
}

#[test]
fn the_common_area_agrees_with_thin_slices() {
    let mut random = Random(12);
    for case in 0..1_500 {
        let [a, b] = mix(case).map(|kind| match case % 3 {
            0 => random.figure::<f64>(kind, 1.0),
            _ => random.awkward_figure(kind, 0.0),
        });
        // Turned, so that no side is upright.
        let [p, q] = [a, b].map(|figure| Plain::of(&figure).moved(Vec2::ZERO, 0.4, Vec2::ZERO));
        let slice = |k: i32| {
            let [first, second] = [&p, &q].map(|side| chord(side, f64::from(k) * 0.002));
            (first.1.min(second.1) - first.0.max(second.0)).max(0.0) * 0.002
        };
        let (found, expected) = (
            intersection_area(&a, &b),
            (-3_000..3_000).map(slice).sum::<f64>(),
        );
        assert!(
            (found - expected).abs() < 5e-4,
            "{found} {expected}\n{a:?}\n{b:?}"
        );
        assert!(
            (found - intersection_area(&b, &a)).abs() < 1e-12,
            "{a:?}\n{b:?}"
        );
    }
    let circle = |x| Figure::circle([4e6 + x, 5e5], 1.0).unwrap();
    let lens = 2.0 * PI / 3.0 - 0.75f64.sqrt();
    assert!((intersection_area(&circle(0.0), &circle(1.0)) - lens).abs() < 1e-14);
    assert!((iou(&circle(0.0), &circle(0.0).frame()) - PI / 4.0).abs() < 1e-14);
    for kind in KINDS {
        let figure = random.figure::<f64>(kind, 1e6);
        assert_eq!(iou(&figure, &figure), f64::from(kind != Kind::Segment));
    }
}

#[test]
fn bounds_hold_the_figure_exactly_and_are_tight() {
    fn check<T: Scalar>(close: f64) {
        let mut random = Random(13);
        for case in 0..3_000 {
            let figure = random.awkward_figure::<T>(KINDS[case % 5], 0.0);
            assert!(
                oracle::contains(&figure.bounds().into(), &figure),
                "{figure:?}"
            );
            let shadow = figure.project(Vec2::new(T::from_f64(1.0), T::default()));
            assert!((figure.bounds().size().x - shadow.length()).to_f64() < close);
        }
    }
    check::<f64>(1e-13);
    check::<f32>(1e-4);
}

#[test]
fn all_pairs_of_figures_agree_with_brute_force() {
    fn check<T: Scalar>(seed: u64, kinds: &[Kind]) {
        let mut random = Random(seed);
        let mut figure = |k: usize| {
            let spot = crate::random::vector::<T>(random.below(30) as f64, random.below(30) as f64);
            (random
                .awkward_figure::<T>(kinds[k % kinds.len()], 0.0)
                .translated(spot))
            .unwrap()
        };
        let figures: Vec<_> = (0..400).map(&mut figure).collect();
        let wanted = |keep: &dyn Fn(usize, usize) -> bool| -> Vec<[u32; 2]> {
            let all = (0..400).flat_map(|i| (i + 1..400).map(move |j| [i, j]));
            all.filter(|&[i, j]| keep(i as usize, j as usize)).collect()
        };
        for policy in [Touch::Exclude, Touch::Include].map(Policy::new) {
            let expected = wanted(&|i, j| policy.collides(&figures[i], &figures[j]));
            assert!(expected.len() > 100);
            assert_eq!(pairs(&figures).policy(policy).collect().unwrap(), expected);
        }
        let near = T::from_f64(0.3125);
        let expected = wanted(&|i, j| distance(&figures[i], &figures[j]) <= near);
        assert_eq!(
            pairs(&figures).within(near).unwrap().collect().unwrap(),
            expected
        );

        let teams: Vec<_> = (0..400)
            .map(|k| Layers {
                layer: 1 << (k % 2),
                mask: 2 >> (k % 2),
            })
            .collect();
        let expected = wanted(&|i, j| (i + j) % 2 == 1 && overlaps(&figures[i], &figures[j]));
        assert_eq!(
            pairs(&figures).layers(&teams).unwrap().collect().unwrap(),
            expected
        );

        let frames: Vec<_> = figures.iter().map(Figure::frame).collect();
        let mut between = pairs_between(&figures, &frames).collect().unwrap();
        between.retain(|[i, j]| i < j);
        assert_eq!(between, wanted(&|i, j| overlaps(&figures[i], &frames[j])));
    }
    for kinds in [&KINDS[..], &[Kind::Circle]] {
        check::<f64>(14, kinds);
        check::<f32>(15, kinds);
    }
}
