//! Reading trajectory logs.

use std::f64::consts::{FRAC_PI_2, PI};
use std::io::{Read, Write};

use rectlide::Shape;
use rectlide_formats::vehicles::{AngleConvention, Log, LogField, LogOptions, Reference};

/// Time, x, y, heading, length and width.
type Row = [f64; 6];
type Change = fn(&mut LogOptions);

fn open(bytes: &[u8], change: Change) -> Result<Log<'_>, String> {
    let mut options = LogOptions::default();
    change(&mut options);
    Log::open("log", bytes, &options).map_err(|error| error.to_string())
}

fn drain(log: &mut Log) -> Result<Vec<(String, Row)>, String> {
    let mut rows = Vec::new();
    while let Some((id, it)) = log.next_sample().map_err(|error| error.to_string())? {
        rows.push((
            id.to_owned(),
            [
                it.time,
                it.pose.x,
                it.pose.y,
                it.pose.heading,
                it.length,
                it.width,
            ],
        ));
    }
    Ok(rows)
}

#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, change: Change, expected: &[(&str, Row)]) -> Vec<String> {
    let mut log = open(text.as_ref(), change).unwrap();
    let rows = drain(&mut log).unwrap();
    let same = |(a, b): (&(String, Row), &(&str, Row))| {
        a.0 == b.0 && a.1.iter().zip(b.1).all(|(x, y)| (x - y).abs() < 1e-6)
    };
    assert!(
        rows.len() == expected.len() && rows.iter().zip(expected).all(same),
        "{rows:?}"
    );
    log.warnings()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = open(text.as_bytes(), |_| ())
        .and_then(|mut log| drain(&mut log))
        .unwrap_err();
    assert!(message.contains(cause), "{message}");
}

const HEADER: &str = "time,id,cx,cy,angle,length,width\n";
const CART: [(&str, Row); 1] = [("cart", [1.5, 3.048, 6.096, FRAC_PI_2, 1.524, 0.762])];

#[test]
fn a_fleet_log_is_read_plain_or_gzipped() {
    let saved = "time,id,cx,cy,angle,length,width,speed,state\n1.5,cart,3.048,6.096,1.5707963267948966,1.524,0.762,2,braking\n";
    assert_reads(saved, |_| (), &CART);
    let mut log = open(saved.as_bytes(), |_| ()).unwrap();
    assert_eq!(log.next_sample().unwrap().unwrap().1.speed, Some(2.0));

    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(saved.as_bytes()).unwrap();
    assert_reads(zipped.finish().unwrap(), |_| (), &CART);
}

#[test]
fn every_convention_gives_the_same_sample() {
    let cases: [(&str, Change); 12] = [
        (
            "t,id,x,y,bearing_rad,length,width\n1.5,cart,3.048,6.096,0,1.524,0.762\n",
            |_| (),
        ),
        (
            "time_s,id,x,y,angle_deg,length,width\n1.5,cart,3.048,6.096,90,1.524,0.762\n",
            |it| it.frame_rate = Some(10.0),
        ),
        (
            "time,id,x,y,angle_deg,length,width\n15,cart,3.048,6.096,90,1.524,0.762\n",
            |it| it.frame_rate = Some(10.0),
        ),
        (
            "Fecha;Hora;id;x;y;angle_deg;length;width\n01/03/2024;0:00:01,5;cart;3,048;6,096;90;1,524;0,762\n",
            |_| (),
        ),
        (
            "Registro\n\nTiempo (s);Vehículo;X (mm);Y (mm);Ángulo (°);Largo;Ancho\n1,5;cart;3048;6096;90;1,524;0,762\n",
            |_| (),
        ),
        (
            "track_id,frame_id,timestamp_ms,x,y,psi_rad,length,width\ncart,7,1500,3.048,6.096,1.5707963,1.524,0.762\n",
            |_| (),
        ),
        (
            "t,id,x,y,bearing,length,width\n1.5,cart,3.048,6.096,0,1.524,0.762\n",
            |_| (),
        ),
        (
            "frame,id,x,y,heading,length,width\n15,cart,10,20,90,5,2.5\n",
            |it| {
                (it.frame_rate, it.length_unit, it.angle) =
                    (Some(10.0), Some(0.3048), Some(AngleConvention::Degrees));
            },
        ),
        (
            "time,id,x,y,yaw,length,width\n1500,cart,3.048,6.858,0,1.524,0.762\n",
            |it| {
                (it.time_unit, it.reference, it.angle) = (
                    Some(1e-3),
                    Some(Reference::Front),
                    Some(AngleConvention::Compass),
                );
            },
        ),
        (
            "time,id,x,y,angle_deg,width\n1.5,cart,3.048,5.334,90,\n",
            |it| {
                (it.reference, it.length, it.width) =
                    (Some(Reference::Rear), Some(1.524), Some(0.762));
            },
        ),
        (
            "Zeit (ms),id,x,y,angle_deg,length,width\n1500,cart,6.096,3.048,90,1.524,0.762\n",
            |it| {
                it.columns = vec![
                    (LogField::Time, "Zeit".into()),
                    (LogField::X, "y".into()),
                    (LogField::Y, "x".into()),
                ];
            },
        ),
        (
            "time,id,x,y,angle_deg,length,width\n0:00:01.5,cart,3.048,6.096,90,1.524,0.762\n",
            |_| (),
        ),
    ];
    for (text, change) in cases {
        assert_reads(text, change, &CART);
    }
}

