/** A choice crosses as its index, so these keep the order of wasm/wire/src/lib.rs. */

export const BODY_KINDS = ["static", "kinematic", "dynamic", "character"] as const;
export const DETECTIONS = ["discrete", "substeps", "swept", "continuous"] as const;
export const EVENT_KINDS = ["begin", "crushed", "end"] as const;
export const FACES = ["minX", "maxX", "minY", "maxY"] as const;
export const FLEET_EVENT_KINDS = [
  "warning",
  "braking",
  "contact",
  "clear",
  "deadlock",
  "deadlockEnd",
  "starved",
] as const;
export const MODES = ["predictive", "reactive", "off"] as const;
export const RELATIONS = ["separated", "touching", "overlapping"] as const;
export const RESPONSES = ["slide", "stop", "bounce", "cross", "ignore"] as const;
export const TOUCHES = ["exclude", "include"] as const;
export const VERDICTS = ["clear", "warning", "braking", "contact"] as const;
export const MAKINGS = ["framed", "circle", "capsule", "segment", "polygon", "translated", "rotated"] as const;
