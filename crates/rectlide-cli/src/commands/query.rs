//! `rectlide query`. One question is answered fastest by asking every shape, with no index.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rectlide::{Aabb, Figure, Ordered, Policy, Ray, Touch, Vec2};
use rectlide_formats::Scene;
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Value};

use super::policy::PolicyArgs;
use crate::global::Global;
use crate::picture::Picture;
use crate::scene::{SceneArgs, count_of};
use crate::values::numbers;
use crate::{Outcome, counted};

#[derive(clap::Args)]
#[command(mut_arg("touch", |arg| arg.help(
    "Whether touching counts [default: include for a point or a ray, else exclude]"
)))]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// With --box or --circle: only shapes wholly inside it
    #[arg(long, conflicts_with_all = ["point", "ray", "nearest"])]
    contained: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Exit with status 1 if any shape is listed
    #[arg(long)]
    check: bool,
    /// Draw the shapes, the question and its answer
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Question {
    /// Shapes under a point, the topmost (the file's last) first
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    point: Option<[f64; 2]>,
    /// Shapes that collide with a region
    #[arg(
        long = "box",
        value_name = "MINX,MINY,MAXX,MAXY",
        allow_hyphen_values = true
    )]
    #[arg(value_parser = numbers::<4>)]
    region: Option<[f64; 4]>,
    /// Shapes that collide with a round region
    #[arg(long, value_name = "X,Y,RADIUS", allow_hyphen_values = true, value_parser = numbers::<3>)]
    circle: Option<[f64; 3]>,
    /// Shapes on the segment from X,Y to X+DX,Y+DY, the nearest first
    #[arg(long, value_name = "X,Y,DX,DY", allow_hyphen_values = true, value_parser = numbers::<4>)]
    ray: Option<[f64; 4]>,
    /// The shape nearest to a point
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    nearest: Option<[f64; 2]>,
}

struct Answer {
    /// Those after `id`.
    columns: &'static [Column],
    /// A shape, and a value for each of the columns.
    hits: Vec<(usize, Vec<Value<'static>>)>,
    marks: Vec<Mark>,
}

impl Answer {
    fn plain(indices: impl Iterator<Item = usize>, question: Mark) -> Self {
        Self {
            columns: &[],
            hits: indices.map(|index| (index, Vec::new())).collect(),
            marks: vec![question],
        }
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut picture = Picture::create(args.svg.as_deref())?;
    let scene = args.scene.load()?;
    let answer = ask(args, &scene)?;
    let summary = format!(
        "{} among {}",
        counted(answer.hits.len(), "hit", "hits"),
        count_of(&scene)
    );
    picture.draw(
        &format!("{}: {summary}", args.scene.title()),
        &scene,
        answer.hits.iter().map(|hit| hit.0),
        answer.marks.iter().copied(),
    )?;
    let columns = [&[Column::Plain("id")], answer.columns].concat();
    global.report(|report| {
        report.note(&summary)?;
        report.list("hits", &columns, answer.hits.len(), |index, row| {
            let (shape, values) = &answer.hits[index];
            row.text(scene.ids.get(*shape));
            for &value in values {
                row.put(value);
            }
        })
    })?;
    picture.commit()?;
    Ok(Outcome::of_check(args.check, !answer.hits.is_empty()))
}

impl Question {
    fn region(&self) -> Result<Option<Figure>> {
        if let Some([x, y, radius]) = self.circle {
            return Ok(Some(Figure::circle([x, y], radius).context("--circle")?));
        }
        let region =
            |[a, b, c, d]: [f64; 4]| Ok(Aabb::new([a, b], [c, d]).context("--box")?.into());
        self.region.map(region).transpose()
    }
}

/// The first piece of each shape.
fn whole_shapes(scene: &Scene) -> impl DoubleEndedIterator<Item = usize> {
    (0..scene.shapes.len()).filter(|&index| scene.pieces(index).start == index)
}

fn ask(args: &Args, scene: &Scene) -> Result<Answer> {
    let (question, all) = (&args.question, whole_shapes(scene));
    let pieces = |index| scene.pieces(index).map(|piece| scene.borrow(piece));
    if let Some(region) = question.region()? {
        let policy = args.policy.policy(Touch::Exclude)?;
        let hits = all.filter(|&index| match args.contained {
            true => pieces(index).all(|piece| policy.contains(&region, &piece)),
            false => pieces(index).any(|piece| policy.collides(&region, &piece)),
        });
        return Ok(Answer::plain(hits, Mark::Figure(region)));
    }
    let policy = args.policy.policy(Touch::Include)?;
    if let Some([x, y, dx, dy]) = question.ray {
        let ray = Ray::new([x, y], [dx, dy]).context("--ray")?;
        return Ok(along(&ray, policy, scene));
    }
    if let Some(point) = question.nearest {
        return Ok(nearest(
            &Aabb::new(point, point).context("--nearest")?,
            scene,
        ));
    }
    let point = question.point.context("no question was given")?;
    let spot = Aabb::new(point, point).context("--point")?;
    let hits = all
        .rev()
        .filter(|&it| pieces(it).any(|piece| policy.contains_point(&piece, point)));
    Ok(Answer::plain(hits, Mark::Point(spot.min())))
}

fn vector(vector: Vec2) -> Value<'static> {
    Value::Vector(vector.into())
}

fn along(ray: &Ray, policy: Policy, scene: &Scene) -> Answer {
    let first_hit = |index| {
        let hits =
            (scene.pieces(index)).filter_map(|piece| policy.raycast(ray, &scene.borrow(piece)));
        Some((
            index,
            hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?,
        ))
    };
    let mut found: Vec<_> = whole_shapes(scene).filter_map(first_hit).collect();
    found.order_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
    let mut answer = Answer {
        columns: &[
            Column::Plain("fraction"),
            Column::Vector("point"),
            Column::Vector("surface_normal"),
            Column::Plain("started_inside"),
        ],
        hits: Vec::new(),
        marks: vec![Mark::Line(ray.origin(), ray.origin() + ray.delta())],
    };
    for (index, hit) in found {
        let values = vec![
            Value::Number(hit.fraction),
            vector(hit.point),
            vector(hit.surface_normal),
            Value::Flag(hit.started_inside),
        ];
        answer.hits.push((index, values));
        let normal = Mark::Normal(hit.point, hit.surface_normal);
        answer.marks.extend([Mark::Point(hit.point), normal]);
    }
    answer
}

/// Of several equally near, the topmost.
fn nearest(spot: &Aabb, scene: &Scene) -> Answer {
    let best = (0..scene.shapes.len())
        .rev()
        .map(|index| (index, rectlide::closest_points(spot, &scene.borrow(index))))
        .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
    let mut answer = Answer {
        columns: &[Column::Plain("distance"), Column::Vector("point")],
        hits: Vec::new(),
        marks: vec![Mark::Point(spot.min())],
    };
    if let Some((index, closest)) = best {
        let values = vec![Value::Number(closest.distance), vector(closest.on_b)];
        answer.hits.push((index, values));
        answer.marks.push(Mark::Line(spot.min(), closest.on_b));
    }
    answer
}
