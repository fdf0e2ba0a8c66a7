//! All pairs from a slice, the building of the index included. Times are for one search.

use std::hint::black_box;
use std::time::Instant;

use parry2d::bounding_volume::Aabb as ParryAabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rayon::{ThreadPool, ThreadPoolBuilder};
use rectlide::{Scalar, Shape, Touch, pairs};
use serde_json::Value;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::parry::{self, Placed};
use crate::race::{Race, row};
use crate::scenes::{self, Plain, Random, aabbs, edges, obbs, side};

const COUNT: usize = 100_000;

/// Touching counts, as it does for the peers' bounds.
fn visited<T: Scalar, S: Shape<T>>(boxes: &[S]) -> f64 {
    let mut count = 0u64;
    pairs(boxes)
        .policy(Touch::Include)
        .for_each(|i, j| count += u64::from(i != j))
        .unwrap();
    count as f64
}

/// On the threads of the pool that it is called in.
fn sorted<S: Shape<f32>>(boxes: &[S]) -> f64 {
    pairs(boxes).policy(Touch::Include).collect().unwrap().len() as f64
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
}

/// What the peers are given: bounds, or cuboids that need an exact test after their bounds.
enum Input {
    Aligned(Vec<[f32; 4]>),
    Oriented(Vec<Placed>),
}

impl Input {
    fn bounds<B>(&self, convert: impl Fn(usize, [f32; 4]) -> B) -> Vec<B> {
        let of = |placed: &Placed| {
            let ParryAabb { mins, maxs } = placed.cuboid.aabb(&placed.pose);
            [mins.x, mins.y, maxs.x, maxs.y]
        };
        match self {
            Self::Aligned(all) => all
                .iter()
                .enumerate()
                .map(|(k, edges)| convert(k, *edges))
                .collect(),
            Self::Oriented(all) => all
                .iter()
                .enumerate()
                .map(|(k, placed)| convert(k, of(placed)))
                .collect(),
        }
    }

    #[inline]
    fn confirm(&self, i: usize, j: usize) -> u64 {
        match self {
            Self::Aligned(_) => u64::from(i != j),
            Self::Oriented(all) => u64::from(parry::overlaps(&all[i], &all[j])),
        }
    }

    fn by_broccoli(&self) -> f64 {
        let mut boxes =
            self.bounds(|k, [x0, y0, x1, y1]| (broccoli::rect(x0, x1, y0, y1), k as u32));
        let mut count = 0;
        broccoli::Tree::new(&mut boxes)
            .find_colliding_pairs(|a, b| count += self.confirm(a.1 as usize, b.1 as usize));
        count as f64
    }

    /// The pairs, stored and sorted as `collect` gives them.
    fn sorted_by_broccoli(&self) -> f64 {
        let mut boxes =
            self.bounds(|k, [x0, y0, x1, y1]| (broccoli::rect(x0, x1, y0, y1), k as u32));
        let mut found = Vec::with_capacity(boxes.len());
        broccoli::Tree::new(&mut boxes).find_colliding_pairs(|a, b| {
            if self.confirm(a.1 as usize, b.1 as usize) == 1 {
                found.push(u64::from(a.1.min(b.1)) << 32 | u64::from(a.1.max(b.1)));
            }
        });
        found.sort_unstable();
        black_box(found).len() as f64
    }

    fn by_parry(&self) -> f64 {
        let tree = Bvh::from_leaves(
            BvhBuildStrategy::Binned,
            &self.bounds(|_, edges| parry::bounds(edges)),
        );
        let mut count = 0;
        let mut visit = |i: u32, j: u32| count += self.confirm(i as usize, j as usize);
        tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut visit);
        count as f64
    }

    fn by_hilbert_tree(&self) -> f64 {
        let (index, mut stack, mut count) =
            (hilbert_tree(&self.bounds(|_, edges| edges)), Vec::new(), 0);
        for (b, &i) in index.item_boxes().iter().zip(index.item_indices()) {
            let mut visit = |j: usize| count += if i < j { self.confirm(i, j) } else { 0 };
            index
                .visit_query_with_stack(b.min_x, b.min_y, b.max_x, b.max_y, &mut visit, &mut stack);
        }
        count as f64
    }
}

pub fn hilbert_tree(boxes: &[[f32; 4]]) -> StaticAABB2DIndex<f32> {
    let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
    for &[x0, y0, x1, y1] in boxes {
        builder.add(x0, y0, x1, y1);
    }
    builder.build().unwrap()
}

/// All sides run on one and the same thread, since two cores may not be equally busy.
fn race(name: &str, scene: &[Plain], oriented: bool) -> Vec<Value> {
    pool(1).install(|| race_here(name, scene, oriented))
}

