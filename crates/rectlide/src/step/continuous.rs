//! Detection by time of impact: predict each body's impacts, and handle them in order of time.
//!
//! Whenever a body's path changes, its impacts are predicted again. So no pair can get past an
//! impact that has not been handled, and a body that cannot be handled is stopped.

use core::cmp::Ordering;

use super::actor::{Actor, blocks};
use super::{Detection, Stage};
use crate::bodies::BodyKind;
use crate::math::{Scalar, Vec2};
use crate::pair::faces::{Faces, Nearest};
use crate::pair::{Motion, Policy, Sweep, SweepOptions, Touch, sweep};
use crate::shape::{Aabb, Rect};

/// A fast body looks this many of its sizes ahead, so that its bounds do not cover the scene.
const SIZES_AHEAD: f64 = 4.0;
/// But it looks ahead at most this many times in a step.
const MAX_LOOKS: f64 = 16.0;

/// A predicted impact; or, if both actors are the same, the time to look further ahead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Due {
    time: f64,
    pair: [usize; 2],
    versions: [u32; 2],
    /// Missing if only the time up to which the pair is safe is known.
    face: Option<Nearest>,
    at_corner: bool,
}

impl Ord for Due {
    /// The earliest is the greatest.
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |due: &Self| (due.at_corner, due.pair, due.versions);
        other
            .time
            .total_cmp(&self.time)
            .then(key(other).cmp(&key(self)))
    }
}

impl PartialOrd for Due {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Due {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Due {}

/// A fraction of the time looked at, the face, and whether it is hit at a corner.
type Prediction = (f64, Option<Nearest>, bool);

impl<T: Scalar> Stage<'_, T> {
    pub(super) fn run_by_impacts(&mut self) {
        self.report.substeps = 1;
        self.resolve_islands(0.0);
        for actor in 0..self.buffers.actors.len() {
            if self.buffers.actors[actor].moves() {
                self.mark_changed(actor);
            }
        }
        self.predict_changed(0.0);
        while let Some(due) = self.buffers.queue.pop() {
            if due.pair.map(|actor| self.buffers.actors[actor].version) == due.versions {
                self.handle(&due);
                self.predict_changed(due.time);
            }
        }
    }

    fn predict_changed(&mut self, time: f64) {
        for at in 0..self.buffers.changed.len() {
            let a = self.buffers.changed[at];
            let actor = &mut self.buffers.actors[a];
            let ahead =
                (SIZES_AHEAD * actor.size() / actor.velocity.largest()).max(self.dt / MAX_LOOKS);
            let limited = self.options.detection == Detection::Continuous && actor.moves();
            actor.horizon = if limited {
                (time + ahead).min(self.dt)
            } else {
                self.dt
            };
            actor.version += 1;
            actor.pending = false;
            let horizon = actor.horizon;
            if horizon < self.dt {
                self.schedule([a, a], horizon, None, false);
            }
            let bounds = self.stretch(a, time, horizon - time);
            self.find_near(a, &bounds);
            for at in 0..self.buffers.found.len() {
                let b = self.buffers.found[at] as usize;
                // The other will see to the pair when its own turn comes.
                if self.buffers.actors[b].pending {
                    continue;
                }
                let span = (horizon.min(self.buffers.actors[b].horizon) - time).max(0.0);
                if let Some((share, face, at_corner)) = self.predict([a, b], time, span) {
                    self.schedule([a, b], time + span * share, face, at_corner);
                }
            }
        }
        self.buffers.changed.clear();
    }

    fn schedule(&mut self, pair: [usize; 2], time: f64, face: Option<Nearest>, at_corner: bool) {
        let versions = pair.map(|actor| self.buffers.actors[actor].version);
        self.buffers.queue.push(Due {
            time,
            pair,
            versions,
            face,
            at_corner,
        });
    }

    fn predict(&self, [a, b]: [usize; 2], time: f64, span: f64) -> Option<Prediction> {
        let pair = [&self.buffers.actors[a], &self.buffers.actors[b]];
        let senses = self.is_sensor(a) || self.is_sensor(b);
        if !senses && pair.iter().all(|actor| actor.kind != BodyKind::Dynamic) {
            return None;
        }
        let poses = pair.map(|actor| actor.pose(time));
        let skin = self.skin(pair[0], pair[1]);
        let way = (pair[0].velocity - pair[1].velocity) * span;
        let mut by_bounds = None;
        if self.options.detection == Detection::Swept && !senses {
            let turning = |k: usize| Motion {
                translation: Vec2::ZERO,
                ..pair[k].motion(span)
            };
            let [p, q]: [Aabb; 2] = [0, 1].map(|k| turning(k).bounds(poses[k]));
            by_bounds = bounds_impact(&Faces::new(p.into(), q.into(), skin), way);
        }
        let found = by_bounds.or_else(|| {
            let faces = Faces::new(poses[0], poses[1], skin);
            if pair.iter().any(|actor| actor.omega != 0.0) {
                return turning_impact(pair, poses, &faces, span);
            }
            let moved = span * (pair[0].velocity.taxicab() + pair[1].velocity.taxicab());
            let hit = faces.hit(Vec2::ZERO, way, moved)?;
            // What the solver leaves unsolved sinks by less than the skin, and is no impact.
            let sinks = hit.speed + hit.face.depth.min(0.0) > hit.face.skin;
            sinks.then_some((hit.time, Some(hit.face), hit.at_corner))
        });
        found.filter(|(_, face, _)| senses || face.is_none_or(|face| blocks(pair, poses, &face)))
    }

