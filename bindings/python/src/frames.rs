//! Data frames go through the reader of CSV logs, so that every rule for files holds for them.

use std::io::{self, Read, Write};

use numpy::ndarray::{Array2, ArrayView1};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;
use rectlide_formats::vehicles::{Doubts, Log, fields_of};
use rectlide_formats::{Decimal, escape};
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Ids, Sample, Subject};

use crate::audit::log_options;
use crate::convert::{Keywords, invalid};
use crate::threads::on_threads;

/// The name of a frame in messages.
const NAME: &str = "the frame";

/// Each sample's id, group and class; and its time, cx, cy, angle, length, width, vx, vy and speed,
/// of which the last three are NaN if unknown.
#[derive(FromPyObject)]
pub struct Rows<'py>(Vec<PyBackedStr>, PyReadonlyArray2<'py, f64>);

impl Rows<'_> {
    pub fn samples(&self) -> impl Iterator<Item = (Subject<'_>, Sample)> + Send {
        let values = self.1.as_array();
        self.0
            .chunks_exact(3)
            .enumerate()
            .map(move |(index, names)| {
                let (mut subject, row) = (Subject::new(&names[0]), values.row(index));
                (subject.group, subject.class) = (&names[1], &names[2]);
                let mut sample =
                    Sample::new(row[0], Pose::new(row[1], row[2], row[3]), row[4], row[5]);
                sample.velocity = Some([row[6], row[7]]).filter(|it| !it[0].is_nan());
                sample.speed = Some(row[8]).filter(|speed| !speed.is_nan());
                (subject, sample)
            })
    }
}

#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Texts(Vec<PyBackedStr>),
}

/// A cell that is NaN, or past the end of its column, is empty.
#[derive(Clone, Copy)]
enum Cells<'a> {
    Numbers(ArrayView1<'a, f64>),
    Texts(&'a [PyBackedStr]),
}

/// A table as CSV, a row at a time.
struct Spelled<'a> {
    columns: &'a [Cells<'a>],
    rows: std::ops::Range<usize>,
    line: io::Cursor<Vec<u8>>,
}

impl Read for Spelled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64
            && let Some(row) = self.rows.next()
        {
            self.line.set_position(0);
            let line = self.line.get_mut();
            line.clear();
            for column in self.columns {
                match column {
                    Cells::Numbers(numbers) if numbers[row].is_nan() => {}
                    Cells::Numbers(numbers) => write!(line, "{:?}", numbers[row])?,
                    Cells::Texts(texts) => {
                        line.extend(escape::csv(texts.get(row).map_or("", |it| it)).bytes())
                    }
                }
                line.push(b',');
            }
            line.push(b'\n');
        }
        self.line.read(buffer)
    }
}

/// For each title, the field that it may hold and its rank among that field's names.
#[pyfunction]
pub fn frame_fields(
    titles: Vec<String>,
    columns: Vec<(String, String)>,
    reading: &Keywords,
) -> PyResult<Vec<Option<(&'static str, usize)>>> {
    Ok(fields_of(&titles, &log_options(columns, reading)?))
}

type Samples<'py> = (
    Vec<Bound<'py, PyString>>,
    Bound<'py, PyArray2<f64>>,
    Vec<u8>,
    bool,
);

/// The [`Rows`] of a table, its doubts, and whether it has to be read whole. Of its `count` rows,
/// the first `survey_rows` are those that start the whole log.
#[pyfunction]
pub fn read_frame<'py>(
    table: Vec<(String, Column<'py>)>,
    count: usize,
    survey_rows: Option<usize>,
    columns: Vec<(String, String)>,
    reading: &Keywords<'py>,
) -> PyResult<Samples<'py>> {
    let (py, mut options) = (reading.py(), log_options(columns, reading)?);
    (options.survey_rows, options.decimal) = (survey_rows, Some(Decimal::Point));
    // The rows are in memory already.
    options.max_rows = usize::MAX;
    let header =
        String::from_iter(table.iter().map(|it| format!("{},", escape::csv(&it.0)))) + "\n";
    let cells = Vec::from_iter(table.iter().map(|(_, column)| match column {
        Column::Numbers(numbers) => Cells::Numbers(numbers.as_array()),
        Column::Texts(texts) => Cells::Texts(texts),
    }));
    let ((names, numbers, values), log) = on_threads(py, || {
        let open = |options: &_| {
            let line = io::Cursor::new(header.clone().into_bytes());
            let source = Spelled {
                columns: &cells,
                rows: 0..count,
                line,
            };
            Ok((Log::open(NAME, source, options)?, true))
        };
        Log::read_in_order(&mut options, open, |log| {
            let (mut names, mut numbers, mut values) = (Ids::default(), Vec::new(), Vec::new());
            while let Some((subject, it)) = log.next_with_subject()? {
                numbers
                    .extend([subject.id, subject.group, subject.class].map(|it| names.number(it)));
                let ([vx, vy], speed) = (
                    it.velocity.unwrap_or([f64::NAN; 2]),
                    it.speed.unwrap_or(f64::NAN),
                );
                values.push([
                    it.time,
                    it.pose.x,
                    it.pose.y,
                    it.pose.heading,
                    it.length,
                    it.width,
                    vx,
                    vy,
                    speed,
                ]);
            }
            Ok::<_, rectlide_formats::Error>((names, numbers, values))
        })
    })?
    .map_err(invalid)?;
    let names = Vec::from_iter(names.iter().map(|it| PyString::new(py, it)));
    let needs_whole = log.needs_whole();
    Ok((
        numbers.into_iter().map(|it| names[it].clone()).collect(),
        Array2::from(values).into_pyarray(py),
        postcard::to_stdvec(&log.into_doubts()).map_err(invalid)?,
        needs_whole,
    ))
}

/// The warnings for a log, from the doubts of its parts.
#[pyfunction]
pub fn frame_warnings(parts: Vec<Vec<u8>>) -> PyResult<Vec<String>> {
    let parts = parts
        .iter()
        .map(|it| postcard::from_bytes::<Doubts>(it).map_err(invalid));
    let whole = parts
        .reduce(|all, part| Ok(all?.merge(part?)))
        .transpose()?;
    Ok(whole.map(|it| it.warnings(NAME)).unwrap_or_default())
}

/// How many rows the reader judges columns by.
#[pyfunction]
pub fn survey_rows() -> usize {
    rectlide_formats::vehicles::SURVEY_ROWS
}
