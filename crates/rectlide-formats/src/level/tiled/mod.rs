//! Tiled maps, as TMX or JSON.

mod data;
mod object;
mod old;
mod properties;
mod tileset;
mod world;
mod xml;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rectlide::{Aabb, Vec2};
use serde_json::Value;

use super::Level;
use super::collector::{Collector, Part, Trouble, shorten};
use super::node::{Node, parse_json};
use super::survey::SurveyedLevel;
use super::traits::Traits;
use crate::source::Source;
use crate::{ReadOptions, Result, side_files};
use object::Object;
use properties::{Class, Project};
use tileset::{Stamp, Tileset, Tilesets};
pub(crate) use world::read_world;

/// Tiled itself goes three deep: a world's map, a template, then its tileset.
const DEEPEST_REFERENCE: usize = 8;

pub(crate) fn read(source: &Source) -> Result<Level> {
    let root = Node {
        file: source.name,
        value: &parse(source.name, source.text, source.options)?,
    };
    let mut reader = Reader::new(source)?;
    reader.map(root, Vec2::ZERO, "", false)?;
    reader.out.area(area(root, Vec2::ZERO), Ok(()))?;
    reader.out.finish()
}

fn area(map: Node, origin: Vec2) -> SurveyedLevel {
    let tile_size = map.point("tilewidth", "tileheight").ok().map(Vec2::from);
    let is_finite = !matches!(&*map.text("infinite"), "1" | "true");
    let tiles = map.point("width", "height").ok().filter(|_| is_finite);
    let size = tile_size
        .zip(tiles)
        .map(|(tile, [x, y])| [tile.x * x, tile.y * y]);
    SurveyedLevel {
        bounds: size.and_then(|size| Aabb::from_corner_size(origin, size).ok()),
        tile_size,
        ..SurveyedLevel::default()
    }
}

fn parse(file: &str, text: &str, options: &ReadOptions) -> Result<Value> {
    if text.trim_start().starts_with('<') {
        return xml::parse(file, text);
    }
    let mut root = parse_json(file, text, options)?;
    old::upgrade(&mut root);
    Ok(root)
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
    tilesets: HashMap<String, Result<Rc<Tileset>>>,
    templates: HashMap<String, Result<Rc<Object>>>,
    being_read: Vec<String>,
    /// Looked for when the first class is met.
    project: Option<Rc<Project>>,
    classes: HashMap<String, Rc<Class>>,
}

struct Map {
    cell: Vec2,
    tilesets: Tilesets,
    /// What its ids start with.
    prefix: String,
}

/// A layer, with what the groups around it add.
struct Layer<'a> {
    map: &'a Map,
    node: Node<'a>,
    name: String,
    offset: Vec2,
    traits: Traits,
}

/// The tiles of one layer by their gids, each with the parts of its shapes that are chosen.
type Palette = HashMap<u32, (Stamp, Vec<Option<Part>>)>;

impl<'a> Reader<'a> {
    fn new(source: &'a Source<'a>) -> Result<Self> {
        let mut reader = Self {
            out: Collector::new(source)?,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            being_read: Vec::new(),
            project: None,
            classes: HashMap::new(),
        };
        if source.options.project.is_some() {
            reader.project()?;
        }
        Ok(reader)
    }

    /// Runs `read` on the tree of a map, tileset or template that `user` refers to.
    fn side_file<T>(
        &mut self,
        user: Node,
        role: &str,
        path: &str,
        read: impl FnOnce(&mut Self, Node) -> Result<T>,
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
        if role == "map" {
            // A world could name one large file over and over.
            self.out.spend_bytes(bytes.len())?;
        }
        let value = &parse(path, &(source.decode)(path, &bytes)?, source.options)?;
        self.being_read.push(path.to_owned());
        let result = read(self, Node { file: path, value });
        self.being_read.pop();
        result
    }

    /// Only the map of a world has a `name`.
    fn map(&mut self, root: Node, origin: Vec2, name: &str, is_one_of_several: bool) -> Result<()> {
        if !matches!(&*root.text("type"), "map" | "") || root.get("orientation").is_none() {
            return Err(root.bad("type", "expected a Tiled map"));
        }
        if root.text("orientation") != "orthogonal" {
            let why =
                "only orthogonal maps can be read, since the tiles of others are not rectangles";
            return Err(root.bad("orientation", why));
        }
        (self.out.source.options).check_cells(root.file, declared_tiles(root))?;
        let map = Map {
            cell: Vec2::new(root.size("tilewidth")?, root.size("tileheight")?),
            tilesets: self.tilesets(root.list("tilesets")?)?,
            prefix: if is_one_of_several {
                shorten(name) + "/"
            } else {
                String::new()
            },
        };
        let mut traits = Traits::default();
        (self.out.selector).note(&mut traits, |info| info.level = name.into());
        self.layers(&map, root, origin, &traits)
    }

