//! The obstacles around a moving body, fetched from the tree as the body needs them.

use alloc::vec::Vec;

use super::barrier::{Barrier, Outlined};
use super::options::Rules;
use super::platform::Clock;
use super::{Respond, Response};
use crate::bodies::{Bodies, BodyKind, widen_shape};
use crate::index::Vicinity;
use crate::math::{Bound, Lanes, Scalar, Vec2, narrow};
use crate::pair::envelope::Envelope;
use crate::pair::faces::{Faces, Hit, Nearest, Skin, TOUCH};
use crate::shape::{Aabb, Core, Obb, Rect, Shape};

/// A long way is searched in up to this many pieces, so that a diagonal does not fetch a square.
const MAX_PIECES: f64 = 64.0;
/// A way of up to this many of the body's sizes is short.
const SHORT: f64 = 4.0;
const BOXES: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub index: u32,
    pub frame: Obb,
    faces: Faces,
    /// Its place among the outlined, unless both are boxes.
    outlined: u32,
    /// At the share t of the move, it is displaced by `shift + travel·t`.
    pub shift: Vec2,
    pub travel: Vec2,
    pub response: Response,
    /// The outward normal of its only solid face.
    pub one_way: Option<Vec2>,
}

impl Obstacle {
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.response != Response::Cross
    }

    #[inline]
    pub fn is_outlined(&self) -> bool {
        self.outlined != BOXES
    }

    #[inline]
    pub fn blocks(&self, face: &Nearest) -> bool {
        self.is_solid() && (self.one_way).is_none_or(|outward| face.blocks_one_way(outward, 0.0))
    }

    /// The body's position as the barrier sees it.
    #[inline]
    pub fn relative(&self, at: Vec2, time: f64) -> Vec2 {
        at - self.shift - self.travel * time
    }

    #[inline(always)]
    pub fn barrier<'a>(&'a self, outlined: &'a [Outlined]) -> Barrier<'a> {
        match outlined.get(self.outlined as usize) {
            Some(outlined) => Barrier::Outlines(outlined),
            None => Barrier::Boxes(&self.faces),
        }
    }
}

/// The solid that a leg runs into.
#[derive(Clone, Copy)]
pub(super) struct Blocker {
    pub index: u32,
    pub travel: Vec2,
    pub response: Response,
}

/// The memory of a [`Nearby`].
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    pub found: Vec<(u32, Response)>,
    pub obstacles: Vec<Obstacle>,
    pub outlined: Vec<Outlined>,
}

/// Positions are the body's displacement from where the move began.
pub(super) struct Nearby<'a, T> {
    pub bodies: &'a Bodies<T>,
    pub index: u32,
    pub shape: Rect,
    pub lists: &'a mut Lists,
    pub rules: &'a Rules,
    respond: Respond<'a>,
    /// The bodies that this move shoves aside, where they end.
    pub shoved: &'a [(u32, Rect<T>)],
    pub vicinity: Option<&'a Vicinity<T>>,
    pub clock: Clock,
    pub skin: Skin,
    pub size: f64,
    /// A gap that is safely more than a touch, to any of the bodies that were found.
    pub clearance: f64,
    /// The positions for which the obstacles are complete.
    covered: Aabb,
    /// Whether the obstacles were made for this move, and none of them follows the clock.
    obstacles_keep: bool,
}

impl<'a, T: Scalar> Nearby<'a, T> {
    #[inline(always)]
    pub fn new(
        bodies: &'a Bodies<T>,
        (index, shape): (u32, Rect<T>),
        rules: &'a Rules,
        respond: Respond<'a>,
        lists: &'a mut Lists,
    ) -> Self {
        let shape = widen_shape(shape);
        let skin = Skin {
            epsilon: T::EPSILON.to_f64(),
            least: (Skin::of_mover(shape.size()).greater(rules.skin)).greater(T::TINY.to_f64()),
        };
        Self {
            bodies,
            index,
            shape,
            lists,
            rules,
            respond,
            shoved: &[],
            vicinity: None,
            clock: Clock::WHOLE,
            skin,
            covered: Aabb::point(Vec2::splat(f64::INFINITY)),
            obstacles_keep: false,
            clearance: 0.0,
            size: shape.size().largest(),
        }
    }

    /// For a body that is shoved. Nothing nudges it free afterwards, so a mover's skin would let it
    /// sink into a slope that is nearly level.
    pub fn with_dynamic_skin(mut self) -> Self {
        let least = (self.rules.skin).at_least(Skin::OF_DYNAMIC * self.size);
        self.skin.least = least.at_least(T::TINY.to_f64());
        self
    }

