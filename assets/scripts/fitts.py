"""Pointing round a ring of targets, as in ISO 9241-411. A trial is one ring, and gives one throughput."""

import math
import statistics
from typing import Literal

from sightline import Act, Dwell, Measure, Select, Trial, Vector, task

IDLE, WANTED = "#59616b", "#ffd91a"
# A target that takes longer counts as an error.
TIMEOUT_S = 5
# The range that holds 96% of normally distributed endpoints, in standard deviations.
SPREAD = 4.133


def beyond_deg(point: Vector, eyes: Vector, start: Vector, target: Vector) -> float:
    """How far a point is past the target, along the arc from the start, as it is seen from the eyes."""
    ahead, way = (target - eyes).unit(), target - start
    onwards = (way - ahead * way.dot(ahead)).unit()
    return math.degrees(math.atan2((point - eyes).dot(onwards), (point - eyes).dot(ahead)))


@task(
    Measure("throughput_bps", "bit/s", "The effective index of difficulty, divided by the mean movement time."),
    Measure("movement_time_s", "s", "The mean time from one selection to the next. It includes any dwell."),
    Measure("error_rate", "", "The share of the targets that were missed, or not selected in time."),
    Measure("nominal_id_bits", "bit", "log2(distance / width + 1), for the targets as they were shown."),
    Measure("effective_id_bits", "bit", "The same for the distance that was moved and the effective width."),
    Measure("effective_width_deg", "deg", "4.133 standard deviations of the endpoints along the way of movement."),
)
def run(
    trial: Trial,
    technique: Literal["pinch", "dwell", "ray"],
    amplitude_deg: float = 20,
    width_deg: float = 4,
    targets: int = 11,
    distance_m: float = 1.5,
    dwell_s: float = 0.5,
) -> None:
    """Each target is across the ring from the one before. The first only starts the clock."""
    if targets < 5 or targets % 2 == 0:
        raise ValueError("`targets` must be an odd number from 5, so that all movements are equally long.")
    step = 2 * math.pi * (targets // 2 + 1) / targets
    radius_deg = amplitude_deg / (2 * math.sin(step / 2))
    places = [
        trial.ahead(distance_m, radius_deg * math.sin(n * step), radius_deg * math.cos(n * step))
        for n in range(targets)
    ]
    ring = [trial.show("disc", at, size_deg=width_deg, colour=IDLE, name=f"target-{n}") for n, at in enumerate(places)]

    times: list[float] = []
    distances: list[float] = []
    overshoots: list[float] = []
    hits: list[bool] = []
    last, last_point = None, None
    for target in [*ring, ring[0]]:
        target.paint(WANTED)
        is_first = last is None
        if technique == "dwell":
            wanted: Dwell | Select = Dwell(target if is_first else ring, dwell_s)
        else:
            wanted = Select(target, by="hand" if technique == "ray" else "gaze", misses=not is_first)
        response = trial.wait_for(wanted, timeout=None if is_first else TIMEOUT_S, expect=Act(target))
        is_hit, point = response.target is target, response.nearest(target.position)
        target.paint(IDLE)
        trial.play("click" if is_hit else "thud")

        if last is not None and not response.was_paused:
            hits.append(is_hit)
            if response and last and point is not None and last_point is not None:
                arc = (trial.ahead(0), ring[ring.index(target) - 1].position, target.position)
                overshoots.append(beyond_deg(point, *arc))
                distances.append(overshoots[-1] - beyond_deg(last_point, *arc))
                times.append(response.time - last.time)
                trial.event(
                    "movement", time_s=times[-1], distance_deg=distances[-1], overshoot_deg=overshoots[-1], hit=is_hit
                )
        last, last_point = response, point

    trial.measure(nominal_id_bits=math.log2(amplitude_deg / width_deg + 1))
    trial.measure(error_rate=1 - statistics.fmean(hits) if hits else None)
    if len(times) >= 3 and statistics.stdev(overshoots) > 0 and statistics.fmean(distances) > 0:
        width, time = SPREAD * statistics.stdev(overshoots), statistics.fmean(times)
        bits = math.log2(statistics.fmean(distances) / width + 1)
        trial.measure(
            throughput_bps=bits / time, movement_time_s=time, effective_id_bits=bits, effective_width_deg=width
        )
