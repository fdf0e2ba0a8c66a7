//! Objects, and the templates they are made from.

use std::rc::Rc;

use rectlide::{Obb, Vec2};

use super::properties::Class;
use super::tileset::{Stamp, Tilesets};
use super::{Layer, Reader};
use crate::level::collector::{Trouble, shorten};
use crate::level::drawing::{Drawing, Form};
use crate::level::node::Node;
use crate::level::select::Selector;
use crate::level::traits::Traits;
use crate::{Result, side_files};

/// An object with what its template gives filled in.
#[derive(Clone, Default)]
pub(super) struct Object {
    name: String,
    position: Vec2,
    size: [Option<f64>; 2],
    degrees: f64,
    /// None for a rectangle.
    form: Option<Form>,
    /// A polygon or a polyline.
    path: Option<Rc<Drawing>>,
    pub stamp: Option<Stamp>,
    class: Option<Rc<Class>>,
    properties: Traits,
}

impl Object {
    pub fn vertices(&self) -> u64 {
        self.path.as_ref().map_or(0, |it| it.points.len() as u64)
    }

    /// Takes a point of the object to the frame of its layer.
    fn placement(&self) -> impl Fn(Vec2) -> Vec2 {
        let turn = Obb::from_degrees(Vec2::ZERO, Vec2::ZERO, self.degrees);
        let axis = turn.map_or(Vec2::new(1.0, 0.0), |turn| turn.axis());
        let of_tile = self.stamp.as_ref().map(|it| it.as_object(self.size));
        move |point| self.position + of_tile.as_ref().map_or(point, |it| it(point)).rotated(axis)
    }

    /// What the editor shows, in the frame of its layer: of a tile object, the whole tile.
    pub fn drawing(&self) -> Drawing {
        let size = Vec2::from(self.size.map(|side| side.unwrap_or(0.0)));
        let place = self.placement();
        match (&self.stamp, &self.path, self.form) {
            (Some(stamp), ..) => stamp.rectangle().map(place),
            (_, Some(path), _) => path.map(place),
            _ if size == Vec2::ZERO => Drawing::within(Form::Point, size).map(place),
            (.., form) => Drawing::within(form.unwrap_or(Form::Rectangle), size).map(place),
        }
    }

    /// Its own, over those of one of its tile's shapes, over those of the tile.
    pub fn traits(&self, selector: &Selector, shape: Option<&Traits>) -> Traits {
        let class = self.class.as_deref();
        let mut traits = self.properties.clone();
        let inherited = match &self.stamp {
            Some(stamp) => Some(&stamp.traits(selector, class)),
            None => class.map(|it| &it.defaults),
        };
        for outer in [class.map(|it| &it.label), shape, inherited]
            .into_iter()
            .flatten()
        {
            traits = traits.over(outer);
        }
        traits
    }
}

/// None for a rectangle, or for what the template says.
fn form(node: Node) -> Option<Form> {
    use Form::{Capsule, Ellipse, Point, Polygon, Polyline, Text};
    let is_set = |form: &Form| node.get(form.name()).is_some_and(|it| *it.value != false);
    [Polygon, Ellipse, Capsule, Point, Polyline, Text]
        .into_iter()
        .find(is_set)
}

