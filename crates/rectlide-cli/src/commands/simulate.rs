//! `rectlide simulate`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rectlide::{
    Body, BodyKind, Detection, EventKind, Motion, Rect, Shape, StepOptions, Touch, Vec2, World,
};
use rectlide_formats::Scene;
use rectlide_formats::report::{Column, Format, Report};

use super::event::{Event, SceneWorld};
use super::recording::Recording;
use super::search::{PairLimit, Search, both_static};
use crate::global::Global;
use crate::output::OutputFile;
use crate::picture::Picture;
use crate::scene::SceneArgs;
use crate::values::{self, one_of};
use crate::{Outcome, counted, progress, warn};

const DETECTIONS: [(&str, Detection); 4] = [
    ("discrete", Detection::Discrete),
    ("substeps", Detection::Substeps),
    ("swept", Detection::Swept),
    ("continuous", Detection::Continuous),
];

#[derive(clap::Args)]
pub struct Args {
    /// The length of a step [default: 1/60]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive)]
    #[arg(default_value_t = 1.0 / 60.0, hide_default_value = true)]
    dt: f64,
    /// The number of steps
    #[arg(long, value_name = "N", default_value_t = 60)]
    steps: u64,
    /// Acceleration of dynamic bodies and characters, such as 0,-9.8 [default: none]
    #[arg(long, value_name = "GX,GY", allow_hyphen_values = true, value_parser = values::numbers::<2>)]
    gravity: Option<[f64; 2]>,
    /// How collisions are found; with discrete, a fast body can cross a thin wall
    #[arg(
        long,
        value_name = "MODE",
        default_value = "continuous",
        ignore_case = true
    )]
    #[arg(value_parser = one_of(&DETECTIONS))]
    detection: Detection,
    /// Let characters stand and walk on slopes of up to 45 degrees, instead of sliding down
    #[arg(long)]
    grip: bool,
    /// List only the events; CSV otherwise holds only the bodies
    #[arg(long)]
    events: bool,
    /// Exit with status 1 if any bodies came into contact
    #[arg(long)]
    check: bool,
    /// Write a replay with a time slider and a list of events
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Draw the boxes after the last step, with those in contact picked out
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    limit: PairLimit,
    /// Refuse more steps than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10_000_000,
        help_heading = "Limits"
    )]
    max_steps: u64,
    /// Refuse to find more events than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000_000,
        help_heading = "Limits"
    )]
    max_events: usize,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let most = args.max_steps;
    ensure!(
        args.steps <= most,
        "more than {most} steps; raise the limit with --max-steps"
    );
    let mut html = OutputFile::optional(args.html.as_deref())?;
    let mut picture = Picture::create(args.svg.as_deref())?;
    let mut scene = args.scene.load()?;
    count_contacts(&scene, &scene.shapes, &args.limit)?;

    let mut world = build(&scene)?;
    warn_if_still(args, &world);
    let mut recording = html.as_ref().map(|_| Recording::new(&scene, args.steps));
    let events = advance(args, &scene, &mut world, recording.as_mut())?;
    let summary = format!(
        "{} and {} in {} ({} s)",
        counted(scene.shapes.len(), "body", "bodies"),
        counted(events.len(), "event", "events"),
        counted(args.steps as usize, "step", "steps"),
        (args.dt * args.steps as f64) as f32,
    );
    if let Some((file, recording)) = html.as_mut().zip(recording) {
        let mode = DETECTIONS.iter().find(|mode| mode.1 == args.detection);
        let facts = [
            ("run", &*summary),
            ("detection", mode.map_or("", |it| it.0)),
        ];
        recording.write(file, args.scene.title(), &facts, &events)?;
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
        write_events(report, &scene, &events)
    })?;
    html.map_or(Ok(()), OutputFile::commit)?;
    picture.commit()?;
    Ok(Outcome::of_check(args.check, !events.is_empty()))
}

