mod keywords;
mod records;

use pyo3::prelude::*;
use rectlide::{Body, Handle, Ray, Response};

use crate::convert::{Keywords, one_of, record, refused};
use keywords::{box_query, contact_policy, point_query};
use records::{RESPONSES, Record};

/// Bodies that move: query them, step them, or move one as a character.
///
/// A box is `(cx, cy, width, height, angle)`, and a body is named by the integer that `insert`
/// returns. A removed body's handle raises `KeyError`. Queries take the keywords `touch`,
/// `tolerance`, `mask`, `ignoring` and `without_sensors`.
#[pyclass(module = "rectlide")]
pub struct World(rectlide::World);

fn bits(handles: impl IntoIterator<Item = Handle>) -> Vec<u64> {
    handles.into_iter().map(Handle::to_bits).collect()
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

    fn __contains__(&self, handle: &Bound<'_, PyAny>) -> bool {
        handle
            .extract()
            .is_ok_and(|bits| self.0.data(Handle::from_bits(bits)).is_ok())
    }

    /// A world that continues bit for bit as this one does.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    /// Every body's handle.
    fn handles(&self) -> Vec<u64> {
        bits(self.0.iter().map(|body| body.0))
    }

    /// Adds a body. The fields are `kind`, `velocity`, `omega`, `mass`, `restitution`, `layer`,
    /// `mask`, `sensor` and `one_way`, and the `exact` that a scene gives some boxes.
    #[pyo3(signature = (shape, **fields))]
    fn insert(&mut self, shape: [f64; 5], fields: Option<&Keywords>) -> PyResult<u64> {
        let body = keywords::body(Body::new(keywords::shape(shape)?), fields)?;
        Ok(self.0.insert(body, ()).map_err(refused)?.to_bits())
    }

    /// Changes a body's `shape`, or any of the fields that `insert` takes.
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
        records::body(py, body)
    }

    /// Rebuilds the index for the fastest queries: worth a call after loading a level.
    fn optimize(&mut self) {
        self.0.optimize();
    }

    /// The bodies under a point, latest inserted first.
    #[pyo3(signature = (point, **query))]
    fn at_point(&self, point: [f64; 2], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        Ok(bits(self.0.at_point(point, &point_query(query)?)))
    }

    /// The bodies that collide with a box, in the order of insertion.
    #[pyo3(signature = (region, **query))]
    fn in_region(&self, region: [f64; 5], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        let region = keywords::shape(region)?;
        Ok(bits(self.0.in_region(&region, &box_query(query)?)))
    }

    /// The bodies wholly inside a box, in the order of insertion.
    #[pyo3(signature = (region, **query))]
    fn contained_in(&self, region: [f64; 5], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        let region = keywords::shape(region)?;
        Ok(bits(self.0.contained_in(&region, &box_query(query)?)))
    }

    /// Whether a box would collide with nothing.
    #[pyo3(signature = (shape, **query))]
    fn fits(&self, shape: [f64; 5], query: Option<&Keywords>) -> PyResult<bool> {
        Ok(self.0.fits(&keywords::shape(shape)?, &box_query(query)?))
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
        let ray = Ray::new(origin, delta).map_err(refused)?;
        let found = self.0.raycast(&ray, &point_query(query)?);
        found.map(|hit| records::ray_hit(py, hit)).transpose()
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
        let ray = Ray::new(origin, delta).map_err(refused)?;
        let found = self.0.raycast_all(&ray, &point_query(query)?).into_iter();
        found.map(|hit| records::ray_hit(py, hit)).collect()
    }

    /// The first body that a box hits when it moves by `way`.
    #[pyo3(signature = (shape, way, **query))]
    fn cast<'py>(
        &self,
        py: Python<'py>,
        shape: [f64; 5],
        way: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (shape, query) = (keywords::shape(shape)?, box_query(query)?);
        let found = self.0.cast(&shape, way, &query).map_err(refused)?;
        found.map(|hit| records::impact(py, hit)).transpose()
    }

    /// The body nearest to a point.
    #[pyo3(signature = (point, **query))]
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        point: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self
            .0
            .nearest(point, &point_query(query)?)
            .map_err(refused)?;
        found
            .map(|near| records::closest_points(py, near))
            .transpose()
    }

    /// The contacts that have begun or ended, in a world that is moved by hand. The options are
    /// `touch` and `tolerance`.
    #[pyo3(signature = (**policy))]
    fn update_contacts<'py>(
        &mut self,
        py: Python<'py>,
        policy: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        records::events(py, self.0.update_contacts(contact_policy(policy)?))
    }

    /// The events of the last update or step, in order of time.
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        records::events(py, self.0.events())
    }

    /// The bodies that were in contact with this one at the last update or step.
    fn contacts_of(&self, handle: u64) -> PyResult<Vec<u64>> {
        let others = self.0.contacts_of(Handle::from_bits(handle));
        Ok(bits(others.map_err(refused)?))
    }

    /// Advances by `dt` seconds, and fills `events`. The options are `gravity`, `detection`,
    /// `max_substeps`, `max_impacts`, and `character`, a dictionary of the options of a move.
    #[pyo3(signature = (dt, **options))]
    fn step<'py>(&mut self, py: Python<'py>, dt: f64, options: Option<&Keywords>) -> Record<'py> {
        let options = keywords::step(options)?;
        let report = py.detach(|| self.0.step(dt, &options)).map_err(refused)?;
        record(
            py,
            "StepReport",
            (report.substeps, report.substeps_capped, report.held_back),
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
        records::outcome(py, moved.map_err(refused)?)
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
        records::outcome(py, moved.map_err(refused)?)
    }
}