impl Reader<'_> {
    pub(super) fn object(&mut self, node: Node, tilesets: &Tilesets) -> Result<Object> {
        let mut object = match node.get("template") {
            Some(_) => Object::clone(&*self.template(node)?),
            None => Object::default(),
        };
        let mut own = self.properties(node)?;
        if let Some(name) = node.get("name").map(Node::as_text) {
            object.name = shorten(&name);
            (self.out.selector).note(&mut own, |info| info.name = name.into());
        }
        object.position = node.point("x", "y")?.into();
        object.size[0] = node.number("width")?.or(object.size[0]);
        object.size[1] = node.number("height")?.or(object.size[1]);
        object.degrees = node.number("rotation")?.unwrap_or(object.degrees);
        if let Some(form) = form(node) {
            (object.form, object.path) = (Some(form), self.path(node, form)?);
        }
        if node.get("gid").is_some() {
            object.stamp = tilesets.stamp(node, node.whole("gid")?)?;
        }
        object.class = self.class(node, &["type", "class"])?.or(object.class);
        object.properties = own.over(&object.properties);
        Ok(object)
    }

    /// Its points are kept only if they can be of use.
    fn path(&self, node: Node, form: Form) -> Result<Option<Rc<Drawing>>> {
        let keeps_points = self.out.source.reads_outlines() || self.out.source.describes;
        if form != Form::Polygon && !(form == Form::Polyline && keeps_points) {
            return Ok((form == Form::Polyline).then(|| Drawing::through(form, Vec::new()).into()));
        }
        let point = |point: Node| point.point("x", "y").map(Vec2::from);
        let points = node.list(form.name())?.map(point).collect::<Result<_>>()?;
        let mut path = Drawing::through(form, points);
        if !keeps_points {
            path.points = Vec::new();
        }
        Ok(Some(path.into()))
    }

    fn template(&mut self, instance: Node) -> Result<Rc<Object>> {
        let path = side_files::resolve(instance.file, &instance.text("template"));
        if let Some(template) = self.templates.get(&path) {
            return template.clone();
        }
        let template = self.side_file(instance, "template", &path, |reader, root| {
            let object = root.get("object");
            let object = object.ok_or_else(|| root.error("expected a Tiled template"))?;
            let tilesets = reader.tilesets(root.get("tileset"))?;
            reader.object(object, &tilesets).map(Rc::new)
        });
        self.templates.insert(path, template.clone());
        template
    }

    /// Adds an object of a layer as its bodies, or else lists it.
    pub(super) fn add_object(&mut self, layer: &Layer, node: Node) -> Result<()> {
        let object = self.object(node, &layer.map.tilesets)?;
        let id = match object.name.as_str() {
            "" => format!("{}#{}", layer.name, shorten(&node.text("id"))),
            name => format!("{}{name}#{}", layer.map.prefix, shorten(&node.text("id"))),
        };
        let mut outer = layer.traits.clone();
        (self.out.selector).note(&mut outer, |info| info.uid = node.text("id").into());
        self.out.spend(object.vertices())?;
        let whole = object.drawing().map(|point| point + layer.offset);
        let of_tile = object.stamp.as_ref().map(Stamp::shapes);
        let (place, mut is_body) = (object.placement(), false);
        for number in 0..of_tile.map_or(1, <[_]>::len) {
            let shape = of_tile.map(|shapes| &shapes[number]);
            let traits = object.traits(&self.out.selector, shape.map(|it| &it.1));
            let traits = traits.over(&outer);
            self.out.spend(1)?;
            let class = object.stamp.as_ref().and_then(Stamp::class);
            self.doubt(object.class.as_deref().or(class), &traits);
            let Some(part) = self.out.part(&traits)? else {
                continue;
            };
            let placed = shape.map(|it| it.0.map(|point| place(point) + layer.offset));
            (self.out).spend(placed.as_ref().map_or(0, |it| it.points.len() as u64))?;
            is_body |= (self.out).object(&id, placed.as_ref().unwrap_or(&whole), part)?;
            // An object's own size says where a bare tile ends.
            let is_sized =
                traits.is_bare_tile && object.size.iter().all(|it| it.is_some_and(|it| it != 0.0));
            if object.stamp.as_ref().is_some_and(Stamp::is_size_guessed) && !is_sized {
                self.out.trouble(Trouble::ImageSize, || id.clone());
            }
        }
        if is_body || !self.out.source.describes {
            return Ok(());
        }
        let traits = object.traits(&self.out.selector, None).over(&outer);
        (self.out).list(id, &traits, object.position + layer.offset, whole)
    }
}
