// Where the bodies are, and what shape they have. A box is [x, y, angle, width, height], and a
// piece is a box and then, if it is not full, its outline.

const ROUND_POINTS = 64;
/** A body that the samples lose for no longer than this is drawn where it was last seen. */
const LONGEST_GHOST = 60;

/** The index of the last row that starts with `time` or less, or else of the first. */
export function indexAt(rows, time) {
  let [low, high] = [0, rows.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rows[middle][0] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A track's body in the pose of a sample, with the shape that it had then. */
export function bodyOf(track, [time, x, y, angle, state, zone = []]) {
  const [, width, height, ...pieces] = track.forms[indexAt(track.forms, time)];
  return { track, time, box: [x, y, angle, width, height], pieces, state, zone };
}

/** A track's body at `time`, or null if it is not there. */
export function bodyAt(track, time) {
  const { samples } = track;
  if (!samples.length || time < samples[0][0] || time > samples.at(-1)[0]) return null;
  const index = indexAt(samples, time);
  const [start, x, y, angle, state, zone] = samples[index];
  const [end, nextX, nextY, nextAngle] = samples[index + 1] ?? samples[index];
  if (time > start && track.breaks.has(index)) {
    return end - start > LONGEST_GHOST ? null : { ...bodyOf(track, samples[index]), isGhost: true };
  }
  const part = end > start ? (time - start) / (end - start) : 0;
  const turn = Math.atan2(Math.sin(nextAngle - angle), Math.cos(nextAngle - angle));
  return bodyOf(track, [time, x + (nextX - x) * part, y + (nextY - y) * part, angle + turn * part, state, zone]);
}

/** A point that is given in the frame of a box. */
export function pointOf([x, y, angle], [u, v]) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x + u * cos - v * sin, y + u * sin + v * cos];
}

/** The points around a piece: a box, a capsule, or a polygon of offsets. */
export function boundary(piece) {
  const [, , , width, height, outline] = piece;
  const place = (offset) => pointOf(piece, offset);
  if (!outline) return [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([u, v]) => place([(u * width) / 2, (v * height) / 2]));
  if (outline !== "round") return outline.map(place);
  const radius = Math.min(width, height) / 2;
  return Array.from({ length: ROUND_POINTS }, (_, index) => {
    const turn = ((index + 0.5) * 2 * Math.PI) / ROUND_POINTS;
    const reach = (along, size) => along * radius + Math.sign(along) * (size / 2 - radius);
    return place([reach(Math.cos(turn), width), reach(Math.sin(turn), height)]);
  });
}

export function polygonsOf({ box, pieces }) {
  if (!pieces.length) return [boundary(box)];
  return pieces.map((piece) => boundary(piece).map((point) => pointOf(box, point)));
}

/** Bounds that grow. */
export class Bounds {
  low = [Infinity, Infinity];
  high = [-Infinity, -Infinity];

  add(point, margin = 0) {
    for (const axis of [0, 1]) {
      this.low[axis] = Math.min(this.low[axis], point[axis] - margin);
      this.high[axis] = Math.max(this.high[axis], point[axis] + margin);
    }
    return this;
  }

  addAll(points) {
    for (const point of points) this.add(point);
    return this;
  }

  get size() {
    return [0, 1].map((axis) => this.high[axis] - this.low[axis]);
  }

  get center() {
    return [0, 1].map((axis) => (this.high[axis] + this.low[axis]) / 2);
  }

  holds(point, margin = 0) {
    return [0, 1].every((axis) => this.low[axis] - margin <= point[axis] && point[axis] <= this.high[axis] + margin);
  }
}

/** The scene, and the tracks that are left out of it since they would shrink it to a speck. */
export function sceneBounds({ scene, fixed, tracks, events }) {
  const bounds = new Bounds();
  for (const piece of fixed) bounds.addAll(boundary(piece));
  for (const { point } of events) if (point) bounds.add(point);
  const played = tracks.filter(({ samples }) => samples.length);
  const ways = played.map((track) => {
    const body = bodyOf(track, track.samples[0]);
    bounds.addAll(polygonsOf(body).flat());
    const [way, radius] = [new Bounds(), Math.hypot(body.box[3], body.box[4]) / 2];
    for (const [, x, y] of track.samples) way.add([x, y], radius);
    return way;
  });
  const reach = Math.max(...bounds.size);
  let strays = new Set(ways.filter(({ low, high }) => !bounds.holds(low, reach) || !bounds.holds(high, reach)));
  // Where most go far and do not fall off anything, the journey is the scene.
  if (strays.size > ways.length / 2 && (scene.areVehicles || !fixed.length)) strays = new Set();
  for (const way of ways) if (!strays.has(way)) bounds.addAll([way.low, way.high]);
  if (!(Math.max(...bounds.size) > 0)) bounds.add(ways[0]?.low ?? [0, 0], 1);
  return { bounds, strays: played.filter((_, index) => strays.has(ways[index])) };
}
