//! The guard's answers, one situation at a time.

mod oracle;

use std::f64::consts::{FRAC_PI_2, PI};

use oracle::assert_near;
use rectlide::{Aabb, Rect};
use rectlide_vehicles::guard::{Advice, Guard, GuardOptions, Mode, Party, Vehicle, Verdict};
use rectlide_vehicles::{Move, Pose, VehicleType};

fn vehicle(id: u32, [x, y, heading]: [f64; 3], speed: f64, path: Option<&[Move]>) -> Vehicle {
    let mut vehicle = Vehicle::new(id, VehicleType::default(), Pose::new(x, y, heading));
    (vehicle.speed, vehicle.path) = (speed, path.map(<[Move]>::to_vec));
    vehicle
}

fn parked(id: u32, pose: [f64; 3]) -> Vehicle {
    vehicle(id, pose, 0.0, Some(&[]))
}

fn wall(min: [f64; 2], max: [f64; 2]) -> Rect {
    Aabb::new(min, max).unwrap().into()
}

fn guard(layout: &[Rect], mode: Mode) -> Guard {
    let mut options = GuardOptions::default();
    options.mode = mode;
    Guard::new(layout, options).unwrap()
}

fn judge(layout: &[Rect], vehicles: &[Vehicle]) -> Vec<Advice> {
    guard(layout, Mode::Predictive)
        .tick(vehicles)
        .unwrap()
        .to_vec()
}

#[test]
fn neighbouring_lanes_do_not_slow() {
    for x in [4.0, 2.0, 0.5, 0.0] {
        let advice = judge(
            &[],
            &[
                vehicle(1, [0.0; 3], 1.5, None),
                vehicle(2, [x, 0.9, PI], 1.5, None),
            ],
        );
        assert!(
            advice
                .iter()
                .all(|it| it.verdict == Verdict::Clear && it.safe_speed == 1.5),
            "{advice:?}"
        );
    }
}

#[test]
fn a_wall_ahead_gives_party_time_place_and_a_speed_that_stops_in_time() {
    let facing = |distance: f64| {
        judge(
            &[wall([0.6 + distance, -5.0], [9.0, 5.0])],
            &[vehicle(1, [0.0; 3], 1.5, None)],
        )[0]
    };
    assert_eq!(
        [4.0, 2.5, 1.6].map(|it| facing(it).verdict),
        [Verdict::Clear, Verdict::Warning, Verdict::Braking]
    );
    let conflict = facing(2.5).conflict.unwrap();
    assert_eq!(conflict.other, Party::Obstacle(0));
    assert_near(conflict.distance, 2.45, 1e-9);
    assert_near(conflict.time, 2.45 / 1.5, 1e-9);
    assert_near(conflict.point[0], 3.1, 1e-9);
    let mut faster = f64::INFINITY;
    for step in (1..40).rev() {
        let (distance, speed) = (
            f64::from(step) * 0.05,
            facing(f64::from(step) * 0.05).safe_speed,
        );
        assert!(
            speed <= faster && speed * 0.2 + speed * speed / 2.0 < distance,
            "{speed} at {distance}"
        );
        faster = speed;
    }
}

#[test]
fn a_curve_is_followed_and_not_its_tangent() {
    let (ahead, inside) = (
        [wall([2.3, -3.0], [3.0, 0.0])],
        [wall([1.0, 1.3], [2.0, 2.0])],
    );
    let curve = [Move::arc(1.5 * FRAC_PI_2, FRAC_PI_2), Move::straight(5.0)];
    let mut unplanned = vehicle(1, [0.0; 3], 1.5, None);
    unplanned.turn_rate = 1.0;
    for turning in [vehicle(1, [0.0; 3], 1.5, Some(&curve)), unplanned] {
        assert_eq!(
            judge(&ahead, std::slice::from_ref(&turning))[0].verdict,
            Verdict::Clear
        );
        assert_eq!(judge(&inside, &[turning])[0].verdict, Verdict::Braking);
    }
    assert_eq!(
        judge(&inside, &[vehicle(1, [0.0; 3], 1.5, None)])[0].verdict,
        Verdict::Clear
    );
}

#[test]
fn a_spin_needs_room_for_the_whole_swing_about_the_pivot() {
    let layout = [wall([-3.0, 0.9], [3.0, 2.0])];
    let mut turning = vehicle(1, [0.0; 3], 0.0, Some(&[Move::spin(PI)]));
    assert!(judge(&layout, std::slice::from_ref(&turning))[0].may_spin);
    turning.kind.pivot = -0.5;
    let advice = judge(&layout, &[turning])[0];
    assert_eq!((advice.may_spin, advice.verdict), (false, Verdict::Braking));
}

#[test]
fn a_path_too_short_to_stop_on_is_overrun() {
    let advice = judge(
        &[wall([1.5, -1.0], [2.0, 1.0])],
        &[vehicle(1, [0.0; 3], 1.5, Some(&[Move::straight(0.2)]))],
    );
    assert_eq!(advice[0].verdict, Verdict::Braking);
}

#[test]
fn a_tailgater_brakes_and_its_leader_does_not() {
    let advice = judge(
        &[],
        &[
            vehicle(1, [0.0; 3], 1.5, None),
            vehicle(2, [1.6, 0.0, 0.0], 1.5, None),
        ],
    );
    assert_eq!(
        (advice[0].verdict, advice[1].verdict, advice[1].safe_speed),
        (Verdict::Braking, Verdict::Clear, 1.5)
    );
}

