use std::fs::{self, File};
use std::io::{self, Cursor, Read};

use crate::{Error, ReadOptions, Result};

/// Where the tilesets, templates, level files and images that a file refers to come from.
///
/// [`Disk`] is one source. So is any `Fn(&str) -> Option<Vec<u8>>`, for files held in memory.
pub trait SideFiles {
    /// Opens `path`: the referring file's folder joined to the reference, with `/` between parts.
    fn open(&self, path: &str) -> io::Result<Box<dyn Read>>;

    /// The names of the files in `folder`, which is empty or ends in `/`, to find a Tiled project.
    /// `None`, the default, if this source cannot tell.
    fn list(&self, _folder: &str) -> Option<Vec<String>> {
        None
    }
}

/// Side files from the file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl SideFiles for Disk {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read>> {
        // A device or a named pipe might never end.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not an ordinary file"));
        }
        Ok(Box::new(File::open(path)?))
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        let entries = fs::read_dir(format!("{folder}."))
            .into_iter()
            .flatten()
            .flatten();
        Some(
            entries
                .filter_map(|it| it.file_name().into_string().ok())
                .collect(),
        )
    }
}

impl<F: Fn(&str) -> Option<Vec<u8>>> SideFiles for F {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read>> {
        let bytes = self(path).ok_or(io::Error::other("it was not given"))?;
        Ok(Box::new(Cursor::new(bytes)))
    }
}

/// The path of `reference`, which is relative to the folder of the file `from`.
pub(crate) fn resolve(from: &str, reference: &str) -> String {
    let is_absolute = reference.starts_with('/') || reference.get(1..2) == Some(":");
    let folder = match from.rfind(std::path::is_separator) {
        Some(end) if !is_absolute => &from[..=end],
        _ => "",
    };
    let joined = format!("{folder}{}", reference.replace('\\', "/"));
    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split('/') {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") && !last.contains('\\') => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The bytes of the side file at `path`, which is the `role` of the file `from`.
pub(crate) fn load(
    files: &dyn SideFiles,
    from: &str,
    role: &str,
    path: &str,
    options: &ReadOptions,
) -> Result<Vec<u8>> {
    let missing = |error| Error::new(from, format!("cannot open its {role} {path}: {error}"));
    options.read_whole(path, &mut files.open(path).map_err(missing)?)
}
