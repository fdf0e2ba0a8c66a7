//! Which pairs are in contact, and the events when that changes.

use alloc::vec::Vec;

use super::{ALIGNED, Bodies, CHOOSY, Handle, STATIC};
use crate::index::{ITEM, Tasks};
use crate::math::Scalar;
use crate::pair::{Policy, Touch};

/// What happened to a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// The bodies came into contact.
    Begin,
    /// `b` moved into `a`, which had no room to give way.
    Crushed,
    /// The bodies parted, or one was removed.
    End,
}

/// A change in the contacts of a [`World`](crate::World).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T = f64> {
    /// What happened.
    pub kind: EventKind,
    /// The body that was inserted first; in a crush, the one that is crushed.
    pub a: Handle,
    /// The other body; in a crush, the one that pushes.
    pub b: Handle,
    /// In a crush, the body on the far side.
    pub against: Option<Handle>,
    /// Seconds from the start of the step. An end is noticed when the step ends.
    pub time: T,
}

const NONE: u32 = u32::MAX;

/// Half of a pair, in one body's list. Links `2k` and `2k + 1` belong together.
#[derive(Clone, Copy, Debug)]
struct Link {
    other: u32,
    previous: u32,
    next: u32,
}

/// Each body has a list of its contacts, so that the work follows the bodies that moved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts<T: Scalar> {
    pub events: Vec<Event<T>>,
    /// The ends of removed bodies' contacts, for the next update.
    orphaned: Vec<Event<T>>,
    heads: Vec<u32>,
    links: Vec<Link>,
    spare_links: Vec<u32>,
    policy: Option<Policy<T>>,
    /// Set, for a moment, on the partners that one body is found to have.
    marks: Vec<bool>,
    /// The pairs found in an update, chained by their first body: the partner and the next entry.
    found: Vec<[u32; 2]>,
    found_heads: Vec<u32>,
    tasks: Tasks<T>,
}

impl<T: Scalar> Contacts<T> {
    /// Starts a new list of events.
    pub fn open(&mut self, bodies: &Bodies<T>) {
        self.events.clear();
        self.events.append(&mut self.orphaned);
        self.heads.resize(bodies.traits.len(), NONE);
        self.found_heads.resize(bodies.traits.len(), NONE);
        self.marks.resize(bodies.traits.len(), false);
    }

    /// Orders the events by time, and then so that nothing about the search decides.
    pub fn close(&mut self) {
        let key = |event: &Event<T>| (event.a, event.b, event.kind);
        let time = |event: &Event<T>| event.time.to_f64();
        self.events
            .sort_unstable_by(|p, q| time(p).total_cmp(&time(q)).then(key(p).cmp(&key(q))));
        self.events.dedup_by(|p, q| key(p) == key(q));
    }

    fn list(&self, index: u32) -> impl Iterator<Item = u32> {
        let present = |link: u32| (link != NONE).then_some(link);
        let head = self.heads.get(index as usize).copied().and_then(present);
        core::iter::successors(head, move |&link| present(self.links[link as usize].next))
    }

    pub fn partners(&self, index: u32) -> impl Iterator<Item = u32> {
        self.list(index).map(|link| self.links[link as usize].other)
    }

    fn event(bodies: &Bodies<T>, kind: EventKind, mut pair: [u32; 2], time: T) -> Event<T> {
        if bodies.order[pair[0] as usize] > bodies.order[pair[1] as usize] {
            pair.reverse();
        }
        let [a, b] = pair.map(|index| bodies.handle(index));
        Event {
            kind,
            a,
            b,
            against: None,
            time,
        }
    }

    fn join(&mut self, bodies: &Bodies<T>, pair: [u32; 2], time: T) {
        let unused = Link {
            other: NONE,
            previous: NONE,
            next: NONE,
        };
        let first = self.spare_links.pop().unwrap_or_else(|| {
            self.links.extend([unused; 2]);
            self.spare_links.reserve(self.links.capacity() / 2);
            self.links.len() as u32 - 2
        });
        for (link, owner, other) in [(first, pair[0], pair[1]), (first + 1, pair[1], pair[0])] {
            let next = core::mem::replace(&mut self.heads[owner as usize], link);
            self.links[link as usize] = Link {
                other,
                next,
                ..unused
            };
            if next != NONE {
                self.links[next as usize].previous = link;
            }
        }
        self.events
            .push(Self::event(bodies, EventKind::Begin, pair, time));
    }

    fn part(&mut self, bodies: &Bodies<T>, link: u32, time: T) -> Event<T> {
        let halves = [link, link ^ 1];
        let owners = halves.map(|half| self.links[half as usize ^ 1].other);
        for (half, owner) in halves.into_iter().zip(owners) {
            let Link { previous, next, .. } = self.links[half as usize];
            match previous {
                NONE => self.heads[owner as usize] = next,
                _ => self.links[previous as usize].next = next,
            }
            if next != NONE {
                self.links[next as usize].previous = previous;
            }
        }
        self.spare_links.push(link & !1);
        Self::event(bodies, EventKind::End, owners, time)
    }

