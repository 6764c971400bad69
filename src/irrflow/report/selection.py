"""What to show first, of all that the results hold."""

from collections import Counter
from dataclasses import dataclass, replace

from irrflow.model.estimate import Estimate, Finding
from irrflow.model.results import SampleCheck, StudyResult, VariableResult
from irrflow.notation.numbers import counted, percent, plain
from irrflow.report.text import as_plain
from irrflow.report.wording import Wording

# A coder who is careless on more variables than this gets one action for them all.
MOST_REPEATS = 2
VERDICTS = {
    "met": "meets the standard",
    "met_uncertain": "meets the standard; the interval dips below",
    "missed": "below the standard",
    "undefined": "cannot be judged",
}
# Slips in the data come first, since mending them changes everything below.
_URGENCY = (
    "reversed_codes",
    "look_alike_codes",
    "constant_rater",
    "undefined",
    "low_rater",
    "low_agreement",
    "below_reference",
    "drift",
    "uncertified",
    "prevalence_paradox",
    "rater_bias",
    "low_category",
    "uncoded",
    "small_sample",
)
_STRENGTHS = ("clear", "suggestive", "too_few")


def key_estimates(result: VariableResult) -> list[Estimate]:
    """Return the headline, then the coefficients that a reviewer is most likely to ask for."""
    pair = result.is_pair
    if result.level == "multi":
        wanted = ["percent_agreement", "jaccard", "krippendorff_alpha_masi"]
    elif result.level == "nominal":
        others = (
            ["cohen_kappa"]
            if pair
            else ["fleiss_kappa", *["conger_kappa"] * (result.design == "crossed")]
        )
        wanted = [
            "percent_agreement",
            *others,
            "krippendorff_alpha_nominal",
            "gwet_ac1",
            "brennan_prediger",
        ]
    elif result.level == "ordinal":
        others = (
            ["weighted_kappa_quadratic", "weighted_kappa_linear", "cohen_kappa"]
            if pair
            else ["fleiss_kappa_quadratic", "fleiss_kappa"]
        )
        wanted = [
            "percent_agreement",
            "agreement_within_tolerance",
            *others,
            "krippendorff_alpha_ordinal",
            "gwet_ac2_quadratic",
            "kendall_w",
        ]
    else:
        wanted = [
            f"krippendorff_alpha_{result.level}",
            "agreement_within_tolerance",
            "lin_ccc",
            "bland_altman_bias",
        ]
        wanted += ["bland_altman_lower", "bland_altman_upper", "sem_agreement"]
    wanted += ["kappa_with_tolerance", "event_agreement", "event_kappa", "onset_distance"]
    wanted += ["span_f1_exact", "span_f1_overlap"]
    found = (result.find(statistic) for statistic in dict.fromkeys([result.primary or "", *wanted]))
    return [estimate for estimate in found if estimate]


def agreement(result: VariableResult) -> Estimate | None:
    """Exact agreement says little about continuous scores, so they show it only within a tolerance."""
    return result.find("percent_agreement" if result.categories else "agreement_within_tolerance")


def passes(result: VariableResult) -> bool:
    return result.verdict in ("met", "met_uncertain")


def has_gaps(result: VariableResult) -> bool:
    return result.n_ratings < result.n_items * result.n_raters


def flagged_raters(result: VariableResult) -> set[str]:
    careless = (name for one in result.findings if one.kind == "low_rater" for name in one.raters)
    return {*careless, *(test.rater for test in result.bias_tests if test.flagged)}


def is_binary(result: VariableResult) -> bool:
    return sum(bool(use.n_ratings) for use in result.category_use) <= (
        1 if result.level == "multi" else 2
    )


def actionable(result: VariableResult) -> list[Finding]:
    """Return the findings by urgency. Of two categories in use, each only repeats the variable's kappa."""
    repeats = is_binary(result) and result.verdict == "missed"
    findings = [one for one in result.findings if not (repeats and one.kind == "low_category")]
    return sorted(findings, key=_rank)


def _rank(finding: Finding) -> tuple[bool, int, int]:
    key = finding.topic if finding.kind == "assumption" else finding.kind
    urgency = _URGENCY.index(key) if key in _URGENCY else len(_URGENCY)
    return (
        urgency > _URGENCY.index("prevalence_paradox") and finding.strength != "clear",
        urgency,
        _STRENGTHS.index(finding.strength),
    )


@dataclass(frozen=True, slots=True)
class Action:
    finding: Finding
    variables: list[str]


def actions(study: StudyResult, without: str = "") -> list[Action]:
    """Return the whole study's findings by urgency, with those that read alike merged.

    ``without`` is a kind that the caller shows elsewhere.
    """
    found = [(result.name, one) for result in study.variables for one in actionable(result)]
    lapses = Counter(one.raters for _, one in found if one.kind == "low_rater")
    merged: dict[str, Action] = {}
    for name, finding in found:
        shown = finding
        if finding.kind == "low_rater" and lapses[finding.raters] > MOST_REPEATS:
            message = as_plain(Wording()("answer.careless", who=list(finding.raters)))
            shown = replace(finding, message=message)
        if finding.kind != without:
            merged.setdefault(shown.message, Action(shown, [])).variables.append(name)
    failing = {result.name for result in study.variables if result.verdict == "missed"}

    def place(action: Action) -> tuple[object, ...]:
        is_weak, urgency, strength = _rank(action.finding)
        can_wait = urgency > _URGENCY.index("constant_rater") and failing.isdisjoint(
            action.variables
        )
        return is_weak, can_wait, urgency, strength

    return sorted(merged.values(), key=place)


def sample_status(
    check: SampleCheck, item: str = "item", items: str = "items", *, has_pairs: bool = True
) -> str:
    """Without ``has_pairs`` of coders, the second rating is a reference's or a model's."""
    rule = f"{check.minimum:,} {items} or {plain(check.percent)}%, whichever is larger"
    verb = "had two or more ratings" if has_pairs else "could be compared"
    if check.n_total is None:
        return (
            f"{counted(check.n_double_coded, item, items)} {verb}. The size of the whole "
            f"study is unknown, so the rule of {rule}, could not be checked."
        )
    total = check.n_total - check.n_model_only
    whole = counted(total, item, items)
    if check.n_model_only:
        whole = f"the {whole} that people coded"
    outcome = f"is {check.shortfall:,} short of" if check.shortfall else "meets"
    return (
        f"{check.n_double_coded:,} of {whole} ({percent(check.n_double_coded / total)}) "
        f"{verb}, which {outcome} the rule of {rule}."
    )
