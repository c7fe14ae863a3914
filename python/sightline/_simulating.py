"""The general simulated participant's decisions. The engine makes their movements."""

from __future__ import annotations

from dataclasses import replace

from .things import Thing
from .vector import Vector
from .waiting import HANDS, Act, Condition, Release, Target, Wait

AS_EXPECTED = 0.9


def same(one: object, other: object) -> bool:
    """A name stands for every thing that has it."""
    if isinstance(one, Thing) and isinstance(other, Thing):
        return one is other
    return bool(getattr(one, "name", one) == getattr(other, "name", other))


def expected(wait: Wait) -> Act:
    """Mostly what the trial expects, and otherwise anything."""
    expect = wait.expect
    if isinstance(expect, Act):
        return expect
    if expect is None or wait.random.random() > AS_EXPECTED:
        return Act()
    if isinstance(expect, Condition):
        return Act(condition=expect)
    if not isinstance(expect, Target | Vector | tuple):
        raise TypeError(
            f"`expect` is {expect!r}. Give a target, a place, a hand, a button's label, a condition or an Act."
        )
    is_hand = expect in HANDS and not any(expect in it.targets for it in wait.conditions)
    return Act(hand="left" if expect == "left" else "right") if is_hand else Act(target=expect)


def completed(act: Act, wait: Wait) -> Act:
    """With a condition, and a target and a hand that suit it."""

    def suits(it: Condition) -> bool:
        if act.target is not None:
            is_place = not isinstance(act.target, Target) and it.kind in ("select", "dwell")
            return isinstance(it, Release) or is_place or any(same(act.target, own) for own in it.targets)
        return act.hand is None or it.kind == "press" and it.options["hand"] in (None, act.hand)

    condition = act.condition or wait.random.choice([it for it in wait.conditions if suits(it)] or wait.conditions)
    target = act.target
    if target is None and condition.targets:
        target = wait.random.choice(condition.targets)
    either = wait.random.choice(HANDS) if condition.kind == "press" else "right"
    hand = act.hand or condition.options.get("hand") or either
    return replace(act, condition=condition, target=target, hand="left" if hand == "left" else "right")
