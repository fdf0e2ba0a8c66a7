//! The readers, on files held in memory and, under `real_data`, on other people's files.

mod exact;
mod layouts;
mod ldtk;
mod level_faults;
mod meaning;
mod outlines;
mod platformer;
mod real_data;
mod saved;
mod scenes;
mod slopes;
mod tiled;
mod written;

use rectlide::Shape;
use rectlide_formats::{Level, ReadOptions, Result, Scene, read_level, read_scene};

/// Reads the first of `files`, which may refer to the others.
fn read(files: &[(&str, &str)], options: &ReadOptions) -> Result<Scene> {
    let find = |path: &str| Some(files.iter().find(|file| file.0 == path)?.1.into());
    read_scene(files[0].0, files[0].1.as_bytes(), &find, options)
}

/// The same, with the level's meaning.
fn read_whole(files: &[(&str, &str)], options: &ReadOptions) -> Result<Level> {
    let find = |path: &str| Some(files.iter().find(|file| file.0 == path)?.1.into());
    read_level(files[0].0, files[0].1.as_bytes(), &find, options)
}

/// A Tiled map with cells of 16 pixels.
fn tmx(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" tilewidth="16" tileheight="16">{body}</map>"#)
}

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn solid(rules: &[&str]) -> ReadOptions {
    options(|it| it.solid = rules.iter().map(|rule| rule.parse().unwrap()).collect())
}

/// Each box's `[min_x, min_y, max_x, max_y]`, to nine decimals.
fn bounds(scene: &Scene) -> Vec<[f64; 4]> {
    let all = scene.shapes.iter().map(Shape::bounds);
    all.map(|it| [it.min().x, it.min().y, it.max().x, it.max().y])
        .map(|edges| edges.map(|edge| (edge * 1e9).round() / 1e9))
        .collect()
}

fn area(scene: &Scene) -> f64 {
    (0..scene.shapes.len())
        .map(|index| scene.figure(index).area())
        .sum()
}

#[track_caller]
fn assert_refused(result: Result<Scene>, cause: &str) {
    let message = result.expect_err(cause).to_string();
    assert!(message.contains(cause), "{message}");
}