#[test]
fn a_mapped_column_keeps_its_unit() {
    let text = "Zeit (ms),id,ost_mm,y,Gier deg,length,width\n1500,cart,3048,6.096,90,1.524,0.762\n";
    let mapped: Change = |it| {
        let titles = [
            (LogField::Time, "Zeit (ms)"),
            (LogField::X, "ost_mm"),
            (LogField::Angle, "Gier deg"),
        ];
        it.columns = titles.map(|(field, title)| (field, title.into())).to_vec();
    };
    assert_reads(text, mapped, &CART);
}

#[test]
fn a_chosen_speed_column_wins_over_a_velocity() {
    let text = b"time,id,x,y,angle,length,width,vx,vy,odometer\n0,a,0,0,0,1,1,7,7,2\n";
    let mut log = open(text, |it| {
        it.columns = vec![(LogField::Speed, "odometer".into())]
    })
    .unwrap();
    let sample = log.next_sample().unwrap().unwrap().1;
    assert_eq!((sample.velocity, sample.speed), (None, Some(2.0)));
}

#[test]
fn dates_become_seconds_since_1970() {
    for date in [
        "2024-03-01T08:30:00.25Z",
        "2024-03-01T09:30:00.250+01:00",
        "2024-03-01 08:30:00.25",
        "2024/3/1 8:30:00.25 UTC",
        "01.03.2024 08:30:00.25",
    ] {
        assert_reads(
            format!("{HEADER}{date},a,0,0,0,1,1\n"),
            |_| (),
            &[("a", [1_709_281_800.25, 0.0, 0.0, 0.0, 1.0, 1.0])],
        );
    }
    assert_eq!(
        Log::date(1_709_281_800.25).unwrap(),
        "2024-03-01T08:30:00.250Z"
    );
}

#[test]
fn a_time_of_day_takes_the_date_beside_it() {
    let log = |dates: [&str; 2]| {
        let [first, second] = dates;
        format!("date,{HEADER}{first},08:30:00,a,0,0,0,1,1\n{second},08:30:00,a,0,0,0,1,1\n")
    };
    let rows = [0.0, 86_400.0].map(|day| ("a", [1_709_281_800.0 + day, 0.0, 0.0, 0.0, 1.0, 1.0]));
    assert_reads(log(["2024-03-01", "2024-03-02 00:00:00"]), |_| (), &rows);
    assert_refused(&log(["01/03/2024", "02/03/2024"]), "year first");
}

