// Draws the boxes at one time, and lets the user pan and zoom.

const ROUND_POINTS = 64;

/** Where a track is at `time`, or null if it is not there. */
function poseAt(track, time, maxGap) {
  const { samples } = track;
  if (!samples.length || time < samples[0][0] || time > samples.at(-1)[0]) return null;
  let [low, high] = [0, samples.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (samples[middle][0] <= time) low = middle;
    else high = middle - 1;
  }
  const [start, x, y, angle, state, zone = []] = samples[low];
  const [end, nextX, nextY, nextAngle] = samples[low + 1] ?? samples[low];
  if (maxGap !== null && end - start > maxGap && time > start) return null;
  const part = end > start ? (time - start) / (end - start) : 0;
  const turn = Math.atan2(Math.sin(nextAngle - angle), Math.cos(nextAngle - angle));
  const box = [x + (nextX - x) * part, y + (nextY - y) * part, angle + turn * part, ...track.size];
  return { box, state, zone };
}

/** A point given in parts of the box's size from its centre. */
function pointOf([x, y, angle, width, height], along, across) {
  const [cos, sin, u, v] = [Math.cos(angle), Math.sin(angle), along * width, across * height];
  return [x + u * cos - v * sin, y + u * sin + v * cos];
}

function corners(box) {
  return [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(([u, v]) => pointOf(box, u, v));
}

/** The points around what a box holds: all of it, a capsule, or a polygon of offsets. */
function boundary(box, outline) {
  if (!outline) return corners(box);
  const [x, y, angle, width, height] = box;
  const place = ([u, v]) => pointOf([x, y, angle, 1, 1], u, v);
  if (outline !== "round") return outline.map(place);
  const radius = Math.min(width, height) / 2;
  return Array.from({ length: ROUND_POINTS }, (_, index) => {
    const turn = ((index + 0.5) * 2 * Math.PI) / ROUND_POINTS;
    const reach = (along, size) => along * radius + Math.sign(along) * (size / 2 - radius);
    return place([reach(Math.cos(turn), width), reach(Math.sin(turn), height)]);
  });
}

export class MapView {
  constructor(canvas, { scene, tracks, events }) {
    Object.assign(this, { canvas, scene, tracks, events, time: 0, chosen: null });
    this.context = canvas.getContext("2d");
    this.down = scene.yDown ? 1 : -1;
    this.bounds = [Infinity, Infinity, -Infinity, -Infinity];
    this.fixed = [...scene.fixed.map((box) => [box]), ...scene.fixedFigures];
    this.outlines = new Map(scene.outlines);
    for (const [box] of this.fixed) this.include(box);
    for (const { size, samples } of tracks) {
      for (const [, x, y, angle] of samples) this.include([x, y, angle, ...size]);
    }
    if (this.bounds[0] === Infinity) this.bounds = [0, 0, 1, 1];
    this.fit();
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.pan(event.movementX, event.movementY);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const x = event.offsetX - canvas.clientWidth / 2;
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, x, event.offsetY - canvas.clientHeight / 2);
    };
  }

  include(box) {
    for (const [x, y] of corners(box)) {
      const [left, low, right, high] = this.bounds;
      this.bounds = [Math.min(left, x), Math.min(low, y), Math.max(right, x), Math.max(high, y)];
    }
  }

  /** Pixels per unit of length. */
  get scale() {
    const [left, low, right, high] = this.bounds;
    const { clientWidth, clientHeight } = this.canvas;
    const whole = Math.min(clientWidth / (right - left), clientHeight / (high - low));
    return (Number.isFinite(whole) ? whole : 1) * 0.94 * this.magnification;
  }

  fit() {
    const [left, low, right, high] = this.bounds;
    this.center = [(left + right) / 2, (low + high) / 2];
    this.magnification = 1;
    this.draw();
  }

  pan(x, y) {
    this.center = [this.center[0] - x / this.scale, this.center[1] - (y * this.down) / this.scale];
    this.draw();
  }

  /** Keeps still the point that is `x`, `y` pixels from the middle. */
  zoom(factor, x = 0, y = 0) {
    this.magnification *= factor;
    this.pan(x * (1 - factor), y * (1 - factor));
  }

  /** Moves in on an event, if its boxes are too small to see or out of sight. */
  focus(event) {
    this.chosen = event;
    const involved = this.tracks.filter((track) => event.ids.includes(track.id));
    const boxes = involved.flatMap((track) => poseAt(track, event.time, null) ?? []);
    if (!boxes.length) return;
    const pixels = Math.max(...boxes.map(({ box }) => Math.max(box[3], box[4]))) * this.scale;
    if (pixels > 0 && pixels < 30) this.magnification *= 60 / pixels;
    if (this.magnification > 1) this.center = event.point ?? boxes[0].box.slice(0, 2);
  }

  pixel([x, y]) {
    const { scale, middle } = this.frame;
    return [middle[0] + (x - this.center[0]) * scale, middle[1] + (y - this.center[1]) * scale * this.down];
  }

  fill(polygons, color, opacity = 1) {
    const { context } = this;
    context.beginPath();
    for (const polygon of polygons) {
      context.moveTo(...this.pixel(polygon.at(-1)));
      for (const point of polygon) context.lineTo(...this.pixel(point));
    }
    Object.assign(context, { fillStyle: color, globalAlpha: opacity });
    context.fill();
    context.globalAlpha = 1;
  }

  stroke(color, lineWidth) {
    Object.assign(this.context, { strokeStyle: color, lineWidth, lineJoin: "round" });
    this.context.stroke();
  }

  label(text, x, y, color) {
    const { context, frame } = this;
    Object.assign(context, { strokeStyle: frame.color("floor"), lineWidth: 3, fillStyle: color });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  draw() {
    const { canvas, context, scene } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center" });
    const style = getComputedStyle(canvas);
    const color = (name) => style.getPropertyValue(`--${name}`);
    const middle = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    this.frame = { scale: this.scale, middle, color };

    for (const [box, outline] of this.fixed) {
      this.fill([boundary(box, outline)], color("wall"));
      this.stroke(color("wall"), 1);
    }
    const shown = this.tracks.flatMap((track, index) => {
      const pose = poseAt(track, this.time, scene.maxGap);
      if (!pose) return [];
      const look = scene.states[pose.state] ?? { color: color("box"), badge: "" };
      const isChosen = this.chosen?.ids.includes(track.id);
      return { ...pose, outline: this.outlines.get(index), look, id: track.id, isChosen };
    });
    for (const { zone, look } of shown) this.fill(zone.map(corners), look.color, 0.22);
    for (const body of shown) this.drawBody(body);
    for (const body of shown) this.drawLabels(body, shown.length <= 12);
    this.drawEvents();
  }

  drawBody({ box, outline, look, isChosen }) {
    this.fill([boundary(box, outline)], look.color, 0.75);
    this.stroke(isChosen ? this.frame.color("ink") : look.color, isChosen ? 2 : 1);
    if (this.scene.showHeading) {
      const arrow = [[0.42, 0], [0.14, 0.3], [0.14, -0.3]].map(([u, v]) => pointOf(box, u, v));
      this.fill([arrow], this.frame.color("paper"), 0.9);
    }
  }

  drawLabels({ box, look, id, isChosen }, areFew) {
    const { scale, color } = this.frame;
    const [x] = this.pixel(box);
    const heights = corners(box).map((corner) => this.pixel(corner)[1]);
    if (areFew || isChosen || Math.max(box[3], box[4]) * scale > 36) {
      this.label(id, x, Math.max(...heights) + 14, color("ink"));
    }
    if (look.badge) this.label(look.badge, x, Math.min(...heights) - 5, look.color);
  }

  drawEvents() {
    for (const event of this.events) {
      const end = event.end ?? event.time + this.afterglow;
      if (!event.point || this.time < event.time || this.time > end) continue;
      this.context.beginPath();
      this.context.arc(...this.pixel(event.point), 7, 0, 2 * Math.PI);
      this.stroke(this.frame.color("paper"), 5);
      this.stroke(this.frame.color("alert"), 2.5);
    }
  }
}
