/** The visitor's levels, what they have chosen of them, and the game that comes of it. */

import { type Level, readLevel, type Survey, surveyLevel } from "rectlide/level";
import { finder, nameOf } from "./files";
import { Game } from "./game";
import { guesses, sensorRules, type Solidity } from "./guess";
import builtIn from "./level.tmx?raw";

/** The endings of files that can be a level, likeliest first. The last two are used for much else. */
const ENDINGS = ["ldtk", "world", "tmx", "tmj", "ldtkl", "json", "xml"];

const endingOf = (path: string) => path.slice(path.lastIndexOf(".") + 1).toLowerCase();
const rank = (path: string) => ENDINGS.indexOf(endingOf(path)) * 100 + path.split("/").length;

export function builtInGame(): Game {
  const level = readLevel("level.tmx", builtIn, { solid: ["layer=Solid"] });
  return Game.on(level, surveyLevel("level.tmx", builtIn).levels) as Game;
}

export interface Choice {
  /** The id of one level in the file, or none for all. */
  level?: string;
  /** Guessed until the visitor says. */
  solidity?: Solidity;
}

/** What came of opening a file. */
export interface Opened {
  game?: Game;
  error?: Error;
  survey?: Survey;
  solidity?: Solidity;
  level?: Level;
}

export class Levels {
  /** The paths of the files that are levels. */
  paths: string[] = [];
  /** Why the other files that looked like levels are none. */
  refusals: Error[] = [];
  /** What the last file to be opened lacked. */
  #missing: string[] = [];
  #files = new Map<string, ArrayBuffer>();

  /** Takes more files, and gives the paths of the levels among them. */
  add(files: Map<string, ArrayBuffer>): string[] {
    this.refusals = [];
    const lacked = new Set(this.#missing.map((path) => nameOf(path).toLowerCase()));
    const isLacked = (path: string) => lacked.has(nameOf(path).toLowerCase());
    const candidates = [...files].filter(([path]) => ENDINGS.includes(endingOf(path)) && !isLacked(path));
    const hasProject = candidates.some(([path]) => endingOf(path) === "ldtk");
    const added = candidates
      .filter(([path, contents]) => (endingOf(path) === "ldtkl" ? !hasProject : this.#isLevel(path, contents)))
      .map(([path]) => path)
      .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
    // Another game's levels must not find the tilesets of the last one.
    const isAnotherGame = this.paths.length && added.length && !added.some((path) => this.paths.includes(path));
    if (isAnotherGame && ![...files.keys()].some(isLacked)) [this.paths, this.#files] = [[], new Map()];
    this.#files = new Map([...this.#files, ...files]);
    this.paths = [...new Set([...this.paths, ...added])];
    return added;
  }

  #isLevel(path: string, contents: ArrayBuffer): boolean {
    if (!["json", "xml"].includes(endingOf(path))) return true;
    try {
      return surveyLevel(path, contents).levels.length > 0;
    } catch (error) {
      this.refusals.push(error as Error);
      return false;
    }
  }

  /** The Tiled project in the nearest folder around a level. */
  #projectOf(path: string): string {
    const isAround = (other: string) => path.startsWith(other.slice(0, other.lastIndexOf("/") + 1));
    const projects = [...this.#files.keys()].filter((other) => endingOf(other) === "tiled-project" && isAround(other));
    return projects.sort((a, b) => b.lastIndexOf("/") - a.lastIndexOf("/"))[0] ?? "";
  }

  open(path: string, { level, solidity }: Choice): Opened {
    const contents = this.#files.get(path) as ArrayBuffer;
    const options = { level, project: this.#projectOf(path), files: finder(this.#files) };
    const opened: Opened = {};
    this.#missing = [];
    try {
      const { rules, levels, missing } = (opened.survey = surveyLevel(path, contents, options));
      this.#missing = missing;
      const read = (choice: Solidity) => {
        const sensor = sensorRules(rules).filter((rule) => !choice.solid.includes(rule));
        return readLevel(path, contents, { ...options, ...choice, sensor });
      };
      // What was ticked for one level of a project may not occur in the next.
      const ticked = solidity && { ...solidity, solid: solidity.solid.filter((rule) => rules.includes(rule)) };
      for (const choice of ticked ? [ticked] : guesses(rules, read)) {
        opened.solidity = choice;
        if (!choice.solid.length) continue;
        opened.level = read(choice);
        opened.game = Game.on(opened.level, levels);
        if (opened.game) break;
      }
    } catch (error) {
      opened.error = error as Error;
    }
    return opened;
  }
}
