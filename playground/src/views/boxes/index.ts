import { pushApart } from "rectlide";
import { button, card, checkbox, choice, group, hint, notice, setText } from "../../controls";
import { format, formatPoint, t } from "../../preferences";
import { Stage } from "../../stage";
import type { Mount } from "../../view";
import { analyse } from "./analysis";
import { draw } from "./draw";
import { fields, labels } from "./fields";
import { changeForKey, gripAt } from "./input";
import { report } from "./report";
import {
  BOX,
  changed,
  CIRCLE,
  DEFAULTS,
  FIELDS,
  fromHash,
  type Key,
  POLYGON,
  refused,
  type State,
  toHash,
} from "./state";

/** It outlives the view, for a visitor who comes back by its tab. */
let state = DEFAULTS;

/** Says why a change was not made as it was asked for. */
function objections(change: Partial<State>): string {
  const objection = (key: Key) => {
    const [label, value] = [labels()[key], format(state[key])];
    const [low, high] = FIELDS[key].slice(1).map((limit) => format(limit));
    return Number.isNaN(change[key])
      ? t(
          `${label} needs a number such as 1.5, so it stays ${value}.`,
          `${label} necesita un número como 1,5, así que sigue en ${value}.`,
        )
      : t(
          `${label} goes from ${low} to ${high}, so it is ${value}.`,
          `${label} va de ${low} a ${high}, así que vale ${value}.`,
        );
  };
  return refused(change).map(objection).join("\n");
}

export const mount: Mount = (signal) => {
  let savedHash = location.hash;
  let saving: ReturnType<typeof setTimeout> | undefined;
  const stage = new Stage(t("Boxes A and B, and their projections", "Las cajas A y B y sus proyecciones"));
  const numbers = report();
  const { field, show: showFields } = fields(
    (key, value) => update({ [key]: value }, key),
    () => showFields(state),
  );
  const [limits, moves] = [notice("limits"), notice("moves")];
  const resolveButton = button(t("Resolve", "Resolver"), resolve, "primary");

  function show(): void {
    const analysis = analyse(state);
    draw(stage, analysis, Boolean(state.aabb));
    numbers.show(analysis);
    resolveButton.disabled = analysis.relation !== "overlapping" || !(state.massA || state.massB);
  }

  function update(change: Partial<State>, typing?: Key): void {
    state = changed(state, change);
    show();
    showFields(state, typing);
    setText(limits, objections(change));
    setText(moves, "");
    // Browsers refuse to change the URL on every move of a drag.
    clearTimeout(saving);
    saving = setTimeout(save, 100);
  }

  function save(): void {
    clearTimeout(saving);
    // Another hash means that the visitor has gone elsewhere.
    if (location.hash !== savedHash) return;
    history.replaceState(null, "", toHash(state));
    savedHash = location.hash;
  }

  function resolve(): void {
    const { found, digits } = analyse(state);
    if (!found) return;
    const { ax, ay, x, y, massA, massB } = state;
    // Only their ratio counts, and this way the inverse of a tiny mass cannot overflow.
    const lightest = Math.min(massA || Infinity, massB || Infinity);
    const inverse = (mass: number) => (mass ? lightest / mass : 0);
    const [a, b] = pushApart(found.contact, [inverse(massA), inverse(massB)]);
    update({ ax: ax + a.x, ay: ay + a.y, x: x + b.x, y: y + b.y });
    const moved = (name: string, x: number, y: number) =>
      `${name} ${t("moved", "se movió")} ${format(Math.hypot(x, y), digits)}: ${formatPoint({ x, y }, digits)}`;
    setText(moves, `${moved("A", state.ax - ax, state.ay - ay)}\n${moved("B", state.x - x, state.y - y)}`);
  }

  const { canvas } = stage;
  const reach = () => 20 / stage.scale;
  stage.interact((start) => {
    const grip = gripAt(state, start, reach());
    return grip && ((to) => update(grip.drag(to)));
  });
  canvas.onmousemove = (event) => (canvas.style.cursor = gripAt(state, stage.pointOf(event), reach())?.cursor ?? "");
  canvas.onkeydown = (event) => {
    const change = changeForKey(state, event);
    if (!change) return;
    event.preventDefault();
    update(change);
  };
  const sizes = new ResizeObserver(show);
  sizes.observe(canvas);
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    // A switch of language or theme mounts the view anew, from the URL.
    save();
  });
  const keys: Key[][] = [
    ["ax", "ay", "aWidth", "aHeight", "aAngle"],
    ["x", "y", "width", "height", "angle"],
    ["massA", "massB"],
  ];
  const rows = keys.map((row) => row.map(field));
  update(savedHash.includes("?") ? { ...DEFAULTS, ...fromHash(savedHash) } : {});

  const modes: [number, string][] = [
    [0, t("OBB: the shapes", "OBB: las formas")],
    [1, t("AABB: their bounds", "AABB: límites")],
  ];
  const kinds: [number, string][] = [
    [BOX, t("Box", "Caja")],
    [CIRCLE, t("Circle", "Círculo")],
    [POLYGON, t("Polygon", "Polígono")],
  ];
  const shapeChoice = (name: string, key: Key) =>
    choice(
      name,
      kinds.map(([kind, label]) => [kind, `${name}: ${label}`]),
      state[key],
      (kind) => update({ [key]: kind }),
    );
  return {
    intro: t(
      "Two convex shapes are apart exactly when their shadows have a gap on some axis. ★ marks that axis, or else the one of least penetration.",
      "Dos formas convexas están separadas justo cuando sus sombras dejan un hueco en algún eje. ★ marca ese eje o, si no lo hay, el de menor penetración.",
    ),
    scene: [
      card(
        numbers.headline,
        canvas,
        hint(
          t(
            "Drag B to move it, ○ to turn it and □ to resize it. Keys: arrows move, Q and E turn, Shift + arrows resize.",
            "Arrastra B para moverla, ○ para girarla y □ para cambiar su tamaño. Teclas: flechas, Q y E, Mayús + flechas.",
          ),
        ),
      ),
    ],
    panel: [
      card(
        shapeChoice("A", "aShape"),
        shapeChoice("B", "shape"),
        choice(labels().aabb, modes, state.aabb ? 1 : 0, (aabb) => update({ aabb })),
        group(
          "row spread",
          checkbox(labels().touch, Boolean(state.touch), (on) => update({ touch: Number(on) })),
          checkbox(labels().snap, Boolean(state.snap), (on) => update({ snap: Number(on) })),
        ),
      ),
      numbers.element,
      card(
        ...rows.map((row) => group("fields", ...row)),
        limits,
        group(
          "row",
          resolveButton,
          button(t("Reset", "Restablecer"), () =>
            update({
              ...DEFAULTS,
              aShape: state.aShape,
              shape: state.shape,
              aabb: state.aabb,
              touch: state.touch,
              snap: state.snap,
            }),
          ),
          hint(t("Mass 0 is immovable.", "Masa 0: inmóvil.")),
        ),
        moves,
      ),
    ],
  };
};
