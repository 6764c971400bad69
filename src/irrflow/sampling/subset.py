"""The reliability subset: its size, a seeded draw, and the check of what was double-coded."""

import hashlib
import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from irrflow.model.cycle import Draw, DrawSummary, of_the_subset
from irrflow.model.errors import InputError, Problem, listed
from irrflow.model.ratings import Bools, Ints, Ratings
from irrflow.model.results import SampleCheck
from irrflow.notation.numbers import counted
from irrflow.settings.options import config_key


@dataclass(frozen=True, slots=True)
class Rule:
    """An item is ranked by the ``key`` of its id, so that loose spellings draw alike."""

    minimum: int = 30
    percent: float = 20
    seed: int = 1
    key: Callable[[str], str] = str

    def required(self, n_total: int) -> int:
        """Return max(minimum, ⌈percent of N⌉), at most N, in exact arithmetic."""
        share = Fraction(str(self.percent)) / 100
        return min(n_total, max(self.minimum, math.ceil(share * n_total)))

    def rank(self, item: str) -> bytes:
        """Hash seed and id, so that neither row order nor library version changes a draw."""
        return hashlib.sha256(f"{self.seed}:{self.key(item)}".encode()).digest()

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
    ids, most, by_model = _most_ratings(variables)
    double, others = ids[most > 1].tolist(), ids[most == 1].tolist()
    model_only = ids[by_model & (most == 0)].tolist()
    draws = of_the_subset(draws)
    drawn = [one.item for draw in draws for one in draw.drawn]
    if item_list is not None:
        _check_listed(ids[most > 0].tolist(), set(item_list))
        others = _without(item_list, [*double, *model_only])
    elif draws:
        framed = (item for one in draws for item in one.frame)
        others = _without([*others, *framed], [*double, *model_only])
    n_known = len(double) + len(others) + len(model_only)
    _check_total(n_known, total)

    check = SampleCheck(len(double), None, None, rule.minimum, rule.percent, rule.seed)
    if total is None and item_list is None and not (others or draws or model_only):
        return Split(check, double, [])
    n_total = total or n_known
    # The percentage is of what people code, however many more items a model coded.
    required = min(n_total, max(rule.minimum, rule.required(n_total - len(model_only))))
    to_add = _without(drawn, double)
    # Where the total exceeds the ids in hand, a draw from those alone would not be of the study.
    for pool in (others, model_only) if n_total == n_known else ():
        if (lacking := required - len(double) - len(to_add)) > 0:
            to_add += rule.draw(_without(pool, to_add), lacking)
    check = replace(
        check,
        n_total=n_total,
        n_required=required,
        total_from="item_list"
        if item_list is not None
        else "config"
        if total
        else "draw"
        if draws
        else "exports",
        items_to_add=tuple(to_add),
        draw=_summary(draws, drawn, double),
        n_model_only=len(model_only),
    )
    return Split(check, double, _without([*others, *model_only], to_add))


def _without(items: Sequence[str], unwanted: Iterable[str]) -> list[str]:
    """Return each of the other items once, in order."""
    return list(dict.fromkeys(filterfalse(set(unwanted).__contains__, items))) if items else []


def _most_ratings(variables: Sequence[Ratings]) -> tuple[NDArray[np.object_], Ints, Bools]:
    """Return all ids, each one's most ratings by coders on a variable, and if a model rated it.

    A lone coder can be compared only with a reference or a model, so then those count too.
    """
    ids = variables[0].sampled[0]
    numbers: dict[str, int] = {}
    if any(ratings.sampled[0] is not ids for ratings in variables):
        ids = list(dict.fromkeys(item for ratings in variables for item in ratings.sampled[0]))
        numbers = {item: number for number, item in enumerate(ids)}

    def places(ratings: Ratings) -> Ints:
        own, place = ratings.sampled
        return np.array([numbers[item] for item in own], np.intp)[place] if numbers else place

    most, by_model = np.zeros(len(ids), np.intp), np.zeros(len(ids), bool)
    for ratings in variables:
        coded = ratings.independent()
        counts = np.bincount(coded.item, minlength=len(ratings.items))
        if ratings.design.roles:
            models = ratings.given_by("model")
            by_model[places(ratings.take(models))] = True
            if len(ratings.raters_in("coder")) < 2:
                counts[ratings.item[models | ratings.given_by("reference")]] += 1
        np.maximum.at(most, places(coded), counts[coded.item])
    return np.fromiter(ids, object, len(ids)), most, by_model


def _check_listed(rated: list[str], item_list: set[str]) -> None:
    if strangers := [item for item in rated if item not in item_list]:
        raise InputError(
            Problem(
                f"The exports rate items that the item list lacks: {listed(strangers)}.",
                f"Add them to the list, {config_key('sample.items')}, or correct their ids.",
            )
        )


def _check_total(n_known: int, total: int | None) -> None:
    if total is not None and total < n_known:
        raise InputError(
            Problem(
                f"The study is said to have {counted(total, 'item')}, but the files hold {counted(n_known, 'item')}.",
                f"Set {config_key('sample.total')} to the number of items in the whole study, or remove it.",
            )
        )


def _summary(
    draws: Sequence[Draw], drawn: Sequence[str], double_coded: Iterable[str]
) -> DrawSummary | None:
    if not draws:
        return None
    coded = set(double_coded)
    alike = len({(one.method, one.column) for one in draws}) == 1
    by = draws[0].by if len({one.by for one in draws}) == 1 else None
    participant = {
        item: name
        for one in draws
        if by
        for item, name in zip(one.frame, one.participants, strict=True)
    }
    return DrawSummary(
        method=draws[0].method if alike else "mixed",
        column=draws[0].column if alike else None,
        seeds=tuple(one.seed for one in draws),
        n_drawn=len(drawn),
        n_outside=len(coded - set(drawn)),
        uncoded=tuple(item for item in drawn if item not in coded),
        by=by,
        n_participants=len(set(participant.values())),
        n_participants_drawn=len({participant[item] for item in drawn if item in participant}),
    )
