"""Findings on groups, occasions and a rater's own readings, which the headline can hide."""

from collections.abc import Iterator
from dataclasses import replace

from irrflow.assess import recurring
from irrflow.assess.findings import called, strength_of
from irrflow.model.estimate import Estimate, Finding
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.notation.numbers import against, counted, mark, meets
from irrflow.notation.statistics import STATISTICS

MOST_FLAGGED = 12


def findings(result: VariableResult) -> Iterator[Finding]:
    yield from _low_parts(result)
    yield from _inconsistent_raters(result)
    yield from _differences(result)
    yield from _recurring_ids(result)


def _shortfall(estimate: Estimate, standard: float | None, topic: str) -> Finding | None:
    """Return a finding whose message is only the end of a sentence."""
    if estimate.estimate is None or standard is None or meets(estimate.estimate, standard):
        return None
    strength = strength_of(estimate.n_items, estimate.ci and estimate.ci[1], standard)
    value = f"{STATISTICS[estimate.statistic].symbol} = {against(estimate.estimate, standard)}"
    below = f"below the standard of {mark(standard)} ({value})"
    message = {
        "clear": f"clearly {below}.",
        "suggestive": f"{below}, though the data do not rule out that it is met.",
        "too_few": f"{below}, but on only {counted(estimate.n_items, 'item')}.",
    }[strength]
    return Finding("low_agreement", strength, message, topic=topic)


def _low_parts(result: VariableResult) -> list[Finding]:
    """Periods have their own test for drift, and the first occasion is the headline."""
    headline = result.headline and result.headline.estimate
    by_period = {one.group for one in result.groups} <= set(result.periods)
    groups = [one for one in result.groups if one.estimates]
    parts = (
        [("group", one.group, one.estimates[0]) for one in groups]
        if len(groups) > 1 and not by_period
        else []
    )
    parts += [
        ("occasion", one.occasion, one.estimates[0])
        for one in (result.by_occasion if result.verdict != "missed" else ())
        if one.estimates[0].statistic == result.primary and one.estimates[0].estimate != headline
    ]
    found = []
    for topic, name, estimate in sorted(parts, key=lambda part: part[2].estimate or 0):
        if low := _shortfall(estimate, result.standard, topic):
            place = f"{'In' if topic == 'group' else 'On'} {topic} “{name}”"
            advice = " Report it beside the whole, and find out what was different there."
            message = f"{place}, agreement is {low.message}{advice * (low.strength != 'too_few')}"
            found.append(replace(low, message=message))
    return found[:MOST_FLAGGED]


def _inconsistent_raters(result: VariableResult) -> list[Finding]:
    """With one coder alone, the headline's own finding says it. Models have findings of their own."""
    found = []
    for one in result.intra_rater if len(result.within_raters) != 1 else ():
        is_coder = result.study_design.role(one.rater) == "coder"
        if is_coder and (low := _shortfall(one.estimates[0], one.standard, "within_rater")):
            message = (
                f"The agreement of {called(one.rater)} with their own other readings is "
                f"{low.message} Go over the items that were rated differently."
            )
            found.append(replace(low, message=message, raters=(one.rater,)))
    return found[:MOST_FLAGGED]


def _differences(result: VariableResult) -> Iterator[Finding]:
    for one in result.differences:
        estimate = one.estimates[0]
        if one.of == "models" or not one.is_significant or estimate.estimate is None:
            continue
        higher, lower = one.between if estimate.estimate > 0 else one.between[::-1]
        place = "in group" if one.of == "groups" else "on occasion"
        p = numbers.p_value(one.p or 0)
        message = (
            f"Agreement is higher {place} “{higher}” than {place} “{lower}”, by "
            f"{numbers.coefficient(abs(estimate.estimate))} (p {p if p[0] == '<' else '= ' + p})."
        )
        yield Finding("difference", "clear", message, topic=one.of)


def _recurring_ids(result: VariableResult) -> Iterator[Finding]:
    """Groups that have the same ids, but were read as different items, may be occasions."""
    if any(one.topic == recurring.TOPIC for one in result.findings):
        return
    sizes = {one.group: one.n_items for one in result.groups}
    for one in result.differences if not result.n_clusters else ():
        own = [sizes[name] for name in one.between] if one.of == "groups" else []
        if own and one.n_items == sum(own) and 2 * one.n_shared > min(own):
            first, second = one.between
            message = (
                f"The groups “{first}” and “{second}” have {counted(one.n_shared, 'id')} in common. "
                "If those are the same items rated again, the whole counts them twice and its "
                "interval is too narrow: name that column as the occasion instead."
            )
            yield Finding("assumption", "clear", message, topic=recurring.TOPIC)
            return


def out_of_step(n_items: int) -> Finding:
    message = (
        f"For {counted(n_items, 'item')}, one rater’s first reading is from an occasion on which "
        "another gave a later one, so change over time counts as disagreement in the headline. "
        "Report the results for each occasion, which compare like with like."
    )
    return Finding("assumption", "clear", message, topic="out_of_step")


def of_one_rater(result: VariableResult) -> Iterator[Finding]:
    """Reword what was found with occasions in the place of raters."""
    for one in result.findings:
        if one.topic == "within_rater" or not one.raters:
            yield one
        elif one.kind == "rater_bias":
            first, *others = one.raters
            against_what = f"occasion “{others[0]}”" if others else "the other occasions"
            what = f"The use of “{one.category}”" if one.category else f"The {one.topic} of scores"
            message = (
                f"{what.replace('severity', 'level')} differs between occasion “{first}” and "
                f"{against_what}, on the same items. Check whether the criteria shifted."
            )
            yield Finding("rater_bias", one.strength, message, one.category, topic="occasion")
        elif one.kind == "assumption":
            yield replace(one, raters=())
