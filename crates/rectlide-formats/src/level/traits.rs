//! What the layers, tiles and objects of a level say about the shapes in them.

use std::rc::Rc;

use rectlide::{BodyKind, Face};
use serde_json::Value;

use super::Info;
use crate::{Attributes, Result};

#[derive(Clone, Default)]
pub(super) struct Traits {
    /// A bit for each rule that matches.
    pub matched: u64,
    /// A bit for each rule whose property is set here, and so hides an outer value.
    pub overridden: u64,
    /// A word that names no face is an error only on a solid: elsewhere it is the game's own.
    pub one_way: Option<Result<Option<Face>>>,
    pub kind: Option<BodyKind>,
    pub velocity: [Option<f64>; 2],
    pub sensor: Option<bool>,
    pub merge: Option<bool>,
    /// Whether this is a tile with no collision shape.
    pub is_bare_tile: bool,
    /// Taken only for a [`Level`](super::Level).
    pub notes: Option<Rc<Notes>>,
}

/// An [`Info`] in parts, so that a tileset's is not copied into each of its tiles.
#[derive(Clone, Default)]
pub(super) struct Notes {
    pub own: Info,
    inherited: Option<[Rc<Notes>; 2]>,
}

impl Traits {
    /// These traits, completed by those of what encloses or underlies the thing.
    pub fn over(&self, outer: &Self) -> Self {
        let notes = match (self.notes.clone(), outer.notes.clone()) {
            (Some(near), Some(far)) => Some(Rc::new(Notes {
                own: Info::default(),
                inherited: Some([near, far]),
            })),
            (near, far) => near.or(far),
        };
        Self {
            matched: self.matched | (outer.matched & !self.overridden),
            overridden: self.overridden | outer.overridden,
            one_way: self.one_way.as_ref().or(outer.one_way.as_ref()).cloned(),
            kind: self.kind.or(outer.kind),
            velocity: [0, 1].map(|axis| self.velocity[axis].or(outer.velocity[axis])),
            sensor: self.sensor.or(outer.sensor),
            merge: self.merge.or(outer.merge),
            is_bare_tile: self.is_bare_tile || outer.is_bare_tile,
            notes,
        }
    }

    pub fn attributes(&self, is_sensor: bool) -> Result<Attributes> {
        let one_way = self.one_way.clone().filter(|_| !is_sensor).transpose()?;
        let mut attributes = Attributes::wall(one_way.flatten());
        attributes.sensor = is_sensor;
        if let Some(kind) = self.kind.filter(|&kind| kind != BodyKind::Static) {
            attributes.kind = kind;
            attributes.velocity = self.velocity.map(|it| it.unwrap_or(0.0)).into();
        }
        Ok(attributes)
    }
}

/// About how many bytes a value takes.
pub(super) fn weight(value: &Value) -> usize {
    let member = |(name, value): (&String, &Value)| name.len() + weight(value);
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(members) => members.iter().map(member).sum(),
            _ => 0,
        }
}

impl Notes {
    /// Fills what `info` lacks, and returns about how many bytes that went through.
    pub fn complete(&self, info: &mut Info) -> usize {
        let own = &self.own;
        let mut bytes = weight(&own.properties);
        for (field, text) in [
            (&mut info.level, &own.level),
            (&mut info.layer, &own.layer),
            (&mut info.class, &own.class),
            (&mut info.name, &own.name),
            (&mut info.uid, &own.uid),
            (&mut info.tileset, &own.tileset),
        ] {
            if field.is_empty() {
                field.clone_from(text);
                bytes += text.len();
            }
        }
        info.tags.extend_from_slice(&own.tags);
        bytes += (own.tags.iter().map(|tag| size_of::<String>() + tag.len())).sum::<usize>();
        (info.tile, info.intgrid) = (info.tile.or(own.tile), info.intgrid.or(own.intgrid));
        if let (Value::Object(all), Value::Object(more)) = (&mut info.properties, &own.properties) {
            for (name, value) in more {
                all.entry(name).or_insert_with(|| value.clone());
            }
        }
        let inherited = self.inherited.iter().flatten();
        inherited.fold(bytes, |bytes, notes| bytes + notes.complete(info))
    }
}
