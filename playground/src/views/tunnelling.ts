import { type Box, overlaps } from "rectlide";
import { type Detection, init, World } from "rectlide/world";
import { button, card, group, h, heading, hint, type Look, notice, setText, slider, status } from "../controls";
import { format, t } from "../preferences";
import { Stage } from "../stage";
import { animate, type Mount, startsPaused } from "../view";

const DT = 1 / 60;
const SHOT = { cx: 0, cy: 0, width: 0.5, height: 0.5 };
const WALL = { cx: 10, cy: 0, width: 0.1, height: 4 };
const FINISH = 14;

/** It outlives the view, which is built anew for each tab, theme and language. */
let speed = 180;

interface Flight {
  /** The shot after each step, until it stops or is well past the wall. */
  path: Box[];
  substeps: number;
  /** If it was pushed out of the far side: the step in which, and where that step had taken it. */
  push?: { step: number; from: Box };
}

function fire(detection: Detection): Flight {
  const world = new World();
  world.insert({ shape: WALL, kind: "static" });
  const shot = world.insert({ shape: SHOT, velocity: { x: speed, y: 0 } });
  const flight: Flight = { path: [SHOT], substeps: 0 };
  for (let isFlying = true; isFlying && flight.path.length < 200;) {
    const aim = { ...SHOT, cx: world.body(shot).shape.cx + speed * DT };
    flight.substeps += world.step(DT, { detection }).substeps;
    const { shape, velocity } = world.body(shot);
    if (shape.cx > WALL.cx && overlaps(aim, WALL)) flight.push ??= { step: flight.path.length, from: aim };
    flight.path.push(shape);
    isFlying = velocity.x > 0 && shape.cx < FINISH;
  }
  world.free();
  return flight;
}

function lookOf({ path, push }: Flight): Look {
  if ((path.at(-1) as Box).cx <= WALL.cx) return { symbol: "✓", label: t("Stopped", "Se detuvo"), color: "good" };
  const label = push ? t("Pushed through", "Salió por detrás") : t("Went through", "Atravesó la pared");
  return { symbol: "✕", label, color: "alert" };
}

function explain({ path, push }: Flight): string {
  if (!push) return "";
  const [from, to] = [push.from, path[push.step] as Box].map(({ cx }) => format(cx, 2));
  return t(
    `Step ${push.step} ended in the wall, at x = ${from} m (dashed). An overlap is undone by the shortest way out, whichever way the shot came. From there that is the far side, so it was pushed on to ${to} m.`,
    `El paso ${push.step} acabó en la pared, en x = ${from} m (trazo discontinuo). Un solape se deshace por la salida más corta, venga de donde venga el disparo. Desde ahí es el lado de atrás, así que fue empujado hasta ${to} m.`,
  );
}

function lane(detection: Detection, title: string) {
  const stage = new Stage(title, "lane");
  const [outcome, detail] = [status(detection), h("p", { id: `${detection}-detail`, className: "hint" })];
  const explanation = notice(`${detection}-push`);
  let flight: Flight;

  function shoot(): void {
    flight = fire(detection);
    const { path, substeps } = flight;
    outcome.show(lookOf(flight));
    setText(explanation, explain(flight));
    setText(
      detail,
      `x = ${format((path.at(-1) as Box).cx, 2)} m · ${t("steps", "pasos")}: ${path.length - 1} · ${t("parts", "partes")}: ${substeps}`,
    );
  }

  function draw(progress: number): void {
    const { path, push } = flight;
    // A push is too short to see from afar.
    stage.begin(push ? { cx: WALL.cx, cy: 0, width: 4, height: 1 } : { cx: 7.5, cy: 0, width: 16.5, height: 1 });
    stage.grid(1);
    const shown = path.slice(0, 1 + Math.floor(progress * (path.length - 1)));
    const last = shown.at(-1) as Box;
    const color = last.cx > WALL.cx ? "alert" : "a";
    stage.line({ x: 0, y: 0 }, { x: last.cx, y: 0 }, { stroke: "soft", width: 1, dash: [3, 4] });
    for (const box of shown) stage.box(box, { fill: "paper", stroke: box.cx > WALL.cx ? "alert" : "a" });
    stage.box(last, { fill: color });
    stage.box(WALL, { fill: "ink", stroke: "ink", width: 1 });
    if (last.cx > 15.5) stage.arrow({ x: 14.8, y: 0 }, { x: 15.6, y: 0 }, color);
    const pushed = push && shown[push.step];
    if (!pushed) return;
    stage.box(push.from, { fill: "caution", opacity: 0.35, stroke: "caution", width: 2, dash: [4, 3] });
    stage.arrow({ x: push.from.cx, y: 0.38 }, { x: pushed.cx, y: 0.38 }, "caution");
  }

  return {
    element: card(
      group("row spread outcome", h("strong", {}, title), detail, outcome.element),
      stage.canvas,
      explanation,
    ),
    shoot,
    draw,
  };
}

