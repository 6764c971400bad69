"""What occasions, groups and a measure's parts add to a variable's result, and to its flags."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from irrflow.assess import decision_study, differences, facet_findings, occasions, recurring
from irrflow.assess.estimator import Estimator, led, panel_of
from irrflow.assess.judge import banded, standard_of
from irrflow.model.estimate import Estimate, Finding
from irrflow.model.facets import find, value_of
from irrflow.model.ratings import Ratings
from irrflow.model.results import VariableResult
from irrflow.settings.analysis import Analysis, Criteria
from irrflow.stats.repeatability import between_raters_error

NOTABLE_LOSS = 0.05


def _coders(ratings: Ratings) -> Ratings:
    return ratings.take(ratings.given_by("coder")) if ratings.design.roles else ratings


def _has_pairs(ratings: Ratings) -> bool:
    return bool(np.bincount(ratings.item, minlength=1).max() > 1)


def is_within_only(ratings: Ratings) -> bool:
    if ratings.occasion is None:
        return False
    return not _has_pairs(ratings.independent()) and _has_pairs(_coders(ratings))


def compared(ratings: Ratings) -> Ratings:
    """Return the coders' first readings or, where no item has two coders, their own repeats."""
    if is_within_only(ratings):
        return occasions.occasions_as_raters(_coders(ratings))
    return ratings.independent()


def estimate(result: VariableResult, ratings: Ratings, analysis: Analysis) -> VariableResult:
    """``result`` is the usual analysis of ``compared(ratings)``."""
    result = replace(
        result, measure=ratings.measure, intra_rater=occasions.intra_rater(ratings, analysis)
    )
    if result.primary and ratings.occasion is None:
        result = replace(result, findings=(*result.findings, *recurring.alike_items(ratings)))
    if not result.primary or (ratings.occasion is None and not (result.groups or result.measure)):
        return result
    primary, first = result.primary, compared(ratings)
    result = replace(result, differences=differences.between_groups(first, analysis, primary))
    if is_within_only(ratings):
        return _within_only(result, ratings)
    coders = occasions.in_rounds(_coders(ratings))
    parts = occasions.on_each_occasion(coders, analysis)
    each = occasions.by_occasion(parts, primary)
    alike = {one.occasion: parts[one.occasion] for one in each if find(one.estimates, primary)}
    result = replace(
        result,
        by_occasion=each,
        differences=result.differences + differences.between_occasions(alike, coders, primary),
        findings=(*result.findings, *_out_of_step(result, coders, analysis)),
    )
    if coders.occasion is not None and not coders.categories:
        result = _with_all_readings(result, coders, analysis.confidence)
        result = _with_detectable_change(result, first, analysis)
    return decision_study.with_decision_study(result, first, analysis.confidence)


def _out_of_step(result: VariableResult, coders: Ratings, analysis: Analysis) -> list[Finding]:
    """A missed reading here and there is harmless, so say nothing unless the headline suffers."""
    is_late, primary = occasions.out_of_step(coders), result.primary or ""
    headline = value_of(result.estimates, primary)
    if headline is None or not is_late.any():
        return []
    rest = Estimator(coders.take(~is_late).first_readings(), analysis)
    without = rest.value(primary) if rest.panel.n_items and primary in rest.offered else None
    if without is not None and without < headline + NOTABLE_LOSS:
        return []
    return [facet_findings.out_of_step(len(np.unique(coders.item[is_late])))]


def _with_all_readings(
    result: VariableResult, coders: Ratings, confidence: float
) -> VariableResult:
    from irrflow.stats.components import between_raters, of_readings, within_raters

    model = of_readings(coders.item, coders.rater, coders.value.astype(float), coders.cluster)
    if model is None:
        return result
    more = [
        model.reliability("icc_inter", between_raters, confidence),
        model.reliability("icc_intra", within_raters, confidence),
    ]
    return replace(result, components=model.variances, estimates=(*result.estimates, *more))


def _with_detectable_change(
    result: VariableResult, first: Ratings, analysis: Analysis
) -> VariableResult:
    sem = result.find("sem_agreement")
    if sem is None or sem.estimate is None:
        return result
    found = between_raters_error(panel_of(first), sem, analysis.confidence)
    sem_with_limits, change = (led(one, analysis) for one in found)
    estimates = (sem_with_limits if one is sem else one for one in result.estimates)
    return replace(result, estimates=(*estimates, change))


def _within_only(inner: VariableResult, ratings: Ratings) -> VariableResult:
    """A variable's own estimates are between raters, and here there are none."""
    design = ratings.design
    names = tuple(one.rater for one in inner.intra_rater if design.role(one.rater) == "coder")
    inner = replace(inner, within_raters=names, study_design=design.without_key())
    return VariableResult(
        name=inner.name,
        level=inner.level,
        categories=inner.categories,
        n_items=inner.n_items,
        n_raters=len(names),
        n_ratings=inner.n_ratings,
        primary=None,
        estimates=(),
        study_design=inner.study_design,
        n_single=inner.n_single,
        n_clusters=inner.n_clusters,
        notes=inner.notes,
        measure=inner.measure,
        intra_rater=inner.intra_rater,
        within_raters=names,
        over_occasions=inner,
    )


def judged(
    result: VariableResult, judge: Callable[[VariableResult], VariableResult], criteria: Criteria
) -> VariableResult:
    """``judge`` gives the usual verdict and findings to a result that has a headline."""
    if result.over_occasions:
        inner = judged(result.over_occasions, judge, criteria)
        inner = replace(inner, findings=tuple(facet_findings.of_one_rater(inner)))
        return replace(
            result,
            over_occasions=inner,
            intra_rater=inner.intra_rater,
            standard=inner.standard,
            benchmark=inner.benchmark,
            verdict=inner.verdict,
            findings=inner.findings,
        )
    if result.primary:
        result = judge(result)

    def with_bands(estimates: tuple[Estimate, ...]) -> tuple[Estimate, ...]:
        standard = standard_of(estimates[0].statistic, criteria)
        return tuple(banded(one, criteria.benchmark, standard) for one in estimates)

    has_decisions = result.decision_study and result.standard is not None
    result = replace(
        result,
        by_occasion=tuple(
            replace(one, estimates=with_bands(one.estimates)) for one in result.by_occasion
        ),
        intra_rater=tuple(
            replace(
                one,
                estimates=with_bands(one.estimates),
                standard=standard_of(one.estimates[0].statistic, criteria),
            )
            for one in result.intra_rater
        ),
        needed=decision_study.needed(result, result.standard or 0) if has_decisions else None,
    )
    return replace(result, findings=(*result.findings, *facet_findings.findings(result)))
