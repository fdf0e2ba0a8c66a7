//! The audit against worked cases and dense sampling, and the merging of windows.

mod oracle;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use oracle::{Random, assert_near, corners, gap};
use rectlide::Aabb;
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Audit, AuditOptions, Findings, Obstacle, Sample, Side, Window};

type Rows = Vec<(&'static str, Sample)>;

fn car(id: &'static str, time: f64, [x, y, heading]: [f64; 3]) -> (&'static str, Sample) {
    (id, Sample::new(time, Pose::new(x, y, heading), 4.0, 2.0))
}

fn finish(mut audit: Audit, mut rows: Rows) -> Window {
    rows.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
    rows.into_iter()
        .for_each(|(id, sample)| audit.push(id, sample).unwrap());
    audit.finish().unwrap()
}

fn audit_with(rows: Rows, change: impl FnOnce(&mut AuditOptions)) -> Findings {
    let mut options = AuditOptions::default();
    change(&mut options);
    finish(Audit::new(&[], options).unwrap(), rows).into_findings()
}

fn audit(rows: Rows) -> Findings {
    audit_with(rows, |_| ())
}

#[test]
fn equal_widths_exactly_in_line_get_the_right_time_to_collision() {
    for [x, y] in [[0.0, 0.0], [500_000.0, 4_000_000.0]] {
        for heading in [0.0, FRAC_PI_2, PI, 0.7, -2.1] {
            let along = |id, time, distance: f64| {
                car(
                    id,
                    time,
                    [
                        x + distance * heading.cos(),
                        y + distance * heading.sin(),
                        heading,
                    ],
                )
            };
            // At the last sample 3 m remain, closing at 4 m/s.
            let findings = audit(vec![
                along("a", 0.0, 0.0),
                along("a", 1.0, 5.0),
                along("b", 0.0, 11.0),
                along("b", 1.0, 12.0),
            ]);
            assert_eq!(
                (findings.collisions.len(), findings.near_misses.len()),
                (0, 1)
            );
            assert_near(findings.near_misses[0].min_ttc.unwrap(), 0.75, 1e-8);
            assert_near(findings.near_misses[0].min_clearance, 3.0, 1e-8);
        }
    }
}

#[test]
fn the_logs_own_velocity_comes_before_the_positions() {
    let mut rows = vec![car("a", 0.0, [0.0; 3]), car("b", 0.0, [10.0, 0.0, 0.0])];
    assert!(audit(rows.clone()).near_misses.is_empty());
    rows[0].1.velocity = Some([12.0, 0.0]);
    assert_near(audit(rows).near_misses[0].min_ttc.unwrap(), 0.5, 1e-12);
}

#[test]
fn vehicles_that_swap_sides_between_samples_collide() {
    let rows = vec![
        car("b", 0.0, [-10.0, 0.0, 0.0]),
        car("b", 1.0, [10.0, 0.0, 0.0]),
        car("a", 0.0, [10.0, 0.5, PI]),
        car("a", 1.0, [-10.0, 0.5, PI]),
    ];
    let Findings {
        collisions,
        near_misses,
        ..
    } = audit(rows);
    assert_eq!((collisions.len(), near_misses.len()), (1, 0));
    let crash = &collisions[0];
    assert_eq!(
        (&*crash.a, &*crash.b, crash.start, crash.end),
        ("a", "b", 0.4, 0.6)
    );
    assert_near(crash.max_depth, 1.5, 1e-9);
    assert_near(crash.closing_speed, 40.0, 1e-9);
    assert_near(crash.point[0].hypot(crash.point[1] - 0.25), 0.0, 1e-6);
}

#[test]
fn a_corner_that_swings_in_and_out_between_samples_collides() {
    // The corner reaches sqrt(5) from the centre; the turn from 0 to 3 takes it there twice.
    let turn = |reach: f64| {
        audit(vec![
            car("a", 0.0, [0.0; 3]),
            car("a", 1.0, [0.0, 0.0, 3.0]),
            car("b", 0.0, [0.0, reach + 1.0, 0.0]),
            car("b", 1.0, [0.0, reach + 1.0, 0.0]),
        ])
    };
    let grazed = turn(5f64.sqrt() - 1e-5).collisions;
    assert_eq!(grazed.len(), 2);
    assert_near(grazed[0].max_depth, 1e-5, 1e-9);
    assert_near(
        (grazed[0].start + grazed[0].end) / 2.0,
        2f64.atan() / 3.0,
        1e-5,
    );
    assert_near(
        turn(5f64.sqrt() + 1e-5).near_misses[0].min_clearance,
        1e-5,
        1e-9,
    );
}

#[test]
fn headings_turn_by_the_shorter_arc() {
    let beside = |time| car("b", time, [0.0, 2.8, 0.0]);
    let findings = audit(vec![
        car("a", 0.0, [0.0, 0.0, 3.1]),
        car("a", 1.0, [0.0, 0.0, -3.1]),
        beside(0.0),
        beside(1.0),
    ]);
    assert!(findings.collisions.is_empty() && findings.near_misses.is_empty());
}

#[test]
fn nothing_is_interpolated_across_a_gap() {
    let mut rows = vec![
        car("a", 0.1, [-30.0, 0.0, 0.0]),
        car("a", 3.1, [30.0, 0.0, 0.0]),
    ];
    rows.extend([0.0, 2.0, 4.0].map(|time| car("b", time, [0.0; 3])));
    let findings = audit(rows.clone());
    assert_eq!((findings.collisions.len(), findings.gaps), (0, 1));
    let findings = audit_with(rows, |options| options.max_gap = 3.0);
    assert_eq!((findings.collisions.len(), findings.gaps), (1, 0));
}

#[test]
fn touching_and_shallow_overlaps_are_near_misses() {
    let pair = |x: f64| {
        vec![
            car("a", 0.0, [500_000.1, 0.0, 0.0]),
            car("b", 0.0, [x, 0.0, 0.0]),
        ]
    };
    for findings in [
        audit(pair(500_004.1)),
        audit_with(pair(500_004.05), |options| options.min_depth = 0.1),
    ] {
        assert!(findings.collisions.is_empty());
        assert_near(findings.near_misses[0].min_clearance, 0.0, 1e-9);
    }
    assert_eq!(audit(pair(500_004.05)).collisions.len(), 1);
}

fn thin_wall() -> [Obstacle; 1] {
    [Obstacle::new(
        "a-wall",
        Aabb::new([3.0, -50.0], [3.0, 50.0]).unwrap(),
    )]
}

#[test]
fn a_thin_wall_is_hit_between_samples() {
    let rows = vec![
        car("car", 0.0, [-5.0, 0.0, 0.0]),
        car("car", 1.0, [15.0, 0.0, 0.0]),
    ];
    let crash = &finish(
        Audit::new(&thin_wall(), AuditOptions::default()).unwrap(),
        rows,
    )
    .into_findings()
    .collisions[0];
    assert_eq!(
        (&*crash.a, crash.obstacle, crash.start, crash.end),
        ("a-wall", Some(Side::A), 0.3, 0.5)
    );
}

#[test]
fn bad_samples_are_refused_and_exact_repeats_ignored() {
    let mut audit = Audit::new(&[], AuditOptions::default()).unwrap();
    let mut push = |(id, sample)| audit.push(id, sample).map_err(|error| error.to_string());
    assert_eq!(
        [push(car("a", 1.0, [0.0; 3])), push(car("a", 1.0, [0.0; 3]))],
        [Ok(()), Ok(())]
    );
    assert!(
        push(car("a", 1.0, [1.0; 3]))
            .unwrap_err()
            .contains("two different poses")
    );
    assert!(
        push(car("b", 0.5, [1.0; 3]))
            .unwrap_err()
            .contains("in order")
    );
    assert!(
        push(car("b", 2.0, [f64::NAN; 3]))
            .unwrap_err()
            .contains("x is NaN")
    );
    assert_eq!(audit.finish().unwrap().into_findings().samples, 1);
}

#[test]
fn whole_number_ids_compare_as_numbers() {
    let pile = ["10", "1a", "9", "09"].map(|id| car(id, 0.0, [0.0; 3]));
    let collisions = audit(pile.into()).collisions;
    let pairs: Vec<_> = collisions
        .iter()
        .map(|it| format!("{} {}", it.a, it.b))
        .collect();
    assert_eq!(pairs, ["09 9", "09 10", "09 1a", "9 10", "9 1a", "10 1a"]);
}

#[test]
fn a_pile_is_refused_at_the_limit() {
    let mut options = AuditOptions::default();
    options.max_events = 100;
    let mut audit = Audit::new(&[], options).unwrap();
    (0..50).for_each(|id| {
        audit
            .push(&id.to_string(), car("", 0.0, [0.0; 3]).1)
            .unwrap()
    });
    assert!(
        audit
            .finish()
            .unwrap_err()
            .to_string()
            .starts_with("more than 100 events")
    );
}

const IDS: [&str; 4] = ["a", "b", "c", "d"];
const SECONDS: f64 = 12.0;

/// Vehicles that wander at their own uneven rates, with sharp turns and some gaps.
fn random_log(seed: u64) -> Rows {
    let random = &mut Random::new(seed);
    let mut rows = Rows::new();
    for id in IDS {
        let (length, width) = (random.between(0.5, 5.0), random.between(0.3, 2.0));
        let mut pose = Pose::new(
            random.between(-8.0, 8.0),
            random.between(-8.0, 8.0),
            random.between(-PI, PI),
        );
        let (mut time, period) = (
            random.between(0.0, 4.0).floor() / 4.0,
            [0.125, 0.5, 1.0, 0.37][random.between(0.0, 4.0) as usize],
        );
        while time < SECONDS {
            rows.push((id, Sample::new(time, pose, length, width)));
            time += period + if random.chance(0.04) { 2.5 } else { 0.0 };
            pose.x += (random.between(-7.0, 7.0) - pose.x / 2.0) * period;
            pose.y += (random.between(-7.0, 7.0) - pose.y / 2.0) * period;
            pose.heading += if random.chance(0.3) {
                0.0
            } else {
                random.between(-4.0, 4.0) * period
            };
        }
    }
    rows
}

fn sampled_gap(rows: &Rows, ids: [&str; 2], time: f64) -> Option<f64> {
    let [a, b] = ids.map(|id| {
        let mut own = rows.iter().filter(|row| row.0 == id).map(|row| &row.1);
        let (from, to) = (
            own.clone().rfind(|it| it.time <= time)?,
            own.find(|it| it.time >= time)?,
        );
        let share = if to.time == from.time {
            0.0
        } else {
            (time - from.time) / (to.time - from.time)
        };
        let turn = (to.pose.heading - from.pose.heading + PI).rem_euclid(TAU) - PI;
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let pose = Pose::new(
            mix(from.pose.x, to.pose.x),
            mix(from.pose.y, to.pose.y),
            from.pose.heading + turn * share,
        );
        (to.time - from.time <= 2.0).then(|| corners(pose, from.length, from.width))
    });
    Some(gap(&a?, &b?))
}

fn check_against_sampling(seed: u64) -> [usize; 2] {
    let rows = random_log(seed);
    let Findings {
        collisions,
        near_misses,
        ..
    } = audit_with(rows.clone(), |options| options.ttc = 0.0);
    // With every overlap demoted, the near misses are all the spells of low clearance.
    let spells = audit_with(rows.clone(), |options| {
        (options.ttc, options.min_depth) = (0.0, 99.0)
    })
    .near_misses;
    let inside = |time: f64, start: f64, end: f64| (start - 1e-6..=end + 1e-6).contains(&time);
    for (a, b) in IDS
        .iter()
        .enumerate()
        .flat_map(|(i, &a)| IDS[i + 1..].iter().map(move |&b| (a, b)))
    {
        for time in (0..(SECONDS * 250.0) as u32).map(|step| (f64::from(step) + 0.3) / 250.0) {
            let gap = sampled_gap(&rows, [a, b], time).unwrap_or(f64::INFINITY);
            let crash = collisions
                .iter()
                .find(|it| it.a == a && it.b == b && inside(time, it.start, it.end));
            let spell = spells
                .iter()
                .find(|it| it.a == a && it.b == b && inside(time, it.start, it.end));
            let context =
                || format!("seed {seed}, {a} and {b} at {time}: gap {gap}, {crash:?}, {spell:?}");
            assert!(
                crash.is_some() == (gap < 0.0) || gap.abs() < 1e-4,
                "{}",
                context()
            );
            assert!(
                spell.is_some() == (gap < 0.5) || (gap - 0.5).abs() < 1e-4,
                "{}",
                context()
            );
            assert!(
                crash.is_none_or(|it| it.max_depth >= -gap - 1e-4),
                "{}",
                context()
            );
            assert!(
                spell.is_none_or(|it| it.min_clearance <= gap.max(0.0) + 1e-4),
                "{}",
                context()
            );
        }
    }
    // The extremes that are reported are also reached.
    let least = |ids, start: f64, end: f64| {
        let times = (0..=400).map(|step| start + (end - start) * f64::from(step) / 400.0);
        let samples = rows
            .iter()
            .map(|row| row.1.time)
            .filter(|&time| inside(time, start, end));
        times
            .chain(samples)
            .filter_map(|time| sampled_gap(&rows, ids, time))
            .fold(f64::INFINITY, f64::min)
    };
    for it in &collisions {
        assert_near(
            -least([&it.a, &it.b], it.start, it.end),
            it.max_depth,
            0.04 * (it.end - it.start) + 1e-4,
        );
    }
    for it in &near_misses {
        assert_near(
            least([&it.a, &it.b], it.time, it.time),
            it.min_clearance,
            1e-4,
        );
    }
    [collisions.len(), near_misses.len()]
}

#[test]
fn random_logs_agree_with_dense_sampling() {
    let counts = (0..15)
        .map(check_against_sampling)
        .fold([0, 0], |all, one| [all[0] + one[0], all[1] + one[1]]);
    println!("{counts:?} collisions and near misses");
    assert!(
        counts[0] > 75 && counts[1] > 25,
        "the logs test too little: {counts:?}"
    );
}

#[test]
fn the_deeper_of_two_dips_within_one_small_turn_is_found() {
    assert_ne!(check_against_sampling(130)[0], 0);
}

#[test]
#[ignore = "long"]
fn soak_random_logs() {
    (15..1000).for_each(|seed| _ = check_against_sampling(seed));
    check_windows(15..60);
}

#[test]
fn windows_merge_into_exactly_the_whole() {
    check_windows(0..15);
}

fn check_windows(seeds: std::ops::Range<u64>) {
    let options = AuditOptions::default();
    for seed in seeds {
        let (rows, random) = (random_log(seed), &mut Random::new(seed + 1000));
        let mut cuts = vec![f64::NEG_INFINITY, 3.0, 3.125, f64::INFINITY];
        cuts.extend((0..4).map(|_| random.between(0.0, SECONDS)));
        cuts.sort_by(f64::total_cmp);
        let windows = cuts.windows(2).map(|cut| {
            let needed = cut[0] - options.overlap()..=cut[1] + options.overlap();
            let part = rows
                .iter()
                .rev()
                .copied()
                .filter(|row| needed.contains(&row.1.time))
                .collect();
            let window = finish(
                Audit::of_window(&thin_wall(), options, cut[0]..cut[1]).unwrap(),
                part,
            );
            serde_json::from_str::<Window>(&serde_json::to_string(&window).unwrap()).unwrap()
        });
        let forwards = windows
            .clone()
            .reduce(|earlier, later| earlier.merge(later).unwrap())
            .unwrap();
        let backwards = windows
            .rev()
            .reduce(|later, earlier| earlier.merge(later).unwrap())
            .unwrap();
        let whole =
            finish(Audit::new(&thin_wall(), options).unwrap(), rows.clone()).into_findings();
        assert_eq!(forwards.into_findings(), whole, "seed {seed}");
        assert_eq!(backwards.into_findings(), whole, "seed {seed}");
    }
}

#[test]
fn windows_that_do_not_adjoin_are_refused() {
    let window = |range| {
        Audit::of_window(&[], AuditOptions::default(), range)
            .unwrap()
            .finish()
            .unwrap()
    };
    let refusal = window(0.0..1.0).merge(window(2.0..3.0)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "one window ends at 1 and the next starts at 2"
    );
}
