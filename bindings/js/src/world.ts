/** `rectlide/world`: a scene that changes, with its queries, stepping and the character mover. */

import type { Box, Boxes, ClosestPoints, Impact, Policy, Ray, RayHit, Vec2 } from "./types.js";
import instantiate, * as wasm from "./wasm/world.js";
import { RESPONSES } from "./wire/choices.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import { Module, Owned, type WasmSource } from "./wire/module.js";
import type {
  Body,
  BodyChange,
  Handle,
  Move,
  MoveOptions,
  Query,
  Response,
  StepOptions,
  StepReport,
  WorldEvent,
} from "./world-types.js";

export type * from "./world-types.js";

/** An answer about one of the world's bodies. */
export type Found<T> = T & { body: Handle };

/** Chooses the response to an obstacle. It may read the world, and may be asked more than once. */
export type Respond<Data> = (obstacle: Handle, data: Data) => Response;

const handles = decode.list(decode.number);

function found<T>(decoder: decode.Decoder<T>): decode.Decoder<Found<T>> {
  return (from) => ({ body: decode.number(from), ...decoder(from) });
}

const module = new Module("rectlide/world", instantiate);

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return module.init(source ?? new URL("./wasm/world_bg.wasm", import.meta.url));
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
  insert(body: BodyChange & { shape: Box }, data: Data): Handle {
    const sent = send(["body", encode.body, body]);
    const handle = module.ask(decode.number, () => this.#owned.inner.insert(sent));
    this.#data.set(handle, data);
    return handle;
  }

  /** Removes a body and gives back its data. Its contacts end in the next update or step. */
  remove(handle: Handle): Data {
    const data = this.data(handle);
    module.run(() => this.#owned.inner.remove(send(["handle", encode.handle, handle])));
    this.#data.delete(handle);
    return data;
  }

  /** The value that was inserted with a body. */
  data(handle: Handle): Data {
    if (!this.has(handle)) encode.refuse("handle", handle, "the handle of a body in this world");
    return this.#data.get(handle) as Data;
  }

  /** A copy of a body as it is now. */
  body(handle: Handle): Body {
    const sent = send(["handle", encode.handle, handle]);
    return module.ask(decode.body, () => this.#owned.inner.body(sent));
  }

  /** Changes the given fields. If one is invalid, the body stays as it was. */
  edit(handle: Handle, change: BodyChange): void {
    const sent = send(["handle", encode.handle, handle], ["change", encode.bodyChange, change]);
    module.run(() => this.#owned.inner.edit(sent));
  }

  /** Moves, turns or resizes a body, whatever is in the way. */
  setShape(handle: Handle, shape: Box): void {
    const sent = send(["handle", encode.handle, handle], ["shape", encode.box, shape]);
    module.run(() => this.#owned.inner.set_shape(sent));
  }

  /** {@link setShape} for many bodies. It stops at a stale handle, and keeps the changes before it. */
  setShapes(handles: readonly Handle[], boxes: Boxes): void {
    const sent = send(["handles", encode.list(encode.handle), handles]).slice(1);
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
    const sent = send(["handle", encode.handle, handle]);
    return module.ask(handles, () => this.#owned.inner.contacts_of(sent));
  }

  /** Advances by `dt` seconds, resolves the contacts, and fills {@link events}. */
  step(dt: number, options?: StepOptions): StepReport {
    const sent = send(["dt", encode.length, dt], ["options", encode.stepOptions, options]);
    return module.ask(decode.stepReport, () => this.#owned.inner.step(sent));
  }

  /** Moves a body by `way` as far as it can go, sliding along what it meets. */
  moveAndSlide(handle: Handle, way: Vec2, options?: MoveOptions): Move {
    const sent = send(
      ["handle", encode.handle, handle],
      ["way", encode.vec2, way],
      ["options", encode.moveOptions, options],
    );
    return module.ask(decode.move, () => this.#owned.inner.move_and_slide(sent));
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
    if (typeof respond !== "function") encode.refuse("respond", respond, "a function");
    // An exception must not unwind through WebAssembly, which would leave the world borrowed.
    const thrown: unknown[] = [];
    const responder = {
      respond: (address: number) => {
        try {
          const obstacle = module.ask(decode.number, () => address);
          return send(["respond's answer", encode.oneOf(RESPONSES), respond(obstacle, this.data(obstacle))])[0];
        } catch (error) {
          thrown.push(error);
          return -1;
        }
      },
    };
    const move = module.ask(decode.move, () => this.#owned.inner.move_with(sent, responder, commit));
    if (thrown.length) throw thrown[0];
    return move;
  }

  /** The bodies under a point, topmost (latest inserted) first. */
  atPoint(point: Vec2, query?: Query): Handle[] {
    const sent = send(["point", encode.vec2, point], ["query", encode.pointQuery, query]);
    return module.ask(handles, () => this.#owned.inner.at_point(sent));
  }

  /** The bodies that collide with `region`, in the order of insertion. */
  inRegion(region: Box, query?: Query): Handle[] {
    const sent = send(["region", encode.box, region], ["query", encode.query, query]);
    return module.ask(handles, () => this.#owned.inner.in_region(sent));
  }

  /** The bodies wholly inside `region`, in the order of insertion. */
  containedIn(region: Box, query?: Query): Handle[] {
    const sent = send(["region", encode.box, region], ["query", encode.query, query]);
    return module.ask(handles, () => this.#owned.inner.contained_in(sent));
  }

  /** Whether `shape` would collide with nothing. */
  fits(shape: Box, query?: Query): boolean {
    const sent = send(["shape", encode.box, shape], ["query", encode.query, query]);
    return module.ask(decode.boolean, () => this.#owned.inner.fits(sent));
  }

  /** The first body along a ray. */
  raycast(ray: Ray, query?: Query): Found<RayHit> | null {
    const sent = send(["ray", encode.ray, ray], ["query", encode.pointQuery, query]);
    return module.ask(decode.optional(found(decode.rayHit)), () => this.#owned.inner.raycast(sent));
  }

  /** Every body along a ray, nearest first. */
  raycastAll(ray: Ray, query?: Query): Found<RayHit>[] {
    const sent = send(["ray", encode.ray, ray], ["query", encode.pointQuery, query]);
    return module.ask(decode.list(found(decode.rayHit)), () => this.#owned.inner.raycast_all(sent));
  }

  /** The first body that `shape` hits when it moves by `way`. In the impact, `shape` is A. */
  cast(shape: Box, way: Vec2, query?: Query): Found<Impact> | null {
    const sent = send(["shape", encode.box, shape], ["way", encode.vec2, way], ["query", encode.query, query]);
    return module.ask(decode.optional(found(decode.impact)), () => this.#owned.inner.cast(sent));
  }

  /** The body nearest to a point. In the closest points, the point is A. */
  nearest(point: Vec2, query?: Query): Found<ClosestPoints> | null {
    const sent = send(["point", encode.vec2, point], ["query", encode.pointQuery, query]);
    return module.ask(decode.optional(found(decode.closestPoints)), () => this.#owned.inner.nearest(sent));
  }
}
