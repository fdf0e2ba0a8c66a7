/** Boxes that drift and spin in a square, in the flat form that bulk queries take. */

import { type Box, pairs, pairsBetween } from "rectlide";

export class Crowd {
  readonly boxes: Float64Array;
  /** 1 for each box that is in a pair. */
  readonly colliding: Uint8Array;
  /** The square grows with the count, so that the crowd is always as dense. */
  readonly side: number;
  #velocities: Float64Array;

  constructor(readonly count: number) {
    // A fixed seed gives every visitor the same crowd.
    let seed = 1;
    const random = (low: number, high: number) =>
      low + ((high - low) * (seed = (seed * 48271) % 2147483647)) / 2147483647;
    this.side = Math.sqrt(count) * 4;
    this.boxes = new Float64Array(5 * count);
    this.#velocities = new Float64Array(5 * count);
    this.colliding = new Uint8Array(count);
    for (let index = 0; index < count; index++) {
      this.boxes.set(
        [random(0, this.side), random(0, this.side), random(1, 2), random(0.6, 1.2), random(-3, 3)],
        5 * index,
      );
      this.#velocities.set([random(-3, 3), random(-3, 3), 0, 0, random(-1, 1)], 5 * index);
    }
  }

  move(seconds: number): void {
    const { boxes, side } = this;
    const velocities = this.#velocities;
    for (let at = 0; at < boxes.length; at++) {
      const velocity = velocities[at] as number;
      const value = (boxes[at] as number) + velocity * seconds;
      const leaves = at % 5 < 2 && (value < 0 || value > side);
      if (leaves) velocities[at] = -velocity;
      else boxes[at] = value;
    }
  }

  /** Finds every overlapping pair from scratch. */
  collide(): { found: number; milliseconds: number } {
    const start = performance.now();
    const found = pairs(this.boxes);
    const milliseconds = performance.now() - start;
    this.colliding.fill(0);
    for (const index of found) this.colliding[index] = 1;
    return { found: found.length / 2, milliseconds };
  }

  /** The indices of the boxes that overlap an unturned region. */
  inRegion({ cx, cy, width, height }: Box): Uint32Array {
    return pairsBetween(Float64Array.of(cx, cy, width, height, 0), this.boxes).filter((_, at) => at % 2 === 1);
  }

  box(index: number): Box {
    const [cx = 0, cy = 0, width = 0, height = 0, angle] = this.boxes.subarray(5 * index, 5 * index + 5);
    return { cx, cy, width, height, angle };
  }
}
