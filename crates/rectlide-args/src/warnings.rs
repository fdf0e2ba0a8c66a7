//! A run's warnings, kept for its page. A page is passed on, so it names no folders.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rectlide::Ordered;
use rectlide_formats::escape;

// Each run has threads of its own, and one of them opens the files and warns.
thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static PATHS: RefCell<BTreeSet<PathBuf>> = const { RefCell::new(BTreeSet::new()) };
}

/// Prints a warning on standard error, and keeps it for the command's page.
pub fn warn(message: &str) {
    WARNINGS.with_borrow_mut(|all| all.push(message.to_owned()));
    tell("warning", message);
}

pub fn tell(kind: &str, message: &str) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "{kind}: {}", escape::terminal(message));
}

/// Call this for each file that is read, since a warning may name it.
pub fn note_path(path: &Path) {
    PATHS.with_borrow_mut(|all| all.insert(path.to_owned()));
}

/// The warnings so far, with each file's name in place of its path.
pub fn for_page() -> Vec<String> {
    let shown = |text: &Path| escape::terminal(&text.to_string_lossy()).to_string();
    let with_name = |path: &PathBuf| Some((shown(path), shown(path.file_name()?.as_ref())));
    let mut paths = PATHS.with_borrow(|all| Vec::from_iter(all.iter().filter_map(with_name)));
    // One path can be the end of another.
    paths.order_by_key(|(path, _)| std::cmp::Reverse(path.len()));
    let shorten = |warning: &String| {
        (paths.iter()).fold(warning.clone(), |text, (path, name)| {
            text.replace(path, name)
        })
    };
    WARNINGS.with_borrow(|all| all.iter().map(shorten).collect())
}
