/** Opens the pages that the command line writes, and holds them to its CSV. */

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { type Painted, type Point, test, textsIn, watchPainting } from "./fixtures";

const rectlide = resolve("..", process.env.CARGO_TARGET_DIR ?? "target", "debug/rectlide");

const watched = new WeakSet<Page>();

/** The rows of the command's CSV, and its warnings. `paths` follow the first word. */
export async function open(page: Page, command: string, ...paths: string[]) {
  const file = test.info().outputPath("page.html");
  const [name = "", ...flags] = command.split(" ");
  const all = [name, ...paths, ...flags, "--html", file, "--format", "csv"];
  const { status, stdout, stderr } = spawnSync(rectlide, all, { cwd: "..", encoding: "utf8", maxBuffer: 1e9 });
  expect(status, stderr).toBe(0);
  if (!watched.has(page)) await watchPainting(page);
  watched.add(page);
  await page.goto(pathToFileURL(file).href);
  const [titles = [], ...lines] = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const csv = lines.map((cells) => Object.fromEntries(titles.map((title, index) => [title, cells[index] ?? ""])));
  return { csv, warnings: stderr.split("\n").filter((line) => line.startsWith("warning")) };
}

/** Chooses each row in turn, and gives what the page then shows. */
export function chooseEveryRow(page: Page) {
  return page.evaluate(() => {
    const one = <Found extends Element = HTMLElement>(selector: string) => document.querySelector(selector) as Found;
    const heights = (selector: string) =>
      Array.from(
        one(selector)
          ?.getAttribute("d")
          ?.matchAll(/[ML]\S+ ([-\d.e]+)/g) ?? [],
        ([, y]) => Number(y),
      );
    const legend = Array.from(document.querySelectorAll<HTMLElement>("#legend i"), (swatch) => {
      const channels = swatch.style.background.match(/\d+/g) ?? [];
      const color = `#${channels.map((it) => Number(it).toString(16).padStart(2, "0")).join("")}`;
      return [swatch.parentElement?.textContent.split(" (")[0], color];
    });
    return Array.from(document.querySelectorAll<HTMLTableRowElement>("#events tr[tabindex]"), (row) => {
      row.click();
      const [time = "", kind = "", ids = ""] = Array.from(row.cells, (cell) => cell.firstChild?.textContent ?? "");
      const canvas = one<HTMLCanvasElement>("canvas");
      return {
        time,
        kind,
        ids: ids.split(", "),
        color: legend.find(([label]) => label === kind)?.[1],
        clock: one<HTMLInputElement>("#clock").value,
        banner: one("#signals").hidden ? "" : one("#signals b").textContent,
        painted: (painted.get(canvas) ?? []).filter(
          ({ how, isArc, color }) => how !== "stroke" || isArc || color === "#1c232b",
        ),
        size: [canvas.clientWidth, canvas.clientHeight],
        worst: one("#chart").hidden ? "" : one("#chart .worst").textContent,
        chart: { zero: heights(".zero"), threshold: heights(".threshold"), curve: heights(".curve.guessed") },
        span: ["x", "width"].map((name) => Number(one(".span")?.getAttribute(name))),
        curveX: Array.from(
          one(".curve.guessed")
            ?.getAttribute("d")
            ?.matchAll(/[ML](\S+) /g) ?? [],
          ([, x]) => Number(x),
        ),
      };
    });
  });
}

export type Row = Awaited<ReturnType<typeof chooseEveryRow>>[number];

/** The bodies that are picked out, moving or not. */
export const outlined = (all: Painted[]) => all.filter(({ how, color }) => how === "stroke" && color === "#1c232b");

/** How far a point is outside a convex polygon. */
function outside([x, y]: Point, points: Point[]): number {
  const sides = points.map(([u, v], index) => {
    const [nextU, nextV] = points[(index + 1) % points.length] as Point;
    return ((nextU - u) * (y - v) - (nextV - v) * (x - u)) / (Math.hypot(nextU - u, nextV - v) || 1);
  });
  return Math.min(Math.max(...sides), -Math.min(...sides));
}

/** The row's time is on the clock, its bodies are named and in its colour, and a contact's mark is on both. */
export function expectOwnSignal(row: Row): void {
  const { time, kind, ids, color, clock, banner, painted } = row;
  const own = painted.filter((it) => it.how === "fill" && it.opacity > 0.9 && it.color === color);
  const isInSight = ({ polygons }: Painted) =>
    polygons.flat().some((point) => point.every((it, axis) => it > 0 && it < (row.size[axis] as number)));
  const rings = painted.filter((it) => it.isArc && it.color === "#c2182a").flatMap(({ polygons }) => polygons.flat());
  const isContact = ["contact", "collision", "begin"].includes(kind);
  const touched = outlined(painted).filter(({ polygons }) =>
    rings.some((at) => polygons.some((it) => outside(at, it) < 1.5)),
  );
  expect(
    {
      clock,
      isInBanner: banner.endsWith(kind),
      isInItsColor: own.some(isInSight),
      unnamed: ids.filter((id) => !textsIn(painted).some((text) => text === id || text.startsWith(`${id} at `))),
      isMarkedOnBoth: !isContact || (rings.length === 1 && touched.length >= 2),
    },
    `${time} ${kind} ${ids}`,
  ).toEqual({ clock: time, isInBanner: true, isInItsColor: true, unnamed: [], isMarkedOnBoth: true });
}

/** Each event of the CSV has a row, whose curve reaches the same extreme in its caption and in its picture. */
export function expectCurvesOf(csv: Record<string, string>[], rows: Row[]): void {
  expect(rows.length).toBe(csv.length);
  for (const event of csv) {
    const isCollision = event.kind === "collision";
    const [time, extreme] = isCollision
      ? [event.start, -Number(event.max_depth)]
      : [event.time, Number(event.min_clearance)];
    const row = rows.find(
      (it) => `${it.ids}` === `${event.a},${event.b}` && Math.abs(Number(it.time) - Number(time)) < 6e-4,
    );
    const name = `${event.kind} of ${event.a} and ${event.b} at ${time}`;
    expect(row?.kind, name).toBe(isCollision ? "collision" : "near miss");
    const { worst, chart, span, curveX } = row as Row;
    const [[zero = NaN], [halfMetre = NaN], [left = NaN, width = NaN]] = [chart.zero, chart.threshold, span];
    const own = chart.curve.filter(
      (_, index) => Math.abs((curveX[index] as number) - left - width / 2) <= width / 2 + 1e-6,
    );
    const drawn = (0.5 * (Math.max(...own) - zero)) / (halfMetre - zero);
    // The audit searches to 0.1 mm, and the caption is rounded to 1 mm.
    expect(Math.abs(drawn - extreme), name).toBeLessThan(1.1e-4);
    expect(Math.abs(parseFloat(worst.replace("Worst: ", "").replace("\u2212", "-")) - extreme), name).toBeLessThan(
      6.1e-4,
    );
  }
}
