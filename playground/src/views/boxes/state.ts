/** Everything that the view shows follows from this, and it lives in the URL. */

import { type Box, Figure, type Shape } from "rectlide";
import { clamp } from "../../view";

export const [BOX, CIRCLE, POLYGON] = [0, 1, 2];

/** Each number's default, least and greatest value. Angles are degrees, and switches are 0 or 1. */
export const FIELDS = {
  ax: [-1, -6, 6],
  ay: [-0.5, -6, 6],
  aWidth: [4, 0, 10],
  aHeight: [3, 0, 10],
  aAngle: [0, -360, 360],
  x: [1.5, -6, 6],
  y: [1, -6, 6],
  width: [3.5, 0, 10],
  height: [2, 0, 10],
  angle: [30, -360, 360],
  aShape: [BOX, BOX, POLYGON],
  shape: [BOX, BOX, POLYGON],
  massA: [1, 0, 1000],
  massB: [1, 0, 1000],
  aabb: [0, 0, 1],
  touch: [0, 0, 1],
  snap: [1, 0, 1],
} satisfies Record<string, [number, number, number]>;

export type Key = keyof typeof FIELDS;
export type State = Record<Key, number>;

const KEYS = Object.keys(FIELDS) as Key[];

/** `state` with the changes that are numbers, each held to its range. */
export function changed(state: State, change: Partial<State>): State {
  const entries = KEYS.map((key) => {
    const value = change[key] ?? NaN;
    return [key, Number.isNaN(value) ? state[key] : clamp(value, FIELDS[key][1], FIELDS[key][2])];
  });
  return Object.fromEntries(entries) as State;
}

/** The keys whose change is no number, or is out of range. */
export function refused(change: Partial<State>): Key[] {
  const isTaken = (key: Key, value: number) => FIELDS[key][1] <= value && value <= FIELDS[key][2];
  return KEYS.filter((key) => change[key] !== undefined && !isTaken(key, change[key]));
}

export const DEFAULTS = Object.fromEntries(KEYS.map((key) => [key, FIELDS[key][0]])) as State;

/** How a link differs from the defaults. */
export function fromHash(hash: string): Partial<State> {
  const given = new URLSearchParams(hash.split("?")[1]);
  return Object.fromEntries(KEYS.filter((key) => given.has(key)).map((key) => [key, Number(given.get(key) || NaN)]));
}

export function toHash(state: State): string {
  const query = KEYS.filter((key) => state[key] !== FIELDS[key][0]).map((key) => `${key}=${state[key]}`);
  return query.length ? `#boxes?${query.join("&")}` : "#boxes";
}

/** Dividing first keeps quarter turns exact. */
const radians = (degrees: number) => (degrees / 180) * Math.PI;

export function boxesOf(state: State): [Required<Box>, Required<Box>] {
  const { ax, ay, aWidth, aHeight, aAngle, x, y, width, height, angle } = state;
  return [
    { cx: ax, cy: ay, width: aWidth, height: aHeight, angle: radians(aAngle) },
    { cx: x, cy: y, width, height, angle: radians(angle) },
  ];
}

/** In halves of the frame's size. */
const TRIANGLE = [
  { x: -1, y: -1 },
  { x: 1, y: -1 },
  { x: 0.25, y: 1 },
];
const PENTAGON = [
  { x: -0.6, y: -1 },
  { x: 0.6, y: -1 },
  { x: 1, y: 0.25 },
  { x: 0, y: 1 },
  { x: -1, y: 0.25 },
];

function shapeIn(frame: Required<Box>, kind: number, corners: typeof TRIANGLE): Shape {
  const { cx, cy, width, height } = frame;
  const least = Math.min(width, height);
  if (kind === CIRCLE) return Figure.circle({ x: cx, y: cy }, least / 2);
  // A polygon needs some area.
  if (kind !== POLYGON || least < 1e-6) return frame;
  return new Figure(
    frame,
    corners.map(({ x, y }) => ({ x: (x * width) / 2, y: (y * height) / 2 })),
  );
}

/** What fills each of the two boxes. */
export function shapesOf(state: State): [Shape, Shape] {
  const [a, b] = boxesOf(state);
  return [shapeIn(a, state.aShape, TRIANGLE), shapeIn(b, state.shape, PENTAGON)];
}
