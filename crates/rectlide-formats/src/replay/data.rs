//! The JSON that the page's scripts read.

use std::io::{self, Write};

use rectlide::{Figure, Outline, Vec2};
use serde_json::{Value, json};

use super::{Curve, Event, Form, Piece, Replay, Sample, State, Track};

/// Rounds what the page stores to what could be seen, which halves its size.
struct Rounding {
    steps_per_length: f64,
}

fn round(number: f64, steps_per_unit: f64) -> f64 {
    (number * steps_per_unit).round() / steps_per_unit
}

/// All times are rounded alike, so that those that were equal stay so.
fn time(seconds: f64) -> f64 {
    round(seconds, 1e9)
}

fn curve(curve: &Curve) -> Value {
    let point =
        |&(at, value): &(f64, Option<f64>)| json!([time(at), value.map(|it| round(it, 1e6))]);
    let points: Value = curve.points.iter().map(point).collect();
    json!([
        curve.label,
        points,
        curve.unit,
        curve.span.map(time),
        curve.thresholds
    ])
}

impl Rounding {
    fn new(tracks: &[Track]) -> Self {
        let forms = tracks.iter().flat_map(|track| &track.forms);
        let sizes = forms.map(|form| form.size.x.max(form.size.y));
        let smallest = sizes.filter(|&size| size > 0.0).reduce(f64::min);
        let digits = 3.0 - libm::log10(smallest.unwrap_or(1.0)).floor();
        Self {
            steps_per_length: libm::pow(10.0, digits.clamp(0.0, 100.0)),
        }
    }

    fn point(&self, point: Vec2) -> [f64; 2] {
        [point.x, point.y].map(|it| round(it, self.steps_per_length))
    }

    /// A box's five numbers, and then `"round"` or a hull's offsets if it is not full.
    fn piece(&self, piece: &Piece) -> Value {
        let ([x, y], [width, height]) = (self.point(piece.center), self.point(piece.size));
        let outline = match &piece.outline {
            Outline::Round => Some(json!("round")),
            Outline::Hull(hull) => Some(hull.offsets().map(|at| json!(self.point(at))).collect()),
            _ => None,
        };
        let frame = [x, y, round(piece.angle, 1e6), width, height];
        frame.into_iter().map(Value::from).chain(outline).collect()
    }

    fn sample(&self, sample: &Sample) -> Value {
        let [x, y] = self.point(sample.center);
        let (time, angle) = (time(sample.time), round(sample.angle, 1e4));
        match sample.zone.as_slice() {
            [] => json!([time, x, y, angle, sample.state]),
            zone => {
                let zone: Value = zone
                    .iter()
                    .map(|&it| self.piece(&Figure::from(it).into()))
                    .collect();
                json!([time, x, y, angle, sample.state, zone])
            }
        }
    }

    fn form(&self, form: &Form) -> Value {
        let numbers = [time(form.since), form.size.x, form.size.y].map(Value::from);
        (numbers.into_iter())
            .chain(form.pieces.iter().map(|it| self.piece(it)))
            .collect()
    }

    fn track(&self, track: &Track) -> Value {
        json!({
            "id": track.id,
            "forms": track.forms.iter().map(|it| self.form(it)).collect::<Value>(),
            "samples": track.samples.iter().map(|it| self.sample(it)).collect::<Value>(),
            "breaks": track.breaks,
        })
    }

    fn event(&self, event: &Event) -> Value {
        let poses = (event.poses.iter()).map(|(track, pose)| json!([track, self.sample(pose)]));
        let fixed = (event.fixed.iter()).map(|(id, pieces)| json!([id, pieces.start, pieces.end]));
        json!({
            "time": time(event.time),
            "end": event.end.map(time),
            "kind": event.kind,
            "severity": [event.severity.0, round(event.severity.1, 1e6)],
            "ids": event.ids,
            "poses": poses.collect::<Value>(),
            "fixed": fixed.collect::<Value>(),
            "detail": event.detail,
            "point": event.point.map(|point| self.point(point)),
            "curve": event.curve.as_deref().map(curve),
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

pub(super) fn write(out: &mut dyn Write, replay: &Replay) -> io::Result<()> {
    let rounding = Rounding::new(&replay.tracks);
    let state = |it: &State| json!({"label": it.label, "color": it.color, "badge": it.badge});
    let scene = json!({
        "summary": replay.summary,
        "warnings": replay.warnings,
        "yDown": replay.y_down,
        "epoch": replay.epoch,
        "areVehicles": replay.are_vehicles,
        "states": replay.states.iter().map(state).collect::<Value>(),
    });
    out.write_all(b"{\"scene\":")?;
    write_json(out, &scene)?;
    out.write_all(b",\"fixed\":")?;
    write_list(out, replay.fixed.iter().map(|it| rounding.piece(it)))?;
    out.write_all(b",\"tracks\":")?;
    write_list(out, replay.tracks.iter().map(|it| rounding.track(it)))?;
    out.write_all(b",\"events\":")?;
    write_list(out, replay.events.iter().map(|it| rounding.event(it)))?;
    out.write_all(b"}")
}
