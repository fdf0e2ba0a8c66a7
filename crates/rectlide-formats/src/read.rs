//! Tells the kinds of file apart, by their contents, and hands each to its reader.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{Read, Seek};
use std::path::Path;

use serde_json::value::RawValue;

use crate::level::{ldtk, tiled};
use crate::source::{Source, invalid_json};
use crate::text::Stream;
use crate::{Disk, Error, Level, ReadOptions, Result, Scene, SideFiles, layout, scene, text};

/// The bytes that tell the kind of a file.
const HEAD: usize = 4096;

/// Reads the scene, level or layout at `path`.
pub fn open_scene(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Scene> {
    open_scene_beside(path.as_ref(), &Disk, options)
}

/// As [`open_scene`], with the files that it refers to from `files`.
pub fn open_scene_beside(
    path: &Path,
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Scene> {
    open_any(path, files, options, false).map(|it| it.scene)
}

/// Reads the level at `path` with its meaning: the [`Info`](crate::Info) of each body, and the
/// objects that are not bodies.
///
/// Unlike [`open_scene`], it reads outlines by default, and merges only tiles whose `Info` is equal.
pub fn open_level(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Level> {
    open_any(path.as_ref(), &Disk, options, true)
}

fn open_any(
    path: &Path,
    files: &dyn SideFiles,
    options: &ReadOptions,
    describes: bool,
) -> Result<Level> {
    let name = path.display().to_string();
    let failed = |error| Error::new(&name, error);
    let mut file =
        File::open(path).map_err(|error| Error::new(&name, format!("cannot open it: {error}")))?;
    if let Some(metadata) = file.metadata().ok().filter(Metadata::is_file) {
        let checked = check_size(&name, &file, metadata.len(), options);
        checked.map_err(|error| error.spelled(options.spelling))?;
        file.rewind().map_err(failed)?;
    }
    read_any(&name, Box::new(file), files, options, describes)
        .map_err(|it| it.spelled(options.spelling))
}

/// A file can be read twice, so one past a limit is refused before it fills the memory.
fn check_size(name: &str, file: &File, bytes: u64, options: &ReadOptions) -> Result<()> {
    let (head, source) =
        text::peek(Box::new(file), HEAD).map_err(|error| Error::new(name, error))?;
    if !matches!(Kind::of(name, &head), Kind::Csv) {
        return options.check_bytes(name, bytes);
    }
    // Counting costs a tenth of reading, so it is left out where the first lines promise few.
    let lines = memchr::memchr2_iter(b'\n', b'\r', &head).count() as u64;
    if 2 * bytes.div_ceil(HEAD as u64) * lines > options.max_boxes as u64 {
        scene::csv::count(name, source, options)?;
    }
    Ok(())
}

/// Reads a scene (CSV, JSON), a level (Tiled, LDtk) or a layout (MovingAI, ROS).
///
/// `name` stands in messages, and files that this one refers to are looked for beside it.
pub fn read_scene(
    name: &str,
    source: impl Read + Send,
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Scene> {
    let read = read_any(name, Box::new(source), files, options, false);
    read.map(|it| it.scene)
        .map_err(|it| it.spelled(options.spelling))
}

/// As [`open_level`], from bytes and side files as [`read_scene`] takes them.
pub fn read_level(
    name: &str,
    source: impl Read + Send,
    files: &dyn SideFiles,
    options: &ReadOptions,
) -> Result<Level> {
    read_any(name, Box::new(source), files, options, true)
        .map_err(|it| it.spelled(options.spelling))
}

/// Not generic, so that the readers are compiled here once, and not in each program.
fn read_any(
    name: &str,
    source: Stream,
    files: &dyn SideFiles,
    options: &ReadOptions,
    describes: bool,
) -> Result<Level> {
    let (head, mut source) = text::peek(source, HEAD).map_err(|error| Error::new(name, error))?;
    let read = match Kind::of(name, &head) {
        Kind::Csv => {
            let scene = scene::csv::read(name, source, options)?;
            return Ok(not_a_level(scene, name, options).into());
        }
        Kind::Image => {
            let message = "this is an image; give the occupancy map's YAML file";
            return Err(Error::new(name, message));
        }
        Kind::Packed => {
            let message = "this is a compressed file or a workbook; unpack it, or save it as CSV";
            return Err(Error::new(name, message));
        }
        Kind::Json => read_json,
        Kind::Xml => read_tiled,
        Kind::MovingAi => |source: &Source| plain(source, layout::moving_ai::read(source)),
        #[cfg(feature = "layouts")]
        Kind::Ros => |source: &Source| plain(source, layout::ros::read(source)),
        #[cfg(not(feature = "layouts"))]
        Kind::Ros => {
            let message = "this is a ROS occupancy map, and the `layouts` reader was left out";
            return Err(Error::new(name, message));
        }
    };
    let bytes = options.read_whole(name, &mut source)?;
    read(&Source {
        name,
        text: &text::decode(&bytes),
        files,
        options,
        decode: |_, bytes| Ok(text::decode(bytes)),
        describes,
    })
}

/// As [`read_level`] if it `describes`, and otherwise as [`read_scene`], for a level in UTF-8. A
/// program that calls only this holds no other reader and no tables of encodings, which matters to
/// a web page.
pub fn read_utf8_level(
    name: &str,
    bytes: &[u8],
    files: &dyn SideFiles,
    options: &ReadOptions,
    describes: bool,
) -> Result<Level> {
    fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        let text = std::str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}'));
        (text.map(Cow::from))
            .map_err(|_| Error::new(name, "unreadable characters; save the file as UTF-8"))
    }
    let read = || {
        options.check_bytes(name, bytes.len() as u64)?;
        let text = &decode(name, bytes)?;
        let source = &Source {
            name,
            text,
            files,
            options,
            decode,
            describes,
        };
        let level = match text.trim_start().chars().next() {
            Some('<') => Some(read_tiled(source)),
            Some('{') => read_json_level(source, &json_keys(source)?),
            _ => None,
        };
        level.ok_or_else(|| Error::new(name, "this reader takes only Tiled and LDtk levels"))?
    };
    read().map_err(|error: Error| error.spelled(options.spelling))
}

fn read_tiled(source: &Source) -> Result<Level> {
    Ok(not_a_project(
        tiled::read(source)?,
        source.name,
        source.options,
    ))
}

enum Kind {
    Csv,
    Json,
    Xml,
    MovingAi,
    Ros,
    Image,
    Packed,
}

impl Kind {
    fn of(name: &str, head: &[u8]) -> Self {
        if head.starts_with(b"\x1f\x8b") || head.starts_with(b"PK\x03\x04") {
            return Self::Packed;
        }
        let head = text::decode(head);
        let head = head.trim_start();
        let extension = name.rsplit('.').next().unwrap_or("").to_ascii_lowercase();
        let has_line = |start| head.lines().any(|line| line.starts_with(start));
        let list = head.strip_prefix('[').map(str::trim_start);
        match extension.as_str() {
            _ if head.starts_with('{') || list.is_some_and(|it| it.starts_with(['{', ']'])) => {
                Self::Json
            }
            "csv" | "tsv" => Self::Csv,
            "json" | "tmj" | "world" | "ldtk" | "ldtkl" => Self::Json,
            "pgm" | "png" | "bmp" => Self::Image,
            "yaml" | "yml" => Self::Ros,
            "map" => Self::MovingAi,
            _ if head.starts_with('<') => Self::Xml,
            _ if head.starts_with("type octile") => Self::MovingAi,
            _ if has_line("image:") && has_line("resolution:") => Self::Ros,
            _ => Self::Csv,
        }
    }
}

fn read_json(source: &Source) -> Result<Level> {
    if source.text.trim_start().starts_with('[') {
        return plain(source, scene::json::read_list(source, source.text));
    }
    let keys = json_keys(source)?;
    if keys.contains_key("boxes") {
        return plain(source, scene::json::read_document(source, &keys));
    }
    let expected = "expected a list of boxes, {\"version\": 1, \"boxes\": [...]}, \
                    a Tiled map or world, or an LDtk project";
    read_json_level(source, &keys).ok_or_else(|| Error::new(source.name, expected))?
}

type Keys<'a> = HashMap<String, &'a RawValue>;

fn json_keys<'a>(source: &Source<'a>) -> Result<Keys<'a>> {
    serde_json::from_str(source.text).map_err(|error| invalid_json(source.name, &error))
}

