/** `rectlide/level`: reads Tiled and LDtk levels, scene files and layouts. */

import instantiate, * as wasm from "./wasm/level.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import { Module, type WasmSource } from "./wire/module.js";
import type { Body } from "./world-types.js";

export type Contents = string | Uint8Array | ArrayBuffer;

export interface ReadOptions {
  /** What is solid in a level: rules such as `"layer=Ground"`, `"class=wall"` or `"intgrid=1,3"`. */
  solid?: readonly string[];
  /** One level of an LDtk project; all by default. */
  level?: string;
  /** Whether neighbouring tiles become one box; true by default. */
  merge?: boolean;
  /** The side of a cell of a MovingAI map. */
  cell?: number;
  /** What `x, y` means for a turned box in a scene file. */
  anchor?: "center" | "corner";
  /** Needed only where a CSV file's numbers do not show it. */
  decimal?: "point" | "comma";
  /** 2 million by default. */
  maxBoxes?: number;
  /** 20 million by default. */
  maxCells?: number;
  /** 200 by default. */
  maxFileMb?: number;
  /** Gives a tileset, template, level file or image that the file refers to, by its path. */
  files?: (path: string) => Contents | null | undefined;
}

export interface Scene {
  /** One for each body, all different. */
  ids: string[];
  /** Ready for `World.insert`. */
  bodies: Body[];
  /** Whether the source is drawn with y growing downwards. */
  yDown: boolean;
  /** Metres in the unit of the bodies, if the file names one. The guard needs metres. */
  metersPerUnit: number | null;
  /** What the user should be told, such as shapes that were left out. */
  warnings: string[];
}

const level = new Module("rectlide/level", instantiate);

/** The limits are a tenth of the command line's, since a module has 4 GB of memory at most. */
const readOptions = encode.settings(
  {
    solid: encode.optional(encode.list(encode.string)),
    level: encode.optional(encode.string),
    merge: encode.optional(encode.boolean),
    cell: encode.optional(encode.length),
    anchor: encode.optional(encode.oneOf(["center", "corner"])),
    decimal: encode.optional(encode.oneOf(["point", "comma"])),
    maxBoxes: encode.orElse(encode.count, 2e6),
    maxCells: encode.orElse(encode.count, 2e7),
    maxFileMb: encode.orElse(encode.count, 200),
  },
  { files: (_, value, name) => typeof value === "function" || encode.refuse(name, value, "a function") },
);

const scene: decode.Decoder<Scene> = (from) => {
  const entries = decode.list((at) => [decode.string(at), decode.body(at)] as const)(from);
  return {
    ids: entries.map(([id]) => id),
    bodies: entries.map(([, body]) => body),
    yDown: decode.boolean(from),
    metersPerUnit: decode.optional(decode.number)(from),
    warnings: decode.list(decode.string)(from),
  };
};

function bytes(name: string, contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  return encode.refuse(name, contents, "a string, Uint8Array or ArrayBuffer");
}

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return level.init(source ?? new URL("./wasm/level_bg.wasm", import.meta.url));
}

/** Reads a file's contents. `name` stands in messages, and the files it refers to lie beside it. */
export function readScene(name: string, contents: Contents, options?: ReadOptions): Scene {
  send(["name", encode.string, name]);
  const [source, sent] = [bytes("contents", contents), send(["options", readOptions, options])];
  // An exception must not unwind through WebAssembly, so a file that throws is a missing one.
  const failures: unknown[] = [];
  const open = (path: string) => {
    try {
      const found = options?.files?.(path);
      return found == null ? undefined : bytes("options.files's answer", found);
    } catch (error) {
      failures.push(error);
      return undefined;
    }
  };
  try {
    return level.ask(scene, () => wasm.read_scene(name, source, { open }, sent));
  } catch (error) {
    throw failures.length ? failures[0] : error;
  }
}
