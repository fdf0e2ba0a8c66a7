//! Keyword arguments, applied to the library's option structs.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide::{Body, Detection, Handle, MoveOptions, Policy, Query, StepOptions, Vec2};

use crate::convert::{FACES, KINDS, Keywords, Slack, apply, one_of, pair, policy};
use crate::figures::{self, OneShape};

fn vector(value: &Bound<'_, PyAny>) -> PyResult<Vec2> {
    Ok(value.extract::<[f64; 2]>()?.into())
}

/// `~2` is negative in Python, and has to be a mask too.
fn bits(value: &Bound<'_, PyAny>) -> PyResult<u32> {
    value
        .extract()
        .or_else(|_| value.extract().map(i32::cast_unsigned))
}

pub fn body(mut body: Body, fields: Option<&Keywords>) -> PyResult<Body> {
    let (mut exact, mut outline) = (Vec::<f64>::new(), None);
    apply! { fields, value:
        "shape" => value.extract::<OneShape>()?.place(&mut body),
        "outline" => outline = Some(figures::outline(&value)?),
        "exact" => exact = value.extract()?,
        "kind" => body.kind = one_of("kind", value.extract()?, &KINDS)?,
        "velocity" => body.velocity = vector(&value)?,
        "omega" => body.omega = value.extract()?,
        "mass" => body.mass = value.extract()?,
        "restitution" => body.restitution = value.extract()?,
        "friction" => body.friction = value.extract()?,
        "gravity_scale" => body.gravity_scale = value.extract()?,
        "layer" => body.layers.layer = bits(&value)?,
        "mask" => body.layers.mask = bits(&value)?,
        "sensor" => body.sensor = value.extract()?,
        "one_way" => body.one_way = value.extract::<Option<&str>>()?.map(|face| one_of("one_way", face, &FACES)).transpose()?,
    }
    body.shape = body.shape.with_exact(&exact);
    body.outline = outline.unwrap_or(body.outline);
    Ok(body)
}

pub fn contact_policy(keywords: Option<&Keywords>) -> PyResult<Policy> {
    let (mut touch, mut tolerance) = (String::from("exclude"), Slack::Length(0.0));
    apply! { keywords, value:
        "touch" => touch = value.extract()?,
        "tolerance" => tolerance = value.extract()?,
    }
    policy(&touch, &tolerance)
}

/// A query, and the caller's predicate on handles.
pub struct Question<'py> {
    pub query: Query,
    pub matching: Option<Bound<'py, PyAny>>,
}

/// A query by a shape, for which touching does not count by default.
pub fn shape_query<'py>(keywords: Option<&Keywords<'py>>) -> PyResult<Question<'py>> {
    query(keywords, "exclude".into())
}

/// A query by a point or a ray, for which it does.
pub fn point_query<'py>(keywords: Option<&Keywords<'py>>) -> PyResult<Question<'py>> {
    query(keywords, "include".into())
}

fn query<'py>(keywords: Option<&Keywords<'py>>, mut touch: String) -> PyResult<Question<'py>> {
    let mut matching = None;
    let (mut query, mut tolerance) = (Query::default(), Slack::Length(0.0));
    apply! { keywords, value:
        "touch" => touch = value.extract()?,
        "tolerance" => tolerance = value.extract()?,
        "mask" => query = query.with_mask(bits(&value)?),
        "ignoring" => query = value.extract::<Option<u64>>()?.map_or(query, |bits| query.ignoring(Handle::from_bits(bits))),
        "without_sensors" => query = if value.extract()? { query.without_sensors() } else { query },
        "with_one_way" => query = if value.extract()? { query.with_one_way() } else { query },
        "matching" => matching = predicate(&value)?,
    }
    let query = query.with_policy(policy(&touch, &tolerance)?);
    Ok(Question { query, matching })
}

fn predicate<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    match value.is_none() || value.is_callable() {
        true => value.extract().map_err(PyErr::from),
        false => Err(PyTypeError::new_err("expected a function of a handle")),
    }
}

pub fn mover(keywords: Option<&Keywords>) -> PyResult<MoveOptions> {
    let mut options = MoveOptions::default();
    apply! { keywords, value:
        "up" => options.up = vector(&value)?,
        "max_slope" => options.max_slope = value.extract()?,
        "grip" => options.grip = value.extract()?,
        "step_height" => options.step_height = value.extract()?,
        "snap_distance" => options.snap_distance = value.extract()?,
        "push_mass" => options.push_mass = value.extract()?,
        "corner_correction" => options.corner_correction = value.extract()?,
        "drop_through" => options.drop_through = value.extract()?,
        "dt" => options.dt = value.extract()?,
        "skin" => options.skin = value.extract()?,
    }
    Ok(options)
}

/// The keywords that [`mover`] takes.
pub fn of_mover(py: Python<'_>, options: MoveOptions) -> PyResult<Keywords<'_>> {
    let keywords = PyDict::new(py);
    keywords.set_item("up", pair(options.up))?;
    macro_rules! copy {
        ($($name:ident)*) => { $(keywords.set_item(stringify!($name), options.$name)?;)* };
    }
    copy!(max_slope grip step_height snap_distance push_mass corner_correction drop_through dt skin);
    Ok(keywords)
}

pub fn step(keywords: Option<&Keywords>) -> PyResult<StepOptions> {
    use Detection::{Continuous, Discrete, Substeps, Swept};
    let modes = [
        ("discrete", Discrete),
        ("substeps", Substeps),
        ("swept", Swept),
        ("continuous", Continuous),
    ];
    let mut options = StepOptions::default();
    apply! { keywords, value:
        "gravity" => options.gravity = vector(&value)?,
        "detection" => options.detection = one_of("detection", value.extract()?, &modes)?,
        "max_substeps" => options.max_substeps = value.extract()?,
        "max_impacts" => options.max_impacts = value.extract()?,
        "max_pairs" => options.max_pairs = value.extract()?,
        "character" => options.character = mover(Some(value.cast::<PyDict>()?))?,
    }
    Ok(options)
}
