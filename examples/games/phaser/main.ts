/** With `?replay` in its address, it plays keys.txt and logs the result. */

import Phaser from "phaser";
import { init as initLevel } from "rectlide/level";
import { init as initWorld } from "rectlide/world";
import recorded from "../keys.txt?raw";
import level from "../level.csv?raw";
import { DT, Game, type Keys, readKeys } from "./game";

const COLORS: Record<string, number> = {
  ground: 0x56705c,
  plank: 0xb0895e,
  crate: 0xc97b3c,
  ferry: 0x68a0d6,
  spikes: 0xe25454,
  coin: 0xf5cd42,
  exit: 0x5cc982,
  hero: 0xf0f0f0,
};
const KEYS = { left: "LEFT", right: "RIGHT", down: "DOWN", jump: "SPACE", rewind: "R" };
const HELP = "arrows: run, drop    space: jump    R: rewind";

class Platformer extends Phaser.Scene {
  #game = new Game(level);
  #script = location.search === "?replay" ? readKeys(recorded) : undefined;
  #lag = 0;
  #keys!: Record<string, Phaser.Input.Keyboard.Key>;
  #pen!: Phaser.GameObjects.Graphics;
  #status!: Phaser.GameObjects.Text;

  create(): void {
    this.#keys = this.input.keyboard?.addKeys(KEYS) as Record<string, Phaser.Input.Keyboard.Key>;
    this.#pen = this.add.graphics();
    this.#status = this.add.text(12, 10, "");
    this.add.text(510, 10, HELP);
  }

  #held(): Keys {
    return new Set(Object.keys(KEYS).filter((name) => this.#keys[name].isDown));
  }

  update(): void {
    // Phaser's smoothed delta would slow the game down with the frame rate.
    this.#lag = Math.min(this.#lag + this.game.loop.rawDelta / 1000, 0.25);
    for (; this.#lag >= DT; this.#lag -= DT) {
      const keys = this.#script ? this.#script.shift() : this.#held();
      if (!keys) {
        console.info(this.#game.result());
        this.scene.pause();
        break;
      }
      this.#game.frame(keys);
    }
    this.#draw();
  }

  #draw(): void {
    this.#pen.clear();
    for (const [role, { vertices, radius }] of this.#game.bodies()) {
      if (!(role in COLORS)) continue;
      const points = vertices.map((it) => new Phaser.Math.Vector2(it));
      this.#pen.fillStyle(COLORS[role]).lineStyle(2, COLORS[role]);
      if (radius > 0) this.#pen.fillCircle(points[0].x, points[0].y, radius);
      else if (points.length === 2) this.#pen.strokePoints(points);
      else this.#pen.fillPoints(points, true);
    }
    this.#status.setText(this.#game.status());
  }
}

await Promise.all([initLevel(), initWorld()]);
new Phaser.Game({ width: 960, height: 540, backgroundColor: 0x181c26, scene: Platformer, banner: false });
