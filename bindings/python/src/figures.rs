//! Figures as rows of numbers: the frame, what its five numbers lose, and the outline.

use numpy::ndarray::{Array2, ArrayView1, ArrayView2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use rectlide::{Body, Error, Figure, Hull, Outline, Rect, Vec2};

use crate::convert::{invalid, name_of, one_of, pair, rect, with_exact};

/// The column that says what the outline is: 0 for full, 1 for round, or a hull's number of points.
/// The hull's origin and its points follow.
const KIND: usize = 9;
const POINTS: usize = KIND + 3;
pub const FIGURE: usize = POINTS + 2 * Hull::<f64>::MAX_VERTICES;

type Table<'py> = Bound<'py, PyArray2<f64>>;

pub fn from_row(row: ArrayView1<f64>) -> Result<Figure, Error> {
    let frame = rect(std::array::from_fn(|k| row[k]))?;
    let frame = with_exact(frame, std::array::from_fn(|k| row[5 + k]));
    let point = |at: usize| Vec2::new(row[at], row[at + 1]);
    let outline = match row.get(KIND).map_or(0, |&kind| kind as usize) {
        0 => Outline::Full,
        1 => Outline::Round,
        count => {
            let points: [_; Hull::<f64>::MAX_VERTICES] =
                std::array::from_fn(|k| point(POINTS + 2 * k));
            Outline::Hull(Hull::with_origin(
                point(KIND + 1),
                &points[..count.min(points.len())],
            )?)
        }
    };
    Figure::new(frame, outline)
}

#[inline]
pub fn figure_at(rows: &ArrayView2<f64>, row: usize) -> Result<Figure, Error> {
    from_row(rows.row(row))
}

pub fn to_row(figure: &Figure) -> [f64; FIGURE] {
    let (mut row, frame) = ([f64::NAN; FIGURE], figure.stored_frame());
    row[..5].copy_from_slice(&frame.numbers());
    fill(&mut row[5..], frame.exact().into_iter().flatten());
    match figure.outline() {
        Outline::Hull(hull) => {
            row[KIND] = hull.points().len() as f64;
            fill(
                &mut row[KIND + 1..],
                std::iter::once(hull.origin())
                    .chain(hull.points())
                    .flat_map(<[f64; 2]>::from),
            );
        }
        outline => row[KIND] = f64::from(*outline == Outline::Round),
    }
    row
}

fn fill(slots: &mut [f64], numbers: impl Iterator<Item = f64>) {
    slots
        .iter_mut()
        .zip(numbers)
        .for_each(|(slot, number)| *slot = number);
}

pub fn table(py: Python<'_>, figures: impl Iterator<Item = Figure>) -> Table<'_> {
    Array2::from(Vec::from_iter(figures.map(|figure| to_row(&figure)))).into_pyarray(py)
}

/// An argument that is five numbers, or a `Figures` of one.
pub enum OneShape {
    Box(Rect),
    Figure(Box<Figure>),
}

impl OneShape {
    pub fn figure(&self) -> Figure {
        match self {
            Self::Box(shape) => (*shape).into(),
            Self::Figure(figure) => **figure,
        }
    }

    /// A box is a new frame for the body's outline.
    pub fn place(&self, body: &mut Body) {
        match self {
            Self::Box(shape) => body.shape = *shape,
            Self::Figure(figure) => {
                (body.shape, body.outline) = (figure.frame(), *figure.outline())
            }
        }
    }
}

impl FromPyObject<'_, '_> for OneShape {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let is_plain = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
        let name = intern!(value.py(), "_only_row");
        if is_plain || !value.hasattr(name)? {
            return rect(value.extract()?).map(Self::Box).map_err(invalid);
        }
        let row: [f64; FIGURE] = value.call_method0(name)?.extract()?;
        Ok(Self::Figure(
            from_row(row[..].into()).map_err(invalid)?.into(),
        ))
    }
}

const PLAIN_OUTLINES: [(&str, Outline); 2] = [("full", Outline::Full), ("round", Outline::Round)];

/// From a word, a `Hull` or a list of offsets.
pub fn outline(value: &Bound<'_, PyAny>) -> PyResult<Outline> {
    if let Ok(word) = value.extract() {
        return one_of("outline", word, &PLAIN_OUTLINES);
    }
    let hull: PyResult<([f64; 2], Vec<[f64; 2]>)> = value.extract();
    let (origin, points) = hull.or_else(|_| value.extract().map(|offsets| ([0.0; 2], offsets)))?;
    Hull::with_origin(origin, &points)
        .map(Outline::Hull)
        .map_err(invalid)
}

pub fn outline_to_python<'py>(py: Python<'py>, outline: &Outline) -> PyResult<Bound<'py, PyAny>> {
    let Outline::Hull(hull) = outline else {
        return name_of(*outline, &PLAIN_OUTLINES).into_bound_py_any(py);
    };
    let points = PyTuple::new(py, hull.points().map(pair))?;
    let class = py.import("rectlide._types")?.getattr("Hull")?;
    class.call1((pair(hull.origin()), points))
}

