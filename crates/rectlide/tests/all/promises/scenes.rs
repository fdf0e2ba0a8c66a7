//! Seeded rooms that mix all that a step can meet.

use rectlide::*;

use super::checker::Layout;
use crate::random::{Random, vector};

/// The side of a cell, which holds one body, in the scene's units.
const CELL: f64 = 2.0;
const WALL: f64 = 0.01;

pub struct Scene<T: Scalar> {
    pub world: World<T>,
    pub layout: Layout,
    pub options: StepOptions<T>,
    pub dt: f64,
    /// Its unit of length, and the bodies that are steered or resized as it runs.
    unit: f64,
    characters: Vec<Handle>,
    growing: Vec<Handle>,
    random: Random,
}

struct Builder<T: Scalar> {
    random: Random,
    world: World<T>,
    unit: f64,
    origin: Vec2,
}

/// A box, or with `outlined` any shape, that fills most of a frame of this size.
pub fn figure<T: Scalar>(random: &mut Random, frame: Rect<T>, outlined: bool) -> Figure<T> {
    let half = frame.size() * T::from_f64(0.5);
    let outline = match random.below(if outlined { 5 } else { 1 }) {
        0 => Outline::Full,
        1 => Outline::Round,
        2 => {
            return Figure::circle(
                frame.center(),
                if half.x < half.y { half.x } else { half.y },
            )
            .unwrap();
        }
        _ => {
            let count = 3 + random.below(6);
            let corner = |k| {
                let angle =
                    (k as f64 + random.range(0.0, 0.3)) * std::f64::consts::TAU / count as f64;
                vector::<T>(
                    0.99 * half.x.to_f64() * angle.cos(),
                    0.99 * half.y.to_f64() * angle.sin(),
                )
            };
            Outline::Hull(Hull::new(&(0..count).map(corner).collect::<Vec<_>>()).unwrap())
        }
    };
    Figure::new(frame, outline).unwrap()
}

impl<T: Scalar> Builder<T> {
    fn chance(&mut self, share: f64) -> bool {
        self.random.unit() < share
    }

    fn frame(&mut self, center: [f64; 2], size: [f64; 2], angle: f64) -> Rect<T> {
        let at = self.origin + Vec2::from(center) * self.unit;
        let (at, size) = (
            vector::<T>(at.x, at.y),
            vector(size[0] * self.unit, size[1] * self.unit),
        );
        match angle == 0.0 && self.chance(0.5) {
            true => Aabb::from_center_size(at, size).unwrap().into(),
            false => Obb::new(at, size, T::from_f64(angle)).unwrap().into(),
        }
    }

    fn add(&mut self, body: Body<T>) -> Handle {
        self.world.insert(body, ()).unwrap()
    }

    fn wall(&mut self, center: [f64; 2], size: [f64; 2]) {
        let frame = self.frame(center, size, 0.0);
        self.add(Body::new(frame).with_kind(BodyKind::Static));
    }

    /// A room of cells, with a shaft beside it. Returns where the walls are.
    fn room(&mut self, [columns, rows]: [usize; 2]) -> [Vec<f64>; 2] {
        let (width, height) = (columns as f64 * CELL, rows as f64 * CELL);
        let (xs, ys) = ([-CELL * 0.7, 0.0, width], [0.0, height]);
        for x in xs {
            self.wall([x, height / 2.0], [WALL, height + 1.0]);
        }
        self.wall([width / 2.0, height], [width + 2.0 * CELL, WALL]);
        let tiles = self.random.pick(&[1, 2 * columns + 4]);
        let tile = (width + 2.0 * CELL) / tiles as f64;
        for k in 0..tiles {
            self.wall([(k as f64 + 0.5) * tile - CELL, 0.0], [tile, WALL]);
        }
        let fences =
            |all: &[f64], origin: f64| all.iter().map(|at| origin + at * self.unit).collect();
        [fences(&xs, self.origin.x), fences(&ys, self.origin.y)]
    }
}

