use rectlide::*;

use crate::random::{Random, vector};

const SCENES: [&str; 13] = [
    "uniform",
    "row",
    "column",
    "tiles",
    "sizes",
    "outlier",
    "diagonals",
    "pile",
    "cross",
    "nested clusters",
    "walls",
    "points",
    "awkward",
];

fn scene<T: Scalar>(name: &str, count: usize) -> Vec<Rect<T>> {
    let mut random = Random(count as u64);
    let side = (count as f64).sqrt().ceil();
    let mut next = |k: usize| {
        let (x, y) = (random.range(0.0, side * 2.0), random.range(0.0, side * 2.0));
        let (along, any) = (k as f64, random.range(0.0, 360.0));
        let [x, y, width, height, degrees] = match name {
            "row" => [along, 0.0, 1.0, 1.0, 0.0],
            "column" => [0.0, along * 0.9, 1.0, 1.0, 90.0],
            "tiles" => [
                along % side * 0.1,
                (along / side).floor() * 0.1,
                0.1,
                0.1,
                0.0,
            ],
            "sizes" => [
                x * 300.0,
                y * 300.0,
                1e4f64.powf(random.unit()),
                1e4f64.powf(random.unit()),
                0.0,
            ],
            "outlier" if k == 7 => [-1e8, 1e8, 1.0, 1.0, 0.0],
            "diagonals" => [x * 4.0, y, 300.0, 0.02, 40.0],
            "pile" => [x * 0.1, y * 0.1, 3.0, 3.0, any],
            "cross" if k.is_multiple_of(2) => [along, 0.0, 1.0, 1e4, 0.0],
            "cross" => [-50.0, along * 0.4, 1.0, 1.0, 0.0],
            "nested clusters" => [
                x * 0.3 + 10f64.powi(k as i32 % 7),
                y * 0.3 - 30f64.powi(k as i32 % 5),
                0.5,
                0.5,
                any,
            ],
            "walls" if k < 20 => [x, y, 1e6, 0.5, 90.0 * along],
            "points" => [(x / 3.0).round(), (y / 3.0).round(), 0.0, 0.0, 0.0],
            "awkward" => {
                return random
                    .awkward::<T>(1e3)
                    .translated(vector(x.round(), y.round()))
                    .unwrap();
            }
            _ => [x, y, random.range(1.0, 3.0), random.range(0.5, 2.0), any],
        };
        let obb = Obb::from_degrees(
            vector::<T>(x, y),
            vector(width, height),
            T::from_f64(degrees),
        )
        .unwrap();
        if degrees == 0.0 && k.is_multiple_of(3) {
            obb.bounds().into()
        } else {
            obb.into()
        }
    };
    (0..count).map(&mut next).collect()
}

fn brute_force(a: usize, b: usize, wanted: impl Fn(usize, usize) -> bool) -> Vec<[u32; 2]> {
    let all = (0..a).flat_map(|i| (0..b).map(move |j| (i, j)));
    all.filter(|&(i, j)| wanted(i, j))
        .map(|(i, j)| [i as u32, j as u32])
        .collect()
}

/// Sets of one kind of box have SIMD tests of their own.
fn same_kind_equals_brute_force<T: Scalar>(boxes: &[impl Shape<T>]) {
    for policy in [Touch::Exclude, Touch::Include].map(Policy::new) {
        let expected = brute_force(boxes.len(), boxes.len(), |i, j| {
            i < j && policy.collides(&boxes[i], &boxes[j])
        });
        assert!(pairs(boxes).policy(policy).collect().unwrap() == expected);
    }
}

fn equals_brute_force<T: Scalar>(count: usize) {
    let typed = Policy::new(Touch::Include)
        .with_tolerance(Tolerance::Rounding)
        .unwrap();
    let loose = typed
        .with_tolerance(Tolerance::Absolute(T::from_f64(0.3)))
        .unwrap();
    for name in SCENES {
        let boxes = scene::<T>(name, count);
        for policy in [Touch::Exclude.into(), Touch::Include.into(), typed, loose] {
            let expected = brute_force(count, count, |i, j| {
                i < j && policy.collides(&boxes[i], &boxes[j])
            });
            assert!(
                pairs(&boxes).policy(policy).collect().unwrap() == expected,
                "{name} {policy:?}"
            );
        }
        same_kind_equals_brute_force(&boxes.iter().map(Shape::bounds).collect::<Vec<_>>());
        same_kind_equals_brute_force(
            &boxes
                .iter()
                .map(|&shape| Obb::from(shape))
                .collect::<Vec<_>>(),
        );
        let (a, b) = boxes.split_at(count / 3);
        let b: Vec<_> = b.iter().map(Shape::bounds).collect();
        let reach = T::from_f64(0.5);
        let expected = brute_force(a.len(), b.len(), |i, j| distance(&a[i], &b[j]) <= reach);
        assert!(
            pairs_between(a, &b)
                .within(reach)
                .unwrap()
                .collect()
                .unwrap()
                == expected,
            "{name}"
        );
    }
}

