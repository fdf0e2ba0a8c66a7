//! `rectlide fleet`.

mod page;
mod picture;

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};

use rectlide_args::commands::fleet::Args;
use rectlide_args::global::Global;
use rectlide_args::output::OutputFile;
use rectlide_args::warnings::warn;
use rectlide_formats::report::{Column, Format, Report, Value};
use rectlide_formats::vehicles::{LogWriter, Scenario};
use rectlide_vehicles::fleet::{Event, EventKind, Floor, Simulation};

use self::page::Recording;
use crate::picture::Picture;
use crate::{Outcome, progress};

const DEFAULT_DURATION: f64 = 600.0;
/// With more events than this, a table lists only contacts, deadlocks and starvation.
const MOST_TABLE_EVENTS: usize = 50;

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let scenario = args.load()?;
    let mut simulation = scenario
        .start()
        .with_context(|| super::title(args.path()))?;
    let floor = simulation.floor();
    floor.iter().filter_map(cut_off).for_each(|it| warn(&it));
    let duration = args
        .duration
        .or(scenario.duration)
        .unwrap_or(DEFAULT_DURATION);
    let ticks = (duration / scenario.guard.tick - 1e-6).ceil() as u64;
    ensure!(
        ticks <= args.max_steps,
        "more than {} ticks; raise the limit with --max-steps",
        args.max_steps
    );
    let mut log = OutputFile::optional(args.log.as_deref())?
        .map(LogWriter::new)
        .transpose()?;
    let mut page = OutputFile::optional(args.html.as_deref())?
        .map(|file| (file, Recording::new(&scenario, &simulation, ticks)));
    let mut picture = Picture::create(args.svg.as_deref())?;

    let mut events = Vec::new();
    let bar = progress::bar("driving", Some(ticks));
    let mut reported = 0;
    for tick in 0..=ticks {
        let is_last = tick == ticks || simulation.is_finished();
        log.iter_mut().try_for_each(|log| log.write(&simulation))?;
        page.iter_mut()
            .for_each(|(_, recording)| recording.add(&simulation, &events[reported..], is_last));
        if is_last {
            break;
        }
        reported = events.len();
        events.extend_from_slice(simulation.step());
        ensure!(
            events.len() <= args.max_events,
            "more than {} events; raise the limit with --max-events",
            args.max_events
        );
        bar.inc(1);
    }
    drop(bar);

    let title = super::title(args.path());
    let mut files = Vec::from_iter(log.map(LogWriter::into_inner));
    if let Some((mut file, recording)) = page {
        recording.write(&mut file, title.clone(), &scenario, &simulation)?;
        files.push(file);
    }
    files.iter_mut().try_for_each(Write::flush)?;
    if picture.is_wanted() {
        picture::draw(
            &mut picture,
            &title,
            &scenario,
            &simulation,
            floor.as_ref(),
            &events,
        )?;
    }
    global.report(|report| write(report, &scenario, &simulation, floor.as_ref(), &events))?;
    files.into_iter().try_for_each(OutputFile::commit)?;
    picture.commit()?;
    let summary = simulation.summary();
    let failed = (args.check && summary.contacts > 0)
        || (args.check_flow && summary.deadlocks + summary.starved > 0);
    Ok(Outcome::of_check(true, failed))
}

fn unreached_share(floor: &Floor) -> f64 {
    floor.unreached_area / floor.free_area
}

/// The warning for rooms that the lanes do not lead to.
fn cut_off(floor: &Floor) -> Option<String> {
    let (largest, [x, y]) = floor.cut_off.first().map(|it| (it.area, it.point))?;
    Some(format!(
        "no lane leads to {} of the floor; the largest has {largest:.1} m², around ({x:.1}, {y:.1}). \
         The lanes miss {:.0}% of the free floor. A door needs a whole cell of the {} m grid; try another --cell",
        crate::counted(floor.cut_off.len(), "part", "parts"),
        100.0 * unreached_share(floor),
        floor.cell
    ))
}

fn is_incident(event: &Event) -> bool {
    matches!(
        event.kind,
        EventKind::Contact | EventKind::Deadlock | EventKind::DeadlockEnd | EventKind::Starved
    )
}

fn write(
    report: &mut Report,
    scenario: &Scenario,
    simulation: &Simulation,
    floor: Option<&Floor>,
    events: &[Event],
) -> io::Result<()> {
    let (summary, ids) = (simulation.summary(), simulation.ids());
    report.field("guard", Value::Text(scenario.guard.mode.name()))?;
    report.field("duration", Value::Number(simulation.time()))?;
    report.field("vehicle_count", Value::Count(ids.len() as u64))?;
    report.field("contacts", Value::Count(summary.contacts))?;
    report.field("deadlocks", Value::Count(summary.deadlocks))?;
    report.field("tasks_completed", Value::Count(summary.tasks_completed))?;
    report.field("min_clearance", summary.min_clearance.into())?;
    report.field("longest_wait", Value::Number(summary.longest_wait))?;
    report.field("starved", Value::Count(summary.starved))?;
    if let Some(floor) = floor {
        report.field("free_area", Value::Number(floor.free_area))?;
        report.field("unreached_area", Value::Number(floor.unreached_area))?;
        report.note(&format!(
            "the lanes miss {:.1}% of the free floor",
            100.0 * unreached_share(floor)
        ))?;
    }

    let is_table = report.format() == Format::Table;
    let listed: Vec<&Event> = if is_table && events.len() > MOST_TABLE_EVENTS {
        events
            .iter()
            .filter(|event| is_incident(event))
            .take(MOST_TABLE_EVENTS)
            .collect()
    } else {
        events.iter().collect()
    };
    let columns = [
        Column::Plain("time"),
        Column::Plain("kind"),
        Column::Plain("vehicles"),
        Column::Vector("point"),
    ];
    report.list("events", &columns, listed.len(), |index, row| {
        let event = listed[index];
        let vehicles: Vec<&str> = event
            .vehicles
            .iter()
            .map(|&vehicle| ids[vehicle].as_str())
            .collect();
        row.number(event.time)
            .text(event.kind.name())
            .put(Value::Texts(&vehicles))
            .vector(event.point);
    })?;
    if listed.len() < events.len() {
        report.note(&format!(
            "\n{} of {} events are shown; --format csv or json lists all",
            listed.len(),
            events.len()
        ))?;
    }
    if is_table && ids.len() > MOST_TABLE_EVENTS {
        return Ok(());
    }
    let states: Vec<_> = simulation.vehicles().collect();
    let columns = [
        "id",
        "cx",
        "cy",
        "angle",
        "speed",
        "state",
        "tasks_completed",
        "arrived",
    ]
    .map(Column::Plain);
    report.list("vehicles", &columns, states.len(), |index, row| {
        let state = &states[index];
        row.text(&ids[index])
            .number(state.pose.x)
            .number(state.pose.y)
            .number(state.pose.heading)
            .number(state.speed);
        row.text(state.verdict.name())
            .put(Value::Count(state.tasks_completed))
            .put(Value::Flag(state.arrived));
    })
}
