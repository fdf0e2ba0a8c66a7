//! The picture of `--svg`: the floor at the end, and where things went wrong.

use anyhow::Result;
use rectlide::Obb;
use rectlide_formats::picture::Mark;
use rectlide_formats::vehicles::Scenario;
use rectlide_formats::{Attributes, Scene};
use rectlide_vehicles::fleet::{Event, EventKind, Simulation};
use rectlide_vehicles::guard::Verdict;

use crate::counted;
use crate::picture::Picture;

pub fn draw(
    picture: &mut Picture,
    title: &str,
    scenario: &Scenario,
    simulation: &Simulation,
    events: &[Event],
) -> Result<()> {
    let mut scene = Scene::default();
    scene.y_down = scenario.y_down;
    for &wall in &scenario.layout {
        scene.push("", wall, Attributes::wall(None));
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
        EventKind::Deadlock => Some(Mark::Ring(event.point.into())),
        _ => None,
    });
    let summary = simulation.summary();
    let caption = format!(
        "{title} after {} s: {} (×), {} (○)",
        simulation.time(),
        counted(summary.contacts as usize, "contact", "contacts"),
        counted(summary.deadlocks as usize, "deadlock", "deadlocks"),
    );
    picture.draw(&caption, &scene, in_contact.into_iter(), marks)
}