#[test]
fn every_scene_equals_brute_force_in_f32() {
    equals_brute_force::<f32>(900);
}

#[test]
fn every_scene_equals_brute_force_in_f64() {
    for count in [0, 1, 2, 17, 900] {
        equals_brute_force::<f64>(count);
    }
}

#[test]
#[ignore = "long"]
fn soak_large_scenes_equal_brute_force() {
    equals_brute_force::<f32>(9000);
    equals_brute_force::<f64>(9000);
}

#[test]
fn threads_and_the_callback_find_the_same_pairs() {
    let pool = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    for name in ["uniform", "tiles", "outlier", "cross", "walls"] {
        let boxes = scene::<f64>(name, 10_000);
        let (a, b) = boxes.split_at(4000);
        for search in [pairs(&boxes), pairs_between(a, b)] {
            let search = search.filter(&|i, j| (i + j) % 5 != 0);
            let mut seen = Vec::new();
            search
                .for_each(|i, j| seen.push([i as u32, j as u32]))
                .unwrap();
            seen.sort_unstable();
            assert!(seen.iter().all(|[i, j]| (i + j) % 5 != 0));
            for threads in [1, 2, 5] {
                assert!(
                    pool(threads).install(|| search.collect()).unwrap() == seen,
                    "{name}"
                );
                assert_eq!(pool(threads).install(|| search.count()), Ok(seen.len()));
            }
        }
    }
}

#[test]
fn the_limit_is_exact_and_stops_a_pile() {
    let square = Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap();
    assert_eq!(pairs(&[square; 5]).max_pairs(10).count(), Ok(10));
    assert_eq!(
        pairs(&[square; 5]).max_pairs(9).count(),
        Err(Error::TooManyPairs { limit: 9 })
    );
    let pile = vec![square; 100_000];
    assert!(pairs(&pile).max_pairs(10_000).collect().is_err());
    let elsewhere = [square.translated([5.0, 0.0]).unwrap()];
    assert_eq!(pairs_between(&pile, &elsewhere).count(), Ok(0));
}

#[test]
fn a_pile_that_would_report_nothing_is_refused_too() {
    let (limit, point) = (20_000_000, Obb::new([3.0, 4.0], [0.0, 0.0], 0.5).unwrap());
    let pile = vec![point; 100_000];
    let (search, refusal) = (pairs(&pile).max_pairs(limit), Error::TooManyPairs { limit });
    assert_eq!(search.count(), Err(refusal));
    assert_eq!(search.for_each(|_, _| ()), Err(refusal));
    assert_eq!(pairs(&pile[..300]).max_pairs(0).count(), Ok(0));
}

#[test]
fn boxes_of_either_kind_find_the_same_pairs_with_any_kernel() {
    for name in SCENES {
        let boxes = scene::<f64>(name, 500);
        let aligned = boxes.iter().map(|shape| Rect::from(shape.bounds()));
        same_kind_equals_brute_force(&aligned.collect::<Vec<_>>());
        let exact = boxes.iter().map(|&it| Rect::aligned_if_exact(it.into()));
        same_kind_equals_brute_force(&exact.collect::<Vec<_>>());
    }
}

#[test]
fn layers_keep_the_pairs_that_meet() {
    // Enough boxes for threads; and few kinds of layers, or more than are searched in groups.
    for (count, bits) in [(0, 1), (600, 1), (600, 2), (600, 4), (20_000, 1)] {
        let (boxes, mut random) = (scene::<f64>("uniform", count), Random(3));
        let mut some_bits = || (random.below(1 << bits) as u32) << 1 | 1 << random.below(2);
        let layers = Vec::from_iter((0..count).map(|_| Layers {
            layer: some_bits(),
            mask: some_bits() & !1,
        }));
        let keep = |i: usize, j: usize| !(i + 2 * j).is_multiple_of(5);
        let (a, b) = boxes.split_at(count / 3);
        for (search, second) in [(pairs(&boxes), 0), (pairs_between(a, b), a.len())] {
            let mut expected = search.filter(&keep).collect().unwrap();
            expected.retain(|&[i, j]| layers[i as usize].meets(layers[second + j as usize]));
            let search = search.filter(&keep).layers(&layers).unwrap();
            assert!(search.collect().unwrap() == expected, "{count} {bits}");
            assert_eq!(expected.is_empty(), count == 0);
        }
    }
}

#[test]
fn a_crowd_that_ignores_itself_is_no_pile() {
    let pile = vec![Rect::from(Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap()); 100_000];
    let mut layers = vec![Layers { layer: 2, mask: 1 }; pile.len()];
    layers[7] = Layers { layer: 1, mask: 2 };
    let search = pairs(&pile).max_pairs(pile.len());
    assert_eq!(search.layers(&layers).unwrap().count(), Ok(pile.len() - 1));
    assert!(search.layers(&layers[1..]).is_err());
}
