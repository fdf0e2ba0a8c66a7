/** Questions about many boxes at once. */

import { core } from "./core.js";
import { encodeShape, type Shape } from "./figure.js";
import { collides, contact } from "./relation.js";
import type { Boxes, PairsOptions, Policy } from "./types.js";
import * as wasm from "./wasm/core.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";

/** A typed array of boxes, or a plain array of boxes and figures, which is slower. */
export type Shapes = Boxes | readonly Shape[];

const shapes = encode.list(encodeShape);

function isList(given: Shapes): given is readonly Shape[] {
  return Array.isArray(given) && typeof given[0] !== "number";
}

function asList(name: string, given: Shapes): readonly Shape[] {
  if (isList(given)) return given;
  const [numbers] = encode.boxes(name, given);
  return Array.from({ length: numbers.length / 5 }, (_, row) => {
    const [cx = 0, cy = 0, width = 0, height = 0, angle = 0] = numbers.subarray(5 * row);
    return { cx, cy, width, height, angle };
  });
}

function rowByRow<T>(a: Shapes, b: Shapes, ask: (a: Shape, b: Shape) => T): T[] {
  const [first, second] = [asList("a", a), asList("b", b)];
  if (first.length !== second.length) encode.refuse("b.length", second.length, `${first.length}, as for a`);
  return first.map((shape, row) => ask(shape, second[row] as Shape));
}

function figurePairs(
  name: string,
  a: readonly Shape[],
  b: readonly Shape[] | undefined,
  options?: PairsOptions,
): Uint32Array {
  const sent = send([name, shapes, a], ["b", encode.optional(shapes), b], ["options", encode.pairsOptions, options]);
  return core.run(() => wasm.figure_pairs(sent));
}

/** Every pair of shapes that collide, as indices `i0, j0, i1, j1, ...`, with `i < j` and sorted. */
export function pairs(boxes: Shapes, options?: PairsOptions): Uint32Array {
  if (isList(boxes)) return figurePairs("boxes", boxes, undefined, options);
  const sent = [...encode.boxes("boxes", boxes), send(["options", encode.pairsOptions, options])] as const;
  return core.run(() => wasm.pairs(...sent));
}

/** As {@link pairs}, for pairs of a box `i` of `a` and a box `j` of `b`. */
export function pairsBetween(a: Shapes, b: Shapes, options?: PairsOptions): Uint32Array {
  if (isList(a) || isList(b)) return figurePairs("a", asList("a", a), asList("b", b), options);
  const sent = [
    ...encode.boxes("a", a),
    ...encode.boxes("b", b),
    send(["options", encode.pairsOptions, options]),
  ] as const;
  return core.run(() => wasm.pairs_between(...sent));
}

/** For each row, 1 if that box of `a` collides with that box of `b`, and otherwise 0. */
export function batchCollides(a: Shapes, b: Shapes, policy?: Policy): Uint8Array {
  if (isList(a) || isList(b)) return Uint8Array.from(rowByRow(a, b, (p, q) => Number(collides(p, q, policy))));
  const sent = [...encode.boxes("a", a), ...encode.boxes("b", b), send(["policy", encode.policy, policy])] as const;
  return core.run(() => wasm.batch_collides(...sent));
}

/** For each row, the depth and the normal's x and y; three NaN where the boxes do not collide. */
export function batchContacts(a: Shapes, b: Shapes, policy?: Policy): Float64Array {
  if (isList(a) || isList(b)) {
    const found = rowByRow(a, b, (p, q) => contact(p, q, policy));
    return Float64Array.from(found.flatMap((it) => (it ? [it.depth, it.normal.x, it.normal.y] : [NaN, NaN, NaN])));
  }
  const sent = [...encode.boxes("a", a), ...encode.boxes("b", b), send(["policy", encode.policy, policy])] as const;
  return core.run(() => wasm.batch_contacts(...sent));
}
