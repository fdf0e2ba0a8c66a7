/** `rectlide/world`: a scene that changes, with its queries, stepping and the character mover. */

import { decodeFigure, encodeShape, Figure, makers, type Shape } from "./figure.js";
import type { Boxes, ClosestPoints, Impact, Policy, Ray, RayHit, Vec2 } from "./types.js";
import instantiate, * as wasm from "./wasm/world.js";
import { FACES, RESPONSES } from "./wire/choices.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import { Module, Owned, type WasmSource } from "./wire/module.js";
import type {
  Body,
  Face,
  BodyFields,
  Handle,
  Move,
  MoveOptions,
  Query,
  Response,
  SavedBytes,
  SceneBodies,
  StepOptions,
  StepReport,
  WorldEvent,
} from "./world-types.js";

export { Figure, type Shape } from "./figure.js";
export type * from "./world-types.js";

/** An answer about one of the world's bodies. */
export type Found<T> = T & { body: Handle };

/** Chooses the response to an obstacle. It may read the world, and may be asked more than once. */
export type Respond<Data> = (obstacle: Handle, data: Data) => Response;

const handles = decode.numbers;

function found<T>(decoder: decode.Decoder<T>): decode.Decoder<Found<T>> {
  return (from) => ({ body: decode.number(from), ...decoder(from) });
}

/** A figure brings its outline. A box is a new frame for the outline that the body has. */
const newShape: encode.Encoder = (out, value, name) => {
  const figure = value instanceof Figure ? value : undefined;
  encode.box(out, figure?.frame ?? value, name);
  encode.optional(encode.outline)(out, figure?.outline, name);
};
const newBody = encode.settings({ shape: encodeShape }, encode.bodyFields);
const bodyChange = encode.settings({}, { shape: newShape, ...encode.bodyFields });
const slideRule = encode.list(encode.between(-Infinity, Infinity));

/** `slide` is not enumerable, so that a move can be cloned, posted and compared as a plain value. */
const move: decode.Decoder<Move> = (from) => {
  const fields = decode.move(from);
  const rule = decode.numbers(from);
  const slide = (velocity: Vec2) =>
    module.ask(decode.vec2, () => wasm.slide(send(["rule", slideRule, rule], ["velocity", encode.vec2, velocity])));
  return Object.defineProperty(fields, "slide", { value: slide }) as Move;
};

function sendHandle(handle: Handle): Float64Array {
  return send(["handle", encode.handle, handle]);
}

function sendHandles(handles: readonly Handle[]): Float64Array {
  return send(["handles", encode.list(encode.handle), handles]).slice(1);
}

/** Unlike instanceof, the tag also knows a buffer from another frame or test sandbox. */
function sendBytes(saved: SavedBytes): Uint8Array {
  if (ArrayBuffer.isView(saved)) return new Uint8Array(saved.buffer, saved.byteOffset, saved.byteLength);
  if (Object.prototype.toString.call(saved) === "[object ArrayBuffer]") return new Uint8Array(saved);
  return encode.refuse("saved", saved, "a Uint8Array or ArrayBuffer");
}

type QueryName = "at_point" | "in_region" | "contained_in" | "fits" | "raycast" | "raycast_all" | "cast" | "nearest";

const module = new Module("rectlide/world", instantiate);
makers.push([module, wasm.make_figure]);

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return module.init(source ?? new URL("./wasm/world_bg.wasm", import.meta.url));
}

const [points, pieces] = [encode.list(encode.vec2), decode.list(decodeFigure)];

/** Cuts a simple polygon, less its holes, into few convex figures that fill it exactly. */
export function splitPolygon(corners: readonly Vec2[], holes: readonly (readonly Vec2[])[] = []): Figure[] {
  const sent = send(["points", points, corners], ["holes", encode.list(points), holes]);
  return module.ask(pieces, () => wasm.split_polygon(sent));
}

/** The segments of an open path. */
export function splitPolyline(path: readonly Vec2[]): Figure[] {
  const sent = send(["points", points, path]);
  return module.ask(pieces, () => wasm.split_polyline(sent));
}

/** Bodies with a value each: move them, ask about them, and step them. */
export class World<Data = void> {
  #owned = new Owned(module.run(() => new wasm.World()));
  #data = new Map<Handle, Data>();

  /** Gives its WebAssembly memory back now. Otherwise that waits for garbage collection. */
  free(): void {
    this.#owned.free();
  }

  /** A copy that continues bit for bit, under the same handles. The data values are shared. */
  clone(): World<Data> {
    const copy = new World<Data>();
    copy.free();
    copy.#owned = new Owned(this.#owned.inner.duplicate());
    copy.#data = new Map(this.#data);
    return copy;
  }

