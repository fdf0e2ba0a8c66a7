use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::{depythonize, pythonize};
use rectlide::Rect;
use rectlide_vehicles::guard::{self, GuardOptions, Vehicle};
use rectlide_vehicles::{Pose, VehicleType};

use crate::convert::{Keywords, invalid};
use crate::scene::{Layout, as_scene};
use crate::threads::on_threads;

/// A vehicle's dictionary, with any NumPy array of points as a list.
fn with_lists(mut fields: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    for key in ["points", "outline"] {
        if let Ok(dictionary) = fields.cast::<PyDict>()
            && let Some(array) = dictionary.get_item(key)?
            && array.hasattr("tolist")?
        {
            let copy = dictionary.copy()?;
            copy.set_item(key, array.call_method0("tolist")?)?;
            fields = copy.into_any();
        }
    }
    Ok(fields)
}

/// Tells vehicles, tick by tick, how fast they may go. It is not a certified safety function.
///
/// `layout` is a scene or fixed boxes or figures. The options are `mode`, `tick`, `margin`, `standoff`,
/// `warning_time`, `hold_time`, `crawl_speed`, `fail_safe` and `heading_tolerance`.
#[pyclass(module = "rectlide")]
pub struct Guard {
    guard: guard::Guard,
    vehicles: usize,
    fail_safe: bool,
    /// Why the states of the last tick that were no vehicles could not be read, by id.
    unreadable: BTreeMap<u32, String>,
}

#[pymethods]
impl Guard {
    #[new]
    #[pyo3(signature = (layout = None, **options))]
    fn new(
        py: Python<'_>,
        layout: Option<&Bound<'_, PyAny>>,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let layout = (py.import("rectlide._results")?).call_method1("as_layout", (layout,))?;
        let walls = as_scene(layout.extract::<Layout>()?)?.figures_in_meters();
        let options: Option<GuardOptions> = options
            .map(|options| depythonize(options))
            .transpose()
            .map_err(invalid)?;
        let guard = guard::Guard::with_figures(&walls, options.unwrap_or_default());
        Ok(Self {
            guard: guard.map_err(invalid)?,
            vehicles: 0,
            fail_safe: options.is_some_and(|it| it.fail_safe),
            unreadable: BTreeMap::new(),
        })
    }

    /// A dictionary of advice for each vehicle: `verdict`, `safe_speed`, `may_spin`, `conflict`.
    ///
    /// A vehicle has an integer `id` and a `pose` (`x`, `y`, `heading`), and may have a `speed`,
    /// `turn_rate`, `kind`, `path` or `points`, `age`, `controlled` and `outline`.
    fn tick<'py>(
        &mut self,
        py: Python<'py>,
        vehicles: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.unreadable.clear();
        let vehicle = |(index, fields): (usize, PyResult<Bound<'py, PyAny>>)| {
            let fields = with_lists(fields?)?;
            depythonize(&fields).or_else(|error| {
                match fields.get_item("id").and_then(|it| it.extract()) {
                    Ok(id) if self.fail_safe => {
                        self.unreadable.insert(id, error.to_string());
                        Ok(Vehicle::new(
                            id,
                            VehicleType::default(),
                            Pose::new(f64::NAN, 0.0, 0.0),
                        ))
                    }
                    _ => Err(invalid(format!("vehicles[{index}]: {error}"))),
                }
            })
        };
        let vehicles = vehicles.try_iter()?.enumerate().map(vehicle);
        let vehicles = vehicles.collect::<PyResult<Vec<Vehicle>>>()?;
        let advice =
            on_threads(py, || self.guard.tick(&vehicles).map(<[_]>::to_vec))?.map_err(invalid)?;
        self.vehicles = vehicles.len();
        Ok(pythonize(py, &advice)?)
    }

    /// With `fail_safe`: by id, why a vehicle kept its ground at the last tick.
    fn faults(&self) -> BTreeMap<u32, &str> {
        let faults = self.guard.faults().iter();
        faults
            .map(|it| (it.id, &**self.unreadable.get(&it.id).unwrap_or(&it.problem)))
            .collect()
    }

    /// Frees the ground of a vehicle that has left for good. False if the id is not known.
    fn remove(&mut self, id: u32) -> bool {
        self.guard.remove(id)
    }

    /// The boxes that cover the stopping zone of the vehicle at `index` in the last tick's list.
    fn zone(&self, index: usize) -> PyResult<Vec<[f64; 5]>> {
        if index >= self.vehicles {
            return Err(pyo3::exceptions::PyIndexError::new_err(
                "the last tick had no such vehicle",
            ));
        }
        Ok(self
            .guard
            .zone(index)
            .iter()
            .map(|&shape| Rect::from(shape).numbers())
            .collect())
    }
}
