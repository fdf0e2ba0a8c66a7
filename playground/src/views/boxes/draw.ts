import { type AxisProjection, type Box, Figure, type Interval, mtvForB, type Shape, type Vec2 } from "rectlide";
import { format, t } from "../../preferences";
import { type Color, rimOf, type Stage } from "../../stage";
import { along, centerOf } from "../../view";
import type { Analysis } from "./analysis";

const ORIGIN = { x: 0, y: 0 };

/** How far from the origin each box's axes are drawn, clear of the boxes and mostly of each other. */
const [OFFSET_A, OFFSET_B] = [4.6, 5.6];

/** The handles keep this far from the middle of a small B, and leave room to take hold of B itself. */
const HANDLE_ROOM = 0.6;

export function handlesOf(b: Required<Box>): { turn: Vec2; resize: Vec2 } {
  const axis = { x: Math.cos(b.angle), y: Math.sin(b.angle) };
  const out = Math.max(HANDLE_ROOM - Math.max(b.width, b.height) / 2, 0);
  return {
    turn: along(centerOf(b), axis, b.width / 2 + 0.8 + out),
    resize: along(along(centerOf(b), axis, -b.width / 2 - out), { x: -axis.y, y: axis.x }, b.height / 2 + out),
  };
}

/** The points among which are those furthest along an axis, either way. */
function extremesOf(shape: Shape, axis: Vec2): Vec2[] {
  if (!(shape instanceof Figure) || !shape.radius) return rimOf(shape);
  return [-1, 1].map((side) => along(centerOf(shape.frame), axis, side * shape.radius));
}

function drawAxis(stage: Stage, analysis: Analysis, projection: AxisProjection, index: number): void {
  const { axis, a, b, depth } = projection;
  // A's axes go below and to the left, and B's on the far side.
  const isOfA = index < analysis.axisCounts[0];
  const side = axis.x - axis.y >= 0 !== isOfA ? 1 : -1;
  const out = { x: -axis.y * side, y: axis.x * side };
  const at = (position: number, pixels = 0) =>
    along(along(ORIGIN, out, (isOfA ? OFFSET_A : OFFSET_B) + pixels / stage.scale), axis, position);
  const isMarked = projection === analysis.marked;
  const [low, high] = [Math.min(a.min, b.min, -3.6) - 0.3, Math.max(a.max, b.max, 3.6) + 0.3];
  stage.line(at(low), at(high), { stroke: isMarked ? "ink" : "wall", width: isMarked ? 2 : 1 });

  const shadows: [Interval, Color, number, Shape][] = [
    [a, "a", -6, analysis.tested[0]],
    [b, "b", 6, analysis.tested[1]],
  ];
  for (const [{ min, max }, color, pixels, shape] of shadows) {
    stage.line(at(min, pixels), at(max, pixels), { stroke: color, width: isMarked ? 7 : 4 });
    stage.text(
      color.toUpperCase(),
      at((color === "a") === a.min < b.min ? min + 0.3 : max - 0.3, pixels * 3),
      color,
      11,
    );
    if (!isMarked) continue;
    for (const corner of extremesOf(shape, axis)) {
      const position = corner.x * axis.x + corner.y * axis.y;
      if (position < min + 1e-9 || position > max - 1e-9)
        stage.line(corner, at(position, pixels), { stroke: color, width: 0.75, dash: [2, 4] });
    }
  }
  const middle = (Math.max(a.min, b.min) + Math.min(a.max, b.max)) / 2;
  const badge = at(index === 1 ? low : high);
  stage.dot(badge, 10, { fill: "paper", stroke: isMarked ? "ink" : "wall", width: isMarked ? 2 : 1 });
  stage.text(`${index + 1}`, badge, "ink", 11);
  if (!isMarked) return;
  const what = analysis.relation === "separated" ? t("gap", "hueco") : t("depth", "prof.");
  stage.text(`★ ${what} ${format(Math.abs(depth), analysis.digits)}`, at(middle, 26 + 36 * Math.abs(out.x)), "ink");
}

export function draw(stage: Stage, analysis: Analysis, isAabb: boolean): void {
  const {
    boxes: [a, b],
    enclosing,
    found,
    closest,
  } = analysis;
  stage.begin({ cx: 0, cy: 0.7, width: 13.8, height: 13.6 });
  stage.grid(1);
  analysis.projections.forEach((projection, index) => drawAxis(stage, analysis, projection, index));

  for (const [index, color] of [
    [0, "a"],
    [1, "b"],
  ] as const) {
    if (isAabb || analysis.isFalsePositive)
      stage.box(enclosing[index], { fill: color, opacity: isAabb ? 0.12 : 0, stroke: color, dash: [7, 5] });
    stage.box(analysis.shapes[index], { fill: color, opacity: 0.16, stroke: color, width: 2 });
  }
  const figureB = analysis.shapes[1];
  if (figureB instanceof Figure) stage.box(b, { stroke: "b", width: 0.75, dash: [1, 5] });
  stage.overlap(...analysis.tested, { fill: "alert", opacity: 0.35 });

  if (found) {
    const push = mtvForB(found.contact);
    if (found.contact.depth > 0) {
      stage.polygons([rimOf(figureB).map((point) => along(point, push))], { stroke: "soft", width: 1, dash: [3, 4] });
      stage.arrow(centerOf(b), along(centerOf(b), push), "ink");
    }
    for (const point of found.points) stage.dot(point, 5, { fill: "alert", stroke: "paper", width: 2 });
  } else if (analysis.relation === "separated") {
    stage.line(closest.onA, closest.onB, { stroke: "good", width: 2, dash: [2, 3] });
  }

  const { turn, resize } = handlesOf(b);
  stage.line(along(centerOf(b), { x: Math.cos(b.angle), y: Math.sin(b.angle) }, b.width / 2), turn, { stroke: "b" });
  stage.dot(turn, 8, { fill: "paper", stroke: "b", width: 2.5 });
  const side = 14 / stage.scale;
  stage.box(
    { cx: resize.x, cy: resize.y, width: side, height: side, angle: b.angle },
    { fill: "paper", stroke: "b", width: 2.5 },
  );
  stage.text("A", centerOf(a), "a", 20);
  // The letter would hide a small B.
  const isSmall = Math.max(b.width, b.height) * stage.scale < 30;
  const [way, pixels] = isSmall ? [{ x: 0, y: 1 }, -28] : [found?.contact.normal ?? ORIGIN, -12];
  stage.text("B", along(centerOf(b), way, pixels / stage.scale), "b", 20);
}
