//! The `rectlide` command. This library has no public interface.

mod commands;
mod global;
mod input;
mod output;
mod picture;
mod progress;
mod scene;
mod values;
mod vehicles;
mod warnings;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use rectlide_formats::escape;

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
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// List every pair of shapes that collide, with depth, normal and contact points
    Collide(commands::collide::Args),
    /// List each pair's first impact as the shapes move and turn
    Sweep(commands::sweep::Args),
    /// List the shapes at a point, in a region, along a ray, or nearest to a point
    Query(commands::query::Args),
    /// Move the shapes step by step and resolve their contacts
    Simulate(commands::simulate::Args),
    /// Write any scene, level or layout as a scene file
    Convert(commands::convert::Args),
    #[command(flatten)]
    Vehicles(vehicles::Command),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
}

/// How a command that ran ended; the value is the exit status.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    CheckFailed = 1,
}

impl Outcome {
    fn of_check(check: bool, collided: bool) -> Self {
        if check && collided {
            Self::CheckFailed
        } else {
            Self::Done
        }
    }
}

const BAD_INPUT: u8 = 2;

/// Runs the command line `args`, whose first item is the program's name, and gives the exit status.
#[doc(hidden)]
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let parsed = Cli::command().try_get_matches_from(args);
    let (cli, matches) = match parsed.and_then(|it| Ok((Cli::from_arg_matches(&it)?, it))) {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    match output::check_distinct(&matches).and_then(|()| run_on_threads(cli, &matches)) {
        Ok(outcome) => outcome as u8,
        Err(error) => {
            tell("error", &format!("{error:#}"));
            BAD_INPUT
        }
    }
}

fn run_on_threads(
    Cli { command, global }: Cli,
    matches: &clap::ArgMatches,
) -> anyhow::Result<Outcome> {
    // A pool of its own, since a host program may call `run` again with another count.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.map_or(0, usize::from))
        .start_handler(output::announcer(matches))
        .build()?;
    pool.install(|| match command {
        Command::Collide(args) => commands::collide::run(&args, &global),
        Command::Sweep(args) => commands::sweep::run(&args, &global),
        Command::Query(args) => commands::query::run(&args, &global),
        Command::Simulate(args) => commands::simulate::run(&args, &global),
        Command::Convert(args) => commands::convert::run(&args, &global.without_table_files()),
        Command::Vehicles(command) => vehicles::run(command, &global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rectlide", &mut script);
            global.write(|out| out.write_all(&script))?;
            Ok(Outcome::Done)
        }
    })
}

/// As in "1 box" and "2 boxes".
fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// Prints a warning on standard error, and keeps it for the command's page.
fn warn(message: &str) {
    warnings::keep(message);
    tell("warning", message);
}

fn tell(kind: &str, message: &str) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "{kind}: {}", escape::terminal(message));
}
