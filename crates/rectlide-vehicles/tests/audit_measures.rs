//! The audit's jumps, safety measures, groups and outlines, alone and cut into windows.

mod oracle;
mod windows;

use std::f64::consts::{FRAC_PI_2, PI};

use oracle::{Random, assert_near, corners, gap};
use rectlide::Figure;
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{
    Audit, AuditOptions, BreakKind, ConflictType, Findings, Sample, Subject, Window,
};

type Rows<'a> = Vec<(Subject<'a>, Sample)>;

/// A car, sampled `rate` times a second from 0 to `seconds`.
fn drive(id: &str, rate: f64, seconds: f64, pose: impl Fn(f64) -> [f64; 3]) -> Rows<'_> {
    let sample = |step: u32| {
        let time = f64::from(step) / rate;
        let [x, y, heading] = pose(time);
        (
            Subject::new(id),
            Sample::new(time, Pose::new(x, y, heading), 4.0, 2.0),
        )
    };
    (0..=(seconds * rate) as u32).map(sample).collect()
}

fn with_pet(pet: f64) -> AuditOptions {
    let mut options = AuditOptions::default();
    options.pet = Some(pet);
    options
}

fn finish(mut audit: Audit, mut rows: Rows) -> Window {
    rows.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
    rows.iter()
        .for_each(|(subject, sample)| audit.push_as(subject, *sample).unwrap());
    audit.finish().unwrap()
}

fn audit(tracks: &[Rows], options: AuditOptions) -> Findings {
    finish(Audit::new(&[], options).unwrap(), tracks.concat()).into_findings()
}

#[test]
fn what_is_not_motion_is_listed_and_not_swept() {
    use BreakKind::{Flip, Sidestep, Teleport};
    type Path = fn(f64) -> [f64; 3];
    fn after(time: f64) -> f64 {
        f64::from(u8::from(time > 4.01))
    }
    // Each with its rate, its true speed, and where something stands in the way of a sweep.
    let cases: [(Path, f64, f64, _, &[BreakKind]); 7] = [
        (
            |t| [10.0 * t + 100.0 * after(t), 0.0, 0.0],
            1.0,
            10.0,
            [90.0, 0.0],
            &[Teleport],
        ),
        (
            |t| [30.0 * t + 100.0 * after(t), 0.0, 0.0],
            1.0,
            30.0,
            [170.0, 0.0],
            &[Teleport],
        ),
        (
            |t| [t + 14.0 * after(t), 0.0, 0.0],
            10.0,
            1.0,
            [11.0, 0.0],
            &[Teleport],
        ),
        (
            |t| [14.0 * t, 3.2 * after(t), 0.0],
            1.0,
            14.0,
            [62.0, 3.2],
            &[Sidestep],
        ),
        (
            |t| [0.0, 9.0 * (after(t) - after(t - 0.1)), 0.0],
            10.0,
            0.0,
            [0.0, 4.5],
            &[Sidestep; 2],
        ),
        (
            |t| [0.0, 0.0, 3.1 * after(t)],
            10.0,
            0.0,
            [0.0, 2.6],
            &[Flip],
        ),
        (
            |t| [5.0 * t, 0.0, PI * after(t)],
            1.0,
            5.0,
            [22.5, 2.6],
            &[Flip],
        ),
    ];
    for (case, (path, rate, speed, [x, y], kinds)) in cases.into_iter().enumerate() {
        for speed in [None, Some(speed)] {
            let mut car = drive("car", rate, 8.0, path);
            car.iter_mut().for_each(|row| row.1.speed = speed);
            let findings = audit(
                &[car, drive("post", rate, 8.0, |_| [x, y, 0.0])],
                AuditOptions::default(),
            );
            let listed = Vec::from_iter(findings.breaks.iter().map(|it| it.kind));
            assert_eq!(
                (&listed[..], findings.collisions.len()),
                (kinds, 0),
                "case {case}, {speed:?}"
            );
            assert_eq!(
                (&*findings.breaks[0].id, findings.breaks[0].start),
                ("car", 4.0)
            );
            let skipped = kinds.iter().filter(|&&it| it != Flip).count() as f64;
            assert_near(findings.unchecked, skipped / rate, 1e-9);
            assert_eq!(
                (findings.duration, findings.jumps),
                (16.0, kinds.len() as u64)
            );
        }
    }
}

