//! Detection by overlap: move, then resolve, in one part or in many.

use super::{Detection, Stage};
use crate::math::Scalar;
use crate::pair::{overlaps, substeps};

impl<T: Scalar> Stage<'_, T> {
    pub(super) fn run_in_parts(&mut self) {
        let mut time = 0.0;
        // Resolving first keeps what is at rest from sinking at all.
        self.resolve_islands(time);
        while time < self.dt {
            let parts = self.parts_left(time);
            let span = (self.dt - time) / f64::from(parts);
            time = if parts == 1 { self.dt } else { time + span };
            self.report.substeps += 1;
            for at in 0..self.buffers.actors.len() {
                let actor = &mut self.buffers.actors[at];
                actor.last_move = actor.velocity * span;
                let moves = actor.moves();
                actor.release(time);
                if moves {
                    self.stretch(at, time, 0.0);
                    self.note_sensors(at, time);
                }
            }
            self.resolve_islands(time);
        }
        self.buffers.changed.clear();
    }

    /// Asked anew after each part, since an impact can speed a light body up.
    fn parts_left(&mut self, time: f64) -> u32 {
        if self.options.detection == Detection::Discrete {
            return 1;
        }
        let cap = self
            .options
            .max_substeps
            .saturating_sub(self.report.substeps);
        let moving = self.buffers.actors.iter().filter(|actor| actor.moves());
        moving.fold(1, |most, actor| {
            let needed = substeps(&actor.pose(time), &actor.motion(self.dt - time), cap);
            self.report.substeps_capped |= needed.capped;
            most.max(needed.count)
        })
    }

    /// A sensor may be entered and left again before the step's last part.
    fn note_sensors(&mut self, actor: usize, time: f64) {
        if time == self.dt {
            return;
        }
        let pose = self.buffers.actors[actor].pose(time);
        self.find_near(actor, &pose.loose_bounds());
        for at in 0..self.buffers.found.len() {
            let other = self.buffers.found[at] as usize;
            let senses = self.is_sensor(actor) || self.is_sensor(other);
            if senses && overlaps(&pose, &self.buffers.actors[other].pose(time)) {
                self.note_impact([actor, other], time);
            }
        }
    }
}
