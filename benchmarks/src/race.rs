//! Interleaved timing: every runner runs twice in each round, and its best run counts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const MIN_ROUNDS: u32 = 2;
const MAX_ROUNDS: u32 = 40;
const ENOUGH: Duration = Duration::from_millis(1500);

/// A runner returns a number that sums up its answer.
struct Runner<'a> {
    name: &'a str,
    is_ours: bool,
    run: Box<dyn FnMut() -> f64 + 'a>,
    best: Duration,
    answer: f64,
}

pub struct Race<'a> {
    workload: &'a str,
    /// Times are divided by this.
    operations: usize,
    /// The share by which answers may differ: `f32` peers misjudge a few grazing pairs.
    tolerance: f64,
    runners: Vec<Runner<'a>>,
}

impl<'a> Race<'a> {
    pub fn new(workload: &'a str, operations: usize, tolerance: f64) -> Self {
        Self {
            workload,
            operations,
            tolerance,
            runners: Vec::new(),
        }
    }

    /// One of ours, reported with `suffix` after the workload's name.
    pub fn ours(self, suffix: &'a str, run: impl FnMut() -> f64 + 'a) -> Self {
        self.add(suffix, true, run)
    }

    pub fn peer(self, name: &'a str, run: impl FnMut() -> f64 + 'a) -> Self {
        self.add(name, false, run)
    }

    fn add(mut self, name: &'a str, is_ours: bool, run: impl FnMut() -> f64 + 'a) -> Self {
        self.runners.push(Runner {
            name,
            is_ours,
            run: Box::new(run),
            best: Duration::MAX,
            answer: 0.0,
        });
        self
    }

    /// A row for each of ours, against the fastest peer.
    pub fn run(mut self) -> Vec<Value> {
        let start = Instant::now();
        for round in 0..MAX_ROUNDS {
            if round >= MIN_ROUNDS && start.elapsed() > ENOUGH {
                break;
            }
            let mut expected = None;
            for runner in &mut self.runners {
                // The first run fills the caches that the other runners have emptied.
                let mut answer = 0.0;
                for _ in 0..2 {
                    let began = Instant::now();
                    answer = black_box((runner.run)());
                    runner.best = runner.best.min(began.elapsed());
                }
                runner.answer = answer;
                let expected: f64 = *expected.get_or_insert(answer);
                let agrees = (answer - expected).abs() <= self.tolerance * expected.abs();
                assert!(
                    agrees,
                    "{}: `{}` found {answer}, not {expected}",
                    self.workload, runner.name
                );
            }
        }
        let (ours, peers): (Vec<_>, Vec<_>) =
            self.runners.iter().partition(|runner| runner.is_ours);
        let peer = peers
            .iter()
            .min_by_key(|peer| peer.best)
            .expect("a race needs a peer");
        let each = |runner: &Runner| runner.best.as_nanos() as f64 / self.operations as f64;
        let report = |ours: &&Runner| {
            let mut row = row(
                &format!("{}{}", self.workload, ours.name),
                each(ours),
                peer.name,
                each(peer),
            );
            if (ours.answer - peer.answer).abs() > 1e-3 * ours.answer {
                row["answers"] = json!([ours.answer.round(), peer.answer.round()]);
            }
            row
        };
        ours.iter().map(report).collect()
    }
}

pub fn row(workload: &str, ours_ns: f64, peer: &str, peer_ns: f64) -> Value {
    json!({"workload": workload, "ours_ns": ours_ns, "peer": peer, "peer_ns": peer_ns, "ratio": peer_ns / ours_ns})
}
