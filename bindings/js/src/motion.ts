/** When moving boxes meet. */

import { core } from "./core.js";
import { encodeShape, type Shape } from "./figure.js";
import type { Box, Impact, Motion, Policy, Ray, RayHit, Substeps, Sweep, SweepOptions, Vec2 } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

/** The first impact of two shapes that move in straight lines. Sliding along a face is none. */
export function cast(a: Shape, moveA: Vec2, b: Shape, moveB: Vec2, policy?: Policy): Impact | null {
  const sent = send(
    ["a", encodeShape, a],
    ["moveA", encode.vec2, moveA],
    ["b", encodeShape, b],
    ["moveB", encode.vec2, moveB],
    ["policy", encode.policy, policy],
  );
  return core.ask(decode.optional(decode.impact), () => wasm.cast(sent));
}

/** Where a ray first meets a shape. By default grazing counts. */
export function raycast(ray: Ray, shape: Shape, policy?: Policy): RayHit | null {
  const sent = send(["ray", encode.ray, ray], ["shape", encodeShape, shape], ["policy", encode.pointPolicy, policy]);
  return core.ask(decode.optional(decode.rayHit), () => wasm.raycast(sent));
}

/** The first impact of two shapes that move and turn. */
export function sweep(a: Shape, motionA: Motion, b: Shape, motionB: Motion, options?: SweepOptions): Sweep {
  const sent = send(
    ["a", encodeShape, a],
    ["motionA", encode.motion, motionA],
    ["b", encodeShape, b],
    ["motionB", encode.motion, motionB],
    ["options", encode.sweepOptions, options],
  );
  return core.ask(decode.sweep, () => wasm.sweep(sent));
}

/** Where a shape is at `time`, a fraction of the motion. Of a figure, it is the frame. */
export function pose(shape: Shape, motion: Motion, time: number): Required<Box> {
  const sent = send(["shape", encodeShape, shape], ["motion", encode.motion, motion], ["time", encode.number, time]);
  return core.ask(decode.box, () => wasm.pose(sent));
}

/** An aligned box, to rounding, around everything that a shape covers during a motion. */
export function sweptBounds(shape: Shape, motion: Motion): Required<Box> {
  const sent = send(["shape", encodeShape, shape], ["motion", encode.motion, motion]);
  return core.ask(decode.box, () => wasm.swept_bounds(sent));
}

/** The parts, up to `cap`, in which no point moves by more than a quarter of the least width. */
export function substeps(shape: Shape, motion: Motion, cap: number): Substeps {
  const sent = send(["shape", encodeShape, shape], ["motion", encode.motion, motion], ["cap", encode.count, cap]);
  return core.ask(
    (from) => ({ count: decode.number(from), capped: decode.boolean(from) }),
    () => wasm.substeps(sent),
  );
}
