//! Audits of files and of rows. A window travels between processes as opaque bytes.

use std::path::PathBuf;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use rectlide_formats::vehicles::{AngleConvention, Log, LogField, LogOptions, Reference};
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Audit, AuditOptions, Obstacle, Sample, Window};

use crate::convert::{Keywords, apply, invalid, one_of, one_or_more, open};
use crate::scene::{DECIMALS, Layout, in_meters};
use crate::threads::on_threads;

fn obstacles(layout: Layout) -> PyResult<Vec<Obstacle>> {
    let (ids, shapes) = in_meters(layout)?;
    Ok(ids
        .into_iter()
        .zip(shapes)
        .map(|(id, shape)| Obstacle::new(id, shape))
        .collect())
}

fn audit_options(options: &Bound<'_, PyAny>) -> PyResult<AuditOptions> {
    depythonize(options).map_err(invalid)
}

fn packed(audit: Audit) -> PyResult<Vec<u8>> {
    postcard::to_stdvec(&audit.finish().map_err(invalid)?).map_err(invalid)
}

fn positive(value: &Bound<'_, PyAny>) -> PyResult<f64> {
    match value.extract::<f64>()? {
        number if number > 0.0 && number.is_finite() => Ok(number),
        number => Err(invalid(format!("expected a positive number, not {number}"))),
    }
}

fn log_options(columns: Vec<(String, String)>, given: &Keywords) -> PyResult<LogOptions> {
    use AngleConvention::{Compass, Degrees, Radians, Travel};
    use LogField::{Angle, Frame, Id, Length, Speed, Time, Vx, Vy, Width, X, Y};
    let fields = [
        ("time", Time),
        ("frame", Frame),
        ("id", Id),
        ("cx", X),
        ("cy", Y),
        ("angle", Angle),
        ("length", Length),
        ("width", Width),
        ("speed", Speed),
        ("vx", Vx),
        ("vy", Vy),
    ];
    let references = [
        ("center", Reference::Center),
        ("front", Reference::Front),
        ("rear", Reference::Rear),
    ];
    let angles = [
        ("radians", Radians),
        ("degrees", Degrees),
        ("compass", Compass),
        ("travel", Travel),
    ];
    let lengths = [
        ("m", 1.0),
        ("cm", 0.01),
        ("mm", 0.001),
        ("ft", 0.3048),
        ("in", 0.0254),
    ];
    let times = [("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)];
    let mut options = LogOptions::default();
    for (field, title) in columns {
        options
            .columns
            .push((one_of("a key of columns", &field, &fields)?, title));
    }
    apply! { Some(given), value:
        "reference" => options.reference = Some(one_of("reference", value.extract()?, &references)?),
        "angle" => options.angle = Some(one_of("angle", value.extract()?, &angles)?),
        "decimal" => options.decimal = Some(one_of("decimal", value.extract()?, &DECIMALS)?),
        "length_unit" => options.length_unit = Some(one_of("length_unit", value.extract()?, &lengths)?),
        "time_unit" => options.time_unit = Some(one_of("time_unit", value.extract()?, &times)?),
        "frame_rate" => options.frame_rate = Some(positive(&value)?),
        "length" => options.length = value.extract()?,
        "width" => options.width = value.extract()?,
        "max_rows" => options.max_rows = value.extract()?,
        "types" => for path in one_or_more::<PathBuf>(&value)? {
            options.read_types(&path.to_string_lossy(), open(&path)?).map_err(invalid)?;
        },
    }
    Ok(options)
}

fn stream(log: &mut Log<'_>, walls: &[Obstacle], options: AuditOptions) -> PyResult<Vec<u8>> {
    let mut audit = Audit::new(&[walls, log.obstacles()].concat(), options).map_err(invalid)?;
    while let Some((id, sample)) = log.next_sample().map_err(invalid)? {
        audit.push(id, sample).map_err(invalid)?;
    }
    packed(audit)
}

/// The whole log as one window, and the reader's warnings.
#[pyfunction]
pub fn audit_file(
    py: Python<'_>,
    path: PathBuf,
    layout: Layout,
    options: &Bound<'_, PyAny>,
    columns: Vec<(String, String)>,
    reading: &Keywords,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let (walls, options, mut reading) = (
        obstacles(layout)?,
        audit_options(options)?,
        log_options(columns, reading)?,
    );
    on_threads(py, || {
        let (window, log) = Log::read_in_order(
            &mut reading,
            |reading| {
                let log = Log::open(&path.to_string_lossy(), open(&path)?, reading);
                Ok((log.map_err(invalid)?, true))
            },
            |log| stream(log, &walls, options),
        )?;
        Ok((window, log.warnings()))
    })?
}

/// Rows in order of time: time, cx, cy, angle, length, width, and vx, vy and speed (NaN if unknown).
#[pyfunction]
pub fn audit_rows(
    py: Python<'_>,
    ids: Vec<String>,
    rows: PyReadonlyArray2<'_, f64>,
    layout: Layout,
    options: &Bound<'_, PyAny>,
    window: (f64, f64),
) -> PyResult<Vec<u8>> {
    let (walls, options, rows) = (obstacles(layout)?, audit_options(options)?, rows.as_array());
    on_threads(py, || {
        let mut audit = Audit::of_window(&walls, options, window.0..window.1).map_err(invalid)?;
        for (id, row) in ids.iter().zip(rows.rows()) {
            let mut sample = Sample::new(row[0], Pose::new(row[1], row[2], row[3]), row[4], row[5]);
            sample.velocity = Some([row[6], row[7]])
                .filter(|velocity| !velocity.iter().any(|part| part.is_nan()));
            sample.speed = Some(row[8]).filter(|speed| !speed.is_nan());
            audit.push(id, sample).map_err(invalid)?;
        }
        packed(audit)
    })?
}

/// The seconds of log that a window needs on each side.
#[pyfunction]
pub fn window_overlap(options: &Bound<'_, PyAny>) -> PyResult<f64> {
    Ok(audit_options(options)?.overlap())
}

/// The findings of consecutive windows, as plain values.
#[pyfunction]
pub fn merge_windows(py: Python<'_>, windows: Vec<Vec<u8>>) -> PyResult<Bound<'_, PyAny>> {
    let mut windows = windows
        .iter()
        .map(|bytes| postcard::from_bytes::<Window>(bytes).map_err(invalid));
    let first = windows
        .next()
        .ok_or_else(|| invalid("there are no windows"))??;
    let merged = windows.try_fold(first, |merged, next| merged.merge(next?).map_err(invalid))?;
    Ok(pythonize(py, &merged.into_findings())?)
}
