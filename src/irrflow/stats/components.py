"""Variance components of repeated readings, and of a score that has several parts.

The estimates are REML's. Intervals come from the mean squares (Henderson's method III where there
are gaps), as generalised pivotal quantities (Weerahandi, 1993).
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from irrflow.model.estimate import Estimate
from irrflow.model.ratings import Floats, Ints
from irrflow.stats import anova, reml
from irrflow.stats.arrays import renumbered, sums
from irrflow.stats.crossed import Crossed
from irrflow.stats.intervals import covering
from irrflow.stats.panel import Panel
from irrflow.stats.reml import Stratum, Terms
from irrflow.stats.squares import squares_df

DRAWS = 10_000
# The search needs a residual to measure by, so it is given at least this share of the variance.
LEAST_RESIDUAL = 1e-8
# A term's variance, or an array of draws of it, by the term's name.
Variances = Mapping[str, Any]


class MeanSquare(NamedTuple):
    """``expected`` has each term's multiple in it. ``df`` allows for clusters and heavy tails."""

    value: float
    df: float
    expected: dict[str, float]


@dataclass(frozen=True, eq=False)
class Model:
    variances: dict[str, float]
    mean_squares: dict[str, MeanSquare]
    n_items: int
    has_intervals: bool

    @cached_property
    def _pivots(self) -> Variances:
        value, df, _ = zip(*self.mean_squares.values(), strict=True)
        chi_squares = np.random.default_rng(0).chisquare(df, (DRAWS, len(df)))
        drawn = _solved(self.mean_squares, (np.multiply(value, df) / chi_squares).T)
        return dict(zip(self.mean_squares, drawn, strict=True))

    def reliability(
        self, statistic: str, split: Callable[[Variances], tuple[Any, Any]], confidence: float
    ) -> Estimate:
        """Return signal / (signal + error), where ``split`` gives the two from the variances."""
        signal, error = split(self.variances)
        value, tail = signal / (signal + error) if signal else 0.0, (1 - confidence) / 2
        signal, error = (np.maximum(one, 1e-300) for one in split(self._pivots))
        lower, upper = np.round(np.quantile(signal / (signal + error), [tail, 1 - tail]), 12)
        has_interval = self.has_intervals and value < 1 and upper > 0
        return Estimate(
            statistic,
            value,
            n_items=self.n_items,
            ci=covering((float(lower), float(upper)), value) if has_interval else None,
            ci_method="pivotal" if has_interval else None,
            confidence=confidence,
            method="reml",
        )


def _solved(mean_squares: dict[str, MeanSquare], values: Floats) -> Floats:
    rows = [[one.expected.get(term, 0) for term in mean_squares] for one in mean_squares.values()]
    return np.linalg.solve(np.array(rows, float), values)


def _two_way(
    panel: Panel, columns: Floats, crossed: Crossed | None, rank: int = 1
) -> dict[str, MeanSquare]:
    """Return the mean squares of item, rater and cell, pooled over columns of this rank."""
    columns = columns - columns.mean(axis=1, keepdims=True)
    tables = [anova.one_way(panel, column) for column in columns]
    error = np.array([table.residual for table in tables])
    by_items = columns - error
    if crossed:
        pairs = zip(columns, error, strict=True)
        tables = [anova.two_way(panel, column, within, crossed) for column, within in pairs]
        error = np.array([table.residual for table in tables])
        rater_means = np.array([panel.per_rater(column) for column in columns]) / panel.workload
        by_items = columns - rater_means[:, panel.rater] - error

    def pooled(sources: list[Any], own: dict[str, float], values: Floats | None) -> MeanSquare:
        df = sources[0].df * rank
        value = sum(source.ss for source in sources) / df
        if values is not None:
            squares = panel.per_item((values**2).sum(axis=0))
            df = squares_df(squares, panel.size - (0 if own else 1), df, panel.cluster)
        return MeanSquare(value, df, own | {"cell": 1})

    items, raters = [table.items for table in tables], [table.raters for table in tables]
    found = {"item": pooled(items, {"item": items[0].repeats}, by_items)}
    if raters[0]:
        found["rater"] = pooled(raters, {"rater": raters[0].repeats}, None)
    return found | {"cell": pooled([table.error for table in tables], {}, error)}


