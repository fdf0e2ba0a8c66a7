/** Checks arguments and flattens them into numbers, as wasm/wire/src/read.rs expects them. */

import type { Boxes, Touch } from "../types.js";
import * as choices from "./choices.js";

/** The largest coordinate or size. */
export const LIMIT = 1e15;

export type Encoder = (out: number[], value: unknown, name: string) => void;
type Fields = Record<string, Encoder>;

/** The arguments of one call. The glue only copies them, and an array is cheaper to make. */
export function send(...values: [name: string, encoder: Encoder, value: unknown][]): Float64Array {
  const out: number[] = [];
  for (const argument of values) argument[1](out, argument[2], argument[0]);
  return out as unknown as Float64Array;
}

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function refuse(name: string, value: unknown, expected: string): never {
  throw new Error(`${name} is ${show(value)}; expected ${expected}`);
}

export function between(min: number, max: number): Encoder {
  const bound = (it: number) => (Math.abs(it) === LIMIT ? it.toExponential() : it);
  return (out, value, name) => {
    if (typeof value === "number" && value >= min && value <= max) out.push(value);
    else refuse(name, value, `a number from ${bound(min)} to ${bound(max)}`);
  };
}

export function whole(min: number, max: number, expected = `a whole number from ${min} to ${max}`): Encoder {
  return (out, value, name) => {
    if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) out.push(value);
    else refuse(name, value, expected);
  };
}

export const number = between(-LIMIT, LIMIT);
export const length = between(0, LIMIT);
export const count = whole(0, 2 ** 32 - 1);
export const handle = whole(0, Number.MAX_SAFE_INTEGER, "a body's handle");

/** JavaScript's bit operators give signed numbers, so `~2` and `1 << 31` have to be masks too. */
const bits: Encoder = (out, value, name) => {
  whole(-(2 ** 31), 2 ** 32 - 1, "32 bits")([], value, name);
  out.push((value as number) >>> 0);
};

export const boolean: Encoder = (out, value, name) => {
  out.push(typeof value === "boolean" ? Number(value) : refuse(name, value, "true or false"));
};

export const string: Encoder = (out, value, name) => {
  if (typeof value !== "string") refuse(name, value, "a string");
  const points = Array.from(value, (character) => character.codePointAt(0));
  list(count)(out, points, name);
};

export function oneOf(names: readonly string[]): Encoder {
  return (out, value, name) => {
    const index = names.indexOf(value as string);
    out.push(index < 0 ? refuse(name, value, `one of ${names.map(show).join(", ")}`) : index);
  };
}

export function optional(encoder: Encoder, absent?: null): Encoder {
  return (out, value, name) => {
    out.push(Number(value !== absent));
    if (value !== absent) encoder(out, value, name);
  };
}

export function orElse(encoder: Encoder, fallback: unknown): Encoder {
  return (out, value, name) => encoder(out, value === undefined ? fallback : value, name);
}

export function list(encoder: Encoder): Encoder {
  return (out, value, name) => {
    if (!Array.isArray(value)) refuse(name, value, "an array");
    out.push(value.length);
    for (let index = 0; index < value.length; index++) encoder(out, value[index], `${name}[${index}]`);
  };
}

export function two(encoder: Encoder): Encoder {
  return (out, value, name) => {
    if (!Array.isArray(value) || value.length !== 2) refuse(name, value, "an array of two");
    for (const index of [0, 1]) encoder(out, value[index], `${name}[${index}]`);
  };
}

type Properties = Record<string, unknown>;

function properties(value: unknown, name: string, fields: Fields): Properties {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Properties;
  return refuse(name, value, `an object {${Object.keys(fields).join(", ")}}`);
}

function listed(fields: Fields): { key: string; encoder: Encoder }[] {
  return Object.entries(fields).map(([key, encoder]) => ({ key, encoder }));
}

/** An object that may have more properties, such as a game's own sprite. */
export function record(fields: Fields): Encoder {
  const entries = listed(fields);
  return (out, value, name) => {
    const given = properties(value, name, fields);
    for (const { key, encoder } of entries) encoder(out, given[key], `${name}.${key}`);
  };
}

/** An object of settings, where an unknown key is a mistake that would otherwise go unseen. */
export function settings(required: Fields, optionals: Fields): Encoder {
  const [fields, first, rest] = [{ ...required, ...optionals }, listed(required), listed(optionals)];
  return (out, value, name) => {
    const given = value === undefined ? undefined : properties(value, name, fields);
    for (const { key, encoder } of first) encoder(out, given?.[key], `${name}.${key}`);
    for (const { key, encoder } of rest) {
      const setting = given?.[key];
      out.push(setting === undefined ? 0 : 1);
      if (setting !== undefined) encoder(out, setting, `${name}.${key}`);
    }
    for (const key in given) {
      if (!(key in fields)) throw new Error(`${name}.${key} is unknown; expected ${Object.keys(fields).join(", ")}`);
    }
  };
}

