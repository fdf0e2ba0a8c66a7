//! Seeded ground of slopes and crooked stairs, with platforms, crates and characters above it.

use rectlide::*;

use super::scenes::figure;
use crate::random::{Random, vector};

pub const LENGTH: f64 = 40.0;
const STEP_HEIGHT: f64 = 0.4;

pub struct Runner<T: Scalar> {
    pub handle: Handle,
    pub options: MoveOptions<T>,
    /// Whether its options let it walk the whole course without leaving the ground.
    pub is_fit: bool,
    pub by_hand: bool,
    pub speed: f64,
}

pub struct Course<T: Scalar> {
    pub world: World<T>,
    pub random: Random,
    /// Its unit of length. The lengths here are in that, and the world's are not.
    pub unit: f64,
    /// The ground's bodies, and the ends of their top faces.
    pub ground: Vec<(Handle, [Vec2; 2])>,
    pub walls: Vec<Handle>,
    pub platforms: Vec<Handle>,
    pub runners: Vec<Runner<T>>,
    steepest: f64,
    outlined: bool,
}

impl<T: Scalar> Course<T> {
    pub fn new(seed: u64, outlined: bool) -> Self {
        let mut random = Random(seed);
        let mut it = Self {
            world: World::new(),
            unit: random.pick(&[1.0, 32.0]),
            steepest: random.pick(&[0.3, 0.7, 0.85]),
            ground: Vec::new(),
            walls: Vec::new(),
            platforms: Vec::new(),
            runners: Vec::new(),
            random,
            outlined,
        };
        it.lay_ground();
        for x in [0.0, LENGTH] {
            let wall = it.frame(Vec2::new(x, 0.0), [0.02, 400.0], 0.0);
            let wall = it.add(Body::new(wall).with_kind(BodyKind::Static));
            it.walls.push(wall);
        }
        let clutter = it.random.pick(&[0.0, 0.4, 0.9]);
        for k in 1..8 {
            let x = 5.0 * f64::from(k);
            if it.random.unit() < clutter {
                it.add_obstacle(x);
            }
            if k % 2 == 1 {
                it.add_runner(x);
            }
        }
        it
    }

    /// The lowest and the highest ground within `reach` of `x`.
    pub fn heights(&self, x: f64, reach: f64) -> [f64; 2] {
        let near = self
            .ground
            .iter()
            .filter(|(_, [p, q])| p.x <= x + reach && x - reach <= q.x);
        let ends = near.flat_map(|&(_, [p, q])| {
            [x - reach, x + reach]
                .map(|x| p.y + (q.y - p.y) * ((x - p.x) / (q.x - p.x)).clamp(0.0, 1.0))
        });
        ends.fold([f64::MAX, f64::MIN], |[low, high], y| {
            [low.min(y), high.max(y)]
        })
    }

    fn frame(&self, center: Vec2, size: [f64; 2], angle: f64) -> Rect<T> {
        let [center, size] =
            [center, size.into()].map(|it| vector(it.x * self.unit, it.y * self.unit));
        Obb::new(center, size, T::from_f64(angle)).unwrap().into()
    }

    fn add(&mut self, body: Body<T>) -> Handle {
        self.world.insert(body, ()).unwrap()
    }

    /// Returns where its top face ends.
    fn slab(&mut self, from: Vec2, size: [f64; 2], angle: f64) -> Vec2 {
        let along = Vec2::from_angle(angle);
        let (to, center) = (
            from + along * size[0],
            from + (along * size[0] - along.perp() * size[1]) / 2.0,
        );
        let handle =
            self.add(Body::new(self.frame(center, size, angle)).with_kind(BodyKind::Static));
        self.ground.push((handle, [from, to]));
        to
    }

    fn lay_ground(&mut self) {
        let (mut at, mut angle) = (Vec2::new(-1.0, 0.0), 0f64);
        while at.x < LENGTH + 1.0 {
            if self.random.below(4) > 0 {
                // A sharper crest would let one slab's corner out through the next.
                angle = self
                    .random
                    .range(-self.steepest, self.steepest)
                    .max(angle - 1.4);
                let size = [self.random.range(1.0, 4.0), self.random.pick(&[0.01, 0.3])];
                at = self.slab(at, size, angle);
                continue;
            }
            let (treads, rise) = (
                3 + self.random.below(4),
                self.random.pick(&[-0.8, 0.8]) * STEP_HEIGHT,
            );
            for k in 0..treads {
                let is_landing = k == 0 || k == treads - 1;
                let length = if is_landing {
                    1.5
                } else {
                    self.random.range(0.4, 1.5)
                };
                angle = self.random.range(-1.0, 1.0) * self.random.pick(&[0.0, 1e-4, 0.04]);
                at.y += if k == 0 {
                    0.0
                } else {
                    rise * self.random.range(0.1, 1.0)
                };
                at = self.slab(at, [length, 0.6], angle);
            }
        }
    }

