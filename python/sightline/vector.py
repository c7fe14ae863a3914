"""Points and directions, in metres. The floor is at y = 0, and y is up."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Point = Iterable[float]


@dataclass(frozen=True)
class Vector:
    """Can be added, subtracted and scaled. Wherever one is taken, so are any three numbers."""

    x: float
    y: float
    z: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: Point) -> Vector:
        return Vector(*(a + b for a, b in zip(self, other, strict=True)))

    def __sub__(self, other: Point) -> Vector:
        return Vector(*(a - b for a, b in zip(self, other, strict=True)))

    def __mul__(self, factor: float) -> Vector:
        return Vector(*(part * factor for part in self))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Vector:
        return Vector(*(part / divisor for part in self))

    def dot(self, other: Point) -> float:
        """The dot product."""
        return sum(a * b for a, b in zip(self, other, strict=True))

    def length(self) -> float:
        """Its length."""
        return math.hypot(*self)

    def distance(self, other: Point) -> float:
        """The distance to another point."""
        return (self - other).length()

    def unit(self) -> Vector:
        """The same direction, with a length of 1."""
        return self / self.length()

    def angle_deg(self, other: Point) -> float:
        """The angle between two directions."""
        own, its = self.unit(), Vector(*other).unit()
        return math.degrees(2 * math.atan2(own.distance(its), (own + its).length()))
