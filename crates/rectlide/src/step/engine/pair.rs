//! Two bodies that are near each other, and the questions about their faces.

use super::actor::Actor;
use super::slabs::{Course, Crossing, Slabs, Widths};
use super::{Engine, NONE};
use crate::bodies::BodyKind;
use crate::math::{Bound, Vec2};
use crate::pair::envelope::Envelope;
use crate::pair::faces::{Faces, Nearest, Skin, TOUCH};
use crate::shape::{Core, Obb, Outline, Rect};
use crate::step::Detection;

/// The overlap that dynamic bodies may have in a crowd, as a share of the thinner one. It is
/// promised to be under a hundredth, with the skin and the rounding of what is stored.
const SLOP: f64 = 0.008;
/// A depth that an exact solve may add in a step, as a share of the larger body's size.
pub(super) const CREEP: f64 = 1e-12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// Neither can give way, so there are only events, where they are at the end of a step.
    #[default]
    Passes,
    /// One is a sensor: an event at the time of the meeting.
    Senses,
    Blocks,
}

/// `a` is the one that gives way more readily: dynamic, then a character.
///
/// It fills two cache lines, and a pair that meets nothing needs only the first.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Pair {
    pub widths: Widths,
    pub a: u32,
    pub b: u32,
    /// The thinner body's thickness.
    pub thickness: f32,
    pub role: Role,
    /// Whether it has had a `Begin` and no `End` yet.
    pub is_touching: bool,
    /// Whether both are boxes that do not turn, neither is one-way or a character, it is not
    /// locked, and the mode is not `Swept`.
    pub is_plain: bool,
    pub is_bouncy: bool,

    /// From `a` towards `b`, when they last pressed.
    pub normal: Vec2,
    /// The solver's last impulses, across the face and along it.
    pub impulse: f64,
    pub rub: f64,
    pub friction: f64,
    /// The latest step in which the two pressed on each other.
    pub pressed: u64,
    /// The number of its entry in the queue. Older entries are void.
    pub due: u32,
    /// The smaller body's size.
    pub size: f32,
    /// Whether it is listed to be looked at when the step ends.
    pub is_watched: bool,
    /// Whether one is deep inside the other, and has to leave the way it came, along `normal`.
    pub is_locked: bool,
    /// Whether that is because a kinematic body has crushed it.
    pub is_crushed: bool,
    /// Whether the widths are those of the two bounds.
    pub by_bounds: bool,
    pub turns: bool,
    /// Whether a frame turns, if only a circle's.
    pub spins: bool,
}

impl Pair {
    /// Whether an impact would matter: as a contact, or as a sensor's `Begin`.
    #[inline(always)]
    pub fn can_meet(&self) -> bool {
        self.role == Role::Blocks || (self.role == Role::Senses && !self.is_touching)
    }

    #[inline(always)]
    pub fn thickness(&self) -> f64 {
        self.thickness.into()
    }

    #[inline(always)]
    pub fn creep(&self) -> f64 {
        CREEP * f64::from(self.size)
    }
}

/// A pair's obstacle at one time.
pub(super) enum Form<'a> {
    Boxes(Slabs),
    Outlines(&'a Envelope),
}

