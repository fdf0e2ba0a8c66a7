//! Suppression against every pair, and fitted rectangles against every direction.

use rectlide::{Error, Obb, Shape, Vec2, iou, nms};

use crate::random::Random;

#[test]
fn suppression_keeps_what_trying_every_pair_keeps() {
    let mut random = Random(1);
    for round in 0..60 {
        let (count, reach) = (random.below(400), random.pick(&[0.5, 6.0, 30.0]));
        let boxes: Vec<Obb> = (0..count).map(|_| random.obb(reach)).collect();
        let scores: Vec<f64> = (0..count).map(|_| random.below(50) as f64).collect();
        let kinds = 1 + round % 4;
        let classes: Vec<u32> = (0..count).map(|_| random.below(kinds) as u32).collect();
        let threshold = random.pick(&[0.0, 0.1, 0.3, 0.6, 1.0]);

        let mut expected = Vec::<usize>::new();
        for score in (0..50).rev() {
            for new in (0..count).filter(|&it| scores[it] == f64::from(score)) {
                let covers = |&kept: &usize| {
                    classes[kept] == classes[new] && iou(&boxes[kept], &boxes[new]) > threshold
                };
                if !expected.iter().any(covers) {
                    expected.push(new);
                }
            }
        }
        let classes = (kinds > 1).then_some(&classes[..]);
        let kept = nms(&boxes, &scores, threshold, classes).unwrap();
        assert!(kept.iter().map(|&it| it as usize).eq(expected), "{round}");
    }
}

#[test]
fn suppression_refuses_what_it_cannot_rank() {
    let pile = [Obb::new([0.0, 0.0], [1.0, 1.0], 0.3).unwrap(); 2];
    let refusal = |scores, threshold, classes| nms(&pile, scores, threshold, classes).unwrap_err();
    let short = Error::LengthMismatch { a: 2, b: 1 };
    assert_eq!(refusal(&[1.0], 0.5, None), short);
    assert_eq!(refusal(&[1.0, 2.0], 0.5, Some(&[0])), short);
    let text = |error: Error| error.to_string();
    assert!(text(refusal(&[1.0, f64::NAN], 0.5, None)).starts_with("score is NaN"));
    assert!(text(refusal(&[1.0, 2.0], 50.0, None)).starts_with("threshold is 50"));
    assert_eq!(nms(&pile, &[-0.0, 0.0], 0.5, None), Ok(vec![0]));
}

fn area_along(points: &[Vec2], axis: Vec2) -> f64 {
    let extent = |axis: Vec2| {
        let along = points.iter().map(|point| point.dot(axis));
        along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
    };
    extent(axis) * extent(axis.perp())
}

#[test]
fn a_fitted_rectangle_holds_its_points_and_no_direction_gives_a_smaller() {
    let mut random = Random(2);
    for round in 0..400 {
        // A coarse grid repeats points, and puts many on one line.
        let grid = random.pick(&[1.0, 1e6]);
        let mut coordinate = || (random.range(-2.0, 2.0) * grid).round() / grid;
        let points: Vec<Vec2> = (0..1 + round % 9)
            .map(|_| Vec2::new(coordinate(), coordinate()))
            .collect();
        let fitted = Obb::from_corners(&points).unwrap();
        let (axis, half) = (fitted.axis(), fitted.half_extents());
        for offset in points.iter().map(|&point| point - fitted.center()) {
            assert!(axis.dot(offset).abs() <= half.x + 1e-12, "{points:?}");
            assert!(axis.cross(offset).abs() <= half.y + 1e-12, "{points:?}");
        }
        for tenths in 0..900 {
            let (sin, cos) = (f64::from(tenths) / 10.0).to_radians().sin_cos();
            let other = area_along(&points, Vec2::new(cos, sin));
            assert!(4.0 * half.x * half.y <= other + 1e-12, "{points:?}");
        }
    }
}

#[test]
fn a_box_comes_back_from_its_corners() {
    let mut random = Random(3);
    for _ in 0..500 {
        let given: Obb = random.obb(1e5);
        let fitted = Obb::from_corners(&given.corners()).unwrap();
        assert!((fitted.center() - given.center()).length() < 1e-9);
        assert!((fitted.size() - given.size()).length() < 1e-9);
        assert!((fitted.axis() - given.axis()).length() < 1e-8);
    }
    let fit = |points: &[[f64; 2]]| Obb::from_corners(points);
    assert_eq!(fit(&[]), Err(Error::NoArea));
    assert!(fit(&[[0.0, f64::NAN]]).is_err());
    assert!(fit(&[[0.0, 0.0]; 1025]).is_err());
}
