import type { Box } from "rectlide";
import { button, card, choice, group, hint, readout, setText, slider } from "../../controls";
import { format, t } from "../../preferences";
import { Stage } from "../../stage";
import { animate, ARROWS, boxBetween, type Mount, startsPaused } from "../../view";
import { Crowd } from "./crowd";
import { draw } from "./draw";

// These outlive the view, which is built anew for each tab, theme and language.
let kept: Crowd | undefined;
let region: Box | undefined;
let [zoom, isPaused] = [1, startsPaused()];

export const mount: Mount = (signal) => {
  let crowd = kept ?? new Crowd(1000);
  signal.addEventListener("abort", () => (kept = crowd));
  let times: number[] = [];
  const stage = new Stage(t("A crowd of moving boxes", "Una multitud de cajas en movimiento"));
  const pause = button("", () => (isPaused = !isPaused), "primary");
  const numbers = readout({
    count: t("Boxes", "Cajas"),
    pairs: t("Overlapping pairs", "Pares solapados"),
    milliseconds: t("Collision time per frame", "Cálculo por fotograma"),
    selected: t("Selected", "Seleccionadas"),
  });

  stage.interact((start) => {
    region = undefined;
    return (end) => (region = boxBetween(start, end));
  });
  stage.canvas.style.cursor = "crosshair";
  stage.canvas.onkeydown = (event) => {
    if (event.key === "Escape") region = undefined;
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const step = stage.visible.height / 20;
    const { cx, cy, width, height } = region ?? { ...stage.visible, width: 4 * step, height: 4 * step };
    region = event.shiftKey
      ? { cx, cy, width: Math.max(width + way.x * step, step), height: Math.max(height + way.y * step, step) }
      : { cx: cx + way.x * step, cy: cy + way.y * step, width, height };
  };

  animate(signal, (seconds) => {
    if (!isPaused) crowd.move(seconds);
    const { found, milliseconds } = crowd.collide();
    times = [...times.slice(-19), milliseconds];
    const selected = region ? crowd.inRegion(region) : new Uint32Array();
    draw(stage, crowd, selected, zoom);
    if (region) stage.box(region, { fill: "a", opacity: 0.08, stroke: "ink", dash: [6, 4] });
    numbers.show({
      count: format(crowd.count),
      pairs: format(found),
      milliseconds: `${format(times.reduce((sum, time) => sum + time) / times.length, 1)} ms`,
      selected: format(selected.length),
    });
    setText(pause, isPaused ? t("Play", "Reanudar") : t("Pause", "Pausar"));
  });

  const counts = [1000, 10_000, 30_000, 100_000].map((count): [number, string] => [count, format(count)]);
  const populate = (count: number) => ([crowd, region, times] = [new Crowd(count), undefined, []]);
  return {
    intro: t(
      "Every frame finds all the overlapping pairs among the turning boxes, exactly and from scratch, on one thread.",
      "Cada fotograma halla todos los pares solapados entre las cajas que giran, con exactitud, desde cero y en un solo hilo.",
    ),
    scene: [
      card(
        stage.canvas,
        hint(
          t(
            "Drag to select. Keys: arrows move the selection, Shift + arrows resize it, Esc clears it.",
            "Arrastra para seleccionar. Teclas: las flechas mueven la selección, Mayús + flechas cambian su tamaño y Esc la borra.",
          ),
        ),
      ),
    ],
    panel: [
      card(
        choice(t("Number of boxes", "Número de cajas"), counts, crowd.count, populate),
        slider("Zoom", [1, 20, 0.5], zoom, (value) => (zoom = value)),
        group("row", pause),
      ),
      card(
        numbers.element,
        hint(
          t(
            "A box that overlaps another is filled, or is a larger dot. The time is the mean of 20 frames, without drawing.",
            "Una caja que solapa a otra está rellena o es un punto más grande. El tiempo es la media de 20 fotogramas, sin el dibujo.",
          ),
        ),
      ),
    ],
  };
};
