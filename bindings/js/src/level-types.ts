/** What `readLevel` adds to a scene, and what `surveyLevel` gives. */

import type { Scene } from "./level-reader.js";
import type { Box, Vec2 } from "./types.js";

/** What the editor says of a tile or an object. A text that it does not give is empty. */
export interface Info {
  /** The LDtk level, or the map of a Tiled world. */
  readonly level: string;
  readonly layer: string;
  /** The nearest class. In LDtk, the name of the entity or grid value, or a tile's first tag. */
  readonly class: string;
  readonly name: string;
  /** What other objects refer to it by: Tiled's `id` or LDtk's `iid`. */
  readonly uid: string;
  /** Of an LDtk entity or tile. */
  readonly tags: readonly string[];
  /** Its custom properties or fields, and those that it inherits. */
  readonly properties: Readonly<Record<string, unknown>>;
  readonly tileset: string;
  /** Its id in that tileset. */
  readonly tile: number | null;
  /** Its value in an IntGrid layer. */
  readonly intgrid: number | null;
}

/** A rectangle of a layer's cells. */
export interface Cells {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

/** An object or entity that is not a body. */
export interface LevelObject {
  id: string;
  info: Info;
  /** The point that the editor places it by. */
  position: Vec2;
  /** Its rectangle, which has no size for a point. Of a polygon or a polyline, the bounds. */
  shape: Required<Box>;
  /** The vertices of a polygon or a polyline. */
  points: Vec2[];
}

export interface Level extends Scene {
  /** One for each body. Tiles that are alike share one. */
  info: Info[];
  /** The cells whose tiles make up each body. An object has none. */
  cells: (Cells | null)[];
  /** What is neither solid nor a sensor, such as spawn points and paths. */
  objects: LevelObject[];
}

/** One map, or one level of an LDtk project. */
export interface SurveyedLevel {
  /** Empty for a map that is in no world. */
  name: string;
  /** What the option `level` knows it by. */
  id: string;
  /** Null if it is infinite, or its file is missing. */
  bounds: Required<Box> | null;
  /** Of several grids, the coarsest. */
  tileSize: Vec2 | null;
}

export interface Survey {
  /** For `solid` and `sensor`: its layers, classes, grid values and properties, up to 41 of each. */
  rules: string[];
  /** None if the file is a scene or a layout. */
  levels: SurveyedLevel[];
  /** The paths that `files` did not give. A file that only those refer to is not known yet. */
  missing: string[];
}
