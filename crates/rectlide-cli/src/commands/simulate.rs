//! `rectlide simulate`

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use rectlide::{
    Body, BodyKind, Error, EventKind, Handle, Ordered, Shape, StepOptions, Vec2, World,
};
use rectlide_args::commands::simulate::{Args, DETECTIONS};
use rectlide_args::global::Global;
use rectlide_args::output::OutputFile;
use rectlide_args::warnings::warn;
use rectlide_formats::Scene;
use rectlide_formats::report::{Column, Format, Report, Value};

use super::event::{Event, SceneWorld, WholeContacts};
use super::recording::Recording;
use crate::picture::Picture;
use crate::{Outcome, counted, progress};

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let most = args.max_steps;
    ensure!(
        args.steps <= most,
        "more than {most} steps; raise the limit with --max-steps"
    );
    let mut html = OutputFile::optional(args.html.as_deref())?;
    let mut picture = Picture::create(args.svg.as_deref())?;
    let mut scene = args.scene.load()?;

    let mut world = build(&scene)?;
    warn_if_still(args, &world);
    let mut recording = html.as_ref().map(|_| {
        Recording::new(
            &scene,
            args.steps,
            args.dt,
            args.gravity.unwrap_or_default().into(),
        )
    });
    let events = advance(args, &scene, &mut world, recording.as_mut())?;
    let summary = format!(
        "{} and {} in {} ({} s)",
        counted(scene.whole_shapes(), "body", "bodies"),
        counted(events.len(), "event", "events"),
        counted(args.steps as usize, "step", "steps"),
        (args.dt * args.steps as f64) as f32,
    );
    if let Some((file, recording)) = html.as_mut().zip(recording) {
        let mode = DETECTIONS.iter().find(|mode| mode.1 == args.detection);
        let facts = [
            ("run", summary.clone()),
            ("detection", mode.map_or("", |it| it.0).to_owned()),
        ];
        recording.write(file, args.scene.title(), facts.into())?;
        file.flush()?;
    }
    let mut in_contact = Vec::new();
    for (handle, body, &index) in world.iter().filter(|it| it.1.kind != BodyKind::Static) {
        scene.shapes[index as usize] = body.shape;
        in_contact.extend(world.contacts_of(handle)?.next().map(|_| index as usize));
    }
    let caption = format!("{}: {summary}", args.scene.title());
    picture.draw(&caption, &scene, in_contact.into_iter(), std::iter::empty())?;
    global.report(|report| {
        report.note(&summary)?;
        if !args.events {
            write_bodies(report, &scene, &world)?;
        }
        let has_details = args.details || report.format() != Format::Csv;
        write_events(report, &scene, &events, has_details)
    })?;
    html.map_or(Ok(()), OutputFile::commit)?;
    picture.commit()?;
    Ok(Outcome::of_check(args.check, !events.is_empty()))
}

fn build(scene: &Scene) -> Result<SceneWorld> {
    let mut world = World::new();
    for index in 0..scene.shapes.len() {
        let (body, id) = (scene.body(index), scene.ids.get(index));
        let is_rigid = body.kind == BodyKind::Static
            || (body.kind == BodyKind::Kinematic && body.omega == 0.0);
        ensure!(
            is_rigid || scene.pieces(index).len() == 1,
            "\"{}\" is several convex pieces, which would come apart; make it static, or \
             kinematic with no omega",
            rectlide_formats::escape::terminal(id)
        );
        let inserted = world.insert(body, index as u32);
        inserted.with_context(|| format!("box \"{id}\""))?;
    }
    Ok(world)
}

fn warn_if_still(args: &Args, world: &SceneWorld) {
    let free = || world.iter().filter(|it| it.1.kind != BodyKind::Static);
    let is_still = |body: Body| body.velocity == Vec2::ZERO && body.omega == 0.0;
    if free().next().is_none() {
        warn("every box is static; give one a kind, such as dynamic or character");
    } else if args.gravity.is_none() && free().all(|it| is_still(it.1)) {
        warn("there is no --gravity, and no box has a velocity in the columns vx, vy or omega");
    }
}

