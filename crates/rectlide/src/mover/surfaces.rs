//! What a body touches, and which of that is its ground, its wall and its ceiling.

use alloc::vec::Vec;

use super::barrier::Barrier;
use super::nearby::{Nearby, Obstacle};
use super::options::{Rules, Side};
use super::{Move, Surface, Touching};
use crate::bodies::widen_shape;
use crate::math::{Lanes, Scalar, Vec2, narrow};
use crate::pair::envelope::meeting;
use crate::pair::faces::Nearest;
use crate::shape::{Aabb, Obb, Rect, Shape};

/// A face that the body has run into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub index: u32,
    pub normal: Vec2,
    pub travel: Vec2,
    pub is_ground: bool,
}

/// A face that the body touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touched {
    pub index: u32,
    pub normal: Vec2,
    pub travel: Vec2,
    pub side: Side,
    pub length: f64,
    /// The body's position as that obstacle sees it.
    pub relative: Vec2,
    pub has_blocked: bool,
    pub is_round: bool,
}

/// The length that two boxes share along `normal`. B's centre is at `offset` from A's.
#[inline(always)]
fn shared_length([a, b]: [Obb; 2], offset: Vec2, normal: Vec2, skin: f64) -> f64 {
    let half_front = |obb: Obb| {
        let tilts = normal.seen_from(obb.axis).abs();
        match (
            tilts.y * obb.half.y <= skin && tilts.x > tilts.y,
            tilts.x * obb.half.x <= skin,
        ) {
            (true, _) => obb.half.y,
            (_, true) => obb.half.x,
            _ => 0.0,
        }
    };
    common_length([half_front(a), half_front(b)], normal.cross(offset))
}

/// The length that two stretches of a line share, from their half lengths and the way between their middles.
#[inline(always)]
pub(super) fn common_length([p, q]: [f64; 2], apart: f64) -> f64 {
    (p + q - apart.abs()).lesser(2.0 * p.lesser(q)).greater(0.0)
}

/// Of the touched faces on one side, the one that matters most. `tie` is a length that is no more
/// than rounding. Of equals, a platform that carries wins, and then the first inserted.
#[inline(always)]
pub(super) fn chief(touched: &[Touched], side: Side, tie: f64) -> Option<&Touched> {
    let is_better = |it: &Touched, best: &Touched| {
        let rest = |it: &Touched| (!it.is_round, it.travel != Vec2::ZERO);
        if side == Side::Wall && it.has_blocked != best.has_blocked {
            it.has_blocked
        } else if (it.length - best.length).abs() > tie {
            it.length > best.length
        } else {
            rest(it) > rest(best)
        }
    };
    let mut best = None;
    for it in touched.iter().filter(|it| it.side == side) {
        if best.is_none_or(|best| is_better(it, best)) {
            best = Some(it);
        }
    }
    best
}

/// Two faces that are too steep to stand on are ground if the body cannot sink between them.
fn find_groove(rules: &Rules, touched: &mut [Touched]) {
    let lean = |it: &Touched| it.normal.cross(rules.up);
    let lowest = |sign: f64| {
        let faces = (0..touched.len()).filter(|&at| lean(&touched[at]) * sign > 0.0);
        faces.min_by(|&p, &q| {
            touched[p]
                .normal
                .dot(rules.up)
                .total_cmp(&touched[q].normal.dot(rules.up))
        })
    };
    let Some((p, q)) = lowest(1.0).zip(lowest(-1.0)) else {
        return;
    };
    let [first, second] = [p, q].map(|at| touched[at].normal);
    // Their sum, weighted so that the sideways parts cancel, has to point down.
    if rules.leans_back(second * lean(&touched[p]) - first * lean(&touched[q])) {
        let flatter = if first.dot(rules.up) <= second.dot(rules.up) {
            p
        } else {
            q
        };
        touched[flatter].side = Side::Ground;
    }
}

