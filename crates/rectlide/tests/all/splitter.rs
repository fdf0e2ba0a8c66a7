//! Concave polygons and paths, cut into figures.

use std::f64::consts::TAU;

use rectlide::*;

use crate::random::Random;

fn area(ring: &[Vec2]) -> f64 {
    (0..ring.len())
        .map(|k| ring[k].cross(ring[(k + 1) % ring.len()]))
        .sum::<f64>()
        .abs()
        / 2.0
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..ring.len()).map(|k| (ring[k], ring[(k + 1) % ring.len()]))
}

fn is_inside(ring: &[Vec2], at: Vec2) -> bool {
    let passes = |(a, b): &(Vec2, Vec2)| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(ring).filter(passes).count() % 2 == 1
}

fn star(random: &mut Random, center: Vec2, count: usize, radii: [f64; 2]) -> Vec<Vec2> {
    let at = |k| {
        center + Vec2::from_angle(k as f64 * TAU / count as f64) * random.range(radii[0], radii[1])
    };
    (0..count).map(at).collect()
}

/// The pieces are convex, only touch each other, and hold the points that the rings do.
fn check_pieces(pieces: &[Figure], rings: &[Vec<Vec2>], random: &mut Random, reach: f64) {
    for (k, piece) in pieces.iter().enumerate() {
        let corners: Vec<_> = piece.vertices().collect();
        assert_eq!(
            Figure::polygon(&corners).unwrap().vertices().len(),
            corners.len()
        );
        assert!(
            pieces[..k].iter().all(|other| !overlaps(piece, other)),
            "{rings:?}"
        );
    }
    for _ in 0..60 {
        let at = random.vector(reach);
        let expected = rings.iter().filter(|ring| is_inside(ring, at)).count() % 2 == 1;
        assert_eq!(
            pieces.iter().any(|piece| contains_point(piece, at)),
            expected,
            "{rings:?}"
        );
    }
}

#[test]
fn pieces_fill_a_polygon_with_holes_exactly() {
    let mut random = Random(30);
    for case in 0..200 {
        let mut rings = vec![star(&mut random, Vec2::ZERO, 12 + case % 50, [5.0, 9.0])];
        for x in [-2.0, 2.0].into_iter().take(case % 3) {
            rings.push(star(
                &mut random,
                Vec2::new(x, 0.1),
                3 + case % 7,
                [0.5, 1.9],
            ));
        }
        rings[case % (1 + case % 3)].reverse();
        let pieces = split_polygon_with_holes(&rings[0], &rings[1..]).unwrap();
        check_pieces(&pieces, &rings, &mut random, 9.0);
        let expected = area(&rings[0]) - rings[1..].iter().map(|hole| area(hole)).sum::<f64>();
        assert!((pieces.iter().map(Figure::area).sum::<f64>() - expected).abs() < 1e-10);
        assert!(pieces.len() < rings.concat().len() * 3 / 4);
    }
}

/// On a small grid, rings touch, double back and cross in every way.
#[test]
fn any_ring_is_split_rightly_or_refused_with_its_cause() {
    let (mut random, mut split) = (Random(31), 0);
    for case in 0..20_000 {
        let mut ring = |count| -> Vec<_> {
            (0..count)
                .map(|_| Vec2::new(random.below(5) as f64 - 2.0, random.below(5) as f64 - 2.0))
                .collect()
        };
        let rings = if case % 4 == 0 {
            vec![ring(4), ring(3)]
        } else {
            vec![ring(case % 10)]
        };
        let all: Vec<_> = rings.iter().flat_map(|ring| edges(ring)).collect();
        let straddles = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
            (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
        };
        let crosses = all
            .iter()
            .any(|&p| all.iter().any(|&q| straddles(p, q) && straddles(q, p)));
        match split_polygon_with_holes(&rings[0], &rings[1..]) {
            Ok(pieces) => {
                check_pieces(&pieces, &rings, &mut random, 2.0);
                split += 1;
            }
            Err(Error::SelfCrossing { x, y, .. }) => {
                // At a vertex, the edges on both sides of it pass through the place.
                let place = Figure::circle([x, y], 1e-9).unwrap();
                let through = all
                    .iter()
                    .filter(|(a, b)| overlaps(&Figure::segment(*a, *b).unwrap(), &place));
                assert!(through.count() >= if crosses { 2 } else { 3 }, "{rings:?}");
            }
            Err(Error::NoArea) => check_pieces(&[], &rings, &mut random, 2.0),
            Err(error) => assert!(matches!(error, Error::HoleOutside { .. }) && rings.len() == 2),
        }
    }
    assert!(split > 4_000, "{split}");
}

