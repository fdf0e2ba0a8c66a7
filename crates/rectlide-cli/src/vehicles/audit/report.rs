//! The findings as a table, CSV or JSON.

use std::io;

use rectlide_formats::report::{Column, Format, Report, Row, Value};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{Collision, Findings, Measures, NearMiss, Side};

/// A table lists no more gaps and jumps than this.
const TABLE_BREAKS: usize = 20;

#[rustfmt::skip]
const COLLISION: &[&str] = &["a", "b", "start", "end", "max_depth", "closing_speed", "point", "obstacle", "date", "time", "sampled", "min_ttc"];
#[rustfmt::skip]
const NEAR_MISS: &[&str] = &["a", "b", "start", "end", "min_clearance", "min_ttc", "point", "obstacle", "date", "time", "pet"];
/// In CSV, one header has to serve both kinds.
#[rustfmt::skip]
const EITHER: &[&str] = &["a", "b", "start", "end", "kind", "max_depth", "closing_speed", "min_clearance", "min_ttc", "point", "obstacle", "date", "time", "sampled", "pet"];
#[rustfmt::skip]
const MEASURES: &[&str] = &["conflict_type", "angle_deg", "a_speed", "b_speed", "max_drac", "a_class", "b_class", "group"];
/// A table leaves these out where no event has one.
const OPTIONAL: [&str; 5] = ["obstacle", "pet", "a_class", "b_class", "group"];

#[derive(Clone, Copy)]
enum Event<'a> {
    Collision(&'a Collision),
    NearMiss(&'a NearMiss),
}

pub fn side(obstacle: Option<Side>) -> Value<'static> {
    obstacle.map_or(Value::Absent, |it| {
        Value::Text(if it == Side::A { "a" } else { "b" })
    })
}

fn group(name: &str) -> Value<'_> {
    if name.is_empty() {
        Value::Absent
    } else {
        Value::Text(name)
    }
}

fn measure<'a>(measures: &'a Measures, column: &str) -> Value<'a> {
    let text = |text: Option<&'a str>| text.map_or(Value::Null, Value::Text);
    match column {
        "conflict_type" => text(measures.conflict_type.map(|it| it.name())),
        "angle_deg" => measures.angle_deg.into(),
        "a_speed" => measures.a_speed.into(),
        "b_speed" => measures.b_speed.into(),
        "max_drac" => measures.max_drac.into(),
        "a_class" => text(measures.a_class.as_deref()),
        "b_class" => text(measures.b_class.as_deref()),
        _ => Value::Absent,
    }
}

impl<'a> Event<'a> {
    fn value(self, column: &str) -> Value<'a> {
        macro_rules! of_either {
            ($it:ident) => {
                match column {
                    "a" => Value::Text(&$it.a),
                    "b" => Value::Text(&$it.b),
                    "start" | "date" => Value::Number($it.start),
                    "end" => Value::Number($it.end),
                    "time" => Value::Number($it.time),
                    "min_ttc" => $it.min_ttc.into(),
                    "point" => Value::Vector($it.point),
                    "obstacle" => side($it.obstacle),
                    "group" => group(&$it.group),
                    _ => measure(&$it.measures, column),
                }
            };
        }
        match (self, column) {
            (Self::Collision(_), "kind") => Value::Text("collision"),
            (Self::Collision(it), "max_depth") => Value::Number(it.max_depth),
            (Self::Collision(it), "closing_speed") => Value::Number(it.closing_speed),
            (Self::Collision(it), "sampled") => it.sampled.map_or(Value::Null, Value::Flag),
            (Self::Collision(it), _) => of_either!(it),
            (Self::NearMiss(_), "kind") => Value::Text("near_miss"),
            (Self::NearMiss(it), "min_clearance") => Value::Number(it.min_clearance),
            (Self::NearMiss(it), "pet") => it.pet.into(),
            (Self::NearMiss(it), _) => of_either!(it),
        }
    }
}

/// A table rounds numbers to a few digits, too few for a time.
fn put_time(row: &mut Row, time: f64, format: Format) {
    match format {
        Format::Table => row.text(&format!("{time:.3}")),
        _ => row.number(time),
    };
}

