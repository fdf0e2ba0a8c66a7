//! `sweep` and `simulate`

use serde_json::json;

use crate::{assert_near, json, pick};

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
