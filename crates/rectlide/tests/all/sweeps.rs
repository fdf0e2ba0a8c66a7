use rectlide::*;

use crate::oracle::Outline;
use crate::random::{Random, vector};

/// A box and its motion, with the same in plain numbers for the oracle.
#[derive(Debug)]
struct Mover<T> {
    shape: Obb<T>,
    motion: Motion<T>,
    path: (Vec2, f64, Vec2),
}

impl<T: Scalar> Mover<T> {
    fn random(random: &mut Random, shape: Obb<T>) -> Self {
        let (turn, reach) = (
            random.pick(&[0.0, 0.01, 1.0, 1.0, 25.0]),
            random.pick(&[0.0, 1.0, 8.0]),
        );
        let (angle, by) = (
            T::from_f64(random.range(-turn, turn)),
            random.vector::<T>(reach),
        );
        let nearby = shape.center() + random.vector(2.0);
        let pivot = random.pick(&[shape.center(), shape.corners()[0], nearby]);
        let wide = |v: Vec2<T>| Vec2::new(v.x.to_f64(), v.y.to_f64());
        Self {
            shape,
            motion: Motion::new(by, angle).unwrap().about(pivot).unwrap(),
            path: (wide(pivot), angle.to_f64(), wide(by)),
        }
    }

    fn at(&self, time: f64) -> Outline {
        let (pivot, angle, by) = self.path;
        Outline::of(&self.shape).moved(pivot, angle * time, by * time)
    }
}

fn maybe_thin<T: Scalar>(random: &mut Random) -> Obb<T> {
    let shape = random.obb::<T>(3.0);
    let height = random.pick(&[shape.size().y.to_f64(), shape.size().y.to_f64(), 0.01, 0.0]);
    Obb::from_axis(
        shape.center(),
        vector(shape.size().x.to_f64(), height),
        shape.axis(),
    )
    .unwrap()
}

fn sweeps_match_dense_sampling<T: Scalar>(seed: u64, count: usize, samples: u32, accuracy: f64) {
    let mut random = Random(seed);
    let (mut hits, mut unresolved) = (0, 0);
    for _ in 0..count {
        let (a, mut b) = (maybe_thin::<T>(&mut random), maybe_thin::<T>(&mut random));
        if let Some(found) = contact(&a, &b) {
            b = b.translated(found.mtv_for_b()).unwrap();
        }
        let (a, b) = (Mover::random(&mut random, a), Mover::random(&mut random, b));
        let touch = random.pick(&[Touch::Exclude, Touch::Exclude, Touch::Include]);
        let policy = Policy::new(touch)
            .with_tolerance(Tolerance::Rounding)
            .unwrap();
        let options = SweepOptions::default().with_policy(policy);
        let answer = sweep(&a.shape, &a.motion, &b.shape, &b.motion, &options);
        let depth = |time| a.at(time).depth(&b.at(time));
        let free = match answer {
            Sweep::Miss => 1.0,
            Sweep::Unresolved { safe_time } => {
                unresolved += 1;
                safe_time.to_f64()
            }
            Sweep::Hit(hit) => {
                hits += 1;
                let (time, point) = (
                    hit.time.to_f64(),
                    vector(hit.point.x.to_f64(), hit.point.y.to_f64()),
                );
                assert!(depth(time).abs() <= accuracy, "{a:?} {b:?} {answer:?}");
                let on_both = [&a, &b].map(|side| side.at(time).holds(point, accuracy * 2.0));
                assert_eq!(on_both, [true; 2], "{a:?} {b:?} {answer:?}");
                time
            }
        };
        for sample in 0..=samples {
            let time = free * f64::from(sample) / f64::from(samples);
            assert!(
                depth(time) <= accuracy,
                "late at {time}: {a:?} {b:?} {answer:?}"
            );
        }
    }
    println!("{count} sweeps: {hits} hits, {unresolved} unresolved");
    assert!(hits > count / 5 && unresolved * 1000 < count);
}

#[test]
fn no_sweep_misses_or_is_late() {
    sweeps_match_dense_sampling::<f64>(1, 3000, 300, 3e-9);
    sweeps_match_dense_sampling::<f32>(2, 3000, 300, 1e-3);
}