/// `None` if the file is no level.
fn read_json_level(source: &Source, keys: &Keys) -> Option<Result<Level>> {
    if keys.contains_key("levels") || keys.contains_key("layerInstances") {
        return Some(ldtk::read(source));
    }
    if keys.contains_key("maps") || keys.contains_key("patterns") {
        return Some(tiled::read_world(source));
    }
    keys.contains_key("tilewidth").then(|| read_tiled(source))
}

/// The scene of a file that is not a level.
fn plain(source: &Source, scene: Result<Scene>) -> Result<Level> {
    Ok(not_a_level(scene?, source.name, source.options).into())
}

/// Warns of the options that choose from a level, which `name` is not.
pub(crate) fn not_a_level(mut scene: Scene, name: &str, options: &ReadOptions) -> Scene {
    let given = [
        ("{solid}", !options.solid.is_empty()),
        ("{sensor}", !options.sensor.is_empty()),
        ("{only_shapes}", options.only_shapes),
        ("{project}", options.project.is_some()),
    ];
    for (option, _) in given.into_iter().filter(|it| it.1) {
        let error = Error::new(name, "").advise(option);
        let error = error.then(" is ignored: it applies only to Tiled and LDtk levels");
        scene.warnings.push(error.warning(options.spelling));
    }
    not_a_project(scene.into(), name, options).scene
}

fn not_a_project(mut level: Level, name: &str, options: &ReadOptions) -> Level {
    if options.level.is_some() {
        let message = "{level} is ignored: it applies only to LDtk projects and Tiled worlds";
        let error = Error::new(name, "").advise(message);
        level.scene.warnings.push(error.warning(options.spelling));
    }
    level
}
