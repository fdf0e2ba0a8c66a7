//! A world or a scene as a scene file.

use std::collections::HashSet;
use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use rectlide::{Body, Handle};
use rectlide_formats::Scene;

use crate::convert::{file_error, invalid, naming, refused};
use crate::figures::OneShape;
use crate::threads::on_threads;
use crate::world::{World, keywords};

fn of_world(World(world): &World, ids: Option<&Bound<'_, PyMapping>>) -> PyResult<Scene> {
    let name = |handle: &Handle| match ids {
        Some(ids) if ids.contains(handle.to_bits())? => {
            ids.get_item(handle.to_bits())?.str()?.extract().map(Some)
        }
        _ => Ok(None),
    };
    let handles = world.handles();
    let names: Vec<Option<String>> = handles.iter().map(name).collect::<PyResult<_>>()?;
    // A number that is also a name would make one shape of two neighbours.
    let taken: HashSet<&String> = names.iter().flatten().collect();
    let mut numbers = ((1u64..).map(|it| it.to_string())).filter(|it| !taken.contains(it));
    let mut scene = Scene::default();
    for (&handle, name) in handles.iter().zip(&names) {
        let id = name.clone().or_else(|| numbers.next()).unwrap_or_default();
        (world.body(handle).and_then(|body| scene.add(&id, body))).map_err(refused)?;
    }
    Ok(scene)
}

fn of_scene(given: &Bound<'_, PyAny>) -> PyResult<Scene> {
    let ids: Vec<String> = given.getattr("ids")?.extract()?;
    let (boxes, attributes) = (given.getattr("boxes")?, given.getattr("attributes")?);
    if [boxes.len()?, attributes.len()?] != [ids.len(); 2] {
        return Err(invalid("ids, boxes and attributes differ in length"));
    }
    let mut scene = Scene::default();
    scene.y_down = given.getattr("y_down")?.extract()?;
    for (index, id) in ids.iter().enumerate() {
        let mut add = || {
            let fields = PyDict::new(given.py());
            fields.update(attributes.get_item(index)?.cast()?)?;
            let shape: OneShape = boxes.get_item(index)?.extract()?;
            let body = keywords::body(Body::new(shape.figure()), Some(&fields))?;
            scene.add(id, body).map_err(refused)
        };
        add().map_err(|error| naming(given.py(), &format!("shape {id:?}"), error))?;
    }
    Ok(scene)
}

/// Writes the bodies of a `World` or a `Scene` as CSV or JSON, as `path` ends. They read back
/// with no rounding.
///
/// `ids` names a world's bodies by their handles. The others get the lowest numbers that are free,
/// from 1, in the order of insertion.
#[pyfunction]
#[pyo3(signature = (path, source, *, ids = None, y_down = None))]
pub fn write_scene(
    path: PathBuf,
    source: &Bound<'_, PyAny>,
    ids: Option<&Bound<'_, PyMapping>>,
    y_down: Option<bool>,
) -> PyResult<()> {
    let py = source.py();
    let scene_class = py.import("rectlide._results")?.getattr("Scene")?;
    let mut scene = match source.cast::<World>() {
        Ok(world) => of_world(&*world.try_borrow()?, ids)?,
        _ if !source.is_instance(&scene_class)? => {
            return Err(PyTypeError::new_err("source: expected a World or a Scene"));
        }
        _ if ids.is_some() => return Err(PyTypeError::new_err("ids: a Scene has its own")),
        _ => of_scene(source)?,
    };
    scene.y_down = y_down.unwrap_or(scene.y_down);
    let write = || rectlide_formats::write_scene(&path.to_string_lossy(), &scene);
    let text = on_threads(py, write)?.map_err(invalid)?;
    std::fs::write(&path, text).map_err(|error| file_error(&path, error))
}
