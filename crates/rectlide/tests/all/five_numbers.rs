//! A box as centre, size and angle, and back.

use std::f64::consts::{FRAC_PI_2, PI};

use rectlide::*;

use crate::random::Random;

#[test]
fn an_angle_makes_its_box_again() {
    let turned = |angle: f64| Obb::new([0.0, 0.0], [2.0, 1.0], angle).unwrap();
    for thousandths in -3141..=3141 {
        let angle = f64::from(thousandths) / 1000.0;
        assert_eq!(turned(angle).angle(), angle);
    }
    let mut random = Random(1);
    for _ in 0..100_000 {
        let angle = random.range(-PI, PI) * random.pick(&[1.0, 1.0, 1e-3, 1e-200]);
        assert_eq!(turned(turned(angle).angle()), turned(angle), "{angle}");
        let narrow = |angle| Obb::new([0.0, 0.0], [2.0, 1.0], angle).unwrap();
        let angle = angle as f32;
        assert_eq!(narrow(narrow(angle).angle()), narrow(angle), "{angle}");
    }
    assert!(turned(PI.next_up()).angle().abs() <= PI);
}

#[test]
fn a_box_is_aligned_only_if_that_rounds_nothing() {
    // In units of 2⁻⁷⁰ these numbers are whole, and their sums exact.
    let whole = |number: f64| (number * 2f64.powi(70)) as i128;
    let (mut random, mut aligned) = (Random(2), 0);
    for _ in 0..20_000 {
        let parts = random.pick(&[4.0, 10.0]);
        let [x, width] = [(); 2].map(|()| random.below(200) as f64 / parts);
        let is_exact = [width / 2.0, -width / 2.0]
            .iter()
            .all(|half| whole(x + half) == whole(x) + whole(*half));
        let shape = Rect::from_center_size_angle([x, 0.0], [width, 1.0], 0.0).unwrap();
        assert_eq!(matches!(shape, Rect::Aligned(_)), is_exact, "{x} {width}");
        aligned += usize::from(is_exact);
    }
    assert!((10_000..19_000).contains(&aligned));
    let at_the_edge = Rect::from_center_size_angle([1e15, 0.0], [2.0, 2.0], 0.0);
    assert!(matches!(at_the_edge, Ok(Rect::Oriented(_))));
}

#[test]
fn five_numbers_and_what_they_lose_are_the_box() {
    let (mut random, mut lossy) = (Random(3), 0);
    let made = |[x, y, width, height, angle]: [f64; 5]| {
        Rect::from_center_size_angle([x, y], [width, height], angle).unwrap()
    };
    for _ in 0..20_000 {
        let around = random.pick(&[0.0, 1e3, 4e6]);
        let shape = random.awkward::<f64>(around);
        let (mut numbers, exact) = (shape.numbers(), shape.exact());
        let exact = Vec::from_iter(exact.into_iter().flatten());
        assert_eq!(made(numbers).with_exact(&exact), shape);
        lossy += usize::from(!exact.is_empty());
        numbers[4] += 0.5;
        assert_eq!(made(numbers).with_exact(&exact), made(numbers));
    }
    assert!(lossy > 1000);
}

#[test]
fn widening_keeps_quarter_turns() {
    let quarter = std::f32::consts::FRAC_PI_2;
    assert_eq!(Vec2::widen_angle(-quarter), -FRAC_PI_2);
    assert_eq!(Vec2::widen_angle(0.3f32), f64::from(0.3f32));
}
