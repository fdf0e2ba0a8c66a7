//! The obstacles around a moving box, fetched from the tree as the box needs them.

use alloc::vec::Vec;

use super::Response;
use super::options::Rules;
use crate::bodies::{Bodies, BodyKind, Handle, narrow, widen_shape};
use crate::math::{Scalar, Vec2, widen};
use crate::pair::faces::{Faces, Hit, Nearest, Skin, TOUCH};
use crate::shape::{Aabb, Rect, Shape};

/// A long way is searched in up to this many pieces, so that a diagonal does not fetch a square.
const MAX_PIECES: f64 = 64.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub index: u32,
    pub faces: Faces,
    /// Its own displacement over the whole move.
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
    pub fn blocks(&self, face: &Nearest) -> bool {
        self.is_solid()
            && self
                .one_way
                .is_none_or(|outward| face.blocks_one_way(outward, 0.0))
    }

    /// The box's position as the faces see it.
    #[inline]
    pub fn relative(&self, at: Vec2, time: f64) -> Vec2 {
        at - self.travel * time
    }

    /// What the box hits if it goes `way` while the clock goes from `time` on by `span`.
    #[inline(always)]
    pub fn hit(&self, at: Vec2, time: f64, way: Vec2, span: f64) -> Option<Hit> {
        let moved = way.taxicab() + self.travel.taxicab();
        self.faces
            .hit(self.relative(at, time), way - self.travel * span, moved)
    }
}

/// The solid that a leg runs into.
#[derive(Clone, Copy)]
pub(super) struct Blocker {
    pub index: u32,
    pub travel: Vec2,
    pub response: Response,
}

/// A face that the box touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub index: u32,
    pub normal: Vec2,
    pub travel: Vec2,
    pub is_ground: bool,
}

/// Positions are the box's displacement from where the move began.
pub(super) struct Nearby<'a, T> {
    pub bodies: &'a Bodies<T>,
    pub index: u32,
    pub shape: Rect,
    pub found: &'a mut Vec<(u32, Response)>,
    pub obstacles: &'a mut Vec<Obstacle>,
    rules: &'a Rules,
    respond: &'a dyn Fn(Handle) -> Response,
    pub skin: Skin,
    size: f64,
    /// The positions for which `obstacles` is complete.
    covered: Aabb,
}

impl<'a, T: Scalar> Nearby<'a, T> {
    #[inline(always)]
    pub fn new(
        bodies: &'a Bodies<T>,
        index: u32,
        rules: &'a Rules,
        respond: &'a dyn Fn(Handle) -> Response,
        found: &'a mut Vec<(u32, Response)>,
        obstacles: &'a mut Vec<Obstacle>,
    ) -> Self {
        let shape = widen_shape(bodies.shape(index));
        let skin = Skin {
            epsilon: T::EPSILON.to_f64(),
            least: rules
                .skin
                .max(0.5e-6 * shape.size().taxicab())
                .max(T::TINY.to_f64()),
        };
        Self {
            bodies,
            index,
            shape,
            found,
            obstacles,
            rules,
            respond,
            skin,
            covered: Aabb::point(Vec2::splat(f64::INFINITY)),
            size: shape.size().largest(),
        }
    }

    /// Finds, in one query, all that a short move is likely to need. Returns whether it is short.
    #[inline(always)]
    pub fn expect(&mut self, way: Vec2) -> bool {
        let is_short = way.largest() <= 4.0 * self.size;
        self.find(Aabb::point(Vec2::ZERO).stretched(if is_short { way } else { Vec2::ZERO }));
        is_short
    }

    #[inline(always)]
    pub fn cover(&mut self, positions: Aabb) {
        if !self.covered.encloses(&positions) {
            self.find(positions);
            self.prepare();
        }
    }

    /// Lists the bodies that matter at these positions.
    fn find(&mut self, positions: Aabb) {
        let (bodies, bounds) = (self.bodies, self.shape.loose_bounds());
        let scale = bounds.largest() + positions.largest() + bodies.largest_size.to_f64();
        let touch = 2.0 * TOUCH * self.skin.thickest(scale);
        // `touch` is a hundred roundings of any of these numbers, so none has to round outward.
        let around = |margin: f64| Aabb::<T> {
            min: narrow((bounds.min + positions.min) - Vec2::splat(margin)),
            max: narrow((bounds.max + positions.max) + Vec2::splat(margin)),
        };
        let platform_reach = bodies.platform_speed.to_f64() * self.rules.dt;
        let (body, within_reach) = (bodies.get(self.index), around(2.0 * touch));
        self.found.clear();
        self.covered = Aabb {
            min: positions.min - Vec2::splat(touch),
            max: positions.max + Vec2::splat(touch),
        };
        bodies.near(&around(2.0 * touch + 1.001 * platform_reach), |index| {
            let other = bodies.get(index);
            let moves = other.kind == BodyKind::Kinematic;
            if index == self.index
                || !body.layers.meets(other.layers)
                || (other.one_way.is_some() && self.rules.drop_through)
                || !(moves
                    || platform_reach == 0.0
                    || bodies.shape(index).loose_bounds().meets(&within_reach))
            {
                return;
            }
            let response = match other.sensor || body.sensor {
                true => Response::Cross,
                false => (self.respond)(bodies.handle(index)),
            };
            if response != Response::Ignore {
                self.found.push((index, response));
            }
        });
    }

