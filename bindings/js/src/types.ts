/** The values that questions about boxes take and give. */

export interface Vec2 {
  x: number;
  y: number;
}

/** A rectangle by its centre and full size. Other properties are ignored. */
export interface Box {
  cx: number;
  cy: number;
  width: number;
  height: number;
  /** Radians from +x towards +y: clockwise on a y-down screen. 0 by default. */
  angle?: number;
}

/** A convex polygon or a segment, whose offsets from the frame's centre are each point less `origin`. */
export interface Hull {
  readonly origin: Vec2;
  readonly points: readonly Vec2[];
}

/**
 * What part of a box is solid: all of it; the capsule that fits it, which in a square is a circle;
 * or a convex polygon of up to eight offsets from its centre, along its axes.
 */
export type Outline = "full" | "round" | readonly Vec2[] | Hull;

/** Five numbers for each box: cx, cy, width, height, angle. */
export type Boxes = Float64Array | Float32Array;

export type Relation = "separated" | "touching" | "overlapping";
export type Touch = "exclude" | "include";

/** What counts as a collision. */
export interface Policy {
  /** Whether boxes that only touch collide: `"exclude"` by default, but for points and rays. */
  touch?: Touch;
  /** Gaps and depths within this length, or within rounding error, count as touching. 0 by default. */
  tolerance?: number | "rounding";
}

export interface Contact {
  relation: "touching" | "overlapping";
  /** The length of the shortest move that separates the boxes. */
  depth: number;
  /** A unit vector from A towards B. */
  normal: Vec2;
}

export interface ContactPoints {
  contact: Contact;
  /** One where a corner presses into a face, two where faces lie against each other. */
  points: Vec2[];
}

export interface Interval {
  min: number;
  max: number;
}

/** Both boxes' shadows on a unit axis through the origin. */
export interface AxisProjection {
  axis: Vec2;
  a: Interval;
  b: Interval;
  /** The shortest move along the axis that separates the shadows; negative by their gap. */
  depth: number;
}

export interface ClosestPoints {
  distance: number;
  onA: Vec2;
  onB: Vec2;
}

export interface Polygon {
  /** Up to eight, turning from +x towards +y. */
  vertices: Vec2[];
  area: number;
}

/** When and where two moving boxes meet. */
export interface Impact {
  /** The fraction of the move, from 0 to 1. */
  time: number;
  /** A unit vector from A towards B. */
  normal: Vec2;
  point: Vec2;
  /** The fraction at which a straight move comes out again, if it does by the end. */
  exit: number | null;
  /** The contact, if the boxes overlap at the start. */
  start: Contact | null;
}

/** The segment from `origin` to `origin + delta`. */
export interface Ray {
  origin: Vec2;
  delta: Vec2;
}

export interface RayHit {
  /** How far along the ray, from 0 to 1. */
  fraction: number;
  point: Vec2;
  /** The outward unit normal of the face that is hit. */
  surfaceNormal: Vec2;
  exit: number | null;
  startedInside: boolean;
}

/** A move from time 0 to time 1. `{}` stands still. */
export interface Motion {
  translation?: Vec2;
  /** Radians from +x towards +y; whole turns are allowed. */
  turn?: number;
  /** The world position, at time 0, of the point to turn about. The centre by default. */
  pivot?: Vec2;
}

export interface SweepOptions extends Policy {
  /** The length to which the impact is found; 1e-9 of the smaller box's size by default. */
  accuracy?: number;
  /** 10,000 by default. */
  maxIterations?: number;
}

/** Treat `"unresolved"` as a stop at `safeTime`, never as a miss. */
export type Sweep = { kind: "miss" } | { kind: "hit"; impact: Impact } | { kind: "unresolved"; safeTime: number };

export interface Substeps {
  count: number;
  /** Whether more were needed than the cap allows. */
  capped: boolean;
}

export interface PairsOptions extends Policy {
  /** Adds the pairs that touch, and those no further apart than this. */
  within?: number;
  /** The search throws soon after finding more. 20 million by default. */
  maxPairs?: number;
}
