import { expect, type Page } from "@playwright/test";
import { canvasArea, drag, PHONE, shows, test } from "./fixtures";

// A is 4 by 3 about (-1, -0.5), so its right edge is at x = 1.

async function pixel(page: Page, x: number, y: number) {
  const area = await canvasArea(page);
  const scale = Math.min(area.width / 13.8, area.height / 13.6);
  return { x: area.x + area.width / 2 + x * scale, y: area.y + area.height / 2 - (y - 0.7) * scale };
}

test("dragging reaches exact touch, and the policy decides it", async ({ page }) => {
  await page.goto("#boxes?x=4&y=0&width=3&angle=0");
  await shows(page, { relation: "○ Separated", distance: "1.5" });
  await expect(page.locator(".marked td")).toHaveText([/width ★/, "0", "-1.5"]);
  await drag(page, await pixel(page, 4, 0), await pixel(page, 2.55, 0));
  await shows(page, { relation: "◐ Touching", verdict: "no collision", depth: "–" });
  await page.getByLabel("Touching collides").check();
  await shows(page, { verdict: "collision", depth: "0", normal: "(1, 0)" });
  await expect(page).toHaveURL(/x=2\.5&.*touch=1/);
  await page.reload();
  await shows(page, { relation: "◐ Touching", verdict: "collision" });
});

test("a turned box snaps into touch too", async ({ page }) => {
  await page.goto("#boxes?x=4.5&y=0&width=2&angle=45");
  await drag(page, await pixel(page, 4.5, 0), await pixel(page, 2.5, 0));
  await shows(page, { relation: "◐ Touching" });
  await expect(page.getByLabel("B x")).toHaveValue("2.414");
});

test("the handles and the keys turn and resize", async ({ page }) => {
  await page.goto("#boxes?x=3&y=0&width=3&angle=0");
  await drag(page, await pixel(page, 1.5, 1), await pixel(page, 0.5, 0.5));
  await shows(page, { relation: "● Overlapping", depth: "0.5", mtv: "(0.5, 0)", points: /-0\.5\)/ });
  await drag(page, await pixel(page, 6.3, 0), await pixel(page, 3, 3));
  await shows(page, { distance: "1.5" });
  for (const key of ["ArrowLeft", "Shift+ArrowUp"]) await page.keyboard.press(key);
  await shows(page, { distance: "1" });
  await page.keyboard.press("e");
  await expect(page.getByLabel("B angle °")).toHaveValue("75");
});

test("resolving shares the move by mass", async ({ page }) => {
  await page.goto("#boxes?x=1.5&y=0&width=3&angle=0");
  await page.getByLabel("Mass of A").fill("3");
  await page.getByRole("button", { name: "Resolve" }).click();
  await shows(page, { relation: "◐ Touching" });
  await expect(page).toHaveURL(/ax=-1\.25&x=2\.25&/);
  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByRole("button", { name: "Resolve" }).click();
  await shows(page, { relation: "◐ Touching" });
});

test("bounds that collide alone are flagged", async ({ page }) => {
  await page.goto("#boxes?x=2&y=2&width=2&angle=45&height=junk&massA=-4");
  await shows(page, { relation: "○ Separated", distance: "0.414", "false-positive": /false positive/ });
  await page.getByLabel("AABB: their bounds").check();
  await shows(page, { relation: "● Overlapping", depth: "0.414", "false-positive": /false positive/ });
  await expect(page.locator("#axes tr")).toHaveCount(2);
});

test("either shape can be a circle or a polygon, with its own axes", async ({ page }) => {
  await page.goto("#boxes?x=4&y=5&width=2&angle=0");
  await page.getByLabel("B: Circle").check();
  await shows(page, { distance: "4" });
  await expect(page.locator("#axes td:first-child")).toHaveText([/A width/, /A height/, /nearest points/]);
  await page.getByLabel("A: Polygon").check();
  await page.getByLabel("B: Polygon").check();
  await expect(page.locator("#axes tr")).toHaveCount(8);
  await expect(page).toHaveURL(/aShape=2&shape=2/);
  await page.goto("#boxes?x=-1&y=-0.5&aShape=1&shape=1");
  await page.reload();
  await shows(page, { depth: "2.5" });
  await page.getByRole("button", { name: "Resolve" }).click();
  await shows(page, { relation: "◐ Touching" });
});

test("a change outlives a switch of theme in the same instant", async ({ page }) => {
  await page.goto("#boxes?x=4&y=0&width=3&angle=0");
  await page.getByLabel("B x").evaluate((input: HTMLInputElement) => {
    input.value = "2";
    input.dispatchEvent(new Event("input"));
    document.getElementById("theme")?.click();
  });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await shows(page, { relation: "● Overlapping", depth: "0.5" });
});

