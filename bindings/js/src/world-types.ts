/** The values that a world takes and gives. */

import type { Shape } from "./figure.js";
import type { Box, Hull, Outline, Policy, Vec2 } from "./types.js";

/** Names a body in one world and its clones. Once the body is removed, it never names another. */
export type Handle = number;

export type BodyKind = "static" | "kinematic" | "dynamic" | "character";

/** A face in the box's own frame. On a y-down screen the top is `"minY"`. */
export type Face = "minX" | "maxX" | "minY" | "maxY";

/** Two bodies meet when each one's layer is in the other's mask. Every bit is set by default. */
export interface Layers {
  layer: number;
  mask: number;
}

export interface Body {
  /** The box, or the frame of the outline. */
  shape: Required<Box>;
  /** `"dynamic"` by default. */
  kind: BodyKind;
  /** Length per second. */
  velocity: Vec2;
  /** Radians per second about the centre. */
  omega: number;
  /** Positive; 1 by default. */
  mass: number;
  /** From 0 (the default) to 1. A pair uses the larger. */
  restitution: number;
  layers: Layers;
  /** A sensor has contact events, but neither blocks nor is blocked. */
  sensor: boolean;
  /** The only solid face. */
  oneWay: Face | null;
  /** What part of `shape` it fills; `"full"` by default. */
  outline?: "full" | "round" | Hull;
  /** The Coulomb coefficient; 0 by default. A pair uses the larger. */
  friction?: number;
  /** What the step's gravity is multiplied by; 1 by default. */
  gravityScale?: number;
}

/** Any of a body's fields, with a box for a shape. {@link BodyFields} also takes a figure. */
export interface BodyChange extends Partial<Omit<Body, "shape" | "layers" | "outline">> {
  shape?: Box;
  outline?: Outline;
  layers?: Partial<Layers>;
}

/** The same, with a figure for a shape. It brings its outline, where a box is only a new frame. */
export interface BodyFields extends Omit<BodyChange, "shape"> {
  shape?: Shape;
}

/** What `World.toBytes` gave, in any language. */
export type SavedBytes = ArrayBufferView | ArrayBuffer;

/** What a scene file holds. */
export interface SceneBodies {
  bodies: readonly (BodyFields & { shape: Shape })[];
  /** One for each body, or else they are numbered from 1. Neighbours with one id are the pieces of one shape. */
  ids?: readonly string[];
  /** Whether it is drawn with y growing downwards. Only JSON keeps that. */
  yDown?: boolean;
}

/** Which bodies a query sees; all by default. */
export interface Query<Data = unknown> extends Policy {
  /** Only those whose layer is in this mask. */
  mask?: number;
  ignoring?: Handle;
  withoutSensors?: boolean;
  /** A ray or a cast hits a one-way body only on its solid face, and no other query sees it. */
  withOneWay?: boolean;
  /** Only those for which this holds. It may read the world. */
  matching?(body: Handle, data: Data): unknown;
}

export interface WorldEvent {
  kind: "begin" | "crushed" | "end";
  /** The body that was inserted first; in a crush, the one that is crushed. */
  a: Handle;
  b: Handle;
  /** In a crush, the body on the far side. */
  against: Handle | null;
  /** Seconds from the start of the step. */
  time: number;
  /** For `"begin"`, a unit vector from `a` towards `b`. Otherwise zero, as are the next two. */
  normal: Vec2;
  point: Vec2;
  /** How fast they were closing along the normal. */
  speed: number;
}

export type Detection = "discrete" | "substeps" | "swept" | "continuous";

export interface StepOptions {
  /** None by default. */
  gravity?: Vec2;
  /** `"continuous"` by default. */
  detection?: Detection;
  maxSubsteps?: number;
  maxImpacts?: number;
  /** With more contacts, or far more pairs to test, the step throws. No limit by default. */
  maxPairs?: number;
  /** How characters move. The step sets `dt`, and sets `up` against gravity. */
  character?: MoveOptions;
}

/** Which limits a step reached. */
export interface StepReport {
  substeps: number;
  /** Whether more were needed than `maxSubsteps`. A body may then have tunnelled. */
  substepsCapped: boolean;
  /** How many bodies went less far than they should. None went through anything for it. */
  heldBack: number;
  /** How many dynamic bodies are not asleep at the end. */
  awake: number;
}

export interface MoveOptions {
  /** Tells ground from wall and ceiling: +y by default, so `{x: 0, y: -1}` on a y-down screen. */
  up?: Vec2;
  /** The steepest ground, in radians; 45° by default. */
  maxSlope?: number;
  /** Whether a box at rest stays put on a slope. */
  grip?: boolean;
  /** The highest ledge that a box on the ground steps onto. */
  stepHeight?: number;
  /** How far a box that walks off the ground is pulled down onto more of it. */
  snapDistance?: number;
  /** The heaviest row of dynamic bodies that it shoves aside. */
  pushMass?: number;
  /** How far it is nudged sideways round a corner that it would just clip. */
  cornerCorrection?: number;
  /** Whether one-way platforms let this move through. */
  dropThrough?: boolean;
  /** Seconds for which kinematic bodies travel, carrying and pushing. Move them afterwards. */
  dt?: number;
  /** Unevenness to overlook. */
  skin?: number;
}

/** What a moving box does about an obstacle. `"cross"` is reported, and `"ignore"` is not. */
export type Response = "slide" | "stop" | "bounce" | "cross" | "ignore";

export interface Surface {
  body: Handle;
  /** A unit vector from the moving box towards the face. */
  normal: Vec2;
}

export interface Touching extends Surface {
  /** How far their faces lie against each other: zero at a corner or a curve. */
  length: number;
}

export interface MovingSurface extends Surface {
  /** How fast the face moves there, turning included. */
  velocity: Vec2;
}

export interface MoveContact extends Surface {
  response: Response;
  /** The fraction of the move. */
  time: number;
  /** The moving box's centre at that time. */
  position: Vec2;
}

export interface Crush {
  time: number;
  by: Handle;
  against: Handle;
}

/** What became of a move. */
export interface Move {
  shape: Required<Box>;
  position: Vec2;
  offset: Vec2;
  /** The part of `offset` that first took it out of solids. */
  escape: Vec2;
  contacts: MoveContact[];
  /** Every solid that it touches at the end. */
  touching: Touching[];
  ground: MovingSurface | null;
  wall: MovingSurface | null;
  ceiling: MovingSurface | null;
  /** Set if a platform left it no room. */
  crush: Crush | null;
  /** Whether it ends inside a solid, because no free position was found. */
  stuck: boolean;
  /** Whether the move was cut short after 64 changes of direction. */
  unfinished: boolean;
  /** What is left of `velocity` after this move's contacts: the velocity to keep. A copy of the move lacks it. */
  slide(velocity: Vec2): Vec2;
}
