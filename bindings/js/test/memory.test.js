import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, contact, contactPoints, init, pairs } from "rectlide";
import { Guard, init as initFleet } from "rectlide/fleet";
import { init as initWorld, World } from "rectlide/world";
import core from "../dist/wasm/core.js";
import fleet from "../dist/wasm/fleet.js";
import world from "../dist/wasm/world.js";
import { box, flatten, randomBoxes, vec } from "./support.js";

await Promise.all([init(), initFleet(), initWorld()]);
// Once loaded, the glue gives each module's exports.
const modules = await Promise.all([core(), fleet(), world()]);
const sizes = () => modules.map(({ memory }) => memory.buffer.byteLength);

test("a million calls, failing ones among them, leak no memory", () => {
  const [a, b] = [box(0, 0, 2, 2), box(1, 1, 2, 2, 0.5)];
  const [few, invalid] = [flatten(randomBoxes(4, 2)), flatten([a, box(0, 0, -1, 1)])];
  const world = new World();
  const hero = world.insert({ shape: box(0, 4, 1, 1) });
  world.insert({ shape: a, kind: "static" });
  const calls = [
    () => contact(a, b),
    () => contactPoints(a, b),
    () => cast(a, vec(1, 0), b, vec(0, 0)),
    () => pairs(few),
    () => world.remove(world.insert({ shape: b })),
    () => world.inRegion(b),
    () => world.moveWith(hero, vec(0, -1), {}, () => "slide"),
    () => world.step(0.01),
    () => new Guard([a]).free(),
    () => assert.throws(() => pairs(invalid)),
  ];
  const repeat = (rounds) => {
    for (let round = 0; round < rounds; round++) calls.forEach((call) => call());
    return sizes();
  };
  const settled = repeat(1000);
  assert.deepEqual(repeat(100_000), settled);
});

test("answers stay right after the memory grows", () => {
  const before = sizes()[0];
  pairs(flatten(randomBoxes(50_000, 1000)));
  assert.ok(sizes()[0] > before);
  assert.equal(contact(box(0, 0, 2, 2), box(1.75, 0, 2, 2)).depth, 0.25);
});
