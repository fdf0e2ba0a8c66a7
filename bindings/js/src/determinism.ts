/** `rectlide/determinism`: checks that this engine computes the same bits as every other. */

import instantiate, * as wasm from "./wasm/determinism.js";
import { Module, type WasmSource } from "./wire/module.js";

const determinism = new Module("rectlide/determinism", instantiate);

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return determinism.init(source ?? new URL("./wasm/determinism_bg.wasm", import.meta.url));
}

/** The hash of a fixed, mixed workload, as 16 hex digits. It is the same within one version. */
export function determinismHash(): string {
  return determinism.run(wasm.determinism_hash).toString(16).padStart(16, "0");
}
