//! Between Python's plain values and the library's types.

use std::fmt::Display;

use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rectlide::{BodyKind, Error, Face, Obb, Policy, Rect, Scalar, Shape, Tolerance, Touch, Vec2};

pub const KINDS: [(&str, BodyKind); 4] = [
    ("static", BodyKind::Static),
    ("kinematic", BodyKind::Kinematic),
    ("dynamic", BodyKind::Dynamic),
    ("character", BodyKind::Character),
];
pub const FACES: [(&str, Face); 4] = [
    ("min_x", Face::MinX),
    ("max_x", Face::MaxX),
    ("min_y", Face::MinY),
    ("max_y", Face::MaxY),
];

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn refused(error: Error) -> PyErr {
    match error {
        Error::StaleHandle => PyKeyError::new_err(error.to_string()),
        _ => invalid(error),
    }
}

/// The value that goes by the name `given`.
pub fn one_of<V: Copy>(argument: &str, given: &str, choices: &[(&str, V)]) -> PyResult<V> {
    let found = choices.iter().find(|(name, _)| *name == given);
    found.map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| name).collect();
        invalid(format!(
            "{argument} is {given:?}; expected one of {names:?}"
        ))
    })
}

pub fn name_of<V: PartialEq>(value: V, choices: &[(&'static str, V)]) -> &'static str {
    choices
        .iter()
        .find(|(_, other)| *other == value)
        .map_or("unknown", |(name, _)| name)
}

/// A length, or the word `rounding`.
#[derive(FromPyObject)]
pub enum Slack {
    Length(f64),
    Named(String),
}

pub fn policy<T: Scalar>(touch: &str, tolerance: &Slack) -> PyResult<Policy<T>> {
    let touch = one_of(
        "touch",
        touch,
        &[("exclude", Touch::Exclude), ("include", Touch::Include)],
    )?;
    let tolerance = match tolerance {
        Slack::Length(length) => Tolerance::Absolute(T::from_f64(*length)),
        Slack::Named(name) => one_of("tolerance", name, &[("rounding", Tolerance::Rounding)])?,
    };
    Policy::new(touch)
        .with_tolerance(tolerance)
        .map_err(invalid)
}

#[inline]
pub fn obb<T: Scalar>([x, y, width, height, angle]: [T; 5]) -> Result<Obb<T>, Error> {
    Obb::new([x, y], [width, height], angle)
}

pub fn row(shape: &Rect) -> [f64; 5] {
    let (center, size) = (shape.center(), shape.size());
    [center.x, center.y, size.x, size.y, shape.angle()]
}

pub fn pair(vector: Vec2) -> (f64, f64) {
    vector.into()
}

/// One of the package's result classes, from its fields in order.
pub fn record<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("rectlide._results")?
        .getattr(class)?
        .call1(fields.into_pyobject(py)?)
}
