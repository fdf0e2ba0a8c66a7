//! `rectlide sweep`

use anyhow::{Context, Result};
use rectlide::{
    BodyKind, Figure, Impact, Motion, Policy, Rect, Relation, Shape, Sweep, SweepOptions, Touch,
    Vec2,
};
use rectlide_args::commands::sweep::Args;
use rectlide_args::global::Global;
use rectlide_args::warnings::warn;
use rectlide_formats::Scene;
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Row, Value};

use super::search::{Search, both_static, by_whole_shapes, least_of};
use crate::picture::Picture;
use crate::{Outcome, count_of, counted};

const COLUMNS: [Column; 6] = [
    Column::Plain("a"),
    Column::Plain("b"),
    Column::Plain("time"),
    Column::Vector("normal"),
    Column::Vector("point"),
    Column::Plain("status"),
];

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut picture = Picture::create(args.svg.as_deref())?;
    let scene = args.scene.load()?;
    let mut pivot = None;
    let (motions, bounds): (Vec<_>, Vec<_>) = (0..scene.shapes.len())
        .map(|index| {
            let (id, pieces) = (scene.ids.get(index), scene.pieces(index));
            if pieces.start == index {
                // The pieces of a shape turn as one.
                pivot = (pieces.len() > 1).then(|| scene.bounds(index).center());
            }
            motion(&scene, index, pivot, args.dt)
                .with_context(|| format!("\"{id}\" goes too far in --dt"))
        })
        .collect::<Result<_>>()?;
    if args.dt > 0.0 && motions.iter().all(|motion| *motion == Motion::STILL) {
        warn("no box moves; velocities go in the columns vx, vy and omega");
    }
    let moving = Moving {
        scene: &scene,
        motions,
        policy: args.policy.policy(Touch::Exclude)?,
    };
    let search = Search {
        policy: args.policy.with_touch(Touch::Include)?,
        within: None,
        filter: Some(&|a, b| moving.collide([a, b])),
    };
    let mut pairs = search.run(&scene, &bounds, &args.limit)?;
    if scene.has_pieces() {
        let runs = by_whole_shapes(&scene, &mut pairs).into_iter();
        pairs = runs
            .map(|run| least_of(run, |pair| moving.earliness(pair)))
            .collect();
    }
    let pair = |index: usize| pairs[index].map(|index| index as usize);

    let summary = format!(
        "{} among {} within {} s",
        counted(pairs.len(), "impact", "impacts"),
        count_of(&scene),
        args.dt
    );
    picture.draw(
        &format!("{}: {summary}", args.scene.title()),
        &scene,
        (0..pairs.len()).flat_map(pair),
        ((0..scene.shapes.len()).filter_map(|index| moving.path(index)))
            .chain((0..pairs.len()).flat_map(|index| moving.marks(pair(index)))),
    )?;
    global.report(|report| {
        report.note(&summary)?;
        report.list("impacts", &COLUMNS, pairs.len(), |index, row| {
            let [a, b] = pair(index);
            row.text(scene.ids.get(a)).text(scene.ids.get(b));
            fill(row, moving.sweep([a, b]), args.dt);
        })
    })?;
    picture.commit()?;
    Ok(Outcome::of_check(args.check, !pairs.is_empty()))
}

fn motion(
    scene: &Scene,
    index: usize,
    pivot: Option<Vec2>,
    dt: f64,
) -> Result<(Motion, Rect), rectlide::Error> {
    let attributes = scene.attributes(index);
    let motion = match attributes.kind {
        BodyKind::Static => Motion::STILL,
        _ => Motion::new(attributes.velocity * dt, attributes.omega * dt)?,
    };
    let pivot = pivot.filter(|_| motion != Motion::STILL);
    let motion = pivot.map_or(Ok(motion), |pivot| motion.about(pivot))?;
    Ok((
        motion,
        rectlide::swept_bounds(&scene.borrow(index), &motion)?.into(),
    ))
}

