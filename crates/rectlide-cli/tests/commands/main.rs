//! The commands, run as a user runs them.

mod audit;
mod audit_logs;
mod audit_real_data;
mod collide;
mod docs;
mod fleet;
mod motion;
mod outlines;
mod output;
mod query;
mod sites;

use assert_cmd::Command;
use serde_json::Value;

/// The command with `args`, split at spaces, run from the repository's root.
fn rectlide(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rectlide"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    command.args(args.split(' '));
    command
}

#[track_caller]
fn stdout(args: &str, stdin: &str) -> String {
    let ran = rectlide(args).write_stdin(stdin).assert().success();
    String::from_utf8(ran.get_output().stdout.clone()).unwrap()
}

#[track_caller]
fn json(args: &str, stdin: &str) -> Value {
    let value: Value =
        serde_json::from_str(&stdout(&format!("{args} --format json"), stdin)).unwrap();
    assert_eq!(value["version"], 1);
    value
}

/// The strings under `keys` in each item of `list`, with spaces between them.
fn pick(list: &Value, keys: &[&str]) -> Vec<String> {
    let line = |item: &Value| {
        let words: Vec<_> = keys.iter().map(|key| item[key].as_str().unwrap()).collect();
        words.join(" ")
    };
    list.as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    let found = value.as_f64().unwrap();
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

/// The command exits with 2, prints no result, and names `cause`.
#[track_caller]
fn assert_refused(command: &mut Command, cause: &str) {
    let ran = command.assert().code(2).stdout("");
    let message = String::from_utf8_lossy(&ran.get_output().stderr);
    assert!(message.contains(cause), "{message}");
}

#[track_caller]
fn stderr(args: &str, stdin: &str) -> String {
    let ran = rectlide(args).write_stdin(stdin).assert().success();
    String::from_utf8(ran.get_output().stderr.clone()).unwrap()
}

/// `count` unit boxes on one spot.
fn pile(count: usize) -> String {
    format!("x,y,w,h\n{}", "0,0,1,1\n".repeat(count))
}
