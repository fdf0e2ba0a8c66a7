//! Watches a world from outside, and names the first promise that a step breaks.

use std::collections::{BTreeMap, BTreeSet};

use rectlide::*;

use super::geometry::{Solid, wide};

/// The overlap allowed between dynamic bodies, and the rise of energy.
const OVERLAP: f64 = 0.01;
const RISE: f64 = 1e-4;
/// A character overlooks a few millionths of its size.
const CHARACTER_SKIN: f64 = 2e-5;

#[derive(Clone)]
struct Seen<T: Scalar> {
    handle: Handle,
    body: Body<T>,
    solid: Solid,
    is_asleep: bool,
}

/// What a scene knows of its own layout.
#[derive(Clone, Default)]
pub struct Layout {
    /// Where thin walls cross the whole scene, along x and along y. No centre ever crosses one.
    pub fences: [Vec<f64>; 2],
    /// Bodies in a shaft too narrow for them to pass each other, from the bottom up.
    pub shaft: Vec<Handle>,
    /// Whether bodies overlap at the start, or are made to.
    pub has_overlaps: bool,
}

pub struct Checker<T: Scalar> {
    layout: Layout,
    before: Vec<Seen<T>>,
    contacts: BTreeSet<[Handle; 2]>,
    /// The energy at the start, and the least since.
    energy: Option<[f64; 2]>,
    floor: f64,
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}
pub(super) use ensure;

fn look<T: Scalar>(world: &World<T>) -> Vec<Seen<T>> {
    let see = |(handle, body, _)| Seen {
        handle,
        solid: Solid::of_body(&body),
        is_asleep: world.is_asleep(handle).unwrap(),
        body,
    };
    world.iter().map(see).collect()
}

fn yields<T>(body: &Body<T>) -> bool {
    matches!(body.kind, BodyKind::Dynamic | BodyKind::Character)
}

fn block_each_other<T>(a: &Body<T>, b: &Body<T>) -> bool {
    a.layers.meets(b.layers) && !a.sensor && !b.sensor && (yields(a) || yields(b))
}

impl<T: Scalar> Checker<T> {
    pub fn new(world: &World<T>, layout: Layout) -> Self {
        let before = look(world);
        let bottoms = before
            .iter()
            .map(|it| it.solid.shadow(Vec2::new(0.0, 1.0))[0]);
        Self {
            layout,
            floor: bottoms.fold(f64::MAX, f64::min),
            before,
            contacts: BTreeSet::new(),
            energy: None,
        }
    }

    /// Makes one step, with gravity along y, and checks it.
    pub fn step(
        &mut self,
        world: &mut World<T>,
        dt: f64,
        options: &StepOptions<T>,
    ) -> Result<StepReport, String> {
        self.before = look(world);
        let report = world
            .step(T::from_f64(dt), options)
            .map_err(|error| error.to_string())?;
        let (now, dt) = (look(world), T::from_f64(dt).to_f64());
        let near = self.near_pairs(&now);
        self.events_alternate(world, &now)?;
        self.energy_does_not_rise(&now, wide(options.gravity).y)?;
        self.the_free_fly_and_sleepers_rest(world, &now, &near, dt, wide(options.gravity), report)?;
        if matches!(options.detection, Detection::Continuous | Detection::Swept) {
            self.nobody_leaves_its_room(&now)?;
            if !self.layout.has_overlaps {
                self.nothing_is_inside_a_solid(world, &now, &near, dt)?;
            }
            self.a_crush_ends_at_something_immovable(world, &now, &near, options)?;
        }
        Ok(report)
    }