#[test]
fn times_of_day_past_midnight_need_dates() {
    let [late, early] = ["23:59:59", "00:00:00"].map(|time| format!("{time},a,0,0,0,1,1\n"));
    assert_refused(&format!("{HEADER}{late}{early}"), "midnight");
    assert_refused(&format!("{HEADER}{early}{late}"), "midnight");
    let by_vehicle = format!("{HEADER}{late}00:00:00,b,0,0,0,1,1\n");
    assert!(open(by_vehicle.as_bytes(), |it| it.sort = true).is_ok());
}

#[test]
fn the_angle_flag_combines_with_the_header() {
    let text = "t,id,x,y,heading_rad,length,width\n0,a,0,0,1.5707963,1,1\n";
    let east = [("a", [0.0, 0.0, 0.0, 0.0, 1.0, 1.0])];
    assert_reads(text, |it| it.angle = Some(AngleConvention::Compass), &east);
    let clash = open(text.as_bytes(), |it| {
        it.angle = Some(AngleConvention::Degrees)
    });
    assert!(clash.err().unwrap().contains("another unit than `angle`"));
}

#[test]
fn a_log_that_would_hide_events_draws_a_warning() {
    let moving = |titles: &str, cells: &str| {
        let head = HEADER.trim_end();
        format!("{head},{titles}\n0,a,0,0,1.57,2,1,{cells}\n1,a,0,10,1.57,2,1,{cells}\n")
    };
    let starting = |times: [f64; 3]| {
        let rows = times.iter().zip(["a", "b", "c"]);
        rows.fold(HEADER.to_owned(), |log, (time, id)| {
            format!("{log}{time},{id},0,0,0,1,1\n")
        })
    };
    let in_mm = "t,id,x (mm),y (mm),angle,length,width\n0,a,0,0,0,2000,1000\n";
    for (text, expected) in [
        (moving("vx,vy", "0,10"), None),
        (moving("speed", "10"), None),
        (moving("vx,vy", "10,0"), Some("velocities disagree")),
        (moving("speed", "0"), Some("velocities disagree")),
        (moving("speed", "36"), Some("velocities disagree")),
        (starting([0.0, 0.0, 5.0]), None),
        (starting([0.0, 1.0, 5.0]), Some("no two vehicles")),
        (
            starting([0.0, 0.0, 1.7e9]),
            Some("\"c\" starts over a year"),
        ),
        (HEADER.to_owned(), Some("no samples")),
        (in_mm.to_owned(), Some("`length_unit`")),
    ] {
        let mut log = open(text.as_bytes(), |_| ()).unwrap();
        drain(&mut log).unwrap();
        match (&log.warnings()[..], expected) {
            ([], None) => {}
            ([only], Some(cause)) if only.contains(cause) => {}
            (warnings, _) => panic!("{text}: {warnings:?}"),
        }
    }
}

#[test]
fn what_cannot_be_known_is_asked_for() {
    assert_refused("frame,id,x,y,angle,length,width\n", "`frame_rate`");
    assert_refused("time,id,x,y,length,width\n", "`angle` travel");
    assert_refused("time,id,x,y,angle,width\n", "`length`");
    assert_refused("time,id,lat,lon,angle,length,width\n", "must be projected");
    assert_refused(
        "time,id,x (px),y (px),angle,length,width\n",
        "the unit \"px\"",
    );
    for (rows, cause) in [
        (
            "0,a,0,0,90,1,1",
            "line 2, column \"angle\", value \"90\": more than a full turn",
        ),
        ("1709281800250,a,0,0,0,1,1", "`time_unit`"),
        ("01/03/2024 08:30:00,a,0,0,0,1,1", "year first"),
        ("08:30,a,0,0,0,1,1", "expected a number, or a time"),
        (
            "2024-03-01T08:30:00Z,a,0,0,0,1,1\n2024-03-01T08:30:01,a,0,0,0,1,1",
            "another way",
        ),
        ("0,a,0,0,0,-1,1", "line 2: length is -1"),
        ("0,,0,0,0,1,1", "expected the vehicle's id"),
        (
            "1,a,0,0,0,1,1\n0,b,0,0,0,1,1",
            "line 3: the time is earlier than on line 2; give `sort`",
        ),
        (
            "0,a,0,0,0,1,1\n0,b,5,0,0,1,1\n0,a,1,0,0,1,1",
            "line 4: vehicle \"a\" has another pose at time 0 on line 2",
        ),
    ] {
        assert_refused(&format!("{HEADER}{rows}\n"), cause);
    }
}

