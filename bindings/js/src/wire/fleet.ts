/** The encoders that only `rectlide/fleet` loads. */

import * as choices from "./choices.js";
import { boolean, count, type Encoder, list, number, oneOf, optional, refuse, settings, vec2 } from "./encode.js";

function numbers(...keys: string[]): Record<string, Encoder> {
  return Object.fromEntries(keys.map((key) => [key, number]));
}

export const guardOptions = settings(
  {},
  {
    mode: oneOf(choices.MODES),
    ...numbers("tick", "margin", "standoff", "warningTime", "holdTime", "crawlSpeed"),
    failSafe: boolean,
    headingTolerance: number,
  },
);

export const vehicleType = settings(
  {},
  numbers("length", "width", "pivot", "topSpeed", "acceleration", "braking", "turnRate", "reactionTime"),
);

const footprint: Encoder = (out, value, name) => {
  const corners = Array.isArray(value) ? value : undefined;
  if (!corners && value !== "full" && value !== "round") refuse(name, value, '"full", "round" or an array of corners');
  out.push(Number(value === "round"));
  optional(list(vec2))(out, corners, name);
};

export const vehicle = settings(
  { id: count, pose: settings(numbers("x", "y", "heading"), {}) },
  {
    kind: vehicleType,
    speed: number,
    turnRate: number,
    path: list(settings({}, numbers("distance", "turn"))),
    points: list(vec2),
    age: number,
    controlled: boolean,
    outline: footprint,
  },
);
