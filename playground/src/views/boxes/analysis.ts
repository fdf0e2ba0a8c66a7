/** What the package says about the two boxes. */

import {
  axes,
  type AxisProjection,
  bounds,
  type Box,
  closestPoints,
  collides,
  contactPoints,
  type Policy,
  relation,
} from "rectlide";
import { boxesOf, type State } from "./state";

export function analyse(state: State) {
  // Turned boxes can meet only to within rounding, since their corners are not exact numbers.
  const policy: Policy = { touch: state.touch ? "include" : "exclude", tolerance: "rounding" };
  const boxes = boxesOf(state);
  const enclosing = boxes.map(bounds) as [Box, Box];
  const tested = state.aabb ? enclosing : boxes;
  const projections = axes(...tested).slice(0, state.aabb ? 2 : 4);
  const meeting = contactPoints(...tested, { ...policy, touch: "include" });
  // Of equal depths, the marked one has to be the one that the normal lies along.
  const rank = ({ axis, depth }: AxisProjection) =>
    meeting ? -Math.abs(axis.x * meeting.contact.normal.x + axis.y * meeting.contact.normal.y) : depth;
  return {
    boxes,
    enclosing,
    tested,
    projections,
    marked: projections.reduce((best, next) => (rank(next) < rank(best) ? next : best)),
    relation: relation(...tested, policy),
    found: contactPoints(...tested, policy),
    closest: closestPoints(...tested),
    isFalsePositive: collides(...enclosing, policy) && !collides(...boxes, policy),
  };
}

export type Analysis = ReturnType<typeof analyse>;
