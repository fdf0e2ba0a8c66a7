//! A body during a step: in `f64`, and with a clock of its own.

use crate::bodies::{Body, BodyKind, Face, widen_shape};
use crate::math::{Scalar, Vec2, widen};
use crate::pair::Motion;
use crate::pair::faces::Nearest;
use crate::shape::{Aabb, Obb, Rect, Shape};

#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub index: u32,
    pub kind: BodyKind,
    pub restitution: f64,
    one_way: Option<Face>,
    start: Rect,
    inverse_mass: f64,
    /// How far it had moved and turned at the time `since`.
    pub offset: Vec2,
    pub turned: f64,
    since: f64,
    /// Its motion from then on.
    pub velocity: Vec2,
    pub omega: f64,
    /// The last part of a discrete step, which tells from which side it came.
    pub last_move: Vec2,
    /// While it is held back, the velocity that it will have again.
    held: Option<Vec2>,
    pub was_held: bool,
    pub impacts: u32,
    /// Counts changes of path, which void what was predicted for it.
    pub version: u32,
    /// The time up to which its bounds in the tree hold.
    pub horizon: f64,
    /// Whether its bounds in the tree are no longer those of its stored shape.
    pub stretched: bool,
    /// Whether it is listed for a new prediction.
    pub pending: bool,
    /// The last island that it was in, and its turn in that island's search.
    pub island: u64,
    pub turn: usize,
    /// What the solver works on: a velocity, or a push.
    pub value: Vec2,
}

impl Actor {
    pub fn new<T: Scalar>(index: u32, body: &Body<T>, horizon: f64) -> Self {
        // Characters have made their move already.
        let moves = matches!(body.kind, BodyKind::Dynamic | BodyKind::Kinematic);
        Self {
            index,
            kind: body.kind,
            restitution: body.restitution.to_f64(),
            one_way: body.one_way,
            start: widen_shape(body.shape),
            inverse_mass: 1.0 / body.mass.to_f64(),
            offset: Vec2::ZERO,
            turned: 0.0,
            since: 0.0,
            velocity: if moves {
                widen(body.velocity)
            } else {
                Vec2::ZERO
            },
            omega: if moves { body.omega.to_f64() } else { 0.0 },
            last_move: Vec2::ZERO,
            held: None,
            was_held: false,
            impacts: 0,
            version: 0,
            horizon,
            stretched: false,
            pending: false,
            island: 0,
            turn: 0,
            value: Vec2::ZERO,
        }
    }

    /// Whether contacts can change its path.
    pub fn yields(&self) -> bool {
        self.kind == BodyKind::Dynamic && self.held.is_none()
    }

    pub fn inverse_mass(&self) -> f64 {
        if self.yields() {
            self.inverse_mass
        } else {
            0.0
        }
    }

    /// Whether it moves of its own accord and never yields.
    pub fn is_platform(&self) -> bool {
        self.kind == BodyKind::Kinematic && self.moves()
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub fn moves(&self) -> bool {
        self.velocity != Vec2::ZERO || self.omega != 0.0
    }

    pub fn own_velocity(&self) -> Vec2 {
        self.held.unwrap_or(self.velocity)
    }

    /// Stops it turning and has it move with `carrier`, the thing that it rests on.
    pub fn hold(&mut self, time: f64, carrier: Vec2) {
        self.advance(time);
        self.held = Some(self.own_velocity());
        (self.velocity, self.omega, self.was_held) = (carrier, 0.0, true);
    }

    pub fn release(&mut self, time: f64) {
        self.advance(time);
        self.velocity = self.held.take().unwrap_or(self.velocity);
    }

    pub fn advance(&mut self, time: f64) {
        self.offset += self.velocity * (time - self.since);
        self.turned += self.omega * (time - self.since);
        self.since = time;
    }

    #[inline]
    pub fn pose(&self, time: f64) -> Rect {
        let span = time - self.since;
        let (shape, turned) = (
            self.start.shifted(self.offset + self.velocity * span),
            self.turned + self.omega * span,
        );
        if turned == 0.0 {
            return shape;
        }
        let obb = shape.to_obb();
        let axis = obb.axis.rotated(Vec2::from_angle(turned));
        let axis = axis / axis.length();
        Rect::Oriented(Obb { axis, ..obb })
    }

    pub fn motion(&self, span: f64) -> Motion {
        Motion {
            translation: self.velocity * span,
            angle: self.omega * span,
            pivot: None,
        }
    }

    /// What it covers from `time` on for `span` seconds.
    pub fn bounds(&self, time: f64, span: f64) -> Aabb {
        let pose = self.pose(time);
        if self.omega * span == 0.0 {
            return pose.loose_bounds().stretched(self.velocity * span);
        }
        self.motion(span).bounds(pose)
    }

    pub fn size(&self) -> f64 {
        self.start.size().largest()
    }
}

/// Whether a face from `a` towards `b` blocks, although either may be one-way.
pub(super) fn blocks(pair: [&Actor; 2], poses: [Rect; 2], face: &Nearest) -> bool {
    let closed = (pair[0].last_move - pair[1].last_move)
        .dot(face.normal)
        .max(0.0);
    let [a, b] = [0, 1].map(|k| pair[k].one_way.map(|solid| solid.outward(poses[k].axis())));
    a.is_none_or(|outward| face.blocks_one_way(-outward, closed))
        && b.is_none_or(|outward| face.blocks_one_way(outward, closed))
}