    /// The pairs whose bounds, over the whole step and with room to spare, meet.
    fn near_pairs(&self, now: &[Seen<T>]) -> Vec<[usize; 2]> {
        let spare = |it: &Seen<T>| 0.1 * it.solid.thickness() + it.solid.rounding::<T>(&it.solid);
        let spares: Vec<_> = now.iter().map(spare).collect();
        let span = |at: usize, axis| {
            let (p, q) = (
                self.before[at].solid.shadow(axis),
                now[at].solid.shadow(axis),
            );
            let spare = spares[at];
            [p[0].min(q[0]) - spare, p[1].max(q[1]) + spare]
        };
        let bounds = |at| {
            (
                span(at, Vec2::new(1.0, 0.0)),
                span(at, Vec2::new(0.0, 1.0)),
                at,
            )
        };
        let mut all: Vec<_> = (0..now.len()).map(bounds).collect();
        all.sort_by(|p, q| p.0[0].total_cmp(&q.0[0]));
        let mut pairs = Vec::new();
        for (k, p) in all.iter().enumerate() {
            for q in all[k + 1..].iter().take_while(|q| q.0[0] <= p.0[1]) {
                if q.1[0] <= p.1[1]
                    && p.1[0] <= q.1[1]
                    && block_each_other(&now[p.2].body, &now[q.2].body)
                {
                    pairs.push([p.2, q.2]);
                }
            }
        }
        pairs
    }

    fn events_alternate(&mut self, world: &World<T>, now: &[Seen<T>]) -> Result<(), String> {
        let asleep = self
            .before
            .iter()
            .zip(now)
            .filter(|(was, is)| was.is_asleep && is.is_asleep);
        let asleep: BTreeSet<_> = asleep.map(|it| it.0.handle).collect();
        for event in world.events() {
            let pair = [event.a, event.b];
            let alternates = match event.kind {
                EventKind::Begin => {
                    self.contacts.insert(pair) && (wide(event.normal).length() - 1.0).abs() < 1e-5
                }
                EventKind::End => self.contacts.remove(&pair),
                _ => true,
            };
            ensure!(alternates, "out of turn: {event:?}");
            ensure!(
                !pair.iter().all(|it| asleep.contains(it)),
                "between sleepers: {event:?}"
            );
        }
        Ok(())
    }

    fn energy_does_not_rise(&mut self, now: &[Seen<T>], gravity: f64) -> Result<(), String> {
        let does_work = |it: &Seen<T>| match it.body.kind {
            BodyKind::Static => false,
            BodyKind::Dynamic => it.body.omega != T::default(),
            _ => true,
        };
        let falling = |all: &[Seen<T>]| -> Vec<(f64, f64, Solid)> {
            let dynamic = all.iter().filter(|it| it.body.kind == BodyKind::Dynamic);
            dynamic
                .map(|it| {
                    (
                        it.body.mass.to_f64(),
                        wide(it.body.velocity).length(),
                        it.solid.clone(),
                    )
                })
                .collect()
        };
        let total = |all: &[Seen<T>]| -> f64 {
            let own = |(mass, speed, solid): &(f64, f64, Solid)| {
                mass * (speed * speed / 2.0 - gravity * (solid.center.y - self.floor))
            };
            falling(all).iter().map(own).sum()
        };
        let (energy, before) = (total(now), total(&self.before));
        ensure!(energy.is_finite(), "the energy is {energy}");
        if self.layout.has_overlaps || now.iter().any(does_work) {
            return Ok(());
        }
        // What is stored is rounded, but that does not add up.
        let half_step = |it: &Solid| {
            (T::from_f64(it.center.y * (1.0 + 2e-7)) - T::from_f64(it.center.y))
                .to_f64()
                .abs()
        };
        let is_coarse = size_of::<T>() == 4;
        let rounding: f64 = falling(now)
            .iter()
            .filter(|_| is_coarse)
            .map(|it| it.0 * -gravity * half_step(&it.2))
            .sum();
        let [start, least] = self.energy.get_or_insert([before; 2]);
        // A bounce pays back what falling in steps has lost.
        let bounces = gravity != 0.0 && now.iter().any(|it| it.body.restitution != T::default());
        let most = if bounces { *start } else { *least } + RISE * *start + rounding;
        ensure!(
            energy <= most,
            "the energy rose from {start}, at least {least}, to {energy}"
        );
        *least = least.min(energy);
        Ok(())
    }

    fn is_in_flight(&self, now: &[Seen<T>], at: usize, dt: f64) -> bool {
        let (was, is) = (&self.before[at], &now[at]);
        let astray = is.solid.center - was.solid.center - wide(is.body.velocity) * dt;
        is.body.omega == T::default() && astray.length() <= is.solid.rounding::<T>(&was.solid)
    }

