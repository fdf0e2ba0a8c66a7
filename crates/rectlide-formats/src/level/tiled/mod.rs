//! Tiled maps, as TMX or JSON.

mod data;
mod object;
mod tileset;
mod xml;

use std::collections::HashMap;
use std::rc::Rc;

use rectlide::Vec2;
use serde_json::Value;

use super::collector::{Collector, shorten};
use super::node::{Node, parse_json};
use super::select::Traits;
use crate::source::Source;
use crate::{ReadOptions, Result, Scene, side_files};
use object::Object;
use tileset::{Tileset, Tilesets};

/// Tiled itself goes two deep: a template, then its tileset.
const DEEPEST_REFERENCE: usize = 8;

pub(crate) fn read(source: &Source) -> Result<Scene> {
    let root = Node {
        file: source.name,
        value: &parse(source.name, source.text, source.options)?,
    };
    if !matches!(&*root.text("type"), "map" | "") || root.get("orientation").is_none() {
        return Err(root.bad("type", "expected a Tiled map"));
    }
    if root.text("orientation") != "orthogonal" {
        let why = "only orthogonal maps can be read, since the tiles of others are not rectangles";
        return Err(root.bad("orientation", why));
    }
    (source.options).check_cells(source.name, declared_tiles(root))?;
    let mut reader = Reader {
        out: Collector::new(source)?,
        tilesets: HashMap::new(),
        templates: HashMap::new(),
        being_read: Vec::new(),
    };
    let map = Map {
        cell: Vec2::new(root.size("tilewidth")?, root.size("tileheight")?),
        tilesets: reader.tilesets(root.list("tilesets")?)?,
    };
    reader.layers(&map, root, Vec2::ZERO, Traits::default())?;
    reader.out.finish()
}

fn parse(file: &str, text: &str, options: &ReadOptions) -> Result<Value> {
    match text.trim_start().starts_with('<') {
        true => xml::parse(file, text),
        false => parse_json(file, text, options),
    }
}

/// The tiles of all layers and chunks under `node`, known before any are unpacked.
fn declared_tiles(node: Node) -> u64 {
    let side = |node: Node, key| node.whole(key).map_or(0, u64::from);
    let tiles = |node: Node| match node.get("data") {
        Some(_) => side(node, "width") * side(node, "height"),
        None => declared_tiles(node),
    };
    let lists = ["layers", "chunks"]
        .into_iter()
        .flat_map(|key| node.list(key));
    lists.flatten().map(tiles).fold(0, u64::saturating_add)
}

struct Reader<'a> {
    out: Collector<'a>,
    /// By path, so that each file is read once.
    tilesets: HashMap<String, Rc<Tileset>>,
    templates: HashMap<String, Rc<Object>>,
    being_read: Vec<String>,
}

struct Map {
    cell: Vec2,
    tilesets: Tilesets,
}

/// A layer, with what the groups around it add.
struct Layer<'a> {
    node: Node<'a>,
    name: String,
    offset: Vec2,
    traits: Traits,
}

