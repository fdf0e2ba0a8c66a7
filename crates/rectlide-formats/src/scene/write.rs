//! A scene as a scene file.

use std::io;

use super::words::{FACES, KINDS};
use super::{Attributes, Scene, outline};
use crate::report::{Column, Format, Report, Value};

const ALWAYS: [&str; 6] = ["id", "cx", "cy", "width", "height", "angle"];

type Getter = fn(&Attributes) -> Value<'static>;

const OPTIONAL: [(&str, Getter); 11] = [
    ("kind", |it| Value::Text(KINDS.word(it.kind))),
    ("vx", |it| Value::Number(it.velocity.x)),
    ("vy", |it| Value::Number(it.velocity.y)),
    ("omega", |it| Value::Number(it.omega)),
    ("mass", |it| Value::Number(it.mass)),
    ("restitution", |it| Value::Number(it.restitution)),
    ("friction", |it| Value::Number(it.friction)),
    ("sensor", |it| Value::Flag(it.sensor)),
    ("layer", |it| Value::Count(it.layers.layer.into())),
    ("mask", |it| Value::Count(it.layers.mask.into())),
    ("one_way", |it| {
        (it.one_way).map_or(Value::Absent, |face| Value::Text(FACES.word(face)))
    }),
];

impl Scene {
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
