//! An obstacle as a moving box sees it: a point among slabs, with a skin that hides rounding.
//!
//! This is what keeps tile seams from catching. A face that is only grazed is not hit, and a
//! touch at a corner is not a contact, because one of its two faces may be buried in a neighbour.

use super::frame::Frame;
use crate::math::{Four, Lanes, Vec2};
use crate::shape::Rect;

/// Gaps and depths up to this many skins count as touching.
pub(crate) const TOUCH: f64 = 4.0;
/// An axis lies across a normal if the sine between them is greater.
pub(crate) const ACROSS: f64 = 0.5;

/// How much rounding to overlook.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skin {
    /// The `EPSILON` of the type in which positions are stored.
    pub epsilon: f64,
    pub least: f64,
}

impl Skin {
    /// The least skin of a dynamic body, as a share of its size.
    pub const OF_DYNAMIC: f64 = 1e-9;

    /// And of a body that is moved and slid.
    pub const OF_MOVER: f64 = 1e-6;

    /// The least skin of a moving body of this size.
    #[inline]
    pub fn of_mover(size: Vec2) -> f64 {
        0.5 * Self::OF_MOVER * size.taxicab()
    }

    /// The part of a slab's skin that coordinates of this size make necessary.
    #[inline]
    pub fn rounding(&self, magnitude: f64) -> f64 {
        4.0 * self.epsilon * magnitude
    }

    /// No slab among coordinates and sizes up to `scale` has a thicker skin.
    #[inline]
    pub fn thickest(&self, scale: f64) -> f64 {
        (16.0 * self.epsilon * scale).greater(self.least)
    }
}

/// The positions of A's centre at which it overlaps B on one axis.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slab {
    pub axis: Vec2,
    pub middle: f64,
    pub radius: f64,
    pub skin: f64,
    /// The part of the skin that the coordinates make necessary.
    rounding: f64,
}

impl Slab {
    /// The depth under the nearer face, and that face's normal from A towards B.
    #[inline(always)]
    fn nearer_face(&self, at: Vec2) -> (f64, Vec2) {
        let lead = self.middle - self.axis.dot(at);
        (
            self.radius - lead.abs(),
            if lead > 0.0 { self.axis } else { -self.axis },
        )
    }
}

/// The face of least depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// From A towards B.
    pub normal: Vec2,
    /// Negative for a gap.
    pub depth: f64,
    pub skin: f64,
}

/// Where a straight move meets a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    /// The fraction of the move.
    pub time: f64,
    /// The face, with the depth under it at the start.
    pub face: Nearest,
    /// How far the whole move goes across the face.
    pub speed: f64,
    pub at_corner: bool,
}

impl Hit {
    /// Orders simultaneous hits: a corner comes after the face of the neighbour that buries it.
    #[inline]
    pub fn rank(&self) -> f64 {
        let skins = if self.at_corner { TOUCH } else { 0.0 };
        self.time + skins * self.face.skin / self.speed
    }
}

/// Positions are A's displacement relative to B since the faces were made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faces {
    slabs: [Slab; 4],
    count: usize,
}

impl Faces {
    #[inline(always)]
    pub fn new(a: Rect, b: Rect, skin: Skin) -> Self {
        let frame = Frame::new(a, b);
        let (p, q) = (a.to_obb(), b.to_obb());
        // Each axis has its own rounding error: a very long floor is still level.
        let magnitudes = p.center.abs() + p.reach() + q.center.abs() + q.reach();
        let (axes, radii, middles) = (
            frame.axes(),
            frame.radii().to_array(),
            frame.along_axes(frame.offset).to_array(),
        );
        let parallel = frame.axis_a.cross(frame.axis_b) * frame.axis_a.dot(frame.axis_b) == 0.0;
        let count = if parallel { 2 } else { 4 };
        let slab = |k: usize| {
            let rounding = skin.rounding(axes[k].abs().dot(magnitudes));
            let skin = rounding.greater(skin.least);
            Slab {
                axis: axes[k],
                middle: middles[k],
                // Two flat boxes still block each other.
                radius: radii[k].greater(2.0 * TOUCH * skin),
                skin,
                rounding,
            }
        };
        // In this order, ties fall as they do for a contact.
        let slabs = [slab(1), slab(0), slab(3), slab(2)];
        Self { slabs, count }
    }

    #[inline(always)]
    pub fn slabs(&self) -> &[Slab] {
        &self.slabs[..self.count]
    }

    #[inline]
    pub fn nearest(&self, at: Vec2) -> Nearest {
        let mut nearest = Nearest {
            normal: Vec2::ZERO,
            depth: f64::INFINITY,
            skin: 0.0,
        };
        for slab in self.slabs() {
            let (depth, normal) = slab.nearer_face(at);
            if depth < nearest.depth {
                let skin = slab.skin;
                nearest = Nearest {
                    normal,
                    depth,
                    skin,
                };
            }
        }
        nearest
    }

