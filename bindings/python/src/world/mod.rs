pub mod keywords;
mod records;

use std::cell::OnceCell;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView, PyType};
use rectlide::{Body, Figure, Handle, Matching, Query, Ray, Response};

use crate::convert::{FACES, Keywords, invalid, one_of, record, refused};
use crate::figures::{FIGURE, OneShape, from_row};
use keywords::{Question, contact_policy, point_query, shape_query};
pub use records::slide;
use records::{RESPONSES, Record};

/// Bodies that move: query them, step them, or move one as a character.
///
/// A shape is `(cx, cy, width, height, angle)` or one of `Figures`, and a body is named by the
/// integer that `insert` returns. A removed body's handle raises `KeyError`. Queries take the
/// keywords `touch`, `tolerance`, `mask`, `ignoring`, `without_sensors`, `with_one_way`, and
/// `matching`, a function that says of a handle whether to see it.
#[pyclass(module = "rectlide")]
pub struct World(pub rectlide::World);

fn bits(handles: impl IntoIterator<Item = Handle>) -> Vec<u64> {
    handles.into_iter().map(Handle::to_bits).collect()
}

/// The contents of `bytes`, a `bytearray` or any other buffer.
fn contents<'py>(buffer: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyBytes>> {
    if let Ok(bytes) = buffer.cast::<PyBytes>() {
        return Ok(bytes.clone());
    }
    let copy = PyMemoryView::from(buffer)?.call_method0("tobytes")?;
    Ok(copy.cast_into()?)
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

type View<'a> = Matching<'a, f64, (), &'a dyn Fn(Handle, &()) -> bool>;

impl World {
    /// Raises what the predicate raised, if it did.
    fn ask<A>(&self, question: Question, ask: impl FnOnce(View, &Query) -> A) -> PyResult<A> {
        let raised = OnceCell::new();
        let keep = |handle: Handle, (): &()| match &question.matching {
            Some(_) if raised.get().is_some() => false,
            Some(keep) => (keep.call1((handle.to_bits(),)))
                .and_then(|answer| answer.is_truthy())
                .unwrap_or_else(|error| {
                    raised.get_or_init(|| error);
                    false
                }),
            None => true,
        };
        let answer = ask(self.0.matching(&keep), &question.query);
        raised.into_inner().map_or(Ok(answer), Err)
    }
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

    /// The whole world, with its handles, contacts and sleep. Every later release reads it, and in
    /// this one it continues bit for bit, in any language. Keep your own data beside it, by handle.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// The world that gave these bytes. Damaged ones raise `ValueError`.
    #[classmethod]
    fn from_bytes(_class: &Bound<'_, PyType>, saved: &Bound<'_, PyAny>) -> PyResult<Self> {
        (rectlide::World::from_bytes(contents(saved)?.as_bytes()).map(Self)).map_err(refused)
    }

    /// Becomes the world that gave these bytes, in the memory that it has: the way to roll back.
    /// Damaged ones raise `ValueError`, and change nothing.
    fn restore(&mut self, saved: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.restore(contents(saved)?.as_bytes()).map_err(refused)
    }

    /// A hash of `to_bytes`, for peers to see whether they still agree.
    fn checksum(&self) -> u64 {
        self.0.checksum()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let open = py.get_type::<Self>().getattr("from_bytes")?;
        Ok((open, (self.to_bytes(py),)))
    }

    /// Every body's handle. `by_insertion` gives the order that all languages share.
    #[pyo3(signature = (*, by_insertion = false))]
    fn handles(&self, by_insertion: bool) -> Vec<u64> {
        match by_insertion {
            true => bits(self.0.handles()),
            false => bits(self.0.iter().map(|body| body.0)),
        }
    }

