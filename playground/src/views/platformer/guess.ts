/** What a level's names suggest, since no editor says what is solid, a ladder or the start. */

import type { Info, Level } from "rectlide/level";

const wordsOf = (name: string) => name.split(/\P{L}+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean);

/** Whether a name has one of these as a word, so that "Background" is no "ground". */
function among(words: string): (name: string) => boolean {
  const pattern = new RegExp(`^(${words})s?$`, "iu");
  return (name) => wordsOf(name).some((word) => pattern.test(word));
}

const isScenery = among("background|back|bgd?|foreground|front|fgd?|parallax|shadow|deco|decoration|overlay|fondo");
const isTrigger = among("trigger|sensor");
const isCollider = among("collision|collider|collidable|collide|solid|colisi[oó]n|colisione|s[oó]lido");
const isTerrain = among("ground|wall|platform|terrain|floor|blocking|main|suelo|pared|parede|muro|plataforma");
const isActor = among("player|hero|jugador");
const isStart = among("spawn|start|inicio");
const isFiller = among("main|point|location|position|pos|object|entity|layer|de|del");
export const isLadder = among("ladder|escalera");
export const isCoin = among("coin|moneda");

export const isNamed = (test: (name: string) => boolean, info: Info) => [info.name, info.class, info.layer].some(test);

/** Whether a rule is about a layer, a class or a grid value, and not a property. */
export const isLabel = (rule: string) => /^(layer|class|intgrid)=/.test(rule);

/** The rules for the ladders and coins, which are sensors unless they are chosen as solid. */
export const sensorRules = (rules: string[]) => rules.filter((it) => isLabel(it) && (isLadder(it) || isCoin(it)));

export interface Solidity {
  solid: string[];
  onlyShapes: boolean;
}

/** Choices of what is solid, likeliest first. */
export function* guesses(rules: string[], read: (choice: Solidity) => Level): Generator<Solidity> {
  const sensors = sensorRules(rules);
  const candidates = rules.filter((rule) => !isScenery(rule) && !isTrigger(rule) && !sensors.includes(rule));
  const labels = candidates.filter(isLabel);
  const marks = candidates.filter(
    (rule) => (/=true$/i.test(rule) && isCollider(rule)) || /^body.?type=static$/i.test(rule),
  );
  const layers = labels.filter((rule) => rule.startsWith("layer="));
  const whole = (solid: string[]) => ({ solid, onlyShapes: false });
  yield whole([...marks, ...labels.filter(isCollider)]);
  yield whole(labels.filter((rule) => isTerrain(rule) && !isActor(rule)));
  yield whole(rules.filter((rule) => rule.startsWith("intgrid=")));
  if (!layers.length) return;
  const { info, cells } = read(whole(layers));
  const tiled = new Set(info.filter((_, index) => cells[index]).map(({ layer }) => `layer=${layer}`));
  const ofTiles = layers.filter((rule) => tiled.has(rule));
  yield { solid: ofTiles, onlyShapes: true };
  yield whole(ofTiles);
  yield whole(layers);
}

/** Whether a name says nothing else, so that "Player death zone" and "Enemy spawn" mark no start. */
const isPlain = (name: string) =>
  wordsOf(name.replace(/.*::/, "")).every((word) => isActor(word) || isStart(word) || isFiller(word));

/** The object that marks where the player starts, and whether it has the player's size. */
export function spawnOf({ objects }: Level) {
  const isPlayer = (name: string) => isActor(name) && isPlain(name);
  const marker =
    objects.find(({ info }) => info.properties.kind === "character" || [info.name, info.class].some(isPlayer)) ??
    objects.find(({ info }) => isPlayer(info.layer)) ??
    objects.find(({ info }) => isNamed((name) => isStart(name) && isPlain(name), info));
  return marker && { shape: marker.shape, isPortrait: !isNamed(isStart, marker.info) };
}
