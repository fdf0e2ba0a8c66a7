//! Fleet scenarios in TOML.

use std::collections::BTreeMap;
use std::io::Read;

use rectlide::{Aabb, Rect};
use rectlide_vehicles::VehicleType;
use rectlide_vehicles::fleet::{RoutedVehicle, Warehouse, Waypoint};
use rectlide_vehicles::guard::GuardOptions;
use serde::Deserialize;
use toml::Spanned;

use super::{Fleet, Scenario};
use crate::read::not_a_level;
use crate::{Error, ReadOptions, Result, Scene, SideFiles, read_scene, side_files, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    version: Option<Spanned<u32>>,
    duration: Option<Spanned<f64>>,
    #[serde(default)]
    guard: GuardOptions,
    #[serde(default)]
    layout: LayoutEntry,
    #[serde(default)]
    types: BTreeMap<String, TypeEntry>,
    #[serde(default)]
    vehicles: Vec<VehicleEntry>,
    tasks: Option<TasksEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayoutEntry {
    file: Option<String>,
    cell: Option<f64>,
    walls: Vec<Spanned<Vec<f64>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TypeEntry {
    length: Option<f64>,
    width: Option<f64>,
    pivot: Option<f64>,
    top_speed: Option<f64>,
    acceleration: Option<f64>,
    braking: Option<f64>,
    turn_rate_deg: Option<f64>,
    reaction_time: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VehicleEntry {
    id: Option<Id>,
    r#type: Option<Spanned<String>>,
    #[serde(default)]
    route: Vec<Spanned<Vec<f64>>>,
    heading_deg: Option<f64>,
    #[serde(default)]
    repeat: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a whole number")]
enum Id {
    Name(String),
    Number(i64),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TasksEntry {
    vehicles: usize,
    r#type: Option<Spanned<String>>,
    stop_time: Option<f64>,
    #[serde(default)]
    seed: u64,
}

/// Reads a scenario. Its layout file, if it has one, is looked for beside `name`.
pub fn read_scenario(
    name: &str,
    mut source: impl Read,
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Scenario> {
    (options.read_whole(name, &mut source))
        .and_then(|bytes| parse(name, &bytes, files, options))
        .map_err(|error| error.spelled(options.spelling))
}

/// Inline, so that only a crate that reads scenarios compiles their deserialiser, which is large.
#[inline]
fn parse(
    name: &str,
    bytes: &[u8],
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Scenario> {
    let source = Source {
        name,
        text: &text::decode(bytes),
    };
    let document: Document =
        toml::from_str(source.text).map_err(|error| source.error(error.span(), error.message()))?;
    if let Some(version) = document
        .version
        .as_ref()
        .filter(|version| *version.get_ref() != 1)
    {
        return Err(source.error(Some(version.span()), "this program reads version 1"));
    }
    if let Some(duration) = document
        .duration
        .as_ref()
        .filter(|it| !(0.0..f64::INFINITY).contains(it.get_ref()))
    {
        return Err(source.error(Some(duration.span()), "expected seconds, zero or more"));
    }

    let mut options = options.clone();
    options.cell =
        (document.layout.cell.filter(|_| !options.cell_is_given)).unwrap_or(options.cell);
    let mut map = match &document.layout.file {
        Some(file) => {
            let path = side_files::resolve(name, file);
            let bytes = side_files::load(files, name, "layout", &path, &options)?;
            read_scene(&path, &bytes[..], files, &options)?
        }
        None => not_a_level(Scene::default(), name, &options),
    };
    let has_such_cells = map
        .grid
        .as_ref()
        .is_some_and(|it| it.cell() == options.cell);
    if options.cell_is_given && document.tasks.is_none() && !has_such_cells {
        let error = Error::new(name, "")
            .advise("{cell} is ignored: it applies only to [tasks] and MovingAI maps");
        map.warnings.push(error.warning(options.spelling));
    }
    let mut warehouse = Warehouse::default();
    if let Some(tasks) = &document.tasks {
        (warehouse.vehicles, warehouse.seed, warehouse.cell) =
            (tasks.vehicles, tasks.seed, options.cell);
        warehouse.kind = source.kind(&document, tasks.r#type.as_ref())?;
        warehouse.stop_time = tasks.stop_time.unwrap_or(warehouse.stop_time);
    }
    let mut scenario = Scenario::on_map(map, warehouse);
    for wall in &document.layout.walls {
        scenario.layout.push(source.wall(wall)?);
    }
    if document.tasks.is_some() != document.vehicles.is_empty() {
        return Err(Error::new(
            name,
            "expected either [[vehicles]] with routes or [tasks]",
        ));
    }
    if document.tasks.is_none() {
        let vehicles = document
            .vehicles
            .iter()
            .zip(1..)
            .map(|(entry, number)| source.vehicle(&document, entry, number));
        scenario.fleet = Fleet::Routes(vehicles.collect::<Result<_>>()?);
    }
    (scenario.guard, scenario.duration) =
        (document.guard, document.duration.map(Spanned::into_inner));
    Ok(scenario)
}

struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn error(&self, span: Option<std::ops::Range<usize>>, message: &str) -> Error {
        let error = Error::new(self.name, message);
        let Some((before, value)) =
            span.and_then(|span| self.text.get(..span.start).zip(self.text.get(span)))
        else {
            return error;
        };
        let error = error.at_line(before.matches('\n').count() as u64 + 1);
        if value.is_empty() {
            error
        } else {
            error.with_value(value)
        }
    }

    fn wall(&self, wall: &Spanned<Vec<f64>>) -> Result<Rect> {
        let bounds = match wall.get_ref()[..] {
            [min_x, min_y, max_x, max_y] => Aabb::new([min_x, min_y], [max_x, max_y]).ok(),
            _ => None,
        };
        bounds
            .map(Rect::from)
            .ok_or_else(|| self.error(Some(wall.span()), "expected [min_x, min_y, max_x, max_y]"))
    }

    fn kind(&self, document: &Document, name: Option<&Spanned<String>>) -> Result<VehicleType> {
        let mut kind = VehicleType::default();
        let Some(name) = name else { return Ok(kind) };
        let entry = document.types.get(name.get_ref());
        let entry = entry
            .ok_or_else(|| self.error(Some(name.span()), "there is no such entry under [types]"))?;
        for (field, given) in [
            (&mut kind.length, entry.length),
            (&mut kind.width, entry.width),
            (&mut kind.pivot, entry.pivot),
            (&mut kind.top_speed, entry.top_speed),
            (&mut kind.acceleration, entry.acceleration),
            (&mut kind.braking, entry.braking),
            (
                &mut kind.turn_rate,
                entry.turn_rate_deg.map(f64::to_radians),
            ),
            (&mut kind.reaction_time, entry.reaction_time),
        ] {
            *field = given.unwrap_or(*field);
        }
        Ok(kind)
    }

    fn vehicle(
        &self,
        document: &Document,
        entry: &VehicleEntry,
        number: i64,
    ) -> Result<RoutedVehicle> {
        let id = match entry.id.as_ref().unwrap_or(&Id::Number(number)) {
            Id::Name(name) => name.clone(),
            Id::Number(number) => number.to_string(),
        };
        let mut vehicle = RoutedVehicle::new(id, self.kind(document, entry.r#type.as_ref())?, &[]);
        (vehicle.heading, vehicle.repeat) = (entry.heading_deg.map(f64::to_radians), entry.repeat);
        for point in &entry.route {
            let ([x, y] | [x, y, _]) = point.get_ref()[..] else {
                return Err(self.error(
                    Some(point.span()),
                    "expected [x, y] or [x, y, seconds to stop]",
                ));
            };
            let mut waypoint = Waypoint::new(x, y);
            waypoint.stop = point.get_ref().get(2).copied();
            vehicle.route.push(waypoint);
        }
        Ok(vehicle)
    }
}
