import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as rectlide from "rectlide";
import { repository } from "./packed.js";
import { box, flatten, near, randomBoxes, same, vec } from "./support.js";

await rectlide.init();
const [a, b, flush] = [box(2, 2, 4, 4), box(4.5, 2, 3, 2), box(5, 2, 2, 2)];

/** The least overlap of the corners' projections on the four axes; negative for a gap. */
function depthByCorners(...boxes) {
  const outline = ({ cx, cy, width, height, angle }) =>
    [-0.5, 0.5].flatMap((u) =>
      [-0.5, 0.5].map((v) => [
        cx + u * width * Math.cos(angle) - v * height * Math.sin(angle),
        cy + u * width * Math.sin(angle) + v * height * Math.cos(angle),
      ]),
    );
  const depths = boxes
    .flatMap(({ angle }) => [angle, angle + Math.PI / 2])
    .map((angle) => {
      const [first, second] = boxes.map((each) =>
        outline(each).map(([x, y]) => x * Math.cos(angle) + y * Math.sin(angle)),
      );
      return Math.min(Math.max(...first) - Math.min(...second), Math.max(...second) - Math.min(...first));
    });
  return Math.min(...depths);
}

test("single, batched and all-pairs answers agree with projected corners", () => {
  const boxes = randomBoxes(200, 15);
  const expected = [];
  boxes.forEach((first, i) => {
    const row = [flatten(boxes.map(() => first)), flatten(boxes)];
    const [hits, contacts] = [rectlide.batchCollides(...row), rectlide.batchContacts(...row)];
    boxes.forEach((second, j) => {
      const [depth, found] = [depthByCorners(first, second), rectlide.contact(first, second)];
      assert.deepEqual([rectlide.overlaps(first, second), found !== null, hits[j] === 1], Array(3).fill(depth > 0));
      assert.deepEqual(
        [...contacts.subarray(3 * j, 3 * j + 3)],
        found ? [found.depth, found.normal.x, found.normal.y] : [NaN, NaN, NaN],
      );
      if (found) near(found.depth, depth);
      if (found) expected.push([i, j]);
    });
  });
  assert.ok(expected.length > 1000);
  assert.deepEqual([...rectlide.pairs(flatten(boxes))], expected.filter(([i, j]) => i < j).flat());
  assert.deepEqual(
    [...rectlide.pairsBetween(flatten(boxes.slice(0, 9)), flatten(boxes))],
    expected.filter(([i]) => i < 9).flat(),
  );
  assert.equal(rectlide.pairs(new Float32Array()).length, 0);
  const turned = (angle) => rectlide.pairs(Float32Array.of(0, 0, 2, 2, angle, 2, 0, 2, 2, 0)).length;
  assert.deepEqual([Math.PI / 2, -Math.PI, 1.5707].map(turned), [0, 0, 2]);
});

test("the library's hard contact cases hold", () => {
  const cases = JSON.parse(readFileSync(`${repository}/crates/rectlide/tests/all/cases.json`, "utf8")).filter(
    ({ op }) => op === "contact",
  );
  assert.ok(cases.length > 10);
  for (const { id, a, b, expect, needs_tolerance } of cases) {
    const policy = { touch: "include", tolerance: needs_tolerance ? "rounding" : 0 };
    if (expect.error) assert.throws(() => rectlide.relation(a, b, policy), /expected a number/, id);
    else assert.equal(rectlide.relation(a, b, policy), expect.relation, id);
    if (expect.depth !== undefined) near(rectlide.contact(a, b, policy).depth, expect.depth, 1e-6);
  }
});

test("touching counts as the policy says", () => {
  const include = { touch: "include" };
  same(
    [rectlide.relation(a, flush), rectlide.overlaps(a, flush), rectlide.contact(a, flush)],
    ["touching", false, null],
  );
  same([rectlide.collides(a, flush, {}), rectlide.collides(a, flush, include)], [false, true]);
  same(rectlide.contact(a, flush, include), { relation: "touching", depth: 0, normal: vec(1, 0) });
  same([rectlide.relation(a, b, { tolerance: 1.5 }), rectlide.contact(a, b, { tolerance: 1.5 })], ["touching", null]);
  same(
    [{}, include].map((policy) => rectlide.pairs(flatten([a, flush]), policy).length),
    [0, 2],
  );
  same(
    [undefined, { touch: "exclude" }].map((policy) => rectlide.containsPoint(a, vec(4, 1), policy)),
    [true, false],
  );
});

