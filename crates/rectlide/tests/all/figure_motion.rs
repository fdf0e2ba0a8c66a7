//! Casts, rays and sweeps of figures of every mix, against big integers and dense sampling.

use rectlide::*;

use crate::figure_oracle::{self as oracle, KINDS, Plain, mix, wide};
use crate::random::{Random, vector};

fn check_cast_verdicts<T: Scalar>(seed: u64, cases: usize, close: f64) {
    let (mut random, mut seen) = (Random(seed), [0; 3]);
    for case in 0..cases {
        let [a, b] = random.awkward_figures::<T>(mix(case));
        let whole = vector::<T>(random.below(9) as f64 - 4.0, random.below(9) as f64 - 4.0);
        let tangent = Policy::new(Touch::Include)
            .contact(&a, &b)
            .map_or(whole, |it| it.normal.perp());
        let ways = [
            whole,
            tangent,
            tangent,
            a.frame().axis(),
            random.vector(5.0),
            random.vector(1e-200),
        ];
        let way = random.pick(&ways);
        // From where it stands, up to there, or past there.
        let b = b
            .translated(way * T::from_f64(random.pick(&[0.0, -1.0, -0.5])))
            .unwrap();
        let own = random.pick(&[Vec2::ZERO, Vec2::ZERO, whole]);
        let (expected, about) = (
            oracle::path_relation(&a, &b, [own, own + way]),
            format!("case {case}: {a:?}\n{b:?}\n{own:?} {way:?}"),
        );
        seen[expected as usize] += 1;
        for (touch, hits) in [
            (Touch::Exclude, expected == Relation::Overlapping),
            (Touch::Include, expected != Relation::Separated),
        ] {
            let found = Policy::new(touch).cast(&a, own, &b, own + way).unwrap();
            assert_eq!(found.is_some(), hits, "{touch:?} {about}");
            let Some(hit) = found.filter(|_| wide(a.center()).length() < 10.0) else {
                continue;
            };
            assert_eq!(hit.start.is_some(), overlaps(&a, &b), "{about}");
            let at = |figure, by: Vec2<T>| {
                Plain::of(figure).moved(Vec2::ZERO, 0.0, wide(by) * hit.time.to_f64())
            };
            let (p, q) = (at(&a, own), at(&b, own + way));
            assert!(
                hit.start.is_some() || p.way_out(&q, wide(hit.normal)).abs() < close,
                "{about}\n{hit:?}"
            );
        }
    }
    assert!(seen.iter().all(|&count| count > cases / 50), "{seen:?}");
}

#[test]
fn whether_a_cast_hits_agrees_with_big_integers() {
    check_cast_verdicts::<f64>(20, 6_000, 1e-7);
    check_cast_verdicts::<f32>(21, 3_000, 1e-4);
}

#[test]
fn a_circle_that_lands_beside_a_flat_corner_gets_the_face_s_normal() {
    let roof = Figure::<f32>::polygon(&[
        [-2.0, -1.0],
        [2.0, -1.0],
        [2.0, 0.0],
        [0.0, 1e-6],
        [-2.0, 0.0],
    ])
    .unwrap();
    for k in -200..200 {
        let ball = Figure::circle([k as f32 * 1e-5, 3.0], 1.0).unwrap();
        let hit = rectlide::cast(&ball, [0.0, -4.0], &roof, [0.0, 0.0])
            .unwrap()
            .unwrap();
        assert!(hit.normal.x.abs() < 1e-5, "{k}: {hit:?}");
    }
}

#[test]
#[ignore = "long"]
fn soak_casts_of_figures_agree_with_big_integers() {
    check_cast_verdicts::<f64>(22, 200_000, 1e-7);
    check_cast_verdicts::<f32>(23, 100_000, 1e-4);
}

