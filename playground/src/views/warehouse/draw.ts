import { corners, type Vec2 } from "rectlide";
import type { FleetEvent, VehicleState } from "rectlide/fleet";
import type { Look } from "../../controls";
import { t } from "../../preferences";
import type { Stage } from "../../stage";
import { along } from "../../view";
import type { Scenario } from "./scenarios";

export function lookOf(kind: FleetEvent["kind"]): Look {
  const looks: Record<FleetEvent["kind"], Look> = {
    clear: { symbol: "✓", label: t("Clear", "Libre"), color: "a" },
    warning: { symbol: "!", label: t("Warning", "Aviso"), color: "caution" },
    braking: { symbol: "!!", label: t("Braking", "Frenando"), color: "b" },
    contact: { symbol: "✕", label: t("Contact", "Contacto"), color: "alert" },
    deadlock: { symbol: "◆", label: t("Deadlock", "Bloqueo"), color: "alert" },
    deadlockEnd: { symbol: "◇", label: t("Deadlock cleared", "Bloqueo resuelto"), color: "a" },
    starved: { symbol: "◆", label: t("Starved", "Espera excesiva"), color: "alert" },
  };
  return looks[kind];
}

/** A vehicle `part` of the way through a tick, so that it moves smoothly. */
export function between(before: VehicleState, after: VehicleState, part: number): VehicleState {
  const turn = after.pose.heading - before.pose.heading;
  const heading = before.pose.heading + Math.atan2(Math.sin(turn), Math.cos(turn)) * part;
  return { ...after, pose: { ...along(before.pose, along(after.pose, before.pose, -1), part), heading } };
}

export function draw(
  stage: Stage,
  { walls, region, simulation, nameOf }: Scenario,
  vehicles: VehicleState[],
  contacts: Vec2[],
): void {
  stage.begin(region);
  stage.grid(1.6);
  for (const wall of walls) stage.box(wall, { fill: "wall", opacity: 0.45, stroke: "wall" });
  vehicles.forEach(({ verdict }, index) => {
    stage.polygons(simulation.zone(index).map(corners), { fill: lookOf(verdict).color, opacity: 0.22 });
  });
  for (const { pose, length, width, verdict } of vehicles) {
    const ahead = { x: Math.cos(pose.heading), y: Math.sin(pose.heading) };
    const [base, across] = [along(pose, ahead, 0.05), { x: -ahead.y, y: ahead.x }];
    stage.box(
      { cx: pose.x, cy: pose.y, width: length, height: width, angle: pose.heading },
      { fill: lookOf(verdict).color, stroke: "ink", width: 1 },
    );
    stage.polygons([[along(pose, ahead, 0.45), along(base, across, 0.25), along(base, across, -0.25)]], {
      fill: "paper",
    });
  }
  for (const point of contacts) {
    stage.dot(point, 9, { stroke: "paper", width: 6 });
    stage.dot(point, 9, { stroke: "ink", width: 2.5 });
  }
  vehicles.forEach(({ pose, verdict }, index) => {
    const { symbol, label, color } = lookOf(verdict);
    if (vehicles.length === 2) {
      const side = index
        ? { x: 0.4 + 70 / stage.scale, y: -0.7 - 10 / stage.scale }
        : { x: -45 / stage.scale, y: 0.5 + 12 / stage.scale };
      stage.text(`${nameOf(index)}: ${symbol} ${label}`, along(pose, side), color, 14);
    } else {
      const name = verdict === "clear" ? nameOf(index) : `${nameOf(index)} ${symbol}`;
      stage.text(name, along(pose, { x: 0, y: 0.6 + 7 / stage.scale }), verdict === "clear" ? "ink" : color, 12);
    }
  });
}
