use std::path::PathBuf;

use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide_formats::{Anchor, Decimal, ReadOptions, open_scene};

use crate::convert::{FACES, KINDS, invalid, name_of, one_of, pair, record, row};

pub const DECIMALS: [(&str, Decimal); 2] = [("point", Decimal::Point), ("comma", Decimal::Comma)];

/// Reads a scene file, a Tiled or LDtk level, or a MovingAI or ROS layout.
///
/// The keywords are the command line's flags of the same names.
#[pyfunction]
#[pyo3(signature = (path, *, solid = None, level = None, merge = true, cell = None, anchor = None, decimal = None))]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn read_scene<'py>(
    py: Python<'py>,
    path: PathBuf,
    solid: Option<Vec<String>>,
    level: Option<String>,
    merge: bool,
    cell: Option<f64>,
    anchor: Option<&str>,
    decimal: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = ReadOptions::default();
    options.solid = solid
        .iter()
        .flatten()
        .map(|rule| rule.parse().map_err(invalid))
        .collect::<PyResult<_>>()?;
    (options.level, options.merge, options.cell) = (level, merge, cell.unwrap_or(options.cell));
    let anchors = [("center", Anchor::Center), ("corner", Anchor::Corner)];
    options.anchor = anchor
        .map(|name| one_of("anchor", name, &anchors))
        .transpose()?;
    options.decimal = decimal
        .map(|name| one_of("decimal", name, &DECIMALS))
        .transpose()?;
    let scene = py.detach(|| open_scene(path, &options)).map_err(invalid)?;

    let (count, mut attributes) = (scene.shapes.len(), Vec::<Bound<PyDict>>::new());
    for index in 0..count {
        let given = scene.attributes(index);
        // Most rows are like the one before, and share its dictionary.
        if index > 0 && given == scene.attributes(index - 1) {
            attributes.push(attributes[index - 1].clone());
            continue;
        }
        let keywords = PyDict::new(py);
        keywords.set_item("kind", name_of(given.kind, &KINDS))?;
        keywords.set_item("velocity", pair(given.velocity))?;
        keywords.set_item("omega", given.omega)?;
        keywords.set_item("mass", given.mass)?;
        keywords.set_item("restitution", given.restitution)?;
        keywords.set_item("layer", given.layers.layer)?;
        keywords.set_item("mask", given.layers.mask)?;
        keywords.set_item("one_way", given.one_way.map(|face| name_of(face, &FACES)))?;
        attributes.push(keywords);
    }
    let boxes = Array2::from_shape_vec((count, 5), scene.shapes.iter().flat_map(row).collect())
        .map_err(invalid)?;
    let ids: Vec<_> = (0..count).map(|index| scene.ids.get(index)).collect();
    record(
        py,
        "Scene",
        (
            ids,
            boxes.into_pyarray(py),
            attributes,
            scene.y_down,
            &scene.warnings,
        ),
    )
}
