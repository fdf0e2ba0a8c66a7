/** Reads the visitor's own level, and lets them choose what in it is solid. */

import { readScene, type Scene } from "rectlide/level";
import { card, checkbox, group, h, heading, hint, notice, setText } from "../../controls";
import { t } from "../../preferences";

const LIKELY_SOLID = /solid|colli|ground|wall|platform|terrain/i;

/** The endings of files that can be the level itself, likeliest first. */
const LEVELS = [".ldtk", ".world", ".tmx", ".tmj", ".ldtkl", ".json"];

export function loader(dropZone: HTMLElement, play: (scene: Scene) => void): HTMLElement {
  const [message, rules] = [notice("level-message"), group("rules")];

  async function load(chosen: File[]): Promise<void> {
    rules.replaceChildren();
    const files = new Map(
      await Promise.all(chosen.map(async (file) => [file.name, await file.arrayBuffer()] as const)),
    );
    const [main] = LEVELS.flatMap((ending) => [...files].filter(([name]) => name.toLowerCase().endsWith(ending)));
    if (!main) return setText(message, `${t("No file ends in", "Ningún archivo termina en")} ${LEVELS.join(", ")}.`);

    const project = [...files.keys()].find((name) => name.endsWith(".tiled-project")) ?? "";

    /** Gives the error, if there is one. Dropped files have no folders, so only names count. */
    const read = (solid: string[]): string => {
      try {
        const scene = readScene(...main, {
          solid,
          outlines: true,
          project,
          files: (path) => files.get(path.split("/").at(-1) ?? path),
        });
        if (!scene.bodies.length) throw new Error(`${main[0]}: ${t("it has no boxes", "no tiene cajas")}`);
        play(scene);
        setText(message, [`${main[0]}: ${scene.bodies.length} ${t("boxes", "cajas")}`, ...scene.warnings].join("\n"));
        return "";
      } catch (error) {
        setText(message, (error as Error).message);
        return (error as Error).message;
      }
    };

    // Without a rule, the error lists the rules that this level offers.
    const offer = read([]).split(" with any of ")[1] ?? "";
    const offered = Array.from(offer.matchAll(/"([^"]+)"/g), ([, rule]) => rule as string);
    if (!offered.length) return;
    const likely = offered.filter((rule) => LIKELY_SOLID.test(rule));
    const solid = new Set(likely.length ? likely : offered.slice(0, 1));
    const toggle = (rule: string) => (on: boolean) => {
      solid[on ? "add" : "delete"](rule);
      read([...solid]);
    };
    rules.append(
      heading(t("What is solid", "Qué es sólido")),
      ...offered.map((rule) => checkbox(rule, solid.has(rule), toggle(rule))),
    );
    read([...solid]);
  }

  const take = (files: FileList | null | undefined) => {
    if (files?.length) load([...files]).catch((error: unknown) => setText(message, `${error}`));
  };
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.onchange = () => {
    take(input.files);
    input.value = "";
  };
  dropZone.ondragover = (event) => event.preventDefault();
  dropZone.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  };
  return card(
    heading(t("Your own level", "Tu propio nivel")),
    hint(
      t(
        "Drop a Tiled map or an LDtk project on the game, with its tileset, template and level files. Nothing leaves your browser.",
        "Suelta sobre el juego un mapa de Tiled o un proyecto de LDtk, con sus archivos de patrones, plantillas y niveles. Nada sale de tu navegador.",
      ),
    ),
    h("button", { onclick: () => input.click() }, t("Choose files", "Elegir archivos")),
    input,
    message,
    rules,
  );
}
