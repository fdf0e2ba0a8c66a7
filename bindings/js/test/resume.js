// For bindings/agreement: continues the saved world in FILE, as saved.rs there does.
import { readFileSync } from "node:fs";
import { init as initLevel, writeScene } from "rectlide/level";
import { Figure, init, World } from "rectlide/world";

await Promise.all([init(), initLevel()]);
const world = World.fromBytes(readFileSync(process.argv[2]));
let ball;
for (let step = 0; step < 60; step++) {
  if (step % 20 === 10) {
    if (ball) world.remove(ball);
    ball = world.insert({ shape: Figure.circle({ x: 0, y: 2 }, 0.5) });
  }
  world.step(1 / 60, { gravity: { x: 0.3, y: -9.8 } });
  console.log(`${world.checksum()} ${world.events().length}`);
}
process.stdout.write(writeScene("end.csv", world.scene()));
