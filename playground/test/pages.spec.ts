// The pages that the command line writes with --html.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Page } from "@playwright/test";
import {
  canvasArea,
  drag,
  extentOf,
  type Painted,
  painting,
  PHONE,
  shows,
  test,
  textsIn,
  writeFiles,
} from "./fixtures";
import { chooseEveryRow, expectCurvesOf, expectOwnSignal, open, outlined } from "./replay";

const PAGES = [
  { command: "fleet examples/two-vehicles.toml --guard reactive", event: /contact.*east, north/ },
  { command: "simulate examples/bullets.csv --dt 0.02 --steps 250 --gravity 0,-9.8", event: /begin/ },
  { command: "audit examples/yard-log.csv", event: /^3\.160.*collision.*agv-7, forklift-1/, hasChart: true },
];

for (const { command, event, hasChart = false } of PAGES) {
  test(`the page of ${command}`, async ({ page }) => {
    await open(page, command);
    const picture = () => page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const changes = async (action: () => Promise<void>) => {
      const before = await picture();
      await action();
      await expect.poll(async () => (await picture()) !== before).toBe(true);
    };

    const row = page.locator("#events tr").filter({ hasText: event }).last();
    await changes(() => row.click());
    await expect(page.locator("#clock")).toHaveValue(parseFloat(await row.innerText()).toFixed(3));
    await expect(page.locator("#chart")).toBeVisible({ visible: hasChart });
    await changes(() => page.getByLabel("Zoom in").click());
    const { x, y } = await canvasArea(page);
    await changes(() => drag(page, { x: x + 50, y: y + 50 }, { x: x + 90, y: y + 70 }));
    await changes(() => page.getByRole("button", { name: "Fit" }).click());
    await page.getByRole("slider").press("Home");
    await expect(page.locator("#clock")).toHaveValue("0.000");
    await changes(() => page.getByRole("button", { name: "Play" }).click());
    await page.getByRole("button", { name: "Pause" }).click();
    await expect(page.locator("#clock")).not.toHaveValue("0.000");
  });
}

for (const command of [
  ...PAGES.map(({ command }) => command),
  "fleet examples/two-vehicles.toml",
  "fleet examples/small-warehouse.toml --guard off --duration 40",
  "simulate examples/yard.csv --steps 240 --gravity 0,-9.8",
  "simulate examples/level.tmx --solid layer=Solid --solid class=player --steps 300 --gravity 0,900 --grip",
]) {
  test(`each row draws its own signal: ${command}`, async ({ page }) => {
    const { csv } = await open(page, command);
    const rows = await chooseEveryRow(page);
    expect(rows.length).toBeGreaterThan(1);
    rows.forEach(expectOwnSignal);
    if (command.startsWith("audit")) expectCurvesOf(csv, rows);
  });
}

test("a reactive contact shows both vehicles in red, with the warning", async ({ page }) => {
  await open(page, "fleet examples/two-vehicles.toml --guard reactive");
  await page.getByRole("cell", { name: "contact", exact: true }).click();
  const vehicles = (await painting(page)).filter(({ how, opacity }) => how === "fill" && opacity > 0.91 && opacity < 1);
  expect(vehicles.map(({ color }) => color)).toEqual(["#d92b2b", "#d92b2b"]);
  await shows(page, { signals: /contact.*warning.*east, north/ });
});

type Pose = [id: string, x: number, y: number, length?: number];

/** A log of boxes that are 2 m wide and head along x. */
function writeLog(count: number, at: (index: number) => [time: number | string, ...Pose[]]): string {
  const lines = Array.from({ length: count }, (_, index) => at(index)).flatMap(([time, ...poses]) =>
    poses.map(([id, x, y, length = 4]) => `${time},${id},${x},${y},0,${length},2`),
  );
  return join(writeFiles({ "log.csv": ["time,id,cx,cy,angle,length,width", ...lines].join("\n") }), "log.csv");
}

async function typeTime(page: Page, text: string): Promise<void> {
  await page.getByLabel("Go to a time").fill(text);
  await page.keyboard.press("Enter");
}

const chosenBodies = async (page: Page) => outlined(await painting(page)).map(extentOf);

