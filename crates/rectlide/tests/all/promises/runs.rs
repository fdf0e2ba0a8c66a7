//! Runs characters over a course, and names the first promise that a move breaks.

use rectlide::*;

use super::checker::{Checker, Layout, ensure};
use super::course::{Course, Runner};
use super::geometry::{Solid, wide};
use crate::random::vector;

const STEPS: usize = 500;
const DT: f64 = 1.0 / 60.0;
const GRAVITY: f64 = 20.0;
/// Between two faces, a body is squeezed along at most this many times as fast as they move.
const WEDGE: f64 = 4.0;

/// One character's move, as seen from outside.
struct Stride<'a, T: Scalar> {
    course: &'a Course<T>,
    runner: &'a Runner<T>,
    before: &'a World<T>,
    way: Vec2,
    moved: &'a Move<T>,
    from: Solid,
    to: Solid,
    /// The other bodies that it may have met, and how far their surfaces moved.
    near: Vec<(Handle, Body<T>, f64)>,
}

pub fn run<T: Scalar>(seed: u64, outlined: bool) -> Result<(), String> {
    let mut course = Course::<T>::new(seed, outlined);
    let (mut checker, mut options) = (
        Checker::new(&course.world, Layout::default()),
        StepOptions::default(),
    );
    options.gravity = vector(0.0, -GRAVITY * course.unit);
    for step in 0..STEPS {
        if step % 50 == 0 {
            course.steer();
        }
        let before = course.world.clone();
        let ways: Vec<_> = (0..course.runners.len())
            .map(|at| drive(&mut course, at, &options))
            .collect();
        let outcome = checker.step(&mut course.world, DT, &options).and_then(|_| {
            let check = |(runner, &way)| Stride::new(&course, runner, &before, way).check();
            course.runners.iter().zip(&ways).try_for_each(check)
        });
        outcome.map_err(|broken| format!("seed {seed}, step {step}: {broken}"))?;
    }
    Ok(())
}

/// Sets a runner's velocity as a game would, or moves it by hand. Returns the way that it asks for.
fn drive<T: Scalar>(course: &mut Course<T>, at: usize, step: &StepOptions<T>) -> Vec2 {
    let (runner, world, dt) = (&course.runners[at], &mut course.world, T::from_f64(DT));
    let mut velocity = world.body(runner.handle).unwrap().velocity;
    velocity.x = T::from_f64(runner.speed * course.unit);
    if world
        .last_move(runner.handle)
        .unwrap()
        .is_some_and(|it| it.ground.is_some())
    {
        velocity.y = T::from_f64(if course.random.below(60) == 0 {
            9.0 * course.unit
        } else {
            0.0
        });
    }
    let falling = velocity + step.gravity * dt;
    if runner.by_hand {
        let mut options = runner.options;
        options.dt = dt;
        velocity = world
            .move_and_slide(runner.handle, falling * dt, &options)
            .unwrap()
            .slide(falling);
    }
    world
        .edit(runner.handle, |body| body.velocity = velocity)
        .unwrap();
    wide(falling) * DT
}

impl<'a, T: Scalar> Stride<'a, T> {
    fn new(course: &'a Course<T>, runner: &'a Runner<T>, before: &'a World<T>, way: Vec2) -> Self {
        let [from, to] =
            [before, &course.world].map(|it| Solid::of_body(&it.body(runner.handle).unwrap()));
        let reach = way.length() + (to.center - from.center).length() + 0.6 * course.unit;
        let near = course.world.iter().filter_map(|(handle, body, ())| {
            let [was, is] = [before.body(handle).unwrap(), body].map(|it| Solid::of_body(&it));
            let turned = body.omega.to_f64().abs() * DT * is.reach();
            let travel = (is.center - was.center).length() + turned;
            (handle != runner.handle && from.depth(&is) > -reach - travel)
                .then_some((handle, body, travel))
        });
        Self {
            near: near.collect(),
            moved: course.world.last_move(runner.handle).unwrap().unwrap(),
            course,
            runner,
            before,
            way,
            from,
            to,
        }
    }

    fn check(&self) -> Result<(), String> {
        let checks = [
            Self::crosses_nothing,
            Self::goes_as_asked,
            Self::walks_on,
            Self::rides_on,
            Self::is_crushed_only_without_room,
        ];
        let outcome = checks.iter().try_for_each(|check| check(self));
        let (handle, way, moved) = (self.runner.handle, self.way, self.moved);
        outcome.map_err(|broken| {
            format!(
                "{handle:?} {broken}: asked {way:?}, met {:?}",
                moved.contacts
            )
        })
    }

    fn skin(&self) -> f64 {
        1e-4 * self.from.reach() + 4.0 * self.from.rounding::<T>(&self.to)
    }

    /// How far the options let it leave the straight way.
    fn leeway(&self) -> f64 {
        let it = self.runner.options;
        let lip = 0.02 * self.from.reach();
        (it.step_height + it.snap_distance + it.corner_correction).to_f64() + lip + self.skin()
    }

    fn carried(&self) -> f64 {
        let speed = |body: Body<T>| {
            wide(body.velocity).length() + body.omega.to_f64().abs() * Solid::of_body(&body).reach()
        };
        let platforms = self
            .course
            .platforms
            .iter()
            .map(|&it| speed(self.before.body(it).unwrap()));
        // A crate or a character may pass on the push of any platform.
        let passed_on = platforms.fold(0.0, f64::max) * DT;
        let push = |(_, body, travel): &(Handle, Body<T>, f64)| match body.kind {
            BodyKind::Static | BodyKind::Kinematic => *travel,
            _ => passed_on,
        };
        (1.0 + WEDGE) * self.near.iter().map(push).sum::<f64>()
    }

