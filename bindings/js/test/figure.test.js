import assert from "node:assert/strict";
import { test } from "node:test";
import * as rectlide from "rectlide";
import { init as initWorld, splitPolygon, splitPolyline } from "rectlide/world";
import { box, flatten, near, randomBoxes, same, vec } from "./support.js";

const { Figure } = rectlide;
await Promise.all([rectlide.init(), initWorld()]);

const ring = (...numbers) => numbers.flatMap((x, at) => (at % 2 ? [] : [vec(x, numbers[at + 1])]));
const ball = Figure.circle(vec(0, 0), 5);
const ramp = Figure.polygon(ring(3, 4, 9, 4, 4, 9));

test("figures and boxes mix in every question", () => {
  assert.equal(rectlide.relation(ball, ramp), "touching");
  assert.equal(rectlide.overlaps(ball, box(5, 5, 2, 2)), false);
  assert.equal(rectlide.overlaps({ ...ball.frame, radius: 5 }, box(5, 5, 2, 2)), true);
  same(rectlide.contact(box(0, 8, 20, 8), ball), { relation: "overlapping", depth: 1, normal: vec(0, -1) });
  same(rectlide.contactPoints(ball, ramp, { touch: "include" }).points, [vec(3, 4)]);
  near(rectlide.distance(ball, Figure.capsule(vec(8, -3), vec(8, 3), 1)), 2);
  near(rectlide.iou(ball, ball.frame), Math.PI / 4);
  near(rectlide.intersectionArea(ball, box(5, 0, 10, 20)), 12.5 * Math.PI);
  assert.ok(rectlide.contains(ball, box(0, 0, 6, 8)) && !rectlide.containsPoint(ball, vec(4, 4)));
  near(rectlide.cast(ball, vec(20, 0), Figure.segment(vec(15, -9), vec(15, 9)), vec(0, 0)).time, 0.5);
  near(rectlide.raycast({ origin: vec(-10, 3), delta: vec(12, 0) }, ball).surfaceNormal.y, 0.6);
  assert.equal(rectlide.sweep(ball, { turn: 3 }, box(6, 0, 1, 1), {}).kind, "miss");
  assert.equal(rectlide.substeps(ball, { turn: 3 }, 99).count, 1);
  same(rectlide.bounds(ball.rotated(0.7)), box(0, 0, 10, 10));
  near(rectlide.figureAxes(ball, ramp.translated(vec(3, 4))).at(-1).depth, -5);
});

test("a figure is stored and made again with every bit", () => {
  const turned = Figure.polygon(ring(0.1, 0.2, 9.7, 0.2, 3.1, 9.2)).rotated(4);
  const stored = JSON.parse(JSON.stringify(turned));
  assert.deepEqual(new Figure(stored.frame, stored.outline), turned);
  assert.equal(new Figure(box(1, 1, 2, 1, 0.3), ring(1, 0, -1, 0.5, -1, -0.5)).area, 1);
  assert.throws(() => (turned.frame.cx = 3), TypeError);
});

test("bulk queries take arrays of shapes", () => {
  const shapes = randomBoxes(200, 30).map((frame, at) => (at % 2 ? new Figure(frame, "round") : frame));
  const all = shapes.flatMap((a, i) => shapes.flatMap((b, j) => (i < j && rectlide.overlaps(a, b) ? [i, j] : [])));
  assert.ok(all.length > 100);
  assert.deepEqual([...rectlide.pairs(shapes)], all);
  for (const options of [{ within: 1.5 }, { touch: "include", tolerance: 0.7 }]) {
    const holds = (a, b) => (options.within ? rectlide.distance(a, b) <= 1.5 : rectlide.collides(a, b, options));
    const near = shapes.flatMap((a, i) => shapes.flatMap((b, j) => (i < j && holds(a, b) ? [i, j] : [])));
    assert.deepEqual([...rectlide.pairs(shapes, options)], near);
  }
  const boxes = flatten([box(5, 5, 2, 2), box(5, 0, 2, 2)]);
  assert.deepEqual([...rectlide.pairsBetween([ball], boxes)], [0, 1]);
  assert.deepEqual([...rectlide.batchCollides([ball, ball], boxes)], [0, 1]);
  assert.deepEqual([...rectlide.batchContacts([ball, ball], boxes)], [NaN, NaN, NaN, 1, 1, 0]);
});

test("concave polygons and paths are split", () => {
  const pieces = splitPolygon(ring(0, 0, 6, 0, 6, 6, 0, 6), [ring(2, 2, 4, 2, 3, 4)]);
  assert.equal(
    pieces.reduce((sum, piece) => sum + piece.area, 0),
    34,
  );
  assert.equal(rectlide.pairs(pieces).length, 0);
  same(splitPolyline(ring(0, 0, 1, 1, 2, 2, 3, 0))[0].vertices, ring(0, 0, 2, 2));
});

test("a bad shape says what is wrong and where", () => {
  assert.throws(() => Figure.circle(vec(0, 0), -1), /radius is -1/);
  assert.throws(() => Figure.polygon(ring(0, 0, 4, 2, 0, 4, 1, 2)), /concave at vertex 3/);
  assert.throws(() => Figure.polygon([[0, 0]]), /points\[0\] is an array/);
  assert.throws(() => splitPolygon(ring(0, 0, 2, 2, 2, 0, 0, 2)), /crosses itself at \(1, 1\)/);
  assert.throws(() => new Figure(box(0, 0, 1, 1), "oval"), /outline is "oval"/);
  assert.throws(() => rectlide.corners(ball), /shape.cx is undefined/);
});
