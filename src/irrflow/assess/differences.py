"""Whether agreement differs between groups, or between occasions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Literal

import numpy as np

from irrflow.assess.estimator import Estimator
from irrflow.model.estimate import Estimate
from irrflow.model.facets import Difference
from irrflow.model.ids import BETWEEN, joined, parts_of
from irrflow.model.ratings import Bools, Ints, Ratings
from irrflow.settings.analysis import Analysis
from irrflow.stats.arrays import members
from irrflow.stats.bias import holm
from irrflow.stats.difference import MOST_BLOCKS, Jackknife, difference, jackknife_blocks
from irrflow.stats.panel import Panel

# Pairs grow with the square of the number of groups, and each one weakens the others' tests.
MOST_COMPARED = 12
MOST_PAIRS_ACROSS = 400


def between_groups(ratings: Ratings, analysis: Analysis, statistic: str) -> tuple[Difference, ...]:
    """Periods are left to the test for drift."""
    if ratings.group is None or ratings.groups == ratings.periods:
        return ()
    if not 1 < len(ratings.groups) <= MOST_COMPARED:
        return ()
    rows = members(ratings.group, len(ratings.groups))
    parts = {
        name: Estimator(ratings.take(own), analysis)
        for name, own in zip(ratings.groups, rows, strict=True)
        if len(own)
    }
    teams = {name: np.unique(part.ratings.rater) for name, part in parts.items()}
    are_classes = sum(map(len, teams.values())) == len(np.unique(ratings.rater))
    whole, found = Estimator(ratings, analysis), []
    for one in compare(parts, _units(ratings, without=ratings.groups), statistic, "groups"):
        across = _across(whole, *(teams[name] for name in one.between)) if are_classes else None
        if across or one.estimates[0].estimate is not None:
            found.append(replace(one, across=across))
    return tuple(found)


def between_occasions(
    parts: Mapping[str, Estimator], ratings: Ratings, statistic: str
) -> tuple[Difference, ...]:
    if not 1 < len(parts) <= MOST_COMPARED:
        return ()
    return tuple(compare(parts, _units(ratings), statistic, "occasions"))


def compare(
    parts: Mapping[str, Estimator], unit: Ints, statistic: str, of: Literal["groups", "occasions"]
) -> list[Difference]:
    """``unit`` numbers each item by what was sampled independently."""
    units = {name: unit[part.panel.item_ids] for name, part in parts.items()}
    sides = _jackknifed(parts, units, statistic)
    found = []
    for first, second in combinations(parts, 2):
        analysis = parts[first].analysis
        n_items = len(np.union1d(parts[first].panel.item_ids, parts[second].panel.item_ids))
        estimate = difference(
            statistic,
            sides[first],
            sides[second],
            analysis.confidence,
            conventional=analysis.intervals == "conventional",
        )
        n_shared = len(np.intersect1d(units[first], units[second]))
        estimates = (replace(estimate, n_items=n_items),)
        found.append(Difference((first, second), of, n_items, n_shared, estimates))
    tested = [place for place, one in enumerate(found) if one.estimates[0].p is not None]
    if len(tested) > 1:
        adjusted = holm(np.array([found[place].estimates[0].p for place in tested]))
        for place, p in zip(tested, adjusted.tolist(), strict=True):
            estimates = (replace(found[place].estimates[0], p_corrected=p),)
            found[place] = replace(found[place], estimates=estimates)
    return found


def _units(ratings: Ratings, without: Sequence[str] = ()) -> Ints:
    """Number the participants, or else the items, by their ids, so that row order plays no part.

    Ids that differ only in their group, as "7 / before" and "7 / after", may be of one item.
    Leaving them out together is right whether they are or not.
    """
    if ratings.cluster is not None:
        ids = ratings.participants
        return _ranks(ids)[ratings.cluster] if len(ids) else ratings.cluster
    if ratings.group is None or not without or BETWEEN not in ratings.items[0]:
        return _ranks(ratings.item_keys)
    group = np.zeros(len(ratings.items), np.intp)
    group[ratings.item] = ratings.group
    pieces, rated = list(map(parts_of, ratings.items)), np.unique(ratings.item).tolist()
    keys = list(map(parts_of, ratings.item_keys))
    for place in range(min(map(len, pieces))):
        if all(pieces[item][place].casefold() == without[group[item]].casefold() for item in rated):
            return _ranks([joined(own[:place] + own[place + 1 :]) for own in keys])
    return _ranks(ratings.item_keys)


def _ranks(ids: Sequence[str]) -> Ints:
    rank = {text: number for number, text in enumerate(sorted(set(ids)))}
    return np.fromiter(map(rank.__getitem__, ids), np.intp, len(ids))


def _jackknifed(
    parts: Mapping[str, Estimator], units: Mapping[str, Ints], statistic: str
) -> dict[str, Jackknife | None]:
    """Parts that share units share blocks too. Otherwise each has blocks of its own."""
    n_ratings = sum(len(part.panel.item) for part in parts.values())
    every = np.concatenate(list(units.values()))
    if sum(len(np.unique(own)) for own in units.values()) > len(np.unique(every)):
        ends = np.cumsum([len(own) for own in units.values()])[:-1]
        blocks = np.split(jackknife_blocks(every, n_ratings), ends)
    else:
        blocks = [
            jackknife_blocks(own, n_ratings) + number * MOST_BLOCKS
            for number, own in enumerate(units.values())
        ]
    return {
        name: _jackknife(part, block, statistic)
        for (name, part), block in zip(parts.items(), blocks, strict=True)
    }


def _jackknife(part: Estimator, block: Ints, statistic: str) -> Jackknife | None:
    """An ICC with gaps would need a REML fit for every block. Interval alpha shares its error
    term, so alpha is jackknifed, and its deviations are scaled to the ICC's error.
    """
    panel = part.panel
    own = part.estimate(statistic) if panel.n_items else None
    if own is None or own.estimate is None:
        return None
    is_reml = (own.method or "").startswith("reml")
    quick = "krippendorff_alpha_interval" if is_reml else statistic

    def value_of(keep: Bools) -> float | None:
        rest = panel.only(keep)
        return Estimator(part.ratings, part.analysis, rest).value(quick) if rest.n_items else None

    found = Jackknife.of(value_of, block[panel.item], _alike(panel, block))
    if found is None:
        return None
    scale = (1 - own.estimate) / (1 - found.value) if found.value < 1 else 1.0
    return Jackknife(own.estimate, found.blocks, scale * found.deviation, own.ci)


def _alike(panel: Panel, block: Ints) -> Ints | None:
    """Give one number to the blocks that hold the same ratings, by summing random fingerprints."""
    if not panel.n_categories or panel.weight is not None:
        return None
    rng = np.random.default_rng(0)
    of_rating = rng.integers(2**40, size=(panel.n_raters, panel.n_categories))
    kinds, kind = np.unique(
        panel.per_item(of_rating[panel.rater, panel.value]), return_inverse=True
    )
    return np.bincount(block, rng.integers(2**36, size=len(kinds))[kind]).astype(np.intp)


def _across(whole: Estimator, first: Ints, second: Ints) -> Estimate | None:
    """Return the mean coefficient of the pairs with one rater from each class."""
    panel = whole.panel
    teams = [np.flatnonzero(np.isin(panel.rater_ids, team)).tolist() for team in (first, second)]
    if len(teams[0]) * len(teams[1]) > MOST_PAIRS_ACROSS:
        return None
    pairs = (panel.pair(*sorted(pair)) for pair in product(*teams))
    shared = [Estimator(whole.ratings, whole.analysis, pair) for pair in pairs if pair.n_items]
    if not shared:
        return None
    statistic = shared[0].by_design()
    values = [value for pair in shared if (value := pair.value(statistic)) is not None]
    if not values:
        return None
    n_items = len(np.unique(np.concatenate([pair.panel.item_ids for pair in shared])))
    return Estimate(statistic, float(np.mean(values)), n_items=n_items, method="mean_of_pairs")
