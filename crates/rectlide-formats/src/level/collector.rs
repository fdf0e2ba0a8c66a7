//! Gathers a level's solid shapes into a scene.

use std::collections::{BTreeMap, HashMap};

use rectlide::{Aabb, BodyKind, Rect};

use super::figure::Figure;
use super::select::{Selector, Traits};
use crate::merge::{Block, Merger};
use crate::source::Source;
use crate::{Attributes, Error, Result, Scene};

/// A name is repeated in the id of every box of its layer, so only this much of it is used.
const LONGEST_NAME: usize = 80;
/// A warning names this many of the shapes it is about.
const EXAMPLES: usize = 3;

pub(super) struct Collector<'a> {
    pub source: &'a Source<'a>,
    pub selector: Selector<'a>,
    scene: Scene,
    /// Tiles of the current layer.
    tiles: Merger,
    cells: u64,
    uses_of_id: HashMap<String, usize>,
    /// By the name of the shape: how many, and the first few.
    left_out: BTreeMap<&'static str, (usize, Vec<String>)>,
}

pub(super) fn shorten(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        Ok(Self {
            source,
            selector: Selector::new(source.name, &source.options.solid)?,
            scene: Scene::default(),
            tiles: Merger::new(source.options.merge),
            cells: 0,
            uses_of_id: HashMap::new(),
            left_out: BTreeMap::new(),
        })
    }

    /// Call before working on `count` more cells or shapes.
    pub fn spend(&mut self, count: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(count);
        (self.source.options).check_cells(self.source.name, self.cells)
    }

    pub fn warn(&mut self, message: &str) {
        let file = self.source.name;
        self.scene.warnings.push(format!("{file}: {message}"));
    }

    /// A warning that names options.
    pub fn advise(&mut self, words: &'static str) {
        let error = Error::new(self.source.name, "").advise(words);
        self.scene
            .warnings
            .push(error.warning(self.source.options.spelling));
    }

    /// Adds a figure that stays a box of its own, if it is solid.
    pub fn object(&mut self, id: &str, figure: Figure, traits: Traits) -> Result<()> {
        match self.solid_box(figure, traits, || id.to_owned())? {
            Some(shape) => self.push(id, shape, traits.attributes()),
            None => Ok(()),
        }
    }

    /// Adds a figure that may merge with its neighbours, if it is solid.
    pub fn tile(
        &mut self,
        layer: &str,
        at: [f64; 2],
        figure: Figure,
        traits: Traits,
    ) -> Result<()> {
        let attributes = traits.attributes();
        let place = || format!("{layer} at tile ({}, {})", at[0], at[1]);
        match self.solid_box(figure, traits, place)? {
            Some(Rect::Aligned(aabb)) if attributes.kind == BodyKind::Static => {
                self.tiles.push(Block {
                    min: aabb.min().into(),
                    max: aabb.max().into(),
                    one_way: attributes.one_way,
                });
                self.check_count()
            }
            Some(shape) => self.push(&format!("{layer}/{}_{}", at[0], at[1]), shape, attributes),
            None => Ok(()),
        }
    }

    /// Merges the tiles added since the last call.
    pub fn end_layer(&mut self, layer: &str) -> Result<()> {
        let tiles = std::mem::replace(&mut self.tiles, Merger::new(self.source.options.merge));
        let layer = self.unique(&format!("{}/", layer.trim_end_matches('/')));
        for (index, block) in tiles.finish().iter().enumerate() {
            let aabb = Aabb::new(block.min, block.max);
            let aabb = aabb.map_err(|error| Error::new(self.source.name, error))?;
            let id = format!("{}/{}", layer.trim_end_matches('/'), index + 1);
            (self.scene).push(&id, aabb.into(), Attributes::wall(block.one_way));
        }
        Ok(())
    }

    fn solid_box(
        &mut self,
        figure: Figure,
        traits: Traits,
        place: impl Fn() -> String,
    ) -> Result<Option<Rect>> {
        if !traits.is_solid() {
            return Ok(None);
        }
        match figure.to_box() {
            Ok(Ok(shape)) => Ok(Some(shape)),
            Ok(Err(error)) => Err(Error::new(
                self.source.name,
                format!("{}: {error}", place()),
            )),
            Err(name) => {
                let (count, examples) = self.left_out.entry(name).or_default();
                *count += 1;
                examples.extend((*count <= EXAMPLES).then(place));
                Ok(None)
            }
        }
    }

    /// Layers may share a name, and one object may have several shapes. A scene file cannot
    /// tell ids apart by the spaces around them.
    fn unique(&mut self, id: &str) -> String {
        let mut unique = id.trim().to_owned();
        while let Some(uses) = self.uses_of_id.get_mut(&unique) {
            *uses += 1;
            unique = format!("{}~{uses}", unique.trim_end_matches('/'));
        }
        self.uses_of_id.insert(unique.clone(), 1);
        unique
    }

    fn push(&mut self, id: &str, shape: Rect, attributes: Attributes) -> Result<()> {
        let id = self.unique(id);
        self.scene.push(&id, shape, attributes);
        self.check_count()
    }

    fn check_count(&self) -> Result<()> {
        let count = self.scene.shapes.len() + self.tiles.len();
        self.source.options.check_boxes(self.source.name, count)
    }

    pub fn finish(mut self) -> Result<Scene> {
        for (name, (count, examples)) in std::mem::take(&mut self.left_out) {
            let plural = if count == 1 { "" } else { "s" };
            let more = if count > EXAMPLES { ", ..." } else { "" };
            self.warn(&format!(
                "left out {count} solid {name}{plural}, since only rectangles collide: {}{more}",
                examples.join(", ")
            ));
        }
        if self.scene.shapes.is_empty() {
            self.advise("what {solid} selects holds no boxes");
        }
        let unused_rules = self.selector.finish(self.source.name)?;
        let spelled = |rule: Error| rule.warning(self.source.options.spelling);
        self.scene
            .warnings
            .extend(unused_rules.into_iter().map(spelled));
        self.scene.y_down = true;
        Ok(self.scene)
    }
}
