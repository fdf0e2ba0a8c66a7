//! Levels made in Tiled and LDtk.

mod collector;
mod drawing;
pub(crate) mod ldtk;
mod node;
mod select;
mod survey;
pub(crate) mod tiled;
mod traits;

use rectlide::{Rect, Vec2};
use serde_json::{Map, Value};

use self::survey::Survey;
use crate::{Cells, Scene};

/// A level's bodies, what the editor says of each, and the objects that are not bodies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The solids and the sensors.
    pub scene: Scene,
    /// The objects and entities that are neither, such as spawn points and paths.
    pub objects: Vec<LevelObject>,
    #[doc(hidden)]
    pub survey: Survey,
    /// Tiles that are alike share one. The first is empty.
    infos: Vec<Info>,
    /// For each shape of the scene, a place in `infos`, and its cells.
    origins: Vec<(u32, Option<Cells>)>,
}

impl Level {
    /// What the editor says of `scene.shapes[index]`. A file that is no level says nothing.
    pub fn info(&self, index: usize) -> &Info {
        &self.infos[self.info_place(index)]
    }

    /// The cells of its layer whose tiles make up `scene.shapes[index]`. An object has none.
    pub fn cells(&self, index: usize) -> Option<Cells> {
        self.origins.get(index)?.1
    }

    /// Every different [`info`](Self::info), for bindings that convert each once.
    #[doc(hidden)]
    pub fn infos(&self) -> &[Info] {
        &self.infos
    }

    #[doc(hidden)]
    pub fn info_place(&self, index: usize) -> usize {
        self.origins.get(index).map_or(0, |it| it.0 as usize)
    }
}

impl From<Scene> for Level {
    fn from(scene: Scene) -> Self {
        Self {
            scene,
            objects: Vec::new(),
            survey: Survey::default(),
            infos: vec![Info::default()],
            origins: Vec::new(),
        }
    }
}

/// What the editor says of a tile or an object. A text that it does not give is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Info {
    /// The LDtk level, or the map of a Tiled world.
    pub level: String,
    /// The name of its layer.
    pub layer: String,
    /// The nearest class. In LDtk, the name of the entity or grid value, or a tile's first tag.
    pub class: String,
    /// The name of a Tiled object or collision shape.
    pub name: String,
    /// What other objects refer to it by: Tiled's `id` or LDtk's `iid`.
    pub uid: String,
    /// The tags of an LDtk entity or tile.
    pub tags: Vec<String>,
    /// Its custom properties or fields, and those that it inherits, as a JSON object.
    pub properties: Value,
    /// The name of its tileset.
    pub tileset: String,
    /// Its id in that tileset.
    pub tile: Option<u32>,
    /// Its value in an IntGrid layer.
    pub intgrid: Option<u32>,
}

impl Default for Info {
    fn default() -> Self {
        Self {
            level: String::new(),
            layer: String::new(),
            class: String::new(),
            name: String::new(),
            uid: String::new(),
            tags: Vec::new(),
            properties: Map::new().into(),
            tileset: String::new(),
            tile: None,
            intgrid: None,
        }
    }
}

/// An object or entity that is not a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelObject {
    /// The id that it would have as a body.
    pub id: String,
    /// Its layer, class, name and properties.
    pub info: Info,
    /// The point that the editor places it by.
    pub position: Vec2,
    /// Its rectangle, which has no size for a point. Of a polygon or a polyline, the bounds.
    pub shape: Rect,
    /// The vertices of a polygon or a polyline.
    pub points: Vec<Vec2>,
}
