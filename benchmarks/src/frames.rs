//! Frames of a large world that is moved by hand. Times are for one frame.

use std::sync::mpsc::channel;

use parry2d::partitioning::BvhWorkspace;
use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ChannelEventCollector, ColliderBuilder, PhysicsWorld,
};
use rectlide::{Aabb, EventKind, Query, Scalar, Touch, World};
use serde_json::Value;

use crate::parry;
use crate::race::Race;
use crate::scenes::{Plain, Random, aabbs, edges, uniform};
use crate::world::{INSERTED, filled, parry_tree};

/// Every `stride`th box moves by up to 0.1 each way in a frame. They go out and back in a round, so
/// that rounds can follow one another.
#[derive(Clone, Copy)]
struct Film {
    count: usize,
    stride: usize,
    frames: usize,
}

const ALL: Film = Film {
    count: 100_000,
    stride: 1,
    frames: 8,
};
const FEW: Film = Film { stride: 100, ..ALL };
/// Far enough for every box to change its neighbours several times.
const DRIFT: Film = Film {
    count: INSERTED,
    stride: 1,
    frames: 300,
};

impl Film {
    fn start<T: Scalar>(self) -> Vec<Aabb<T>> {
        aabbs(&uniform(self.count))
    }

    /// A runner that adds up what `frame` counts, given where the moving boxes are.
    fn play<T: Scalar>(self, mut frame: impl FnMut(&[Aabb<T>]) -> usize) -> impl FnMut() -> f64 {
        let mut random = Random(6);
        let moving = uniform(self.count).into_iter().step_by(self.stride);
        let moving: Vec<_> = moving.map(|it| (it, random.pair(-0.1, 0.1))).collect();
        let after = |steps: usize| {
            let moved = |&(plain, way): &(Plain, [f32; 2])| {
                let center = [0, 1].map(|k| plain.center[k] + way[k] * steps as f32);
                Plain { center, ..plain }.aabb()
            };
            moving.iter().map(moved).collect()
        };
        let places: Vec<Vec<_>> = (0..=self.frames / 2).map(after).collect();
        move || {
            let each = (1..=self.frames).map(|at| frame(&places[at.min(self.frames - at)]));
            each.sum::<usize>() as f64
        }
    }

    fn ours<T: Scalar>(
        self,
        mut frame: impl FnMut(&mut World<T>, &[Aabb<T>]) -> usize,
    ) -> impl FnMut() -> f64 {
        let (mut world, handles) = filled(&self.start::<T>());
        let handles: Vec<_> = handles.into_iter().step_by(self.stride).collect();
        self.play(move |shapes| {
            let moves = handles.iter().copied().zip(shapes.iter().copied());
            world.set_shapes(moves).unwrap();
            frame(&mut world, shapes)
        })
    }

    fn our_pairs<T: Scalar>(self) -> impl FnMut() -> f64 {
        self.ours::<T>(|world, _| {
            let mut count = 0;
            world.for_each_pair(Touch::Include, |a, b| count += usize::from(a != b));
            count
        })
    }

