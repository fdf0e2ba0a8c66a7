//! SUMO's floating car data, and the vehicle types that give its sizes.

use std::collections::HashMap;

use rectlide::Vec2;
use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::Sample;

use super::record::{Names, Record, Source};
use super::xml::{Tag, Xml};
use super::{AngleConvention, LogOptions, time};
use crate::{Error, Result};

pub(super) const UNKNOWN_SIZE: &str = "the size of this type is not known; give the file with its <vType>, \
    length and width as {types}, or give {size}, or {length} and {width}";

/// The length and width that SUMO 1.29 gives a type of this class when the type states none.
fn class_size(class: &str) -> Option<[f64; 2]> {
    Some(match class {
        "passenger" | "private" | "taxi" | "hov" | "evehicle" | "authority" | "army" | "vip"
        | "custom1" | "custom2" | "ignoring" => [5.0, 1.8],
        "pedestrian" => [0.215, 0.478],
        "wheelchair" => [1.2, 0.72],
        "scooter" => [1.2, 0.5],
        "bicycle" => [1.6, 0.65],
        "moped" => [2.1, 0.78],
        "motorcycle" => [2.2, 0.9],
        "delivery" | "emergency" => [6.5, 2.16],
        "truck" => [7.1, 2.4],
        "trailer" => [16.5, 2.55],
        "bus" => [12.0, 2.5],
        "coach" => [14.0, 2.6],
        "tram" => [22.0, 2.4],
        "rail_urban" | "subway" => [109.5, 3.0],
        "rail" => [135.0, 2.84],
        "rail_electric" | "rail_fast" => [200.0, 2.95],
        "cable_car" => [2.4, 1.5],
        "container" => [6.096, 2.438],
        "ship" => [17.0, 4.0],
        "aircraft" => [72.7, 79.8],
        "drone" => [0.5, 0.5],
        _ => return None,
    })
}

fn built_in_size(name: &str) -> Option<[f64; 2]> {
    class_size(match name {
        "DEFAULT_VEHTYPE" | "DEFAULT_TAXITYPE" => "passenger",
        "DEFAULT_PEDTYPE" => "pedestrian",
        "DEFAULT_BIKETYPE" => "bicycle",
        "DEFAULT_RAILTYPE" => "rail",
        "DEFAULT_CONTAINERTYPE" => "container",
        _ => return None,
    })
}

fn listed_size(types: &HashMap<String, [Option<f64>; 2]>, name: &str) -> [Option<f64>; 2] {
    let built_in = || built_in_size(name).map(|size| size.map(Some));
    types
        .get(name)
        .copied()
        .or_else(built_in)
        .unwrap_or_default()
}

/// A type that was changed for one vehicle is named TYPE@VEHICLE.
fn plain_type(name: &str) -> &str {
    name.split_once('@').map_or(name, |it| it.0)
}

/// The length and width of a type, where its `vType` or SUMO's defaults give them.
pub(super) fn type_size(options: &LogOptions, name: &str) -> [Option<f64>; 2] {
    match listed_size(&options.types, name) {
        [None, None] => listed_size(&options.types, plain_type(name)),
        size => size,
    }
}

pub(super) fn read_types(
    mut xml: Xml,
    types: &mut HashMap<String, [Option<f64>; 2]>,
) -> Result<()> {
    let mut found = false;
    while let Some(tag) = xml.next_tag()? {
        let Some(id) = tag.attribute("id").filter(|_| tag.name == "vType") else {
            continue;
        };
        // Even a default type is a car again once a file names it without a class.
        let usual = match (tag.attribute("refId"), tag.attribute("vClass")) {
            (Some(parent), _) => listed_size(types, parent),
            (None, class) => {
                class_size(class.unwrap_or("passenger")).map_or([None; 2], |it| it.map(Some))
            }
        };
        let length = xml.optional_attribute(&tag, "length")?.or(usual[0]);
        let width = xml.optional_attribute(&tag, "width")?.or(usual[1]);
        types.insert(id.to_owned(), [length, width]);
        found = true;
    }
    if found {
        Ok(())
    } else {
        Err(Error::new(
            &xml.file,
            "no <vType> here; expected a SUMO route or additional file",
        ))
    }
}