test("A's place and size are given, and how far Resolve moved each", async ({ page }) => {
  await page.goto("#boxes?x=1.5&y=0&width=3&angle=0&massA=3");
  for (const [label, value] of Object.entries({ "A x": "-1", "A y": "-0.5", "A width": "4", "A height": "3" }))
    await expect(page.getByLabel(label)).toHaveValue(value);
  await page.getByLabel("A width").fill("5");
  await page.getByRole("button", { name: "Resolve" }).click();
  await shows(page, { moves: "A moved 0.375: (-0.375, 0) B moved 1.125: (1.125, 0)" });
});

test("a tiny depth or gap does not read as 0", async ({ page }) => {
  await page.goto("#boxes?x=2.49999&y=0&width=3&angle=0");
  await shows(page, { relation: "● Overlapping", depth: "0.00001", mtv: "(0.00001, 0)" });
  await expect(page.getByLabel("B x")).toHaveValue("2.49999");
  await page.getByLabel("B x").fill("2.5002");
  await shows(page, { relation: "○ Separated", distance: "0.0002" });
});

test("a small B is moved by a drag, and resized by its handle", async ({ page }) => {
  await page.goto("#boxes?x=4&y=0&width=0.5&height=0.5&angle=0");
  await drag(page, await pixel(page, 3.85, 0.15), await pixel(page, 3.85, 2.15));
  await expect(page).toHaveURL(/x=4&y=2&width=0\.5&height=0\.5&/);
  await drag(page, await pixel(page, 3.4, 2.6), await pixel(page, 2.9, 2.6));
  await expect(page).toHaveURL(/x=4&y=2&width=1\.5&height=0\.5&/);
});

test("a focused field follows other changes", async ({ page }) => {
  await page.goto("#boxes?x=4");
  await page.getByLabel("B x").focus();
  // As in Safari, where a click does not move the focus to a button.
  await page.getByRole("button", { name: "Reset" }).dispatchEvent("click");
  await expect(page.locator(":focus")).toHaveValue("1.5");
});

test("a limit says when it changes a result", async ({ page }) => {
  await page.goto("#boxes?x=60");
  await shows(page, { limits: "B x goes from -6 to 6, so it is 6." });
  await page.getByLabel("Mass of B").fill("5000");
  await shows(page, { limits: "Mass of B goes from 0 to 1,000, so it is 1,000." });
  await page.getByLabel("Mass of B").fill("2,500");
  await shows(page, { limits: /^Mass of B needs a number/ });
  await page.goto("#boxes?ax=4&ay=0&x=6&y=0&width=2&angle=0&massA=0");
  await page.getByRole("button", { name: "Resolve" }).click();
  await shows(page, { relation: "● Overlapping", limits: /^B x goes from/, moves: /B moved 0:/ });
});

test("with the page in Spanish, a comma is a decimal mark", async ({ page }) => {
  await page.goto("#boxes");
  await page.getByRole("button", { name: "Español" }).click();
  await page.getByLabel("Masa de A").clear();
  await page.getByLabel("Masa de A").pressSequentially("1,5");
  await expect(page).toHaveURL(/massA=1\.5$/);
  await expect(page.getByLabel("A y", { exact: true })).toHaveValue("-0,5");
});

test.describe("on a Spanish phone in the dark", () => {
  test.use({ ...PHONE, locale: "es-ES", colorScheme: "dark" });

  test("a finger drags, and the switches work", async ({ page }) => {
    await page.goto("#boxes?x=4&y=0&width=3&angle=0");
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [await pixel(page, 4, 0)] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [await pixel(page, 2, 0)] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await shows(page, { relation: "● Solapadas", depth: "0,5" });
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
    for (const name of ["Claro", "English"]) await page.getByRole("button", { name }).click();
    await shows(page, { relation: "● Overlapping", depth: "0.5" });
    await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  });

  test("the verdict is on one screen with the picture", async ({ page }) => {
    await page.goto("#boxes");
    for (const part of ["canvas", "#relation", "#amount"])
      await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
  });

  test("no view is wider than the screen", async ({ page }) => {
    await page.goto("");
    for (const name of ["Túnel", "Almacén", "Plataformas", "Multitud", "Dos cajas"]) {
      await page.getByRole("link", { name }).tap();
      await expect(page).toHaveTitle(`${name} · rectlide`);
      await page.locator("canvas").first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
  });
});
