"""Numbers that stand apart from the scale, as 9 does from 1 to 5, and may mean "no rating".

The evidence is a gap that the thinning of the other scores does not explain. Less of it is
needed for a number that is shaped like a code, and more for one that could be a real extreme.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from irrflow.model.estimate import Level
from irrflow.model.ratings import Floats, Ints
from irrflow.notation.numbers import plain
from irrflow.stats.symmetry import chance_of_as_many

MOST_CODES = 4
MOST_STEPS = 11
FEWEST_STEPS_TO_TELL = 5
TAIL = 12
# How often a scale's own tail may leave such a gap, for each shape of number.
CHANCE_FOR_A_CODE, CHANCE_FOR_A_STEP, CHANCE_FOR_A_SCORE = 0.08, 0.01, 0.001
_ABOVE_A_SCALE = {6.0, 8.0, 9.0}
_CODE = re.compile(r"9|([5-9])\1+|9+[5-8]")


@dataclass(frozen=True, eq=False)
class _End:
    """The ``far`` values at one end and the ``body`` of the others, turned so that far is high."""

    far: Floats
    body: Floats
    sign: int
    score: Floats
    item: Ints

    @cached_property
    def step(self) -> float:
        return float(np.diff(self.body).min())

    @cached_property
    def span(self) -> float:
        return float(self.body[-1] - self.body[0])

    @cached_property
    def gap(self) -> float:
        """The width of the steps that no one used."""
        return float(self.far[0] - self.body[-1]) - self.step

    @property
    def adjoins(self) -> bool:
        """Among scores that are mostly whole, a few half points open no gap between 7 and 8."""
        if self.gap < self.step * 0.99:
            return True
        return bool(self.gap + self.step < 1.01 and (self.score % 1 == 0).mean() > 0.5)

    @cached_property
    def is_short_scale(self) -> bool:
        steps = round(self.span / self.step) + 1
        return steps <= MOST_STEPS and len(self.body) >= 0.7 * steps

    @cached_property
    def is_shaped_like_codes(self) -> bool:
        far = self.sign * self.far
        if self.sign < 0 and far.max() < 0 <= -self.body[-1]:
            return not (far % 1).any()
        digits = [plain(abs(value)).replace(".", "") for value in far]
        is_outward = (self.far > 0).all()  # 55 below scores near 100 is only a low score
        return bool(
            is_outward
            and (digits in (["8", "9"], ["7", "8", "9"]) or all(map(_CODE.fullmatch, digits)))
        )

    @cached_property
    def highest(self) -> Floats:
        """Each item's highest score, falling. Ratings of one item are no separate evidence."""
        found = np.full(self.item.max() + 1, -np.inf)
        np.maximum.at(found, self.item, self.score)
        return np.sort(found[np.isfinite(found)])[::-1]

    @cached_property
    def is_abrupt(self) -> bool:
        """Counts thin out before they end, whereas a scale's last step is in common use."""
        return self.items_at(self.body[-1]) >= max(3, len(self.highest) / 15)

    def items_at(self, value: float) -> int:
        return int(np.count_nonzero(np.bincount(self.item[self.score == value])))

    def chance(self, *, heavy: bool = False) -> float:
        """Return how often an exponential tail, or a ``heavy`` Pareto one, leaves such a gap.

        The spacings at the top of such a tail, each times its rank, are alike and exponential.
        """
        n_far = int((self.highest > self.body[-1]).sum())
        tail = self.highest[n_far : n_far + TAIL + 1]
        if len(tail) < 4:
            return 1.0
        edges = np.array([self.body[-1] + self.step / 2, self.far[0] - self.step / 2])
        floor = tail[-1] - self.step / 2
        if heavy:
            shift = self.step - self.body[0]
            tail, edges, floor = (np.log(one + shift) for one in (tail, edges, floor))
        return float((1 + n_far * (edges[1] - edges[0]) / (tail - floor).sum()) ** -len(tail))


def _is_doubled(value: float) -> bool:
    """A key that was struck twice makes 44 of 4."""
    return 11 < value < 100 and not value % 11


def _is_apart(end: _End, level: Level | None) -> bool:
    if end.adjoins:
        return False
    if level == "nominal":
        return end.is_shaped_like_codes and end.is_short_scale and end.gap >= 2 * end.step
    is_scale = end.is_short_scale and level != "ratio"
    if end.is_shaped_like_codes:
        is_below_zero = end.sign < 0 and end.body[-1] <= 0 and _CODE.fullmatch(plain(end.far[0]))
        if is_below_zero or end.gap > 2 * end.span or end.chance() < CHANCE_FOR_A_CODE:
            return True
        return is_scale and (level == "ordinal" or end.is_abrupt)
    has_such_gaps = end.gap + end.step <= np.diff(end.body).max()
    if has_such_gaps or len(end.body) < 3 or (end.far % 1).any() or end.gap < end.span / 5:
        return False
    is_piled = min(map(end.items_at, end.far)) >= 2
    if is_scale and end.is_abrupt and end.gap >= 2 * end.step:
        return True
    if is_scale and level == "ordinal":
        return end.chance() < CHANCE_FOR_A_STEP
    if end.is_short_scale and end.gap > end.span and all(map(_is_doubled, end.far)):
        return True
    if not is_piled and not (end.is_short_scale and end.gap > 2 * end.span):
        return False
    return end.chance() < CHANCE_FOR_A_SCORE and end.chance(heavy=True) < 20 * CHANCE_FOR_A_SCORE


def _is_lone_negative(end: _End) -> bool:
    """-1 touches a scale that starts at 0, but scales that run below 0 run as far above it."""
    if end.sign > 0 or end.far.tolist() != [1] or end.body[-1] > 0 or -end.body[0] < 2:
        return False
    return bool(end.body[-1] < 0 or -end.body[0] > 2 or end.items_at(1) >= 2)


def without_neighbour(first: Floats, second: Floats) -> list[float]:
    """Return an end of a short scale that is no step of it, going by these pairs of ratings.

    A real step is mistaken for its neighbour, whereas 0 for "not rated" stands beside any score.
    """
    points = np.unique([first, second])
    if not FEWEST_STEPS_TO_TELL <= len(points) <= MOST_STEPS or (points % 1).any():
        return []
    distance = np.abs(np.searchsorted(points, first) - np.searchsorted(points, second))
    found = []
    for end in sorted(({points[0]} & {0}) | ({points[-1]} & _ABOVE_A_SCALE)):
        is_at_end = (first == end) | (second == end)
        own, others = (distance[which & (distance > 0)] > 1 for which in (is_at_end, ~is_at_end))
        is_unlike = len(own) and own.mean() >= 0.5 and len(others) and others.mean() <= 0.2
        if is_unlike and chance_of_as_many(own, others) < CHANCE_FOR_A_STEP / 2:
            found.append(float(end))
    return found


def set_apart(points: Floats, score: Floats, item: Ints, level: Level | None) -> list[float]:
    """Return those of the distinct ``points``, which rise, that stand apart from the others."""
    scores = {1: score, -1: -score}
    for size in range(1, min(MOST_CODES, len(points) - 2) + 1):
        for sign in (1, -1):
            turned = sign * points[::sign]
            end = _End(turned[-size:], turned[:-size], sign, scores[sign], item)
            if _is_apart(end, level) or (level != "nominal" and _is_lone_negative(end)):
                far = sign * end.far
                rest = ~np.isin(score, far)
                others = set_apart(np.setdiff1d(points, far), score[rest], item[rest], level)
                return sorted([*far.tolist(), *others])
    return []
