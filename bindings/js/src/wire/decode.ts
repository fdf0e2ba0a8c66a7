/** Rebuilds answers from numbers, as wasm/wire/src/write.rs leaves them. */

import type * as Pair from "../types.js";
import type { Advice, Conflict } from "../vehicle-types.js";
import type * as World from "../world-types.js";
import * as choices from "./choices.js";

/** A place in a module's memory. */
export interface Cursor {
  numbers: Float64Array;
  index: number;
}

export type Decoder<T> = (from: Cursor) => T;

export const number: Decoder<number> = (from) => from.numbers[from.index++] as number;
export const boolean: Decoder<boolean> = (from) => number(from) !== 0;

export function oneOf<T>(from: Cursor, names: readonly T[]): T {
  return names[number(from)] as T;
}

export function optional<T>(decoder: Decoder<T>): Decoder<T | null> {
  return (from) => (boolean(from) ? decoder(from) : null);
}

export function list<T>(decoder: Decoder<T>): Decoder<T[]> {
  return (from) => {
    const items = [];
    for (let left = number(from); left > 0; left--) items.push(decoder(from));
    return items;
  };
}

/** As `list(number)`, with no call for each. */
export const numbers: Decoder<number[]> = (from) => {
  const items = new Array<number>(number(from));
  for (let at = 0; at < items.length; at++) items[at] = number(from);
  return items;
};

export const string: Decoder<string> = (from) => list((at) => String.fromCodePoint(number(at)))(from).join("");
export const vec2: Decoder<Pair.Vec2> = (from) => ({ x: number(from), y: number(from) });
const interval: Decoder<Pair.Interval> = (from) => ({ min: number(from), max: number(from) });

export const box: Decoder<Required<Pair.Box>> = (from) => ({
  cx: number(from),
  cy: number(from),
  width: number(from),
  height: number(from),
  angle: number(from),
});

export const outline: Decoder<"full" | "round" | Pair.Hull> = (from) => {
  const plain = boolean(from) ? "round" : "full";
  return boolean(from) ? { origin: vec2(from), points: list(vec2)(from) } : plain;
};

export const contact: Decoder<Pair.Contact> = (from) => ({
  relation: oneOf(from, choices.RELATIONS) as Pair.Contact["relation"],
  depth: number(from),
  normal: vec2(from),
});

export const axisProjection: Decoder<Pair.AxisProjection> = (from) => ({
  axis: vec2(from),
  a: interval(from),
  b: interval(from),
  depth: number(from),
});

export const closestPoints: Decoder<Pair.ClosestPoints> = (from) => ({
  distance: number(from),
  onA: vec2(from),
  onB: vec2(from),
});

export const impact: Decoder<Pair.Impact> = (from) => ({
  time: number(from),
  normal: vec2(from),
  point: vec2(from),
  exit: optional(number)(from),
  start: optional(contact)(from),
});

export const rayHit: Decoder<Pair.RayHit> = (from) => ({
  fraction: number(from),
  point: vec2(from),
  surfaceNormal: vec2(from),
  exit: optional(number)(from),
  startedInside: boolean(from),
});

export const sweep: Decoder<Pair.Sweep> = (from) => {
  const kind = oneOf(from, ["miss", "hit", "unresolved"] as const);
  if (kind === "hit") return { kind, impact: impact(from) };
  return kind === "miss" ? { kind } : { kind, safeTime: number(from) };
};

export const body: Decoder<Required<World.Body>> = (from) => ({
  shape: box(from),
  kind: oneOf(from, choices.BODY_KINDS),
  velocity: vec2(from),
  omega: number(from),
  mass: number(from),
  restitution: number(from),
  layers: { layer: number(from), mask: number(from) },
  sensor: boolean(from),
  oneWay: boolean(from) ? oneOf(from, choices.FACES) : null,
  outline: outline(from),
  friction: number(from),
  gravityScale: number(from),
});

export const events = list<World.WorldEvent>((from) => ({
  kind: oneOf(from, choices.EVENT_KINDS),
  a: number(from),
  b: number(from),
  against: optional(number)(from),
  time: number(from),
  normal: vec2(from),
  point: vec2(from),
  speed: number(from),
}));

export const stepReport: Decoder<World.StepReport> = (from) => ({
  substeps: number(from),
  substepsCapped: boolean(from),
  heldBack: number(from),
  awake: number(from),
});

// A move is made for every character in every frame, so its parts go without the shared helpers,
// whose calls an engine cannot inline.
const surface: Decoder<World.MovingSurface | null> = (from) =>
  boolean(from) ? { body: number(from), normal: vec2(from), velocity: vec2(from) } : null;

const touching: Decoder<World.Touching[]> = (from) => {
  const items = new Array<World.Touching>(number(from));
  for (let at = 0; at < items.length; at++)
    items[at] = { body: number(from), normal: vec2(from), length: number(from) };
  return items;
};

export const moveOptions: Decoder<Required<World.MoveOptions>> = (from) => ({
  up: vec2(from),
  maxSlope: number(from),
  grip: boolean(from),
  stepHeight: number(from),
  snapDistance: number(from),
  pushMass: number(from),
  cornerCorrection: number(from),
  dropThrough: boolean(from),
  dt: number(from),
  skin: number(from),
});

const moveContacts: Decoder<World.MoveContact[]> = (from) => {
  const items = new Array<World.MoveContact>(number(from));
  for (let at = 0; at < items.length; at++) {
    items[at] = {
      body: number(from),
      response: oneOf(from, choices.RESPONSES),
      time: number(from),
      normal: vec2(from),
      position: vec2(from),
    };
  }
  return items;
};

export const move: Decoder<Omit<World.Move, "slide">> = (from) => ({
  shape: box(from),
  position: vec2(from),
  offset: vec2(from),
  escape: vec2(from),
  contacts: moveContacts(from),
  touching: touching(from),
  ground: surface(from),
  wall: surface(from),
  ceiling: surface(from),
  crush: boolean(from) ? { time: number(from), by: number(from), against: number(from) } : null,
  stuck: boolean(from),
  unfinished: boolean(from),
});

const conflict = optional<Conflict>((from) => ({
  other: boolean(from) ? { vehicle: number(from) } : { obstacle: number(from) },
  distance: number(from),
  time: number(from),
  point: vec2(from),
}));

export const advice: Decoder<Advice> = (from) => ({
  verdict: oneOf(from, choices.VERDICTS),
  safeSpeed: number(from),
  maySpin: boolean(from),
  conflict: conflict(from),
});