impl Form<'_> {
    #[inline(always)]
    pub fn nearest(&self, offset: Vec2) -> Nearest {
        match self {
            Self::Boxes(slabs) => slabs.nearest(offset),
            Self::Outlines(envelope) => envelope.nearest(offset),
        }
    }

    /// Whether the touch may be on a face that a neighbour buries.
    #[inline(always)]
    pub fn is_corner(&self, offset: Vec2, normal: Vec2, slop: f64) -> bool {
        match self {
            Self::Boxes(slabs) => slabs.is_corner(offset, normal, slop),
            Self::Outlines(envelope) => envelope.is_corner(offset, normal, slop),
        }
    }

    pub fn is_round_at(&self, offset: Vec2) -> bool {
        matches!(self, Self::Outlines(envelope) if envelope.is_round_at(offset))
    }

    /// Of the flat faces no deeper than a touch and `slop`, the one with the greatest `merit`.
    pub fn best_shallow_face(
        &self,
        offset: Vec2,
        slop: f64,
        merit: &dyn Fn(&Nearest) -> f64,
    ) -> Option<Nearest> {
        let better = |best: Nearest, face: Nearest| match merit(&face) > merit(&best) {
            true => face,
            false => best,
        };
        match self {
            Self::Boxes(slabs) => slabs.shallow_faces(offset, slop).reduce(better),
            Self::Outlines(envelope) => envelope.shallow_faces(offset, slop).reduce(better),
        }
    }

    pub fn course(
        &self,
        path: (Vec2, Vec2),
        span: f64,
        [slop, creep]: [f64; 2],
        by_bounds: bool,
    ) -> Course {
        match self {
            Self::Boxes(slabs) => slabs.course(path, span, slop, || creep, by_bounds),
            Self::Outlines(envelope) => match envelope.hit(path, span, (1.0, slop), creep) {
                Some((time, face)) => Course::Hit(Crossing { time, face }),
                None => Course::Near,
            },
        }
    }
}

fn readiness(kind: BodyKind) -> u8 {
    match kind {
        BodyKind::Dynamic => 2,
        BodyKind::Character => 1,
        BodyKind::Kinematic | BodyKind::Static => 0,
    }
}

impl Engine {
    #[inline(always)]
    pub(super) fn actors_of(&self, pair: &Pair) -> [&Actor; 2] {
        [&self.actors[pair.a as usize], &self.actors[pair.b as usize]]
    }

    /// B's centre seen from A's at `time`, and how fast that changes.
    #[inline(always)]
    pub(super) fn path(&self, pair: &Pair, time: f64) -> (Vec2, Vec2) {
        let [a, b] = self.actors_of(pair);
        match self.is_foreseen(pair, time) {
            true => (b.at(a.foreseen) - a.at(time), -a.velocity),
            false => (b.at(time) - a.at(time), b.velocity - a.velocity),
        }
    }

    pub(super) fn cores(&self, pair: &Pair, time: f64) -> [Core; 2] {
        let ahead = self.actors[pair.a as usize].foreseen;
        let later = if self.is_foreseen(pair, time) {
            ahead
        } else {
            time
        };
        [self.core_at(pair.a, time), self.core_at(pair.b, later)]
    }

    /// Whether the pair is in a crowd, where contacts are foreseen and solved only roughly.
    #[inline(always)]
    pub(super) fn is_soft(&self, pair: &Pair) -> bool {
        let [a, b] = self.actors_of(pair);
        a.crowded | b.crowded != 0
    }

    /// Whether a hair's gap between the two is foreseen. Left to close as an impact, each would
    /// knock another open, without end.
    #[inline]
    pub(super) fn is_shaken(&self, pair: &Pair) -> bool {
        let [a, b] = self.actors_of(pair);
        a.shaken | b.shaken != 0 && !pair.is_bouncy && !self.is_untangling
    }

    /// The overlap that the pair may have in a crowd.
    #[inline(always)]
    pub(super) fn crowd_slop(&self, pair: &Pair) -> f64 {
        let share = if self.actors[pair.b as usize].is_dynamic() {
            SLOP
        } else {
            0.0
        };
        share * pair.thickness()
    }

    #[inline(always)]
    pub(super) fn slop(&self, pair: &Pair) -> f64 {
        if self.is_soft(pair) {
            self.crowd_slop(pair)
        } else {
            0.0
        }
    }

    /// How much deeper a pair may go that is too deep already: the noise of the arithmetic.
    #[inline(always)]
    pub(super) fn creep(&self, pair: &Pair, rate: Vec2) -> f64 {
        pair.creep() + 16.0 * f64::EPSILON * self.dt * rate.taxicab() + self.tiny
    }