def _as_terms(source: MeanSquare, meaning: Mapping[str, Mapping[str, float]]) -> MeanSquare:
    """Restate what a stratum's mean square expects in the terms of the whole model."""
    expected = {
        term: multiple * share
        for name, multiple in source.expected.items()
        for term, share in meaning[name].items()
    }
    return source._replace(expected=expected)


def _crossing(panel: Panel, kind: Ints | None = None) -> Crossed | None:
    """Return None where raters overlap too little to be told from their errors."""
    crossed = Crossed(panel, kind)
    if panel.workload.max() == 1 or not crossed.is_tractable:
        return None
    sets = int(crossed.component.max()) + 1
    error_df = len(panel.item) - panel.n_items - panel.n_raters + sets
    return crossed if min(error_df, panel.n_items - sets) > 0 else None


def _fitted(
    panel: Panel,
    mean_squares: dict[str, MeanSquare],
    terms: Callable[[Variances], Terms],
    df: int,
) -> Model | None:
    """``mean_squares`` are by the term that each one brings in, and the residual comes last."""
    names, values = list(mean_squares), np.array([one.value for one in mean_squares.values()])
    start = np.maximum(_solved(mean_squares, values), 0)
    if not start.any():
        return None
    floor = max(LEAST_RESIDUAL * start.sum() - start[-1], 0)
    added = floor * mean_squares["residual"].df
    start[-1] += floor
    rest = [
        sum(
            start[names.index(term)] * times for term, times in one.expected.items() if term != name
        )
        / one.expected[name]
        for name, one in mean_squares.items()
    ]

    def at(ratios: Floats) -> Terms:
        log_determinant, squares = terms(dict(zip(names, [*ratios, 1.0], strict=True)))
        return Terms(log_determinant, squares + added)

    levels = np.array([one.df + 1 for one in mean_squares.values()])
    found = reml.fit(at, df, start[:-1] / start[-1], np.array(rest[:-1]) / start[-1], levels[:-1])
    found[found < 10 * floor] = 0
    variances = dict(zip(names, found.tolist(), strict=True))
    is_one_cluster = panel.n_clusters == 1
    return Model(variances, mean_squares, panel.n_items, not is_one_cluster)


def of_readings(item: Ints, rater: Ints, score: Floats, cluster: Ints | None) -> Model | None:
    """Fit score ~ item + rater + item:rater, all random, to items with two or more readings.

    Return None where nothing varies, no rater repeats an item, or no two raters share one.
    """
    kept = np.bincount(item)[item] > 1
    item_ids, item = renumbered(item[kept])
    rater_ids, rater = renumbered(rater[kept])
    cells, cell = renumbered(item * len(rater_ids) + rater)
    repeats = np.bincount(cell)
    if len(item_ids) < 2 or not len(item_ids) < len(cells) < len(cell):
        return None
    score = score[kept] - score[kept].mean()
    mean = sums(cell, score, len(cells)) / repeats
    own_cluster = None if cluster is None else cluster[item_ids]
    panel = Panel(*np.divmod(cells, len(rater_ids)), mean, 0, item_ids, rater_ids, own_cluster)
    sizes, kind = renumbered(repeats)
    crossed = _crossing(panel, kind)
    meaning = {
        "item": {"item": 1.0},
        "rater": {"rater": 1.0},
        "cell": {"item:rater": 1.0, "residual": float(np.mean(1 / repeats))},
    }
    mean_squares = {
        next(iter(meaning[name])): _as_terms(source, meaning)
        for name, source in _two_way(panel, mean[None], crossed).items()
    }
    squares = sums(item, (score - mean[cell]) ** 2, panel.n_items)
    within, within_df = float(squares.sum()), len(cell) - len(cells)
    df = squares_df(squares, panel.per_item(repeats - 1), within_df, own_cluster)
    mean_squares["residual"] = MeanSquare(within / within_df, df, {"residual": 1})
    stratum = Stratum(panel, mean, crossed, kind)

    def terms(of: Variances) -> Terms:
        found = stratum.at(of["item"], of.get("rater", 0), of["item:rater"] + 1 / sizes)
        return Terms(found.log_determinant, found.squares + within)

    return _fitted(panel, mean_squares, terms, len(cell) - 1)


