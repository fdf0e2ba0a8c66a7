//! Gathers a level's chosen shapes into a scene.

use std::collections::{BTreeMap, HashMap};

use rectlide::{Aabb, BodyKind, Figure, Rect, Vec2};

use super::drawing::Drawing;
use super::select::{Role, Selector};
use super::survey::SurveyedLevel;
use super::traits::Traits;
use super::{Info, Level, LevelObject};
use crate::cells::Cells;
use crate::merge::{Block, Merger};
use crate::source::Source;
use crate::{Attributes, Error, Result, Scene};

/// A name is repeated in the id of every box of its layer, so only this much of it is used.
const LONGEST_NAME: usize = 80;
/// A warning names this many of the shapes it is about.
const EXAMPLES: usize = 3;
/// This many bytes of text count as one cell.
const BYTES_PER_CELL: usize = 16;

/// What the traits of a chosen shape come to.
#[derive(Clone, Copy)]
pub(super) struct Part {
    attributes: Attributes,
    info: u32,
    may_merge: bool,
}

impl Part {
    pub fn is_solid(&self) -> bool {
        !self.attributes.sensor
    }
}

/// Something that may befall many shapes, and draws one warning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trouble {
    NeedsOutlines(&'static str),
    CannotCollide(&'static str),
    CrossesItself,
    ComesApart,
    Unread,
    ImageSize,
    MixedLayer,
    ClassDefaults,
}

impl Trouble {
    fn describe(self, error: Error, count: usize) -> Error {
        let left_out = |name| {
            format!(
                "left out {count} solid {name}{}",
                ["s", ""][usize::from(count == 1)]
            )
        };
        match self {
            Self::NeedsOutlines(name) => (error.advise("without {outlines}, "))
                .then(left_out(name))
                .then(", since only rectangles collide"),
            Self::CannotCollide(name) => error.then(left_out(name)).then(", with nothing to collide"),
            Self::CrossesItself => error.then("only the sides are solid of polygons that cross themselves"),
            Self::ComesApart => error.then("these move, but are several pieces, which can come apart"),
            Self::Unread => error.then("passed over what cannot be read, in layers that no rule chooses"),
            Self::ImageSize => error.then(
                "these tiles have their tileset's size, since their own is not given and their image \
                 is no PNG file that can be opened",
            ),
            Self::MixedLayer => error.advise(
                "tiles with no collision shape are solid all over, beside tiles that have one; if \
                 they are scenery, give {only_shapes}",
            ),
            Self::ClassDefaults => error.advise(
                "without the {project} file, the properties that it gives to these classes are unknown",
            ),
        }
    }
}

pub(super) struct Collector<'a> {
    pub source: &'a Source<'a>,
    pub selector: Selector<'a>,
    level: Level,
    places_of_infos: HashMap<Info, u32>,
    /// Tiles of the current layer: by their info, whether they are sensors, and whether they merge.
    tiles: BTreeMap<(u32, bool, bool), Merger>,
    blocks: usize,
    cells: u64,
    uses_of_id: HashMap<String, usize>,
    /// How often each befell, and the first few places.
    troubles: Vec<(Trouble, usize, Vec<String>)>,
}