impl<T: Scalar> Nearby<'_, T> {
    /// Lists what the body touches, in the order of insertion. A corner counts if it is one of the
    /// `supports` that the body ran into.
    pub fn list_touched(
        &mut self,
        at: Vec2,
        time: f64,
        supports: &[Support],
        touched: &mut Vec<Touched>,
    ) {
        self.cover(Aabb::point(at));
        touched.clear();
        let mut crest = None;
        for (obstacle, barrier) in self.barriers() {
            let at = obstacle.relative(at, time);
            let mut face = barrier.nearest(at);
            if !face.is_touched() {
                continue;
            }
            let support = supports.iter().find(|it| it.index == obstacle.index);
            if barrier.is_corner(at, face.normal) {
                let Some(support) = support else {
                    let own = || self.crest(obstacle, barrier, at);
                    crest = crest.or_else(|| Some((touched.len(), obstacle, own()?)));
                    continue;
                };
                face.normal = support.normal;
            }
            if obstacle.blocks(&face) {
                touched.push(Touched {
                    has_blocked: support.is_some(),
                    is_round: barrier.is_round_at(at),
                    ..self.touched(obstacle, at, face.normal)
                });
            }
        }
        if touched.iter().any(|it| it.side == Side::Ground) {
            return;
        }
        match crest {
            Some((place, obstacle, face)) => {
                let at = obstacle.relative(at, time);
                touched.insert(place, self.touched(obstacle, at, face.normal));
            }
            None if touched.len() > 1 => find_groove(self.rules, touched),
            None => {}
        }
    }

    /// The ground at a corner from which every way down is barred, as the top of a slope is.
    fn crest(&self, obstacle: &Obstacle, barrier: Barrier<'_>, at: Vec2) -> Option<Nearest> {
        let (mut ground, mut is_barred) = (None, true);
        barrier.shallow_faces(at, &mut |face| {
            is_barred &= self.rules.leans_back(face.normal);
            ground = ground.or(self.rules.is_ground(face.normal).then_some(face));
        });
        ground.filter(|face| is_barred && obstacle.blocks(face))
    }

    #[inline(always)]
    fn touched(&self, obstacle: &Obstacle, relative: Vec2, normal: Vec2) -> Touched {
        let (index, frame) = (obstacle.index, obstacle.frame);
        let length = match obstacle.is_outlined() {
            true => self.meeting(index, frame.into(), relative, normal).1,
            false => {
                let own = self.shape.to_obb();
                let offset = frame.center - own.center - relative;
                shared_length([own, frame], offset, normal, self.skin.least)
            }
        };
        Touched {
            index,
            normal,
            travel: obstacle.travel,
            side: self.rules.side(normal),
            length,
            relative,
            has_blocked: false,
            is_round: false,
        }
    }

    /// Where the body meets another, seen from that one's centre, and the length that they share.
    #[inline(never)]
    fn meeting(&self, index: u32, shape: Rect, relative: Vec2, normal: Vec2) -> (Vec2, f64) {
        let (own, other) = (self.core(self.index, self.shape), self.core(index, shape));
        let offset = shape.center() - self.shape.center() - relative;
        let (point, length) = meeting([&own, &other], offset, normal, 2.0 * self.skin.least);
        (point - offset, length)
    }

    /// A difference of lengths that is only rounding.
    #[inline(always)]
    pub fn tie(&self) -> f64 {
        self.skin.thickest(self.shape.scale())
    }

    /// Puts what the body touches into its move.
    pub fn describe(&self, touched: &[Touched], moved: &mut Move<T>) {
        self.list_touching(touched, moved);
        let sides = touched
            .iter()
            .fold(0, |sides, it| sides | 1 << it.side as u8);
        for side in [Side::Ground, Side::Wall, Side::Ceiling] {
            if sides >> side as u8 & 1 == 1 {
                *moved.surface_mut(side) = self.surface(touched, side);
            }
        }
    }

    #[inline(always)]
    pub fn list_touching(&self, touched: &[Touched], moved: &mut Move<T>) {
        for it in touched {
            moved.touching.push(Touching {
                body: self.bodies.handle(it.index),
                normal: narrow(it.normal),
                length: T::from_f64(it.length),
            });
        }
    }

    #[inline(always)]
    pub fn surface(&self, touched: &[Touched], side: Side) -> Option<Surface<T>> {
        let it = match touched {
            [only] => Some(only).filter(|it| it.side == side)?,
            _ => chief(touched, side, self.tie())?,
        };
        Some(Surface {
            body: self.bodies.handle(it.index),
            normal: narrow(it.normal),
            velocity: narrow(self.bodies.velocity_at(it.index, || self.arm(it))),
        })
    }

    /// From the centre of a touched body to where it is touched.
    #[inline(never)]
    fn arm(&self, it: &Touched) -> Vec2 {
        let shape = self.platform_shape(it.index, widen_shape(self.stored(it.index)));
        self.meeting(it.index, shape, it.relative, it.normal).0
    }
}
