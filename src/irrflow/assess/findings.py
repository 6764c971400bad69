"""Findings on agreement, raters and sample size, each worded as something to do."""

from collections.abc import Iterator

from irrflow.model.diagnostics import BiasTest, CarelessRater
from irrflow.model.errors import listed
from irrflow.model.estimate import Finding, Strength
from irrflow.model.results import SampleCheck, VariableResult
from irrflow.notation import display, numbers
from irrflow.notation.numbers import against, agreeing, counted, mark, meets, percent
from irrflow.notation.statistics import STATISTICS

FEWEST_TO_JUDGE = 10
FEWEST_ITEMS = 30
WORTH_ADDING = 1.1
EXPLAINED_BY_BIAS = 0.6
NARROW_INTERVAL = 0.1
PARADOX_AGREEMENT = 0.8
PARADOX_PREVALENCE = 0.75


def called(rater: str, *, first: bool = False) -> str:
    """Keep a name such as 4 from reading as a count. ``first`` is for the start of a sentence."""
    return f"{'Rater' if first else 'rater'} {rater}" if rater.isdecimal() else rater


def if_any_are_left(advice: str, sample: SampleCheck | None, otherwise: str = "") -> str:
    """Return advice to double-code more, unless the study has too few other items to matter."""
    if sample is None or sample.n_total is None:
        return advice
    return advice if sample.n_total >= WORTH_ADDING * sample.n_double_coded else otherwise


def strength_of(n_items: int, upper: float | None, standard: float) -> Strength:
    if n_items < FEWEST_TO_JUDGE:
        return "too_few"
    return "clear" if upper is not None and not meets(upper, standard) else "suggestive"


