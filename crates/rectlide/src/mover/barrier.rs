//! An obstacle as the moving body sees it, whether both are boxes or not.
//!
//! Positions are the body's displacement relative to the obstacle since the barrier was made.

use crate::math::{Bound, Vec2};
use crate::pair::envelope::Envelope;
use crate::pair::faces::{Faces, Hit, Nearest, TOUCH};

/// The cosine within which two normals belong to one face.
const SAME_FACE: f64 = 0.999;
/// A line within this many radians of a face never crosses it.
const PARALLEL: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Outlined {
    pub envelope: Envelope,
    /// The obstacle's centre, seen from the body's.
    pub offset: Vec2,
}

#[derive(Clone, Copy)]
pub(super) enum Barrier<'a> {
    Boxes(&'a Faces),
    Outlines(&'a Outlined),
}

impl Barrier<'_> {
    #[inline(always)]
    pub fn nearest(self, at: Vec2) -> Nearest {
        match self {
            Self::Boxes(faces) => faces.nearest(at),
            Self::Outlines(it) => it.envelope.nearest(it.offset - at),
        }
    }

    /// Whether a touch of the face with this normal is only at a corner.
    #[inline(always)]
    pub fn is_corner(self, at: Vec2, normal: Vec2) -> bool {
        match self {
            Self::Boxes(faces) => faces.is_corner(at, normal),
            Self::Outlines(it) => it.envelope.is_corner(it.offset - at, normal, 0.0),
        }
    }

    #[inline(always)]
    pub fn is_round_at(self, at: Vec2) -> bool {
        matches!(self, Self::Outlines(it) if it.envelope.is_round_at(it.offset - at))
    }

    /// Whether a box lies on another's face with this normal, with no gap and not at a corner.
    #[inline(always)]
    pub fn is_flush(self, at: Vec2, normal: Vec2) -> bool {
        matches!(self, Self::Boxes(faces) if faces.is_flush(at, normal))
    }

    /// Whether the body is still against the face with this normal.
    pub fn touches(self, at: Vec2, normal: Vec2) -> bool {
        let face = self.nearest(at);
        face.is_touched() && face.normal.dot(normal) > SAME_FACE && !self.is_corner(at, face.normal)
    }

    /// Visits the faces that are touched, or have a gap.
    pub fn shallow_faces(self, at: Vec2, visit: &mut dyn FnMut(Nearest)) {
        match self {
            Self::Boxes(faces) => faces.shallow_faces(at).for_each(visit),
            Self::Outlines(it) => {
                let nearest = Some(self.nearest(at)).filter(|face| face.depth <= TOUCH * face.skin);
                let flat = it.envelope.shallow_faces(it.offset - at, 0.0);
                nearest.into_iter().chain(flat).for_each(visit);
            }
        }
    }

    /// The face that a move of `way` from `at` runs into. `moved` sets its rounding error.
    #[inline(always)]
    pub fn hit(self, at: Vec2, way: Vec2, moved: f64) -> Option<Hit> {
        match self {
            Self::Boxes(faces) => faces.hit(at, way, moved),
            Self::Outlines(it) => it.hit(at, way, moved),
        }
    }

    /// Visits the lines that bound it, each as how far it is from `at` and the direction to it.
    pub fn lines(self, at: Vec2, visit: &mut dyn FnMut(f64, Vec2)) {
        match self {
            Self::Boxes(faces) => faces.slabs().for_each(|slab| {
                let middle = slab.middle - slab.axis.dot(at);
                visit(slab.radius + middle, slab.axis);
                visit(slab.radius - middle, -slab.axis);
            }),
            Self::Outlines(it) => {
                let nearest = self.nearest(at);
                visit(nearest.depth, -nearest.normal);
                for (normal, offset) in it.envelope.lines() {
                    visit(offset - normal.dot(it.offset - at), -normal);
                }
            }
        }
    }

    /// The part of a line that is inside it, as distances from `foot`, and the skin there. Nothing
    /// further than `reach` from the foot matters.
    pub fn span(self, foot: Vec2, along: Vec2, reach: f64) -> Option<[f64; 3]> {
        let faces = match self {
            Self::Boxes(faces) => faces,
            Self::Outlines(it) => return it.span(foot, along, reach),
        };
        let [mut low, mut high, mut skin] = [f64::NEG_INFINITY, f64::INFINITY, 0.0];
        for slab in faces.slabs() {
            let (lead, slope) = (slab.middle - slab.axis.dot(foot), slab.axis.dot(along));
            if slope.abs() > PARALLEL {
                low = low.at_least(lead / slope - slab.radius / slope.abs());
                high = high.at_most(lead / slope + slab.radius / slope.abs());
                skin = slab.skin.at_least(skin);
            } else if slab.radius - lead.abs() <= slab.skin {
                return None;
            }
        }
        (low < high).then_some([low, high, skin])
    }
}

impl Outlined {
    fn is_corner(&self, at: Vec2, normal: Vec2) -> bool {
        self.envelope.is_corner(self.offset - at, normal, 0.0)
            || self.envelope.is_round_at(self.offset - at)
    }

    #[inline(never)]
    fn hit(&self, at: Vec2, way: Vec2, moved: f64) -> Option<Hit> {
        let (start, noise) = (
            self.envelope.nearest(self.offset - at),
            32.0 * f64::EPSILON * moved,
        );
        let hit = |time: f64, face: Nearest| {
            let speed = face.normal.dot(way);
            (speed > noise).then(|| Hit {
                time,
                face,
                speed,
                at_corner: self.is_corner(at + way * time, face.normal),
            })
        };
        if start.depth > TOUCH * start.skin {
            return hit(0.0, start);
        }
        let path = (self.offset - at, -way);
        if let Some((time, face)) = self.envelope.hit(path, 1.0, (TOUCH, 0.0), 0.0) {
            return hit(time, face);
        }
        // A press that stays within the skin is a hit too, but only on a flat face: at a corner
        // it may be the graze of a seam.
        let end = self.envelope.nearest(path.0 - way);
        let speed = end.normal.dot(way);
        let time = (1.0 - end.depth / speed).at_least(0.0);
        let face = Nearest {
            depth: end.depth - speed * (1.0 - time),
            ..end
        };
        (end.depth > 0.0 && !self.is_corner(at + way, end.normal)).then(|| hit(time, face))?
    }

    fn span(&self, foot: Vec2, along: Vec2, reach: f64) -> Option<[f64; 3]> {
        let entry = |along: Vec2| {
            let path = (self.offset - foot + along * reach, -along);
            let (time, face) =
                self.envelope
                    .hit(path, 2.0 * reach, (1.0, 0.0), f64::NEG_INFINITY)?;
            Some((time - reach, face.skin))
        };
        let ((low, skin), (high, _)) = (entry(along)?, entry(-along)?);
        Some([low, -high, skin])
    }
}
