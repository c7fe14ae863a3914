"""What a task or a policy can read of the study's sensors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    """The latest sample of a stream. `reading["bpm"]` is the value of the channel with that label."""

    time: float
    """When it was measured, in seconds since the trial began."""
    values: dict[str, Any]
    """By channel: a number, text, or None for a number that is missing."""

    def __getitem__(self, channel: str) -> Any:
        if channel not in self.values:
            raise KeyError(f"the stream has no channel `{channel}` among {', '.join(self.values)}.")
        return self.values[channel]


def read_streams(told: dict[str, Any]) -> dict[str, Reading]:
    """From the engine's words."""
    return {name: Reading(**reading) for name, reading in told.get("streams", {}).items()}
