"""Checks what a script passes, so that a fault is raised at the script's own line."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Iterable
from typing import Any

from .vector import Point, Vector

LONGEST_TEXT = 2000
_TAGGED: dict[str, type] = {"$tuple": tuple, "$set": set, "$vector": Vector}
COLOURS = {
    "black": "#000000",
    "blue": "#1f6feb",
    "brown": "#8b5a2b",
    "cyan": "#22ccdd",
    "gray": "#808080",
    "green": "#22aa44",
    "grey": "#808080",
    "magenta": "#dd33cc",
    "orange": "#ff8c1a",
    "pink": "#ff8fb8",
    "purple": "#8a3ffc",
    "red": "#e02424",
    "white": "#ffffff",
    "yellow": "#ffd91a",
}


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name."""
    names = sorted(set(known))
    near = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean `{near[0]}`?" if near else f"Use one of: {', '.join(names[:40])}."


def one_of(what: str, name: str, known: Iterable[str]) -> str:
    names = list(known)
    if name not in names:
        raise ValueError(f"there is no {what} `{name}`. {suggest(str(name), names) if names else ''}".strip())
    return name


def number(what: str, value: float, least: float, most: float) -> float:
    if isinstance(value, str) or not least <= value <= most:
        raise ValueError(f"`{what}` is {value!r}. Give a number from {least:g} to {most:g}.")
    return float(value)


def point(at: Point) -> Vector:
    parts = list(at) if isinstance(at, Iterable) else []
    if len(parts) != 3:
        raise ValueError(f"{at!r} is no place. Give (x, y, z) in metres, or use trial.ahead().")
    return Vector(*(number("at", part, -1000, 1000) for part in parts))


def colour(given: str) -> str:
    name = str(given).strip().lower()
    if not re.fullmatch("#[0-9a-f]{6}", COLOURS.get(name, name)):
        raise ValueError(f'`{given}` is no colour. Write "#rrggbb". {suggest(name, COLOURS)}')
    return COLOURS.get(name, name)


def text(given: object, longest: int = LONGEST_TEXT) -> str:
    if len(str(given)) > longest:
        raise ValueError(f"this text has {len(str(given))} characters. Keep it to {longest}.")
    return str(given)


def _simple(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    if isinstance(value, Vector):
        return list(value)
    if isinstance(getattr(value, "name", None), str):
        return value.name
    raise TypeError(f"a {type(value).__name__} cannot be recorded. Give numbers, text, lists or dictionaries.")


def plain(value: object) -> Any:
    """A copy as JSON has it. A number that is not finite is missing, and one that is too large is a float."""
    packed = json.dumps(value, default=_simple)
    if len(packed) > 1_000_000:
        raise ValueError("this is too much to record at once. Keep it under a million characters.")
    return json.loads(
        packed, parse_constant=lambda _: None, parse_int=lambda it: int(it) if len(it) < 19 else float(it)
    )


def pack(value: object) -> Any:
    """For JSON, with a tag on each container that JSON would turn into another."""
    if isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: pack(item) for key, item in value.items()}
        return {"$dict": [[pack(key), pack(item)] for key, item in value.items()]}
    tag = next((tag for tag, kind in _TAGGED.items() if isinstance(value, kind)), None)
    if isinstance(value, Iterable) and (tag or isinstance(value, list)):
        items = [pack(item) for item in value]
        return {tag: items} if tag else items
    return value


def unpack(value: Any) -> Any:
    """The way back."""
    if isinstance(value, list):
        return [unpack(item) for item in value]
    if not isinstance(value, dict):
        return value
    items = {key: unpack(item) for key, item in value.items()}
    for tag, make in (("$dict", dict), ("$tuple", tuple), ("$set", set), ("$vector", lambda it: Vector(*it))):
        if tag in items:
            return make(items[tag])
    return items
