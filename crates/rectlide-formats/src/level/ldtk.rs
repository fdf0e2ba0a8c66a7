//! LDtk projects, and the level files beside them.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use rectlide::{Aabb, Vec2};

use super::Level;
use super::collector::{Collector, Part, shorten};
use super::drawing::Drawing;
use super::node::{Node, parse_json};
use super::survey::SurveyedLevel;
use super::traits::Traits;
use crate::source::Source;
use crate::{ReadOptions, Result, side_files};

pub(crate) fn read(source: &Source) -> Result<Level> {
    let project = Node {
        file: source.name,
        value: &parse_json(source.name, source.text, source.options)?,
    };
    let mut reader = Reader {
        out: Collector::new(source)?,
        classes: HashMap::new(),
        definitions: HashMap::new(),
        grid: None,
    };
    if let Some(definitions) = project.get("defs") {
        reader.read_definitions(definitions)?;
    }
    if source.options.only_shapes {
        (reader.out).advise("{only_shapes} is ignored: only Tiled's tiles have collision shapes");
    }
    let levels = choose_levels(project, source.options)?;
    let depths: HashSet<_> = (levels.iter().map(|it| it.0.text("worldDepth"))).collect();
    if depths.len() > 1 {
        (reader.out)
            .advise("levels at different depths are laid together; choose one with {level}");
    }
    for &(level, origin) in &levels {
        let prefix = match levels.len() {
            1 => String::new(),
            _ => shorten(&level.text("identifier")) + "/",
        };
        let outcome = reader.read_level(level, origin, &prefix);
        let area = area(level, origin, reader.grid.take());
        reader.out.area(area, outcome)?;
    }
    reader.out.finish()
}

fn area(level: Node, origin: Vec2, grid: Option<f64>) -> SurveyedLevel {
    let (name, iid) = (level.text("identifier"), level.text("iid"));
    let size = level.point("pxWid", "pxHei").ok();
    SurveyedLevel {
        id: if iid.is_empty() { &name } else { &iid }.to_string(),
        name: name.into(),
        bounds: size.and_then(|size| Aabb::from_corner_size(origin, size).ok()),
        tile_size: grid.map(|side| Vec2::new(side, side)),
    }
}

/// The levels to read, each with the place of its top left corner.
fn choose_levels<'a>(project: Node<'a>, options: &ReadOptions) -> Result<Vec<(Node<'a>, Vec2)>> {
    let wanted = options.level.as_deref();
    let mut worlds: Vec<Node> = project.list("worlds")?.collect();
    if worlds.is_empty() {
        worlds.push(project);
    }
    let (mut chosen, mut names) = (Vec::new(), Vec::new());
    for &world in &worlds {
        let levels: Vec<Node> = match world.get("layerInstances") {
            Some(_) => vec![world],
            None => world.list("levels")?.collect(),
        };
        let layout = world.text("worldLayout");
        let mut next = Vec2::ZERO;
        for level in levels {
            let name = level.text("identifier");
            let is_wanted = |it: &str| it.eq_ignore_ascii_case(&name) || it == level.text("iid");
            if wanted.is_none_or(is_wanted) {
                // A linear layout stores -1, -1: its levels simply follow one another.
                let stored = level.point("worldX", "worldY")?;
                let follows = layout.starts_with("Linear") || stored == [-1.0; 2];
                chosen.push((level, if follows { next } else { stored.into() }));
                match &*layout {
                    "LinearVertical" => next.y += level.required("pxHei")?,
                    _ => next.x += level.required("pxWid")?,
                }
            }
            names.push(name);
        }
    }
    let problem = match wanted {
        Some(name) if chosen.is_empty() => format!("no level is called \"{name}\""),
        Some(name) if chosen.len() > 1 => format!("several levels are \"{name}\", so use an iid"),
        None if worlds.len() > 1 && !options.surveys => "the project has several worlds".to_owned(),
        _ => return Ok(chosen),
    };
    let error = project.error(problem).advise("; give {level} with one of ");
    Err(error.then(names.join(", ")))
}

struct Reader<'a> {
    out: Collector<'a>,
    /// By the uid of a layer and a grid value, or of a tileset and a tile.
    classes: HashMap<(u32, u32), Traits>,
    /// The definitions of layers and tilesets, by their uids.
    definitions: HashMap<u32, Node<'a>>,
    /// The side of the coarsest grid in the current level.
    grid: Option<f64>,
}

/// One layer of one level.
struct Layer<'a> {
    node: Node<'a>,
    name: String,
    origin: Vec2,
    traits: Traits,
}

/// The corners of a layer's squares that are bodies already, with whether each is solid.
type Filled = HashSet<([u64; 2], bool)>;

