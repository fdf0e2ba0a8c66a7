import { init as initLevel } from "rectlide/level";
import { init as initWorld, type Surface } from "rectlide/world";
import { button, card, group, hint, readout } from "../../controls";
import { format, formatPoint, t } from "../../preferences";
import { Stage } from "../../stage";
import { animate, clamp, type Mount } from "../../view";
import { draw, zoomToFit } from "./draw";
import { DT, type Game } from "./game";
import { input } from "./input";
import { loader } from "./loader";
import { Session } from "./session";

const [ZOOM_STEP, MOST_ZOOM] = [1.5, 8];

let kept: Session | undefined;

function numbersOf({ world, last, coins, coinsAtStart }: Game) {
  const name = (surface: Surface | null) => (surface ? world.data(surface.body).id : "–");
  return {
    coins: `${coinsAtStart - coins.size} / ${coinsAtStart}${coinsAtStart && !coins.size ? t(" ★ You won!", " ★ ¡Ganaste!") : ""}`,
    position: formatPoint(last.position, 0),
    ground: name(last.ground),
    slope: last.ground ? `${format((Math.acos(Math.min(last.ground.normal.y, 1)) * 180) / Math.PI, 1)}°` : "–",
    wall: name(last.wall),
    ceiling: name(last.ceiling),
  };
}

export const mount: Mount = async (signal) => {
  await Promise.all([initLevel(), initWorld()]);
  const session = (kept ??= new Session());
  let unspent = 0;
  const stage = new Stage(t("The game", "El juego"), "wide");
  const { pad, take } = input(stage.canvas, signal);
  const numbers = readout({
    coins: t("Coins", "Monedas"),
    position: t("Position", "Posición"),
    ground: t("Ground", "Suelo"),
    slope: t("Slope", "Pendiente"),
    wall: t("Wall", "Pared"),
    ceiling: t("Ceiling", "Techo"),
  });

  function zoomButton(label: string, ariaLabel: string | null, factor: number): HTMLElement {
    const zoom = () => (session.zoom = clamp(session.zoom * factor, zoomToFit(stage, session.game), MOST_ZOOM));
    return Object.assign(button(label, zoom), { ariaLabel });
  }

  stage.canvas.ondblclick = (event) => session.game.placePlayer(stage.pointOf(event));
  animate(signal, (seconds) => {
    for (unspent += seconds; unspent >= DT; unspent -= DT) session.game.tick(take());
    draw(stage, session.game, session.zoom);
    numbers.show(numbersOf(session.game));
  });

  const keys = t(
    "Arrows or WASD: run, jump, climb, and drop through dashed platforms. Space jumps too. Double-click to place the player.",
    "Flechas o WASD: correr, saltar, trepar y bajar por las plataformas discontinuas. Espacio también salta. Doble clic para colocar al jugador.",
  );
  return {
    intro: t(
      "Collect the coins, and kick the ball. The player is a character, so each step of the world takes it over slopes, the step, and one-way and moving platforms.",
      "Recoge las monedas y patea la pelota. El jugador es un personaje, así que cada paso del mundo lo lleva por las rampas, el escalón y las plataformas móviles y de un solo sentido.",
    ),
    scene: [card(stage.canvas, pad, hint(keys))],
    panel: [
      card(
        numbers.element,
        group(
          "row spread",
          button(t("Restart", "Reiniciar"), () => session.restart()),
          group(
            "row",
            zoomButton("−", t("Zoom out", "Alejar"), 1 / ZOOM_STEP),
            zoomButton("+", t("Zoom in", "Acercar"), ZOOM_STEP),
            zoomButton(t("Whole level", "Todo el nivel"), null, 0),
          ),
        ),
      ),
      loader(session, signal),
    ],
  };
};