impl<T: Scalar> Scene<T> {
    pub fn new(seed: u64, most_bodies: usize, outlined: bool) -> Self {
        let mut random = Random(seed);
        let count = (3.0 * (most_bodies as f64 / 3.0).powf(random.unit())).round() as usize;
        let unit = random.pick(&[1.0, 1.0, 32.0, 0.05]);
        let far = random.pick(&[0.0, 0.0, if size_of::<T>() == 4 { 100.0 } else { 1e6 }]);
        let origin = Vec2::new(random.range(-far, far), random.range(-far, far)) * unit;
        let mut it = Builder {
            random,
            world: World::new(),
            unit,
            origin,
        };
        let columns = ((count as f64).sqrt() * it.random.range(0.5, 1.6)).ceil() as usize;
        let rows = count.div_ceil(columns) + 1;
        let mut layout = Layout {
            fences: it.room([columns, rows]),
            ..Layout::default()
        };

        let (turned, heaviest) = (
            it.random.pick(&[0.0, 0.5, 1.0]),
            it.random.pick(&[0.0, 2.0, 6.0]),
        );
        let bounciness = it
            .random
            .pick(&[[0.0; 2], [0.0; 2], [0.0, 1.0], [1.0; 2], [0.5; 2]]);
        let (speed, friction) = (
            it.random.pick(&[0.0, 1.0, 5.0, 200.0]),
            it.random.pick(&[0.0, 0.0, 1.0]),
        );
        let mut share = |share: f64| it.random.pick(&[0.0, 0.0, 0.0, share]);
        let [spinners, pushers, walkers, growers] = [0.2, 0.05, 0.15, 0.1].map(&mut share);
        let (fixed, oddities) = (share(0.1), share(0.1));
        layout.has_overlaps = growers > 0.0 && it.chance(0.5);
        let (mut characters, mut growing) = (Vec::new(), Vec::new());
        for k in 0..count {
            let is_in_shaft = k < (count / 8).min(rows - 1);
            let cell = if is_in_shaft {
                [-0.35, k as f64 + 0.5]
            } else {
                [(k % columns) as f64 + 0.5, (k / columns) as f64 + 0.5]
            };
            let mut size = [it.random.range(0.4, 1.2), it.random.range(0.4, 1.2)];
            size[1] *= it.random.pick(&[1.0, 1.0, 1.0, 1.0, 0.2]);
            let angle = if it.chance(turned) && !is_in_shaft {
                it.random.range(-3.0, 3.0)
            } else {
                0.0
            };
            let jitter = it.random.range(-0.1, 0.1);
            let size = if is_in_shaft { [0.9, size[1]] } else { size };
            let frame = it.frame([cell[0] * CELL + jitter, cell[1] * CELL], size, angle);
            let mut body = Body::new(figure(&mut it.random, frame, outlined && !is_in_shaft));
            body.velocity = it.random.vector(speed * unit);
            body.mass = T::from_f64(10f64.powf(it.random.range(0.0, heaviest)));
            body.restitution = T::from_f64(it.random.range(bounciness[0], bounciness[1]));
            body.friction = T::from_f64(it.random.range(0.0, friction));
            if !is_in_shaft {
                if it.chance(spinners) {
                    body.omega = T::from_f64(it.random.range(-8.0, 8.0));
                }
                for (share, kind) in [
                    (fixed, BodyKind::Static),
                    (pushers, BodyKind::Kinematic),
                    (walkers, BodyKind::Character),
                ] {
                    if it.chance(share) {
                        (body.kind, body.velocity) = (kind, it.random.vector(3.0 * unit));
                    }
                }
                body.sensor = it.chance(oddities);
                if body.kind == BodyKind::Static && it.chance(5.0 * oddities) {
                    body.one_way = Some(Face::MaxY);
                }
            }
            let handle = it.add(body);
            layout
                .shaft
                .extend((is_in_shaft && !layout.has_overlaps).then_some(handle));
            characters.extend((body.kind == BodyKind::Character).then_some(handle));
            let yields = matches!(body.kind, BodyKind::Dynamic | BodyKind::Character);
            growing.extend((layout.has_overlaps && yields && it.chance(growers)).then_some(handle));
        }
        if pushers > 0.0 && it.chance(0.5) {
            // A plough or a lift as large as the room, which begins outside it.
            let (width, height) = (columns as f64 * CELL, rows as f64 * CELL);
            let (frame, velocity) = match it.chance(0.5) {
                true => (
                    it.frame([width + 0.6, height / 2.0], [1.0, height], 0.0),
                    [-2.0, 0.0],
                ),
                false => (
                    it.frame([width / 2.0, -0.6], [width - 0.1, 1.0], 0.0),
                    [0.0, 2.0],
                ),
            };
            it.add(
                Body::new(frame)
                    .with_kind(BodyKind::Kinematic)
                    .with_velocity(vector(velocity[0] * unit, velocity[1] * unit)),
            );
        }
        let mut options = StepOptions::default();
        options.gravity = vector(0.0, -unit * it.random.pick(&[0.0, 9.81, 9.81, 30.0]));
        options.detection = it.random.pick(&[
            Detection::Continuous,
            Detection::Continuous,
            Detection::Continuous,
            Detection::Swept,
            Detection::Substeps,
            Detection::Discrete,
        ]);
        options.character.grip = it.chance(0.5);
        let dt = it.random.pick(&[1.0 / 60.0, 1.0 / 60.0, 1.0 / 240.0, 0.05]);
        Self {
            world: it.world,
            layout,
            options,
            dt,
            unit,
            characters,
            growing,
            random: it.random,
        }
    }

    /// What a game would do before this step.
    pub fn steer(&mut self, step: usize) {
        for list in [&mut self.characters, &mut self.growing] {
            list.retain(|&handle| self.world.body(handle).is_ok());
        }
        for &handle in self.characters.iter().filter(|_| step.is_multiple_of(20)) {
            let velocity = vector(
                self.random.range(-5.0, 5.0) * self.unit,
                self.random.pick(&[0.0, 6.0]) * self.unit,
            );
            self.world
                .edit(handle, |body| body.velocity = velocity)
                .unwrap();
        }
        for &handle in self.growing.iter().filter(|_| step % 50 == 49) {
            let (shape, growth) = (
                self.world.body(handle).unwrap().shape,
                T::from_f64(self.random.range(1.0, 1.6)),
            );
            let grown = Obb::from_axis(shape.center(), shape.size() * growth, shape.axis());
            self.world.set_shape(handle, grown.unwrap()).unwrap();
        }
    }
}
