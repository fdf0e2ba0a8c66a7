use std::f64::consts::{FRAC_PI_2, PI};

use rectlide::{Aabb, Obb, Rect, Scalar, Shape, Vec2};

use crate::oracle;
use crate::random::Random;

#[test]
fn invalid_numbers_are_refused_by_name() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300] {
        assert!(Obb::new([bad, 0.0], [1.0, 1.0], 0.0).is_err());
        assert!(Obb::new([0.0, 0.0], [1.0, bad], 0.0).is_err());
        assert!(Obb::new([0.0, 0.0], [1.0, 1.0], bad).is_err());
        assert!(Obb::from_degrees([0.0, 0.0], [1.0, 1.0], bad).is_err());
        assert!(Aabb::new([0.0, 0.0], [1.0, bad]).is_err());
        assert!(Aabb::from_corners([bad, 0.0], [1.0, 1.0]).is_err());
        assert!(Aabb::from_corners([0.0, 0.0], [1.0, bad]).is_err());
    }
    assert!(Obb::from_axis([0.0, 0.0], [1.0, 1.0], [0.0, 0.0]).is_err());
    assert!(Obb::from_axis([0.0, 0.0], [1.0, 1.0], [f64::NAN, 1.0]).is_err());
    assert!(Aabb::new([1.0, 0.0], [0.0, 1.0]).is_err());
    let error = Obb::new([0.0, 0.0], [-2.0, 1.0], 0.0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "width is -2; expected a number from 0 to 1e15"
    );
    assert!(Obb::new([1e12, -1e12], [1e12, 0.0], 1.0).is_ok());
    assert!(Obb::new([1e9f32, -1e9], [1e9, 0.0], 1.0).is_ok());
}

#[test]
fn quarter_turns_are_exact() {
    let expected = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
    for quarters in -16i32..=16 {
        let axis = Vec2::from(expected[quarters.rem_euclid(4) as usize]);
        let (radians, degrees) = (f64::from(quarters) * FRAC_PI_2, f64::from(quarters) * 90.0);
        assert_eq!(Obb::new([0.0; 2], [1.0; 2], radians).unwrap().axis(), axis);
        assert_eq!(
            Obb::from_degrees([0.0; 2], [1.0; 2], degrees + 3600.0)
                .unwrap()
                .axis(),
            axis
        );
        let narrow = Obb::new([0.0; 2], [1.0; 2], radians as f32).unwrap().axis();
        assert_eq!(narrow, Vec2::new(axis.x as f32, axis.y as f32));
    }
    let turned = Obb::from_degrees([0.0; 2], [1.0; 2], 150.0).unwrap();
    assert!((turned.angle() - PI * 5.0 / 6.0).abs() < 1e-15);
}

fn bounds_enclose_and_axes_survive<T: Scalar>() {
    let mut random = Random(1);
    for _ in 0..1000 {
        let (shape, _) = random.awkward_pair::<T>();
        assert!(oracle::contains(shape.bounds().into(), shape), "{shape:?}");
        let direction = random.vector::<T>(1e-20);
        for axis in [
            shape.axis(),
            Obb::from_axis(Vec2::ZERO, Vec2::ZERO, direction)
                .unwrap()
                .axis(),
        ] {
            assert_eq!(
                Obb::from_axis(Vec2::ZERO, Vec2::ZERO, axis).unwrap().axis(),
                axis
            );
        }
    }
}

#[test]
fn bounds_enclose_exactly_and_axes_round_trip() {
    bounds_enclose_and_axes_survive::<f32>();
    bounds_enclose_and_axes_survive::<f64>();
}

#[test]
fn stored_boxes_load_and_invalid_ones_do_not() {
    let stored = r#"[{"aligned":{"min":[0.0,1.0],"max":[2.0,3.0]}},{"oriented":{"center":[1.0,2.0],"half_extents":[3.0,0.5],"axis":[0.6,0.8]}}]"#;
    let boxes: Vec<Rect> = serde_json::from_str(stored).unwrap();
    assert_eq!(boxes[0], Aabb::new([0.0, 1.0], [2.0, 3.0]).unwrap().into());
    assert_eq!(
        boxes[1],
        Obb::from_axis([1.0, 2.0], [6.0, 1.0], [0.6, 0.8])
            .unwrap()
            .into()
    );
    assert_eq!(serde_json::to_string(&boxes).unwrap(), stored);
    for (good, bad) in [
        ("[2.0,3.0]", "[-2.0,3.0]"),
        ("0.5", "-0.5"),
        ("0.6,0.8", "0,0"),
    ] {
        assert!(serde_json::from_str::<Vec<Rect>>(&stored.replace(good, bad)).is_err());
    }
}
