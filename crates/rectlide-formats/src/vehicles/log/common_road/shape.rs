//! A shape of CommonRoad's, and the rectangle around it.

use rectlide::{Error, Figure, Obb, Vec2};

use super::super::heading::direction;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub center: Vec2,
    pub size: Vec2,
    pub angle: f64,
}

impl Frame {
    pub fn corners(self) -> [Vec2; 4] {
        let corner = |[x, y]: [f64; 2]| {
            self.center
                + Vec2::new(self.size.x * x, self.size.y * y).rotated(Vec2::from_angle(self.angle))
        };
        [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(corner)
    }

    /// The rectangle at `angle` that encloses `points`.
    pub fn around(points: &[Vec2], angle: f64) -> Self {
        let axis = Vec2::from_angle(angle);
        let [x, y] = [axis, axis.perp()].map(|along| {
            let offsets = points.iter().map(|&point| (point - points[0]).dot(along));
            offsets.fold([0.0, 0.0], |[low, high]: [f64; 2], offset| {
                [low.min(offset), high.max(offset)]
            })
        });
        let middle = Vec2::new(x[0] + x[1], y[0] + y[1]) * 0.5;
        Self {
            center: points[0] + middle.rotated(axis),
            size: Vec2::new(x[1] - x[0], y[1] - y[0]),
            angle,
        }
    }

    /// The least rectangle around `points` that lies along a line between two neighbours.
    pub fn tight_around(points: &[Vec2]) -> Self {
        const MOST_DIRECTIONS: usize = 64;
        let edges = points
            .windows(2)
            .step_by(points.len().div_ceil(MOST_DIRECTIONS));
        let outlines = edges.map(|edge| Self::around(points, direction(edge[1] - edge[0])));
        // Only a clear gain counts, so that rounding does not choose among equals.
        let tighter = |best: Self, next: Self| {
            if next.size.x * next.size.y < 0.999 * best.size.x * best.size.y {
                next
            } else {
                best
            }
        };
        outlines.fold(Self::around(points, 0.0), tighter)
    }
}

#[derive(Clone)]
pub(super) struct Shape {
    pub frame: Frame,
    /// Empty if it is the frame.
    pub pieces: Vec<Figure>,
    /// The way it faces, which the frame need not.
    pub facing: f64,
}

impl From<Frame> for Shape {
    fn from(frame: Frame) -> Self {
        Self {
            frame,
            pieces: Vec::new(),
            facing: frame.angle,
        }
    }
}

impl Shape {
    /// All of `parts`, inside the rectangle that `enclose` puts around their corners.
    pub fn union(
        parts: &[Self],
        facing: f64,
        enclose: impl Fn(&[Vec2]) -> Frame,
    ) -> Result<Self, Error> {
        let mut pieces = Vec::new();
        for part in parts {
            match part.frame {
                Frame {
                    center,
                    size,
                    angle,
                } if part.pieces.is_empty() => pieces.push(Obb::new(center, size, angle)?.into()),
                _ => pieces.extend(&part.pieces),
            }
        }
        let corners = Vec::from_iter(parts.iter().flat_map(|it| it.frame.corners()));
        Ok(Self {
            frame: enclose(&corners),
            pieces,
            facing,
        })
    }

    /// The pieces with `from` moved to `to`, and turned about that.
    pub fn moved_pieces(&self, from: Vec2, turn: f64, to: Vec2) -> Result<Vec<Figure>, Error> {
        let moved = |piece: &Figure| {
            let center = to + (piece.center() - from).rotated(Vec2::from_angle(turn));
            piece.rotated(turn)?.translated(center - piece.center())
        };
        self.pieces.iter().map(moved).collect()
    }
}

/// A shape, and where a state puts its origin.
pub(super) struct Placed {
    pub shape: Shape,
    pub position: Vec2,
    pub heading: f64,
}

impl Placed {
    pub fn frame(&self) -> Frame {
        let own = self.shape.frame;
        Frame {
            center: self.position + own.center.rotated(Vec2::from_angle(self.heading)),
            size: own.size,
            angle: self.heading + own.angle,
        }
    }
}

impl From<Shape> for Placed {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            position: Vec2::ZERO,
            heading: 0.0,
        }
    }
}
