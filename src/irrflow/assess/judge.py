"""Results against their standards: bands, a verdict and the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from irrflow.assess import assumptions, findings
from irrflow.assess.weak_categories import low_categories
from irrflow.model.estimate import Estimate, Finding, Verdict
from irrflow.model.results import SampleCheck, VariableResult
from irrflow.notation.bands import BENCHMARKS, DEFAULT_BENCHMARK
from irrflow.notation.numbers import meets, places_for
from irrflow.notation.statistics import STATISTICS
from irrflow.settings.analysis import Criteria

DEFAULT_STANDARD = {"kappa": 0.6, "alpha": 0.667, "icc": 0.75, "concordance": 0.7}


def standard_of(statistic: str, criteria: Criteria) -> float:
    own = criteria.standard
    return DEFAULT_STANDARD[STATISTICS[statistic].family] if own is None else own


def judge(result: VariableResult, criteria: Criteria, sample: SampleCheck | None) -> VariableResult:
    family = STATISTICS[result.primary or ""].family
    own = criteria.standard
    result = replace(
        result,
        standard=standard_of(result.primary or "", criteria),
        category_standard=own
        if own is not None and not result.is_ordered
        else DEFAULT_STANDARD["kappa"],
        benchmark=criteria.benchmark or DEFAULT_BENCHMARK[family],
    )
    estimates = tuple(
        banded(one, criteria.benchmark, result.standard_for(one)) for one in result.estimates
    )
    groups = tuple(
        replace(
            group,
            estimates=tuple(
                banded(one, criteria.benchmark, result.standard) for one in group.estimates
            ),
        )
        for group in result.groups
    )
    result = replace(result, estimates=estimates, groups=groups)
    result = replace(result, verdict=verdict_of(result.headline, result.standard))
    return replace(result, findings=(*result.findings, *_findings(result, sample)))


def banded(
    estimate: Estimate, benchmark: str | None = None, standard: float | None = None
) -> Estimate:
    """Label the value as it will be printed, which beside a standard may take three decimals."""
    scale = DEFAULT_BENCHMARK.get(STATISTICS[estimate.statistic].family)
    if scale is None or estimate.estimate is None:
        return estimate
    places = places_for(estimate.estimate, standard)
    return replace(estimate, band=BENCHMARKS[benchmark or scale].band(estimate.estimate, places))


def side_by_side(readings: Sequence[VariableResult]) -> VariableResult:
    """Join the nominal, ordinal and interval readings of integers whose level was not stated."""
    estimates: dict[object, Estimate] = {}
    for reading in readings:
        for one in reading.estimates:
            key = (one.statistic, one.pair, one.category)
            if key not in estimates or reading.level == "interval":
                estimates[key] = one
    first = readings[0]
    ask = Finding(
        "assumption",
        "clear",
        "These whole numbers may be codes, ranks or counts, and each calls for another "
        "coefficient. State the level: nominal, ordinal or interval.",
        topic="level",
    )
    return VariableResult(
        name=first.name,
        level=None,
        categories=first.categories,
        n_items=first.n_items,
        n_raters=first.n_raters,
        n_ratings=first.n_ratings,
        primary=None,
        estimates=tuple(estimates.values()),
        findings=(ask, *(one for one in first.findings if _holds_at_any_level(one, readings))),
        design=first.design,
        study_design=first.study_design,
        within_raters=first.within_raters,
        n_single=first.n_single,
        ratings_per_item=first.ratings_per_item,
        notes=first.notes,
        readings=tuple(readings),
    )


def _holds_at_any_level(finding: Finding, readings: Sequence[VariableResult]) -> bool:
    return finding.kind == "small_sample" or all(finding in one.findings for one in readings)


def verdict_of(headline: Estimate | None, standard: float | None) -> Verdict:
    if headline is None or headline.estimate is None or standard is None:
        return "undefined"
    if not meets(headline.estimate, standard):
        return "missed"
    return "met" if headline.ci and meets(headline.ci[0], standard) else "met_uncertain"


def _findings(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    yield from findings.low_agreement(result, sample)
    yield from findings.prevalence_paradox(result, sample)
    yield from findings.careless_raters(result)
    yield from low_categories(result, sample)
    yield from findings.rater_bias(result)
    yield from assumptions.broken(result, sample)
    yield from findings.small_sample(result, sample)
