// Plays keys.txt in Chromium, and prints the result. CHROMIUM is the browser's path.
import process from "node:process";
import { chromium } from "playwright-core";
import { createServer } from "vite";

const server = await createServer({ root: import.meta.dirname, logLevel: "error" });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  await server.listen();
  const page = await browser.newPage();
  page.on("pageerror", console.error);
  const [result] = await Promise.all([
    page.waitForEvent("console", { predicate: (line) => line.text().includes("checksum"), timeout: 300_000 }),
    page.goto(`${server.resolvedUrls.local[0]}?replay`, { waitUntil: "commit" }),
  ]);
  console.log(result.text());
} finally {
  await Promise.all([browser.close(), server.close()]);
}
