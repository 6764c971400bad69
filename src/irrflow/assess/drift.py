"""Each coder's agreement over time, against the key and against peers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import scipy

from irrflow.assess.estimator import MOST_PAIRED_RATERS, panel_of
from irrflow.assess.findings import called
from irrflow.model.cycle import Drift, TrendPoint
from irrflow.model.errors import listed
from irrflow.model.estimate import Finding
from irrflow.model.ratings import Bools, Floats, Ints, Ratings
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.stats.arrays import members, sums
from irrflow.stats.change import Rise, best_fit, rises

FALSE_ALARMS = 0.05
SMALLEST_DROP = 0.1  # of agreement or, for ordered variables, in SDs of all ratings
WORTH_DETECTING = {True: 0.25, False: 0.5}  # likewise, by whether the variable is nominal
POWER = 0.8
Reference = Literal["peers", "key"]


@dataclass(frozen=True, eq=False)
class _Errors:
    """How far each rating at the positions ``where`` lies from its reference."""

    against: Reference
    where: Ints
    error: Floats


class Watched(NamedTuple):
    """``untested`` are the coders with too few ratings over the periods to detect drift."""

    trend: tuple[TrendPoint, ...]
    drifts: tuple[Drift, ...]
    untested: tuple[str, ...]


class _Tested(NamedTuple):
    rater: int
    period: Ints
    error: Floats
    rises: list[Rise]


def watch(ratings: Ratings, n_variables: int) -> Watched:
    """False alarms are held at 5% over the study. Peers are compared on their first readings."""
    ratings = ratings.take(ratings.given_by("coder") | ratings.given_by("key"))
    ratings = ratings.by_period()
    coders = ratings.given_by("coder") & _is_first_reading(ratings)
    from_key, from_peers = _from_key(ratings), _from_peers(ratings, coders)
    references = [errors for errors in (from_key, from_peers) if len(errors.where)]
    points = tuple(point for errors in references for point in _trend(ratings, errors))
    level = FALSE_ALARMS / n_variables / max(len(references), 1)
    by_key, by_peers = _tests(ratings, from_key), _tests(ratings, from_peers)
    tested = _tested_well(ratings, by_key, level) | _tested_well(ratings, by_peers, level)
    untested = tuple(
        ratings.raters[rater] for rater in np.unique(ratings.rater[coders]) if rater not in tested
    )
    drifts = [
        _drift(ratings, (rater,), "key", rise)
        for rater, rise in _significant(ratings, by_key, level)
    ]
    # A drifting coder lowers the partners' agreement too, so the largest rise is set aside first.
    while True:
        if named := [ratings.raters.index(name) for drift in drifts for name in drift.raters]:
            from_peers = _from_peers(ratings, coders & ~np.isin(ratings.rater, named))
            by_peers = _tests(ratings, from_peers)
        found = _significant(ratings, by_peers, level)
        if not found:
            caught = {name for drift in drifts for name in drift.raters}
            return Watched(
                points, tuple(drifts), tuple(one for one in untested if one not in caught)
            )
        rater, rise = found[0]
        drifts.append(
            _drift(ratings, _suspects(ratings.take(from_peers.where), rater), "peers", rise)
        )


def _is_first_reading(ratings: Ratings) -> Bools:
    positions = replace(ratings, value=np.arange(len(ratings.item)))
    return np.bincount(positions.first_readings().value, minlength=len(ratings.item)) > 0


def _suspects(shared: Ratings, rater: int) -> tuple[int, ...]:
    """Two coders who work only with each other cannot be told apart."""
    is_on_own_item = np.isin(shared.item, shared.item[shared.rater == rater])
    team = np.unique(shared.rater[is_on_own_item])
    is_a_pair = len(team) == 2 and is_on_own_item[np.isin(shared.rater, team)].all()
    return tuple(team.tolist()) if is_a_pair else (rater,)


def _from_key(ratings: Ratings) -> _Errors:
    key = ratings.given_by("key")
    truth = np.full(len(ratings.items), np.nan)
    truth[ratings.item[key]] = ratings.value[key]
    where = np.flatnonzero(~key & ~np.isnan(truth[ratings.item]))
    distance = np.abs(ratings.value[where] - truth[ratings.item[where]])
    return _Errors("key", where, np.sign(distance) if ratings.level == "nominal" else distance)


def _from_peers(ratings: Ratings, keep: Bools) -> _Errors:
    shared = np.bincount(ratings.item[keep], minlength=len(ratings.items))[ratings.item] > 1
    where = np.flatnonzero(keep & shared)
    where = where[np.lexsort((ratings.rater[where], ratings.item[where]))]  # the panel's order
    if not len(where):
        return _Errors("peers", where, np.zeros(0))
    panel = panel_of(ratings.take(keep))
    if ratings.level != "nominal":
        return _Errors("peers", where, np.abs(panel.score - panel.others_mean(panel.score)))
    _, cell, alike = np.unique(
        panel.item * panel.n_categories + panel.value, return_inverse=True, return_counts=True
    )
    return _Errors("peers", where, 1 - (alike[cell] - 1) / (panel.size[panel.item] - 1))


def _series(ratings: Ratings, errors: _Errors) -> Iterator[tuple[int, Ints, Floats, Ints]]:
    """Yield each rater with the periods, errors and items of their ratings."""
    for rater, own in enumerate(members(ratings.rater[errors.where], len(ratings.raters))):
        if len(own) and ratings.group is not None:
            yield (
                rater,
                ratings.group[errors.where[own]],
                errors.error[own],
                ratings.item[errors.where[own]],
            )


def _shown(ratings: Ratings, error: float) -> float:
    return float(1 - error if ratings.level == "nominal" else error)


def _trend(ratings: Ratings, errors: _Errors) -> Iterator[TrendPoint]:
    busiest = sorted(_series(ratings, errors), key=lambda series: -len(series[1]))[
        :MOST_PAIRED_RATERS
    ]
    for rater, period, error, _ in sorted(busiest, key=lambda series: series[0]):
        counts, totals = (sums(period, values, len(ratings.groups)) for values in (None, error))
        for index in np.flatnonzero(counts):
            yield TrendPoint(
                ratings.raters[rater],
                ratings.groups[index],
                errors.against,
                int(counts[index]),
                _shown(ratings, totals[index] / counts[index]),
            )


def _observations(ratings: Ratings, errors: _Errors) -> Iterator[tuple[int, Ints, Floats]]:
    """Yield each rater's periods and errors. A cluster counts as one observation in each period."""
    n_periods = len(ratings.groups)
    for rater, period, error, item in _series(ratings, errors):
        if ratings.cluster is None:
            yield rater, period, error
        else:
            units, unit, size = np.unique(
                ratings.cluster[item] * n_periods + period, return_inverse=True, return_counts=True
            )
            yield rater, units % n_periods, sums(unit, error, len(units)) / size


