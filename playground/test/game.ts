/** Plays the platformer on a clock that the test turns. */

import { expect, type Page } from "@playwright/test";

export async function start(page: Page): Promise<void> {
  await page.clock.install();
  await page.goto("#platformer");
  await page.locator("canvas").waitFor();
  await page.clock.pauseAt(Date.now() + 600_000);
}

/** Lets time pass with some keys held. */
export async function play(page: Page, seconds: number, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.down(key);
  await page.clock.runFor(1000 * seconds);
  for (const key of keys) await page.keyboard.up(key);
}

/** Of the player, in the next frame. */
export async function position(page: Page): Promise<{ x: number; y: number }> {
  await play(page, 0.02);
  const [x = NaN, y = NaN] = (await page.locator("#position").innerText()).slice(1, -1).split(", ").map(Number);
  return { x, y };
}

/** Drags files and folders from the disk onto the card that asks for them, and waits until they are read. */
export async function drop(page: Page, files: string[]): Promise<void> {
  const heading = page.locator("h2").first();
  await heading.scrollIntoViewIfNeeded();
  const { x, y } = (await heading.boundingBox()) as { x: number; y: number };
  const message = page.locator("#level-message");
  await message.evaluate((element) => (element.textContent = "…"));
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
  await expect(message).not.toHaveText(/…$/);
}