    /// Adds a body. The fields are `outline`, `kind`, `velocity`, `omega`, `mass`, `restitution`,
    /// `friction`, `gravity_scale`, `layer`, `mask`, `sensor` and `one_way`, and the `exact` that a
    /// scene gives some boxes.
    #[pyo3(signature = (shape, **fields))]
    fn insert(&mut self, shape: OneShape, fields: Option<&Keywords>) -> PyResult<u64> {
        let body = keywords::body(Body::new(shape.figure()), fields)?;
        Ok(self.0.insert(body, ()).map_err(refused)?.to_bits())
    }

    /// Changes a body's `shape`, or any of the fields that `insert` takes. Five numbers are a new
    /// frame for the outline that it has.
    #[pyo3(signature = (handle, **fields))]
    fn edit(&mut self, handle: u64, fields: Option<&Keywords>) -> PyResult<()> {
        let handle = Handle::from_bits(handle);
        let changed = keywords::body(self.0.body(handle).map_err(refused)?, fields)?;
        self.0.edit(handle, |body| *body = changed).map_err(refused)
    }

    /// Gives each body its row of `shapes`, as `edit` would. It stops at a stale handle, and keeps
    /// the changes before it.
    fn set_shapes(&mut self, handles: Vec<u64>, shapes: &Bound<'_, PyAny>) -> PyResult<()> {
        let flatten = shapes
            .py()
            .import("rectlide._figures")?
            .getattr("flat_rows")?;
        let rows: PyReadonlyArray2<f64> = flatten.call1(("shapes", shapes))?.extract()?;
        let (rows, count) = (rows.as_array(), handles.len());
        if rows.nrows() != count {
            return Err(invalid(format!(
                "there are {count} handles and {} shapes",
                rows.nrows()
            )));
        }
        let figure = |(at, row)| from_row(row).map_err(|it| invalid(format!("shapes[{at}]: {it}")));
        let figures: Vec<Figure> = rows
            .outer_iter()
            .enumerate()
            .map(figure)
            .collect::<PyResult<_>>()?;
        let mut changes = handles.into_iter().map(Handle::from_bits).zip(figures);
        let outcome = match rows.ncols() {
            FIGURE => changes.try_for_each(|(handle, figure)| {
                (self.0).edit(handle, |body| OneShape::Figure(figure.into()).place(body))
            }),
            _ => (self.0).set_shapes(changes.map(|(handle, figure)| (handle, figure.frame()))),
        };
        outcome.map_err(refused)
    }

    /// Gives a body a new size if there is room, and returns whether there was. The face `anchor`
    /// stays in place: the feet, to crouch and to stand up.
    fn resize(&mut self, handle: u64, size: [f64; 2], anchor: &str) -> PyResult<bool> {
        let anchor = one_of("anchor", anchor, &FACES)?;
        (self.0.resize(Handle::from_bits(handle), size, anchor)).map_err(refused)
    }

    /// Puts a body on top of the others, for `at_point` and `in_region`.
    fn bring_to_front(&mut self, handle: u64) -> PyResult<()> {
        (self.0.bring_to_front(Handle::from_bits(handle))).map_err(refused)
    }

