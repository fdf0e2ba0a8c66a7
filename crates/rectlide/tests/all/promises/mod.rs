//! The promises of a step, checked from outside on seeded scenes.

pub mod checker;
pub mod geometry;
pub mod scenes;

use std::ops::Range;

use checker::Checker;
use rectlide::*;
use scenes::Scene;

const STEPS: usize = 150;

fn run<T: Scalar>(seed: u64, most_bodies: usize, outlined: bool) -> Result<(), String> {
    let mut scene = Scene::<T>::new(seed, most_bodies, outlined);
    let mut checker = Checker::new(&scene.world, scene.layout.clone());
    for step in 0..STEPS {
        scene.steer(step);
        let (bodies, mode) = (scene.world.len(), scene.options.detection);
        (checker.step(&mut scene.world, scene.dt, &scene.options)).map_err(|broken| {
            format!("seed {seed}, {bodies} bodies, {mode:?}, step {step}: {broken}")
        })?;
    }
    Ok(())
}

/// Odd seeds are stored in `f32`. `RECTLIDE_SEEDS=FROM..TO` runs others, to look into a failure.
fn promises_hold(seeds: Range<u64>, most_bodies: usize, outlined: bool) {
    let chosen = std::env::var("RECTLIDE_SEEDS").ok().map(|text| {
        let (from, to) = text.split_once("..").unwrap();
        from.parse().unwrap()..to.parse().unwrap()
    });
    let broken = chosen.unwrap_or(seeds).filter_map(|seed| match seed % 2 {
        0 => run::<f64>(seed, most_bodies, outlined).err(),
        _ => run::<f32>(seed, most_bodies, outlined).err(),
    });
    assert_eq!(broken.inspect(|broken| println!("{broken}")).count(), 0);
}

#[test]
fn among_boxes() {
    promises_hold(0..120, 60, false);
}

#[test]
fn among_all_shapes() {
    promises_hold(1000..1060, 40, true);
}

#[test]
#[ignore = "long"]
fn soak_among_boxes() {
    promises_hold(0..10_000, 500, false);
}

#[test]
#[ignore = "long"]
fn soak_among_all_shapes() {
    promises_hold(10_000..13_000, 200, true);
}
