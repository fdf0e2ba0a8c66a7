//! Getting out of solids at the start of a move, without crossing one.

use alloc::vec::Vec;

use super::barrier::Barrier;
use super::nearby::{Nearby, Obstacle};
use super::walkers::{Intruder, Walker};
use crate::bodies::{BodyKind, Handle, widen_shape};
use crate::math::{Bound, Scalar, Vec2};
use crate::ordered::Ordered;
use crate::pair::faces::{Nearest, TOUCH};
use crate::response::planes::WEDGE;
use crate::shape::{Aabb, Shape};

/// With more solids than this between the body and open space, the search gives up.
const MAX_SOLIDS: usize = 16_384;
/// How much wider each search is than the last.
const WIDENING: f64 = 1.5;

pub(super) enum Escape {
    /// By this offset, which is usually zero.
    Free(Vec2),
    /// It has no last free pose, and the search gave up.
    Lost,
    /// Every way out crosses a solid.
    Trapped,
}

/// A solid that the body is inside now and was outside of, with the faces that it was outside of.
struct Entered {
    index: u32,
    normals: [Vec2; 2],
    /// How far back it has to go across one of them, at the least.
    retreat: f64,
    skin: f64,
}

fn is_deep(face: &Nearest) -> bool {
    face.depth > TOUCH * face.skin
}

