"""What a guidance policy is told, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random
from typing import Any

from . import _values
from .streams import Reading, read_streams


@dataclass(frozen=True)
class Step:
    """One step of the activity, as the tracker and the user model see it now."""

    id: str
    """Such as `fish.salt`."""
    text: str
    """Its own sentence."""
    task: str
    """Its dish or piece. Empty for a step that puts a mistake right."""
    kind: str
    """Its type in the user model, such as `cut`."""
    done: bool
    possible: bool
    """It is not done, and all that it needs is."""
    progress: float
    """From 0 to 1."""
    is_wait: bool
    """It goes on by itself, as boiling does."""
    running: bool
    """It is a wait that has begun."""
    spoils_in_s: float | None
    """How long it can be put off, if something spoils otherwise."""
    predicted_s: float
    """How long this person is expected to take, with the modalities that AMMA would choose."""
    predictions: dict[frozenset[str], float] = field(repr=False)
    """The same for each combination of modalities, while the step is possible."""


@dataclass(frozen=True)
class Cue:
    """A step, and how it is presented."""

    step: Step
    modalities: list[str]
    words: str
    since: float
    """When it was first given."""


@dataclass(frozen=True)
class State:
    """What a policy decides on."""

    time: float
    """Seconds since the trial began."""
    steps: list[Step]
    """All of them, in written order."""
    modalities: list[str]
    """Those that can be had, such as `hud`, `highlight` and `speech`."""
    cue: Cue | None
    """What the participant is being told. None at the start, and when its step is done or no longer possible."""
    amma: Cue
    """What AMMA would tell them."""
    reason: str
    """Why it would."""
    random: Random
    """Seeded by the participant and the trial."""
    streams: dict[str, Reading]
    """The latest sample of each stream with `read = true`. One that has sent nothing in this trial is absent."""

    @property
    def possible(self) -> list[Step]:
        """The steps that can be cued now."""
        return [step for step in self.steps if step.possible]


_deciding: ContextVar[State | None] = ContextVar("deciding", default=None)


@dataclass(frozen=True)
class Choice:
    """A policy's answer. AMMA's modalities and the step's own sentence are used unless others are given."""

    step: Step | str | None = None
    """One that is possible, or its id. With none, the cue stays as it is."""
    modalities: Iterable[str] | None = None
    words: str | None = None
    reason: str = ""
    """For the record and the replay."""
    again_in_s: float | None = None
    """The policy is asked again after so long, even if nothing has changed."""

    def __post_init__(self) -> None:
        if self.modalities is not None and not isinstance(self.modalities, str):
            object.__setattr__(self, "modalities", list(self.modalities))
        # So that a fault is raised at the line that makes it.
        if state := _deciding.get():
            _written(self, state)


def read_state(order: dict[str, Any], random: Random) -> State:
    """From the engine's words."""
    told, streams = order["choose"], read_streams(order)
    steps = [Step(**{**it, "predictions": {frozenset(on): s for on, s in it["predictions"]}}) for it in told["steps"]]

    def cue(it: dict[str, Any]) -> Cue:
        return Cue(**{**it, "step": next(step for step in steps if step.id == it["step"])})

    current = told["cue"] and cue(told["cue"])
    return State(told["time"], steps, told["modalities"], current, cue(told["amma"]), told["reason"], random, streams)


def ask(policy: Callable[[State], object], state: State) -> dict[str, Any]:
    """A policy's answer in the engine's words, if it is one that can be carried out."""
    _deciding.set(state)
    answer = policy(state)
    if isinstance(answer, Cue):
        answer = Choice(answer.step, None, answer.words, state.reason if answer is state.amma else "")
    choice = Choice(answer) if isinstance(answer, Step | str | None) else answer
    if not isinstance(choice, Choice):
        raise TypeError(f"the policy returned {answer!r}. Return a Choice, a step, state.amma or None.")
    return _written(choice, state)


def _written(choice: Choice, state: State) -> dict[str, Any]:
    step = choice.step.id if isinstance(choice.step, Step) else choice.step
    if step is None and state.cue is None and choice.again_in_s is None:
        raise ValueError("with no step and no `again_in_s`, the participant would never be told anything.")
    named = [choice.modalities] if isinstance(choice.modalities, str) else choice.modalities
    return {
        "step": None if step is None else _values.one_of("possible step", step, (it.id for it in state.possible)),
        "modalities": None if named is None else [_values.one_of("modality", it, state.modalities) for it in named],
        "words": None if choice.words is None else _values.text(choice.words, 300),
        "reason": _values.text(choice.reason or "the policy chose it"),
        "again_in_s": None if choice.again_in_s is None else _values.number("again_in_s", choice.again_in_s, 0, 86_400),
    }
