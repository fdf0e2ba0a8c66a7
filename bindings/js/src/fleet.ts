/** `rectlide/fleet`: the collision guard, and vehicles that drive routes or a warehouse under it. */

import { encodeShape, type Shape } from "./figure.js";
import type { Box, Vec2 } from "./types.js";
import type { Advice, Fault, GuardOptions, Pose, Vehicle, VehicleType, Verdict } from "./vehicle-types.js";
import instantiate, * as wasm from "./wasm/fleet.js";
import { FLEET_EVENT_KINDS, VERDICTS } from "./wire/choices.js";
import * as decode from "./wire/decode.js";
import * as encode from "./wire/encode.js";
import { send } from "./wire/encode.js";
import { guardOptions, vehicle as vehicleState, vehicleType } from "./wire/fleet.js";
import { Module, Owned, type WasmSource } from "./wire/module.js";

export type * from "./vehicle-types.js";

export interface Waypoint extends Vec2 {
  /** Seconds to stand here. */
  stop?: number;
}

export interface RoutedVehicle {
  id: string;
  /** With one waypoint, it is parked there. */
  route: readonly Waypoint[];
  /** At the start; by default it faces the second waypoint. */
  heading?: number;
  kind?: VehicleType;
  /** Whether it goes round again. */
  repeat?: boolean;
}

export interface Warehouse {
  /** 10 by default. */
  vehicles?: number;
  kind?: VehicleType;
  /** The width of a lane; 1.6. */
  cell?: number;
  /** The minimum and the maximum corner; by default the layout's bounds. */
  floor?: readonly [Vec2, Vec2];
  /** Seconds at each stop; 5. */
  stopTime?: number;
  seed?: number;
}

export interface VehicleState {
  pose: Pose;
  length: number;
  width: number;
  speed: number;
  verdict: Verdict;
  tasksCompleted: number;
  arrived: boolean;
}

export interface FleetEvent {
  /** Seconds from the start. */
  time: number;
  kind: Verdict | "deadlock" | "deadlockEnd" | "starved";
  /** Indices. For a signal, the vehicle that shows it and then the cause. */
  vehicles: number[];
  point: Vec2;
}

export interface Summary {
  contacts: number;
  deadlocks: number;
  tasksCompleted: number;
  /** The least distance between two vehicles at a tick. */
  minClearance: number | null;
  longestWait: number;
  starved: number;
}

const fleet = new Module("rectlide/fleet", instantiate);

const routedVehicle = encode.settings(
  {
    id: encode.string,
    route: encode.list(encode.settings({ x: encode.number, y: encode.number }, { stop: encode.length })),
  },
  { heading: encode.number, kind: vehicleType, repeat: encode.boolean },
);

const warehouseSettings = encode.settings(
  {},
  {
    vehicles: encode.count,
    kind: vehicleType,
    cell: encode.length,
    floor: encode.two(encode.vec2),
    stopTime: encode.length,
    seed: encode.whole(0, Number.MAX_SAFE_INTEGER),
  },
);

const events = decode.list<FleetEvent>((from) => ({
  time: decode.number(from),
  kind: decode.oneOf(from, FLEET_EVENT_KINDS),
  vehicles: decode.numbers(from),
  point: decode.vec2(from),
}));

const states = decode.list<VehicleState>((from) => ({
  pose: { ...decode.vec2(from), heading: decode.number(from) },
  length: decode.number(from),
  width: decode.number(from),
  speed: decode.number(from),
  verdict: decode.oneOf(from, VERDICTS),
  tasksCompleted: decode.number(from),
  arrived: decode.boolean(from),
}));

const faults = decode.list<Fault>((from) => ({ id: decode.number(from), problem: decode.string(from) }));

const summary: decode.Decoder<Summary> = (from) => ({
  contacts: decode.number(from),
  deadlocks: decode.number(from),
  tasksCompleted: decode.number(from),
  minClearance: decode.optional(decode.number)(from),
  longestWait: decode.number(from),
  starved: decode.number(from),
});

/** Loads this entry point's WebAssembly. Await it once before any other call. */
export function init(source?: WasmSource): Promise<void> {
  return fleet.init(source ?? new URL("./wasm/fleet_bg.wasm", import.meta.url));
}

/** Judges a fleet tick after tick: who must slow down, for whom, and to what speed. */
export class Guard {
  #owned: Owned<wasm.Guard>;
  #failSafe: boolean;
  /** Why the states of the last tick that were no vehicles could not be read, by id. */
  #unreadable = new Map<number, string>();

