/** The numbers beside the picture. */

import { Figure, mtvForB, type Relation } from "rectlide";
import { card, group, h, type Look, notice, readout, setText, status } from "../../controls";
import { format, formatPoint, t } from "../../preferences";
import type { Analysis } from "./analysis";

function namesOfAxes({ tested, enclosing, axisCounts }: Analysis): string[] {
  if (tested === enclosing) return ["x", "y"];
  const ofBox = [t("width", "ancho"), t("height", "alto")];
  const own = axisCounts.flatMap((length, owner) =>
    Array.from({ length }, (_, index) => {
      const name = tested[owner] instanceof Figure ? `${t("side", "lado")} ${index + 1}` : ofBox[index];
      return `${"AB"[owner]} ${name}`;
    }),
  );
  return [...own, t("nearest points", "puntos más cercanos")];
}

export function report() {
  const looks: Record<Relation, Look> = {
    separated: { symbol: "○", label: t("Separated", "Separadas"), color: "good" },
    touching: { symbol: "◐", label: t("Touching", "Se tocan"), color: "caution" },
    overlapping: { symbol: "●", label: t("Overlapping", "Solapadas"), color: "alert" },
  };
  const relation = status("relation", "large");
  const verdict = h("span", { id: "verdict" });
  const amount = h("span", { id: "amount" });
  const falsePositive = notice("false-positive");
  const numbers = readout({
    depth: t("Depth", "Profundidad"),
    normal: t("Normal, A to B", "Normal, de A a B"),
    mtv: t("Translation for B", "Traslación de B"),
    points: t("Contact points", "Puntos de contacto"),
    distance: t("Distance", "Distancia"),
  });
  const rows = h("tbody", { id: "axes" });
  const titles = [t("Axis", "Eje"), t("Shared length", "Tramo común"), t("Depth", "Profundidad")];
  const table = h("table", {}, h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", {}, title)))), rows);

  function show(analysis: Analysis): void {
    const { found, projections, marked, digits } = analysis;
    const names = namesOfAxes(analysis);
    relation.show(looks[analysis.relation]);
    const length = found ? t("depth", "prof.") : t("gap", "hueco");
    setText(amount, `${length} ${format(found?.contact.depth ?? analysis.closest.distance, digits)}`);
    setText(verdict, found ? t("collision", "colisión") : t("no collision", "sin colisión"));
    const warning = t(
      "⚠ AABB false positive: the bounds collide, but the shapes do not.",
      "⚠ Falso positivo de AABB: las envolventes chocan, pero las formas no.",
    );
    setText(falsePositive, analysis.isFalsePositive ? warning : "");
    numbers.show({
      depth: found ? format(found.contact.depth, digits) : "–",
      normal: found ? formatPoint(found.contact.normal) : "–",
      mtv: found ? formatPoint(mtvForB(found.contact), digits) : "–",
      points: found ? found.points.map((point) => formatPoint(point, 2)).join(" ") : "–",
      distance: format(analysis.closest.distance, digits),
    });
    rows.replaceChildren(
      ...projections.map((projection, index) => {
        const { a, b, depth } = projection;
        const shared = Math.max(0, Math.min(a.max, b.max) - Math.max(a.min, b.min));
        const cells = [
          `${index + 1} · ${names[index]}${projection === marked ? " ★" : ""}`,
          ...[shared, depth].map((length) => format(length, projection === marked ? digits : 3)),
        ];
        return h("tr", { className: projection === marked ? "marked" : "" }, ...cells.map((cell) => h("td", {}, cell)));
      }),
    );
  }

  const headline = group("row spread", relation.element, h("span", { className: "hint" }, verdict, " · ", amount));
  return { headline, element: card(numbers.element, table, falsePositive), show };
}