export const mount: Mount = async (signal) => {
  await init();
  const modes: [Detection, string, string][] = [
    [
      "discrete",
      t("Discrete", "Discreto"),
      t(
        "tests only where each step ends, so a fast box can skip the wall.",
        "solo comprueba dónde acaba cada paso, así que una caja rápida puede saltarse la pared.",
      ),
    ],
    [
      "substeps",
      t("Substeps", "Subpasos"),
      t(
        "cuts each step into parts. The work grows with the speed.",
        "divide cada paso en partes. El trabajo crece con la velocidad.",
      ),
    ],
    [
      "swept",
      t("Swept bounds", "Envolvente barrida"),
      t(
        "tests the bounds of the whole move. It is safe, but can stop short of a slanted wall.",
        "comprueba la envolvente de todo el movimiento. Es seguro, pero puede parar antes de una pared inclinada.",
      ),
    ],
    [
      "continuous",
      t("Continuous", "Continuo"),
      t(
        "solves for the time of impact. It is the default.",
        "calcula el instante del impacto. Es el modo predeterminado.",
      ),
    ],
  ];
  const lanes = modes.map(([detection, title]) => lane(detection, title));
  const stride = h("p", { id: "stride" });
  let progress = 0;

  function shoot(): void {
    progress = startsPaused() ? 1 : 0;
    for (const each of lanes) each.shoot();
    setText(stride, `${format(speed * DT, 2)} m ${t("in each step of 1/60 s", "en cada paso de 1/60 s")}`);
  }

  shoot();
  animate(signal, (seconds) => {
    progress = Math.min(1, progress + seconds * 1.5);
    for (const each of lanes) each.draw(progress);
  });

  const speedSlider = slider(t("Speed, m/s", "Velocidad, m/s"), [10, 600, 5], speed, (value) => {
    speed = value;
    shoot();
    progress = 1;
  });
  return {
    intro: t(
      "One shot, 50 cm wide, at a wall 10 cm thick. Each outline is where a step left it.",
      "Un disparo de 50 cm contra una pared de 10 cm. Cada contorno es donde lo dejó un paso.",
    ),
    scene: [
      card(speedSlider, group("row spread", stride, button(t("Fire", "Disparar"), shoot, "primary"))),
      ...lanes.map((each) => each.element),
    ],
    panel: [
      card(
        heading(t("Four ways to detect", "Cuatro formas de detectar")),
        ...modes.map(([, title, about]) => h("p", {}, h("strong", {}, title), ` ${about}`)),
        hint(
          t(
            "Discrete detection stops the shot only if a step happens to end in the near half of the wall. If one ends at the middle or past it, the shot is pushed out of the far side: try 20 or 55 m/s.",
            "La detección discreta solo detiene el disparo si un paso acaba en la mitad cercana de la pared. Si acaba en el centro o más allá, el disparo sale empujado por detrás: prueba con 20 o 55 m/s.",
          ),
        ),
      ),
    ],
  };
};
