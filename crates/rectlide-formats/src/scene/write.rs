//! A scene as a scene file.

use std::io;

use super::words::{FACES, KINDS};
use super::{Attributes, Scene, outline};
use crate::report::{Column, Format, Report, Value};
use crate::{Error, Result};

const ALWAYS: [&str; 6] = ["id", "cx", "cy", "width", "height", "angle"];

type Getter = fn(&Attributes) -> Value<'static>;

const OPTIONAL: [(&str, Getter); 12] = [
    ("kind", |it| Value::Text(KINDS.word(it.kind))),
    ("vx", |it| Value::Number(it.velocity.x)),
    ("vy", |it| Value::Number(it.velocity.y)),
    ("omega", |it| Value::Number(it.omega)),
    ("mass", |it| Value::Number(it.mass)),
    ("restitution", |it| Value::Number(it.restitution)),
    ("friction", |it| Value::Number(it.friction)),
    ("gravity_scale", |it| Value::Number(it.gravity_scale)),
    ("sensor", |it| Value::Flag(it.sensor)),
    ("layer", |it| Value::Count(it.layers.layer.into())),
    ("mask", |it| Value::Count(it.layers.mask.into())),
    ("one_way", |it| {
        (it.one_way).map_or(Value::Absent, |face| Value::Text(FACES.word(face)))
    }),
];

/// The text of a scene file called `name`: CSV or JSON, as that ends. Every body reads back with
/// no rounding. Only JSON keeps [`y_down`](Scene::y_down), and neither keeps the unit.
///
/// ```
/// use rectlide::{Aabb, Body};
/// use rectlide_formats::{Scene, write_scene};
///
/// let mut gate = Body::new(Aabb::new([0.0, 0.0], [2.0, 4.0])?);
/// gate.sensor = true;
/// let mut scene = Scene::default();
/// scene.add("gate", gate)?;
/// let text = write_scene("yard.csv", &scene)?;
/// assert_eq!(text, "id,cx,cy,width,height,angle,sensor\ngate,1,2,2,4,0,true\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the name ends otherwise, or an id would not read back: it is empty, has a space at an end,
/// holds `\u{`, or belongs to two shapes.
pub fn write_scene(name: &str, scene: &Scene) -> Result<String> {
    let format = match name.rsplit_once('.').map(|parts| parts.1) {
        Some(end) if end.eq_ignore_ascii_case("csv") => Format::Csv,
        Some(end) if end.eq_ignore_ascii_case("json") => Format::Json,
        _ => {
            return Err(Error::new(
                name,
                "expected a name that ends in .csv or .json",
            ));
        }
    };
    scene.check_ids(name)?;
    let mut bytes = Vec::new();
    let mut report = Report::new(&mut bytes, format);
    (scene.write(&mut report).and_then(|()| report.finish()))
        .map_err(|error| Error::new(name, error))?;
    String::from_utf8(bytes).map_err(|error| Error::new(name, error))
}

impl Scene {
    fn check_ids(&self, name: &str) -> Result<()> {
        let refuse = |id, message| Err(Error::new(name, message).in_column("id").with_value(id));
        if self.ids.iter().len() != self.shapes.len() {
            return Err(Error::new(name, "expected one id for each shape"));
        }
        if let Some(id) = self.ids.iter().find(|id| id.is_empty() || id.trim() != *id) {
            return refuse(id, "expected some text, with no space at its ends");
        }
        if let Some(id) = self.ids.iter().find(|id| id.contains("\\u{")) {
            return refuse(id, "it would be read as the code of a letter");
        }
        let is_first_piece = |index| self.pieces(index).start == index;
        match self.ids.first_repeat(is_first_piece) {
            Some([_, repeat]) => refuse(self.ids.get(repeat), "two shapes have this id"),
            None => Ok(()),
        }
    }

    /// Writes every shape, with each optional column that some shape needs.
    #[doc(hidden)]
    pub fn write(&self, report: &mut Report) -> io::Result<()> {
        let default = Attributes::default();
        let needed: Vec<_> = (OPTIONAL.iter())
            .filter(|(_, get)| self.attributes.iter().any(|it| get(it) != get(&default)))
            .collect();
        let names = ALWAYS.into_iter().chain(needed.iter().map(|it| it.0));
        let needs_exact =
            (0..self.shapes.len()).any(|index| self.figure(index).stored_frame().exact().is_some());
        let last = [
            ("outline", self.has_outlines()),
            ("piece", self.has_pieces()),
            ("exact", needs_exact),
        ];
        let names = names.chain(
            last.into_iter()
                .filter_map(|(name, needed)| needed.then_some(name)),
        );
        let columns: Vec<_> = names.map(Column::Plain).collect();
        if self.y_down && report.format() == Format::Json {
            report.field("y_down", Value::Flag(true))?;
        }
        report.list("boxes", &columns, self.shapes.len(), |index, row| {
            let shape = self.figure(index).stored_frame();
            row.text(self.ids.get(index));
            for number in shape.numbers() {
                row.number(number);
            }
            for (_, get) in &needed {
                row.put(get(&self.attributes(index)));
            }
            if self.has_outlines() {
                row.put(
                    outline::spell(self.outlines.get(index))
                        .as_deref()
                        .map_or(Value::Absent, Value::Text),
                );
            }
            if self.has_pieces() {
                let pieces = self.pieces(index);
                let number = Value::Count((index - pieces.start) as u64 + 1);
                row.put(if pieces.len() > 1 {
                    number
                } else {
                    Value::Absent
                });
            }
            if let Some(exact) = needs_exact.then(|| shape.exact()).flatten() {
                let numbers: Vec<_> = exact.map(|number| format!("{number:?}")).collect();
                row.text(&numbers.join(" "));
            }
        })
    }
}
