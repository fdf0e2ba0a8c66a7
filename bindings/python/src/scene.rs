use std::path::PathBuf;

use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use rectlide::{Outline, Rect};
use rectlide_formats::{Anchor, Decimal, Disk, Info, Level, LevelObject, ReadOptions, Scene};

use crate::convert::{
    FACES, KINDS, Keywords, apply, invalid, name_of, one_of, one_or_more, open, pair, record,
};
use crate::figures;
use crate::threads::on_threads;

pub const DECIMALS: [(&str, Decimal); 2] = [("point", Decimal::Point), ("comma", Decimal::Comma)];

const ANCHORS: [(&str, Anchor); 2] = [("center", Anchor::Center), ("corner", Anchor::Corner)];

/// Ids; rows of exact boxes or of figures; and the metres in their unit.
pub type Layout = (Vec<String>, Vec<Vec<f64>>, Option<f64>);

/// Rows that follow each other with one id are the pieces of one shape.
pub fn as_scene((ids, rows, unit): Layout) -> PyResult<Scene> {
    let mut scene = Scene::default();
    scene.meters_per_unit = unit;
    let figure = |index: usize| {
        figures::from_row((&rows[index]).into())
            .map_err(|error| invalid(format!("layout[{index}]: {error}")))
    };
    for ids in ids.chunk_by(|a, b| a == b) {
        let pieces = (scene.shapes.len()..rows.len()).take(ids.len()).map(figure);
        scene.push_figures(
            &ids[0],
            &pieces.collect::<PyResult<Vec<_>>>()?,
            Default::default(),
        );
    }
    Ok(scene)
}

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
        "sensor" => options.sensor = rules(one_or_more(&value)?)?,
        "outlines" => options.outlines = value.extract()?,
        "only_shapes" => options.only_shapes = value.extract()?,
        "project" => options.project = value.extract::<Option<PathBuf>>()?.map(|it| it.to_string_lossy().into()),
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
/// The options are the command line's flags: `solid` and `sensor` (a rule or a list), `outlines`,
/// `only_shapes`, `project`, `level`, `merge`, `cell`, `anchor`, `decimal`, `max_boxes`, `max_cells`
/// and `max_file_mb`.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn read_scene<'py>(
    py: Python<'py>,
    path: PathBuf,
    options: Option<&Keywords>,
) -> PyResult<Bound<'py, PyAny>> {
    let (options, file) = (read_options(options)?, open(&path)?);
    let read = || rectlide_formats::read_scene(&path.to_string_lossy(), file, &Disk, &options);
    scene_record(py, &on_threads(py, read)?.map_err(invalid)?)
}

/// Reads a level with its meaning: a scene with the `info` and `cells` of each shape, and the
/// `objects` that are not bodies.
///
/// The options are those of `read_scene`, but `outlines` is on by default. Only tiles with equal
/// `info` are merged.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn read_level<'py>(
    py: Python<'py>,
    path: PathBuf,
    options: Option<&Keywords>,
) -> PyResult<Bound<'py, PyAny>> {
    let (options, file) = (read_options(options)?, open(&path)?);
    let read = || rectlide_formats::read_level(&path.to_string_lossy(), file, &Disk, &options);
    let level: Level = on_threads(py, read)?.map_err(invalid)?;
    let infos = level.infos().iter().map(|it| info_record(py, it));
    let infos: Vec<_> = infos.collect::<PyResult<_>>()?;
    let (mut info, mut cells) = (Vec::new(), Vec::new());
    for index in 0..level.scene.shapes.len() {
        info.push(&infos[level.info_place(index)]);
        let covered = level
            .cells(index)
            .map(|it| (it.column, it.row, it.columns, it.rows));
        cells.push(covered.map(|it| record(py, "Cells", it)).transpose()?);
    }
    let objects = level.objects.iter().map(|it| object_record(py, it));
    let objects: Vec<_> = objects.collect::<PyResult<_>>()?;
    record(
        py,
        "level_of",
        (scene_record(py, &level.scene)?, info, cells, objects),
    )
}

fn info_record<'py>(py: Python<'py>, it: &Info) -> PyResult<Bound<'py, PyAny>> {
    let properties = record(py, "Frozen", (pythonize::pythonize(py, &it.properties)?,))?;
    let tags = PyTuple::new(py, &it.tags)?;
    record(
        py,
        "Info",
        (
            &it.level,
            &it.layer,
            &it.class,
            &it.name,
            &it.uid,
            tags,
            properties,
            &it.tileset,
            it.tile,
            it.intgrid,
        ),
    )
}

fn object_record<'py>(py: Python<'py>, it: &LevelObject) -> PyResult<Bound<'py, PyAny>> {
    let (info, shape) = (
        info_record(py, &it.info)?,
        PyTuple::new(py, it.shape.numbers())?,
    );
    let points = Vec::from_iter(it.points.iter().copied().map(pair));
    record(
        py,
        "LevelObject",
        (&it.id, info, pair(it.position), shape, points),
    )
}

fn scene_record<'py>(py: Python<'py>, scene: &Scene) -> PyResult<Bound<'py, PyAny>> {
    let (count, mut attributes) = (scene.shapes.len(), Vec::<Bound<PyAny>>::new());
    let (mut exact_rows, mut shared) = (vec![[f64::NAN; 4]; count], None::<usize>);
    for (index, exact_row) in exact_rows.iter_mut().enumerate() {
        let (given, figure) = (scene.attributes(index), scene.figure(index));
        let exact = figure.stored_frame().exact();
        let is_plain = exact.is_none() && *figure.outline() == Outline::Full;
        // Most rows are like an earlier one, and share its dictionary.
        if let Some(like) = shared.filter(|&it| is_plain && scene.attributes(it) == given) {
            attributes.push(attributes[like].clone());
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
        if given.friction != 0.0 {
            keywords.set_item("friction", given.friction)?;
        }
        if given.gravity_scale != 1.0 {
            keywords.set_item("gravity_scale", given.gravity_scale)?;
        }
        if given.sensor {
            keywords.set_item("sensor", true)?;
        }
        if let Some(exact) = exact.map(Vec::from_iter) {
            exact_row[..exact.len()].copy_from_slice(&exact);
            keywords.set_item("exact", PyTuple::new(py, exact)?)?;
        }
        if *figure.outline() != Outline::Full {
            keywords.set_item("outline", figures::outline_to_python(py, figure.outline())?)?;
        } else if is_plain {
            shared = Some(index);
        }
        attributes.push(record(py, "Frozen", (keywords,))?);
    }
    let boxes = Array2::from_shape_vec(
        (count, 5),
        scene.shapes.iter().flat_map(Rect::numbers).collect(),
    )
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
            &scene.warnings,
            Array2::from(exact_rows).into_pyarray(py),
            (scene.has_outlines())
                .then(|| figures::table(py, (0..count).map(|index| scene.figure(index)))),
        ),
    )
}
