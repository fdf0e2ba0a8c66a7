//! A simulation's world and its events, in terms of the scene.

use rectlide::{EventKind, World};
use rectlide_formats::Scene;

/// Each body's data is its index in the scene.
pub type SceneWorld = World<f64, u32>;

pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    pub bodies: [u32; 2],
}

impl Event {
    pub fn kind(&self) -> &'static str {
        match self.kind {
            EventKind::Begin => "begin",
            EventKind::End => "end",
            EventKind::Crushed => "crushed",
            _ => "other",
        }
    }

    pub fn ids<'a>(&self, scene: &'a Scene) -> [&'a str; 2] {
        self.bodies.map(|index| scene.ids.get(index as usize))
    }
}
