//! `rectlide collide`

use anyhow::Result;
use rectlide::{FigureRef, Policy, Relation, Touch, Vec2};
use rectlide_args::commands::collide::Args;
use rectlide_args::global::Global;
use rectlide_formats::Scene;
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Format, Row, Value};

use super::search::{Search, by_whole_shapes, least_of};
use crate::picture::Picture;
use crate::{Outcome, count_of, counted};

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut picture = Picture::create(args.svg.as_deref())?;
    let mut scene = args.scene.load()?;
    if args.bounds {
        scene = scene.bounds_only();
    }
    let inclusive = args.policy.with_touch(Touch::Include)?;
    let policy = match args.within {
        Some(_) => inclusive,
        None => args.policy.policy(Touch::Exclude)?,
    };
    let search = Search {
        policy,
        within: args.within,
        filter: None,
    };
    let (mut pairs, mut areas) = (search.run_on(&scene, &args.limit)?, Vec::new());
    let shapes_of = |pair: [u32; 2]| pair.map(|index| scene.borrow(index as usize));
    if scene.has_pieces() {
        let runs = by_whole_shapes(&scene, &mut pairs);
        if args.area {
            areas = shared_areas(&scene, &runs);
        }
        let gap = |pair: [usize; 2]| {
            let found = Finding::new(inclusive, pair.map(|index| scene.borrow(index)));
            found.distance - found.depth
        };
        pairs = runs.into_iter().map(|run| least_of(run, gap)).collect();
    }

    let summary = format!(
        "{} among {}",
        counted(pairs.len(), "pair", "pairs"),
        count_of(&scene)
    );
    picture.draw(
        &format!("{}: {summary}", args.scene.title()),
        &scene,
        pairs.iter().flatten().map(|&index| index as usize),
        (pairs.iter()).flat_map(|&pair| Finding::new(inclusive, shapes_of(pair)).marks()),
    )?;
    if args.count && global.format() != Format::Json {
        global.write(|out| writeln!(out, "{}", pairs.len()))?;
    } else if args.count {
        global.report(|report| report.field("count", Value::Count(pairs.len() as u64)))?;
    } else {
        global.report(|report| {
            report.note(&summary)?;
            let id_and_shape = |at: u32| (scene.ids.get(at as usize), scene.borrow(at as usize));
            report.gathered_list(
                "contacts",
                &columns(args),
                pairs.len(),
                |index| {
                    (
                        [id_and_shape(pairs[index][0]), id_and_shape(pairs[index][1])],
                        areas.get(index),
                    )
                },
                |([a, b], area), row| {
                    fill(row.text(a.0).text(b.0), args, inclusive, [a.1, b.1], *area)
                },
            )
        })?;
    }
    picture.commit()?;
    Ok(Outcome::of_check(args.check, !pairs.is_empty()))
}

fn columns(args: &Args) -> Vec<Column> {
    let mut columns = ["a", "b", "relation", "depth"].map(Column::Plain).to_vec();
    columns.extend(["normal", "mtv"].map(Column::Vector));
    columns.push(Column::Points("points"));
    columns.extend(args.within.map(|_| Column::Plain("distance")));
    if args.area {
        columns.extend(["area", "iou"].map(Column::Plain));
    }
    columns
}

/// The shared area and the intersection over union of the whole shapes of each run.
fn shared_areas(scene: &Scene, runs: &[&[[u32; 2]]]) -> Vec<[f64; 2]> {
    let mut whole = vec![0.0; scene.shapes.len()];
    for piece in 0..whole.len() {
        whole[scene.pieces(piece).start] += scene.figure(piece).area();
    }
    let of_run = |run: &&[[u32; 2]]| {
        let shapes = run
            .iter()
            .map(|pair| pair.map(|index| scene.borrow(index as usize)));
        let shared: f64 = shapes
            .map(|[a, b]| rectlide::intersection_area(&a, &b))
            .sum();
        let [a, b] = run[0].map(|index| whole[scene.pieces(index as usize).start]);
        [
            shared,
            if shared > 0.0 {
                (shared / (a + b - shared)).min(1.0)
            } else {
                0.0
            },
        ]
    };
    runs.iter().map(of_run).collect()
}

fn fill(
    row: &mut Row,
    args: &Args,
    policy: Policy,
    [a, b]: [FigureRef<f64>; 2],
    of_pieces: Option<&[f64; 2]>,
) {
    let found = Finding::new(policy, [a, b]);
    let relation = match found.relation {
        Relation::Overlapping => "overlapping",
        Relation::Touching => "touching",
        Relation::Separated => "separated",
    };
    row.text(relation).number(found.depth).vector(found.normal);
    row.vector(found.mtv);
    row.put(Value::Points(
        &found.points.map(Into::into)[..found.point_count],
    ));
    if args.within.is_some() {
        row.number(found.distance);
    }
    if args.area && found.relation == Relation::Overlapping {
        let own = || [rectlide::intersection_area(&a, &b), rectlide::iou(&a, &b)];
        let [area, iou] = of_pieces.copied().unwrap_or_else(own);
        row.number(area).number(iou);
    } else if args.area {
        row.number(0.0).number(0.0);
    }
}

/// What is reported of one pair. It is worked out when written, so that only indices are stored.
struct Finding {
    relation: Relation,
    depth: f64,
    distance: f64,
    normal: Vec2,
    mtv: Vec2,
    /// Contact points or, for a separated pair, the closest point on each shape.
    points: [Vec2; 2],
    point_count: usize,
}

impl Finding {
    fn new(policy: Policy, [a, b]: [FigureRef<f64>; 2]) -> Self {
        let Some(found) = policy.contact_points(&a, &b) else {
            return Self::separated(&a, &b);
        };
        let (contact, points) = (found.contact, found.points());
        Self {
            relation: contact.relation,
            depth: contact.depth,
            distance: 0.0,
            normal: contact.normal,
            mtv: contact.mtv_for_a(),
            points: [points[0], points[points.len() - 1]],
            point_count: points.len(),
        }
    }

    fn separated(a: &FigureRef<f64>, b: &FigureRef<f64>) -> Self {
        let closest = rectlide::closest_points(a, b);
        let gap = closest.on_b - closest.on_a;
        let normal = Vec2::new(gap.x / gap.length(), gap.y / gap.length());
        Self {
            relation: Relation::Separated,
            depth: 0.0,
            distance: closest.distance,
            // A gap can be too small for its two ends to differ.
            normal: if gap.length() > 0.0 { normal } else { gap },
            mtv: Vec2::ZERO,
            points: [closest.on_a, closest.on_b],
            point_count: 2,
        }
    }

    fn marks(&self) -> [Mark; 3] {
        let [first, second] = self.points;
        let link = match self.relation {
            Relation::Separated => Mark::Line(first, second),
            _ => Mark::Normal((first + second) * 0.5, self.normal),
        };
        [Mark::Point(first), Mark::Point(second), link]
    }
}
