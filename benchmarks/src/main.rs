//! Races rectlide against its peers on the same seeded input, and checks that they agree.

mod all_pairs;
mod box2d;
mod frames;
mod motion;
mod mover;
mod outlines;
mod pair_queries;
mod parry;
mod race;
mod saving;
mod scenes;
mod stepping;
mod world;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value;

type Workload = fn() -> Vec<Value>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("overlap", pair_queries::overlap),
    ("contact", pair_queries::contact),
    ("points", pair_queries::points),
    ("distance", pair_queries::distance),
    ("overlap-batch", pair_queries::overlap_batch),
    ("contact-batch", pair_queries::contact_batch),
    ("pairs-100", all_pairs::hundred),
    ("pairs-1k", all_pairs::thousand),
    ("pairs-aabb", all_pairs::aligned),
    ("pairs-obb", all_pairs::oriented),
    ("pairs-mixed", all_pairs::mixed),
    ("pairs-hostile", all_pairs::hostile),
    ("threads", all_pairs::threads),
    ("growth", all_pairs::growth),
    ("cast", motion::cast),
    ("sweep", motion::sweep),
    ("contact-hulls", outlines::contact_hulls),
    ("contact-round", outlines::contact_round),
    ("pairs-circles", outlines::pairs_circles),
    ("cast-mixed", outlines::cast_mixed),
    ("frame-all", frames::all),
    ("frame-few", frames::few),
    ("frame-drift", frames::drift),
    ("insert", world::insert),
    ("region", world::region),
    ("ray", world::ray),
    ("mover", mover::walk),
    ("step-gas", stepping::gas),
    ("step-gas-turned", stepping::gas_turned),
    ("step-resting", stepping::resting),
    ("step-heap", stepping::heap),
    ("step-heap-turned", stepping::heap_turned),
    ("step-heap-2k", stepping::heap_2k),
    ("step-fast", stepping::fast),
    ("step-bullets", stepping::bullets),
    ("snapshot", saving::snapshot),
];

/// The end-to-end workloads are scripts that print rows as JSON.
const SCRIPTS: &str = "workloads";

fn run_script(name: &str) -> Result<Vec<Value>, String> {
    let output = Command::new(Path::new(SCRIPTS).join(name))
        .stderr(Stdio::inherit())
        .output();
    let output = output.map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(output.status.to_string());
    }
    serde_json::from_slice(&output.stdout).map_err(|error| error.to_string())
}

fn print_row(row: &Value) {
    let number = |key: &str| row[key].as_f64().unwrap_or(f64::NAN);
    let text = |key: &str| row[key].as_str().unwrap_or_default();
    let standard = ["workload", "ours_ns", "peer", "peer_ns", "ratio"];
    let extra = row
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !standard.contains(&key.as_str()));
    let extra: String = extra
        .map(|(key, value)| format!("; {key} {value}"))
        .collect();
    let (workload, ours, peer, ratio) = (
        text("workload"),
        number("ours_ns"),
        number("peer_ns"),
        number("ratio"),
    );
    println!(
        "{workload:<32}{ours:>14.1}{peer:>16.1}{ratio:>8.2}  {}{extra}",
        text("peer")
    );
}

fn main() -> ExitCode {
    let (flags, mut names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--json");
    let scripts = std::fs::read_dir(SCRIPTS).into_iter().flatten().flatten();
    let mut scripts: Vec<_> = scripts
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    scripts.retain(|name| !name.contains(['.', '_']));
    scripts.sort();
    let known: Vec<_> = WORKLOADS
        .iter()
        .map(|(name, _)| name.to_string())
        .chain(scripts)
        .collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        eprintln!("no workload `{unknown}`; there are: {}", known.join(", "));
        return ExitCode::from(2);
    }
    if names.is_empty() {
        names = known;
    }
    let as_json = !flags.is_empty();
    if !as_json {
        println!(
            "{:<32}{:>14}{:>16}{:>8}  peer",
            "workload", "ours (ns)", "peer (ns)", "ratio"
        );
    }
    let (mut all, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for name in &names {
        let built_in = WORKLOADS.iter().find(|(known, _)| known == name);
        match built_in.map_or_else(|| run_script(name), |(_, run)| Ok(run())) {
            Ok(rows) if as_json => all.extend(rows),
            Ok(rows) => rows.iter().for_each(print_row),
            Err(error) => {
                eprintln!("{name} failed: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if as_json {
        println!("{:#}", Value::Array(all));
    }
    status
}
