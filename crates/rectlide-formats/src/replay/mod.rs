//! A self-contained HTML page that plays moving shapes, with a time slider and a list of events.

mod data;

use std::io::{self, Write};
use std::ops::Range;

use rectlide::{Figure, Outline, Rect, Shape, Vec2};

use crate::escape;

/// Everything on the page. All text is escaped.
#[derive(Default)]
pub struct Replay<'a> {
    /// The heading.
    pub title: String,
    /// Labels with their values, under the heading.
    pub summary: Vec<(&'a str, String)>,
    /// Shown above the map.
    pub warnings: Vec<String>,
    /// Whether y grows downwards on the screen.
    pub y_down: bool,
    /// Time zero in seconds since 1970, if there are dates.
    pub epoch: Option<f64>,
    /// What never moves.
    pub fixed: Vec<Piece>,
    /// What [`Sample::state`] counts in. Those that occur are shown as a legend.
    pub states: &'a [State],
    /// What moves.
    pub tracks: Vec<Track>,
    /// Whether the tracks are vehicles, which have an arrowhead at their +x end.
    pub are_vehicles: bool,
    /// In order of time.
    pub events: Vec<Event>,
}

/// A way for a body to look.
pub struct State {
    /// For the legend.
    pub label: &'static str,
    /// A CSS colour.
    pub color: &'static str,
    /// If not empty, a badge on the body, so that colour is not the only sign.
    pub badge: &'static str,
}

impl State {
    /// For a table of states.
    pub const fn new(label: &'static str, color: &'static str, badge: &'static str) -> Self {
        Self {
            label,
            color,
            badge,
        }
    }
}

/// A convex shape.
#[derive(Clone, Copy)]
pub struct Piece {
    center: Vec2,
    angle: f64,
    size: Vec2,
    outline: Outline,
}

impl Piece {
    /// The same shape at the origin, and not turned.
    #[must_use]
    pub fn centered(self) -> Self {
        Self {
            center: Vec2::ZERO,
            angle: 0.0,
            ..self
        }
    }
}

impl From<Figure> for Piece {
    fn from(figure: Figure) -> Self {
        let frame = figure.frame();
        Self {
            center: frame.center(),
            angle: frame.angle(),
            size: frame.size(),
            outline: *figure.outline(),
        }
    }
}

/// One moving body. It is shown from its first sample to its last.
#[derive(Clone, Default)]
pub struct Track {
    /// Its label.
    pub id: String,
    /// In time order; at least one.
    pub forms: Vec<Form>,
    /// In time order. Between them the body moves straight and turns by the shorter arc.
    pub samples: Vec<Sample>,
    /// The indices of the samples that motion does not join to the next.
    pub breaks: Vec<usize>,
}

/// The shape of a [`Track`], from one time on.
#[derive(Clone, Default)]
pub struct Form {
    /// Seconds.
    pub since: f64,
    /// Along its own x and y.
    pub size: Vec2,
    /// About its centre; none for a box of that size.
    pub pieces: Vec<Piece>,
}

/// A pose at one time.
#[derive(Clone, Default)]
pub struct Sample {
    /// Seconds.
    pub time: f64,
    /// The body's centre.
    pub center: Vec2,
    /// Radians.
    pub angle: f64,
    /// An index into [`Replay::states`], which holds until the next sample.
    pub state: u8,
    /// Boxes whose union is shaded until the next sample, such as a stopping zone.
    pub zone: Vec<Rect>,
}

impl Sample {
    /// The pose at `time` on the way to `next`, as the page draws it.
    #[must_use]
    pub fn towards(&self, next: &Self, time: f64) -> Self {
        let part = if next.time > self.time {
            (time - self.time) / (next.time - self.time)
        } else {
            0.0
        };
        let turn = libm::remainder(next.angle - self.angle, std::f64::consts::TAU);
        Self {
            time,
            center: self.center + (next.center - self.center) * part,
            angle: self.angle + turn * part,
            state: if time < next.time {
                self.state
            } else {
                next.state
            },
            zone: Vec::new(),
        }
    }
}

/// A row of the event list. Choosing it draws that moment.
#[derive(Clone, Default)]
pub struct Event {
    /// Seconds: the moment that is drawn.
    pub time: f64,
    /// When it ends, if it lasts.
    pub end: Option<f64>,
    /// A word or two, such as `contact`. The list can be filtered by it.
    pub kind: &'static str,
    /// The greater comes first: by the rank of its kind, and then by a measure.
    pub severity: (u8, f64),
    /// The names of the bodies involved.
    pub ids: Vec<String>,
    /// Those that move, by their index in [`Replay::tracks`], as they were then. A track's own
    /// samples may be too sparse to tell, or may have ended.
    pub poses: Vec<(usize, Sample)>,
    /// Those that do not, each with its name and its part of [`Replay::fixed`].
    pub fixed: Vec<(String, Range<usize>)>,
    /// Anything else to say in the row.
    pub detail: String,
    /// Marked on the map while the event lasts.
    pub point: Option<Vec2>,
    /// Charted when the event is chosen.
    pub curve: Option<Box<Curve>>,
}

/// A measure over time, whose least value is the worst.
#[derive(Clone, Default)]
pub struct Curve {
    /// The caption.
    pub label: &'static str,
    /// Of the values.
    pub unit: &'static str,
    /// Times with their values; none where that is not known.
    pub points: Vec<(f64, Option<f64>)>,
    /// The times that belong to the event. The rest is context.
    pub span: [f64; 2],
    /// Named values, each drawn as a line.
    pub thresholds: Vec<(&'static str, f64)>,
}

/// They follow one another in one module.
const SCRIPTS: [&str; 6] = [
    include_str!("tracks.js"),
    include_str!("camera.js"),
    include_str!("map.js"),
    include_str!("chart.js"),
    include_str!("list.js"),
    include_str!("controls.js"),
];

impl Replay<'_> {
    /// Writes the page.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n\
             <style>\n{}</style>\n<h1>{title}</h1>\n{}\
             <script type=\"application/json\" id=\"data\">",
            include_str!("page.css"),
            include_str!("page.html"),
            title = escape::markup(&self.title),
        )?;
        data::write(out, self)?;
        let script = SCRIPTS.join("\n");
        write!(
            out,
            "</script>\n<script type=\"module\">\n{script}</script>\n</html>\n"
        )
    }
}
