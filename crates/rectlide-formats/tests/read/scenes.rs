//! Scene files.

use rectlide::{Aabb, Rect, Shape};
use rectlide_formats::{Anchor, Disk, ReadOptions, Result, Scene, read_scene};

use crate::{assert_refused, bounds, options, read};

fn scene(text: &str) -> Result<Scene> {
    read(&[("s", text)], &ReadOptions::default())
}

#[test]
fn every_form_gives_the_same_box() {
    for text in [
        "cx,cy,width,height\n2,4,2,4",
        "X;Y;Ancho (m);Alto (m);Ángulo\n1,0;2;2;4;",
        "xmin,ymin,xmax,ymax\n1,2,3,6",
        "min_x,min_y,w,h\n1,2,2,4",
        "cx,cy,w,h,angle_deg\n2,4,4,2,90",
        "cx,cy,w,h,Ángulo en grados\n2,4,4,2,90",
        "```csv\ncx,cy,w,h\n-,-,-,-\n2,4,2,4\n```",
        "cx,cy,w,h,Angle (°)\n2,4,4,2,90",
        "cx (m),cy (m),width_mm,height [cm]\n2,4,2000,400",
        "cx,cy,width,height,angle\n,,,,deg\n2,4,4,2,-90",
        "cx,cy,x,y,width,height\n,,1,2,2,4",
        r#"[{"Min X": 1, "minY": "2", "max_x": 3.0, "max_y": 6, "angle": null, "note": [1]}]"#,
    ] {
        let scene = scene(text).unwrap();
        assert_eq!(bounds(&scene), [[1.0, 2.0, 3.0, 6.0]], "{text}");
        assert_eq!((scene.ids.get(0), scene.warnings.len()), ("1", 0), "{text}");
    }
}

#[test]
fn bounds_are_kept_exactly() {
    let scene = scene("min_x,min_y,max_x,max_y\n0.1,0.7,0.3,4000000.1").unwrap();
    let exact = Aabb::new([0.1, 0.7], [0.3, 4000000.1]).unwrap();
    assert_eq!(scene.shapes, [Rect::Aligned(exact)]);
}

#[test]
fn a_turned_corner_needs_an_anchor() {
    let text = "x,y,width,height,angle_deg\n10,20,4,2,90";
    assert_refused(scene(text), "`anchor`");
    for (anchor, center) in [
        (Anchor::Center, [10.0, 20.0]),
        (Anchor::Corner, [9.0, 22.0]),
    ] {
        let scene = read(&[("s", text)], &options(|it| it.anchor = Some(anchor))).unwrap();
        assert_eq!(scene.shapes[0].center(), center.into());
    }
}

#[test]
fn rates_are_converted() {
    let scene = scene("cx,cy,w,h,vx (km/h),omega (deg/s)\n0,0,1,1,36,180").unwrap();
    assert!((scene.attributes(0).velocity.x - 10.0).abs() < 1e-12);
    assert_eq!(scene.attributes(0).omega, std::f64::consts::PI);
}

#[test]
fn attributes_stay_with_their_rows() {
    let masses = [1.0, 1.0, 2.0, 2.0, 2.0, 1.0, 3.0, 3.0];
    let rows = masses.map(|mass| format!("0,0,1,1,{mass}\n")).concat();
    let scene = scene(&format!("cx,cy,w,h,mass\n{rows}")).unwrap();
    assert!((0..8).map(|index| scene.attributes(index).mass).eq(masses));
}

#[test]
fn doubtful_rows_draw_a_warning() {
    for (text, boxes, warning) in [
        ("cx,cy,w,h,angle\n0,0,1,1,45", 1, "looks like degrees"),
        ("cx,cy,w,h,Rotation Z\n0,0,1,1,1", 1, "name it angle"),
        ("cx,cy,largo,ancho,alto\n0,0,3,1,2", 1, "not used"),
        ("cx,cy,w,h,angle\n0,0,1,1", 1, "fewer cells"),
        ("x,y,w,h,layer\n0,0,1,1,0\n0,0,1,1,0", 2, "meets nothing"),
        (
            "x,y,w,h,type\n0,0,1,1,crate\n0,0,1,1,static",
            2,
            "name it kind",
        ),
        ("x,y,w,h,isStatic\n0,0,1,1,TRUE", 1, "set kind to static"),
        (
            "x,y,w,h,sensor\n0,0,1,1,lidar\n0,0,1,1,radar",
            2,
            "is solid",
        ),
        (
            "x,y,w,h,friction\n0,0,1,1,high\n0,0,1,1,-1",
            2,
            "coefficient",
        ),
        (
            "id,x,y,w,h\na,0,0,1,1\nb,0,0,2,1\nTotal,0,0,3,2",
            2,
            "row of totals",
        ),
    ] {
        let scene = scene(text).unwrap();
        assert_eq!(scene.shapes.len(), boxes);
        assert!(
            matches!(&scene.warnings[..], [only] if only.contains(warning)),
            "{text}"
        );
    }
    let plain = scene("x,y,w,h,type,sensor,static\n0,0,1,1,rack,no,false");
    assert!(plain.unwrap().warnings.is_empty());
    let named_total = scene("id,x,y,w,h\na,0,0,1,1\nb,0,0,2,1\ntotal,0,0,5,2");
    assert_eq!(named_total.unwrap().shapes.len(), 3);
}