#[test]
#[ignore = "long"]
fn soak_no_sweep_misses_or_is_late() {
    sweeps_match_dense_sampling::<f64>(3, 100_000, 2000, 3e-9);
    sweeps_match_dense_sampling::<f32>(4, 100_000, 2000, 1e-3);
}

#[test]
fn a_touching_start_that_never_deepens_is_a_miss() {
    let floor = Aabb::new([-9.0, -1.0], [9.0, 0.0]).unwrap();
    let crate_ = Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap();
    let options = SweepOptions::default();
    let tip = |angle| {
        Motion::new([3.0, 0.0], angle)
            .unwrap()
            .about([0.0, 0.0])
            .unwrap()
    };
    assert_eq!(
        sweep(&crate_, &tip(1.0), &floor, &Motion::STILL, &options),
        Sweep::Miss
    );
    assert_eq!(
        sweep(&crate_, &tip(40.0), &floor, &tip(40.0), &options),
        Sweep::Miss
    );
    let into = sweep(&crate_, &tip(-1.0), &floor, &Motion::STILL, &options);
    assert!(matches!(into, Sweep::Hit(hit) if hit.time == 0.0 && hit.start.is_none()));
    let over = sweep(&crate_, &tip(2.0), &floor, &Motion::STILL, &options);
    assert!(
        matches!(over, Sweep::Hit(hit) if (hit.time - std::f64::consts::FRAC_PI_4).abs() < 1e-8)
    );
}

#[test]
fn a_turning_segment_does_not_pass_through_a_point() {
    let (hand, pin) = (
        Obb::new([0.0, 0.0], [4.0, 0.0], 0.0),
        Obb::new([0.0, 1.0], [0.0, 0.0], 0.0),
    );
    let turn = Motion::new([0.0, 0.0], std::f64::consts::PI).unwrap();
    let answer = sweep(
        &hand.unwrap(),
        &turn,
        &pin.unwrap(),
        &Motion::STILL,
        &SweepOptions::default(),
    );
    assert!(matches!(answer, Sweep::Hit(hit) if (hit.time - 0.5).abs() < 1e-9));
}

#[test]
fn running_out_of_iterations_is_never_a_miss() {
    let (a, b) = (
        Obb::new([0.0, 0.0], [2.0, 1.0], 0.0),
        Obb::new([0.7, 0.85], [0.2, 0.2], 0.0),
    );
    let options = SweepOptions::default().with_max_iterations(1);
    let turn = Motion::new([0.0, 0.0], 0.6).unwrap();
    let answer = sweep(&a.unwrap(), &turn, &b.unwrap(), &Motion::STILL, &options);
    assert!(
        matches!(answer, Sweep::Unresolved { safe_time } if safe_time > 0.0 && safe_time < 0.467)
    );
}

#[test]
fn swept_bounds_hold_every_pose_and_little_more() {
    let mut random = Random(5);
    for _ in 0..1500 {
        let shape = random.obb::<f64>(3.0);
        let mover = Mover::random(&mut random, shape);
        let bounds = swept_bounds(&shape, &mover.motion).unwrap();
        let mut seen = shape.bounds();
        for time in (0..=400).map(|step| f64::from(step) / 400.0) {
            let pose = mover.motion.pose(&shape, time).unwrap();
            assert!((pose.corners()[0] - mover.at(time).0[0]).length() < 1e-12);
            seen = seen.union(&pose.bounds());
        }
        let forgiving = Policy::default()
            .with_tolerance(Tolerance::Absolute(1e-12))
            .unwrap();
        assert!(forgiving.contains(&bounds, &seen), "{mover:?}");
        assert!((bounds.size() - seen.size()).length() < 0.03 + 2.0 * mover.path.2.length());
    }
}

#[test]
fn substeps_follow_speed_and_size_up_to_the_cap() {
    let bullet = Aabb::new([0.0, 0.0], [2.0, 1.0]).unwrap();
    let steps = |cap| substeps(&bullet, &Motion::new([10.0, 0.0], 0.0).unwrap(), cap);
    assert_eq!((steps(100).count, steps(100).capped), (40, false));
    assert_eq!((steps(8).count, steps(8).capped), (8, true));
    assert_eq!(substeps(&bullet, &Motion::STILL, 8).count, 1);
}