    pub(super) fn outline(&self, index: u32) -> &Outline {
        match self.actors[index as usize].is_outlined {
            true => &self.outlines[index as usize],
            false => &Outline::Full,
        }
    }

    /// They do not hold for a pair that spins, and only bound one with an outline.
    #[inline(always)]
    pub(super) fn slabs(&self, pair: &Pair) -> Slabs {
        let [a, b] = self.actors_of(pair);
        let axes = if !pair.is_plain && pair.by_bounds {
            [Vec2::X; 2]
        } else {
            [a.axis, b.axis]
        };
        Slabs::new(&pair.widths, axes)
    }

    pub(super) fn skin(&self, [a, b]: [&Actor; 2]) -> Skin {
        let own = |actor: &Actor| match actor.kind {
            BodyKind::Character => Skin::of_mover(actor.half * 2.0),
            _ => 0.0,
        };
        let least =
            (Skin::OF_DYNAMIC * a.size().at_most(b.size())).at_least(own(a).at_least(own(b)));
        Skin {
            epsilon: self.epsilon,
            least: least.at_least(self.tiny),
        }
    }

    pub(super) fn core_at(&self, index: u32, time: f64) -> Core {
        let frame = self.actors[index as usize].frame_at(time);
        Core::in_frame(self.outline(index), frame.half, frame.axis)
    }

    pub(super) fn envelope(&self, pair: &Pair, cores: [&Core; 2], time: f64) -> Envelope {
        let [a, b] = self.actors_of(pair);
        let magnitudes = a.at(time).abs() + a.reach + b.at(time).abs() + b.reach;
        Envelope::new(cores, magnitudes, self.skin([a, b]))
    }

