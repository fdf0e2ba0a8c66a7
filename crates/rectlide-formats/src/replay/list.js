// The list of events, with its filters.

const ROWS_AT_A_TIME = 500;

export const byId = (id) => document.getElementById(id);

/** Users' text enters the page only as text. */
export function add(parent, tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return parent.appendChild(element);
}

export class EventList {
  /** `choose` gets the event of a row. `seconds` and `date` spell a time. */
  constructor({ scene, events }, { choose, seconds, date }) {
    Object.assign(this, { scene, events, choose, seconds, date, chosen: null, matches: () => true });
    const counts = new Map();
    for (const { kind } of events) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    byId("kind").add(new Option(`all (${events.length})`, ""));
    for (const [kind, count] of counts) byId("kind").add(new Option(`${kind} (${count})`, kind));
    byId("kind").onchange = byId("order").onchange = () => this.filter();
    byId("more").onclick = () => this.listMore();
  }

  /** Lists the events with an id that `matches`. */
  filter(matches = this.matches) {
    this.matches = matches;
    const kind = byId("kind").value;
    this.listed = this.events.filter((event) => (!kind || event.kind === kind) && event.ids.some(matches));
    if (byId("order").value === "severity") {
      this.listed.sort(({ severity: a }, { severity: b }) => b[0] - a[0] || b[1] - a[1]);
    }
    byId("events").replaceChildren();
    this.listMore();
  }

  listMore() {
    const body = byId("events");
    for (const event of this.listed.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) this.addRow(body, event);
    byId("more").hidden = body.rows.length >= this.listed.length;
    if (this.listed.length) return;
    const doubt = this.scene.warnings.length ? " That may not be the whole truth: see the warnings above." : "";
    add(add(body, "tr"), "td", this.events.length ? "No event matches." : `No events.${doubt}`).colSpan = 3;
  }

  addRow(body, event) {
    const row = add(body, "tr");
    const when = add(row, "td", this.seconds(event.time));
    if (event.end !== null) add(when, "small", `to ${this.seconds(event.end)}`);
    add(row, "td", event.kind);
    const what = add(row, "td", event.ids.join(", "));
    if (this.scene.epoch !== null) add(what, "small", this.date(event.time));
    add(what, "small", event.detail);
    row.tabIndex = 0;
    if (event === this.chosen) row.setAttribute("aria-current", "true");
    row.onclick = () => {
      body.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.setAttribute("aria-current", "true");
      this.chosen = event;
      this.choose(event);
    };
    row.onkeydown = ({ key }) => key === "Enter" && row.click();
  }
}
