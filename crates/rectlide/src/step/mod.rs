//! Stepping: the characters' moves, and then the engine, which moves all else.
//!
//! The engine keeps its own copy of the bodies. Only the exchange with it is generic.

mod characters;
mod engine;
mod exchange;
mod options;

use alloc::vec::Vec;

use engine::{Budget, Engine, Settings};
pub use options::{Detection, StepOptions, StepReport};

use crate::bodies::{Bodies, BodyKind, Contacts};
use crate::error::{Error, check, check_vector};
use crate::math::{Scalar, widen};
use crate::mover::{Mover, Walkers};
use crate::stored::ensure;

const MAX_SECONDS: f64 = 1e6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    engine: Engine,
    /// The slots of the characters, in the order of insertion, and whether that may have changed.
    characters: Vec<u32>,
    are_characters_stale: bool,
    /// The slots that are being handed over.
    slots: Vec<u32>,
    has_run: bool,
}

/// The parts of a world that a step works on.
pub(crate) struct Stage<'a, T: Scalar> {
    pub bodies: &'a mut Bodies<T>,
    pub contacts: &'a mut Contacts<T>,
    pub mover: &'a mut Mover<T>,
    pub walkers: &'a mut Walkers<T>,
    pub stepper: &'a mut Stepper,
}

impl Stepper {
    pub fn has_run(&self) -> bool {
        self.has_run
    }

    /// About the bytes that `save_progress` writes.
    pub fn saved_size(&self) -> usize {
        300 * self.engine.actors.len() + 120 * self.engine.near_pairs()
    }

    pub fn save_progress(&self, out: &mut Vec<u8>) {
        self.engine.save(out);
    }

    /// Knows of no body, so the next step takes them all as new.
    pub fn start_afresh(&mut self, has_run: bool) {
        self.engine.clear();
        self.characters.clear();
        (self.has_run, self.are_characters_stale) = (has_run, true);
    }

    pub fn load_progress<T: Scalar>(&mut self, bodies: &Bodies<T>, from: &mut &[u8]) -> Option<()> {
        self.engine.load(bodies.traits.len(), from)?;
        // A step hands the sizes back to the world, where they have to fit.
        let most = 2.0 * T::LIMIT.to_f64();
        ensure((self.engine.actors.iter()).all(|it| it.half.largest() <= most))?;
        let walks = |&index: &u32| bodies.get(index).kind == BodyKind::Character;
        self.characters.extend(bodies.live().filter(walks));
        let is_known = |index: u32| match self
            .engine
            .actors
            .get(index as usize)
            .filter(|it| it.is_live)
        {
            Some(actor) => {
                (actor.generation, actor.kind)
                    == (bodies.handle(index).generation(), bodies.get(index).kind)
            }
            None => !bodies.is_live(index),
        };
        ensure((0..bodies.traits.len() as u32).all(|it| bodies.edited.contains(it) || is_known(it)))
    }

    pub fn is_asleep<T: Scalar>(&self, bodies: &Bodies<T>, index: u32) -> bool {
        let is_edited = bodies.edited.contains(index) || bodies.placed.contains(index);
        let actor = self
            .engine
            .actors
            .get(index as usize)
            .filter(|_| !is_edited);
        actor.is_some_and(|actor| actor.kind == BodyKind::Dynamic && !actor.is_awake)
    }
}

impl<T: Scalar> Stage<'_, T> {
    pub fn run(mut self, dt: T, options: &StepOptions<T>) -> Result<StepReport, Error> {
        check("dt", dt, T::ZERO, T::from_f64(MAX_SECONDS))?;
        check_vector("gravity", options.gravity)?;
        options.character.rules()?;
        self.stepper.engine.configure(&Settings {
            dt: dt.to_f64(),
            gravity: widen(options.gravity),
            detection: options.detection,
            max_substeps: options.max_substeps,
            max_impacts: options.max_impacts,
            epsilon: T::EPSILON.to_f64(),
            tiny: T::TINY.to_f64(),
        });
        let limit = options.max_pairs;
        self.admit(limit)?;
        self.stepper.has_run = true;
        self.contacts.open(self.bodies);
        self.stepper.engine.notice_placements();
        let Some(mut report) = self.move_all(dt, options) else {
            self.give_up();
            return Err(Error::TooManyPairs { limit });
        };
        report.held_back += self.store_bodies();
        self.store_events();
        self.contacts.close();
        Ok(report)
    }

    /// None if there come to be too many pairs.
    fn move_all(&mut self, dt: T, options: &StepOptions<T>) -> Option<StepReport> {
        let unfinished = self.move_characters(dt, options)?;
        let mut report = self.stepper.engine.run(self.budget(options.max_pairs))?;
        // Not sooner: after a step that was given up, their moves count for the next.
        self.walkers.catch_up();
        report.held_back += unfinished;
        Some(report)
    }

    fn budget(&self, limit: usize) -> Budget {
        Budget::new(limit, self.bodies.len, self.stepper.engine.near_pairs())
    }

    /// Drops the engine in mid-step. The next step takes every body as new.
    #[cold]
    fn give_up(&mut self) {
        self.stepper.engine = Engine::default();
        self.stepper.start_afresh(true);
        self.bodies.mark_all_as_new();
        self.contacts.abandon();
    }

    /// Hands the changes to the engine, unless they make more than `limit` contacts.
    fn admit(&mut self, limit: usize) -> Result<(), Error> {
        let is_taken = self.hand_over_edits(self.budget(limit));
        let engine = &mut self.stepper.engine;
        if !is_taken || engine.has_more_contacts_than(limit) {
            return Err(Error::TooManyPairs { limit });
        }
        if self.contacts.policy.take().is_some() {
            engine.adopt(&self.contacts.links);
        }
        Ok(())
    }
}
