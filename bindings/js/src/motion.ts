/** When moving boxes meet. */

import { core } from "./core.js";
import type { Box, Impact, Motion, Policy, Ray, RayHit, Substeps, Sweep, SweepOptions, Vec2 } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

/** The first impact of two boxes that move in straight lines. Sliding along a face is none. */
export function cast(a: Box, moveA: Vec2, b: Box, moveB: Vec2, policy?: Policy): Impact | null {
  const sent = send(
    ["a", encode.box, a],
    ["moveA", encode.vec2, moveA],
    ["b", encode.box, b],
    ["moveB", encode.vec2, moveB],
    ["policy", encode.policy, policy],
  );
  return core.ask(decode.optional(decode.impact), () => wasm.cast(sent));
}

/** Where a ray first meets a box. By default grazing counts. */
export function raycast(ray: Ray, shape: Box, policy?: Policy): RayHit | null {
  const sent = send(["ray", encode.ray, ray], ["shape", encode.box, shape], ["policy", encode.pointPolicy, policy]);
  return core.ask(decode.optional(decode.rayHit), () => wasm.raycast(sent));
}

/** The first impact of two boxes that move and turn. */
export function sweep(a: Box, motionA: Motion, b: Box, motionB: Motion, options?: SweepOptions): Sweep {
  const sent = send(
    ["a", encode.box, a],
    ["motionA", encode.motion, motionA],
    ["b", encode.box, b],
    ["motionB", encode.motion, motionB],
    ["options", encode.sweepOptions, options],
  );
  return core.ask(decode.sweep, () => wasm.sweep(sent));
}

/** Where a shape is at `time`, a fraction of the motion. */
export function pose(shape: Box, motion: Motion, time: number): Required<Box> {
  const sent = send(["shape", encode.box, shape], ["motion", encode.motion, motion], ["time", encode.number, time]);
  return core.ask(decode.box, () => wasm.pose(sent));
}

/** An aligned box, to rounding, around everything that a shape covers during a motion. */
export function sweptBounds(shape: Box, motion: Motion): Required<Box> {
  const sent = send(["shape", encode.box, shape], ["motion", encode.motion, motion]);
  return core.ask(decode.box, () => wasm.swept_bounds(sent));
}

/** The parts, up to `cap`, in which no point moves by more than a quarter of the thinner side. */
export function substeps(shape: Box, motion: Motion, cap: number): Substeps {
  const sent = send(["shape", encode.box, shape], ["motion", encode.motion, motion], ["cap", encode.count, cap]);
  return core.ask(
    (from) => ({ count: decode.number(from), capped: decode.boolean(from) }),
    () => wasm.substeps(sent),
  );
}
