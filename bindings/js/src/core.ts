import { makers } from "./figure.js";
import instantiate, { make_figure } from "./wasm/core.js";
import { Module, type WasmSource } from "./wire/module.js";

/** @internal */
export const core = new Module("rectlide", instantiate);
makers.push([core, make_figure]);

/** Loads the WebAssembly. Await it once before any other call. It finds its own file by default. */
export function init(source?: WasmSource): Promise<void> {
  return core.init(source ?? new URL("./wasm/core_bg.wasm", import.meta.url));
}
