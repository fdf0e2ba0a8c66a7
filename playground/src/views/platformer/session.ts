/** What is being played. It outlives the view, which is built anew for each tab, theme and language. */

import type { SurveyedLevel } from "rectlide/level";
import type { Game } from "./game";
import type { Solidity } from "./guess";
import { builtInGame, type Choice, Levels, type Opened } from "./levels";

export class Session {
  readonly levels = new Levels();
  /** The last game that could be started. */
  game = builtInGame();
  zoom = 1;
  /** The chosen file, or "" for the built-in level. */
  path = "";
  /** The levels in that file. */
  areas: SurveyedLevel[] = [];
  choice: Choice = {};
  opened: Opened = {};

  /** Takes more files, and says whether there is a level that they could be for. */
  add(files: Map<string, ArrayBuffer>): boolean {
    const added = this.levels.add(files);
    if (added.length && !added.includes(this.path)) this.chooseFile(added[0] as string);
    else if (this.path) this.#openFile();
    return this.path !== "";
  }

  chooseFile(path: string): void {
    [this.path, this.choice, this.zoom] = [path, {}, 1];
    this.#openFile();
  }

  chooseLevel(level: string | undefined): void {
    this.choice.level = level;
    this.restart();
  }

  chooseSolids(solidity: Solidity): void {
    this.choice.solidity = solidity;
    this.restart();
  }

  restart(): void {
    this.opened = this.path ? this.levels.open(this.path, this.choice) : { game: builtInGame() };
    if (this.opened.game) this.#play(this.opened.game);
  }

  #openFile(): void {
    this.restart();
    if (this.choice.level !== undefined) return;
    const { survey, error } = this.opened;
    this.areas = survey?.levels ?? [];
    // The levels of several worlds cannot be laid together.
    if (error && !survey?.missing.length && this.areas.length > 1) this.chooseLevel(this.areas[0]?.id);
  }

  #play(game: Game): void {
    this.game.world.free();
    this.game = game;
  }
}
