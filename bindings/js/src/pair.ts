/** Further questions about one box or two. */

import { core } from "./core.js";
import { encodeShape, type Shape } from "./figure.js";
import type { AxisProjection, Box, ClosestPoints, ContactPoints, Policy, Polygon, Vec2 } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

/** The four corners, turning from +x towards +y. */
export function corners(shape: Box): Vec2[] {
  const sent = send(["shape", encode.box, shape]);
  return core.ask(decode.list(decode.vec2), () => wasm.corners(sent));
}

/** The axis-aligned box around a shape, to rounding. */
export function bounds(shape: Shape): Required<Box> {
  const sent = send(["shape", encodeShape, shape]);
  return core.ask(decode.box, () => wasm.bounds(sent));
}

/** The contact with one or two contact points, if the shapes collide. */
export function contactPoints(a: Shape, b: Shape, policy?: Policy): ContactPoints | null {
  const sent = send(["a", encodeShape, a], ["b", encodeShape, b], ["policy", encode.policy, policy]);
  return core.ask(
    decode.optional((from) => ({ contact: decode.contact(from), points: decode.list(decode.vec2)(from) })),
    () => wasm.contact_points(sent),
  );
}

/** The separating-axis test's working, along A's width, A's height, B's width and B's height. */
export function axes(a: Box, b: Box): AxisProjection[] {
  const sent = send(["a", encode.box, a], ["b", encode.box, b]);
  return core.ask(decode.list(decode.axisProjection), () => wasm.axes(sent));
}

/** As {@link axes}, for any two shapes: the normals of A's sides and of B's, and last the axis of a round one. */
export function figureAxes(a: Shape, b: Shape): AxisProjection[] {
  const sent = send(["a", encodeShape, a], ["b", encodeShape, b]);
  return core.ask(decode.list(decode.axisProjection), () => wasm.figure_axes(sent));
}

/** Where two shapes are nearest. Shapes that meet give a point of both. */
export function closestPoints(a: Shape, b: Shape): ClosestPoints {
  const sent = send(["a", encodeShape, a], ["b", encodeShape, b]);
  return core.ask(decode.closestPoints, () => wasm.closest_points(sent));
}

/** The shortest distance between two shapes: positive exactly when they are separated. */
export function distance(a: Shape, b: Shape): number {
  return closestPoints(a, b).distance;
}

/** The common part of two boxes. It is empty unless they overlap. */
export function intersection(a: Box, b: Box): Polygon {
  const sent = send(["a", encode.box, a], ["b", encode.box, b]);
  return core.ask(
    (from) => ({ vertices: decode.list(decode.vec2)(from), area: decode.number(from) }),
    () => wasm.intersection(sent),
  );
}

/** The area that two shapes have in common. */
export function intersectionArea(a: Shape, b: Shape): number {
  const sent = send(["a", encodeShape, a], ["b", encodeShape, b]);
  return core.ask(decode.number, () => wasm.intersection_area(sent));
}

/** Intersection over union, from 0 to 1. */
export function iou(a: Shape, b: Shape): number {
  const sent = send(["a", encodeShape, a], ["b", encodeShape, b]);
  return core.ask(decode.number, () => wasm.iou(sent));
}

/** Whether every point of `inner` belongs to `outer`. A flush edge is inside. */
export function contains(outer: Shape, inner: Shape, policy?: Policy): boolean {
  const sent = send(["outer", encodeShape, outer], ["inner", encodeShape, inner], ["policy", encode.policy, policy]);
  return core.ask(decode.boolean, () => wasm.contains(sent));
}

/** Whether a point is in a shape. By default its edge counts. */
export function containsPoint(shape: Shape, point: Vec2, policy?: Policy): boolean {
  const sent = send(
    ["shape", encodeShape, shape],
    ["point", encode.vec2, point],
    ["policy", encode.pointPolicy, policy],
  );
  return core.ask(decode.boolean, () => wasm.contains_point(sent));
}

/** `shape` after the shortest move that puts it inside `outer`, or null if it is too large. */
export function clampInside(shape: Box, outer: Box): Required<Box> | null {
  const sent = send(["shape", encode.box, shape], ["outer", encode.box, outer]);
  const center = core.ask(decode.optional(decode.vec2), () => wasm.clamp_inside(sent));
  return center && { cx: center.x, cy: center.y, width: shape.width, height: shape.height, angle: shape.angle ?? 0 };
}
