//! Plain geometry on lists of points, which shares nothing with the library's.

use rectlide::{Body, Convex, Outline, Scalar, Shape, Vec2};

pub fn wide<T: Scalar>(v: Vec2<T>) -> Vec2 {
    Vec2::new(v.x.to_f64(), v.y.to_f64())
}

/// The points within `radius` of a convex polygon, a segment or a point.
#[derive(Clone, Debug)]
pub struct Solid {
    pub center: Vec2,
    /// From the centre.
    points: Vec<Vec2>,
    radius: f64,
    reach: f64,
    thickness: f64,
}

fn range(points: &[Vec2], axis: Vec2) -> [f64; 2] {
    let along = points.iter().map(|point| point.dot(axis));
    along.fold([f64::MAX, f64::MIN], |[low, high], at| {
        [low.min(at), high.max(at)]
    })
}

impl Solid {
    pub fn of<T: Scalar>(shape: &impl Convex<T>) -> Self {
        let figure = shape.figure();
        let (frame, mut radius) = (figure.frame(), 0.0);
        let (mut center, mut half, axis) = (
            wide(frame.center()),
            wide(frame.size()) / 2.0,
            wide(frame.axis()),
        );
        if let rectlide::Rect::Aligned(aabb) = frame {
            let (min, max) = (wide(aabb.min()), wide(aabb.max()));
            (center, half) = ((min + max) / 2.0, (max - min) / 2.0);
        }
        let local = match figure.outline() {
            Outline::Hull(hull) => hull
                .points()
                .map(|it| wide(it) - wide(hull.origin()))
                .collect(),
            Outline::Round => {
                radius = half.x.min(half.y);
                let end = half - Vec2::new(radius, radius);
                vec![end, -end]
            }
            _ => vec![
                half,
                Vec2::new(-half.x, half.y),
                -half,
                Vec2::new(half.x, -half.y),
            ],
        };
        let points = local
            .iter()
            .map(|point: &Vec2| point.rotated(axis))
            .collect();
        let mut solid = Self {
            center,
            points,
            radius,
            reach: 0.0,
            thickness: 0.0,
        };
        (solid.reach, solid.thickness) = (solid.furthest(), solid.least_width());
        solid
    }

    pub fn of_body<T: Scalar>(body: &Body<T>) -> Self {
        Self::of(&body.figure())
    }

    pub fn at(&self, center: Vec2) -> Self {
        Self {
            center,
            ..self.clone()
        }
    }

    pub fn turned(mut self, radians: f64) -> Self {
        let turn = Vec2::new(radians.cos(), radians.sin());
        self.points.iter_mut().for_each(|it| *it = it.rotated(turn));
        self
    }

    fn edge_normals(&self) -> impl Iterator<Item = Vec2> {
        let next = self.points.iter().cycle().skip(1);
        self.points.iter().zip(next).map(|(&p, &q)| (q - p).perp())
    }

    /// The least and the greatest coordinate along a unit axis.
    pub fn shadow(&self, axis: Vec2) -> [f64; 2] {
        let ([low, high], at) = (range(&self.points, axis), self.center.dot(axis));
        [at + low - self.radius, at + high + self.radius]
    }

    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    fn least_width(&self) -> f64 {
        let widths = self
            .edge_normals()
            .filter(|it| it.length() > 0.0)
            .map(|it| {
                let [low, high] = range(&self.points, it / it.length());
                high - low
            });
        widths.reduce(f64::min).unwrap_or(0.0) + 2.0 * self.radius
    }

    fn furthest(&self) -> f64 {
        self.points
            .iter()
            .fold(0.0, |most, it| it.length().max(most))
            + self.radius
    }

    /// The least overlap on any axis that could part them: negative if they are apart.
    pub fn depth(&self, other: &Self) -> f64 {
        let (offset, radius) = (other.center - self.center, self.radius + other.radius);
        let mut axes = vec![Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
        axes.extend(self.edge_normals().chain(other.edge_normals()));
        for &p in self.points.iter().filter(|_| radius > 0.0) {
            axes.extend(other.points.iter().map(|&q| offset + q - p));
        }
        let overlaps = axes.into_iter().filter(|it| it.length() > 0.0).map(|axis| {
            let axis = axis / axis.length();
            let (a, b, lead) = (
                range(&self.points, axis),
                range(&other.points, axis),
                offset.dot(axis),
            );
            (a[1] - b[0] - lead).min(b[1] + lead - a[0]) + radius
        });
        overlaps.fold(f64::MAX, f64::min)
    }

    /// The greatest depth while both go straight to the centres given. Depth is concave on the way.
    pub fn deepest_on_way(&self, to: Vec2, other: &Self, other_to: Vec2) -> f64 {
        let way = (other_to - other.center) - (to - self.center);
        let depth = |share: f64| self.depth(&other.at(other.center + way * share));
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..24 {
            let [p, q] = [0.45, 0.55].map(|share| low + (high - low) * share);
            if depth(p) < depth(q) {
                low = p
            } else {
                high = q
            }
        }
        depth(low)
    }

    /// A length that is only the rounding of a pair that is stored in `T`.
    pub fn rounding<T: Scalar>(&self, other: &Self) -> f64 {
        let epsilon = if size_of::<T>() == 4 {
            f64::from(f32::EPSILON)
        } else {
            f64::EPSILON
        };
        let magnitude = |it: &Self| it.center.x.abs() + it.center.y.abs() + it.reach();
        16.0 * epsilon * (magnitude(self) + magnitude(other))
            + 2e-8 * self.reach().min(other.reach())
    }
}
