//! `rectlide fit`.

use std::io;

use anyhow::{Context, Result};
use rectlide::{Aabb, Figure};
use rectlide_args::commands::fit::Args;
use rectlide_args::global::Global;
use rectlide_args::warnings::warn;
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Format, Report, Value};
use rectlide_formats::vehicles::Graph;
use rectlide_formats::{Attributes, Scene};
use rectlide_vehicles::fit::{Edge, Room, fit};

use crate::picture::Picture;
use crate::{Outcome, counted};

/// An edge, or the turn from it to another.
struct Place<'a> {
    edge: &'a Edge,
    /// The next edge, and the radians to it.
    turn: Option<(&'a Edge, f64)>,
    room: Room,
}

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let map = args.read.load(&args.map)?;
    let (name, graphs) = args.graphs()?;
    let mut picture = Picture::create(args.svg.as_deref())?;
    map.wall_warning().iter().for_each(|it| warn(it));
    let layout = map.figures_in_meters();
    warn_if_off_the_map(&layout, &graphs);

    let (mut edges, mut turns) = (Vec::new(), Vec::new());
    for graph in &graphs {
        let found = fit(&layout, &graph.edges, &args.options(graph)?).context(name.clone())?;
        edges.extend(
            (graph.edges.iter().zip(found.edges)).map(|(edge, room)| Place {
                edge,
                turn: None,
                room,
            }),
        );
        turns.extend(found.turns.iter().map(|it| Place {
            edge: &graph.edges[it.edges[0]],
            turn: Some((&graph.edges[it.edges[1]], it.angle)),
            room: it.room,
        }));
    }
    if picture.is_wanted() {
        draw(
            &mut picture,
            &super::title(&args.map),
            &layout,
            map.y_down,
            [&edges, &turns],
        )?;
    }
    global.report(|report| write(report, &edges, &turns))?;
    picture.commit()?;
    Ok(Outcome::of_check(
        args.check,
        misfits(&edges) + misfits(&turns) > 0,
    ))
}

/// A graph in another frame or unit would fit everywhere.
fn warn_if_off_the_map(layout: &[Figure], graphs: &[Graph]) {
    let bounds = layout
        .iter()
        .map(Figure::bounds)
        .reduce(|all, it| all.union(&it));
    let is_on_it = |edge: &Edge| {
        let span = Aabb::from_corners(edge.from.point, edge.to.point).ok();
        bounds
            .zip(span)
            .is_some_and(|(map, span)| rectlide::distance(&map, &span) == 0.0)
    };
    let edges = graphs.iter().flat_map(|it| &it.edges);
    if let count @ 1.. = edges.filter(|it| !is_on_it(it)).count() {
        let edges = counted(count, "edge lies", "edges lie");
        warn(&format!(
            "{edges} outside the bounds of the map's obstacles; do the two have one frame and unit?"
        ));
    }
}

fn misfits(places: &[Place]) -> usize {
    places.iter().filter(|it| !it.room.fits).count()
}

fn write(report: &mut Report, edges: &[Place], turns: &[Place]) -> io::Result<()> {
    let list = |report: &mut Report, name, own: &[&'static str], places: &[&Place]| {
        let names = [own, &["fits", "clearance"]].concat().into_iter();
        let columns = Vec::from_iter(names.map(Column::Plain).chain([Column::Vector("point")]));
        report.list(name, &columns, places.len(), |index, row| {
            let Place { edge, turn, room } = places[index];
            for &column in own {
                row.put(match (column, turn) {
                    ("kind", _) => Value::Text(if turn.is_some() { "turn" } else { "edge" }),
                    ("id", None) => Value::Text(&edge.id),
                    ("from", _) => Value::Text(&edge.from.id),
                    ("to", _) => Value::Text(&turn.map_or(*edge, |it| it.0).to.id),
                    ("node", Some(_)) => Value::Text(&edge.to.id),
                    ("angle_deg", Some((_, angle))) => Value::Number(angle.to_degrees()),
                    _ => Value::Absent,
                });
            }
            row.put(Value::Flag(room.fits)).number(room.clearance);
            row.put(if room.clearance.is_finite() {
                Value::Vector(room.point)
            } else {
                Value::Null
            });
        })
    };
    if report.format() == Format::Csv {
        let own = ["kind", "id", "from", "node", "to", "angle_deg"];
        return list(
            report,
            "places",
            &own,
            &Vec::from_iter(edges.iter().chain(turns)),
        );
    }
    report.note(&summary([edges, turns]))?;
    list(
        report,
        "edges",
        &["id", "from", "to"],
        &Vec::from_iter(edges),
    )?;
    list(
        report,
        "turns",
        &["from", "node", "to", "angle_deg"],
        &Vec::from_iter(turns),
    )
}

fn summary([edges, turns]: [&[Place]; 2]) -> String {
    let [all_edges, all_turns] = [
        counted(edges.len(), "edge", "edges"),
        counted(turns.len(), "turn", "turns"),
    ];
    format!(
        "{} of {all_edges} and {} of {all_turns} do not fit",
        misfits(edges),
        misfits(turns)
    )
}

fn draw(
    picture: &mut Picture,
    title: &str,
    layout: &[Figure],
    y_down: bool,
    [edges, turns]: [&[Place]; 2],
) -> Result<()> {
    let mut scene = Scene::default();
    scene.y_down = y_down;
    layout
        .iter()
        .for_each(|&it| scene.push_figures("", &[it], Attributes::wall(None)));
    // Where the two directions differ, the one that does not fit is on top.
    let lines = [true, false].into_iter().flat_map(|fits| {
        let alike = edges.iter().filter(move |it| it.room.fits == fits);
        alike.map(move |it| Mark::Edge(it.edge.from.point.into(), it.edge.to.point.into(), fits))
    });
    let tight = edges
        .iter()
        .chain(turns)
        .filter(|it| !it.room.fits)
        .map(|it| match it.turn {
            Some(_) => Mark::Ring(it.edge.to.point.into()),
            None => Mark::Cross(it.room.point.into()),
        });
    let caption = format!(
        "{title}: {}; × an edge's tightest place, ○ a turn",
        summary([edges, turns])
    );
    picture.draw(&caption, &scene, std::iter::empty(), lines.chain(tight))
}
