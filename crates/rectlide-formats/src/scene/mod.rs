//! Shapes with ids, and the files that list them.

mod builder;
mod columns;
pub(crate) mod csv;
mod drawn;
mod ids;
pub(crate) mod json;
mod outline;
mod record;
mod walls;
mod wkt;
pub(crate) mod words;
mod write;

use std::ops::Range;

use rectlide::{Aabb, Body, BodyKind, Face, Figure, FigureRef, Layers, Outline, Rect, Shape, Vec2};

use crate::Grid;
pub use ids::Ids;
pub use write::write_scene;

/// The shapes of a scene, level or layout, in the file's order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// One for each shape, all different but for those of the [`pieces`](Self::pieces) of one.
    pub ids: Ids,
    /// The boxes, in the source's own coordinates. Of any other [`figure`](Self::figure), the frame.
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
    outlines: outline::Outlines,
    /// The runs of pieces, in order.
    splits: Vec<Range<usize>>,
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
    /// The Coulomb coefficient.
    pub friction: f64,
    /// What gravity is multiplied by.
    pub gravity_scale: f64,
    /// Whether it has contacts, but blocks nothing.
    pub sensor: bool,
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
            friction: 0.0,
            gravity_scale: 1.0,
            sensor: false,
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

    /// [`figure(index)`](Self::figure) with its kind, velocity, mass, layers and so on, ready for a
    /// [`World`](rectlide::World). Panics if the scene has no such box.
    pub fn body(&self, index: usize) -> Body {
        let given = self.attributes(index);
        let mut body = Body::new(self.figure(index))
            .with_kind(given.kind)
            .with_velocity(given.velocity);
        (body.omega, body.mass, body.restitution) = (given.omega, given.mass, given.restitution);
        (body.layers, body.one_way) = (given.layers, given.one_way);
        (body.friction, body.sensor) = (given.friction, given.sensor);
        body.gravity_scale = given.gravity_scale;
        body
    }

    /// Adds a body, which [`body`](Self::body) gives back. With the id of the one before it, it is a
    /// further [piece](Self::pieces) of that shape.
    ///
    /// # Errors
    /// If a [`World`](rectlide::World) would refuse the body.
    pub fn add(&mut self, id: &str, mut body: Body) -> Result<(), rectlide::Error> {
        body.shape = body.checked_shape()?;
        let attributes = Attributes {
            velocity: body.velocity,
            omega: body.omega,
            kind: body.kind,
            mass: body.mass,
            restitution: body.restitution,
            friction: body.friction,
            gravity_scale: body.gravity_scale,
            sensor: body.sensor,
            layers: body.layers,
            one_way: body.one_way,
        };
        let count = self.ids.iter().len();
        self.push_figures(id, &[body.figure()], attributes);
        if count > 0 && self.ids.get(count - 1) == id {
            self.join_last();
        }
        Ok(())
    }

    /// `shapes[index]` with its outline. Panics if the scene has no such shape.
    ///
    /// If you have put a frame there that is too small for its polygon, it is just that box.
    pub fn figure(&self, index: usize) -> Figure {
        let frame = self.shapes[index];
        Figure::new(frame, *self.outlines.get(index)).unwrap_or(frame.into())
    }

    /// The same, without a copy of the outline, for frames that are as they were read.
    #[doc(hidden)]
    #[inline]
    pub fn borrow(&self, index: usize) -> FigureRef<'_, f64> {
        FigureRef::new(self.shapes[index], self.outlines.get(index))
    }

    /// Whether any shape is not a box.
    pub fn has_outlines(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// The indices of all pieces of the shape that `index` is a piece of. They share one id.
    ///
    /// A concave polygon or a path has several; any other shape is its only piece.
    #[inline]
    pub fn pieces(&self, index: usize) -> Range<usize> {
        let split = self
            .splits
            .get(self.splits.partition_point(|split| split.end <= index));
        split
            .filter(|split| split.start <= index)
            .cloned()
            .unwrap_or(index..index + 1)
    }

    /// Whether any shape has several [`pieces`](Self::pieces).
    #[doc(hidden)]
    pub fn has_pieces(&self) -> bool {
        !self.splits.is_empty()
    }

    /// The number of shapes, where all pieces of one count once.
    #[doc(hidden)]
    pub fn whole_shapes(&self) -> usize {
        self.shapes.len()
            - self
                .splits
                .iter()
                .map(|split| split.len() - 1)
                .sum::<usize>()
    }

    /// The scene with each whole shape as its enclosing aligned box.
    #[doc(hidden)]
    pub fn bounds_only(&self) -> Self {
        let mut boxes = Self {
            y_down: self.y_down,
            ..Self::default()
        };
        for first in (0..self.shapes.len()).filter(|&index| self.pieces(index).start == index) {
            boxes.push(
                self.ids.get(first),
                self.bounds(first).into(),
                self.attributes(first),
            );
        }
        boxes
    }

    /// The bounds of all [`pieces`](Self::pieces) of a shape.
    #[doc(hidden)]
    pub fn bounds(&self, index: usize) -> Aabb {
        let own = |piece| match self.outlines.get(piece) {
            Outline::Full => self.shapes[piece].bounds(),
            _ => self.figure(piece).bounds(),
        };
        let pieces = self.pieces(index);
        (pieces.start + 1..pieces.end).fold(own(pieces.start), |all, piece| all.union(&own(piece)))
    }

    /// Adds one shape, of any number of pieces. The caller sees to it that ids differ.
    #[doc(hidden)]
    pub fn push_figures(&mut self, id: &str, pieces: &[Figure], attributes: Attributes) {
        for (number, piece) in pieces.iter().enumerate() {
            self.outlines.push(self.shapes.len(), piece.outline());
            self.push(id, piece.frame(), attributes);
            if number > 0 {
                self.join_last();
            }
        }
    }

    /// Makes the last shape a piece of the one before it.
    fn join_last(&mut self) {
        let last = self.shapes.len() - 1;
        match self.splits.last_mut() {
            Some(split) if split.end == last => split.end += 1,
            _ => self.splits.push(last - 1..last + 1),
        }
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
