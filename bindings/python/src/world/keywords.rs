//! Keyword arguments, applied to the library's option structs.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide::{Body, Detection, Handle, MoveOptions, Policy, Query, Rect, StepOptions, Vec2};

use crate::convert::{FACES, KINDS, Keywords, Slack, apply, one_of, policy, rect, refused};

fn vector(value: &Bound<'_, PyAny>) -> PyResult<Vec2> {
    Ok(value.extract::<[f64; 2]>()?.into())
}

/// `~2` is negative in Python, and has to be a mask too.
fn bits(value: &Bound<'_, PyAny>) -> PyResult<u32> {
    value
        .extract()
        .or_else(|_| value.extract().map(i32::cast_unsigned))
}

pub fn shape(row: [f64; 5]) -> PyResult<Rect> {
    rect(row).map_err(refused)
}

pub fn body(mut body: Body, fields: Option<&Keywords>) -> PyResult<Body> {
    let mut exact: Vec<f64> = Vec::new();
    apply! { fields, value:
        "shape" => body.shape = shape(value.extract()?)?,
        "exact" => exact = value.extract()?,
        "kind" => body.kind = one_of("kind", value.extract()?, &KINDS)?,
        "velocity" => body.velocity = vector(&value)?,
        "omega" => body.omega = value.extract()?,
        "mass" => body.mass = value.extract()?,
        "restitution" => body.restitution = value.extract()?,
        "layer" => body.layers.layer = bits(&value)?,
        "mask" => body.layers.mask = bits(&value)?,
        "sensor" => body.sensor = value.extract()?,
        "one_way" => body.one_way = value.extract::<Option<&str>>()?.map(|face| one_of("one_way", face, &FACES)).transpose()?,
    }
    body.shape = body.shape.with_exact(&exact);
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

/// A query by a box, for which touching does not count by default.
pub fn box_query(keywords: Option<&Keywords>) -> PyResult<Query> {
    query(keywords, "exclude".into())
}

/// A query by a point or a ray, for which it does.
pub fn point_query(keywords: Option<&Keywords>) -> PyResult<Query> {
    query(keywords, "include".into())
}

fn query(keywords: Option<&Keywords>, mut touch: String) -> PyResult<Query> {
    let (mut query, mut tolerance) = (Query::default(), Slack::Length(0.0));
    apply! { keywords, value:
        "touch" => touch = value.extract()?,
        "tolerance" => tolerance = value.extract()?,
        "mask" => query = query.with_mask(bits(&value)?),
        "ignoring" => query = value.extract::<Option<u64>>()?.map_or(query, |bits| query.ignoring(Handle::from_bits(bits))),
        "without_sensors" => query = if value.extract()? { query.without_sensors() } else { query },
    }
    Ok(query.with_policy(policy(&touch, &tolerance)?))
}

pub fn mover(keywords: Option<&Keywords>) -> PyResult<MoveOptions> {
    let mut options = MoveOptions::default();
    apply! { keywords, value:
        "up" => options.up = vector(&value)?,
        "max_slope" => options.max_slope = value.extract()?,
        "grip" => options.grip = value.extract()?,
        "step_height" => options.step_height = value.extract()?,
        "snap_distance" => options.snap_distance = value.extract()?,
        "drop_through" => options.drop_through = value.extract()?,
        "dt" => options.dt = value.extract()?,
        "skin" => options.skin = value.extract()?,
    }
    Ok(options)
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
        "character" => options.character = mover(Some(value.cast::<PyDict>()?))?,
    }
    Ok(options)
}
