/** What the two entry points for levels share. */

import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import type { Module } from "./wire/module.js";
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
  /** One for each body, all different but for the pieces of a concave polygon or a path. */
  ids: string[];
  /**
   * Ready for `World.insert`. A shape that five numbers would round also has a property `exact`,
   * which every call honours for as long as it agrees with them.
   */
  bodies: Body[];
  /** Whether the source is drawn with y growing downwards. */
  yDown: boolean;
  /** Metres in the unit of the bodies, if the file names one. The guard needs metres. */
  metersPerUnit: number | null;
  /** What the user should be told, such as shapes that were left out. */
  warnings: string[];
}

type Read = (name: string, source: Uint8Array, files: { open(path: string): unknown }, options: Float64Array) => number;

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
  const entries = decode.list((at) => {
    const [id, body, exact] = [decode.string(at), decode.body(at), decode.list(decode.number)(at)];
    if (exact.length) Object.assign(body.shape, { exact });
    const outline = decode.outline(at);
    if (outline !== "full") Object.assign(body, { outline });
    return [id, body] as const;
  })(from);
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

export function readWith(level: Module, read: Read, name: string, contents: Contents, options?: ReadOptions): Scene {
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
    return level.ask(scene, () => read(name, source, { open }, sent));
  } catch (error) {
    throw failures.length ? failures[0] : error;
  }
}
