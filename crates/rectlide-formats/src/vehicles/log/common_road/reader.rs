//! The shapes and states of one obstacle.

use std::collections::BTreeSet;

use rectlide::{Figure, Vec2};

use super::super::xml::{Tag, Xml};
use super::shape::{Frame, Placed, Shape};
use crate::Result;

pub(super) struct Reader<'x, 'a> {
    pub xml: &'x Xml<'a>,
    /// What was approximated.
    pub notes: BTreeSet<String>,
    /// What it is, where that is no rectangle.
    pub kinds: BTreeSet<String>,
}

impl<'x, 'a> Reader<'x, 'a> {
    pub fn new(xml: &'x Xml<'a>) -> Self {
        Self {
            xml,
            notes: BTreeSet::new(),
            kinds: BTreeSet::new(),
        }
    }

    pub fn child<'t>(&self, tag: &'t Tag, name: &str) -> Result<&'t Tag> {
        tag.child(name).ok_or_else(|| {
            self.xml
                .error_in(tag, format!("<{}> has no <{name}>", tag.name))
        })
    }

    fn number(&self, tag: &Tag, name: &str) -> Result<f64> {
        let child = self.child(tag, name)?;
        self.xml.number(child, name, &child.text)
    }

    fn number_or_zero(&self, tag: &Tag, name: &str) -> Result<f64> {
        tag.child(name).map_or(Ok(0.0), |_| self.number(tag, name))
    }

    fn point(&self, tag: &Tag) -> Result<Vec2> {
        Ok(Vec2::new(self.number(tag, "x")?, self.number(tag, "y")?))
    }

    pub fn range(&self, value: &Tag) -> Result<[f64; 2]> {
        match value.child("intervalStart") {
            Some(_) => Ok([
                self.number(value, "intervalStart")?,
                self.number(value, "intervalEnd")?,
            ]),
            None => Ok([self.number(value, "exact")?; 2]),
        }
    }

    /// A state's value, which may be exact or an interval.
    pub fn value(&mut self, state: &Tag, name: &str) -> Result<Option<f64>> {
        let Some([low, high]) = state
            .child(name)
            .map(|value| self.range(value))
            .transpose()?
        else {
            return Ok(None);
        };
        if low != high {
            self.notes.insert(format!(
                "has an uncertain {name}; the middle of its interval is used"
            ));
        }
        Ok(Some((low + high) / 2.0))
    }

    fn size(&self, tag: &Tag) -> Result<Vec2> {
        Ok(Vec2::new(
            self.number(tag, "length")?,
            self.number(tag, "width")?,
        ))
    }

    /// The shapes inside `tag` as one, in their own frame.
    pub fn shape(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Shape> {
        let parts = tag.children.iter().map(|part| self.part(part, hitch_angle));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        self.group(tag, parts, 0.0)
    }

    pub fn group(&mut self, tag: &Tag, mut parts: Vec<Shape>, facing: f64) -> Result<Shape> {
        if parts.len() > 1 {
            self.kinds.insert("group of shapes".into());
            return Shape::union(&parts, facing, Frame::tight_around)
                .map_err(|it| self.xml.error_in(tag, it));
        }
        (parts.pop()).ok_or_else(|| {
            self.xml
                .error_in(tag, format!("<{}> has no shape in it", tag.name))
        })
    }

    fn part(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Shape> {
        let center = tag
            .child("center")
            .map_or(Ok(Vec2::ZERO), |center| self.point(center))?;
        let center = center - Vec2::new(self.number_or_zero(tag, "originXShift")?, 0.0);
        let upright = |size| Frame {
            center,
            size,
            angle: 0.0,
        };
        match tag.name.as_str() {
            "rectangle" => Ok(Shape::from(Frame {
                angle: self.number_or_zero(tag, "orientation")?,
                ..upright(self.size(tag)?)
            })),
            "truckShape" => Ok(upright(self.size(self.child(tag, "truckDims")?)?).into()),
            "circle" => {
                let radius = self.number(tag, "radius")?;
                let circle =
                    Figure::circle(center, radius).map_err(|it| self.xml.error_in(tag, it))?;
                self.kinds.insert("circle".into());
                Ok(Shape {
                    pieces: vec![circle],
                    ..upright(Vec2::new(2.0, 2.0) * radius).into()
                })
            }
            "polygon" if !tag.children.is_empty() => {
                let points = tag.children.iter().map(|point| self.point(point));
                let points = points.collect::<Result<Vec<_>>>()?;
                let frame = Frame::tight_around(&points);
                match rectlide::split_polygon(&points) {
                    Ok(pieces) => {
                        self.kinds.insert("polygon".into());
                        Ok(Shape {
                            frame,
                            pieces,
                            facing: 0.0,
                        })
                    }
                    Err(cause) => {
                        self.notes
                            .insert(format!("is enclosed in a rectangle, because {cause}"));
                        Ok(frame.into())
                    }
                }
            }
            "semiTrailerTruckShape" => self.semi_trailer(tag, hitch_angle),
            "shape" | "shapeGroup" | "absoluteShapeGroup" => self.shape(tag, hitch_angle),
            other => Err(self.xml.error_in(
                tag,
                format!("cannot place a <{other}>; expected a point, rectangle, circle or polygon"),
            )),
        }
    }

    fn semi_trailer(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Shape> {
        let (shape, trailer) = (
            self.child(tag, "truckShape")?,
            self.child(tag, "trailerDims")?,
        );
        let (truck, dims, size) = (
            self.part(shape, 0.0)?.frame,
            self.child(shape, "truckDims")?,
            self.size(trailer)?,
        );
        let from_rear = self.number(dims, "distFromRearToRearAxle")?
            + self.number(dims, "distFromRearAxleToHitch")?;
        let hitch = truck.center + Vec2::new(from_rear - truck.size.x / 2.0, 0.0);
        let ahead = self.number(trailer, "distFromFrontToHitch")? - size.x / 2.0;
        let trailer = Frame {
            center: hitch + Vec2::from_angle(hitch_angle) * ahead,
            size,
            angle: hitch_angle,
        };
        self.kinds.insert("truck with a trailer".into());
        Shape::union(&[truck.into(), trailer.into()], 0.0, |corners| {
            Frame::around(corners, 0.0)
        })
        .map_err(|it| self.xml.error_in(tag, it))
    }

    /// The obstacle's shape where `state` puts it. Without a state the shape is already in place.
    pub fn placed(&mut self, obstacle: &Tag, state: Option<&Tag>) -> Result<Placed> {
        let shape = self.child(obstacle, "shape")?;
        let Some(state) = state else {
            return Ok(self.shape(shape, 0.0)?.into());
        };
        let hitch_angle = self.value(state, "hitchAngle")?.unwrap_or(0.0);
        let shape = self.shape(shape, hitch_angle)?;
        let heading = match (
            self.value(state, "orientation")?,
            self.value(state, "velocity")?,
            self.value(state, "velocityY")?,
        ) {
            (Some(orientation), ..) => orientation,
            (None, Some(x), Some(y)) => libm::atan2(y, x),
            _ => return Err(self.xml.error_in(state, "the state has no <orientation>")),
        };
        let position = self.child(state, "position")?;
        let position = match position.child("point") {
            Some(point) => self.point(point)?,
            None => {
                self.notes
                    .insert("has an uncertain position; the middle of its region is used".into());
                Self::new(self.xml).shape(position, 0.0)?.frame.center
            }
        };
        Ok(Placed {
            shape,
            position,
            heading,
        })
    }
}
