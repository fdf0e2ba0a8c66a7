//! A body as a plain struct.

use engine::{Aabb, Body, BodyKind, Face, Vec2};

use crate::choice::{Choice, RectlideFace};
use crate::memory::{Out, Versioned, init, out, versioned};
use crate::pairs::RectlideLayers;
use crate::shape::{RectlideShape, RectlideVec2, figure};
use crate::status::{RectlideStatus, Result, guard};

/// A shape in a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideBody {
    pub struct_size: usize,
    pub shape: RectlideShape,
    /// A RectlideBodyKind; dynamic by default.
    pub kind: u32,
    /// A RectlideFace: the only solid one, which blocks what reaches it from outside.
    pub one_way: u32,
    /// Length per second.
    pub velocity: RectlideVec2,
    /// Radians per second about its centre.
    pub omega: f64,
    /// Positive; 1 by default.
    pub mass: f64,
    /// From 0 (the default) to 1. A pair uses the larger.
    pub restitution: f64,
    /// The Coulomb coefficient; 0 by default. A pair uses the larger.
    pub friction: f64,
    /// What the step's gravity is multiplied by; 1 by default.
    pub gravity_scale: f64,
    /// Every bit is set by default.
    pub layers: RectlideLayers,
    /// A sensor has contact events, but neither blocks nor is blocked.
    pub sensor: bool,
}

impl From<Body> for RectlideBody {
    fn from(it: Body) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            shape: it.figure().into(),
            kind: it.kind.number(),
            one_way: it.one_way.map_or(RectlideFace::None as u32, Face::number),
            velocity: it.velocity.into(),
            omega: it.omega,
            mass: it.mass,
            restitution: it.restitution,
            friction: it.friction,
            gravity_scale: it.gravity_scale,
            layers: RectlideLayers {
                layer: it.layers.layer,
                mask: it.layers.mask,
            },
            sensor: it.sensor,
        }
    }
}

unsafe impl Versioned for RectlideBody {
    const INIT: &str = "rectlide_body_init";

    fn defaults() -> Self {
        let point = Aabb::new(Vec2::ZERO, Vec2::ZERO).expect("the origin is in range");
        Body::new(point).into()
    }
}

pub unsafe fn read_body(body: *const RectlideBody) -> Result<Body> {
    let given = versioned("body", body)?;
    let mut body = Body::new(figure("body->shape", &given.shape)?).with_velocity(given.velocity);
    body.kind = BodyKind::from_number("kind", given.kind)?;
    body.one_way = Face::optional("one_way", given.one_way)?;
    (body.omega, body.mass, body.restitution) = (given.omega, given.mass, given.restitution);
    (body.friction, body.gravity_scale) = (given.friction, given.gravity_scale);
    (body.layers, body.sensor) = (given.layers.into(), given.sensor);
    Ok(body)
}

/// A body that is written to has to say its size too.
pub unsafe fn out_body(body: *mut RectlideBody) -> Result<Out<RectlideBody>> {
    versioned("body", body)?;
    out("body", body)
}

/// Sets the defaults: a dynamic point at rest. `size` is `sizeof *body`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_body_init(
    body: *mut RectlideBody,
    size: usize,
) -> RectlideStatus {
    guard(|| init("body", body, size))
}
