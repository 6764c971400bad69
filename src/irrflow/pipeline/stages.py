"""The stages after ingest: derive, subset, estimate, flag. The report is made from what they return.

``assess_study`` runs the stages in memory, and the workflow runs each as a rule.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from irrflow.assess import facets
from irrflow.assess.drift import drift_findings, watch
from irrflow.assess.estimate import estimate_variable
from irrflow.assess.judge import judge, side_by_side
from irrflow.assess.overall import pooled
from irrflow.assess.roster import training_left_out, uncertified, uncoded
from irrflow.assess.validation import judge_validation, with_validation
from irrflow.model.cycle import Draw, Standing
from irrflow.model.ratings import Ratings
from irrflow.model.results import FORMAT, SampleCheck, StudyResult, VariableResult
from irrflow.pipeline.measures import derived
from irrflow.readers.ratings.id_spellings import id_key
from irrflow.sampling.subset import Rule, Split, split
from irrflow.settings.analysis import Analysis, Criteria
from irrflow.settings.config import Config
from irrflow.settings.cycle import Sample

if TYPE_CHECKING:  # the Python door needs no reader of files
    from irrflow.readers.read import Intake


def subset(
    variables: Sequence[Ratings],
    sample: Sample,
    listed: Sequence[str] | None = None,
    draws: Sequence[Draw] = (),
) -> Split:
    key = id_key if any(one.id_keys for one in variables) else str
    rule = Rule(sample.minimum, sample.percent, sample.seed, key)
    rated = [
        facets.compared(one) if facets.is_within_only(one) else one
        for one in variables
        if one.measure is None
    ]
    return split(rated, rule, sample.total, listed, draws)


def estimate(ratings: Ratings, analysis: Analysis, n_watched: int = 0) -> VariableResult:
    """``n_watched`` counts the variables that are watched for drift, which share its error rate."""
    result = estimate_variable(facets.compared(ratings), analysis)
    result = facets.estimate(result, ratings, analysis)
    if n_watched and result.primary and not ratings.measure:
        trend, drifts, untested = watch(ratings, n_watched)
        result = replace(
            result,
            periods=ratings.by_period().groups,
            trend=trend,
            drifts=drifts,
            untested_for_drift=untested,
        )
    return with_validation(result, ratings, analysis)


def flag(
    result: VariableResult,
    criteria: Criteria,
    sample: SampleCheck | None = None,
    roster: Sequence[Standing] = (),
) -> VariableResult:
    if result.measure and result.measure.per:  # the size rule is about items
        sample = None
    result = facets.judged(result, lambda one: judge(one, criteria, sample), criteria)
    result = judge_validation(result, criteria)
    of_the_cycle = (
        *drift_findings(result),
        *uncertified(result, () if result.measure else roster),
        *(uncoded(sample) if sample else ()),
        *training_left_out(result),
    )
    return replace(result, findings=result.findings + of_the_cycle)


def assess_variable(
    readings: Sequence[Ratings],
    level_is_known: bool,
    analysis: Analysis,
    criteria: Criteria,
    sample: SampleCheck | None = None,
) -> VariableResult:
    """Where the level is open, there is a reading for each, and no headline."""
    results = [flag(estimate(ratings, analysis), criteria, sample) for ratings in readings]
    return results[0] if level_is_known else side_by_side(results)


def assess_study(intake: "Intake", config: Config) -> StudyResult:
    check = subset([readings[0] for readings in intake.readings.values()], config.sample).check
    measures = {one.name: [one] for one in derived(intake, config)}
    variables = tuple(
        assess_variable(
            readings,
            name not in intake.unsettled,
            config.analysis(name),
            config.criteria(name),
            check,
        )
        for name, readings in (intake.readings | measures).items()
    )
    known = [one[0] for name, one in intake.readings.items() if name not in intake.unsettled]
    overall = pooled(known, [config.analysis(one.name) for one in known])
    return StudyResult(FORMAT, variables, check, tuple(intake.sources), pooled=overall)
