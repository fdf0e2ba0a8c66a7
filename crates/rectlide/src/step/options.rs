use crate::math::{Scalar, Vec2};
use crate::mover::MoveOptions;

/// How a step finds the collisions of dynamic bodies. Characters always move continuously.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detection {
    /// Sees only the contacts that still hold at the end of the step. A fast body can tunnel.
    Discrete,
    /// The same in parts: for each pair, as many as [`substeps`](crate::substeps) asks for its bodies.
    Substeps,
    /// Stops a body when its swept bounds meet another's, which can be short of the contact.
    Swept,
    /// Resolves every impact at its own time.
    #[default]
    Continuous,
}

/// The settings of a step. Start from the default and set what differs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StepOptions<T = f64> {
    /// Length per second squared, for dynamic bodies and characters; none by default.
    pub gravity: Vec2<T>,
    /// Continuous by default.
    pub detection: Detection,
    /// The most parts in a step of [`Detection::Substeps`]; 16,384 by default.
    pub max_substeps: u32,
    /// The impacts of one body in one step after which it is held back; 256 by default.
    pub max_impacts: u32,
    /// The most contacts that a step may begin with; no limit by default.
    ///
    /// With more, the step fails with [`Error::TooManyPairs`](crate::Error::TooManyPairs) and
    /// moves nothing. So may one with too many pairs to test: over 65,536, over 64 for each body
    /// and over a quarter of this limit. If it gathers those on its way, sleepers wake, and the
    /// characters have made their moves, which count for the next step.
    pub max_pairs: usize,
    /// How characters move, unless they have [their own](crate::World::set_move_options). The step
    /// sets `dt`, and sets `up` against gravity. With no gravity, no slope is too steep.
    pub character: MoveOptions<T>,
}

impl<T: Scalar> Default for StepOptions<T> {
    fn default() -> Self {
        Self {
            gravity: Vec2::ZERO,
            detection: Detection::Continuous,
            max_substeps: 16_384,
            max_impacts: 256,
            max_pairs: usize::MAX,
            character: MoveOptions::default(),
        }
    }
}

/// What a step did, and which limits it reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// The most parts that any body needed.
    pub substeps: u32,
    /// Whether more were needed than `max_substeps`. A body may then have tunnelled.
    pub substeps_capped: bool,
    /// The bodies that went less far than they should: they were jammed, used up
    /// `max_impacts`, or reached the limit of coordinates. None went through anything for it.
    pub held_back: usize,
    /// The dynamic bodies that are not asleep at the end.
    pub awake: usize,
}
