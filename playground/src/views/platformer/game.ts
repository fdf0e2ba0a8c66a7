/** The rules of the game. Lengths are pixels, with y down. */

import { bounds, type Box, type Vec2 } from "rectlide";
import type { SurveyedLevel, Info, Level } from "rectlide/level";
import { type Handle, type Move, World } from "rectlide/world";
import { boxBetween } from "../../view";
import { Footing } from "./footing";
import { isCoin, isLadder, isNamed, spawnOf } from "./guess";

export const DT = 1 / 120;

// In blocks and seconds.
const [RUN, CLIMB, JUMP, GRAVITY, TOP_FALL, KICK] = [8, 8, 20.6, 56, 37.5, 14];
const [PLAYER_WIDTH, PLAYER_HEIGHT, STEP, SNAP, ABYSS] = [0.625, 0.875, 0.45, 0.25, 12];

const [BOUNCE, FRICTION] = [0.7, 0.05];
const UP = { x: 0, y: -1 };

/** Platforms turn back after this many ticks. */
const PATROL = 4 / DT;

export type Action = "left" | "right" | "jump" | "drop";

export interface Piece {
  id: string;
  role?: "coin" | "ladder";
}

export function extentOf(shapes: Box[]): Box {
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
  readonly world = new World<Piece>();
  readonly player: Handle;
  readonly coins = new Set<Handle>();
  readonly coinsAtStart: number;
  /** All of the level. */
  readonly extent: Box;
  /** The side of a tile, or more if the level's own hero is much larger. Everything is to its scale. */
  readonly block: number;
  last: Move;
  #footing: Footing;
  #platforms: Handle[] = [];
  /** Where the player comes back after a fall. */
  #start: Box;
  #ticks = 0;

  /** None if there is nothing to stand on. */
  static on(level: Level, areas: SurveyedLevel[]): Game | undefined {
    if (!level.bodies.length) return undefined;
    const game = new Game(level, areas);
    if (game.last.ground) return game;
    game.world.free();
    return undefined;
  }

  private constructor(level: Level, areas: SurveyedLevel[]) {
    const { bodies, ids, info } = level;
    const character = bodies.find(({ kind }) => kind === "character");
    bodies.forEach((body, index) => body !== character && this.#add(body, ids[index] as string, info[index] as Info));
    this.coinsAtStart = this.coins.size;

    const spawn = character ? { shape: character.shape, isPortrait: true } : spawnOf(level);
    const tile = areas.reduce((most, { tileSize }) => Math.max(most, tileSize?.y ?? 0), 0) || 16;
    this.block = Math.max(tile, spawn?.isPortrait ? spawn.shape.height / 1.5 : 0);
    const built = extentOf(bodies.map(({ shape }) => shape));
    const inside = areas.map((area) => area.bounds ?? { ...built, height: built.height + 2 * this.block });
    this.extent = extentOf([built, ...inside]);

    const { cx, cy } = spawn?.shape ?? built;
    const shape = character?.shape ?? { cx, cy, width: PLAYER_WIDTH * this.block, height: PLAYER_HEIGHT * this.block };
    this.player = this.world.insert({ shape, outline: character?.outline, kind: "character" }, { id: "player" });
    this.world.optimize();
    this.#footing = new Footing(this.world, this.player, inside, this.extent.height + ABYSS * this.block);
    this.#start = (spawn && this.#footing.landing(shape)) ?? this.#footing.nearest(shape, !spawn) ?? shape;
    this.last = this.#backToStart();
  }

  #add(body: Level["bodies"][number], id: string, info: Info): void {
    const role = isNamed(isCoin, info) ? "coin" : body.sensor && isNamed(isLadder, info) ? "ladder" : undefined;
    const sensor = body.sensor || role === "coin";
    const loose = body.kind === "dynamic" && { restitution: BOUNCE, friction: FRICTION, gravityScale: sensor ? 0 : 1 };
    const handle = this.world.insert({ ...body, ...loose, sensor }, { id, role });
    if (role === "coin") this.coins.add(handle);
    if (body.kind === "kinematic") this.#platforms.push(handle);
  }

  #backToStart(): Move {
    this.world.edit(this.player, { shape: this.#start, velocity: { x: 0, y: 0 } });
    return this.world.moveAndSlide(this.player, { x: 0, y: SNAP * this.block }, { up: UP, grip: true });
  }

  /** Puts the player there if that is a free place above the level's ground, and otherwise on the nearest ground. */
  placePlayer({ x, y }: Vec2): void {
    const wanted = { ...this.#start, cx: x, cy: y };
    const below = this.#footing.landing(wanted);
    const isGood = below && this.#footing.isInside(wanted) && this.#footing.isInside(below);
    this.#start = isGood ? wanted : (this.#footing.nearest(wanted, false) ?? this.#start);
    this.last = this.#backToStart();
  }

  /** In blocks a second. */
  #velocity(held: ReadonlySet<Action>, isOnLadder: boolean): Vec2 {
    const way = (less: Action, more: Action) => Number(held.has(more)) - Number(held.has(less));
    const x = way("left", "right") * RUN;
    if (isOnLadder) return { x, y: way("jump", "drop") * CLIMB };
    if (this.last.ground && held.has("jump")) return { x, y: -JUMP };
    const fall = this.world.body(this.player).velocity.y / this.block;
    return { x, y: this.last.ground ? 0 : Math.min(fall, TOP_FALL) };
  }

  tick(held: ReadonlySet<Action>): void {
    const { world, player, block } = this;
    const met = world.inRegion(this.last.shape);
    const isOnLadder = met.some((body) => world.data(body).role === "ladder");
    for (const body of met) if (this.coins.delete(body)) world.remove(body);

    const { x, y } = this.#velocity(held, isOnLadder);
    world.edit(player, { velocity: { x: x * block, y: y * block }, gravityScale: isOnLadder ? 0 : 1 });
    world.step(DT, {
      gravity: { x: 0, y: GRAVITY * block },
      character: {
        grip: true,
        stepHeight: STEP * block,
        snapDistance: y < 0 ? 0 : SNAP * block,
        dropThrough: held.has("drop"),
      },
    });
    this.last = world.lastMove(player) as Move;

    for (const { body, normal } of this.last.contacts) {
      const { kind, sensor } = world.body(body);
      if (kind === "dynamic" && !sensor && Math.abs(normal.x) > 0.5)
        world.edit(body, { velocity: { x: Math.sign(normal.x) * KICK * block, y: -KICK * block } });
    }
    if (++this.#ticks % PATROL === 0) this.#turnPlatforms();
    const hasFallen = this.last.position.y > this.extent.cy + this.extent.height / 2 + ABYSS * block;
    if (this.last.crush || hasFallen) this.last = this.#backToStart();
  }

  #turnPlatforms(): void {
    // A coin can move too, until it is collected.
    for (const platform of this.#platforms.filter((handle) => this.world.has(handle))) {
      const { velocity } = this.world.body(platform);
      this.world.edit(platform, { velocity: { x: -velocity.x, y: -velocity.y } });
    }
  }
}
