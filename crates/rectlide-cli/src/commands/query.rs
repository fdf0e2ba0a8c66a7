//! `rectlide query`. One question is answered fastest by asking every shape, with no index.

use anyhow::{Context, Result};
use rectlide::{Aabb, Convex, Ordered, Policy, Ray, Touch, Vec2};
use rectlide_args::commands::query::Args;
use rectlide_args::global::Global;
use rectlide_formats::Scene;
use rectlide_formats::picture::Mark;
use rectlide_formats::report::{Column, Value};

use crate::picture::Picture;
use crate::{Outcome, count_of, counted};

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

#[inline(never)]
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
        .map(|index| {
            (
                index,
                rectlide::closest_points(&spot.figure_ref(), &scene.borrow(index)),
            )
        })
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