test("a row draws a wall by name, and a vehicle at the size that it had then", async ({ page }) => {
  const log = writeLog(21, (time) => [time, ["fork", time / 2, 0, time < 5 ? 2 : 8]]);
  const layout = join(writeFiles({ "site.csv": "id,cx,cy,width,height\nrack,13.25,0,1,6" }), "site.csv");
  const { csv } = await open(page, "audit", log, "--layout", layout);
  const rows = await chooseEveryRow(page);
  rows.forEach(expectOwnSignal);
  expectCurvesOf(csv, rows);
  const shapes = (await chosenBodies(page)).map(({ width, height }) => (width / height).toFixed(2));
  expect(shapes).toEqual(["0.17", "4.00"]);
});

test("curve and replay cover a slow collision in a long log", async ({ page }) => {
  // The two are deepest at 40 s, 20 s after they first touch. The others make the log too long for a page.
  const far = (time: number) => Array.from({ length: 8 }, (_, n): Pose => [`far${n}`, time, 100 * (n + 1)]);
  const log = writeLog(41_000, (index) => {
    const time = index / 10;
    return [time, ["a", 0, 0], ["b", 2.88 + 0.056 * Math.abs(time - 40), 0], ...far(time)];
  });
  const { csv } = await open(page, "audit", log);
  await shows(page, { summary: /only around each event/ });
  expectCurvesOf(csv, await chooseEveryRow(page));
  await page.getByRole("button", { name: "Worst: −1.120 m at 40.000 s" }).click();
  for (const time of ["40", "30", "59"]) {
    await typeTime(page, time);
    const [a, b] = await chosenBodies(page);
    expect(a && b && (4 * (b.x - a.x)) / a.width).toBeCloseTo(2.88 + 0.056 * Math.abs(Number(time) - 40), 2);
  }
  await page.locator("#chart svg").hover();
  const [value = NaN, time = NaN] = (await page.locator("#chart output").innerText())
    .replace("−", "-")
    .split(" m at ")
    .map(parseFloat);
  expect(Math.abs(time - 40)).toBeLessThan(10);
  expect(value).toBeCloseTo(-1.12 + 0.056 * Math.abs(time - 40), 2);
});

test("samples 5 s apart have a curve, joined or not", async ({ page }) => {
  const log = writeLog(9, (index) => [5 * index, ["a", 0, 0], ["b", 3 + 2 * Math.abs(index - 4), 0]]);
  for (const command of ["audit", "audit --max-gap 6"]) {
    const { csv } = await open(page, command, log);
    const rows = await chooseEveryRow(page);
    expect(rows[0]?.chart.curve.length).toBeGreaterThan(2);
    expectCurvesOf(csv, rows);
  }
});

test("every warning reaches the page, without the author's folders", async ({ page }) => {
  const log = writeLog(9, (index) => [5 * index, ["a", 0, 0], ["b", 50, 0]]);
  const folder = writeFiles({
    "site.csv": "id,cx,cy,width,height\nrack,20,20,1,6",
    "site.tmx": `<map orientation="orthogonal" tilewidth="1" tileheight="1"><tileset firstgid="1" source="sets/lost.tsx"/>
      <objectgroup name="Walls"><object id="1" x="9" y="9" width="1" height="1"/></objectgroup>
      <objectgroup name="Art"><object id="2" gid="1"/></objectgroup></map>`,
  });
  for (const [command, layout] of [
    ["audit --solid layer=Walls", "site.csv"],
    ["audit --solid layer=Walls --outlines", "site.tmx"],
  ] as const) {
    const { warnings } = await open(page, command, log, "--layout", join(folder, layout));
    expect(warnings.join()).toContain(folder);
    await expect(page.locator("#warnings li")).toHaveCount(warnings.length);
    await shows(page, { warnings: /site\.[\s\S]*--max-gap/, events: /No events.*see the warnings/ });
    expect(readFileSync(test.info().outputPath("page.html"), "utf8")).not.toContain(dirname(folder));
  }
});

