/** Turns drags and keys into changes of the state. */

import { containsPoint, mtvForB, type Vec2 } from "rectlide";
import { along, ARROWS, centerOf } from "../../view";
import { analyse } from "./analysis";
import { handlesOf } from "./draw";
import { boxesOf, changed, type State } from "./state";

const [GRID, TURN] = [0.25, 15];

/** A box this near to touching is pulled into it. */
const MAGNET = 0.15;

function snapped(state: State, value: number, step: number): number {
  return state.snap ? Math.round(value / step) * step : Math.round(value * 1000) / 1000;
}

function moveTo(state: State, to: Vec2): Partial<State> {
  const place = { x: snapped(state, to.x, GRID), y: snapped(state, to.y, GRID) };
  if (!state.snap) return place;
  const { found, closest } = analyse(changed(state, place));
  const way = found ? mtvForB(found.contact) : along(closest.onA, closest.onB, -1);
  return Math.hypot(way.x, way.y) < MAGNET ? along(place, way) : place;
}

/** What a drag from `start` would take hold of. A handle is caught from `reach` away. */
export function gripAt(
  state: State,
  start: Vec2,
  reach: number,
): { cursor: string; drag: (to: Vec2) => Partial<State> } | undefined {
  const [, b] = boxesOf(state);
  const { turn, resize } = handlesOf(b);
  const distance = (to: Vec2) => Math.hypot(to.x - start.x, to.y - start.y);
  const isNear = (handle: Vec2) => distance(handle) <= Math.min(reach, distance(centerOf(b)) / 2);
  if (isNear(turn)) {
    const drag = (to: Vec2) => ({
      angle: snapped(state, (Math.atan2(to.y - b.cy, to.x - b.cx) * 180) / Math.PI, TURN),
    });
    return { cursor: "crosshair", drag };
  }
  if (isNear(resize)) {
    const drag = (to: Vec2) => {
      const [{ x, y }, cos, sin] = [along(to, start, -1), Math.cos(b.angle), Math.sin(b.angle)];
      const size = (from: number, way: number) => snapped(state, Math.max(from + 2 * way, 0), 2 * GRID);
      return { width: size(b.width, -x * cos - y * sin), height: size(b.height, y * cos - x * sin) };
    };
    return { cursor: "nwse-resize", drag };
  }
  if (!containsPoint(b, start, { tolerance: reach / 2 })) return undefined;
  return { cursor: "move", drag: (to) => moveTo(state, along(centerOf(b), along(to, start, -1))) };
}

export function changeForKey(
  state: State,
  { key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent,
): Partial<State> | undefined {
  if (ctrlKey || metaKey || altKey) return undefined;
  const turn = { q: 1, e: -1 }[key.toLowerCase()];
  if (turn) return { angle: snapped(state, state.angle + turn * (state.snap ? TURN : 1), TURN) % 360 };
  const way = ARROWS[key];
  if (!way) return undefined;
  const stepped = (from: Vec2, step: number) => {
    const { x, y } = along(from, way, state.snap ? step : 0.05);
    return { x: snapped(state, x, step), y: snapped(state, y, step) };
  };
  if (!shiftKey) return stepped(state, GRID);
  const size = stepped({ x: state.width, y: state.height }, 2 * GRID);
  return { width: size.x, height: size.y };
}
