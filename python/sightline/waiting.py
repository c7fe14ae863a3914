"""What a trial can wait for, how a wait ends, and what a simulated participant does meanwhile."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Literal

from . import _values
from .things import Area, Panel, Thing
from .vector import Point, Vector

Target = Thing | Area | str
"""A thing, an area of the scene, or the name of either."""
Pointer = Literal["gaze", "head", "hand"]
Hand = Literal["left", "right"]
HANDS = ("left", "right")


class Condition:
    """Something that ends a wait."""

    kind = ""
    targets: list[Target]

    def __init__(self, targets: Target | Iterable[Target] | None, **options: object) -> None:
        self.targets = [targets] if isinstance(targets, Target) else list(targets or [])
        if targets is not None and not self.targets:
            raise ValueError("this list of targets is empty, so the wait could never end.")
        self.options = options


def _pointer(by: str) -> str:
    return _values.one_of("way to point", by, ["gaze", "head", "hand"])


class Press(Condition):
    """A trigger or a pinch of either hand. At a desk, the key 1 is the left; a click, space or 2 is the right."""

    kind = "press"

    def __init__(self, hand: Hand | None = None) -> None:
        super().__init__(None, hand=hand and _values.one_of("hand", hand, HANDS))


class Select(Condition):
    """A press while pointing at one of the targets. With `misses`, a press anywhere else ends the wait too."""

    kind = "select"

    def __init__(self, targets: Target | Iterable[Target], by: Pointer = "gaze", misses: bool = False) -> None:
        super().__init__(targets, by=_pointer(by), misses=bool(misses))


class Dwell(Condition):
    """Pointing at one of the targets for so many seconds. A blink does not start it again."""

    kind = "dwell"

    def __init__(self, targets: Target | Iterable[Target], seconds: float = 0.5, by: Pointer = "gaze") -> None:
        super().__init__(targets, by=_pointer(by), seconds=_values.number("seconds", seconds, 0, 3600))


class Grab(Condition):
    """A hand holds one of the targets, or with none anything that is graspable."""

    kind = "grab"

    def __init__(self, targets: Target | Iterable[Target] | None = None) -> None:
        super().__init__(targets)


class Release(Condition):
    """What was held is let go."""

    kind = "release"

    def __init__(self) -> None:
        super().__init__(None)


class Click(Condition):
    """One of a panel's buttons is chosen."""

    kind = "click"

    def __init__(self, panel: Panel) -> None:
        if not (panel.buttons and panel.is_shown):
            raise ValueError("this panel is hidden or has no buttons, so the wait could never end.")
        super().__init__(panel.buttons, panel=panel.id)


@dataclass(frozen=True)
class Response:
    """How a wait ended. It is false if the time ran out."""

    kind: str
    """press, select, dwell, grab, release, click or timeout."""
    time: float
    """When, in seconds since the trial began."""
    rt: float
    """Seconds since the last onset reached the display."""
    target: Target | None = None
    """The target as you gave it, the thing that was held, or a button's label. None for a miss."""
    name: str | None = None
    """The name of what was pointed at, held or clicked, whether or not it was a target."""
    point: Vector | None = None
    """Where the ray met that, or where a thing was taken or comes to rest."""
    onto: str | None = None
    """The name of what a released thing comes to rest on."""
    hand: Hand | None = None
    origin: Vector | None = None
    direction: Vector | None = None
    """With `origin`, the ray that pointed. None if the gaze or the hand was lost."""
    was_paused: bool = False
    """Whether the run was paused since the last onset. The times then leave the pause out."""

    def __bool__(self) -> bool:
        return self.kind != "timeout"

    def nearest(self, to: Point) -> Vector | None:
        """The point of the ray that is nearest to a place."""
        if self.origin is None or self.direction is None:
            return None
        return self.origin + self.direction * (Vector(*to) - self.origin).dot(self.direction)


@dataclass(frozen=True)
class Wait:
    """What a simulated participant is faced with."""

    conditions: tuple[Condition, ...]
    timeout: float | None
    expect: object
    """What the trial gave as `expect`."""
    random: Random
    """For their luck. It is not the trial's, so it changes no stimulus."""
    person: Random
    """Gives the same numbers at each wait of one participant, and so makes them who they are."""


@dataclass(frozen=True)
class Act:
    """What a simulated participant does. Whatever is left out is chosen as the general one would."""

    target: Target | Point | None = None
    """What they point at, take or click, or what they put a thing on. They can also point at a place, or put it there."""
    after: float | None = None
    """Seconds until they begin. To point or to reach takes further time."""
    hand: Hand | None = None
    condition: Condition | None = None
    """Which of several they meet."""
    nothing: bool = False
    """They let the time run out."""