#[test]
fn what_is_fast_or_sudden_is_still_swept() {
    type Path = fn(f64) -> [f64; 3];
    let cases: [(Path, f64); 5] = [
        (|t| [300.0 * t, 0.0, 0.0], 1050.0),
        (|t| [60.0 * t.min(4.0), 0.0, 0.0], 210.0),
        (|t| [4.0 * t * t, 0.0, 0.0], 170.0),
        (|t| [20.0 * t, 20.0 * t, 0.0], 70.0),
        (|t| [20.0 * t, 0.0, PI * (t.floor() % 2.0)], 70.0),
    ];
    for (case, (path, x)) in cases.into_iter().enumerate() {
        let y = if case == 3 { x } else { 0.0 };
        let tracks = [
            drive("car", 1.0, 8.0, path),
            drive("post", 1.0, 8.0, |_| [x, y, 0.0]),
        ];
        let findings = audit(&tracks, AuditOptions::default());
        assert_eq!(
            (findings.collisions.len(), findings.unchecked),
            (1, 0.0),
            "case {case}"
        );
        assert_eq!(findings.collisions[0].sampled, Some(false));
    }
}

#[test]
fn a_rear_end_crash_has_its_measures() {
    // The gap is 21 - 10 t, and the last sample before the crash is at 2 s.
    let mut truck = drive("9", 1.0, 3.0, |t| [15.0 * t, 0.0, 0.0]);
    truck.iter_mut().for_each(|row| row.0.class = "truck");
    let ahead = drive("10", 1.0, 3.0, |t| [25.0 + 5.0 * t, 0.0, 0.0]);
    let crash = &audit(&[truck, ahead], AuditOptions::default()).collisions[0];
    let it = &crash.measures;
    assert_eq!(
        (it.a_class.as_deref(), it.b_class.as_deref()),
        (Some("truck"), None)
    );
    assert_eq!(
        (it.a_speed, it.b_speed, it.angle_deg),
        (Some(15.0), Some(5.0), Some(0.0))
    );
    assert_eq!(
        (it.conflict_type, crash.sampled),
        (Some(ConflictType::RearEnd), Some(false))
    );
    assert_near(crash.min_ttc.unwrap(), 0.1, 1e-9);
    assert_near(it.max_drac.unwrap(), 10.0 * 10.0 / (2.0 * 1.0), 1e-6);
    assert_near(crash.time, 2.3, 1e-5);
}

#[test]
fn the_type_follows_the_angle() {
    use ConflictType::{Crossing, HeadOn, LaneChange, RearEnd};
    for (degrees, kind) in [
        (10.0, RearEnd),
        (30.0, LaneChange),
        (-80.0, LaneChange),
        (90.0, Crossing),
        (170.0, HeadOn),
    ] {
        let other = drive("b", 10.0, 2.0, |_| [15.0, 0.0, f64::to_radians(degrees)]);
        let findings = audit(
            &[drive("a", 10.0, 2.0, |t| [10.0 * t, 0.0, 0.0]), other],
            AuditOptions::default(),
        );
        let crash = &findings.collisions[0];
        assert_eq!(
            (crash.measures.conflict_type, crash.sampled),
            (Some(kind), Some(true))
        );
        assert_eq!(crash.measures.angle_deg, Some(degrees.abs()));
    }
}

#[test]
fn the_braking_at_a_crossing_just_avoids_the_crash() {
    let first = |t: f64| [10.0 * t - 10.0, 0.0, 0.0];
    let second =
        |braking: f64| move |t: f64| [0.0, -14.0 + 10.0 * t - braking * t * t / 2.0, FRAC_PI_2];
    let mut snapshot = [
        drive("a", 1.0, 0.0, first),
        drive("b", 1.0, 0.0, second(0.0)),
    ];
    snapshot
        .iter_mut()
        .for_each(|rows| rows[0].1.speed = Some(10.0));
    let drac = audit(&snapshot, AuditOptions::default()).near_misses[0]
        .measures
        .max_drac
        .unwrap();
    for (share, crashes) in [(0.99, 1), (1.01, 0)] {
        let tracks = [
            drive("a", 100.0, 3.0, first),
            drive("b", 100.0, 3.0, second(drac * share)),
        ];
        assert_eq!(
            audit(&tracks, AuditOptions::default()).collisions.len(),
            crashes
        );
    }
}

