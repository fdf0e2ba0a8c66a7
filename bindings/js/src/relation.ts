/** The calls that games make most. With valid boxes they skip the general encoding. */

import { core } from "./core.js";
import { encodeShape, type Shape } from "./figure.js";
import type { Box, Contact, Policy, Relation } from "./types.js";
import * as wasm from "./wasm/core.js";
import { RELATIONS } from "./wire/choices.js";
import * as encode from "./wire/encode.js";

const [SEPARATED, TOUCHING, OVERLAPPING] = [0, 1, 2];

/** Where the last contact's depth and normal are, as an index of numbers. */
let contactIndex = 0;

/** Whether it is just five numbers. WebAssembly would turn "1" and null into numbers. It checks the ranges itself. */
function isNumeric(shape: Shape): shape is Box {
  const box = shape as (Partial<Box> & { exact?: unknown }) | null | undefined;
  return (
    typeof box?.cx === "number" &&
    typeof box.cy === "number" &&
    typeof box.width === "number" &&
    typeof box.height === "number" &&
    (typeof box.angle === "number" || box.angle === undefined) &&
    box.exact === undefined
  );
}

function explain(a: Shape, b: Shape): never {
  encode.send(["a", encodeShape, a], ["b", encodeShape, b]);
  throw new Error("a or b changed while it was being read");
}

function relate(a: Shape, b: Shape, policy: Policy | undefined, wantsContact: boolean): number {
  contactIndex ||= core.run(wasm.contact_address) >>> 3;
  const tolerance = policy === undefined ? 0 : (encode.send(["policy", encode.policy, policy])[1] as number);
  if (!isNumeric(a) || !isNumeric(b)) {
    return wasm.exact_relation(encode.send(["a", encodeShape, a], ["b", encodeShape, b]), tolerance, wantsContact);
  }
  // prettier-ignore
  const found = wasm.relation(
    a.cx, a.cy, a.width, a.height, a.angle ?? 0,
    b.cx, b.cy, b.width, b.height, b.angle ?? 0,
    tolerance, wantsContact,
  );
  return found > OVERLAPPING ? explain(a, b) : found;
}

function counts(found: number, policy: Policy | undefined): boolean {
  return found !== SEPARATED && (found !== TOUCHING || policy?.touch === "include");
}

/** How two shapes lie, exactly for their numbers. */
export function relation(a: Shape, b: Shape, policy?: Policy): Relation {
  return RELATIONS[relate(a, b, policy, false)] as Relation;
}

/** Whether two shapes overlap, exactly. Touching does not count; see {@link collides}. */
export function overlaps(a: Shape, b: Shape): boolean {
  return relate(a, b, undefined, false) === OVERLAPPING;
}

/** Whether two shapes overlap, or touch if the policy includes that. */
export function collides(a: Shape, b: Shape, policy?: Policy): boolean {
  return counts(relate(a, b, policy, false), policy);
}

/** The depth and the normal from A towards B, if the shapes collide. */
export function contact(a: Shape, b: Shape, policy?: Policy): Contact | null {
  const found = relate(a, b, policy, true);
  if (!counts(found, policy)) return null;
  const { numbers } = core;
  return {
    relation: found === TOUCHING ? "touching" : "overlapping",
    depth: numbers[contactIndex] as number,
    normal: { x: numbers[contactIndex + 1] as number, y: numbers[contactIndex + 2] as number },
  };
}
