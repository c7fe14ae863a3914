"""The decorators that tell Sightline which function of a script is which."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _values

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Measure:
    """A column of trials.csv."""

    name: str
    unit: str = ""
    meaning: str = ""
    """One sentence, for the codebook."""

    def __post_init__(self) -> None:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,59}", self.name):
            raise ValueError(
                f"`{self.name}` cannot name a measure. Use letters, digits and _, as in `reaction_time_s`."
            )


@dataclass(frozen=True)
class Role:
    """What a decorator leaves on its function."""

    kind: str
    measures: tuple[Measure, ...] = ()
    files: tuple[str, ...] = ()
    patience_s: float = 5


def _marked(function: Function, role: Role) -> Function:
    vars(function)["_sightline"] = role
    return function


def task(*measures: Measure, files: Iterable[str] = (), patience_s: float = 5) -> Callable[[Function], Function]:
    """Marks the function that runs one trial. It takes the `Trial`, and then the study's settings by name.

    `files` are patterns such as `faces/*.jpg`, for files whose names the script works out as it runs. The script
    counts as hung if it goes `patience_s` seconds without waiting.
    """
    if not all(isinstance(it, Measure) for it in measures):
        raise TypeError('write @task() with brackets, and in them each measure, such as Measure("time_s", "s").')
    patterns = (files,) if isinstance(files, str) else tuple(files)
    role = Role("task", measures, patterns, _values.number("patience_s", patience_s, 0.5, 600))
    return lambda function: _marked(function, role)


def policy(function: Function) -> Function:
    """Marks the function that is given a `State` whenever something has changed, and returns a `Choice`."""
    return _marked(function, Role("policy"))


def participant(function: Function) -> Function:
    """Marks a simulated participant of your own. It takes the `Trial` and a `Wait`, and returns an `Act` or None."""
    return _marked(function, Role("participant"))
