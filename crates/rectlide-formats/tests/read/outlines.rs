//! Circles, polygons and paths in scene files.

use rectlide::{Aabb, Figure, Hull, Obb, Outline, Shape};
use rectlide_formats::report::{Format, Report};
use rectlide_formats::{Anchor, ReadOptions, Result, Scene};

use crate::{assert_refused, options, read};

fn scene(text: &str) -> Result<Scene> {
    read(&[("scene", text)], &ReadOptions::default())
}

fn figures(scene: &Scene) -> Vec<Figure> {
    (0..scene.shapes.len())
        .map(|index| scene.figure(index))
        .collect()
}

fn only(text: &str) -> Figure {
    let scene = scene(text).unwrap();
    assert_eq!(
        (scene.shapes.len(), &scene.warnings[..]),
        (1, &[][..]),
        "{text}"
    );
    scene.figure(0)
}

#[test]
fn a_circle_reads_the_same_however_it_is_typed() {
    for text in [
        "cx,cy,radius\n1,2,1.5",
        "Center X;Center Y;Radio\n1;2;1,5",
        "x,y,r\n1,2,1.5",
        "cx (m),cy (m),radius (cm)\n1,2,150",
        "cx,cy,radius\nm,m,mm\n1,2,1500",
        "cx,cy,width,height,radius,wkt\n1,2,,,1.5,",
        "cx,cy,width,height,outline\n1,2,3,3,Round",
        "geometry,radius\nPOINT (1 2),1.5",
        r#"[{"cx": 1, "cy": 2, "radius": 1.5}]"#,
    ] {
        assert_eq!(
            only(text),
            Figure::circle([1.0, 2.0], 1.5).unwrap(),
            "{text}"
        );
    }
    let mixed = "x,y,w,h,radius\n0,0,1,1,\n5,5,,,1";
    assert_refused(scene(mixed), "could be the centre of a circle");
    let by_corner = read(
        &[("scene", mixed)],
        &options(|it| it.anchor = Some(Anchor::Corner)),
    );
    assert_eq!(
        by_corner.unwrap().figure(1),
        Figure::circle([6.0, 6.0], 1.0).unwrap()
    );
}

