//! Box2D's types, built before the clock starts.

pub use boxdd_sys::ffi::*;

use crate::scenes::Plain;

pub fn vector([x, y]: [f32; 2]) -> b2Vec2 {
    b2Vec2 { x, y }
}

pub fn rotation(angle: f32) -> b2Rot {
    b2Rot {
        c: angle.cos(),
        s: angle.sin(),
    }
}

pub fn transform(plain: &Plain) -> b2Transform {
    b2Transform {
        p: vector(plain.center),
        q: rotation(plain.angle),
    }
}

pub fn polygon(plain: &Plain) -> b2Polygon {
    // SAFETY: it only computes a value from two numbers.
    unsafe { b2MakeBox(plain.half[0], plain.half[1]) }
}

pub fn proxy(plain: &Plain) -> b2ShapeProxy {
    b2ShapeProxy {
        points: polygon(plain).vertices,
        count: 4,
        radius: 0.0,
    }
}

#[inline]
pub fn unrotate(by: b2Rot, [x, y]: [f32; 2]) -> b2Vec2 {
    vector([by.c * x + by.s * y, by.c * y - by.s * x])
}

/// `b` in the frame of `a`, which is how Box2D's pair functions take it.
#[inline]
pub fn relative(a: &b2Transform, b: &b2Transform) -> b2Transform {
    let turn = unrotate(a.q, [b.q.c, b.q.s]);
    b2Transform {
        p: unrotate(a.q, [b.p.x - a.p.x, b.p.y - a.p.y]),
        q: b2Rot {
            c: turn.x,
            s: turn.y,
        },
    }
}
