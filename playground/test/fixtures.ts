import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";

/** Every test also fails on an error in the console. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Waits until the element with each id shows that text. */
export async function shows(page: Page, texts: Record<string, string | RegExp>): Promise<void> {
  for (const [id, text] of Object.entries(texts)) await expect(page.locator(`#${id}`)).toHaveText(text);
}

export async function numberIn(page: Page, id: string): Promise<number> {
  return parseFloat((await page.locator(`#${id}`).innerText()).replaceAll(",", ""));
}

export type Pixel = { x: number; y: number };

export async function drag(page: Page, from: Pixel, to: Pixel): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
}

export async function canvasArea(page: Page) {
  await page.locator("canvas").waitFor();
  return (await page.locator("canvas").boundingBox()) as Pixel & { width: number; height: number };
}

export type Point = [number, number];

/** A path that was painted on a canvas, or a text, in pixels. */
export interface Painted {
  how: "fill" | "stroke" | "fillText";
  color: string;
  opacity: number;
  /** The parts of the path. */
  polygons: Point[][];
  isArc: boolean;
  text: string;
}

declare global {
  /** What each canvas has shown since it was last cleared. */
  var painted: WeakMap<HTMLCanvasElement, Painted[]>;
}

/** Makes the pages that are opened next note what they paint. */
export async function watchPainting(page: Page): Promise<void> {
  await page.addInitScript(() => {
    globalThis.painted = new WeakMap();
    let path = { polygons: [] as Point[][], isArc: false };
    type Context = CanvasRenderingContext2D;
    function before(name: keyof Context, note: (context: Context, ...values: never[]) => void): void {
      const original = CanvasRenderingContext2D.prototype[name] as (...values: never[]) => void;
      function watched(this: Context, ...values: never[]): void {
        note(this, ...values);
        original.apply(this, values);
      }
      Object.assign(CanvasRenderingContext2D.prototype, { [name]: watched });
    }
    for (const name of ["scale", "clearRect"] as const) before(name, ({ canvas }) => painted.set(canvas, []));
    before("beginPath", () => (path = { polygons: [], isArc: false }));
    before("moveTo", (_, x, y) => path.polygons.push([[x, y]]));
    before("lineTo", (_, x, y) => path.polygons.at(-1)?.push([x, y]));
    before("arc", (_, x, y) => (path = { polygons: [[[x, y]]], isArc: true }));
    for (const how of ["fill", "stroke", "fillText"] as const) {
      before(how, (context, text = "" as never, x, y) => {
        const color = `${how === "stroke" ? context.strokeStyle : context.fillStyle}`;
        const shape = how === "fillText" ? { polygons: [[[x, y] as Point]], isArc: false } : path;
        painted.get(context.canvas)?.push({ how, color, opacity: context.globalAlpha, text, ...shape });
      });
    }
  });
}

export function painting(page: Page): Promise<Painted[]> {
  return page
    .locator("canvas")
    .first()
    .evaluate((canvas: HTMLCanvasElement) => painted.get(canvas) ?? []);
}

export const textsIn = (all: Painted[]) => all.filter(({ how }) => how === "fillText").map(({ text }) => text);

export function extentOf({ polygons }: Painted) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = polygons.flat().map((point) => point[axis] as number);
    return [Math.min(...values), Math.max(...values)];
  }) as [[number, number], [number, number]];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** Writes files, by their paths, for the current test. It gives their folder. */
export function writeFiles(files: Record<string, string>): string {
  const folder = test.info().outputPath("files");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** Checks after a change of theme, of language there and back, and a visit to another tab. */
export async function afterEachDetour(page: Page, check: () => Promise<unknown>): Promise<void> {
  const own = `nav a[href="${await page.locator("nav [aria-current]").getAttribute("href")}"]`;
  for (const clicks of [["#theme"], ["#language", "#language"], ["nav a:not([aria-current])", own]]) {
    for (const selector of clicks) {
      const before = await page.locator("main").elementHandle();
      await page.locator(selector).first().click();
      await before?.waitForElementState("hidden");
      await page.locator("canvas").first().waitFor();
    }
    await check();
  }
}
