//! Move and slide for one body. The body becomes a point, and each obstacle a barrier around it.

mod barrier;
mod confirm;
mod escape;
mod glide;
mod limits;
mod nearby;
mod options;
mod outcome;
mod platform;
mod push;
mod resize;
mod saved;
mod slide;
mod stairs;
mod surfaces;
mod walkers;

use alloc::vec::Vec;

use escape::Escape;
use limits::Limits;
use nearby::{Lists, Nearby};
use options::Rules;
pub use options::{MoveOptions, Response};
pub use outcome::{Crush, Move, MoveContact, Surface, Touching};
use push::Row;
use slide::{Faced, Slide};
pub(crate) use walkers::Walkers;
use walkers::{Intruder, Walker};

use crate::bodies::{Bodies, BodyKind, Handle};
use crate::error::{Error, check_vector};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::shape::Shape;

pub(crate) struct Request<'a, T> {
    pub index: u32,
    pub way: Vec2<T>,
    pub options: &'a MoveOptions<T>,
    pub respond: &'a dyn Fn(Handle) -> Response,
    /// Whether the world is one that is stepped. If not, its dynamic bodies are walls too.
    pub is_stepped: bool,
}

/// The buffers of a move, kept for the next, and what the last one leaves to be done.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mover<T> {
    /// The last options, checked.
    rules: Option<(MoveOptions<T>, Rules)>,
    lists: Lists,
    faced: Faced,
    row: Row<T>,
    intruders: Vec<Intruder>,
    /// The share of the move that allowed for the kinematic bodies. The step does the rest.
    foreseen: f64,
    spare: (Vec<MoveContact<T>>, Vec<Touching<T>>),
}

impl<T: Scalar> Mover<T> {
    /// Takes back the memory of a move that is no longer needed.
    pub fn recycle(&mut self, mut moved: Move<T>) {
        moved.contacts.clear();
        moved.touching.clear();
        self.spare = (moved.contacts, moved.touching);
    }

    /// A move by hand.
    #[inline]
    pub fn walk(
        &mut self,
        bodies: &mut Bodies<T>,
        walkers: &mut Walkers<T>,
        request: &Request<'_, T>,
    ) -> Result<Move<T>, Error> {
        let moved = self.make(bodies, walkers, request);
        if let Ok(moved) = &moved
            && request.options.dt > T::ZERO
        {
            walkers.set_ahead(request.index);
            if bodies.get(request.index).kind == BodyKind::Character {
                walkers.enrol(request.index, moved.shape).last_move = Some(moved.clone());
            }
        }
        moved
    }

    /// Plans a move and carries it out.
    #[inline]
    pub fn make(
        &mut self,
        bodies: &mut Bodies<T>,
        walkers: &mut Walkers<T>,
        request: &Request<'_, T>,
    ) -> Result<Move<T>, Error> {
        let (index, start) = (request.index, bodies.shape(request.index));
        let walker = walkers.enrol(index, start);
        let outcome = self.plan(bodies, Some(walker), request);
        let Ok(moved) = &outcome else { return outcome };
        if !moved.stuck {
            (walker.free, walker.clear_of) = (moved.shape, bodies.inserted);
        }
        core::mem::swap(&mut walker.intruders, &mut self.intruders);
        if request.options.dt > T::ZERO {
            walker.velocity = widen(request.way) / request.options.dt.to_f64();
            walker.foreseen = self.foreseen;
        }
        for &(index, shape) in self.row.shoved.iter().chain([&(index, moved.shape)]) {
            if shape != bodies.shape(index) {
                bodies.write_pose(index, shape);
                bodies.sync(index);
            }
        }
        outcome
    }