fn build(scene: &Scene) -> Result<SceneWorld> {
    let mut world = World::new();
    for index in 0..scene.shapes.len() {
        let inserted = world.insert(scene.body(index), index as u32);
        inserted.with_context(|| format!("box \"{}\"", scene.ids.get(index)))?;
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

/// A world stores every contact, so they are counted before it does.
fn count_contacts(scene: &Scene, shapes: &[Rect], limit: &PairLimit) -> Result<()> {
    let search = Search {
        policy: Touch::Include.into(),
        within: None,
        filter: Some(&|a, b| !both_static(scene, [a, b])),
    };
    search.run(scene, shapes, limit).map(drop)
}

impl Args {
    /// Whether a step can put the body on top of any number of others.
    fn moves_blindly(&self, kind: BodyKind) -> bool {
        let is_discrete = self.detection == Detection::Discrete;
        kind == BodyKind::Kinematic || (kind == BodyKind::Dynamic && is_discrete)
    }

    /// The shapes after the next step, if only those that move blindly did.
    fn blind_step(&self, scene: &Scene, world: &SceneWorld) -> Vec<Rect> {
        let mut shapes = scene.shapes.clone();
        for (_, body, &index) in world.iter() {
            let motion = Motion::new(body.velocity * self.dt, body.omega * self.dt).ok();
            let motion = motion.filter(|_| self.moves_blindly(body.kind));
            let moved = motion.and_then(|motion| motion.pose(&body.shape, 1.0).ok());
            shapes[index as usize] = moved.map_or(body.shape, Rect::from);
        }
        shapes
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
    let bar = progress::bar("simulating", Some(args.steps));
    let mut events = Vec::new();
    let (mut capped, mut held_back) = (0, 0);
    let bodies = scene.shapes.len();
    let blind = (0..bodies).filter(|&index| args.moves_blindly(scene.attributes(index).kind));
    let may_pile_up = blind.count().saturating_mul(bodies) > args.limit.max_pairs;
    let mut contacts = 0_usize;
    let mut crushes = BTreeSet::new();
    for step in 0..args.steps {
        let in_step = || format!("in step {}", step + 1);
        if may_pile_up {
            count_contacts(scene, &args.blind_step(scene, world), &args.limit)
                .with_context(in_step)?;
        }
        let start = step as f64 * args.dt;
        let report = world.step(args.dt, &options);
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
        for event in world.events() {
            if event.kind == EventKind::Crushed {
                let pair = [event.a, event.b];
                if !crushes.insert(pair) || earlier_crushes.contains(&pair) {
                    continue;
                }
            }
            contacts += usize::from(event.kind == EventKind::Begin);
            contacts -= usize::from(event.kind == EventKind::End);
            events.push(Event {
                time: start + event.time,
                kind: event.kind,
                bodies: [*world.data(event.a)?, *world.data(event.b)?],
            });
        }
        if contacts > args.limit.max_pairs {
            return Err(args.limit.refusal().context(in_step()));
        }
        if let Some(recording) = &mut recording {
            recording.after_step(step + 1, args.dt, world);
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
    bodies.sort_by_key(|it| it.0);
    report.list("bodies", &columns, bodies.len(), |at, row| {
        let (
            index,
            Body {
                shape, velocity, ..
            },
        ) = bodies[at];
        row.text(scene.ids.get(index as usize));
        for number in [
            shape.center().x,
            shape.center().y,
            shape.angle(),
            velocity.x,
            velocity.y,
        ] {
            row.number(number);
        }
    })
}

fn write_events(report: &mut Report, scene: &Scene, events: &[Event]) -> io::Result<()> {
    let columns = ["time", "kind", "a", "b"].map(Column::Plain);
    report.list("events", &columns, events.len(), |at, row| {
        let [a, b] = events[at].ids(scene);
        row.number(events[at].time)
            .text(events[at].kind())
            .text(a)
            .text(b);
    })
}