fn race_here(name: &str, scene: &[Plain], oriented: bool) -> Vec<Value> {
    fn ours<'a>(
        race: Race<'a>,
        narrow: Vec<impl Shape<f32> + 'a>,
        wide: Vec<impl Shape<f64> + 'a>,
    ) -> Race<'a> {
        let again = narrow.clone();
        race.ours("", move || visited(&narrow))
            .ours("/sorted", move || sorted(&again))
            .ours("/f64", move || visited(&wide))
    }
    let (input, race) = match oriented {
        true => (
            Input::Oriented(parry::placed(scene)),
            ours(Race::new(name, 1, 1e-3), obbs(scene), obbs(scene)),
        ),
        false => (
            Input::Aligned(aabbs(scene).iter().map(edges).collect()),
            ours(Race::new(name, 1, 0.0), aabbs(scene), aabbs(scene)),
        ),
    };
    let names = ["broccoli 6", "parry2d 0.31 BVH", "static_aabb2d_index 2"];
    let names = names.map(|name| {
        if oriented {
            format!("{name} + parry2d SAT")
        } else {
            name.into()
        }
    });
    race.peer(&names[0], || input.by_broccoli())
        .peer(&names[1], || input.by_parry())
        .peer(&names[2], || input.by_hilbert_tree())
        .run()
}

/// Many different scenes, since a processor learns the branches of one.
fn small(name: &str, count: usize) -> Vec<Value> {
    fn ours<T: Scalar>(scenes: &[Vec<Plain>]) -> impl FnMut() -> f64 {
        let scenes: Vec<_> = scenes.iter().map(|it| obbs::<T>(it)).collect();
        let search =
            |it: &Vec<_>| black_box(pairs(it).policy(Touch::Include).collect().unwrap()).len();
        move || scenes.iter().map(search).sum::<usize>() as f64
    }
    let mut random = Random(9);
    let mut scene = || {
        (0..count)
            .map(|_| random.box_within(0.0, side(count)))
            .collect()
    };
    let scenes: Vec<Vec<_>> = (0..20_000 / count).map(|_| scene()).collect();
    let inputs: Vec<_> = scenes
        .iter()
        .map(|it| Input::Oriented(parry::placed(it)))
        .collect();
    Race::new(name, scenes.len(), 1e-3)
        .ours("", ours::<f32>(&scenes))
        .ours("/f64", ours::<f64>(&scenes))
        .peer("broccoli 6 + parry2d SAT", || {
            inputs.iter().map(Input::sorted_by_broccoli).sum()
        })
        .run()
}

pub fn hundred() -> Vec<Value> {
    small("pairs-100", 100)
}

pub fn thousand() -> Vec<Value> {
    small("pairs-1k", 1000)
}

fn sorted_pile() -> Vec<Value> {
    let boxes = aabbs::<f32>(&scenes::pile());
    let input = Input::Aligned(boxes.iter().map(edges).collect());
    pool(1).install(|| {
        Race::new("pairs-hostile/pile/both-sorted", 1, 0.0)
            .ours("", || sorted(&boxes))
            .peer("broccoli 6", || input.sorted_by_broccoli())
            .run()
    })
}

pub fn aligned() -> Vec<Value> {
    race("pairs-aabb", &scenes::uniform(COUNT), false)
}

pub fn oriented() -> Vec<Value> {
    race("pairs-obb", &scenes::uniform(COUNT), true)
}

pub fn mixed() -> Vec<Value> {
    race("pairs-mixed", &scenes::mixed(COUNT), false)
}

/// The worst scene under the workload's own name, and then every scene.
pub fn hostile() -> Vec<Value> {
    let each = scenes::hostile()
        .into_iter()
        .map(|(name, oriented, scene)| race(&format!("pairs-hostile/{name}"), &scene, oriented));
    let each: Vec<_> = each.collect();
    let ratio = |rows: &&Vec<Value>| rows[0]["ratio"].as_f64().unwrap();
    let mut worst = each
        .iter()
        .min_by(|a, b| ratio(a).total_cmp(&ratio(b)))
        .unwrap()[0]
        .clone();
    worst["workload"] = "pairs-hostile".into();
    [vec![worst], each.concat(), sorted_pile()].concat()
}

pub fn threads() -> Vec<Value> {
    let (boxes, one, two) = (obbs::<f32>(&scenes::uniform(1_000_000)), pool(1), pool(2));
    Race::new("threads", 1, 0.0)
        .ours("", || two.install(|| sorted(&boxes)))
        .peer("rectlide on one thread", || one.install(|| sorted(&boxes)))
        .run()
}

/// Time and peak memory for each oriented box, against the time for each of 100,000.
pub fn growth() -> Vec<Value> {
    let measure = |count: usize| {
        let boxes = obbs::<f32>(&scenes::uniform(count));
        let once = |_| {
            let start = Instant::now();
            black_box(visited(&boxes));
            start.elapsed().as_nanos() as f64 / count as f64
        };
        let time = (0..(20_000_000 / count).min(30))
            .map(once)
            .fold(f64::MAX, f64::min);
        let memory = allocation_counter::measure(|| assert!(visited(&boxes) > 0.0)).bytes_max;
        (count, time, memory / count as u64)
    };
    let sizes = [10_000, COUNT, 1_000_000, 10_000_000].map(measure);
    let rows = sizes.map(|(count, time, bytes)| {
        let mut row = row(
            &format!("growth/{count}"),
            time,
            "rectlide at 100,000",
            sizes[1].1,
        );
        row["bytes_per_box"] = bytes.into();
        row
    });
    rows.into()
}
