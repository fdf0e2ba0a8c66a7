//! Tiled's worlds, which lay maps side by side.

use rectlide::Vec2;

use super::Reader;
use crate::level::Level;
use crate::level::node::{Node, parse_json};
use crate::level::survey::SurveyedLevel;
use crate::source::Source;
use crate::{Result, side_files};

/// The file's name without its folders and its ending.
fn name_of(map: Node) -> String {
    let path = map.text("fileName");
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |it| it.0).to_owned()
}

pub(crate) fn read_world(source: &Source) -> Result<Level> {
    let world = Node {
        file: source.name,
        value: &parse_json(source.name, source.text, source.options)?,
    };
    if world.list("patterns")?.len() > 0 {
        let why = "this Tiled world finds its maps by patterns, which are not read; \
                   list them under \"maps\", or open one at a time";
        return Err(world.error(why));
    }
    let wanted = source.options.level.as_deref();
    let is_wanted = |map: &Node| {
        let names = [name_of(*map), map.text("fileName").into()];
        wanted.is_none_or(|wanted| names.iter().any(|it| it.eq_ignore_ascii_case(wanted)))
    };
    let maps = Vec::from_iter(world.list("maps")?.filter(is_wanted));
    if let (Some(wanted), []) = (wanted, &maps[..]) {
        let names = Vec::from_iter(world.list("maps")?.map(name_of)).join(", ");
        let error = world.error(format!("no map is called \"{wanted}\""));
        return Err(error.advise("; give {level} with one of ").then(names));
    }
    let mut reader = Reader::new(source)?;
    for &map in &maps {
        let path = side_files::resolve(source.name, &map.text("fileName"));
        let (name, origin) = (name_of(map), Vec2::from(map.point("x", "y")?));
        let mut area = SurveyedLevel::default();
        let outcome = reader.side_file(map, "map", &path, |reader, root| {
            area = super::area(root, origin);
            reader.map(root, origin, &name, maps.len() > 1)
        });
        (area.name, area.id) = (name, map.text("fileName").into());
        reader.out.area(area, outcome)?;
    }
    reader.out.finish()
}
