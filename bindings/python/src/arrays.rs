//! Row-by-row queries on arrays of boxes or figures, on rayon's threads and without the GIL.

use numpy::ndarray::{Array2, ArrayView2, Axis};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;
use rectlide::{Convex, Error, Motion, ObbBatch, Rect, Scalar, Sweep, SweepOptions, Vec2};

use crate::convert::{Slack, invalid, one_of, policy, rect, with_exact};
use crate::figures::{FIGURE, figure_at};
use crate::threads::on_threads;

/// The rows in one job. A call with no more than this stays on its own thread.
const CHUNK: usize = 1024;
/// The rows that the library screens at once.
const BLOCK: usize = 64;
/// The columns of a plain box, and of one that is followed by what those lose.
const PLAIN: usize = 5;
const EXACT: usize = 9;
/// The columns of a motion, which come last.
const MOTION: usize = 5;

#[derive(FromPyObject)]
pub enum Boxes<'py> {
    Narrow(PyReadonlyArray2<'py, f32>),
    Wide(PyReadonlyArray2<'py, f64>),
}

/// Runs `$body` with `$a` and `$b` as views of the same precision, and `$at` to read a row.
macro_rules! in_their_precision {
    ($a:ident, $b:ident, $at:ident => $body:expr) => {
        match (&$a, &$b) {
            (Boxes::Wide($a), Boxes::Wide($b)) if $a.as_array().ncols() >= FIGURE => {
                let ($a, $b, $at) = ($a.as_array(), $b.as_array(), figure_at);
                $body
            }
            (Boxes::Narrow($a), Boxes::Narrow($b)) => {
                let ($a, $b, $at) = ($a.as_array(), $b.as_array(), box_at);
                $body
            }
            (Boxes::Wide($a), Boxes::Wide($b)) => {
                let ($a, $b, $at) = ($a.as_array(), $b.as_array(), box_at);
                $body
            }
            _ => Err(invalid("the arrays differ in precision")),
        }
    };
}

pub(crate) use in_their_precision;

/// Reads a row as a box or as a figure.
pub trait At<T, S>: Fn(&ArrayView2<T>, usize) -> Result<S, Error> + Sync {}

impl<T, S, F: Fn(&ArrayView2<T>, usize) -> Result<S, Error> + Sync> At<T, S> for F {}

#[inline(always)]
pub fn box_at<T: Scalar>(boxes: &ArrayView2<T>, row: usize) -> Result<Rect<T>, Error> {
    let shape = rect(std::array::from_fn(|column| boxes[[row, column]]))?;
    Ok(match boxes.ncols() {
        PLAIN => shape,
        _ => with_exact(shape, std::array::from_fn(|k| boxes[[row, PLAIN + k]])),
    })
}

/// Fills `width` values for each of `rows`, a chunk at a time. `fill` gets its first row.
fn chunked<V: Default + Clone + Send>(
    py: Python<'_>,
    (rows, width): (usize, usize),
    fill: impl Fn(usize, &mut [V]) -> Result<(), Error> + Sync,
) -> PyResult<Vec<V>> {
    let mut out = vec![V::default(); rows * width];
    let filled = match rows <= CHUNK {
        true => py.detach(|| fill(0, &mut out)),
        false => on_threads(py, || {
            let chunks = out.par_chunks_mut(CHUNK * width).enumerate();
            chunks.try_for_each(|(chunk, out)| fill(chunk * CHUNK, out))
        })?,
    };
    filled.map(|()| out).map_err(invalid)
}

pub fn table<V: Element>(
    py: Python<'_>,
    values: Vec<V>,
    width: usize,
) -> PyResult<Bound<'_, PyAny>> {
    let array = Array2::from_shape_vec((values.len() / width, width), values).map_err(invalid)?;
    Ok(array.into_pyarray(py).into_any())
}