/// The footprints of a track every 2 ms.
fn densely(rows: &Rows) -> Vec<(f64, Pose)> {
    let between = |pair: &[(Subject, Sample)]| {
        let (from, to) = (pair[0].1, pair[1].1);
        let steps = ((to.time - from.time) / 0.002).ceil();
        (0..steps as u32).map(move |step| {
            let mix = |a: f64, b: f64| a + (b - a) * f64::from(step) / steps;
            let (p, q) = (from.pose, to.pose);
            (
                mix(from.time, to.time),
                Pose::new(mix(p.x, q.x), mix(p.y, q.y), mix(p.heading, q.heading)),
            )
        })
    };
    rows.windows(2).flat_map(between).collect()
}

/// The difference from dense sampling, if the pair has a post-encroachment time.
fn check_crossing(seed: u64) -> Option<f64> {
    let random = &mut Random::new(seed);
    let angle = random.between(0.7, 2.4);
    let tracks =
        [("a", 0.0, 3.0), ("b", angle, random.between(0.5, 5.5))].map(|(id, heading, passes)| {
            let (speed, rate) = (
                random.between(6.0, 18.0),
                [1.0, 2.5, 10.0][random.between(0.0, 3.0) as usize],
            );
            let turn = if random.chance(0.5) {
                random.between(-0.2, 0.2)
            } else {
                0.0
            };
            drive(id, rate, 9.0, move |t: f64| {
                let (along, chord) = (speed * (t - passes), heading + turn * (t - passes) / 2.0);
                [
                    along * chord.cos(),
                    along * chord.sin(),
                    heading + turn * (t - passes),
                ]
            })
        });
    let (dense, mut least) = (tracks.each_ref().map(densely), f64::INFINITY);
    for (s, p) in &dense[0] {
        // In the 100 samples after one, a car goes under 4 m.
        let stretches = dense[1]
            .chunks(100)
            .filter(|it| (it[0].1.x - p.x).hypot(it[0].1.y - p.y) < 9.0);
        for (u, q) in stretches.flatten() {
            let is_near = (s - u).abs() < least && (p.x - q.x).powi(2) + (p.y - q.y).powi(2) < 20.0;
            if is_near
                && (p.heading - q.heading).abs() >= PI / 6.0
                && gap(&corners(*p, 4.0, 2.0), &corners(*q, 4.0, 2.0)) <= 0.0
            {
                least = (s - u).abs();
            }
        }
    }
    let findings = audit(&tracks, with_pet(4.0));
    if !findings.collisions.is_empty() {
        assert!(
            least < 0.01 && findings.near_misses.iter().all(|it| it.pet.is_none()),
            "seed {seed}"
        );
        return None;
    }
    let pet = findings
        .near_misses
        .iter()
        .filter_map(|it| it.pet)
        .fold(f64::INFINITY, f64::min);
    assert!(
        (pet - least).abs() < 0.01,
        "seed {seed}: {pet}, and sampling finds {least}"
    );
    Some((pet - least).abs())
}

#[test]
fn post_encroachment_agrees_with_dense_sampling() {
    assert!((0..24).filter_map(check_crossing).count() >= 12);
}

#[test]
#[ignore = "long"]
fn soak_crossings() {
    let errors = Vec::from_iter((0..1000).filter_map(check_crossing));
    println!(
        "{} crossings, at most {} s apart",
        errors.len(),
        errors.iter().copied().fold(0.0, f64::max)
    );
}

#[test]
fn post_encroachment_is_off_by_default_and_not_for_followers() {
    let east = drive("a", 10.0, 8.0, |t| [14.0 * t - 56.0, 0.0, 0.0]);
    let north = drive("b", 10.0, 8.0, |t| [0.0, 14.0 * t - 69.0, FRAC_PI_2]);
    let behind = drive("c", 10.0, 8.0, |t| [14.0 * t - 64.0, 0.0, 0.0]);
    assert!(
        audit(&[east.clone(), behind], with_pet(2.0))
            .near_misses
            .is_empty()
    );
    let tracks = [east, north];
    assert!(
        audit(&tracks, AuditOptions::default())
            .near_misses
            .is_empty()
    );
    assert!(audit(&tracks, with_pet(0.49)).near_misses.is_empty());
    let [it] = &audit(&tracks, with_pet(0.51)).near_misses[..] else {
        panic!("expected one near miss");
    };
    assert_eq!(
        (it.pet, it.measures.conflict_type),
        (Some(0.5), Some(ConflictType::Crossing))
    );
    assert_near(it.end - it.start, 0.5, 1e-5);
    assert_near(it.min_clearance, 7.0 / 2f64.sqrt(), 1e-6);
    assert_near((it.point[0] - 1.0).hypot(it.point[1] + 1.0), 0.0, 1e-6);
}

