// The pages that the command line writes with --html.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { canvasArea, drag, shows, test } from "./fixtures";

const rectlide = resolve("..", process.env.CARGO_TARGET_DIR ?? "target", "debug/rectlide");

const PAGES = [
  { command: "fleet examples/two-vehicles.toml --guard reactive", event: /contact.*east, north/ },
  { command: "simulate examples/bullets.csv --dt 0.02 --steps 250 --gravity 0,-9.8", event: /begin/ },
  { command: "audit examples/yard-log.csv", event: /^3\.160.*collision.*agv-7, forklift-1/, hasChart: true },
];

for (const { command, event, hasChart = false } of PAGES) {
  test(`the page of ${command}`, async ({ page }, testInfo) => {
    const file = testInfo.outputPath("page.html");
    execFileSync(rectlide, [...command.split(" "), "--html", file], { cwd: ".." });
    await page.goto(pathToFileURL(file).href);
    const picture = () => page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const changes = async (action: () => Promise<void>) => {
      const before = await picture();
      await action();
      await expect.poll(async () => (await picture()) !== before).toBe(true);
    };

    const row = page.locator("#events tr").filter({ hasText: event }).last();
    await changes(() => row.click());
    await shows(page, { clock: `${parseFloat(await row.innerText()).toFixed(3)} s` });
    await expect(page.locator("#chart")).toBeVisible({ visible: hasChart });
    await changes(() => page.getByLabel("Zoom in").click());
    const { x, y } = await canvasArea(page);
    await changes(() => drag(page, { x: x + 50, y: y + 50 }, { x: x + 90, y: y + 70 }));
    await changes(() => page.getByRole("button", { name: "Fit" }).click());
    await page.getByRole("slider").press("Home");
    await shows(page, { clock: "0.000 s" });
    await changes(() => page.getByRole("button", { name: "Play" }).click());
    await page.getByRole("button", { name: "Pause" }).click();
    await expect(page.locator("#clock")).not.toHaveText("0.000 s");
  });
}
