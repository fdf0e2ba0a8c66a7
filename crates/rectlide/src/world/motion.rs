use super::World;
use crate::bodies::Handle;
use crate::error::Error;
use crate::math::{Scalar, Vec2};
use crate::mover::{Move, MoveOptions, Mover, Response};
use crate::step::{StepOptions, StepReport};

impl<T: Scalar, D> World<T, D> {
    /// Moves a body by `way` as far as it can go, sliding along what it meets.
    ///
    /// Seams between neighbours do not catch it. A start inside solids is first resolved to the
    /// nearest free position. The final pose is confirmed with the exact test.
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
    pub fn move_and_slide(
        &mut self,
        handle: Handle,
        way: impl Into<Vec2<T>>,
        options: &MoveOptions<T>,
    ) -> Result<Move<T>, Error> {
        self.move_with(handle, way, options, |_, _| Response::Slide)
    }

    /// As [`move_and_slide`](Self::move_and_slide), with a response chosen for each obstacle.
    ///
    /// `respond` is asked about the solid bodies near the way, perhaps more than once each.
    pub fn move_with(
        &mut self,
        handle: Handle,
        way: impl Into<Vec2<T>>,
        options: &MoveOptions<T>,
        respond: impl Fn(Handle, &D) -> Response,
    ) -> Result<Move<T>, Error> {
        let (index, data) = (self.bodies.index(handle)?, &self.data);
        let moved = self
            .mover
            .run(&self.bodies, index, way.into(), options, &|other| {
                ask(data, other, &respond)
            })?;
        self.bodies.write_pose(index, moved.shape);
        self.bodies.sync(index);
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
        let respond = |other| ask(&self.data, other, &respond);
        Mover::default().run(
            &self.bodies,
            self.bodies.index(handle)?,
            way.into(),
            options,
            &respond,
        )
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
    pub fn step(&mut self, dt: T, options: &StepOptions<T>) -> Result<StepReport, Error> {
        self.stepper.run(
            &mut self.bodies,
            &mut self.contacts,
            &mut self.mover,
            dt,
            options,
        )
    }
}

fn ask<D>(data: &[Option<D>], other: Handle, respond: impl Fn(Handle, &D) -> Response) -> Response {
    data[other.index as usize]
        .as_ref()
        .map_or(Response::Ignore, |data| respond(other, data))
}