pub(super) fn shorten(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a Source<'a>) -> Result<Self> {
        Ok(Self {
            source,
            selector: Selector::new(source)?,
            level: Scene::default().into(),
            places_of_infos: HashMap::new(),
            tiles: BTreeMap::new(),
            blocks: 0,
            cells: 0,
            uses_of_id: HashMap::new(),
            troubles: Vec::new(),
        })
    }

    /// Call before working on `count` more cells, shapes or vertices.
    pub fn spend(&mut self, count: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(count);
        (self.source.options).check_cells(self.source.name, self.cells)
    }

    /// The same, for text that a file can have read or copied over and over.
    pub fn spend_bytes(&mut self, count: usize) -> Result<()> {
        self.spend((count / BYTES_PER_CELL) as u64)
    }

    pub fn warn(&mut self, message: &str) {
        self.report(Error::new(self.source.name, message));
    }

    /// A warning that names options.
    pub fn advise(&mut self, words: &'static str) {
        self.report(Error::new(self.source.name, "").advise(words));
    }

    pub fn report(&mut self, error: Error) {
        let warning = error.warning(self.source.options.spelling);
        self.level.scene.warnings.push(warning);
    }

    pub fn trouble(&mut self, trouble: Trouble, place: impl FnOnce() -> String) {
        let at = self.troubles.partition_point(|it| it.0 < trouble);
        if self.troubles.get(at).is_none_or(|it| it.0 != trouble) {
            self.troubles.insert(at, (trouble, 0, Vec::new()));
        }
        let (_, count, examples) = &mut self.troubles[at];
        *count += 1;
        if examples.len() <= EXAMPLES {
            examples.extend(Some(place()).filter(|place| !examples.contains(place)));
        }
    }

    /// Whether a layer's tiles need not be looked at.
    pub fn skips(&self, layer: &Traits) -> bool {
        // With outlines, any tile may say that it is a sensor.
        self.selector.passes_over(layer) && !self.source.reads_outlines()
    }

    /// A fault in a layer that is not used does not stop the load. A limit does.
    pub fn forgive(&mut self, layer: &Traits, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if error.option().is_none() && self.selector.passes_over(layer) => {
                if self.source.reads_outlines() || self.source.describes {
                    self.trouble(Trouble::Unread, || error.to_string());
                }
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Notes a map or level, and how reading it went. A survey goes on without its file.
    pub fn area(&mut self, area: SurveyedLevel, outcome: Result<()>) -> Result<()> {
        self.level.survey.levels.push(area);
        match outcome {
            Err(error) if self.source.options.surveys && error.option().is_none() => Ok(()),
            outcome => outcome,
        }
    }

    fn info(&mut self, traits: &Traits) -> Result<Info> {
        let mut info = Info::default();
        let notes = traits.notes.as_ref();
        self.spend_bytes(notes.map_or(0, |notes| notes.complete(&mut info)))?;
        Ok(info)
    }

    /// None for a shape that is neither solid nor a sensor.
    pub fn part(&mut self, traits: &Traits) -> Result<Option<Part>> {
        let Some(role) = self.selector.role(traits) else {
            return Ok(None);
        };
        let mut part = Part {
            attributes: traits.attributes(role == Role::Sensor)?,
            info: 0,
            may_merge: self.source.options.merge,
        };
        if self.source.describes {
            let (info, infos) = (self.info(traits)?, &mut self.level.infos);
            part.info = *self.places_of_infos.entry(info).or_insert_with_key(|info| {
                infos.push(info.clone());
                infos.len() as u32 - 1
            });
            part.may_merge &= traits.merge != Some(false);
        }
        Ok(Some(part))
    }

    /// Adds a shape that stays a body of its own, and returns whether it could.
    pub fn object(&mut self, id: &str, drawing: &Drawing, part: Part) -> Result<bool> {
        if self.source.describes && !drawing.form.can_collide() {
            return Ok(false);
        }
        let figures = self.figures(drawing, part, &|| id.to_owned())?;
        self.push(id, &figures, part, None)?;
        Ok(!figures.is_empty())
    }

    /// Lists an object that is no body.
    pub fn list(
        &mut self,
        id: String,
        traits: &Traits,
        position: Vec2,
        drawing: Drawing,
    ) -> Result<()> {
        let object = LevelObject {
            info: self.info(traits)?,
            position,
            shape: (drawing.enclosure()).map_err(|error| self.refusal(&id, error))?,
            points: drawing.points,
            id,
        };
        self.level.objects.push(object);
        Ok(())
    }

    /// Adds a shape that may merge with its neighbours.
    pub fn tile(&mut self, layer: &str, at: [f64; 2], drawing: &Drawing, part: Part) -> Result<()> {
        let Attributes {
            kind,
            sensor,
            one_way,
            ..
        } = part.attributes;
        if let (Some(Ok(Rect::Aligned(aabb))), BodyKind::Static) = (drawing.to_box(), kind) {
            let alike = self.tiles.entry((part.info, sensor, part.may_merge));
            let alike = alike.or_insert_with(|| Merger::new(part.may_merge));
            self.blocks -= alike.len();
            alike.push(Block {
                min: aabb.min().into(),
                max: aabb.max().into(),
                one_way,
                cells: Cells::one(at),
            });
            self.blocks += alike.len();
            return self.check_count(0);
        }
        let place = || format!("{layer} at tile ({}, {})", at[0], at[1]);
        let figures = self.figures(drawing, part, &place)?;
        self.push(
            &format!("{layer}/{}_{}", at[0], at[1]),
            &figures,
            part,
            Some(Cells::one(at)),
        )
    }

    /// Merges the tiles added since the last call.
    pub fn end_layer(&mut self, layer: &str) -> Result<()> {
        let layer = self.unique(&format!("{}/", layer.trim_end_matches('/')));
        let mut number = 0;
        for ((info, is_sensor, _), alike) in std::mem::take(&mut self.tiles) {
            for block in alike.finish() {
                let aabb = Aabb::new(block.min, block.max);
                let aabb = aabb.map_err(|error| Error::new(self.source.name, error))?;
                number += 1;
                let id = format!("{}/{number}", layer.trim_end_matches('/'));
                let mut attributes = Attributes::wall(block.one_way);
                attributes.sensor = is_sensor;
                self.level.scene.push(&id, aabb.into(), attributes);
                self.note_origin(info, Some(block.cells));
            }
        }
        self.blocks = 0;
        Ok(())
    }

    fn refusal(&self, place: &str, error: rectlide::Error) -> Error {
        Error::new(self.source.name, format!("{place}: {error}"))
    }

    /// Empty for a shape that is left out.
    fn figures(
        &mut self,
        drawing: &Drawing,
        part: Part,
        place: &dyn Fn() -> String,
    ) -> Result<Vec<Figure>> {
        let is_moving = part.attributes.kind != BodyKind::Static;
        let left_out = match drawing.form {
            form if !form.can_collide() => Some(Trouble::CannotCollide(form.name())),
            form if !self.source.reads_outlines() => Some(Trouble::NeedsOutlines(form.name())),
            _ => None,
        };
        let mut figures = match (drawing.to_box(), left_out) {
            (Some(shape), _) => shape.map(|shape| vec![shape.into()]),
            (None, Some(trouble)) => {
                self.trouble(trouble, place);
                return Ok(Vec::new());
            }
            (None, None) => drawing.figures(is_moving),
        };
        if let Err(rectlide::Error::SelfCrossing { .. }) = figures {
            self.trouble(Trouble::CrossesItself, place);
            figures = drawing.boundary();
        }
        let figures = figures.map_err(|error| self.refusal(&place(), error))?;
        if figures.len() > 1 && is_moving && part.attributes.kind != BodyKind::Kinematic {
            self.trouble(Trouble::ComesApart, place);
        }
        Ok(figures)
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

    fn push(
        &mut self,
        id: &str,
        figures: &[Figure],
        part: Part,
        cells: Option<Cells>,
    ) -> Result<()> {
        if !figures.is_empty() {
            self.check_count(figures.len())?;
            let id = self.unique(id);
            (self.level.scene).push_figures(&id, figures, part.attributes);
            self.note_origin(part.info, cells);
        }
        Ok(())
    }

    /// Of the shapes just added.
    fn note_origin(&mut self, info: u32, cells: Option<Cells>) {
        if self.source.describes {
            (self.level.origins).resize(self.level.scene.shapes.len(), (info, cells));
        }
    }

    fn check_count(&self, more: usize) -> Result<()> {
        let count = self.level.scene.shapes.len() + self.blocks + more;
        self.source.options.check_boxes(self.source.name, count)
    }

    pub fn finish(mut self) -> Result<Level> {
        if self.source.options.surveys {
            self.level.survey.rules = self.selector.choices();
            return Ok(self.level);
        }
        for (trouble, count, mut examples) in std::mem::take(&mut self.troubles) {
            if let Some(further) = examples.get_mut(EXAMPLES) {
                "...".clone_into(further);
            }
            let error = trouble.describe(Error::new(self.source.name, ""), count);
            self.report(error.then(": ").then(examples.join(", ")));
        }
        if self.level.scene.shapes.is_empty() {
            self.advise("what {solid} selects holds no boxes");
        }
        let spelled = |rule: Error| rule.warning(self.source.options.spelling);
        let unused_rules = self.selector.finish()?.into_iter().map(spelled);
        self.level.scene.warnings.extend(unused_rules);
        self.level.scene.y_down = true;
        Ok(self.level)
    }
}