#[test]
fn sorting_orders_rows_and_drops_exact_repeats() {
    let text = format!("{HEADER}1,a,1,0,0,1,1\n0,a,0,0,0,1,1\n1,a,1,0,0,1,1\n");
    assert_reads(
        text,
        |it| it.sort = true,
        &[
            ("a", [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]),
            ("a", [1.0, 1.0, 0.0, 0.0, 1.0, 1.0]),
        ],
    );
}

#[test]
fn missing_headings_follow_the_travel_and_hold_at_rest() {
    let text = "time,id,x,y,length,width\n0,a,0,0,1,1\n0,b,9,9,1,1\n1,a,0.01,0,1,1\n2,a,0,2,1,1\n3,a,-2,2,1,1\n4,a,-2,2.01,1,1\n";
    let row = |id, time, x, y, heading| (id, [time, x, y, heading, 1.0, 1.0]);
    let expected = [
        row("a", 0.0, 0.0, 0.0, FRAC_PI_2),
        row("b", 0.0, 9.0, 9.0, 0.0),
        row("a", 1.0, 0.01, 0.0, FRAC_PI_2),
        row("a", 2.0, 0.0, 2.0, FRAC_PI_2),
        row("a", 3.0, -2.0, 2.0, PI),
        row("a", 4.0, -2.0, 2.01, PI),
    ];
    let warnings = assert_reads(
        text,
        |it| it.angle = Some(AngleConvention::Travel),
        &expected,
    );
    assert!(
        warnings[0].contains("1 of the vehicles never move"),
        "{warnings:?}"
    );
}

#[test]
fn headings_across_the_travel_draw_a_warning() {
    let northwards = "time,id,x,y,heading_deg,length,width\n0,a,0,0,0,1,1\n1,a,0,1,0,1,1\n";
    let warnings = |change| {
        open(northwards.as_bytes(), change)
            .map(|mut log| (drain(&mut log), log.warnings()).1)
            .unwrap()
    };
    assert!(warnings(|_| ())[0].contains("disagree with the direction of travel in 100%"));
    assert!(warnings(|it| it.angle = Some(AngleConvention::Compass)).is_empty());
}

#[test]
fn sumo_gives_front_bumpers_compass_angles_and_passengers() {
    let fcd = r#"<fcd-export><timestep time="0.5">
        <vehicle id="1" x="10" y="0" angle="90" type="van"><person id="in" x="9" y="0" angle="90"/></vehicle>
        <vehicle id="2" x="0" y="20" angle="0" type="city"/>
        <person id="1" x="5" y="5" angle="90"/>
    </timestep></fcd-export>"#;
    let types: Change = |it| {
        let routes =
            r#"<routes><vType id="van" length="6"/><vType id="city" vClass="bus"/></routes>"#;
        it.read_types("routes", routes.as_bytes()).unwrap();
    };
    let expected = [
        ("1", [0.5, 7.0, 0.0, 0.0, 6.0, 1.8]),
        ("2", [0.5, 0.0, 14.0, FRAC_PI_2, 12.0, 2.5]),
        ("person:1", [0.5, 4.8925, 5.0, 0.0, 0.215, 0.478]),
    ];
    assert_reads(fcd, types, &expected);
    assert_refused(fcd, "line 2, column \"type\", value \"van\"");
    assert_refused(
        "<!-- <fcd-output.geo value=\"true\"/> -->\n<fcd-export/>",
        "longitude and latitude",
    );
    assert_refused(
        "<fcd-export>\n<timestep time=\"0\">",
        "line 2: the file ends too early",
    );
}

