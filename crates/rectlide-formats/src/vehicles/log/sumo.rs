//! SUMO's floating car data, and the vehicle types that give its sizes.

use std::collections::BTreeMap;

use rectlide_vehicles::Pose;
use rectlide_vehicles::audit::{Ids, Sample};

use super::xml::{Tag, Xml};
use super::{AngleConvention, LogOptions, Record, Source, time};
use crate::{Error, Result};

/// The length and width that SUMO gives a type of this class when the type states none.
fn class_size(class: &str) -> Option<[f64; 2]> {
    Some(match class {
        "passenger" | "taxi" => [5.0, 1.8],
        "pedestrian" => [0.215, 0.478],
        "bicycle" => [1.6, 0.65],
        "motorcycle" => [2.2, 0.9],
        "delivery" | "emergency" => [6.5, 2.16],
        "truck" => [7.1, 2.4],
        "trailer" => [16.5, 2.55],
        "bus" => [12.0, 2.5],
        "coach" => [14.0, 2.6],
        _ => return None,
    })
}

fn built_in_size(name: &str) -> Option<[f64; 2]> {
    class_size(match name {
        "DEFAULT_VEHTYPE" | "DEFAULT_TAXITYPE" => "passenger",
        "DEFAULT_PEDTYPE" => "pedestrian",
        "DEFAULT_BIKETYPE" => "bicycle",
        _ => return None,
    })
}

pub(super) fn read_types(
    mut xml: Xml,
    types: &mut BTreeMap<String, [Option<f64>; 2]>,
) -> Result<()> {
    let mut found = false;
    while let Some(tag) = xml.next_tag()? {
        let Some(id) = tag.attribute("id").filter(|_| tag.name == "vType") else {
            continue;
        };
        let usual = tag
            .attribute("vClass")
            .map_or(built_in_size(id).or(class_size("passenger")), class_size);
        let length = xml
            .optional_attribute(&tag, "length")?
            .or(usual.map(|size| size[0]));
        let width = xml
            .optional_attribute(&tag, "width")?
            .or(usual.map(|size| size[1]));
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

pub(super) struct Fcd<'a> {
    xml: Xml<'a>,
    options: LogOptions,
    time: Option<f64>,
    /// The position of this time step's last vehicle, which its passengers share.
    carrier: Option<[f64; 2]>,
}

impl<'a> Fcd<'a> {
    pub fn new(xml: Xml<'a>, options: &LogOptions) -> Result<Self> {
        // SUMO repeats its configuration in a comment.
        if xml.preamble.contains("<fcd-output.geo value=\"true\"") {
            return Err(xml.error(
                "the positions are longitude and latitude; run SUMO without --fcd-output.geo",
            ));
        }
        Ok(Self {
            xml,
            options: options.clone(),
            time: None,
            carrier: None,
        })
    }

    fn size(&self, tag: &Tag) -> Result<[f64; 2]> {
        // A type that was changed for one vehicle is named TYPE@VEHICLE.
        let name = tag
            .attribute("type")
            .or((tag.name == "person").then_some("DEFAULT_PEDTYPE"))
            .unwrap_or("");
        let types = &self.options.types;
        let listed = types
            .get(name)
            .or_else(|| types.get(name.split_once('@')?.0))
            .copied();
        let [length, width] = listed
            .or(built_in_size(name).map(|size| size.map(Some)))
            .unwrap_or_default();
        length
            .or(self.options.length)
            .zip(width.or(self.options.width))
            .map(Into::into)
            .ok_or_else(|| {
                let message = "the size of this type is not known; give the file with its <vType>, \
                           length and width as {types}, or give {length} and {width}";
                self.xml
                    .error_in(tag, "")
                    .advise(message)
                    .in_column("type")
                    .with_value(name)
            })
    }

    fn record(&mut self, tag: &Tag, names: &mut Ids) -> Result<Option<Record>> {
        let [x, y] = [self.xml.attribute(tag, "x")?, self.xml.attribute(tag, "y")?];
        let id = tag
            .attribute("id")
            .ok_or_else(|| self.xml.error_in(tag, "expected an id"))?;
        let vehicle = if tag.name == "vehicle" {
            self.carrier = Some([x, y]);
            names.number(id)
        } else if self.carrier == Some([x, y])
            || tag.attribute("vehicle").is_some_and(|id| !id.is_empty())
        {
            return Ok(None);
        } else {
            // A person may have the same id as a vehicle.
            names.number(&format!("{}:{id}", tag.name))
        };
        let heading = match self.options.angle {
            Some(AngleConvention::Travel) => 0.0,
            _ => (90.0 - self.xml.attribute(tag, "angle")?).to_radians(),
        };
        let time = self
            .time
            .ok_or_else(|| self.xml.error_in(tag, "expected this inside a <timestep>"))?;
        let [length, width] = self.size(tag)?;
        let mut sample = Sample::new(time, Pose::new(x, y, heading), length, width);
        sample.speed = self.xml.optional_attribute(tag, "speed")?;
        Ok(Some(Record {
            vehicle,
            line: tag.line,
            sample,
        }))
    }
}

impl Source for Fcd<'_> {
    fn next(&mut self, names: &mut Ids) -> Result<Option<Record>> {
        while let Some(tag) = self.xml.next_tag()? {
            match tag.name.as_str() {
                "timestep" => {
                    let clock = |error| {
                        tag.attribute("time")
                            .and_then(|text| time::parse(text).ok())
                            .map(|it| it.0)
                            .ok_or(error)
                    };
                    (self.time, self.carrier) =
                        (Some(self.xml.attribute(&tag, "time").or_else(clock)?), None);
                }
                // Deeper ones are inside a vehicle, and ride in it.
                "vehicle" | "person" | "container" if tag.depth <= 3 => {
                    if let Some(record) = self.record(&tag, names)? {
                        return Ok(Some(record));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
