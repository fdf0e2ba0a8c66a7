//! A still result as SVG.

use std::io::{self, Write};

use rectlide::{Aabb, BodyKind, Figure, Ordered, Outline, Rect, Shape, Vec2};

use crate::{Scene, escape};

/// Something drawn over a scene.
#[derive(Clone, Copy, Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "marks are drawn as they are made"
)]
pub enum Mark {
    /// A contact point or a hit.
    Point(Vec2),
    /// An arrow of fixed length from a point, along a unit vector.
    Normal(Vec2, Vec2),
    /// A dashed line: a ray, a path or a gap.
    Line(Vec2, Vec2),
    /// A dashed box: a region, or a box at another time.
    Outline(Rect),
    /// A dashed figure.
    Figure(Figure),
    /// A thin line: a part of a vehicle's track.
    Track(Vec2, Vec2),
    /// A red cross: a collision.
    Cross(Vec2),
    /// A yellow ring: a near miss or a deadlock.
    Ring(Vec2),
    /// A cell of the floor, pale green at 0, and else red, darkest at 1.
    Heat(Aabb, f64),
    /// A thin line with an arrowhead at its end: a lane's direction.
    Lane(Vec2, Vec2),
    /// An edge of a route graph: green if it fits, or else red and dashed.
    Edge(Vec2, Vec2, bool),
}

/// The longer side of the drawing, in pixels.
const SPAN: f64 = 1000.0;
const MARGIN: f64 = 36.0;
const CAPTION_HEIGHT: f64 = 24.0;
const LETTER_WIDTH: f64 = 6.4;
const ARROW_LENGTH: f64 = 26.0;
/// With more ids than this, they are only in the tooltips.
const MOST_LABELS: usize = 400;

const STYLE: &str = "\
polygon,g rect{fill:#4c8fd6;fill-opacity:.3;stroke:#2b5f96;stroke-linejoin:round}\
.static{fill:#7d8793;stroke:#4a535e}\
.sensor{fill:#e8b931;stroke:#9a7410;stroke-dasharray:4 3}\
.hit{fill:#f08c2e;fill-opacity:.4;stroke:#a84a00;stroke-width:2}\
.dashed{fill:none;stroke:#6b3fb5;stroke-width:1.5;stroke-dasharray:5 4}\
.face{stroke:#14753c;stroke-width:4}\
.normal{stroke:#b3121f;stroke-width:2;marker-end:url(#tip)}\
circle,marker path{fill:#b3121f}\
.track{stroke:#2b5f96;stroke-opacity:.55}\
.lane{fill:none;stroke:#4a535e;stroke-opacity:.6}\
.fits{stroke:#14753c;stroke-width:2}\
.tight{stroke:#b3121f;stroke-width:3;stroke-dasharray:7 3}\
.cross{stroke:#b3121f;stroke-width:3}\
.ring{fill:none;stroke:#c48a00;stroke-width:3}\
text{font:12px sans-serif;fill:#1c232b}\
.id{text-anchor:middle;pointer-events:none}";

/// From the scene's coordinates to pixels.
struct View {
    corner: Vec2,
    extent: Vec2,
    scale: f64,
    y_down: bool,
}

impl View {
    fn new(scene: &Scene, marks: impl Iterator<Item = Mark>) -> Self {
        let of_marks = marks.filter_map(|mark| match mark {
            // A bullet's path may run far past the scene, so a line's end need not be in view.
            Mark::Point(at) | Mark::Normal(at, _) | Mark::Line(at, _) => Aabb::new(at, at).ok(),
            Mark::Cross(at) | Mark::Ring(at) => Aabb::new(at, at).ok(),
            Mark::Track(from, to) | Mark::Lane(from, to) | Mark::Edge(from, to, _) => {
                Aabb::from_corners(from, to).ok()
            }
            Mark::Heat(cell, _) => Some(cell),
            Mark::Outline(shape) => Some(shape.bounds()),
            Mark::Figure(figure) => Some(figure.bounds()),
        });
        let all = (0..scene.shapes.len())
            .map(|index| scene.figure(index).bounds())
            .chain(of_marks);
        let bounds = all.reduce(|all, one| all.union(&one));
        let (corner, extent) = bounds.map_or((Vec2::ZERO, Vec2::ZERO), |it| (it.min(), it.size()));
        let scale = SPAN / extent.x.max(extent.y);
        Self {
            corner,
            extent,
            scale: if scale.is_finite() { scale } else { 1.0 },
            y_down: scene.y_down,
        }
    }

