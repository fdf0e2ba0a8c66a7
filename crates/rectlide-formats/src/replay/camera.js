// Which part of the scene the map shows, and the gestures that change it.
/* global Bounds */

/** A pointer that moves fewer pixels than this has clicked. */
const CLICK_SLACK = 5;

export class Camera {
  /** `changed` is called after a change, `dragged` before one by hand, and `clicked` with a pixel. */
  constructor(canvas, bounds, yDown, { changed, dragged, clicked }) {
    Object.assign(this, { canvas, bounds, changed, down: yDown ? 1 : -1, center: bounds.center, magnification: 1 });
    const pointers = new Map();
    let travel = 0;
    const pixelOf = ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [clientX - left - canvas.clientLeft, clientY - top - canvas.clientTop];
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      travel = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, pixelOf(event));
    };
    canvas.onpointermove = (event) => {
      if (!pointers.has(event.pointerId)) return;
      const before = new Bounds().addAll(pointers.values());
      pointers.set(event.pointerId, pixelOf(event));
      const after = new Bounds().addAll(pointers.values());
      const way = [0, 1].map((axis) => after.center[axis] - before.center[axis]);
      travel += Math.hypot(...way);
      if (pointers.size === 1 && travel > CLICK_SLACK) dragged();
      this.pan(way);
      const spread = Math.hypot(...after.size) / Math.hypot(...before.size);
      if (spread > 0 && spread < Infinity) this.zoom(spread, after.center);
    };
    canvas.onpointerup = (event) => travel <= CLICK_SLACK && clicked(pixelOf(event));
    canvas.onlostpointercapture = ({ pointerId }) => pointers.delete(pointerId);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, pixelOf(event));
    };
  }

  get middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  /** The pixels per unit of length at which `bounds` just fill the map. */
  scaleFor({ size: [width, height] }) {
    return Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
  }

  /** Pixels per unit of length. */
  get scale() {
    return (this.scaleFor(this.bounds) || 1) * 0.94 * this.magnification;
  }

  /** A function from points to pixels, for as long as the camera stays as it is. */
  projection() {
    const { scale, middle, center, down } = this;
    return ([x, y]) => [middle[0] + (x - center[0]) * scale, middle[1] + (y - center[1]) * scale * down];
  }

  fit() {
    Object.assign(this, { center: this.bounds.center, magnification: 1 });
    this.changed();
  }

  pan([x, y]) {
    this.center = [this.center[0] - x / this.scale, this.center[1] - (y * this.down) / this.scale];
    this.changed();
  }

  /** Keeps still what is at `pixel`. */
  zoom(factor, pixel = this.middle) {
    this.magnification *= factor;
    this.pan([0, 1].map((axis) => (pixel[axis] - this.middle[axis]) * (1 - factor)));
  }

  /** Brings all of `region` into sight, and if that allows, near enough to see a body of `length`. */
  show(region, length) {
    const before = this.scale;
    const wanted = length > 0 && length * before < 30 ? 60 / length : before;
    this.magnification *= Math.min(wanted, 0.7 * this.scaleFor(region)) / before;
    const isInSight = (point) => {
      const pixel = this.projection()(point);
      return this.middle.every((middle, axis) => Math.abs(pixel[axis] - middle) < middle - 20);
    };
    if (this.magnification !== 1 || ![region.low, region.high].every(isInSight)) this.center = region.center;
  }
}
