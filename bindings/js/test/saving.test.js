import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init as initLevel, readScene, writeScene } from "rectlide/level";
import { Figure, init, World } from "rectlide/world";
import { repository } from "./packed.js";
import { box, same, vec } from "./support.js";

await Promise.all([init(), initLevel()]);

function run(world, steps) {
  return Array.from({ length: steps }, () => {
    world.step(1 / 60, { gravity: vec(0.3, -9.8) });
    return [world.shapes(), world.events(), world.checksum()];
  });
}

/** In mid-fall, and the last body has the slot of a removed one. */
function yard() {
  const world = new World();
  const gone = world.insert({ shape: box(9, 9, 1, 1) }, "gone");
  world.insert({ shape: box(0, -1, 40, 2), kind: "static", oneWay: "maxY" }, "floor");
  world.insert({ shape: Figure.circle(vec(0.1, 2), 0.4), restitution: 0.5, gravityScale: 0.7 }, "ball");
  world.insert({ shape: Figure.polygon([vec(2, 1), vec(3, 1.1), vec(2.2, 2)]), omega: 1 }, "wedge");
  world.insert({ shape: box(0, 1, 3, 0.3), kind: "static", sensor: true, layers: { layer: 2 } }, "gate");
  world.remove(gone);
  world.insert({ shape: box(0.3, 0.9, 1, 0.7, 4), friction: 0.4, mass: 3 }, "crate");
  run(world, 20);
  return { world, gone };
}

test("a saved world keeps its handles, and continues bit for bit", () => {
  const { world, gone } = yard();
  const opened = World.fromBytes(world.toBytes(), (body) => world.data(body));
  const entries = (it) => it.handles().map((body) => [body, it.data(body)]);
  assert.deepEqual(entries(opened), entries(world));
  assert.throws(() => opened.body(gone));
  assert.deepEqual(run(opened, 60), run(world, 60));
});

test("bytes may come as a buffer or as part of one", () => {
  const { world } = yard();
  const saved = world.toBytes();
  const packet = new Uint8Array([1, 2, 3, ...saved, 4]);
  for (const bytes of [saved.buffer, packet.subarray(3, -1), new DataView(packet.buffer, 3, saved.length)]) {
    assert.equal(World.fromBytes(bytes).checksum(), world.checksum());
  }
});

test("a rollback keeps the data of the bodies that stayed, and asks for the rest", () => {
  const { world } = yard();
  const [saved, [floor, ball]] = [world.toBytes(), world.handles()];
  const future = run(world, 30);
  world.remove(ball);
  const late = world.insert({ shape: box(5, 5, 1, 1) }, "late");
  world.restore(saved, () => "back");
  assert.deepEqual([world.data(floor), world.data(ball), world.has(late), world.size], ["floor", "back", false, 5]);
  assert.deepEqual(run(world, 30), future);
});

test("bad bytes are refused, and change nothing", () => {
  const { world } = yard();
  const saved = world.toBytes();
  assert.throws(() => world.restore(saved.slice(0, -1)), /cut short/);
  assert.throws(() => world.restore(saved.with(99, saved[99] ^ 1)), /damaged/);
  assert.throws(() => World.fromBytes("RECTLIDE"), /saved is .*expected a Uint8Array/);
  assert.throws(() => world.restore(saved, 5), /dataOf/);
  assert.deepEqual([world.toBytes(), world.size], [saved, 5]);
});

test("the saved sample opens", () => {
  const sample = readFileSync(join(repository, "crates/rectlide/tests/all/saved/world-1.bin"));
  assert.equal(World.fromBytes(sample).size, 6);
});

test("a world's scene reads back whole", () => {
  const scene = yard().world.scene((_, name) => name);
  // A hull may come back with another origin, so it is its corners that are compared.
  const plain = (body) => ({ ...body, outline: new Figure(body.shape, body.outline).vertices });
  for (const name of ["yard.csv", "yard.json"]) {
    const found = readScene(name, writeScene(name, { ...scene, yDown: true }));
    assert.deepEqual(found.ids, ["floor", "ball", "wedge", "gate", "crate"]);
    same(found.bodies.map(plain), scene.bodies.map(plain));
    assert.deepEqual([found.bodies[3].sensor, found.yDown], [true, name.endsWith("json")]);
    assert.equal(writeScene(name, found), writeScene(name, { ...scene, yDown: true }));
  }
});

test("a scene that would not read back is refused", () => {
  const unit = { shape: box(0, 0, 1, 1) };
  assert.throws(() => writeScene("a.txt", { bodies: [] }), /\.csv or \.json/);
  assert.throws(() => writeScene("a.csv", { bodies: [unit], ids: [] }), /one id for each body/);
  assert.throws(() => writeScene("a.csv", { bodies: [unit, unit, unit], ids: ["a", "b", "a"] }), /two shapes/);
  assert.throws(() => writeScene("a.csv", { bodies: [unit, { ...unit, sensr: true }] }), /bodies\[1\]\.sensr/);
});