    fn pixel(&self, point: Vec2) -> Vec2 {
        let mut local = point - self.corner;
        if !self.y_down {
            local.y = self.extent.y - local.y;
        }
        local * self.scale + Vec2::new(MARGIN, MARGIN + CAPTION_HEIGHT)
    }

    /// An element that draws the figure, with these attributes and children.
    fn element(&self, figure: &Figure, class: &str, title: &str) -> String {
        if *figure.outline() != Outline::Round {
            let corners = figure.vertices().map(|corner| self.pixel(corner));
            let points =
                Vec::from_iter(corners.map(|at| format!("{:.2},{:.2}", at.x, at.y))).join(" ");
            return format!("<polygon{class} points=\"{points}\">{title}</polygon>");
        }
        let (frame, Vec2 { x, y }) = (figure.frame(), self.pixel(figure.center()));
        let degrees = frame.angle().to_degrees() * if self.y_down { 1.0 } else { -1.0 };
        let (
            Vec2 {
                x: width,
                y: height,
            },
            radius,
        ) = (frame.size() * self.scale, figure.radius() * self.scale);
        // A rectangle with no size would not be drawn at all.
        let (width, height) = (width.max(0.01), height.max(0.01));
        format!(
            "<g transform=\"translate({x:.2} {y:.2}) rotate({degrees:.3})\"><rect{class} x=\"{:.2}\" \
             y=\"{:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" rx=\"{radius:.2}\">{title}</rect></g>",
            width / -2.0,
            height / -2.0
        )
    }
}

/// Draws `scene` with the boxes for which `is_hit` holds picked out, then `marks`.
pub fn write_svg(
    out: &mut dyn Write,
    caption: &str,
    scene: &Scene,
    is_hit: &dyn Fn(usize) -> bool,
    marks: impl Iterator<Item = Mark> + Clone,
) -> io::Result<()> {
    let view = View::new(scene, marks.clone());
    let caption = format!("{caption} (y {})", if scene.y_down { "down" } else { "up" });
    let drawing = view.extent * view.scale;
    let width = drawing.x.max(text_width(&caption)) + 2.0 * MARGIN;
    let height = drawing.y + 2.0 * MARGIN + CAPTION_HEIGHT;
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\" \
         width=\"{width:.0}\" height=\"{height:.0}\">\n<style>{STYLE}</style>\n\
         <marker id=\"tip\" viewBox=\"0 0 6 6\" refX=\"4\" refY=\"3\" markerWidth=\"4\" \
         markerHeight=\"4\" orient=\"auto\"><path d=\"M0 0L6 3L0 6z\"/></marker>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <text x=\"{MARGIN}\" y=\"{CAPTION_HEIGHT}\">{}</text>",
        escape::markup(&caption)
    )?;
    for index in 0..scene.shapes.len() {
        write_shape(out, &view, scene, index, is_hit(index))?;
    }
    for mark in marks {
        write_mark(out, &view, mark)?;
    }
    write_labels(out, &view, scene, is_hit)?;
    writeln!(out, "</svg>")
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

fn write_shape(
    out: &mut dyn Write,
    view: &View,
    scene: &Scene,
    index: usize,
    is_hit: bool,
) -> io::Result<()> {
    let (figure, attributes) = (scene.figure(index), scene.attributes(index));
    let class = match attributes.kind {
        _ if is_hit => " class=\"hit\"",
        _ if attributes.sensor => " class=\"sensor\"",
        BodyKind::Static => " class=\"static\"",
        _ => "",
    };
    let title = format!("<title>{}</title>", escape::markup(scene.ids.get(index)));
    writeln!(out, "{}", view.element(&figure, class, &title))?;
    let Some(face) = attributes.one_way else {
        return Ok(());
    };
    let outward = face.outward(figure.frame().axis());
    let mut corners = Vec::from_iter(figure.vertices());
    if !matches!(figure.outline(), Outline::Hull(_)) {
        corners = figure.frame().corners().into();
        corners.order_by(|a, b| b.dot(outward).total_cmp(&a.dot(outward)));
        return write_line(out, "face", view.pixel(corners[0]), view.pixel(corners[1]));
    }
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if ((to - from).perp() / (to - from).length()).meets_one_way(outward) {
            write_line(out, "face", view.pixel(from), view.pixel(to))?;
        }
    }
    Ok(())
}

