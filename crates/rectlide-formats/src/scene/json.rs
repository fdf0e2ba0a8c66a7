//! Scene files in JSON.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde_core::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::builder::Builder;
use super::columns::{Columns, FIELDS};
use super::record::{Cells, Parsed};
use crate::source::{Source, invalid_json};
use crate::table::{Column, NumberStyle, Schema};
use crate::{Error, Result, Scene};

pub(crate) fn read_document(source: &Source, keys: &HashMap<String, &RawValue>) -> Result<Scene> {
    let version = keys.get("version").map_or("1", |raw| raw.get());
    if version.trim_matches('"').parse() != Ok(1.0) {
        let error = Error::new(source.name, "this rectlide reads version 1 of scene files");
        return Err(error.in_column("version").with_value(version));
    }
    let boxes = keys.get("boxes").map_or("", |raw| raw.get());
    if !boxes.starts_with('[') {
        return Err(Error::new(source.name, "expected a list").in_column("boxes"));
    }
    let mut scene = read_list(source, boxes)?;
    scene.y_down = keys.get("y_down").is_some_and(|raw| raw.get() == "true");
    Ok(scene)
}

/// `list` is a part of the source's text.
pub(crate) fn read_list(source: &Source, list: &str) -> Result<Scene> {
    let file = source.name;
    let items: Vec<&RawValue> = serde_json::from_str(list).map_err(|e| invalid_json(file, &e))?;
    source.options.check_boxes(file, items.len())?;
    let schema = Schema::new(&FIELDS);
    let mut builder = Builder::new(file, source.options);
    let mut known: Option<(Vec<&str>, Columns)> = None;
    let (mut line, mut counted) = (1, 0);
    for item in items.iter().map(|item| item.get()) {
        let offset = item.as_ptr().addr() - source.text.as_ptr().addr();
        line += source.text[counted..offset].matches('\n').count() as u64;
        counted = offset;
        let error = |message| Error::new(file, message).at_line(line).with_value(item);
        let Members(keys, values) =
            serde_json::from_str(item).map_err(|_| error("expected an object".to_owned()))?;
        // Neighbouring objects nearly always have the same keys.
        let (_, columns) = match &mut known {
            Some(known) if known.0 == keys => known,
            other => {
                let titles = keys.iter().map(|key| serde_json::from_str(key));
                let titles = titles.collect::<Result<Vec<String>, _>>();
                let titles = titles.map_err(|_| error("expected an object".to_owned()))?;
                let header = schema.header(&titles);
                if let Some(complaint) = header.complaint() {
                    return Err(error(complaint));
                }
                let columns = Columns::new(header.columns, &titles).map_err(error)?;
                other.insert((keys, columns))
            }
        };
        let object = Object {
            file,
            line,
            values,
            quoted_numbers: NumberStyle::new(source.options.decimal),
        };
        let parsed = Parsed::new(file, columns, &object, source.options);
        builder.add(columns, &object, parsed)?;
    }
    builder.finish()
}

/// The source text of an object's keys and values, with any repeated keys kept.
#[derive(Default)]
struct Members<'a>(Vec<&'a str>, Vec<&'a str>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push(key.get());
            self.1.push(value.get());
        }
        Ok(self)
    }
}

struct Object<'a> {
    file: &'a str,
    line: u64,
    values: Vec<&'a str>,
    quoted_numbers: NumberStyle,
}

impl Cells for Object<'_> {
    fn line(&self) -> u64 {
        self.line
    }

    fn is_empty(&self, column: &Column) -> bool {
        matches!(self.values[column.index], "null" | "\"\"")
    }

    fn text(&self, column: &Column) -> Result<Cow<'_, str>> {
        let raw = self.values[column.index];
        if !raw.starts_with(['"', '[', '{']) {
            return Ok(raw.into());
        }
        match serde_json::from_str::<String>(raw) {
            Ok(text) => Ok(text.trim().to_owned().into()),
            Err(_) => Err(self.error(column, "expected a number or a string")),
        }
    }

    fn any_text(&self, column: &Column) -> Cow<'_, str> {
        (self.text(column)).unwrap_or(self.values[column.index].into())
    }

    fn number(&self, column: &Column) -> Result<f64> {
        let style = match self.values[column.index].starts_with('"') {
            true => self.quoted_numbers,
            false => NumberStyle::new(None),
        };
        let parsed = style.parse(self.text(column)?.as_bytes());
        parsed.map_err(|expected| self.error(column, "").advise(expected))
    }

    fn error(&self, column: &Column, message: &str) -> Error {
        Error::new(self.file, message)
            .at_line(self.line)
            .in_column(&column.title)
            .with_value(self.values[column.index].trim_matches('"'))
    }
}
