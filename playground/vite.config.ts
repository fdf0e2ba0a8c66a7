import { defineConfig } from "vite";

export default defineConfig({
  // The built site works from any folder of any server.
  base: "./",
  // The package is linked, so its WebAssembly lies outside this folder.
  server: { fs: { allow: [".", "../bindings/js/dist"] } },
});
