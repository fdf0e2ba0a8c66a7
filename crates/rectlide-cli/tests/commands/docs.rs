//! The command lines and the files printed in the docs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::rectlide;

const OUTPUT_FLAGS: [&str; 6] = ["--output", "-o", "--svg", "--html", "--log", "--series"];

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    paths.filter(|path| path.is_file())
}

/// The arguments of each `rectlide` line in the page's shell blocks, up to any pipe,
/// redirection or comment.
fn commands(page: &str) -> impl Iterator<Item = &str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| matches!(block.lines().next(), Some("sh" | "console")))
        .flat_map(str::lines)
        .filter_map(|line| line.trim_start_matches("$ ").strip_prefix("rectlide "))
        .filter_map(|args| args.split(['|', '>', '#']).next())
        .map(str::trim)
}

fn reads_only_examples(args: &str) -> bool {
    let is_file = |word: &str| {
        let extension = word.rsplit_once('.').map(|parts| parts.1);
        word == "-" || extension.is_some_and(|it| it.starts_with(char::is_alphabetic))
    };
    let words: Vec<&str> = args.split(' ').collect();
    words.windows(2).all(|pair| {
        !is_file(pair[1]) || pair[1].starts_with("examples/") || OUTPUT_FLAGS.contains(&pair[0])
    })
}

#[test]
fn every_command_on_the_examples_runs() {
    let folder = tempfile::tempdir().unwrap();
    let examples = folder.path().join("examples");
    fs::create_dir(&examples).unwrap();
    for file in files_in("examples") {
        fs::copy(&file, examples.join(file.file_name().unwrap())).unwrap();
    }
    let mut count = 0;
    for path in files_in("docs").filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let page = fs::read_to_string(&path).unwrap();
        for args in commands(&page).filter(|args| reads_only_examples(args)) {
            let ran = rectlide(args).current_dir(&folder).output().unwrap();
            let found_collision = args.contains("--check") && ran.status.code() == Some(1);
            assert!(
                ran.status.success() || found_collision,
                "{}: rectlide {args}: {}",
                path.display(),
                String::from_utf8_lossy(&ran.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

#[test]
fn every_file_in_the_docs_is_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("site.csv"), "x,y,w,h\n20,20,1,1\n").unwrap();
    let mut count = 0;
    for path in files_in("docs").filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let page = fs::read_to_string(&path).unwrap();
        for block in page.split("```").skip(1).step_by(2) {
            let (extension, contents) = block.split_once('\n').unwrap();
            let command = match extension {
                "csv" | "json" => "collide",
                "toml" => "fleet",
                _ => continue,
            };
            let file = format!("shown.{extension}");
            fs::write(folder.path().join(&file), contents).unwrap();
            let mut ran = rectlide(&format!("{command} {file}"));
            ran.current_dir(&folder).assert().success();
            count += 1;
        }
    }
    assert!(count >= 3, "only {count} files were found");
}