    /// `tidies` keeps the tree fit for boxes that travel.
    fn parry_pairs(self, tidies: bool) -> impl FnMut() -> f64 {
        let (mut tree, mut workspace) = (parry_tree(&self.start()), BvhWorkspace::default());
        self.play::<f32>(move |shapes| {
            let mut count = 0;
            for (shape, leaf) in shapes.iter().zip(0..) {
                tree.insert_or_update_partially(parry::bounds(edges(shape)), leaf, 0.0);
            }
            tree.refit(&mut workspace);
            if tidies {
                tree.optimize_incremental(&mut workspace);
            }
            tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                count += usize::from(a != b)
            });
            count
        })
    }

    /// Both sides follow the number of pairs in contact through their events.
    fn race_events(self, name: &str) -> Vec<Value> {
        let follow = |mut open: isize| {
            move |changes: &mut dyn Iterator<Item = bool>| {
                open += changes
                    .map(|began| if began { 1 } else { -1 })
                    .sum::<isize>();
                open as usize
            }
        };
        let mut tally = follow(0);
        let ours = self.ours::<f32>(move |world, _| {
            let events = world.update_contacts(Touch::Include);
            tally(&mut events.iter().map(|it| it.kind == EventKind::Begin))
        });
        // Sensors are rapier's quickest source of events: unlike ours, they have no normal or point.
        let sensor = |shape: &Aabb<f32>| {
            ColliderBuilder::cuboid(shape.size().x / 2.0, shape.size().y / 2.0)
                .translation(<[f32; 2]>::from(shape.center()).into())
                .sensor(true)
                .active_collision_types(ActiveCollisionTypes::all())
                .active_events(ActiveEvents::COLLISION_EVENTS)
        };
        let (mut world, start) = (PhysicsWorld::new(), self.start());
        let handles: Vec<_> = start
            .iter()
            .map(|it| world.insert_collider(sensor(it), None))
            .collect();
        let ((sender, events), mut tally) = (channel(), follow(0));
        let collector = ChannelEventCollector::new(sender, channel().0, channel().0);
        let theirs = self.play::<f32>(move |shapes| {
            for (&handle, shape) in handles.iter().step_by(self.stride).zip(shapes) {
                world.colliders[handle].set_translation(<[f32; 2]>::from(shape.center()).into());
            }
            world.detect_collisions(&(), &collector);
            tally(&mut events.try_iter().map(|it| it.started()))
        });
        Race::new(name, self.frames, 1e-3)
            .ours("", ours)
            .peer("rapier2d 0.36 collision pipeline", theirs)
            .run()
    }
}

pub fn all() -> Vec<Value> {
    let pairs = Race::new("frame-all", ALL.frames, 1e-3)
        .ours("", ALL.our_pairs::<f32>())
        .ours("/f64", ALL.our_pairs::<f64>())
        .peer("parry2d 0.31 BVH refit", ALL.parry_pairs(false));
    [pairs.run(), ALL.race_events("frame-all/events")].concat()
}

pub fn few() -> Vec<Value> {
    fn ours<T: Scalar>() -> impl FnMut() -> f64 {
        FEW.ours::<T>(|world, shapes| {
            let (query, mut count) = (Query::default().with_policy(Touch::Include), 0);
            for shape in shapes {
                world.for_each_in_region(shape, &query, |_| count += 1);
            }
            count
        })
    }
    let mut tree = parry_tree(&FEW.start());
    let theirs = FEW.play::<f32>(move |shapes| {
        let moved = || shapes.iter().map(|shape| parry::bounds(edges(shape)));
        for (bounds, leaf) in moved().zip((0..).step_by(FEW.stride)) {
            tree.insert(bounds, leaf);
        }
        moved().map(|it| tree.intersect_aabb(&it).count()).sum()
    });
    let pairs = Race::new("frame-few", FEW.frames, 1e-2)
        .ours("", ours::<f32>())
        .ours("/f64", ours::<f64>())
        .peer("parry2d 0.31 BVH in place", theirs);
    [pairs.run(), FEW.race_events("frame-few/events")].concat()
}

pub fn drift() -> Vec<Value> {
    let mut boxes = Vec::new();
    let by_broccoli = DRIFT.play::<f32>(move |shapes| {
        let rect = |[x0, y0, x1, y1]: [f32; 4]| broccoli::rect(x0, x1, y0, y1);
        boxes.clear();
        boxes.extend(shapes.iter().map(edges).map(rect).zip(0u32..));
        let mut count = 0;
        broccoli::Tree::new(&mut boxes)
            .find_colliding_pairs(|a, b| count += usize::from(a.1 != b.1));
        count
    });
    Race::new("frame-drift", DRIFT.frames, 1e-3)
        .ours("", DRIFT.our_pairs::<f32>())
        .peer("broccoli 6", by_broccoli)
        .peer("parry2d 0.31 BVH refit", DRIFT.parry_pairs(true))
        .run()
}
