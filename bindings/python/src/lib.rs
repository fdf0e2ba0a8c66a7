//! The compiled half of the Python package. The Python half shapes arrays and frames.

mod arrays;
mod audit;
mod convert;
mod detections;
mod figures;
mod frames;
mod guard;
mod scene;
mod scene_writing;
mod threads;
mod world;

use std::ffi::OsString;

use pyo3::prelude::*;

/// A hash of a fixed workload's answers: the same in Rust, Python and JavaScript, on any machine.
#[pyfunction]
fn determinism_hash(py: Python<'_>) -> PyResult<u64> {
    threads::on_threads(py, rectlide::determinism_hash)
}

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| rectlide_cli::run(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::{
        arrays::{collides, contacts, first_invalid, impacts, measure, pairs, widen_angles},
        audit::{
            audit_file, audit_rows, merge_windows, series_of_file, series_of_rows, window_overlap,
        },
        detections::{from_corners, nms},
        determinism_hash,
        figures::{describe_figures, make_figures, split},
        frames::{frame_fields, frame_warnings, read_frame, survey_rows},
        guard::Guard,
        run_command,
        scene::{read_level, read_scene},
        scene_writing::write_scene,
        world::{World, slide},
    };
}
