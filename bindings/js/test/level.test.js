import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, readLevel, readScene, surveyLevel } from "rectlide/level";
import * as lite from "rectlide/level/lite";
import { repository } from "./packed.js";
import { box, same } from "./support.js";

await init();
const level = readFileSync(`${repository}/examples/level.tmx`);

test("a Tiled map gives bodies", () => {
  const { ids, bodies, yDown, warnings } = readScene("level.tmx", level, {
    solid: ["layer=Solid", "class=player", "layer=Año🙂"],
  });
  const hero = bodies[ids.indexOf("hero#2")];
  same([hero.shape, hero.kind, hero.velocity.x, yDown], [box(37, 171, 10, 22), "character", 90, true]);
  same(
    bodies.filter(({ oneWay }) => oneWay === "minY").map(({ shape }) => shape.width),
    [64, 64],
  );
  assert.match(warnings.join(), /layer=año🙂 matches nothing/iu);
  assert.equal(readScene("level.tmx", level, { solid: ["layer=Platforms"], merge: false }).bodies.length, 8);
});

test("side files come from the caller", () => {
  const map = `<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../set.tsx"/>
    <layer name="Ground" width="2" height="1"><data encoding="csv">1,1</data></layer></map>`;
  const read = (files) => readScene("maps/a.tmx", map, { solid: ["layer=Ground"], files });
  same(
    read((path) => ({ "set.tsx": '<tileset tilewidth="8" tileheight="8" tilecount="1" columns="1"/>' })[path]).bodies[0]
      .shape,
    box(8, 4, 16, 8),
  );
  assert.throws(() => read(), /cannot open its tileset set\.tsx/);
  assert.throws(() => read(() => assert.fail("mine")), /mine/);
});

test("a CSV scene is read without threads", () => {
  same(
    readScene("a.csv", "id;cx;cy;width;height\nrack;1,5;2;3;4\n", { decimal: "comma" }).bodies[0].shape,
    box(1.5, 2, 3, 4),
  );
});

test("errors name the option", () => {
  assert.throws(() => readScene("level.tmx", level), /give options\.solid with any of "layer=/);
  assert.throws(() => readScene("level.tmx", level, { solid: ["Ground"] }), /options\.solid has "Ground"/);
  assert.throws(() => readScene("level.tmx", level, { solid: ["layer=Solid"], maxBoxes: 2 }), /options\.maxBoxes/);
  assert.throws(() => readScene("level.tmx", 5), /contents is 5/);
  assert.throws(() => readScene("level.tmx", level.subarray(0, 300), { solid: ["layer=Solid"] }), {
    name: "Error",
    message: /level\.tmx/,
  });
});

test("a scene tells the unit that its file names", () => {
  const units = ["x (mm)", "x"].map((title) => readScene("a.csv", `${title},y,w,h\n0,0,1,1`).metersPerUnit);
  assert.deepEqual(units, [0.001, null]);
});

test("warnings name the option too, and a message leaves the user's text alone", () => {
  const [warning] = readScene("my_map is --old.csv", "x,y,w,h\n0,0,1,1", { level: "a" }).warnings;
  assert.match(warning, /^my_map is --old\.csv: options\.level is ignored/);
  assert.throws(() => readScene("my_map is --old.csv", ""), { message: /^my_map is --old\.csv/ });
});

test("only a shape that five numbers round has more", () => {
  const { bodies } = readScene("a.csv", "min_x,min_y,max_x,max_y\n0,0,16,16\n0.1,0,100.3,1");
  assert.deepEqual(bodies[0].shape, box(8, 8, 16, 16));
  assert.deepEqual(bodies[1].shape.exact, [0.1, 0, 100.3, 1]);
});

test("the lite entry point reads levels, and refuses the rest", async () => {
  await lite.init();
  const options = { solid: ["layer=Solid"] };
  assert.deepEqual(lite.readScene("level.tmx", level, options), readScene("level.tmx", level, options));
  const map = "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2";
  const files = () => "P2 2 1 255 0 255 ";
  assert.equal(readScene("a.yaml", map, { files }).bodies.length, 1);
  assert.throws(() => lite.readScene("a.yaml", map, { files }), /only Tiled and LDtk/);
  const latin = Buffer.from(level.toString().replaceAll("Solid", "Sólido"), "latin1");
  assert.ok(readScene("a.tmx", latin, { solid: ["layer=Sólido"] }).bodies.length);
  assert.throws(() => lite.readScene("a.tmx", latin, options), /UTF-8/);
});

test("a level comes with its meaning, from either module", async () => {
  await lite.init();
  const cave = readFileSync(`${repository}/examples/cave.tmx`);
  const options = { solid: ["layer=Ground"], sensor: ["class=ladder"] };
  const { bodies, info, cells, objects } = readLevel("cave.tmx", cave, options);
  const [spikes, ladder, coin] = ["spikes", "ladder", "coin"].map((name) => info.findIndex((it) => it.class === name));
  same([info[spikes].properties, info[spikes].tile], [{ damage: 2 }, 3]);
  same([cells[spikes], cells[coin]], [{ column: 19, row: 6, columns: 2, rows: 1 }, null]);
  same([bodies[ladder].sensor, bodies[coin].sensor, bodies[coin].outline], [true, true, "round"]);
  same([objects.length, objects[0].info.name, objects[0].position], [1, "spawn", { x: 24, y: 144 }]);
  same(lite.readLevel("cave.tmx", cave, options), readLevel("cave.tmx", cave, options));
  assert.match(readScene("cave.tmx", cave, options).warnings[0], /without options.outlines, left out 2/);
  const scene = readScene("cave.tmx", cave, { solid: options.solid, outlines: true, onlyShapes: true });
  same([scene.warnings, "info" in scene], [[], false]);
});

test("a survey needs no rules, and names every file that is missing", async () => {
  await lite.init();
  const map = `<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="4">
    <tileset firstgid="1" source="../a.tsx"/><tileset firstgid="2" source="b.tsx"/>
    <tileset firstgid="3" tilewidth="8" tileheight="4"><tile id="0"><image source="tile.png"/></tile></tileset>
    <objectgroup name="Things"><object id="1" template="c.tx"/><object id="2" type="wall"/></objectgroup></map>`;
  const expected = {
    rules: ["layer=Things", "class=wall"],
    levels: [{ name: "", id: "", bounds: box(12, 4, 24, 8), tileSize: { x: 8, y: 4 } }],
    missing: ["a.tsx", "maps/b.tsx", "maps/c.tx"],
  };
  same([surveyLevel("maps/m.tmx", map), lite.surveyLevel("maps/m.tmx", map)], [expected, expected]);

  const world = JSON.stringify({ maps: ["lost.tmx", "m.tmx", "gone.tmx"].map((fileName) => ({ fileName, x: 100 })) });
  const { levels, missing } = surveyLevel("w.world", world, { files: (path) => (path === "m.tmx" ? map : null) });
  same(
    levels.map(({ name, id, bounds }) => [name, id, bounds?.cx]),
    [
      ["lost", "lost.tmx", undefined],
      ["m", "m.tmx", 112],
      ["gone", "gone.tmx", undefined],
    ],
  );
  same([missing[0], missing.at(-1)], ["lost.tmx", "gone.tmx"]);
  same(surveyLevel("a.csv", "x,y,w,h\n0,0,1,1").levels, []);
  assert.throws(() => surveyLevel("a.json", '{"type": "tileset", "tilewidth": 8}'), /expected a Tiled map/);
});
