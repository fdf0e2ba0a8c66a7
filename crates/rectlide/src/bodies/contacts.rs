//! Which pairs are in contact, and the events when that changes.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::census::Census;
use super::{ALIGNED, Bodies, CHOOSY, Event, EventKind, Handle, Links, Meeting, STATIC};
use crate::index::{ITEM, Tasks};
use crate::math::Scalar;
use crate::pair::{Policy, Touch};

/// Each body has a list of its contacts, so that the work follows the bodies that moved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts<T: Scalar> {
    pub events: Vec<Event<T>>,
    /// The ends of removed bodies' contacts, for the next update.
    pub(super) orphaned: Vec<Event<T>>,
    keys: Vec<(u64, Handle, Handle, bool, u32)>,
    unsorted: Vec<Event<T>>,
    pub links: Links,
    /// The rule of the last update, unless a step has come since.
    pub policy: Option<Policy<T>>,
    /// Set, for a moment, on the partners that one body is found to have.
    marks: Vec<bool>,
    found: Vec<u32>,
    census: Census,
    tasks: Tasks<T>,
}

impl<T: Scalar> Contacts<T> {
    /// Starts a new list of events.
    pub fn open(&mut self, bodies: &Bodies<T>) {
        self.events.clear();
        self.events.append(&mut self.orphaned);
        self.links.make_room(bodies.traits.len());
        self.marks.resize(bodies.traits.len(), false);
    }

    /// Orders the events by time, and then so that nothing about the search decides. Those of one
    /// pair stay in the order in which they happened, with a crush last.
    pub fn close(&mut self) {
        let keys = self.events.iter().zip(0..).map(|(event, at)| {
            let time = (event.time.to_f64() + 0.0).to_bits();
            (time, event.a, event.b, event.kind == EventKind::Crushed, at)
        });
        self.keys.clear();
        self.keys.extend(keys);
        self.keys.sort_unstable();
        self.unsorted.clear();
        self.unsorted.append(&mut self.events);
        (self.events).extend(self.keys.iter().map(|key| self.unsorted[key.4 as usize]));
        self.events
            .dedup_by(|p, q| (p.kind, p.a, p.b, p.time) == (q.kind, q.a, q.b, q.time));
    }

    /// In place of `close`, for a step that was given up. The ends of removed bodies' contacts wait
    /// for the next, which takes the contacts over as if they were found by hand.
    pub fn abandon(&mut self) {
        self.events.retain(|event| event.kind == EventKind::End);
        self.orphaned.append(&mut self.events);
        self.policy = Some(Policy::new(Touch::Exclude));
    }

    pub fn partners(&self, index: u32) -> impl Iterator<Item = u32> {
        self.links.of(index).map(|(_, other)| other)
    }

    pub fn begin(&mut self, bodies: &Bodies<T>, pair: [u32; 2], meeting: Meeting, time: T) {
        self.links.join(pair);
        (self.events).push(bodies.event(EventKind::Begin, pair, meeting, time));
    }

    pub fn end(&mut self, bodies: &Bodies<T>, pair: [u32; 2], time: T) {
        if let Some(link) = self.links.between(pair) {
            self.links.part(link);
            (self.events).push(bodies.event(EventKind::End, pair, Meeting::default(), time));
        }
    }

    /// The second of the pair moves into the first.
    pub fn crush(&mut self, bodies: &Bodies<T>, pair: [u32; 2], against: Option<u32>, time: T) {
        self.events.push(Event {
            against: against.map(|index| bodies.handle(index)),
            ..bodies.event(EventKind::Crushed, pair, Meeting::default(), time)
        });
    }

    /// Ends the contacts of a body that is about to be removed.
    pub fn forget(&mut self, bodies: &Bodies<T>, index: u32) {
        let mut cursor = self.links.start(index);
        while let Some((link, other)) = self.links.next(&mut cursor) {
            self.links.part(link);
            let end = bodies.event(EventKind::End, [index, other], Meeting::default(), T::ZERO);
            self.orphaned.push(end);
        }
    }

