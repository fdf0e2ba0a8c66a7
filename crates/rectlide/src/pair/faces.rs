//! An obstacle as a moving box sees it: a point among slabs, with a skin that hides rounding.
//!
//! This is what keeps tile seams from catching. A face that is only grazed is not hit, and a
//! touch at a corner is not a contact, because one of its two faces may be buried in a neighbour.

use super::frame::Frame;
use crate::math::simd::Vector;
use crate::math::{Float, Four, Lanes, Vec2};
use crate::shape::Rect;

/// Gaps and depths up to this many skins count as touching.
pub(crate) const TOUCH: f64 = 4.0;
/// An axis lies across a normal if the sine between them is greater.
pub(crate) const ACROSS: f64 = 0.5;
/// Wider than any scene: the slab of an axis that repeats another.
pub(crate) const BOUNDLESS: f64 = 1e200;

type Row = <f64 as Float>::Four;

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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub axis: Vec2,
    pub middle: f64,
    pub radius: f64,
    pub skin: f64,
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

/// The slabs, one to a lane. Positions are A's displacement relative to B since they were made.
///
/// Parallel boxes have only two. The other lanes then have no axis, no skin and no bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faces {
    x: [f64; 4],
    y: [f64; 4],
    middles: [f64; 4],
    pub radii: [f64; 4],
    pub skins: [f64; 4],
    /// The part of each skin that the coordinates make necessary.
    roundings: [f64; 4],
}

/// A straight move, as each slab sees it.
#[derive(Clone, Copy)]
struct Approach {
    speeds: Row,
    /// The depths under the faces that it goes in and out by.
    depths: Row,
    ways_out: Row,
}

#[inline(always)]
fn first(mask: <Row as Lanes>::Mask) -> usize {
    Row::bits(mask).trailing_zeros() as usize % 4
}

impl Faces {
    #[inline(always)]
    pub fn new(a: Rect, b: Rect, skin: Skin) -> Self {
        let frame = Frame::new(a, b);
        let (p, q) = (a.to_obb(), b.to_obb());
        // Each axis has its own rounding error: a very long floor is still level.
        let magnitudes = p.center.abs() + p.reach() + q.center.abs() + q.reach();
        let axes = frame.axes();
        let [x, y] = [axes.map(|it| it.x), axes.map(|it| it.y)].map(Row::new);
        let roundings = Row::all(skin.rounding(1.0))
            * (x.magnitude() * Row::all(magnitudes.x) + y.magnitude() * Row::all(magnitudes.y));
        let skins = roundings.greater(Row::all(skin.least));
        // Two flat boxes still block each other.
        let radii = frame.radii().greater(Row::all(2.0 * TOUCH) * skins);
        let parallel = frame.axis_a.cross(frame.axis_b) * frame.axis_a.dot(frame.axis_b) == 0.0;
        // In this order, ties fall as they do for a contact.
        let ordered = |row: Row, unused: f64| match row.to_array() {
            [a, b, _, _] if parallel => [b, a, unused, unused],
            [a, b, c, d] => [b, a, d, c],
        };
        Self {
            x: ordered(x, 0.0),
            y: ordered(y, 0.0),
            middles: ordered(frame.along_axes(frame.offset), 0.0),
            radii: ordered(radii, BOUNDLESS),
            skins: ordered(skins, 0.0),
            roundings: ordered(roundings, 0.0),
        }
    }

    #[inline(always)]
    fn count(&self) -> usize {
        if self.radii[2] == BOUNDLESS { 2 } else { 4 }
    }

    pub fn slabs(&self) -> impl Iterator<Item = Slab> {
        (0..self.count()).map(|k| Slab {
            axis: Vec2::new(self.x[k], self.y[k]),
            middle: self.middles[k],
            radius: self.radii[k],
            skin: self.skins[k],
        })
    }

    #[inline(always)]
    fn along(&self, v: Vec2) -> Row {
        Row::new(self.x) * Row::all(v.x) + Row::new(self.y) * Row::all(v.y)
    }

    /// How far each slab's middle is ahead of `at`, and the depth under its nearer face.
    #[inline(always)]
    fn leads_and_depths(&self, at: Vec2) -> [Row; 2] {
        let leads = Row::new(self.middles) - self.along(at);
        [leads, Row::new(self.radii) - leads.magnitude()]
    }

    #[inline(always)]
    fn touches(&self) -> Row {
        Row::all(TOUCH) * Row::new(self.skins)
    }

    /// Of slab `k`, the face that a positive `sense` runs into, or else the other.
    #[inline(always)]
    fn face(&self, k: usize, sense: Row, depths: Row) -> Nearest {
        let axis = Vec2::new(self.x[k], self.y[k]);
        Nearest {
            normal: if sense.to_array()[k] > 0.0 {
                axis
            } else {
                -axis
            },
            depth: depths.to_array()[k],
            skin: self.skins[k],
        }
    }