#[test]
fn contact_at_time_zero_stops_both_and_allows_only_backing_away() {
    for mode in [Mode::Predictive, Mode::Reactive] {
        let with_path = |path: Move| {
            let vehicles = [
                vehicle(1, [0.0; 3], 0.0, Some(&[path])),
                vehicle(2, [0.95, 0.0, FRAC_PI_2], 0.0, None),
            ];
            guard(&[], mode).tick(&vehicles).unwrap().to_vec()
        };
        let pushing = with_path(Move::straight(5.0));
        assert!(
            pushing
                .iter()
                .all(|it| it.verdict == Verdict::Contact && it.safe_speed == 0.0),
            "{pushing:?}"
        );
        assert_near(pushing[0].conflict.unwrap().point[0], 0.575, 0.026);
        let leaving = with_path(Move::straight(-5.0))[0];
        assert_eq!(
            (leaving.verdict, leaving.safe_speed),
            (Verdict::Contact, 0.3)
        );
        assert!(!with_path(Move::spin(1.0))[0].may_spin);
    }
}

#[test]
fn reactive_has_no_foresight_and_warns_until_they_have_parted() {
    let mut guard = guard(&[], Mode::Reactive);
    let mut at = |x| {
        guard
            .tick(&[vehicle(1, [0.0; 3], 1.5, None), parked(2, [x, 0.0, 0.0])])
            .unwrap()[0]
    };
    assert_eq!(
        (at(1.21).verdict, at(1.21).safe_speed),
        (Verdict::Clear, 1.5)
    );
    assert!((0..100).all(|_| at(1.19).verdict == Verdict::Contact && at(1.19).safe_speed == 0.0));
    assert_eq!(at(1.21).verdict, Verdict::Warning);
    assert_eq!(
        (0..20).map(|_| at(1.21).verdict).last(),
        Some(Verdict::Clear)
    );
}

#[test]
fn noise_at_a_threshold_does_not_flicker() {
    let mut guard = guard(&[], Mode::Predictive);
    let scene = |tick: u32| {
        [
            vehicle(1, [0.0; 3], 1.5, None),
            parked(2, [2.925 + [-0.02, 0.02][tick as usize % 2], 0.0, 0.0]),
        ]
    };
    assert_eq!(
        [0, 1].map(|tick| judge(&[], &scene(tick))[0].verdict),
        [Verdict::Braking, Verdict::Warning]
    );
    assert!((0..100).all(|tick| guard.tick(&scene(tick)).unwrap()[0].verdict == Verdict::Braking));
}

#[test]
fn bad_input_names_the_vehicle_and_the_value() {
    let mut guard = guard(&[], Mode::Predictive);
    let mut refusal = |vehicles: &[Vehicle]| guard.tick(vehicles).unwrap_err().to_string();
    assert_eq!(
        refusal(&[vehicle(7, [0.0; 3], f64::NAN, None)]),
        "vehicle \"7\": speed is NaN; expected -200 to 200"
    );
    assert_eq!(
        refusal(&[parked(7, [0.0; 3]), parked(7, [9.0; 3])]),
        "vehicle \"7\": its id is used twice"
    );
}

#[test]
fn the_ends_of_every_range_do_not_panic() {
    let random = &mut oracle::Random::new(1);
    let mut pick = |values: &[f64]| values[random.between(0.0, values.len() as f64) as usize];
    for _ in 0..2000 {
        let vehicles = [1, 2].map(|id| {
            let path = [(); 2].map(|()| {
                Move::arc(
                    pick(&[0.0, 1e-300, 1.0, -1e9, 1e9]),
                    pick(&[0.0, 1e-300, 2e-6, -100.0]),
                )
            });
            let pose = [pick(&[0.0, 1e9]), 0.5, pick(&[0.0, 1e9])];
            let mut it = vehicle(
                id,
                pose,
                pick(&[0.0, 0.01, 200.0, -200.0]),
                Some(&path[..]).filter(|_| pick(&[0.0, 1.0]) > 0.0),
            );
            (it.turn_rate, it.kind.length, it.kind.pivot) = (
                pick(&[0.0, 100.0]),
                pick(&[0.001, 1000.0]),
                pick(&[0.0, -1000.0]),
            );
            (it.kind.braking, it.kind.reaction_time) = (pick(&[0.001, 100.0]), pick(&[0.0, 10.0]));
            it
        });
        let advice = judge(&[wall([5.0, 5.0], [6.0, 6.0])], &vehicles);
        assert!(
            advice.iter().all(|it| (0.0..=1.5).contains(&it.safe_speed)),
            "{vehicles:?}"
        );
    }
}

#[test]
fn the_json_form_stays_readable() {
    let saved = r#"[{"id": 1, "pose": {"x": 0, "y": 0, "heading": 0}, "speed": 1.5, "kind": {"braking": 0.5}, "path": [{"distance": 9}]},
                    {"id": 2, "pose": {"x": 3, "y": 0, "heading": 0}}]"#;
    let advice = serde_json::to_value(judge(
        &[],
        &serde_json::from_str::<Vec<Vehicle>>(saved).unwrap(),
    ))
    .unwrap();
    assert_eq!(
        (
            &advice[0]["verdict"],
            &advice[0]["conflict"]["other"]["vehicle"]
        ),
        (&"braking".into(), &2.into())
    );
}
