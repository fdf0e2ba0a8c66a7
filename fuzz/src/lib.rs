//! What the targets for the readers share.

use std::collections::HashSet;

use rectlide::Shape;
use rectlide_formats::report::{Format, Report};
use rectlide_formats::{Anchor, ReadOptions, Scene, read_level, read_scene};

/// What follows this line in an input is the contents of every file that the input refers to.
const SIDE_FILE: &[u8] = b"\n====\n";

const RULES: [&str; 4] = ["layer=Solid", "class=player", "intgrid=1", "solid=true"];

/// An input's main file and its side file.
pub fn split(data: &[u8]) -> (&[u8], &[u8]) {
    let split = data.windows(SIDE_FILE.len()).position(|it| it == SIDE_FILE);
    split.map_or((data, data), |at| {
        (&data[..at], &data[at + SIDE_FILE.len()..])
    })
}

/// What was read, unless it was refused, which must take one clean line.
pub fn accepted<T>(result: rectlide_formats::Result<T>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().contains(char::is_control)))
        .ok()
}

/// Reads `data` as a file called `name`. It must be refused or give a sound scene.
pub fn read(name: &str, data: &[u8]) {
    let (main, side) = split(data);
    let mut options = ReadOptions::default();
    options.solid = RULES.map(|rule| rule.parse().unwrap()).into();
    options.anchor = Some(Anchor::Corner);
    options.max_cells = 100_000;
    let files = |_: &str| Some(side.to_vec());
    if let Some(scene) = accepted(read_scene(name, main, &files, &options)) {
        check(&scene);
    }
    options.sensor = vec!["class=coin".parse().unwrap()];
    options.only_shapes = data.len().is_multiple_of(2);
    options.project = data
        .len()
        .is_multiple_of(3)
        .then(|| "p.tiled-project".into());
    if let Some(level) = accepted(read_level(name, main, &files, &options)) {
        check(&level.scene);
        assert!(
            (0..level.scene.shapes.len()).all(|index| level.info(index).properties.is_object())
        );
    }
}

/// Ids differ, and the scene can be written as CSV and read again.
fn check(scene: &Scene) {
    assert_eq!(
        scene.ids.iter().collect::<HashSet<_>>().len(),
        scene.whole_shapes()
    );
    let mut csv = Vec::new();
    let mut report = Report::new(&mut csv, Format::Csv);
    scene
        .write(&mut report)
        .and_then(|()| report.finish())
        .unwrap();
    let again = read_scene(
        "again.csv",
        &csv[..],
        &|_: &str| None,
        &ReadOptions::default(),
    );
    let again = again.unwrap();
    let centers = |scene: &Scene| scene.shapes.iter().map(Shape::center).collect::<Vec<_>>();
    assert_eq!(centers(&again), centers(scene));
}
