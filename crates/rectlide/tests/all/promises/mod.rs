//! The promises of a step and of a move, checked from outside on seeded scenes.

pub mod checker;
mod course;
pub mod geometry;
mod runs;
pub mod scenes;

use std::ops::Range;

use checker::Checker;
use rectlide::*;
use scenes::Scene;

const STEPS: usize = 150;
/// A scene ends sooner once it has had this many events, with ten for each body that was held back.
const ENOUGH: usize = 40_000;

fn run<T: Scalar>(seed: u64, most_bodies: usize, outlined: bool) -> Result<(), String> {
    let mut scene = Scene::<T>::new(seed, most_bodies, outlined);
    let mut checker = Checker::new(&scene.world, scene.layout.clone());
    let mut seen = 0;
    for step in 0..STEPS {
        scene.steer(step);
        let (bodies, mode) = (scene.world.len(), scene.options.detection);
        let report =
            (checker.step(&mut scene.world, scene.dt, &scene.options)).map_err(|broken| {
                format!("seed {seed}, {bodies} bodies, {mode:?}, step {step}: {broken}")
            })?;
        seen += scene.world.events().len() + 10 * report.held_back;
        if seen > ENOUGH {
            break;
        }
    }
    Ok(())
}

type Run<'a> = &'a dyn Fn(u64) -> Result<(), String>;

/// Odd seeds are stored in `f32`. `RECTLIDE_SEEDS=FROM..TO` runs others, to look into a failure.
fn none_fails(seeds: Range<u64>, [wide, narrow]: [Run<'_>; 2]) {
    let chosen = std::env::var("RECTLIDE_SEEDS").ok().map(|text| {
        let (from, to) = text.split_once("..").unwrap();
        from.parse().unwrap()..to.parse().unwrap()
    });
    let run = |seed| [wide, narrow][seed as usize % 2](seed).err();
    let broken = chosen.unwrap_or(seeds).filter_map(run);
    assert_eq!(broken.inspect(|broken| println!("{broken}")).count(), 0);
}

fn promises_hold(seeds: Range<u64>, most: usize, outlined: bool) {
    let wide = |seed| run::<f64>(seed, most, outlined);
    none_fails(seeds, [&wide, &|seed| run::<f32>(seed, most, outlined)]);
}

/// Each seed makes 2,000 moves.
fn moves_hold(seeds: Range<u64>, outlined: bool) {
    let wide = |seed| runs::run::<f64>(seed, outlined);
    none_fails(seeds, [&wide, &|seed| runs::run::<f32>(seed, outlined)]);
}

#[test]
fn among_boxes() {
    promises_hold(0..120, 60, false);
}

#[test]
fn a_body_that_a_crowd_has_slowed_does_not_sleep_before_it_lands() {
    run::<f32>(2251, 500, false).unwrap();
}

#[test]
fn a_wedged_character_gives_way_to_the_slightest_push() {
    run::<f32>(3187, 500, false).unwrap();
}

#[test]
fn a_chain_of_wedges_does_not_multiply_a_push_without_end() {
    let mut scene = Scene::<f64>::new(7278, 500, false);
    let mut checker = Checker::new(&scene.world, scene.layout.clone());
    for step in 0..46 {
        scene.steer(step);
        (checker.step(&mut scene.world, scene.dt, &scene.options)).unwrap();
        let speeds = scene.world.events().iter().map(|it| it.speed);
        let fastest = speeds.fold(0.0, f64::max);
        assert!(fastest < 5000.0, "step {step}: {fastest}");
    }
}

#[test]
fn a_spinner_that_turns_away_was_still_behind_a_crush() {
    run::<f64>(5820, 500, false).unwrap();
}

#[test]
fn a_jammed_lever_does_not_lift_a_body_for_nothing() {
    run::<f64>(12078, 200, true).unwrap();
}

#[test]
fn a_character_leaves_both_bodies_that_crush_it_or_neither() {
    run::<f64>(12476, 200, true).unwrap();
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

#[test]
fn on_a_course() {
    moves_hold(0..10, false);
    moves_hold(500..506, true);
}

#[test]
fn a_shoved_crate_rises_along_a_slope_that_is_nearly_level() {
    runs::run::<f64>(556, true).unwrap();
}

#[test]
#[ignore = "long"]
fn soak_a_million_moves_among_boxes() {
    moves_hold(0..500, false);
}

#[test]
#[ignore = "long"]
fn soak_a_million_moves_among_all_shapes() {
    moves_hold(500..1000, true);
}
