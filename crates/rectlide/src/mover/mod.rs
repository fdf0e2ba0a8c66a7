//! Move and slide for one box. The box becomes a point, and each obstacle a set of slabs.

mod escape;
mod glide;
mod nearby;
mod options;
mod outcome;
mod slide;

use alloc::vec::Vec;

use glide::glide;
use nearby::{Nearby, Obstacle, Support};
use options::Rules;
pub use options::{MoveOptions, Response};
pub use outcome::{Crush, Move, MoveContact, Surface};
use slide::Slide;

use crate::bodies::{Bodies, Handle, narrow};
use crate::error::{Error, check_vector};
use crate::math::{Scalar, Vec2, widen};
use crate::response::planes::{Plane, nearest_allowed};

/// The buffers of a move, kept for the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mover<T> {
    /// The last options, checked.
    rules: Option<(MoveOptions<T>, Rules)>,
    found: Vec<(u32, Response)>,
    obstacles: Vec<Obstacle>,
    supports: Vec<Support>,
    planes: Vec<Plane>,
    /// A finished move's list of contacts, if the caller gives it back.
    pub spare_contacts: Vec<MoveContact<T>>,
}

impl<T: Scalar> Mover<T> {
    pub fn run(
        &mut self,
        bodies: &Bodies<T>,
        index: u32,
        way: Vec2<T>,
        options: &MoveOptions<T>,
        respond: &dyn Fn(Handle) -> Response,
    ) -> Result<Move<T>, Error> {
        let way = widen(check_vector("move", way)?);
        let rules = match &mut self.rules {
            Some((known, rules)) if known == options => &*rules,
            stale => &stale.insert((*options, options.rules()?)).1,
        };
        let mut nearby = Nearby::new(
            bodies,
            index,
            rules,
            respond,
            &mut self.found,
            &mut self.obstacles,
        );
        self.spare_contacts.clear();
        self.supports.clear();
        let contacts = core::mem::take(&mut self.spare_contacts);
        if nearby.expect(way)
            && let Some(glide) = glide(&nearby, rules, way)
        {
            return glide.finish(&nearby, rules, contacts, &mut self.supports);
        }
        nearby.prepare();
        let escape = escape::nearest_free(&mut nearby);
        let start = escape.unwrap_or(Vec2::ZERO);
        let mut slide = Slide {
            nearby,
            rules,
            supports: &mut self.supports,
            planes: &mut self.planes,
            contacts,
            at: start,
            time: 0.0,
            crush: None,
            unfinished: false,
        };
        slide.run(way);
        let Slide {
            mut nearby,
            at,
            time,
            ..
        } = slide;
        let crushed = slide.crush.is_some();
        let time = if crushed { time } else { 1.0 };
        let end = match escape::confirmed(&mut nearby, at, time)? {
            Some(end) => Some(end),
            None if crushed || escape.is_none() => None,
            // The slot was narrower than the box by less than the skin.
            None => escape::confirmed(&mut nearby, start, time)?,
        };
        let (at, shape) =
            end.map_or_else(|| bodies.displaced(index, at).map(|shape| (at, shape)), Ok)?;
        let touched = nearby.surfaces(at, time, slide.supports).map(|surface| {
            surface.map(|found| Surface {
                body: bodies.handle(found.index),
                normal: narrow(found.normal),
            })
        });
        Ok(Move {
            escape: narrow(start),
            crush: slide.crush,
            stuck: end.is_none() && !crushed,
            unfinished: slide.unfinished,
            ..Move::new(shape, narrow(at), slide.contacts, touched)
        })
    }

    /// `velocity` less what the surfaces of the last move, of `dt` seconds, take from it.
    /// Ground with grip takes only what goes along `down`.
    pub fn remaining_velocity(&mut self, velocity: Vec2, dt: f64, down: Option<Vec2>) -> Vec2 {
        self.planes.clear();
        self.planes.extend(self.supports.iter().map(|support| {
            // A platform's push or carry is not the character's own speed; but behind a wall
            // that retreats, it keeps the wall's.
            let retreat = support.normal.dot(support.travel).max(0.0);
            let limit = if support.is_ground || dt == 0.0 {
                0.0
            } else {
                retreat / dt
            };
            let normal = down.filter(|_| support.is_ground).unwrap_or(support.normal);
            Plane { normal, limit }
        }));
        nearest_allowed(velocity, &self.planes).unwrap_or(Vec2::ZERO)
    }
}
