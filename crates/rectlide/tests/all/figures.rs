//! Building circles, capsules, segments and polygons.

use std::f64::consts::{PI, TAU};

use rectlide::{Aabb, Figure, Hull, Obb, Outline, Shape, Vec2};

fn corners(figure: &Figure) -> Vec<[f64; 2]> {
    figure.vertices().map(Into::into).collect()
}

fn regular(count: u32, step: u32) -> Vec<Vec2> {
    let at = |k| Vec2::from_angle(TAU * f64::from(k * step) / f64::from(count));
    (0..count).map(at).collect()
}

#[test]
fn a_polygon_keeps_its_corners_exactly_and_drops_the_rest() {
    let wanted = [[0.1, 0.2], [9.7, 0.2], [3.1, 9.2]];
    let clockwise = [
        [9.7, 0.2],
        [5.0, 0.2],
        [0.1, 0.2],
        [0.1, 0.2],
        [3.1, 9.2],
        [9.7, 0.2],
    ];
    let triangle = Figure::polygon(&clockwise).unwrap();
    assert_eq!(corners(&triangle), wanted);
    assert_eq!(triangle, Figure::polygon(&wanted).unwrap());
    assert_eq!(
        triangle.bounds(),
        Aabb::new([0.1, 0.2], [9.7, 9.2]).unwrap()
    );

    // On the side as typed, and to either side of it as stored.
    let mut typed: Vec<_> = (0..=30)
        .map(|k| [f64::from(k) / 10.0, f64::from(3 * k) / 10.0])
        .collect();
    typed.push([3.0, 0.0]);
    let triangle = Figure::polygon(&typed).unwrap();
    assert_eq!(corners(&triangle), [[0.0, 0.0], [3.0, 0.0], [3.0, 9.0]]);
}

#[test]
fn a_bad_shape_says_what_is_wrong_and_where() {
    let refusal = |points: &[[f64; 2]]| Figure::polygon(points).unwrap_err().to_string();
    let arrow = refusal(&[[0.0, 0.0], [4.0, 2.0], [0.0, 4.0], [1.0, 2.0]]);
    assert!(arrow.contains("concave at vertex 3, (1, 2)"), "{arrow}");
    let bow = refusal(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]);
    assert!(bow.contains("crosses itself at (1, 1)"), "{bow}");
    for flat in [
        &[][..],
        &[[1.0, 1.0]; 3],
        &[[0.0, 0.0], [1.0, 1.0]],
        &[[0.0, 0.0], [2.0, 2.0], [1.0, 1.0]],
    ] {
        assert!(refusal(flat).contains("three points"));
    }
    assert!(refusal(&[[0.0, 0.0], [1.0, f64::NAN], [1.0, 0.0]]).contains("vertex is NaN"));
    let message = |result: Result<Figure, rectlide::Error>| result.unwrap_err().to_string();
    assert!(message(Figure::polygon(&regular(5, 2))).contains("crosses itself"));
    assert!(message(Figure::polygon(&regular(9, 1))).contains("9 vertices; the most is 8"));
    assert!(message(Figure::circle([0.0, 0.0], -1.0)).contains("radius is -1"));
    assert!(message(Figure::capsule([0.0, 0.0], [1.0, 0.0], -2.0)).contains("radius is -2"));
    let hull = Outline::Hull(Hull::new(&regular(4, 1)).unwrap());
    let narrow = Obb::new([0.0, 0.0], [1.0, 2.0], 0.0).unwrap();
    assert!(message(Figure::new(narrow, hull)).contains("at least 2 by 2"));
}

#[test]
fn round_figures_have_the_measures_of_their_formulas() {
    let circle = Figure::circle([1.0, 2.0], 3.0).unwrap();
    assert_eq!((circle.radius(), circle.area()), (3.0, 9.0 * PI));
    assert_eq!(circle.rotated(0.7).unwrap().bounds(), circle.bounds());
    let capsule = Figure::capsule([0.0, 4.0], [0.0, 0.0], 1.0).unwrap();
    assert_eq!(corners(&capsule), [[0.0, 0.0], [0.0, 4.0]]);
    assert_eq!(
        (capsule.frame().size(), capsule.area()),
        (Vec2::new(2.0, 6.0), 8.0 + PI)
    );
    assert_eq!(capsule.project([0.0, 2.0]).max(), 10.0);
}

#[test]
fn figures_are_stored_whole_and_checked_on_reading() {
    let triangle = Figure::polygon(&[[0.1, 0.2], [9.7, 0.2], [3.1, 9.2]]).unwrap();
    let figures = [
        triangle.rotated(0.3).unwrap(),
        Figure::segment([0.1, 0.2], [7.0, 3.0]).unwrap(),
        Figure::circle([1.0, 2.0], 0.3).unwrap(),
        Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap().into(),
    ];
    let text = serde_json::to_string(&figures).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Figure>>(&text).unwrap(), figures);
    assert!(serde_json::from_str::<Vec<Figure>>(&text.replace("9.7", "19.7")).is_err());
}