#[test]
fn common_road_keeps_every_obstacle() {
    let state = |tag: &str, step: u32, x: u32| {
        format!(
            "<{tag}><position><point><x>{x}</x><y>0</y></point></position><orientation><exact>1.5707963268</exact></orientation>\
             <time><exact>{step}</exact></time></{tag}>"
        )
    };
    let (first, second) = (state("initialState", 0, 1), state("state", 3, 1));
    let triangle = [(0, 0), (4, 0), (0, 2)]
        .map(|(x, y)| format!("<point><x>{x}</x><y>{y}</y></point>"))
        .concat();
    let xml = format!(
        "<commonRoad timeStepSize=\"0.1\">
        <dynamicObstacle id=\"1\"><shape><circle><radius>0.3</radius></circle></shape>{first}<trajectory>{second}</trajectory></dynamicObstacle>
        <obstacle id=\"2\"><role>dynamic</role><shape><rectangle><length>4</length><width>2</width><originXShift>-1</originXShift></rectangle></shape>{first}</obstacle>
        <obstacle id=\"3\"><role>static</role><shape><rectangle><length>4</length><width>2</width></rectangle></shape>{first}</obstacle>
        <environmentObstacle id=\"4\"><shape><polygon>{triangle}</polygon></shape></environmentObstacle>
        </commonRoad>"
    );
    let expected = [
        ("1", [0.0, 1.0, 0.0, FRAC_PI_2, 0.6, 0.6]),
        ("2", [0.0, 1.0, 1.0, FRAC_PI_2, 4.0, 2.0]),
        ("1", [0.3, 1.0, 0.0, FRAC_PI_2, 0.6, 0.6]),
    ];
    let warnings = assert_reads(&xml, |_| (), &expected);
    assert!(
        warnings[0].contains("line 2: obstacle 1 is a circle")
            && warnings[1].contains("obstacle 4 is a polygon"),
        "{warnings:?}"
    );
    let log = open(xml.as_bytes(), |_| ()).unwrap();
    let fixed = log
        .obstacles()
        .iter()
        .map(|it| (&*it.id, it.shape.center().into(), it.shape.size().into()));
    assert_eq!(
        fixed.collect::<Vec<_>>(),
        [("3", [1.0, 0.0], [4.0, 2.0]), ("4", [2.0, 1.0], [4.0, 2.0])]
    );
}

#[test]
fn an_endless_element_is_refused() {
    for start in [
        "<fcd-export><vehicle id=\"",
        "<commonRoad timeStepSize=\"1\"><obstacle>",
    ] {
        let endless = start.as_bytes().chain(std::io::repeat(b'1'));
        let log = Log::open("log", endless, &LogOptions::default());
        let message = log.map_or_else(|it| it.to_string(), |mut log| drain(&mut log).unwrap_err());
        assert!(message.contains("larger than 32 MB"), "{message}");
    }
}

#[test]
fn a_cell_that_only_resembles_the_vehicles_last_is_read_anew() {
    let long = format!("1.{}", "0".repeat(30));
    let [far, further] = ["e1", "e2"].map(|power| format!("{long}{power}"));
    let cells = [
        "1", "1", "12", "1", "1.5", " 1.5", "1.5e1", "\"2\"", &long, &far, &further,
    ];
    let (mut text, mut expected) = ("time,id,cx,cy,angle,length,width\n".to_owned(), Vec::new());
    for step in 0..40 {
        // More vehicles than are remembered, with ids that begin alike, and some absences.
        for vehicle in (1..2500).filter(|it| (it + step) % 97 > 0) {
            let [x, width] = [step + vehicle, step / 2 * vehicle].map(|it| cells[it % cells.len()]);
            let [x, width] = [x, width].map(|it| {
                if vehicle > 9 {
                    it.trim_matches('"')
                } else {
                    it
                }
            });
            text += &format!("{step},{vehicle},{x},0,0,1,{width}\n");
            let [x, width] = [x, width].map(|it| it.trim_matches([' ', '"']).parse().unwrap());
            expected.push((vehicle.to_string(), [step as f64, x, 0.0, 0.0, 1.0, width]));
        }
    }
    assert!(drain(&mut open(text.as_bytes(), |_| ()).unwrap()).unwrap() == expected);
}
