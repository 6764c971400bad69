"""Item-level detail for the lab. None of it enters the manuscript or reliability.json."""

from collections.abc import Sequence
from dataclasses import dataclass

from irrflow.model.ratings import Floats, Ints


@dataclass(frozen=True, eq=False)
class Disagreements:
    """Item ``i`` owns the next ``size[i]`` entries of ``rater`` and ``code``."""

    items: Sequence[str]
    gap: Floats | None
    size: Ints
    rater: Ints
    code: Ints
    labels: Sequence[str]

    def first(self, n_items: int) -> "Disagreements":
        size = self.size[:n_items]
        gap, end = None if self.gap is None else self.gap[:n_items], size.sum()
        return Disagreements(
            self.items[:n_items], gap, size, self.rater[:end], self.code[:end], self.labels
        )


@dataclass(frozen=True, eq=False)
class Timeline:
    """``events`` are (rater, code, onset, offset)."""

    source: str
    raters: Sequence[str]
    events: Sequence[tuple[str, str, float, float]]


@dataclass(frozen=True, eq=False)
class ItemView:
    """``points`` are (mean, difference) rows, an even selection of ``n_points``."""

    disagreements: Disagreements
    points: Floats | None = None
    n_points: int = 0
    limits: tuple[float, float, float] = (0, 0, 0)
    timelines: Sequence[Timeline] = ()