    /// Visits every pair that collides now.
    pub fn find_all(
        &mut self,
        bodies: &Bodies<T>,
        policy: Policy<T>,
        mut visit: impl FnMut([u32; 2]),
    ) {
        if !policy.is_exact() {
            // The tree's bounds have no margin for a tolerance, so each body searches with its own.
            for index in bodies.live() {
                find_partners(bodies, policy, index, |partner| partner > index, &mut visit);
            }
            return;
        }
        let decisive = decisive_flag(policy);
        bodies.tree.pairs(&mut self.tasks, |candidates| {
            for &[first, second] in candidates {
                if collide(bodies, policy, decisive, [first, second]) {
                    let (a, b) = (first & ITEM, second & ITEM);
                    visit([a.min(b), a.max(b)]);
                }
            }
        });
    }

    /// Brings the contacts of the bodies that moved up to date.
    pub fn update(&mut self, bodies: &mut Bodies<T>, policy: Policy<T>) {
        let new_rule = self.policy.replace(policy) != Some(policy);
        if new_rule || bodies.moved.list.len() > bodies.len / 4 {
            self.update_all(bodies, policy);
        } else {
            let moved = bodies.moved.list.iter();
            for &index in moved.filter(|&&index| bodies.is_live(index)) {
                self.update_one(bodies, policy, index);
            }
        }
        bodies.moved.clear();
    }

    fn update_all(&mut self, bodies: &Bodies<T>, policy: Policy<T>) {
        let mut census = core::mem::take(&mut self.census);
        let found = census.open(&self.links);
        self.find_all(bodies, policy, |pair| found.push(pair));
        census.compare(bodies.traits.len(), &mut |pair, is_new| match is_new {
            true => self.begin(bodies, pair, bodies.meeting(pair), T::ZERO),
            false => self.end(bodies, pair, T::ZERO),
        });
        census.close(&self.links);
        self.census = census;
    }

    fn update_one(&mut self, bodies: &Bodies<T>, policy: Policy<T>, index: u32) {
        let is_own = |partner| owns(bodies, index, partner);
        find_partners(bodies, policy, index, is_own, |[_, partner]| {
            self.marks[partner as usize] = true;
            self.found.push(partner);
        });
        let mut cursor = self.links.start(index);
        while let Some((link, other)) = self.links.next(&mut cursor) {
            if is_own(other) && !core::mem::take(&mut self.marks[other as usize]) {
                self.links.part(link);
                let end = bodies.event(EventKind::End, [index, other], Meeting::default(), T::ZERO);
                self.events.push(end);
            }
        }
        (self.found).retain(|&partner| core::mem::take(&mut self.marks[partner as usize]));
        // So that the tree's shape does not decide the order of a body's contacts.
        self.found.sort_unstable();
        while let Some(partner) = self.found.pop() {
            let pair = [index, partner];
            self.begin(bodies, pair, bodies.meeting(pair), T::ZERO);
        }
    }
}

fn find_partners<T: Scalar>(
    bodies: &Bodies<T>,
    policy: Policy<T>,
    index: u32,
    wanted: impl Fn(u32) -> bool,
    mut visit: impl FnMut([u32; 2]),
) {
    let (own, decisive) = (bodies.item(index), decisive_flag(policy));
    let bounds = bodies.search_bounds(&bodies.shape(index), policy);
    bodies.tree.in_region(&bounds, |item| {
        if wanted(item & ITEM) && collide(bodies, policy, decisive, [own, item]) {
            visit([index, item & ITEM]);
        }
        ControlFlow::Continue(())
    });
}

/// If two items have this flag, and their bounds meet, they collide.
fn decisive_flag<T: Scalar>(policy: Policy<T>) -> u32 {
    match policy.is_exact() && policy.touch == Touch::Include {
        true => ALIGNED,
        false => 0,
    }
}

/// For two of the tree's items whose bounds meet. Their flags spare most lookups.
#[inline(always)]
fn collide<T: Scalar>(
    bodies: &Bodies<T>,
    policy: Policy<T>,
    decisive: u32,
    [first, second]: [u32; 2],
) -> bool {
    let (a, b) = (first & ITEM, second & ITEM);
    first & second & STATIC == 0
        && ((first | second) & CHOOSY == 0 || bodies.get(a).meets(bodies.get(b)))
        && (first & second & decisive != 0 || policy.collides(&bodies.figure(a), &bodies.figure(b)))
}

/// When both bodies of a pair moved, the lower index sees to it.
#[inline]
fn owns<T: Scalar>(bodies: &Bodies<T>, index: u32, partner: u32) -> bool {
    partner > index || !bodies.moved.contains(partner)
}
