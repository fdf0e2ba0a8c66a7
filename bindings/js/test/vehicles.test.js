import assert from "node:assert/strict";
import { test } from "node:test";
import { Figure, init as initCore } from "rectlide";
import { Guard, init, Simulation } from "rectlide/fleet";
import { box, near, same, vec } from "./support.js";

await Promise.all([init(), initCore()]);

test("the guard brakes vehicles that meet head on", () => {
  const vehicles = [
    { id: 7, pose: { x: 0, y: 0, heading: 0 }, speed: 1.5, path: [{ distance: 9 }] },
    { id: 9, pose: { x: 3.5, y: 0, heading: Math.PI }, speed: 1.5 },
  ];
  const guard = new Guard([]);
  same(
    guard.tick(vehicles).map(({ verdict, conflict }) => [verdict, conflict.other]),
    [
      ["braking", { vehicle: 9 }],
      ["braking", { vehicle: 7 }],
    ],
  );
  assert.ok(guard.zone(0).length > 0);
  same(
    new Guard([], { mode: "reactive" }).tick(vehicles).map(({ verdict }) => verdict),
    ["clear", "clear"],
  );
  assert.throws(() => guard.tick([vehicles[0], { ...vehicles[1], speed: "fast" }]), /vehicles\[1\]\.speed is "fast"/);
  assert.throws(() => guard.tick([{ ...vehicles[0], kind: { topSpeed: -1 } }]), /topSpeed/);
  assert.throws(() => guard.tick([{ id: 1, pose: { ...vehicles[0].pose, speed: 1 } }]), /pose\.speed is unknown/);
});

test("only the reactive guard lets crossing vehicles touch", () => {
  const vehicles = [
    { id: "este →", route: [vec(-8, 0), vec(8, 0)], kind: { length: 1.4 } },
    { id: "north", route: [vec(0, -8.3), vec(0, 8)] },
  ];
  for (const [mode, contacts] of [
    ["reactive", 1],
    ["predictive", 0],
  ]) {
    const simulation = Simulation.onRoutes([], vehicles, { mode });
    const events = Array.from({ length: 300 }, () => simulation.step()).flat();
    same(
      events.filter(({ kind }) => kind === "contact").map(({ vehicles }) => vehicles),
      Array(contacts).fill([0, 1]),
    );
    same(
      [simulation.ids(), simulation.summary().contacts, simulation.isFinished()],
      [["este →", "north"], contacts, !contacts],
    );
    const [{ length, arrived, pose }] = simulation.vehicles();
    same([length, arrived, pose.x > 7.9], [1.4, !contacts, !contacts]);
    near(simulation.time(), 30);
  }
});

test("a warehouse fleet does tasks without contact", () => {
  const simulation = Simulation.inWarehouse([box(8, 4.8, 9.6, 3.2)], {
    vehicles: 3,
    floor: [vec(0, 0), vec(16, 9.6)],
    stopTime: 1,
    seed: 2,
  });
  for (let tick = 0; tick < 1000; tick++) simulation.step();
  const { contacts, tasksCompleted, minClearance } = simulation.summary();
  same([simulation.vehicles().length, contacts, tasksCompleted > 3, minClearance > 0], [3, 0, true, true]);
});

test("the guard allows for old states, people, outlines, points and lost vehicles", () => {
  const cart = (id, x, y, more) => ({ id, pose: { x, y, heading: 0 }, ...more });
  const limit = (...vehicles) => new Guard([]).tick(vehicles)[0].safeSpeed;
  assert.equal(limit(cart(1, 0, 0, { speed: 1.5, points: [vec(9, 0.01)] }), cart(2, 4, 0)), 1.5);
  assert.ok(limit(cart(1, 0, 0, { speed: 1.5, age: 1 }), cart(2, 4, 0)) < 1.5);
  assert.ok(limit(cart(1, 0, 0, { speed: 1.5 }), cart(2, 2, 3, { controlled: false })) < 1.5);

  const post = new Figure(box(0.8, 0.8, 1, 1), "round");
  const touches = (outline) =>
    new Guard([post]).tick([cart(1, 0, 0, { kind: { length: 1, width: 1 }, outline })])[0].verdict === "contact";
  same(["full", "round", [vec(0.5, 0), vec(-0.5, 0.5), vec(-0.5, -0.5)]].map(touches), [true, false, false]);

  const guard = new Guard([], { failSafe: true });
  guard.tick([cart(1, 0, 0), cart(2, 1.5, 0, { path: [] })]);
  assert.ok(guard.tick([cart(1, 0, 0), cart(2, NaN, 0)])[0].safeSpeed < 0.5);
  assert.match(guard.faults()[0].problem, /pose\.x is NaN/);
  guard.tick([cart(1, 0, 0)]);
  same(guard.faults(), [{ id: 2, problem: "it is missing from the list" }]);
  assert.ok(guard.remove(2));
  assert.equal(guard.tick([cart(1, 0, 0)])[0].safeSpeed, 1.5);
});
