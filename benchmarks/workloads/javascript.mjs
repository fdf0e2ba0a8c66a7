// Timings for the `javascript` workload. The argument is the folder where the peers are installed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { contact, init, pairs } from "../../bindings/js/dist/index.js";
import { init as initWorld, World } from "../../bindings/js/dist/world.js";
import { flatten, randomBoxes } from "../../bindings/js/test/support.js";

const peer = createRequire(resolve(process.argv[2], "package.json"));
const [SAT, check2d, bump] = [peer("sat"), peer("check2d"), peer("bump-ts").default];
await Promise.all([init(), initWorld()]);

/** The least time of each side, taken in turns so that both meet the same noise. */
function race(workload, peerName, rounds, calls, sides, agree) {
  const least = [Infinity, Infinity];
  for (let round = 0; round < rounds; round++) {
    const answers = sides.map((side, index) => {
      const start = performance.now();
      const answer = side();
      least[index] = Math.min(least[index], ((performance.now() - start) * 1e6) / calls);
      return answer;
    });
    agree(...answers);
  }
  return { workload, ours_ns: least[0], peer: peerName, peer_ns: least[1], ratio: least[1] / least[0] };
}

function polygon({ cx, cy, width, height, angle }) {
  const points = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([x, y]) => new SAT.Vector((x * width) / 2, (y * height) / 2));
  return new SAT.Polygon(new SAT.Vector(cx, cy), points).setAngle(angle);
}

/** SAT.js gets its polygons turned beforehand and reuses one response, which is its best case. */
function oneContact() {
  const boxes = randomBoxes(2000, 3.5);
  const polygons = boxes.map(polygon);
  const response = new SAT.Response();
  const repeats = 20;
  const ours = () => {
    let [hits, depth] = [0, 0];
    for (let at = 0; at < repeats * boxes.length; at += 2) {
      const found = contact(boxes[at % boxes.length], boxes[(at % boxes.length) + 1]);
      if (!found) continue;
      hits++;
      depth += found.depth;
    }
    return { hits, depth };
  };
  const theirs = () => {
    let [hits, depth] = [0, 0];
    for (let at = 0; at < repeats * boxes.length; at += 2) {
      if (!SAT.testPolygonPolygon(polygons[at % boxes.length], polygons[(at % boxes.length) + 1], response.clear()))
        continue;
      hits++;
      depth += response.overlap;
    }
    return { hits, depth };
  };
  const calls = (repeats * boxes.length) / 2;
  const result = race("JavaScript: one contact", "SAT.js", 60, calls, [ours, theirs], (a, b) => {
    assert.equal(a.hits, b.hits);
    assert.ok(Math.abs(a.depth - b.depth) < 1e-9 * a.depth);
  });
  return { ...result, colliding_share: ours().hits / calls };
}

/** check2d's bodies are made beforehand. Its tree is bulk-loaded, and each pair is tested once. */
function allPairs() {
  const boxes = randomBoxes(100_000, 1000);
  const numbers = flatten(boxes);
  const bodies = boxes.map((box, index) => {
    const { pos, points } = polygon(box);
    const body = new check2d.Polygon(pos, points, { angle: box.angle });
    body.bbox = body.getAABBAsBBox();
    return Object.assign(body, body.bbox, { index });
  });
  const theirs = () => {
    const [system, found] = [new check2d.System().load(bodies), []];
    for (const body of bodies) {
      for (const other of system.search(body)) {
        if (body.index < other.index && system.checkCollision(body, other)) found.push([body.index, other.index]);
      }
    }
    return found;
  };
  const result = race(
    "JavaScript: all pairs of 100,000 oriented boxes",
    "check2d",
    10,
    1,
    [() => pairs(numbers), theirs],
    (ours, found) => {
      assert.deepEqual([...ours], found.sort((p, q) => p[0] - q[0] || p[1] - q[1]).flat());
    },
  );
  return { ...result, pairs: pairs(numbers).length / 2 };
}

/** The walk of `mover`, on tiles of 16 pixels. bump-ts has its default cell of four tiles. */
function mover() {
  const [world, theirWorld, moves] = [new World(), bump.newWorld(64), 4000];
  for (let at = 0; at < 10_000; at++) {
    const [x, y] = [(at % 200) * 16, Math.floor(at / 200) * 96];
    world.insert({ shape: { cx: x + 8, cy: y + 8, width: 16, height: 16 }, kind: "static" });
    theirWorld.add(`tile ${at}`, x, y, 16, 16);
  }
  world.optimize();
  const start = { cx: 806, cy: 1948, width: 12, height: 24 };
  const hero = world.insert({ shape: start });
  theirWorld.add("hero", 800, 1936, 12, 24);
  const play = (step) => {
    let walked = 0;
    for (let at = 0; at < moves; at++) {
      const rise = at % 100 < 34 ? (16 - (at % 100)) / 8 : -0.25;
      walked += Math.abs(step(at % 2000 < 1000 ? 1.5 : -1.5, rise));
    }
    return walked;
  };
  const ours = () => {
    world.setShape(hero, start);
    return play((x, y) => world.moveAndSlide(hero, { x, y }).offset.x);
  };
  const theirs = () => {
    let place = { x: 800, y: 1936 };
    theirWorld.update("hero", place.x, place.y);
    return play((x, y) => {
      const from = place;
      place = theirWorld.move("hero", from.x + x, from.y + y);
      return place.x - from.x;
    });
  };
  return race("javascript/mover", "bump-ts", 20, moves, [ours, theirs], (a, b) =>
    assert.ok(Math.abs(a - b) < 0.01 * a),
  );
}

// Each has a process of its own: after the other two, bump-ts runs over four times slower.
const workloads = { oneContact, allPairs, mover };
const [script, folder, chosen] = process.argv.slice(1);
const apart = (name) => JSON.parse(execFileSync(process.execPath, [script, folder, name], { encoding: "utf8" }));
console.log(JSON.stringify(chosen ? workloads[chosen]() : Object.keys(workloads).map(apart)));
