//! Plans how a move shoves dynamic bodies aside.
//!
//! Each body of the row begins to move at some share of the move. They are taken in that order, and
//! all stop at the share at which one meets something immovable, or the row has grown too heavy.

use alloc::vec::Vec;

use super::nearby::{Lists, Nearby};
use super::options::Rules;
use super::{Respond, Response};
use crate::bodies::{Bodies, BodyKind};
use crate::math::{Bound, Scalar, Vec2};
use crate::ordered::Ordered;
use crate::shape::{Aabb, Rect};

#[derive(Clone, Copy, Debug)]
pub(super) struct Pushed {
    pub index: u32,
    /// The share of the move at which it begins to move, and how far it would go in the whole.
    pub start: f64,
    way: Vec2,
    /// Set if the moving body itself pushes it: the normal towards it.
    pub normal: Option<Vec2>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Row<T> {
    /// The moving body, and then the others in the order in which they begin to move.
    pub members: Vec<Pushed>,
    /// Where those that move end.
    pub shoved: Vec<(u32, Rect<T>)>,
    /// Whether they go all the way.
    pub is_free: bool,
}

impl<T: Scalar> Row<T> {
    pub fn plan(
        &mut self,
        bodies: &Bodies<T>,
        (index, way): (u32, Vec2),
        rules: &Rules,
        respond: Respond<'_>,
        lists: &mut Lists,
    ) {
        self.members.clear();
        self.members.push(Pushed {
            index,
            start: 0.0,
            way: rules.sideways(way),
            normal: None,
        });
        let still = Rules { dt: 0.0, ..*rules };
        let for_others = Rules {
            drop_through: false,
            ..still
        };
        let (mut end, mut mass, mut done) = (1f64, 0.0, 0);
        while let Some(&member) = self.members.get(done).filter(|it| it.start < end) {
            mass += if done == 0 {
                0.0
            } else {
                bodies.get(member.index).mass.to_f64()
            };
            if mass > rules.push_mass {
                end = member.start;
                break;
            }
            let own = (member.index, bodies.shape(member.index));
            let mut nearby = match done {
                0 => Nearby::new(bodies, own, &still, respond, lists),
                _ => Nearby::new(bodies, own, &for_others, None, lists).with_dynamic_skin(),
            };
            end = end.at_most(self.follow(&mut nearby, done));
            done += 1;
            self.members[done..].order_by(|p, q| p.start.total_cmp(&q.start));
        }
        self.members.truncate(done.max(1));
        let ends = self.members[1..].iter().map(|it| {
            let shape = bodies.displaced(it.index, it.way * (end - it.start).at_least(0.0));
            shape.map(|shape| (it.index, shape))
        });
        self.shoved.extend(ends.flatten());
        self.is_free = end == 1.0;
    }

    /// Lists what one member runs into, and returns the share at which it has to stop.
    fn follow(&mut self, nearby: &mut Nearby<'_, T>, at: usize) -> f64 {
        let (rules, Pushed { start, mut way, .. }) = (nearby.rules, self.members[at]);
        let level = rules.sideways(way);
        // On a slope it goes up along that.
        if let (reached, Some((_, hit))) = nearby.probe(Vec2::ZERO, 0.0, way)
            && rules.is_ground(hit.face.normal)
        {
            let rise = -(level - reached).dot(hit.face.normal) / rules.up.dot(hit.face.normal);
            // Aimed right at the slope, it could meet that a rounding too soon.
            let is_on = reached.largest() <= nearby.foothold();
            way = level + rules.up * (rise + if is_on { 0.0 } else { nearby.foothold() });
        }
        self.members[at].way = way;
        nearby.cover(Aabb::point(Vec2::ZERO).stretched(way));
        let mut end = 1f64;
        for (obstacle, barrier) in nearby.barriers() {
            let hit = barrier.hit(Vec2::ZERO, way, way.taxicab());
            let Some(hit) = hit.filter(|hit| obstacle.blocks(&hit.face)) else {
                continue;
            };
            let (index, normal, start) = (obstacle.index, hit.face.normal, start + hit.time);
            let is_loose = nearby.bodies.get(index).kind == BodyKind::Dynamic
                && obstacle.response == Response::Slide
                && !rules.is_ground(normal);
            match self.members.iter().position(|it| it.index == index) {
                Some(known) if known > at => {
                    self.members[known].start = self.members[known].start.at_most(start)
                }
                Some(_) => {}
                None if is_loose => self.members.push(Pushed {
                    index,
                    start,
                    way: if rules.up == Vec2::ZERO {
                        normal * normal.dot(way)
                    } else {
                        level
                    },
                    normal: (at == 0).then_some(normal),
                }),
                // The moving body itself walks up a slope.
                None if at == 0 && rules.is_ground(normal) => {}
                None => end = end.at_most(start),
            }
        }
        end
    }
}
