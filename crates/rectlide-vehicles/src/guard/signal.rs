//! Keeps a verdict from flickering.

use super::{GuardOptions, Verdict};

/// A verdict that rises at once and falls only after a quiet spell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signal {
    shown: Verdict,
    /// The most urgent verdict of the quiet spell, which is shown after it.
    next: Verdict,
    quiet_for: f64,
}

impl Signal {
    pub fn update(&mut self, now: Verdict, options: &GuardOptions) -> Verdict {
        if now >= self.shown {
            *self = Self {
                shown: now,
                ..Self::default()
            };
        } else if self.shown == Verdict::Contact {
            // Contact is a fact, so it ends when they part; the warning lingers in its place.
            *self = Self {
                shown: now.max(Verdict::Warning),
                ..Self::default()
            };
        } else {
            self.next = self.next.max(now);
            self.quiet_for += options.tick;
            if self.quiet_for > options.hold_time {
                *self = Self {
                    shown: self.next,
                    ..Self::default()
                };
            }
        }
        self.shown
    }
}