/// Tells the rows that are traffic from passengers and parked vehicles, which SUMO lists too.
#[derive(Default)]
pub(super) struct Traffic {
    /// The time and position of the last vehicle, which its passengers share.
    carrier: Option<[f64; 3]>,
    now: f64,
    /// The vehicles of this time step, and of the one before.
    steps: [HashMap<String, Place>; 2],
    first_parked: Option<(String, f64)>,
}

struct Place {
    pose: Pose,
    lane: String,
    is_parked: bool,
}

impl Traffic {
    pub fn is_passenger(&self, sample: &Sample) -> bool {
        self.carrier == Some([sample.time, sample.pose.x, sample.pose.y])
    }

    /// SUMO parks a vehicle by moving it sideways in one step, while its lane stays the same. It
    /// meets nothing there, and others may park on top of it.
    pub fn is_on_road(&mut self, id: &str, lane: &str, sample: &Sample) -> bool {
        const LEAST_SHIFT: f64 = 1.5;
        const FASTEST: f64 = 0.5;
        let Sample {
            time, pose, speed, ..
        } = *sample;
        self.carrier = Some([time, pose.x, pose.y]);
        if time != self.now {
            self.steps.swap(0, 1);
            self.steps[0].clear();
            if time < self.now {
                self.steps[1].clear();
            }
            self.now = time;
        }
        let (id, mut place) = self.steps[1].remove_entry(id).unwrap_or_else(|| {
            let lane = String::new();
            (
                id.to_owned(),
                Place {
                    pose,
                    lane,
                    is_parked: false,
                },
            )
        });
        let shift = Vec2::new(pose.x - place.pose.x, pose.y - place.pose.y);
        let parks = || {
            !lane.is_empty()
                && lane == place.lane
                && speed.is_some_and(|it| it < FASTEST)
                && Vec2::from_angle(place.pose.heading).cross(shift).abs() > LEAST_SHIFT
        };
        let is_parked = if place.is_parked {
            shift.length() < LEAST_SHIFT
        } else {
            parks()
        };
        if is_parked && self.first_parked.is_none() {
            self.first_parked = Some((id.clone(), time));
        }
        (place.pose, place.is_parked) = (pose, is_parked);
        lane.clone_into(&mut place.lane);
        self.steps[0].insert(id, place);
        !is_parked
    }

    pub fn note(&self, file: &str) -> Option<Error> {
        let (id, time) = self.first_parked.as_ref()?;
        let note = format!(
            "vehicles are left out while they are parked off the road, as \"{id}\" is from time {time}"
        );
        Some(Error::new(file, note))
    }
}

pub(super) struct Fcd<'a> {
    xml: Xml<'a>,
    options: LogOptions,
    time: Option<f64>,
    traffic: Traffic,
}

const IN_DEGREES: &str =
    "the positions are longitude and latitude; run SUMO without --fcd-output.geo";

/// SUMO's spellings of true.
fn is_true(value: &str) -> bool {
    ["true", "1", "yes", "on", "x", "t"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(value))
}

/// Seconds from `[D:]HH:MM:SS`, where the hours may be 24.
fn readable_time(text: &str) -> Option<f64> {
    let parts = Vec::from_iter(text.rsplit(':').map(|it| it.parse::<f64>().ok()));
    let seconds = parts
        .iter()
        .zip([1.0, 60.0, 3600.0, 86_400.0])
        .map(|(part, unit)| Some((*part)? * unit));
    seconds
        .sum::<Option<f64>>()
        .filter(|_| (3..=4).contains(&parts.len()))
}

