//! Keyword arguments, applied to the library's option structs.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide::{Body, Detection, Handle, MoveOptions, Query, StepOptions, Vec2};

use super::Keywords;
use crate::convert::{FACES, KINDS, Slack, obb, one_of, policy, refused};

/// Evaluates the arm of each keyword's name, with `$value` as its value.
macro_rules! apply {
    ($keywords:expr, $value:ident: $($name:literal => $action:expr,)*) => {
        for (name, $value) in $keywords.into_iter().flatten() {
            match name.extract::<&str>()? {
                $($name => $action,)*
                other => {
                    let known = [$($name),*];
                    return Err(PyTypeError::new_err(format!("unexpected keyword {other:?}; expected one of {known:?}")));
                }
            }
        }
    };
}

fn vector(value: &Bound<'_, PyAny>) -> PyResult<Vec2> {
    Ok(value.extract::<[f64; 2]>()?.into())
}

pub fn body(mut body: Body, fields: Option<&Keywords>) -> PyResult<Body> {
    apply! { fields, value:
        "box" => body.shape = obb(value.extract()?).map_err(refused)?.into(),
        "kind" => body.kind = one_of("kind", value.extract()?, &KINDS)?,
        "velocity" => body.velocity = vector(&value)?,
        "omega" => body.omega = value.extract()?,
        "mass" => body.mass = value.extract()?,
        "restitution" => body.restitution = value.extract()?,
        "layer" => body.layers.layer = value.extract()?,
        "mask" => body.layers.mask = value.extract()?,
        "sensor" => body.sensor = value.extract()?,
        "one_way" => body.one_way = value.extract::<Option<&str>>()?.map(|face| one_of("one_way", face, &FACES)).transpose()?,
    }
    Ok(body)
}

pub fn query(keywords: Option<&Keywords>) -> PyResult<Query> {
    let mut query = Query::default();
    apply! { keywords, value:
        "touch" => query = query.with_policy(policy(value.extract()?, &Slack::Length(0.0))?),
        "mask" => query = query.with_mask(value.extract()?),
        "ignore" => query = query.ignoring(Handle::from_bits(value.extract()?)),
        "sensors" => query = if value.extract()? { query } else { query.without_sensors() },
    }
    Ok(query)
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
