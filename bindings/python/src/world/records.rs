//! The world's answers, as the package's result classes.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rectlide::{
    Body, ClosestPoints, Event, EventKind, Handle, Impact, Move, RayHit, Response, Surface,
};

use crate::convert::{FACES, KINDS, name_of, pair, record};
use crate::figures::outline_to_python;

/// As [`record`], for more fields than a Rust tuple converts.
macro_rules! long_record {
    ($py:ident, $class:literal: $($field:expr),*) => {
        record($py, $class, PyTuple::new($py, [$($field.into_bound_py_any($py)?),*])?)
    };
}

pub type Record<'py> = PyResult<Bound<'py, PyAny>>;

pub const RESPONSES: [(&str, Response); 5] = [
    ("slide", Response::Slide),
    ("stop", Response::Stop),
    ("bounce", Response::Bounce),
    ("cross", Response::Cross),
    ("ignore", Response::Ignore),
];

pub fn body(py: Python<'_>, body: Body) -> Record<'_> {
    let shape = PyTuple::new(py, body.shape.numbers())?;
    let (kind, one_way) = (
        name_of(body.kind, &KINDS),
        body.one_way.map(|face| name_of(face, &FACES)),
    );
    let (velocity, layers) = (pair(body.velocity), body.layers);
    let outline = outline_to_python(py, &body.outline)?;
    long_record!(
        py, "Body":
        shape, kind, velocity, body.omega, body.mass, body.restitution, layers.layer, layers.mask,
        body.sensor, one_way, outline, body.friction, body.gravity_scale
    )
}

pub fn events<'py>(py: Python<'py>, events: &[Event]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let kinds = [
        ("begin", EventKind::Begin),
        ("end", EventKind::End),
        ("crushed", EventKind::Crushed),
    ];
    let describe = |event: &Event| {
        let (a, b, against) = (
            event.a.to_bits(),
            event.b.to_bits(),
            event.against.map(Handle::to_bits),
        );
        record(
            py,
            "Event",
            (
                name_of(event.kind, &kinds),
                a,
                b,
                against,
                event.time,
                pair(event.normal),
                pair(event.point),
                event.speed,
            ),
        )
    };
    events.iter().map(describe).collect()
}

pub fn ray_hit(py: Python<'_>, (body, hit): (Handle, RayHit)) -> Record<'_> {
    record(
        py,
        "RayHit",
        (
            body.to_bits(),
            hit.fraction,
            pair(hit.point),
            pair(hit.surface_normal),
            hit.exit,
            hit.started_inside,
        ),
    )
}

pub fn outcome<'py>(py: Python<'py>, moved: &Move) -> Record<'py> {
    let touching = moved.touching.iter().map(|it| {
        record(
            py,
            "Touching",
            (it.body.to_bits(), pair(it.normal), it.length),
        )
    });
    let touching: Vec<_> = touching.collect::<PyResult<_>>()?;
    let contacts = moved.contacts.iter().map(|met| {
        let response = name_of(met.response, &RESPONSES);
        record(
            py,
            "MoveContact",
            (
                met.body.to_bits(),
                response,
                met.time,
                pair(met.normal),
                pair(met.position),
            ),
        )
    });
    let contacts: Vec<_> = contacts.collect::<PyResult<_>>()?;
    let surface = |face: Option<Surface>| {
        face.map(|face| {
            record(
                py,
                "Surface",
                (face.body.to_bits(), pair(face.normal), pair(face.velocity)),
            )
        })
        .transpose()
    };
    let crush = moved.crush.map(|crush| {
        record(
            py,
            "Crush",
            (crush.time, crush.by.to_bits(), crush.against.to_bits()),
        )
    });
    let (ground, wall, ceiling) = (
        surface(moved.ground)?,
        surface(moved.wall)?,
        surface(moved.ceiling)?,
    );
    let (position, offset, escape) = (pair(moved.position), pair(moved.offset), pair(moved.escape));
    let shape = PyTuple::new(py, moved.shape.numbers())?;
    let mut rule = Vec::new();
    moved.append_slide_numbers(&mut rule);
    let (crush, rule) = (crush.transpose()?, PyTuple::new(py, rule)?);
    long_record!(
        py, "Move":
        shape, position, offset, escape, contacts, ground, wall, ceiling, crush, moved.stuck,
        moved.unfinished, touching, rule
    )
}

/// `Move.slide`.
#[pyfunction]
pub fn slide(rule: Vec<f64>, velocity: [f64; 2]) -> (f64, f64) {
    pair(Move::slide_by_numbers(&rule, velocity.into()))
}

pub fn impact(py: Python<'_>, (body, hit): (Handle, Impact)) -> Record<'_> {
    let (normal, point) = (pair(hit.normal), pair(hit.point));
    let overlapping = hit.start.is_some();
    record(
        py,
        "Impact",
        (
            body.to_bits(),
            hit.time,
            normal,
            point,
            hit.exit,
            overlapping,
        ),
    )
}

pub fn closest_points(py: Python<'_>, (body, found): (Handle, ClosestPoints)) -> Record<'_> {
    let (on_a, on_b) = (pair(found.on_a), pair(found.on_b));
    record(
        py,
        "ClosestPoints",
        (body.to_bits(), found.distance, on_a, on_b),
    )
}
