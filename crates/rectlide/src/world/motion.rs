use super::World;
use crate::bodies::{Face, Handle};
use crate::error::Error;
use crate::math::{Scalar, Vec2};
use crate::mover::{Move, MoveOptions, Mover, Request, Response};
use crate::step::{Stage, StepOptions, StepReport};

type Chooser<'a, D> = dyn Fn(Handle, &D) -> Response + 'a;

impl<T: Scalar, D> World<T, D> {
    /// Moves a body by `way` as far as it can go, sliding along what it meets.
    ///
    /// Seams between neighbours do not catch it. A start inside solids is first resolved to the
    /// nearest free position that it can reach without crossing one. The final pose is confirmed with the exact test.
    ///
    /// ```
    /// use rectlide::{Aabb, Body, MoveOptions, Vec2, World};
    /// let mut world = World::new();
    /// for x in [0.0, 16.0, 32.0] {
    ///     world.insert(Body::new(Aabb::from_corner_size([x, -16.0], [16.0, 16.0])?), ())?;
    /// }
    /// let hero = world.insert(Body::new(Aabb::new([0.0, 0.0], [12.0, 14.5])?), ())?;
    /// let moved = world.move_and_slide(hero, [30.0, -2.0], &MoveOptions::default())?;
    /// assert_eq!(moved.offset, Vec2::new(30.0, 0.0));
    /// assert!(moved.ground.is_some());
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    #[inline]
    pub fn move_and_slide(
        &mut self,
        handle: Handle,
        way: impl Into<Vec2<T>>,
        options: &MoveOptions<T>,
    ) -> Result<Move<T>, Error> {
        self.walk(handle, way.into(), options, None)
    }

    /// As [`move_and_slide`](Self::move_and_slide), with a response chosen for each obstacle.
    ///
    /// `respond` is asked about the solid bodies near the way, perhaps more than once each.
    #[inline]
    pub fn move_with(
        &mut self,
        handle: Handle,
        way: impl Into<Vec2<T>>,
        options: &MoveOptions<T>,
        respond: impl Fn(Handle, &D) -> Response,
    ) -> Result<Move<T>, Error> {
        self.walk(handle, way.into(), options, Some(&respond))
    }

    #[inline]
    fn walk(
        &mut self,
        handle: Handle,
        way: Vec2<T>,
        options: &MoveOptions<T>,
        respond: Option<&Chooser<'_, D>>,
    ) -> Result<Move<T>, Error> {
        let (index, data) = (self.bodies.index(handle)?, &self.data);
        let respond = respond.map(|respond| move |other| ask(data, other, respond));
        let request = Request {
            index,
            way,
            options,
            respond: respond.as_ref().map(|it| it as _),
            is_stepped: self.stepper.has_run(),
        };
        let mut moved = Move::blank();
        (self.mover).walk(&mut self.bodies, &mut self.walkers, &request, &mut moved)?;
        Ok(moved)
    }

    /// What [`move_with`](Self::move_with) would do. The world does not change.
    pub fn preview_move(
        &self,
        handle: Handle,
        way: impl Into<Vec2<T>>,
        options: &MoveOptions<T>,
        respond: impl Fn(Handle, &D) -> Response,
    ) -> Result<Move<T>, Error> {
        let request = Request {
            index: self.bodies.index(handle)?,
            way: way.into(),
            options,
            respond: Some(&|other| ask(&self.data, other, &respond)),
            is_stepped: self.stepper.has_run(),
        };
        let (walker, mut moved) = (self.walkers.get(request.index), Move::blank());
        Mover::default().plan(&self.bodies, walker, &request, &mut moved)?;
        Ok(moved)
    }

