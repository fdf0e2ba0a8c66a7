//! A scene as the walls of vehicles.

use rectlide::{Aabb, Figure, Obb, Outline, Rect, Shape, Vec2};

#[cfg(feature = "vehicles")]
use rectlide_vehicles::audit::Obstacle;

use super::Scene;

impl Scene {
    /// The shapes as walls for vehicles: for one that is no box, the smallest box around it.
    /// Coordinates of no named unit are taken as metres.
    pub fn shapes_in_meters(&self) -> Vec<Rect> {
        let boxes = (0..self.shapes.len()).map(|index| match self.outlines.get(index) {
            Outline::Hull(_) => smallest_box(&self.figure(index)),
            _ => self.shapes[index],
        });
        let Some(metres) = self.meters_per_unit.filter(|&metres| metres != 1.0) else {
            return boxes.collect();
        };
        let scaled = |shape: Rect| match shape {
            Rect::Aligned(it) => Aabb::new(it.min() * metres, it.max() * metres).map(Rect::from),
            it => {
                Obb::from_axis(it.center() * metres, it.size() * metres, it.axis()).map(Rect::from)
            }
        };
        // One that is too large to scale is far beyond any vehicle's range as it is.
        boxes.map(|it| scaled(it).unwrap_or(it)).collect()
    }

    /// The shapes as they are, as walls for vehicles. Coordinates of no named unit are taken as metres.
    pub fn figures_in_meters(&self) -> Vec<Figure> {
        let metres = self.meters_per_unit.unwrap_or(1.0);
        let scaled = |figure: &Figure, frame: Rect| match figure.outline() {
            Outline::Hull(_) if metres == 1.0 => Ok(*figure),
            Outline::Hull(_) => match Vec::from_iter(figure.vertices().map(|it| it * metres))[..] {
                [a, b] => Figure::segment(a, b),
                ref corners => Figure::polygon(corners),
            },
            outline => Figure::new(frame, *outline),
        };
        let boxes = self.shapes_in_meters().into_iter().enumerate();
        boxes
            .map(|(index, it)| scaled(&self.figure(index), it).unwrap_or(it.into()))
            .collect()
    }

    /// The shapes as the obstacles of an audit, in metres.
    #[cfg(feature = "vehicles")]
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let figures = self.figures_in_meters();
        let firsts = (0..figures.len()).filter(|&index| self.pieces(index).start == index);
        firsts
            .filter_map(|it| Obstacle::of_pieces(self.ids.get(it), &figures[self.pieces(it)]))
            .collect()
    }

    /// What to tell the user who gives vehicles this scene as their walls.
    #[doc(hidden)]
    pub fn wall_warning(&self) -> Option<String> {
        let has_sensor = self.attributes.iter().any(|it| it.sensor);
        has_sensor.then(|| "vehicles take a sensor for a wall".into())
    }
}

/// It lies along one of the polygon's sides.
fn smallest_box(figure: &Figure) -> Rect {
    let (Outline::Hull(_), center) = (figure.outline(), figure.center()) else {
        return figure.frame();
    };
    let corners = Vec::from_iter(figure.vertices().map(|vertex| vertex - center));
    let along = |side: &[Vec2]| {
        let axis = Obb::from_axis(Vec2::ZERO, Vec2::ZERO, side[1] - side[0])
            .ok()?
            .axis();
        let range = |axis: Vec2| {
            let places = corners.iter().map(|corner| corner.dot(axis));
            [
                places.clone().fold(f64::MAX, f64::min),
                places.fold(f64::MIN, f64::max),
            ]
        };
        let ([left, right], [low, high]) = (range(axis), range(axis.perp()));
        let middle = Vec2::new(left + right, low + high).rotated(axis) * 0.5;
        Obb::from_axis(center + middle, [right - left, high - low], axis).ok()
    };
    let (ring, area) = ([&corners[..], &corners[..1]].concat(), |it: &Obb| {
        it.size().x * it.size().y
    });
    let smallest = ring
        .windows(2)
        .filter_map(along)
        .min_by(|a, b| area(a).total_cmp(&area(b)));
    smallest.map_or(figure.frame(), Rect::from)
}
