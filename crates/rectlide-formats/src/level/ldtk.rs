//! LDtk projects, and the level files beside them.

use std::collections::{HashMap, HashSet};

use rectlide::Vec2;

use super::collector::{Collector, shorten};
use super::figure::Figure;
use super::node::{Node, parse_json};
use super::select::Traits;
use crate::source::Source;
use crate::{Result, Scene, side_files};

pub(crate) fn read(source: &Source) -> Result<Scene> {
    let project = Node {
        file: source.name,
        value: &parse_json(source.name, source.text, source.options)?,
    };
    let mut reader = Reader {
        out: Collector::new(source)?,
        classes: HashMap::new(),
    };
    if let Some(definitions) = project.get("defs") {
        reader.read_classes(definitions)?;
    }
    let levels = choose_levels(project, source.options.level.as_deref())?;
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
        reader.read_level(level, origin, &prefix)?;
    }
    reader.out.finish()
}

/// The levels to read, each with the place of its top left corner.
fn choose_levels<'a>(project: Node<'a>, wanted: Option<&str>) -> Result<Vec<(Node<'a>, Vec2)>> {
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
        None if worlds.len() > 1 => "the project has several worlds".to_owned(),
        _ => return Ok(chosen),
    };
    let error = project.error(problem).advise("; give {level} with one of ");
    Err(error.then(names.join(", ")))
}

struct Reader<'a> {
    out: Collector<'a>,
    /// By the uid of a layer and a grid value, or of a tileset and a tile.
    classes: HashMap<(u32, u32), Traits>,
}

/// One layer of one level.
struct Layer<'a> {
    node: Node<'a>,
    name: String,
    origin: Vec2,
    traits: Traits,
}

impl Reader<'_> {
    /// The names of grid values, and the enum values that tag tiles, are classes.
    fn read_classes(&mut self, definitions: Node) -> Result<()> {
        let mut label = |key: (u32, u32), class: &str| {
            let traits = self.classes.entry(key).or_default();
            self.out.selector.label(traits, "class", class);
        };
        for layer in definitions.list("layers")? {
            for value in layer.list("intGridValues")? {
                let key = (layer.whole("uid")?, value.whole("value")?);
                label(key, &value.text("identifier"));
            }
        }
        for tileset in definitions.list("tilesets")? {
            for tag in tileset.list("enumTags")? {
                let class = shorten(&tag.text("enumValueId"));
                for tile in tag.list("tileIds")?.filter_map(Node::as_whole) {
                    label((tileset.whole("uid")?, tile), &class);
                }
            }
        }
        Ok(())
    }

    fn class(&self, uid: u32, value: u32) -> Traits {
        self.classes.get(&(uid, value)).copied().unwrap_or_default()
    }

    fn read_level(&mut self, level: Node, origin: Vec2, prefix: &str) -> Result<()> {
        if level.get("layerInstances").is_some() {
            return self.read_layers(level, origin, prefix);
        }
        let source = self.out.source;
        let path = side_files::resolve(source.name, &level.text("externalRelPath"));
        let bytes = side_files::load(source.files, source.name, "level", &path, source.options)?;
        // A project could name one large file over and over.
        self.out.spend(bytes.len() as u64 / 16)?;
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
            let offset = node.point("__pxTotalOffsetX", "__pxTotalOffsetY")?;
            let mut layer = Layer {
                node,
                name: format!("{prefix}{}", shorten(&name)),
                origin: origin + offset.into(),
                traits: Traits::default(),
            };
            self.out.selector.label(&mut layer.traits, "layer", &name);
            match &*node.text("__type") {
                "IntGrid" => self.read_grid(&layer)?,
                "Entities" => self.read_entities(&layer)?,
                "Tiles" | "AutoLayer" => self.read_tiles(&layer)?,
                _ => return Err(node.bad("__type", "expected a type of layer")),
            }
            self.out.end_layer(&layer.name)?;
        }
        Ok(())
    }

    fn add_cell(&mut self, layer: &Layer, corner: Vec2, side: f64, own: Traits) -> Result<()> {
        let figure = Figure::rectangle(Vec2::new(side, side)).map(|p| p + corner + layer.origin);
        let at = [corner.x / side, corner.y / side];
        (self.out).tile(&layer.name, at, figure, own.over(layer.traits))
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
        let mut known = HashMap::new();
        for (index, cell) in (0..).zip(cells) {
            let not_whole = || node.bad("intGridCsv", "expected whole numbers");
            let value = cell.as_whole().ok_or_else(not_whole)?;
            if value != 0 {
                let traits = *known.entry(value).or_insert_with(|| {
                    let mut traits = self.class(uid, value);
                    (self.out.selector).label(&mut traits, "intgrid", &value.to_string());
                    traits
                });
                let corner = Vec2::new((index % columns) as f64, (index / columns) as f64);
                self.add_cell(layer, corner * side, side, traits)?;
            }
        }
        Ok(())
    }

    fn read_tiles(&mut self, layer: &Layer) -> Result<()> {
        let node = layer.node;
        let side = node.size("__gridSize")?;
        let mut filled = HashSet::new();
        for tile in node.list("gridTiles")?.chain(node.list("autoLayerTiles")?) {
            self.out.spend(1)?;
            let corner = tile.pair("px")?;
            let traits = self.class(node.whole("__tilesetDefUid")?, tile.whole("t")?);
            // Tiles can be stacked on one cell.
            if traits.over(layer.traits).is_solid() && filled.insert(corner.map(f64::to_bits)) {
                self.add_cell(layer, corner.into(), side, traits)?;
            }
        }
        Ok(())
    }

    fn read_entities(&mut self, layer: &Layer) -> Result<()> {
        for (index, entity) in layer.node.list("entityInstances")?.enumerate() {
            let class = entity.text("__identifier");
            let (mut traits, selector) = (Traits::default(), &mut self.out.selector);
            selector.label(&mut traits, "class", &class);
            for tag in entity.list("__tags")? {
                selector.label(&mut traits, "class", &tag.as_text());
            }
            for field in entity.list("fieldInstances")? {
                selector.property(&mut traits, field, ["__identifier", "__value"])?;
            }
            let size = Vec2::new(entity.required("width")?, entity.required("height")?);
            let [pivot_x, pivot_y] = entity.pair("__pivot")?;
            let pivot = Vec2::new(pivot_x * size.x, pivot_y * size.y);
            let corner = layer.origin + entity.pair("px")?.into() - pivot;
            let id = format!("{}/{}#{}", layer.name, shorten(&class), index + 1);
            let figure = Figure::rectangle(size).map(|point| point + corner);
            self.out.object(&id, figure, traits.over(layer.traits))?;
        }
        Ok(())
    }
}