    fn the_free_fly_and_sleepers_rest(
        &self,
        world: &World<T>,
        now: &[Seen<T>],
        near: &[[usize; 2]],
        dt: f64,
        gravity: Vec2,
        report: StepReport,
    ) -> Result<(), String> {
        let crowded: BTreeSet<_> = near.iter().flatten().collect();
        let touched: BTreeSet<_> = self.contacts.iter().flatten().collect();
        let met: BTreeSet<_> = world.events().iter().flat_map(|it| [it.a, it.b]).collect();
        let mut awake = 0;
        for (at, (was, is)) in self.before.iter().zip(now).enumerate() {
            if is.body.kind != BodyKind::Dynamic {
                continue;
            }
            awake += usize::from(!is.is_asleep);
            if is.is_asleep {
                let is_borne = gravity == Vec2::ZERO || touched.contains(&is.handle);
                ensure!(
                    is.body.velocity == Vec2::ZERO && is_borne,
                    "{:?} sleeps on nothing, at {:?}",
                    is.handle,
                    is.body.velocity
                );
                let was_parted = self.layout.has_overlaps;
                ensure!(
                    !was.is_asleep || was.body == is.body || was_parted,
                    "{:?} moved in its sleep",
                    is.handle
                );
            }
            // What is slow cannot have gone out and back.
            let expected = wide(was.body.velocity) + gravity * dt;
            let is_alone =
                !crowded.contains(&at) && expected.length() * dt < 0.05 * is.solid.thickness();
            if is_alone
                && !was.is_asleep
                && !met.contains(&is.handle)
                && !touched.contains(&is.handle)
                && !self.layout.has_overlaps
            {
                let error = (wide(is.body.velocity) - expected).length();
                let flies = error <= 1e-6 * (expected.length() + gravity.length() * dt);
                ensure!(
                    flies,
                    "{:?} met nothing, but has {:?}, not {expected:?}",
                    is.handle,
                    is.body.velocity
                );
            }
        }
        ensure!(
            report.awake == awake,
            "{awake} are awake, not {}",
            report.awake
        );
        Ok(())
    }

