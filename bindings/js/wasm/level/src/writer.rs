//! Writes scene files.

use rectlide_formats::Scene;
use wasm_bindgen::prelude::*;
use wire::{Input, Refusal, Result, new_body};

/// A scene that is being gathered, to be written.
#[wasm_bindgen]
#[derive(Default)]
pub struct SceneWriter(Scene);

#[wasm_bindgen]
impl SceneWriter {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, id: &str, body: &[f64]) -> Result<()> {
        Ok(self.0.add(id, new_body(&mut Input(body))?)?)
    }

    pub fn write(&mut self, name: &str, y_down: bool) -> Result<String> {
        self.0.y_down = y_down;
        rectlide_formats::write_scene(name, &self.0).map_err(Refusal::new)
    }
}
