import type { Box, Vec2 } from "rectlide";
import type { Handle } from "rectlide/world";
import { rimOf, type Stage, type Style } from "../../stage";
import { along, centerOf, clamp } from "../../view";
import { extentOf, type Game, type Piece } from "./game";

/** How many blocks high the view is before any zoom, unless the level is smaller. */
const [VIEW, LEAST_VIEW] = [18, 6];

const STYLES = {
  solid: { fill: "wall", stroke: "wall" },
  sensor: { fill: "caution", opacity: 0.35, stroke: "caution", width: 2 },
  ladder: { fill: "caution", opacity: 0.12, stroke: "caution", width: 1, dash: [2, 4] },
  loose: { fill: "alert", opacity: 0.6, stroke: "alert" },
  oneWay: { fill: "good", opacity: 0.3, stroke: "good", dash: [5, 3] },
  moving: { fill: "b", opacity: 0.3, stroke: "b" },
} satisfies Record<string, Style>;

interface Look {
  rim: Vec2[];
  style: Style;
  /** Of a platform. */
  heading?: [Vec2, Vec2];
}

/** Of the static bodies, which a large level has too many of to ask about in every frame. */
const looks = new WeakMap<Piece, Look>();

function lookOf({ world, block }: Game, handle: Handle): Look {
  const piece = world.data(handle);
  const known = looks.get(piece);
  if (known) return known;
  const { shape, kind, oneWay, sensor, velocity } = world.body(handle);
  const look: Look = { rim: rimOf(world.figure(handle)), style: STYLES[kind === "kinematic" ? "moving" : "solid"] };
  if (sensor) look.style = STYLES[piece.role === "ladder" ? "ladder" : "sensor"];
  else if (kind === "dynamic") look.style = STYLES.loose;
  else if (oneWay) look.style = STYLES.oneWay;
  const speed = Math.hypot(velocity.x, velocity.y);
  const below = along(centerOf(shape), { x: 0, y: shape.height / 2 + 0.6 * block });
  const half = (0.4 * block) / speed;
  if (kind === "kinematic" && speed) look.heading = [along(below, velocity, -half), along(below, velocity, half)];
  if (kind === "static") looks.set(piece, look);
  return look;
}

const aspectOf = ({ canvas }: Stage) => canvas.clientWidth / canvas.clientHeight || 1;
const wholeHeight = (stage: Stage, { extent }: Game) => Math.max(extent.height, extent.width / aspectOf(stage));
const usualHeight = (stage: Stage, game: Game) =>
  clamp(wholeHeight(stage, game), LEAST_VIEW * game.block, VIEW * game.block);

/** The zoom at which all of the level is in sight. */
export const zoomToFit = (stage: Stage, game: Game) => Math.min(usualHeight(stage, game) / wholeHeight(stage, game), 1);

function camera(stage: Stage, game: Game, zoom: number): Box {
  const height = usualHeight(stage, game) / zoom;
  const width = height * aspectOf(stage);
  const { position, shape } = game.last;
  const extent = extentOf([game.extent, shape]);
  const follow = (position: number, middle: number, spare: number) =>
    clamp(position, middle - Math.max(spare, 0) / 2, middle + Math.max(spare, 0) / 2);
  return {
    cx: follow(position.x, extent.cx, extent.width - width),
    cy: follow(position.y, extent.cy, extent.height - height),
    width,
    height,
  };
}

export function draw(stage: Stage, game: Game, zoom: number): void {
  const { world, player, last, block } = game;
  stage.begin(camera(stage, game, zoom), true);
  if (block * stage.scale > 6) stage.grid(block);
  const inSight = world.inRegion(stage.visible, { ignoring: player }).map((handle) => lookOf(game, handle));
  for (const { rim, style, heading } of inSight) {
    stage.polygons([rim], style);
    if (heading) stage.arrow(...heading, "soft");
  }

  const { width, height } = last.shape;
  stage.box(world.figure(player), { fill: "a" });
  // From afar the player is a speck.
  if (height * stage.scale < 10) return stage.dot(last.position, 10, { stroke: "a", width: 2 });
  for (const side of [-0.2, 0.2])
    stage.dot(along(last.position, { x: side * width, y: -height / 4 }), 0.12 * width * stage.scale, { fill: "paper" });
  for (const surface of [last.ground, last.wall, last.ceiling]) {
    if (surface) stage.arrow(last.position, along(last.position, surface.normal, height / 2 + 0.75 * block), "ink");
  }
}
