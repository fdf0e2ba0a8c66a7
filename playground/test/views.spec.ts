import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { canvasArea, drag, numberIn, shows, test } from "./fixtures";

test("only discrete detection tunnels, and only at speed", async ({ page }) => {
  await page.goto("#tunnelling");
  await shows(page, { discrete: /Went through/, "discrete-detail": /^x = 15 m · steps: 5/ });
  await page.getByRole("slider").press("End");
  await shows(page, { stride: /^10 m/ });
  for (const mode of ["substeps", "swept", "continuous"])
    await shows(page, { [mode]: /Stopped/, [`${mode}-detail`]: /^x = 9\.7 m/ });
  await page.getByRole("slider").press("Home");
  await shows(page, { discrete: /Stopped/, "discrete-detail": /^x = 9\.7 m/ });
});

test("reactive vehicles touch, predictive ones brake, and a fleet works", async ({ page }) => {
  await page.goto("#warehouse");
  await page.getByLabel("16×").check();
  await shows(page, { time: /end/, contacts: "1", "signal-contact": "✕ Contact: 2", tasks: "0" });
  await page.getByLabel("Predictive").check();
  await shows(page, { tasks: "2", contacts: "0", events: /Braking.*Warning/ });
  expect(await numberIn(page, "clearance")).toBeGreaterThan(0);
  await page.getByLabel("Fleet").check();
  await expect.poll(() => numberIn(page, "tasks")).toBeGreaterThan(5);
  await shows(page, { contacts: "0" });
});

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
  await shows(page, { "level-message": /^<b>level\.tmx: \d+ boxes/, position: "(37, 181)", ground: /^Ground/ });

  const choose = (name: string, text: string) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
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
  await shows(page, { "level-message": "game.ldtk: 2 boxes", position: "(16, 86)" });
  await choose("broken.tmx", "<map");
  await shows(page, { "level-message": /^broken\.tmx/, position: "(16, 86)" });
});

test("the crowd counts pairs and selects by drag and by key", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("#crowd");
  const { x, y, width, height } = await canvasArea(page);
  await drag(page, { x: x + 10, y: y + 1 }, { x: x + width, y: y + height });
  await shows(page, { count: "1,000", selected: "1,000" });
  await page.getByLabel("100,000").check();
  await shows(page, { count: "100,000", selected: "0", milliseconds: /^[\d.]+ ms$/ });
  // Two of these boxes overlap within 2 × 1.35 + 4.8² / 2π of area, and each has 16 to itself.
  expect(Math.abs((await numberIn(page, "pairs")) / ((100_000 * 6.367) / 32) - 1)).toBeLessThan(0.03);
  await page.locator("canvas").press("ArrowRight");
  await expect.poll(() => numberIn(page, "selected")).toBeGreaterThan(3800);
  expect(await numberIn(page, "selected")).toBeLessThan(4300);
  const paused = await page.locator("#pairs").innerText();
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.locator("#pairs")).not.toHaveText(paused);
});
