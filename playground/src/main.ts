/** The frame around the views: navigation by the URL's hash, language and theme. */

import { init } from "rectlide";
import { button, card, group, h, hint } from "./controls";
import { prefer, preferences, t } from "./preferences";
import type { Mount } from "./view";
// A browser may never fetch a script again once that has failed, so only the WebAssembly is loaded on demand.
import { mount as boxes } from "./views/boxes";
import { mount as crowd } from "./views/crowd";
import { mount as platformer } from "./views/platformer";
import { mount as tunnelling } from "./views/tunnelling";
import { mount as warehouse } from "./views/warehouse";

const views = (): [name: string, title: string, mount: Mount][] => [
  ["boxes", t("Two boxes", "Dos cajas"), boxes],
  ["tunnelling", t("Tunnelling", "Túnel"), tunnelling],
  ["warehouse", t("Warehouse", "Almacén"), warehouse],
  ["platformer", t("Platformer", "Plataformas"), platformer],
  ["crowd", t("Crowd", "Multitud"), crowd],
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
  const [name, title, mount] =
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
  const main = h("main", {}, h("p", { className: "loading", role: "status" }, t("Loading…", "Cargando…")));
  const wasInNavigation = document.activeElement?.closest("nav");
  document.body.replaceChildren(h("header", {}, h("h1", {}, "rectlide"), h("nav", {}, ...links), switches), main);
  if (wasInNavigation) links.find((link) => link.ariaCurrent)?.focus();

  try {
    await init();
    if (signal.aborted) return;
    const { intro, scene, panel } = await mount(signal);
    main.replaceChildren(h("p", { className: "intro" }, intro), group("column", ...scene), group("column", ...panel));
  } catch (error) {
    const problem = t(
      "This view could not be loaded. Check the connection.",
      "No se pudo cargar esta vista. Comprueba la conexión.",
    );
    const retry = button(t("Try again", "Reintentar"), show, "primary");
    main.replaceChildren(
      card(h("p", { className: "notice", role: "alert" }, problem), hint(`${error}`), group("row", retry)),
    );
  }
}

addEventListener("hashchange", show);
void show();
