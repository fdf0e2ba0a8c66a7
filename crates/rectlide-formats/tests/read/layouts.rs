//! MovingAI and ROS maps.

use rectlide::{Shape, contains_point};
use rectlide_formats::ReadOptions;

use crate::{area, assert_refused, bounds, options, read};

fn moving_ai(rows: &[String]) -> String {
    let (height, width) = (rows.len(), rows[0].len());
    format!(
        "type octile\r\nheight {height}\r\nwidth {width}\r\nmap\r\n{}\r\n",
        rows.join("\r\n")
    )
}

#[test]
fn cells_become_few_boxes() {
    let map = moving_ai(&["TT.@".into(), "TTE@".into(), "...@".into()]);
    let scene = read(&[("m", &map)], &options(|it| it.cell = 2.0)).unwrap();
    assert_eq!(bounds(&scene), [[0.0, 0.0, 4.0, 4.0], [6.0, 0.0, 8.0, 6.0]]);
    let grid = scene.grid.unwrap();
    assert_eq!((grid.columns(), grid.rows()), (4, 3));
    assert!(grid.is_free(2, 1) && !grid.is_free(3, 1) && !grid.is_free(4, 1));
    let unmerged = read(&[("m", &map)], &options(|it| it.merge = false)).unwrap();
    assert_eq!(unmerged.shapes.len(), 7);
}

#[test]
fn merged_boxes_cover_each_blocked_cell_once() {
    let mut state = 1_u32;
    for percent in (5..100).step_by(5) {
        let mut symbol = |_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if (state >> 16) % 100 < percent {
                'T'
            } else {
                '.'
            }
        };
        let rows: Vec<String> = (0..13)
            .map(|_| (0..17).map(&mut symbol).collect())
            .collect();
        let scene = read(&[("m", &moving_ai(&rows))], &ReadOptions::default()).unwrap();
        for (row, line) in rows.iter().enumerate() {
            for (column, symbol) in line.chars().enumerate() {
                let middle = [column, row].map(|index| (index as f64 + 0.5) * 1.6);
                let covers = scene.shapes.iter().filter(|it| contains_point(*it, middle));
                assert_eq!(covers.count(), usize::from(symbol == 'T'));
            }
        }
    }
}

#[test]
fn broken_maps_are_refused() {
    for (body, cause) in [
        ("height 2\nwidth 2\nmap\n..\n.", "line 6: 1 cells"),
        ("height 2\nwidth 2\nmap\n..", "1 rows"),
        ("height 1\nwidth 2\nmap\n.x", "value \"x\""),
        ("height 9999999999\nwidth 9999999999\nmap\n", "`max_cells`"),
        ("width 2\nmap\n", "header"),
    ] {
        let map = format!("type octile\n{body}");
        assert_refused(read(&[("m", &map)], &ReadOptions::default()), cause);
    }
}

fn ros(settings: &str, image: &str) -> rectlide_formats::Result<rectlide_formats::Scene> {
    let yaml = format!(
        "image: 'm.pgm' # the floor\nresolution: 0.5\noccupied_thresh: 0.65\nfree_thresh: 0.196\n{settings}"
    );
    read(
        &[("maps/m.yaml", &yaml), ("maps/m.pgm", image)],
        &ReadOptions::default(),
    )
}

const IMAGE: &str = "P2 3 2 255 0 0 254 254 205 254 ";

#[test]
fn the_top_row_of_an_image_is_the_highest_y() {
    let scene = ros("origin: [10, 20, 0]", IMAGE).unwrap();
    assert_eq!(bounds(&scene), [[10.0, 20.5, 11.0, 21.0]]);
    assert!(scene.warnings[0].contains("1 cells are unknown"));
    let grid = scene.grid.unwrap();
    assert!(grid.is_free(0, 0) && !grid.is_free(1, 0) && !grid.is_free(0, 1));
}

#[test]
fn negate_yaw_and_raw_are_honoured() {
    assert_eq!(
        area(&ros("origin: [0, 0, 0]\nnegate: 1", IMAGE).unwrap()),
        1.0
    );
    let turned = ros("origin: [10, 20, 1.5707963267948966]", IMAGE).unwrap();
    assert_eq!(bounds(&turned), [[9.0, 20.0, 9.5, 21.0]]);
    let raw = ros("origin: [0, 0, 0]\nmode: raw", "P2 3 1 255 0 100 255 ").unwrap();
    assert_eq!((raw.shapes.len(), raw.shapes[0].center().x), (1, 0.75));
}

#[test]
fn broken_occupancy_maps_are_refused() {
    assert_refused(ros("", IMAGE), "origin");
    assert_refused(ros("origin: [0, 0, 0]", "P5 9 9 255 short"), "maps/m.pgm");
    assert_refused(
        ros("origin: [0, 0, 0]", "P5 60000 60000 255 "),
        "`max_cells`",
    );
}
