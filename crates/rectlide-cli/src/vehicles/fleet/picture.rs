//! The picture of `--svg`: the lanes, the time spent waiting, the vehicles at the end, and where things went wrong.

use anyhow::Result;
use rectlide::{Aabb, Obb, Vec2};
use rectlide_formats::picture::Mark;
use rectlide_formats::vehicles::Scenario;
use rectlide_formats::{Attributes, Scene};
use rectlide_vehicles::fleet::{Event, EventKind, Floor, Simulation};
use rectlide_vehicles::guard::Verdict;

use crate::counted;
use crate::picture::Picture;

/// More cells than this are each under two pixels wide, and only their waiting is drawn.
const MOST_CELLS: usize = 250_000;
/// In the order of a lane's exits.
const STEPS: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

pub fn draw(
    picture: &mut Picture,
    title: &str,
    scenario: &Scenario,
    simulation: &Simulation,
    floor: Option<&Floor>,
    events: &[Event],
) -> Result<()> {
    let mut scene = Scene::default();
    scene.y_down = scenario.y_down;
    for wall in scenario.figures() {
        scene.push_figures("", &[wall], Attributes::wall(None));
    }
    let mut in_contact = Vec::new();
    for (id, it) in simulation.ids().iter().zip(simulation.vehicles()) {
        in_contact.extend((it.verdict == Verdict::Contact).then_some(scene.shapes.len()));
        let shape = Obb::new(
            [it.pose.x, it.pose.y],
            [it.length, it.width],
            it.pose.heading,
        )?;
        scene.push(id, shape.into(), Attributes::default());
    }
    let marks = events.iter().filter_map(|event| match event.kind {
        EventKind::Contact => Some(Mark::Cross(event.point.into())),
        EventKind::Deadlock | EventKind::Starved => Some(Mark::Ring(event.point.into())),
        _ => None,
    });
    let waits = simulation.waits();
    let longest = waits.iter().map(|it| it.seconds).fold(0.0, f64::max);
    let square = |center: [f64; 2], side: f64, heat: f64| {
        Some(Mark::Heat(
            Aabb::from_center_size(center, [side; 2]).ok()?,
            heat,
        ))
    };
    let (lanes, cell) = floor.map_or((&[][..], 0.0), |it| (&it.lanes[..], it.cell));
    let lanes = if lanes.len() > MOST_CELLS { &[] } else { lanes };
    let cells = lanes.iter().filter_map(|it| square(it.center, cell, 0.0));
    let heat = waits
        .iter()
        .filter_map(|it| square(it.center, it.side, it.seconds / longest));
    let arrows = lanes.iter().flat_map(|lane| {
        let ways = STEPS.into_iter().zip(lane.exits).filter(|it| it.1);
        ways.map(|(step, _)| {
            [0.2, 0.8].map(|share| Vec2::from(lane.center) + Vec2::from(step) * (share * cell))
        })
        .map(|[from, to]| Mark::Lane(from, to))
    });
    let summary = simulation.summary();
    let caption = format!(
        "{title} after {} s: {} (×), {} and {} starved (○); the darkest red is {longest:.0} s of waiting",
        simulation.time(),
        counted(summary.contacts as usize, "contact", "contacts"),
        counted(summary.deadlocks as usize, "deadlock", "deadlocks"),
        summary.starved,
    );
    picture.draw(
        &caption,
        &scene,
        in_contact.into_iter(),
        cells.chain(heat).chain(arrows).chain(marks),
    )
}
