//! Arguments. JavaScript has already checked their types, so only values can be wrong here.

use rectlide::{
    Contact, Handle, Motion, MoveOptions, Obb, Policy, Query, Ray, Rect, StepOptions, SweepOptions,
    Tolerance, Touch, Vec2,
};
use rectlide_vehicles::fleet::{RoutedVehicle, Warehouse, Waypoint};
use rectlide_vehicles::guard::{GuardOptions, Vehicle};
use rectlide_vehicles::{Move, Pose, VehicleOutline, VehicleType};

use crate::write::INDEX_BITS;
use crate::{Refusal, Result};

/// The numbers that are not read yet.
pub struct Input<'a>(pub &'a [f64]);

impl Input<'_> {
    /// The next value.
    #[inline]
    pub fn read<T: Read>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Replaces `field` with the next value, if one was given.
    pub fn update<T: Read>(&mut self, field: &mut T) -> Result<()> {
        if let Some(value) = self.read()? {
            *field = value;
        }
        Ok(())
    }
}

/// A type that JavaScript can send.
pub trait Read: Sized {
    /// Takes one value from `input`.
    fn read(input: &mut Input) -> Result<Self>;
}

/// The boxes of the typed array `name`, which has five numbers for each. If it `was_narrow`, its
/// angles mean what they did in 32 bits. [`Rect::aligned_if_exact`] gives what a single box is read as.
#[inline]
pub fn boxes(name: &str, numbers: &[f64], was_narrow: bool) -> Result<Vec<Obb>> {
    let mut boxes = Vec::with_capacity(numbers.len() / 5);
    for &[cx, cy, width, height, angle] in numbers.as_chunks().0 {
        let angle = if was_narrow {
            Vec2::widen_angle(angle as f32)
        } else {
            angle
        };
        match Obb::new([cx, cy], [width, height], angle) {
            Ok(shape) => boxes.push(shape),
            Err(error) => {
                let index = boxes.len();
                return Err(Refusal::new(format!("{name}, box {index}: {error}")));
            }
        }
    }
    Ok(boxes)
}

macro_rules! read {
    ($($kind:ty: |$input:ident| $value:expr;)*) => {$(
        impl Read for $kind {
            fn read($input: &mut Input) -> Result<Self> {
                Ok($value)
            }
        }
    )*};
}

/// Structs whose fields are all optional, so that the defaults stand only in Rust.
macro_rules! read_options {
    ($($kind:ty: $($field:ident)*;)*) => {$(
        read!($kind: |input| {
            let mut options = Self::default();
            $(input.update(&mut options.$field)?;)*
            options
        };);
    )*};
}

macro_rules! read_tuples {
    ($($($part:ident)*;)*) => {$(
        impl<$($part: Read),*> Read for ($($part,)*) {
            fn read(input: &mut Input) -> Result<Self> {
                Ok(($(input.read::<$part>()?,)*))
            }
        }
    )*};
}

read_tuples! { A B; A B C; A B C D; A B C D E; }