impl Reader<'_> {
    /// Runs `read` on the text of a tileset or template that `user` refers to.
    fn side_file<T>(
        &mut self,
        user: Node,
        role: &str,
        path: &str,
        read: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<T> {
        if self.being_read.iter().any(|open| open == path) {
            return Err(user.error(format!(
                "the {role} {path} refers back to itself in a cycle"
            )));
        }
        if self.being_read.len() == DEEPEST_REFERENCE {
            let limit = DEEPEST_REFERENCE;
            return Err(user.error(format!("the {role} {path} is more than {limit} files deep")));
        }
        let source = self.out.source;
        let bytes = side_files::load(source.files, user.file, role, path, source.options)?;
        self.being_read.push(path.to_owned());
        let result = read(self, &(source.decode)(path, &bytes)?);
        self.being_read.pop();
        result
    }

    /// Tiled 1.9 saves as `class` what other versions save as `type`, hence several `keys`.
    fn class(&mut self, node: Node, keys: &[&str]) -> Option<Traits> {
        let class = keys
            .iter()
            .map(|key| node.text(key))
            .find(|it| !it.is_empty())?;
        let mut traits = Traits::default();
        self.out.selector.label(&mut traits, "class", &class);
        Some(traits)
    }

    fn properties(&mut self, node: Node) -> Result<Traits> {
        let mut traits = Traits::default();
        for property in node.list("properties")? {
            (self.out.selector).property(&mut traits, property, ["name", "value"])?;
        }
        Ok(traits)
    }

    fn traits(&mut self, node: Node, class_keys: &[&str]) -> Result<Traits> {
        let class = self.class(node, class_keys).unwrap_or_default();
        Ok(self.properties(node)?.over(class))
    }

    fn layers(&mut self, map: &Map, group: Node, offset: Vec2, outer: Traits) -> Result<()> {
        for node in group.list("layers")? {
            let name = node.text("name");
            let mut layer = Layer {
                node,
                name: shorten(&name),
                offset: offset + node.point("offsetx", "offsety")?.into(),
                traits: self.traits(node, &["class"])?.over(outer),
            };
            self.out.selector.label(&mut layer.traits, "layer", &name);
            match &*node.text("type") {
                "group" => self.layers(map, node, layer.offset, layer.traits)?,
                "tilelayer" => self.tile_layer(map, &layer)?,
                "objectgroup" => self.object_layer(map, &layer)?,
                "imagelayer" if layer.traits.is_solid() => {
                    (self.out).warn(&format!("left out \"{name}\", which is an image layer"));
                }
                "imagelayer" => {}
                _ => return Err(node.bad("type", "expected a type of layer")),
            }
        }
        Ok(())
    }

    fn object_layer(&mut self, map: &Map, layer: &Layer) -> Result<()> {
        for node in layer.node.list("objects")? {
            let object = self.object(node, &map.tilesets)?;
            let name = Some(&object.name).filter(|name| !name.is_empty());
            let id = format!(
                "{}#{}",
                name.unwrap_or(&layer.name),
                shorten(&node.text("id"))
            );
            for (figure, traits) in object.figures() {
                self.out.spend(1)?;
                let figure = figure.map(|point| point + layer.offset);
                self.out.object(&id, figure, traits.over(layer.traits))?;
            }
        }
        Ok(())
    }

    fn tile_layer(&mut self, map: &Map, layer: &Layer) -> Result<()> {
        match layer.node.get("chunks") {
            Some(_) => {
                (layer.node.list("chunks")?).try_for_each(|it| self.chunk(map, layer, it))?
            }
            None => self.chunk(map, layer, layer.node)?,
        }
        self.out.end_layer(&layer.name)
    }

    fn chunk(&mut self, map: &Map, layer: &Layer, chunk: Node) -> Result<()> {
        let columns = u64::from(chunk.whole("width")?);
        let count = columns * u64::from(chunk.whole("height")?);
        self.out.spend(count)?;
        let [left, top] = chunk.point("x", "y")?;
        for (index, gid) in (0..).zip(data::gids(layer.node, chunk, count)?) {
            let Some(stamp) = map.tilesets.stamp(chunk, gid)? else {
                continue;
            };
            let at = [
                left + (index % columns) as f64,
                top + (index / columns) as f64,
            ];
            let corner = Vec2::new(at[0] * map.cell.x, at[1] * map.cell.y);
            for (number, (figure, traits)) in stamp.in_cell(map.cell).enumerate() {
                self.out.spend(u64::from(number > 0))?;
                // The offset comes last, so that neighbours round their shared edge alike.
                let figure = figure.map(|point| point + corner + layer.offset);
                (self.out).tile(&layer.name, at, figure, traits.over(layer.traits))?;
            }
        }
        Ok(())
    }
}
