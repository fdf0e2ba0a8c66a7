//! Whole steps, against Box2D with turning locked, no friction, four sub-steps and its default sleep.
//!
//! Both are deterministic, so each step counts with its least time over the rounds.

use std::hint::black_box;
use std::time::Instant;

use rectlide::{Body, BodyKind, Layers, Scalar, Shape, StepOptions, World};
use serde_json::{Value, json};

use crate::box2d::*;
use crate::race::row;
use crate::scenes::{self, Plain, Random};

const DT: f32 = 1.0 / 60.0;
const ROUNDS: usize = 3;
const GRAVITY: f32 = -10.0;

/// Boxes of mass 1 in a square room.
pub struct Scene {
    room: f32,
    wall: f32,
    pub boxes: Vec<(Plain, [f32; 2])>,
    restitution: f32,
    gravity: f32,
    steps: usize,
}

fn grid(
    [columns, rows]: [usize; 2],
    pitch: f32,
    speed: f32,
    turned: bool,
) -> Vec<(Plain, [f32; 2])> {
    let mut random = Random(21);
    let cell = |k: usize| {
        let [x, y] = [k % columns, k / columns].map(|at| (at as f32 + 0.5) * pitch);
        let plain = Plain {
            center: [x + random.range(-0.2, 0.2), y],
            half: random.pair(0.3, 0.5),
            angle: if turned { random.range(-3.0, 3.0) } else { 0.0 },
        };
        (plain, random.pair(-speed, speed))
    };
    (0..columns * rows).map(cell).collect()
}

