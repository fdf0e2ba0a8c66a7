//! Small inputs of the kinds on which collision libraries have failed, from `cases.json`.

use rectlide::*;
use serde_json::Value;

pub fn cases(op: &str) -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("cases.json")).unwrap();
    let all = file.as_array().unwrap().iter();
    let found: Vec<_> = all.filter(|case| case["op"] == op).cloned().collect();
    assert!(!found.is_empty());
    found
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

pub fn vector(value: &Value) -> Vec2 {
    Vec2::new(number(&value[0]), number(&value[1]))
}

pub fn shape(row: &Value) -> Result<Obb, Error> {
    let [x, y, width, height, angle] =
        ["cx", "cy", "width", "height", "angle"].map(|key| number(&row[key]));
    Obb::new([x, y], [width, height], angle)
}

pub fn velocity(row: &Value) -> Vec2 {
    Vec2::new(number(&row["vx"]), number(&row["vy"]))
}

/// Compares what a case expects under `key`, if it expects anything. Null expects `None`.
pub fn check(case: &Value, key: &str, found: Option<&[f64]>, within: f64) {
    let Some(expected) = case["expect"].get(key) else {
        return;
    };
    let expected = match expected {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().map(number).collect(),
        value => vec![number(value)],
    };
    let found = found.unwrap_or_default();
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= within * a.abs().max(1.0);
    let same = expected.len() == found.len() && expected.iter().zip(found).all(close);
    assert!(same, "{} {key}: {found:?}, not {expected:?}", case["id"]);
}

fn check_number(case: &Value, key: &str, found: Option<f64>, within: f64) {
    check(case, key, Some(found.as_slice()), within);
}

fn check_normal(case: &Value, normal: Vec2, within: f64) {
    check(case, "normal", Some(&[normal.x, normal.y]), within);
    if let Some(choices) = case["expect"]["normal_any_of"].as_array() {
        assert!(
            choices.iter().any(|choice| vector(choice) == normal),
            "{}",
            case["id"]
        );
    }
}

fn name(relation: Relation) -> String {
    format!("{relation:?}").to_lowercase()
}

#[test]
fn contacts_and_distances() {
    for case in [cases("contact"), cases("distance")].concat() {
        let (Ok(a), Ok(b)) = (shape(&case["a"]), shape(&case["b"])) else {
            assert_eq!(case["expect"]["error"], true);
            continue;
        };
        let tolerance = match case["needs_tolerance"].as_bool() {
            Some(true) => Tolerance::Rounding,
            _ => Tolerance::None,
        };
        let policy = Policy::new(Touch::Include)
            .with_tolerance(tolerance)
            .unwrap();
        assert_eq!(
            case["expect"]["relation"],
            name(policy.relation(&a, &b)),
            "{}",
            case["id"]
        );
        check_number(&case, "distance", Some(distance(&a, &b)), 1e-8);
        check_number(&case, "distance", Some(distance(&b, &a)), 1e-8);
        if let Some(found) = policy.contact(&a, &b) {
            check_number(&case, "depth", Some(found.depth), 1e-8);
            check(
                &case,
                "mtv_for_a",
                Some(&<[f64; 2]>::from(found.mtv_for_a())),
                1e-8,
            );
            check_normal(&case, found.normal, 1e-8);
        }
    }
}

#[test]
fn areas() {
    for case in cases("area") {
        let (a, b) = (shape(&case["a"]).unwrap(), shape(&case["b"]).unwrap());
        check_number(&case, "area", Some(intersection_area(&a, &b)), 1e-8);
        check_number(&case, "iou", Some(iou(&a, &b)), 1e-8);
    }
}

#[test]
fn sweeps() {
    for case in cases("sweep") {
        let [(a, move_a), (b, move_b)] = [&case["a"], &case["b"]].map(|row| {
            (
                shape(row).unwrap(),
                Motion::new(velocity(row), number(&row["omega"])).unwrap(),
            )
        });
        let within = if case["a"]["omega"].is_null() {
            1e-8
        } else {
            1e-6
        };
        let [strict, touching] = [Touch::Exclude, Touch::Include].map(|touch| {
            match sweep(
                &a,
                &move_a,
                &b,
                &move_b,
                &SweepOptions::default().with_policy(touch),
            ) {
                Sweep::Hit(hit) => Some(hit),
                Sweep::Miss => None,
                Sweep::Unresolved { .. } => panic!("{}", case["id"]),
            }
        });
        let expect = &case["expect"];
        let (end_a, end_b) = (move_a.pose(&a, 1.0).unwrap(), move_b.pose(&b, 1.0).unwrap());
        assert_eq!(expect["start"], name(relation(&a, &b)));
        assert_eq!(expect["end_if_unstopped"], name(relation(&end_a, &end_b)));
        assert_eq!(expect["hit"], strict.is_some(), "{}", case["id"]);
        check_number(&case, "first_touch", touching.map(|hit| hit.time), within);
        if let Some(hit) = strict {
            check_number(&case, "t", Some(hit.time), within);
            check_number(&case, "t_exit", hit.exit, within);
            check_number(&case, "depth", hit.start.map(|start| start.depth), within);
            check_normal(&case, hit.normal, within);
        }
    }
}

#[test]
fn rays() {
    for case in cases("ray") {
        let ray = Ray::new(shape(&case["a"]).unwrap().center(), velocity(&case["a"])).unwrap();
        let target = shape(&case["b"]).unwrap();
        let enters = Policy::new(Touch::Exclude).raycast(&ray, &target).is_some();
        assert_eq!(case["expect"]["enters_interior"], enters);
        let hit = raycast(&ray, &target);
        check_number(&case, "first_touch", hit.map(|hit| hit.fraction), 1e-8);
        assert_eq!(
            case["expect"]["origin"] == "inside",
            hit.is_some_and(|hit| hit.started_inside)
        );
        if let Some(hit) = hit {
            check(&case, "point", Some(&[hit.point.x, hit.point.y]), 1e-8);
            check_number(&case, "t_exit", hit.exit, 1e-8);
        }
    }
}
