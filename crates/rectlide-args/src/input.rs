//! Input files, with `-` for standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

pub struct Input {
    /// For messages.
    pub name: String,
    /// In bytes; unknown for a stream, which also cannot be opened again.
    pub len: Option<u64>,
    pub reader: Box<dyn Read + Send>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self {
                name: "standard input".to_owned(),
                len: None,
                reader: Box::new(io::stdin()),
            });
        }
        crate::warnings::note_path(path);
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
        Ok(Self {
            name,
            len: metadata.map(|metadata| metadata.len()),
            reader: Box::new(file),
        })
    }
}