/// Times each step, keeping the least in `times`.
fn time_steps(times: &mut [f64], mut step: impl FnMut()) {
    for time in times {
        let began = Instant::now();
        step();
        *time = time.min(began.elapsed().as_nanos() as f64);
    }
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

impl Scene {
    fn gas(turned: bool) -> Self {
        Self {
            room: 300.0,
            wall: 0.5,
            boxes: grid([100, 100], 3.0, 8.0, turned),
            restitution: 1.0,
            gravity: 0.0,
            steps: 120,
        }
    }

    pub fn heap(cells: [usize; 2], turned: bool) -> Self {
        Self {
            room: cells[0] as f32 * 2.0,
            wall: 0.5,
            boxes: grid(cells, 2.0, 1.0, turned),
            restitution: 0.0,
            gravity: GRAVITY,
            steps: 360,
        }
    }

    pub fn walls(&self) -> [Plain; 4] {
        let (middle, wall) = (self.room / 2.0, self.wall);
        let side = |center, half| Plain {
            center,
            half,
            angle: 0.0,
        };
        [
            side([middle, -wall], [middle + 1.0, wall]),
            side([middle, self.room + wall], [middle + 1.0, wall]),
            side([-wall, middle], [wall, middle + 1.0]),
            side([self.room + wall, middle], [wall, middle + 1.0]),
        ]
    }

    fn count_inside(&self, centers: impl Iterator<Item = [f64; 2]>) -> usize {
        centers
            .filter(|at| at.iter().all(|&it| 0.0 < it && it < f64::from(self.room)))
            .count()
    }

    /// Returns how many boxes are in the room at the end.
    fn ours<T: Scalar>(&self, times: &mut [f64]) -> usize {
        let mut world = World::<T>::new();
        for wall in self.walls() {
            world
                .insert(Body::new(wall.obb()).with_kind(BodyKind::Static), ())
                .unwrap();
        }
        for (plain, velocity) in &self.boxes {
            let mut body = Body::new(plain.obb()).with_velocity(scenes::vector(*velocity));
            body.restitution = T::from_f64(self.restitution.into());
            world.insert(body, ()).unwrap();
        }
        let mut options = StepOptions::default();
        options.gravity = scenes::vector([0.0, self.gravity]);
        time_steps(times, || {
            black_box(world.step(T::from_f64(DT.into()), &options).unwrap());
        });
        let centers = world.iter().map(|(_, body, ())| body.shape.center());
        self.count_inside(centers.map(|at| [at.x.to_f64(), at.y.to_f64()]))
    }

    fn box2d(&self, times: &mut [f64]) -> usize {
        // SAFETY: the definitions come from Box2D, and every id is used before the world is destroyed.
        unsafe {
            let mut definition = b2DefaultWorldDef();
            definition.gravity = vector([0.0, self.gravity]);
            let world = b2CreateWorld(&definition);
            let add = |plain: &Plain, velocity: Option<[f32; 2]>| {
                let (mut body, mut shape) = (b2DefaultBodyDef(), b2DefaultShapeDef());
                (body.position, body.rotation) = (vector(plain.center), rotation(plain.angle));
                if let Some(velocity) = velocity {
                    (body.type_, body.linearVelocity) =
                        (b2BodyType_b2_dynamicBody, vector(velocity));
                    body.motionLocks.angularZ = true;
                    shape.material.restitution = self.restitution;
                }
                (shape.material.friction, shape.enableContactEvents) = (0.0, true);
                shape.density = 0.25 / (plain.half[0] * plain.half[1]);
                let id = b2CreateBody(world, &body);
                b2CreatePolygonShape(id, &shape, &polygon(plain));
                id
            };
            self.walls().iter().for_each(|wall| _ = add(wall, None));
            let ids: Vec<_> = self
                .boxes
                .iter()
                .map(|(plain, it)| add(plain, Some(*it)))
                .collect();
            time_steps(times, || b2World_Step(world, DT, 4));
            let centers = ids.iter().map(|&id| b2Body_GetPosition(id));
            let inside = self.count_inside(centers.map(|at| [at.x.into(), at.y.into()]));
            b2DestroyWorld(world);
            inside
        }
    }

    fn race(&self, name: &str) -> Vec<Value> {
        let [mut narrow, mut wide, mut peer] = [(); 3].map(|()| vec![f64::MAX; self.steps]);
        let mut kept = 0;
        for _ in 0..ROUNDS {
            assert_eq!(self.ours::<f32>(&mut narrow), self.boxes.len(), "{name}");
            assert_eq!(self.ours::<f64>(&mut wide), self.boxes.len(), "{name}");
            kept = self.box2d(&mut peer);
        }
        let worst = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
        let report = |(suffix, ours): (&str, Vec<f64>)| {
            let mut row = row(
                &format!("{name}{suffix}"),
                mean(&ours),
                "Box2D 3.2",
                mean(&peer),
            );
            row["worst_ns"] = json!([worst(&ours), worst(&peer)]);
            if kept != self.boxes.len() {
                row["peer_lost"] = json!(self.boxes.len() - kept);
            }
            row
        };
        [("", narrow), ("/f64", wide)].map(report).into()
    }
}

pub fn gas() -> Vec<Value> {
    Scene::gas(false).race("step-gas")
}

pub fn gas_turned() -> Vec<Value> {
    Scene::gas(true).race("step-gas-turned")
}

pub fn resting() -> Vec<Value> {
    let stacked = |k: usize| Plain {
        center: [(k / 5) as f32 * 1.5 + 1.0, (k % 5) as f32 + 0.5],
        half: [0.5; 2],
        angle: 0.0,
    };
    let scene = Scene {
        room: 1502.0,
        boxes: (0..5000).map(|k| (stacked(k), [0.0; 2])).collect(),
        steps: 300,
        ..Scene::heap([0, 0], false)
    };
    scene.race("step-resting")
}

pub fn heap() -> Vec<Value> {
    Scene::heap([20, 15], false).race("step-heap")
}

pub fn heap_turned() -> Vec<Value> {
    Scene::heap([20, 15], true).race("step-heap-turned")
}

pub fn heap_2k() -> Vec<Value> {
    Scene::heap([50, 40], false).race("step-heap-2k")
}

pub fn fast() -> Vec<Value> {
    let scene = Scene {
        room: 75.0,
        wall: 0.005,
        boxes: grid([25, 20], 3.0, 250.0, true),
        restitution: 1.0,
        gravity: 0.0,
        steps: 300,
    };
    scene.race("step-fast")
}

/// 5,000 sensors among 200 targets, in pixels. Each size is raced against size 4.
pub fn bullets() -> Vec<Value> {
    let time = |size: f32| {
        let mut times = vec![f64::MAX; 120];
        for _ in 0..ROUNDS {
            let (mut world, mut random) = (World::<f32>::new(), Random(5));
            for k in 0..5200 {
                let is_bullet = k >= 200;
                let plain = Plain {
                    center: random.pair(0.0, 2000.0),
                    half: [if is_bullet { size / 2.0 } else { 16.0 }; 2],
                    angle: 0.0,
                };
                let mut body = Body::new(plain.obb()).with_kind(BodyKind::Static);
                if is_bullet {
                    body = Body::new(plain.obb()).with_velocity(random.pair(-300.0, 300.0));
                    (body.sensor, body.layers) = (true, Layers { layer: 1, mask: 2 });
                }
                world.insert(body, ()).unwrap();
            }
            time_steps(&mut times, || {
                _ = black_box(world.step(DT, &StepOptions::default()))
            });
        }
        mean(&times)
    };
    let usual = time(4.0);
    let against = |size| {
        row(
            &format!("step-bullets/{size}"),
            time(size),
            "rectlide with size 4",
            usual,
        )
    };
    [1.0, 0.1, 0.0].map(against).into()
}
