import { expect, type Page, type Route } from "@playwright/test";
import { afterEachDetour, canvasArea, drag, numberIn, painting, shows, test, textsIn, watchPainting } from "./fixtures";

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

test("at the speeds that the page suggests, the shot is pushed out of the far side", async ({ page }) => {
  await page.goto("#tunnelling");
  for (const speed of [20, 55]) {
    await page.getByRole("slider").fill(`${speed}`);
    // The wall's middle is at 10 m, and a step is 1/60 s.
    const step = new RegExp(`^Step ${Math.ceil(600 / speed)} ended in the wall`);
    await shows(page, { discrete: /Pushed through/, "discrete-push": step });
    await shows(page, { continuous: /Stopped/, "continuous-push": "" });
  }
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

test("the first fleet is guarded in time, and its vehicles are numbered", async ({ page }) => {
  await watchPainting(page);
  await page.goto("#warehouse");
  await page.getByLabel("Fleet").check();
  await expect(page.getByLabel("Predictive")).toBeChecked();
  await page.getByLabel("16×").check();
  const labels = async () => textsIn(await painting(page));
  await expect.poll(labels, { intervals: [20] }).toContainEqual(expect.stringMatching(/^\d+ !!$/));
  expect((await labels()).map(parseFloat)).toEqual(Array.from({ length: 16 }, (_, index) => index + 1));
  await shows(page, { contacts: "0" });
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

for (const [view, choose, check] of [
  [
    "crowd",
    (page) =>
      page
        .getByLabel("10,000")
        .check()
        .then(() => page.getByLabel("Zoom").fill("3")),
    (page) => [shows(page, { count: "10,000" }), expect(page.getByLabel("Zoom")).toHaveValue("3")],
  ],
  ["tunnelling", (page) => page.getByRole("slider").fill("600"), (page) => [shows(page, { stride: /^10 m/ })]],
  [
    "warehouse",
    async (page) => {
      for (const name of ["Fleet", "Reactive", "4×"]) await page.getByLabel(name).check();
      await page.getByRole("slider").fill("7");
    },
    (page) => [
      ...["Fleet", "Reactive", "4×"].map((name) => expect(page.getByLabel(name)).toBeChecked()),
      expect(page.getByRole("slider")).toHaveValue("7"),
    ],
  ],
  [
    "boxes",
    (page) => page.getByLabel("B x").fill("5"),
    (page) => [expect(page.getByLabel("B x")).toHaveValue("5"), expect(page).toHaveURL(/#boxes\?x=5$/)],
  ],
] as [string, (page: Page) => Promise<void>, (page: Page) => Promise<void>[]][]) {
  test(`${view} outlives a change of theme, language and tab`, async ({ page }) => {
    await page.goto(`#${view}`);
    await choose(page);
    await afterEachDetour(page, () => Promise.all(check(page)));
  });
}

test("a view says that it is loading, and can be tried again", async ({ context }) => {
  // A page of its own, since a failed request is an error in the console.
  const page = await context.newPage();
  const request = new Promise<Route>((resolve) => page.route(/fleet_bg/, resolve, { times: 1 }));
  await page.goto("#warehouse");
  const stalled = await request;
  await expect(page.getByRole("status")).toHaveText("Loading…");
  await stalled.abort();
  await page.getByRole("button", { name: "Try again" }).click();
  await shows(page, { contacts: /\d/ });
});