/// For a block of plain rows: positive if the pair surely overlaps, negative if surely not.
fn sure_depths<T: Scalar>(a: &ArrayView2<T>, b: &ArrayView2<T>, first: usize) -> [f64; BLOCK] {
    fn block<'a, T: Scalar>(
        boxes: &'a ArrayView2<T>,
        first: usize,
        copy: &'a mut Option<[[T; PLAIN]; BLOCK]>,
    ) -> &'a [[T; PLAIN]; BLOCK] {
        let packed = boxes.as_slice();
        let packed = packed.and_then(|all| all.as_chunks().0[first..].first_chunk());
        let cell = |row, column| {
            boxes
                .get([first + row, column])
                .copied()
                .unwrap_or_default()
        };
        let row = |row| std::array::from_fn(|column| cell(row, column));
        packed.unwrap_or_else(|| copy.insert(std::array::from_fn(row)))
    }
    ObbBatch::sure_depths(block(a, first, &mut None), block(b, first, &mut None))
}

/// The same angles in `float64`, where quarter turns stay exact.
#[pyfunction]
pub fn widen_angles<'py>(angles: PyReadonlyArray1<'py, f32>) -> Bound<'py, PyArray1<f64>> {
    angles
        .as_array()
        .mapv(Vec2::widen_angle)
        .into_pyarray(angles.py())
}

/// The first row that is no valid box, or box with a motion, and why.
#[pyfunction]
pub fn first_invalid(boxes: Boxes<'_>) -> PyResult<Option<(usize, String)>> {
    let _same = &boxes;
    in_their_precision!(boxes, _same, at => {
        let fault = |row| if [PLAIN, EXACT, FIGURE].contains(&boxes.ncols()) { at(&boxes, row).err() } else { moving(&boxes, row, at).err() };
        Ok((0..boxes.nrows()).find_map(|row| Some((row, fault(row)?.to_string()))))
    })
}

#[pyfunction]
pub fn collides<'py>(
    py: Python<'py>,
    a: Boxes<'py>,
    b: Boxes<'py>,
    touch: &str,
    tolerance: Slack,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let exact = matches!(tolerance, Slack::Length(0.0));
    let hits = in_their_precision!(a, b, at => {
        let policy = policy(touch, &tolerance)?;
        chunked(py, (a.nrows(), 1), |first, out| {
            for (out, first) in out.chunks_mut(BLOCK).zip((first..).step_by(BLOCK)) {
                let depths = if exact && a.ncols() == PLAIN { sure_depths(&a, &b, first) } else { [0.0; BLOCK] };
                for ((out, depth), row) in out.iter_mut().zip(depths).zip(first..) {
                    *out = match depth {
                        0.0 => policy.collides(&at(&a, row)?, &at(&b, row)?),
                        _ => depth > 0.0,
                    };
                }
            }
            Ok(())
        })
    });
    Ok(hits?.into_pyarray(py))
}

fn nan<T: Scalar, const N: usize>() -> [T; N] {
    [T::from_f64(f64::NAN); N]
}

/// For each row: depth and normal, or NaN.
#[pyfunction]
pub fn contacts<'py>(
    py: Python<'py>,
    a: Boxes<'py>,
    b: Boxes<'py>,
    touch: &str,
    tolerance: Slack,
) -> PyResult<Bound<'py, PyAny>> {
    in_their_precision!(a, b, at => {
        let policy = policy(touch, &tolerance)?;
        let values = chunked(py, (a.nrows(), 3), |first, out| {
            for (out, row) in out.as_chunks_mut().0.iter_mut().zip(first..) {
                let contact = policy.contact(&at(&a, row)?, &at(&b, row)?);
                *out = contact.map_or(nan(), |contact| [contact.depth, contact.normal.x, contact.normal.y]);
            }
            Ok(())
        });
        table(py, values?, 3)
    })
}

fn measured<'py, T: Scalar + Element, S: Convex<T>>(
    py: Python<'py>,
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    what: &str,
    at: impl At<T, S>,
) -> PyResult<Bound<'py, PyAny>> {
    type Measure<T, S> = fn(&S, &S) -> T;
    let measures: [(&str, Measure<T, S>); 3] = [
        ("distance", rectlide::distance),
        ("intersection_area", rectlide::intersection_area),
        ("iou", rectlide::iou),
    ];
    let measure = one_of("what", what, &measures)?;
    let values = chunked(py, (a.nrows(), 1), |first, out| {
        for (out, row) in out.iter_mut().zip(first..) {
            *out = measure(&at(&a, row)?, &at(&b, row)?);
        }
        Ok(())
    });
    Ok(values?.into_pyarray(py).into_any())
}