impl<'a> Reader<'a> {
    /// The names of grid values, and the enum values that tag tiles, are classes.
    fn read_definitions(&mut self, all: Node<'a>) -> Result<()> {
        let selector = &mut self.out.selector;
        for layer in all.list("layers")? {
            for value in layer.list("intGridValues")? {
                let key = (layer.whole("uid")?, value.whole("value")?);
                selector.class(
                    self.classes.entry(key).or_default(),
                    &value.text("identifier"),
                );
            }
        }
        for tileset in all.list("tilesets")? {
            for tag in tileset.list("enumTags")? {
                let class = shorten(&tag.text("enumValueId"));
                for tile in tag.list("tileIds")?.filter_map(Node::as_whole) {
                    let traits = self
                        .classes
                        .entry((tileset.whole("uid")?, tile))
                        .or_default();
                    selector.class(traits, &class);
                    selector.note(traits, |info| info.tags.push(class.clone()));
                }
            }
            for custom in tileset.list("customData").into_iter().flatten() {
                if let (Ok(uid), Ok(tile)) = (tileset.whole("uid"), custom.whole("tileId")) {
                    let traits = self.classes.entry((uid, tile)).or_default();
                    selector.note(traits, |info| {
                        info.properties["data"] = custom.text("data").into()
                    });
                }
            }
        }
        let both = all.list("layers")?.chain(all.list("tilesets")?);
        (self.definitions).extend(both.filter_map(|it| Some((it.whole("uid").ok()?, it))));
        Ok(())
    }

    fn class(&self, uid: u32, value: u32) -> Traits {
        self.classes.get(&(uid, value)).cloned().unwrap_or_default()
    }

