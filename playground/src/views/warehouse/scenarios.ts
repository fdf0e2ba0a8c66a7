import type { Box } from "rectlide";
import { type Mode, Simulation } from "rectlide/fleet";
import { t } from "../../preferences";

export const TICK = 0.1;

export interface Scenario {
  walls: Box[];
  region: Box;
  simulation: Simulation;
  /** Seconds after which nothing more will happen. */
  duration: number;
  /** Of a vehicle, in the language of the moment. */
  nameOf(index: number): string;
}

/** Two aisles cross between four racks, and two vehicles reach the crossing together. */
export function crossing(mode: Mode): Scenario {
  const walls = [-1, 1].flatMap((x) => [-1, 1].map((y) => ({ cx: x * 4.8, cy: y * 4.3, width: 7.2, height: 6.2 })));
  const vehicles = [
    {
      id: "east",
      route: [
        { x: -6.5, y: 0 },
        { x: 6.5, y: 0 },
      ],
    },
    {
      id: "north",
      route: [
        { x: 0, y: -6.7 },
        { x: 0, y: 6.3 },
      ],
    },
  ];
  const simulation = Simulation.onRoutes(walls, vehicles, { mode, tick: TICK });
  return {
    walls,
    region: { cx: 0, cy: 0, width: 17, height: 15 },
    simulation,
    duration: mode === "reactive" ? 10 : 30,
    nameOf: (index) => (index ? t("North", "Norte") : t("East", "Este")),
  };
}

/** Twelve shelves with aisles of two lanes around them. */
export function fleet(mode: Mode, vehicles: number): Scenario {
  const cell = 1.6;
  const walls = [5, 13, 21].flatMap((x) =>
    [3, 7, 11, 15].map((y) => ({ cx: x * cell, cy: y * cell, width: 6 * cell, height: 2 * cell })),
  );
  const [width, height] = [26 * cell, 18 * cell];
  const floor = [
    { x: 0, y: 0 },
    { x: width, y: height },
  ] as const;
  const simulation = Simulation.inWarehouse(
    walls,
    { vehicles, cell, floor, stopTime: 3, seed: 1 },
    { mode, tick: TICK },
  );
  return {
    walls,
    region: { cx: width / 2, cy: height / 2, width: width + 2, height: height + 2 },
    simulation,
    duration: Infinity,
    nameOf: (index) => `${index + 1}`,
  };
}
