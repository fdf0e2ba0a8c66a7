//! The world's answers, as the package's result classes.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rectlide::{
    Body, ClosestPoints, Event, EventKind, Handle, Impact, Move, RayHit, Response, Surface,
};

use crate::convert::{FACES, KINDS, name_of, pair, record};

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
    record(
        py,
        "Body",
        (
            shape,
            kind,
            velocity,
            body.omega,
            body.mass,
            body.restitution,
            layers.layer,
            layers.mask,
            body.sensor,
            one_way,
        ),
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
            (name_of(event.kind, &kinds), a, b, against, event.time),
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

pub fn outcome(py: Python<'_>, moved: Move) -> Record<'_> {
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
        face.map(|face| record(py, "Surface", (face.body.to_bits(), pair(face.normal))))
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
    record(
        py,
        "Move",
        (
            PyTuple::new(py, moved.shape.numbers())?,
            position,
            offset,
            escape,
            contacts,
            ground,
            wall,
            ceiling,
            crush.transpose()?,
            moved.stuck,
            moved.unfinished,
        ),
    )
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
