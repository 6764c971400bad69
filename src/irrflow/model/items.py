"""Item-level detail for the lab. None of it enters the manuscript or reliability.json."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from irrflow.model.ratings import Floats, Ints


@dataclass(frozen=True, eq=False)
class Disagreements:
    """Item ``i`` owns the next ``size[i]`` entries of ``rater`` and ``code``.

    ``holding`` gives, for each category, the positions of the ``labels`` that are it or, where
    an item can have several, include it. ``share`` is of each item's pairs of ratings that agree.
    """

    items: Sequence[str]
    gap: Floats | None
    size: Ints
    rater: Ints
    code: Ints
    labels: Sequence[str]
    holding: dict[str, list[int]] = field(default_factory=dict)
    share: Floats | None = None

    def first(self, n_items: int) -> "Disagreements":
        size = self.size[:n_items]
        gap, end = None if self.gap is None else self.gap[:n_items], size.sum()
        items, rater, code = self.items[:n_items], self.rater[:end], self.code[:end]
        share = None if self.share is None else self.share[:n_items]
        return replace(self, items=items, gap=gap, size=size, rater=rater, code=code, share=share)


@dataclass(frozen=True, eq=False)
class Timeline:
    """``events`` are (rater, code, onset, offset)."""

    source: str
    raters: Sequence[str]
    events: Sequence[tuple[str, str, float, float]]


@dataclass(frozen=True, eq=False)
class Differences:
    """Two raters' scores of one item, as (mean, difference) rows: a selection of ``n_points``.

    ``pair`` is None for all pairs of a team together, whose ``limits`` are those between any two.
    """

    pair: tuple[str, str] | None
    points: Floats
    n_points: int
    limits: tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class ItemAgreement:
    """For each item rated twice or more, lowest first: the share of its pairs of ratings that agree."""

    items: Sequence[str]
    n_ratings: Ints
    share: Floats


@dataclass(frozen=True, eq=False)
class ItemView:
    disagreements: Disagreements
    agreement: ItemAgreement | None = None
    differences: Sequence[Differences] = ()
    timelines: Sequence[Timeline] = ()
