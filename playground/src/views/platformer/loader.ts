/** The card that takes the visitor's own levels, and lets them choose one and what in it is solid. */

import { button, card, checkbox, group, h, heading, hint, notice, setText } from "../../controls";
import { format, t } from "../../preferences";
import { chosenFiles, contentsOf, droppedFiles, type Given, nameOf } from "./files";
import { isLabel } from "./guess";
import type { Session } from "./session";

/** The reader's options, for which the page has controls or no use. */
const OPTION = /options\.(solid|sensor|level|project|onlyShapes|max[A-Z])/;

/** The reader speaks English. Its advice to programmers is left out. */
function reason({ message }: Error): string {
  const clauses = message.split("; ").filter((clause) => !OPTION.test(clause));
  return clauses.length ? `${t("", "(en inglés) ")}${clauses.join("; ")}` : "";
}

function outcome({ path, opened: { game, level, error, survey } }: Session): string[] {
  if (!path) return [];
  const name = nameOf(path);
  const missing = survey?.missing.join(", ");
  const lacks = missing
    ? [t(`Missing: ${missing}. Drop them here too.`, `Faltan: ${missing}. Suéltalos aquí también.`)]
    : [];
  if (game && level) {
    const count = new Set(level.ids).size;
    return [`${name}: ${format(count)} ${count === 1 ? t("shape", "forma") : t("shapes", "formas")}`, ...lacks];
  }
  if (missing) return [t(`${name} needs more files.`, `${name} necesita más archivos.`), ...lacks];
  if (error) return [t(`${name} cannot be read.`, `No se puede leer ${name}.`), reason(error)];
  return [t(`${name} has no ground yet. Tick what is solid.`, `${name} aún no tiene suelo. Marca qué es sólido.`)];
}

function noLevel({ levels }: Session): string[] {
  const first = t(
    "There is no Tiled map or LDtk project among these files. They are kept for the one that you drop next.",
    "No hay ningún mapa de Tiled ni proyecto de LDtk entre estos archivos. Se guardan para el que sueltes después.",
  );
  return [first, ...levels.refusals.slice(0, 3).map(reason)];
}

const folded = (title: string, items: Node[]) =>
  items.length ? [h("details", {}, h("summary", {}, `${title} (${items.length})`), ...items)] : [];

function ruleBoxes(session: Session, changed: () => void): Node[] {
  const { survey, solidity } = session.opened;
  if (!survey?.rules.length) return [];
  const solid = new Set(solidity?.solid);
  let onlyShapes = solidity?.onlyShapes ?? false;
  const apply = () => {
    session.chooseSolids({ solid: [...solid], onlyShapes });
    changed();
  };
  const box = (rule: string) =>
    checkbox(rule, solid.has(rule), (on) => {
      solid[on ? "add" : "delete"](rule);
      apply();
    });
  const isShown = (rule: string) => isLabel(rule) || solid.has(rule);
  const shapesBox = checkbox(
    t("Only tiles with a collision shape", "Solo patrones con forma de colisión"),
    onlyShapes,
    (on) => {
      onlyShapes = on;
      apply();
    },
  );
  return [
    heading(t("What is solid", "Qué es sólido")),
    ...survey.rules.filter(isShown).map(box),
    ...folded(t("By property", "Por propiedad"), survey.rules.filter((rule) => !isShown(rule)).map(box)),
    ...(/\.ldtkl?$/i.test(session.path) ? [] : [shapesBox]),
  ];
}

function menu(label: string, change: (value: string) => void) {
  const select = h("select", { ariaLabel: label, onchange: () => change(select.value) });
  const element = h("label", { className: "stack" }, label, select);
  const show = (options: [value: string, text: string][], chosen: string) => {
    select.replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  };
  return { element, show };
}

export function loader(session: Session, signal: AbortSignal): HTMLElement {
  const [message, notes, rules] = [notice("level-message"), group("notes"), group("rules")];
  const files = menu(t("Map", "Mapa"), (path) => {
    session.chooseFile(path);
    show();
  });
  const areas = menu(t("Level", "Nivel"), (id) => {
    session.chooseLevel(id || undefined);
    show();
  });

  function showOutcome(): void {
    setText(message, outcome(session).join("\n"));
    const warnings = session.opened.level?.warnings.filter((warning) => !OPTION.test(warning)) ?? [];
    notes.replaceChildren(...folded(t("Warnings", "Avisos, en inglés"), warnings.map(hint)));
  }

  function show(): void {
    const paths = session.levels.paths.map((path): [string, string] => [path, path]);
    files.show([["", t("The built-in level", "El nivel incluido")], ...paths], session.path);
    const names = session.areas.map(({ id, name }): [string, string] => [id, name]);
    areas.show([["", t("All together", "Todos juntos")], ...names], session.choice.level ?? "");
    files.element.hidden = !paths.length;
    areas.element.hidden = names.length < 2;
    rules.replaceChildren(...ruleBoxes(session, showOutcome));
    showOutcome();
  }

  async function take(given: Given[] | Promise<Given[]>): Promise<void> {
    setText(message, t("Reading…", "Leyendo…"));
    try {
      const hasLevel = session.add(await contentsOf(await given));
      show();
      if (!hasLevel) setText(message, noLevel(session).join("\n"));
    } catch (error) {
      setText(
        message,
        `${t("The files cannot be read.", "No se pueden leer los archivos.")}\n${(error as Error).message}`,
      );
    }
  }

  function picker(label: string, webkitdirectory: boolean): Node[] {
    const input = h("input", { type: "file", multiple: true, hidden: true, webkitdirectory });
    input.onchange = () => {
      void take(chosenFiles(input.files ?? []));
      input.value = "";
    };
    return [button(label, () => input.click()), input];
  }

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void take(droppedFiles(event.dataTransfer));
  }

  // Wherever a drop was missed, the browser would leave the page for the file.
  for (const type of ["dragenter", "dragover", "drop"] as const) addEventListener(type, onDrag, { signal });
  show();
  return card(
    heading(t("Your own level", "Tu propio nivel")),
    hint(
      t(
        "Drop the folder of a Tiled map or an LDtk project on this page, or its files. Nothing leaves your browser.",
        "Suelta en esta página la carpeta de un mapa de Tiled o un proyecto de LDtk, o sus archivos. Nada sale de tu navegador.",
      ),
    ),
    group(
      "row",
      ...picker(t("Choose files", "Elegir archivos"), false),
      ...picker(t("Choose a folder", "Elegir carpeta"), true),
    ),
    files.element,
    areas.element,
    message,
    notes,
    rules,
  );
}
