//! CommonRoad scenarios, 2018b and 2020a.

mod reader;
mod shape;

use rectlide::{Obb, Ordered, Vec2};
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Obstacle, Sample};

use super::record::{Names, Outline, Record, Source};
use super::xml::{Tag, Xml};
use super::{LogOptions, check_room};
use crate::{Error, Result};
use reader::Reader;
use shape::{Frame, Placed, Shape};

/// A scenario's moving obstacles, one after the other.
pub(super) struct Trajectories {
    records: std::vec::IntoIter<Record>,
    /// Each with whether it is only about the box around an outline.
    warnings: Vec<(String, bool)>,
}

impl Source for Trajectories {
    fn read(&mut self, _: &mut Names, record: &mut Record) -> Result<bool> {
        Ok(self.records.next().map(|next| *record = next).is_some())
    }

    fn warnings(&self, _: &str, outlines_are_used: bool) -> Vec<String> {
        let that_apply = self
            .warnings
            .iter()
            .filter(|it| !(it.1 && outlines_are_used));
        that_apply.map(|it| it.0.clone()).collect()
    }
}

pub(super) fn read(
    mut xml: Xml,
    root: &Tag,
    names: &mut Names,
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
        let mut reader = Reader::new(&xml);
        let text = |name| tag.child(name).map_or("", |it| it.text.trim());
        if text("role") == "static"
            || matches!(tag.name.as_str(), "staticObstacle" | "environmentObstacle")
        {
            let placed = reader.placed(&tag, tag.child("initialState"))?;
            fixed.push(standing(id, &placed).map_err(|error| xml.error_in(&tag, error))?);
        } else {
            let (vehicle, class) = (
                names.vehicles.ids.number(id),
                names.classes.number(text("type")) as u32,
            );
            for state in states(&mut reader, &tag)? {
                let Frame {
                    center,
                    size,
                    angle,
                } = state.placed.frame();
                let given = options.size_of(text("type"));
                let [length, width] = given.unwrap_or(size.into());
                let mut sample = Sample::new(
                    state.steps / step.recip(),
                    Pose::new(center.x, center.y, angle),
                    length,
                    width,
                );
                sample.velocity = state.velocity;
                let outline = match given {
                    Some(_) => 0,
                    None => {
                        outline(&state.placed.shape, names).map_err(|it| xml.error_in(&tag, it))?
                    }
                };
                records.push(Record {
                    class,
                    outline,
                    ..Record::new(vehicle, state.line, sample)
                });
            }
            check_room(&xml.file, records.len().saturating_sub(1), options.max_rows)?;
        }
        let warning = |note| {
            Error::new(&xml.file, format!("obstacle {id} {note}"))
                .at_line(tag.line)
                .to_string()
        };
        let enclosed = |kind| {
            (
                warning(format!("is a {kind}, which its rectangle only encloses")),
                true,
            )
        };
        warnings.extend(reader.kinds.into_iter().map(enclosed));
        warnings.extend(reader.notes.into_iter().map(|it| (warning(it), false)));
    }
    Ok(Trajectories {
        records: records.into_iter(),
        warnings,
    })
}

fn standing(id: &str, placed: &Placed) -> Result<Obstacle, rectlide::Error> {
    let Frame {
        center,
        size,
        angle,
    } = placed.frame();
    let mut obstacle = Obstacle::new(id, Obb::new(center, size, angle)?);
    obstacle.pieces = (placed.shape).moved_pieces(Vec2::ZERO, placed.heading, placed.position)?;
    Ok(obstacle)
}

/// The number of a shape's outline, which is mostly that of the state before.
fn outline(shape: &Shape, names: &mut Names) -> Result<u32, rectlide::Error> {
    if shape.pieces.is_empty() {
        return Ok(0);
    }
    let outline = Outline {
        pieces: shape.moved_pieces(shape.frame.center, -shape.facing, Vec2::ZERO)?,
        tilt: shape.frame.angle - shape.facing,
    };
    if names.outlines.last() != Some(&outline) {
        names.outlines.push(outline);
    }
    Ok(names.outlines.len() as u32 - 1)
}

struct State {
    line: u64,
    steps: f64,
    placed: Placed,
    velocity: Option<[f64; 2]>,
}

fn states(reader: &mut Reader, obstacle: &Tag) -> Result<Vec<State>> {
    let inside = |name| {
        obstacle
            .child(name)
            .into_iter()
            .flat_map(|list| &list.children)
    };
    let mut states = Vec::new();
    for state in obstacle
        .child("initialState")
        .into_iter()
        .chain(inside("trajectory"))
    {
        let steps = (reader.value(state, "time")?)
            .ok_or_else(|| reader.xml.error_in(state, "the state has no <time>"))?;
        let placed = reader.placed(obstacle, Some(state))?;
        // With a second component the frame depends on the vehicle model, so positions are safer.
        let is_along = reader
            .value(state, "velocityY")?
            .is_none_or(|sideways| sideways == 0.0);
        let motion = reader
            .value(state, "velocity")?
            .zip(reader.value(state, "orientation")?);
        let velocity = (motion.filter(|_| is_along))
            .map(|(speed, heading)| (Vec2::from_angle(heading) * speed).into());
        states.push(State {
            line: state.line,
            steps,
            placed,
            velocity,
        });
    }

    let mut regions = Vec::new();
    for occupancy in inside("occupancySet") {
        let note = "has occupied regions in place of a trajectory; each is taken as its footprint";
        reader.notes.insert(note.into());
        let shape = reader.placed(occupancy, None)?.shape;
        let [first, last] = reader.range(reader.child(occupancy, "time")?)?;
        regions.extend((last != first).then(|| (last, occupancy, shape.clone())));
        regions.push((first, occupancy, shape));
    }
    // A state is exact where a region is not; and where two regions meet, both hold.
    regions.retain(|region| states.iter().all(|state| state.steps != region.0));
    regions.order_by(|p, q| p.0.total_cmp(&q.0));
    for together in regions.chunk_by(|p, q| p.0 == q.0) {
        let (steps, tag, first) = &together[0];
        let shape = reader.group(
            tag,
            together.iter().map(|it| it.2.clone()).collect(),
            first.facing,
        )?;
        states.push(State {
            line: tag.line,
            steps: *steps,
            placed: shape.into(),
            velocity: None,
        });
    }
    Ok(states)
}
