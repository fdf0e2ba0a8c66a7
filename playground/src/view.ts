import type { Vec2 } from "rectlide";

/** What a view puts on the page. Its work ends when the signal that it was given aborts. */
export interface View {
  intro: string;
  scene: Node[];
  panel: Node[];
}

export type Mount = (signal: AbortSignal) => View | Promise<View>;

/** Calls `frame` before each repaint, with the seconds since the last; at most a tenth. */
export function animate(signal: AbortSignal, frame: (seconds: number) => void): void {
  let before: number | undefined;
  const tick = (now: number) => {
    if (signal.aborted) return;
    frame(Math.min((now - (before ?? now)) / 1000, 0.1));
    before = now;
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}

export const startsPaused = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** The direction of each arrow key, with y up. */
export const ARROWS: Record<string, Vec2> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};

/** `from` plus `times` of `way`. */
export const along = (from: Vec2, way: Vec2, times = 1): Vec2 => ({
  x: from.x + way.x * times,
  y: from.y + way.y * times,
});

export const centerOf = (box: { cx: number; cy: number }): Vec2 => ({ x: box.cx, y: box.cy });

export function boxBetween(a: Vec2, b: Vec2) {
  return { cx: (a.x + b.x) / 2, cy: (a.y + b.y) / 2, width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}
