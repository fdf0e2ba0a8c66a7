//! The `fleet`, `fit` and `audit` commands.

pub mod audit;
pub mod fit;
pub mod fleet;

use std::path::Path;

/// A page with more poses than this is slow to open.
const MOST_PAGE_SAMPLES: usize = 400_000;

/// For a heading, so without its folders.
fn title(path: &Path) -> String {
    let name = path.file_name().filter(|name| *name != "-");
    name.map_or("standard input".into(), |name| {
        name.to_string_lossy().into_owned()
    })
}
