// The npm package's answers for bindings/agreement: FILE DT STEPS GX GY [RULE...].
import { readFileSync } from "node:fs";
import { contact, Figure, init } from "rectlide";
import { init as initLevel, readScene } from "rectlide/level";
import { init as initWorld, World } from "rectlide/world";

await Promise.all([init(), initLevel(), initWorld()]);
const [path, dt, steps, x, y, ...solid] = process.argv.slice(2);
// A level that a game has stored or sent keeps its bits too.
const bodies = JSON.parse(JSON.stringify(readScene(path, readFileSync(path), { solid }).bodies));
const shapes = bodies.map(({ shape, outline }) => (outline === "full" ? shape : new Figure(shape, outline)));

const contacts = shapes.flatMap((a, i) =>
  shapes.flatMap((b, j) => {
    const hit = i < j && contact(a, b, { touch: "include" });
    return hit ? [[i, j, hit.depth, hit.normal.x, hit.normal.y]] : [];
  }),
);

const world = new World();
const handles = bodies.map((body) => world.insert(body));
for (let step = 0; step < Number(steps); step++) world.step(Number(dt), { gravity: { x: Number(x), y: Number(y) } });

console.log(
  JSON.stringify({
    boxes: bodies.map(({ shape: { cx, cy, width, height, angle } }) => [cx, cy, width, height, angle]),
    contacts,
    bodies: handles
      .map((handle) => world.body(handle))
      .map(({ shape, velocity }) => [shape.cx, shape.cy, shape.angle, velocity.x, velocity.y]),
  }),
);
