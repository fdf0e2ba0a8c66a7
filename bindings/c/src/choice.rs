//! Choices, which cross as integers.

use engine::{BodyKind, Detection, EventKind, Face, Relation, Response, Touch};

use crate::status::{Result, invalid};

/// Whether shapes that only touch collide.
#[repr(C)]
pub enum RectlideTouch {
    /// They do for points and rays, and not otherwise.
    #[expect(dead_code, reason = "only C names it")]
    Default = 0,
    Exclude = 1,
    Include = 2,
}

#[repr(C)]
pub enum RectlideRelation {
    Separated = 0,
    /// They meet, and the least penetration is zero.
    Touching = 1,
    Overlapping = 2,
}

/// How a body moves in a step.
#[repr(C)]
pub enum RectlideBodyKind {
    /// It does not.
    Static = 0,
    /// At its own velocity, whatever is in the way. It pushes and never yields.
    Kinematic = 1,
    /// Under gravity, pushing and being pushed by mass.
    Dynamic = 2,
    /// Under gravity, by move and slide.
    Character = 3,
}

/// A face of a box, in the box's own frame. On a y-down screen the top is MIN_Y.
#[repr(C)]
pub enum RectlideFace {
    None = 0,
    MinX = 1,
    MaxX = 2,
    MinY = 3,
    MaxY = 4,
}

/// What a moving body does about one obstacle.
#[repr(C)]
pub enum RectlideResponse {
    Slide = 0,
    Stop = 1,
    Bounce = 2,
    /// Passes through, and reports it. Sensors always get this.
    Cross = 3,
    /// Passes through, and does not report it.
    Ignore = 4,
}

/// How a step finds the collisions of dynamic bodies.
#[repr(C)]
pub enum RectlideDetection {
    /// Only at the end of the step. A fast body can tunnel.
    Discrete = 0,
    /// The same in parts.
    Substeps = 1,
    /// Stops a body when its swept bounds meet another's.
    Swept = 2,
    /// Resolves every impact at its own time.
    Continuous = 3,
}

#[repr(C)]
pub enum RectlideEventKind {
    Begin = 0,
    /// `b` moved into `a`, which had no room to give way.
    Crushed = 1,
    /// The bodies parted, or one was removed.
    End = 2,
}

pub trait Choice: Copy + PartialEq + 'static {
    const ENUM: &str;
    const ALL: &[(u32, Self)];

    fn number(self) -> u32 {
        let found = Self::ALL.iter().find(|entry| entry.1 == self);
        found.expect("every variant is listed").0
    }

    fn from_number(name: &str, number: u32) -> Result<Self> {
        let found = Self::ALL.iter().find(|entry| entry.0 == number);
        let wrong = || invalid(format!("{name} is {number}; expected a {}", Self::ENUM));
        found.map(|entry| entry.1).ok_or_else(wrong)
    }

    /// For an enum whose 0 stands for none.
    fn optional(name: &str, number: u32) -> Result<Option<Self>> {
        ((number != 0).then(|| Self::from_number(name, number))).transpose()
    }
}

macro_rules! choices {
    ($($kind:ident as $numbers:ident: $($name:ident)*;)*) => {$(
        impl Choice for $kind {
            const ENUM: &str = stringify!($numbers);
            const ALL: &[(u32, Self)] = &[$(($numbers::$name as u32, Self::$name)),*];
        }
    )*};
}

choices! {
    Touch as RectlideTouch: Exclude Include;
    Relation as RectlideRelation: Separated Touching Overlapping;
    BodyKind as RectlideBodyKind: Static Kinematic Dynamic Character;
    Face as RectlideFace: MinX MaxX MinY MaxY;
    Response as RectlideResponse: Slide Stop Bounce Cross Ignore;
    Detection as RectlideDetection: Discrete Substeps Swept Continuous;
    EventKind as RectlideEventKind: Begin Crushed End;
}
