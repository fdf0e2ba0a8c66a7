import assert from "node:assert/strict";
import { test } from "node:test";
import { Figure, init, World } from "rectlide/world";
import { box, flatten, near, same, vec } from "./support.js";

await init();

function room() {
  const world = new World();
  const floor = world.insert({ shape: box(0, -1, 40, 2), kind: "static" }, "floor");
  const wall = world.insert({ shape: box(6, 5, 2, 10), kind: "static", layers: { layer: 2 } }, "wall");
  const hero = world.insert({ shape: box(0, 3, 2, 2) }, "hero");
  return { world, floor, wall, hero };
}

test("a body keeps every field, and an invalid edit changes none", () => {
  const world = new World();
  const body = {
    shape: box(1, 2, 3, 4, Math.PI / 2),
    kind: "kinematic",
    velocity: vec(5, 6),
    omega: 7,
    mass: 8,
    restitution: 0.5,
    layers: { layer: 9, mask: 10 },
    sensor: true,
    oneWay: "minY",
    outline: "round",
    friction: 0.25,
    gravityScale: -2,
  };
  const handle = world.insert(body);
  same(world.body(handle), body);
  assert.throws(() => world.edit(handle, { omega: 1, mass: 0 }), { message: /^mass is 0/ });
  assert.throws(() => world.edit(handle, { velocity: { x: 1 } }), { message: /^change\.velocity\.y is undefined/ });
  world.edit(handle, { oneWay: null, layers: { mask: ~1 } });
  same(world.body(handle), { ...body, oneWay: null, layers: { layer: 9, mask: 2 ** 32 - 2 } });
  world.setShapes([handle], flatten([box(0, 0, 1, 1)]));
  world.translate(handle, vec(2, 3));
  same(world.body(handle).shape, box(2, 3, 1, 1));
});

test("a removed body's handle names no other, and a freed world says so", () => {
  const { world, floor, wall, hero } = room();
  assert.equal(world.remove(hero), "hero");
  const next = world.insert({ shape: box(0, 3, 1, 1) }, "next");
  same(
    [world.handles(), world.size, world.has(hero), world.body(next).shape.width],
    [[floor, wall, next], 3, false, 1],
  );
  for (const call of ["body", "data", "remove", "contactsOf"]) assert.throws(() => world[call](hero), /handle/);
  world.free();
  world.free();
  assert.throws(() => world.body(next), /after free/);
});

test("queries", () => {
  const { world, floor, wall, hero } = room();
  const ray = { origin: vec(-4, 3), delta: vec(16, 0) };
  world.optimize();
  same([world.atPoint(vec(6, 0)), world.atPoint(vec(6, 0), { touch: "exclude" })], [[wall, floor], []]);
  same([world.inRegion(box(3, 3, 8, 4)), world.containedIn(box(3, 3, 8, 4))], [[wall, hero], [hero]]);
  same(world.inRegion(box(3, 3, 8, 4), { mask: 1 }), [hero]);
  same([world.fits(box(3, 3, 1, 1)), world.fits(box(0, 3, 1, 1))], [true, false]);
  same(
    world.raycastAll(ray).map(({ body, point }) => [body, point.x]),
    [
      [hero, -1],
      [wall, 5],
    ],
  );
  same(world.raycast(ray, { ignoring: hero }).body, wall);
  same(world.cast(box(3, 3, 2, 2), vec(4, 0)).time, 0.25);
  same(world.nearest(vec(9, 7)), { body: wall, distance: 2, onA: vec(9, 7), onB: vec(7, 7) });
  world.edit(hero, { sensor: true });
  same(world.atPoint(vec(0, 3), { withoutSensors: true }), []);
});