fn fill(row: &mut Row, sweep: Sweep, dt: f64) {
    match sweep {
        Sweep::Hit(impact) => {
            row.number(impact.time * dt).vector(impact.normal);
            row.vector(impact.point);
            row.text(if starts_inside(&impact) {
                "overlapping"
            } else {
                "hit"
            });
        }
        Sweep::Unresolved { safe_time, .. } => {
            row.number(safe_time * dt).put(Value::Null).put(Value::Null);
            row.text("unresolved");
        }
        Sweep::Miss => {}
    }
}

fn starts_inside(impact: &Impact) -> bool {
    (impact.start).is_some_and(|start| start.relation == Relation::Overlapping)
}

struct Moving<'a> {
    scene: &'a Scene,
    motions: Vec<Motion>,
    policy: Policy,
}

impl Moving<'_> {
    fn collide(&self, pair: [usize; 2]) -> bool {
        if both_static(self.scene, pair) {
            return false;
        }
        // A pile of boxes reaches the limit on pairs several times sooner without the sweep.
        let [a, b] = pair.map(|index| self.scene.borrow(index));
        let is_solid = |index| self.scene.attributes(index).one_way.is_none();
        (pair.into_iter().all(is_solid) && self.policy.relation(&a, &b) == Relation::Overlapping)
            || !matches!(self.sweep(pair), Sweep::Miss)
    }

    fn sweep(&self, [a, b]: [usize; 2]) -> Sweep {
        let (scene, motions) = (self.scene, &self.motions);
        match rectlide::sweep(
            &scene.borrow(a),
            &motions[a],
            &scene.borrow(b),
            &motions[b],
            &SweepOptions::default().with_policy(self.policy),
        ) {
            Sweep::Hit(hit) if self.lets_through(a, &hit, 1.0) => Sweep::Miss,
            Sweep::Hit(hit) if self.lets_through(b, &hit, -1.0) => Sweep::Miss,
            other => other,
        }
    }

    /// Least for the deepest overlap, and then for the earliest impact.
    fn earliness(&self, pair: [usize; 2]) -> f64 {
        match self.sweep(pair) {
            Sweep::Hit(hit) => hit.start.map_or(hit.time, |start| -start.depth),
            Sweep::Unresolved { safe_time } => safe_time,
            Sweep::Miss => f64::INFINITY,
        }
    }

    /// Whether a one-way box is met anywhere but on its solid face. `sign` turns the normal outward.
    fn lets_through(&self, index: usize, impact: &Impact, sign: f64) -> bool {
        self.scene.attributes(index).one_way.is_some_and(|face| {
            let outward = face.outward(self.pose(index, impact.time).frame().axis());
            starts_inside(impact) || !(impact.normal * -sign).meets_one_way(outward)
        })
    }

    fn pose(&self, index: usize, time: f64) -> Figure {
        let shape = self.scene.figure(index);
        (self.motions[index].figure_at(&shape, time)).unwrap_or(shape)
    }

    fn path(&self, index: usize) -> Option<Mark> {
        let [from, to]: [Vec2; 2] = [0.0, 1.0].map(|time| self.pose(index, time).center());
        (from != to && self.scene.pieces(index).start == index).then_some(Mark::Line(from, to))
    }

    fn marks(&self, pair: [usize; 2]) -> Vec<Mark> {
        let Sweep::Hit(impact) = self.sweep(pair) else {
            return Vec::new();
        };
        let moved = pair
            .into_iter()
            .filter(|&it| self.motions[it] != Motion::STILL);
        let poses = moved
            .flat_map(|index| self.scene.pieces(index))
            .map(|index| Mark::Figure(self.pose(index, impact.time)));
        let contact = [
            Mark::Point(impact.point),
            Mark::Normal(impact.point, impact.normal),
        ];
        poses.chain(contact).collect()
    }
}