  /**
   * The whole world but for its data, which you keep by handle. Every later release reads it, and in this one it
   * continues bit for bit, in any language, with the same handles, contacts and sleep.
   */
  toBytes(): Uint8Array<ArrayBuffer> {
    return this.#owned.inner.to_bytes() as Uint8Array<ArrayBuffer>;
  }

  /** The world that gave these bytes. `dataOf` gives each body its data. */
  static fromBytes(saved: SavedBytes): World;
  static fromBytes<Data>(saved: SavedBytes, dataOf: (body: Handle) => Data): World<Data>;
  static fromBytes<Data>(saved: SavedBytes, dataOf?: (body: Handle) => Data): World<Data> {
    const world = new World<Data>();
    world.#load("open", saved, dataOf);
    return world;
  }

  /**
   * Becomes the world that gave these bytes, in the memory that it has: the way to roll back. Bad bytes change nothing.
   *
   * A body that is in both keeps its data. The others get theirs from `dataOf`, or have `undefined`.
   */
  restore(saved: SavedBytes, dataOf?: (body: Handle) => Data): void {
    this.#load("restore", saved, dataOf);
  }

  #load(how: "open" | "restore", saved: SavedBytes, dataOf?: (body: Handle) => Data): void {
    send(["dataOf", encode.optional(encode.callback), dataOf]);
    const [bytes, old] = [sendBytes(saved), this.#data];
    const bodies = module.ask(handles, () => this.#owned.inner[how](bytes));
    // The handles come first, so that the world is whole even if `dataOf` throws.
    this.#data = new Map(bodies.map((body) => [body, old.get(body) as Data]));
    if (dataOf) for (const body of bodies) if (!old.has(body)) this.#data.set(body, dataOf(body));
  }

  /** A hash of {@link toBytes}, as 16 hex digits, for peers to see whether they still agree. */
  checksum(): string {
    return this.#owned.inner.checksum().toString(16).padStart(16, "0");
  }

  /** The bodies as they are now, with no rounding, for `writeScene`. Without `idOf`, they are numbered. */
  scene(idOf?: (body: Handle, data: Data) => string): SceneBodies {
    const all = this.handles();
    const bodies = all.map((body) => ({ ...this.body(body), shape: this.figure(body).frame }));
    return idOf ? { bodies, ids: all.map((body) => idOf(body, this.data(body))) } : { bodies };
  }

  /** The number of bodies. */
  get size(): number {
    return this.#data.size;
  }

  /** Every body's handle, in the order of insertion. */
  handles(): Handle[] {
    return [...this.#data.keys()];
  }

  /** Whether the handle's body is still in this world. */
  has(handle: Handle): boolean {
    return this.#data.has(handle);
  }

  /** Adds a body, on top of the others. Only `shape` is needed. */
  insert(body: BodyFields & { shape: Shape }, data: Data): Handle {
    const sent = send(["body", newBody, body]);
    const handle = module.ask(decode.number, () => this.#owned.inner.insert(sent));
    this.#data.set(handle, data);
    return handle;
  }

  /** Removes a body and gives back its data. Its contacts end in the next update or step. */
  remove(handle: Handle): Data {
    const data = this.data(handle);
    module.run(() => this.#owned.inner.remove(sendHandle(handle)));
    this.#data.delete(handle);
    return data;
  }

  /** The value that was inserted with a body. */
  data(handle: Handle): Data {
    if (!this.has(handle)) encode.refuse("handle", handle, "the handle of a body in this world");
    return this.#data.get(handle) as Data;
  }

  /** Replaces the value that a body carries. */
  setData(handle: Handle, data: Data): void {
    this.data(handle);
    this.#data.set(handle, data);
  }

  /** A body's shape with its outline. */
  figure(handle: Handle): Figure {
    return module.ask(decodeFigure, () => this.#owned.inner.figure(sendHandle(handle)));
  }

  /** Five numbers for each body, as {@link setShapes} takes them: cx, cy, width, height, angle. */
  shapes(handles: readonly Handle[] = this.handles()): Float64Array {
    return this.#owned.inner.shapes(sendHandles(handles));
  }

  /** Two numbers for each body: vx, vy. */
  velocities(handles: readonly Handle[] = this.handles()): Float64Array {
    return this.#owned.inner.velocities(sendHandles(handles));
  }

  /** Whether a dynamic body has come to rest, so that steps cost nothing for it. */
  isAsleep(handle: Handle): boolean {
    return module.ask(decode.boolean, () => this.#owned.inner.is_asleep(sendHandle(handle)));
  }

  /** A copy of a body as it is now. */
  body(handle: Handle): Required<Body> {
    return module.ask(decode.body, () => this.#owned.inner.body(sendHandle(handle)));
  }

  /** Changes the given fields. If one is invalid, the body stays as it was. */
  edit(handle: Handle, change: BodyFields): void {
    const sent = send(["handle", encode.handle, handle], ["change", bodyChange, change]);
    module.run(() => this.#owned.inner.edit(sent));
  }

  /** Moves, turns or resizes a body, whatever is in the way. A box is a new frame for its outline. */
  setShape(handle: Handle, shape: Shape): void {
    if (shape instanceof Figure) return this.edit(handle, { shape });
    const sent = send(["handle", encode.handle, handle], ["shape", encode.box, shape]);
    module.run(() => this.#owned.inner.set_shape(sent));
  }

  /** {@link setShape} for many bodies. It stops at a stale handle, and keeps the changes before it. */
  setShapes(handles: readonly Handle[], boxes: Boxes): void {
    const sent = sendHandles(handles);
    const [numbers, narrow] = encode.boxes("boxes", boxes);
    if (numbers.length !== 5 * sent.length)
      encode.refuse("boxes.length", numbers.length, "five numbers for each handle");
    module.run(() => this.#owned.inner.set_shapes(sent, numbers, narrow));
  }

  /** Moves a body by `offset`, whatever is in the way. */
  translate(handle: Handle, offset: Vec2): void {
    const sent = send(["handle", encode.handle, handle], ["offset", encode.vec2, offset]);
    module.run(() => this.#owned.inner.translate(sent));
  }

  /** Gives a body a new size if there is room, and says whether there was. The face `anchor` stays in place. */
  resize(handle: Handle, size: Vec2, anchor: Face): boolean {
    const sent = send(
      ["handle", encode.handle, handle],
      ["size", encode.vec2, size],
      ["anchor", encode.oneOf(FACES), anchor],
    );
    return module.ask(decode.boolean, () => this.#owned.inner.resize(sent));
  }

  /** Puts a body on top of the others, for {@link atPoint} and {@link inRegion}. */
  bringToFront(handle: Handle): void {
    this.#owned.inner.bring_to_front(sendHandle(handle));
  }

  /** Rebuilds the index, which speeds up queries after a level is loaded. */
  optimize(): void {
    this.#owned.inner.optimize();
  }

  /** Every pair that collides now, but for pairs of static bodies and layers that do not meet. */
  pairs(policy?: Policy): [Handle, Handle][] {
    const sent = send(["policy", encode.policy, policy]);
    return module.ask(
      decode.list((from) => [decode.number(from), decode.number(from)]),
      () => this.#owned.inner.pairs(sent),
    );
  }

  /** The contacts that began or ended since the last update, for a world that is moved by hand. */
  updateContacts(policy?: Policy): WorldEvent[] {
    const sent = send(["policy", encode.policy, policy]);
    return module.ask(decode.events, () => this.#owned.inner.update_contacts(sent));
  }

  /** The events of the last update or step, in order of time. */
  events(): WorldEvent[] {
    return module.ask(decode.events, () => this.#owned.inner.events());
  }

  /** The bodies that were in contact with this one at the last update or step. */
  contactsOf(handle: Handle): Handle[] {
    return module.ask(handles, () => this.#owned.inner.contacts_of(sendHandle(handle)));
  }

  /** Advances by `dt` seconds, resolves the contacts, and fills {@link events}. */
  step(dt: number, options?: StepOptions): StepReport {
    const sent = send(["dt", encode.length, dt], ["options", encode.stepOptions, options]);
    return module.ask(decode.stepReport, () => this.#owned.inner.step(sent));
  }

  /** Gives a character options of its own for {@link step}; `null` takes them away. */
  setMoveOptions(handle: Handle, options: MoveOptions | null): void {
    const sent = send(
      ["handle", encode.handle, handle],
      ["options", encode.optional(encode.moveOptions, null), options],
    );
    this.#owned.inner.set_move_options(sent);
  }

  /** The options that a body has of its own. */
  moveOptions(handle: Handle): Required<MoveOptions> | null {
    return module.ask(decode.optional(decode.moveOptions), () => this.#owned.inner.move_options(sendHandle(handle)));
  }

  /** A character's move in the latest step, or the move by hand that took its place. */
  lastMove(handle: Handle): Move | null {
    return module.ask(decode.optional(move), () => this.#owned.inner.last_move(sendHandle(handle)));
  }

  /** Moves a body by `way` as far as it can go, sliding along what it meets. */
  moveAndSlide(handle: Handle, way: Vec2, options?: MoveOptions): Move {
    // Games call this most, and an array takes far longer to send than three numbers.
    const head: number[] = [];
    encode.handle(head, handle, "handle");
    encode.vec2(head, way, "way");
    const [x, y] = [head[1] as number, head[2] as number];
    const sent = options === undefined ? undefined : send(["options", encode.moveOptions, options]);
    return module.ask(move, () => this.#owned.inner.move_and_slide(handle, x, y, sent));
  }

  /** As {@link moveAndSlide}, with a response chosen for each obstacle. */
  moveWith(handle: Handle, way: Vec2, options: MoveOptions, respond: Respond<Data>): Move {
    return this.#move(handle, way, options, respond, true);
  }

  /** What {@link moveWith} would do. The world does not change. */
  previewMove(handle: Handle, way: Vec2, options?: MoveOptions, respond: Respond<Data> = () => "slide"): Move {
    return this.#move(handle, way, options, respond, false);
  }

  #move(handle: Handle, way: Vec2, options: MoveOptions | undefined, respond: Respond<Data>, commit: boolean): Move {
    const sent = send(
      ["handle", encode.handle, handle],
      ["way", encode.vec2, way],
      ["options", encode.moveOptions, options],
    );
    encode.callback([], respond, "respond");
    return this.#consult(
      (obstacle, data) => send(["respond's answer", encode.oneOf(RESPONSES), respond(obstacle, data)])[0],
      (responder) => module.ask(move, () => this.#owned.inner.move_with(sent, responder, commit)),
    );
  }

  /** Makes a call that asks about bodies. An exception must not unwind through it, which would leave the world borrowed. */
  #consult<T>(answer: (body: Handle, data: Data) => unknown, call: (responder: object) => T): T {
    const thrown: unknown[] = [];
    const respond = (address: number) => {
      try {
        const body = module.ask(decode.number, () => address);
        return answer(body, this.data(body));
      } catch (error) {
        thrown.push(error);
        return -1;
      }
    };
    const result = call({ respond });
    if (thrown.length) throw thrown[0];
    return result;
  }

  #query<T>(name: QueryName, decoder: decode.Decoder<T>, sent: Float64Array, query?: Query<Data>): T {
    const ask = (responder?: object) => module.ask(decoder, () => this.#owned.inner[name](sent, responder));
    return query?.matching ? this.#consult((body, data) => (query.matching?.(body, data) ? 1 : 0), ask) : ask();
  }

  /** The bodies under a point, topmost first: the latest to be inserted or brought to the front. */
  atPoint(point: Vec2, query?: Query<Data>): Handle[] {
    const sent = send(["point", encode.vec2, point], ["query", encode.pointQuery, query]);
    return this.#query("at_point", handles, sent, query);
  }

  /** The bodies that collide with `region`, from the bottom up. */
  inRegion(region: Shape, query?: Query<Data>): Handle[] {
    const sent = send(["region", encodeShape, region], ["query", encode.query, query]);
    return this.#query("in_region", handles, sent, query);
  }

  /** The bodies wholly inside `region`, from the bottom up. */
  containedIn(region: Shape, query?: Query<Data>): Handle[] {
    const sent = send(["region", encodeShape, region], ["query", encode.query, query]);
    return this.#query("contained_in", handles, sent, query);
  }

  /** Whether `shape` would collide with nothing. */
  fits(shape: Shape, query?: Query<Data>): boolean {
    const sent = send(["shape", encodeShape, shape], ["query", encode.query, query]);
    return this.#query("fits", decode.boolean, sent, query);
  }

  /** The first body along a ray. */
  raycast(ray: Ray, query?: Query<Data>): Found<RayHit> | null {
    const sent = send(["ray", encode.ray, ray], ["query", encode.pointQuery, query]);
    return this.#query("raycast", decode.optional(found(decode.rayHit)), sent, query);
  }

  /** Every body along a ray, nearest first. */
  raycastAll(ray: Ray, query?: Query<Data>): Found<RayHit>[] {
    const sent = send(["ray", encode.ray, ray], ["query", encode.pointQuery, query]);
    return this.#query("raycast_all", decode.list(found(decode.rayHit)), sent, query);
  }

  /** The first body that `shape` hits when it moves by `way`. In the impact, `shape` is A. */
  cast(shape: Shape, way: Vec2, query?: Query<Data>): Found<Impact> | null {
    const sent = send(["shape", encodeShape, shape], ["way", encode.vec2, way], ["query", encode.query, query]);
    return this.#query("cast", decode.optional(found(decode.impact)), sent, query);
  }

  /** The body nearest to a point. In the closest points, the point is A. */
  nearest(point: Vec2, query?: Query<Data>): Found<ClosestPoints> | null {
    const sent = send(["point", encode.vec2, point], ["query", encode.pointQuery, query]);
    return this.#query("nearest", decode.optional(found(decode.closestPoints)), sent, query);
  }
}
