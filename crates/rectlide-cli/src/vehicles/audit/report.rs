//! The findings as a table, CSV or JSON.

use std::io;

use rectlide_formats::report::{Column, Format, Report, Row, Value};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{Collision, Findings, NearMiss, Side};

/// The columns that both kinds of event have.
struct Common<'a> {
    ids: [&'a str; 2],
    obstacle: Option<Side>,
    span: [f64; 2],
    point: [f64; 2],
}

/// Which of the optional columns a report has, and how it spells times.
#[derive(Clone, Copy)]
struct Style {
    has_obstacle: bool,
    has_date: bool,
    /// A table rounds numbers to a few digits, too few for a time.
    is_table: bool,
}

impl Style {
    fn columns(self, own: &[&'static str]) -> Vec<Column> {
        let optional = [("obstacle", self.has_obstacle), ("date", self.has_date)];
        let names = ["a", "b", "start", "end"]
            .into_iter()
            .chain(own.iter().copied())
            .map(Column::Plain);
        let optional = optional
            .into_iter()
            .filter(|it| it.1)
            .map(|it| Column::Plain(it.0));
        names
            .chain([Column::Vector("point")])
            .chain(optional)
            .collect()
    }

    fn row(self, row: &mut Row, event: &Common, own: &[Value]) {
        row.text(event.ids[0]).text(event.ids[1]);
        for time in event.span {
            if self.is_table {
                row.text(&format!("{time:.3}"))
            } else {
                row.number(time)
            };
        }
        own.iter().for_each(|&value| _ = row.put(value));
        row.vector(event.point);
        if self.has_obstacle {
            row.put(event.obstacle.map_or(Value::Absent, |side| {
                Value::Text(if side == Side::A { "a" } else { "b" })
            }));
        }
        if self.has_date {
            row.text(&Log::date(event.span[0]).unwrap_or_default());
        }
    }
}

fn collision(it: &Collision) -> (Common<'_>, [Value<'_>; 2]) {
    let common = Common {
        ids: [&it.a, &it.b],
        obstacle: it.obstacle,
        span: [it.start, it.end],
        point: it.point,
    };
    (common, [it.max_depth, it.closing_speed].map(Value::Number))
}

fn near_miss(it: &NearMiss) -> (Common<'_>, [Value<'_>; 2]) {
    let common = Common {
        ids: [&it.a, &it.b],
        obstacle: it.obstacle,
        span: [it.start, it.end],
        point: it.point,
    };
    (common, [Value::Number(it.min_clearance), it.min_ttc.into()])
}

pub fn write(report: &mut Report, findings: &Findings, has_date: bool) -> io::Result<()> {
    let Findings {
        collisions,
        near_misses,
        ..
    } = findings;
    let is_table = report.format() == Format::Table;
    let meets_obstacle = collisions.iter().any(|it| it.obstacle.is_some())
        || near_misses.iter().any(|it| it.obstacle.is_some());
    let style = Style {
        has_obstacle: !is_table || meets_obstacle,
        has_date,
        is_table,
    };
    if report.format() == Format::Csv {
        // One header has to serve both kinds.
        let columns = style.columns(&[
            "kind",
            "max_depth",
            "closing_speed",
            "min_clearance",
            "min_ttc",
        ]);
        return report.list(
            "events",
            &columns,
            collisions.len() + near_misses.len(),
            |index, row| {
                let none = Value::Absent;
                if let Some((common, [depth, speed])) = collisions.get(index).map(collision) {
                    style.row(
                        row,
                        &common,
                        &[Value::Text("collision"), depth, speed, none, none],
                    );
                } else {
                    let (common, [clearance, ttc]) =
                        near_miss(&near_misses[index - collisions.len()]);
                    style.row(
                        row,
                        &common,
                        &[Value::Text("near_miss"), none, none, clearance, ttc],
                    );
                }
            },
        );
    }
    report.field("vehicles", Value::Count(findings.vehicles))?;
    report.field("samples", Value::Count(findings.samples))?;
    report.field("gaps", Value::Count(findings.gaps))?;
    report.note(&format!("\ncollisions: {}", collisions.len()))?;
    report.list(
        "collisions",
        &style.columns(&["max_depth", "closing_speed"]),
        collisions.len(),
        |index, row| {
            let (common, own) = collision(&collisions[index]);
            style.row(row, &common, &own);
        },
    )?;
    report.note(&format!("\nnear misses: {}", near_misses.len()))?;
    report.list(
        "near_misses",
        &style.columns(&["min_clearance", "min_ttc"]),
        near_misses.len(),
        |index, row| {
            let (common, own) = near_miss(&near_misses[index]);
            style.row(row, &common, &own);
        },
    )
}
