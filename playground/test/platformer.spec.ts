import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import {
  afterEachDetour,
  canvasArea,
  extentOf,
  type Painted,
  PHONE,
  painting,
  shows,
  test,
  watchPainting,
  writeFiles,
} from "./fixtures";
import { drop, play, position, start } from "./game";

/** Holds a key until the readout shows something, looking at every frame. */
async function hold(page: Page, key: string, id: string, text: string): Promise<void> {
  await page.keyboard.down(key);
  await page.waitForFunction(([id, text]) => document.getElementById(id)?.textContent?.startsWith(text), [
    id,
    text,
  ] as const);
  await page.keyboard.up(key);
}

test("the player passes one-way platforms, climbs a slope and rides a lift", async ({ page }) => {
  await page.goto("#platformer");
  await shows(page, { ground: /^floor/, position: "(50, 246)" });
  await page.keyboard.press("Space");
  await shows(page, { ground: /^plank/, position: "(50, 198)" });
  await page.getByRole("button", { name: "Drop" }).click({ delay: 100 });
  await shows(page, { ground: /^floor/ });
  await hold(page, "ArrowRight", "slope", "26.6°");
  await shows(page, { coins: /^[12] \/ 5/ });
  await hold(page, "KeyD", "wall", "wall");
  // The lift is within reach for only part of its round.
  await expect(async () => {
    await page.keyboard.press("ArrowUp");
    await expect(page.locator("#ground")).toHaveText(/^lift/, { timeout: 1200 });
  }).toPass({ intervals: [0] });
  await page.waitForFunction(
    () => parseFloat(document.getElementById("position")?.textContent?.split(",")[1] ?? "") < 100,
  );
  await shows(page, { ground: /^lift/ });
});

test("a dropped Tiled map and a chosen LDtk project can be played", async ({ page }) => {
  await page.goto("#platformer");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "<b>level.tmx"));
      return transfer;
    },
    readFileSync("../examples/level.tmx", "utf8"),
  );
  await page.locator("canvas").dispatchEvent("drop", { dataTransfer });
  await page.getByLabel("class=player").check();
  await shows(page, { "level-message": /^<b>level\.tmx: \d+ shapes/, position: "(37, 181)", ground: /^Ground/ });

  const choose = (name: string, text: string) =>
    page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const walls = {
    __identifier: "Walls",
    __type: "IntGrid",
    layerDefUid: 1,
    __gridSize: 32,
    __cWid: 1,
    __cHei: 4,
    intGridCsv: [1, 0, 0, 1],
  };
  const levels = [{ identifier: "A", pxWid: 32, pxHei: 128, worldX: 0, worldY: 0, layerInstances: [walls] }];
  await choose("game.ldtk", JSON.stringify({ worldLayout: "Free", defs: { layers: [] }, levels }));
  await shows(page, { "level-message": "game.ldtk: 2 shapes", position: "(16, 82)" });
  await choose("broken.tmx", "<map");
  await shows(page, { "level-message": /^broken\.tmx/, position: "(16, 82)" });
});

const tileset = '<tileset tilewidth="16" tileheight="16" tilecount="1" columns="1"/>';

/** A map of one tile layer, in which "#" is a tile. */
function map(rows: string[], { side = 16, tilesets = [] as string[], more = "" } = {}): string {
  const size = `width="${rows[0]?.length}" height="${rows.length}"`;
  const sets = tilesets.map((source, index) => `<tileset firstgid="${index + 1}" source="${source}"/>`);
  const gids = Array.from(rows.join(""), (cell) => Number(cell === "#"));
  return `<map orientation="orthogonal" ${size} tilewidth="${side}" tileheight="${side}">
    ${sets.join("") || `<tileset firstgid="1" tilewidth="${side}" tileheight="${side}" tilecount="1" columns="1"/>`}
    <layer name="Ground" ${size}><data encoding="csv">${gids}</data></layer>${more}</map>`;
}

const FLOOR = [".........", ".........", "#########"];

async function dropFiles(page: Page, files: Record<string, string>): Promise<void> {
  const folder = writeFiles(files);
  await drop(page, [...new Set(Object.keys(files).map((path) => join(folder, path.split("/")[0] as string)))]);
}

