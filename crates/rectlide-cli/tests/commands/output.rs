//! Output files, pipes, and users' text in them.

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::{assert_refused, json, pick, pile, rectlide, stdout};

const HOSTILE: &str = "id,x,y,w,h\n=1+1,0,0,2,2\n</script><b>&\x1b[2J,1,1,2,2\n";

#[test]
fn ids_stay_text_and_survive_a_round_trip() {
    let ids = ["=1+1", "</script><b>&\x1b[2J"];
    for format in ["table", "csv", "json"] {
        assert!(!stdout(&format!("collide - --format {format}"), HOSTILE).contains('\x1b'));
    }
    let csv = stdout("convert - --format csv", HOSTILE);
    assert!(csv.contains("\n'=1+1,"));
    assert_eq!(pick(&json("convert -", &csv)["boxes"], &["id"]), ids);
}

fn svg(args: &str, stdin: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.svg");
    rectlide(args)
        .arg("--svg")
        .arg(&path)
        .write_stdin(stdin)
        .assert()
        .success();
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_picture_has_boxes_points_and_normals() {
    let svg = svg("collide -", HOSTILE);
    let count = |part| svg.matches(part).count();
    assert_eq!(
        ["class=\"hit\"", "<circle", "class=\"normal\""].map(count),
        [2, 2, 1]
    );
    assert!(svg.contains("&lt;/script&gt;") && !svg.contains("<b>") && !svg.contains('\x1b'));
}

#[test]
fn pictures_are_the_right_way_up() {
    let label_height = |svg: &str, id: &str| -> f64 {
        let label = svg
            .lines()
            .find(|line| line.ends_with(&format!(">{id}</text>")));
        label.unwrap().split('"').nth(5).unwrap().parse().unwrap()
    };
    let plan = svg("convert -", "id,x,y,w,h\nlow,0,0,1,1\nhigh,0,2,1,1\n");
    assert!(label_height(&plan, "high") < label_height(&plan, "low"));
    let level = svg("convert examples/level.tmx --solid layer=Solid", "");
    assert!(label_height(&level, "Ground/3") < label_height(&level, "Ground/5"));
}

/// A folder with one file, which a test must leave as it is.
struct Precious(tempfile::TempDir);

impl Precious {
    fn new() -> Self {
        let precious = Self(tempfile::tempdir().unwrap());
        fs::write(precious.path(), "old").unwrap();
        precious
    }

    fn path(&self) -> String {
        self.0.path().join("out.csv").display().to_string()
    }

    #[track_caller]
    fn assert_intact(&self) {
        assert_eq!(fs::read_to_string(self.path()).unwrap(), "old");
        assert_eq!(self.0.path().read_dir().unwrap().count(), 1);
    }
}

fn spawn(args: &[&str], stdin: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rectlide"));
    command.args(args).stdin(Stdio::piped());
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(stdin.as_bytes())
        .unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 8])
        .unwrap();
    child
}

#[test]
fn a_file_is_replaced_only_on_success() {
    let file = Precious::new();
    for flag in ["--svg", "--output"] {
        let mut command = rectlide("collide - --max-pairs 1");
        assert_refused(
            command.args([flag, &file.path()]).write_stdin(pile(3)),
            "pairs",
        );
        file.assert_intact();
    }
    rectlide("convert - -o")
        .arg(file.path())
        .write_stdin(pile(1))
        .assert()
        .stdout("");
    let written = fs::read_to_string(file.path()).unwrap();
    assert_eq!(written, "id,cx,cy,width,height,angle\n1,0.5,0.5,1,1,0\n");
    assert_refused(
        &mut rectlide("convert - --svg no/such.svg"),
        "folder does not exist",
    );
}

#[test]
fn a_killed_command_leaves_the_file_intact() {
    let file = Precious::new();
    // The picture is drawn by now, and the command is blocked on its full pipe.
    let mut child = spawn(&["collide", "-", "--svg", &file.path()], &pile(200));
    child.kill().unwrap();
    child.wait().unwrap();
    file.assert_intact();
}

#[cfg(unix)]
#[test]
fn running_out_of_space_leaves_the_file_intact() {
    let file = Precious::new();
    let mut command = assert_cmd::Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" collide - -o \"$1\"";
    command.args(["-c", script, env!("CARGO_BIN_EXE_rectlide"), &file.path()]);
    assert_refused(command.write_stdin(pile(200)), "cannot write");
    file.assert_intact();
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = spawn(&["collide", "-"], &pile(200));
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn version_and_completions_are_printed() {
    assert_eq!(
        stdout("--version", ""),
        format!("rectlide {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert!(stdout("completions bash", "").contains("--max-pairs"));
}

#[test]
fn level_flags_warn_where_they_do_not_apply() {
    let moving_ai = "type octile\nheight 1\nwidth 2\nmap\n.T\n";
    for (args, stdin, ignored) in [
        ("collide examples/warehouse.csv", "", [true, true]),
        ("collide -", "[]", [true, true]),
        ("collide -", r#"{"version": 1, "boxes": []}"#, [true, true]),
        ("collide -", moving_ai, [true, true]),
        ("collide examples/level.tmx", "", [false, true]),
        ("fleet examples/two-vehicles.toml", "", [true, true]),
        ("audit examples/yard-log.csv", "", [true, true]),
    ] {
        let mut command = rectlide(&format!("{args} --solid layer=Solid --level One"));
        let ran = command.write_stdin(stdin).assert().success();
        let warnings = String::from_utf8_lossy(&ran.get_output().stderr);
        let named = ["--solid", "--level"].map(|flag| warnings.contains(flag));
        assert_eq!(named, ignored, "{args}: {warnings}");
    }
}