/// Half of the sweeps turn. No point moves further than the gap between two samples, until that
/// is below the finest step, so a sample is never far from the deepest moment.
fn check_sweeps<T: Scalar>(seed: u64, cases: usize, close: f64) {
    const FINEST: f64 = 1e-3;
    let (mut random, mut hits) = (Random(seed), 0);
    for case in 0..cases {
        let figures = mix(case).map(|kind| random.figure::<T>(kind, 4.0));
        let turning = case / 25 % 2 == 0;
        let paths = [0, 1].map(|k| {
            let aim = (figures[1 - k].center() - figures[k].center())
                * T::from_f64(random.range(0.0, 1.5));
            let angle = T::from_f64(
                random.pick(&[0.0, 0.01, 1.0, 7.0]) * random.range(-1.0, 1.0) * f64::from(turning),
            );
            let arm = random.vector::<T>(1.5) * T::from_f64(random.pick(&[0.0, 1.0]));
            (figures[k].center() + arm, angle, aim + random.vector(3.0))
        });
        let motions =
            paths.map(|(pivot, angle, way)| Motion::new(way, angle).unwrap().about(pivot).unwrap());
        let start = figures.map(|figure| Plain::of(&figure));
        let at = |k: usize, time: f64| {
            start[k].moved(
                wide(paths[k].0),
                paths[k].1.to_f64() * time,
                wide(paths[k].2) * time,
            )
        };
        let gap_at = |time| at(0, time).gap(&at(1, time));
        let options =
            SweepOptions::default().with_policy(random.pick(&[Touch::Exclude, Touch::Include]));
        let answer = sweep(&figures[0], &motions[0], &figures[1], &motions[1], &options);
        let about = format!("case {case}: {figures:?}\n{motions:?}\n{answer:?}");

        let free_until = match answer {
            Sweep::Miss => 1.0,
            Sweep::Unresolved { .. } => panic!("{about}"),
            Sweep::Hit(hit) => {
                let (time, point) = (hit.time.to_f64(), wide(hit.point));
                let (a, b) = (at(0, time), at(1, time));
                if hit.start.is_none() {
                    hits += 1;
                    assert!(a.gap(&b).abs() < close, "{about}");
                    assert!(a.way_out(&b, wide(hit.normal)).abs() < close, "{about}");
                }
                assert!(a.gap_to(point).max(b.gap_to(point)) < close, "{about}");
                match hit.exit {
                    Some(exit) => assert!(
                        gap_at(exit.to_f64()).abs() < close
                            && gap_at(exit.to_f64() + 1e-3) > -close,
                        "{about}"
                    ),
                    None => assert!(turning || gap_at(1.0) < close, "{about}"),
                }
                time
            }
        };
        let speed: f64 = paths
            .iter()
            .map(|(_, angle, way)| wide(*way).length() + 6.0 * angle.to_f64().abs())
            .sum();
        let mut time = 0.0;
        while time < free_until {
            let gap = gap_at(time);
            assert!(gap > -close, "at {time}, {about}");
            time += gap.max(FINEST) / speed;
        }

        let time = random.unit();
        let (posed, sampled) = (
            motions[0]
                .figure_at(&figures[0], T::from_f64(time))
                .unwrap(),
            at(0, time),
        );
        assert!(
            posed
                .vertices()
                .all(|vertex| sampled.gap_to(wide(vertex)) < close),
            "{about}"
        );
        let loose = Policy::new(Touch::Include)
            .with_tolerance(Tolerance::Absolute(T::from_f64(close)))
            .unwrap();
        assert!(
            loose.contains(&swept_bounds(&figures[0], &motions[0]).unwrap(), &posed),
            "{about}"
        );
    }
    assert!(hits > cases / 4, "{hits}");
}

#[test]
fn sweeps_of_mixed_figures_show_no_miss_and_no_late_time() {
    check_sweeps::<f64>(24, 3_000, 1e-8);
    check_sweeps::<f32>(25, 1_000, 1e-3);
}

#[test]
#[ignore = "long"]
fn soak_sweeps_of_mixed_figures() {
    check_sweeps::<f64>(26, 200_000, 1e-8);
    check_sweeps::<f32>(27, 50_000, 1e-3);
}

