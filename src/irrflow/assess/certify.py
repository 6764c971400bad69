"""Scoring a trainee against the master key."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from statistics import fmean

from irrflow.assess.judge import DEFAULT_STANDARD
from irrflow.assess.reference import against_reference, pair_kappa
from irrflow.model.cycle import CodeScore, Miss, Outcome, Scorecard, ScoringMethod, VariableScore
from irrflow.model.errors import InputError, Problem, quoted
from irrflow.model.ratings import OUTSIDE, Ratings
from irrflow.model.validation import CategoryCount
from irrflow.notation.numbers import against, counted, mark, meets
from irrflow.notation.statistics import STATISTICS
from irrflow.settings.analysis import Analysis

AGREEMENT_MARK = 0.8
_STATISTICS = {
    "exact": "percent_agreement",
    "tolerance": "agreement_within_tolerance",
    "icc": "icc_2_1",
}


@dataclass(frozen=True, slots=True)
class Test:
    """How one variable is scored. None takes the default of its level."""

    measure: ScoringMethod | None = None
    mark: float | None = None
    tolerance: float | None = None


@dataclass(frozen=True, slots=True)
class Rules:
    tests: Mapping[str, Test] = field(default_factory=dict)
    overall: float | None = None
    min_items: int = 30
    by_lower_limit: bool = False
    confidence: float = 0.95


def score(variables: Sequence[Ratings], coder: str, rules: Rules) -> Scorecard:
    scores = tuple(_variable(one, coder, rules) for one in variables)
    card = Scorecard(
        coder,
        "pass",
        "Every mark was met.",
        scores,
        None,
        rules.overall,
        rules.by_lower_limit,
        rules.confidence,
    )
    problems: list[tuple[Outcome, str, bool]] = [
        (
            one.verdict,
            f"{one.name}: {one.reason}",
            one.estimate is None or one.n_skipped > 0 or not has_enough([ratings], rules),
        )
        for ratings, one in zip(variables, scores, strict=True)
        if one.verdict != "pass"
    ]
    if rules.overall is not None and not any(unscorable for *_, unscorable in problems):
        overall = fmean(one.estimate or 0 for one in scores)
        lower, upper = (fmean((one.ci or (-1, 1))[side] for one in scores) for side in (0, 1))
        verdict, reason = _against_mark(overall, (lower, upper), rules.overall, rules)
        card = replace(card, overall=overall)
        problems += [(verdict, f"overall: {reason}", False)] * (verdict != "pass")
    if not problems:
        return card
    unscorable = [reason for _, reason, is_unscorable in problems if is_unscorable]
    failed = [reason for verdict, reason, _ in problems if verdict == "fail"]
    reasons = unscorable or failed or [reason for _, reason, _ in problems]
    return replace(
        card,
        verdict="fail" if failed and not unscorable else "incomplete",
        reason="; ".join(reasons) + ".",
    )


def _answers(ratings: Ratings, rater: str) -> dict[int, float]:
    own = ratings.rater == ratings.raters.index(rater)
    return dict(zip(ratings.item[own].tolist(), ratings.value[own].tolist(), strict=True))


def _labels(ratings: Ratings, rater: str) -> dict[int, str]:
    label = cache(ratings.label)
    return {item: label(value) for item, value in _answers(ratings, rater).items()}


def _master(ratings: Ratings) -> str:
    return ratings.raters_in("key")[0]


def has_enough(variables: Sequence[Ratings], rules: Rules) -> bool:
    return all(_size(one)[0] >= rules.min_items for one in variables)


def answered(ratings: Ratings, coder: str) -> dict[str, tuple[str, str]]:
    """Return the key's answer and the trainee's, for each item that has both."""
    key, given = _labels(ratings, _master(ratings)), _labels(ratings, coder)
    return {ratings.items[item]: (key[item], given[item]) for item in key if item in given}


def _size(ratings: Ratings) -> tuple[int, str]:
    """Bins and characters come by the thousand, so the key's stretches of one code count instead.

    The minimum is one of items, so those count too that the key's answers rule out for a follow-up.
    """
    if ratings.cluster is None or not ratings.unit or ratings.unit.name not in ("bin", "character"):
        n_ruled_out = ratings.ruled_out(ratings.raters.index(_master(ratings))).sum()
        return ratings.n_units(ratings.item[ratings.given_by("key")]) + int(n_ruled_out), "item"
    key = _answers(ratings, _master(ratings))
    states = ((int(ratings.cluster[item]), key[item]) for item in sorted(key))
    return sum(1 for _ in groupby(states)), "segment"


def _fingerprint(ratings: Ratings, coder: str) -> str:
    """Runs of bins are summed by recording, since other trainees' events would cut them differently."""
    key, given = _labels(ratings, _master(ratings)), _labels(ratings, coder)
    names = ratings.item_keys
    if ratings.sources and ratings.cluster is not None:
        names = [ratings.sources[at] for at in ratings.cluster.tolist()]
    weights = [1] * len(names) if ratings.weight is None else ratings.weight.tolist()
    variable, answers = ratings.name.casefold(), dict[tuple[str, ...], int]()
    for item, label in key.items():
        row = variable, names[item], label.casefold(), given.get(item, "").casefold()
        answers[row] = answers.get(row, 0) + round(weights[item])
    return hashlib.sha256(json.dumps(sorted(answers.items())).encode()).hexdigest()


