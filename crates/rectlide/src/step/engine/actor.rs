//! A body as the engine keeps it from step to step: in `f64`, and with a clock of its own.

use super::NONE;
use crate::bodies::{BodyKind, Face};
use crate::layers::Layers;
use crate::math::Vec2;
use crate::shape::{Aabb, Obb};

/// The fields are grouped into cache lines by when they are needed. The first is all that a pair reads.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(in crate::step) struct Actor {
    /// Where it was at the time `since`, and its velocity from then on.
    pub center: Vec2,
    pub velocity: Vec2,
    pub since: f64,
    /// Its axis when the step began.
    pub axis: Vec2,
    /// Its entry among this step's parts, if it has met anything.
    pub part: u32,
    pub kind: BodyKind,
    pub is_awake: bool,
    /// Whether its outline changes as it turns, which a circle's does not.
    pub turns: bool,
    /// The steps for which it still counts as part of a crowd.
    pub crowded: u8,

    pub fat: Aabb,
    /// Half the size of bounds that hold it, and all that touches it, through a step's turn.
    pub reach: Vec2,
    /// The time up to which its path is inside `fat`.
    pub horizon: f64,
    /// The number of pairs in which it is touching.
    pub touches: u32,
    pub is_live: bool,
    pub is_outlined: bool,
    pub is_sensor: bool,
    /// Whether it may be deep inside something.
    pub is_tangled: bool,

    /// Its velocity before this step's gravity.
    pub before: Vec2,
    pub mass: f64,
    pub gravity_scale: f64,
    /// The energy, for each unit of mass, that falling in steps has cost it. See `energy`.
    pub owed: f64,
    /// The steps for which it has been slow, and its greatest speed among other dynamic bodies.
    pub calm: f64,
    pub peak: f64,
    /// The step until which it is given no speed that it can do without: to work off an overlap,
    /// or from a kinematic body that it rattles against.
    pub spent_until: u64,

    /// The centre that the world was last given, or gave.
    pub stored_center: Vec2,
    /// Radians per second: its own, and those in force, which are none while it is jammed.
    pub omega: f64,
    pub spin: f64,
    /// How far it had turned in this step at the time `since`.
    pub turned: f64,
    pub half: Vec2,
    /// The width of the narrowest slot that it passes through.
    pub thickness: f64,

    pub restitution: f64,
    pub friction: f64,
    /// The size of the coordinates for which its pairs' skins were made.
    pub magnitude: f64,
    /// The energy, for each unit of mass, that a jam has lifted it by and nothing has paid for.
    pub unpaid: f64,
    pub layers: Layers,
    pub generation: u32,
    /// Sleepers that wake together form a ring.
    pub next_in_bed: u32,
    /// For a character: the time up to which its own move has allowed for the kinematic bodies,
    /// and the body that it stands on.
    pub foreseen: f64,
    pub ground: u32,
    pub one_way: Option<Face>,
    /// The steps for which its contacts are still shaken by a blow among several bodies.
    pub shaken: u8,
}

impl Actor {
    pub const VACANT: Self = Self {
        center: Vec2::ZERO,
        velocity: Vec2::ZERO,
        since: 0.0,
        horizon: f64::INFINITY,
        part: NONE,
        touches: 0,
        kind: BodyKind::Static,
        is_awake: false,
        is_live: false,
        turns: false,
        crowded: 0,
        is_outlined: false,
        is_sensor: false,
        is_tangled: false,
        fat: Aabb {
            min: Vec2::new(f64::INFINITY, f64::INFINITY),
            max: Vec2::new(f64::NEG_INFINITY, f64::NEG_INFINITY),
        },
        reach: Vec2::ZERO,
        before: Vec2::ZERO,
        gravity_scale: 0.0,
        owed: 0.0,
        unpaid: 0.0,
        stored_center: Vec2::ZERO,
        omega: 0.0,
        spin: 0.0,
        turned: 0.0,
        thickness: 0.0,
        half: Vec2::ZERO,
        axis: Vec2::X,
        mass: 1.0,
        restitution: 0.0,
        friction: 0.0,
        layers: Layers { layer: 0, mask: 0 },
        one_way: None,
        shaken: 0,
        generation: 0,
        magnitude: 0.0,
        calm: 0.0,
        peak: 0.0,
        spent_until: 0,
        next_in_bed: NONE,
        ground: NONE,
        foreseen: 0.0,
    };

    #[inline(always)]
    pub fn at(&self, time: f64) -> Vec2 {
        self.center + self.velocity * (time - self.since)
    }

    #[inline(always)]
    pub fn advance(&mut self, time: f64) {
        self.center = self.at(time);
        self.turned += self.spin * (time - self.since);
        self.since = time;
    }

    /// The unit vector of the angle by which it has turned in this step.
    pub fn turn_at(&self, time: f64) -> Vec2 {
        match self.turned + self.spin * (time - self.since) {
            0.0 => Vec2::X,
            angle => Vec2::from_angle(angle),
        }
    }

    pub fn frame_at(&self, time: f64) -> Obb {
        Obb {
            center: self.at(time),
            half: self.half,
            axis: self.axis.rotated(self.turn_at(time)),
        }
    }

    pub fn size(&self) -> f64 {
        2.0 * self.half.largest()
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    /// Whether it moves of its own accord and never yields.
    #[inline(always)]
    pub fn is_driver(&self) -> bool {
        self.kind == BodyKind::Kinematic && (self.velocity != Vec2::ZERO || self.omega != 0.0)
    }
}