    fn definition(&self, user: Node, key: &str) -> Option<Node<'a>> {
        self.definitions.get(&user.whole(key).ok()?).copied()
    }

    fn read_level(&mut self, level: Node, origin: Vec2, prefix: &str) -> Result<()> {
        if level.get("layerInstances").is_some() {
            return self.read_layers(level, origin, prefix);
        }
        let source = self.out.source;
        let path = side_files::resolve(source.name, &level.text("externalRelPath"));
        let bytes = side_files::load(source.files, source.name, "level", &path, source.options)?;
        // A project could name one large file over and over.
        self.out.spend_bytes(bytes.len())?;
        let level = Node {
            file: &path,
            value: &parse_json(&path, &(source.decode)(&path, &bytes)?, source.options)?,
        };
        if level.get("layerInstances").is_none() {
            return Err(level.error("expected an LDtk level, with layerInstances"));
        }
        self.read_layers(level, origin, prefix)
    }

    fn read_layers(&mut self, level: Node, origin: Vec2, prefix: &str) -> Result<()> {
        // The file lists the top layer first; in a scene the last box is on top.
        let layers: Vec<Node> = level.list("layerInstances")?.collect();
        for &node in layers.iter().rev() {
            let name = node.text("__identifier");
            self.grid = self
                .grid
                .into_iter()
                .chain(node.size("__gridSize"))
                .reduce(f64::max);
            let offset = node.point("__pxTotalOffsetX", "__pxTotalOffsetY")?;
            let mut layer = Layer {
                node,
                name: format!("{prefix}{}", shorten(&name)),
                origin: origin + offset.into(),
                traits: Traits::default(),
            };
            self.out.selector.label(&mut layer.traits, "layer", &name);
            self.out.selector.note(&mut layer.traits, |info| {
                (info.level, info.layer) = (shorten(&level.text("identifier")), name.to_string());
            });
            let outcome = match &*node.text("__type") {
                "IntGrid" => self.read_grid(&layer),
                "Entities" => self.read_entities(&layer),
                "Tiles" | "AutoLayer" => self.read_tiles(&layer, Filled::new()),
                _ => Err(node.bad("__type", "expected a type of layer")),
            };
            self.out.forgive(&layer.traits, outcome)?;
            self.out.end_layer(&layer.name)?;
        }
        Ok(())
    }

    fn add_square(
        &mut self,
        layer: &Layer,
        at: Vec2,
        corner: Vec2,
        side: f64,
        part: Part,
    ) -> Result<()> {
        let square = Drawing::rectangle(Vec2::new(side, side)).map(|p| p + corner + layer.origin);
        self.out.tile(&layer.name, at.into(), &square, part)
    }

    fn read_grid(&mut self, layer: &Layer) -> Result<()> {
        let node = layer.node;
        let (columns, side) = (u64::from(node.whole("__cWid")?), node.size("__gridSize")?);
        let count = columns * u64::from(node.whole("__cHei")?);
        self.out.spend(count)?;
        let cells = node.list("intGridCsv")?;
        if cells.len() as u64 != count {
            let (name, found) = (&layer.name, cells.len());
            return Err(node.error(format!("layer {name} has {found} cells, not {count}")));
        }
        let uid = node.whole("layerDefUid")?;
        // The tiles that rules paint on the grid count only where their own tags are chosen.
        let is_tagged = |traits| self.out.selector.role(traits).is_some();
        let tileset = node.whole("__tilesetDefUid").ok();
        let has_tiles = tileset.is_some_and(|uid| {
            let tiles = node.list("autoLayerTiles").into_iter().flatten();
            tiles
                .filter_map(|tile| self.classes.get(&(uid, tile.whole("t").ok()?)))
                .any(is_tagged)
        });
        let (mut known, mut filled) = (HashMap::new(), Filled::new());
        for (index, cell) in (0..).zip(cells) {
            let not_whole = || node.bad("intGridCsv", "expected whole numbers");
            let value = cell.as_whole().ok_or_else(not_whole)?;
            let part = match known.entry(value) {
                _ if value == 0 => continue,
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let mut traits = self.class(uid, value);
                    (self.out.selector).label(&mut traits, "intgrid", &value.to_string());
                    (self.out.selector).note(&mut traits, |info| info.intgrid = Some(value));
                    *new.insert(self.out.part(&traits.over(&layer.traits))?)
                }
            };
            if let Some(part) = part {
                let at = Vec2::new((index % columns) as f64, (index / columns) as f64);
                self.add_square(layer, at, at * side, side, part)?;
                filled.extend(has_tiles.then_some(filling(at * side, part)));
            }
        }
        if has_tiles {
            let (name, mut traits) = (layer.name.clone(), Traits::default());
            traits.notes.clone_from(&layer.traits.notes);
            self.read_tiles(
                &Layer {
                    name,
                    traits,
                    ..*layer
                },
                filled,
            )?;
        }
        Ok(())
    }

    fn read_tiles(&mut self, layer: &Layer, mut filled: Filled) -> Result<()> {
        let node = layer.node;
        let cell = node.size("__gridSize")?;
        // A tile may be larger or smaller than its cell, and is then placed by a pivot.
        let tileset = self.definition(node, "__tilesetDefUid");
        let side = tileset
            .and_then(|it| it.size("tileGridSize").ok())
            .unwrap_or(cell);
        let pivot = self
            .definition(node, "layerDefUid")
            .map(|it| it.point("tilePivotX", "tilePivotY"));
        let pivot = pivot.transpose()?.unwrap_or_default();
        let mut known = HashMap::new();
        for tile in node.list("gridTiles")?.chain(node.list("autoLayerTiles")?) {
            self.out.spend(1)?;
            let (place, id) = (Vec2::from(tile.pair("px")?), tile.whole("t")?);
            let part = match known.entry(id) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let mut traits = self.class(node.whole("__tilesetDefUid")?, id);
                    self.out.selector.note(&mut traits, |info| {
                        info.tile = Some(id);
                        info.tileset = tileset
                            .map(|it| shorten(&it.text("identifier")))
                            .unwrap_or_default();
                    });
                    *new.insert(self.out.part(&traits.over(&layer.traits))?)
                }
            };
            let flips = tile.whole("f").unwrap_or(0);
            let pivot = [0, 1].map(|k| {
                if flips >> k & 1 == 0 {
                    pivot[k]
                } else {
                    1.0 - pivot[k]
                }
            });
            let corner = place + Vec2::from(pivot) * (cell - side);
            // Tiles can be stacked on one cell.
            if let Some(part) = part.filter(|&part| filled.insert(filling(corner, part))) {
                self.add_square(layer, place / cell, corner, side, part)?;
            }
        }
        Ok(())
    }

    fn read_entities(&mut self, layer: &Layer) -> Result<()> {
        for (index, entity) in layer.node.list("entityInstances")?.enumerate() {
            let class = entity.text("__identifier");
            let (mut traits, selector) = (Traits::default(), &mut self.out.selector);
            selector.class(&mut traits, &class);
            selector.note(&mut traits, |info| info.uid = entity.text("iid").into());
            for tag in entity.list("__tags")?.map(Node::as_text) {
                selector.label(&mut traits, "class", &tag);
                selector.note(&mut traits, |info| info.tags.push(tag.into()));
            }
            for field in entity.list("fieldInstances")? {
                let name = field.text("__identifier");
                selector.property(&mut traits, field, &name, &field.value["__value"]);
            }
            let size = Vec2::new(entity.required("width")?, entity.required("height")?);
            let [pivot_x, pivot_y] = entity.pair("__pivot")?;
            let position = layer.origin + entity.pair("px")?.into();
            let corner = position - Vec2::new(pivot_x * size.x, pivot_y * size.y);
            let id = format!("{}/{}#{}", layer.name, shorten(&class), index + 1);
            let drawing = Drawing::rectangle(size).map(|point| point + corner);
            let traits = traits.over(&layer.traits);
            match self.out.part(&traits)? {
                Some(part) => drop(self.out.object(&id, &drawing, part)?),
                None if self.out.source.describes => {
                    self.out.list(id, &traits, position, drawing)?
                }
                None => {}
            }
        }
        Ok(())
    }
}

fn filling(corner: Vec2, part: Part) -> ([u64; 2], bool) {
    ([corner.x, corner.y].map(f64::to_bits), part.is_solid())
}
