// Puts the page together: the clock, the search, and what each control does.
/* global add, bodyAt, byId, Chart, EventList, MapView */

/** The search suggests no more ids than this at a time. */
const MOST_SUGGESTIONS = 50;

const data = JSON.parse(byId("data").textContent);
const { scene, tracks, events } = data;
for (const track of tracks) track.breaks = new Set(track.breaks);
const times = [
  ...tracks.flatMap(({ samples }) => (samples.length ? [samples[0][0], samples.at(-1)[0]] : [])),
  ...events.map((event) => event.time),
].sort((a, b) => a - b);
const [first, last] = [times[0] ?? 0, times.at(-1) ?? 0];
const seconds = (time) => time.toFixed(last - first < 0.1 ? 6 : 3);
const date = (time) => new Date(Math.round((scene.epoch + time) * 1000)).toISOString();

const [slider, clock, search] = ["time", "clock", "search"].map(byId);
const map = new MapView(byId("map"), data, { picked, dragged: () => follow(false) });
const chart = new Chart(byId("chart"), stopAt, seconds);
const list = new EventList(data, { choose, seconds, date });
let frameRequest = null;

function seek(time) {
  map.time = Math.min(Math.max(time, first), last);
  slider.value = map.time;
  clock.value = seconds(map.time);
  clock.setCustomValidity("");
  byId("date").textContent = scene.epoch === null ? "" : date(map.time);
  byId("signals").hidden = !map.current;
  chart.seek(map.time);
  map.draw();
}

function pause() {
  cancelAnimationFrame(frameRequest);
  frameRequest = null;
  byId("play").textContent = "Play";
}

function stopAt(time) {
  pause();
  seek(time);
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

/** Seconds, with either decimal mark. With dates, also a date or a time of day, in UTC unless it says. */
function typedTime(typed) {
  const text = typed.trim().replace(",", ".").replace("\u2212", "-");
  if (!text.includes(":")) return text ? Number(text.replace(/\s*s$/, "")) : NaN;
  if (scene.epoch === null) return NaN;
  const dated = /^\d\d?:/.test(text) ? `${date(map.time).slice(0, 10)}T${text.replace(/^\d:/, "0$&")}` : text.replace(" ", "T");
  return Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(dated) ? dated : `${dated}Z`) / 1000 - scene.epoch;
}

function goToTypedTime() {
  const time = typedTime(clock.value);
  const isNear = first - 1e-3 <= time && time <= last + 1e-3;
  if (isNear) return stopAt(time);
  const dates = scene.epoch === null ? "" : `, or a time from ${date(first)} to ${date(last)}`;
  clock.setCustomValidity(`Type seconds from ${seconds(first)} to ${seconds(last)}${dates}.`);
  clock.reportValidity();
}

/** Names the event on the map, with the other signals that its bodies raised at that moment. */
function showSignals(event) {
  const isAlike = ({ time, ids }) => time === event.time && `${ids}` === `${event.ids}`;
  const banner = byId("signals");
  banner.replaceChildren();
  for (const kind of new Set([event, ...events.filter(isAlike)].map(({ kind }) => kind))) {
    const look = scene.states.find(({ label }) => label === kind);
    add(banner, "b", `${look?.badge ?? ""} ${kind}`.trim()).style.borderColor = look?.color ?? "";
  }
  add(banner, "span", event.ids.join(", "));
}

function choose(event) {
  chart.show(event.curve);
  showSignals(event);
  if (!event.ids.includes(map.selected)) follow(false);
  map.choose(event);
  stopAt(event.time);
  // On a phone the list is below the map.
  byId("map").scrollIntoView({ block: "nearest" });
}

function follow(follows) {
  map.follows = byId("follow").checked = follows;
}

const ids = [...new Set([...tracks.map(({ id }) => id), ...events.flatMap(({ ids }) => ids)])];

/** A whole id selects its body, and a part of one only filters the list. */
function find() {
  const part = search.value.trim().toLowerCase();
  const alike = ids.filter((id) => id.toLowerCase().includes(part));
  const whole = alike.find((id) => id === search.value) ?? alike.find((id) => id.toLowerCase() === part);
  const wanted = new Set(whole === undefined ? alike : [whole]);
  byId("ids").replaceChildren(...alike.slice(0, MOST_SUGGESTIONS).map((id) => new Option(id)));
  list.filter((id) => wanted.has(id));
  map.selected = whole ?? null;
  const track = tracks.find(({ id, samples }) => id === whole && samples.length);
  byId("follow").disabled = !track;
  if (!track) follow(false);
  return track;
}

function findAndShow() {
  const track = find();
  if (track && !bodyAt(track, map.time)) stopAt(track.samples[0][0]);
  if (track) map.show([bodyAt(track, map.time)]);
  map.draw();
}

function picked(id) {
  search.value = id ?? "";
  find();
  map.draw();
}

function showLegend() {
  const used = new Set(events.flatMap(({ poses }) => poses.map(([, pose]) => pose[4])));
  for (const { samples } of tracks) for (const sample of samples) used.add(sample[4]);
  for (const { label, color, badge } of scene.states.filter((_, index) => used.has(index))) {
    const item = add(byId("legend"), "li");
    add(item, "i").style.background = color;
    add(item, "span", badge ? `${label} (${badge})` : label);
  }
  if (tracks.some(({ breaks }) => breaks.size)) {
    const item = add(byId("legend"), "li");
    add(item, "i").className = "ghost";
    add(item, "span", "last seen");
  }
  const strays = [...new Set(map.strays.map(({ id }) => id))];
  const others = strays.length > 3 ? ` and ${strays.length - 3} more` : "";
  if (strays.length) add(byId("legend"), "li", `Out of sight later: ${strays.slice(0, 3).join(", ")}${others}`);
}

for (const [label, value] of scene.summary) {
  const item = add(byId("summary"), "div");
  add(item, "dt", label);
  add(item, "dd", value);
}
for (const warning of scene.warnings) add(byId("warnings"), "li", `Warning: ${warning}`);
showLegend();
const usualSpeed = last - first < 1 ? 0.1 : 1;
for (const speed of [0.01, 0.1, 0.5, 1, 2, 5, 20, 100]) {
  byId("speed").add(new Option(`${speed}\u00d7`, speed, false, speed === usualSpeed));
}

Object.assign(slider, { min: first, max: last, oninput: () => seek(Number(slider.value)) });
Object.assign(clock, { onfocus: pause, onchange: goToTypedTime, oninput: () => clock.setCustomValidity("") });
Object.assign(search, { oninput: findAndShow, placeholder: scene.areVehicles ? "Find a vehicle" : "Find a body" });
byId("play").onclick = () => (frameRequest === null ? play() : pause());
byId("zoom-in").onclick = () => map.camera.zoom(1.5);
byId("zoom-out").onclick = () => map.camera.zoom(1 / 1.5);
byId("fit").onclick = () => {
  follow(false);
  map.camera.fit();
};
byId("follow").onchange = ({ target }) => {
  follow(target.checked);
  map.draw();
};
matchMedia("(prefers-color-scheme: dark)").onchange = () => map.draw();
map.afterglow = Math.min(1, (last - first) / 40);
find();
// A link can name a time, as in replay.html#t=12.5.
seek(Number(new URLSearchParams(location.hash.slice(1)).get("t")) || first);
