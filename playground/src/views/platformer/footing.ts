/** Where in a level the player can stand. Lengths are pixels, with y down. */

import { bounds, type Box, containsPoint } from "rectlide";
import type { Handle, Query, World } from "rectlide/world";
import { centerOf, clamp } from "../../view";

/** The top of a solid is tried in no more places than this. */
const MOST_TRIES = 50;

export class Footing {
  #solids: Query;
  #ground: Query;

  /** `areas` are what counts as inside the level, and `depth` is further than any fall. */
  constructor(
    readonly world: World<unknown>,
    readonly player: Handle,
    readonly areas: Box[],
    readonly depth: number,
  ) {
    this.#solids = { ignoring: player, withoutSensors: true, withOneWay: true, tolerance: "rounding" };
    this.#ground = { ...this.#solids, matching: (body) => world.body(body).kind === "static" };
  }

  /** Where the player would land from there, if it is a free place above ground. */
  landing(from: Box): Box | undefined {
    if (!this.world.fits(from, this.#solids)) return undefined;
    const hit = this.world.cast(from, { x: 0, y: this.depth }, this.#ground);
    return hit && hit.normal.y > 0.7 ? { ...from, cy: from.cy + hit.time * this.depth } : undefined;
  }

  isInside(place: Box): boolean {
    return this.areas.some((area) => containsPoint(area, centerOf(place)));
  }

  /** The nearest place on the ground: inside the level if there is one, and with room to walk if it is wanted. */
  nearest(to: Box, wantsRoom: boolean): Box | undefined {
    const distance = ({ cx, cy }: Box) => Math.hypot(cx - to.cx, cy - to.cy);
    const places = this.#overSolids(to).sort((a, b) => distance(a) - distance(b));
    const hasRoom = (place: Box) => !wantsRoom || [-1, 1].every((side) => this.#isLevelWith(place, side * place.width));
    let best: [number, Box] | undefined;
    for (const above of places) {
      const place = this.landing(above);
      if (!place) continue;
      const merit = 2 * Number(this.isInside(place)) + Number(hasRoom(place));
      if (merit === 3) return place;
      if (!best || merit > best[0]) best = [merit, place];
    }
    return best?.[1];
  }

  #isLevelWith(place: Box, x: number): boolean {
    const beside = this.landing({ ...place, cx: place.cx + x, cy: place.cy - place.height / 100 });
    return beside !== undefined && beside.cy - place.cy < place.height / 2;
  }

  /** The player just above each static solid, all along it. */
  #overSolids(shape: Box): Box[] {
    return this.world.handles().flatMap((handle) => {
      const { kind, sensor } = this.world.body(handle);
      if (kind !== "static" || sensor) return [];
      const { cx, cy, width, height } = bounds(this.world.figure(handle));
      const count = clamp(Math.ceil(width / shape.width), 1, MOST_TRIES);
      const spare = Math.max(width - shape.width, 0) / 2;
      const even = Array.from({ length: count }, (_, index) => cx + ((index + 0.5) / count - 0.5) * width);
      const above = cy - height / 2 - shape.height * 0.51;
      return [clamp(shape.cx, cx - spare, cx + spare), ...even].map((x) => ({ ...shape, cx: x, cy: above }));
    });
  }
}