    /// Gives a body a new size if there is room, and returns whether there was.
    ///
    /// The face `anchor` stays in place, with its middle: the feet, to crouch and to stand up.
    /// Sensors leave room, and so does a one-way body that is not pressed on its solid face.
    ///
    /// ```
    /// use rectlide::{Aabb, Body, Face, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Aabb::new([-9.0, 1.5], [9.0, 2.0])?), "roof")?;
    /// let hero = world.insert(Body::new(Aabb::new([0.0, 0.0], [1.0, 1.0])?), "hero")?;
    /// assert!(!world.resize(hero, [1.0, 2.0], Face::MinY)?);
    /// assert!(world.resize(hero, [1.0, 1.5], Face::MinY)?);
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    pub fn resize(
        &mut self,
        handle: Handle,
        size: impl Into<Vec2<T>>,
        anchor: Face,
    ) -> Result<bool, Error> {
        let index = self.bodies.index(handle)?;
        let Some(shape) = self
            .mover
            .resized(&self.bodies, index, size.into(), anchor)?
        else {
            return Ok(false);
        };
        self.set_shape(handle, shape).map(|()| true)
    }

    /// Gives a character options of its own for [`step`](Self::step), in place of
    /// [`StepOptions::character`]; `None` takes them away. The step sets `dt` and `up` in them too.
    pub fn set_move_options(
        &mut self,
        handle: Handle,
        options: Option<MoveOptions<T>>,
    ) -> Result<(), Error> {
        let index = self.bodies.index(handle)?;
        options.as_ref().map(MoveOptions::rules).transpose()?;
        self.walkers.enrol(index, self.bodies.shape(index)).options = options;
        Ok(())
    }

    /// The options that a body has of its own.
    pub fn move_options(&self, handle: Handle) -> Result<Option<MoveOptions<T>>, Error> {
        let walker = self.walkers.get(self.bodies.index(handle)?);
        Ok(walker.and_then(|walker| walker.options))
    }

    /// A character's move in the latest step, or the move by hand that took its place.
    pub fn last_move(&self, handle: Handle) -> Result<Option<&Move<T>>, Error> {
        let walker = self.walkers.get(self.bodies.index(handle)?);
        Ok(walker.and_then(|walker| walker.last_move.as_ref()))
    }

    /// Whether a dynamic body has come to rest, so that steps cost nothing for it.
    ///
    /// It wakes when it is touched or edited, when its support moves or goes, and when gravity changes.
    pub fn is_asleep(&self, handle: Handle) -> Result<bool, Error> {
        Ok(self
            .stepper
            .is_asleep(&self.bodies, self.bodies.index(handle)?))
    }

    /// Advances the world by `dt` seconds, resolves the contacts, and fills [`events`](Self::events).
    ///
    /// Gravity changes the velocities first. Characters then move, one after another, and last
    /// the other bodies. Bodies that touch, to rounding, are in contact.
    ///
    /// ```
    /// use rectlide::{Aabb, Body, BodyKind, Shape, StepOptions, World};
    /// let mut world = World::new();
    /// let wall = Body::new(Aabb::new([5.0, -9.0], [5.01, 9.0])?).with_kind(BodyKind::Static);
    /// let bullet = Body::new(Aabb::new([0.0, 0.0], [1.0, 1.0])?).with_velocity([1024.0, 0.0]);
    /// world.insert(wall, ())?;
    /// let bullet = world.insert(bullet, ())?;
    /// world.step(1.0, &StepOptions::default())?;
    /// assert_eq!(world.body(bullet)?.shape.center().x, 4.5);
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `dt` or an option is out of range, and past [`StepOptions::max_pairs`].
    pub fn step(&mut self, dt: T, options: &StepOptions<T>) -> Result<StepReport, Error> {
        let stage = Stage {
            bodies: &mut self.bodies,
            contacts: &mut self.contacts,
            mover: &mut self.mover,
            walkers: &mut self.walkers,
            stepper: &mut self.stepper,
        };
        stage.run(dt, options)
    }
}

fn ask<D>(data: &[Option<D>], other: Handle, respond: impl Fn(Handle, &D) -> Response) -> Response {
    data[other.index as usize]
        .as_ref()
        .map_or(Response::Ignore, |data| respond(other, data))
}
