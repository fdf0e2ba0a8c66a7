//! `rectlide fit`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rectlide::{Aabb, Figure};
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Format, Report, Value};
use rectlide_formats::vehicles::{Graph, read_graph};
use rectlide_formats::{Attributes, Scene};
use rectlide_vehicles::Footprint;
use rectlide_vehicles::fit::{Edge, FitOptions, Room, fit};

use crate::global::Global;
use crate::input::Input;
use crate::output::Referred;
use crate::picture::Picture;
use crate::scene::ReadArgs;
use crate::values::{non_negative, positive};
use crate::{Outcome, counted, warn};

#[derive(clap::Args)]
pub struct Args {
    /// Walls and shelves: a ROS or MovingAI map, a scene or a level; - for standard input
    map: PathBuf,
    /// Nav2's GeoJSON route graph, or a scenario with routes
    #[arg(long, value_name = "FILE")]
    graph: PathBuf,
    /// The vehicle's size along its heading [default: the scenario's]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    length: Option<f64>,
    /// Its size across the heading [default: the scenario's]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    width: Option<f64>,
    /// The radius of a round vehicle, in place of --length and --width
    #[arg(long, value_name = "METRES", value_parser = positive, conflicts_with_all = ["length", "width"])]
    radius: Option<f64>,
    /// How far ahead of its centre the point lies that follows the edges, and that it turns
    /// about; negative for a rear axle [default: the scenario's, or 0]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pivot: Option<f64>,
    /// The least clearance with which it fits
    #[arg(long, value_name = "METRES", value_parser = non_negative, default_value_t = FitOptions::default().margin)]
    margin: f64,
    /// Draw the edges on the map, with the places where it does not fit
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Exit with status 1 if an edge or a turn does not fit
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    read: ReadArgs,
}

/// An edge, or the turn from it to another.
struct Place<'a> {
    edge: &'a Edge,
    /// The next edge, and the radians to it.
    turn: Option<(&'a Edge, f64)>,
    room: Room,
}

impl Args {
    fn options(&self, graph: &Graph) -> Result<FitOptions> {
        let [length, width] = self
            .radius
            .map_or([self.length, self.width], |it| [Some(2.0 * it); 2]);
        ensure!(
            graph.kind.is_some() || length.and(width).is_some(),
            "give the vehicle's size with --length and --width, or --radius"
        );
        let mut options = FitOptions::default();
        options.kind = graph.kind.unwrap_or_default();
        let kind = &mut options.kind;
        (kind.length, kind.width) = (length.unwrap_or(kind.length), width.unwrap_or(kind.width));
        kind.pivot = self.pivot.unwrap_or(kind.pivot);
        options.outline = self.radius.map_or(Footprint::Full, |_| Footprint::Round);
        options.margin = self.margin;
        Ok(options)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let map = args.read.load(&args.map)?;
    let input = Input::open(&args.graph)?;
    let graphs = read_graph(&input.name, input.reader, &Referred, &args.read.options())?;
    let mut picture = Picture::create(args.svg.as_deref())?;
    map.wall_warning().iter().for_each(|it| warn(it));
    let layout = map.figures_in_meters();
    warn_if_off_the_map(&layout, &graphs);

    let (mut edges, mut turns) = (Vec::new(), Vec::new());
    for graph in &graphs {
        let found =
            fit(&layout, &graph.edges, &args.options(graph)?).context(input.name.clone())?;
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
