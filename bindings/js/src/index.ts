export * from "./bulk.js";
export { init } from "./core.js";
export { Figure, type Shape } from "./figure.js";
export * from "./motion.js";
export * from "./pair.js";
export * from "./relation.js";
export * from "./response.js";
export type * from "./types.js";
export type { WasmSource } from "./wire/module.js";