test("the map is found among JSON files, in any order", async ({ page }) => {
  const layers = [{ type: "tilelayer", name: "Ground", width: 3, height: 2, data: [0, 0, 0, 1, 1, 1] }];
  const size = { tilewidth: 16, tileheight: 16 };
  const tilesets = [{ firstgid: 1, source: "dirt.json" }];
  await start(page);
  await dropFiles(page, {
    "dirt.json": JSON.stringify({ ...size, type: "tileset" }),
    "map.json": JSON.stringify({ ...size, orientation: "orthogonal", width: 3, height: 2, tilesets, layers }),
    "package.json": "{}",
  });
  await shows(page, { "level-message": "map.json: 1 shape" });
});

test("a map loads with its subfolder, and each file of one name is its own", async ({ page }) => {
  const half = `<tileset tilewidth="16" tileheight="16"><tile id="0">
    <objectgroup><object y="8" width="16" height="8"/></objectgroup></tile></tileset>`;
  await start(page);
  await dropFiles(page, {
    "a.tmx": map(FLOOR, { tilesets: ["sets/set.tsx"] }),
    "b.tmx": map(FLOOR, { tilesets: ["sets/half/set.tsx"] }),
    "sets/set.tsx": tileset,
    "sets/half/set.tsx": half,
  });
  expect((await position(page)).y).toBe(32 - 7);
  await page.getByLabel("Map", { exact: true }).selectOption("b.tmx");
  expect((await position(page)).y).toBe(40 - 7);
  await page.getByLabel("Map", { exact: true }).selectOption("The built-in level");
  expect(await position(page)).toEqual({ x: 50, y: 246 });
});

test.describe("in Spanish", () => {
  test.use({ locale: "es-ES" });

  test("all missing files are named at once, and can follow", async ({ page }) => {
    await start(page);
    await dropFiles(page, { "a.tmx": map(FLOOR, { tilesets: ["../sets/one.tsx", "two.tsx"] }) });
    await shows(page, { "level-message": /^a\.tmx necesita más archivos\.\sFaltan: \.\.\/sets\/one\.tsx, two\.tsx\./ });
    await dropFiles(page, { "one.tsx": tileset, "two.tsx": tileset });
    await shows(page, { "level-message": "a.tmx: 1 forma" });
    await page.getByLabel("layer=Ground").uncheck();
    await shows(page, { "level-message": /Marca qué es sólido/ });
    expect(await page.locator("main").textContent()).not.toContain("options.");
  });
});

test("an LDtk project offers its levels, and words to choose by", async ({ page }) => {
  const grid = (name: string, cells: number[]) => ({
    __identifier: name,
    __type: "IntGrid",
    layerDefUid: 1,
    __gridSize: 16,
    __cWid: 1,
    __cHei: 2,
    intGridCsv: cells,
  });
  const patrol = { __identifier: "patrol", __value: [{ cx: 1, cy: 2 }] };
  const mob = { __identifier: "Mob", __pivot: [0, 0], px: [0, 0], width: 8, height: 8, fieldInstances: [patrol] };
  const entities = { __identifier: "Entities", __type: "Entities", entityInstances: [mob] };
  const level = JSON.stringify({ layerInstances: [entities, grid("Ground", [0, 1]), grid("Background", [1, 1])] });
  const levels = ["A", "B"].map((identifier, index) => ({
    identifier,
    pxWid: 16,
    pxHei: 32,
    worldX: 160 * index,
    worldY: 0,
    externalRelPath: `game/${identifier}.ldtkl`,
  }));
  await start(page);
  await dropFiles(page, { "game.ldtk": JSON.stringify({ worldLayout: "Free", levels }) });
  await shows(page, { "level-message": /Missing: game\/A\.ldtkl, game\/B\.ldtkl/ });
  await dropFiles(page, { "game/A.ldtkl": level, "game/B.ldtkl": level });
  await shows(page, { "level-message": "game.ldtk: 2 shapes" });
  await page.getByLabel("Level", { exact: true }).selectOption("B");
  expect(await position(page)).toEqual({ x: 168, y: 9 });
  await expect(page.locator(".rules label")).toHaveText([
    "layer=Background",
    "layer=Entities",
    "layer=Ground",
    "class=Mob",
    "intgrid=1",
  ]);
  await expect(page.locator(".rules label:has(:checked)")).toHaveText(["layer=Ground"]);
});