    fn add_obstacle(&mut self, x: f64) {
        let center = Vec2::new(x, self.heights(x, 4.0)[1] + 2.0);
        let (choice, random) = (self.random.below(5), &mut self.random);
        let (size, angle) = match choice {
            0 => (
                [random.range(0.4, 1.5), random.range(0.4, 1.5)],
                random.pick(&[0.0, 0.3]),
            ),
            1 => ([random.range(0.5, 3.0), 0.01], random.range(-1.6, 1.6)),
            _ => (
                [random.range(2.0, 3.5), random.pick(&[0.05, 1.0])],
                random.pick(&[0.0, 0.0, 0.02, -0.3]),
            ),
        };
        let frame = self.frame(center, size, angle);
        let mut body = Body::new(figure(
            &mut self.random,
            frame,
            self.outlined && choice != 4,
        ));
        body.kind = [BodyKind::Dynamic, BodyKind::Static]
            .get(choice)
            .copied()
            .unwrap_or(BodyKind::Kinematic);
        body.friction = T::from_f64(self.random.pick(&[0.0, 0.6]));
        body.one_way = (choice == 4).then_some(Face::MaxY);
        let handle = self.add(body);
        self.platforms.extend((choice > 1).then_some(handle));
    }

    fn add_runner(&mut self, x: f64) {
        let center = Vec2::new(x, self.heights(x, 4.0)[1] + 5.2);
        let size = [self.random.range(0.5, 1.0), self.random.range(1.0, 2.0)];
        let outline =
            [Outline::Full, Outline::Round][self.random.below(1 + usize::from(self.outlined))];
        let figure = Figure::new(self.frame(center, size, 0.0), outline).unwrap();
        let handle = self.add(Body::new(figure).with_kind(BodyKind::Character));

        let (mut options, is_fit, unit) =
            (MoveOptions::default(), self.random.below(3) > 0, self.unit);
        let mut length = |choices: &[f64]| T::from_f64(self.random.pick(choices) * unit);
        options.step_height = length(if is_fit {
            &[STEP_HEIGHT]
        } else {
            &[0.0, 0.0, 0.2]
        });
        options.snap_distance = length(if is_fit { &[1.5] } else { &[0.0, 0.0, 0.2] });
        options.corner_correction = length(&[0.0, 0.0, 0.2]);
        options.max_slope = T::from_f64(if is_fit {
            self.steepest + 0.02
        } else {
            self.random.range(0.1, 1.0)
        });
        options.push_mass = T::from_f64(self.random.pick(&[0.0, 1.0, 9.0]));
        options.grip = self.random.below(2) == 0;
        options.drop_through = self.random.below(6) == 0;
        self.world.set_move_options(handle, Some(options)).unwrap();
        let by_hand = self.random.below(2) == 0;
        self.runners.push(Runner {
            handle,
            options,
            is_fit,
            by_hand,
            speed: 0.0,
        });
    }

    /// Gives the platforms and the runners new aims.
    pub fn steer(&mut self) {
        for at in 0..self.platforms.len() {
            let center = self.world.body(self.platforms[at]).unwrap().shape.center();
            let [x, y] = [center.x, center.y].map(|it| it.to_f64() / self.unit);
            let (ground, random) = (self.heights(x.clamp(0.0, LENGTH), 0.0)[1], &mut self.random);
            let way = [
                random.range(-3.0, 3.0),
                ground + random.range(-1.0, 3.5) - y,
            ];
            let [x, y] = way.map(|it| it * self.unit * random.pick(&[0.0, 1.0, 1.0]));
            let omega = T::from_f64(random.range(-1.0, 1.0) * random.pick(&[0.0, 0.0, 0.1, 2.0]));
            let aim = |body: &mut Body<T>| (body.velocity, body.omega) = (vector(x, y), omega);
            self.world.edit(self.platforms[at], aim).unwrap();
        }
        for runner in &mut self.runners {
            runner.speed =
                self.random.pick(&[0.0, 3.0, 3.0, 8.0, 30.0]) * self.random.pick(&[-1.0, 1.0]);
        }
    }
}
