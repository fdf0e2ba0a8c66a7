//! Answers.

use rectlide::{
    Aabb, AxisProjection, Body, ClosestPoints, Contact, Crush, Event, Handle, Impact, Interval,
    Layers, Move, MoveContact, MoveOptions, Obb, RayHit, Rect, Shape, StepReport, Substeps,
    Surface, Sweep, Touching, Vec2,
};
use rectlide_vehicles::guard::{Advice, Conflict, Fault, Party};
use rectlide_vehicles::{Pose, fleet};

/// A handle has to fit the 53 bits of a JavaScript number. Its index gets this many, which is
/// more bodies than 4 GB hold, and its generation the rest.
pub(crate) const INDEX_BITS: u32 = 24;

/// The numbers written so far.
pub struct Output(pub(crate) Vec<f64>);

impl Output {
    /// Appends a value.
    #[inline]
    pub fn put(&mut self, value: impl Write) {
        value.write(self);
    }
}

/// A type that JavaScript can receive.
pub trait Write {
    /// Appends this value to `output`.
    fn write(&self, output: &mut Output);
}

macro_rules! write {
    ($($kind:ty: |$it:ident| $value:expr;)*) => {$(
        impl Write for $kind {
            fn write(&self, output: &mut Output) {
                let $it = self;
                output.put($value);
            }
        }
    )*};
}

macro_rules! write_fields {
    ($($kind:ty: $($field:ident)*;)*) => {$(
        impl Write for $kind {
            fn write(&self, output: &mut Output) {
                $(output.put(&self.$field);)*
            }
        }
    )*};
}

macro_rules! write_tuples {
    ($($($part:ident $index:tt)*;)*) => {$(
        impl<$($part: Write),*> Write for ($($part,)*) {
            fn write(&self, output: &mut Output) {
                $(output.put(&self.$index);)*
            }
        }
    )*};
}

write_tuples! { A 0 B 1; A 0 B 1 C 2; }

impl Write for f64 {
    #[inline]
    fn write(&self, output: &mut Output) {
        output.0.push(*self);
    }
}

impl Write for Vec2 {
    #[inline]
    fn write(&self, output: &mut Output) {
        output.0.extend([self.x, self.y]);
    }
}

impl<T: Write + ?Sized> Write for &T {
    fn write(&self, output: &mut Output) {
        T::write(self, output);
    }
}

impl<T: Write> Write for [T] {
    fn write(&self, output: &mut Output) {
        output.put(self.len());
        self.iter().for_each(|item| output.put(item));
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(&self, output: &mut Output) {
        output.put(self.as_slice());
    }
}

impl<T: Write> Write for Option<T> {
    fn write(&self, output: &mut Output) {
        output.put(self.as_slice());
    }
}

impl Write for Sweep {
    fn write(&self, output: &mut Output) {
        match self {
            Self::Miss => output.put(0.0),
            Self::Hit(impact) => output.put((1.0, impact)),
            Self::Unresolved { safe_time, .. } => output.put((2.0, safe_time)),
        }
    }
}

impl Write for Move {
    fn write(&self, output: &mut Output) {
        output.put((self.shape, self.position, self.offset));
        output.put((self.escape, &self.contacts, &self.touching[..]));
        output.put((self.ground, self.wall, self.ceiling));
        output.put((self.crush, self.stuck, self.unfinished));
        let at = output.0.len();
        output.put(0.0);
        self.append_slide_numbers(&mut output.0);
        output.0[at] = (output.0.len() - at - 1) as f64;
    }
}

write! {
    bool: |it| f64::from(*it);
    u32: |it| f64::from(*it);
    u64: |it| *it as f64;
    usize: |it| *it as f64;
    str: |it| it.chars().map(u32::from).collect::<Vec<_>>();
    String: |it| it.as_str();
    [f64; 2]: |it| (it[0], it[1]);
    Handle: |it| (it.to_bits() >> 32 << INDEX_BITS) | u64::from(it.to_bits() as u32);
    Interval: |it| (it.min(), it.max());
    Aabb: |it| (it.center(), it.size(), 0.0);
    Obb: |it| (it.center(), it.size(), it.angle());
    Rect: |it| (it.center(), it.size(), it.angle());
    Party: |it| match *it {
        Party::Vehicle(id) => (true, id as usize),
        Party::Obstacle(index) => (false, index),
        _ => unreachable!("this is built with the guard, which has no other party"),
    };
}

write_fields! {
    Contact: relation depth normal;
    AxisProjection: axis a b depth;
    ClosestPoints: distance on_a on_b;
    Impact: time normal point exit start;
    RayHit: fraction point surface_normal exit started_inside;
    Substeps: count capped;
    Layers: layer mask;
    Body: shape kind velocity omega mass restitution layers sensor one_way outline friction gravity_scale;
    Event: kind a b against time normal point speed;
    StepReport: substeps substeps_capped held_back awake;
    Surface: body normal velocity;
    Touching: body normal length;
    MoveOptions: up max_slope grip step_height snap_distance push_mass corner_correction drop_through dt skin;
    Crush: time by against;
    MoveContact: body response time normal position;
    Conflict: other distance time point;
    Advice: verdict safe_speed may_spin conflict;
    Pose: x y heading;
    fleet::VehicleState: pose length width speed verdict tasks_completed arrived;
    fleet::Event: time kind vehicles point;
    fleet::Summary: contacts deadlocks tasks_completed min_clearance longest_wait starved;
    Fault: id problem;
}
