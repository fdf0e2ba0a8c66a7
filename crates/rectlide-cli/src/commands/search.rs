//! Finds a scene's pairs, honouring its layers and the limit on their number.

use anyhow::{Result, anyhow};
use rayon::slice::ParallelSliceMut;
use rectlide::{BodyKind, Error, Layers, PairSearch, Policy, Shape, pairs, pairs_between};
use rectlide_formats::Scene;

#[derive(clap::Args)]
pub struct PairLimit {
    /// Refuse to find more pairs than this
    #[arg(
        long,
        value_name = "N",
        default_value_t = 20_000_000,
        help_heading = "Limits"
    )]
    pub max_pairs: usize,
}

impl PairLimit {
    pub fn refusal(&self) -> anyhow::Error {
        anyhow!(
            "more than {} pairs; raise the limit with --max-pairs",
            self.max_pairs
        )
    }
}

/// Such a pair has no impact and no contact.
pub fn both_static(scene: &Scene, pair: [usize; 2]) -> bool {
    (pair.into_iter()).all(|index| scene.attributes(index).kind == BodyKind::Static)
}

type Filter<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);
type Pairs = Vec<[u32; 2]>;

pub struct Search<'a> {
    pub policy: Policy,
    pub within: Option<f64>,
    /// Takes indices in the scene, the lower first.
    pub filter: Option<Filter<'a>>,
}

/// Each group is indexed once for every group it meets, so with more a filter is quicker.
const MOST_GROUPS: usize = 16;

/// The boxes that have one layer and mask.
struct Group {
    layers: Layers,
    members: Vec<u32>,
}

fn groups(scene: &Scene) -> Option<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for index in 0..scene.shapes.len() {
        let layers = scene.attributes(index).layers;
        match groups.iter().position(|group| group.layers == layers) {
            Some(known) => groups[known].members.push(index as u32),
            None if groups.len() == MOST_GROUPS => return None,
            None => groups.push(Group {
                layers,
                members: vec![index as u32],
            }),
        }
    }
    Some(groups)
}

impl Search<'_> {
    /// The sorted pairs among `shapes`, which stand for the scene's boxes.
    pub fn run<S: Shape<f64>>(
        &self,
        scene: &Scene,
        shapes: &[S],
        limit: &PairLimit,
    ) -> Result<Pairs> {
        let most = limit.max_pairs;
        let layers = |index| scene.attributes(index).layers;
        let meet = |a, b| layers(a).meets(layers(b)) && self.filter.is_none_or(|keep| keep(a, b));
        let found = if (0..shapes.len()).all(|index| layers(index) == Layers::default()) {
            self.collect(pairs(shapes), self.filter, most)
        } else if let Some(groups) = groups(scene) {
            self.by_group(&groups, shapes, most)
        } else {
            self.collect(pairs(shapes), Some(&meet), most)
        };
        found.map_err(|error| match error {
            Error::TooManyPairs { .. } => limit.refusal(),
            other => other.into(),
        })
    }

    /// Never compares groups that do not meet, so a crowd that ignores itself costs nothing.
    fn by_group<S: Shape<f64>>(
        &self,
        groups: &[Group],
        shapes: &[S],
        limit: usize,
    ) -> Result<Pairs, Error> {
        let gather = |group: &Group| {
            group
                .members
                .iter()
                .map(|&it| shapes[it as usize])
                .collect()
        };
        let gathered: Vec<Vec<S>> = groups.iter().map(gather).collect();
        let mut found = Vec::new();
        for (first, a) in groups.iter().enumerate() {
            for (second, b) in groups.iter().enumerate().skip(first) {
                if !a.layers.meets(b.layers) {
                    continue;
                }
                let in_scene = |i: usize, j: usize| {
                    let (i, j) = (a.members[i], b.members[j]);
                    [i.min(j), i.max(j)]
                };
                let filter = |i, j| {
                    let [i, j] = in_scene(i, j);
                    self.filter.is_none_or(|keep| keep(i as usize, j as usize))
                };
                let search = match first == second {
                    true => pairs(&gathered[first]),
                    false => pairs_between(&gathered[first], &gathered[second]),
                };
                let part = self.collect(search, Some(&filter), limit - found.len())?;
                found.extend(part.iter().map(|&[i, j]| in_scene(i as usize, j as usize)));
            }
        }
        found.par_sort_unstable();
        Ok(found)
    }

    fn collect<'a, S: Shape<f64>>(
        &self,
        search: PairSearch<'a, f64, S, S>,
        filter: Option<Filter<'a>>,
        limit: usize,
    ) -> Result<Pairs, Error> {
        let mut search = search.policy(self.policy).max_pairs(limit);
        if let Some(distance) = self.within {
            search = search.within(distance)?;
        }
        if let Some(filter) = filter {
            search = search.filter(filter);
        }
        search.collect()
    }
}
