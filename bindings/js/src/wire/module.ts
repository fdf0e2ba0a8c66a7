/** Loads one WebAssembly module, and makes calls into it. */

import type { Decoder } from "./decode.js";

/** Where a `.wasm` file is, or its contents. */
export type WasmSource = string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module;

type Instantiate = (options: { module_or_path: WasmSource }) => Promise<{ memory: WebAssembly.Memory }>;

/** Node cannot fetch files. Asking for its modules this way hides them from bundlers. */
function locate(source: WasmSource): WasmSource {
  if (!(source instanceof URL) || source.protocol !== "file:" || typeof process === "undefined") return source;
  return process.getBuiltinModule("node:fs").readFileSync(source);
}

export class Module {
  #loading: Promise<void> | undefined;
  #memory: WebAssembly.Memory | undefined;
  #numbers: Float64Array = new Float64Array(0);

  constructor(
    readonly entryPoint: string,
    readonly instantiate: Instantiate,
  ) {}

  /** Loads once, however often it is called. After a failure it can be tried again. */
  init(source: WasmSource): Promise<void> {
    const load = async () => {
      this.#memory = (await this.instantiate({ module_or_path: locate(source) })).memory;
    };
    this.#loading ??= load().catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  get isLoaded(): boolean {
    return this.#memory !== undefined;
  }

  get memory(): WebAssembly.Memory {
    if (!this.#memory) throw new Error(`call and await init() from "${this.entryPoint}" first`);
    return this.#memory;
  }

  /** The whole memory. A view of it becomes empty when it grows. */
  get numbers(): Float64Array {
    if (this.#numbers.length === 0) this.#numbers = new Float64Array(this.memory.buffer);
    return this.#numbers;
  }

  run<T>(call: () => T): T {
    void this.memory;
    return call();
  }

  /** Makes a call that gives the address of its answer. */
  ask<T>(decoder: Decoder<T>, call: () => number): T {
    const index = this.run(call) >>> 3;
    return decoder({ numbers: this.numbers, index });
  }
}

/** An object in a module's memory. */
export class Owned<Inner extends { free(): void }> {
  #inner: Inner | undefined;

  constructor(inner: Inner) {
    this.#inner = inner;
  }

  get inner(): Inner {
    if (!this.#inner) throw new Error("this object was used after free()");
    return this.#inner;
  }

  free(): void {
    this.#inner?.free();
    this.#inner = undefined;
  }
}
