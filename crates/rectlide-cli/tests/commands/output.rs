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
fn runs_and_logs_are_drawn_with_their_events() {
    let log = include_str!("../../../../examples/yard-log.csv");
    let resting = "id,x,y,w,h,kind\nfloor,0,0,9,1,static\nlow,1,2,1,1,\nhigh,4,90,1,1,\n";
    for (args, stdin, expected) in [
        ("audit -", log, [2, 1, 2]),
        (
            "fleet examples/two-vehicles.toml --guard reactive",
            "",
            [2, 1, 0],
        ),
        ("simulate - --gravity 0,-9.8", resting, [1, 0, 0]),
    ] {
        let svg = svg(args, stdin);
        let count = |class| svg.matches(&format!("class=\"{class}\"")).count();
        assert_eq!(["hit", "cross", "ring"].map(count), expected, "{args}");
        assert_eq!(count("track") > 0, args.starts_with("audit"));
    }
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

/// Each flag that names an output file, with a command that prints more than a pipe holds.
#[cfg(unix)]
fn writers() -> impl Iterator<Item = (String, String)> {
    let rows = (0..100).map(|id| format!("0,{id},0,0,0,1,1\n"));
    let log = format!(
        "time,id,cx,cy,angle,length,width\n{}",
        rows.collect::<String>()
    );
    let fleet = include_str!("../../../../examples/small-warehouse.toml");
    let row = format!(
        "x,y,w,h\n{}",
        (0..6000)
            .map(|x| format!("{x},0,0.5,1\n"))
            .collect::<String>()
    );
    let commands = [
        ("collide -", &["--svg"][..], pile(100)),
        ("sweep -", &["--svg"], pile(100)),
        ("query - --box -1,-1,9000,9", &["--svg"], row.clone()),
        ("convert -", &["--svg"], row.clone()),
        ("simulate - --steps 1", &["--svg", "--html"], row),
        (
            "fleet - --duration 1500",
            &["--svg", "--html", "--log"],
            fleet.into(),
        ),
        ("audit -", &["--svg", "--html"], log),
    ];
    commands.into_iter().flat_map(|(command, flags, stdin)| {
        let with = move |flag| (format!("{command} --format json {flag}"), stdin.clone());
        flags.iter().map(with)
    })
}

#[cfg(unix)]
#[test]
fn an_interrupted_command_leaves_the_file_intact() {
    for ((args, stdin), signal) in writers().zip(["INT", "TERM", "KILL"].iter().cycle()) {
        let file = Precious::new();
        let path = file.path();
        let args: Vec<_> = args.split(' ').chain([&*path]).collect();
        // The new contents are written by now, and the command is blocked on its full pipe.
        let mut child = spawn(&args, &stdin);
        // A job in the background inherits an order to ignore INT, hence the second signal.
        let script = format!("kill -{signal} {0}; kill -TERM {0}", child.id());
        Command::new("sh").args(["-c", &script]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), None, "{args:?}");
        file.assert_intact();
    }
}

#[cfg(unix)]
#[test]
fn running_out_of_space_leaves_every_file_intact() {
    let (result, side) = (Precious::new(), Precious::new());
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" \"$@\"";
    let run = |args: &str, stdin: &str| {
        let mut command = assert_cmd::Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_rectlide")]);
        command.args(["-o", &result.path()]).args(args.split(' '));
        command.args(args.contains("--").then(|| side.path()));
        assert_refused(command.write_stdin(stdin), "cannot write");
        result.assert_intact();
        side.assert_intact();
    };
    run("collide -", &pile(200));
    writers().for_each(|(args, stdin)| run(&args, &stdin));
    // These results would fit, and the other file is small enough to wait in a buffer.
    run("audit - --html", "time,id,cx,cy,angle,length,width\n");
    run(
        "fleet - --log",
        include_str!("../../../../examples/two-vehicles.toml"),
    );
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let file = Precious::new();
    let link = file.0.path().join("link.csv");
    symlink(file.path(), &link).unwrap();
    fs::set_permissions(&link, fs::Permissions::from_mode(0o640)).unwrap();
    rectlide("convert - -o")
        .arg(&link)
        .write_stdin(pile(1))
        .assert()
        .success();
    assert!(link.is_symlink() && fs::read_to_string(file.path()).unwrap().starts_with("id,"));
    assert_eq!(link.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(file.0.path().read_dir().unwrap().count(), 2);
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

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.csv"), pile(2)).unwrap();
    for args in [
        "collide in.csv -o ./in.csv",
        "-o in.csv audit in.csv",
        "convert in.csv --svg in.csv",
        "simulate in.csv --html out --svg out",
    ] {
        assert_refused(rectlide(args).current_dir(&folder), "named twice");
    }
    let kept = std::fs::read_to_string(folder.path().join("in.csv"));
    assert_eq!(kept.unwrap(), pile(2));
}

#[test]
fn a_converted_file_reads_back_whatever_its_extension() {
    let folder = tempfile::tempdir().unwrap();
    let mut convert = rectlide("convert - -o scene.txt");
    convert
        .current_dir(&folder)
        .write_stdin(pile(3))
        .assert()
        .success();
    let mut count = rectlide("collide scene.txt --count");
    count.current_dir(&folder).assert().success().stdout("3\n");
}
