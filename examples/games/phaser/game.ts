/** The rules, with no window. All that changes is in the world, so its bytes are enough to rewind. */

import { readScene } from "rectlide/level";
import { type Figure, type Handle, World } from "rectlide/world";

export const DT = 1 / 60;
/** Pixels and seconds, with y down. */
const [GRAVITY, RUN, JUMP] = [1800, 200, -620];
const REWIND_FRAMES = 600;

/** Those that are held, of left, right, down, jump and rewind. */
export type Keys = Set<string>;

/** The keys of each frame. A line of the text is a count of frames, and the keys that are held. */
export function readKeys(text: string): Keys[] {
  return text.split("\n").flatMap((line) => {
    const [count, ...names] = line.trim().split(" ");
    return Array<Keys>(Number(count)).fill(new Set(names));
  });
}

export class Game {
  #world = new World();
  /** Beside the world, since a coin that comes back has its old handle but not its data. */
  #roles = new Map<Handle, string>();
  #hero: Handle;
  #coins: number;
  #start: Uint8Array;
  #history: Uint8Array[] = [];

  constructor(levelText: string) {
    const { bodies, ids } = readScene("level.csv", levelText);
    bodies.forEach((body, index) => this.#roles.set(this.#world.insert(body), ids[index].split("/")[0]));
    [this.#hero] = this.#all("hero");
    this.#coins = this.#all("coin").length;
    this.#start = this.#world.toBytes();
  }

  #all(role: string, among: Handle[] = this.#world.handles()): Handle[] {
    return among.filter((body) => this.#roles.get(body) === role);
  }

  #isWon(): boolean {
    return this.#all("exit", this.#world.contactsOf(this.#hero)).length > 0;
  }

  frame(keys: Keys): void {
    const [world, hero] = [this.#world, this.#hero];
    if (keys.has("rewind")) {
      const saved = this.#history.pop();
      if (saved) world.restore(saved);
      return;
    }
    if (this.#isWon()) return;
    if (this.#history.push(world.toBytes()) > REWIND_FRAMES) this.#history.shift();

    const x = RUN * (Number(keys.has("right")) - Number(keys.has("left")));
    const y = keys.has("jump") && world.lastMove(hero)?.ground ? JUMP : world.body(hero).velocity.y;
    world.edit(hero, { velocity: { x, y } });
    const character = { grip: true, snapDistance: 6, pushMass: 1, dropThrough: keys.has("down") };
    world.step(DT, { gravity: { x: 0, y: GRAVITY }, character });

    for (const { a, b } of world.events().filter((event) => event.kind === "begin")) {
      // `a` is the one that comes first in the level.
      const pair = `${this.#roles.get(a)} ${this.#roles.get(b)}`;
      if (pair === "coin hero") world.remove(a);
      if (pair === "ferry buffer") world.edit(a, { velocity: { x: -world.body(a).velocity.x, y: 0 } });
      if (pair === "spikes hero") return world.restore(this.#start);
    }
  }

  /** Each body's role and shape. */
  bodies(): [string, Figure][] {
    return this.#world.handles().map((body) => [this.#roles.get(body) ?? "", this.#world.figure(body)]);
  }

  status(): string {
    const taken = this.#coins - this.#all("coin").length;
    return `${this.#isWon() ? "won" : "playing"} with ${taken} of ${this.#coins} coins`;
  }

  result(): string {
    return `${this.status()}, checksum ${this.#world.checksum()}`;
  }
}