    fn handle(&mut self, due: &Due) {
        let ([a, b], time) = (due.pair, due.time);
        if a == b {
            return self.mark_changed(a);
        }
        if due.face.is_some() {
            self.note_impact(due.pair, time);
        }
        if self.is_sensor(a) || self.is_sensor(b) {
            return;
        }
        let max_impacts = self.options.max_impacts;
        let neither_yields = due
            .pair
            .iter()
            .all(|&actor| !self.buffers.actors[actor].yields());
        for index in due.pair {
            let actor = &mut self.buffers.actors[index];
            if actor.kind != BodyKind::Dynamic || (actor.is_held() && !neither_yields) {
                continue;
            }
            actor.impacts = actor.impacts.saturating_add(1);
            if actor.impacts <= max_impacts {
                actor.release(time);
            } else if actor.moves() || !actor.is_held() {
                actor.hold(time, Vec2::ZERO);
            } else {
                continue;
            }
            self.mark_changed(index);
        }
        let Some(face) = due.face else { return };
        let (pair, face) = match self.buffers.actors[a].yields()
            || self.buffers.actors[b].kind != BodyKind::Dynamic
        {
            true => ([a, b], face),
            false => (
                [b, a],
                Nearest {
                    normal: -face.normal,
                    ..face
                },
            ),
        };
        if self.buffers.actors[pair[0]].yields() {
            self.resolve_impact(pair, &face, due);
        } else if self.buffers.changed.is_empty() {
            self.note_crush(pair[0], pair[1], face.normal, time);
        }
    }

    fn resolve_impact(&mut self, pair: [usize; 2], face: &Nearest, due: &Due) {
        self.gather(&pair, due.time);
        self.aim_velocities(due.time);
        let (actors, constraints) = (&self.buffers.actors, &mut self.buffers.solver.constraints);
        // A corner may be buried in a seam. Once the faces around are resolved, that will show.
        if !(due.at_corner
            && constraints
                .iter()
                .any(|constraint| constraint.is_broken(actors)))
        {
            constraints.retain(|c| [c.a, c.b] != pair && [c.b, c.a] != pair);
            self.constrain(pair, face);
        }
        self.resolve_velocities(due.time);
    }
}

/// When the bounds of one's whole way reach the other's bounds, unless they overlap already.
fn bounds_impact(bounds: &Faces, way: Vec2) -> Option<Prediction> {
    let mut last: Option<(f64, Nearest)> = None;
    for slab in bounds.slabs() {
        let normal = if slab.middle > 0.0 {
            slab.axis
        } else {
            -slab.axis
        };
        let (gap, speed, skin) = (slab.middle.abs() - slab.radius, normal.dot(way), slab.skin);
        if gap < -skin {
            continue;
        }
        if speed <= gap.max(0.0) + skin {
            return None;
        }
        let time = gap.max(0.0) / speed;
        if last.is_none_or(|(latest, _)| time > latest) {
            last = Some((
                time,
                Nearest {
                    normal,
                    depth: 0.0,
                    skin,
                },
            ));
        }
    }
    let at_corner = bounds.contact(Vec2::ZERO).is_none();
    last.map(|(time, face)| (time, Some(face), time == 0.0 && at_corner))
}

fn turning_impact(
    pair: [&Actor; 2],
    poses: [Rect; 2],
    faces: &Faces,
    span: f64,
) -> Option<Prediction> {
    let now = faces.nearest(Vec2::ZERO);
    // Only going deeper than they are is an impact.
    let policy = Policy {
        absolute: now.depth.max(0.0) + now.skin,
        ..Policy::new(Touch::Exclude)
    };
    let options = SweepOptions::default().with_policy(policy);
    match sweep(
        &poses[0],
        &pair[0].motion(span),
        &poses[1],
        &pair[1].motion(span),
        &options,
    ) {
        Sweep::Miss => None,
        Sweep::Unresolved { safe_time } => Some((safe_time, None, false)),
        Sweep::Hit(hit) => Some((
            hit.time,
            Some(Nearest {
                normal: hit.normal,
                ..now
            }),
            false,
        )),
    }
}
