//! What a detector's boxes need: suppression, and rectangles from labelled corners.

use numpy::ndarray::ArrayView2;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rectlide::{Convex, Error, Obb, Rect, Scalar};

use crate::arrays::{At, Boxes, box_at, in_their_precision, table};
use crate::convert::invalid;
use crate::figures::{FIGURE, figure_at};

fn suppressed<T: Scalar, S: Convex<T>>(
    rows: ArrayView2<T>,
    at: impl At<T, S>,
    scores: &[f64],
    threshold: f64,
    classes: Option<&[u32]>,
) -> Result<Vec<u32>, Error> {
    let boxes: Result<Vec<S>, _> = (0..rows.nrows()).map(|row| at(&rows, row)).collect();
    rectlide::nms(&boxes?, scores, T::from_f64(threshold), classes)
}

#[pyfunction]
pub fn nms<'py>(
    py: Python<'py>,
    boxes: Boxes<'py>,
    scores: PyReadonlyArray1<'py, f64>,
    threshold: f64,
    classes: Option<PyReadonlyArray1<'py, u32>>,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let scores = scores.as_slice()?;
    let classes = classes.as_ref().map(|it| it.as_slice()).transpose()?;
    let _same = &boxes;
    let kept = in_their_precision!(boxes, _same, at => {
        py.detach(|| suppressed(boxes, at, scores, threshold, classes)).map_err(invalid)
    })?;
    Ok(Vec::from_iter(kept.into_iter().map(i64::from)).into_pyarray(py))
}

/// A row is the x and y of each corner in turn.
#[pyfunction]
pub fn from_corners<'py>(
    py: Python<'py>,
    rows: PyReadonlyArray2<'py, f64>,
) -> PyResult<Bound<'py, PyAny>> {
    let (numbers, width) = (rows.as_slice()?, rows.as_array().ncols());
    let fit = |row: &[f64]| Obb::from_corners(row.as_chunks::<2>().0);
    let boxes: Result<Vec<_>, _> = py.detach(|| {
        let fitted = numbers.chunks(width.max(1)).map(fit);
        fitted
            .map(|it| it.map(|it| Rect::from(it).numbers()))
            .collect()
    });
    table(py, boxes.map_err(invalid)?.into_flattened(), 5)
}
