//! Two outlines as one obstacle: the places of B's centre, seen from A's, at which they meet.
//!
//! That region is a convex polygon, grown by the two radii. It is to outlines what the slabs of
//! `faces` are to boxes.

use core::hint::select_unpredictable;

use super::faces::{Nearest, Skin, TOUCH};
use super::frame::Frame;
use crate::math::{Bound, Lanes, Vec2};
use crate::shape::{Core, corner_offsets, unit};

const MAX_SIDES: usize = 16;
/// A graze halves its distance to the tangent point each time, so this reaches any precision.
const MAX_ADVANCES: u32 = 64;
/// Sides that differ by less than this sine are one face with a slight bend, and no corner.
const SHARP: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
struct Side {
    normal: Vec2,
    offset: f64,
    /// Its ends, along `normal.perp()`.
    ends: [f64; 2],
    skin: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    sides: [Side; MAX_SIDES],
    count: usize,
    radius: f64,
    magnitudes: Vec2,
    skin: Skin,
}

/// The outward normals of a core's sides. A segment gets two more, which cap its ends.
pub(crate) fn side_normals(core: &Core) -> impl Iterator<Item = Vec2> {
    let [first, second, ..] = core.normals;
    let count = match core.count {
        1 => 0,
        2 => 4,
        count => count,
    };
    (0..count).map(move |k| match (core.count, k) {
        (2, 2) => first.perp(),
        (2, 3) => second.perp(),
        _ => core.normals[k],
    })
}

/// How far a core reaches along `normal`, and the range along `normal.perp()` of the vertices
/// that are within `skin` of that.
pub(crate) fn front(core: &Core, normal: Vec2, skin: f64) -> (f64, [f64; 2]) {
    front_of(core.vertices(), normal, skin)
}

#[inline(always)]
fn front_of(vertices: &[Vec2], normal: Vec2, skin: f64) -> (f64, [f64; 2]) {
    let heights = vertices.iter().map(|vertex| vertex.dot(normal));
    let reach = heights.fold(f64::NEG_INFINITY, Lanes::greater);
    let none = [f64::INFINITY, f64::NEG_INFINITY];
    let mut ends = none;
    for vertex in vertices {
        let is_in_front = vertex.dot(normal) >= reach - skin;
        let [low, high] = select_unpredictable(is_in_front, [normal.cross(*vertex); 2], none);
        ends = [ends[0].lesser(low), ends[1].greater(high)];
    }
    (reach, ends)
}

/// The middle of where two cores face each other along `normal`, seen from A's centre, and the
/// length that they share there. B's centre is at `offset`.
pub(crate) fn meeting([a, b]: [&Core; 2], offset: Vec2, normal: Vec2, skin: f64) -> (Vec2, f64) {
    let radii = [a.radius, b.radius];
    meeting_of([a.vertices(), b.vertices()], radii, offset, normal, skin)
}

/// The point of [`meeting`] for two boxes, at a fraction of the cost of making their cores.
pub(crate) fn meeting_of_boxes(frame: &Frame<f64>, normal: Vec2, skin: f64) -> Vec2 {
    let a = corner_offsets(frame.half_a, frame.axis_a);
    let b = corner_offsets(frame.half_b, frame.axis_b);
    meeting_of([&a, &b], [0.0; 2], frame.offset, normal, skin).0
}

#[inline(always)]
fn meeting_of(
    [a, b]: [&[Vec2]; 2],
    [radius_a, radius_b]: [f64; 2],
    offset: Vec2,
    normal: Vec2,
    skin: f64,
) -> (Vec2, f64) {
    let (reach_a, [low_a, high_a]) = front_of(a, normal, skin);
    let (reach_b, [high_b, low_b]) = front_of(b, -normal, skin);
    let [low_b, high_b] = [low_b, high_b].map(|end| normal.cross(offset) - end);
    let (low, high) = (low_a.greater(low_b), high_a.lesser(high_b));
    // If they overlap, the narrower front is the one that is inside the other shape.
    let on_a = match radius_a + radius_b > 0.0 && high_a - low_a == high_b - low_b {
        true => radius_a <= radius_b,
        false => high_a - low_a <= high_b - low_b,
    };
    let (height, [least, most]) = match on_a {
        true => (reach_a + radius_a, [low_a, high_a]),
        false => (normal.dot(offset) - reach_b - radius_b, [low_b, high_b]),
    };
    let along = ((low + high) * 0.5).greater(least).lesser(most);
    (
        normal * height + normal.perp() * along,
        (high - low).greater(0.0),
    )
}

impl Envelope {
    /// `magnitudes` are the sizes of the coordinates, along x and y, that set the rounding error.
    pub fn new([a, b]: [&Core; 2], magnitudes: Vec2, skin: Skin) -> Self {
        let mut envelope = Self {
            sides: [Side::default(); MAX_SIDES],
            count: 0,
            radius: a.radius + b.radius,
            magnitudes,
            skin,
        };
        for normal in side_normals(a).chain(side_normals(b).map(|normal| -normal)) {
            if envelope.sides().iter().any(|side| side.normal == normal) {
                continue;
            }
            let skin = envelope.skin_along(normal);
            let ((reach_a, ends_a), (reach_b, ends_b)) =
                (front(a, normal, skin), front(b, -normal, skin));
            let width = reach_a + reach_b + a.support(-normal) + b.support(normal);
            // Two flat shapes still block each other.
            let missing = (2.0 * TOUCH * skin - 0.5 * width - envelope.radius).at_least(0.0);
            envelope.sides[envelope.count] = Side {
                normal,
                offset: reach_a + reach_b + missing,
                ends: [ends_a[0] + ends_b[0], ends_a[1] + ends_b[1]],
                skin,
            };
            envelope.count += 1;
        }
        envelope
    }

