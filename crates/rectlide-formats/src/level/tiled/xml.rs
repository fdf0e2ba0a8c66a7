//! Reads TMX, TSX and TX into the tree that Tiled's JSON has, so that one reader serves both.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::{Map, Value, json};

use crate::level::node::LINE;
use crate::{Error, Result};

/// Deeper nesting is refused, since the tree is walked by recursion.
const DEEPEST: usize = 100;

struct Element {
    name: String,
    members: Map<String, Value>,
    text: String,
}

pub(super) fn parse(file: &str, text: &str) -> Result<Value> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let event = reader.read_event();
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        let passed = &text.as_bytes()[counted..position];
        line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = position;
        let error = |message: String| Error::new(file, message).at_line(line);
        let invalid = |why: quick_xml::Error| error(format!("cannot read this XML: {why}"));
        match event.map_err(invalid)? {
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(error(format!("elements nest more than {DEEPEST} deep")));
            }
            Event::Start(start) => open.push(Element::new(&start, line).map_err(invalid)?),
            Event::Text(text) => {
                if let Some(element) = open.last_mut() {
                    element.text.push_str(&text.into_inner());
                }
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.adopt(child),
                (Some(mut root), None) => {
                    root.members.insert("type".into(), root.name.into());
                    return Ok(root.members.into());
                }
                (None, _) => {}
            },
            Event::Eof => return Err(error("the file ends too early".into())),
            _ => {}
        }
    }
}

impl Element {
    fn new(start: &BytesStart, line: u64) -> Result<Self, quick_xml::Error> {
        let mut members = Map::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            members.insert(attribute.key.as_ref().to_owned(), value.into());
        }
        members.insert(LINE.into(), line.into());
        Ok(Self {
            name: start.name().as_ref().to_owned(),
            members,
            text: String::new(),
        })
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.members.insert(key.to_owned(), value.into());
    }

    fn take(&mut self, key: &str) -> Value {
        self.members.remove(key).unwrap_or_default()
    }

    fn append(&mut self, key: &str, item: impl Into<Value>) {
        if let Value::Array(items) = self.members.entry(key).or_insert(json!([])) {
            items.push(item.into());
        }
    }

    fn adopt(&mut self, mut child: Self) {
        let (name, text) = (std::mem::take(&mut child.name), child.text.trim());
        let content = if name == "property" { "value" } else { "data" };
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
                self.append("data", child.members.remove("gid").unwrap_or(json!(0)));
            }
            (_, "tileset" | "tile" | "object" | "chunk") => {
                self.append(&(name + "s"), child.members)
            }
            (_, "property") => self.append("items", child.members),
            (_, "properties") => self.set("properties", child.take("items")),
            ("layer", "data") => {
                for key in ["encoding", "compression", "data", "chunks"] {
                    self.set(key, child.take(key));
                }
            }
            (_, "image") => {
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