    fn was_pressed(&self) -> bool {
        let last = self.before.last_move(self.runner.handle).unwrap();
        last.is_some_and(|it| it.crush.is_some() || it.stuck)
    }

    fn last_ground(&self) -> Option<Handle> {
        let ground = self.before.last_move(self.runner.handle).unwrap()?.ground?;
        (!self.was_pressed()).then_some(ground.body)
    }

    fn crosses_nothing(&self) -> Result<(), String> {
        let at = self.to.center / self.course.unit;
        ensure!(
            at.y > self.course.heights(at.x, 0.1)[0],
            "is under the ground"
        );
        ensure!(
            0.0 < at.x && at.x < super::course::LENGTH,
            "is beyond a wall"
        );
        let turns = self.moved.contacts.iter().map(|it| wide(it.position));
        let path: Vec<_> = [self.from.center]
            .into_iter()
            .chain(turns)
            .chain([self.to.center])
            .collect();
        let allowed = self.leeway() + self.carried() + wide(self.moved.escape).length();
        for (handle, body, _) in self.near.iter().filter(|it| it.1.kind == BodyKind::Static) {
            let solid = Solid::of_body(body);
            for leg in path
                .windows(2)
                .filter(|leg| (leg[1] - leg[0]).length() > allowed)
            {
                let depth = self
                    .from
                    .at(leg[0])
                    .deepest_on_way(leg[1], &solid, solid.center);
                ensure!(depth <= allowed, "went {depth} through {handle:?}");
            }
        }
        Ok(())
    }

    fn goes_as_asked(&self) -> Result<(), String> {
        let (options, gone) = (self.runner.options, self.to.center - self.from.center);
        // Once a crush is over it may have to get out, by its own size at most.
        let freed = if self.was_pressed() {
            2.0 * self.from.reach()
        } else {
            0.0
        };
        let asked = self.way.length() + self.carried() + freed;
        let sideways = asked + options.corner_correction.to_f64() + self.skin();
        let whole = asked / options.max_slope.to_f64().cos() + self.leeway();
        ensure!(
            gone.x.abs() <= sideways && gone.length() <= whole,
            "went {gone:?}"
        );
        Ok(())
    }

    fn walks_on(&self) -> Result<(), String> {
        let is_ground = |handle| self.course.ground.iter().any(|it| it.0 == handle);
        let is_wall = |handle| self.course.walls.contains(&handle);
        let is_alone = self.near.iter().all(|it| is_ground(it.0) || is_wall(it.0));
        if self.runner.is_fit
            && is_alone
            && self.way.y < 0.0
            && self.last_ground().is_some_and(is_ground)
        {
            ensure!(self.moved.ground.is_some(), "lost the ground");
            // Without grip, a slope takes its share.
            let least = if self.runner.options.grip { 0.95 } else { 0.3 };
            let gone = self.to.center.x - self.from.center.x;
            let is_reached = |body| self.to.depth(&Solid::of_body(body)) > -self.skin();
            let is_walled = self
                .near
                .iter()
                .any(|it| is_wall(it.0) && is_reached(&it.1));
            ensure!(
                self.way.x == 0.0 || is_walled || gone / self.way.x >= least,
                "stalled"
            );
        }
        Ok(())
    }

    fn rides_on(&self) -> Result<(), String> {
        let (&[(handle, body, _)], options) = (&self.near[..], self.runner.options) else {
            return Ok(());
        };
        let (axis, half) = (wide(body.shape.axis()), body.shape.size().x.to_f64() / 2.0);
        let along = (self.to.center - wide(body.shape.center())).dot(axis);
        let is_well_on = (body.kind, body.outline) == (BodyKind::Kinematic, Outline::Full)
            && axis.x > (options.max_slope.to_f64() - 0.05).cos()
            && along.abs() + self.from.reach() * axis.y.abs() < half;
        let holds = self.runner.is_fit || self.way.x == 0.0;
        if self.last_ground() == Some(handle) && self.way.y < 0.0 && is_well_on && holds {
            ensure!(self.moved.ground.is_some(), "lost its platform");
        }
        Ok(())
    }

    fn is_crushed_only_without_room(&self) -> Result<(), String> {
        // Later on, there is room beyond a plank that has almost passed through it.
        let Some(crush) = self.moved.crush.filter(|_| !self.was_pressed()) else {
            return Ok(());
        };
        let travel = self
            .near
            .iter()
            .find(|it| it.0 == crush.by)
            .map_or(0.0, |it| it.2);
        // Room is a straight way, no faster than the push, that is clear for the rest of the step.
        let is_clear = |aside: Vec2, share: f64| {
            let time = 1.0 - (1.0 - crush.time.to_f64()) * (1.0 - share);
            let moved = self.to.at(self.to.center + aside * share);
            self.near.iter().all(|(handle, body, _)| {
                let [was, is] =
                    [self.before.body(*handle).unwrap(), *body].map(|it| Solid::of_body(&it));
                let solid = was.at(was.center + (is.center - was.center) * time);
                let solid = solid.turned(body.omega.to_f64() * DT * time);
                moved.depth(&solid) < -0.1 * aside.length() * share
            })
        };
        for k in 1..=64 {
            let aside =
                Vec2::from_angle(2.4 * f64::from(k)) * (travel * (1.0 - crush.time.to_f64()));
            let has_room = [1.0, 0.5, 0.1, 0.01]
                .into_iter()
                .all(|share| is_clear(aside, share));
            ensure!(!has_room, "had room {aside:?} away");
        }
        Ok(())
    }
}
