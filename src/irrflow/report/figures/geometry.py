"""Axes, and the room that labels take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from irrflow.model.ratings import Floats
from irrflow.notation import numbers
from irrflow.report.line_breaks import lines
from irrflow.report.typeface import sans_ems

WIDTH = 440
LINE = 13
TYPE_SIZE = 11
LABEL_WIDTH = 180
LONGEST_LABEL = 200


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    start: float
    end: float
    step: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "Axis":
        """Choose round ends and about five ticks."""
        low, high = min(values), max(values)
        span = high - low if high - low > 1e-9 * max(abs(low), abs(high)) else max(abs(high), 1)
        size = 10.0 ** math.floor(math.log10(span / 5))
        step = next(size * factor for factor in (1, 2, 5, 10) if size * factor * 6 >= span)
        low = math.floor(low / step + 1e-9) * step
        return cls(low, max(math.ceil(high / step - 1e-9) * step, low + step), start, end, step)

    def __call__(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def positions(self, values: Floats) -> list[float]:
        placed = np.interp(values, (self.low, self.high), (self.start, self.end))
        return list(placed.round(1).tolist())

    def ticks(self, *, bounded: bool = False) -> list[tuple[float, str]]:
        places = max(0, -math.floor(math.log10(self.step) + 1e-9))
        values = (
            self.low + index * self.step
            for index in range(round((self.high - self.low) / self.step) + 1)
        )
        return [(self(value), _tick(value, places, bounded)) for value in values]


def _tick(value: float, places: int, bounded: bool) -> str:
    if not bounded:
        return numbers.number(value, places)
    return numbers.coefficient(value, places) if round(value, 9) % 1 else numbers.number(value, 0)


def width_of(text: str) -> float:
    return TYPE_SIZE * sans_ems(text)


def text_width(texts: Sequence[str]) -> float:
    return max(map(width_of, texts))


@lru_cache(maxsize=2000)
def wrapped(label: str, width: float = LABEL_WIDTH) -> tuple[str, ...]:
    """Break a label into lines that fit. Only one as long as a paragraph loses its middle."""
    if len(label) > LONGEST_LABEL:
        label = f"{label[: LONGEST_LABEL // 2]} … {label[-LONGEST_LABEL // 2 :]}"
    return tuple(lines(label, width, width_of))
