/** What the two entry points for levels share. */

import type { Cells, Info, Level, LevelObject, Survey } from "./level-types.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import type { Module } from "./wire/module.js";
import type { Body } from "./world-types.js";

export type Contents = string | Uint8Array | ArrayBuffer;

export interface ReadOptions {
  /** What is solid in a level: rules such as `"layer=Ground"`, `"class=wall"` or `"intgrid=1,3"`. */
  solid?: readonly string[];
  /** What is a sensor in a level, by the same rules. */
  sensor?: readonly string[];
  /** Whether a level's polygons, polylines, ellipses, capsules and `sensor` properties are read; by default only by `readLevel`. */
  outlines?: boolean;
  /** The path, for `files`, of the Tiled project that gives classes their defaults; `""` if there is none. */
  project?: string;
  /** Whether a Tiled tile with no collision shape is not solid. */
  onlyShapes?: boolean;
  /** One level of an LDtk project, or one map of a Tiled world; all by default. */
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

export type SurveyOptions = Pick<ReadOptions, "files" | "project" | "level" | "maxBoxes" | "maxCells" | "maxFileMb">;

type Input = [name: string, contents: Contents, options?: ReadOptions];

type Read<More extends unknown[] = []> = (
  name: string,
  source: Uint8Array,
  files: { open(path: string): unknown },
  options: Float64Array,
  ...more: More
) => number;

/** The limits are a tenth of the command line's, since a module has 4 GB of memory at most. */
const readOptions = encode.settings(
  {
    solid: encode.optional(encode.list(encode.string)),
    sensor: encode.optional(encode.list(encode.string)),
    outlines: encode.optional(encode.boolean),
    project: encode.optional(encode.string),
    onlyShapes: encode.optional(encode.boolean),
    level: encode.optional(encode.string),
    merge: encode.optional(encode.boolean),
    cell: encode.optional(encode.length),
    anchor: encode.optional(encode.oneOf(["center", "corner"])),
    decimal: encode.optional(encode.oneOf(["point", "comma"])),
    maxBoxes: encode.orElse(encode.count, 2e6),
    maxCells: encode.orElse(encode.count, 2e7),
    maxFileMb: encode.orElse(encode.count, 200),
  },
  { files: encode.callback },
);

const scene: decode.Decoder<Scene> = (from) => {
  const entries = decode.list((at) => {
    const [id, body, exact] = [decode.string(at), decode.body(at), decode.numbers(at)];
    if (exact.length) Object.assign(body.shape, { exact });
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

const info: decode.Decoder<Info> = (from) => ({
  level: decode.string(from),
  layer: decode.string(from),
  class: decode.string(from),
  name: decode.string(from),
  uid: decode.string(from),
  tags: decode.list(decode.string)(from),
  properties: JSON.parse(decode.string(from)) as Info["properties"],
  tileset: decode.string(from),
  tile: decode.optional(decode.number)(from),
  intgrid: decode.optional(decode.number)(from),
});

const cells = decode.optional<Cells>((from) => ({
  column: decode.number(from),
  row: decode.number(from),
  columns: decode.number(from),
  rows: decode.number(from),
}));

const objects = decode.list<LevelObject>((from) => ({
  id: decode.string(from),
  info: info(from),
  position: decode.vec2(from),
  shape: decode.box(from),
  points: decode.list(decode.vec2)(from),
}));

const meaning = decode.optional<Omit<Level, keyof Scene>>((from) => {
  const infos = decode.list(info)(from);
  const origins = decode.list((at) => [infos[decode.number(at)] as Info, cells(at)] as const)(from);
  return { info: origins.map((it) => it[0]), cells: origins.map((it) => it[1]), objects: objects(from) };
});

const survey: decode.Decoder<Omit<Survey, "missing">> = (from) => ({
  rules: decode.list(decode.string)(from),
  levels: decode.list((at) => ({
    name: decode.string(at),
    id: decode.string(at),
    bounds: decode.optional(decode.box)(at),
    tileSize: decode.optional(decode.vec2)(at),
  }))(from),
});

function bytes(name: string, contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  return encode.refuse(name, contents, "a string, Uint8Array or ArrayBuffer");
}

/** Makes a call that takes a file, the files beside it, and options. */
function call<T>(level: Module, decoder: decode.Decoder<T>, read: Read, ...[name, contents, options]: Input): T {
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
    return level.ask(decoder, () => read(name, source, { open }, sent));
  } catch (error) {
    throw failures.length ? failures[0] : error;
  }
}

/** It gives a whole {@link Level} if it `describes`. */
export function readWith(level: Module, read: Read<[boolean]>, describes: boolean, ...input: Input): Scene {
  const whole: decode.Decoder<Scene> = (from) => ({ ...scene(from), ...meaning(from) });
  return call(level, whole, (...sent) => read(...sent, describes), ...input);
}

export function surveyWith(
  level: Module,
  read: Read,
  name: string,
  contents: Contents,
  options?: SurveyOptions,
): Survey {
  send(["options", readOptions, options]);
  const missing = new Set<string>();
  const files = (path: string) => {
    missing.add(path);
    const found = options?.files?.(path);
    if (found != null) missing.delete(path);
    return found;
  };
  const found = call(level, survey, read, name, contents, { ...options, solid: [], sensor: [], files });
  return { ...found, missing: [...missing] };
}
