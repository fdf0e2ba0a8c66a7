// Other people's levels and logs, from the folder that RECTLIDE_DATA names.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { shows, test } from "./fixtures";
import { drop, play, position, start } from "./game";
import { chooseEveryRow, expectCurvesOf, expectOwnSignal, open } from "./replay";

const data = process.env.RECTLIDE_DATA;
const inside = (folder: string) => (data ? readdirSync(join(data, folder)).map((name) => join(folder, name)) : []);

for (const folder of ["levels", "games"].flatMap(inside)) {
  test(`every level in ${folder} can be dropped and walked`, async ({ page }) => {
    const root = join(data as string, folder);
    const isMap = (name: string) =>
      /\.(tmx|tmj|ldtk)$/.test(name) ||
      (name.endsWith(".json") && "layers" in JSON.parse(readFileSync(join(root, name), "utf8")));
    const maps = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(isMap);
    await start(page);
    await drop(page, [root]);
    const [files, levels] = ["Map", "Level"].map((name) => page.getByLabel(name, { exact: true })) as [
      Locator,
      Locator,
    ];
    await expect(files.locator("option")).toHaveCount(maps.length + 1);

    for (const name of maps) {
      await files.selectOption(join(basename(root), name));
      const count = (await levels.isVisible()) ? await levels.locator("option").count() : 1;
      for (let index = 0; index < count; index++) {
        if (index) await levels.selectOption({ index });
        await test.step(`${name}, choice ${index}`, async () => {
          await shows(page, { "level-message": /: [\d,]+ shapes?$/ });
          const first = await position(page);
          await play(page, 0.2);
          expect(await position(page)).toEqual(first);
          await shows(page, { ground: /[^–]/ });
          const walked = [];
          for (const key of ["ArrowLeft", "ArrowRight"]) {
            await play(page, 0.05, key);
            const { x } = await position(page);
            if ((await page.locator("#ground").innerText()) !== "–") walked.push(Math.abs(x - first.x));
            await page.getByRole("button", { name: "Restart" }).dispatchEvent("click");
          }
          expect(Math.max(...walked)).toBeGreaterThan(2);
        });
      }
    }
  });
}

const LOGS = [
  ...["tracks/commonroad-ngsim", "tracks/commonroad-crime"].flatMap(inside).filter((name) => name.endsWith(".xml")),
  "tracks/sumo/fcd.xml",
];

for (const log of data ? LOGS : []) {
  test(`each row and curve of ${log} is that of the CSV`, async ({ page }) => {
    const types = log.includes("sumo") ? ["--types", join(data as string, "tracks/sumo/r.rou.xml")] : [];
    const { csv } = await open(page, "audit", join(data as string, log), ...types);
    const rows = await chooseEveryRow(page);
    rows.forEach(expectOwnSignal);
    expectCurvesOf(csv, rows);
  });
}
