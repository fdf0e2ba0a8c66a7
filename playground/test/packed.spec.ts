import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { build, createServer, preview } from "vite";
import { examples, installPacked } from "../../bindings/js/test/packed.js";
import { test } from "./fixtures";

for (const stage of ["development", "production"]) {
  test(`the packed tarball runs the first example in a Vite page, in ${stage}`, async ({ page }) => {
    const root = installPacked();
    const [{ code, prints }] = ["README.md", "docs/javascript.md"].flatMap(examples) as [
      { code: string; prints: string[] },
    ];
    writeFileSync(join(root, "main.js"), code);
    writeFileSync(
      join(root, "index.html"),
      '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
    );
    const address = { host: "127.0.0.1", port: 41731 };
    const config = { root, logLevel: "warn", server: address, preview: address } as const;
    if (stage === "production") await build(config);
    const server = stage === "production" ? await preview(config) : await (await createServer(config)).listen();
    try {
      // Node and Chromium space their output differently.
      const squeeze = (line: string) => line.replaceAll(" ", "");
      const printed: string[] = [];
      page.on("console", (message) => message.type() === "log" && printed.push(squeeze(message.text())));
      await page.goto(server.resolvedUrls?.local[0] ?? "");
      await expect.poll(() => printed).toEqual(prints.map(squeeze));
      await page.goto("about:blank");
    } finally {
      await server.close();
      rmSync(root, { recursive: true });
    }
  });
}
