//! The `fleet` and `audit` commands.

use crate::Outcome;
use crate::global::Global;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _global: &Global) -> anyhow::Result<Outcome> {
    match command {}
}