#[test]
fn a_header_alone_is_an_empty_scene() {
    for text in ["cx,cy,width,height", "[]", r#"{"version": 1, "boxes": []}"#] {
        assert!(scene(text).unwrap().shapes.is_empty());
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    for (text, cause) in [
        (
            "x,y,W,h\n0,0,-1,1",
            "s, line 2, column \"W\", value \"-1\": expected a size",
        ),
        (
            "x,y,w,h\n0,,1,1",
            "column \"y\", value \"\": expected a number",
        ),
        ("x,y,w,h\n1e300,0,1,1", "within"),
        ("xmin,ymin,xmax,ymax\n2,0,1,1", "no less than the minimum"),
        (
            "id,x,y,w,h\na,0,0,1,1\nb,0,0,1,1\n\na,0,0,1,1",
            "line 5, column \"id\", value \"a\": line 2",
        ),
        ("x,y,w,h,kind\n0,0,1,1,wall", "static, kinematic"),
        ("x,y,w,h,mass\n0,0,1,1,0", "above zero"),
        ("x,y,w,h,restitution\n0,0,1,1,2", "0 to 1"),
        ("x,y,w,h,mask\n0,0,1,1,4294967296", "32-bit"),
        ("x,y,w (mm),h (m)\n", "different units"),
        ("x,y,w,h,angle (turns)\n", "rad or deg"),
        ("x,y,w\n0,0,1", "expected cx, cy"),
        (
            "[\n{\"x\":0,\"y\":0,\"w\":1,\"h\":1},\n{\"x\":0,\"y\":0,\"w\":true,\"h\":1}]",
            "line 3, column \"w\"",
        ),
        (r#"[{"x":0,"x":1,"y":0,"w":1,"h":1}]"#, "the same thing"),
        (r#"{"version": 2, "boxes": []}"#, "version 1"),
        (r#"[{"x": 0"#, "ends too early"),
    ] {
        assert_refused(scene(text), cause);
    }
}

#[test]
fn a_long_file_keeps_its_order_and_reports_its_first_fault() {
    let mut rows: Vec<String> = (0..30_000).map(|x| format!("{x},0,1,1")).collect();
    let read = |rows: &[String]| scene(&format!("cx,cy,w,h\n{}", rows.join("\n")));
    let centers = read(&rows)
        .unwrap()
        .shapes
        .into_iter()
        .map(|it| it.center().x);
    assert!(centers.eq((0..30_000).map(f64::from)));
    rows[20_001] = "1,2,3,4,5".into();
    assert_refused(read(&rows), "line 20003");
    rows[20_000] = "x,0,1,1".into();
    assert_refused(read(&rows), "line 20002");
}

#[test]
fn limits_name_their_flags() {
    let two = [("s", "x,y,w,h\n0,0,1,1\n0,0,1,1")];
    assert!(read(&two, &options(|it| it.max_boxes = 2)).is_ok());
    assert_refused(read(&two, &options(|it| it.max_boxes = 1)), "`max_boxes`");
    let padded = format!("[]{}", " ".repeat(1_000_000));
    assert_refused(
        read(&[("s", &padded)], &options(|it| it.max_file_mb = 1)),
        "`max_file_mb`",
    );
}

#[test]
fn the_first_accent_may_come_late() {
    let filler = " ".repeat(200);
    let csv = format!(
        "x,y,w,h,id\n{}0,0,1,1,cañón\n",
        format!("0,0,1,1,{filler}\n").repeat(6000)
    );
    let json = format!(
        r#"[{{{}"x":0,"y":0,"w":1,"h":1,"id":"cañón"}}]"#,
        filler.repeat(6000)
    );
    for text in [csv, json] {
        let windows: Vec<u8> = text.chars().map(|c| c as u8).collect();
        for bytes in [text.as_bytes(), &windows] {
            let scene = read_scene("s", bytes, &Disk, &ReadOptions::default()).unwrap();
            assert_eq!(scene.ids.iter().last(), Some("cañón"));
        }
    }
}

#[test]
fn a_named_unit_gives_the_shapes_in_meters() {
    let mut walls = scene("x (mm),y,w,h\n1000,2000,500,250").unwrap();
    assert_eq!(bounds(&walls), [[1000.0, 2000.0, 1500.0, 2250.0]]);
    walls.shapes = walls.shapes_in_meters();
    assert_eq!(bounds(&walls), [[1.0, 2.0, 1.5, 2.25]]);

    let mixed = r#"[{"x_mm":0,"y":0,"w":1,"h":1}, {"x_m":0,"y":0,"w":1,"h":1}]"#;
    assert_refused(scene(mixed), "another unit of length");
}

#[test]
fn a_workbook_is_named_as_one() {
    assert_refused(scene("PK\x03\x04"), "save it as CSV");
}
