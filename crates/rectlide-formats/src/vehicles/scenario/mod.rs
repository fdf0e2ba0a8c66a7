//! A layout with a fleet, ready to simulate.

mod read;

use rectlide::{Figure, Rect, Vec2};
use rectlide_vehicles::fleet::{RoutedVehicle, Simulation, Warehouse};
use rectlide_vehicles::guard::GuardOptions;

use crate::Scene;
pub use read::read_scenario;

/// A layout and the vehicles to drive in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// Walls and shelves. One that is no box has the smallest box around it here, and its own
    /// outline in [`figures`](Self::figures).
    pub layout: Vec<Rect>,
    /// Whether the layout is drawn with y growing downwards.
    pub y_down: bool,
    /// The vehicles and their work.
    pub fleet: Fleet,
    /// The guard's settings.
    pub guard: GuardOptions,
    /// Seconds to simulate, if the scenario says.
    pub duration: Option<f64>,
    /// What the user should be told about the layout.
    pub warnings: Vec<String>,
    /// The start of `layout` as it was read, with the outlines; empty if all are boxes.
    outlines: Vec<(Rect, Figure)>,
}

/// The vehicles of a [`Scenario`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fleet {
    /// Each has its own route.
    Routes(Vec<RoutedVehicle>),
    /// They drive seeded tasks.
    Tasks(Warehouse),
}

impl Scenario {
    /// Seeded tasks on `map`. Unless `warehouse` has a floor, it gets that of the map's cells.
    pub fn on_map(mut map: Scene, mut warehouse: Warehouse) -> Self {
        map.warnings.extend(map.wall_warning());
        let layout = map.shapes_in_meters();
        warehouse.floor = warehouse.floor.or(map.grid.as_ref().map(|grid| {
            let size = Vec2::new(grid.columns() as f64, grid.rows() as f64) * grid.cell();
            [grid.origin().into(), (grid.origin() + size).into()]
        }));
        let figures = if map.has_outlines() {
            map.figures_in_meters()
        } else {
            Vec::new()
        };
        Self {
            outlines: layout.iter().copied().zip(figures).collect(),
            layout,
            y_down: map.y_down,
            fleet: Fleet::Tasks(warehouse),
            guard: GuardOptions::default(),
            duration: None,
            warnings: map.warnings,
        }
    }

    /// The layout with its outlines. A box that you have changed is just that box.
    pub fn figures(&self) -> Vec<Figure> {
        let figure = |(index, &shape): (usize, &Rect)| match self.outlines.get(index) {
            Some(&(read, figure)) if read == shape => figure,
            _ => shape.into(),
        };
        self.layout.iter().enumerate().map(figure).collect()
    }

    /// The simulation at time zero, or the reason that the scenario cannot work.
    pub fn start(&self) -> Result<Simulation, rectlide_vehicles::Error> {
        match &self.fleet {
            Fleet::Routes(vehicles) => {
                Simulation::on_routes_with_figures(&self.figures(), vehicles, self.guard)
            }
            Fleet::Tasks(warehouse) => {
                Simulation::in_warehouse_with_figures(&self.figures(), warehouse, self.guard)
            }
        }
    }
}