/// The points of a row, up to the padding of NaN at its end.
fn points(numbers: &[f64]) -> &[[f64; 2]] {
    let points = numbers.as_chunks().0;
    let last = points
        .iter()
        .rposition(|[x, y]| !(x.is_nan() && y.is_nan()));
    &points[..last.map_or(0, |last| last + 1)]
}

fn framed(row: &[f64], outline: Outline) -> Result<Figure, Error> {
    let frame: Rect = from_row(row[..KIND].into())?.frame();
    Figure::new(frame, outline)
}

/// A figure from each row of arguments. A refusal comes back with its row, which Python locates.
#[pyfunction]
pub fn make_figures<'py>(
    py: Python<'py>,
    how: &str,
    arguments: PyReadonlyArray2<'py, f64>,
) -> PyResult<(Table<'py>, Option<(usize, String)>)> {
    type Make = fn(&[f64]) -> Result<Figure, Error>;
    let ways: [(&str, Make); 8] = [
        ("circle", |it| Figure::circle([it[0], it[1]], it[2])),
        ("capsule", |it| {
            Figure::capsule([it[0], it[1]], [it[2], it[3]], it[4])
        }),
        ("segment", |it| {
            Figure::segment([it[0], it[1]], [it[2], it[3]])
        }),
        ("polygon", |it| Figure::polygon(points(it))),
        ("round", |it| framed(it, Outline::Round)),
        ("hull", |it| {
            let hull = Hull::with_origin([it[KIND], it[KIND + 1]], points(&it[KIND + 2..]))?;
            framed(it, Outline::Hull(hull))
        }),
        ("translated", |it| {
            from_row(it.into())?.translated([it[FIGURE], it[FIGURE + 1]])
        }),
        ("rotated", |it| from_row(it.into())?.rotated(it[FIGURE])),
    ];
    let (make, arguments) = (one_of("how", how, &ways)?, arguments.as_array());
    let made = py.detach(|| {
        let row = |(index, row): (usize, ArrayView1<f64>)| {
            let figure = make(&row.to_vec()).map_err(|error| (index, error.to_string()))?;
            Ok(to_row(&figure))
        };
        arguments
            .outer_iter()
            .enumerate()
            .map(row)
            .collect::<Result<Vec<_>, _>>()
    });
    let refusal = made.as_ref().err().cloned();
    Ok((
        Array2::from(made.unwrap_or_default()).into_pyarray(py),
        refusal,
    ))
}

/// For each figure: its radius, area and bounds, and its vertices with NaN after the last.
#[pyfunction]
pub fn describe_figures<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<'py, f64>,
) -> PyResult<Table<'py>> {
    let describe = |row| {
        let (figure, mut facts) = (
            from_row(row)?,
            [f64::NAN; 6 + 2 * Hull::<f64>::MAX_VERTICES],
        );
        let sizes = [
            Vec2::new(figure.radius(), figure.area()),
            figure.bounds().min(),
            figure.bounds().max(),
        ];
        fill(
            &mut facts,
            sizes
                .into_iter()
                .chain(figure.vertices())
                .flat_map(<[f64; 2]>::from),
        );
        Ok(facts)
    };
    let rows = rows.as_array();
    let facts: Result<Vec<_>, Error> = rows.outer_iter().map(describe).collect();
    Ok(Array2::from(facts.map_err(invalid)?).into_pyarray(py))
}

/// The pieces of a polygon and its holes or, if it is not `closed`, of a path.
#[pyfunction]
pub fn split(
    py: Python<'_>,
    outer: Vec<[f64; 2]>,
    holes: Vec<Vec<[f64; 2]>>,
    closed: bool,
) -> PyResult<Table<'_>> {
    let pieces = py.detach(|| match closed {
        true => rectlide::split_polygon_with_holes(&outer, &holes),
        false => rectlide::split_polyline(&outer),
    });
    Ok(table(py, pieces.map_err(invalid)?.into_iter()))
}