def _tests(ratings: Ratings, errors: _Errors) -> list[_Tested]:
    return [
        _Tested(rater, period, error, list(rises(period, error, len(ratings.groups))))
        for rater, period, error in _observations(ratings, errors)
    ]


def _tested_well(ratings: Ratings, tests: list[_Tested], level: float) -> set[int]:
    """Return the raters whose best test would probably detect a large drift, by the normal curve."""
    is_nominal = ratings.level == "nominal"
    drop = WORTH_DETECTING[is_nominal] * (1 if is_nominal else float(ratings.value.std()))
    critical = -scipy.special.ndtri(level / max(sum(len(one.rises) for one in tests), 1))

    def power(period: Ints, error: Floats, rise: Rise) -> float:
        n_before, n_during = (
            (period < rise.first).sum(),
            np.isin(period, range(rise.first, rise.last + 1)).sum(),
        )
        share = n_during / (n_before + n_during)
        # Drift adds variance too: a disagreement is all or nothing, and a distance spreads as it grows.
        added = drop * max(1 - 2 * error.mean() - drop, 0) if is_nominal else drop**2
        pooled = error.var() + share * added + share * (1 - share) * drop**2
        null = np.sqrt(pooled * (1 / n_before + 1 / n_during))
        spread = np.sqrt(error.var() / n_before + (error.var() + added) / n_during)
        return float(scipy.special.ndtr((drop - critical * null) / spread)) if spread else 1.0

    return {
        rater
        for rater, period, error, found in tests
        if any(power(period, error, rise) >= POWER for rise in found)
    }


def _significant(ratings: Ratings, tests: list[_Tested], level: float) -> list[tuple[int, Rise]]:
    """Return the raters whose clearest rise is significant and large enough, largest first.

    The p values cannot order them: where the partners agree, their errors are a fixed share of
    the drifting coder's, and all get the same p.
    """
    n_periods, n_tests = len(ratings.groups), sum(len(one.rises) for one in tests)
    smallest = SMALLEST_DROP * (1 if ratings.level == "nominal" else float(ratings.value.std()))
    flagged = []
    for rater, period, error, found in tests:
        rise = min(found, key=lambda one: one.p, default=None)
        if rise and rise.p * n_tests < level and rise.after - rise.before >= smallest:
            adjusted = replace(rise, p=rise.p * n_tests)
            flagged.append((rater, best_fit(adjusted, period, error, n_periods, smallest)))
    return sorted(flagged, key=lambda pair: pair[1].before - pair[1].after)


def _drift(ratings: Ratings, raters: tuple[int, ...], against: Reference, rise: Rise) -> Drift:
    period = np.zeros_like(ratings.item) if ratings.group is None else ratings.group
    affected = np.isin(ratings.rater, raters) & (rise.first <= period) & (period <= rise.last)
    return Drift(
        raters=tuple(ratings.raters[rater] for rater in raters),
        against=against,
        periods=ratings.groups[rise.first : rise.last + 1],
        before=_shown(ratings, rise.before),
        after=_shown(ratings, rise.after),
        p=rise.p,
        items=tuple(ratings.items[item] for item in np.unique(ratings.item[affected])),
    )


def drift_findings(result: VariableResult) -> Iterator[Finding]:
    for drift in result.drifts:
        first, last = drift.periods[0], drift.periods[-1]
        if first == last:
            verb, when = "drifted", f"in {first}"
        elif last == result.periods[-1]:
            verb, when = f"{'have' if len(drift.raters) > 1 else 'has'} drifted", f"since {first}"
        else:
            verb, when = "drifted", f"in {first} to {last}"
        who = " and ".join(called(name, first=not at) for at, name in enumerate(drift.raters))
        reference = (
            "the key"
            if drift.against == "key"
            else "each other"
            if len(drift.raters) > 1
            else "the others"
        )
        if not result.is_ordered:
            change = f"agreement fell from {numbers.percent(drift.before)} to {numbers.percent(drift.after)}"
        else:
            places = numbers.score_places(result.sd)
            change = (
                f"the mean distance rose from {numbers.number(drift.before, places)} to "
                f"{numbers.number(drift.after, places)}"
            )
        message = (
            f"{who} "
            f"{verb} from {reference} {when}: {change}. Retrain, and recode "
            f"{numbers.counted(len(drift.items), 'item')}: {listed(drift.items, 6)}."
        )
        yield Finding(
            "drift", "clear", message, raters=drift.raters, topic=drift.against, items=drift.items
        )
