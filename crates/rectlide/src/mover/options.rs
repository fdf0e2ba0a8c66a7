use core::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use crate::error::{Error, check, check_length, check_vector};
use crate::math::{Bound, Scalar, Vec2, widen};
use crate::shape::unit_axis;

/// What a moving box does about one obstacle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Response {
    /// Goes on along its face.
    #[default]
    Slide,
    /// Ends the move there.
    Stop,
    /// Reflects the rest of the move.
    Bounce,
    /// Passes through, and reports it. Sensors always get this.
    Cross,
    /// Passes through, and does not report it.
    Ignore,
}

/// The settings of a move. Start from the default and set what differs.
///
/// ```
/// use rectlide::{MoveOptions, Vec2};
/// let mut on_screen = MoveOptions::default();
/// on_screen.up = Vec2::new(0.0, -1.0);
/// on_screen.step_height = 4.0;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveOptions<T = f64> {
    /// Tells ground from wall and ceiling; +y by default. Zero, for a view from above, makes
    /// every face a wall.
    pub up: Vec2<T>,
    /// The steepest ground, in radians; 45° by default. Steeper faces cannot be walked up.
    pub max_slope: T,
    /// Whether ground takes the whole downward part of a move, so that a box at rest does not
    /// slide down a slope. Off by default.
    pub grip: bool,
    /// The highest riser, upright or not, that a box on the ground climbs; 0 by default.
    pub step_height: T,
    /// How far a box that walks off the ground is pulled down onto more of it; 0 by default.
    pub snap_distance: T,
    /// The heaviest row of dynamic bodies that it shoves aside; 0 by default.
    pub push_mass: T,
    /// How far it is nudged sideways round a corner that it would just clip: a ceiling's, or in a
    /// view from above any. 0 by default.
    pub corner_correction: T,
    /// Whether one-way platforms let this move through.
    pub drop_through: bool,
    /// The seconds that the move takes. Kinematic bodies are taken to travel and turn for this
    /// long, carrying and pushing; step or move them afterwards. 0 by default: they are still.
    ///
    /// For a character, a move with `dt` takes the place of its move in the next step.
    pub dt: T,
    /// Unevenness to overlook, where a level has more than rounding error. The skin is never
    /// less than a few roundings of the coordinates, nor than a millionth of the box's size.
    pub skin: T,
}

impl<T: Scalar> Default for MoveOptions<T> {
    fn default() -> Self {
        Self {
            up: Vec2::X.perp(),
            max_slope: T::from_f64(FRAC_PI_4),
            grip: false,
            step_height: T::ZERO,
            snap_distance: T::ZERO,
            push_mass: T::ZERO,
            corner_correction: T::ZERO,
            drop_through: false,
            dt: T::ZERO,
            skin: T::ZERO,
        }
    }
}

/// A face within this many radians of upright, of level or of `max_slope` is taken to be so.
const UPRIGHT: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Ground,
    Wall,
    Ceiling,
}

/// The options, checked and in `f64`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub up: Vec2,
    /// A face is ground if its outward normal has at least this much of `up`.
    pub least_upward: f64,
    pub grip: bool,
    pub step_height: f64,
    pub snap_distance: f64,
    pub push_mass: f64,
    pub corner_correction: f64,
    pub drop_through: bool,
    pub dt: f64,
    pub skin: f64,
}

impl<T: Scalar> MoveOptions<T> {
    pub(crate) fn rules(&self) -> Result<Rules, Error> {
        let max_slope = check("max_slope", self.max_slope, T::ZERO, T::from_f64(FRAC_PI_2))?;
        let length = |name, value| check_length(name, value).map(T::to_f64);
        Ok(Rules {
            up: unit_axis(widen(check_vector("up", self.up)?)).unwrap_or(Vec2::ZERO),
            // A slope of exactly the maximum is ground, and an upright wall never is.
            least_upward: (max_slope.sine_cosine().1.to_f64() - UPRIGHT).at_least(UPRIGHT),
            grip: self.grip,
            step_height: length("step_height", self.step_height)?,
            snap_distance: length("snap_distance", self.snap_distance)?,
            push_mass: check("push_mass", self.push_mass, T::ZERO, T::INFINITY)?.to_f64(),
            corner_correction: length("corner_correction", self.corner_correction)?,
            drop_through: self.drop_through,
            dt: length("dt", self.dt)?,
            skin: length("skin", self.skin)?,
        })
    }
}

impl Rules {
    /// `normal` points from the box at the face.
    #[inline]
    pub fn is_ground(&self, normal: Vec2) -> bool {
        -normal.dot(self.up) >= self.least_upward
    }

    #[inline]
    pub fn side(&self, normal: Vec2) -> Side {
        match (self.is_ground(normal), self.is_ground(-normal)) {
            (true, _) => Side::Ground,
            (_, true) => Side::Ceiling,
            _ => Side::Wall,
        }
    }

    /// Whether snapping has to take the upward speed that a slope gave. With grip, a slope gives none.
    #[inline]
    pub fn clings(&self) -> bool {
        self.snap_distance > 0.0 && !self.grip
    }

    /// Whether a face leans back at all, so that it could bear some weight.
    #[inline]
    pub fn leans_back(&self, normal: Vec2) -> bool {
        -normal.dot(self.up) >= UPRIGHT
    }

    #[inline]
    pub fn is_level(&self, normal: Vec2) -> bool {
        normal.cross(self.up).abs() < UPRIGHT
    }

    #[inline]
    pub fn sideways(&self, v: Vec2) -> Vec2 {
        v - self.up * v.dot(self.up)
    }
}
