//! CommonRoad scenarios, 2018b and 2020a.

use std::collections::BTreeSet;

use rectlide::{Obb, Vec2};
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Ids, Obstacle, Sample};

use super::xml::{Tag, Xml};
use super::{LogOptions, Record, Source, check_room};
use crate::{Error, Result};

/// A scenario's moving obstacles, one after the other.
pub(super) struct Trajectories {
    records: std::vec::IntoIter<Record>,
    warnings: Vec<String>,
}

impl Source for Trajectories {
    fn next(&mut self, _: &mut Ids) -> Result<Option<Record>> {
        Ok(self.records.next())
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

pub(super) fn read(
    mut xml: Xml,
    root: &Tag,
    names: &mut Ids,
    fixed: &mut Vec<Obstacle>,
    options: &LogOptions,
) -> Result<Trajectories> {
    let step = xml.attribute(root, "timeStepSize")?;
    if step <= 0.0 {
        return Err(xml.error_in(root, "expected a timeStepSize above zero"));
    }
    let (mut records, mut warnings) = (Vec::new(), Vec::new());
    while let Some(tag) = xml.next_tag()? {
        if tag.depth != 2 || !(tag.name == "obstacle" || tag.name.ends_with("Obstacle")) {
            continue;
        }
        let tag: Tag = xml.fill(tag)?;
        let id = tag
            .attribute("id")
            .ok_or_else(|| xml.error_in(&tag, "the obstacle has no id"))?;
        let mut reader = Reader {
            xml: &xml,
            step,
            notes: BTreeSet::new(),
        };
        let role = tag.child("role").map(|role| role.text.trim());
        if role == Some("static")
            || matches!(tag.name.as_str(), "staticObstacle" | "environmentObstacle")
        {
            let Outline {
                center,
                size,
                angle,
            } = reader.placed(&tag, tag.child("initialState"))?;
            fixed.push(Obstacle::new(
                id,
                Obb::new(center, size, angle).map_err(|error| xml.error_in(&tag, error))?,
            ));
        } else {
            reader.trajectory(&tag, names.number(id), &mut records)?;
            check_room(&xml.file, records.len().saturating_sub(1), options.max_rows)?;
        }
        let warning = |note| {
            Error::new(&xml.file, format!("obstacle {id} {note}"))
                .at_line(tag.line)
                .to_string()
        };
        warnings.extend(reader.notes.into_iter().map(warning));
    }
    Ok(Trajectories {
        records: records.into_iter(),
        warnings,
    })
}

#[derive(Clone, Copy)]
struct Outline {
    center: Vec2,
    size: Vec2,
    angle: f64,
}

impl Outline {
    fn corners(self) -> [Vec2; 4] {
        let corner = |[x, y]: [f64; 2]| {
            self.center
                + Vec2::new(self.size.x * x, self.size.y * y).rotated(Vec2::from_angle(self.angle))
        };
        [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(corner)
    }

    /// The rectangle at `angle` that encloses `points`.
    fn around(points: &[Vec2], angle: f64) -> Self {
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
    fn tight_around(points: &[Vec2]) -> Self {
        const MOST_DIRECTIONS: usize = 64;
        let edges = points
            .windows(2)
            .step_by(points.len().div_ceil(MOST_DIRECTIONS));
        let outlines = edges.map(|edge| Self::around(points, super::direction(edge[1] - edge[0])));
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

/// Reads one obstacle.
struct Reader<'x, 'a> {
    xml: &'x Xml<'a>,
    step: f64,
    /// What was approximated.
    notes: BTreeSet<String>,
}

impl Reader<'_, '_> {
    fn child<'t>(&self, tag: &'t Tag, name: &str) -> Result<&'t Tag> {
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

    fn range(&self, value: &Tag) -> Result<[f64; 2]> {
        match value.child("intervalStart") {
            Some(_) => Ok([
                self.number(value, "intervalStart")?,
                self.number(value, "intervalEnd")?,
            ]),
            None => Ok([self.number(value, "exact")?; 2]),
        }
    }

    /// A state's value, which may be exact or an interval.
    fn value(&mut self, state: &Tag, name: &str) -> Result<Option<f64>> {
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

    /// The shapes inside `tag` as one rectangle, in their own frame.
    fn outline(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Outline> {
        let parts = tag
            .children
            .iter()
            .map(|part| self.part(part, hitch_angle))
            .collect::<Result<Vec<_>>>()?;
        match parts[..] {
            [] => Err(self
                .xml
                .error_in(tag, format!("<{}> has no shape in it", tag.name))),
            [only] => Ok(only),
            _ => Ok(self.enclose(
                "group of shapes",
                &parts
                    .into_iter()
                    .flat_map(Outline::corners)
                    .collect::<Vec<_>>(),
            )),
        }
    }

    fn enclose(&mut self, what: &str, points: &[Vec2]) -> Outline {
        self.notes
            .insert(format!("is a {what}, and is enclosed in a rectangle"));
        Outline::tight_around(points)
    }

    fn part(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Outline> {
        let center = tag
            .child("center")
            .map_or(Ok(Vec2::ZERO), |center| self.point(center))?;
        let center = center - Vec2::new(self.number_or_zero(tag, "originXShift")?, 0.0);
        match tag.name.as_str() {
            "rectangle" => Ok(Outline {
                center,
                size: self.size(tag)?,
                angle: self.number_or_zero(tag, "orientation")?,
            }),
            "truckShape" => Ok(Outline {
                center,
                size: self.size(self.child(tag, "truckDims")?)?,
                angle: 0.0,
            }),
            "circle" => {
                let reach = Vec2::new(1.0, 1.0) * self.number(tag, "radius")?;
                self.notes
                    .insert("is a circle, and is enclosed in a rectangle".into());
                Ok(Outline {
                    center,
                    size: reach * 2.0,
                    angle: 0.0,
                })
            }
            "polygon" if !tag.children.is_empty() => {
                let points = tag
                    .children
                    .iter()
                    .map(|point| self.point(point))
                    .collect::<Result<Vec<_>>>()?;
                Ok(self.enclose("polygon", &points))
            }
            "semiTrailerTruckShape" => self.semi_trailer(tag, hitch_angle),
            "shape" | "shapeGroup" | "absoluteShapeGroup" => self.outline(tag, hitch_angle),
            other => Err(self.xml.error_in(
                tag,
                format!("cannot place a <{other}>; expected a point, rectangle, circle or polygon"),
            )),
        }
    }

    fn semi_trailer(&mut self, tag: &Tag, hitch_angle: f64) -> Result<Outline> {
        let (shape, trailer) = (
            self.child(tag, "truckShape")?,
            self.child(tag, "trailerDims")?,
        );
        let (truck, dims, size) = (
            self.part(shape, 0.0)?,
            self.child(shape, "truckDims")?,
            self.size(trailer)?,
        );
        let from_rear = self.number(dims, "distFromRearToRearAxle")?
            + self.number(dims, "distFromRearAxleToHitch")?;
        let hitch = truck.center + Vec2::new(from_rear - truck.size.x / 2.0, 0.0);
        let ahead = self.number(trailer, "distFromFrontToHitch")? - size.x / 2.0;
        let trailer = Outline {
            center: hitch + Vec2::from_angle(hitch_angle) * ahead,
            size,
            angle: hitch_angle,
        };
        self.notes
            .insert("is a truck with a trailer, and is enclosed in a rectangle".into());
        Ok(Outline::around(
            &[truck.corners(), trailer.corners()].concat(),
            0.0,
        ))
    }

    /// The obstacle's shape where `state` puts it. Without a state the shape is already in place.
    fn placed(&mut self, obstacle: &Tag, state: Option<&Tag>) -> Result<Outline> {
        let shape = self.child(obstacle, "shape")?;
        let Some(state) = state else {
            return self.outline(shape, 0.0);
        };
        let hitch_angle = self.value(state, "hitchAngle")?.unwrap_or(0.0);
        let own = self.outline(shape, hitch_angle)?;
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
                Reader {
                    xml: self.xml,
                    step: self.step,
                    notes: BTreeSet::new(),
                }
                .outline(position, 0.0)?
                .center
            }
        };
        Ok(Outline {
            center: position + own.center.rotated(Vec2::from_angle(heading)),
            size: own.size,
            angle: heading + own.angle,
        })
    }

    fn trajectory(
        &mut self,
        obstacle: &Tag,
        vehicle: usize,
        records: &mut Vec<Record>,
    ) -> Result<()> {
        let step = self.step;
        let record = |tag: &Tag,
                      steps: f64,
                      Outline {
                          center,
                          size,
                          angle,
                      }| {
            let sample = Sample::new(
                steps / step.recip(),
                Pose::new(center.x, center.y, angle),
                size.x,
                size.y,
            );
            Record {
                vehicle,
                line: tag.line,
                sample,
            }
        };
        let inside = |name| {
            obstacle
                .child(name)
                .into_iter()
                .flat_map(|list| &list.children)
        };
        for state in obstacle
            .child("initialState")
            .into_iter()
            .chain(inside("trajectory"))
        {
            let steps = self
                .value(state, "time")?
                .ok_or_else(|| self.xml.error_in(state, "the state has no <time>"))?;
            let mut record = record(state, steps, self.placed(obstacle, Some(state))?);
            // With a second component the frame depends on the vehicle model, so positions are safer.
            if self
                .value(state, "velocityY")?
                .is_none_or(|sideways| sideways == 0.0)
            {
                let motion = self
                    .value(state, "velocity")?
                    .zip(self.value(state, "orientation")?);
                record.sample.velocity =
                    motion.map(|(speed, heading)| (Vec2::from_angle(heading) * speed).into());
            }
            records.push(record);
        }
        for occupancy in inside("occupancySet") {
            self.notes.insert(
                "has occupied regions in place of a trajectory; each is taken as its footprint"
                    .into(),
            );
            let outline = self.placed(occupancy, None)?;
            records.extend(
                self.range(self.child(occupancy, "time")?)?
                    .map(|steps| record(occupancy, steps, outline)),
            );
        }
        Ok(())
    }
}