fn advance(
    args: &Args,
    scene: &Scene,
    world: &mut SceneWorld,
    mut recording: Option<&mut Recording>,
) -> Result<Vec<Event>> {
    let mut options = StepOptions::default();
    options.gravity = args.gravity.unwrap_or_default().into();
    options.detection = args.detection;
    options.character.grip = args.grip;
    options.max_pairs = args.limit.max_pairs;
    let bar = progress::bar("simulating", Some(args.steps));
    let mut events = Vec::new();
    let (mut capped, mut held_back) = (0, 0);
    let (mut contacts, mut whole_contacts) = (0_usize, WholeContacts::default());
    let mut crushes = HashSet::new();
    for step in 0..args.steps {
        let in_step = || format!("in step {}", step + 1);
        let start = step as f64 * args.dt;
        let report = world.step(args.dt, &options).map_err(|error| match error {
            Error::TooManyPairs { .. } => args.limit.refusal(),
            other => other.into(),
        });
        let report = report.with_context(in_step)?;
        capped += usize::from(report.substeps_capped);
        held_back += usize::from(report.held_back > 0);
        let (count, most) = (events.len() + world.events().len(), args.max_events);
        ensure!(
            count <= most,
            "more than {most} events; raise the limit with --max-events"
        );
        // The world reports a crush in every step that it lasts.
        let earlier_crushes = std::mem::take(&mut crushes);
        let earlier_events = events.len();
        for event in world.events() {
            let whole = |body: Handle| {
                world
                    .data(body)
                    .map(|&index| scene.pieces(index as usize).start as u32)
            };
            let pair = [whole(event.a)?, whole(event.b)?];
            if event.kind == EventKind::Crushed
                && (!crushes.insert(pair) || earlier_crushes.contains(&pair))
            {
                continue;
            }
            contacts += usize::from(event.kind == EventKind::Begin);
            contacts -= usize::from(event.kind == EventKind::End);
            // The world counts only the contacts that a step begins with.
            if contacts > args.limit.max_pairs {
                return Err(args.limit.refusal().context(in_step()));
            }
            if whole_contacts.changes(scene, event.kind, pair) {
                events.push(Event {
                    time: start + event.time,
                    kind: event.kind,
                    bodies: pair,
                    normal: event.normal,
                    point: event.point,
                    speed: event.speed,
                });
            }
        }
        if let Some(recording) = &mut recording {
            recording.after_step(step + 1, world, &events[earlier_events..]);
        }
        bar.inc(1);
    }
    drop(bar);
    for (steps, what) in [
        (
            capped,
            "the sub-steps ran out, so a body may have tunnelled; lower --dt",
        ),
        (
            held_back,
            "a jammed or very fast body went less far than it should",
        ),
    ] {
        if steps > 0 {
            warn(&format!("in {} {what}", counted(steps, "step", "steps")));
        }
    }
    Ok(events)
}

fn write_bodies(report: &mut Report, scene: &Scene, world: &SceneWorld) -> io::Result<()> {
    let columns = ["id", "cx", "cy", "angle", "vx", "vy"].map(Column::Plain);
    let mut bodies: Vec<_> = world
        .iter()
        .map(|(_, body, &index)| (index, body))
        .collect();
    // People want to see what moved; programs get every body.
    bodies.retain(|it| report.format() != Format::Table || it.1.kind != BodyKind::Static);
    bodies.retain(|it| scene.pieces(it.0 as usize).start == it.0 as usize);
    bodies.order_by_key(|it| it.0);
    report.list("bodies", &columns, bodies.len(), |at, row| {
        let (
            index,
            Body {
                shape, velocity, ..
            },
        ) = bodies[at];
        row.text(scene.ids.get(index as usize));
        let center = match scene.pieces(index as usize).len() {
            1 => shape.center(),
            _ => scene.bounds(index as usize).center(),
        };
        for number in [center.x, center.y, shape.angle(), velocity.x, velocity.y] {
            row.number(number);
        }
    })
}

fn write_events(
    report: &mut Report,
    scene: &Scene,
    events: &[Event],
    has_details: bool,
) -> io::Result<()> {
    let [time, kind, a, b, speed] = ["time", "kind", "a", "b", "speed"].map(Column::Plain);
    let [normal, point] = ["normal", "point"].map(Column::Vector);
    let columns = [time, kind, a, b, normal, point, speed];
    let columns = &columns[..if has_details { columns.len() } else { 4 }];
    report.list("events", columns, events.len(), |at, row| {
        let [a, b] = events[at].ids(scene);
        row.number(events[at].time)
            .text(events[at].kind())
            .text(a)
            .text(b);
        match &events[at] {
            _ if !has_details => row,
            it if it.kind == EventKind::Begin => {
                row.vector(it.normal).vector(it.point).number(it.speed)
            }
            _ => row.put(Value::Null).put(Value::Null).put(Value::Null),
        };
    })
}