/** The numbers, and whether they were 32-bit ones. */
export function boxes(name: string, value: Boxes): [Float64Array, boolean] {
  // Unlike instanceof, the tag also knows arrays from another frame or test sandbox.
  if (!/Float(64|32)Array/.test(Object.prototype.toString.call(value))) {
    refuse(name, value, "a Float64Array or Float32Array");
  }
  if (value.length % 5) refuse(`${name}.length`, value.length, "five numbers a box: cx, cy, width, height, angle");
  return value.BYTES_PER_ELEMENT === 8 ? [value as Float64Array, false] : [new Float64Array(value), true];
}

const tolerance: Encoder = (out, value = 0, name) => {
  if (value === "rounding") out.push(-1);
  else if (typeof value === "number") length(out, value, name);
  else refuse(name, value, 'a length or "rounding"');
};

function withPolicy(touch: Touch, more: Fields = {}): Encoder {
  return settings({ touch: orElse(oneOf(choices.TOUCHES), touch), tolerance }, more);
}

const anyVec2 = record({ x: number, y: number });
const isInRange = (value: unknown): value is number => typeof value === "number" && Math.abs(value) <= LIMIT;

/** Nearly every call has one, so a good one is sent without spelling the names of its parts. */
export const vec2: Encoder = (out, value, name) => {
  const { x, y } = (value ?? {}) as Properties;
  if (isInRange(x) && isInRange(y)) out.push(x, y);
  else anyVec2(out, value, name);
};

const fiveNumbers = record({ cx: number, cy: number, width: length, height: length, angle: orElse(number, 0) });

/** A sprite may have an `exact` of its own, which is ignored like its other properties. */
export const box: Encoder = (out, value, name) => {
  fiveNumbers(out, value, name);
  const { exact } = value as { exact?: unknown };
  const isOurs = Array.isArray(exact) && exact.length <= 4 && exact.every((it) => typeof it === "number");
  out.push(...(isOurs ? [exact.length, ...exact] : [0]));
};

const hull = record({ origin: vec2, points: list(vec2) });

export const outline: Encoder = (out, value, name) => {
  const isHull = typeof value === "object" && value !== null;
  if (!isHull && value !== "full" && value !== "round") refuse(name, value, '"full", "round" or an array of offsets');
  out.push(Number(value === "round"), Number(isHull));
  if (isHull) hull(out, Array.isArray(value) ? { origin: { x: 0, y: 0 }, points: value } : value, name);
};

export const ray = record({ origin: vec2, delta: vec2 });
export const contact = record({ depth: length, normal: vec2 });
export const motion = settings({}, { translation: vec2, turn: number, pivot: vec2 });
export const restitution = between(0, 1);

export const policy = withPolicy("exclude");
export const pointPolicy = withPolicy("include");
export const sweepOptions = withPolicy("exclude", { accuracy: length, maxIterations: count });
export const pairsOptions = withPolicy("exclude", { within: length, maxPairs: count });

/** It stays in JavaScript, so nothing is sent. */
export const callback: Encoder = (_, value, name) => {
  if (typeof value !== "function") refuse(name, value, "a function");
};

/** `matching` comes last of all arguments, since the module does not read it. */
const filters = { mask: bits, ignoring: handle, withoutSensors: boolean, withOneWay: boolean, matching: callback };
export const query = withPolicy("exclude", filters);
export const pointQuery = withPolicy("include", filters);

export const bodyFields = {
  kind: oneOf(choices.BODY_KINDS),
  velocity: vec2,
  omega: number,
  mass: number,
  restitution,
  layers: settings({}, { layer: bits, mask: bits }),
  sensor: boolean,
  oneWay: optional(oneOf(choices.FACES), null),
  outline,
  friction: length,
  gravityScale: number,
};

export const moveOptions = settings(
  {},
  {
    up: vec2,
    maxSlope: between(0, Math.PI / 2),
    grip: boolean,
    stepHeight: length,
    snapDistance: length,
    pushMass: between(0, Infinity),
    cornerCorrection: length,
    dropThrough: boolean,
    dt: length,
    skin: length,
  },
);

export const stepOptions = settings(
  {},
  {
    gravity: vec2,
    detection: oneOf(choices.DETECTIONS),
    maxSubsteps: count,
    maxImpacts: count,
    maxPairs: count,
    character: moveOptions,
  },
);
