//! A log with everything in it, audited in windows and as a whole.

use std::f64::consts::{FRAC_PI_2, PI};

use rectlide::Figure;
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Audit, AuditOptions, Obstacle, Sample, Series, Subject, Window};

use crate::oracle::Random;
use crate::{Rows, drive, finish, hook, with_pet};

/// Two groups of vehicles that circle, with gaps, jumps, classes and outlines.
fn busy_log(seed: u64, outline: &[Figure]) -> Rows<'_> {
    let (random, mut rows) = (&mut Random::new(seed), Rows::new());
    for (number, id) in ["1", "2", "10", "1", "2", "10"].into_iter().enumerate() {
        let (radius, turn) = (random.between(4.0, 9.0), random.between(-1.0, 1.0));
        let (mut x, mut phase) = (random.between(-5.0, 5.0), random.between(-PI, PI));
        let (mut time, period) = (random.between(0.0, 1.0), [0.25, 0.5, 1.9][number % 3]);
        while time < 40.0 {
            phase += turn * period;
            x += if random.chance(0.03) {
                60.0 * -x.signum()
            } else {
                -x * 0.02
            };
            let flip = if random.chance(0.03) { PI } else { 0.0 };
            let pose = Pose::new(
                x + radius * phase.cos(),
                radius * phase.sin(),
                phase + FRAC_PI_2 + flip,
            );
            let (mut subject, mut sample) = (Subject::new(id), Sample::new(time, pose, 4.0, 2.0));
            (subject.group, subject.class) = (
                ["", "west"][number / 3],
                ["car", "van"][usize::from(time > 20.0)],
            );
            subject.pieces = if number == 1 { outline } else { &[] };
            sample.speed = (number % 2 == 0).then_some(radius * turn);
            rows.push((subject, sample));
            time += period + if random.chance(0.02) { 2.5 } else { 0.0 };
        }
    }
    rows.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
    rows
}

fn check_windows(seeds: std::ops::Range<u64>) {
    let (options, hook, mut counts) = (with_pet(2.0), hook(), [0; 4]);
    let wall = [Obstacle::of_pieces("wall", &hook).unwrap()];
    for seed in seeds {
        let (rows, random) = (busy_log(seed, &hook), &mut Random::new(seed + 500));
        let whole = finish(Audit::new(&wall, options).unwrap(), rows.clone()).into_findings();
        let mut cuts = vec![f64::NEG_INFINITY, rows[200].1.time, f64::INFINITY];
        cuts.extend((0..4).map(|_| random.between(0.0, 40.0)));
        cuts.sort_by(f64::total_cmp);
        let part = |cut: &[f64]| {
            let needed = cut[0] - options.overlap()..=cut[1] + options.overlap();
            Rows::from_iter(
                rows.iter()
                    .copied()
                    .filter(|row| needed.contains(&row.1.time)),
            )
        };
        let windows = cuts.windows(2).map(|cut| {
            let window = finish(
                Audit::of_window(&wall, options, cut[0]..cut[1]).unwrap(),
                part(cut),
            );
            let stored: Window =
                serde_json::from_str(&serde_json::to_string(&window).unwrap()).unwrap();
            assert_eq!(stored, window);
            stored
        });
        let merged = windows
            .rev()
            .reduce(|later, earlier| earlier.merge(later).unwrap());
        assert_eq!(merged.unwrap().into_findings(), whole, "seed {seed}");

        let series = |cuts: &[f64]| {
            let mut readings = Vec::new();
            for cut in cuts.windows(2) {
                let mut series = Series::of_window(&whole, &wall, options, cut[0]..cut[1]).unwrap();
                part(cut)
                    .iter()
                    .for_each(|row| readings.extend(series.push_as(&row.0, row.1).unwrap()));
                readings.extend(series.finish().unwrap());
            }
            readings.sort_by(|p, q| p.group.cmp(&q.group));
            readings
        };
        assert_eq!(
            series(&cuts),
            series(&[f64::NEG_INFINITY, f64::INFINITY]),
            "seed {seed}"
        );
        counts[0] += whole.jumps;
        counts[1] += whole.gaps;
        counts[2] += whole.collisions.len() as u64;
        counts[3] += whole
            .near_misses
            .iter()
            .filter(|it| it.pet.is_some())
            .count() as u64;
    }
    assert!(
        counts.iter().all(|&count| count > 5),
        "the logs test too little: {counts:?}"
    );
}

#[test]
fn windows_of_everything_merge_into_exactly_the_whole() {
    check_windows(0..4);
}

#[test]
#[ignore = "long"]
fn soak_windows() {
    check_windows(4..150);
}

#[test]
fn a_window_of_the_first_version_opens_without_field_names_and_merges() {
    let saved = r#"[1, [0.5, 1.5, 0.0, 2.0, 5000000], null, 9.0, 2, 0, {"cart": [0.0, 1.0]},
        [[["cart", "wall", "b"], [0.0, 1.0, 0.25, 0.5, [5.0, 6.0], null, []]]]]"#;
    let later = Audit::of_window(&[], AuditOptions::default(), 9.0..f64::INFINITY).unwrap();
    let later = finish(later, drive("cart", 1.0, 10.0, |_| [0.0; 3]));
    let findings = serde_json::from_str::<Window>(saved)
        .unwrap()
        .merge(later)
        .unwrap()
        .into_findings();
    assert_eq!(
        (
            findings.samples,
            findings.gaps,
            findings.near_misses[0].min_clearance
        ),
        (4, 1, 0.25)
    );
}
