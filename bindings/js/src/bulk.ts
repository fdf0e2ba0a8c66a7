/** Questions about many boxes at once. */

import { core } from "./core.js";
import type { Boxes, PairsOptions, Policy } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

/** Every pair of boxes that collide, as indices `i0, j0, i1, j1, ...`, with `i < j` and sorted. */
export function pairs(boxes: Boxes, options?: PairsOptions): Uint32Array {
  const sent = [...encode.boxes("boxes", boxes), send(["options", encode.pairsOptions, options])] as const;
  return core.run(() => wasm.pairs(...sent));
}

/** As {@link pairs}, for pairs of a box `i` of `a` and a box `j` of `b`. */
export function pairsBetween(a: Boxes, b: Boxes, options?: PairsOptions): Uint32Array {
  const sent = [
    ...encode.boxes("a", a),
    ...encode.boxes("b", b),
    send(["options", encode.pairsOptions, options]),
  ] as const;
  return core.run(() => wasm.pairs_between(...sent));
}

/** For each row, 1 if that box of `a` collides with that box of `b`, and otherwise 0. */
export function batchCollides(a: Boxes, b: Boxes, policy?: Policy): Uint8Array {
  const sent = [...encode.boxes("a", a), ...encode.boxes("b", b), send(["policy", encode.policy, policy])] as const;
  return core.run(() => wasm.batch_collides(...sent));
}

/** For each row, the depth and the normal's x and y; three NaN where the boxes do not collide. */
export function batchContacts(a: Boxes, b: Boxes, policy?: Policy): Float64Array {
  const sent = [...encode.boxes("a", a), ...encode.boxes("b", b), send(["policy", encode.policy, policy])] as const;
  return core.run(() => wasm.batch_contacts(...sent));
}
