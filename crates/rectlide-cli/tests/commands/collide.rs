//! `collide`

use serde_json::json;

use crate::{assert_near, assert_refused, json, pick, pile, rectlide, stdout};

const TWO: &str = "id,x,y,width,height\nb,0,0,4,4\na,3,1,3,2\n";

#[test]
fn a_contact_has_every_field_in_every_format() {
    assert_eq!(
        json("collide - --area", TWO)["contacts"],
        json!([{
            "a": "b", "b": "a", "relation": "overlapping", "depth": 1, "normal": [1, 0],
            "mtv": [-1, 0], "points": [[3, 1], [3, 3]], "area": 2, "iou": 0.1,
        }])
    );
    assert_eq!(
        stdout("collide - --format csv", TWO),
        "a,b,relation,depth,normal_x,normal_y,mtv_x,mtv_y,point1_x,point1_y,point2_x,point2_y\n\
         b,a,overlapping,1,1,0,-1,0,3,1,3,3\n"
    );
    assert_eq!(
        stdout("collide -", TWO),
        "1 pair among 2 boxes\n\n\
         a  b  relation     depth  normal  mtv      points\n\
         b  a  overlapping  1      (1, 0)  (-1, 0)  (3, 1) (3, 3)\n"
    );
}

#[test]
fn typed_decimals_that_meet_are_touching() {
    let shelves = "x,y,width,height\n0.1,0,0.2,1\n0.3,0,1,1\n";
    let relations = |flags| pick(&json(flags, shelves)["contacts"], &["relation"]);
    assert!(relations("collide -").is_empty());
    assert_eq!(relations("collide - --touch include"), ["touching"]);
    assert_eq!(relations("collide - --tolerance 0"), ["overlapping"]);
}

#[test]
fn within_adds_touching_and_separated_pairs() {
    let row = "x,y,w,h\n0,0,1,1\n1,0,1,1\n2.5,0,1,1\n";
    let contacts = &json("collide - --within 0.5", row)["contacts"];
    assert_eq!(
        pick(contacts, &["a", "b", "relation"]),
        ["1 2 touching", "2 3 separated"]
    );
    assert_near(&contacts[1]["distance"], 0.5);
    assert_eq!(contacts[1]["normal"], json!([1, 0]));
}

#[test]
fn bounds_and_layers_change_the_count() {
    let diagonals = "cx,cy,w,h,angle_deg\n0,0,4,0.1,45\n1,0,4,0.1,45\n";
    assert_eq!(stdout("collide - --count", diagonals), "0\n");
    assert_eq!(json("collide - --count --bounds", diagonals)["count"], 1);
    let layered = "x,y,w,h,layer,mask\n0,0,1,1,1,2\n0,0,1,1,1,\n0,0,1,1,0b10,\n";
    assert_eq!(
        pick(&json("collide -", layered)["contacts"], &["a", "b"]),
        ["1 3", "2 3"]
    );
}

#[test]
fn layers_give_the_same_pairs_as_brute_force_with_few_groups_or_many() {
    for groups in [3_u32, 40] {
        let layers = |row: u32| (row % groups + 1, (row % groups + 1) * 5 % 7);
        let rows =
            (0..90).map(|row| format!("{},0,9,1,{},{}\n", row, layers(row).0, layers(row).1));
        let scene = format!("x,y,w,h,layer,mask\n{}", rows.collect::<String>());
        let meet = |a, b| layers(a).0 & layers(b).1 != 0 && layers(b).0 & layers(a).1 != 0;
        let expected: Vec<_> = (0..90)
            .flat_map(|a| (a + 1..90.min(a + 9)).map(move |b| (a, b)))
            .filter(|&(a, b)| meet(a, b))
            .map(|(a, b)| format!("{} {}", a + 1, b + 1))
            .collect();
        assert_eq!(
            pick(&json("collide -", &scene)["contacts"], &["a", "b"]),
            expected
        );
        let one_short = format!("collide - --max-pairs {}", expected.len() - 1);
        assert_refused(rectlide(&one_short).write_stdin(scene), "--max-pairs");
    }
}

#[test]
fn check_sets_the_exit_status() {
    rectlide("collide examples/warehouse.csv").assert().code(0);
    rectlide("collide examples/warehouse.csv --check")
        .assert()
        .code(1);
    rectlide("collide examples/bullets.csv --check")
        .assert()
        .code(0);
}

#[test]
fn too_many_pairs_are_refused_before_any_output() {
    assert_eq!(stdout("collide - --count --max-pairs 10", &pile(5)), "10\n");
    for command in ["collide -", "collide - --count", "sweep -"] {
        let mut command = rectlide(&format!("{command} --max-pairs 9"));
        assert_refused(command.write_stdin(pile(5)), "--max-pairs");
    }
}

#[test]
fn long_output_is_in_file_order_on_any_number_of_threads() {
    let [one, three] =
        [1, 3].map(|n| stdout(&format!("collide - --format csv --threads {n}"), &pile(400)));
    assert_eq!(one, three);
    let expected = (1..=400).flat_map(|a| (a + 1..=400).map(move |b| format!("{a},{b}")));
    assert!(
        one.lines()
            .skip(1)
            .map(|line| line.split(",overlapping").next().unwrap())
            .eq(expected)
    );
}

#[test]
#[ignore = "needs RECTLIDE_DATA"]
fn real_data_gives_the_expected_pairs() {
    let read = |name: &str| {
        let folder = std::env::var("RECTLIDE_DATA").unwrap();
        std::fs::read_to_string(format!("{folder}/boxes/{name}.csv")).unwrap()
    };
    let (frame, footprints) = (read("lankershim-frame"), read("us101-footprints"));
    let contacts = &json("collide - --area", &frame)["contacts"];
    assert_eq!(pick(contacts, &["a", "b"]), ["1247 1266"]);
    assert_near(&contacts[0]["area"], 0.0550828);
    assert_eq!(stdout("collide - --count --bounds", &frame), "8\n");
    assert_eq!(stdout("collide - --count", &footprints), "31623\n");
    assert_eq!(stdout("collide - --count --bounds", &footprints), "64948\n");
}

#[test]
fn the_rows_of_a_long_file_are_counted_before_they_are_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "x,y,w,h\n?,0,1,1\n\n# note\n0,0,1,1\n").unwrap();
    for (limit, cause) in [(1, "--max-boxes"), (2, "line 2")] {
        let mut command = rectlide(&format!("collide --max-boxes {limit}"));
        assert_refused(command.arg(file.path()), cause);
    }
}
