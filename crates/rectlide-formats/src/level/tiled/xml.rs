//! Reads TMX, TSX and TX into the tree that Tiled's JSON has, so that one reader serves both.

use serde_json::{Map, Value, json};

use crate::Result;
use crate::level::node::LINE;
use crate::xml::{Tag, Tree, Xml};

struct Element {
    name: String,
    members: Map<String, Value>,
    text: String,
}

pub(super) fn parse(file: &str, text: &str) -> Result<Value> {
    // The file as a whole has passed its limit already.
    let mut xml = Xml::new(file, Box::new(text.as_bytes()), u64::MAX);
    let root = xml.next_tag()?;
    let root = root.ok_or_else(|| xml.error("the file ends too early"))?;
    let mut root: Element = xml.fill(root)?;
    root.members.insert("type".into(), root.name.into());
    Ok(root.members.into())
}

impl From<Tag> for Element {
    fn from(tag: Tag) -> Self {
        let mut members = Map::new();
        for (key, value) in tag.attributes {
            members.insert(key, value.into());
        }
        members.insert(LINE.into(), tag.line.into());
        Self {
            name: tag.name,
            members,
            text: String::new(),
        }
    }
}

impl Element {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.members.insert(key.to_owned(), value.into());
    }

    fn take(&mut self, key: &str) -> Value {
        self.members.get_mut(key).map_or(Value::Null, Value::take)
    }

    fn append(&mut self, key: &str, item: impl Into<Value>) {
        if let Value::Array(items) = self.members.entry(key).or_insert(json!([])) {
            items.push(item.into());
        }
    }
}

impl Tree for Element {
    fn add_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn adopt(&mut self, mut child: Self) {
        let (name, text) = (std::mem::take(&mut child.name), child.text.trim());
        let content = if name == "property" || name == "item" {
            "value"
        } else {
            "data"
        };
        if !text.is_empty() {
            child.members.entry(content).or_insert(text.into());
        }
        match (self.name.as_str(), name.as_str()) {
            ("tile", "objectgroup") | ("template", _) | (_, "tileoffset") => {
                self.set(&name, child.members);
            }
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                child.set("type", if name == "layer" { "tilelayer" } else { &name });
                self.append("layers", child.members);
            }
            ("data" | "chunk", "tile") => {
                self.append(
                    "data",
                    child.members.get_mut("gid").map_or(json!(0), Value::take),
                );
            }
            (_, "tileset" | "tile" | "object" | "chunk") => {
                self.append(&(name + "s"), child.members)
            }
            ("property" | "item", "item") => self.append("list", child.members),
            (_, "property") => self.append("items", child.members),
            (_, "properties") => self.set("properties", child.take("items")),
            ("layer", "data") => {
                for key in ["encoding", "compression", "data", "chunks"] {
                    self.set(key, child.take(key));
                }
            }
            (_, "image") => {
                self.set("image", child.take("source"));
                self.set("imagewidth", child.take("width"));
                self.set("imageheight", child.take("height"));
            }
            ("object", "polygon" | "polyline") => {
                let points = child.take("points");
                let pairs = points.as_str().unwrap_or("").split_whitespace();
                let pairs = pairs.map(|pair| pair.split_once(',').unwrap_or((pair, "")));
                let points: Value = pairs.map(|(x, y)| json!({"x": x, "y": y})).collect();
                self.set(&name, points);
            }
            ("object", "ellipse" | "point" | "capsule" | "text") => self.set(&name, true),
            _ => {}
        }
    }
}
