"""The reliability subset: its size, a seeded draw, and the check of what was double-coded."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from irrflow.model.cycle import Draw, DrawSummary
from irrflow.model.errors import InputError, Problem, listed
from irrflow.model.ratings import Ints, Ratings
from irrflow.model.results import SampleCheck


@dataclass(frozen=True, slots=True)
class Rule:
    minimum: int = 30
    percent: float = 20
    seed: int = 1

    def required(self, n_total: int) -> int:
        """Return max(minimum, ⌈percent of N⌉), at most N, in exact arithmetic."""
        share = Fraction(str(self.percent)) / 100
        return min(n_total, max(self.minimum, math.ceil(share * n_total)))

    def rank(self, item: str) -> bytes:
        """Hash seed and id, so that neither row order nor library version changes a draw."""
        return hashlib.sha256(f"{self.seed}:{item}".encode()).digest()

    def draw(self, items: Iterable[str], size: int) -> list[str]:
        return heapq.nsmallest(size, items, key=self.rank)


@dataclass(frozen=True, slots=True)
class Split:
    check: SampleCheck
    double_coded: list[str]
    rest: list[str]


def split(
    variables: Sequence[Ratings],
    rule: Rule,
    total: int | None = None,
    item_list: Sequence[str] | None = None,
    draws: Sequence[Draw] = (),
) -> Split:
    """Part the items into those double-coded, those to add to meet the rule, and the rest."""
    ids, most = _most_ratings(variables)
    double, others = ids[most > 1].tolist(), ids[most == 1].tolist()
    if item_list is not None:
        _check_listed(ids[most > 0].tolist(), set(item_list))
        others = _without(item_list, double)
    elif draws:
        others = _without([*others, *(item for one in draws for item in one.frame)], double)
    n_known = len(double) + len(others)
    _check_total(n_known, total)

    check = SampleCheck(len(double), None, None, rule.minimum, rule.percent, rule.seed)
    if total is None and item_list is None and not others and not draws:
        return Split(check, double, [])
    n_total = total or n_known
    required = rule.required(n_total)
    # Where the total exceeds the ids in hand, a draw from those alone would not be of the study.
    to_add = _without([one.item for draw in draws for one in draw.drawn], double)
    if n_total == n_known:
        to_add += rule.draw(_without(others, to_add), required - len(double) - len(to_add))
    check = SampleCheck(
        n_double_coded=len(double),
        n_total=n_total,
        n_required=required,
        minimum=rule.minimum,
        percent=rule.percent,
        seed=rule.seed,
        total_from="item_list"
        if item_list is not None
        else "config"
        if total
        else "draw"
        if draws
        else "exports",
        items_to_add=tuple(to_add),
        draw=_summary(draws, double),
    )
    return Split(check, double, _without(others, to_add))


def _without(items: Sequence[str], unwanted: Iterable[str]) -> list[str]:
    """Return each of the other items once, in order."""
    return list(dict.fromkeys(filterfalse(set(unwanted).__contains__, items))) if items else []


def _most_ratings(variables: Sequence[Ratings]) -> tuple[NDArray[np.object_], Ints]:
    """Return all ids, with each one's largest number of ratings on any variable."""
    ids = variables[0].sampled[0]
    numbers: dict[str, int] = {}
    if any(ratings.sampled[0] is not ids for ratings in variables):
        ids = list(dict.fromkeys(item for ratings in variables for item in ratings.sampled[0]))
        numbers = {item: number for number, item in enumerate(ids)}
    most = np.zeros(len(ids), np.intp)
    for ratings in variables:
        own, place = ratings.sampled
        if numbers:
            place = np.array([numbers[item] for item in own], np.intp)[place]
        np.maximum.at(most, place, np.bincount(ratings.item)[ratings.item])
    return np.fromiter(ids, object, len(ids)), most


def _check_listed(rated: list[str], item_list: set[str]) -> None:
    if strangers := [item for item in rated if item not in item_list]:
        raise InputError(
            Problem(
                f"The exports rate items that the item list lacks: {listed(strangers)}.",
                "Add them to the file named in sample.items, or correct their ids.",
            )
        )


def _check_total(n_known: int, total: int | None) -> None:
    if total is not None and total < n_known:
        raise InputError(
            Problem(
                f"sample.total is {total:,}, but the files hold {n_known:,} items.",
                "Set sample.total to the number of items in the whole study, or remove it.",
            )
        )


def _summary(draws: Sequence[Draw], double_coded: Iterable[str]) -> DrawSummary | None:
    if not draws:
        return None
    drawn, coded = [assignment.item for one in draws for assignment in one.drawn], set(double_coded)
    alike = len({(one.method, one.column) for one in draws}) == 1
    return DrawSummary(
        method=draws[0].method if alike else "mixed",
        column=draws[0].column if alike else None,
        seeds=tuple(one.seed for one in draws),
        n_drawn=len(drawn),
        n_outside=len(coded - set(drawn)),
        uncoded=tuple(item for item in drawn if item not in coded),
    )
