import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = 41730;

export default defineConfig({
  testDir: "test",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    locale: "en-GB",
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: ["--disable-gpu"],
    },
  },
  webServer: { command: `vite build && vite preview --host 127.0.0.1 --port ${port} --strictPort`, port },
});