test("rows sort by severity, show dates, and a date can be typed", async ({ page }) => {
  const gaps = [9, 0.3, 9, -0.2, 9, -1, 9, 0.1, 9];
  const log = writeLog(gaps.length, (index) => [
    `2024-03-05T10:00:0${index}Z`,
    ["a", 0, 0],
    ["b", 0, 2 + (gaps[index] as number)],
  ]);
  await open(page, "audit --ttc 0", log);
  const rows = page.locator("#events tr");
  await expect(rows).toHaveText([
    /1\.000 m deep/,
    /0\.200 m deep/,
    /2024-03-05T10:00:07.*0\.100 m clear/,
    /0\.300 m clear/,
  ]);
  await page.getByLabel("Order").selectOption("by time");
  await expect(rows).toHaveText([/0\.300 m/, /0\.200 m/, /1\.000 m/, /0\.100 m/]);
  for (const [typed, seconds] of [
    ["2,5", "2.500"],
    ["10:00:06", "6.000"],
    ["2024-03-05 11:00:03+01:00", "3.000"],
  ] as const) {
    await typeTime(page, typed);
    await expect(page.locator("#clock")).toHaveValue(seconds);
  }
  await typeTime(page, "99");
  await expect(page.locator("#clock:invalid")).toBeVisible();
  await shows(page, { date: "2024-03-05T10:00:03.000Z" });
});

test("a vehicle can be searched for, clicked, filtered by and followed", async ({ page }) => {
  await open(page, "audit examples/yard-log.csv");
  await page.getByLabel("Find by id").fill("forklift-1");
  await expect(page.locator("#events tr")).toHaveText([/agv-7, forklift-1/, /forklift-1, tugger-2/]);
  await page.getByLabel("Follow").check();
  const area = await canvasArea(page);
  for (const time of ["2", "9"]) {
    await typeTime(page, time);
    const [body] = await chosenBodies(page);
    expect(Math.hypot((body?.x ?? NaN) - area.width / 2, (body?.y ?? NaN) - area.height / 2)).toBeLessThan(2);
  }
  await page.getByRole("button", { name: "Fit" }).click();
  await page.getByLabel("Find by id").fill("agv-9");
  const [body] = await chosenBodies(page);
  await page.getByLabel("Find by id").fill("");
  await page.locator("canvas").click({ position: body });
  await expect(page.getByLabel("Find by id")).toHaveValue("agv-9");
  await expect(page.locator("#events tr")).toHaveText([/agv-9, pallet-truck/]);
});

test("a page that is cut short still lists and draws every contact", async ({ page }) => {
  // The parked ones fill the page long before the two meet.
  const vehicle = (id: string, route: number[][]) => `[[vehicles]]\nid = "${id}"\nroute = ${JSON.stringify(route)}\n`;
  const parked = Array.from({ length: 300 }, (_, n) =>
    vehicle(`p${n}`, [
      [10 * n, 50],
      [10 * n + 1, 50],
    ]),
  );
  const pair = [
    vehicle("a", [
      [0, 0],
      [2100, 0],
    ]),
    vehicle("b", [
      [2100, 0],
      [0, 0],
    ]),
  ];
  const folder = writeFiles({ "long.toml": [...pair, ...parked].join("") });
  await open(page, "fleet --guard reactive --duration 1200", join(folder, "long.toml"));
  await shows(page, { warnings: /the replay shows the first/, events: /contact.*a, b.*after the replay ends/ });
  (await chooseEveryRow(page)).forEach(expectOwnSignal);
});

test("one falling body does not shrink the scene", async ({ page }) => {
  const scene = "id,cx,cy,width,height,kind\nfloor,0,0,10,1,static\nstays,0,2,1,1,dynamic\nfalls,8,2,1,1,dynamic";
  await open(page, "simulate --steps 1200 --gravity 0,-9.8", join(writeFiles({ "fall.csv": scene }), "fall.csv"));
  await expect.poll(async () => textsIn(await painting(page))).toContain("falls");
  const [floor] = await painting(page);
  expect(extentOf(floor as Painted).width).toBeGreaterThan((await canvasArea(page)).width / 2);
  await shows(page, { legend: /Out of sight later: falls/ });
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("choosing a row shows the map, and pinching zooms", async ({ page }) => {
    await open(page, "audit examples/yard-log.csv");
    await page.locator("#events tr").last().tap();
    await expect(page.locator("canvas")).toBeInViewport({ ratio: 0.99 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const [before] = await chosenBodies(page);
    const { x, y, width, height } = await canvasArea(page);
    const fingers = (apart: number) => [-1, 1].map((side) => ({ x: x + width / 2 + side * apart, y: y + height / 2 }));
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect
      .poll(async () => ((await chosenBodies(page))[0]?.width ?? NaN) / (before?.width ?? NaN))
      .toBeCloseTo(2, 1);
  });
});