test("contacts begin and end", () => {
  const { world, wall, hero } = room();
  world.setShape(hero, box(5, 3, 2, 2));
  same(
    world.pairs().map((pair) => pair.sort()),
    [[wall, hero]],
  );
  const met = { normal: vec(-1, 0), point: vec(6, 3), speed: 0 };
  same(world.updateContacts(), [{ kind: "begin", a: wall, b: hero, against: null, time: 0, ...met }]);
  same(world.contactsOf(hero), [wall]);
  world.remove(hero);
  same(
    world.updateContacts().map(({ kind, b }) => [kind, b]),
    [["end", hero]],
  );
});

test("only discrete steps tunnel, and a clone goes its own way", () => {
  const { world, wall, hero } = room();
  world.edit(hero, { velocity: vec(16, 0) });
  for (const detection of ["discrete", "substeps", "swept", "continuous"]) {
    const copy = world.clone();
    assert.equal(copy.step(1, { detection }).substeps > 1, detection === "substeps");
    near(copy.body(hero).shape.cx, detection === "discrete" ? 16 : 4, 1e-3);
    assert.equal(copy.data(hero), "hero");
  }
  world.step(1, { gravity: vec(0, -1) });
  same(
    world.events().map(({ kind, a, time }) => [kind, a, time.toFixed(4)]),
    [["begin", wall, "0.2500"]],
  );
});

test("the mover slides, and responds as it is told", () => {
  const { world, floor, wall, hero } = room();
  const crossing = world.previewMove(hero, vec(10, 0), {}, (obstacle, data) =>
    data === "wall" && world.body(obstacle) ? "cross" : "slide",
  );
  same(
    [crossing.position, crossing.contacts.map(({ body, response }) => [body, response])],
    [vec(10, 3), [[wall, "cross"]]],
  );
  same(world.body(hero).shape.cx, 0);
  near(world.moveWith(hero, vec(6, 0), {}, () => "bounce").position.x, 2, 1e-4);
  const move = world.moveAndSlide(hero, vec(10, -20));
  same(
    [move.ground, move.wall, move.ceiling, move.crush, move.stuck],
    [
      { body: floor, normal: vec(0, -1), velocity: vec(0, 0) },
      { body: wall, normal: vec(1, 0), velocity: vec(0, 0) },
      null,
      null,
      false,
    ],
  );
  near(move.offset.x, 2, 1e-4);
  same(world.body(hero).shape, move.shape);
});