    fn layers(&mut self, map: &Map, group: Node, offset: Vec2, outer: &Traits) -> Result<()> {
        for node in group.list("layers")? {
            let name = node.text("name");
            let mut layer = Layer {
                map,
                node,
                name: format!("{}{}", map.prefix, shorten(&name)),
                offset: offset + node.point("offsetx", "offsety")?.into(),
                traits: self.traits(node)?.over(outer),
            };
            self.out.selector.label(&mut layer.traits, "layer", &name);
            (self.out.selector).note(&mut layer.traits, |info| info.layer = name.to_string());
            let outcome = match &*node.text("type") {
                "group" => Ok(self.layers(map, node, layer.offset, &layer.traits)?),
                "tilelayer" => {
                    let outcome = self.tile_layer(&layer);
                    self.out.forgive(&layer.traits, outcome)?;
                    self.out.end_layer(&layer.name)
                }
                "objectgroup" => self.object_layer(&layer),
                "imagelayer" => {
                    if self.out.selector.role(&layer.traits).is_some() {
                        (self.out).warn(&format!("left out \"{name}\", which is an image layer"));
                    }
                    Ok(())
                }
                _ => Err(node.bad("type", "expected a type of layer")),
            };
            self.out.forgive(&layer.traits, outcome)?;
        }
        Ok(())
    }

    fn object_layer(&mut self, layer: &Layer) -> Result<()> {
        layer.node.list("objects")?.try_for_each(|node| {
            let outcome = self.add_object(layer, node);
            self.out.forgive(&layer.traits, outcome)
        })
    }

    fn tile_layer(&mut self, layer: &Layer) -> Result<()> {
        if self.out.skips(&layer.traits) {
            return Ok(());
        }
        let palette = &mut Palette::new();
        match layer.node.get("chunks") {
            Some(_) => {
                (layer.node.list("chunks")?).try_for_each(|it| self.chunk(layer, it, palette))?
            }
            None => self.chunk(layer, layer.node, palette)?,
        }
        let solids = palette
            .values()
            .filter(|it| it.1.iter().flatten().any(Part::is_solid));
        let mut are_bare = solids.map(|it| it.0.shapes()[0].1.is_bare_tile);
        let is_mixed = are_bare.clone().any(|it| it) && !are_bare.all(|it| it);
        if is_mixed && layer.traits.matched != 0 {
            (self.out).trouble(Trouble::MixedLayer, || layer.name.clone());
        }
        Ok(())
    }

    fn parts(&mut self, layer: &Layer, stamp: &Stamp, at: [f64; 2]) -> Result<Vec<Option<Part>>> {
        let outer = stamp.traits(&self.out.selector, None).over(&layer.traits);
        let mut parts = Vec::new();
        for (_, own) in stamp.shapes() {
            let traits = own.over(&outer);
            self.doubt(stamp.class(), &traits);
            parts.push(self.out.part(&traits)?);
        }
        if stamp.is_size_guessed() && parts.iter().any(Option::is_some) {
            let place = || format!("{} at tile ({}, {})", layer.name, at[0], at[1]);
            self.out.trouble(Trouble::ImageSize, place);
        }
        Ok(parts)
    }

    fn chunk(&mut self, layer: &Layer, chunk: Node, palette: &mut Palette) -> Result<()> {
        let columns = u64::from(chunk.whole("width")?);
        let count = columns * u64::from(chunk.whole("height")?);
        self.out.spend(count)?;
        let ([left, top], cell) = (chunk.point("x", "y")?, layer.map.cell);
        let gids = (0..).zip(data::gids(layer.node, chunk, count)?);
        for (index, gid) in gids.filter(|it| it.1 != 0) {
            let at = [
                left + (index % columns) as f64,
                top + (index / columns) as f64,
            ];
            let (stamp, parts) = match palette.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let Some(stamp) = layer.map.tilesets.stamp(chunk, gid)? else {
                        continue;
                    };
                    let parts = self.parts(layer, &stamp, at)?;
                    new.insert((stamp, parts))
                }
            };
            self.out.spend(parts.len() as u64 - 1)?;
            let (corner, place) = (
                Vec2::new(at[0] * cell.x, at[1] * cell.y),
                stamp.in_cell(cell),
            );
            for ((drawing, _), part) in stamp.shapes().iter().zip(parts) {
                let Some(part) = *part else { continue };
                self.out.spend(drawing.points.len() as u64)?;
                // The offset comes last, so that neighbours round their shared edge alike.
                let drawing = drawing.map(|point| place(point) + corner + layer.offset);
                self.out.tile(&layer.name, at, &drawing, part)?;
            }
        }
        Ok(())
    }
}