    /// Makes obstacles of the bodies that were found.
    pub fn prepare(&mut self) {
        self.obstacles.clear();
        self.obstacles
            .extend(self.found.iter().map(|&(index, response)| {
                let (other, shape) = (
                    self.bodies.get(index),
                    widen_shape(self.bodies.shape(index)),
                );
                Obstacle {
                    index,
                    faces: Faces::new(self.shape, shape, self.skin),
                    travel: match other.kind {
                        BodyKind::Kinematic => widen(other.velocity) * self.rules.dt,
                        _ => Vec2::ZERO,
                    },
                    response,
                    one_way: other.one_way.map(|face| face.outward(shape.axis())),
                }
            }));
    }

    /// The first solid that blocks a straight way. `crossed` hears of the others, with the
    /// fraction of the way and the normal; some of them may lie past the solid.
    pub fn first_hit(
        &mut self,
        (at, time): (Vec2, f64),
        (way, span): (Vec2, f64),
        mut crossed: impl FnMut(u32, f64, Vec2),
    ) -> Option<(Blocker, Hit)> {
        let (mut pieces, mut share) = (1, 1.0);
        if way.largest() >= 4.0 * self.size {
            pieces += (way.largest() / (4.0 * self.size)).min(MAX_PIECES - 1.0) as u32;
            share /= f64::from(pieces);
        }
        let (mut least, mut first) = ((f64::INFINITY, 0), None);
        for piece in 0..pieces {
            let (from, to) = (f64::from(piece) * share, f64::from(piece + 1) * share);
            self.cover(Aabb::point(at + way * from).stretched(way * share));
            for obstacle in self.obstacles.iter() {
                let hit = obstacle.hit(at, time, way, span);
                if !obstacle.is_solid() {
                    let face = obstacle.faces.nearest(obstacle.relative(at, time));
                    if face.depth > TOUCH * face.skin {
                        crossed(obstacle.index, 0.0, face.normal);
                    } else if let Some(hit) = hit {
                        crossed(obstacle.index, hit.time, hit.face.normal);
                    }
                } else if let Some(hit) = hit.filter(|hit| obstacle.blocks(&hit.face)) {
                    let Obstacle {
                        index,
                        travel,
                        response,
                        ..
                    } = *obstacle;
                    let key = (hit.rank(), self.bodies.order[index as usize]);
                    if key < least {
                        (least, first) = (
                            key,
                            Some((
                                Blocker {
                                    index,
                                    travel,
                                    response,
                                },
                                hit,
                            )),
                        );
                    }
                }
            }
            if least.0 <= to {
                break;
            }
        }
        first
    }

    /// The ground, a wall and a ceiling that the box touches. A corner counts if it is one of
    /// the `supports` that the box ran into.
    pub fn surfaces(&mut self, at: Vec2, time: f64, supports: &[Support]) -> [Option<Support>; 3] {
        self.cover(Aabb::point(at));
        let mut found = [None::<Support>; 3];
        for obstacle in self.obstacles.iter() {
            let at = obstacle.relative(at, time);
            let touched = obstacle.faces.contact(at).or_else(|| {
                let normal = supports
                    .iter()
                    .find(|support| support.index == obstacle.index)?
                    .normal;
                let face = obstacle.faces.nearest(at);
                (face.depth >= -TOUCH * face.skin).then_some(Nearest { normal, ..face })
            });
            let Some(Nearest { normal, .. }) = touched.filter(|face| obstacle.blocks(face)) else {
                continue;
            };
            let kind = self.rules.kind_of_surface(normal);
            let Obstacle { index, travel, .. } = *obstacle;
            // A platform that carries is the ground that matters.
            let key =
                |index: u32, travel| (travel == Vec2::ZERO, self.bodies.order[index as usize]);
            if found[kind].is_none_or(|other| key(index, travel) < key(other.index, other.travel)) {
                found[kind] = Some(Support {
                    index,
                    normal,
                    travel,
                    is_ground: kind == 0,
                });
            }
        }
        found
    }
}
