/** The frame around the views: navigation by the URL's hash, language and theme. */

import { init } from "rectlide";
import { button, group, h } from "./controls";
import { prefer, preferences, t } from "./preferences";
import type { Mount } from "./view";

const views = (): [name: string, title: string, load: () => Promise<{ mount: Mount }>][] => [
  ["boxes", t("Two boxes", "Dos cajas"), () => import("./views/boxes")],
  ["tunnelling", t("Tunnelling", "Túnel"), () => import("./views/tunnelling")],
  ["warehouse", t("Warehouse", "Almacén"), () => import("./views/warehouse")],
  ["platformer", t("Platformer", "Plataformas"), () => import("./views/platformer")],
  ["crowd", t("Crowd", "Multitud"), () => import("./views/crowd")],
];

function toggle(key: keyof typeof preferences, value: string, label: string): HTMLElement {
  const change = () => {
    prefer(key, value);
    void show();
    document.getElementById(key)?.focus();
  };
  return Object.assign(button(label, change), { id: key });
}

let running = new AbortController();

async function show(): Promise<void> {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  const all = views();
  const [name, title, load] =
    all.find(([name]) => `#${name}` === location.hash.split("?")[0]) ?? (all[0] as (typeof all)[0]);
  const isDark = preferences.theme === "dark";
  document.documentElement.lang = preferences.language;
  document.documentElement.dataset.theme = preferences.theme;
  document.title = `${title} · rectlide`;

  const links = all.map(([other, text]) =>
    h("a", { href: `#${other}`, ariaCurrent: other === name ? "page" : null }, text),
  );
  const switches = group(
    "row",
    toggle("language", t("es", "en"), t("Español", "English")),
    toggle("theme", isDark ? "light" : "dark", isDark ? t("Light", "Claro") : t("Dark", "Oscuro")),
  );
  const main = h("main");
  const wasInNavigation = document.activeElement?.closest("nav");
  document.body.replaceChildren(h("header", {}, h("h1", {}, "rectlide"), h("nav", {}, ...links), switches), main);
  if (wasInNavigation) links.find((link) => link.ariaCurrent)?.focus();

  try {
    const [{ mount }] = await Promise.all([load(), init()]);
    if (signal.aborted) return;
    const { intro, scene, panel } = await mount(signal);
    main.append(h("p", { className: "intro" }, intro), group("column", ...scene), group("column", ...panel));
  } catch (error) {
    main.append(
      h("p", { className: "notice", role: "alert" }, `${t("Could not start", "No se pudo iniciar")}: ${error}`),
    );
    throw error;
  }
}

addEventListener("hashchange", show);
void show();
