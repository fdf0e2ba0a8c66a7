/** What the package says about the two boxes. */

import {
  type AxisProjection,
  bounds,
  type Box,
  closestPoints,
  collides,
  contactPoints,
  Figure,
  figureAxes,
  type Policy,
  relation,
  type Shape,
} from "rectlide";
import { digitsFor } from "../../preferences";
import { boxesOf, shapesOf, type State } from "./state";

/** A box has two axes, a polygon one for each side, and a circle none. */
function countAxes(shape: Shape): number {
  if (!(shape instanceof Figure)) return 2;
  return shape.outline === "round" ? 0 : shape.vertices.length;
}

export function analyse(state: State) {
  // Turned boxes can meet only to within rounding, since their corners are not exact numbers.
  const policy: Policy = { touch: state.touch ? "include" : "exclude", tolerance: "rounding" };
  const shapes = shapesOf(state);
  const enclosing = shapes.map(bounds) as [Box, Box];
  const tested: [Shape, Shape] = state.aabb ? enclosing : shapes;
  const axisCounts = tested.map(countAxes) as [number, number];
  const all = figureAxes(...tested).slice(0, state.aabb ? 2 : undefined);
  // The axis through the nearest points is shown only if it is not that of a side.
  const isNew = ({ axis }: AxisProjection, index: number) =>
    index < axisCounts[0] + axisCounts[1] ||
    all.slice(0, index).every((other) => Math.abs(axis.x * other.axis.y - axis.y * other.axis.x) > 1e-9);
  const projections = all.filter(isNew);
  const meeting = contactPoints(...tested, { ...policy, touch: "include" });
  // Of equal depths, the marked one has to be the one that the normal lies along.
  const rank = ({ axis, depth }: AxisProjection) =>
    meeting ? -Math.abs(axis.x * meeting.contact.normal.x + axis.y * meeting.contact.normal.y) : depth;
  const [found, closest, related] = [
    contactPoints(...tested, policy),
    closestPoints(...tested),
    relation(...tested, policy),
  ];
  return {
    boxes: boxesOf(state),
    shapes,
    /** A's axes come first, then B's, and then the one through the nearest points. */
    axisCounts,
    enclosing,
    tested,
    projections,
    // Two circles with one centre have no axis.
    marked: projections.reduce((best, next) => (best && rank(best) <= rank(next) ? best : next), projections[0]),
    relation: related,
    found,
    closest,
    /** The decimals of a length. What is left of one in a touch is only rounding. */
    digits: digitsFor(related === "touching" ? 0 : (found?.contact.depth ?? closest.distance)),
    isFalsePositive: collides(...enclosing, policy) && !collides(...shapes, policy),
  };
}

export type Analysis = ReturnType<typeof analyse>;
