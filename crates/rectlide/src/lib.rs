//! Exact 2D collision detection for rectangles, axis-aligned ([`Aabb`]) and oriented ([`Obb`]), and
//! for circles, capsules, segments and convex polygons ([`Figure`]).
//!
//! ```
//! use rectlide::{Aabb, Obb, contact};
//! let shelf = Aabb::from_corner_size([0.0, 0.0], [4.0, 4.0])?;
//! let cart = Obb::from_degrees([4.5, 2.0], [3.0, 1.0], 20.0)?;
//! if let Some(hit) = contact(&cart, &shelf) {
//!     println!("{} deep; move the cart by {:?}", hit.depth, hit.mtv_for_a());
//! }
//! # Ok::<(), rectlide::Error>(())
//! ```
//!
//! | to ask | call |
//! | --- | --- |
//! | whether two shapes collide | [`overlaps`], [`relation`]; [`Policy`] for touching and tolerance |
//! | how deep, which way, where | [`contact`], [`contact_points`], [`axes`], [`figure_axes`] |
//! | how far apart, how much in common | [`distance`], [`closest_points`], [`intersection`], [`iou`] |
//! | what is inside | [`contains`], [`contains_point`], [`clamp_inside`] |
//! | when moving shapes meet | [`cast`], [`raycast`], [`sweep`], [`swept_bounds`], [`substeps`] |
//! | what to do about it | [`push_apart`], [`rebound`], [`slide`], [`bounce`] |
//! | the same of many boxes | [`pairs`], [`pairs_between`], [`ObbBatch`] |
//! | about a detector's boxes | [`nms`], [`Obb::from_corners`] |
//! | about a concave polygon or a path | [`split_polygon`], [`split_polyline`] |
//! | to save, send or roll back | [`World::to_bytes`], [`World::restore`] |
//! | about a scene that changes | [`World`], with [`World::step`] and [`World::move_and_slide`] |
//!
//! **Angles turn from +x towards +y**: counter-clockwise with y up, clockwise on a y-down screen.
//! Normals point from the first shape towards the second. Everything works in `f32` and `f64`, and
//! within one version gives the same bits on every platform and thread count.
//!
//! | feature | adds |
//! | --- | --- |
//! | `alloc` | batches, the all-pairs search, the splitter and the world |
//! | `std` (default) | `alloc`, and the choice of SIMD instructions at run time |
//! | `parallel` | [`PairSearch::collect`] and [`PairSearch::count`] on rayon's threads |
//! | `serde` | the shapes and [`Vec2`]; reading checks them as the constructors do |
//! | `mint`, `glam`, `glam027`, `glam033` | conversions to and from [`Vec2`]; `glam` is 0.34 |

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod error;
mod math;
mod pair;
mod response;
mod shape;

pub use error::Error;
pub use math::{Interval, Scalar, Vec2};
pub use pair::*;
pub use response::{bounce, push_apart, rebound, slide};
#[doc(hidden)]
pub use shape::FigureRef;
pub use shape::{Aabb, Convex, Figure, Hull, Obb, Outline, Rect, Shape};

#[cfg(feature = "alloc")]
mod batch;
#[cfg(feature = "alloc")]
mod bodies;
#[cfg(feature = "alloc")]
mod determinism;
#[cfg(feature = "alloc")]
mod index;
#[cfg(feature = "alloc")]
mod layers;
#[cfg(feature = "alloc")]
mod mover;
#[cfg(feature = "alloc")]
mod ordered;
#[cfg(feature = "alloc")]
mod split;
#[cfg(feature = "alloc")]
mod step;
#[cfg(feature = "alloc")]
mod stored;
#[cfg(feature = "alloc")]
mod world;

#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use ordered::Ordered;
#[cfg(feature = "alloc")]
pub use {
    batch::{ContactBatch, ObbBatch},
    bodies::{Body, BodyKind, Event, EventKind, Face, Handle},
    determinism::determinism_hash,
    index::{PairSearch, nms, pairs, pairs_between},
    layers::Layers,
    mover::{Crush, Move, MoveContact, MoveOptions, Response, Surface, Touching, TouchingList},
    split::{MAX_SPLIT_VERTICES, split_polygon, split_polygon_with_holes, split_polyline},
    step::{Detection, StepOptions, StepReport},
    world::{Matching, Query, World},
};