fn list(
    report: &mut Report,
    name: &str,
    own: &[&'static str],
    events: &[Event],
    has_date: bool,
) -> io::Result<()> {
    let format = report.format();
    let is_empty = |column| {
        events
            .iter()
            .all(|it| matches!(it.value(column), Value::Absent | Value::Null))
    };
    let mut names = [own, MEASURES].concat();
    names.retain(|&it| has_date || it != "date");
    names.retain(|&it| !(format == Format::Table && OPTIONAL.contains(&it) && is_empty(it)));
    let column = |&name| {
        if name == "point" {
            Column::Vector(name)
        } else {
            Column::Plain(name)
        }
    };
    report.list(
        name,
        &Vec::from_iter(names.iter().map(column)),
        events.len(),
        |index, row| {
            for &name in &names {
                match (name, events[index].value(name)) {
                    ("date", Value::Number(time)) => {
                        _ = row.text(&Log::date(time).unwrap_or_default())
                    }
                    ("start" | "end" | "time", Value::Number(time)) => put_time(row, time, format),
                    (_, value) => _ = row.put(value),
                }
            }
        },
    )
}

fn list_breaks(report: &mut Report, findings: &Findings) -> io::Result<()> {
    let (format, breaks) = (report.format(), &findings.breaks);
    let count = if format == Format::Table {
        breaks.len().min(TABLE_BREAKS)
    } else {
        breaks.len()
    };
    match findings.gaps + findings.jumps {
        0 => {}
        all if all == count as u64 => report.note(&format!("\ngaps and jumps: {all}"))?,
        all => report.note(&format!(
            "\ngaps and jumps: {all}; these are the first, and JSON has more"
        ))?,
    }
    let has_groups = breaks.iter().any(|it| !it.group.is_empty());
    let columns = ["id", "kind", "start", "end", "group"].map(Column::Plain);
    report.list(
        "breaks",
        &columns[..4 + usize::from(has_groups)],
        count,
        |index, row| {
            let it = &breaks[index];
            row.text(&it.id).text(it.kind.name());
            [it.start, it.end]
                .into_iter()
                .for_each(|time| put_time(row, time, format));
            if has_groups {
                row.put(group(&it.group));
            }
        },
    )
}

/// How much of the vehicles' time lies in gaps and jumps, in words.
pub fn unchecked(findings: &Findings) -> String {
    let Findings {
        unchecked,
        duration,
        ..
    } = *findings;
    match unchecked > 0.0 {
        true => format!(
            "{unchecked} of {duration} vehicle-seconds ({:.2}%)",
            100.0 * unchecked / duration
        ),
        false => "none".to_owned(),
    }
}

pub fn write(report: &mut Report, findings: &Findings, has_date: bool) -> io::Result<()> {
    let collisions = Vec::from_iter(findings.collisions.iter().map(Event::Collision));
    let near_misses = Vec::from_iter(findings.near_misses.iter().map(Event::NearMiss));
    if report.format() == Format::Csv {
        return list(
            report,
            "events",
            EITHER,
            &[collisions, near_misses].concat(),
            has_date,
        );
    }
    report.field("vehicles", Value::Count(findings.vehicles))?;
    report.field("samples", Value::Count(findings.samples))?;
    report.field("gaps", Value::Count(findings.gaps))?;
    report.field("jumps", Value::Count(findings.jumps))?;
    if report.format() == Format::Json {
        report.field("duration", Value::Number(findings.duration))?;
        report.field("unchecked", Value::Number(findings.unchecked))?;
    }
    report.note(&format!("unchecked: {}", unchecked(findings)))?;
    report.note(&format!("\ncollisions: {}", collisions.len()))?;
    list(report, "collisions", COLLISION, &collisions, has_date)?;
    report.note(&format!("\nnear misses: {}", near_misses.len()))?;
    list(report, "near_misses", NEAR_MISS, &near_misses, has_date)?;
    list_breaks(report, findings)
}