def of_parts(panel: Panel, parts: Floats) -> Model | None:
    """Fit items × raters × parts, all random; ``parts`` has a row for each rating of the panel.

    Every rating has all its parts, so their mean and their contrasts are independent strata.
    """
    n_ratings, k = parts.shape
    if panel.n_items < 2:
        return None
    parts = parts - parts.mean()
    mean = parts.mean(axis=1)
    contrasts, crossed = parts - mean[:, None], _crossing(panel)
    of_contrasts = {"item": "item:part", "rater": "rater:part", "cell": "residual"}
    of_means = {"item": "item", "rater": "rater", "cell": "item:rater"}
    plain = {name: {term: 1.0} for name, term in of_contrasts.items()}
    summed = {name: {term: float(k)} | plain[name] for name, term in of_means.items()}
    found = {
        of_means[name]: _as_terms(source, summed)
        for name, source in _two_way(panel, mean[None] * k**0.5, crossed).items()
    }
    found |= {
        of_contrasts[name]: _as_terms(source, plain)
        for name, source in _two_way(panel, contrasts.T, crossed, k - 1).items()
    }
    in_part_means = {
        "part": n_ratings,
        "item:part": panel.size @ panel.size / n_ratings,
        "rater:part": panel.workload @ panel.workload / n_ratings,
        "residual": 1,
    }
    found["part"] = MeanSquare(
        n_ratings * float(contrasts.mean(axis=0).var(ddof=1)),
        k - 1,
        {term: times for term, times in in_part_means.items() if term in (*found, "part")},
    )
    order = ("item", "rater", "part", "item:rater", "item:part", "rater:part", "residual")
    means, apart = Stratum(panel, mean * k**0.5, crossed), Stratum(panel, contrasts, crossed)

    def terms(of: Variances) -> Terms:
        item, rater = of["item:part"], of.get("rater:part", 0)
        cell = np.array([k * of["item:rater"] + 1])
        first = means.at(k * of["item"] + item, k * of.get("rater", 0) + rater, cell)
        second = apart.at(item, rater, intercept=of["part"])
        return Terms(
            first.log_determinant + (k - 1) * second.log_determinant, first.squares + second.squares
        )

    return _fitted(
        panel, {term: found[term] for term in order if term in found}, terms, parts.size - 1
    )


def between_raters(of: Variances) -> tuple[Any, Any]:
    return of["item"], of.get("rater", 0) + of["item:rater"] + of["residual"]


def within_raters(of: Variances) -> tuple[Any, Any]:
    return of["item"] + of.get("rater", 0) + of["item:rater"], of["residual"]


def signal_and_error(of: Variances, statistic: str, n_raters: int, n_parts: int) -> tuple[Any, Any]:
    """The error of a mean over raters and parts is relative for G, and absolute for Φ."""
    raters, parts, both = of["item:rater"], of["item:part"], of["residual"]
    if statistic == "phi_coefficient":
        raters = raters + of.get("rater", 0)
        parts = parts + of["part"]
        both = both + of.get("rater:part", 0)
    return of["item"], raters / n_raters + parts / n_parts + both / (n_raters * n_parts)
