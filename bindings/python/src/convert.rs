//! Between Python's plain values and the library's types.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide::{BodyKind, Error, Face, Policy, Rect, Scalar, Tolerance, Touch, Vec2};

pub type Keywords<'py> = Bound<'py, PyDict>;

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

/// The `OSError` that Python's own `open` would raise.
pub fn file_error(path: &Path, error: std::io::Error) -> PyErr {
    std::io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}

pub fn open(path: &Path) -> PyResult<File> {
    File::open(path).map_err(|error| file_error(path, error))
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
pub enum Slack {
    Length(f64),
    Named(String),
}

impl FromPyObject<'_, '_> for Slack {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let named = value.extract().map(Self::Named);
        named.or_else(|_| value.extract().map(Self::Length))
    }
}

/// The values of a flag that can be repeated: a list, or just one.
pub fn one_or_more<'py, V: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<Vec<V>> {
    value
        .extract()
        .map(|one| vec![one])
        .or_else(|_| value.extract())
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

#[inline(always)]
pub fn rect<T: Scalar>([x, y, width, height, angle]: [T; 5]) -> Result<Rect<T>, Error> {
    Rect::from_center_size_angle([x, y], [width, height], angle)
}

/// The box of five numbers, with what they lose. NaN fills the unused places of `exact`.
pub fn with_exact<T: Scalar>(shape: Rect<T>, exact: [T; 4]) -> Rect<T> {
    let count = exact.iter().take_while(|it| !it.to_f64().is_nan()).count();
    shape.with_exact(&exact[..count])
}

pub fn pair(vector: Vec2) -> (f64, f64) {
    vector.into()
}

/// One of the package's result classes, from its fields in order.
pub fn record<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("rectlide._results")?
        .getattr(class)?
        .call1(fields)
}

/// The same error, with the keyword that it is about.
pub fn naming(py: Python<'_>, keyword: &str, error: PyErr) -> PyErr {
    match error.value(py).to_string() {
        message if message.starts_with(keyword) => error,
        message => PyErr::from_type(error.get_type(py), format!("{keyword}: {message}")),
    }
}

/// Evaluates the arm of each keyword's name, with `$value` as its value.
macro_rules! apply {
    ($keywords:expr, $value:ident: $($name:literal => $action:expr,)*) => {
        for (name, $value) in $keywords.into_iter().flatten() {
            match name.extract::<&str>()? {
                $($name => {
                    let mut action = || -> PyResult<()> { $action; Ok(()) };
                    action().map_err(|error| crate::convert::naming(name.py(), $name, error))?
                })*
                other => {
                    let known = [$($name),*];
                    let message = format!("unexpected keyword {other:?}; expected one of {known:?}");
                    return Err(pyo3::exceptions::PyTypeError::new_err(message));
                }
            }
        }
    };
}
pub(crate) use apply;
