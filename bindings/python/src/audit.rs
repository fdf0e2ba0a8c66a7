//! Audits of files and of rows. A window travels between processes as opaque bytes.

use std::path::PathBuf;

use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use rectlide_formats::vehicles::{AngleConvention, Doubts, Log, LogField, LogOptions, Reference};
use rectlide_vehicles::audit::{Audit, AuditOptions, Findings, Obstacle, Reading, Series, Window};

use crate::convert::{Keywords, apply, invalid, one_of, one_or_more, open};
use crate::frames::Rows;
use crate::scene::{DECIMALS, Layout, as_scene};
use crate::threads::on_threads;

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

fn sizes(value: &Bound<'_, PyAny>) -> PyResult<Vec<(String, [f64; 2])>> {
    let items = value.cast::<pyo3::types::PyMapping>()?.items()?;
    let size = |item: Bound<'_, PyAny>| {
        let (class, size) = item.extract::<(Bound<'_, PyAny>, [f64; 2])>()?;
        Ok((class.to_string(), size))
    };
    items.iter().map(size).collect()
}

pub fn log_options(columns: Vec<(String, String)>, given: &Keywords) -> PyResult<LogOptions> {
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
            .push((one_of("a key of columns", &field, &LogField::NAMES)?, title));
    }
    apply! { Some(given), value:
        "reference" => options.reference = Some(one_of("reference", &value.extract::<&str>()?.replace('_', "-"), &Reference::NAMES)?),
        "angle" => options.angle = Some(one_of("angle", value.extract()?, &AngleConvention::NAMES)?),
        "decimal" => options.decimal = Some(one_of("decimal", value.extract()?, &DECIMALS)?),
        "length_unit" => options.length_unit = Some(one_of("length_unit", value.extract()?, &lengths)?),
        "time_unit" => options.time_unit = Some(one_of("time_unit", value.extract()?, &times)?),
        "frame_rate" => options.frame_rate = Some(positive(&value)?),
        "length" => options.length = value.extract()?,
        "width" => options.width = value.extract()?,
        "group" => options.group = value.extract()?,
        "size" => options.size = sizes(&value)?,
        "max_rows" => options.max_rows = value.extract()?,
        "types" => for path in one_or_more::<PathBuf>(&value)? {
            options.read_types(&path.to_string_lossy(), open(&path)?).map_err(invalid)?;
        },
    }
    Ok(options)
}

fn stream(log: &mut Log<'_>, walls: &[Obstacle], options: AuditOptions) -> PyResult<Vec<u8>> {
    let mut audit = Audit::new(&[walls, log.obstacles()].concat(), options).map_err(invalid)?;
    log.feed(&mut audit).map_err(invalid)?.map_err(invalid)?;
    packed(audit)
}

fn unpacked(findings: &[u8]) -> PyResult<Findings> {
    postcard::from_bytes(findings).map_err(invalid)
}

/// Runs `read` on a file, sorted if it has to be, and gives the reader's warnings too.
fn read_file<T: Send>(
    py: Python<'_>,
    path: PathBuf,
    mut reading: LogOptions,
    read: impl FnMut(&mut Log<'static>) -> PyResult<T> + Send,
) -> PyResult<(T, Vec<String>)> {
    on_threads(py, || {
        let open = |reading: &LogOptions| {
            let log = Log::open(&path.to_string_lossy(), open(&path)?, reading);
            Ok((log.map_err(invalid)?, true))
        };
        Log::read_in_order(&mut reading, open, read).map(|(result, log)| (result, log.warnings()))
    })?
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
    let (walls, options) = (as_scene(layout)?.obstacles(), audit_options(options)?);
    read_file(py, path, log_options(columns, reading)?, |log| {
        stream(log, &walls, options)
    })
}

/// The readings of the pairs in `findings`.
#[pyfunction]
pub fn series_of_file<'py>(
    path: PathBuf,
    layout: Layout,
    options: &Bound<'py, PyAny>,
    columns: Vec<(String, String)>,
    reading: &Keywords,
    findings: &[u8],
) -> PyResult<Bound<'py, PyAny>> {
    let (py, findings) = (options.py(), unpacked(findings)?);
    let (walls, options) = (as_scene(layout)?.obstacles(), audit_options(options)?);
    let (readings, _) = read_file(py, path, log_options(columns, reading)?, |log| {
        let series = Series::new(&findings, &[&walls, log.obstacles()].concat(), options);
        let (mut series, mut readings) = (series.map_err(invalid)?, Vec::<Reading>::new());
        while let Some((subject, sample)) = log.next_with_subject().map_err(invalid)? {
            readings.extend(series.push_as(&subject, sample).map_err(invalid)?);
        }
        readings.extend(series.finish().map_err(invalid)?);
        Ok(readings)
    })?;
    Ok(pythonize(py, &readings)?)
}

/// One window, from rows in order of time.
#[pyfunction]
pub fn audit_rows(
    rows: Rows<'_>,
    layout: Layout,
    options: &Bound<'_, PyAny>,
    window: (f64, f64),
) -> PyResult<Vec<u8>> {
    let (py, rows) = (options.py(), rows.samples());
    let (walls, options) = (as_scene(layout)?.obstacles(), audit_options(options)?);
    on_threads(py, || {
        let mut audit = Audit::of_window(&walls, options, window.0..window.1).map_err(invalid)?;
        for (subject, sample) in rows {
            audit.push_as(&subject, sample).map_err(invalid)?;
        }
        packed(audit)
    })?
}

/// The readings of the pairs in `findings` within one window.
#[pyfunction]
pub fn series_of_rows<'py>(
    rows: Rows<'_>,
    layout: Layout,
    options: &Bound<'py, PyAny>,
    window: (f64, f64),
    findings: &[u8],
) -> PyResult<Bound<'py, PyAny>> {
    let (py, rows, findings) = (options.py(), rows.samples(), unpacked(findings)?);
    let (walls, options) = (as_scene(layout)?.obstacles(), audit_options(options)?);
    let readings = on_threads(py, || {
        let mut series = Series::of_window(&findings, &walls, options, window.0..window.1)?;
        let mut readings = Vec::new();
        for (subject, sample) in rows {
            readings.extend(series.push_as(&subject, sample)?);
        }
        readings.extend(series.finish()?);
        Ok::<_, rectlide_vehicles::Error>(readings)
    })?;
    Ok(pythonize(py, &readings.map_err(invalid)?)?)
}

/// The seconds of log that a window needs on each side.
#[pyfunction]
pub fn window_overlap(options: &Bound<'_, PyAny>) -> PyResult<f64> {
    Ok(audit_options(options)?.overlap())
}

/// The findings of consecutive windows, as plain values and as bytes, and the warnings they draw.
#[pyfunction]
pub fn merge_windows(
    py: Python<'_>,
    windows: Vec<Vec<u8>>,
) -> PyResult<(Bound<'_, PyAny>, Vec<u8>, Vec<String>)> {
    let mut windows = windows
        .iter()
        .map(|bytes| postcard::from_bytes::<Window>(bytes).map_err(invalid));
    let first = windows
        .next()
        .ok_or_else(|| invalid("there are no windows"))??;
    let merged = windows.try_fold(first, |merged, next| merged.merge(next?).map_err(invalid))?;
    let findings = merged.into_findings();
    let warnings = Doubts::of_findings(&findings, true, LogOptions::default().spelling);
    Ok((
        pythonize(py, &findings)?,
        postcard::to_stdvec(&findings).map_err(invalid)?,
        warnings,
    ))
}