test("a response that fails leaves the world as it was", () => {
  const { world, wall, hero } = room();
  for (const [respond, message] of [
    [() => assert.fail("mine"), /mine/],
    [() => "stick", /respond's answer is "stick"/],
    [() => world.remove(wall), /not change it/],
  ]) {
    assert.throws(() => world.moveWith(hero, vec(10, 0), {}, respond), message);
  }
  same([world.size, world.body(hero).shape.cx, world.remove(wall)], [3, 0, "wall"]);
});

test("a body may be a figure, made with no other module", () => {
  const world = new World();
  const triangle = Figure.polygon([vec(0, 0), vec(4, 0), vec(4, 4)]);
  const ramp = world.insert({ shape: triangle, kind: "static" });
  const ball = world.insert({ shape: box(9, 0, 2, 2), outline: "round" });
  same([world.atPoint(vec(1, 3)), world.atPoint(vec(9.9, 0.9))], [[], []]);
  same(world.inRegion(Figure.circle(vec(6, 0), 2.1)), [ramp, ball]);
  same(world.cast(Figure.circle(vec(9, 6), 1), vec(0, -8)).time, 0.5);
  assert.deepEqual(world.figure(ramp), triangle);
  same(world.figure(world.insert(JSON.parse(JSON.stringify(world.body(ramp))))), triangle);
  world.setShape(ball, box(20, 0, 4, 4));
  same(world.figure(ball).radius, 2);
  world.setShape(ball, triangle);
  same(world.figure(ball).area, 8);
  assert.throws(() => world.edit(ball, { shape: box(0, 0, 1, 1) }), /sticks out/);
  world.edit(ball, { shape: box(0, 0, 1, 1), outline: "full" });
  same(world.figure(ball).area, 1);
});

test("a query chooses its bodies", () => {
  const { world, wall, hero } = room();
  const ray = { origin: vec(-4, 3), delta: vec(16, 0) };
  world.setData(wall, "door");
  same(world.raycast(ray, { matching: (body, data) => data === "door" && world.body(body) }).body, wall);
  assert.throws(() => world.raycastAll(ray, { matching: () => assert.fail("mine") }), /mine/);
  assert.throws(() => world.raycast(ray, { matching: (body) => world.remove(body) }), /not change it/);
  assert.throws(() => world.raycast(ray, { matching: [hero] }), /query.matching is an array/);
  assert.throws(() => world.setData(99, "nobody"), /handle/);
  world.edit(hero, { oneWay: "maxX" });
  same([world.raycast(ray).body, world.raycast(ray, { withOneWay: true }).body], [hero, wall]);
  world.bringToFront(wall);
  same(world.inRegion(box(3, 3, 8, 4)), [hero, wall]);
});

test("a shoved crate slides and sleeps, and is read in bulk", () => {
  const world = new World();
  world.insert({ shape: box(0, -1, 99, 2), kind: "static", friction: 0.5 });
  const crate = world.insert({ shape: box(0, 0.5, 1, 1), velocity: vec(5, 0) });
  const drone = world.insert({ shape: box(-9, 5, 1, 1), velocity: vec(0, 2), gravityScale: 0 });
  const reports = Array.from({ length: 150 }, () => world.step(1 / 60, { gravity: vec(0, -10) }));
  same([reports[0].awake, reports.at(-1).awake, world.isAsleep(crate)], [2, 1, true]);
  near(world.shapes([crate])[0], 5 ** 2 / (2 * 0.5 * 10), 0.05);
  same([...world.shapes()].slice(10), Object.values(world.body(drone).shape));
  same([...world.velocities([drone, crate])], [0, 2, 0, 0]);
  assert.throws(() => world.shapes([99]), /handle/);
  assert.throws(() => world.step(1 / 60, { maxPairs: 0 }), /maxPairs/);
});

test("a character rides, pushes and crouches", () => {
  const world = new World();
  const lift = world.insert({ shape: box(0, -1, 40, 2), kind: "kinematic", velocity: vec(0, 1) });
  const hero = world.insert({ shape: box(0, 1, 1, 2), kind: "character", velocity: vec(3, 0) });
  const crate = world.insert({ shape: box(2, 0.5, 1, 1) });
  same([world.lastMove(hero), world.moveOptions(hero)], [null, null]);
  world.setMoveOptions(hero, { pushMass: 2, cornerCorrection: 0.1 });
  world.setMoveOptions(hero, { ...world.moveOptions(hero), grip: true });
  for (let step = 0; step < 60; step++) world.step(1 / 60, { gravity: vec(0, -10) });
  assert.ok(world.body(crate).shape.cx > 3.5);
  const { ground, touching } = world.lastMove(hero);
  same(ground, { body: lift, normal: vec(0, -1), velocity: vec(0, 1) });
  near(touching.find(({ body }) => body === lift).length, 1);
  const before = world.body(crate).shape.cx;
  world.moveWith(hero, vec(3, 0), { pushMass: 2 }, () => "slide");
  assert.ok(world.body(crate).shape.cx > before + 2);
  assert.ok(world.resize(hero, vec(1, 1), "minY"));
  world.insert({ shape: box(world.body(hero).shape.cx, 3, 1, 1), kind: "static" });
  assert.ok(!world.resize(hero, vec(1, 2), "minY"));
});

test("a move says what is left of a velocity, and is still a plain value", () => {
  const { world, hero } = room();
  for (const [response, left] of Object.entries({ slide: vec(0, 2), bounce: vec(-3, 2), stop: vec(0, 0) })) {
    const move = world.previewMove(hero, vec(9, 1), {}, () => response);
    same(move.slide(vec(3, 2)), left);
    assert.deepEqual(structuredClone(move), move);
  }
});
