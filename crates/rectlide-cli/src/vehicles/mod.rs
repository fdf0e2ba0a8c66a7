//! The `fleet`, `fit` and `audit` commands.

mod audit;
mod fit;
mod fleet;

use std::path::Path;

use crate::Outcome;
use crate::global::Global;

/// A page with more poses than this is slow to open.
const MOST_PAGE_SAMPLES: usize = 400_000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Drive vehicles under the collision guard
    Fleet(Box<fleet::Args>),
    /// List where a vehicle fits along the edges and turns of a route graph
    Fit(Box<fit::Args>),
    /// Find every collision and near miss in a trajectory log, between samples too
    Audit(Box<audit::Args>),
}

pub fn run(command: Command, global: &Global) -> anyhow::Result<Outcome> {
    match command {
        Command::Fleet(args) => fleet::run(&args, global),
        Command::Fit(args) => fit::run(&args, global),
        Command::Audit(args) => audit::run(&args, global),
    }
}

/// For a heading, so without its folders.
fn title(path: &Path) -> String {
    let name = path.file_name().filter(|name| *name != "-");
    name.map_or("standard input".into(), |name| {
        name.to_string_lossy().into_owned()
    })
}
