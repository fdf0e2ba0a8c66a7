/** A canvas that draws in world coordinates, with line widths and text in pixels. */

import { type Box, corners, Figure, type Shape, type Vec2 } from "rectlide";

export type Color = "paper" | "ink" | "soft" | "line" | "grid" | "wall" | "a" | "b" | "good" | "caution" | "alert";

export interface Style {
  fill?: Color;
  /** Of the fill. */
  opacity?: number;
  stroke?: Color;
  width?: number;
  dash?: number[];
}

/** The points around a shape. Of a round one, enough to look smooth. */
export function rimOf(shape: Shape): Vec2[] {
  if (!(shape instanceof Figure)) return corners(shape);
  const { vertices, radius, frame } = shape;
  if (!radius) return [...vertices];
  return Array.from({ length: 96 }, (_, index) => {
    const angle = frame.angle + ((index + 0.5) * Math.PI) / 48;
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const end = vertices.reduce((best, next) => ((next.x - best.x) * x + (next.y - best.y) * y > 0 ? next : best));
    return { x: end.x + radius * x, y: end.y + radius * y };
  });
}

export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  /** Pixels per unit of length. */
  scale = 1;
  /** What is in sight. */
  visible: Box = { cx: 0, cy: 0, width: 1, height: 1 };
  #down = -1;
  #size = { x: 0, y: 0 };
  #colors = new Map<Color, string>();

  constructor(label: string, className = "") {
    Object.assign(this.canvas, { className, role: "img", ariaLabel: label });
  }

  /** Makes the canvas take keys and drags. `start` gives what to do as the pointer moves. */
  interact(start: (point: Vec2) => ((point: Vec2) => void) | undefined): void {
    const { canvas } = this;
    let drag: ((point: Vec2) => void) | undefined;
    Object.assign(canvas, { tabIndex: 0, role: "application" });
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      drag = start(this.pointOf(event));
    });
    canvas.addEventListener("pointermove", (event) => event.isPrimary && drag?.(this.pointOf(event)));
    canvas.addEventListener("lostpointercapture", () => (drag = undefined));
  }

  /** Clears the canvas and fits `region` into it. */
  begin(region: Box, yDown = false): void {
    const { canvas, context } = this;
    const [x, y] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const [width, height] = [Math.round(x * devicePixelRatio), Math.round(y * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, x, y);
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.#size = { x, y };
    this.#down = yDown ? 1 : -1;
    this.scale = Math.min(x / region.width, y / region.height);
    this.visible = { cx: region.cx, cy: region.cy, width: x / this.scale, height: y / this.scale };
  }

  /** A stage lasts no longer than the theme, so its colours are looked up once. */
  color(name: Color): string {
    const value = this.#colors.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
    this.#colors.set(name, value);
    return value;
  }

  pixel({ x, y }: Vec2): [number, number] {
    const { scale, visible } = this;
    return [this.#size.x / 2 + (x - visible.cx) * scale, this.#size.y / 2 + (y - visible.cy) * scale * this.#down];
  }

  pointOf({ offsetX, offsetY }: MouseEvent): Vec2 {
    return {
      x: this.visible.cx + (offsetX - this.#size.x / 2) / this.scale,
      y: this.visible.cy + ((offsetY - this.#size.y / 2) / this.scale) * this.#down,
    };
  }

  #paint({ fill, opacity = 1, stroke, width = 1.5, dash = [] }: Style): void {
    const { context } = this;
    if (fill) {
      Object.assign(context, { fillStyle: this.color(fill), globalAlpha: opacity }).fill();
      context.globalAlpha = 1;
    }
    if (stroke) {
      context.setLineDash(dash);
      Object.assign(context, { strokeStyle: this.color(stroke), lineWidth: width }).stroke();
    }
  }

  /** One shape of several polygons, so that a fill is even where they overlap. */
  polygons(polygons: Vec2[][], style: Style): void {
    this.context.beginPath();
    for (const points of polygons) {
      points.forEach((point, index) => this.context[index ? "lineTo" : "moveTo"](...this.pixel(point)));
      if (points.length > 2) this.context.closePath();
    }
    this.#paint(style);
  }

  box(shape: Shape, style: Style): void {
    this.polygons([rimOf(shape)], style);
  }

  /** Fills what two shapes have in common. */
  overlap(a: Shape, b: Shape, style: Style): void {
    this.context.save();
    this.box(a, {});
    this.context.clip();
    this.box(b, style);
    this.context.restore();
  }

  line(from: Vec2, to: Vec2, style: Style): void {
    this.polygons([[from, to]], style);
  }

  dot(at: Vec2, radius: number, style: Style): void {
    this.context.beginPath();
    this.context.arc(...this.pixel(at), radius, 0, 2 * Math.PI);
    this.#paint(style);
  }

  arrow(from: Vec2, to: Vec2, color: Color): void {
    const heading = Math.atan2(to.y - from.y, to.x - from.x);
    const barb = (turn: number) => ({
      x: to.x - (Math.cos(heading + turn) * 10) / this.scale,
      y: to.y - (Math.sin(heading + turn) * 10) / this.scale,
    });
    this.polygons(
      [
        [from, to],
        [barb(0.45), to, barb(-0.45)],
      ],
      { fill: color, stroke: color, width: 2 },
    );
  }

  /** Centred text with a halo, kept inside the canvas. */
  text(text: string, at: Vec2, color: Color, size = 13): void {
    const { context } = this;
    context.setLineDash([]);
    Object.assign(context, {
      font: `600 ${size}px system-ui, sans-serif`,
      lineWidth: 4,
      strokeStyle: this.color("paper"),
      fillStyle: this.color(color),
    });
    const [x, y] = this.pixel(at);
    const half = context.measureText(text).width / 2 + 2;
    const inside = Math.min(Math.max(x, half), this.#size.x - half);
    context.strokeText(text, inside, y);
    context.fillText(text, inside, y);
  }

  grid(step: number): void {
    const { cx, cy, width, height } = this.visible;
    const [left, right, low, high] = [cx - width / 2, cx + width / 2, cy - height / 2, cy + height / 2];
    const lines = [];
    for (let x = Math.ceil(left / step) * step; x < right; x += step)
      lines.push([
        { x, y: low },
        { x, y: high },
      ]);
    for (let y = Math.ceil(low / step) * step; y < high; y += step)
      lines.push([
        { x: left, y },
        { x: right, y },
      ]);
    this.polygons(lines, { stroke: "grid", width: 1 });
  }
}
