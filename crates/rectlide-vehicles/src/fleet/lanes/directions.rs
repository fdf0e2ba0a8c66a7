//! Which way each lane runs.

use std::collections::HashMap;

use rectlide::Ordered;

use super::{DIRECTIONS, Lanes};

const fn opposite(direction: usize) -> usize {
    (direction + 2) % 4
}

/// A way from a cell to its neighbour in a direction.
type Link = (usize, usize);

impl Lanes {
    /// Gives every link between two free cells one direction, so that each cell can reach every
    /// other. A link that is the only way between two parts runs both ways, and nobody waits there.
    pub(super) fn direct(&mut self, floor: &[usize]) {
        self.alternate(floor, 0);
        self.alternate(floor, 1);
        self.connect(floor);
    }

    /// Neighbouring rows, or columns, run opposite ways. So do single aisles, however far apart.
    fn alternate(&mut self, floor: &[usize], axis: usize) {
        let line = |index: usize| {
            if axis == 0 {
                index / self.columns
            } else {
                index % self.columns
            }
        };
        let is_single = |index: usize| {
            [1, 3]
                .iter()
                .all(|turn| !self.free[self.neighbour(index, (axis + turn) % 4)])
        };
        let mut aisles =
            Vec::from_iter(floor.iter().copied().filter(|&it| is_single(it)).map(line));
        aisles.order_by(Ord::cmp);
        aisles.dedup();
        let mut links = Vec::new();
        for &index in floor {
            let next = self.neighbour(index, axis);
            if self.free[next] {
                let number = match aisles.binary_search(&line(index)) {
                    Ok(rank) if is_single(index) || is_single(next) => aisles[0] + rank,
                    _ => line(index),
                };
                links.push(if number.is_multiple_of(2) {
                    (index, axis)
                } else {
                    (next, opposite(axis))
                });
            }
        }
        links.into_iter().for_each(|link| self.point(link));
    }

    fn point(&mut self, (index, direction): Link) {
        let next = self.neighbour(index, direction);
        self.exits[index] |= 1 << direction;
        self.exits[next] &= !(1 << opposite(direction));
    }

    /// Joins the circuits into one, by Robbins's method: in a depth-first search, links to a new
    /// circuit lead down and all others lead back up.
    fn connect(&mut self, floor: &[usize]) {
        let circuit = self.circuits(floor);
        let mut links = HashMap::<usize, Vec<Link>>::new();
        for (&index, direction) in floor
            .iter()
            .flat_map(|index| DIRECTIONS.map(move |it| (index, it)))
        {
            let next = self.neighbour(index, direction);
            if self.free[next] && circuit[next] != circuit[index] {
                links
                    .entry(circuit[index])
                    .or_default()
                    .push((index, direction));
            }
        }
        // They are taken from the end: first those that already lead the right way.
        (links.values_mut())
            .for_each(|own| own.order_by_key(|&(index, direction)| self.leads(index, direction)));
        let Some((_, root)) = links.iter().map(|it| (it.1.len(), *it.0)).max() else {
            return;
        };
        /// A circuit on the trail, the link that led to it, and the least depth that it leads back to.
        struct Visit(usize, Option<Link>, usize);
        let mut depths = vec![None; circuit.len()];
        depths[root] = Some(0);
        let mut trail = vec![Visit(root, None, 0)];
        while let Some(mut visit) = trail.pop() {
            let Some(link @ (index, direction)) = links.get_mut(&visit.0).and_then(Vec::pop) else {
                if let (Some(parent), Some((index, direction))) = (trail.last_mut(), visit.1) {
                    parent.2 = parent.2.min(visit.2);
                    if Some(visit.2) == depths[visit.0] {
                        let next = self.neighbour(index, direction);
                        self.exits[next] |= 1 << opposite(direction);
                        (self.may_wait[index], self.may_wait[next]) = (false, false);
                    }
                }
                continue;
            };
            let (next, depth) = (self.neighbour(index, direction), trail.len());
            let mut deeper = None;
            match depths[circuit[next]] {
                Some(other) if other < depth && visit.1 != Some((next, opposite(direction))) => {
                    self.point(link);
                    visit.2 = visit.2.min(other);
                }
                Some(_) => {}
                None => {
                    self.point(link);
                    depths[circuit[next]] = Some(depth + 1);
                    deeper = Some(Visit(circuit[next], Some(link), depth + 1));
                }
            }
            trail.extend([visit].into_iter().chain(deeper));
        }
    }

    /// Labels the cells so that those which can reach each other share a label. This is
    /// Kosaraju's method without recursion, which a large floor would overflow.
    fn circuits(&self, floor: &[usize]) -> Vec<usize> {
        let mut unseen = self.free.clone();
        let (mut finished, mut trail) = (Vec::new(), Vec::new());
        for &seed in floor {
            trail.extend(std::mem::take(&mut unseen[seed]).then_some(seed));
            while let Some(&index) = trail.last() {
                let mut onward = DIRECTIONS
                    .filter(|&d| self.leads(index, d))
                    .map(|d| self.neighbour(index, d));
                match onward.find(|&next| unseen[next]) {
                    Some(next) => {
                        unseen[next] = false;
                        trail.push(next);
                    }
                    None => finished.extend(trail.pop()),
                }
            }
        }
        let (mut unclaimed, mut labels) = (self.free.clone(), vec![0; self.free.len()]);
        let leads_here =
            |index, direction| self.leads(self.neighbour(index, direction), (direction + 2) % 4);
        for &seed in finished.iter().rev() {
            self.flood(seed, &mut unclaimed, leads_here)
                .into_iter()
                .for_each(|index| labels[index] = seed);
        }
        labels
    }
}