test("the player starts on ground, and is to the scale of the map, as is the view", async ({ page }) => {
  await watchPainting(page);
  await start(page);
  const height = async () => {
    await play(page, 0.05);
    return extentOf((await painting(page)).findLast(({ color }) => color === "#1d63c7") as Painted).height;
  };
  const heights = [];
  for (const side of [8, 128]) {
    // There is a pit in the middle, and a block to jump onto.
    await dropFiles(page, { "a.tmx": map([".........", ".........", "##.......", "#####...."], { side }) });
    expect((await position(page)).y).toBeCloseTo((3 - 0.875 / 2) * side, -0.1);
    heights.push(await height());
    await play(page, 0.5, "ArrowLeft");
    await shows(page, { wall: /^Ground/ });
    await play(page, 0.15, "ArrowLeft", "Space");
    await play(page, 1);
    expect((await position(page)).y).toBeCloseTo((2 - 0.875 / 2) * side, -0.1);
  }
  expect(heights[1]).toBeCloseTo(heights[0] as number);
  await page.getByLabel("Zoom in").click();
  expect(await height()).toBeCloseTo(1.5 * (heights[0] as number));
});

test("a trigger is not taken for a solid", async ({ page }) => {
  const more = `<objectgroup name="Collision triggers"><object id="1" width="144" height="8"><properties>
    <property name="triggerOnCollision" value="true"/></properties></object></objectgroup>`;
  await start(page);
  await dropFiles(page, { "a.tmx": map(FLOOR, { more }) });
  await expect(page.locator(".rules label:has(:checked)")).toHaveText(["layer=Ground"]);
});

test("the player starts at its own marker, and at no other that names it", async ({ page }) => {
  const more = `<objectgroup name="Player death zones"><object id="1" x="100" y="-99" width="9" height="99"/></objectgroup>
    <objectgroup name="Things"><object id="2" name="EnemySpawn" x="130"/><object id="3" name="spawn_point" x="20"/></objectgroup>`;
  await start(page);
  await dropFiles(page, { "a.tmx": map(FLOOR, { more }) });
  expect(await position(page)).toEqual({ x: 20, y: 25 });
});

test("a ladder is climbed", async ({ page }) => {
  const more = `<objectgroup name="Things"><object id="1" type="ladder" x="64" y="-200" width="16" height="232"/></objectgroup>`;
  await start(page);
  await dropFiles(page, { "a.tmx": map(FLOOR, { more }) });
  await play(page, 1.5, "ArrowUp");
  await play(page, 0.5);
  expect((await position(page)).y).toBeLessThan(-150);
});

test("Space jumps after a click on a control, and works a control that Tab reached", async ({ page }) => {
  await start(page);
  await dropFiles(page, { "a.tmx": map(FLOOR) });
  for (const control of [page.getByRole("button", { name: "Restart" }), page.getByLabel("Only tiles")]) {
    await control.click({ clickCount: 2 });
    await play(page, 0.2, "Space");
    expect((await position(page)).y).toBeLessThan(0);
    await play(page, 1);
  }
  await expect(page.getByLabel("Only tiles")).not.toBeChecked();
  await page.getByLabel("layer=Ground").press("Tab");
  await page.keyboard.press("Space");
  await expect(page.getByLabel("Only tiles")).toBeChecked();
});

test("the game goes on after a moving coin is collected", async ({ page }) => {
  const more = `<objectgroup name="Ground"><object id="1" name="coin" x="30" y="20" width="8" height="8"><properties>
    <property name="kind" value="kinematic"/><property name="vx" value="40"/></properties></object></objectgroup>`;
  await start(page);
  await dropFiles(page, { "a.tmx": map(FLOOR, { more }) });
  await play(page, 4.2);
  await shows(page, { coins: /^1 \/ 1/ });
  await play(page, 0.25, "ArrowRight");
  expect((await position(page)).x).toBeGreaterThan(95);
});

test("a double click keeps the player inside the level", async ({ page }) => {
  await start(page);
  const { width, height } = await canvasArea(page);
  for (const [x, y] of [
    [3, height / 2],
    [width - 3, 3],
    [width / 2, height - 3],
  ] as const) {
    await page.locator("canvas").dblclick({ position: { x, y } });
    await play(page, 0.1);
    const place = await position(page);
    expect([place.x > 16 && place.x < 496, place.y > 0 && place.y < 256]).toEqual([true, true]);
    await shows(page, { ground: /#/ });
  }
});

test("the visitor's level outlives a change of theme, language and tab", async ({ page }) => {
  await page.goto("#platformer");
  await dropFiles(page, { "a.tmx": map(FLOOR) });
  await afterEachDetour(page, () => shows(page, { "level-message": "a.tmx: 1 shape", position: "(72, 25)" }));
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("long names stay on the page", async ({ page }) => {
    const long = "W".repeat(80);
    await start(page);
    await dropFiles(page, { [`${long}.tmx`]: map(FLOOR).replace("Ground", long) });
    await play(page, 0.1);
    await shows(page, { ground: `${long}/1` });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
