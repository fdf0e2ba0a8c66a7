//! The `rectlide` command. This library has no public interface.

mod commands;
mod picture;
mod progress;
mod vehicles;

use std::ffi::OsString;

use rectlide_args::commands::Command;
use rectlide_args::warnings::tell;
use rectlide_args::{Cli, output};
use rectlide_formats::Scene;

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
    let (cli, matches) = match rectlide_args::parse(args.into_iter().map(Into::into).collect()) {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    let announce = Box::new(output::announcer(&matches));
    match output::check_distinct(&matches).and_then(|()| run_on_threads(cli, announce)) {
        Ok(outcome) => outcome as u8,
        Err(error) => {
            tell("error", &format!("{error:#}"));
            BAD_INPUT
        }
    }
}

fn run_on_threads(
    Cli { command, global }: Cli,
    announce: Box<dyn Fn(usize) + Send + Sync>,
) -> anyhow::Result<Outcome> {
    // A pool of its own, since a host program may call `run` again with another count.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.map_or(0, usize::from))
        .start_handler(announce)
        .build()?;
    pool.install(|| match command {
        Command::Collide(args) => commands::collide::run(&args, &global),
        Command::Sweep(args) => commands::sweep::run(&args, &global),
        Command::Query(args) => commands::query::run(&args, &global),
        Command::Simulate(args) => commands::simulate::run(&args, &global),
        Command::Convert(args) => commands::convert::run(&args, &global.without_table_files()),
        Command::Fleet(args) => vehicles::fleet::run(&args, &global),
        Command::Fit(args) => vehicles::fit::run(&args, &global),
        Command::Audit(args) => vehicles::audit::run(&args, &global),
        Command::Completions { shell } => {
            global.write(|out| out.write_all(&rectlide_args::completions(shell)))?;
            Ok(Outcome::Done)
        }
    })
}

/// As in "1 box" and "2 boxes".
fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// Such as `3 boxes`, or `3 shapes` if they are not all boxes.
fn count_of(scene: &Scene) -> String {
    match scene.has_outlines() {
        true => counted(scene.whole_shapes(), "shape", "shapes"),
        false => counted(scene.whole_shapes(), "box", "boxes"),
    }
}
