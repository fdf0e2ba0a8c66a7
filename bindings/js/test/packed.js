// The package as a user gets it, and the examples that they copy.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const repository = join(import.meta.dirname, "../../..");

/** Packs the built package, and installs it in a new folder, which the caller removes. */
export function installPacked() {
  const folder = mkdtempSync(join(tmpdir(), "rectlide-"));
  const npm = (...args) => execFileSync("npm", args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const tarball = npm("pack", "--ignore-scripts", join(repository, "bindings/js")).trim();
  npm("install", "--offline", "--no-audit", `./${tarball}`);
  return folder;
}

/**
 * A page's `js` blocks, each with the lines that its comments say it prints.
 * @param {string} page
 */
export function examples(page) {
  const text = readFileSync(join(repository, page), "utf8");
  return Array.from(text.matchAll(/^```js\n(.*?)^```/gms), ([, code = ""]) => ({
    code,
    prints: Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => line),
  }));
}
