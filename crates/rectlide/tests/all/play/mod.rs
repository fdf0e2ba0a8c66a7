//! Small levels, played as a game would play them.

mod characters;
mod controls;
mod crates;
mod outlines;

use rectlide::*;

pub const DT: f64 = 1.0 / 60.0;
pub const GRAVITY: f64 = 20.0;

/// One of the ways to play a level. None of them should change what happens.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub detection: Detection,
    pub grip: bool,
    /// Whether characters are moved with `move_and_slide` before each step.
    pub by_hand: bool,
    /// Where the level's +x and +y lie in the world.
    pub right: Vec2,
    pub up: Vec2,
}

pub const PLAIN: Variant = Variant {
    detection: Detection::Continuous,
    grip: true,
    by_hand: false,
    right: Vec2::new(1.0, 0.0),
    up: Vec2::new(0.0, 1.0),
};

/// Runs `play` in every variant. A failure names its variant last.
pub fn in_every_variant(play: impl Fn(Level)) {
    use Detection::*;
    let (x, y) = (PLAIN.right, PLAIN.up);
    for detection in [Continuous, Swept, Substeps, Discrete] {
        for [grip, by_hand] in [[true, false], [false, false], [true, true], [false, true]] {
            for [right, up] in [[x, y], [-x, y], [x, -y], [y, x]] {
                let variant = Variant {
                    detection,
                    grip,
                    by_hand,
                    right,
                    up,
                };
                println!("{variant:?}");
                play(Level::new(variant));
            }
        }
    }
}

/// A world that is addressed in the level's own coordinates.
pub struct Level {
    pub world: World,
    pub options: StepOptions,
    pub variant: Variant,
    /// The kinds of the events so far.
    pub events: Vec<EventKind>,
    characters: Vec<Handle>,
}

pub fn rect([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Body {
    Body::new(Aabb::new([x0, y0], [x1, y1]).unwrap())
}

pub fn turned(center: [f64; 2], size: [f64; 2], degrees: f64) -> Body {
    Body::new(Obb::from_degrees(center, size, degrees).unwrap())
}

/// A box half a unit thick whose top face runs between two points, from left to right.
pub fn ramp(from: [f64; 2], to: [f64; 2]) -> Body {
    let (from, way) = (Vec2::from(from), Vec2::from(to) - from.into());
    let axis = way / way.length();
    let center = from + way / 2.0 - axis.perp() * 0.25;
    Body::new(Obb::from_axis(center, [way.length(), 0.5], axis).unwrap())
}

pub fn floor() -> Body {
    rect([-50.0, -1.0], [50.0, 0.0])
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: [f64; 2], within: f64) {
    let error = (found - expected.into()).length();
    assert!(error <= within, "{found:?} is not {expected:?}");
}

impl Level {
    pub fn new(variant: Variant) -> Self {
        let mut options = StepOptions::default();
        (options.detection, options.gravity) = (variant.detection, variant.up * -GRAVITY);
        (options.character.grip, options.character.up) = (variant.grip, variant.up);
        let (world, events, characters) = Default::default();
        Self {
            world,
            options,
            variant,
            events,
            characters,
        }
    }

    pub fn outward(&self, v: impl Into<Vec2>) -> Vec2 {
        let v = v.into();
        self.variant.right * v.x + self.variant.up * v.y
    }

    pub fn inward(&self, v: Vec2) -> Vec2 {
        Vec2::new(v.dot(self.variant.right), v.dot(self.variant.up))
    }

    /// A box in the world. A mirror keeps its +y face on top.
    pub fn place(&self, shape: Rect) -> Obb {
        let top = self.outward(shape.axis().perp());
        Obb::from_axis(self.outward(shape.center()), shape.size(), -top.perp()).unwrap()
    }

    pub fn add(&mut self, mut body: Body) -> Handle {
        body.shape = self.place(body.shape).into();
        body.velocity = self.outward(body.velocity);
        body.omega *= self.variant.right.cross(self.variant.up);
        let handle = self.world.insert(body, ()).unwrap();
        self.characters
            .extend((body.kind == BodyKind::Character).then_some(handle));
        handle
    }

    pub fn solid(&mut self, body: Body) -> Handle {
        self.add(body.with_kind(BodyKind::Static))
    }

    pub fn platform(&mut self, body: Body, velocity: [f64; 2]) -> Handle {
        self.add(body.with_kind(BodyKind::Kinematic).with_velocity(velocity))
    }

    /// A character 1 wide and 2 tall, with its feet here.
    pub fn hero(&mut self, x: f64, y: f64) -> Handle {
        self.add(turned([x, y + 1.0], [1.0, 2.0], 0.0).with_kind(BodyKind::Character))
    }

    pub fn feet(&self, handle: Handle) -> Vec2 {
        let shape = self.world.body(handle).unwrap().shape;
        self.inward(shape.center()) - Vec2::new(0.0, shape.size().y / 2.0)
    }

    pub fn velocity(&self, handle: Handle) -> Vec2 {
        self.inward(self.world.body(handle).unwrap().velocity)
    }

    pub fn set_velocity(&mut self, handle: Handle, velocity: [f64; 2]) {
        let velocity = self.outward(velocity);
        self.world
            .edit(handle, |body| body.velocity = velocity)
            .unwrap();
    }

    pub fn last_move(&self, handle: Handle) -> &Move {
        self.world.last_move(handle).unwrap().unwrap()
    }

    /// A move at once, outside any step.
    pub fn nudge(&mut self, handle: Handle, way: [f64; 2]) -> Move {
        let way = self.outward(way);
        self.world
            .move_and_slide(handle, way, &self.options.character)
            .unwrap()
    }

    pub fn step(&mut self) -> StepReport {
        for &handle in self.characters.iter().filter(|_| self.variant.by_hand) {
            let body = self.world.body(handle).unwrap();
            let mut options =
                (self.world.move_options(handle).unwrap()).unwrap_or(self.options.character);
            options.dt = DT;
            let velocity = body.velocity + self.options.gravity * (body.gravity_scale * DT);
            let moved = self
                .world
                .move_and_slide(handle, velocity * DT, &options)
                .unwrap();
            self.world
                .edit(handle, |body| body.velocity = moved.slide(velocity))
                .unwrap();
        }
        let report = self.world.step(DT, &self.options).unwrap();
        self.events
            .extend(self.world.events().iter().map(|event| event.kind));
        report
    }

    pub fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| _ = self.step());
    }

    /// The feet after each step, with the sideways speed set before it.
    pub fn hold_stick(&mut self, handle: Handle, speed: f64, steps: usize) -> Vec<Vec2> {
        let step = |_| {
            self.set_velocity(handle, [speed, self.velocity(handle).y]);
            self.step();
            self.feet(handle)
        };
        (0..steps).map(step).collect()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|&&it| it == kind).count()
    }
}
