//! A self-contained HTML page that plays moving boxes, with a time slider and a list of events.

use std::io::{self, Write};

use rectlide::{Figure, Outline, Rect, Shape, Vec2};
use serde_json::{Value, json};

use crate::escape;

/// Everything on the page. All text is escaped.
#[derive(Default)]
pub struct Replay<'a> {
    /// The heading.
    pub title: String,
    /// Labels with their values, under the heading.
    pub summary: Vec<(String, String)>,
    /// Whether y grows downwards on the screen.
    pub y_down: bool,
    /// Boxes that never move.
    pub fixed: &'a [Rect],
    /// Other shapes that never move.
    pub fixed_figures: &'a [Figure],
    /// What each track's box holds, where it is not full, by the track's index.
    pub outlines: Vec<(usize, Outline)>,
    /// What [`Sample::state`] counts in, shown as a legend. May be empty.
    pub states: &'a [State],
    /// Boxes that move.
    pub tracks: Vec<Track>,
    /// Whether each moving box has an arrowhead at its +x end, as vehicles do.
    pub show_heading: bool,
    /// A box is hidden between samples that are more seconds apart than this.
    pub max_gap: Option<f64>,
    /// In the order they are listed.
    pub events: Vec<Event>,
}

/// A way for a box to look.
pub struct State {
    /// For the legend.
    pub label: &'static str,
    /// A CSS colour.
    pub color: &'static str,
    /// If not empty, a badge on the box, so that colour is not the only sign.
    pub badge: &'static str,
}

/// One moving box. It is shown from its first sample to its last.
#[derive(Clone, Default)]
pub struct Track {
    /// Its label, and what [`Event::ids`] refers to.
    pub id: String,
    /// Along its own x and y.
    pub size: Vec2,
    /// In time order. Between them the box moves straight and turns by the shorter arc.
    pub samples: Vec<Sample>,
}

/// A pose at one time.
#[derive(Clone, Default)]
pub struct Sample {
    /// Seconds.
    pub time: f64,
    /// The box's centre.
    pub center: Vec2,
    /// Radians.
    pub angle: f64,
    /// An index into [`Replay::states`], which holds until the next sample.
    pub state: u8,
    /// Boxes whose union is shaded until the next sample, such as a stopping zone.
    pub zone: Vec<Rect>,
}

/// A row of the event list. Choosing it moves the replay there.
#[derive(Clone, Default)]
pub struct Event {
    /// Seconds: when it starts.
    pub time: f64,
    /// When it ends, if it lasts.
    pub end: Option<f64>,
    /// A word or two, such as `contact`. The list can be filtered by it.
    pub kind: String,
    /// The boxes involved.
    pub ids: Vec<String>,
    /// Anything else to say in the row.
    pub detail: String,
    /// Marked on the map while the event lasts.
    pub point: Option<Vec2>,
    /// A label and `[time, value]` points, charted when the event is chosen.
    pub curve: Option<(String, Vec<[f64; 2]>)>,
}

/// Rounds what the page stores to what could be seen, which halves its size.
struct Rounding {
    steps_per_length: f64,
}

fn round(number: f64, steps_per_unit: f64) -> f64 {
    (number * steps_per_unit).round() / steps_per_unit
}

impl Rounding {
    fn new(tracks: &[Track]) -> Self {
        let sizes = tracks.iter().map(|track| track.size.x.max(track.size.y));
        let smallest = sizes.filter(|&size| size > 0.0).reduce(f64::min);
        let digits = 3.0 - libm::log10(smallest.unwrap_or(1.0)).floor();
        Self {
            steps_per_length: libm::pow(10.0, digits.clamp(0.0, 100.0)),
        }
    }

    fn point(&self, point: Vec2) -> [f64; 2] {
        [point.x, point.y].map(|it| round(it, self.steps_per_length))
    }

    fn boxes(&self, shapes: &[Rect]) -> Value {
        let one = |shape: &Rect| {
            let ([x, y], [width, height]) = (self.point(shape.center()), self.point(shape.size()));
            json!([x, y, round(shape.angle(), 1e6), width, height])
        };
        shapes.iter().map(one).collect()
    }

    /// `"round"`, a hull's offsets, or null.
    fn outline(&self, outline: &Outline) -> Value {
        match outline {
            Outline::Round => json!("round"),
            Outline::Hull(hull) => hull.offsets().map(|at| json!(self.point(at))).collect(),
            _ => Value::Null,
        }
    }

    fn track(&self, track: &Track) -> Value {
        let sample = |sample: &Sample| {
            let [x, y] = self.point(sample.center);
            let (time, angle) = (round(sample.time, 1e9), round(sample.angle, 1e4));
            match sample.zone.as_slice() {
                [] => json!([time, x, y, angle, sample.state]),
                zone => json!([time, x, y, angle, sample.state, self.boxes(zone)]),
            }
        };
        let samples: Value = track.samples.iter().map(sample).collect();
        json!({"id": track.id, "size": [track.size.x, track.size.y], "samples": samples})
    }

    fn event(&self, event: &Event) -> Value {
        json!({
            "time": event.time,
            "end": event.end,
            "kind": event.kind,
            "ids": event.ids,
            "detail": event.detail,
            "point": event.point.map(|point| self.point(point)),
            "curve": event.curve,
        })
    }
}

/// Only `<` can end a script element, and in JSON it stands only inside strings.
fn write_json(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    out.write_all(value.to_string().replace('<', "\\u003c").as_bytes())
}

/// One item at a time, so that a long replay is not held in memory twice.
fn write_list(out: &mut dyn Write, items: impl Iterator<Item = Value>) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        write_json(out, &item)?;
    }
    out.write_all(b"]")
}

impl Replay<'_> {
    /// Writes the page.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n\
             <style>\n{}</style>\n<h1>{title}</h1>\n{}\
             <script type=\"application/json\" id=\"data\">{{\"scene\":",
            include_str!("page.css"),
            include_str!("page.html"),
            title = escape::markup(&self.title),
        )?;
        let rounding = Rounding::new(&self.tracks);
        let state = |it: &State| json!({"label": it.label, "color": it.color, "badge": it.badge});
        let figure = |it: &Figure| {
            json!([
                rounding.boxes(&[it.frame()])[0],
                rounding.outline(it.outline())
            ])
        };
        let outline = |(track, it): &(usize, Outline)| json!([track, rounding.outline(it)]);
        let scene = json!({
            "summary": self.summary,
            "yDown": self.y_down,
            "showHeading": self.show_heading,
            "maxGap": self.max_gap,
            "states": self.states.iter().map(state).collect::<Value>(),
            "fixed": rounding.boxes(self.fixed),
            "fixedFigures": self.fixed_figures.iter().map(figure).collect::<Value>(),
            "outlines": self.outlines.iter().map(outline).collect::<Value>(),
        });
        write_json(out, &scene)?;
        out.write_all(b",\"tracks\":")?;
        write_list(out, self.tracks.iter().map(|track| rounding.track(track)))?;
        out.write_all(b",\"events\":")?;
        write_list(out, self.events.iter().map(|event| rounding.event(event)))?;
        write!(
            out,
            "}}</script>\n<script type=\"module\">\n{}\n{}</script>\n</html>\n",
            include_str!("map.js"),
            include_str!("controls.js"),
        )
    }
}
