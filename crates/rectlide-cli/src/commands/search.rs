//! Finds a scene's pairs, honouring its layers and the limit on their number.

use anyhow::{Result, anyhow};
use rectlide::{BodyKind, Error, Layers, Policy, Rect, pairs};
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

impl Search<'_> {
    /// The sorted pairs among `shapes`, which stand for the scene's boxes.
    pub fn run(&self, scene: &Scene, shapes: &[Rect], limit: &PairLimit) -> Result<Pairs> {
        let mut search = pairs(shapes).policy(self.policy).max_pairs(limit.max_pairs);
        if let Some(distance) = self.within {
            search = search.within(distance)?;
        }
        if let Some(filter) = self.filter {
            search = search.filter(filter);
        }
        let all_layers = (0..shapes.len()).map(|index| scene.attributes(index).layers);
        let layers: Vec<Layers>;
        if all_layers.clone().any(|layers| layers != Layers::default()) {
            layers = all_layers.collect();
            search = search.layers(&layers)?;
        }
        search.collect().map_err(|error| match error {
            Error::TooManyPairs { .. } => limit.refusal(),
            other => other.into(),
        })
    }
}
