/** The numbers that can be typed. */

import { h } from "../../controls";
import { formatForField, parseNumber, t } from "../../preferences";
import { FIELDS, type Key, type State } from "./state";

export const labels = (): Record<Key, string> => ({
  ax: "A x",
  ay: "A y",
  aWidth: t("A width", "A ancho"),
  aHeight: t("A height", "A alto"),
  aAngle: t("A angle °", "A áng. °"),
  x: "B x",
  y: "B y",
  width: t("B width", "B ancho"),
  height: t("B height", "B alto"),
  angle: t("B angle °", "B áng. °"),
  aShape: t("Shape of A", "Forma de A"),
  shape: t("Shape of B", "Forma de B"),
  massA: t("Mass of A", "Masa de A"),
  massB: t("Mass of B", "Masa de B"),
  aabb: t("Mode", "Modo"),
  touch: t("Touching collides", "Tocarse es chocar"),
  snap: t("Snap", "Ajustar"),
});

/** `typed` gets NaN for what is no number, and `finished` is called when a field is entered or left. */
export function fields(typed: (key: Key, value: number) => void, finished: () => void) {
  const inputs = new Map<Key, HTMLInputElement>();

  function field(key: Key): HTMLElement {
    // A field of the type "number" follows the browser's language and not the page's, and drops the other mark.
    // A phone's pad of digits may have no minus sign.
    const input = h("input", { type: "text", inputMode: FIELDS[key][1] < 0 ? "text" : "decimal", autocomplete: "off" });
    input.oninput = () => typed(key, parseNumber(input.value));
    input.onchange = finished;
    inputs.set(key, input);
    return h("label", { className: "stack" }, labels()[key], input);
  }

  /** Leaves alone the field that is being typed in. */
  function show(state: State, typing?: Key): void {
    for (const [key, input] of inputs) if (key !== typing) input.value = formatForField(state[key]);
  }

  return { field, show };
}