    /// An envelope is large, so the caller gives it room.
    #[inline(always)]
    pub(super) fn form<'a>(
        &self,
        pair: &Pair,
        time: f64,
        room: &'a mut Option<Envelope>,
    ) -> Form<'a> {
        let [a, b] = self.actors_of(pair);
        if pair.is_plain || pair.by_bounds || !(pair.turns | a.is_outlined | b.is_outlined) {
            return Form::Boxes(self.slabs(pair));
        }
        Form::Outlines(self.build_envelope(pair, time, room))
    }

    #[inline(never)]
    fn build_envelope<'a>(
        &self,
        pair: &Pair,
        time: f64,
        room: &'a mut Option<Envelope>,
    ) -> &'a Envelope {
        let [a, b] = self.cores(pair, time);
        room.insert(self.envelope(pair, [&a, &b], time))
    }

    #[inline(always)]
    pub(super) fn nearest(&self, pair: &Pair, time: f64) -> Nearest {
        self.form(pair, time, &mut None)
            .nearest(self.path(pair, time).0)
    }

    /// How far the two overlap along any `normal`.
    pub(super) fn depth_along(&self, pair: &Pair, normal: Vec2, time: f64) -> f64 {
        let [a, b] = self.cores(pair, time);
        let reach = a.support(normal) + b.support(-normal) + a.radius + b.radius;
        reach - normal.dot(self.path(pair, time).0)
    }

    /// Whether a face blocks, although either body may be one-way.
    pub(super) fn blocks(&self, pair: &Pair, face: &Nearest, time: f64) -> bool {
        let [a, b] = self.actors_of(pair);
        let outward = |actor: &Actor| Some(actor.one_way?.outward(actor.frame_at(time).axis));
        outward(a).is_none_or(|outward| face.blocks_one_way(-outward, self.crowd_slop(pair)))
            && outward(b).is_none_or(|outward| face.blocks_one_way(outward, self.crowd_slop(pair)))
    }

    /// Sets all that a pair takes from its two bodies.
    pub(super) fn describe(&mut self, id: u32, bodies: [u32; 2], time: f64) {
        self.classify(id, bodies);
        let pair = &self.pairs[id as usize];
        let actors @ [a, _] = self.actors_of(pair);
        let (mut frames, skin) = (
            actors.map(|it| Rect::from(it.frame_at(time))),
            self.skin(actors),
        );
        // Slabs lie about the centre. A hull's bounds do not, so it keeps its own faces.
        let is_hull = |index| matches!(self.outline(index), Outline::Hull(_));
        let mut by_bounds = self.stops_at_bounds()
            && pair.role == Role::Blocks
            && a.is_dynamic()
            && !(pair.turns || is_hull(pair.a) || is_hull(pair.b));
        if by_bounds {
            let bounds = [pair.a, pair.b].map(|index| self.bounds_at(index, time).into());
            let face = Faces::new(bounds[0], bounds[1], skin).nearest(Vec2::ZERO);
            by_bounds = face.depth <= TOUCH * face.skin + self.crowd_slop(pair);
            frames = if by_bounds { bounds } else { frames };
        }
        let pair = &mut self.pairs[id as usize];
        (pair.by_bounds, pair.widths) = (
            by_bounds,
            Widths::new(&Faces::new(frames[0], frames[1], skin)),
        );
    }

    /// Sets what does not depend on where the two are.
    #[inline]
    pub(super) fn classify(&mut self, id: u32, mut bodies: [u32; 2]) {
        let kind = |k: usize| self.actors[bodies[k] as usize].kind;
        if readiness(kind(0)) < readiness(kind(1)) {
            bodies.reverse();
        }
        let [a, b] = bodies.map(|index| &self.actors[index as usize]);
        let pair = &mut self.pairs[id as usize];
        if pair.a != bodies[0] {
            pair.normal = -pair.normal;
        }
        [pair.a, pair.b] = bodies;
        pair.role = match (a.is_sensor || b.is_sensor, readiness(a.kind)) {
            (true, _) => Role::Senses,
            (false, 0) => Role::Passes,
            (false, _) => Role::Blocks,
        };
        let is_special = |actor: &Actor| {
            actor.turns
                || actor.is_outlined
                || actor.one_way.is_some()
                || actor.kind == BodyKind::Character
        };
        pair.is_plain = !(is_special(a)
            || is_special(b)
            || pair.is_locked
            || self.detection == Detection::Swept);
        (pair.thickness, pair.size) = (
            a.thickness.at_most(b.thickness) as f32,
            a.size().at_most(b.size()) as f32,
        );
        (pair.turns, pair.spins) = (a.turns || b.turns, a.omega != 0.0 || b.omega != 0.0);
        pair.is_bouncy = a.restitution.at_least(b.restitution) > 0.0;
        // A character has made its move already, so its standing still would be a false brake.
        pair.friction = match b.kind {
            BodyKind::Character => 0.0,
            _ => a.friction.at_least(b.friction),
        };
    }

    fn bounds_at(&self, index: u32, time: f64) -> Obb {
        Obb {
            center: self.actors[index as usize].at(time),
            half: self.core_at(index, time).bounds().max,
            axis: Vec2::X,
        }
    }

    pub(super) fn add_pair(&mut self, bodies: [u32; 2], time: f64) -> u32 {
        let id = self.links.join(bodies);
        let pair = Pair {
            due: NONE,
            a: bodies[0],
            ..Pair::default()
        };
        match self.pairs.get_mut(id as usize) {
            Some(slot) => *slot = pair,
            None => self.pairs.push(pair),
        }
        self.describe(id, bodies, time);
        id
    }

    /// Makes a pair leave along `normal`, or with none frees it.
    pub(super) fn lock(&mut self, id: u32, normal: Option<Vec2>, time: f64) {
        let pair = &mut self.pairs[id as usize];
        pair.is_locked = normal.is_some();
        pair.is_crushed &= pair.is_locked;
        pair.normal = normal.unwrap_or(pair.normal);
        let bodies = [pair.a, pair.b];
        self.describe(id, bodies, time);
    }
}
