//! `rectlide query`. One question is answered fastest by asking every box, with no index.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rectlide::{Aabb, Policy, Ray, Rect, Touch, Vec2};
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Value};

use super::policy::PolicyArgs;
use crate::global::Global;
use crate::picture::Picture;
use crate::scene::SceneArgs;
use crate::values::numbers;
use crate::{Outcome, counted};

#[derive(clap::Args)]
#[command(mut_arg("touch", |arg| arg.help(
    "Whether touching counts [default: include for a point or a ray, else exclude]"
)))]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// With --box: only boxes wholly inside it
    #[arg(long, conflicts_with_all = ["point", "ray", "nearest"])]
    contained: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Exit with status 1 if any box is listed
    #[arg(long)]
    check: bool,
    /// Draw the boxes, the question and its answer
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Question {
    /// Boxes under a point, the topmost (the file's last) first
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    point: Option<[f64; 2]>,
    /// Boxes that collide with a region
    #[arg(
        long = "box",
        value_name = "MINX,MINY,MAXX,MAXY",
        allow_hyphen_values = true
    )]
    #[arg(value_parser = numbers::<4>)]
    region: Option<[f64; 4]>,
    /// Boxes on the segment from X,Y to X+DX,Y+DY, the nearest first
    #[arg(long, value_name = "X,Y,DX,DY", allow_hyphen_values = true, value_parser = numbers::<4>)]
    ray: Option<[f64; 4]>,
    /// The box nearest to a point
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    nearest: Option<[f64; 2]>,
}

struct Answer {
    /// Those after `id`.
    columns: &'static [Column],
    /// A box, and a value for each of the columns.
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
    let answer = ask(args, &scene.shapes)?;
    let summary = format!(
        "{} among {}",
        counted(answer.hits.len(), "hit", "hits"),
        counted(scene.shapes.len(), "box", "boxes")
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

fn ask(args: &Args, shapes: &[Rect]) -> Result<Answer> {
    let (question, all) = (&args.question, 0..shapes.len());
    if let Some([min_x, min_y, max_x, max_y]) = question.region {
        let region = Aabb::new([min_x, min_y], [max_x, max_y]).context("--box")?;
        let policy = args.policy.policy(Touch::Exclude)?;
        let hits = all.filter(|&index| match args.contained {
            true => policy.contains(&region, &shapes[index]),
            false => policy.collides(&region, &shapes[index]),
        });
        return Ok(Answer::plain(hits, Mark::Outline(region.into())));
    }
    let policy = args.policy.policy(Touch::Include)?;
    if let Some([x, y, dx, dy]) = question.ray {
        let ray = Ray::new([x, y], [dx, dy]).context("--ray")?;
        return Ok(along(&ray, policy, shapes));
    }
    if let Some(point) = question.nearest {
        return Ok(nearest(
            &Aabb::new(point, point).context("--nearest")?,
            shapes,
        ));
    }
    let point = question.point.context("no question was given")?;
    let spot = Aabb::new(point, point).context("--point")?;
    let hits = all
        .rev()
        .filter(|&it| policy.contains_point(&shapes[it], point));
    Ok(Answer::plain(hits, Mark::Point(spot.min())))
}

fn vector(vector: Vec2) -> Value<'static> {
    Value::Vector(vector.into())
}

fn along(ray: &Ray, policy: Policy, shapes: &[Rect]) -> Answer {
    let mut found: Vec<_> = (shapes.iter().enumerate())
        .filter_map(|(index, shape)| Some((index, policy.raycast(ray, shape)?)))
        .collect();
    found.sort_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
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
fn nearest(spot: &Aabb, shapes: &[Rect]) -> Answer {
    let best = (shapes.iter().enumerate().rev())
        .map(|(index, shape)| (index, rectlide::closest_points(spot, shape)))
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
