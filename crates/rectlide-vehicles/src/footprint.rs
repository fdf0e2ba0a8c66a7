//! Footprints that are no boxes: what they run into, and the ground they cover.

use rectlide::{Convex, Figure, Obb, Outline, Vec2};

use crate::error::check;
use crate::path::{Hit, Segment};
use crate::vehicle::{Frame, oriented, placed};
use crate::{Error, VehicleType};

/// A vehicle's outline.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum VehicleOutline {
    /// The whole rectangle of its length and width.
    #[default]
    Full,
    /// The capsule that fits that rectangle: a circle if the two are equal.
    Round,
    /// A polygon, convex or not, in place of the length and width. Its corners are measured from
    /// the pose, with the heading as +x.
    #[cfg_attr(feature = "serde", serde(untagged))]
    Polygon(Vec<[f64; 2]>),
}

const MOST_CORNERS: usize = 256;
/// A circle's way along a curve is covered by capsules that each turn this many radians.
const CAPSULE_TURN: f64 = 0.1;

/// A vehicle's type with its outline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    /// Its length and width enclose the pieces.
    pub kind: VehicleType,
    /// Convex, about the centre. Empty for a box.
    pub pieces: Vec<Figure>,
}

impl Body {
    /// `kind` has to be valid.
    #[inline(always)]
    pub fn new(kind: VehicleType, outline: &VehicleOutline) -> Result<Self, Error> {
        match outline {
            VehicleOutline::Full => Ok(Self::boxed(kind)),
            _ => Self::outlined(kind, outline),
        }
    }

    pub fn boxed(kind: VehicleType) -> Self {
        let pieces = Vec::new();
        Self { kind, pieces }
    }

    fn outlined(mut kind: VehicleType, outline: &VehicleOutline) -> Result<Self, Error> {
        let refuse = |error| Error::Setup(format!("its outline cannot be used: {error}"));
        let pieces = match outline {
            VehicleOutline::Full => Vec::new(),
            VehicleOutline::Round => {
                let frame = oriented(Vec2::ZERO, [kind.length, kind.width], Vec2::new(1.0, 0.0));
                vec![Figure::new(frame, Outline::Round).map_err(refuse)?]
            }
            VehicleOutline::Polygon(corners) => {
                check(
                    "the outline's count of corners",
                    corners.len() as f64,
                    3.0..=MOST_CORNERS as f64,
                )?;
                (corners.iter().flatten())
                    .try_for_each(|&it| check("outline", it, -500.0..=500.0))?;
                [kind.length, kind.width] = [0, 1]
                    .map(|axis| 2.0 * corners.iter().map(|it| it[axis].abs()).fold(0.0, f64::max));
                rectlide::split_polygon(corners).map_err(refuse)?
            }
        };
        Ok(Self { kind, pieces })
    }

    pub fn is_box(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The pieces, or else the box, where `frame` puts them.
    pub fn at(&self, frame: Frame) -> impl Iterator<Item = Figure> {
        let whole = self
            .is_box()
            .then(|| frame.footprint(&self.kind, 0.0).into());
        let center = frame.center(&self.kind);
        self.pieces
            .iter()
            .map(move |it| placed(it, center, frame.axis))
            .chain(whole)
    }

    /// From the pivot to the furthest point, with and without the radius of round pieces.
    pub fn reach(&self) -> [f64; 2] {
        let own = Frame {
            pivot: Vec2::ZERO,
            axis: Vec2::new(1.0, 0.0),
        };
        self.at(own)
            .fold([0.0; 2], |[whole, core]: [f64; 2], piece| {
                let furthest = piece.vertices().map(Vec2::length).fold(0.0, f64::max);
                [whole.max(furthest + piece.radius()), core.max(furthest)]
            })
    }

    /// As [`Segment::first_hit`], for any outline.
    #[inline]
    pub fn first_hit(&self, way: &Segment, margin: f64, other: &impl Convex) -> Option<Hit> {
        if self.is_box() {
            return way.first_hit(&self.kind, margin, other);
        }
        let bare = Vec::from_iter(self.at(way.from));
        let is_clear = margin > 0.0
            && bare
                .iter()
                .all(|it| rectlide::distance(it, other) >= margin);
        let rims = bare
            .iter()
            .filter(|_| is_clear)
            .flat_map(|it| rim(it, margin));
        let hits = bare
            .iter()
            .copied()
            .chain(rims)
            .filter_map(|it| way.sweep(&self.kind, &it, other));
        hits.min_by(|p, q| p.fraction.total_cmp(&q.fraction))
    }

    /// Adds figures that hold the outline all along `way`. They are exact on a straight line.
    pub fn cover(&self, way: &Segment, ground: &mut Vec<Figure>) {
        let (distance, turn) = (way.travel.distance, way.travel.turn);
        if turn == 0.0 {
            let across = way.from.axis.perp();
            for (first, last) in self.at(way.from).zip(self.at(way.at(1.0))) {
                let side = |sign: f64| {
                    let outermost = first
                        .vertices()
                        .max_by(|p, q| (sign * p.dot(across)).total_cmp(&(sign * q.dot(across))));
                    outermost.unwrap_or_default() + across * (sign * first.radius())
                };
                let (left, right, ahead) = (side(1.0), side(-1.0), way.from.axis * distance);
                let band = Figure::polygon(&[left, right, right + ahead, left + ahead]);
                ground.extend([first, last].into_iter().chain(band));
            }
        } else if let [circle] = &self.pieces[..]
            && circle.radius() > 0.0
            && self.kind.length == self.kind.width
        {
            let count = (turn.abs() / CAPSULE_TURN).ceil();
            let sagitta = (distance.abs() + (turn * self.kind.pivot).abs()) * turn.abs()
                / (8.0 * count * count);
            let center = |part: u32| way.at(f64::from(part) / count).center(&self.kind);
            let capsule =
                |part| Figure::capsule(center(part), center(part + 1), circle.radius() + sagitta);
            ground.extend((0..count as u32).flat_map(capsule));
        } else {
            let mut boxes = Vec::<Obb>::new();
            way.cover(&self.kind, 0.0, &mut boxes);
            ground.extend(boxes.into_iter().map(Figure::from));
        }
    }
}

/// Capsules that hold everything within `margin` of a piece's edge.
fn rim(piece: &Figure, margin: f64) -> impl Iterator<Item = Figure> + use<> {
    let radius = piece.radius() + margin;
    let edges = piece.vertices().zip(piece.vertices().cycle().skip(1));
    edges.flat_map(move |(from, to)| Figure::capsule(from, to, radius))
}
