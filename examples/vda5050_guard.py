"""Speed limits for vehicles that speak VDA 5050 (version 2), from a recording of their messages.

    pip install . jsonschema vda5050-sdk    # in the clone
    python examples/vda5050_guard.py examples/vda5050-crossing.jsonl

Each line of the recording is {"topic": ..., "message": ...}, and each line of the output is one
tick. vda5050-sdk is used only for its copy of the standard's schemas; --schemas takes the
standard's own json_schemas folder in its place.
"""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

import rectlide

Message = dict[str, Any]

TICK = 0.1
# From the vehicles' factsheets. The reaction time includes the way of a limit to the drive.
KIND = {"length": 1.2, "width": 0.8, "top_speed": 1.5, "braking": 1.0, "reaction_time": 0.3}


def load_schemas(folder: Path) -> dict[str, Draft202012Validator]:
    def load(topic: str) -> Draft202012Validator:
        for path in folder.glob(f"{topic}.*"):
            return Draft202012Validator(json.loads(path.read_text(encoding="utf-8")))
        sys.exit(f"{folder} has no schema for {topic}")

    return {topic: load(topic) for topic in ("order", "state")}


def seconds(message: Message) -> float:
    return datetime.fromisoformat(message["timestamp"].replace("Z", "+00:00")).timestamp()


@dataclass
class Agv:
    """What is known of one vehicle."""

    number: int
    state: Message | None = None
    # By order and sequence number. A state need not repeat its nodes' positions.
    positions: dict[tuple[str, int], Message] = field(default_factory=dict)
    curves: set[tuple[str, int]] = field(default_factory=set)

    def take_order(self, order: Message) -> None:
        for node in order["nodes"]:
            if "nodePosition" in node:
                self.positions[order["orderId"], node["sequenceId"]] = node["nodePosition"]
        for edge in order["edges"]:
            if "trajectory" in edge or edge.get("orientation", 0) != 0:
                self.curves.add((order["orderId"], edge["sequenceId"]))

    def take_state(self, state: Message) -> None:
        if self.state is None or seconds(state) >= seconds(self.state):
            self.state = state

    def points(self, state: Message) -> list[list[float]]:
        """Return the released nodes ahead, as far as the way there is straight and forwards."""
        points = []
        for node in sorted(state["nodeStates"], key=lambda node: node["sequenceId"]):
            order, number = state["orderId"], node["sequenceId"]
            position = node.get("nodePosition") or self.positions.get((order, number))
            if not node["released"] or not position or (order, number - 1) in self.curves:
                break
            points.append([position["x"], position["y"]])
        return points

    def for_guard(self, state: Message, now: float) -> Message:
        position, velocity = state.get("agvPosition"), state.get("velocity", {})
        is_speed_known = "vx" in velocity or not state["driving"]
        if not (position and position["positionInitialized"] and is_speed_known):
            # The guard takes this as an invalid state, and keeps the vehicle's ground.
            return {"id": self.number}
        return {
            "id": self.number,
            "kind": KIND,
            "pose": {"x": position["x"], "y": position["y"], "heading": position["theta"]},
            "speed": velocity.get("vx", 0.0),
            "turn_rate": velocity.get("omega", 0.0),
            "points": self.points(state),
            "age": max(0.0, now - seconds(state)),
            "controlled": state["operatingMode"] in ("AUTOMATIC", "SEMIAUTOMATIC"),
        }


def checked(lines: Iterable[str], schemas: Path) -> Iterator[tuple[str, Message]]:
    """Yield the topic and message of each valid order and state."""
    validators = load_schemas(schemas)
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            topic = record["topic"].rsplit("/", 1)[-1]
            if topic in validators:
                validators[topic].validate(record["message"])
                seconds(record["message"])
                yield topic, record["message"]
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            cause = error.message if isinstance(error, ValidationError) else repr(error)
            print(f"line {number} is left out: {cause}", file=sys.stderr)


def tick(guard: rectlide.Guard, fleet: dict[str, Agv], now: float) -> None:
    known = {name: agv.for_guard(agv.state, now) for name, agv in fleet.items() if agv.state}
    advice = dict(zip(known, guard.tick(list(known.values())), strict=True))
    faults = {name: guard.faults().get(vehicle["id"]) for name, vehicle in known.items()}
    faults = {name: problem for name, problem in faults.items() if problem}
    print(json.dumps({"time": round(now, 3), "advice": advice, "faults": faults}))


def replay(messages: Iterable[tuple[str, Message]]) -> None:
    """Tick at a steady rate from the first state on, as a live controller would by its clock."""
    guard = rectlide.Guard(tick=TICK, fail_safe=True)
    fleet: dict[str, Agv] = {}
    start, ticks = None, 0
    for topic, message in messages:
        while start is not None and start + ticks * TICK < seconds(message) - 1e-6:
            tick(guard, fleet, start + ticks * TICK)
            ticks += 1
        name = f"{message['manufacturer']}/{message['serialNumber']}"
        agv = fleet.setdefault(name, Agv(len(fleet)))
        if topic == "order":
            agv.take_order(message)
        else:
            agv.take_state(message)
            start = seconds(message) if start is None else start
    if start is not None:
        tick(guard, fleet, start + ticks * TICK)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path, help="JSON lines; - for standard input")
    parser.add_argument("--schemas", type=Path, help="the folder of VDA 5050's JSON schemas")
    args = parser.parse_args()
    package = find_spec("vda5050")
    if args.schemas is None and package and package.origin:
        args.schemas = Path(package.origin).parent / "validation" / "schemas"
    if args.schemas is None:
        parser.error("install vda5050-sdk, or give --schemas")
    with sys.stdin if str(args.recording) == "-" else args.recording.open(encoding="utf-8") as file:
        replay(checked(file, args.schemas))


if __name__ == "__main__":
    main()
