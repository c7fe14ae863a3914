"""Write tasks and guidance policies for Sightline, and read its tables.

`docs/guides/python-task.md` is the guide, and `docs/reference/python.md` lists every name.
"""

from .declaring import Measure, participant, policy, task
from .guidance import Choice, Cue, State, Step
from .streams import Reading
from .tables import Tables, load
from .things import Area, Panel, Thing
from .trial import Trial
from .vector import Vector
from .waiting import Act, Click, Dwell, Grab, Press, Release, Response, Select, Wait

__all__ = [
    "Act",
    "Area",
    "Choice",
    "Click",
    "Cue",
    "Dwell",
    "Grab",
    "Measure",
    "Panel",
    "Press",
    "Reading",
    "Release",
    "Response",
    "Select",
    "State",
    "Step",
    "Tables",
    "Thing",
    "Trial",
    "Vector",
    "Wait",
    "load",
    "participant",
    "policy",
    "task",
]