#[test]
fn a_bad_polygon_is_refused_with_its_place() {
    let bow = [[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]];
    assert_eq!(
        split_polygon::<f64, _>(&bow).unwrap_err().to_string(),
        "the polygon crosses itself at (1, 1)"
    );
    let [near, far] = [0.0, 5.0].map(|x| [[x, 0.0], [x + 1.0, 0.0], [x, 1.0]]);
    let refusal = split_polygon_with_holes::<f64, _>(&near, &[far]).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the hole at (5, 0) is outside its polygon"
    );
    let refusal = split_polygon::<f32, _>(&vec![[0.0, 0.0]; MAX_SPLIT_VERTICES + 1]).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the polygon has 250001 vertices; the most is 250000"
    );
}

#[test]
fn no_ray_slips_between_pieces() {
    let mut random = Random(32);
    let ring = star(&mut random, Vec2::new(0.3, 0.7), 40, [5.0, 9.0]);
    let walls = split_polyline(&[&ring[..], &ring[..1]].concat()).unwrap();
    for &vertex in &ring {
        let ray = Ray::new(Vec2::ZERO, vertex * 2.0).unwrap();
        assert_eq!(
            walls
                .iter()
                .filter(|wall| raycast(&ray, *wall)
                    .is_some_and(|hit| (hit.fraction - 0.5).abs() < 1e-9))
                .count(),
            2
        );
    }
    let path = [[0.0, 0.0], [1.0, 1.0], [1.0, 1.0], [2.0, 2.0], [1.5, 1.5]];
    let expected = [
        Figure::segment(path[0], path[3]).unwrap(),
        Figure::segment(path[3], path[4]).unwrap(),
    ];
    assert_eq!(split_polyline::<f64>(&path).unwrap(), expected);
}

fn check_large_polygons(count: usize) {
    let mut random = Random(33);
    let tooth = |k: usize| {
        Vec2::new(
            if k % 4 / 2 == 0 {
                1.0
            } else {
                1e3 + (k * 7919 % 1000) as f64
            },
            (k + 1).div_euclid(2) as f64,
        )
    };
    let spine = [Vec2::new(0.0, count as f64), Vec2::ZERO];
    let comb: Vec<_> = (0..count - 2).map(tooth).chain(spine).collect();
    let arm =
        |k: usize, wider: f64| Vec2::from_angle(k as f64 * TAU / 64.0) * (k as f64 + 70.0 + wider);
    let spiral = (0..count / 2)
        .map(|k| arm(k, 0.0))
        .chain((0..count / 2).rev().map(|k| arm(k, 20.0)));
    let bowl = (0..count).map(|k| Vec2::new(k as f64, (k * k) as f64));
    let shapes = [
        ("circle", star(&mut random, Vec2::ZERO, count, [9.0, 9.0])),
        ("star", star(&mut random, Vec2::ZERO, count, [1.0, 9.0])),
        ("turned comb", comb.iter().map(|at| at.perp()).collect()),
        ("comb", comb),
        ("spiral", spiral.collect()),
        ("bowl", bowl.collect()),
    ];
    for (name, ring) in shapes {
        let began = std::time::Instant::now();
        let pieces = split_polygon(&ring).unwrap();
        println!(
            "{name}: {count} vertices, {} pieces, {:?}",
            pieces.len(),
            began.elapsed()
        );
        assert!(
            (pieces.iter().map(Figure::area).sum::<f64>() / area(&ring) - 1.0).abs() < 1e-9,
            "{name}"
        );
    }
}

#[test]
fn large_polygons_keep_their_area() {
    check_large_polygons(4_000);
}

#[test]
#[ignore = "long"]
fn soak_the_largest_polygons_keep_their_area() {
    check_large_polygons(MAX_SPLIT_VERTICES);
}
