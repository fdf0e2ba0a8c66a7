//! Objects, and the templates they are made from.

use std::rc::Rc;

use rectlide::{Obb, Vec2};

use super::tileset::{Stamp, Tilesets};
use super::{Reader, parse};
use crate::level::collector::shorten;
use crate::level::figure::Figure;
use crate::level::node::Node;
use crate::level::select::Traits;
use crate::{Result, side_files};

/// An object with what its template gives filled in.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub name: String,
    position: Vec2,
    size: [Option<f64>; 2],
    degrees: f64,
    /// None for a rectangle.
    outline: Option<Figure>,
    stamp: Option<Stamp>,
    /// Kept apart from `traits`, since an instance's class replaces its template's.
    class: Option<Traits>,
    traits: Traits,
}

impl Object {
    pub fn is_tile(&self) -> bool {
        self.stamp.is_some()
    }

    /// Each shape of the object, in the frame of its layer.
    pub fn figures(&self) -> Vec<(Figure, Traits)> {
        let turn = Obb::from_degrees(Vec2::ZERO, Vec2::ZERO, self.degrees);
        let axis = turn.map_or(Vec2::new(1.0, 0.0), |turn| turn.axis());
        let place = |figure: Figure| figure.map(|point| self.position + point.rotated(axis));
        let traits = self.traits.over(self.class.unwrap_or_default());
        let Some(stamp) = &self.stamp else {
            let size = Vec2::from(self.size.map(|side| side.unwrap_or(0.0)));
            let plain = match size == Vec2::ZERO {
                true => Figure::Other("point"),
                false => Figure::rectangle(size),
            };
            return vec![(place(self.outline.unwrap_or(plain)), traits)];
        };
        let figures = stamp.as_object(self.size);
        (figures.map(|(figure, of_tile)| (place(figure), traits.over(of_tile)))).collect()
    }
}

fn outline(node: Node) -> Result<Option<Figure>> {
    if node.get("polygon").is_some() {
        let point = |point: Node| point.point("x", "y").map(Vec2::from);
        let points = node.list("polygon")?.map(point).collect::<Result<_>>()?;
        return Ok(Some(Figure::polygon(points)));
    }
    let is_set = |name: &&str| node.get(name).is_some_and(|flag| *flag.value != false);
    let names = ["ellipse", "capsule", "point", "polyline", "text"];
    Ok(names.into_iter().find(is_set).map(Figure::Other))
}

impl Reader<'_> {
    pub(super) fn object(&mut self, node: Node, tilesets: &Tilesets) -> Result<Object> {
        let mut object = match node.get("template") {
            Some(_) => Object::clone(&*self.template(node)?),
            None => Object::default(),
        };
        if let Some(name) = node.get("name") {
            object.name = shorten(&name.as_text());
        }
        object.position = node.point("x", "y")?.into();
        object.size[0] = node.number("width")?.or(object.size[0]);
        object.size[1] = node.number("height")?.or(object.size[1]);
        object.degrees = node.number("rotation")?.unwrap_or(object.degrees);
        object.outline = outline(node)?.or(object.outline);
        if node.get("gid").is_some() {
            object.stamp = tilesets.stamp(node, node.whole("gid")?)?;
        }
        object.class = self.class(node, &["type", "class"]).or(object.class);
        object.traits = self.properties(node)?.over(object.traits);
        Ok(object)
    }

    fn template(&mut self, instance: Node) -> Result<Rc<Object>> {
        let path = side_files::resolve(instance.file, &instance.text("template"));
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let template = self.side_file(instance, "template", &path, |reader, bytes| {
            let root = Node {
                file: &path,
                value: &parse(&path, bytes, reader.out.source.options)?,
            };
            let object = root.get("object");
            let object = object.ok_or_else(|| root.error("expected a Tiled template"))?;
            let tilesets = reader.tilesets(root.get("tileset"))?;
            reader.object(object, &tilesets).map(Rc::new)
        })?;
        self.templates.insert(path, template.clone());
        Ok(template)
    }
}
