//! Tilesets, and where a placed tile's shapes end up.

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use rectlide::{Ordered, Vec2};

use super::Reader;
use super::properties::Class;
use crate::level::drawing::Drawing;
use crate::level::node::Node;
use crate::level::select::Selector;
use crate::level::traits::Traits;
use crate::{Result, side_files};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// The fourth flag turns hexagons, and may be left over in any map.
const TILE_BITS: u32 = (1 << 28) - 1;

struct Tile {
    size: Vec2,
    /// Whether its size is only its tileset's, for want of its image's.
    is_size_guessed: bool,
    /// Its collision shapes or, without any, all of it; from its top left corner.
    shapes: Vec<(Drawing, Traits)>,
    properties: Traits,
    class: Option<Rc<Class>>,
}

impl Tile {
    fn whole(size: Vec2) -> Self {
        let bare = Traits {
            is_bare_tile: true,
            ..Traits::default()
        };
        Self {
            size,
            is_size_guessed: false,
            shapes: vec![(Drawing::rectangle(size), bare)],
            properties: Traits::default(),
            class: None,
        }
    }
}

pub(super) struct Tileset {
    described: HashMap<u32, Tile>,
    plain: Tile,
    traits: Traits,
    offset: Vec2,
    /// The point of a tile object that is at its position, in parts of its size.
    alignment: Vec2,
    fills_the_cell: bool,
    keeps_aspect: bool,
}

/// The tilesets of a map or template, by their first gid in rising order. One that cannot be read
/// is an error only once a tile of it is needed.
#[derive(Default)]
pub(super) struct Tilesets(Vec<(u32, Result<Rc<Tileset>>)>);

impl Tilesets {
    /// None for an empty cell.
    pub fn stamp(&self, user: Node, gid: u32) -> Result<Option<Stamp>> {
        let number = gid & TILE_BITS;
        if number == 0 {
            return Ok(None);
        }
        let before = self.0.partition_point(|entry| entry.0 <= number);
        let (first, tileset) = (self.0[..before].last())
            .ok_or_else(|| user.error(format!("no tileset has tile {number}")))?;
        Ok(Some(Stamp {
            tileset: tileset.clone()?,
            id: number - first,
            gid,
        }))
    }
}

/// A tile with its flips.
#[derive(Clone)]
pub(super) struct Stamp {
    tileset: Rc<Tileset>,
    id: u32,
    gid: u32,
}

fn times(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x * b.x, a.y * b.y)
}

impl Stamp {
    fn tile(&self) -> &Tile {
        (self.tileset.described.get(&self.id)).unwrap_or(&self.tileset.plain)
    }

    /// From the tile's top left corner, each with the traits that it has of its own.
    pub fn shapes(&self) -> &[(Drawing, Traits)] {
        &self.tile().shapes
    }

    /// All of the tile.
    pub fn rectangle(&self) -> Drawing {
        Drawing::rectangle(self.tile().size)
    }

    pub fn is_size_guessed(&self) -> bool {
        self.tile().is_size_guessed
    }

    pub fn class(&self) -> Option<&Class> {
        self.tile().class.as_deref()
    }

    /// What the tile and its tileset say. A tile object's own `class` replaces the tile's.
    pub fn traits(&self, selector: &Selector, class: Option<&Class>) -> Traits {
        let mut traits = self.tile().properties.clone();
        if let Some(class) = class.or(self.class()) {
            traits = traits.over(&class.label).over(&class.defaults);
        }
        traits = traits.over(&self.tileset.traits);
        selector.note(&mut traits, |info| info.tile = Some(self.id));
        traits
    }

    /// Places the tile's points from the top left corner of a cell. A larger tile grows up and to
    /// the right.
    pub fn in_cell(&self, cell: Vec2) -> impl Fn(Vec2) -> Vec2 {
        let size = match self.tileset.fills_the_cell {
            true => cell,
            false => self.tile().size,
        };
        self.drawn(size, Vec2::new(0.0, cell.y))
    }

    /// The same from the position of a tile object, before its rotation.
    pub fn as_object(&self, size: [Option<f64>; 2]) -> impl Fn(Vec2) -> Vec2 {
        let own = self.tile().size;
        let [width, height] = size.map(|side| side.filter(|&side| side != 0.0));
        let size = Vec2::new(width.unwrap_or(own.x), height.unwrap_or(own.y));
        let bottom_left = Vec2::new(0.0, size.y) - times(self.tileset.alignment, size);
        self.drawn(size, bottom_left)
    }

