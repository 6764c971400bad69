"""Raters scored against a reference. Certification and the models' comparisons use this too."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from irrflow.assess.estimator import MOST_PAIRED_RATERS, Estimator
from irrflow.model.estimate import Estimate
from irrflow.model.ratings import OUTSIDE, Bools, Floats, Ints, Ratings
from irrflow.model.validation import AgainstReference, CategoryCount, InGroup, Mistake
from irrflow.settings.analysis import Analysis
from irrflow.stats import accuracy, concordance
from irrflow.stats.arrays import members, sums
from irrflow.stats.panel import Panel
from irrflow.stats.tally import Crosstab

MOST_MISTAKES = 100


def each_against_reference(ratings: Ratings, analysis: Analysis) -> tuple[AgainstReference, ...]:
    """Score every coder and model who shares an item with the reference, on their first readings."""
    in_reference = ratings.given_by("reference")
    if not in_reference.any():
        return ()
    (reference,) = ratings.raters_in("reference")
    shared = on_items(ratings, ratings.item[in_reference]).first_readings()
    rows_of = dict(zip(ratings.raters, members(shared.rater, len(ratings.raters)), strict=True))
    raters = [*ratings.raters_in("coder"), *ratings.raters_in("model")]
    return tuple(
        against_reference(
            shared.take(np.concatenate([rows_of[rater], rows_of[reference]])),
            rater,
            reference,
            analysis,
            in_full=len(raters) <= MOST_PAIRED_RATERS,
        )
        for rater in raters
        if len(rows_of[rater])
    )


def pair_kappa(ratings: Ratings) -> str | None:
    """Return the usual kappa of two raters. Scores have none."""
    kappas = {"nominal": "cohen_kappa", "ordinal": "weighted_kappa_quadratic"}
    return "pooled_kappa" if ratings.codes else kappas.get(ratings.level)


def on_items(ratings: Ratings, items: Ints) -> Ratings:
    wanted = np.zeros(len(ratings.items), bool)
    wanted[items] = True
    return ratings.take(wanted[ratings.item])


def against_reference(
    ratings: Ratings,
    rater: str,
    reference: str,
    analysis: Analysis,
    statistic: str | None = None,
    *,
    in_full: bool = False,
) -> AgainstReference:
    """Score one rater against another, whatever their roles. Differences are rater minus reference.

    ``statistic`` leads, if not the design's. ``in_full`` adds every other coefficient for a pair,
    and each group's results.
    """
    pair, n_skipped = _pair(ratings, rater, reference)
    estimator = Estimator(*as_wrong(pair, np.repeat(pair.value[1::2], 2), analysis))
    primary = statistic or _primary(estimator)
    panel, confidence = estimator.panel, analysis.confidence
    result = AgainstReference(
        rater, panel.tally.n_items, (), primary, n_skipped, ratings.design.role(rater) == "model"
    )
    if not panel.n_items:
        return result
    usual = [estimator.estimate(primary)]
    if in_full:
        usual += (one for one in estimator.everything() if _is_other(one, primary, pair))
        result = replace(result, groups=tuple(_in_groups(pair, analysis, primary)))
    valid = _panel(pair.take(~pair.outside))
    if estimator.ordered and valid.n_items:
        usual += concordance.bland_altman(_in_scale_points(valid, pair), confidence)
    result = replace(result, estimates=tuple(usual))
    if not pair.categories:
        return result
    k = len(pair.categories)
    table = _panel(replace(pair, value=np.where(pair.outside, k, pair.value)), k + 1).first_pair
    return replace(
        result,
        estimates=(*usual, *_scores(table, pair, confidence)),
        counts=_counts(table, pair),
        mistakes=_mistakes(table, pair),
    )


def rows_by_group(ratings: Ratings) -> list[tuple[str, Ints]]:
    """Return nothing unless these ratings lie in several groups. Periods have their own analysis."""
    if ratings.group is None or ratings.groups == ratings.periods:
        return []
    each = zip(ratings.groups, members(ratings.group, len(ratings.groups)), strict=True)
    found = [(name, rows) for name, rows in each if len(rows)]
    return found if len(found) > 1 else []


def _in_groups(pair: Ratings, analysis: Analysis, primary: str) -> Iterator[InGroup]:
    """The group's column may be in the rater's file alone, or in the reference's."""
    (rater, reference), rows = pair.raters, np.arange(len(pair.item)).reshape(-1, 2)
    for name, own in rows_by_group(pair.take(rows[:, 0])) or rows_by_group(pair.take(rows[:, 1])):
        found = against_reference(pair.take(rows[own].ravel()), rater, reference, analysis, primary)
        yield InGroup(name, found.n_items, found.estimates)


