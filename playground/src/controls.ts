/** The page's building blocks. Text always enters as text. */

import { format } from "./preferences";
import type { Color } from "./stage";

type Child = Node | string;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const group = (className: string, ...children: Child[]) => h("div", { className }, ...children);
export const card = (...children: Child[]) => group("card", ...children);
export const heading = (text: string) => h("h2", {}, text);
export const hint = (text: string) => h("p", { className: "hint" }, text);
export const notice = (id: string) => h("p", { id, className: "notice", role: "status" });

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

/** Leaves unchanged text alone, so that it stays selectable and is not announced again. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function checkbox(label: string, checked: boolean, change: (checked: boolean) => void): HTMLElement {
  const input = h("input", { type: "checkbox", checked, onchange: () => change(input.checked) });
  return h("label", { className: "check" }, input, label);
}

export function choice<Value>(
  name: string,
  options: [Value, string][],
  chosen: Value,
  change: (value: Value) => void,
): HTMLElement {
  const labels = options.map(([value, label]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, checked: value === chosen, onchange: () => change(value) }),
      label,
    ),
  );
  return h("div", { className: "choice", role: "radiogroup", ariaLabel: name }, ...labels);
}

export function slider(
  label: string,
  [min, max, step]: [number, number, number],
  value: number,
  change: (value: number) => void,
): HTMLElement {
  const shown = h("span", {}, format(value));
  const input = h("input", {
    type: "range",
    ariaLabel: label,
    min: `${min}`,
    max: `${max}`,
    step: `${step}`,
    value: `${value}`,
  });
  input.oninput = () => {
    shown.textContent = format(input.valueAsNumber);
    change(input.valueAsNumber);
  };
  return h("label", { className: "stack" }, group("row spread", label, shown), input);
}

/** Labelled values, each with its key as its id. */
export function readout<Key extends string>(labels: Record<Key, string>) {
  const element = h("dl");
  const cells = (Object.keys(labels) as Key[]).map((key) => {
    const cell = h("dd", { id: key });
    element.append(h("dt", {}, labels[key]), cell);
    return [key, cell] as const;
  });
  const show = (values: Record<Key, string>) => cells.forEach(([key, cell]) => setText(cell, values[key]));
  return { element, show };
}

/** A state, told by a symbol and a word as well as by colour. */
export interface Look {
  symbol: string;
  label: string;
  color: Color;
}

export function status(id: string, size = "") {
  const element = h("span", { id, className: `status ${size}`, role: "status" });
  const show = ({ symbol, label, color }: Look) => {
    element.style.setProperty("--tone", `var(--${color})`);
    setText(element, `${symbol} ${label}`);
  };
  return { element, show };
}
