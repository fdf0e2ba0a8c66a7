import { corners } from "rectlide";
import type { Color, Stage } from "../../stage";
import type { Crowd } from "./crowd";

/** With more boxes in sight than this, each is a dot: they are too small and too many to outline. */
const MOST_OUTLINED = 4000;

function outline(stage: Stage, crowd: Crowd, selected: Uint32Array): void {
  const chosen = new Set(selected);
  for (const index of crowd.inRegion(stage.visible)) {
    const color = chosen.has(index) ? "a" : crowd.colliding[index] ? "alert" : "soft";
    const fill = crowd.colliding[index] ? color : undefined;
    stage.polygons([corners(crowd.box(index))], { fill, stroke: color, width: chosen.has(index) ? 2 : 1 });
  }
}

let image: ImageData | undefined;

/** Writes pixels directly. A box in a pair is four of them, and any other is one. */
function plot(stage: Stage, { boxes, colliding, count }: Crowd, selected: Uint32Array): void {
  const { width, height } = stage.canvas;
  if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const packed = (color: Color) => {
    const rgb = parseInt(stage.color(color).slice(1), 16);
    return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
  };
  const [free, hit, chosen] = [packed("wall"), packed("alert"), packed("a")];
  const [left, bottom] = stage.pixel({ x: 0, y: 0 });
  const [scale, ratio] = [stage.scale, devicePixelRatio];
  const put = (index: number, color: number) => {
    const x = Math.floor((left + (boxes[5 * index] as number) * scale) * ratio);
    const y = Math.floor((bottom - (boxes[5 * index + 1] as number) * scale) * ratio);
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return;
    const at = y * width + x;
    pixels[at] = color;
    if (colliding[index]) pixels[at + 1] = pixels[at + width] = pixels[at + width + 1] = color;
  };
  for (let index = 0; index < count; index++) put(index, colliding[index] ? hit : free);
  for (const index of selected) put(index, chosen);
  stage.context.putImageData(image, 0, 0);
}

export function draw(stage: Stage, crowd: Crowd, selected: Uint32Array, zoom: number): void {
  const { side, count } = crowd;
  stage.begin({ cx: side / 2, cy: side / 2, width: (side + 2) / zoom, height: (side + 2) / zoom });
  const share = (length: number) => Math.min(length / side, 1);
  const inSight = count * share(stage.visible.width) * share(stage.visible.height);
  (inSight > MOST_OUTLINED ? plot : outline)(stage, crowd, selected);
}
