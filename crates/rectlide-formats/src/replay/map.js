// Draws the bodies at one time.
/* global bodyAt, bodyOf, boundary, Bounds, Camera, pointOf, polygonsOf, sceneBounds */

/** A body can be clicked from this many pixels away. */
const CLICK_REACH = 12;
/** With no more bodies than this, all are named. */
const FEW_BODIES = 12;

export class MapView {
  time = 0;
  /** The event whose row is chosen. */
  chosen = null;
  /** The id that was searched for, and whether the map stays on it. */
  selected = null;
  follows = false;
  /** For how many seconds the point of an instant is marked. */
  afterglow = 0;

  /** `picked` gets the id of a body that is clicked, and `dragged` is called when the map is. */
  constructor(canvas, data, { picked, dragged }) {
    const { bounds, strays } = sceneBounds(data);
    Object.assign(this, { canvas, ...data, strays, context: canvas.getContext("2d") });
    this.camera = new Camera(canvas, bounds, data.scene.yDown, {
      changed: () => this.draw(),
      dragged,
      clicked: (pixel) => picked(this.bodyNear(pixel)?.track.id),
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** The chosen event, while the map is at its moment or within it. */
  get current() {
    const { chosen, time } = this;
    const [start, end] = chosen?.curve?.[3] ?? [chosen?.time, chosen?.end ?? chosen?.time];
    return time === chosen?.time || (start <= time && time <= end) ? chosen : null;
  }

  /** At the moment of the chosen event, its bodies are as it has them. */
  bodies() {
    const named = new Map(this.chosen?.poses);
    return this.tracks.flatMap((track, index) => {
      const played = bodyAt(track, this.time);
      const isPosed = named.has(index) && this.time === this.chosen.time;
      const body = isPosed ? { ...bodyOf(track, named.get(index)), zone: played?.zone ?? [] } : played;
      if (!body) return [];
      const isChosen = named.has(index) || track.id === this.selected;
      return { ...body, isChosen, look: this.scene.states[body.state], polygons: polygonsOf(body) };
    });
  }

  bodyNear(pixel) {
    const project = this.camera.projection();
    const distance = ({ box }) => Math.hypot(...project(box).map((it, axis) => it - pixel[axis]));
    const isHit = ({ polygons }) => new Bounds().addAll(polygons.flat().map(project)).holds(pixel, CLICK_REACH);
    return this.bodies().filter(isHit).sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Moves in on some bodies and points, if they are too small to see or out of sight. */
  show(bodies, points = []) {
    const region = new Bounds().addAll([...bodies.flatMap(polygonsOf).flat(), ...points]);
    const length = Math.max(0, ...bodies.map(({ box }) => Math.max(box[3], box[4])));
    if (bodies.length || points.length) this.camera.show(region, length);
  }

  choose(event) {
    this.chosen = event;
    const bodies = event.poses.map(([index, pose]) => bodyOf(this.tracks[index], pose));
    this.show(bodies, event.point ? [event.point] : []);
  }

  trace(polygons) {
    const { context } = this;
    context.beginPath();
    for (const polygon of polygons) {
      polygon.forEach((point, index) => context[index ? "lineTo" : "moveTo"](...this.pixel(point)));
      context.closePath();
    }
  }

  fill(polygons, color, opacity = 1) {
    this.trace(polygons);
    Object.assign(this.context, { fillStyle: color, globalAlpha: opacity }).fill();
    this.context.globalAlpha = 1;
  }

  stroke(color, lineWidth, dash = []) {
    this.context.setLineDash(dash);
    Object.assign(this.context, { strokeStyle: color, lineWidth, lineJoin: "round" }).stroke();
  }

  /** Writes at the first of some pixels where no other label is, or else at the last. */
  label(text, places, color) {
    const { context } = this;
    const half = context.measureText(text).width / 2;
    const isFree = ([x, y]) => this.labels.every(([u, v, other]) => Math.abs(x - u) > half + other || Math.abs(y - v) > 13);
    const [x, y] = places.length > 1 ? (places.find(isFree) ?? places.at(-1)) : places[0];
    if (places.length > 1) this.labels.push([x, y, half]);
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: this.color("floor"), lineWidth: 3, fillStyle: color });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  draw() {
    const { canvas, context, camera } = this;
    const bodies = this.bodies();
    const followed = this.follows && bodies.find(({ track }) => track.id === this.selected);
    if (followed) camera.center = followed.box.slice(0, 2);
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center" });
    const style = getComputedStyle(canvas);
    const color = (name) => style.getPropertyValue(`--${name}`);
    Object.assign(this, { pixel: camera.projection(), scale: camera.scale, color, labels: [] });

    const wall = color("wall");
    for (const piece of this.fixed) {
      this.fill([boundary(piece)], wall);
      this.stroke(wall, 1);
    }
    const walls = (this.chosen?.fixed ?? []).map(([id, start, end]) => [id, this.fixed.slice(start, end).map(boundary)]);
    for (const [, polygons] of walls) {
      this.fill(polygons, color("faint"));
      this.stroke(color("ink"), 2);
    }
    for (const { zone, look, isGhost } of bodies) if (zone.length && !isGhost) this.fill(zone.map(boundary), look.color, 0.22);
    for (const isChosen of [false, true]) bodies.forEach((body) => body.isChosen === isChosen && this.drawBody(body));
    this.drawPoints();
    const chosen = bodies.filter(({ isChosen }) => isChosen);
    const meeting = new Bounds().addAll(chosen.map(({ box }) => this.pixel(box))).center;
    for (const body of bodies) this.drawLabels(body, bodies.length <= FEW_BODIES, meeting);
    for (const [id, polygons] of walls) this.drawWallName(id, polygons);
    const named = chosen.map(({ track, look }) => `${track.id}: ${look.label}`);
    canvas.ariaLabel = ["The scene at the chosen time", ...named].join("; ");
  }

  drawBody({ box, polygons, look, isChosen, isGhost }) {
    if (isGhost) {
      this.trace(polygons);
      return this.stroke(this.color("faint"), 1.5, [4, 3]);
    }
    this.fill(polygons, look.color, isChosen ? 0.92 : 0.75);
    this.stroke(isChosen ? this.color("ink") : look.color, isChosen ? 2 : 1);
    if (this.scene.areVehicles) {
      const arrow = [[0.42, 0], [0.14, 0.3], [0.14, -0.3]].map(([u, v]) => pointOf(box, [u * box[3], v * box[4]]));
      this.fill([arrow], this.color("paper"), 0.9);
    }
  }

  /** The chosen bodies have their labels on the side away from `meeting`, so as not to hide it. */
  drawLabels({ track, time, box, polygons, look, isChosen, isGhost }, areFew, meeting) {
    const isNamed = areFew || isChosen || Math.max(box[3], box[4]) * this.scale > 36;
    const badge = isGhost ? "" : look.badge;
    if (!isNamed && !badge) return;
    const { low, high, center } = new Bounds().addAll(polygons.flat().map(this.pixel));
    const rows = (first, step) => (isChosen || areFew ? [0, 1, 2] : [0]).map((row) => [center[0], first + row * step]);
    const name = time === this.time ? track.id : `${track.id} at ${Number(time.toFixed(3))} s`;
    const [above, below] = [rows(low[1] - 5, -14), rows(high[1] + 14, 14)];
    const side = isChosen ? (center[1] - meeting[1]) / (high[1] - low[1]) : 0;
    if (isNamed) this.label(name, side < -0.1 ? above : below, this.color(isGhost ? "faint" : "ink"));
    if (badge) this.label(isChosen ? `${badge} ${look.label}` : badge, side > 0.1 ? below : above, look.color);
  }

  /** A wall can be far longer than the map is wide, so its name stays near the event. */
  drawWallName(id, polygons) {
    const { low, high } = new Bounds().addAll(polygons.flat().map(this.pixel));
    const near = this.pixel(this.chosen.point ?? this.chosen.poses[0]?.[1].slice(1) ?? polygons[0][0]);
    const margin = this.context.measureText(id).width / 2 + 4;
    const within = (value, least, most) => Math.min(Math.max(value, least), most);
    const x = within(within(near[0], low[0], high[0]), margin, this.canvas.clientWidth - margin);
    const y = within(near[1], low[1], high[1]);
    const places = [36, -36, 52, -52].map((offset) => [x, y + offset]);
    const isOnMap = ([, y]) => y > 12 && y < this.canvas.clientHeight - 4;
    this.label(id, [...places.filter(isOnMap), [x, y]], this.color("ink"));
  }

  /** At the moment of the chosen event, its point is the only one. */
  drawPoints() {
    for (const event of this.time === this.chosen?.time ? [this.chosen] : this.events) {
      const end = event.end ?? event.time + this.afterglow;
      if (!event.point || this.time < event.time || this.time > end) continue;
      this.context.beginPath();
      this.context.arc(...this.pixel(event.point), 7, 0, 2 * Math.PI);
      this.stroke(this.color("paper"), 5);
      this.stroke(this.color("alert"), 2.5);
    }
  }
}