    fn drawn(&self, size: Vec2, bottom_left: Vec2) -> impl Fn(Vec2) -> Vec2 {
        let (tile, gid) = (self.tile(), self.gid);
        let mut scale = Vec2::new(size.x / tile.size.x, size.y / tile.size.y);
        let mut shown = size;
        if self.tileset.keeps_aspect {
            scale = Vec2::new(1.0, 1.0) * scale.x.min(scale.y);
            shown = times(tile.size, scale);
        }
        let offset = times(self.tileset.offset, scale);
        move |point: Vec2| {
            // Dividing first keeps the tile's own edges exact.
            let part = Vec2::new(point.x / tile.size.x, point.y / tile.size.y);
            let scaled = if shown == tile.size {
                point
            } else {
                times(part, shown)
            };
            let (mut point, mut size) = (scaled + (size - shown) * 0.5, size);
            if gid & FLIP_DIAGONAL != 0 {
                (point, size) = (Vec2::new(point.y, point.x), Vec2::new(size.y, size.x));
            }
            if gid & FLIP_X != 0 {
                point.x = size.x - point.x;
            }
            if gid & FLIP_Y != 0 {
                point.y = size.y - point.y;
            }
            point + Vec2::new(0.0, -size.y) + bottom_left + offset
        }
    }
}

fn alignment(tileset: Node) -> Result<Vec2> {
    Ok(Vec2::from(match &*tileset.text("objectalignment") {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "" | "unspecified" | "bottomleft" => [0.0, 1.0],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => return Err(tileset.bad("objectalignment", "expected a side or a corner")),
    }))
}

impl Reader<'_> {
    pub(super) fn tilesets<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'n>>,
    ) -> Result<Tilesets> {
        let mut all = Vec::new();
        for node in nodes {
            let tileset = match node.get("source") {
                // Built into the editor, for automapping rules.
                Some(source) if source.as_text().starts_with(":/") => continue,
                Some(_) => self.external_tileset(node),
                None => self.tileset(node),
            };
            all.push((node.whole("firstgid")?, tileset));
        }
        all.order_by_key(|entry| entry.0);
        Ok(Tilesets(all))
    }

    fn external_tileset(&mut self, user: Node) -> Result<Rc<Tileset>> {
        let path = side_files::resolve(user.file, &user.text("source"));
        if let Some(tileset) = self.tilesets.get(&path) {
            return tileset.clone();
        }
        let tileset = self.side_file(user, "tileset", &path, Self::tileset);
        self.tilesets.insert(path, tileset.clone());
        tileset
    }

    fn tileset(&mut self, node: Node) -> Result<Rc<Tileset>> {
        let size = Vec2::new(node.size("tilewidth")?, node.size("tileheight")?);
        let mut traits = self.traits(node)?;
        (self.out.selector).note(&mut traits, |info| info.tileset = node.text("name").into());
        let mut described = HashMap::new();
        for tile in node.list("tiles")? {
            described.insert(tile.whole("id")?, self.tile(tile, size)?);
        }
        let offset = node.get("tileoffset").map(|it| it.point("x", "y"));
        Ok(Rc::new(Tileset {
            described,
            plain: Tile::whole(size),
            traits,
            offset: offset.transpose()?.unwrap_or_default().into(),
            alignment: alignment(node)?,
            fills_the_cell: node.text("tilerendersize") == "grid",
            keeps_aspect: node.text("fillmode") == "preserve-aspect-fit",
        }))
    }

    /// Of the image that a tile has to itself, if that is a PNG file.
    fn image_size(&self, tile: Node) -> Option<[f64; 2]> {
        // A survey asks only for the files that a level cannot do without.
        let image = tile
            .get("image")
            .filter(|_| !self.out.source.options.surveys)?;
        let path = side_files::resolve(tile.file, &image.as_text());
        let mut head = [[0; 4]; 6];
        let mut file = self.out.source.files.open(&path).ok()?;
        file.read_exact(head.as_flattened_mut()).ok()?;
        let [signature, _, _, chunk, width, height] = head;
        let size = [width, height].map(|side| f64::from(u32::from_be_bytes(side)));
        (&signature == b"\x89PNG" && &chunk == b"IHDR" && !size.contains(&0.0)).then_some(size)
    }

    fn tile(&mut self, node: Node, usual_size: Vec2) -> Result<Tile> {
        // A tile may be a part of an image of its own.
        let side = |keys: [&str; 2]| -> Result<Option<f64>> {
            let given = node.number(keys[0])?.or(node.number(keys[1])?);
            Ok(given.filter(|&side| side > 0.0))
        };
        let given = [
            side(["width", "imagewidth"])?,
            side(["height", "imageheight"])?,
        ];
        let needs_image = given.contains(&None) && node.get("image").is_some();
        let of_image = needs_image.then(|| self.image_size(node)).flatten();
        let otherwise = of_image.unwrap_or(usual_size.into());
        let mut tile = Tile::whole([0, 1].map(|k| given[k].unwrap_or(otherwise[k])).into());
        tile.is_size_guessed = needs_image && of_image.is_none();
        tile.properties = self.properties(node)?;
        tile.class = self.class(node, &["type", "class"])?;
        let mut shapes = Vec::new();
        if let Some(group) = node.get("objectgroup") {
            for shape in group.list("objects")? {
                let object = self.object(shape, &Tilesets::default())?;
                if object.stamp.is_some() {
                    return Err(shape.error("a tile's collision shape cannot be a tile"));
                }
                self.out.spend(object.vertices())?;
                shapes.push((object.drawing(), object.traits(&self.out.selector, None)));
            }
        }
        if !shapes.is_empty() {
            tile.shapes = shapes;
        }
        Ok(tile)
    }
}
