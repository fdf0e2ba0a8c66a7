//! The account of the gaps and jumps in a log.

use rectlide::Ordered;

use super::{Break, BreakKind, Findings, ids};

/// Sums are kept in whole microseconds, so that they do not depend on their order.
pub(super) fn microseconds([start, end]: [f64; 2]) -> u64 {
    ((end - start) * 1e6).round() as u64
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Breaks {
    pub gaps: u64,
    pub jumps: u64,
    pub unchecked_microseconds: u64,
    pub listed: Vec<Break>,
}

impl Breaks {
    #[cold]
    pub fn add(&mut self, group: &str, id: &str, kind: BreakKind, span: [f64; 2]) {
        self.absorb(Self {
            gaps: u64::from(kind == BreakKind::Gap),
            jumps: u64::from(kind != BreakKind::Gap),
            unchecked_microseconds: if kind == BreakKind::Flip {
                0
            } else {
                microseconds(span)
            },
            listed: vec![Break {
                id: id.to_owned(),
                kind,
                start: span[0],
                end: span[1],
                group: group.to_owned(),
            }],
        });
    }

    pub fn absorb(&mut self, other: Self) {
        self.gaps += other.gaps;
        self.jumps += other.jumps;
        self.unchecked_microseconds =
            (self.unchecked_microseconds).saturating_add(other.unchecked_microseconds);
        self.listed.extend(other.listed);
        if self.listed.len() >= 2 * Findings::MAX_BREAKS {
            self.settle();
        }
    }

    /// Orders the list, and keeps its start.
    pub fn settle(&mut self) {
        self.listed.order_by(|p, q| {
            (ids::order(&p.group, &q.group).then(p.start.total_cmp(&q.start)))
                .then_with(|| ids::order(&p.id, &q.id))
        });
        self.listed.truncate(Findings::MAX_BREAKS);
    }
}
