/** `rectlide/level/lite`: reads only Tiled and LDtk levels, in UTF-8 as the editors save them. */

import {
  readWith,
  surveyWith,
  type Contents,
  type ReadOptions,
  type Scene,
  type SurveyOptions,
} from "./level-reader.js";
import type { Level, Survey } from "./level-types.js";
import instantiate, * as wasm from "./wasm/level_lite.js";
import { Module, type WasmSource } from "./wire/module.js";

export type * from "./level-types.js";
export type { Contents, ReadOptions, Scene, SurveyOptions };

const level = new Module("rectlide/level/lite", instantiate);

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return level.init(source ?? new URL("./wasm/level_lite_bg.wasm", import.meta.url));
}

/** Reads a file's contents. `name` stands in messages, and the files it refers to lie beside it. */
export function readScene(name: string, contents: Contents, options?: ReadOptions): Scene {
  return readWith(level, wasm.read, false, name, contents, options);
}

/** As {@link readScene}, with outlines, what the editor says of each body, and the other objects. */
export function readLevel(name: string, contents: Contents, options?: ReadOptions): Level {
  return readWith(level, wasm.read, true, name, contents, options) as Level;
}

/** What there is to choose from in a level file, and every file that it lacks. It needs no rules. */
export function surveyLevel(name: string, contents: Contents, options?: SurveyOptions): Survey {
  return surveyWith(level, wasm.survey, name, contents, options);
}