def low_agreement(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    headline, standard = result.headline, result.standard
    if (
        headline is None
        or headline.estimate is None
        or standard is None
        or result.verdict != "missed"
    ):
        return
    strength = strength_of(result.n_items, headline.ci and headline.ci[1], standard)
    value = f"{STATISTICS[headline.statistic].symbol} = {against(headline.estimate, standard)}"
    remedy = "Revise the codebook and retrain"
    careless = result.careless[0].raters if result.careless else ()
    if any(one.name in careless and meets(one.without or -1, standard) for one in result.raters):
        remedy = f"Retrain {' and '.join(map(called, careless))}"
    message = {
        "clear": f"Reliability is clearly below the standard of {mark(standard)} ({value}). {remedy}, "
        + if_any_are_left(
            "and check again on fresh items before coding more.",
            sample,
            "and code the items again.",
        ),
        "suggestive": f"Reliability is below the standard of {mark(standard)} ({value}), though "
        "the data do not rule out that it is met. Discuss the disagreements"
        + if_any_are_left(" and check on more items.", sample, "."),
        "too_few": f"Reliability is below the standard of {mark(standard)} ({value}), but "
        f"{counted(result.n_items, 'item')} {agreeing(result.n_items, 'is', 'are')} too few to judge."
        + if_any_are_left(" Double-code more.", sample),
    }[strength]
    yield Finding("low_agreement", strength, message)


def prevalence_paradox(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    agreement, ac1 = result.find("percent_agreement"), result.find("gwet_ac1")
    if result.verdict != "missed" or not result.category_use or not agreement or not ac1:
        return
    commonest = max(result.category_use, key=lambda use: use.share)
    is_high = meets(agreement.estimate or 0, PARADOX_AGREEMENT) or meets(
        ac1.estimate or 0, result.standard or 1
    )
    if not is_high or not meets(commonest.share, PARADOX_PREVALENCE):
        return
    specific = [
        f"{percent(found.estimate)} on “{use.category}”"
        for use in result.category_use
        if (found := result.find("specific_agreement", use.category)) and found.estimate is not None
    ]
    message = (
        f"Agreement is {percent(agreement.estimate or 0)}, but “{commonest.category}” makes up "
        f"{percent(commonest.share)} of the ratings, so much of it is expected by chance. "
        f"Report agreement per code ({listed(specific, 5)})"
        f"{if_any_are_left(' and double-code more items with the rare codes', sample)}. "
        f"AC1 is {numbers.coefficient(ac1.estimate or 0)}, but says little about the rare codes."
    )
    yield Finding("prevalence_paradox", "clear", message, category=commonest.category)


def _is_only_biased(found: CarelessRater, result: VariableResult) -> bool:
    """Whether leaning to one code, or keeping to the middle, explains most of the disagreement."""
    return any(
        abs(test.own - test.others) >= EXPLAINED_BY_BIAS * (found.own - found.others)
        if test.aspect == "code_use"
        else test.aspect == "spread" and test.own < test.others
        for test in result.bias_tests
        if test.flagged and test.rater in found.raters
    )


def careless_raters(result: VariableResult) -> Iterator[Finding]:
    for found in result.careless:
        if _is_only_biased(found, result):
            continue
        own, others = display.careless_figures(found, result)
        apart = f" {'steps' if result.categories else 'points'} apart on average,"
        figures = f"{own}{apart * result.is_ordered} against {others}"
        who = " and ".join(called(name, first=not place) for place, name in enumerate(found.raters))
        if len(found.raters) > 1:
            message = f"{who} agree with each other clearly less than other raters do ({figures})."
        else:
            message = f"{who} agrees with the others clearly less than they do with one another ({figures})."
        without = next(one.without for one in result.raters if one.name == found.raters[0])
        if without is not None and len(found.raters) == 1:
            symbol = STATISTICS[result.primary or ""].symbol
            message += f" Without those ratings, {symbol} = {against(without, result.standard)}."
        advice = "Go over these disagreements together, and retrain if need be."
        yield Finding("low_rater", "clear", f"{message} {advice}", raters=found.raters)


def rater_bias(result: VariableResult) -> Iterator[Finding]:
    pair = tuple(rater.name for rater in result.raters) if result.n_raters == 2 else None
    for test in result.bias_tests:
        if test.flagged:
            message = _bias_message(test, result, pair[1] if pair else None)
            raters = pair or (test.rater,)
            yield Finding("rater_bias", "clear", message, test.category, raters, test.aspect)


def _bias_message(test: BiasTest, result: VariableResult, partner: str | None) -> str:
    """With two raters the data show that they differ, not who is right."""
    others, more = called(partner or "the others"), test.own > test.others
    rater = called(test.rater, first=True)
    own, theirs = display.bias_figures(test, result)
    if test.aspect == "code_use":
        advice = "Agree on when it applies." if partner else "Go over its definition together."
        return (
            f"{rater} uses “{test.category}” {'more' if more else 'less'} often than {others} "
            f"({own} against {theirs} of the same items). {advice}"
        )
    if test.aspect == "severity":
        return (
            f"{rater} scores {'higher' if more else 'lower'} than {others} (mean {own} against "
            f"{theirs} on the same items). Recalibrate together on anchor examples."
        )
    habit = "spreads scores more widely" if more else "keeps closer to the middle of the scale"
    return (
        f"{rater} {habit} than {others} (SD {own} against {theirs} on the same items). "
        "Review examples of the lowest and highest scores together."
    )


def small_sample(result: VariableResult, sample: SampleCheck | None) -> Iterator[Finding]:
    if sample and sample.shortfall and sample.n_total:
        names = f" Add: {listed(sample.items_to_add, 10)}." if sample.items_to_add else ""
        limits = result.headline and result.headline.ci
        is_narrow = bool(limits and limits[1] - limits[0] <= NARROW_INTERVAL)
        is_narrow &= sample.shortfall > FEWEST_ITEMS  # a few more are no burden
        advice = (
            f"That is {sample.shortfall:,} more, but the interval is already narrow, so they would "
            "change little. Unless your field requires it, lower the percentage to double-code."
            if is_narrow
            else f"Double-code {sample.shortfall:,} more.{names}"
        )
        message = (
            f"{sample.n_double_coded:,} of {counted(sample.n_total, 'item')} "
            f"{agreeing(sample.n_double_coded, 'is', 'are')} double-coded, and "
            f"the rule asks for {sample.n_required:,}. {advice}"
        )
        strength: Strength = "suggestive" if is_narrow else "clear"
        yield Finding(
            "small_sample", strength, message, topic="rule", items=sample.items_to_add[:100]
        )
    elif result.n_sampled < FEWEST_ITEMS:
        message = (
            f"Only {counted(result.n_sampled, result.sampled_noun)} "
            "had two or more ratings; with fewer than "
            f"{FEWEST_ITEMS}, the estimate "
            + if_any_are_left(
                "may not hold for the rest. Double-code more if you can.",
                sample,
                "is imprecise. The study has few or no others, so report it with its interval.",
            )
        )
        yield Finding("small_sample", "clear", message, topic="few_items")