#[test]
fn a_row_that_gives_a_box_is_a_box_whatever_else_it_holds() {
    let unit = Figure::from(Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap());
    assert_eq!(
        only("x,y,w,h,radius (px),Radius,wkt,piece\n0,0,1,1,-3,large,POINT (5 5),lid"),
        unit
    );
    assert_eq!(only("x;y;w;h;radius\n0;0;1,000;1,0;1.25"), unit);
    assert_eq!(
        only(r#"[{"x": 0, "y": 0, "w": 1, "h": 1, "radius": [1], "geometry": {"a": 1}}]"#),
        unit
    );
    for (outline, cause) in [
        ("\"red\"", "expected round"),
        ("true", "expected round"),
        ("[[0, 0], [9, 0], [0, 9]]", "at least 18 by 18"),
        ("\"0 0, 0.5 0, 0.1 0.1, 0 0.5\"", "concave at vertex 2"),
    ] {
        let read = scene(&format!(
            r#"[{{"x": 0, "y": 0, "w": 1, "h": 1, "outline": {outline}}}]"#
        ))
        .unwrap();
        assert_eq!(figures(&read), [unit]);
        assert!(read.warnings[0].contains(cause), "{:?}", read.warnings);
    }
}

#[test]
fn well_known_text_reads_as_each_program_writes_it() {
    let triangle = Figure::polygon(&[[0.1, 0.0], [4.0, 0.0], [0.1, 3.0]]).unwrap();
    for wkt in [
        "POLYGON ((0.1 0, 4 0, 0.1 3, 0.1 0))",
        "MultiPolygon (((0.1 0,0.1 3,4 0,0.1 0)))",
        "SRID=25830;POLYGON((0.1 0,4 0,0.1 3))",
        "PolygonZ ((0.1 0 7, 4e0 0 7, 0.1 3 7, 0.1 0 7))",
        "POLYGON ZM ((0.1 0 7 1, 4 0 7 1, 0.1 3 7 1))",
    ] {
        assert_eq!(
            only(&format!("WKT,name\n\"{wkt}\",roof")),
            triangle,
            "{wkt}"
        );
    }
    let arrow = Outline::Hull(Hull::new(&[[1.0, 0.0], [-1.0, 0.5], [-1.0, -0.5]]).unwrap());
    let dart = Figure::new(Obb::new([5.0, 6.0], [2.0, 1.0], 0.3).unwrap(), arrow).unwrap();
    for outline in [
        "\"1 0, -1 0.5, -1 -0.5\"",
        "[[1, 0], [-1, 0.5],\n [-1, -0.5] ]",
    ] {
        let text = format!(
            r#"[{{"cx": 5, "cy": 6, "w": 2, "h": 1, "angle": 0.3, "outline": {outline}}}]"#
        );
        assert_eq!(only(&text), dart);
    }
}

#[test]
fn a_bad_shape_is_refused_with_its_line_and_cause() {
    for (wkt, cause) in [
        ("POLYGON ((0 0, 2 2, 2 0, 0 2))", "crosses itself at (1, 1)"),
        ("POLYGON ((0 0, 1 1, 2 2))", "three points"),
        (
            "POLYGON ((0 0, 1 0, 0 1), (5 5, 6 5, 5 6))",
            "hole at (5, 5)",
        ),
        (
            "POLYGON ((0 0, 1,5 0, 0 1))",
            "x and y with a space between them at \"1,5",
        ),
        ("POLYGON ((0 0, 1 0, 0 1)", "but the text ends"),
        ("LINESTRING (0 0, nan 1)", "vertex is NaN"),
        ("CIRCULARSTRING (0 0, 1 1, 2 0)", "expected a POLYGON"),
        ("POLYGON EMPTY", "expected a POLYGON"),
    ] {
        let refusal = scene(&format!("id,wkt\na,POINT (0 0)\nb,\"{wkt}\"")).unwrap_err();
        assert_eq!((refusal.line(), refusal.column()), (Some(3), Some("wkt")));
        assert_refused(Err(refusal), cause);
    }
    assert_refused(scene("cx,cy,radius\n0,0,-1"), "radius is -1");
    assert_refused(scene("id,cx,cy,radius\na,0,0,"), "the row has no shape");
    assert_refused(scene("id,cx,cy,radius\na,0,0,1\na,5,0,1"), "same id");
    let path = "wkt\n\"LINESTRING (0 0, 1 1, 2 0, 3 1)\"";
    assert_refused(
        read(&[("scene", path)], &options(|it| it.max_boxes = 2)),
        "max_boxes",
    );
}

#[test]
fn a_written_scene_keeps_its_pieces_and_every_bit() {
    let ring = "POLYGON ((0.1 0.1, 9.7 0.3, 9.9 9.1, 0.3 8.8), (3.3 3.1, 6.1 3.7, 4.4 6.9))";
    let text = format!(
        "{}court,static,,,,,,,,,,\"{ring}\"",
        include_str!("../../../../examples/yard.csv")
    );
    let first = scene(&text).unwrap();
    let court = first.pieces(first.shapes.len() - 1);
    assert!(court.len() > 2 && court.clone().all(|piece| first.ids.get(piece) == "court"));
    let corners = |scene: &Scene| {
        let describe = |it: &Figure| {
            (
                it.vertices().collect::<Vec<_>>(),
                it.radius(),
                it.frame().numbers(),
            )
        };
        figures(scene).iter().map(describe).collect::<Vec<_>>()
    };
    for format in [Format::Csv, Format::Json] {
        let mut bytes = Vec::new();
        let mut report = Report::new(&mut bytes, format);
        first
            .write(&mut report)
            .and_then(|()| report.finish())
            .unwrap();
        let again = scene(&String::from_utf8(bytes).unwrap()).unwrap();
        assert_eq!(
            (corners(&again), &again.warnings[..]),
            (corners(&first), &[][..])
        );
        assert!((0..first.shapes.len()).all(|index| again.pieces(index) == first.pieces(index)));
    }
}

#[test]
fn walls_come_in_metres_as_the_smallest_boxes_or_as_they_are() {
    let tilted =
        scene("wkt\n\"POLYGON ((0 0, 8 6, 5 10, -3 4))\"\n\"LINESTRING (0 0, 3 4)\"").unwrap();
    let areas: Vec<_> = tilted
        .shapes_in_meters()
        .iter()
        .map(|it| (it.size().x * it.size().y).round())
        .collect();
    assert_eq!(areas, [50.0, 0.0]);
    let in_mm = scene("id,cx (mm),cy (mm),radius (mm)\npost,0,0,500").unwrap();
    assert_eq!(in_mm.figures_in_meters()[0].radius(), 0.5);
}