impl<T: Scalar> Nearby<'_, T> {
    /// Leaves in `intruders` the solids that have come into the body.
    #[inline]
    pub fn escape(&mut self, walker: Option<&Walker<T>>, intruders: &mut Vec<Intruder>) -> Escape {
        let has_grown = || {
            let growth = |it: &Walker<T>| self.shape.size() - widen_shape(it.free).size();
            walker.is_some_and(|it| growth(it).largest() > self.tie())
        };
        let counts = |it: &Obstacle| it.is_solid() && (it.one_way.is_none() || has_grown());
        let faces = self.barriers().filter(|it| counts(it.0));
        let faces = faces.map(|(it, barrier)| barrier.nearest(it.relative(Vec2::ZERO, 0.0)));
        match faces
            .filter(is_deep)
            .map(|face| face.depth)
            .reduce(f64::at_least)
        {
            Some(depth) => self.find_way_out(depth, walker, has_grown(), intruders),
            None => Escape::Free(Vec2::ZERO),
        }
    }

    #[cold]
    fn find_way_out(
        &mut self,
        depth: f64,
        walker: Option<&Walker<T>>,
        has_grown: bool,
        intruders: &mut Vec<Intruder>,
    ) -> Escape {
        let inside: Vec<_> = (self.barriers())
            .map(|(it, barrier)| (*it, barrier.nearest(it.relative(Vec2::ZERO, 0.0))))
            .filter(|(it, face)| {
                it.is_solid() && is_deep(face) && (it.one_way.is_none() || has_grown)
            })
            .collect();
        let Some(walker) =
            walker.filter(|it| it.clear_of > 0 || it.free != self.bodies.shape(self.index))
        else {
            return self
                .nearest_free(depth, None)
                .map_or(Escape::Lost, Escape::Free);
        };
        let (mut entered, mut reach) = (Vec::new(), self.size);
        for (obstacle, face) in inside {
            match self.entered(&obstacle, face, walker, intruders) {
                Some(it) => entered.push(it),
                // A solid that was put on top of it can be left on any side.
                None if obstacle.one_way.is_none() => {
                    reach = reach.at_least(
                        self.size + widen_shape(self.stored(obstacle.index)).size().length(),
                    );
                }
                None => {}
            }
        }
        if entered.is_empty() && reach == self.size {
            return Escape::Free(Vec2::ZERO);
        }
        let retreat = entered
            .iter()
            .fold(0f64, |most, it| most.at_least(it.retreat));
        let is_closing =
            |it: &Intruder| it.against.is_some() && self.is_moving_platform(it.body.index);
        // A wedge that was too narrow to throw it does not let it jump out either.
        let reach = match intruders.iter().any(is_closing) && retreat > 0.0 {
            true => reach.at_most(retreat * WEDGE).at_least(retreat * WIDENING),
            false => reach.at_least(retreat * WIDENING),
        };
        match self.nearest_free(depth.at_most(reach / WIDENING), Some((&entered, reach))) {
            Some(offset) => Escape::Free(offset),
            None => Escape::Trapped,
        }
    }

    fn entered(
        &mut self,
        obstacle: &Obstacle,
        face: Nearest,
        walker: &Walker<T>,
        intruders: &mut Vec<Intruder>,
    ) -> Option<Entered> {
        let (index, body) = (obstacle.index, self.bodies.handle(obstacle.index));
        let (shape, skin) = (widen_shape(self.stored(index)), TOUCH * face.skin);
        let mut intruder = walker.intruders.iter().find(|it| it.body == body).copied();
        if intruder.is_none() {
            let before = self.obstacle(widen_shape(walker.free), (index, shape), obstacle.response);
            let mut normals = Vec::new();
            before
                .barrier(&self.lists.outlined)
                .shallow_faces(Vec2::ZERO, &mut |face| {
                    normals.extend(before.blocks(&face).then_some(face.normal));
                });
            if let [first, .., last] | [first @ last] = normals[..] {
                let (normals, retreat) = ([first, last], 0.0);
                return Some(Entered {
                    index,
                    normals,
                    retreat,
                    skin,
                });
            }
            let was_outside =
                self.bodies.order[index as usize] < walker.clear_of && obstacle.one_way.is_none();
            intruder = was_outside.then_some(Intruder {
                body,
                normal: face.normal,
                against: None,
            });
        }
        let intruder = intruder?;
        intruders.push(intruder);
        let (own, other) = (self.core(self.index, self.shape), self.core(index, shape));
        let normal = intruder.normal;
        let depth = own.support(normal) + other.support(-normal) + own.radius + other.radius
            - normal.dot(shape.center() - self.shape.center());
        // What is being crushed does not slip out sideways.
        let is_press = intruder.against.is_some() || self.is_moving_platform(index);
        Some(Entered {
            index,
            normals: [normal; 2],
            retreat: if is_press { depth } else { 0.0 },
            skin,
        })
    }

    fn is_moving_platform(&self, index: u32) -> bool {
        let body = self.bodies.get(index);
        body.kind == BodyKind::Kinematic && (body.velocity != Vec2::ZERO || body.omega != T::ZERO)
    }

    /// For a body that is trapped: the platform that has come into it, and what is on the far side.
    pub fn press(&mut self, intruders: &mut [Intruder]) -> Option<[Handle; 2]> {
        self.cover(Aabb::point(Vec2::ZERO));
        let is_press =
            |it: &&mut Intruder| it.against.is_some() || self.is_moving_platform(it.body.index);
        let press =
            (intruders.iter_mut().filter(is_press)).min_by_key(|it| it.against.is_none())?;
        let opposing = self.barriers().filter_map(|(it, barrier)| {
            let face = barrier.nearest(it.relative(Vec2::ZERO, 0.0));
            let opposition = -face.normal.dot(press.normal);
            (it.is_solid() && it.index != press.body.index).then_some((
                opposition > 0.0,
                face.depth,
                it.index,
            ))
        });
        let nearest = opposing
            .max_by(|p, q| p.0.cmp(&q.0).then(p.1.total_cmp(&q.1)))
            .map(|it| self.bodies.handle(it.2));
        press.against = press
            .against
            .filter(|&it| self.bodies.index(it).is_ok())
            .or(nearest);
        Some([press.body, press.against?])
    }

    /// The obstacles that a free position is outside of, with the body's start as each sees it.
    fn walls<'s>(
        &'s self,
        entered: Option<&'s [Entered]>,
    ) -> impl Iterator<Item = (Barrier<'s>, Vec2)> {
        self.barriers().filter_map(move |(it, barrier)| {
            let at = it.relative(Vec2::ZERO, 0.0);
            let is_wall = match (it.one_way, entered) {
                (None, _) => it.is_solid(),
                (Some(_), None) => false,
                (Some(_), Some(entered)) => {
                    it.blocks(&barrier.nearest(at))
                        || entered.iter().any(|own| own.index == it.index)
                }
            };
            is_wall.then_some((barrier, at))
        })
    }

    fn crosses_nothing(&self, offset: Vec2, entered: &[Entered]) -> bool {
        let backs_out = |it: &Entered| {
            it.normals
                .iter()
                .any(|n| n.dot(offset) + it.retreat <= it.skin)
        };
        let is_crossed = |(it, barrier): (&Obstacle, Barrier<'_>)| {
            let at = it.relative(Vec2::ZERO, 0.0);
            let hit = barrier
                .hit(at, offset, offset.taxicab())
                .filter(|hit| it.blocks(&hit.face));
            let goes_in =
                |hit: crate::pair::faces::Hit| hit.speed * (1.0 - hit.time) > TOUCH * hit.face.skin;
            !is_deep(&barrier.nearest(at)) && hit.is_some_and(goes_in)
        };
        entered.iter().all(backs_out) && !self.barriers().any(is_crossed)
    }

    /// The shortest move to a position that is inside no solid. With a `past`, it crosses nothing
    /// and is no longer than the reach given there.
    ///
    /// That position lies on the line of some face. The search looks along every line within a
    /// radius, and widens until what it finds is within the radius too.
    fn nearest_free(&mut self, mut radius: f64, past: Option<(&[Entered], f64)>) -> Option<Vec2> {
        let (entered, reach) = (past.map(|it| it.0), past.map_or(f64::INFINITY, |it| it.1));
        let (mut lines, mut blocked) = (Vec::new(), Vec::new());
        while radius < reach {
            radius = (radius * WIDENING).at_most(reach);
            self.cover(Aabb::point(Vec2::ZERO).grown(radius));
            if self.lists.obstacles.len() > MAX_SOLIDS {
                return None;
            }
            lines.clear();
            for (barrier, at) in self.walls(entered) {
                barrier.lines(at, &mut |distance, out| lines.push((distance, out)));
            }
            // Of equally short ways out, the one that goes most towards +y, then +x, comes first.
            let key = |&(distance, out): &(f64, Vec2)| [distance.abs(), -out.y, -out.x, distance];
            lines.order_by(|p, q| {
                key(p)
                    .partial_cmp(&key(q))
                    .unwrap_or(core::cmp::Ordering::Equal)
            });
            lines.dedup();
            let mut best: Option<Vec2> = None;
            for &(distance, out) in &lines {
                let shortest = best.map_or(radius, Vec2::length);
                if distance.abs() >= shortest {
                    break;
                }
                let (foot, along) = (out * distance, out.perp());
                blocked.clear();
                let spans = self
                    .walls(entered)
                    .map(|(it, at)| it.span(at + foot, along, 2.0 * radius));
                blocked.extend(spans.flatten());
                let mut free = free_points(&mut blocked)
                    .into_iter()
                    .map(|end| foot + along * end);
                let is_legal =
                    |it: Vec2| entered.is_none_or(|entered| self.crosses_nothing(it, entered));
                best = free
                    .find(|&it| it.length() < shortest && is_legal(it))
                    .or(best);
            }
            if best.is_some() {
                return best;
            }
        }
        None
    }
}

/// The free points of a line that are nearest to its foot on either side, the nearer first.
fn free_points(blocked: &mut [[f64; 3]]) -> [f64; 2] {
    blocked.order_by(|p, q| p[0].total_cmp(&q[0]));
    // The run of overlapping intervals that covers the foot, if any does.
    let mut run = [f64::NEG_INFINITY; 2];
    for &[low, high, skin] in blocked.iter() {
        if low + skin < run[1] {
            run[1] = run[1].at_least(high);
        } else if low + skin < 0.0 {
            run = [low, high];
        }
    }
    match run {
        [_, high] if high <= 0.0 => [0.0; 2],
        [low, high] if -low < high => [low, high],
        [low, high] => [high, low],
    }
}
