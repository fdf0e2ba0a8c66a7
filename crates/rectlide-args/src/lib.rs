//! The arguments of the `rectlide` command, and the files that they name. This library has no public
//! interface. It is apart so that it can be built without optimisation.

#![allow(missing_docs, reason = "clap would print them as help")]

pub mod commands;
pub mod global;
pub mod input;
pub mod log;
pub mod output;
pub mod policy;
pub mod scene;
pub mod values;
pub mod warnings;

use std::ffi::OsString;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use commands::Command;
use global::Global;

/// Exact collisions between 2D rectangles, aligned or rotated.
#[derive(Parser)]
#[command(
    name = "rectlide",
    bin_name = "rectlide",
    version,
    max_term_width = 100
)]
#[command(after_help = "Exit status: 0 it ran, 1 a check failed, 2 bad input or usage.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

/// The first item is the program's name. A request for help is an error that prints it.
pub fn parse(args: Vec<OsString>) -> Result<(Cli, ArgMatches), clap::Error> {
    let matches = Cli::command().try_get_matches_from(args)?;
    Ok((Cli::from_arg_matches(&matches)?, matches))
}

pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rectlide", &mut script);
    script
}
