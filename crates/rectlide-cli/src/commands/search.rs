//! Finds a scene's pairs, honouring its layers and the limit on their number.

use anyhow::Result;
use rectlide::{BodyKind, Convex, Error, Layers, Ordered, Policy, pairs};
use rectlide_args::policy::PairLimit;
use rectlide_formats::Scene;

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

/// Sorts pairs of pieces by their whole shapes, and gives the run for each pair of those.
pub fn by_whole_shapes<'a>(scene: &Scene, pairs: &'a mut [[u32; 2]]) -> Vec<&'a [[u32; 2]]> {
    let wholes = |pair: &[u32; 2]| pair.map(|index| scene.pieces(index as usize).start);
    pairs.order_by_key(wholes);
    pairs.chunk_by(|a, b| wholes(a) == wholes(b)).collect()
}

/// The pair of a run whose key is least, and of equal ones the first.
pub fn least_of(run: &[[u32; 2]], key: impl Fn([usize; 2]) -> f64) -> [u32; 2] {
    let keyed = run
        .iter()
        .map(|&pair| (key(pair.map(|index| index as usize)), pair));
    keyed
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(run[0], |least| least.1)
}

impl Search<'_> {
    /// The sorted pairs among the scene's own shapes.
    pub fn run_on(&self, scene: &Scene, limit: &PairLimit) -> Result<Pairs> {
        if !scene.has_outlines() {
            return self.run(scene, &scene.shapes, limit);
        }
        let figures = Vec::from_iter((0..scene.shapes.len()).map(|index| scene.borrow(index)));
        self.run(scene, &figures, limit)
    }

    /// The sorted pairs among `shapes`, which stand for the scene's. Pieces of one shape are no pair.
    pub fn run(&self, scene: &Scene, shapes: &[impl Convex], limit: &PairLimit) -> Result<Pairs> {
        let mut search = pairs(shapes).policy(self.policy).max_pairs(limit.max_pairs);
        if let Some(distance) = self.within {
            search = search.within(distance)?;
        }
        let are_apart =
            |a, b| !scene.pieces(a).contains(&b) && self.filter.is_none_or(|keep| keep(a, b));
        if scene.has_pieces() {
            search = search.filter(&are_apart);
        } else if let Some(filter) = self.filter {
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