def _statistic(ratings: Ratings, test: Test) -> str:
    measure = test.measure or ("kappa" if ratings.categories else "icc")
    kappa = pair_kappa(ratings)
    statistic = kappa if measure == "kappa" else _STATISTICS[measure]
    if statistic is None or (ratings.level == "nominal" and measure in ("icc", "tolerance")):
        mend = "Choose kappa or exact for categories, and icc or tolerance for scores."
        raise InputError(
            Problem(
                f"The measure {measure} does not fit {quoted(ratings.name)}, which is {ratings.level}.",
                mend,
            )
        )
    if measure == "tolerance" and test.tolerance is None and ratings.level != "ordinal":
        raise InputError(
            Problem(
                f"{quoted(ratings.name)} is scored within a tolerance, but has none.",
                "Set its tolerance.",
            )
        )
    return statistic


def _variable(ratings: Ratings, coder: str, rules: Rules) -> VariableScore:
    """A follow-up is not skipped where the trainee's own answer to its gate rules it out."""
    fingerprint, size = _fingerprint(ratings, coder), _size(ratings)
    ratings = ratings.take(~ratings.ruled_out(ratings.raters.index(coder))[ratings.item])
    test = rules.tests.get(ratings.name, Test())
    statistic = _statistic(ratings, test)
    default = (
        DEFAULT_STANDARD.get(STATISTICS[statistic].family, AGREEMENT_MARK)
        if rules.overall is None
        else 0.0
    )
    pass_mark = default if test.mark is None else test.mark
    key, given = _answers(ratings, _master(ratings)), _answers(ratings, coder)
    analysis = Analysis(confidence=rules.confidence, tolerance=test.tolerance)
    compared = against_reference(ratings, coder, _master(ratings), analysis, statistic)
    found, skipped = compared.headline, compared.n_skipped
    verdict: Outcome = "incomplete"
    if not given:
        reason = "no answers were given"
    elif skipped:
        reason = (
            f"{counted(skipped, 'item')} of the key {'was' if skipped == 1 else 'were'} skipped"
        )
    elif size[0] < rules.min_items:
        reason = f"{counted(*size)}, but at least {rules.min_items} are needed"
    elif found is None or found.estimate is None:
        reason = f"the coefficient is undefined because {found.undefined if found else 'nothing was rated'}"
    else:
        verdict, reason = _against_mark(found.estimate, found.ci or (-1, 1), pass_mark, rules)

    slack = (test.tolerance or 0) * (1 + 1e-9) if not ratings.categories else 0
    misses = [
        Miss(
            ratings.items[item],
            ratings.label(value),
            ratings.label(given[item]) if item in given else None,
        )
        for item, value in key.items()
        if item not in given or not abs(given[item] - value) <= slack
    ]
    bias = compared.find("bland_altman_bias")
    return VariableScore(
        name=ratings.name,
        statistic=statistic,
        mark=pass_mark,
        n_items=compared.n_items,
        n_skipped=skipped,
        estimate=found.estimate if found else None,
        ci=found.ci if found else None,
        verdict=verdict,
        reason=reason,
        leniency=bias.estimate if bias else None,
        codes=tuple(map(_code_score, compared.counts)),
        confusions=tuple(
            (one.wanted, one.given or ratings.label(OUTSIDE), one.count)
            for one in compared.mistakes
            if not ratings.codes
        ),
        misses=tuple(misses),
        n_sources=len(set(ratings.sampled[1][ratings.given_by("key")]))
        if ratings.sources
        else None,
        fingerprint=fingerprint,
    )


def _against_mark(
    value: float, limits: tuple[float, float], pass_mark: float, rules: Rules
) -> tuple[Outcome, str]:
    if not rules.by_lower_limit:
        passed = meets(value, pass_mark)
        return (
            "pass" if passed else "fail",
            f"{against(value, pass_mark)} {'meets' if passed else 'is below'} the mark of {mark(pass_mark)}",
        )
    if meets(limits[0], pass_mark):
        return "pass", f"the lower limit meets the mark of {mark(pass_mark)}"
    if meets(limits[1], pass_mark):
        return (
            "incomplete",
            f"more items are needed, as the interval includes the mark of {mark(pass_mark)}",
        )
    return "fail", f"the whole interval is below the mark of {mark(pass_mark)}"


def _code_score(count: CategoryCount) -> CodeScore:
    precision, recall = (count.right / n if n else None for n in (count.given, count.in_reference))
    return CodeScore(count.category, count.in_reference, count.given, precision, recall)
