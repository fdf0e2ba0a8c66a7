import type { Box } from "rectlide";
import { type Detection, init, World } from "rectlide/world";
import { button, card, group, h, heading, hint, setText, slider, status } from "../controls";
import { format, t } from "../preferences";
import { Stage } from "../stage";
import { animate, type Mount, startsPaused } from "../view";

const DT = 1 / 60;
const SHOT = { cx: 0, cy: 0, width: 0.5, height: 0.5 };
const WALL = { cx: 10, cy: 0, width: 0.1, height: 4 };
const FINISH = 14;

/** The shot after each step, until it stops or is well past the wall. */
function fire(detection: Detection, speed: number): { path: Box[]; substeps: number } {
  const world = new World();
  world.insert({ shape: WALL, kind: "static" });
  const shot = world.insert({ shape: SHOT, velocity: { x: speed, y: 0 } });
  const path: Box[] = [SHOT];
  let [substeps, isFlying] = [0, true];
  while (isFlying && path.length < 200) {
    substeps += world.step(DT, { detection }).substeps;
    const { shape, velocity } = world.body(shot);
    path.push(shape);
    isFlying = velocity.x > 0 && shape.cx < FINISH;
  }
  world.free();
  return { path, substeps };
}

function lane(detection: Detection, title: string) {
  const stage = new Stage(title, "lane");
  const [outcome, detail] = [status(detection), h("p", { id: `${detection}-detail`, className: "hint" })];
  let path: Box[] = [];

  function shoot(speed: number): void {
    const flight = fire(detection, speed);
    path = flight.path;
    const end = (path.at(-1) as Box).cx;
    outcome.show(
      end > WALL.cx
        ? { symbol: "✕", label: t("Went through", "Atravesó la pared"), color: "alert" }
        : { symbol: "✓", label: t("Stopped", "Se detuvo"), color: "good" },
    );
    setText(
      detail,
      `x = ${format(end, 2)} m · ${t("steps", "pasos")}: ${path.length - 1} · ${t("parts", "partes")}: ${flight.substeps}`,
    );
  }

  function draw(progress: number): void {
    stage.begin({ cx: 7.5, cy: 0, width: 16.5, height: 1 });
    stage.grid(1);
    stage.box(WALL, { fill: "ink", stroke: "ink", width: 1 });
    const shown = path.slice(0, 1 + Math.floor(progress * (path.length - 1)));
    const last = shown.at(-1) as Box;
    const color = last.cx > WALL.cx ? "alert" : "a";
    stage.line({ x: 0, y: 0 }, { x: last.cx, y: 0 }, { stroke: "soft", width: 1, dash: [3, 4] });
    for (const box of shown) stage.box(box, { fill: "paper", stroke: box.cx > WALL.cx ? "alert" : "a" });
    stage.box(last, { fill: color });
    if (last.cx > 15.5) stage.arrow({ x: 14.8, y: 0 }, { x: 15.6, y: 0 }, color);
  }

  return {
    element: card(group("row spread outcome", h("strong", {}, title), detail, outcome.element), stage.canvas),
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
  let [speed, progress] = [180, 0];

  function shoot(): void {
    progress = startsPaused() ? 1 : 0;
    for (const each of lanes) each.shoot(speed);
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
            "At some speeds a step happens to end in the wall, and discrete detection is lucky.",
            "A ciertas velocidades un paso acaba justo en la pared, y la detección discreta tiene suerte.",
          ),
        ),
      ),
    ],
  };
};
