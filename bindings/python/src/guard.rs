use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use rectlide::Rect;
use rectlide_vehicles::guard::{self, Vehicle};

use crate::convert::{Keywords, invalid};
use crate::scene::{Layout, in_meters};
use crate::threads::on_threads;

/// Tells vehicles, tick by tick, how fast they may go. It is not a certified safety function.
///
/// `layout` is a scene or fixed boxes. The options are `mode`, `tick`, `margin`, `standoff`,
/// `warning_time`, `hold_time` and `crawl_speed`.
#[pyclass(module = "rectlide")]
pub struct Guard {
    guard: guard::Guard,
    vehicles: usize,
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
        let layout = (py.import("rectlide._arrays")?).call_method1("as_layout", (layout,))?;
        let walls = in_meters(layout.extract::<Layout>()?)?;
        let options = options
            .map(|options| depythonize(options))
            .transpose()
            .map_err(invalid)?;
        let guard = guard::Guard::new(&walls, options.unwrap_or_default());
        Ok(Self {
            guard: guard.map_err(invalid)?,
            vehicles: 0,
        })
    }

    /// A dictionary of advice for each vehicle: `verdict`, `safe_speed`, `may_spin`, `conflict`.
    ///
    /// A vehicle has an integer `id` and a `pose` (`x`, `y`, `heading`), and may have a `speed`,
    /// `turn_rate`, `kind` and `path`.
    fn tick<'py>(
        &mut self,
        py: Python<'py>,
        vehicles: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let vehicle = |(index, fields): (usize, PyResult<Bound<'py, PyAny>>)| {
            depythonize(&fields?).map_err(|error| invalid(format!("vehicles[{index}]: {error}")))
        };
        let vehicles = vehicles.try_iter()?.enumerate().map(vehicle);
        let vehicles = vehicles.collect::<PyResult<Vec<Vehicle>>>()?;
        let advice =
            on_threads(py, || self.guard.tick(&vehicles).map(<[_]>::to_vec))?.map_err(invalid)?;
        self.vehicles = vehicles.len();
        Ok(pythonize(py, &advice)?)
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
