//! Two boxes that do not turn, as four slabs in columns: the engine's fast path.
//!
//! An offset is B's centre seen from A's, and its rate is B's velocity less A's.

use crate::math::{Lanes, Vec2};
use crate::pair::faces::{ACROSS, BOUNDLESS, Faces, Nearest, TOUCH};

/// What a pair keeps of its slabs. Their axes are the two bodies' own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Widths {
    radii: [f64; 4],
    skins: [f32; 4],
}

crate::stored::fields!(Widths: radii, skins);

impl Widths {
    pub fn is_sound(&self) -> bool {
        let numbers = self.radii.into_iter().chain(self.skins.map(f64::from));
        numbers
            .into_iter()
            .all(|it| (0.0..=BOUNDLESS).contains(&it))
    }

    pub fn new(faces: &Faces) -> Self {
        Self {
            radii: faces.radii,
            skins: faces.skins.map(|it| it as f32),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Slabs {
    x: [f64; 4],
    y: [f64; 4],
    radii: [f64; 4],
    skins: [f64; 4],
}

/// What a straight move does.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// It hits nothing, and ends apart.
    Clear,
    /// It hits nothing, and ends touching.
    Touches,
    /// It hits nothing, and where it ends is not known.
    Near,
    Hit(Crossing),
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// Seconds until the face is touched.
    pub time: f64,
    pub face: Nearest,
}

#[inline(always)]
fn four(each: impl Fn(usize) -> f64) -> [f64; 4] {
    [each(0), each(1), each(2), each(3)]
}

#[inline(always)]
fn greatest([a, b, c, d]: [f64; 4]) -> f64 {
    a.greater(c).greater(b.greater(d))
}

impl Slabs {
    /// The slabs are in the order of [`Faces`]: each body's height before its width.
    #[inline(always)]
    pub fn new(widths: &Widths, [a, b]: [Vec2; 2]) -> Self {
        Self {
            x: [0.0 - a.y, a.x, 0.0 - b.y, b.x],
            y: [a.x, a.y, b.x, b.y],
            radii: widths.radii,
            skins: four(|k| widths.skins[k].into()),
        }
    }

    #[inline(always)]
    fn along(&self, v: Vec2) -> [f64; 4] {
        four(|k| self.x[k] * v.x + self.y[k] * v.y)
    }

    #[inline(always)]
    fn face(&self, k: usize, lead: f64) -> Nearest {
        let axis = Vec2::new(self.x[k], self.y[k]);
        Nearest {
            normal: if lead > 0.0 { axis } else { -axis },
            depth: self.radii[k] - lead.abs(),
            skin: self.skins[k],
        }
    }

    #[inline(always)]
    pub fn nearest(&self, offset: Vec2) -> Nearest {
        let leads = self.along(offset);
        let gaps = four(|k| leads[k].abs() - self.radii[k]);
        let better = |p: usize, q: usize| if gaps[q] > gaps[p] { q } else { p };
        let best = better(better(0, 1), better(2, 3));
        self.face(best, leads[best])
    }

    /// The faces whose depth is at most a touch and `slop`.
    #[inline]
    pub fn shallow_faces(&self, offset: Vec2, slop: f64) -> impl Iterator<Item = Nearest> {
        let leads = self.along(offset);
        (0..4)
            .map(move |k| self.face(k, leads[k]))
            .filter(move |face| face.depth <= TOUCH * face.skin + slop)
    }

    #[inline(always)]
    pub fn is_corner(&self, offset: Vec2, normal: Vec2, slop: f64) -> bool {
        let (leads, across) = (self.along(offset), self.along(normal.perp()));
        (0..4).fold(false, |found, k| {
            let depth = self.radii[k] - leads[k].abs();
            found | ((across[k].abs() > ACROSS) & (depth <= TOUCH * self.skins[k] + slop))
        })
    }

    /// Whether some slab's gap is more than `margin` and both bodies' ways towards each other.
    #[inline(always)]
    pub fn stays_apart(&self, offset: Vec2, ways: [Vec2; 2], margin: f64) -> bool {
        let (leads, a, b) = (self.along(offset), self.along(ways[0]), self.along(ways[1]));
        let left = four(|k| {
            let side = 1f64.copysign(leads[k]);
            let approach = (a[k] * side).greater(0.0) - (b[k] * side).lesser(0.0);
            leads[k].abs() - self.radii[k] - TOUCH * self.skins[k] - approach
        });
        greatest(left) > margin
    }

    /// Whether a move is sure to hit nothing, and whether it ends apart.
    #[inline(always)]
    pub fn passes(&self, (offset, rate): (Vec2, Vec2), span: f64, slop: f64) -> (bool, bool) {
        let (leads, rates) = (self.along(offset), self.along(rate));
        let closing = four(|k| -rates[k] * 1f64.copysign(leads[k]));
        let spare = four(|k| leads[k].abs() - self.radii[k] + self.skins[k]);
        let least = four(|k| spare[k].lesser(spare[k] - closing[k] * span));
        let beyond = |k: usize| (leads[k] + rates[k] * span).abs() - self.radii[k];
        let gaps = four(|k| beyond(k) - TOUCH * self.skins[k]);
        (greatest(least) + slop > 0.0, greatest(gaps) > 0.0)
    }

    /// A move may go `slop` deeper than the skin without being a hit, and one that is too deep
    /// already `creep` deeper still. With `by_bounds`, it is enough that each slab is entered at some time.
    #[inline(always)]
    pub fn course(
        &self,
        (offset, rate): (Vec2, Vec2),
        span: f64,
        slop: f64,
        creep: impl FnOnce() -> f64,
        by_bounds: bool,
    ) -> Course {
        match self.passes((offset, rate), span, slop) {
            (true, true) => return Course::Clear,
            (true, false) => return Course::Touches,
            _ => {}
        }
        let (leads, rates) = (self.along(offset), self.along(rate));
        let closing = four(|k| -rates[k] * 1f64.copysign(leads[k]));
        // How far each slab is from being entered by more than is overlooked.
        let spare = four(|k| leads[k].abs() - self.radii[k] + self.skins[k]);
        let least = four(|k| spare[k].lesser(spare[k] - closing[k] * span));
        let creep = creep();
        let allowed = slop.greater(creep - greatest(spare));
        if greatest(least) + allowed >= 0.0 {
            return Course::Near;
        }
        let (mut entry, mut exit, mut last) = (-1.0, f64::INFINITY, 0);
        for k in 0..4 {
            let left = spare[k] + allowed;
            let time = left / closing[k];
            if left >= 0.0 && time > entry {
                (entry, last) = (time, k);
            }
            if closing[k] > 0.0 {
                let width = 2.0 * (self.radii[k] - self.skins[k] - allowed);
                exit = exit.lesser((left + width) / closing[k]);
            } else if closing[k] < 0.0 {
                exit = exit.lesser(time);
            }
        }
        // The way through a flat box can be shorter than a rounding of the time.
        if entry > exit && !by_bounds {
            return Course::Near;
        }
        let face = self.face(last, leads[last]);
        // Rounding the time must not carry a flat box past the middle of another.
        let gap = (-face.depth).lesser(leads[last].abs() - creep);
        Course::Hit(Crossing {
            time: (gap / closing[last]).greater(0.0),
            face,
        })
    }
}
