//! The JSON of Tiled before 1.2, which has objects where there are now lists.

use serde_json::{Map, Value, json};

/// Rewrites a map, tileset or template in today's form.
pub(super) fn upgrade(node: &mut Value) {
    let Some(members) = node.as_object_mut() else {
        return;
    };
    if let Some(Value::Object(properties)) = members.get_mut("properties") {
        let entries = std::mem::take(properties).into_iter();
        members["properties"] =
            (entries.map(|(name, value)| json!({"name": name, "value": value}))).collect();
    }
    upgrade_tiles(members);
    for key in [
        "layers",
        "objects",
        "tilesets",
        "tiles",
        "objectgroup",
        "object",
    ] {
        match members.get_mut(key) {
            Some(Value::Array(items)) => items.iter_mut().for_each(upgrade),
            Some(inner) => upgrade(inner),
            None => {}
        }
    }
}

/// Tiles stood under their ids, with their properties in a second object.
fn upgrade_tiles(tileset: &mut Map<String, Value>) {
    let mut take = |key| tileset.get_mut(key)?.as_object_mut().map(std::mem::take);
    let (tiles, properties) = (take("tiles"), take("tileproperties"));
    if tiles.is_none() && properties.is_none() {
        return;
    }
    let mut tiles = tiles.unwrap_or_default();
    for (id, properties) in properties.into_iter().flatten() {
        if let Value::Object(tile) = tiles.entry(id).or_insert(json!({})) {
            tile.insert("properties".into(), properties);
        }
    }
    let numbered = tiles.into_iter().map(|(id, mut tile)| {
        if let Value::Object(tile) = &mut tile {
            tile.insert("id".into(), id.into());
        }
        tile
    });
    match tileset.get_mut("tiles") {
        Some(Value::Array(listed)) => listed.extend(numbered),
        _ => drop(tileset.insert("tiles".into(), numbered.collect())),
    }
}
