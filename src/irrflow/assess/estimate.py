"""Everything that can be computed from one variable's ratings, before it is judged."""

from dataclasses import replace

import numpy as np

from irrflow.assess import raters
from irrflow.assess.careless import careless_raters, kappas_without
from irrflow.assess.codes import code_frequencies
from irrflow.assess.estimator import Estimator
from irrflow.assess.events import DEFAULT_ONSET_TOLERANCE, event_estimates
from irrflow.assess.outliers import outlying_items
from irrflow.model.diagnostics import CategoryUse, Confusion
from irrflow.model.errors import InputError, Problem, closest, listed, quoted
from irrflow.model.facets import GroupResult
from irrflow.model.ratings import Ratings
from irrflow.model.results import VariableResult
from irrflow.notation.statistics import STATISTICS, icc_id
from irrflow.settings.analysis import Analysis
from irrflow.stats.agreement import coincidences
from irrflow.stats.arrays import members, sums
from irrflow.stats.panel import Panel


def estimate_variable(ratings: Ratings, analysis: Analysis) -> VariableResult:
    """Estimate agreement between raters, for a variable whose level is known."""
    estimator = Estimator(ratings, analysis)
    check_weights(ratings, analysis)
    if not estimator.panel.n_items:
        return _described(ratings)
    panel, primary = estimator.panel, _headline(estimator)
    estimates = sorted(
        [*estimator.everything(), *event_estimates(estimator)],
        key=lambda one: one.statistic != primary,
    )
    span = ratings.score_range and ratings.score_range[1] - ratings.score_range[0]
    careless = careless_raters(estimator)
    result = replace(
        _described(ratings),
        n_items=panel.n_items if panel.weight is None else panel.tally.n_items,
        n_raters=panel.n_raters,
        n_ratings=int(panel.workload.sum()),
        primary=primary,
        estimates=tuple(estimates),
        design=estimator.design,
        primary_chosen_by="design" if primary == estimator.by_design() else "user",
        n_single=ratings.n_units(ratings.item) - int(panel.workload.sum()),
        n_clusters=panel.n_clusters,
        ratings_per_item=(int(panel.size.min()), int(panel.size.max())),
        raters=raters.summaries(estimator, primary),
        bias_tests=raters.bias_tests(estimator),
        careless=careless,
        kappas_without_careless=kappas_without(estimator, careless),
        groups=_groups(estimator, primary),
    )
    if ratings.events is not None:
        tolerance = analysis.tolerance
        result = replace(
            result, tolerance=DEFAULT_ONSET_TOLERANCE if tolerance is None else tolerance
        )
    if ratings.membership is not None:
        result = replace(
            result, category_use=code_frequencies(panel, ratings.membership, ratings.codes)
        )
    elif ratings.categories:
        labels = ratings.categories
        result = replace(
            result, category_use=_use(panel, labels), confusions=_confusions(panel, labels)
        )
    if estimator.ordered:
        result = replace(
            result,
            sd=float(panel.score.std(ddof=1)),
            modal_share=float(np.bincount(panel.coded[1]).max() / len(panel.item)),
            scale_span=len(ratings.categories) - 1 if ratings.categories else span,
            tolerance=estimator.tolerance,
            anova=estimator.icc.anova_rows(),
            slips=outlying_items(estimator),
        )
    return result


def _described(ratings: Ratings) -> VariableResult:
    """Return what holds even where no two coders share an item."""
    return VariableResult(
        name=ratings.name,
        level="multi" if ratings.codes else ratings.level,
        categories=ratings.codes or ratings.categories or None,
        n_items=0,
        n_raters=int(np.count_nonzero(np.bincount(ratings.rater))),
        n_ratings=0,
        primary=None,
        estimates=(),
        findings=ratings.findings,
        study_design=ratings.design.without_key(),
        unit=ratings.unit,
        only_if=ratings.only_if,
        off_scale=ratings.off_scale,
        notes=ratings.notes,
    )


def check_weights(ratings: Ratings, analysis: Analysis) -> None:
    weights, k = analysis.weights, len(ratings.categories)
    if weights is None:
        return
    if k and len(weights) == k and all(len(row) == k for row in weights):
        table = np.array(weights, dtype=float)
        in_range = (table >= 0).all() and (table <= 1).all()
        if in_range and np.allclose(table, table.T) and (np.diag(table) == 1).all():
            return
    raise InputError(
        Problem(
            f"The weights of {quoted(ratings.name)} do not fit its {k} categories.",
            "Give a symmetric table with one row and one column for each category, in their "
            "order: 1 on the diagonal, and the credit for each disagreement, 0 to 1, elsewhere.",
        )
    )


def _headline(estimator: Estimator) -> str:
    ratings, analysis = estimator.ratings, estimator.analysis
    wanted = analysis.coefficient
    if wanted is None and analysis.icc_form and estimator.ordered:
        wanted = icc_id(analysis.icc_form)
    if wanted is None or (wanted == "pooled_kappa" and not ratings.codes):  # then over variables
        return estimator.by_design()
    choices = [name for name in estimator.offered if STATISTICS[name].family != "share"]
    if wanted in choices:
        return wanted
    longer = [name for name in choices if name.startswith(wanted)]
    preferred = (estimator.by_design(), f"{wanted}_{ratings.level}", f"{wanted}_quadratic")
    near = next((name for name in preferred if name in longer), None) or closest(
        wanted, longer or choices
    )
    raise InputError(
        Problem(
            f"{quoted(wanted)} does not fit {quoted(ratings.name)}, a variable at the "
            f"{ratings.level} level with {estimator.panel.n_raters} raters.",
            (f"Did you mean {quoted(near)}? " if near else "")
            + "Remove the coefficient setting, or choose one of: "
            f"{listed(sorted(choices, key=lambda name: name != near), len(choices))}.",
        )
    )


def _use(panel: Panel, labels: tuple[str, ...]) -> tuple[CategoryUse, ...]:
    tally = panel.tally
    ratings = tally.per_code(tally.weight)
    items = sums(tally.code, tally.weight[tally.row], len(labels))
    return tuple(
        CategoryUse(label, round(n_ratings), round(n_items), n_ratings / tally.n_ratings)
        for label, n_ratings, n_items in zip(labels, ratings.tolist(), items.tolist(), strict=True)
    )


def _confusions(panel: Panel, labels: tuple[str, ...]) -> tuple[Confusion, ...]:
    table = panel.first_pair.table if panel.is_pair else coincidences(panel.tally)
    return tuple(Confusion(labels[a], labels[b], round(table[a, b])) for a, b in np.argwhere(table))


def _groups(estimator: Estimator, primary: str) -> tuple[GroupResult, ...]:
    ratings = estimator.ratings
    if ratings.group is None:
        return ()
    results = []
    for name, rows in zip(ratings.groups, members(ratings.group, len(ratings.groups)), strict=True):
        part = Estimator(ratings.take(rows), estimator.analysis)
        wanted = (primary, "percent_agreement") if part.panel.n_items else ()
        estimates = tuple(map(part.estimate, wanted))
        results.append(GroupResult(name, part.panel.n_items, part.panel.n_raters, estimates))
    return tuple(results)
