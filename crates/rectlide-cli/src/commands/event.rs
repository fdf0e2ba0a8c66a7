//! A simulation's world and its events, in terms of the scene.

use std::collections::HashMap;

use rectlide::{EventKind, Vec2, World};
use rectlide_formats::Scene;

/// Each body's data is its index in the scene.
pub type SceneWorld = World<f64, u32>;

pub struct Event {
    pub time: f64,
    pub kind: EventKind,
    pub bodies: [u32; 2],
    /// These three are of a `Begin`.
    pub normal: Vec2,
    pub point: Vec2,
    pub speed: f64,
}

/// How many pairs of pieces are in contact, for the pairs of shapes of which one has several.
#[derive(Default)]
pub struct WholeContacts(HashMap<[u32; 2], usize>);

impl WholeContacts {
    /// Whether an event of two pieces is one of their shapes, given by their first pieces.
    pub fn changes(&mut self, scene: &Scene, kind: EventKind, pair: [u32; 2]) -> bool {
        if pair.iter().all(|&it| scene.pieces(it as usize).len() == 1) {
            return true;
        }
        let count = self.0.entry(pair).or_default();
        let was_apart = *count == 0;
        *count += usize::from(kind == EventKind::Begin);
        *count -= usize::from(kind == EventKind::End);
        pair[0] != pair[1] && (kind == EventKind::Crushed || was_apart != (*count == 0))
    }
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