    #[inline(always)]
    pub fn nearest(&self, at: Vec2) -> Nearest {
        let [leads, depths] = self.leads_and_depths(at);
        self.face(first(depths.at_most(depths.least())), leads, depths)
    }

    /// Whether the one face that is touched has this normal, and no more of a gap than rounding.
    #[inline(always)]
    pub fn is_flush(&self, at: Vec2, normal: Vec2) -> bool {
        let [leads, depths] = self.leads_and_depths(at);
        let shallow = depths.at_most(self.touches());
        let (k, bits) = (first(shallow), Row::bits(shallow));
        let face = self.face(k, leads, depths);
        bits == 1 << k && face.normal == normal && face.depth >= -self.roundings[k]
    }

    /// The faces that are touched, or have a gap.
    pub fn shallow_faces(&self, at: Vec2) -> impl Iterator<Item = Nearest> {
        let [leads, depths] = self.leads_and_depths(at);
        let faces = (0..4).map(move |k| self.face(k, leads, depths));
        faces.filter(|face| face.depth <= TOUCH * face.skin)
    }

    #[inline(always)]
    pub fn is_corner(&self, at: Vec2, normal: Vec2) -> bool {
        let is_across = Row::all(ACROSS).below(self.along(normal.perp()).magnitude());
        let is_shallow = self.leads_and_depths(at)[1].at_most(self.touches());
        Row::bits(Row::both(is_across, is_shallow)) != 0
    }

    /// The face that a move of `way` from `at` runs into. `way` is a difference of moves whose sizes
    /// add up to `moved`, which sets its rounding error.
    #[inline(always)]
    pub fn hit(&self, at: Vec2, way: Vec2, moved: f64) -> Option<Hit> {
        let (noise, zero) = (32.0 * f64::EPSILON * moved, Row::all(0.0));
        let (speeds, leads) = (self.along(way), self.leads_and_depths(at)[0]);
        let leads = Row::choose(speeds.below(zero), zero - leads, leads);
        let (radii, touches, paces) = (Row::new(self.radii), self.touches(), speeds.magnitude());
        let (depths, ways_out) = (radii - leads, radii + leads);
        // Most ways miss, and finding that out needs no division.
        let stays_out = Row::both(paces.at_most(Row::all(noise)), depths.at_most(touches));
        let misses = Row::bits(ways_out.at_most(touches))
            | Row::bits((depths + paces).at_most(zero))
            | Row::bits(stays_out);
        if misses != 0 {
            return None;
        }
        let approach = Approach {
            speeds,
            depths,
            ways_out,
        };
        self.hit_in_reach((at, way), noise, &approach)
    }

    #[inline(never)]
    fn hit_in_reach(
        &self,
        (at, way): (Vec2, Vec2),
        noise: f64,
        approach: &Approach,
    ) -> Option<Hit> {
        let Approach {
            speeds,
            depths,
            ways_out,
        } = *approach;
        let (zero, never, paces) = (Row::all(0.0), Row::all(f64::INFINITY), speeds.magnitude());
        let moves = Row::all(noise).below(paces);
        let exits = Row::choose(moves, (ways_out - Row::new(self.skins)) / paces, never);
        // Closing a gap of mere rounding would only push the box into its other neighbours.
        let is_gap = depths.below(zero - Row::new(self.roundings));
        let closed = Row::choose(is_gap, depths, depths.greater(zero));
        let since = Row::choose(moves, closed / paces, never);
        let time = -since.least().first();
        if Row::bits(moves) == 0 || time >= exits.least().first() {
            return None;
        }
        let k = first(Row::both(moves, since.at_most(since.least())));
        let mut hit = Hit {
            time: time.greater(0.0) + 0.0,
            face: self.face(k, speeds, closed),
            speed: paces.to_array()[k],
            at_corner: false,
        };
        let touch = TOUCH * hit.face.skin;
        if hit.face.depth > touch {
            // It starts inside: only going deeper is a hit.
            hit.face = self.nearest(at);
            hit.speed = hit.face.normal.dot(way);
            return (hit.speed > noise).then_some(hit);
        }
        let point = at + way * hit.time;
        hit.at_corner = self.is_corner(point, hit.face.normal);
        // The slabs that the whole move hardly gets into.
        let shallow = || Row::bits((depths + paces).at_most(self.touches())).count_ones();
        if hit.at_corner && shallow() > u32::from(hit.face.depth + hit.speed <= touch) {
            return None;
        }
        // Where two faces meet, as at the foot of a ramp, the one that takes less speed is meant.
        let [_, depths] = self.leads_and_depths(point);
        let gentler = Row::both(
            depths.at_most(self.touches()),
            paces.below(Row::all(hit.speed)),
        );
        if Row::bits(gentler) != 0 && (hit.at_corner || self.count() > 2) {
            for mut face in self.shallow_faces(point) {
                let speed = face.normal.dot(way);
                if noise < speed && speed < hit.speed {
                    face.depth -= speed * hit.time;
                    (hit.face, hit.speed) = (face, speed);
                }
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