test("measures", () => {
  const far = box(9, 10, 4, 4);
  same(rectlide.closestPoints(a, far), { distance: 5, onA: vec(4, 4), onB: vec(7, 8) });
  same([rectlide.distance(a, far), rectlide.intersectionArea(a, b), rectlide.iou(a, b)], [5, 2, 0.1]);
  same(
    rectlide
      .intersection(a, b)
      .vertices.map(({ x, y }) => `${x} ${y}`)
      .sort(),
    ["3 1", "3 3", "4 1", "4 3"],
  );
  same(rectlide.axes(a, b)[0], { axis: vec(1, 0), a: { min: 0, max: 4 }, b: { min: 3, max: 6 }, depth: 1 });
  same(
    rectlide
      .contactPoints(a, b)
      .points.map(({ y }) => y)
      .sort(),
    [1, 3],
  );
  same(rectlide.corners(a), [vec(0, 0), vec(4, 0), vec(4, 4), vec(0, 4)]);
  same(rectlide.bounds(box(1, 2, 6, 2, Math.PI / 2)), box(1, 2, 2, 6));
  same([rectlide.contains(a, box(1, 1, 2, 2)), rectlide.contains(a, b)], [true, false]);
  same([rectlide.clampInside(b, a), rectlide.clampInside(a, b)], [box(2.5, 2, 3, 2), null]);
});

test("motion", () => {
  const post = box(9, 2, 2, 2);
  const impact = { time: 0.25, normal: vec(1, 0), point: vec(8, 2), exit: 0.625, start: null };
  same(rectlide.cast(a, vec(16, 0), post, vec(0, 0)), impact);
  same(rectlide.sweep(a, { translation: vec(16, 0) }, post, {}), { kind: "hit", impact });
  same(rectlide.sweep(a, { turn: 1 }, post, {}), { kind: "miss" });
  same(rectlide.cast(a, vec(1, 0), b, vec(0, 0)).start, rectlide.contact(a, b));
  assert.equal(
    rectlide.sweep(box(0, 0, 20, 1), { turn: 3 }, box(0, 8, 1, 1), {}, { maxIterations: 1 }).kind,
    "unresolved",
  );
  same(rectlide.raycast({ origin: vec(-2, 1), delta: vec(8, 0) }, a), {
    fraction: 0.25,
    point: vec(0, 1),
    surfaceNormal: vec(-1, 0),
    exit: 0.75,
    startedInside: false,
  });
  near(rectlide.pose(a, { turn: Math.PI, pivot: vec(0, 0) }, 0.5).cx, -2);
  near(rectlide.sweptBounds(a, { translation: vec(6, 0) }).width, 10);
  same(rectlide.substeps(a, { translation: vec(100, 0) }, 8), { count: 8, capped: true });
});

test("responses", () => {
  const hit = rectlide.contact(a, b);
  same([rectlide.mtvForA(hit), rectlide.mtvForB(hit)], [vec(-1, 0), vec(1, 0)]);
  same(rectlide.pushApart(hit, [3, 1]), [vec(-0.75, 0), vec(0.25, 0)]);
  same(rectlide.rebound([vec(2, 1), vec(0, 0)], vec(1, 0), [1, 1], 1), [vec(0, 1), vec(2, 0)]);
  same([rectlide.slide(vec(2, 1), vec(1, 0)), rectlide.bounce(vec(2, 1), vec(1, 0), 0.5)], [vec(0, 1), vec(-1, 1)]);
});

test("invalid input throws an error that names it", () => {
  const { contact, overlaps, pairs } = rectlide;
  for (const [call, message] of [
    [() => overlaps(a, { ...b, width: -1 }), /^b\.width is -1; expected a number from 0 to 1e\+15$/],
    [() => overlaps({ ...a, cx: NaN }, b), /^a\.cx is NaN/],
    [() => overlaps({ ...a, cy: 1.1e15 }, b), /^a\.cy is 1100000000000000/],
    [() => contact(a, { ...b, cy: "2" }), /^b\.cy is "2"/],
    [() => contact(a, { ...b, angle: null }), /^b\.angle is null/],
    [() => contact({ x: 0, y: 0, width: 1, height: 1 }, b), /^a\.cx is undefined/],
    [() => contact(a), /^b is undefined; expected an object \{cx, cy/],
    [() => contact(a, b, { touch: "yes" }), /^policy\.touch is "yes"; expected one of "exclude", "include"$/],
    [() => contact(a, b, { tolerence: 1 }), /^policy\.tolerence is unknown/],
    [() => contact(a, b, { tolerance: -1 }), /^policy\.tolerance is -1/],
    [() => rectlide.cast(a, [1, 0], b, vec(0, 0)), /^moveA is an array/],
    [() => rectlide.sweep(a, {}, b, {}, { accuracy: 0 }), /^accuracy is 0/],
    [() => pairs([0, 0, 1, 1, 0]), /^boxes is an array; expected a Float64Array/],
    [() => pairs(new Float64Array(8)), /^boxes\.length is 8/],
    [() => pairs(flatten([a, box(0, 0, 1, -2)])), /^boxes, box 1: height is -2/],
    [() => pairs(new Float64Array(500).fill(1), { maxPairs: 10 }), /more than 10 pairs \(maxPairs\)/],
    [() => rectlide.batchCollides(flatten([a]), flatten([a, b])), /hold 1 and 2 boxes/],
  ]) {
    assert.throws(call, { name: "Error", message });
  }
  assert.equal(overlaps(box(1e15, 0, 1e15, 1), a), false);
});
