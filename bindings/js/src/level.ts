/** `rectlide/level`: reads Tiled and LDtk levels, scene files and layouts, and writes scene files. */

import { encodeShape } from "./figure.js";
import {
  readWith,
  surveyWith,
  type Contents,
  type ReadOptions,
  type Scene,
  type SurveyOptions,
} from "./level-reader.js";
import type { Level, Survey } from "./level-types.js";
import instantiate, * as wasm from "./wasm/level.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import { Module, type WasmSource } from "./wire/module.js";
import type { SceneBodies } from "./world-types.js";

export type * from "./level-types.js";
export type { Contents, ReadOptions, Scene, SceneBodies, SurveyOptions };

const level = new Module("rectlide/level", instantiate);

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return level.init(source ?? new URL("./wasm/level_bg.wasm", import.meta.url));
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

const newBody = encode.settings({ shape: encodeShape }, encode.bodyFields);
const sceneBodies = encode.record({
  bodies: encode.list(() => {}),
  ids: encode.optional(encode.list(encode.string)),
  yDown: encode.optional(encode.boolean),
});

/**
 * The text of a scene file called `name`: CSV or JSON, as that ends. `readScene` gives the bodies back with no
 * rounding. It takes a scene that was read, a world's `scene()`, or any list of bodies.
 */
export function writeScene(name: string, scene: SceneBodies): string {
  send(["name", encode.string, name], ["scene", sceneBodies, scene]);
  const { bodies, ids = bodies.map((_, index) => String(index + 1)), yDown = false } = scene;
  if (ids.length !== bodies.length) encode.refuse("scene.ids.length", ids.length, "one id for each body");
  const writer = level.run(() => new wasm.SceneWriter());
  try {
    ids.forEach((id, index) => writer.add(id, send([`scene.bodies[${index}]`, newBody, bodies[index]])));
    return writer.write(name, yDown);
  } finally {
    writer.free();
  }
}
