//! The `serde` form of a [`Window`].
//!
//! Version 2 is version 1 with one more field at the end, `details`. So a format without field
//! names, such as postcard, reads both.

use std::collections::BTreeMap;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::breaks::Breaks;
use super::episode::{Episode, OverlapDetail};
use super::ids::Roster;
use super::measures::{Moment, Threat};
use super::passage::Passage;
use super::window::Pair;
use super::{AuditOptions, Window};

#[derive(Serialize, Deserialize)]
#[serde(rename = "AuditOptions")]
struct Options {
    clearance: f64,
    ttc: f64,
    min_depth: f64,
    max_gap: f64,
    max_events: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Window")]
struct Stored {
    version: u32,
    options: Options,
    start: Option<f64>,
    end: Option<f64>,
    samples: u64,
    gaps: u64,
    seen: Roster,
    episodes: Vec<(Pair, Episode)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
}

const FIELDS: [&str; 9] = [
    "version", "options", "start", "end", "samples", "gaps", "seen", "episodes", "details",
];

#[derive(Default, Serialize, Deserialize)]
struct Details {
    pet: Option<f64>,
    /// The vehicles of the groups that have a name.
    groups: BTreeMap<String, Roster>,
    breaks: Breaks,
    /// One for each episode.
    episodes: Vec<EpisodeDetail>,
    passages: Vec<(String, Pair, Passage)>,
}

#[derive(Serialize, Deserialize)]
struct EpisodeDetail {
    group: String,
    moment: Option<Moment>,
    threat: Threat,
    overlaps: Vec<Option<OverlapDetail>>,
}

impl From<Window> for Stored {
    fn from(mut window: Window) -> Self {
        let detail = |(pair, episode): &mut (Pair, Episode)| EpisodeDetail {
            group: pair.group.clone(),
            moment: episode.moment.take(),
            threat: episode.threat,
            overlaps: episode
                .overlaps
                .iter_mut()
                .map(|it| it.detail.take())
                .collect(),
        };
        let with_group = |(pair, passage): (Pair, _)| (pair.group.clone(), pair, passage);
        let AuditOptions {
            clearance,
            ttc,
            min_depth,
            max_gap,
            max_events,
            pet,
        } = window.options;
        Self {
            version: window.version,
            options: Options {
                clearance,
                ttc,
                min_depth,
                max_gap,
                max_events,
            },
            start: window.start,
            end: window.end,
            samples: window.samples,
            gaps: window.breaks.gaps,
            seen: window.seen.remove("").unwrap_or_default(),
            details: (window.version > 1).then(|| Details {
                pet,
                groups: window.seen,
                breaks: window.breaks,
                episodes: window.episodes.iter_mut().map(detail).collect(),
                passages: window.passages.into_iter().map(with_group).collect(),
            }),
            episodes: window.episodes,
        }
    }
}

impl From<Stored> for Window {
    fn from(mut stored: Stored) -> Self {
        let mut details = stored.details.unwrap_or_default();
        for ((pair, episode), detail) in stored.episodes.iter_mut().zip(details.episodes) {
            (pair.group, episode.moment, episode.threat) =
                (detail.group, detail.moment, detail.threat);
            (episode.overlaps.iter_mut().zip(detail.overlaps))
                .for_each(|(it, own)| it.detail = own);
        }
        if stored.seen.iter().next().is_some() {
            details.groups.insert(String::new(), stored.seen);
        }
        let Options {
            clearance,
            ttc,
            min_depth,
            max_gap,
            max_events,
        } = stored.options;
        let in_group = |(group, pair, passage)| (Pair { group, ..pair }, passage);
        Self {
            version: stored.version,
            options: AuditOptions {
                clearance,
                ttc,
                min_depth,
                max_gap,
                max_events,
                pet: details.pet,
            },
            start: stored.start,
            end: stored.end,
            samples: stored.samples,
            breaks: Breaks {
                gaps: stored.gaps,
                ..details.breaks
            },
            seen: details.groups,
            episodes: stored.episodes,
            passages: details.passages.into_iter().map(in_group).collect(),
        }
    }
}

impl Serialize for Window {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Stored::from(self.clone()).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source
            .deserialize_struct("Window", &FIELDS, EitherVersion)
            .map(Self::from)
    }
}

struct EitherVersion;

impl<'de> Visitor<'de> for EitherVersion {
    type Value = Stored;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an audit's window")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields
                .next_element()?
                .ok_or_else(|| A::Error::custom("the window ends too early"))
        }
        let version = next(&mut fields)?;
        Ok(Stored {
            version,
            options: next(&mut fields)?,
            start: next(&mut fields)?,
            end: next(&mut fields)?,
            samples: next(&mut fields)?,
            gaps: next(&mut fields)?,
            seen: next(&mut fields)?,
            episodes: next(&mut fields)?,
            details: if version > 1 {
                next(&mut fields)?
            } else {
                None
            },
        })
    }
}
