//! The collision guard.

use rectlide::Figure;
use rectlide_vehicles::guard::{self, Vehicle};
use wasm_bindgen::prelude::*;
use wire::{Reply, Result, read, reply};

#[wasm_bindgen]
pub struct Guard(guard::Guard);

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(constructor)]
    pub fn new(arguments: &[f64]) -> Result<Self> {
        let (layout, options): (Vec<Figure>, _) = read(arguments)?;
        Ok(Self(guard::Guard::with_figures(&layout, options)?))
    }

    pub fn tick(&mut self, arguments: &[f64]) -> Result<Reply> {
        let vehicles: Vec<Vehicle> = read(arguments)?;
        Ok(reply(self.0.tick(&vehicles)?))
    }

    pub fn faults(&self) -> Reply {
        reply(self.0.faults())
    }

    pub fn remove(&mut self, id: u32) -> bool {
        self.0.remove(id)
    }

    pub fn zone(&self, index: usize) -> Reply {
        reply(self.0.zone(index))
    }
}