impl<T: Read> Read for Option<T> {
    fn read(input: &mut Input) -> Result<Self> {
        input.read::<bool>()?.then(|| input.read()).transpose()
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(input: &mut Input) -> Result<Self> {
        (0..input.read::<usize>()?).map(|_| input.read()).collect()
    }
}

impl<T: Read> Read for [T; 2] {
    fn read(input: &mut Input) -> Result<Self> {
        Ok([input.read()?, input.read()?])
    }
}

/// A length, or a negative number for rounding.
impl Read for Tolerance {
    fn read(input: &mut Input) -> Result<Self> {
        Ok(match input.read()? {
            ..0.0 => Self::Rounding,
            length => Self::Absolute(length),
        })
    }
}

read! {
    f64: |input| input.0.split_off_first().copied().unwrap_or(f64::NAN);
    bool: |input| input.read::<f64>()? != 0.0;
    u32: |input| input.read::<f64>()? as Self;
    u64: |input| input.read::<f64>()? as Self;
    usize: |input| input.read::<f64>()? as Self;
    String: |input| input.read::<Vec<u32>>()?.into_iter().filter_map(char::from_u32).collect();
    Vec2: |input| Self::new(input.read()?, input.read()?);
    Rect: |input| {
        let (center, size, angle, exact): (Vec2, Vec2, f64, Vec<f64>) = input.read()?;
        Self::from_center_size_angle(center, size, angle)?.with_exact(&exact)
    };
    Ray: |input| Self::new(input.read::<Vec2>()?, input.read::<Vec2>()?)?;
    Policy: |input| Self::new(input.read::<Touch>()?).with_tolerance(input.read()?)?;
    Contact: |input| {
        // A contact has no constructor, so one is borrowed from a pair that has one.
        let unit = Obb::from_axis(Vec2::ZERO, [1.0, 1.0], [1.0, 0.0])?;
        let mut contact = rectlide::contact(&unit, &unit).expect("a box overlaps itself");
        (contact.depth, contact.normal) = input.read()?;
        contact
    };
    Handle: |input| {
        let packed: u64 = input.read()?;
        Self::from_bits((packed >> INDEX_BITS << 32) | (packed % (1 << INDEX_BITS)))
    };
    Motion: |input| {
        let (translation, turn, pivot): (Option<Vec2>, Option<f64>, Option<Vec2>) = input.read()?;
        let motion = Self::new(translation.unwrap_or(Vec2::ZERO), turn.unwrap_or(0.0))?;
        pivot.map_or(Ok(motion), |pivot| motion.about(pivot))?
    };
    SweepOptions: |input| {
        let mut options = Self::default().with_policy(input.read::<Policy>()?);
        if let Some(accuracy) = input.read()? {
            options = options.with_accuracy(accuracy)?;
        }
        input.read::<Option<u32>>()?.map_or(options, |most| options.with_max_iterations(most))
    };
    Query: |input| {
        let mut query = Self::default().with_policy(input.read::<Policy>()?);
        if let Some(mask) = input.read()? {
            query = query.with_mask(mask);
        }
        if let Some(handle) = input.read()? {
            query = query.ignoring(handle);
        }
        if input.read::<Option<bool>>()? == Some(true) {
            query = query.without_sensors();
        }
        if input.read::<Option<bool>>()? == Some(true) {
            query = query.with_one_way();
        }
        query
    };
    Pose: |input| Self::new(input.read()?, input.read()?, input.read()?);
    Vehicle: |input| {
        let (id, pose) = input.read()?;
        let mut vehicle = Self::new(id, VehicleType::default(), pose);
        input.update(&mut vehicle.kind)?;
        input.update(&mut vehicle.speed)?;
        input.update(&mut vehicle.turn_rate)?;
        (vehicle.path, vehicle.points) = input.read()?;
        input.update(&mut vehicle.age)?;
        input.update(&mut vehicle.controlled)?;
        input.update(&mut vehicle.outline)?;
        vehicle
    };
    VehicleOutline: |input| match input.read()? {
        (true, _) => Self::Round,
        (_, Some(corners)) => Self::Polygon(corners),
        _ => Self::Full,
    };
    Waypoint: |input| {
        let mut waypoint = Self::new(input.read()?, input.read()?);
        waypoint.stop = input.read()?;
        waypoint
    };
    RoutedVehicle: |input| {
        let mut vehicle = Self::default();
        (vehicle.id, vehicle.route, vehicle.heading) = input.read()?;
        input.update(&mut vehicle.kind)?;
        input.update(&mut vehicle.repeat)?;
        vehicle
    };
    Warehouse: |input| {
        let mut warehouse = Self::default();
        input.update(&mut warehouse.vehicles)?;
        input.update(&mut warehouse.kind)?;
        input.update(&mut warehouse.cell)?;
        warehouse.floor = input.read()?;
        input.update(&mut warehouse.stop_time)?;
        input.update(&mut warehouse.seed)?;
        warehouse
    };
}

read_options! {
    MoveOptions: up max_slope grip step_height snap_distance push_mass corner_correction drop_through dt skin;
    StepOptions: gravity detection max_substeps max_impacts max_pairs character;
    GuardOptions: mode tick margin standoff warning_time hold_time crawl_speed fail_safe heading_tolerance;
    VehicleType: length width pivot top_speed acceleration braking turn_rate reaction_time;
    Move: distance turn;
}
