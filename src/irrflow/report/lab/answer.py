"""Can we go on coding? The words are in templates/prose/lab.toml."""

from typing import NamedTuple

from irrflow.model.results import VariableResult
from irrflow.notation.numbers import meets
from irrflow.report import selection
from irrflow.report.context import ReportContext
from irrflow.report.text import Text


class Answer(NamedTuple):
    tone: str
    headline: Text
    reason: Text


def _to_retrain(failing: list[VariableResult]) -> list[str]:
    """Name the one coder without whom every failing variable would pass."""
    causes = [
        {
            rater.name
            for rater in result.raters
            if any(one.kind == "low_rater" and rater.name in one.raters for one in result.findings)
            and meets(rater.without or 0, result.standard or 0)
        }
        for result in failing
    ]
    return sorted(set.intersection(*causes))[:1]


def _totals_of(
    failing: list[VariableResult], results: list[VariableResult]
) -> list[VariableResult]:
    """Return the measures that pass, if every failing variable is only a part of one."""
    names = {result.name for result in failing}
    passing = [
        (result, parts)
        for result in results
        if result.measure
        and selection.passes(result)
        and (parts := names & {part.variable for part in result.measure.parts})
    ]
    covered = set().union(*(parts for _, parts in passing))
    return [result for result, _ in passing] if covered == names else []


def answer(context: ReportContext) -> Answer:
    say, results = context.say, context.compared
    is_finished = context.is_all_double_coded
    if failing := [one for one in results if one.verdict == "missed"]:
        if totals := _totals_of(failing, results):
            why = say("answer.missed_why", variables=context.named(failing))
            return Answer(
                "met_uncertain",
                say("answer.totals", measures=context.named(totals), n=len(totals)),
                why,
            )
        headline = say("answer.missed", who=_to_retrain(failing), finished=is_finished)
        return Answer(
            "missed", headline, say("answer.missed_why", variables=context.named(failing))
        )
    undefined = [one for one in results if one.verdict == "undefined"]
    if undefined or not results:
        why = say("answer.undefined_why", variables=context.named(undefined))
        return Answer("undefined", say("answer.undefined", finished=is_finished), why)
    met = say("answer.met", several=len(results) > 1)
    if context.findings("drift"):
        return Answer("missed", say("answer.drift"), say("answer.drift_why", met=met))
    is_small = any(one.strength == "clear" for _, one in context.findings("small_sample"))
    if is_small and not is_finished:
        return Answer("met_uncertain", say("answer.small"), say("answer.small_why", met=met))
    actions = selection.actions(context.study, without="model")
    if count := sum(
        one.finding.strength != "too_few" and one.finding.kind != "difference" for one in actions
    ):
        headline = say("answer.with_fixes", n=count, notes=len(actions) - count)
        return Answer("met_uncertain", headline, met + ".")
    return Answer("met", say("answer.yes"), say("answer.yes_why", met=met, clean=not actions))