def as_wrong(ratings: Ratings, wanted: Floats, analysis: Analysis) -> tuple[Ratings, Analysis]:
    """Let each answer outside the codebook count against its rater in a coefficient.

    On a scale it becomes the end furthest from the ``wanted`` value of its rating. Among
    unordered codes it is one more category, which earns no credit.
    """
    outside, k = ratings.outside, len(ratings.categories)
    if not outside.any():
        return ratings, analysis
    if is_scale(ratings):
        given = np.concatenate([ratings.value[~outside], wanted])
        low, high = (0, k - 1) if k else ratings.score_range or (given.min(), given.max())
        furthest = np.where(wanted - low > high - wanted, low, high)
        return replace(ratings, value=np.where(outside, furthest, ratings.value)), analysis
    if analysis.weights:
        rows = (*((*row, 0.0) for row in analysis.weights), (*[0.0] * k, 1.0))
        analysis = analysis.updated(weights=rows)
    widened = replace(
        ratings,
        categories=(*ratings.categories, ratings.label(OUTSIDE)),
        value=np.where(outside, k, ratings.value),
        off_scale=ratings.off_scale and (*ratings.off_scale, ratings.label(OUTSIDE)),
        membership=None if ratings.membership is None else category_members(ratings),
    )
    return widened, analysis


def is_scale(ratings: Ratings) -> bool:
    return ratings.level != "nominal" and not ratings.off_scale


def category_members(ratings: Ratings) -> Bools:
    """Return values × categories, or × codes. A last, empty row is for answers outside the codebook."""
    k = len(ratings.categories)
    holds = np.eye(k, dtype=bool) if ratings.membership is None else ratings.membership
    return np.vstack([holds, np.zeros_like(holds[:1])])


def scale_points(ratings: Ratings) -> Floats:
    """Ordered categories count by their number, or by their position where they are words."""
    try:
        return np.array(ratings.categories, dtype=float)
    except ValueError:
        return np.arange(len(ratings.categories), dtype=float)


def _pair(ratings: Ratings, rater: str, reference: str) -> tuple[Ratings, int]:
    """Return the shared items' ratings, the rater's and the reference's in turn, and what was skipped."""
    numbers = [ratings.raters.index(name) for name in (rater, reference)]
    both = ratings.take(np.isin(ratings.rater, numbers)).first_readings()
    own, theirs = (np.flatnonzero(both.rater == number) for number in numbers)
    _, left, right = np.intersect1d(both.item[own], both.item[theirs], return_indices=True)
    skipped = both.item[np.delete(theirs, right)]
    pair = replace(
        both.take(np.column_stack([own[left], theirs[right]]).ravel()),
        raters=(rater, reference),
        rater=np.tile(np.arange(2), len(left)),
    )
    return pair, both.n_units(skipped)


def _panel(pair: Ratings, n_categories: int = 0) -> Panel:
    return Panel.of(pair.item, pair.rater, pair.value, n_categories, pair.cluster, pair.weight)


def _in_scale_points(panel: Panel, pair: Ratings) -> Panel:
    return panel.rescored(scale_points(pair)[panel.value]) if pair.categories else panel


def _primary(estimator: Estimator) -> str:
    """The study's own choice holds where it fits a pair. The mean of rater and reference is no score."""
    wanted = estimator.analysis.wanted
    if wanted and wanted in estimator.offered and not wanted.endswith("_k"):
        return wanted
    return estimator.by_design()


def _is_other(estimate: Estimate, primary: str, pair: Ratings) -> bool:
    is_primary = estimate.statistic == primary and estimate.category is None
    is_replaced = estimate.statistic.startswith("bland_altman")
    return not (is_primary or is_replaced or estimate.category == pair.label(OUTSIDE))


def _scores(table: Crosstab, pair: Ratings, confidence: float) -> Iterator[Estimate]:
    holds = category_members(pair)
    yield accuracy.accuracy(table, confidence)
    yield accuracy.macro_f1(table, holds, confidence)
    for label, has in zip(pair.codes or pair.categories, holds.T, strict=True):
        for found in accuracy.category_scores(table, has, confidence):
            yield replace(found, category=label)


def _counts(table: Crosstab, pair: Ratings) -> tuple[CategoryCount, ...]:
    holds = category_members(pair)
    given, wanted = holds[table.first], holds[table.second]
    totals = (
        np.rint(table.count @ one).astype(int).tolist() for one in (wanted, given, wanted & given)
    )
    return tuple(map(CategoryCount, pair.codes or pair.categories, *totals))


def _mistakes(table: Crosstab, pair: Ratings) -> tuple[Mistake, ...]:
    wrong = table.first != table.second
    kinds, kind = np.unique(
        (table.second * table.n_codes + table.first)[wrong], return_inverse=True
    )
    counts = sums(kind, table.count[wrong], len(kinds))
    labels = (*pair.categories, None)
    commonest = np.argsort(-counts, kind="stable")[:MOST_MISTAKES]
    return tuple(
        Mistake(pair.categories[key // table.n_codes], labels[key % table.n_codes], round(count))
        for key, count in zip(kinds[commonest].tolist(), counts[commonest].tolist(), strict=True)
    )
