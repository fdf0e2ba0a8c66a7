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
mod touches;
mod walkers;

use alloc::vec::Vec;

use escape::Escape;
use nearby::{Lists, Nearby};
use options::Rules;
pub use options::{MoveOptions, Response};
pub use outcome::{Crush, Move, MoveContact, Surface};
use push::Row;
use slide::{Faced, Slide};
pub use touches::{Touching, TouchingList};
use walkers::Walker;
pub(crate) use walkers::{Intruder, Walkers};

use crate::bodies::{Bodies, BodyKind, Handle};
use crate::error::{Error, check_vector};
use crate::math::{Bound, Scalar, Vec2, narrow, widen};
use crate::shape::Shape;

/// Chooses the response to each solid. Without one, the body slides along all.
pub(crate) type Respond<'a> = Option<&'a dyn Fn(Handle) -> Response>;

pub(crate) struct Request<'a, T> {
    pub index: u32,
    pub way: Vec2<T>,
    pub options: &'a MoveOptions<T>,
    pub respond: Respond<'a>,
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
}

impl<T: Scalar> Mover<T> {
    /// A move by hand.
    #[inline]
    pub fn walk(
        &mut self,
        bodies: &mut Bodies<T>,
        walkers: &mut Walkers<T>,
        request: &Request<'_, T>,
        moved: &mut Move<T>,
    ) -> Result<(), Error> {
        self.make(bodies, walkers, request, moved)?;
        if request.options.dt > T::ZERO {
            walkers.set_ahead(request.index);
            if bodies.get(request.index).kind == BodyKind::Character {
                walkers.enrol(request.index, moved.shape).last_move = Some(moved.clone());
            }
        }
        Ok(())
    }

    /// Plans a move and carries it out.
    #[inline]
    pub fn make(
        &mut self,
        bodies: &mut Bodies<T>,
        walkers: &mut Walkers<T>,
        request: &Request<'_, T>,
        moved: &mut Move<T>,
    ) -> Result<(), Error> {
        let (index, start) = (request.index, bodies.shape(request.index));
        let walker = walkers.enrol(index, start);
        walker
            .vicinity
            .follow(&bodies.tree, index, &start.loose_bounds(), request.way);
        self.plan(bodies, Some(walker), request, moved)?;
        if !moved.stuck {
            (walker.free, walker.clear_of) = (moved.shape, bodies.inserted);
        }
        if !(walker.intruders.is_empty() && self.intruders.is_empty()) {
            core::mem::swap(&mut walker.intruders, &mut self.intruders);
        }
        if request.options.dt > T::ZERO {
            walker.velocity = widen(request.way) / request.options.dt.to_f64();
            walker.foreseen = self.foreseen;
        }
        for &(index, shape) in &self.row.shoved {
            if shape != bodies.shape(index) {
                bodies.move_to(index, shape);
            }
        }
        if moved.shape != start {
            bodies.move_to(index, moved.shape);
        }
        Ok(())
    }

    /// Fills a blank move.
    #[inline(never)]
    pub fn plan(
        &mut self,
        bodies: &Bodies<T>,
        walker: Option<&Walker<T>>,
        request: &Request<'_, T>,
        moved: &mut Move<T>,
    ) -> Result<(), Error> {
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
        nearby.vicinity = walker.map(|it| &it.vicinity);
        self.faced.supports.clear();
        self.intruders.clear();
        self.foreseen = 1.0;
        if nearby.expect(way) && nearby.glide(way, &mut self.faced.touched, moved)? {
            return Ok(());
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
        let mut slide = Slide::new(&mut nearby, &mut self.faced, moved, start, defers);
        match escape {
            Escape::Trapped => slide.stay(&mut self.intruders),
            Escape::Free(_) | Escape::Lost => {
                self.intruders.clear();
                slide.run(way);
                slide.finish(
                    matches!(escape, Escape::Free(_)).then_some(start),
                    &self.row,
                )?;
            }
        }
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
        Ok(())
    }
}

impl<T: Scalar> Slide<'_, '_, T> {
    /// The move of a body that cannot get out of the solids.
    fn stay(&mut self, intruders: &mut [Intruder]) {
        let (shape, time) = (self.nearby.bodies.shape(self.nearby.index), T::ZERO);
        self.moved.end_at(shape, Vec2::ZERO);
        let press = self.nearby.press(intruders);
        self.moved.crush = press.map(|[by, against]| Crush { time, by, against });
        self.moved.stuck = true;
        self.list_touched(false);
        self.nearby.describe(&self.faced.touched, self.moved);
    }

    /// `start` is the free position from which the legs began, if there was one.
    fn finish(&mut self, start: Option<Vec2>, row: &Row<T>) -> Result<(), Error> {
        let (bodies, is_crushed) = (self.nearby.bodies, self.crush.is_some());
        let mut end = self.nearby.confirmed(self.at, self.time)?;
        // The slot was narrower than the body by less than the skin.
        if let Some(start) = start.filter(|_| end.is_none() && !is_crushed) {
            end = self.nearby.confirmed(start, self.time)?;
            if end.is_some() {
                self.at = start;
            } else if self.at.largest() <= self.nearby.foothold()
                && !self.nearby.is_overrun(self.time)
            {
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
        self.moved.end_at(shape, at);
        self.moved.escape = narrow(start.unwrap_or(Vec2::ZERO));
        self.moved.stuck = end.is_none() && !is_crushed;
        // Where it meant to end: rounding away from one face can lift it off another.
        self.list_touched(true);
        self.nearby.describe(&self.faced.touched, self.moved);
        if row.is_free && !row.shoved.is_empty() {
            // What gives way all along takes none of the speed.
            let gave_way = |index| row.shoved.iter().any(|it| it.0 == index);
            self.faced.supports.retain(|it| !gave_way(it.index));
        }
        let cling = self.moved.ground.filter(|_| self.clings());
        let cling = cling.map(|it| widen(it.normal));
        (self.moved.limits).fill(self.nearby.rules, &self.faced.supports, cling);
        Ok(())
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
            self.moved.contacts.retain(|contact| contact.body != body);
            let place = self
                .moved
                .contacts
                .partition_point(|contact| contact.time <= time);
            let contact = MoveContact {
                body,
                response: Response::Slide,
                time,
                normal: narrow(normal),
                position: narrow(start + (widen(end) - start) * pushed.start),
            };
            self.moved.contacts.insert(place, contact);
        }
    }
}
