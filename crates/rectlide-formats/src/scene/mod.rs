//! Boxes with ids, and the files that list them.

mod columns;
pub(crate) mod csv;
mod ids;
pub(crate) mod json;
mod record;
pub(crate) mod words;
#[cfg(feature = "reports")]
mod write;

use rectlide::{Aabb, Body, BodyKind, Face, Layers, Obb, Rect, Shape, Vec2};

use crate::Grid;
pub use ids::Ids;

/// The boxes of a scene, level or layout, in the file's order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// One for each shape, all different.
    pub ids: Ids,
    /// The boxes, in the source's own coordinates.
    pub shapes: Vec<Rect>,
    /// Metres in the unit of those coordinates, if the file names one.
    pub meters_per_unit: Option<f64>,
    /// The cells of a layout.
    #[doc(hidden)]
    pub grid: Option<Grid>,
    /// Whether the source is drawn with y growing downwards. It changes only pictures.
    pub y_down: bool,
    /// What the user should be told, such as shapes that were left out.
    pub warnings: Vec<String>,
    /// The last entry holds for every later box, so a scene of like boxes stores one.
    attributes: Vec<Attributes>,
}

/// Everything about a box but its id and shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attributes {
    /// Length per second.
    pub velocity: Vec2,
    /// Radians per second, about the centre.
    pub omega: f64,
    /// How it moves in a simulation.
    pub kind: BodyKind,
    /// Above zero.
    pub mass: f64,
    /// From 0 to 1.
    pub restitution: f64,
    /// Which other boxes it meets.
    pub layers: Layers,
    /// The only solid face, in the box's own frame.
    pub one_way: Option<Face>,
}

impl Default for Attributes {
    fn default() -> Self {
        Self {
            velocity: Vec2::ZERO,
            omega: 0.0,
            kind: BodyKind::Dynamic,
            mass: 1.0,
            restitution: 0.0,
            layers: Layers::default(),
            one_way: None,
        }
    }
}

impl Attributes {
    /// Those of a static box.
    pub fn wall(one_way: Option<Face>) -> Self {
        Self {
            kind: BodyKind::Static,
            one_way,
            ..Self::default()
        }
    }
}

impl Scene {
    /// The attributes of `shapes[index]`.
    #[doc(hidden)]
    pub fn attributes(&self, index: usize) -> Attributes {
        let stored = self.attributes.get(index).or(self.attributes.last());
        stored.copied().unwrap_or_default()
    }

    /// `shapes[index]` with its kind, velocity, mass, layers and so on, ready for a
    /// [`World`](rectlide::World). Panics if the scene has no such box.
    pub fn body(&self, index: usize) -> Body {
        let given = self.attributes(index);
        let mut body = Body::new(self.shapes[index])
            .with_kind(given.kind)
            .with_velocity(given.velocity);
        (body.omega, body.mass, body.restitution) = (given.omega, given.mass, given.restitution);
        (body.layers, body.one_way) = (given.layers, given.one_way);
        body
    }

    /// The boxes as walls for vehicles. Coordinates of no named unit are taken as metres.
    pub fn shapes_in_meters(&self) -> Vec<Rect> {
        let Some(metres) = self.meters_per_unit.filter(|&metres| metres != 1.0) else {
            return self.shapes.clone();
        };
        let scaled = |shape: &Rect| match shape {
            Rect::Aligned(it) => Aabb::new(it.min() * metres, it.max() * metres).map(Rect::from),
            it => {
                Obb::from_axis(it.center() * metres, it.size() * metres, it.axis()).map(Rect::from)
            }
        };
        // One that is too large to scale is far beyond any vehicle's range as it is.
        (self.shapes.iter().map(|it| scaled(it).unwrap_or(*it))).collect()
    }

    /// Adds a box. The caller sees to it that ids differ.
    #[doc(hidden)]
    pub fn push(&mut self, id: &str, shape: Rect, attributes: Attributes) {
        let last = self.attributes.last().copied();
        if last != Some(attributes) {
            (self.attributes).resize(self.shapes.len(), last.unwrap_or_default());
            self.attributes.push(attributes);
        }
        self.ids.push(id);
        self.shapes.push(shape);
    }
}
