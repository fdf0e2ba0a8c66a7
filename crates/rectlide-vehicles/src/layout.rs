//! Finding what is near: layout boxes around a region, and regions around each other.

use rectlide::{Aabb, Body, Convex, Figure, FigureRef, Outline, Query, Rect, Touch, Vec2, World};

use crate::Error;

/// Walls and shelves, indexed for look-up by region.
#[derive(Debug)]
pub(crate) struct Layout {
    /// Of a shape that is no box, its frame.
    boxes: Vec<Rect>,
    /// Empty if all are boxes.
    figures: Vec<Figure>,
    /// Each body carries its index in `boxes`.
    world: World<f64, usize>,
}

impl Layout {
    pub fn new(boxes: &[Rect]) -> Result<Self, Error> {
        let mut world = World::new();
        for (index, shape) in boxes.iter().enumerate() {
            world
                .insert(Body::new(*shape), index)
                .map_err(|error| Error::Setup(error.to_string()))?;
        }
        Ok(Self {
            boxes: boxes.to_vec(),
            figures: Vec::new(),
            world,
        })
    }

    pub fn of_figures(figures: &[Figure]) -> Result<Self, Error> {
        let mut layout = Self::new(&Vec::from_iter(figures.iter().map(Figure::frame)))?;
        if figures.iter().any(|it| *it.outline() != Outline::Full) {
            layout.figures = figures.to_vec();
        }
        Ok(layout)
    }

    #[inline]
    pub fn shape(&self, index: usize) -> FigureRef<'_, f64> {
        (self.figures.get(index)).map_or_else(|| self.boxes[index].figure_ref(), Convex::figure_ref)
    }

    pub fn boxes(&self) -> &[Rect] {
        &self.boxes
    }

    /// Replaces `found` with the indices, ascending, of the boxes that meet `region`.
    pub fn near(&self, region: &Aabb, found: &mut Vec<usize>) {
        found.clear();
        let query = Query::default().with_policy(Touch::Include);
        self.world.for_each_in_region(region, &query, |handle| {
            found.extend(self.world.data(handle).ok())
        });
        found.sort_unstable();
    }
}

/// Calls `visit(i, j)` with `i < j` for the regions that overlap, in a repeatable order.
pub(crate) fn for_each_pair(regions: &[Aabb], mut visit: impl FnMut(usize, usize)) {
    let search = rectlide::pairs(regions).max_pairs(usize::MAX);
    search
        .for_each(|i, j| visit(i.min(j), i.max(j)))
        .expect("the search has no limit to pass");
}

/// The bounds of everything within `radius` of the segment from `a` to `b`.
#[inline(always)]
pub(crate) fn around(a: Vec2, b: Vec2, radius: f64) -> Aabb {
    let min = [a.x.min(b.x) - radius, a.y.min(b.y) - radius];
    let max = [a.x.max(b.x) + radius, a.y.max(b.y) + radius];
    Aabb::new(min, max).expect("validated input stays within the core's range")
}
