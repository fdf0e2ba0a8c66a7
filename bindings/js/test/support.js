import assert from "node:assert/strict";

export const box = (cx, cy, width, height, angle = 0) => ({ cx, cy, width, height, angle });
export const vec = (x, y) => ({ x, y });

export function near(actual, expected, within = 1e-9) {
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);
}

/** Equality that does not tell a negative zero from zero. */
export function same(actual, expected) {
  const plain = (value) => JSON.parse(JSON.stringify(value));
  assert.deepEqual(plain(actual), plain(expected));
}

export function randomBoxes(count, side, seed = 1) {
  const random = (most) => (most * (seed = (seed * 48271) % 2147483647)) / 2147483647;
  return Array.from({ length: count }, () =>
    box(random(side), random(side), 0.2 + random(3), 0.2 + random(2), random(7)),
  );
}

export const flatten = (boxes) => Float64Array.from(boxes.flatMap(Object.values));
