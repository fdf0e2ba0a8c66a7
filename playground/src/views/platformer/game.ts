/** The rules of the game. Lengths are pixels, with y down. */

import { bounds, type Box, type Vec2 } from "rectlide";
import { type Handle, type Move, World } from "rectlide/world";
import type { Scene } from "rectlide/level";
import { boxBetween, centerOf } from "../../view";

export const DT = 1 / 120;
const [RUN, JUMP, GRAVITY, TOP_FALL] = [130, 330, 900, 600];
const [KICK, BOUNCE, FRICTION] = [220, 0.7, 0.05];

/** Platforms turn back after this many ticks. */
const PATROL = 4 / DT;

export type Action = "left" | "right" | "jump" | "drop";

function extentOf(shapes: Box[]): Box {
  const [low, high] = [
    { x: Infinity, y: Infinity },
    { x: -Infinity, y: -Infinity },
  ];
  for (const { cx, cy, width, height } of shapes.map(bounds)) {
    [low.x, low.y] = [Math.min(low.x, cx - width / 2), Math.min(low.y, cy - height / 2)];
    [high.x, high.y] = [Math.max(high.x, cx + width / 2), Math.max(high.y, cy + height / 2)];
  }
  return boxBetween(low, high);
}

export class Game {
  readonly world = new World<string>();
  readonly extent: Box;
  readonly player: Handle;
  readonly coins = new Set<Handle>();
  readonly coinsAtStart: number;
  last: Move;
  #platforms: Handle[] = [];
  #start: Vec2;
  #fall = 0;
  #ticks = 0;

  constructor({ ids, bodies }: Scene) {
    const character = bodies.find(({ kind }) => kind === "character");
    bodies.forEach((body, index) => {
      if (body === character) return;
      const id = ids[index] as string;
      const handle = this.world.insert({ ...body, sensor: body.sensor || id.startsWith("coin#") }, id);
      if (body.kind === "dynamic") this.world.edit(handle, { restitution: BOUNCE, friction: FRICTION });
      if (id.startsWith("coin#")) this.coins.add(handle);
      if (body.kind === "kinematic") this.#platforms.push(handle);
    });
    this.coinsAtStart = this.coins.size;
    this.extent = extentOf(bodies.map(({ shape }) => shape));
    const shape = character?.shape ?? { ...this.extent, width: 12, height: 20 };
    this.player = this.world.insert({ shape, outline: character?.outline, kind: "character" }, "player");
    this.world.optimize();
    this.#start = centerOf(shape);
    this.last = this.placePlayer(this.#start);
  }

  /** Puts the player at the nearest free place, which is also where it comes back after a fall. */
  placePlayer(at = this.#start): Move {
    const { shape } = this.world.body(this.player);
    this.world.setShape(this.player, { ...shape, cx: at.x, cy: at.y });
    [this.#start, this.#fall] = [at, 0];
    this.last = this.world.moveAndSlide(this.player, { x: 0, y: 0 }, { up: { x: 0, y: -1 } });
    return this.last;
  }

  tick(held: ReadonlySet<Action>): void {
    const { world } = this;
    if (this.last.ground) this.#fall = held.has("jump") ? -JUMP : 0;
    else if (this.last.ceiling) this.#fall = Math.max(this.#fall, 0);
    this.#fall = Math.min(this.#fall + GRAVITY * DT, TOP_FALL);
    const run = (Number(held.has("right")) - Number(held.has("left"))) * RUN;
    this.last = world.moveAndSlide(
      this.player,
      { x: run * DT, y: this.#fall * DT },
      {
        up: { x: 0, y: -1 },
        grip: true,
        stepHeight: 7,
        snapDistance: this.#fall > 0 ? 4 : 0,
        dropThrough: held.has("drop"),
        dt: DT,
      },
    );

    for (const { body, normal } of this.last.contacts) {
      if (world.body(body).kind === "dynamic" && Math.abs(normal.x) > 0.5)
        world.edit(body, { velocity: { x: Math.sign(normal.x) * KICK, y: -KICK } });
    }

    // The player has made its move of this step, so the step moves only the others.
    world.step(DT, { gravity: { x: 0, y: GRAVITY } });
    for (const platform of ++this.#ticks % PATROL === 0 ? this.#platforms : []) {
      const { velocity } = world.body(platform);
      world.edit(platform, { velocity: { x: -velocity.x, y: -velocity.y } });
    }
    for (const body of world.inRegion(this.last.shape)) {
      if (this.coins.delete(body)) world.remove(body);
    }
    if (this.last.crush || this.last.position.y > this.extent.cy + this.extent.height / 2 + 200) this.placePlayer();
  }
}
