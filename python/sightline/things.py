"""What a trial has put in the room. A change is seen from the trial's next wait on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _values
from .vector import Point, Vector

Send = Callable[[str, dict[str, Any]], None]


@dataclass(frozen=True)
class Area:
    """A part of the scene that stands still, with the lowest and the highest corner of a box round it."""

    name: str
    low: Vector
    high: Vector

    @property
    def middle(self) -> Vector:
        """The middle of that box."""
        return (self.low + self.high) / 2

    @property
    def top(self) -> Vector:
        """The middle of its top."""
        return Vector(self.middle.x, self.high.y, self.middle.z)


class Thing:
    """A shape, a model or a picture. `Trial.show` makes one."""

    def __init__(self, send: Send, number: int, name: str, position: Vector) -> None:
        self._send = send
        self.id = number
        """Its `object_id` in the tables."""
        self.name = name
        """What the tables call it."""
        self.position = position
        """Where its origin is, which for a shape or a picture is its middle. It follows the hand that carries it."""

    def __repr__(self) -> str:
        return f"Thing({self.name!r}, id={self.id})"

    def _change(self, **changes: object) -> None:
        self._send("change", {"id": self.id, **changes})

    def move(self, to: Point) -> None:
        """Puts it somewhere else, and so takes it out of any hand."""
        self.position = _values.point(to)
        self._change(at=list(self.position))

    def turn(self, yaw_deg: float = 0, pitch_deg: float = 0, roll_deg: float = 0) -> None:
        """Turns it from how it was first shown: to the left, upwards, and anticlockwise as it is seen."""
        self._change(turn_deg=[_values.number("turn", angle, -1e6, 1e6) for angle in (yaw_deg, pitch_deg, roll_deg)])

    def paint(self, colour: str) -> None:
        """Gives it a colour. That is an onset."""
        self._change(colour=_values.colour(colour))

    def highlight(self, on: bool = True) -> None:
        """Draws an outline round it, which shows through what hides it. That is an onset."""
        self._change(highlighted=bool(on))

    def hide(self) -> None:
        """Takes it out of the room."""
        self._change(is_shown=False)

    def show(self) -> None:
        """Brings it back. That is an onset."""
        self._change(is_shown=True)


class Panel:
    """A card with words, and perhaps buttons. `Trial.panel` makes one."""

    def __init__(self, send: Send, layout: dict[str, Any]) -> None:
        self._send, self._layout = send, layout
        self.id: int = layout["id"]
        self.buttons: list[str] = layout["buttons"]
        self.is_shown = False

    def write(self, text: object) -> None:
        """Shows it with other words. That is an onset."""
        self._send("panel", {**self._layout, "text": _values.text(text)})
        self.is_shown = True

    def hide(self) -> None:
        """Takes it away."""
        self._send("close", {"id": self.id})
        self.is_shown = False
