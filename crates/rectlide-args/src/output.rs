//! Output files that are replaced whole or not at all.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rectlide_formats::{Disk, SideFiles};

/// Every flag of any command that names a file to write.
const OUTPUT_FLAGS: [&str; 5] = ["output", "svg", "html", "log", "series"];

/// Collects a file's new contents. Dropped without [`OutputFile::commit`], it changes nothing.
///
/// Flush all of a command's files before committing the first, so that a full disk replaces none.
pub struct OutputFile {
    path: PathBuf,
    /// Has no name, so that even a killed process leaves nothing behind.
    draft: BufWriter<File>,
}

fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// A device or a named pipe, which must be written to and never replaced.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Refuses a file that two arguments name, so that no output replaces an input or another output.
pub fn check_distinct(matches: &clap::ArgMatches) -> Result<()> {
    let arguments = matches.subcommand().map_or(matches, |command| command.1);
    let mut named = HashMap::new();
    for id in arguments.ids() {
        let paths = arguments.try_get_many::<PathBuf>(id.as_str());
        let paths = paths.ok().flatten().into_iter().flatten();
        for path in paths.filter(|path| path.as_os_str() != "-" && !is_special(path)) {
            let whole = fs::canonicalize(path).or_else(|_| std::path::absolute(path));
            ensure!(
                *named.entry(whole.unwrap_or(path.clone())).or_insert(id) == id,
                "{} is named twice; give each output a file of its own",
                path.display()
            );
        }
    }
    Ok(())
}

thread_local! {
    /// The existing files that this thread's run will replace. Each run has threads of its own.
    static OUTPUTS: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// For each thread of a run to call as it starts, so that [`Referred`] knows the outputs.
pub fn announcer(matches: &clap::ArgMatches) -> impl Fn(usize) + use<> {
    let arguments = matches.subcommand().map_or(matches, |command| command.1);
    let named = OUTPUT_FLAGS
        .iter()
        .filter_map(|id| arguments.try_get_one::<PathBuf>(id).ok()?);
    let outputs = Vec::from_iter(named.filter_map(|it| fs::canonicalize(it).ok()));
    move |_| OUTPUTS.set(outputs.clone())
}

/// The files that an input refers to, such as a scenario's layout. None may be one of the outputs.
pub struct Referred;

impl SideFiles for Referred {
    fn open(&self, path: &str) -> io::Result<Box<dyn io::Read>> {
        crate::warnings::note_path(Path::new(path));
        if fs::canonicalize(path).is_ok_and(|it| OUTPUTS.with_borrow(|all| all.contains(&it))) {
            return Err(io::Error::other(
                "an output would replace it; give each output a file of its own",
            ));
        }
        Disk.open(path)
    }
}

/// Gives a draft a name. Unlike a copy, that needs no space and leaves no time for an interrupt.
#[cfg(target_os = "linux")]
fn link(draft: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let draft = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(draft));
    Ok(linkat(CWD, draft, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    // The kind alone, because the full text may name a temporary file.
    let message = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => kind.to_string(),
    };
    io::Error::other(format!("cannot write {}: {message}", path.display()))
}

impl OutputFile {
    /// Call this before long work, so that a wrong path is reported at once.
    pub fn create(path: &Path) -> Result<Self> {
        let draft = if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else if is_special(path) {
            tempfile::tempfile()
        } else {
            tempfile::tempfile_in(folder_of(path))
        };
        let draft = draft.map_err(|error| cannot_write(path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            draft: BufWriter::with_capacity(1 << 16, draft),
        })
    }

    /// For a flag such as `--svg` that may not have been given.
    pub fn optional(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::create).transpose()
    }

    /// Puts the new contents in place.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        Ok(self.replace().map_err(|e| cannot_write(&self.path, &e))?)
    }

    fn replace(&mut self) -> io::Result<()> {
        self.draft.rewind()?;
        let draft = self.draft.get_mut();
        if is_special(&self.path) {
            return io::copy(draft, &mut File::create(&self.path)?).map(drop);
        }
        // Write through a symbolic link, not over it.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let (builder, folder) = (tempfile::Builder::new(), folder_of(&target));
        let named = builder.make_in(folder, |path| link(draft, path).map(|()| None));
        let mut named =
            named.or_else(|_| builder.make_in(folder, |path| File::create_new(path).map(Some)))?;
        if let Ok(old) = fs::metadata(&target) {
            fs::set_permissions(named.path(), old.permissions())?;
        }
        if let Some(copy) = named.as_file_mut() {
            io::copy(draft, copy)?;
            copy.sync_data()?;
        }
        named.persist(target)?;
        Ok(())
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.draft.write(bytes);
        written.map_err(|error| cannot_write(&self.path, &error))
    }

    /// Reaches the disk, since some file systems report a lack of space only then.
    fn flush(&mut self) -> io::Result<()> {
        let flushed = self
            .draft
            .flush()
            .and_then(|()| self.draft.get_ref().sync_data());
        flushed.map_err(|error| cannot_write(&self.path, &error))
    }
}