    fn nobody_leaves_its_room(&self, now: &[Seen<T>]) -> Result<(), String> {
        for (was, is) in self
            .before
            .iter()
            .zip(now)
            .filter(|it| yields(&it.1.body) && !it.1.body.sensor)
        {
            let [from, to] = [was, is].map(|it| <[f64; 2]>::from(it.solid.center));
            for (axis, fences) in self.layout.fences.iter().enumerate() {
                let is_crossed = fences
                    .iter()
                    .any(|&it| (from[axis] < it) != (to[axis] < it));
                // The centre of a hull's frame may be on its edge.
                let reach = is
                    .solid
                    .shadow([Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)][axis]);
                let is_astride = fences.iter().any(|&it| reach[0] < it && it < reach[1]);
                ensure!(
                    !is_crossed || (is_astride && self.layout.has_overlaps),
                    "{:?} went from {from:?} to {to:?}",
                    is.handle
                );
            }
        }
        let height = |handle| {
            now.iter()
                .find(|it| it.handle == handle)
                .map(|it| it.solid.center.y)
        };
        let heights: Vec<_> = self.layout.shaft.iter().map(|&it| height(it)).collect();
        ensure!(
            heights.is_sorted(),
            "bodies passed each other in the shaft: {heights:?}"
        );
        Ok(())
    }

    fn nothing_is_inside_a_solid(
        &self,
        world: &World<T>,
        now: &[Seen<T>],
        near: &[[usize; 2]],
        dt: f64,
    ) -> Result<(), String> {
        let crushes = world
            .events()
            .iter()
            .filter(|it| it.kind == EventKind::Crushed);
        let crushed: BTreeSet<_> = crushes.map(|it| it.a).collect();
        // Among equal masses, a few bounces can put a body back on its very line.
        let struck = world
            .events()
            .iter()
            .filter(|it| it.kind == EventKind::Begin);
        let struck: BTreeSet<_> = struck.flat_map(|it| [it.a, it.b]).collect();
        for &[p, q] in near {
            let (a, b) = (&now[p], &now[q]);
            let kinds = [a.body.kind, b.body.kind];
            let is_pressed = kinds.contains(&BodyKind::Kinematic)
                && (crushed.contains(&a.handle) || crushed.contains(&b.handle));
            if is_pressed || a.body.one_way.is_some() || b.body.one_way.is_some() {
                continue;
            }
            let mut allowed = a.solid.rounding::<T>(&b.solid);
            if kinds == [BodyKind::Dynamic; 2] {
                allowed += OVERLAP * a.solid.thickness().min(b.solid.thickness());
            }
            for it in [a, b]
                .into_iter()
                .filter(|it| it.body.kind == BodyKind::Character)
            {
                allowed += CHARACTER_SKIN * it.solid.reach();
            }
            let depth = a.solid.depth(&b.solid);
            ensure!(
                depth <= allowed,
                "{:?} is {depth} deep in {:?}: {kinds:?}",
                a.handle,
                b.handle
            );
            // A body whose velocity has not been changed by a contact went straight.
            let went_straight = |at: usize| {
                let (was, is) = (&self.before[at].body, &now[at].body);
                is.kind == BodyKind::Static
                    || (is.kind == BodyKind::Dynamic
                        && !struck.contains(&now[at].handle)
                        && was.velocity.x == is.velocity.x
                        && is.velocity.x != T::default()
                        && self.is_in_flight(now, at, dt))
            };
            let way = (a.solid.center - self.before[p].solid.center)
                - (b.solid.center - self.before[q].solid.center);
            if way.length() > 0.2 * a.solid.thickness().min(b.solid.thickness())
                && went_straight(p)
                && went_straight(q)
            {
                let depth = self.before[p].solid.deepest_on_way(
                    a.solid.center,
                    &self.before[q].solid,
                    b.solid.center,
                );
                ensure!(
                    depth <= 2.0 * allowed,
                    "{:?} went {depth} through {:?}",
                    a.handle,
                    b.handle
                );
            }
        }
        Ok(())
    }

    fn a_crush_ends_at_something_immovable(
        &self,
        world: &World<T>,
        now: &[Seen<T>],
        near: &[[usize; 2]],
        options: &StepOptions<T>,
    ) -> Result<(), String> {
        let mut crushes = world
            .events()
            .iter()
            .filter(|it| it.kind == EventKind::Crushed)
            .peekable();
        if crushes.peek().is_none() {
            return Ok(());
        }
        let mut neighbours = BTreeMap::<usize, Vec<usize>>::new();
        for &[p, q] in near {
            let (a, b) = (&now[p].solid, &now[q].solid);
            // What barred the way may have moved on since, or turned away.
            let moved =
                [p, q].map(|at| (now[at].solid.center - self.before[at].solid.center).length());
            let spare = 0.05 * a.reach().min(b.reach()) + a.rounding::<T>(b) + moved[0] + moved[1];
            let depth = (a.depth(b)).max(self.before[p].solid.depth(&self.before[q].solid));
            if depth >= -spare || options.detection == Detection::Swept {
                neighbours.entry(p).or_default().push(q);
                neighbours.entry(q).or_default().push(p);
            }
        }
        // A character that has been buried stays so until it can get all the way out.
        let is_buried = |handle| world.last_move(handle).unwrap().is_some_and(|it| it.stuck);
        for crush in crushes.filter(|it| !is_buried(it.a)) {
            let start = now.iter().position(|it| it.handle == crush.a).unwrap();
            let (mut chain, mut seen, mut ends) = (vec![start], BTreeSet::from([start]), false);
            while let Some(at) = chain.pop() {
                for &next in neighbours
                    .get(&at)
                    .into_iter()
                    .flatten()
                    .filter(|&&it| seen.insert(it))
                {
                    ends |= !yields(&now[next].body) && now[next].handle != crush.b;
                    chain.extend(yields(&now[next].body).then_some(next));
                }
            }
            ensure!(ends, "nothing immovable is behind {crush:?}");
        }
        Ok(())
    }
}