    /// Records that a pair met during a step, though it may have parted again by the end.
    pub fn note_impact(&mut self, bodies: &mut Bodies<T>, [a, b]: [u32; 2], time: T) {
        // Walking both lists in step ends with the shorter: a floor's can be very long.
        let mut both = self.partners(a).zip(self.partners(b));
        let known = both.any(|(of_a, of_b)| of_a == b || of_b == a);
        drop(both);
        if !known {
            self.join(bodies, [a, b], time);
            bodies.moved.insert(a);
        }
    }

    pub fn note_crush(&mut self, a: Handle, b: Handle, against: Option<Handle>, time: T) {
        let kind = EventKind::Crushed;
        self.events.push(Event {
            kind,
            a,
            b,
            against,
            time,
        });
    }

    /// Ends the contacts of a body that is about to be removed.
    pub fn forget(&mut self, bodies: &Bodies<T>, index: u32) {
        while let Some(&link) = self.heads.get(index as usize).filter(|&&link| link != NONE) {
            let event = self.part(bodies, link, T::ZERO);
            self.orphaned.push(event);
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
            for index in (0..bodies.traits.len() as u32).filter(|&index| bodies.is_live(index)) {
                find_partners(bodies, policy, index, |partner| partner > index, &mut visit);
            }
            return;
        }
        let decisive = if policy.touch == Touch::Include {
            ALIGNED
        } else {
            0
        };
        bodies.tree.pairs(&mut self.tasks, |candidates| {
            for &[first, second] in candidates {
                let (a, b) = (first & ITEM, second & ITEM);
                if first & second & STATIC == 0
                    && ((first | second) & CHOOSY == 0 || bodies.get(a).meets(bodies.get(b)))
                    && (first & second & decisive != 0
                        || policy.collides(&bodies.shape(a), &bodies.shape(b)))
                {
                    visit([a.min(b), a.max(b)]);
                }
            }
        });
    }

    /// Brings the contacts of the bodies that moved up to date.
    pub fn update(&mut self, bodies: &mut Bodies<T>, policy: Policy<T>, time: T) {
        let new_rule = self.policy.replace(policy) != Some(policy);
        let (mut found, mut heads) = (
            core::mem::take(&mut self.found),
            core::mem::take(&mut self.found_heads),
        );
        found.clear();
        let mut record = |[owner, partner]: [u32; 2]| {
            let next = core::mem::replace(&mut heads[owner as usize], found.len() as u32);
            found.push([partner, next]);
        };
        if new_rule || bodies.moved.list.len() > bodies.len / 4 {
            (0..bodies.traits.len() as u32).for_each(|index| bodies.moved.insert(index));
            self.find_all(bodies, policy, record);
        } else {
            for &index in bodies
                .moved
                .list
                .iter()
                .filter(|&&index| bodies.is_live(index))
            {
                find_partners(
                    bodies,
                    policy,
                    index,
                    |partner| owns(bodies, index, partner),
                    &mut record,
                );
            }
        }
        for &index in &bodies.moved.list {
            let head = core::mem::replace(&mut heads[index as usize], NONE);
            let entries = core::iter::successors(found.get(head as usize), |entry| {
                found.get(entry[1] as usize)
            });
            self.reconcile(bodies, index, entries.map(|entry| entry[0]), time);
        }
        bodies.moved.clear();
        (self.found, self.found_heads) = (found, heads);
    }

    fn reconcile(
        &mut self,
        bodies: &Bodies<T>,
        index: u32,
        partners: impl Iterator<Item = u32> + Clone,
        time: T,
    ) {
        partners
            .clone()
            .for_each(|partner| self.marks[partner as usize] = true);
        let mut link = self.heads[index as usize];
        while link != NONE {
            let Link { other, next, .. } = self.links[link as usize];
            if owns(bodies, index, other) && !core::mem::take(&mut self.marks[other as usize]) {
                let event = self.part(bodies, link, time);
                self.events.push(event);
            }
            link = next;
        }
        for partner in partners {
            if core::mem::take(&mut self.marks[partner as usize]) {
                self.join(bodies, [index, partner], time);
            }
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
    let (traits, shape) = (bodies.get(index), bodies.shape(index));
    bodies.near(&bodies.search_bounds(&shape, policy), |partner| {
        if wanted(partner)
            && policy.collides(&shape, &bodies.shape(partner))
            && traits.meets(bodies.get(partner))
        {
            visit([index, partner]);
        }
    });
}

/// When both bodies of a pair moved, the lower index sees to it.
#[inline]
fn owns<T: Scalar>(bodies: &Bodies<T>, index: u32, partner: u32) -> bool {
    partner > index || !bodies.moved.contains(partner)
}