    /// Finds, in one query, all that a short move is likely to need. Returns whether it is short.
    #[inline(always)]
    pub fn expect(&mut self, way: Vec2) -> bool {
        let is_short = way.largest() <= SHORT * self.size;
        self.find(Aabb::point(Vec2::ZERO).stretched(if is_short { way } else { Vec2::ZERO }));
        is_short
    }

    #[inline(always)]
    pub fn cover(&mut self, positions: Aabb) {
        if !self.covered.encloses(&positions) {
            self.fetch(positions);
        }
    }

    #[inline(never)]
    fn fetch(&mut self, positions: Aabb) {
        self.find(positions);
        let Lists {
            found, obstacles, ..
        } = &*self.lists;
        // A slope or a snap leaves the expected way, but seldom comes to another body.
        let known = obstacles.iter().map(|it| (it.index, it.response));
        if !(self.obstacles_keep && known.eq(found.iter().copied())) {
            self.prepare();
        }
    }

    /// Lists the bodies that matter at these positions.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn find(&mut self, positions: Aabb) {
        let (bodies, bounds) = (self.bodies, self.shape.loose_bounds());
        let scale = bounds.largest() + positions.largest() + bodies.largest_size.to_f64();
        let touch = 2.0 * TOUCH * self.skin.thickest(scale);
        // `touch` is a hundred roundings of any of these numbers, so none has to round outward.
        let around = |margin: f64| Aabb::<T> {
            min: narrow((bounds.min + positions.min) - Vec2::splat(margin)),
            max: narrow((bounds.max + positions.max) + Vec2::splat(margin)),
        };
        self.clearance = 2.0 * touch;
        let platform_reach = bodies.platform_speed.to_f64() * self.rules.dt;
        let (body, within_reach) = (bodies.get(self.index), around(2.0 * touch));
        let found = &mut self.lists.found;
        found.clear();
        self.covered = Aabb {
            min: positions.min - Vec2::splat(touch),
            max: positions.max + Vec2::splat(touch),
        };
        let region = around(2.0 * touch + 1.001 * platform_reach);
        let mut add = |index| found.push((index, Response::Slide));
        if !(self.vicinity).is_some_and(|it| it.in_region(&bodies.tree, &region, &mut add)) {
            bodies.near(&region, add);
        }
        found.retain_mut(|&mut (index, ref mut response)| {
            let other = bodies.get(index);
            let moves = other.kind == BodyKind::Kinematic;
            if index == self.index
                || !body.layers.meets(other.layers)
                || (other.one_way.is_some() && self.rules.drop_through)
                || !(moves
                    || platform_reach == 0.0
                    || bodies.shape(index).loose_bounds().meets(&within_reach))
            {
                return false;
            }
            *response = match other.sensor || body.sensor {
                true => Response::Cross,
                false => (self.respond).map_or(Response::Slide, |ask| ask(bodies.handle(index))),
            };
            *response != Response::Ignore
        });
        // So that the tree's shape decides nothing.
        let order = |&(index, _): &(u32, Response)| bodies.order[index as usize];
        match &mut found[..] {
            [first, second] if order(first) > order(second) => core::mem::swap(first, second),
            [] | [_] | [_, _] => {}
            more => more.sort_unstable_by_key(order),
        }
    }

    /// Where an obstacle is stored, or where this move shoves it.
    #[inline(always)]
    pub fn stored(&self, index: u32) -> Rect<T> {
        let shoved = self.shoved.iter().find(|shoved| shoved.0 == index);
        shoved.map_or_else(|| self.bodies.shape(index), |shoved| shoved.1)
    }

    /// Makes obstacles of the bodies that were found.
    pub fn prepare(&mut self) {
        self.lists.obstacles.clear();
        self.lists.outlined.clear();
        self.obstacles_keep = true;
        for at in 0..self.lists.found.len() {
            let (index, response) = self.lists.found[at];
            let (is_platform, start) = (self.is_foreseen(index), widen_shape(self.stored(index)));
            let shape = if is_platform {
                self.platform_shape(index, start)
            } else {
                start
            };
            let obstacle = self.obstacle(self.shape, (index, shape), response);
            self.lists.obstacles.push(obstacle);
            // Changing it only now lets the others be built where they lie.
            if is_platform {
                self.obstacles_keep = false;
                let mut obstacle = self.lists.obstacles[at];
                self.set_in_motion(&mut obstacle, start);
                self.lists.obstacles[at] = obstacle;
            }
        }
    }

    /// A body at `shape` as it stands in the way of the moving one at `own`.
    #[inline(always)]
    pub fn obstacle(
        &mut self,
        own: Rect,
        (index, shape): (u32, Rect),
        response: Response,
    ) -> Obstacle {
        let is_outlined = self.bodies.is_outlined(index) || self.bodies.is_outlined(self.index);
        let one_way = self.bodies.get(index).one_way;
        Obstacle {
            index,
            frame: shape.to_obb(),
            faces: Faces::new(own, shape, self.skin),
            outlined: if is_outlined {
                self.add_outlined(own, (index, shape))
            } else {
                BOXES
            },
            shift: Vec2::ZERO,
            travel: Vec2::ZERO,
            response,
            one_way: one_way.map(|face| face.outward(shape.axis())),
        }
    }

    #[inline(never)]
    fn add_outlined(&mut self, own: Rect, (index, shape): (u32, Rect)) -> u32 {
        let (a, b) = (self.core(self.index, own), self.core(index, shape));
        let magnitude = |shape: Rect| shape.center().abs() + shape.to_obb().reach();
        self.lists.outlined.push(Outlined {
            envelope: Envelope::new([&a, &b], magnitude(own) + magnitude(shape), self.skin),
            offset: shape.center() - own.center(),
        });
        self.lists.outlined.len() as u32 - 1
    }

    /// A body's outline in some frame.
    pub fn core(&self, index: u32, frame: Rect) -> Core {
        Core::in_frame(
            self.bodies.outline(index),
            frame.to_obb().half,
            frame.axis(),
        )
    }

    /// The obstacles, each with its barrier.
    #[inline(always)]
    pub fn barriers(&self) -> impl Iterator<Item = (&Obstacle, Barrier<'_>)> {
        let Lists {
            obstacles,
            outlined,
            ..
        } = &*self.lists;
        obstacles.iter().map(|it| (it, it.barrier(outlined)))
    }

    /// The first solid that blocks a straight way. `crossed` hears of the others, with the
    /// fraction of the way and the normal; some of them may lie past the solid.
    pub fn first_hit(
        &mut self,
        (at, time): (Vec2, f64),
        (way, span): (Vec2, f64),
        crossed: &mut dyn FnMut(u32, f64, Vec2),
    ) -> Option<(Blocker, Hit)> {
        let (mut pieces, mut share) = (1, 1.0);
        if way.largest() >= SHORT * self.size {
            pieces += (way.largest() / (SHORT * self.size)).at_most(MAX_PIECES - 1.0) as u32;
            share /= f64::from(pieces);
        }
        let (mut least, mut first) = ((f64::INFINITY, 0), None);
        for piece in 0..pieces {
            let (from, to) = (f64::from(piece) * share, f64::from(piece + 1) * share);
            self.cover(Aabb::point(at + way * from).stretched(way * share));
            for (obstacle, barrier) in self.barriers() {
                let Obstacle {
                    index,
                    travel,
                    response,
                    ..
                } = *obstacle;
                let at = obstacle.relative(at, time);
                let hit = barrier.hit(at, way - travel * span, way.taxicab() + travel.taxicab());
                if !obstacle.is_solid() {
                    let face = barrier.nearest(at);
                    if face.depth > TOUCH * face.skin {
                        crossed(index, 0.0, face.normal);
                    } else if let Some(hit) = hit {
                        crossed(index, hit.time, hit.face.normal);
                    }
                } else if let Some(hit) = hit.filter(|hit| obstacle.blocks(&hit.face)) {
                    let key = (hit.rank(), self.bodies.order[index as usize]);
                    if key < least {
                        let blocker = Blocker {
                            index,
                            travel,
                            response,
                        };
                        (least, first) = (key, Some((blocker, hit)));
                    }
                }
            }
            if least.0 <= to {
                break;
            }
        }
        first
    }

    /// Where the body ends if it goes `way` from `at` with the clock stopped, and what stops it.
    pub fn probe(&mut self, at: Vec2, time: f64, way: Vec2) -> (Vec2, Option<(Blocker, Hit)>) {
        let first = self.first_hit((at, time), (way, 0.0), &mut |_, _, _| ());
        (at + way * first.map_or(1.0, |(_, hit)| hit.time), first)
    }

    /// A length that is safely more than any obstacle's skin.
    pub fn foothold(&self) -> f64 {
        let skins = self.lists.obstacles.iter().flat_map(|it| it.faces.skins);
        4.0 * TOUCH * skins.fold(self.skin.least, |most, skin| skin.at_least(most))
    }
}