    /// The faces that are touched, or have a gap.
    pub fn shallow_faces(&self, at: Vec2) -> impl Iterator<Item = Nearest> {
        let face = move |slab: &Slab| {
            let ((depth, normal), skin) = (slab.nearer_face(at), slab.skin);
            Nearest {
                normal,
                depth,
                skin,
            }
        };
        (self.slabs().iter().map(face)).filter(|face| face.depth <= TOUCH * face.skin)
    }

    #[inline]
    pub fn is_corner(&self, at: Vec2, normal: Vec2) -> bool {
        let across = |slab: &&Slab| slab.axis.cross(normal).abs() > ACROSS;
        self.slabs()
            .iter()
            .filter(across)
            .any(|slab| slab.nearer_face(at).0 <= TOUCH * slab.skin)
    }

    /// The face that a move of `way` from `at` runs into. `way` is a difference of moves whose sizes
    /// add up to `moved`, which sets its rounding error.
    #[inline(always)]
    pub fn hit(&self, at: Vec2, way: Vec2, moved: f64) -> Option<Hit> {
        let noise = 32.0 * f64::EPSILON * moved;
        // Most ways miss, and finding that out needs no division.
        for slab in self.slabs().iter().rev() {
            let speed = slab.axis.dot(way);
            let lead = (slab.middle - slab.axis.dot(at)) * 1f64.copysign(speed);
            let (depth, touch, speed) = (slab.radius - lead, TOUCH * slab.skin, speed.abs());
            if slab.radius + lead <= touch
                || depth + speed <= 0.0
                || (speed <= noise && depth <= touch)
            {
                return None;
            }
        }
        self.hit_in_reach(at, way, noise)
    }

    #[inline(never)]
    fn hit_in_reach(&self, at: Vec2, way: Vec2, noise: f64) -> Option<Hit> {
        let (mut entered, mut exit) = (None::<Hit>, f64::INFINITY);
        // The slabs that the whole move hardly gets into.
        let mut shallow = 0;
        for slab in self.slabs() {
            let speed = slab.axis.dot(way);
            let lead = (slab.middle - slab.axis.dot(at)) * 1f64.copysign(speed);
            let (depth, way_out, touch) =
                (slab.radius - lead, slab.radius + lead, TOUCH * slab.skin);
            let normal = if speed > 0.0 { slab.axis } else { -slab.axis };
            let speed = speed.abs();
            shallow += u32::from(depth + speed <= touch);
            if speed > noise {
                exit = exit.lesser((way_out - slab.skin) / speed);
                // Closing a gap of mere rounding would only push the box into its other neighbours.
                let depth = if depth < -slab.rounding {
                    depth
                } else {
                    depth.greater(0.0)
                };
                let (time, skin) = (-depth / speed, slab.skin);
                if entered.is_none_or(|latest| time > latest.time) {
                    entered = Some(Hit {
                        time,
                        face: Nearest {
                            normal,
                            depth,
                            skin,
                        },
                        speed,
                        at_corner: false,
                    });
                }
            }
        }
        let mut hit = entered.filter(|hit| hit.time < exit)?;
        let touch = TOUCH * hit.face.skin;
        if hit.face.depth > touch {
            // It starts inside: only going deeper is a hit.
            hit.face = self.nearest(at);
            hit.speed = hit.face.normal.dot(way);
            hit.time = 0.0;
            return (hit.speed > noise).then_some(hit);
        }
        hit.time = hit.time.greater(0.0) + 0.0;
        let point = at + way * hit.time;
        hit.at_corner = self.is_corner(point, hit.face.normal);
        let grazes_another = shallow > u32::from(hit.face.depth + hit.speed <= touch);
        if grazes_another && hit.at_corner {
            return None;
        }
        // Where two faces meet, as at the foot of a ramp, the one that takes less speed is meant.
        for slab in self
            .slabs()
            .iter()
            .filter(|_| hit.at_corner || self.count > 2)
        {
            let (depth, normal) = slab.nearer_face(point);
            let speed = normal.dot(way);
            if depth <= TOUCH * slab.skin && noise < speed && speed < hit.speed {
                let (depth, skin) = (depth - speed * hit.time, slab.skin);
                (hit.face, hit.speed) = (
                    Nearest {
                        normal,
                        depth,
                        skin,
                    },
                    speed,
                );
            }
        }
        Some(hit)
    }
}

impl Nearest {
    /// Or overlapped.
    #[inline(always)]
    pub fn is_touched(&self) -> bool {
        self.depth >= -TOUCH * self.skin
    }

    /// Whether a one-way B, whose solid face looks `outward`, blocks here. `slop` is the
    /// overlap that the two may have.
    #[inline]
    pub fn blocks_one_way(&self, outward: Vec2, slop: f64) -> bool {
        self.normal.meets_one_way(outward) && self.depth <= slop + TOUCH * self.skin
    }
}
