import { type FleetEvent, init, type Mode, type VehicleState } from "rectlide/fleet";
import { button, card, choice, group, h, heading, hint, readout, setText, slider, status } from "../../controls";
import { format, t } from "../../preferences";
import { Stage } from "../../stage";
import { animate, type Mount, startsPaused } from "../../view";
import { between, draw, lookOf } from "./draw";
import { crossing, fleet, type Scenario, TICK } from "./scenarios";

const VERDICTS = ["clear", "warning", "braking", "contact"] as const;

/** One run of a scenario, with the ticks on either side of the moment shown. */
class Run {
  before: VehicleState[];
  after: VehicleState[];
  /** How far the moment shown is from `before` to `after`. */
  part = 0;
  recent: FleetEvent[] = [];
  contacts: FleetEvent[] = [];

  constructor(readonly scenario: Scenario) {
    this.before = this.after = scenario.simulation.vehicles();
  }

  get isOver(): boolean {
    const { simulation, duration } = this.scenario;
    return simulation.isFinished() || simulation.time() >= duration - TICK / 2;
  }

  advance(seconds: number): void {
    const { simulation } = this.scenario;
    for (this.part += seconds / TICK; this.part >= 1 && !this.isOver; this.part--) {
      const events = simulation.step();
      [this.before, this.after] = [this.after, simulation.vehicles()];
      this.recent = [...this.recent, ...events].slice(-7);
      this.contacts = [...this.contacts, ...events.filter(({ kind }) => kind === "contact")].slice(-20);
    }
    this.part = Math.min(this.part, 1);
  }
}

// These outlive the view, which is built anew for each tab, theme and language.
const settings = {
  isFleet: false,
  // The crossing starts with the fault that a predictive guard cures. A fleet under it only crashes.
  crossingMode: "reactive" as Mode,
  fleetMode: "predictive" as Mode,
  vehicles: 16,
  speed: 1,
  isPaused: startsPaused(),
};
let run: Run;

const mode = () => (settings.isFleet ? settings.fleetMode : settings.crossingMode);
const begin = () => new Run(settings.isFleet ? fleet(mode(), settings.vehicles) : crossing(mode()));

export const mount: Mount = async (signal) => {
  await init();
  run ??= begin();
  let listed: FleetEvent | undefined;

  const stage = new Stage(t("The warehouse from above", "El almacén visto desde arriba"));
  const log = h("ol", { id: "events" });
  const signals = VERDICTS.map((verdict) => ({ verdict, ...status(`signal-${verdict}`) }));
  const numbers = readout({
    time: t("Time", "Tiempo"),
    contacts: t("Contacts", "Contactos"),
    clearance: t("Least clearance", "Holgura mínima"),
    tasks: t("Tasks done", "Tareas hechas"),
    speeds: t("Speed", "Velocidad"),
  });
  const pause = button("", () => (settings.isPaused = !settings.isPaused));
  const size = slider(t("Vehicles", "Vehículos"), [4, 40, 1], settings.vehicles, (vehicles) => restart({ vehicles }));
  const guard = group("");

  function showControls(): void {
    size.hidden = !settings.isFleet;
    const modes: [Mode, string][] = [
      ["reactive", t("Reactive", "Reactivo")],
      ["predictive", t("Predictive", "Predictivo")],
    ];
    const key = settings.isFleet ? "fleetMode" : "crossingMode";
    guard.replaceChildren(choice(t("Guard", "Guardián"), modes, mode(), (chosen) => restart({ [key]: chosen })));
  }

  function restart(change: Partial<typeof settings> = {}): void {
    Object.assign(settings, change);
    if ("isFleet" in change) showControls();
    run.scenario.simulation.free();
    run = begin();
  }

  function showNumbers(): void {
    const { simulation } = run.scenario;
    const { contacts, minClearance, tasksCompleted } = simulation.summary();
    const speeds = run.after.map(({ speed }) => speed);
    const mean = speeds.reduce((sum, speed) => sum + speed) / speeds.length;
    numbers.show({
      time: `${format(simulation.time(), 0)} s${run.isOver ? t(" (end)", " (fin)") : ""}`,
      contacts: format(contacts),
      clearance: minClearance === null ? "–" : `${format(minClearance, 2)} m`,
      tasks: format(tasksCompleted),
      speeds: `${settings.isFleet ? `${t("mean", "media")} ${format(mean, 1)}` : speeds.map((speed) => format(speed, 1)).join(" · ")} m/s`,
    });
    for (const { verdict, show } of signals) {
      const look = lookOf(verdict);
      show({ ...look, label: `${look.label}: ${run.after.filter((vehicle) => vehicle.verdict === verdict).length}` });
    }
    setText(pause, settings.isPaused ? t("Play", "Reanudar") : t("Pause", "Pausar"));
    if (listed === run.recent.at(-1)) return;
    listed = run.recent.at(-1);
    const line = ({ time, kind, vehicles }: FleetEvent) =>
      `${format(time, 1)} s · ${lookOf(kind).symbol} ${lookOf(kind).label}: ${vehicles.map(run.scenario.nameOf).join(", ")}`;
    log.replaceChildren(...run.recent.toReversed().map((event) => h("li", {}, line(event))));
  }

  animate(signal, (seconds) => {
    if (!settings.isPaused) run.advance(seconds * settings.speed);
    const vehicles = run.after.map((after, index) => between(run.before[index] ?? after, after, run.part));
    draw(
      stage,
      run.scenario,
      vehicles,
      run.contacts.map(({ point }) => point),
    );
    showNumbers();
  });
  showControls();
  // In a fleet the counts change many times a second, which is too much to read aloud.
  for (const { element } of signals) element.ariaLive = "off";

  return {
    intro: t(
      "A reactive guard stops vehicles once they touch. A predictive one keeps their stopping zones apart: it warns, and then brakes in time.",
      "Un guardián reactivo detiene los vehículos cuando ya se tocan. Uno predictivo mantiene separadas sus zonas de frenado: avisa y luego frena a tiempo.",
    ),
    scene: [
      card(
        stage.canvas,
        hint(
          t(
            "The shaded ground ahead of a vehicle is what it needs to stop. A ring marks a contact.",
            "El suelo sombreado ante un vehículo es lo que necesita para parar. Un anillo marca un contacto.",
          ),
        ),
      ),
    ],
    panel: [
      card(
        choice(
          t("Scene", "Escena"),
          [
            [false, t("Two vehicles", "Dos vehículos")],
            [true, t("Fleet", "Flota")],
          ],
          settings.isFleet,
          (isFleet) => restart({ isFleet }),
        ),
        guard,
        size,
        group(
          "row spread",
          group(
            "row",
            button(t("Restart", "Reiniciar"), () => restart({ isPaused: false }), "primary"),
            pause,
          ),
          choice(
            t("Playback speed", "Velocidad de reproducción"),
            [1, 4, 16].map((speed) => [speed, `${speed}×`]),
            settings.speed,
            (speed) => (settings.speed = speed),
          ),
        ),
      ),
      card(group("signals", ...signals.map(({ element }) => element)), numbers.element),
      card(heading(t("Latest events", "Últimos sucesos")), log),
    ],
  };
};