impl<'a> Fcd<'a> {
    pub fn new(xml: Xml<'a>, options: &LogOptions) -> Result<Self> {
        // SUMO repeats its configuration in a comment, or else as elements.
        let geo = xml.preamble.split("<fcd-output.geo value=\"").nth(1);
        if geo
            .and_then(|rest| rest.split('"').next())
            .is_some_and(is_true)
        {
            return Err(xml.error(IN_DEGREES));
        }
        Ok(Self {
            xml,
            options: options.clone(),
            time: None,
            traffic: Traffic::default(),
        })
    }

    fn size(&self, tag: &Tag, name: &str) -> Result<[f64; 2]> {
        let [length, width] = type_size(&self.options, name);
        let own = length
            .or(self.options.length)
            .zip(width.or(self.options.width));
        (self
            .options
            .size_of(plain_type(name))
            .or(own.map(Into::into)))
        .ok_or_else(|| {
            self.xml
                .error_in(tag, "")
                .advise(UNKNOWN_SIZE)
                .in_column("type")
                .with_value(name)
        })
    }

    fn record(&mut self, tag: &Tag, names: &mut Names) -> Result<Option<Record>> {
        let [x, y] = [self.xml.attribute(tag, "x")?, self.xml.attribute(tag, "y")?];
        let id = (tag.attribute("id")).ok_or_else(|| self.xml.error_in(tag, "expected an id"))?;
        let heading = match self.options.angle {
            Some(AngleConvention::Travel) if tag.attribute("angle").is_none() => 0.0,
            _ => (90.0 - self.xml.attribute(tag, "angle")?).to_radians(),
        };
        let time = (self.time)
            .ok_or_else(|| self.xml.error_in(tag, "expected this inside a <timestep>"))?;
        let mut sample = Sample::new(time, Pose::new(x, y, heading), 0.0, 0.0);
        sample.speed = self.xml.optional_attribute(tag, "speed")?;
        let vehicle = if tag.name == "vehicle" {
            if !self
                .traffic
                .is_on_road(id, tag.attribute("lane").unwrap_or_default(), &sample)
            {
                return Ok(None);
            }
            names.vehicles.ids.number(id)
        } else if self.traffic.is_passenger(&sample)
            || tag.attribute("vehicle").is_some_and(|id| !id.is_empty())
        {
            return Ok(None);
        } else {
            // A person may have the same id as a vehicle.
            names.vehicles.ids.number(&format!("{}:{id}", tag.name))
        };
        let kind = tag.attribute("type").unwrap_or(match &*tag.name {
            "person" => "DEFAULT_PEDTYPE",
            "container" => "DEFAULT_CONTAINERTYPE",
            _ => "",
        });
        [sample.length, sample.width] = self.size(tag, kind)?;
        Ok(Some(Record {
            class: names.classes.number(plain_type(kind)) as u32,
            ..Record::new(vehicle, tag.line, sample)
        }))
    }
}

impl Source for Fcd<'_> {
    fn read(&mut self, names: &mut Names, record: &mut Record) -> Result<bool> {
        while let Some(tag) = self.xml.next_tag()? {
            match tag.name.as_str() {
                "timestep" => {
                    let clock = |error| {
                        let read = |text| {
                            time::parse(text)
                                .ok()
                                .map(|it| it.0)
                                .or(readable_time(text))
                        };
                        tag.attribute("time").and_then(read).ok_or(error)
                    };
                    self.time = Some(self.xml.attribute(&tag, "time").or_else(clock)?);
                }
                "fcd-output.geo" if tag.attribute("value").is_some_and(is_true) => {
                    return Err(self.xml.error_in(&tag, IN_DEGREES));
                }
                // Deeper ones are inside a vehicle, and ride in it.
                "vehicle" | "person" | "container" if tag.depth <= 3 => {
                    if let Some(next) = self.record(&tag, names)? {
                        *record = next;
                        return Ok(true);
                    }
                }
                _ => {}
            }
        }
        Ok(false)
    }

    fn warnings(&self, file: &str, _: bool) -> Vec<String> {
        Vec::from_iter(self.traffic.note(file).map(|it| it.to_string()))
    }
}
