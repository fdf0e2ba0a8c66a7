// The time slider, the event list and the chart. It follows map.js in one module.
/* global MapView */

const ROWS_AT_A_TIME = 500;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const map = new MapView(byId("map"), data);
const slider = byId("time");

/** Users' text enters the page only here, and only as text. */
function add(parent, tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return parent.appendChild(element);
}

const times = [
  ...data.tracks.flatMap(({ samples }) => (samples.length ? [samples[0][0], samples.at(-1)[0]] : [])),
  ...data.events.map((event) => event.time),
].sort((a, b) => a - b);
const [first, last] = [times[0] ?? 0, times.at(-1) ?? 0];
const seconds = (time) => time.toFixed(last - first < 0.1 ? 6 : 3);
let chartX = null;

function seek(time) {
  map.time = Math.min(Math.max(time, first), last);
  slider.value = map.time;
  byId("clock").textContent = `${seconds(map.time)} s`;
  if (chartX) {
    const cursor = byId("chart").querySelector("line");
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, chartX(map.time));
  }
  map.draw();
}

let frameRequest = null;

function pause() {
  cancelAnimationFrame(frameRequest);
  frameRequest = null;
  byId("play").textContent = "Play";
}

function play() {
  if (map.time >= last) seek(first);
  byId("play").textContent = "Pause";
  let before = null;
  const step = (now) => {
    seek(map.time + ((now - (before ?? now)) / 1000) * Number(byId("speed").value));
    before = now;
    if (map.time < last) frameRequest = requestAnimationFrame(step);
    else pause();
  };
  frameRequest = requestAnimationFrame(step);
}

function showChart(curve) {
  const chart = byId("chart");
  const [label, all] = curve ?? ["", []];
  const points = all.filter((point) => point[1] !== null);
  chart.hidden = !points.length;
  chartX = null;
  if (chart.hidden) return;
  const [start, end] = [points[0][0], points.at(-1)[0]];
  const low = points.reduce((least, point) => Math.min(least, point[1]), 0);
  const high = points.reduce((most, point) => Math.max(most, point[1]), 0);
  chartX = (time) => 50 + (342 * (time - start)) / (end - start || 1);
  const chartY = (value) => 100 - (92 * (value - low)) / (high - low || 1);
  const line = points.map(([time, value]) => `${chartX(time)},${chartY(value)}`);
  chart.querySelector("polyline").setAttribute("points", line.join(" "));
  chart.querySelector("figcaption").textContent = label;
  const ticks = [high.toPrecision(3), low.toPrecision(3), `${seconds(start)} s`, `${seconds(end)} s`];
  chart.querySelectorAll("text").forEach((text, index) => (text.textContent = ticks[index]));
}

function choose(event, row) {
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  pause();
  showChart(event.curve);
  map.focus(event);
  seek(event.time);
}

function listMoreEvents() {
  const [body, kind] = [byId("events"), byId("kind").value];
  const events = data.events.filter((event) => !kind || event.kind === kind);
  for (const event of events.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) {
    const row = add(body, "tr");
    const when = add(row, "td", seconds(event.time));
    if (event.end !== null) add(when, "small", `to ${seconds(event.end)}`);
    add(row, "td", event.kind);
    add(add(row, "td", event.ids.join(", ")), "small", event.detail);
    row.tabIndex = 0;
    row.onclick = () => choose(event, row);
    row.onkeydown = ({ key }) => key === "Enter" && choose(event, row);
  }
  byId("more").hidden = body.rows.length >= events.length;
  if (!events.length) add(add(body, "tr"), "td", "No events.").colSpan = 3;
}

for (const [label, value] of data.scene.summary) {
  const item = add(byId("summary"), "div");
  add(item, "dt", label);
  add(item, "dd", value);
}
for (const { label, color, badge } of data.scene.states) {
  const item = add(byId("legend"), "li");
  add(item, "i").style.background = color;
  add(item, "span", badge && badge !== label ? `${label} (${badge})` : label);
}
const counts = new Map();
for (const { kind } of data.events) counts.set(kind, (counts.get(kind) ?? 0) + 1);
byId("kind").add(new Option(`all (${data.events.length})`, ""));
for (const [kind, count] of counts) byId("kind").add(new Option(`${kind} (${count})`, kind));
const usualSpeed = last - first < 1 ? 0.1 : 1;
for (const speed of [0.01, 0.1, 0.5, 1, 2, 5, 20, 100]) {
  byId("speed").add(new Option(`${speed}\u00d7`, speed, false, speed === usualSpeed));
}

Object.assign(slider, { min: first, max: last, oninput: () => seek(Number(slider.value)) });
byId("play").onclick = () => (frameRequest === null ? play() : pause());
byId("zoom-in").onclick = () => map.zoom(1.5);
byId("zoom-out").onclick = () => map.zoom(1 / 1.5);
byId("fit").onclick = () => map.fit();
byId("more").onclick = listMoreEvents;
byId("kind").onchange = () => {
  byId("events").replaceChildren();
  listMoreEvents();
};
map.afterglow = Math.min(1, (last - first) / 40);
listMoreEvents();
// A link can name a time, as in replay.html#t=12.5.
seek(Number(new URLSearchParams(location.hash.slice(1)).get("t")) || first);
