//! All pairs among many shapes.

use engine::{Figure, Layers, PairSearch, Touch};

use crate::memory::{Versioned, buffer, init, list, options as read_options};
use crate::pair::RectlidePolicy;
use crate::shape::{RectlideShape, figures};
use crate::status::{RectlideStatus, Result, guard};

/// Two meet when each one's layer shares a bit with the other's mask.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideLayers {
    pub layer: u32,
    pub mask: u32,
}

impl From<RectlideLayers> for Layers {
    fn from(RectlideLayers { layer, mask }: RectlideLayers) -> Self {
        Self { layer, mask }
    }
}

/// The places of two shapes in their lists.
#[repr(C)]
pub struct RectlidePair {
    pub a: u32,
    pub b: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlidePairsOptions {
    pub struct_size: usize,
    pub policy: RectlidePolicy,
    /// Whether the pairs are those within the distance `within`, and not those that collide.
    pub has_within: bool,
    pub within: f64,
    /// With more pairs, the search fails. No limit by default.
    pub max_pairs: usize,
}

unsafe impl Versioned for RectlidePairsOptions {
    const INIT: &str = "rectlide_pairs_options_init";

    fn defaults() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            policy: RectlidePolicy::default(),
            has_within: false,
            within: 0.0,
            max_pairs: usize::MAX,
        }
    }
}

impl RectlidePairsOptions {
    fn collect(
        self,
        search: PairSearch<'_, f64, Figure>,
    ) -> Result<impl Iterator<Item = RectlidePair> + use<>> {
        let mut search = search.policy(self.policy.or(Touch::Exclude)?);
        if self.has_within {
            search = search.within(self.within)?;
        }
        let found = search.max_pairs(self.max_pairs).collect()?;
        Ok(found.into_iter().map(|[a, b]| RectlidePair { a, b }))
    }
}

/// Sets the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_pairs_options_init(
    options: *mut RectlidePairsOptions,
    size: usize,
) -> RectlideStatus {
    guard(|| init("options", options, size))
}

/// Every pair that collides, sorted, with `a < b`. `layers` has one item for each shape, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_pairs(
    shapes: *const RectlideShape,
    layers: *const RectlideLayers,
    shape_count: usize,
    options: *const RectlidePairsOptions,
    pairs: *mut RectlidePair,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let pairs = buffer("pairs", pairs, capacity, count)?;
        let (shapes, groups) = (figures("shapes", shapes, shape_count)?, &mut Vec::new());
        let mut search = engine::pairs(&shapes);
        if !layers.is_null() {
            groups
                .extend((list("layers", layers, shape_count)?.iter()).map(|&it| Layers::from(it)));
            search = search.layers(groups)?;
        }
        pairs.fill(read_options("options", options)?.collect(search)?)
    })
}

/// Every pair of a shape of `a` and a shape of `b` that collides, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_pairs_between(
    a: *const RectlideShape,
    a_count: usize,
    b: *const RectlideShape,
    b_count: usize,
    options: *const RectlidePairsOptions,
    pairs: *mut RectlidePair,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let pairs = buffer("pairs", pairs, capacity, count)?;
        let (a, b) = (figures("a", a, a_count)?, figures("b", b, b_count)?);
        pairs.fill(read_options("options", options)?.collect(engine::pairs_between(&a, &b))?)
    })
}
