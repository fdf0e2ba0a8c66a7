//! What a log's reader remembers of the vehicles that are present.

use rectlide::Vec2;
use rectlide_vehicles::audit::Sample;

use super::heading::Course;

/// A vehicle that has had no row for this many seconds may be forgotten.
const ABSENCE: f64 = 10.0;
/// Fewer vehicles than this are not worth sweeping.
const FEW: usize = 1024;
const ABSENT: u32 = u32::MAX;

pub(super) struct History {
    vehicle: usize,
    group: usize,
    /// With its line.
    pub last: Option<(Sample, u64)>,
    pub course: Course,
}

#[derive(Default)]
pub(super) struct Histories {
    /// Each vehicle's index in `present`.
    slots: Vec<u32>,
    present: Vec<History>,
    /// How many the last sweep left.
    kept: usize,
}

impl Histories {
    /// `latest` has the time that each group has reached.
    #[inline]
    pub fn of(&mut self, vehicle: usize, group: usize, latest: &[(f64, u64)]) -> &mut History {
        if self.slots.get(vehicle).is_none_or(|&slot| slot == ABSENT) {
            self.add(vehicle, group, latest);
        }
        &mut self.present[self.slots[vehicle] as usize]
    }

    #[cold]
    fn add(&mut self, vehicle: usize, group: usize, latest: &[(f64, u64)]) {
        self.slots.resize(self.slots.len().max(vehicle + 1), ABSENT);
        if self.present.len() >= FEW + 2 * self.kept {
            self.present
                .iter()
                .for_each(|it| self.slots[it.vehicle] = ABSENT);
            (self.present).retain(|it| {
                it.last
                    .is_some_and(|last| last.0.time + ABSENCE >= latest[it.group].0)
            });
            (self.present.iter().zip(0..)).for_each(|(it, slot)| self.slots[it.vehicle] = slot);
            self.kept = self.present.len();
        }
        self.slots[vehicle] = self.present.len() as u32;
        self.present.push(History {
            vehicle,
            group,
            last: None,
            course: Course::default(),
        });
    }

    /// A heading of the vehicle's as a unit vector.
    #[inline]
    pub fn axis(&mut self, vehicle: usize, heading: f64) -> Vec2 {
        match self.present.get_mut(self.slots[vehicle] as usize) {
            Some(history) => history.course.axis(heading),
            None => Vec2::from_angle(heading),
        }
    }
}
