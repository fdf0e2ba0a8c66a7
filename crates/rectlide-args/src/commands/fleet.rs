//! The arguments of `rectlide fleet`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rectlide_formats::vehicles::{Fleet, Scenario, read_scenario};
use rectlide_vehicles::fleet::Warehouse;
use rectlide_vehicles::guard::Mode;

use crate::input::Input;
use crate::output::Referred;
use crate::scene::ReadArgs;
use crate::values::{non_negative, one_of};
use crate::warnings::warn;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file with layout, vehicle types and routes; - for standard input
    #[arg(required_unless_present = "map", conflicts_with = "map")]
    pub scenario: Option<PathBuf>,
    /// Drive seeded tasks on this layout (MovingAI, ROS or a scene), on lanes --cell wide
    #[arg(long, value_name = "FILE", requires = "vehicles")]
    pub map: Option<PathBuf>,
    /// How many vehicles drive tasks
    #[arg(long, value_name = "N")]
    pub vehicles: Option<usize>,
    /// Seconds to simulate, unless all arrive sooner [default: the scenario's, or 600]
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    pub duration: Option<f64>,
    /// Chooses starting places and tasks [default: the scenario's, or 0]
    #[arg(long, value_name = "K")]
    pub seed: Option<u64>,
    /// Brake in time, stop at the first overlap, or ignore one another [default: predictive]
    #[arg(long, ignore_case = true, value_name = "MODE")]
    #[arg(value_parser = one_of(&[Mode::Predictive, Mode::Reactive, Mode::Off].map(|mode| (mode.name(), mode))))]
    pub guard: Option<Mode>,
    /// Write every vehicle at every tick, as `rectlide audit` reads it
    #[arg(long, value_name = "FILE.csv")]
    pub log: Option<PathBuf>,
    /// Write a replay with stopping zones, contacts and signals
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Draw the lanes with the time spent waiting, the vehicles at the end, and what went wrong
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Exit with status 1 if there was a contact
    #[arg(long)]
    pub check: bool,
    /// Exit with status 1 if there was a deadlock, or a vehicle starved
    #[arg(long)]
    pub check_flow: bool,
    /// Refuse more ticks than this
    #[arg(
        long,
        value_name = "N",
        help_heading = "Limits",
        default_value_t = 10_000_000
    )]
    pub max_steps: u64,
    /// Refuse more events than this
    #[arg(
        long,
        value_name = "N",
        help_heading = "Limits",
        default_value_t = 20_000_000
    )]
    pub max_events: usize,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl Args {
    pub fn path(&self) -> &Path {
        self.map
            .as_ref()
            .or(self.scenario.as_ref())
            .expect("one of them is required")
    }

    pub fn load(&self) -> Result<Scenario> {
        let options = self.read.options();
        let mut scenario = if self.map.is_some() {
            let mut warehouse = Warehouse::default();
            warehouse.cell = options.cell;
            Scenario::on_map(self.read.load(self.path())?, warehouse)
        } else {
            if self
                .path()
                .extension()
                .is_some_and(|it| ["map", "yaml", "csv"].iter().any(|layout| it == *layout))
            {
                bail!(
                    "{} is not a TOML scenario; for a layout use --map FILE --vehicles N",
                    self.path().display()
                );
            }
            let input = Input::open(self.path())?;
            let scenario = read_scenario(&input.name, input.reader, &Referred, &options)?;
            scenario.warnings.iter().for_each(|warning| warn(warning));
            scenario
        };
        if let Fleet::Tasks(warehouse) = &mut scenario.fleet {
            warehouse.vehicles = self.vehicles.unwrap_or(warehouse.vehicles);
            warehouse.seed = self.seed.unwrap_or(warehouse.seed);
        } else if self.vehicles.is_some() {
            bail!("--vehicles needs --map or a scenario with [tasks]; this one lists its vehicles");
        } else if self.seed.is_some() {
            warn("--seed has no effect, since this scenario lists its vehicles and their routes");
        }
        scenario.guard.mode = self.guard.unwrap_or(scenario.guard.mode);
        Ok(scenario)
    }
}
