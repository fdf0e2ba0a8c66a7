//! The commands.

pub mod audit;
pub mod collide;
pub mod convert;
pub mod fit;
pub mod fleet;
pub mod query;
pub mod simulate;
pub mod sweep;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every pair of shapes that collide, with depth, normal and contact points
    Collide(collide::Args),
    /// List each pair's first impact as the shapes move and turn
    Sweep(sweep::Args),
    /// List the shapes at a point, in a region, along a ray, or nearest to a point
    Query(query::Args),
    /// Move the shapes step by step and resolve their contacts
    Simulate(simulate::Args),
    /// Write any scene, level or layout as a scene file
    Convert(convert::Args),
    /// Drive vehicles under the collision guard
    Fleet(Box<fleet::Args>),
    /// List where a vehicle fits along the edges and turns of a route graph
    Fit(Box<fit::Args>),
    /// Find every collision and near miss in a trajectory log, between samples too
    Audit(Box<audit::Args>),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load the script
        shell: clap_complete::Shell,
    },
}