#[pyfunction]
pub fn measure<'py>(
    py: Python<'py>,
    a: Boxes<'py>,
    b: Boxes<'py>,
    what: &str,
) -> PyResult<Bound<'py, PyAny>> {
    in_their_precision!(a, b, at => measured(py, a, b, what, at))
}

/// A row is a shape, its move and turn, and its pivot.
fn moving<T: Scalar, S>(
    rows: &ArrayView2<T>,
    row: usize,
    at: impl At<T, S>,
) -> Result<(S, Motion<T>), Error> {
    let (boxes, motions) = rows.view().split_at(Axis(1), rows.ncols() - MOTION);
    let (shape, [x, y, turn, pivot_x, pivot_y]) =
        (at(&boxes, row)?, std::array::from_fn(|k| motions[[row, k]]));
    Ok((shape, Motion::new([x, y], turn)?.about([pivot_x, pivot_y])?))
}

/// For each row: a status (miss, hit, overlapping, unresolved), time, normal, point and exit.
#[pyfunction]
pub fn impacts<'py>(
    py: Python<'py>,
    a: Boxes<'py>,
    b: Boxes<'py>,
    touch: &str,
    tolerance: Slack,
) -> PyResult<Bound<'py, PyAny>> {
    fn describe<T: Scalar>(answer: Sweep<T>) -> [T; 7] {
        let [none] = nan();
        match answer {
            Sweep::Miss => [T::from_f64(0.0), none, none, none, none, none, none],
            Sweep::Unresolved { safe_time, .. } => {
                [T::from_f64(3.0), safe_time, none, none, none, none, none]
            }
            Sweep::Hit(hit) => {
                let status = T::from_f64(if hit.start.is_some() { 2.0 } else { 1.0 });
                [
                    status,
                    hit.time,
                    hit.normal.x,
                    hit.normal.y,
                    hit.point.x,
                    hit.point.y,
                    hit.exit.unwrap_or(none),
                ]
            }
        }
    }
    in_their_precision!(a, b, at => {
        let options = SweepOptions::default().with_policy(policy(touch, &tolerance)?);
        let values = chunked(py, (a.nrows(), 7), |first, out| {
            for (out, row) in out.as_chunks_mut().0.iter_mut().zip(first..) {
                let (a, b) = (moving(&a, row, at)?, moving(&b, row, at)?);
                *out = describe(rectlide::sweep(&a.0, &a.1, &b.0, &b.1, &options));
            }
            Ok(())
        });
        table(py, values?, 7)
    })
}

fn all<T: Scalar, S: Convex<T> + From<Rect<T>>>(
    boxes: &ArrayView2<T>,
    at: impl At<T, S>,
) -> Result<Vec<S>, Error> {
    let mut shapes = vec![rect([T::default(); 5])?.into(); boxes.nrows()];
    let rows = shapes.par_iter_mut().with_min_len(CHUNK).enumerate();
    rows.try_for_each(|(row, shape)| at(boxes, row).map(|found| *shape = found))?;
    Ok(shapes)
}

/// The pairs within `a` if `b` is `None`, and otherwise between the two.
#[pyfunction]
pub fn pairs<'py>(
    py: Python<'py>,
    a: Boxes<'py>,
    b: Option<Boxes<'py>>,
    touch: &str,
    tolerance: Slack,
    within: Option<f64>,
    max_pairs: usize,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (between, b) = (b.is_some(), b.as_ref().unwrap_or(&a));
    let found = in_their_precision!(a, b, at => {
        let policy = policy(touch, &tolerance)?;
        let found = on_threads(py, || {
            let (first, second) = (all(&a, at)?, if between { all(&b, at)? } else { Vec::new() });
            let search = if between { rectlide::pairs_between(&first, &second) } else { rectlide::pairs(&first) };
            let search = search.policy(policy).max_pairs(max_pairs);
            within.map_or(Ok(search), |within| search.within(Scalar::from_f64(within)))?.collect()
        });
        found?.map_err(invalid)
    })?;
    let indices = found
        .as_flattened()
        .iter()
        .map(|&index| i64::from(index))
        .collect();
    Ok(Array2::from_shape_vec((found.len(), 2), indices)
        .map_err(invalid)?
        .into_pyarray(py))
}