    pub fn plan(
        &mut self,
        bodies: &Bodies<T>,
        walker: Option<&Walker<T>>,
        request: &Request<'_, T>,
    ) -> Result<Move<T>, Error> {
        let (index, way) = (request.index, widen(check_vector("move", request.way)?));
        let rules = match &mut self.rules {
            Some((known, rules)) if known == request.options => &*rules,
            stale => &stale.insert((*request.options, request.options.rules()?)).1,
        };
        self.row.shoved.clear();
        if rules.push_mass > 0.0 && rules.sideways(way) != Vec2::ZERO {
            (self.row).plan(
                bodies,
                (index, way),
                rules,
                request.respond,
                &mut self.lists,
            );
        }
        let own = (index, bodies.shape(index));
        let mut nearby = Nearby::new(bodies, own, rules, request.respond, &mut self.lists);
        nearby.shoved = &self.row.shoved;
        self.faced.supports.clear();
        self.intruders.clear();
        self.foreseen = 1.0;
        let (contacts, touching) = core::mem::take(&mut self.spare);
        if nearby.expect(way)
            && let Some(offset) = nearby.glide(way, &mut self.faced)
        {
            return nearby.finish_glide(offset, &self.faced, contacts, touching);
        }
        nearby.clock.to = 0.0;
        nearby.prepare();
        let escape = nearby.escape(walker, &mut self.intruders);
        nearby.clock.to = 1.0;
        let defers = request.is_stepped && bodies.get(index).kind == BodyKind::Character;
        let start = if let Escape::Free(offset) = escape {
            offset
        } else {
            Vec2::ZERO
        };
        let mut slide = Slide::new(nearby, &mut self.faced, contacts, start, defers);
        let mut moved = match escape {
            Escape::Trapped => slide.stay(&mut self.intruders, touching),
            Escape::Free(_) | Escape::Lost => {
                self.intruders.clear();
                slide.run(way);
                slide.finish(
                    matches!(escape, Escape::Free(_)).then_some(start),
                    &self.row,
                    touching,
                )?
            }
        };
        self.foreseen = slide.nearby.clock.stop.at_most(1.0);
        if let Some((crush, normal)) = slide.crush {
            moved.crush = Some(crush);
            self.intruders.push(Intruder {
                body: crush.by,
                normal,
                against: Some(crush.against),
            });
        }
        if let Some(crush) = moved.crush {
            let kind = bodies.get(crush.against.index).kind;
            if matches!(kind, BodyKind::Dynamic | BodyKind::Character) {
                self.foreseen = crush.time.to_f64();
            }
        }
        Ok(moved)
    }
}

impl<T: Scalar> Slide<'_, T> {
    /// The move of a body that cannot get out of the solids.
    fn stay(&mut self, intruders: &mut [Intruder], touching: Vec<Touching<T>>) -> Move<T> {
        let shape = self.nearby.bodies.shape(self.nearby.index);
        let mut moved = Move::new(
            shape,
            Vec2::ZERO,
            core::mem::take(&mut self.contacts),
            touching,
        );
        let time = T::ZERO;
        moved.crush = self
            .nearby
            .press(intruders)
            .map(|[by, against]| Crush { time, by, against });
        moved.stuck = true;
        self.list_touched(false);
        self.nearby.describe(&self.faced.touched, &mut moved);
        moved
    }

    /// `start` is the free position from which the legs began, if there was one.
    fn finish(
        &mut self,
        start: Option<Vec2>,
        row: &Row<T>,
        touching: Vec<Touching<T>>,
    ) -> Result<Move<T>, Error> {
        let (bodies, is_crushed) = (self.nearby.bodies, self.crush.is_some());
        let mut end = self.nearby.confirmed(self.at, self.time)?;
        // The slot was narrower than the body by less than the skin.
        if let Some(start) = start.filter(|_| end.is_none() && !is_crushed) {
            end = self.nearby.confirmed(start, self.time)?;
            if end.is_some() {
                self.at = start;
            } else if self.at.largest() <= self.nearby.foothold() {
                // Wedged, it would only sink in further.
                self.at = Vec2::ZERO;
            }
        }
        let unconfirmed = || {
            bodies
                .displaced(self.nearby.index, self.at)
                .map(|it| (self.at, it))
        };
        let (at, shape) = end.map_or_else(unconfirmed, Ok)?;
        self.report_pushes(row, shape.center());
        let mut moved = Move::new(
            shape,
            narrow(at),
            core::mem::take(&mut self.contacts),
            touching,
        );
        moved.escape = narrow(start.unwrap_or(Vec2::ZERO));
        (moved.stuck, moved.unfinished) = (end.is_none() && !is_crushed, self.unfinished);
        // Where it meant to end: rounding away from one face can lift it off another.
        self.list_touched(true);
        self.nearby.describe(&self.faced.touched, &mut moved);
        // What gives way all along takes none of the speed.
        let gave_way = |index| row.is_free && row.shoved.iter().any(|it| it.0 == index);
        self.faced.supports.retain(|it| !gave_way(it.index));
        let cling = moved
            .ground
            .filter(|_| self.clings())
            .map(|it| widen(it.normal));
        moved.limits = Limits::new(self.nearby.rules, &self.faced.supports, cling);
        Ok(moved)
    }

    /// Lists the bodies that it shoved among its contacts, at the times that it reached them.
    fn report_pushes(&mut self, row: &Row<T>, end: Vec2<T>) {
        if row.shoved.is_empty() {
            return;
        }
        let start = self.nearby.shape.center();
        for (pushed, normal) in row.members.iter().filter_map(|it| Some((it, it.normal?))) {
            let (body, time) = (
                self.nearby.bodies.handle(pushed.index),
                T::from_f64(pushed.start),
            );
            self.contacts.retain(|contact| contact.body != body);
            let place = self
                .contacts
                .partition_point(|contact| contact.time <= time);
            let contact = MoveContact {
                body,
                response: Response::Slide,
                time,
                normal: narrow(normal),
                position: narrow(start + (widen(end) - start) * pushed.start),
            };
            self.contacts.insert(place, contact);
        }
    }
}
