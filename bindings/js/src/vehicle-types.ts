/** The values that the guard takes and gives. Units are metres, seconds and radians. */

import type { Vec2 } from "./types.js";

export type Mode = "predictive" | "reactive" | "off";
export type Verdict = "clear" | "warning" | "braking" | "contact";

export interface GuardOptions {
  /** `"predictive"` by default. */
  mode?: Mode;
  /** Seconds between calls; 0.1. */
  tick?: number;
  /** Room kept on every side of a footprint; 0.05. */
  margin?: number;
  /** How much shorter than it must a vehicle stops; 0.1. */
  standoff?: number;
  /** How long before braking the warning comes; 1. */
  warningTime?: number;
  /** How long a verdict outlasts its cause; 1. */
  holdTime?: number;
  /** The speed at which a vehicle may back away from a contact; 0.3. */
  crawlSpeed?: number;
  /** Whether a missing or invalid vehicle keeps its ground until it is removed; false. */
  failSafe?: boolean;
  /** In a path of `points`, the change of heading that is made while driving; 0.1. */
  headingTolerance?: number;
}

export interface VehicleType {
  /** Along the heading; 1.2 by default. */
  length?: number;
  /** 0.8. */
  width?: number;
  /** How far ahead of the centre it turns about; 0. */
  pivot?: number;
  /** 1.5. */
  topSpeed?: number;
  /** 0.5. */
  acceleration?: number;
  /** The deceleration it can always achieve; 1. */
  braking?: number;
  /** On the spot; a quarter turn a second. */
  turnRate?: number;
  /** From a measurement until the drive obeys; 0.2. */
  reactionTime?: number;
}

/** The centre of the footprint, and the heading. */
export interface Pose extends Vec2 {
  heading: number;
}

/** A straight line, an arc or a turn on the spot. A negative distance reverses. */
export interface PathMove {
  distance?: number;
  turn?: number;
}

export interface Vehicle {
  /** A whole number that names it from tick to tick. */
  id: number;
  pose: Pose;
  kind?: VehicleType;
  speed?: number;
  turnRate?: number;
  /** What it will drive; empty when parked. Without it, it stays on its present curve. */
  path?: readonly PathMove[];
  /** In place of `path`: the points that its pivot has yet to drive through. */
  points?: readonly Vec2[];
  /** The seconds since all of this was measured; 0. */
  age?: number;
  /** False for a person or a manual truck, which may go anywhere at its top speed. */
  controlled?: boolean;
  /** Its rectangle, the capsule in that, or a polygon about the pose with the heading as +x. */
  outline?: "full" | "round" | readonly Vec2[];
}

/** A vehicle that keeps its ground under `failSafe`. */
export interface Fault {
  id: number;
  problem: string;
}

/** What is in a vehicle's way. */
export interface Conflict {
  /** A vehicle's id, or an index into the layout. */
  other: { vehicle: number } | { obstacle: number };
  distance: number;
  time: number;
  point: Vec2;
}

export interface Advice {
  verdict: Verdict;
  /** The highest safe speed along the path. Obey it whatever the verdict. */
  safeSpeed: number;
  /** Whether the turn on the spot that the path starts with may be made. */
  maySpin: boolean;
  conflict: Conflict | null;
}
