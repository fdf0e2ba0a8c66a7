//! What a step remembers of the bodies that have met something, and of the groups that they form.

use super::shove::Drive;
use super::{Engine, NONE};
use crate::math::Vec2;

/// Walls whose normals differ by less than this sine leave the same direction free.
const PARALLEL: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Loose,
    /// Out of impacts: it moves with its group, and does not give way.
    Held,
    /// Out of bounces: it stands still, and will have this velocity again.
    Paused(Vec2),
    /// Pushed along by a kinematic body, or by what that pushes.
    Driven(Drive),
    /// Pushed, with no room.
    Jammed,
}

/// The directions in which a group's walls let it move as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Freedom {
    Any,
    Along(Vec2),
    None,
}

impl Freedom {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Any, either) | (either, Self::Any) => either,
            (Self::Along(p), Self::Along(q)) if p.cross(q).abs() < PARALLEL => self,
            _ => Self::None,
        }
    }

    pub fn of(self, velocity: Vec2) -> Vec2 {
        match self {
            Self::Any => velocity,
            Self::Along(direction) => direction * direction.dot(velocity),
            Self::None => Vec2::ZERO,
        }
    }
}

/// Dynamic bodies that have pressed on one another in this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub mass: f64,
    pub momentum: Vec2,
    pub freedom: Freedom,
    /// The velocity of a kinematic body that pushes or carries it.
    pub carrier: Option<Vec2>,
    /// Whether something in it or at it does work: a kinematic body, or a spinner.
    pub is_powered: bool,
}

impl Group {
    /// The velocity at which all its bodies could move together.
    pub fn frame(&self) -> Vec2 {
        self.carrier
            .unwrap_or_else(|| self.freedom.of(self.momentum / self.mass))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub actor: u32,
    /// Its centre when the step began.
    pub start: Vec2,
    pub state: State,
    /// Impacts that did not bounce, impacts that did, and exact solves that it was in.
    pub hits: u32,
    pub bounces: u32,
    pub solves: u32,
    /// Pushes and turning impacts in quick succession, and the time of the last.
    pub stalls: u32,
    pub stalled_at: f64,
    /// How often it has taken the lead of a pushed chain.
    pub overtakes: u32,
    /// The latest island that it was in, and its place there.
    pub island: u64,
    pub place: u32,
    pub was_held: bool,
    /// Whether a contact that does not bounce has changed its path.
    pub is_damped: bool,
    /// Whether it has pressed on another dynamic body.
    pub has_company: bool,
    /// What its bounces have taken of the energy that it was owed.
    pub repaid: f64,
    /// The velocity to store, if not the one that it ends with.
    pub speed_limit: f64,
    /// The next part towards the one whose `group` counts.
    pub parent: u32,
    pub group: Group,
}

impl Engine {
    /// An actor's entry among the parts, which it gets when it first meets something.
    #[inline]
    pub(super) fn part_of(&mut self, index: u32) -> usize {
        if self.actors[index as usize].part == NONE {
            self.add_part(index);
        }
        self.actors[index as usize].part as usize
    }

    fn add_part(&mut self, index: u32) {
        self.wake(index);
        let (actor, parent) = (&mut self.actors[index as usize], self.parts.len() as u32);
        actor.part = parent;
        self.parts.push(Part {
            actor: index,
            start: actor.center,
            state: State::Loose,
            hits: 0,
            bounces: 0,
            solves: 0,
            stalls: 0,
            stalled_at: f64::NEG_INFINITY,
            overtakes: 0,
            island: 0,
            place: 0,
            was_held: false,
            is_damped: false,
            has_company: false,
            repaid: 0.0,
            speed_limit: f64::INFINITY,
            parent,
            group: Group {
                mass: actor.mass,
                momentum: actor.velocity * actor.mass,
                freedom: Freedom::Any,
                carrier: None,
                is_powered: actor.turns || !actor.is_dynamic(),
            },
        });
    }

    #[inline]
    pub(super) fn state(&self, index: u32) -> State {
        let part = self.parts.get(self.actors[index as usize].part as usize);
        part.map_or(State::Loose, |part| part.state)
    }

    /// Whether an impulse can change its path.
    #[inline]
    pub(super) fn yields(&self, index: u32) -> bool {
        self.actors[index as usize].is_dynamic() && matches!(self.state(index), State::Loose)
    }

    #[inline]
    pub(super) fn root(&mut self, mut part: usize) -> usize {
        loop {
            let parent = self.parts[part].parent as usize;
            if parent == part {
                return part;
            }
            self.parts[part].parent = self.parts[parent].parent;
            part = parent;
        }
    }

    pub(super) fn group_of(&mut self, index: u32) -> &mut Group {
        let part = self.part_of(index);
        let root = self.root(part);
        &mut self.parts[root].group
    }

    #[inline]
    pub(super) fn unite(&mut self, parts: [usize; 2]) {
        let [p, q] = parts.map(|part| {
            self.parts[part].has_company = true;
            self.root(part)
        });
        if p == q {
            return;
        }
        let (kept, joined) = (p.min(q), p.max(q));
        self.parts[joined].parent = kept as u32;
        let other = self.parts[joined].group;
        let group = &mut self.parts[kept].group;
        group.mass += other.mass;
        group.momentum += other.momentum;
        group.freedom = group.freedom.and(other.freedom);
        group.carrier = group.carrier.or(other.carrier);
        group.is_powered |= other.is_powered;
    }

    /// Records that `index` presses on `other`, along `normal` or against it.
    pub(super) fn note_press(&mut self, index: u32, other: u32, normal: Vec2) {
        let wall = &self.actors[other as usize];
        if wall.is_dynamic() {
            let parts = [self.part_of(index), self.part_of(other)];
            return self.unite(parts);
        }
        let moves = wall.velocity != Vec2::ZERO || wall.is_driver();
        let carrier = moves.then_some(wall.velocity);
        let group = self.group_of(index);
        group.freedom = group.freedom.and(Freedom::Along(normal.perp()));
        group.carrier = group.carrier.or(carrier);
        group.is_powered |= moves;
    }
}
