// Covers all of the repository's JavaScript and TypeScript: `npm run lint` runs it from the root.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist", "**/target", "**/test-results", "bindings/js/src/wasm"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: ["error", "smart"] } },
  { files: ["bindings/js/test/**", "benchmarks/**"], languageOptions: { globals: globals.node } },
  // `void` as a type argument lets callers leave out a body's data.
  { files: ["bindings/js/src/world.ts"], rules: { "@typescript-eslint/no-invalid-void-type": "off" } },
];