#[test]
fn a_ray_meets_each_figure_on_its_boundary() {
    let mut random = Random(28);
    for case in 0..5_000 {
        let figure = random.figure::<f64>(KINDS[case % 5], 1.0);
        let ray = Ray::new(random.vector(3.0), random.vector(8.0)).unwrap();
        let (plain, origin) = (
            Plain::of(&figure),
            Aabb::new(ray.origin(), ray.origin()).unwrap(),
        );
        let expected = oracle::path_relation(&origin.into(), &figure, [ray.delta(), Vec2::ZERO]);
        let found = raycast(&ray, &figure);
        assert_eq!(found.is_some(), expected != Relation::Separated);
        if let Some(hit) = found.filter(|hit| !hit.started_inside) {
            assert!(
                plain.gap_to(hit.point).abs() < 1e-12 && hit.surface_normal.dot(ray.delta()) < 0.0
            );
            assert!((plain.gap_to(hit.point + hit.surface_normal) - 1.0).abs() < 1e-12);
        }
    }
    let ramp = Figure::polygon(&[[0.0, 0.0], [4.0, 3.0], [4.0, 0.0]]).unwrap();
    let at_the_tip = raycast(&Ray::new([-1.0, 0.0], [2.0, 0.0]).unwrap(), &ramp).unwrap();
    assert!((at_the_tip.fraction - 0.5f64).abs() < 1e-15);
    assert_eq!(at_the_tip.surface_normal, Vec2::new(-0.6, 0.8));
}

#[test]
fn nothing_passes_through_a_segment() {
    let wall = Figure::segment([0.3, -5.0], [0.3, 5.0]).unwrap();
    let spin = Motion::new([1e4, 0.0], 1e-12).unwrap();
    for thrown in [
        Figure::segment([-9.0, -1.0], [-9.0, 1.0]),
        Figure::circle([-9.0, 0.0], 0.0),
    ] {
        let thrown = thrown.unwrap();
        assert!(
            cast(&thrown, [1e9, 0.0], &wall, Vec2::ZERO)
                .unwrap()
                .is_some()
        );
        let answer = sweep(
            &thrown,
            &spin,
            &wall,
            &Motion::STILL,
            &SweepOptions::default(),
        );
        assert!(matches!(answer, Sweep::Hit(hit) if (hit.time - 9.3e-4f64).abs() < 1e-11));
    }
}

#[test]
fn a_ball_that_spins_or_orbits_while_touching_misses() {
    let (options, ball) = (
        SweepOptions::default(),
        Figure::circle([0.0, 1.0], 1.0).unwrap(),
    );
    let floor = Figure::polygon(&[[-9.0, 0.0], [9.0, 0.0], [0.0, -3.0]]).unwrap();
    let rolling = Motion::new([5.0, 0.0], -5.0).unwrap();
    assert_eq!(
        sweep(&ball, &rolling, &floor, &Motion::STILL, &options),
        Sweep::Miss
    );
    let hub = Figure::circle([0.0, -2.0], 2.0).unwrap();
    let orbit = Motion::new([0.0, 0.0], 6.0)
        .unwrap()
        .about(hub.center())
        .unwrap();
    assert_eq!(
        sweep(&ball, &orbit, &hub, &Motion::STILL, &options),
        Sweep::Miss
    );
}

#[test]
fn substeps_follow_the_least_width_of_the_outline() {
    let sliver = Figure::polygon(&[[0.0, 0.0], [8.0, 6.0], [3.7, 3.4]]).unwrap(); // 0.5 wide
    let motion = Motion::new([0.99, 0.0], 0.0).unwrap();
    assert_eq!(
        [
            substeps(&sliver, &motion, 99).count,
            substeps(&sliver.frame(), &motion, 99).count
        ],
        [8, 1]
    );
    let ball = Figure::circle([0.0, 0.0], 1.0).unwrap();
    assert_eq!(
        substeps(&ball, &Motion::new([2.0, 0.0], 50.0).unwrap(), 99).count,
        4
    );
    assert!(
        substeps(
            &Figure::segment([0.0, 0.0], [1.0, 2.0]).unwrap(),
            &motion,
            99
        )
        .capped
    );
}
