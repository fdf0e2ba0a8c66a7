import { pushApart } from "rectlide";
import { button, card, checkbox, choice, group, h, hint } from "../../controls";
import { t } from "../../preferences";
import { Stage } from "../../stage";
import type { Mount } from "../../view";
import { analyse } from "./analysis";
import { draw } from "./draw";
import { changeForKey, gripAt } from "./input";
import { report } from "./report";
import { BOX, changed, CIRCLE, FIELDS, fromHash, type Key, POLYGON, type State, toHash } from "./state";

export const mount: Mount = (signal) => {
  let savedHash = location.hash;
  let state = fromHash(savedHash);
  let saving: ReturnType<typeof setTimeout> | undefined;
  const stage = new Stage(t("Boxes A and B, and their projections", "Las cajas A y B y sus proyecciones"));
  const numbers = report();
  const inputs = new Map<Key, HTMLInputElement>();
  const resolveButton = button(t("Resolve", "Resolver"), resolve, "primary");

  function show(): void {
    const analysis = analyse(state);
    draw(stage, analysis, Boolean(state.aabb));
    numbers.show(analysis);
    resolveButton.disabled = analysis.relation !== "overlapping" || !(state.massA || state.massB);
    for (const [key, input] of inputs) {
      if (input !== document.activeElement) input.value = `${Number(state[key].toFixed(3))}`;
    }
  }

  function update(change: Partial<State>): void {
    state = changed(state, change);
    show();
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
    const { found } = analyse(state);
    if (!found) return;
    const inverse = (mass: number) => (mass ? 1 / Math.max(mass, 1e-9) : 0);
    const [a, b] = pushApart(found.contact, [inverse(state.massA), inverse(state.massB)]);
    update({ ax: state.ax + a.x, ay: state.ay + a.y, x: state.x + b.x, y: state.y + b.y });
  }

  function field(key: Key, label: string): HTMLElement {
    const [, min, max] = FIELDS[key];
    const input = h("input", { type: "number", step: "any", min: `${min}`, max: `${max}` });
    input.oninput = () => update({ [key]: input.valueAsNumber });
    input.onblur = show;
    inputs.set(key, input);
    return h("label", { className: "stack" }, label, input);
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
        choice(t("Mode", "Modo"), modes, state.aabb ? 1 : 0, (aabb) => update({ aabb })),
        group(
          "row spread",
          checkbox(t("Touching collides", "Tocarse es chocar"), Boolean(state.touch), (on) =>
            update({ touch: Number(on) }),
          ),
          checkbox(t("Snap", "Ajustar"), Boolean(state.snap), (on) => update({ snap: Number(on) })),
        ),
      ),
      numbers.element,
      card(
        group(
          "fields",
          field("x", "B x"),
          field("y", "B y"),
          field("width", t("Width", "Ancho")),
          field("height", t("Height", "Alto")),
          field("angle", t("Angle °", "Ángulo °")),
        ),
        group(
          "fields",
          field("aAngle", t("Angle of A °", "Ángulo de A °")),
          field("massA", t("Mass of A", "Masa de A")),
          field("massB", t("Mass of B", "Masa de B")),
        ),
        group(
          "row",
          resolveButton,
          button(t("Reset", "Restablecer"), () =>
            update({
              ...fromHash(""),
              aShape: state.aShape,
              shape: state.shape,
              aabb: state.aabb,
              touch: state.touch,
              snap: state.snap,
            }),
          ),
          hint(t("Mass 0 is immovable.", "Masa 0: inmóvil.")),
        ),
      ),
    ],
  };
};
