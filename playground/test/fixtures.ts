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