fn hook() -> Vec<Figure> {
    let ring = [
        [-2.0, -1.0],
        [2.0, -1.0],
        [2.0, 1.0],
        [1.5, 1.0],
        [1.5, -0.5],
        [-2.0, -0.5],
    ];
    rectlide::split_polygon(&ring).unwrap()
}

#[test]
fn outlines_agree_with_dense_sampling() {
    let (hook, disc) = (hook(), [Figure::circle([0.5, 0.0], 0.4).unwrap()]);
    let mut crashes = 0;
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let outlines = [&hook[..], if seed % 2 == 0 { &disc } else { &hook }];
        let motions =
            [(); 2].map(|()| [4.0, 4.0, 3.0, 3.0, 3.0, 2.0].map(|it| random.between(-it, it)));
        let pose = |party: usize, t: f64| {
            [0, 1, 2].map(|it| motions[party][it] + motions[party][it + 3] * t)
        };
        let tracks = [0, 1].map(|party| {
            let mut rows = drive(["a", "b"][party], 1.0, 1.0, |t| pose(party, t));
            rows.iter_mut()
                .for_each(|row| row.0.pieces = outlines[party]);
            rows
        });
        let mut options = AuditOptions::default();
        options.clearance = 20.0;
        let findings = audit(&tracks, options);
        let mut least = f64::INFINITY;
        for time in (0..=1000).map(|step| f64::from(step) / 1000.0) {
            let [a, b] = [0, 1].map(|party| {
                let [x, y, heading] = pose(party, time);
                let motion = rectlide::Motion::new([x, y], heading)
                    .unwrap()
                    .about([0.0, 0.0])
                    .unwrap();
                Vec::from_iter(
                    outlines[party]
                        .iter()
                        .map(|it| motion.figure_at(it, 1.0).unwrap()),
                )
            });
            let distances = a
                .iter()
                .flat_map(|p| b.iter().map(move |q| rectlide::distance(p, q)));
            let distance = distances.fold(f64::INFINITY, f64::min);
            let is_listed = findings
                .collisions
                .iter()
                .any(|it| (it.start..=it.end).contains(&time));
            assert!(
                is_listed == (distance == 0.0) || (distance > 0.0 && distance < 1e-4),
                "seed {seed} at {time}"
            );
            least = least.min(distance);
        }
        match findings.near_misses.first() {
            Some(it) => assert!(
                (-1e-4..5e-3).contains(&(least - it.min_clearance)),
                "seed {seed}"
            ),
            None => crashes += 1,
        }
    }
    assert!((5..35).contains(&crashes), "{crashes}");
}

#[test]
fn vehicles_that_follow_each_other_in_time_are_no_close_pairs() {
    let mut options = AuditOptions::default();
    options.max_events = 10_000;
    for period in [1e-4, 0.1, 1.0] {
        let mut audit = Audit::new(&[], options).unwrap();
        for step in 0..3300 * 7 {
            let sample = Sample::new(f64::from(step) * period, Pose::default(), 4.0, 2.0);
            audit.push(&(step / 7).to_string(), sample).unwrap();
        }
        let findings = audit.finish().unwrap().into_findings();
        assert_eq!((findings.vehicles, findings.collisions.len()), (3300, 0));
    }
}

#[test]
fn all_gaps_are_counted_and_only_the_first_are_listed() {
    let mut audit = Audit::new(&[], AuditOptions::default()).unwrap();
    let gaps = 2 * Findings::MAX_BREAKS + 5;
    for time in (0..=gaps).map(|it| 100.0 * it as f64) {
        (audit.push("a", Sample::new(time, Pose::default(), 2.0, 1.0))).unwrap();
    }
    let findings = audit.finish().unwrap().into_findings();
    assert_eq!(findings.gaps, gaps as u64);
    let starts = findings.breaks.iter().map(|it| it.start);
    assert!(starts.eq((0..100_000).map(|it| 100.0 * f64::from(it))));
}
