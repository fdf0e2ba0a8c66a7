use std::path::PathBuf;

use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide_formats::{Anchor, Decimal, Disk, ReadOptions};

use crate::convert::{
    FACES, KINDS, Keywords, apply, in_keywords, invalid, name_of, one_of, one_or_more, open, pair,
    record, row, unreadable,
};
use crate::threads::on_threads;

pub const DECIMALS: [(&str, Decimal); 2] = [("point", Decimal::Point), ("comma", Decimal::Comma)];

const ANCHORS: [(&str, Anchor); 2] = [("center", Anchor::Center), ("corner", Anchor::Corner)];

fn read_options(keywords: Option<&Keywords>) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    let rules = |rules: Vec<String>| -> PyResult<_> {
        rules
            .iter()
            .map(|rule| rule.parse().map_err(invalid))
            .collect()
    };
    apply! { keywords, value:
        "solid" => options.solid = rules(one_or_more(&value)?)?,
        "level" => options.level = value.extract()?,
        "merge" => options.merge = value.extract()?,
        "cell" => options.cell = value.extract()?,
        "anchor" => options.anchor = Some(one_of("anchor", value.extract()?, &ANCHORS)?),
        "decimal" => options.decimal = Some(one_of("decimal", value.extract()?, &DECIMALS)?),
        "max_boxes" => options.max_boxes = value.extract()?,
        "max_cells" => options.max_cells = value.extract()?,
        "max_file_mb" => options.max_file_mb = value.extract()?,
    }
    Ok(options)
}

/// Reads a scene file, a Tiled or LDtk level, or a MovingAI or ROS layout.
///
/// The options are the command line's flags: `solid` (a rule or a list), `level`, `merge`, `cell`,
/// `anchor`, `decimal`, `max_boxes`, `max_cells` and `max_file_mb`.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn read_scene<'py>(
    py: Python<'py>,
    path: PathBuf,
    options: Option<&Keywords>,
) -> PyResult<Bound<'py, PyAny>> {
    let (options, file) = (read_options(options)?, open(&path)?);
    let read = || rectlide_formats::read_scene(&path.to_string_lossy(), file, &Disk, &options);
    let scene = on_threads(py, read)?.map_err(unreadable)?;

    let (count, mut attributes) = (scene.shapes.len(), Vec::<Bound<PyAny>>::new());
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
        attributes.push(record(py, "Frozen", (keywords,))?);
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
            scene.meters_per_unit,
            scene.warnings.iter().map(in_keywords).collect::<Vec<_>>(),
        ),
    )
}
