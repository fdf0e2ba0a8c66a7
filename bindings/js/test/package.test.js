import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { determinismHash, init } from "rectlide/determinism";
import { examples, installPacked, repository } from "./packed.js";

const folder = installPacked();
after(() => rmSync(folder, { recursive: true }));

function run(code) {
  writeFileSync(join(folder, "example.js"), code);
  return execFileSync(process.execPath, ["example.js"], { cwd: folder, encoding: "utf8", env: { NO_COLOR: "1" } });
}

test("the examples print what their comments say", () => {
  const all = ["README.md", "docs/javascript.md", "bindings/js/README.md"].flatMap(examples);
  assert.ok(all.length >= 7);
  for (const { code, prints } of all) assert.deepEqual(run(code).trimEnd().split("\n"), prints, code);
});

test("a call before init says so, and a failed init can be repeated", () => {
  const printed = run(`
    import { init, overlaps, pairs } from "rectlide";
    const unit = { cx: 0, cy: 0, width: 1, height: 1 };
    await init(new Uint8Array(8)).catch(() => console.log("failed"));
    for (const call of [() => overlaps(unit, unit), () => pairs(new Float64Array())]) {
      try { call(); } catch (error) { console.log(error.message); }
    }
    await Promise.all([init(), init()]);
    console.log(overlaps(unit, unit));`);
  assert.equal(printed, `failed\n${'call and await init() from "rectlide" first\n'.repeat(2)}true\n`);
});

test("the types check in a strict project", () => {
  writeFileSync(
    join(folder, "typed.ts"),
    `import { contact } from "rectlide";
    import { World } from "rectlide/world";
    import { Simulation } from "rectlide/fleet";
    import { readScene } from "rectlide/level";
    const shape = { cx: 0, cy: 0, width: 1, height: 1 };
    export const depth: number | undefined = contact(shape, shape)?.depth;
    new World().insert(readScene("", "").bodies[0]);
    Simulation.inWarehouse([shape]).free();
    // @ts-expect-error The data has to be a string.
    new World<string>().insert({ shape }, 1);`,
  );
  const tsc = join(repository, "bindings/js/node_modules/.bin/tsc");
  execFileSync(tsc, ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext", "typed.ts"], {
    cwd: folder,
    stdio: "inherit",
  });
});

test("the core is under 150 kB gzipped", (context) => {
  const dist = join(folder, "node_modules/rectlide/dist");
  const files = readdirSync(dist, { recursive: true }).filter(
    (name) => /\.(js|wasm)$/.test(name) && !/world|level|fleet|determinism/.test(name),
  );
  const size = gzipSync(Buffer.concat(files.map((name) => readFileSync(join(dist, name))))).length;
  context.diagnostic(`${size} bytes`);
  assert.ok(size > 20_000 && size < 150_000, `${size} bytes`);
});

test("the determinism hash is the native one", async () => {
  await init();
  assert.equal(determinismHash(), "3a5a87553adaad72");
});
