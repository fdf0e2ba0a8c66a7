//! The module behind `rectlide/fleet`.

mod guard;

use rectlide::Figure;
use rectlide_vehicles::fleet::{self, RoutedVehicle};
use wasm_bindgen::prelude::*;
use wire::{Reply, Result, read, reply};

#[wasm_bindgen]
pub struct Simulation(fleet::Simulation);

#[wasm_bindgen]
impl Simulation {
    pub fn on_routes(arguments: &[f64]) -> Result<Self> {
        let (layout, vehicles, options): (Vec<Figure>, Vec<RoutedVehicle>, _) = read(arguments)?;
        Ok(Self(fleet::Simulation::on_routes_with_figures(
            &layout, &vehicles, options,
        )?))
    }

    pub fn in_warehouse(arguments: &[f64]) -> Result<Self> {
        let (layout, warehouse, options): (Vec<Figure>, _, _) = read(arguments)?;
        Ok(Self(fleet::Simulation::in_warehouse_with_figures(
            &layout, &warehouse, options,
        )?))
    }

    pub fn step(&mut self) -> Reply {
        reply(self.0.step())
    }

    pub fn time(&self) -> f64 {
        self.0.time()
    }

    pub fn ids(&self) -> Reply {
        reply(self.0.ids())
    }

    pub fn vehicles(&self) -> Reply {
        reply(Vec::from_iter(self.0.vehicles()))
    }

    pub fn zone(&self, vehicle: usize) -> Reply {
        reply(self.0.zone(vehicle))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn summary(&self) -> Reply {
        reply(self.0.summary())
    }
}
