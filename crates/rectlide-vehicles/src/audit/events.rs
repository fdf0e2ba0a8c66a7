//! Finds the episodes and passages of each slab.

use std::collections::HashMap;

use rectlide::Aabb;

use super::encounter::{examine, examine_all};
use super::episode::{Episode, SoFar};
use super::passage::{self, Passage};
use super::site::Site;
use super::stride::{Region, Stride};
use super::timeline::{Slab, Worker, for_each_shared};
use super::track::Track;
use crate::Error;
use crate::layout::around;

/// A vehicle of a group, and the other party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Parties {
    pub group: usize,
    pub vehicle: usize,
    pub other: Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Other {
    Vehicle(usize),
    Obstacle(usize),
}

impl Parties {
    fn new(slab: &Slab, track: &Track, other: Other) -> Self {
        Self {
            group: slab.group,
            vehicle: track.vehicle,
            other,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Events {
    pub episodes: Vec<(Parties, Episode)>,
    pub passages: Vec<(Parties, Passage)>,
    latest_episode: HashMap<Parties, usize>,
    latest_passage: HashMap<Parties, usize>,
    /// Whether an event found no room.
    is_full: bool,
}

fn too_many(slab: &Slab) -> Error {
    Error::TooManyEvents {
        limit: slab.site.options.max_events,
    }
}

fn close_pairs(slab: &Slab, regions: &[Aabb]) -> Result<Vec<[u32; 2]>, Error> {
    let search = rectlide::pairs(regions).max_pairs(slab.site.options.max_events);
    search.collect().map_err(|_| too_many(slab))
}

impl Worker for Events {
    /// Examines every two strides whose shared time starts within the slab.
    fn work(&mut self, slab: &Slab) -> Result<(), Error> {
        let (site, options) = (slab.site, &slab.site.options);
        let (mut present, mut regions) = (Vec::new(), Vec::new());
        for track in slab.tracks {
            let strides = track.strides_in(&slab.times);
            if !strides.is_empty() {
                present.push(track);
                regions.push(Region::around(
                    strides,
                    options.clearance / 2.0,
                    options.ttc,
                ));
            }
        }
        let pairs = close_pairs(slab, &regions)?;
        let mut room = options.max_events - pairs.len();
        let mut found = Vec::new();
        for pair in pairs {
            let [a, b] = slab.in_order(pair.map(|it| present[it as usize]));
            let parties = Parties::new(slab, a, Other::Vehicle(b.vehicle));
            let mut latest = None;
            let [a, b] = [a, b].map(|it| it.strides_in(&slab.times));
            for_each_shared(a, b, &slab.times, |a, b| {
                if a.may_meet(b, options) {
                    let setting = (options, self.so_far(latest));
                    examine_all(site.parts(a), site.parts(b), setting, &mut found);
                    self.record(parties, &mut latest, &mut found, site);
                }
            });
        }
        let mut near = Vec::new();
        for (track, region) in present
            .iter()
            .zip(&regions)
            .filter(|_| !site.standing.is_empty())
        {
            (site.layout).near(
                &around(region.min(), region.max(), options.clearance / 2.0),
                &mut near,
            );
            room = room.checked_sub(near.len()).ok_or_else(|| too_many(slab))?;
            let obstacle = |&piece: &usize| site.standing[piece].obstacle;
            for pieces in near.chunk_by(|p, q| obstacle(p) == obstacle(q)) {
                let parties = Parties::new(slab, track, Other::Obstacle(obstacle(&pieces[0])));
                let strides = track.strides_in(&slab.times).iter();
                let mut latest = None;
                for stride in strides.filter(|it| slab.times.contains(&it.start)) {
                    meet_obstacle(stride, pieces, (site, self.so_far(latest)), &mut found);
                    self.record(parties, &mut latest, &mut found, site);
                }
            }
        }
        if let Some(threshold) = options.pet {
            self.find_passages(slab, threshold)?;
        }
        if self.is_full {
            Err(too_many(slab))
        } else {
            Ok(())
        }
    }
}

fn meet_obstacle(
    stride: &Stride,
    pieces: &[usize],
    (site, so_far): (&Site, Option<SoFar>),
    found: &mut Vec<Episode>,
) {
    let setting = (&site.options, so_far);
    let during = |&piece: &usize| {
        let standing = &site.standing[piece];
        Some((standing, standing.stride.during(stride)))
            .filter(|it| stride.may_meet(&it.1, &site.options))
    };
    if let ([only], true) = (pieces, Site::is_box(stride)) {
        for ((standing, own), part) in during(only).iter().zip(site.parts(stride)) {
            examine([part, standing.part(own)], setting, &mut |it| {
                found.push(it)
            });
        }
        return;
    }
    let near = Vec::from_iter(pieces.iter().filter_map(during));
    let parts = near.iter().map(|(standing, own)| standing.part(own));
    examine_all(site.parts(stride), parts, setting, found);
}

impl Events {
    fn has_room(&mut self, site: &Site) -> bool {
        self.is_full |= self.episodes.len() + self.passages.len() >= site.options.max_events;
        !self.is_full
    }

    fn so_far(&self, latest: Option<usize>) -> Option<SoFar> {
        latest.map(|it| self.episodes[it].1.so_far())
    }

    /// Takes what was `found`. `latest` is the parties' last episode, once that has been looked up.
    fn record(
        &mut self,
        parties: Parties,
        latest: &mut Option<usize>,
        found: &mut Vec<Episode>,
        site: &Site,
    ) {
        for episode in found.drain(..) {
            *latest = latest.or_else(|| self.latest_episode.get(&parties).copied());
            let known = latest.map(|it| &mut self.episodes[it].1);
            if let Some(known) = known.filter(|it| it.leads_into(&episode)) {
                known.absorb(episode);
            } else if self.has_room(site) {
                *latest = Some(self.episodes.len());
                self.latest_episode.insert(parties, self.episodes.len());
                self.episodes.push((parties, episode));
            }
        }
    }

    fn find_passages(&mut self, slab: &Slab, threshold: f64) -> Result<(), Error> {
        let present = Vec::from_iter(slab.tracks.iter().filter(|it| !it.strides().is_empty()));
        let regions = Vec::from_iter(
            present
                .iter()
                .map(|it| Region::around(it.strides(), 0.0, 0.0)),
        );
        for pair in close_pairs(slab, &regions)? {
            let [a, b] = slab.in_order(pair.map(|it| present[it as usize]));
            let parties = Parties::new(slab, a, Other::Vehicle(b.vehicle));
            let mut record = |passage: Passage| {
                let latest = self
                    .latest_passage
                    .get(&parties)
                    .map(|&it| &mut self.passages[it].1);
                let meets = |it: &&mut Passage| {
                    passage.spell[0] <= it.spell[1] && it.spell[0] <= passage.spell[1]
                };
                if let Some(latest) = latest.filter(meets) {
                    latest.absorb(&passage);
                } else if self.has_room(slab.site) {
                    self.latest_passage.insert(parties, self.passages.len());
                    self.passages.push((parties, passage));
                }
            };
            passage::find(
                [a.strides(), b.strides()],
                &slab.times,
                slab.site,
                threshold,
                &mut record,
            );
        }
        Ok(())
    }
}