    /// Whether a dynamic body has come to rest, so that steps cost nothing for it.
    fn is_asleep(&self, handle: u64) -> PyResult<bool> {
        self.0.is_asleep(Handle::from_bits(handle)).map_err(refused)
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

    /// The bodies under a point, topmost first: the latest to be inserted or brought to the front.
    #[pyo3(signature = (point, **query))]
    fn at_point(&self, point: [f64; 2], query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        self.ask(point_query(query)?, |view, query| {
            bits(view.at_point(point, query))
        })
    }

    /// The bodies that collide with a shape, from the bottom up.
    #[pyo3(signature = (region, **query))]
    fn in_region(&self, region: OneShape, query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        self.ask(shape_query(query)?, |view, query| {
            bits(view.in_region(&region.figure(), query))
        })
    }

    /// The bodies wholly inside a shape, from the bottom up.
    #[pyo3(signature = (region, **query))]
    fn contained_in(&self, region: OneShape, query: Option<&Keywords>) -> PyResult<Vec<u64>> {
        self.ask(shape_query(query)?, |view, query| {
            bits(view.contained_in(&region.figure(), query))
        })
    }

    /// Whether a shape would collide with nothing.
    #[pyo3(signature = (shape, **query))]
    fn fits(&self, shape: OneShape, query: Option<&Keywords>) -> PyResult<bool> {
        self.ask(shape_query(query)?, |view, query| {
            view.fits(&shape.figure(), query)
        })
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
        let found = self.ask(point_query(query)?, |view, query| view.raycast(&ray, query))?;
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
        let found = self
            .ask(point_query(query)?, |view, query| {
                view.raycast_all(&ray, query)
            })?
            .into_iter();
        found.map(|hit| records::ray_hit(py, hit)).collect()
    }

    /// The first body that a shape hits when it moves by `way`.
    #[pyo3(signature = (shape, way, **query))]
    fn cast<'py>(
        &self,
        py: Python<'py>,
        shape: OneShape,
        way: [f64; 2],
        query: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self
            .ask(shape_query(query)?, |view, query| {
                view.cast(&shape.figure(), way, query)
            })?
            .map_err(refused)?;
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
            .ask(point_query(query)?, |view, query| {
                view.nearest(point, query)
            })?
            .map_err(refused)?;
        found
            .map(|near| records::closest_points(py, near))
            .transpose()
    }

    /// Every pair that collides now, but for static ones. The options are `touch` and `tolerance`.
    #[pyo3(signature = (**policy))]
    fn pairs(&mut self, policy: Option<&Keywords>) -> PyResult<Vec<(u64, u64)>> {
        let mut found = Vec::new();
        (self.0).for_each_pair(contact_policy(policy)?, |a, b| {
            found.push((a.to_bits(), b.to_bits()))
        });
        Ok(found)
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
    /// `max_substeps`, `max_impacts`, `max_pairs`, and `character`, a dictionary of the options of
    /// a move.
    #[pyo3(signature = (dt, **options))]
    fn step<'py>(&mut self, py: Python<'py>, dt: f64, options: Option<&Keywords>) -> Record<'py> {
        let options = keywords::step(options)?;
        let report = py.detach(|| self.0.step(dt, &options)).map_err(refused)?;
        record(
            py,
            "StepReport",
            (
                report.substeps,
                report.substeps_capped,
                report.held_back,
                report.awake,
            ),
        )
    }

    /// Gives a character options of its own for `step`, in place of that call's `character`.
    /// `None` takes them away.
    fn set_move_options(&mut self, handle: u64, options: Option<&Keywords>) -> PyResult<()> {
        let options = options.map(|it| keywords::mover(Some(it))).transpose()?;
        (self.0.set_move_options(Handle::from_bits(handle), options)).map_err(refused)
    }

    /// The options that a body has of its own.
    fn move_options<'py>(&self, py: Python<'py>, handle: u64) -> PyResult<Option<Keywords<'py>>> {
        let options = self
            .0
            .move_options(Handle::from_bits(handle))
            .map_err(refused)?;
        options.map(|it| keywords::of_mover(py, it)).transpose()
    }

    /// A character's move in the latest step, or the move by hand that took its place.
    fn last_move<'py>(&self, py: Python<'py>, handle: u64) -> PyResult<Option<Bound<'py, PyAny>>> {
        let moved = self
            .0
            .last_move(Handle::from_bits(handle))
            .map_err(refused)?;
        moved.map(|it| records::outcome(py, it)).transpose()
    }

    /// Moves a body by `way`, sliding along what it meets. Seams do not catch it.
    ///
    /// `responses` maps obstacles to `stop`, `bounce`, `cross` or `ignore`. The options are `up`,
    /// `max_slope`, `grip`, `step_height`, `snap_distance`, `push_mass`, `corner_correction`,
    /// `drop_through`, `dt` and `skin`.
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
        records::outcome(py, &moved.map_err(refused)?)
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
        records::outcome(py, &moved.map_err(refused)?)
    }
}
