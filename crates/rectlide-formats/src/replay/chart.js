// The curve of the chosen event.
/* global indexAt */

/** The plot within the picture. */
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 394, 8, 122];

export class Chart {
  /** `seek` goes to a time, and `seconds` spells one. */
  constructor(figure, seek, seconds) {
    Object.assign(this, { figure, seconds, svg: figure.querySelector("svg"), points: [] });
    const timeOf = ({ clientX }) => {
      const x = new DOMPoint(clientX, 0).matrixTransform(this.svg.getScreenCTM().inverse()).x;
      const [start, end] = this.range;
      return start + (end - start) * Math.min(Math.max((x - LEFT) / (RIGHT - LEFT), 0), 1);
    };
    this.svg.onpointerdown = (event) => seek(timeOf(event));
    this.svg.onpointermove = (event) => (event.buttons ? seek(timeOf(event)) : this.point(timeOf(event)));
    this.svg.onpointerleave = () => this.point(this.time);
    this.part("worst").onclick = () => seek(this.worst[0]);
  }

  part(name) {
    return this.figure.querySelector(`.${name}`);
  }

  /** Adds an element to the plot. */
  plot(tag, attributes, text = "") {
    const element = this.part("plot").appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
  }

  spell(value) {
    return `${value.toFixed(3).replace(/^-(?=[0.]+$)/, "").replace("-", "\u2212")} ${this.unit}`;
  }

  show(curve) {
    const [label, points, unit, span, thresholds] = curve ?? ["", []];
    const known = points.filter(([, value]) => value !== null);
    this.figure.hidden = !known.length;
    if (this.figure.hidden) return;
    const own = known.filter(([time]) => span[0] <= time && time <= span[1]);
    const worst = own.reduce((least, point) => (point[1] < least[1] ? point : least), own[0]);
    const range = [Math.min(known[0][0], span[0]), Math.max(known.at(-1)[0], span[1])];
    Object.assign(this, { points, unit, worst, range });

    // Vehicles that were far apart a moment before would flatten the part that matters.
    const levels = [0, ...thresholds.map(([, value]) => value)];
    const values = (points) => [...levels, ...points.map(([, value]) => value)];
    const [low, ownHigh] = [Math.min(...values(known)), Math.max(...values(own))];
    const high = Math.min(Math.max(...values(known)), ownHigh + 2 * (ownHigh - low) || Infinity);
    this.x = (time) => LEFT + (RIGHT - LEFT) * (range[1] > range[0] ? (time - range[0]) / (range[1] - range[0]) : 0.5);
    this.y = (value) => BOTTOM - 6 - ((BOTTOM - 6 - TOP) * (value - low)) / (high - low || 1);

    this.part("plot").replaceChildren();
    this.part("label").textContent = label;
    const width = Math.max(this.x(span[1]) - this.x(span[0]), 1);
    this.plot("rect", { class: "span", x: this.x(span[0]), y: TOP, width, height: BOTTOM - TOP });
    this.plotLevels(thresholds, [high, low]);
    this.plotCurve(known);
    this.plot("text", { x: LEFT, y: BOTTOM + 14 }, `${this.seconds(range[0])} s`);
    this.plot("text", { x: RIGHT, y: BOTTOM + 14, class: "end" }, `${this.seconds(range[1])} s`);
    this.part("worst").hidden = !worst;
    if (!worst) return;
    this.plot("circle", { class: "least", cx: this.x(worst[0]), cy: this.y(worst[1]), r: 3.5 });
    this.part("worst").textContent = `Worst: ${this.spell(worst[1])} at ${this.seconds(worst[0])} s`;
  }

  plotLevels(thresholds, extremes) {
    const line = (value) => `M${LEFT} ${this.y(value)}H${RIGHT}`;
    this.plot("path", { class: "zero", d: line(0) });
    for (const [name, value] of thresholds) {
      this.plot("path", { class: "threshold", d: line(value) });
      const y = this.y(value) + (value > 0 && this.y(value) > TOP + 12 ? -3 : 11);
      this.plot("text", { x: RIGHT - 2, y, class: "end" }, `${name}: ${this.spell(value)}`);
    }
    for (const value of [0, ...extremes.filter((value) => Math.abs(this.y(value) - this.y(0)) > 11)]) {
      this.plot("text", { x: LEFT - 4, y: this.y(value) + 4, class: "end" }, Number(value.toPrecision(3)));
    }
  }

  /** Dashes join the readings between which nothing is known. */
  plotCurve(known) {
    const { points } = this;
    const place = ([time, value]) => `${this.x(time)} ${this.y(value)}`;
    const isKnown = (index) => (points[index]?.[1] ?? null) !== null;
    const solid = points.map((point, index) => (isKnown(index) ? `${isKnown(index - 1) ? "L" : "M"}${place(point)}` : ""));
    const lone = points.filter((_, index) => isKnown(index) && !isKnown(index - 1) && !isKnown(index + 1));
    this.plot("path", { class: "curve guessed", d: `M${known.map(place).join("L")}` });
    this.plot("path", { class: "curve known", d: solid.join("") });
    this.plot("path", { class: "curve lone", d: lone.map((point) => `M${place(point)}h0`).join("") });
  }

  seek(time) {
    this.time = time;
    this.point(time);
  }

  /** Puts the cursor at a time, and gives the value there. */
  point(time) {
    if (this.figure.hidden) return;
    const index = indexAt(this.points, time);
    const [start, from] = this.points[index];
    const [end, to] = this.points[index + 1] ?? [start, null];
    const isBetween = time > start && from !== null && to !== null;
    const value = time === start ? from : isBetween ? from + ((to - from) * (time - start)) / (end - start) : null;
    const isOnChart = this.range[0] <= time && time <= this.range[1];
    this.part("cursor").setAttribute("d", isOnChart ? `M${this.x(time)} ${TOP}V${BOTTOM}` : "");
    this.part("value").textContent = `${value === null ? "no reading" : this.spell(value)} at ${this.seconds(time)} s`;
  }
}