    fn skin_along(&self, normal: Vec2) -> f64 {
        (self.skin.rounding(normal.abs().dot(self.magnitudes))).at_least(self.skin.least)
    }

    fn sides(&self) -> &[Side] {
        &self.sides[..self.count]
    }

    /// The face of least depth, when each is moved in by `skins` of its own. Also whether it is
    /// the round part beyond a side's end.
    fn eroded(&self, offset: Vec2, skins: f64) -> (Nearest, bool) {
        // A curve has one nearest point, whatever the skins.
        let inset = if self.radius > 0.0 { 0.0 } else { skins };
        let height = |side: &Side| side.normal.dot(offset) - side.offset + inset * side.skin;
        let higher = |best: &'_ Side, side: &'_ Side| height(side) > height(best);
        let best = self.sides().iter();
        let best = best.reduce(|best, side| if higher(best, side) { side } else { best });
        let from_core = match best {
            None => offset,
            Some(side) => {
                let along = side.normal.cross(offset);
                let beyond = along - along.greater(side.ends[0]).lesser(side.ends[1]);
                let above = side.normal.dot(offset) - side.offset;
                if self.radius == 0.0 || above <= 0.0 || beyond == 0.0 {
                    let (normal, depth, skin) = (side.normal, self.radius - above, side.skin);
                    let depth = depth - skins * skin;
                    return (
                        Nearest {
                            normal,
                            depth,
                            skin,
                        },
                        false,
                    );
                }
                side.normal * above + side.normal.perp() * beyond
            }
        };
        let normal = unit(from_core);
        let skin = self.skin_along(normal);
        let depth = self.radius - normal.dot(from_core) - skins * skin;
        (
            Nearest {
                normal,
                depth,
                skin,
            },
            true,
        )
    }

    pub fn nearest(&self, offset: Vec2) -> Nearest {
        self.eroded(offset, 0.0).0
    }

    /// The flat sides: each one's normal, and how far out it lies.
    pub fn lines(&self) -> impl Iterator<Item = (Vec2, f64)> {
        (self.sides().iter()).map(|side| (side.normal, side.offset + self.radius))
    }

    /// Whether the nearest face is the round part about a vertex.
    pub fn is_round_at(&self, offset: Vec2) -> bool {
        self.eroded(offset, 0.0).1
    }

    /// The flat faces whose depth is at most a touch and `slop`. A round envelope has none.
    pub fn shallow_faces(&self, offset: Vec2, slop: f64) -> impl Iterator<Item = Nearest> {
        let sides = if self.radius > 0.0 { &[] } else { self.sides() };
        let face = move |side: &Side| Nearest {
            normal: side.normal,
            depth: side.offset - side.normal.dot(offset),
            skin: side.skin,
        };
        (sides.iter().map(face)).filter(move |face| face.depth <= TOUCH * face.skin + slop)
    }

    /// Whether a face that makes a corner with `normal` is no deeper than a touch and `slop`.
    pub fn is_corner(&self, offset: Vec2, normal: Vec2, slop: f64) -> bool {
        self.shallow_faces(offset, slop)
            .any(|face| face.normal.cross(normal).abs() > SHARP || face.normal.dot(normal) < 0.0)
    }

    /// The first time up to `span` at which the offset, changing at `rate`, is deeper than `skins`
    /// and `depth` more, and the face there with its own depth.
    ///
    /// The depth is concave in time, so no step to a tangent plane goes too far.
    pub fn reaching(
        &self,
        (offset, rate): (Vec2, Vec2),
        span: f64,
        (skins, depth): (f64, f64),
    ) -> Option<(f64, Nearest)> {
        let mut time = 0.0;
        let mut last = None;
        for _ in 0..MAX_ADVANCES {
            let (mut face, _) = self.eroded(offset + rate * time, skins);
            let (left, closing) = (depth - face.depth, -face.normal.dot(rate));
            face.depth += skins * face.skin;
            if left <= 0.0 {
                return last.map(|(_, face)| (time, face)).or(Some((time, face)));
            }
            let next = time + left / closing;
            if closing <= 0.0 || next > span {
                return None;
            }
            face.depth += left;
            last = Some((next, face));
            if next == time {
                break;
            }
            time = next;
        }
        last
    }

    /// Where a move that will go deeper than `skins` and `slop` first touches, and on which face.
    /// One that starts deeper than that may go `creep` deeper still.
    pub fn hit(
        &self,
        path: (Vec2, Vec2),
        span: f64,
        (skins, slop): (f64, f64),
        creep: f64,
    ) -> Option<(f64, Nearest)> {
        let allowed = slop.at_least(self.eroded(path.0, skins).0.depth + creep);
        let (sunk_at, face) = self.reaching(path, span, (skins, allowed))?;
        if self.radius > 0.0 {
            let (time, _) = self
                .reaching(path, sunk_at, (0.0, 0.0))
                .unwrap_or((sunk_at, face));
            let touched = self.nearest(path.0 + path.1 * time);
            // Rounding can put the touch of a graze past the tangent point.
            let is_closing = touched.normal.dot(path.1) < 0.0;
            return Some((time, if is_closing { touched } else { face }));
        }
        let time = (sunk_at + face.depth / face.normal.dot(path.1)).at_least(0.0);
        let depth = face.depth + face.normal.dot(path.1) * (sunk_at - time);
        Some((time.at_most(sunk_at), Nearest { depth, ..face }))
    }
}
