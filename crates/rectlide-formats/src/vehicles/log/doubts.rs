//! The signs that a log was misread, or says less than it seems to.

use rectlide::{Ordered, Vec2};
use rectlide_vehicles::audit::{BreakKind, Findings, Roster, Sample};
use serde::{Deserialize, Serialize};

use super::heading::Agreement;
use crate::error::Spelling;
use crate::{Error, escape};

/// What the rows so far show.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Signs {
    pub agreement: Agreement,
    /// The least and greatest x and y.
    extent: Option<[[f64; 2]; 2]>,
    moves: bool,
    /// Whether anything moves faster than it could in degrees.
    is_metric: bool,
    has_points: bool,
    /// Vehicles that were to face their travel, and the axis that they face in its place.
    pub never_move: u64,
    pub ahead: String,
    /// The classes that have a size in the options, and no vehicle.
    pub absent_classes: Vec<String>,
}

/// In degrees a second, about 400 km/h.
const FASTEST_IN_DEGREES: f64 = 1e-3;

impl Signs {
    #[inline]
    pub fn add(&mut self, sample: &Sample, before: Option<&Sample>) {
        self.has_points |= sample.length == 0.0 && sample.width == 0.0;
        if self.is_metric {
            return;
        }
        let place = [sample.pose.x, sample.pose.y];
        self.cover([place; 2]);
        if let Some(before) = before {
            let distance = (Vec2::from(place) - Vec2::new(before.pose.x, before.pose.y)).length();
            self.moves |= distance > 0.0;
            self.is_metric = distance > FASTEST_IN_DEGREES * (sample.time - before.time);
        }
    }

    fn cover(&mut self, [min, max]: [[f64; 2]; 2]) {
        let [low, high] = self.extent.unwrap_or([min, max]);
        self.extent = Some([
            [0, 1].map(|it| low[it].min(min[it])),
            [0, 1].map(|it| high[it].max(max[it])),
        ]);
    }

    fn looks_like_degrees(&self) -> bool {
        self.extent
            .filter(|_| !self.is_metric)
            .is_some_and(|[min, max]| {
                let size = (Vec2::from(max) - min.into()).length();
                let is_on_earth = min.iter().chain(&max).all(|it| it.abs() <= 180.0);
                is_on_earth && size > 0.0 && size < if self.moves { 2.0 } else { 0.01 }
            })
    }

    pub fn warnings(&self, seen: &Roster, file: &str, spelling: Spelling) -> Vec<String> {
        let plain = |doubt: &str| Error::new(file, doubt);
        let motion = self
            .agreement
            .heading_doubt(file)
            .or_else(|| self.agreement.velocity_doubt(file));
        let mut doubts = Vec::from_iter(motion);
        if self.looks_like_degrees() {
            doubts.push(plain("the positions look like degrees of longitude and latitude, and are read as metres; project them first"));
        }
        doubts.extend(time_doubt(seen).map(|it| plain(&it)));
        if let count @ 1.. = self.never_move {
            doubts.push(plain(&format!(
                "{count} of the vehicles never move, and are taken to face along {}",
                self.ahead
            )));
        }
        if self.has_points {
            doubts.push(
                plain("some vehicles have a size of 0, and are points; ")
                    .advise("give their class a size with {size}"),
            );
        }
        let absent = |class| {
            plain("")
                .advise("{size} names the class ")
                .then(format!("\"{class}\", which no vehicle has"))
        };
        doubts.extend(self.absent_classes.iter().map(absent));
        doubts.into_iter().map(|it| it.warning(spelling)).collect()
    }
}

/// An audit finds nothing between vehicles that share no time, which looks like a safe log.
fn time_doubt(seen: &Roster) -> Option<String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let mut spans = Vec::from_iter(seen.iter().map(|it| it.1));
    spans.order_by(|a, b| a[0].total_cmp(&b[0]));
    let Some(&[_, mut end]) = spans.first() else {
        return Some("the log has no samples".to_owned());
    };
    let mut is_shared = spans.len() == 1;
    for &[first, last] in &spans[1..] {
        if first - end > YEAR {
            let id = seen
                .iter()
                .filter(|it| it.1[0] == first)
                .map(|it| it.0)
                .min()?;
            let id = id.rsplit('\0').next()?;
            return Some(format!(
                "vehicle \"{id}\" starts over a year after all before it end; do they use one clock?"
            ));
        }
        is_shared |= first <= end;
        end = end.max(last);
    }
    (!is_shared).then(|| "no two vehicles share any time; do they use one clock?".to_owned())
}

/// What the reader of one part of a log would warn of, in a form that adds up over the parts.
#[doc(hidden)]
#[derive(Serialize, Deserialize)]
pub struct Doubts {
    pub(super) notes: Vec<String>,
    pub(super) signs: Signs,
    pub(super) seen: Roster,
}

impl Doubts {
    /// Adds those of another part.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        let Self {
            mut notes,
            signs,
            seen,
        } = other;
        notes.retain(|it| !self.notes.contains(it));
        self.notes.append(&mut notes);
        for (id, span) in seen.iter() {
            let number = self.seen.ids.number(id);
            self.seen.see(number, span);
        }
        let own = &mut self.signs;
        own.agreement.absorb(&signs.agreement);
        signs.extent.into_iter().for_each(|it| own.cover(it));
        own.moves |= signs.moves;
        own.is_metric |= signs.is_metric;
        own.has_points |= signs.has_points;
        own.never_move += signs.never_move;
        own.absent_classes
            .retain(|it| signs.absent_classes.contains(it));
        self
    }

    /// As [`Log::warnings`](super::Log::warnings).
    pub fn warnings(&self, file: &str) -> Vec<String> {
        [
            self.notes.clone(),
            self.signs
                .warnings(&self.seen, file, crate::error::as_field),
        ]
        .concat()
    }

    /// What an audit's counts say of its log. `is_summary_seen` tells whether the user gets the
    /// counts of gaps and jumps anyway.
    pub fn of_findings(
        findings: &Findings,
        is_summary_seen: bool,
        spelling: Spelling,
    ) -> Vec<String> {
        let Findings {
            vehicles,
            samples,
            gaps,
            jumps,
            ..
        } = *findings;
        let (max_gap, mut doubts) = (spelling("max_gap"), Vec::new());
        if 2 * findings.single_sample_vehicles > vehicles
            && findings.span.is_some_and(|it| it[0] < it[1])
        {
            doubts.push(format!(
                "most vehicles have one sample, so nothing was checked between samples; if the id only numbers the rows, name the right column with {}",
                spelling("columns")
            ));
        }
        let counted =
            |count: u64, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        if 2 * gaps > samples - vehicles {
            doubts.push(format!(
                "most samples are further apart than {max_gap}, so little was checked between them; raise it, or give {}",
                spelling("time_unit")
            ));
        } else if gaps > 0 && !is_summary_seen {
            doubts.push(format!(
                "nothing was checked in {} longer than {max_gap}",
                counted(gaps, "gap")
            ));
        }
        if jumps > 0 && !is_summary_seen {
            let first = findings.breaks.iter().find(|it| it.kind != BreakKind::Gap);
            let first = first.map(|it| {
                format!(
                    ", the first by \"{}\" at time {}",
                    escape::terminal(&it.id),
                    it.start
                )
            });
            doubts.push(format!(
                "{} in the log did not count as motion{}",
                counted(jumps, "jump"),
                first.unwrap_or_default()
            ));
        }
        doubts
    }
}
