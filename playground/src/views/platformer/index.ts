import { init as initWorld, type Surface } from "rectlide/world";
import { init, readScene } from "rectlide/level";
import { button, card, group, h, hint, readout } from "../../controls";
import { format, formatPoint, t } from "../../preferences";
import { rimOf, Stage } from "../../stage";
import { along, animate, centerOf, clamp, type Mount } from "../../view";
import { type Action, DT, Game } from "./game";
import level from "./level.tmx?raw";
import { loader } from "./loader";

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

function draw(stage: Stage, { world, extent, player, last }: Game): void {
  const height = 288;
  const width = (height * stage.canvas.clientWidth) / stage.canvas.clientHeight || height;
  const follow = (position: number, middle: number, spare: number) =>
    clamp(position, middle - Math.max(spare, 0) / 2, middle + Math.max(spare, 0) / 2);
  const camera = {
    cx: follow(last.position.x, extent.cx, extent.width - width),
    cy: follow(last.position.y, extent.cy, extent.height - height),
    width,
    height,
  };
  stage.begin(camera, true);
  stage.grid(16);
  const solids = [];
  for (const handle of world.inRegion(camera, { ignoring: player })) {
    const { shape, kind, oneWay, sensor, velocity } = world.body(handle);
    const [center, figure] = [centerOf(shape), world.figure(handle)];
    if (sensor) stage.box(figure, { fill: "caution", opacity: 0.35, stroke: "caution", width: 2 });
    else if (kind === "dynamic") stage.box(figure, { fill: "alert", opacity: 0.6, stroke: "alert" });
    else if (oneWay || kind === "kinematic")
      stage.box(figure, {
        fill: oneWay ? "good" : "b",
        opacity: 0.3,
        stroke: oneWay ? "good" : "b",
        dash: oneWay ? [5, 3] : [],
      });
    else solids.push(rimOf(figure));
    const speed = Math.hypot(velocity.x, velocity.y);
    const below = along(center, { x: 0, y: 14 });
    if (kind === "kinematic" && speed)
      stage.arrow(along(below, velocity, -6 / speed), along(below, velocity, 6 / speed), "soft");
  }
  stage.polygons(solids, { fill: "wall", stroke: "wall", width: 1 });
  stage.box(world.figure(player), { fill: "a" });
  for (const x of [-2.5, 2.5]) stage.dot(along(last.position, { x, y: -5 }), 1.4 * stage.scale, { fill: "paper" });
  for (const surface of [last.ground, last.wall, last.ceiling]) {
    if (surface) stage.arrow(last.position, along(last.position, surface.normal, 22), "ink");
  }
}

export const mount: Mount = async (signal) => {
  await Promise.all([init(), initWorld()]);
  let scene = readScene("level.tmx", level, { solid: ["layer=Solid"], outlines: true });
  let game = new Game(scene);
  let unspent = 0;
  const held = new Set<Action>();
  // A tap that begins and ends between two frames still has to count.
  const tapped = new Set<Action>();
  const stage = new Stage(t("The game", "El juego"), "wide");
  const numbers = readout({
    coins: t("Coins", "Monedas"),
    position: t("Position", "Posición"),
    ground: t("Ground", "Suelo"),
    slope: t("Slope", "Pendiente"),
    wall: t("Wall", "Pared"),
    ceiling: t("Ceiling", "Techo"),
  });

  function play(next = scene): void {
    const started = new Game(next);
    game.world.free();
    [scene, game] = [next, started];
  }

  function press(action: Action): void {
    held.add(action);
    tapped.add(action);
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

  const onKeyDown = (event: KeyboardEvent) => {
    const action = KEYS[event.code];
    const isForControl = event.code === "Space" && (event.target as Element).matches("button:not(.pad *), input");
    if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(action);
  };
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", ({ code }) => held.delete(KEYS[code] as Action), { signal });
  addEventListener("blur", () => held.clear(), { signal });
  stage.canvas.ondblclick = (event) => game.placePlayer(stage.pointOf(event));
  signal.addEventListener("abort", () => game.world.free());

  animate(signal, (seconds) => {
    for (unspent += seconds; unspent >= DT; unspent -= DT) {
      game.tick(new Set([...held, ...tapped]));
      tapped.clear();
    }
    draw(stage, game);
    const { world, last, coins, coinsAtStart } = game;
    const name = (surface: Surface | null) => (surface ? world.data(surface.body) : "–");
    numbers.show({
      coins: `${coinsAtStart - coins.size} / ${coinsAtStart}${coinsAtStart && !coins.size ? t(" ★ You won!", " ★ ¡Ganaste!") : ""}`,
      position: formatPoint(last.position, 0),
      ground: name(last.ground),
      slope: last.ground ? `${format((Math.acos(Math.min(last.ground.normal.y, 1)) * 180) / Math.PI, 1)}°` : "–",
      wall: name(last.wall),
      ceiling: name(last.ceiling),
    });
  });

  const screen = card(
    stage.canvas,
    group(
      "pad",
      padButton("left", "←", t("Left", "Izquierda")),
      padButton("right", "→", t("Right", "Derecha")),
      padButton("drop", "↓", t("Drop", "Bajar")),
      padButton("jump", "↑", t("Jump", "Saltar")),
    ),
    hint(
      t(
        "Arrows or WASD: run, jump, and drop through dashed platforms. Double-click to place the player.",
        "Flechas o WASD: correr, saltar y bajar por las plataformas discontinuas. Doble clic para colocar al jugador.",
      ),
    ),
  );
  return {
    intro: t(
      "Collect the coins, and kick the ball. One call to moveAndSlide a tick handles the slopes, the step, and the one-way and moving platforms.",
      "Recoge las monedas y patea la pelota. Una llamada a moveAndSlide por ciclo resuelve las rampas, el escalón y las plataformas móviles y de un solo sentido.",
    ),
    scene: [screen],
    panel: [
      card(
        numbers.element,
        group(
          "row",
          button(t("Restart", "Reiniciar"), () => play()),
        ),
      ),
      loader(screen, play),
    ],
  };
};
