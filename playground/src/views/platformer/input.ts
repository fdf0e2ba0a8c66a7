/** The keys and the buttons that steer the player. */

import { group, h } from "../../controls";
import { t } from "../../preferences";
import type { Action } from "./game";

const KEYS: Record<string, Action> = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "jump",
  KeyW: "jump",
  Space: "jump",
  ArrowDown: "drop",
  KeyS: "drop",
};

/** A control that was reached by Tab keeps its keys. One that was clicked leaves them to the game. */
let isTabbing = false;

function isForControl({ code, target }: KeyboardEvent): boolean {
  const takers = code === "Space" ? "select, button, input, summary" : "select";
  return isTabbing && (target as Element).matches(takers);
}

export function input(canvas: HTMLCanvasElement, signal: AbortSignal) {
  const held = new Set<Action>();
  // A tap that begins and ends between two frames still has to count.
  const tapped = new Set<Action>();

  function press(action: Action): void {
    held.add(action);
    tapped.add(action);
  }

  /** What the next tick is to do. */
  function take(): Set<Action> {
    const actions = new Set([...held, ...tapped]);
    tapped.clear();
    return actions;
  }

  function padButton(action: Action, symbol: string, ariaLabel: string): HTMLElement {
    const release = () => held.delete(action);
    return h(
      "button",
      {
        ariaLabel,
        onpointerdown: () => press(action),
        onpointerup: release,
        onpointerleave: release,
        onpointercancel: release,
        oncontextmenu: () => false,
        tabIndex: -1,
      },
      symbol,
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    isTabbing ||= event.key === "Tab";
    const action = KEYS[event.code];
    if (!action || isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // Or a button would still act when Space is let go.
    canvas.focus({ preventScroll: true });
    press(action);
  }

  Object.assign(canvas, { tabIndex: 0, role: "application" });
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", ({ code }) => held.delete(KEYS[code] as Action), { signal });
  addEventListener("pointerdown", () => (isTabbing = false), { signal });
  addEventListener("blur", () => held.clear(), { signal });
  const pad = group(
    "pad",
    padButton("left", "←", t("Left", "Izquierda")),
    padButton("right", "→", t("Right", "Derecha")),
    padButton("drop", "↓", t("Drop", "Bajar")),
    padButton("jump", "↑", t("Jump", "Saltar")),
  );
  return { pad, take };
}
