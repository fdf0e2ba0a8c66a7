//! `sweep` and `simulate`

use serde_json::json;

use crate::{assert_near, assert_refused, json, pick, pile, rectlide, stderr, stdout};

const SHOT: &str = "id,kind,cx,cy,w,h,vx\nbullet,,0,0,1,1,100\nwall,static,10.51,0,0.02,9,\n";

#[test]
fn sweep_gives_times_in_seconds() {
    let impact = &json("sweep - --dt 2", SHOT)["impacts"][0];
    assert_near(&impact["time"], 0.1);
    assert_eq!(
        [&impact["normal"], &impact["status"]],
        [&json!([1, 0]), &json!("hit")]
    );
    assert_eq!(json("sweep - --dt 0.09", SHOT)["impacts"], json!([]));
}

#[test]
fn sweep_sees_turns_and_starts_in_overlap() {
    let scene = "id,x,y,w,h,omega\nbar,-2,0,4,0,1\nroof,-9,1,18,1,\nlamp,5,1.5,1,1,\n";
    let impacts = &json("sweep -", scene)["impacts"];
    assert_eq!(
        pick(impacts, &["a", "b", "status"]),
        ["bar roof hit", "roof lamp overlapping"]
    );
    assert_near(&impacts[0]["time"], 0.5_f64.asin());
}

#[test]
fn sweep_hits_a_one_way_box_only_on_its_face() {
    let scene = "id,cx,cy,w,h,vy,one_way\n\
                 falling,-3,3,1,1,-5,\nledge,0,0,9,1,,max_y\nrising,3,-3,1,1,5,\n";
    assert_eq!(
        pick(&json("sweep -", scene)["impacts"], &["a", "b"]),
        ["falling ledge"]
    );
}

#[test]
fn only_discrete_detection_lets_the_bullet_through() {
    for mode in ["discrete", "substeps", "swept", "continuous"] {
        let result = json(
            &format!("simulate - --dt 0.07 --steps 3 --detection {mode}"),
            SHOT,
        );
        let x = result["bodies"][0]["cx"].as_f64().unwrap();
        assert_eq!(x > 10.001, mode == "discrete", "{mode}: {x}");
    }
}

#[test]
fn events_are_timed_from_the_start_of_the_run() {
    let run = "simulate - --dt 0.07 --steps 3";
    let events = &json(run, SHOT)["events"];
    assert_eq!(pick(events, &["kind", "a", "b"]), ["begin bullet wall"]);
    assert_near(&events[0]["time"], 0.1);
    assert!(stdout(&format!("{run} --format csv"), SHOT).starts_with("id,cx,cy,angle,vx,vy\n"));
    assert!(stdout(&format!("{run} --format csv --events"), SHOT).starts_with("time,kind,a,b\n"));
    rectlide(&format!("{run} --check"))
        .write_stdin(SHOT)
        .assert()
        .code(1);
}

#[test]
fn mass_restitution_and_layers_reach_the_world() {
    let scene =
        "cx,cy,w,h,vx,mass,restitution,mask\n0,0,1,1,4,1,1,\n2,0,1,1,0,3,,\n3.5,0,1,1,,,,0\n";
    let bodies = &json("simulate - --dt 1 --steps 2", scene)["bodies"];
    for (index, speed) in [-2.0, 2.0, 0.0].into_iter().enumerate() {
        assert_near(&bodies[index]["vx"], speed);
    }
}

#[test]
fn the_example_hero_lands_and_walks_without_losing_ground() {
    let level = "examples/level.tmx --solid layer=Solid --solid class=player";
    let result = json(&format!("simulate {level} --steps 60 --gravity 0,900"), "");
    let hero = result["bodies"].as_array().unwrap().last().unwrap();
    assert_near(&hero["cx"], 37.0 + 90.0);
    assert_near(&hero["cy"], 192.0 - 11.0);
}

#[test]
fn a_replay_holds_the_run_with_ids_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replay.html");
    let mut command = rectlide("simulate - --dt 0.07 --steps 3 --html");
    command
        .arg(&path)
        .write_stdin(SHOT.replace("bullet", "</script>"))
        .assert()
        .success();
    let page = std::fs::read_to_string(path).unwrap();
    let data = page
        .split("id=\"data\">")
        .nth(1)
        .unwrap()
        .split("</script>")
        .next();
    let data: serde_json::Value = serde_json::from_str(data.unwrap()).unwrap();
    assert_eq!(data["events"][0]["ids"], json!(["</script>", "wall"]));
    let samples = data["tracks"][0]["samples"].as_array().unwrap();
    for (sample, x) in [0.0, 7.0, 10.0, 10.0].into_iter().enumerate() {
        assert_near(&samples[sample][1], x);
    }
    assert!(!page.contains("http"));
}

#[test]
fn simulate_names_the_limit_it_is_past() {
    for (flags, flag) in [
        ("--steps 99999999999", "--max-steps"),
        ("--max-pairs 2", "--max-pairs"),
        ("--max-events 2", "--max-events"),
    ] {
        assert_refused(
            rectlide(&format!("simulate - {flags}")).write_stdin(pile(9)),
            flag,
        );
    }
}

#[test]
fn the_limit_on_pairs_holds_at_every_step() {
    // Both scenes start apart. Three boxes land on one spot, and four close up into a row.
    let pile = "x,y,w,h,vx,kind\n-9,0,1,1,9,kinematic\n9,0,1,1,-9,dynamic\n18,0,1,1,-18,dynamic\n";
    let row = "x,y,w,h,vx\n0,0,1,1,3\n1.1,0,1,1,2\n2.2,0,1,1,1\n3.3,0,1,1,0\n";
    for (scene, mode) in [(pile, "discrete"), (row, "continuous")] {
        let args = format!("simulate - --dt 1 --steps 1 --detection {mode} --max-pairs");
        let mut command = crate::rectlide(&format!("{args} 2"));
        crate::assert_refused(command.write_stdin(scene), "in step 1: more than 2 pairs");
        crate::stdout(&format!("{args} 3"), scene);
    }
}

#[test]
fn a_scene_at_rest_draws_a_warning_and_static_pairs_have_no_impact() {
    let walls = "x,y,w,h,kind\n0,0,2,2,static\n1,1,2,2,static\n";
    assert!(stderr("sweep - --check", walls).contains("no box moves"));
    assert!(stderr("simulate -", walls).contains("every box is static"));
    assert!(stderr("simulate -", &pile(1)).contains("no --gravity"));
    assert_eq!(stderr("sweep -", SHOT) + &stderr("simulate -", SHOT), "");
}

#[test]
fn a_crush_that_spans_steps_is_listed_once() {
    let scene = "id,cx,cy,w,h,kind,vy\n\
                 lift,0,-1,4,2,kinematic,1\nhero,0,1,1,2,character,0\nroof,0,3,4,1,static,0\n";
    let events = json("simulate - --gravity 0,-9.8 --dt 1/60 --steps 40", scene);
    let mut crushes = pick(&events["events"], &["kind", "a", "b"]);
    crushes.retain(|event| event.starts_with("crushed"));
    assert_eq!(crushes, ["crushed hero lift"]);
}
