//! A scene keeps its bits when it is written, and an error carries its option.

use rectlide::Rect;
use rectlide_formats::report::{Format, Report};
use rectlide_formats::{Disk, ReadOptions, Scene, read_scene};

fn scene(text: &str) -> Scene {
    read_scene("s", text.as_bytes(), &Disk, &ReadOptions::default()).unwrap()
}

fn written(scene: &Scene, format: Format) -> String {
    let mut text = Vec::new();
    let mut report = Report::new(&mut text, format);
    scene.write(&mut report).unwrap();
    report.finish().unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_written_scene_has_the_same_boxes() {
    let rows = |header: &str, row: fn(f64) -> String| {
        let rows = (-300..300).map(|k| row(f64::from(k) / 10.0) + "\n");
        format!("{header}\n{}", rows.collect::<String>())
    };
    for text in [
        rows("x,y,w,h", |it| format!("{it},0.1,1.6,100.3")),
        rows("cx,cy,w,h,angle", |it| format!("1,2,3,4,{it}")),
        rows("cx,cy,w,h,angle_deg", |it| format!("1,2,3,4,{}", it * 15.0)),
    ] {
        let first = scene(&text);
        for format in [Format::Csv, Format::Json] {
            assert_eq!(scene(&written(&first, format)).shapes, first.shapes);
        }
    }
}

#[test]
fn a_plain_scene_is_written_as_it_was_typed() {
    let text = "id,cx,cy,width,height,angle\na,1,2,3,4,0.3\nb,8,8,16,16,0\n";
    assert_eq!(written(&scene(text), Format::Csv), text);
    assert!(matches!(scene(text).shapes[1], Rect::Aligned(_)));
}

#[test]
fn an_edited_box_outranks_its_exact_numbers() {
    let text = written(&scene("x,y,w,h\n0.1,0,100.3,1"), Format::Csv);
    assert!(text.contains(",exact\n1,50.2"), "{text}");
    let moved = scene(&text.replace("1,50.2", "1,60.2"));
    assert_eq!(rectlide::Shape::center(&moved.shapes[0]).x.floor(), 60.0);
    assert_eq!(scene("x,y,w,h,exact\n0,0,1,1,yes").shapes.len(), 1);
}

#[test]
fn an_error_carries_its_option_and_leaves_the_users_text_alone() {
    let mut options = ReadOptions::default();
    options.max_boxes = 0;
    let text = "x,y,w,h\n0,0,1,1".as_bytes();
    let error = read_scene("{level} --cell", text, &Disk, &options).unwrap_err();
    assert_eq!(error.option(), Some("max_boxes"));
    assert!(error.to_string().ends_with("`max_boxes`"));
    options.spelling = str::to_uppercase;
    let error = read_scene("{level} --cell", text, &Disk, &options).unwrap_err();
    let expected = "{level} --cell: more than 0 boxes; raise the limit with MAX_BOXES";
    assert_eq!(error.to_string(), expected);
}