  /** A guard for vehicles among the walls and shelves of `layout`. */
  constructor(layout: readonly Shape[], options?: GuardOptions) {
    const sent = send(["layout", encode.list(encodeShape), layout], ["options", guardOptions, options]);
    this.#owned = new Owned(fleet.run(() => new wasm.Guard(sent)));
    this.#failSafe = options?.failSafe ?? false;
  }

  /** Gives its WebAssembly memory back now. Otherwise that waits for garbage collection. */
  free(): void {
    this.#owned.free();
  }

  /** Answers in the order of `vehicles`. Where two want the same ground, the earlier gets it. */
  tick(vehicles: readonly Vehicle[]): Advice[] {
    this.#unreadable.clear();
    const sent = send(["vehicles", encode.list(this.#failSafe ? this.#anyVehicle : vehicleState), vehicles]);
    return fleet.ask(decode.list(decode.advice), () => this.#owned.inner.tick(sent));
  }

  /** Sends a state that cannot be read as one that the guard finds invalid. */
  #anyVehicle: encode.Encoder = (out, value, name) => {
    const start = out.length;
    try {
      vehicleState(out, value, name);
    } catch (error) {
      const id = (value as Partial<Vehicle> | undefined)?.id;
      out.length = start;
      vehicleState(out, { id, pose: { x: encode.LIMIT, y: 0, heading: 0 } }, name);
      this.#unreadable.set(id as number, (error as Error).message);
    }
  };

  /** With `failSafe`, the vehicles that were missing or invalid at the last tick. */
  faults(): Fault[] {
    const found = fleet.ask(faults, () => this.#owned.inner.faults());
    return found.map(({ id, problem }) => ({ id, problem: this.#unreadable.get(id) ?? problem }));
  }

  /** Frees the ground of a vehicle that has left for good. False if the id is not known. */
  remove(id: number): boolean {
    send(["id", encode.count, id]);
    return this.#owned.inner.remove(id);
  }

  /** The stopping zone of the vehicle at `index` in the last tick. Only `"predictive"` has zones. */
  zone(index: number): Required<Box>[] {
    send(["index", encode.count, index]);
    return fleet.ask(decode.list(decode.box), () => this.#owned.inner.zone(index));
  }
}

/** A running simulation. Vehicles are named by their index, in the order they were given. */
export class Simulation {
  #owned: Owned<wasm.Simulation>;

  private constructor(start: () => wasm.Simulation) {
    this.#owned = new Owned(fleet.run(start));
  }

  /** Gives its WebAssembly memory back now. Otherwise that waits for garbage collection. */
  free(): void {
    this.#owned.free();
  }

  /** Vehicles on fixed routes among the walls of `layout`. */
  static onRoutes(layout: readonly Shape[], vehicles: readonly RoutedVehicle[], options?: GuardOptions): Simulation {
    const sent = send(
      ["layout", encode.list(encodeShape), layout],
      ["vehicles", encode.list(routedVehicle), vehicles],
      ["options", guardOptions, options],
    );
    return new Simulation(() => wasm.Simulation.on_routes(sent));
  }

  /** A fleet that drives from one shelf-side cell of `layout` to the next, without end. */
  static inWarehouse(layout: readonly Shape[], warehouse?: Warehouse, options?: GuardOptions): Simulation {
    const sent = send(
      ["layout", encode.list(encodeShape), layout],
      ["warehouse", warehouseSettings, warehouse],
      ["options", guardOptions, options],
    );
    return new Simulation(() => wasm.Simulation.in_warehouse(sent));
  }

  /** Advances by one tick of the guard, and gives what happened, in order of time. */
  step(): FleetEvent[] {
    return fleet.ask(events, () => this.#owned.inner.step());
  }

  /** Seconds since the start. */
  time(): number {
    return this.#owned.inner.time();
  }

  ids(): string[] {
    return fleet.ask(decode.list(decode.string), () => this.#owned.inner.ids());
  }

  vehicles(): VehicleState[] {
    return fleet.ask(states, () => this.#owned.inner.vehicles());
  }

  /** A vehicle's stopping zone, as overlapping boxes. */
  zone(vehicle: number): Required<Box>[] {
    send(["vehicle", encode.count, vehicle]);
    return fleet.ask(decode.list(decode.box), () => this.#owned.inner.zone(vehicle));
  }

  /** Whether every vehicle has reached the end of its route. */
  isFinished(): boolean {
    return this.#owned.inner.is_finished();
  }

  summary(): Summary {
    return fleet.ask(summary, () => this.#owned.inner.summary());
  }
}
