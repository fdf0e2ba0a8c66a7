use crate::error::{Error, check, check_length, check_number, check_vector};
use crate::layers::Layers;
use crate::math::{Scalar, Vec2, widen};
use crate::shape::{Convex, Figure, FigureRef, Outline, Rect};

/// A box or a [`Figure`] in a [`World`](crate::World). Start from [`Body::new`] and set what differs.
///
/// ```
/// use rectlide::{Aabb, Body, BodyKind, Face};
/// let mut ledge = Body::new(Aabb::new([0.0, 2.0], [4.0, 2.2])?).with_kind(BodyKind::Static);
/// ledge.one_way = Some(Face::MaxY);
/// # Ok::<(), rectlide::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body<T = f64> {
    /// Where it is, in world coordinates: the box, or the frame of the outline.
    pub shape: Rect<T>,
    /// What part of `shape` it fills; all of it by default.
    pub outline: Outline<T>,
    /// How it moves in a step.
    pub kind: BodyKind,
    /// Length per second.
    pub velocity: Vec2<T>,
    /// Radians per second about its centre, from +x towards +y. Contacts do not change it, and
    /// characters do not turn.
    pub omega: T,
    /// Positive; 1 by default. Only dynamic bodies use it.
    pub mass: T,
    /// From 0 (the default) to 1. A pair uses the larger.
    pub restitution: T,
    /// The Coulomb coefficient; 0 by default. A pair uses the larger. It acts on dynamic bodies,
    /// along a contact, and turns nothing.
    pub friction: T,
    /// What the step's gravity is multiplied by for this body; 1 by default.
    pub gravity_scale: T,
    /// Which bodies it meets.
    pub layers: Layers,
    /// A sensor has contact events, but neither blocks nor is blocked.
    pub sensor: bool,
    /// The only solid face. It blocks what reaches it from outside.
    pub one_way: Option<Face>,
}

impl<T: Scalar> Body<T> {
    /// A dynamic body at rest, of mass 1, that meets every other.
    #[inline]
    pub fn new(shape: impl Convex<T>) -> Self {
        let FigureRef { frame, outline } = shape.figure_ref();
        Self {
            shape: frame,
            outline: *outline,
            kind: BodyKind::Dynamic,
            velocity: Vec2::ZERO,
            omega: T::ZERO,
            mass: T::ONE,
            restitution: T::ZERO,
            friction: T::ZERO,
            gravity_scale: T::ONE,
            layers: Layers::default(),
            sensor: false,
            one_way: None,
        }
    }

    /// The same body, of another kind.
    pub fn with_kind(self, kind: BodyKind) -> Self {
        Self { kind, ..self }
    }

    /// The same body, at another velocity.
    pub fn with_velocity(self, velocity: impl Into<Vec2<T>>) -> Self {
        let velocity = velocity.into();
        Self { velocity, ..self }
    }

    /// Its shape with its outline.
    #[inline]
    pub fn figure(&self) -> Figure<T> {
        FigureRef::new(self.shape, &self.outline).figure()
    }

    /// Checks every field, and gives the shape that is to be stored.
    #[doc(hidden)]
    #[inline]
    pub fn checked_shape(&self) -> Result<Rect<T>, Error> {
        let shape = match self.outline {
            Outline::Full => self.shape,
            outline => Figure::new(self.shape, outline)?.frame(),
        };
        check_length("friction", self.friction)?;
        check_number("gravity_scale", self.gravity_scale)?;
        check_vector("velocity", self.velocity)?;
        check_number("omega", self.omega)?;
        check("mass", self.mass, T::ONE / T::LIMIT, T::LIMIT)?;
        check("restitution", self.restitution, T::ZERO, T::ONE)?;
        Ok(shape)
    }

    #[inline]
    pub(super) fn traits(&self) -> Traits<T> {
        let Self {
            kind,
            velocity,
            omega,
            mass,
            restitution,
            friction,
            gravity_scale,
            layers,
            sensor,
            one_way,
            ..
        } = *self;
        Traits {
            kind,
            velocity,
            omega,
            mass,
            restitution,
            friction,
            gravity_scale,
            layers,
            sensor,
            one_way,
        }
    }
}

/// A [`Body`] but for its shape, which changes far more often and is stored apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits<T> {
    pub kind: BodyKind,
    pub velocity: Vec2<T>,
    pub omega: T,
    pub mass: T,
    pub restitution: T,
    pub friction: T,
    pub gravity_scale: T,
    pub layers: Layers,
    pub sensor: bool,
    pub one_way: Option<Face>,
}

impl<T: Scalar> Traits<T> {
    pub(super) fn with_figure(&self, figure: FigureRef<'_, T>) -> Body<T> {
        let Self {
            kind,
            velocity,
            omega,
            mass,
            restitution,
            friction,
            gravity_scale,
            layers,
            sensor,
            one_way,
        } = *self;
        Body {
            shape: figure.frame,
            outline: *figure.outline,
            kind,
            velocity,
            omega,
            mass,
            restitution,
            friction,
            gravity_scale,
            layers,
            sensor,
            one_way,
        }
    }

    pub(crate) fn widened(&self) -> Traits<f64> {
        Traits {
            kind: self.kind,
            velocity: widen(self.velocity),
            omega: self.omega.to_f64(),
            mass: self.mass.to_f64(),
            restitution: self.restitution.to_f64(),
            friction: self.friction.to_f64(),
            gravity_scale: self.gravity_scale.to_f64(),
            layers: self.layers,
            sensor: self.sensor,
            one_way: self.one_way,
        }
    }

    /// Whether the pair can be in contact. Two static bodies never are.
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let fixed = (self.kind == BodyKind::Static) & (other.kind == BodyKind::Static);
        self.layers.meets(other.layers) & !fixed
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
    /// Under gravity, by move and slide. It keeps its velocity, less what contacts remove. Only
    /// a kinematic body pushes it, directly or through others.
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
