mod keywords;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rectlide::{Body, Event, EventKind, Handle, Impact, Move, Ray, RayHit, Response, Surface};

use crate::convert::{
    FACES, KINDS, Slack, name_of, obb, one_of, pair, policy, record, refused, row,
};

type Keywords<'py> = Bound<'py, PyDict>;
type Record<'py> = PyResult<Bound<'py, PyAny>>;

const RESPONSES: [(&str, Response); 5] = [
    ("slide", Response::Slide),
    ("stop", Response::Stop),
    ("bounce", Response::Bounce),
    ("cross", Response::Cross),
    ("ignore", Response::Ignore),
];

/// Bodies that move: query them, step them, or move one as a character.
///
/// A box is `(cx, cy, width, height, angle)`, and a body is named by the integer that `insert`
/// returns. A removed body's handle raises `KeyError`. Queries take the keywords `touch`, `mask`,
/// `ignore` and `sensors`.
#[pyclass(module = "rectlide")]
pub struct World(rectlide::World);

fn bits(handles: Vec<Handle>) -> Vec<u64> {
    handles.into_iter().map(Handle::to_bits).collect()
}

fn events<'py>(py: Python<'py>, events: &[Event]) -> PyResult<Vec<Bound<'py, PyAny>>> {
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

fn ray_hit(py: Python<'_>, (body, hit): (Handle, RayHit)) -> Record<'_> {
    record(
        py,
        "RayHit",
        (
            body.to_bits(),
            hit.fraction,
            pair(hit.point),
            pair(hit.surface_normal),
            hit.started_inside,
        ),
    )
}

fn describe_move(py: Python<'_>, moved: Move) -> Record<'_> {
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

fn responder(responses: Option<&Keywords>) -> PyResult<impl Fn(Handle, &()) -> Response + use<>> {
    let mut chosen = std::collections::BTreeMap::new();
    for (handle, name) in responses.into_iter().flatten() {
        chosen.insert(
            Handle::from_bits(handle.extract()?),
            one_of("a response", name.extract()?, &RESPONSES)?,
        );
    }
    Ok(move |handle, _: &()| chosen.get(&handle).copied().unwrap_or_default())
}

#[pymethods]
impl World {
    #[new]
    fn new() -> Self {
        Self(rectlide::World::new())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// A world that continues bit for bit as this one does.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// Adds a body. The fields are `kind`, `velocity`, `omega`, `mass`, `restitution`, `layer`,
    /// `mask`, `sensor` and `one_way`.
    #[pyo3(signature = (r#box, **fields))]
    fn insert(&mut self, r#box: [f64; 5], fields: Option<&Keywords>) -> PyResult<u64> {
        let body = keywords::body(Body::new(obb(r#box).map_err(refused)?), fields)?;
        Ok(self.0.insert(body, ()).map_err(refused)?.to_bits())
    }

    /// Changes a body's `box`, or any of the fields that `insert` takes.
    #[pyo3(signature = (handle, **fields))]
    fn edit(&mut self, handle: u64, fields: Option<&Keywords>) -> PyResult<()> {
        let handle = Handle::from_bits(handle);
        let changed = keywords::body(self.0.body(handle).map_err(refused)?, fields)?;
        self.0.edit(handle, |body| *body = changed).map_err(refused)
    }

    /// Removes a body.
    fn remove(&mut self, handle: u64) -> PyResult<()> {
        self.0.remove(Handle::from_bits(handle)).map_err(refused)
    }

    /// Moves a body, whatever is in the way.
    fn translate(&mut self, handle: u64, offset: [f64; 2]) -> PyResult<()> {
        self.0
            .translate(Handle::from_bits(handle), offset)
            .map_err(refused)
    }

    /// A body as it is now.
    fn body<'py>(&self, py: Python<'py>, handle: u64) -> Record<'py> {
        let body = self.0.body(Handle::from_bits(handle)).map_err(refused)?;
        let shape = pyo3::types::PyTuple::new(py, row(&body.shape))?;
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

    /// Rebuilds the index for the fastest queries: worth a call after loading a level.
    fn optimize(&mut self) {
        self.0.optimize();
    }

    /// The bodies under a point, latest inserted first.
    #[pyo3(signature = (point, **query))]
    fn at_point(&self, point: [f64; 2], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        Ok(bits(self.0.at_point(point, &keywords::query(query)?)))
    }

    /// The bodies that collide with a box, in the order of insertion.
    #[pyo3(signature = (r#box, **query))]
    fn in_region(&self, r#box: [f64; 5], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        Ok(bits(self.0.in_region(
            &obb(r#box).map_err(refused)?,
            &keywords::query(query)?,
        )))
    }

    /// The bodies wholly inside a box, in the order of insertion.
    #[pyo3(signature = (r#box, **query))]
    fn contained_in(&self, r#box: [f64; 5], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        Ok(bits(self.0.contained_in(
            &obb(r#box).map_err(refused)?,
            &keywords::query(query)?,
        )))
    }

    /// Whether a box would collide with nothing.
    #[pyo3(signature = (r#box, **query))]
    fn fits(&self, r#box: [f64; 5], query: Option<&Keywords>) -> PyResult<bool> {
        Ok(self
            .0
            .fits(&obb(r#box).map_err(refused)?, &keywords::query(query)?))
    }

    /// The first body on the segment from `origin` to `origin + delta`.
    #[pyo3(signature = (origin, delta, **query))]
    fn raycast<'py>(
        &self,
        py: Python<'py>,
        origin: [f64; 2],
        delta: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self.0.raycast(
            &Ray::new(origin, delta).map_err(refused)?,
            &keywords::query(query)?,
        );
        found.map(|found| ray_hit(py, found)).transpose()
    }

    /// Every body on the segment, nearest first.
    #[pyo3(signature = (origin, delta, **query))]
    fn raycast_all<'py>(
        &self,
        py: Python<'py>,
        origin: [f64; 2],
        delta: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let found = self.0.raycast_all(
            &Ray::new(origin, delta).map_err(refused)?,
            &keywords::query(query)?,
        );
        found.into_iter().map(|found| ray_hit(py, found)).collect()
    }

    /// The first body that a box hits when it moves by `way`.
    #[pyo3(signature = (r#box, way, **query))]
    fn cast<'py>(
        &self,
        py: Python<'py>,
        r#box: [f64; 5],
        way: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self
            .0
            .cast(&obb(r#box).map_err(refused)?, way, &keywords::query(query)?)
            .map_err(refused)?;
        let describe = |(body, hit): (Handle, Impact)| {
            record(
                py,
                "Impact",
                (body.to_bits(), hit.time, pair(hit.normal), pair(hit.point)),
            )
        };
        found.map(describe).transpose()
    }

    /// The body nearest to a point, and its distance.
    #[pyo3(signature = (point, **query))]
    fn nearest(&self, point: [f64; 2], query: Option<&Keywords>) -> PyResult<Option<(u64, f64)>> {
        let found = self
            .0
            .nearest(point, &keywords::query(query)?)
            .map_err(refused)?;
        Ok(found.map(|(body, closest)| (body.to_bits(), closest.distance)))
    }

    /// The contacts that have begun or ended, in a world that is moved by hand.
    #[pyo3(signature = (*, touch = "exclude"))]
    fn update_contacts<'py>(
        &mut self,
        py: Python<'py>,
        touch: &str,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        events(
            py,
            self.0.update_contacts(policy(touch, &Slack::Length(0.0))?),
        )
    }

    /// Advances by `dt` seconds. The options are `gravity`, `detection`, `max_substeps`,
    /// `max_impacts`, and `character`, a dictionary of the options of a move.
    #[pyo3(signature = (dt, **options))]
    fn step<'py>(&mut self, py: Python<'py>, dt: f64, options: Option<&Keywords>) -> Record<'py> {
        let options = keywords::step(options)?;
        let report = py.detach(|| self.0.step(dt, &options)).map_err(refused)?;
        record(
            py,
            "StepReport",
            (
                events(py, self.0.events())?,
                report.substeps,
                report.substeps_capped,
                report.held_back,
            ),
        )
    }

    /// Moves a body by `way`, sliding along what it meets. Seams do not catch it.
    ///
    /// `responses` maps obstacles to `stop`, `bounce`, `cross` or `ignore`. The options are `up`,
    /// `max_slope`, `grip`, `step_height`, `snap_distance`, `drop_through`, `dt` and `skin`.
    #[pyo3(signature = (handle, way, *, responses = None, **options))]
    fn move_and_slide<'py>(
        &mut self,
        py: Python<'py>,
        handle: u64,
        way: [f64; 2],
        responses: Option<&Keywords>,
        options: Option<&Keywords>,
    ) -> Record<'py> {
        let moved = self.0.move_with(
            Handle::from_bits(handle),
            way,
            &keywords::mover(options)?,
            responder(responses)?,
        );
        describe_move(py, moved.map_err(refused)?)
    }

    /// What `move_and_slide` would do. The world does not change.
    #[pyo3(signature = (handle, way, *, responses = None, **options))]
    fn preview_move<'py>(
        &self,
        py: Python<'py>,
        handle: u64,
        way: [f64; 2],
        responses: Option<&Keywords>,
        options: Option<&Keywords>,
    ) -> Record<'py> {
        let moved = self.0.preview_move(
            Handle::from_bits(handle),
            way,
            &keywords::mover(options)?,
            responder(responses)?,
        );
        describe_move(py, moved.map_err(refused)?)
    }
}
