"""One trial of a task. It collects commands, and hands them to the engine whenever it waits."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from . import _simulating, _values
from .streams import Reading, read_streams
from .things import Area, Panel, Thing
from .vector import Point, Vector
from .waiting import Act, Click, Condition, Response, Target, Wait

Message = dict[str, Any]
Participant = Callable[["Trial", Wait], Act | None]

MOST_THINGS = 2000
MOST_COMMANDS = 10_000
MOST_KINDS = 100
GIVING_UP_S = 120
FILE_ENDINGS = (".glb", ".gltf", ".png", ".jpg", ".jpeg", ".wav")


class Trial:
    """What a task's function is given. Nothing that it shows is seen until it waits, and then all at once."""

    def __init__(
        self, start: Message, exchange: Callable[[], Message], measures: list[str], simulate: Participant | None
    ) -> None:
        self.settings: dict[str, Any] = start["settings"]
        """This trial's, by name."""
        self.participant: str = start["participant"]
        self.number: int = start["number"]
        """From 1, counting practice."""
        self.condition: str = start["condition"]
        self.simulated: bool = start["simulated"]
        self.random = Random(start["seed"])
        """Seeded by the participant and the trial, so that a pilot can be repeated."""
        self.memory: dict[str, Any] = _values.unpack(start["memory"] or {})
        """What the last trial of a block with `remember = true` left here."""
        self.files: list[str] = start["files"]
        """The pictures, models and sounds that the script names or declares."""
        self.time = 0.0
        """Seconds since the trial began, without pauses, as of the last wait's end."""
        self.head = Vector(*start["head"])
        """Where the eyes were then."""
        self.facing = Vector(*start["facing"])
        """The direction in which the head pointed."""
        self.looking_at: str | None = None
        """The name of what the gaze was on then."""
        self.streams: dict[str, Reading] = {}
        """The latest sample then of each stream with `read = true`. One that has sent nothing in this trial is absent."""

        self._start, self._exchange, self._measures, self._simulate = start, exchange, measures, simulate
        self._commands: list[Message] = []
        self._kinds: set[str] = set()
        self._luck = Random(f"luck {start['seed']}")
        self._props = {it["name"]: Thing(self._send, it["id"], it["name"], Vector(*it["at"])) for it in start["props"]}
        self._things = {thing.id: thing for thing in self._props.values()}
        self._graspable = list(self._things.values())
        self._names = {*start["areas"], *self._props}
        self._panels: list[Panel] = []
        self._is_speaking = False

    def ahead(self, distance: float, right_deg: float = 0, up_deg: float = 0) -> Vector:
        """The point at that distance and those angles from the eyes, as they were when the trial began."""
        out, forward = math.radians(math.hypot(right_deg, up_deg)), Vector(*self._start["forward"])
        aside = Vector(-forward.z, 0, forward.x) * right_deg + (0, up_deg, 0)
        direction = forward * math.cos(out) + aside.unit() * math.sin(out) if out else forward
        return Vector(*self._start["head"]) + direction * distance

    def show(
        self,
        what: str,
        at: Point | None = None,
        *,
        size: float | tuple[float, float, float] | None = None,
        size_deg: float | None = None,
        colour: str | None = None,
        name: str | None = None,
        graspable: bool = False,
    ) -> Thing:
        """Shows a shape, a model of the scene, or a .glb, .png or .jpg file. That is an onset.

        `size` is its longest side in metres, or all three. `size_deg` is that side as seen from the eyes.
        """
        self._need("model", what, self._start["models"])
        place = _values.point(self.ahead(1.5) if at is None else at)
        if size_deg is not None:
            half = math.radians(_values.number("size_deg", size_deg, 0.01, 170)) / 2
            size = 2 * place.distance(self.head) * (math.sin(half) if what == "ball" else math.tan(half))
        sides = [] if size is None else list(size) if isinstance(size, Iterable) else [size]
        if len(sides) not in (0, 1, 3):
            raise ValueError(f"`size` is {size!r}. Give one number or three.")
        if len(self._things) >= MOST_THINGS:
            raise ValueError(f"a trial shows at most {MOST_THINGS} things. Move or show again those that it has.")
        thing = Thing(self._send, len(self._things) + 1, _values.text(name or what, 100), place)
        sides = [_values.number("size", side, 0.0001, 1000) for side in sides]
        look = {"model": what, "name": thing.name, "colour": colour and _values.colour(colour), "size": sides}
        self._send("show", {"id": thing.id, "at": list(place), "is_graspable": bool(graspable), **look})
        self._things[thing.id] = thing
        self._graspable += [thing] if graspable else []
        self._names |= {thing.name, *self._start["models"][what]}
        return thing

    def thing(self, name: str) -> Thing:
        """One of the scene's graspable objects."""
        return self._props[_values.one_of("graspable object", name, self._props)]

    def area(self, name: str) -> Area:
        """Where an area of the scene is."""
        low, high = self._start["areas"][_values.one_of("area", name, self._start["areas"])]
        return Area(name, Vector(*low), Vector(*high))

    def panel(self, text: object, buttons: Iterable[object] = (), at: Point | None = None, width: float = 0.9) -> Panel:
        """Shows words on a card that faces the eyes, with up to 12 buttons under them. That is an onset."""
        labels = [_values.text(label, 80) for label in ([buttons] if isinstance(buttons, str) else buttons)]
        if len(labels) > 12 or sum(it.is_shown for it in self._panels) >= 32:
            raise ValueError("a panel has at most 12 buttons, and at most 32 panels are shown at once.")
        level = Vector(self.facing.x, 0, self.facing.z)
        in_view = self.head + (level.unit() if level.length() > 0.01 else Vector(*self._start["forward"])) * 1.1
        place, width = _values.point(in_view if at is None else at), _values.number("width", width, 0.1, 20)
        self._panels.append(
            Panel(self._send, {"id": len(self._panels), "buttons": labels, "at": list(place), "width": width})
        )
        self._panels[-1].write(text)
        return self._panels[-1]

    def clear(self) -> None:
        """Hides all that it has shown."""
        self._send("clear", {})
        for panel in self._panels:
            panel.is_shown = False

    def play(self, sound: str, at: Point | None = None) -> None:
        """Plays chime, click, clink, thud, chop or shake at a place, or a .wav file in both ears. That is an onset."""
        self._need("sound", sound, self._start["sounds"])
        self._send("play", {"sound": sound, "at": list(_values.point(self.head if at is None else at))})

    def say(self, text: object, wait: bool = True) -> None:
        """Speaks, and waits until that has been said."""
        self._send("say", {"text": _values.text(text)})
        self._is_speaking = not wait
        if wait:
            self._wait({"conditions": [{"kind": "spoken"}]})

    def ask(self, prompt: str, system: str | None = None, *, max_tokens: int = 256, timeout: float = 30) -> str | None:
        """Waits for the language model's answer. None if there is none; the operator is told why."""
        limits = {
            "max_tokens": int(_values.number("max_tokens", max_tokens, 1, 32_000)),
            "deadline_s": _values.number("timeout", timeout, 0.1, 600),
        }
        self._send(
            "ask",
            {"prompt": _values.text(prompt, 100_000), "system": system and _values.text(system, 100_000), **limits},
        )
        answer: str | None = self._wait({"conditions": [{"kind": "answer"}]})["text"]
        return answer

    def wait(self, seconds: float) -> None:
        """Lets time pass, to the nearest ninetieth of a second and for at least one."""
        self._wait({"timeout_s": _values.number("seconds", seconds, 0, 86_400)})

    def wait_for(self, *conditions: Condition, timeout: float | None = None, expect: object = None) -> Response:
        """Waits until any of the conditions is met, or until `timeout` seconds have passed.

        `expect` is the right response. Only a simulated participant is told, and gives it nine times in ten.
        """
        if not conditions or not all(isinstance(it, Condition) for it in conditions):
            raise TypeError("give wait_for what to wait for, such as Press() or Select(target).")
        timeout = None if timeout is None else _values.number("timeout", timeout, 0, 86_400)
        wait: Message = {"conditions": [self._condition(it) for it in conditions], "timeout_s": timeout}
        if self.simulated:
            person = Random(f"person {self._start['person']}")
            wait["act"] = self._act(Wait(conditions, timeout, expect, self._luck, person))
        gives_up = timeout is None and wait.get("act") is not None
        if gives_up:
            dwell_s = max(it.get("seconds", 0) for it in wait["conditions"])
            wait["timeout_s"] = (wait["act"]["after_s"] or 0) + dwell_s + GIVING_UP_S
        found = self._wait(wait)
        if gives_up and found["kind"] == "timeout":
            raise RuntimeError(
                f"the simulated participant could not end this wait in {GIVING_UP_S} s. "
                "Its target may be hidden, behind something, or too small for the eyes."
            )
        condition, index, held = found.pop("condition"), found.pop("target"), self._things.get(found.pop("thing"))
        target = held if index is None else conditions[condition].targets[index]
        places = {key: Vector(*found[key]) for key in ("point", "origin", "direction") if found[key]}
        del found["text"]
        return Response(**{**found, **places, "target": target})

    def choose(
        self,
        text: object,
        options: Iterable[object],
        *,
        at: Point | None = None,
        timeout: float | None = None,
        expect: object = None,
    ) -> Response:
        """Shows a panel until one of its buttons is chosen. The response's `target` is that button's label."""
        panel = self.panel(text, options, at)
        response = self.wait_for(Click(panel), timeout=timeout, expect=None if expect is None else str(expect))
        panel.hide()
        return response

    def event(self, kind: str, /, **data: object) -> None:
        """Adds a row to events.csv, whose kind is `task_` and then this."""
        if not re.fullmatch("[a-z][a-z0-9_]{0,39}", kind) or len(self._kinds | {kind}) > MOST_KINDS:
            raise ValueError(f"`{kind}` is no kind of event. Use up to {MOST_KINDS} names such as `cue_given`.")
        self._kinds.add(kind)
        self._send("event", {"kind": kind, "data": _values.plain(data)})

    def measure(self, **values: float | None) -> None:
        """Sets columns of this trial's row in trials.csv. True is 1, and None leaves a cell empty."""
        for name, value in _values.plain(values).items():
            if name not in self._measures:
                raise ValueError(f'`{name}` is not declared. Add Measure("{name}") to @task.')
            if not isinstance(value, int | float | None):
                raise TypeError(f"the measure `{name}` is {value!r}. Give a number, or record text with trial.event.")
            self._send("measure", {"name": name, "value": None if value is None else float(value)})

    def _send(self, command: str, fields: Message) -> None:
        if len(self._commands) >= MOST_COMMANDS:
            raise RuntimeError(f"{MOST_COMMANDS} commands were given without a wait. Wait inside this loop.")
        self._commands.append({"do": command, **fields})

    def _need(self, what: str, name: str, known: Iterable[str]) -> None:
        if name not in known and str(name).lower().endswith(FILE_ENDINGS):
            raise ValueError(
                f"`{name}` was not loaded before the start. Name it in a setting, or in @task(files=[...])."
            )
        _values.one_of(what, name, known)

    def _target(self, target: Target) -> int | str:
        if isinstance(target, Thing):
            return target.id
        return _values.one_of("thing or area", target.name if isinstance(target, Area) else target, self._names)

    def _condition(self, it: Condition) -> Message:
        is_graspable = [any(_simulating.same(one, own) for own in self._graspable) for one in it.targets]
        if it.kind in ("grab", "release") and not (self._graspable and all(is_graspable)):
            raise ValueError("this cannot be taken. Show it with graspable=True, or add it to the scene's `graspable`.")
        return {
            "kind": it.kind,
            "targets": [] if it.kind == "click" else list(map(self._target, it.targets)),
            **it.options,
        }

    def _act(self, wait: Wait) -> Message | None:
        act = (self._simulate(self, wait) if self._simulate else None) or _simulating.expected(wait)
        if act.nothing:
            return None
        act = _simulating.completed(act, wait)
        condition = next((it for it in wait.conditions if it is act.condition), None)
        if condition is None:
            raise ValueError("the simulated participant's condition is not one of those that are waited for.")
        target: int | str | list[float] | None = None
        if condition.kind == "click":
            target = condition.targets.index(_values.one_of("button", str(act.target), map(str, condition.targets)))
        elif act.target is not None:
            target = self._target(act.target) if isinstance(act.target, Target) else list(_values.point(act.target))
        after_s = None if act.after is None else _values.number("after", max(act.after, 0), 0, 86_400)
        return {"condition": wait.conditions.index(condition), "target": target, "after_s": after_s, "hand": act.hand}

    def _wait(self, wait: Message) -> Message:
        self._commands.append({"do": "wait", **wait})
        woken = self._exchange()
        self.time, self.head, self.looking_at = woken["time"], Vector(*woken["head"]), woken["looking_at"]
        self.facing, self.streams = Vector(*woken["facing"]), read_streams(woken)
        for number, at in woken["moved"]:
            self._things[number].position = Vector(*at)
        response: Message = woken["response"]
        return response

    def _finish(self) -> None:
        if self._is_speaking:
            self._wait({"conditions": [{"kind": "spoken"}]})
        self._commands.append({"do": "finish"})

    def _take_commands(self) -> list[Message]:
        commands, self._commands = self._commands, []
        return commands