/// Labels the boxes that have room for it, and all hits, but never one label over another.
fn write_labels(
    out: &mut dyn Write,
    view: &View,
    scene: &Scene,
    is_hit: &dyn Fn(usize) -> bool,
) -> io::Result<()> {
    let named = (0..scene.shapes.len())
        .filter(|&index| !scene.ids.get(index).is_empty() && scene.pieces(index).start == index);
    let mut order: Vec<usize> = named.take(MOST_LABELS + 1).collect();
    if order.len() > MOST_LABELS {
        return Ok(());
    }
    order.order_by_key(|&index| !is_hit(index));
    let mut taken: Vec<Aabb> = Vec::new();
    for index in order {
        let pieces = scene.pieces(index).map(|piece| scene.figure(piece));
        let Some(shape) = pieces.max_by(|a, b| a.area().total_cmp(&b.area())) else {
            continue;
        };
        let (id, count) = (scene.ids.get(index), shape.vertices().len() as f64);
        let middle = shape
            .vertices()
            .fold(Vec2::ZERO, |sum, vertex| sum + vertex / count);
        let (at, size) = (view.pixel(middle), [text_width(id), 12.0]);
        let room = shape.bounds().size() * view.scale;
        let Ok(label) = Aabb::from_center_size(at, size) else {
            continue;
        };
        let fits = is_hit(index) || (size[0] <= room.x && size[1] <= room.y);
        if fits && !taken.iter().any(|other| rectlide::overlaps(other, &label)) {
            taken.push(label);
            let (x, y, id) = (at.x, at.y, escape::markup(id));
            // Many viewers ignore `dominant-baseline`, so `dy` centres the text.
            writeln!(
                out,
                "<text class=\"id\" x=\"{x:.2}\" y=\"{y:.2}\" dy=\".35em\">{id}</text>"
            )?;
        }
    }
    Ok(())
}

fn write_mark(out: &mut dyn Write, view: &View, mark: Mark) -> io::Result<()> {
    match mark {
        Mark::Point(point) => {
            let Vec2 { x, y } = view.pixel(point);
            writeln!(out, "<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"3\"/>")
        }
        Mark::Normal(point, Vec2 { x, y }) => {
            let along = Vec2::new(x, if view.y_down { y } else { -y });
            let from = view.pixel(point);
            write_line(out, "normal", from, from + along * ARROW_LENGTH)
        }
        Mark::Line(from, to) => write_line(out, "dashed", view.pixel(from), view.pixel(to)),
        Mark::Track(from, to) => write_line(out, "track", view.pixel(from), view.pixel(to)),
        Mark::Lane(from, to) => {
            let (from, to) = (view.pixel(from), view.pixel(to));
            let back = (from - to) * 0.3;
            let [left, right] = [0.5, -0.5].map(|side| to + back + back.perp() * side);
            let [a, b, c, d] = [from, to, left, right].map(|at| format!("{:.1} {:.1}", at.x, at.y));
            writeln!(out, "<path class=\"lane\" d=\"M{a}L{b}M{c}L{b}L{d}\"/>")
        }
        Mark::Edge(from, to, fits) => write_line(
            out,
            if fits { "fits" } else { "tight" },
            view.pixel(from),
            view.pixel(to),
        ),
        Mark::Heat(cell, heat) => {
            let (Vec2 { x, y }, size) = (
                view.pixel(cell.center()) - cell.size() * (view.scale / 2.0),
                cell.size() * view.scale,
            );
            let (fill, opacity) = if heat > 0.0 {
                ("#b3121f", 0.1 + 0.7 * heat)
            } else {
                ("#2e9e5b", 0.1)
            };
            writeln!(
                out,
                "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{:.2}\" height=\"{:.2}\" fill=\"{fill}\" opacity=\"{opacity:.2}\"/>",
                size.x, size.y
            )
        }
        Mark::Cross(point) => {
            let Vec2 { x, y } = view.pixel(point);
            writeln!(
                out,
                "<path class=\"cross\" d=\"M{x:.2} {y:.2}m-6-6l12 12m0-12l-12 12\"/>"
            )
        }
        Mark::Ring(point) => {
            let Vec2 { x, y } = view.pixel(point);
            writeln!(
                out,
                "<circle class=\"ring\" cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"7\"/>"
            )
        }
        Mark::Outline(shape) => write_mark(out, view, Mark::Figure(shape.into())),
        Mark::Figure(figure) => writeln!(out, "{}", view.element(&figure, " class=\"dashed\"", "")),
    }
}

fn write_line(out: &mut dyn Write, class: &str, from: Vec2, to: Vec2) -> io::Result<()> {
    writeln!(
        out,
        "<line class=\"{class}\" x1=\"{:.2}\" y1=\"{:.2}\" x2=\"{:.2}\" y2=\"{:.2}\"/>",
        from.x, from.y, to.x, to.y
    )
}
