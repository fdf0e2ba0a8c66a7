use crate::math::{Scalar, Vec2};

/// Which bodies meet: two do when each one's layer is in the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    /// The groups that this body belongs to, a bit each.
    pub layer: u32,
    /// The groups that it meets.
    pub mask: u32,
}

impl Default for Layers {
    /// Every bit set: it meets whatever meets anything.
    fn default() -> Self {
        Self {
            layer: u32::MAX,
            mask: u32::MAX,
        }
    }
}

impl Layers {
    /// Whether each one's layer is in the other's mask.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.layer & other.mask != 0) & (other.layer & self.mask != 0)
    }
}

/// How a body moves in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// It does not.
    Static,
    /// At its own velocity, whatever is in the way. It pushes and never yields.
    Kinematic,
    /// Under gravity, pushing and being pushed by mass.
    #[default]
    Dynamic,
    /// Under gravity, by move and slide. It keeps its velocity, less what contacts remove.
    Character,
}

/// A face of a box, in the box's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// The face towards -x.
    MinX,
    /// The face towards +x.
    MaxX,
    /// The face towards -y: the top on a y-down screen.
    MinY,
    /// The face towards +y: the top when y is up.
    MaxY,
}

impl Face {
    /// The face's outward unit normal, on a box whose width runs along `axis`.
    pub fn outward<T: Scalar>(self, axis: Vec2<T>) -> Vec2<T> {
        match self {
            Self::MinX => -axis,
            Self::MaxX => axis,
            Self::MinY => -axis.perp(),
            Self::MaxY => axis.perp(),
        }
    }
}
