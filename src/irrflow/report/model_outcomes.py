"""The sentences that report how the models did."""

from collections.abc import Iterator
from dataclasses import replace

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.model.validation import ModelResult
from irrflow.notation import numbers
from irrflow.report.context import ReportContext
from irrflow.report.english import series, some, some_quoted
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.tables import models as tables
from irrflow.report.text import Text

MOST_VARIABLES = 2


def results(context: ReportContext) -> Iterator[Text]:
    variables, say = [result for result in context.variables if result.models], context.say
    if not variables:
        return
    if len(variables) <= MOST_VARIABLES:
        for result in variables:
            yield from of_variable(context, result)
    else:
        yield from _in_short(context, variables)
    if any(was_picked(context, result) for result in variables):
        yield say("model_result.picked")
    key = "model_result.tables" if tables.printed_shares(context) else "model_result.table"
    yield say(key, one=len(context.models))


def was_picked(context: ReportContext, result: VariableResult) -> bool:
    best = result.models[0]
    return best.rank is not None and not context.settings.details_of(best.model).held_out


def _in_short(context: ReportContext, variables: list[VariableResult]) -> Iterator[Text]:
    def labels(*answers: str) -> list[Text]:
        return [context.label(one) for one in variables if one.models[0].answer in answers]

    def listed(names: list[Text]) -> Text:
        return some(names, 4, "variables")

    say, best = context.say, {one.models[0].model for one in variables}
    key = "only" if len(context.models) == 1 else "overall" if len(best) == 1 else "varies"
    yield say(
        "model_result.counts",
        subject=say(f"model_subject.{key}", name=context.models[min(best)]),
        n_yes=len(labels("yes")) or "none",
        n=len(variables),
        failed=listed(labels("no")),
        open=listed(labels("uncertain", "too_few")),
    )
    marks = dict.fromkeys(context.style.mark(one.models[0].standard or 0) for one in variables)
    yield say("model_result.criteria", marks=series(marks, "or"))
    if len(variables) <= MOST_SPELLED_OUT:
        for result in variables:
            who = "it" if len(best) == 1 else context.models[result.models[0].model]
            yield from _judged(context, result, who)
        return
    for result in variables:
        if (model := result.models[0]).exceptions:
            parts = some_quoted(model.exceptions, "others")
            yield say("model_result.except", variable=context.label(result), parts=parts)
    if disagreeing := labels("people_disagree"):
        yield say("model_result.disagree", variables=listed(disagreeing))
    tests = ((context.label(one), one.models[0].test) for one in variables)
    if constant := [label for label, test in tests if test and test.baseline_passed]:
        yield say("model_result.constant", variables=listed(list(constant)))


def of_variable(context: ReportContext, result: VariableResult) -> Iterator[Text]:
    """Report the variable's best model."""
    model, say, style = result.models[0], context.say, context.style
    n_ranked = sum(one.rank is not None for one in result.models)
    key = "best" if n_ranked else "named" if len(context.models) > 1 else "only"
    subject = say(f"model_subject.{key}", name=context.models[model.model], n=n_ranked)
    yield from _judged(context, result, subject)
    if (stable := tables.stability(result, model)) and stable.estimate is not None:
        yield say("model_result.stable", own=style.in_text(stable, model.standard))
    if model.n_outside:
        share = numbers.percent(model.n_outside / model.n_answers)
        yield say("model_result.outside", n=model.n_outside, share=share)
    if model.n_skipped and model.n_items:
        yield say("model_result.skipped", n=model.n_skipped)
    yield from _lead(context, result, model)


def _judged(context: ReportContext, result: VariableResult, subject: Text) -> Iterator[Text]:
    """Give what the answer for the variable's best model rests on."""
    model, say, style = result.models[0], context.say, context.style
    yield from _agreement(context, result, model, subject)
    if model.reason == "below_standard":
        yield say("model_result.below", mark=style.mark(model.standard or 0))
    if test := model.test:
        rate, advantage = (
            style.cells(model.find(statistic))[0]
            for statistic in ("winning_rate", "advantage_probability")
        )
        yield say("model_result.test", passed=test.passed, rate=rate, advantage=advantage)
        if test.baseline_passed:
            yield say("model_result.baseline", answer=test.baseline, passed=test.passed)
    elif model.find("agreement_among_people") and model.reason != "few_items":
        yield say("model_result.no_test")
    if model.answer == "people_disagree":
        yield say("model_result.people_disagree")
    elif model.reason == "few_items" and model.n_items:
        yield say("model_result.few")
    yield from _weak_spots(context, model)


def _weak_spots(context: ReportContext, model: ModelResult) -> Iterator[Text]:
    """Name the codes and groups that miss a standard which the whole meets."""
    if not (model.may_stand_in or model.reason == "failed_test"):
        return
    mark = context.style.mark(model.standard or 0)
    if codes := model.codes_with("no"):
        yield context.say("model_result.weak", mark=mark, codes=some_quoted(codes, "categories"))
    if groups := [one.group for one in model.groups if one.is_below]:
        names = some_quoted(groups, "groups")
        yield context.say("model_result.weak_groups", mark=mark, n=len(groups), groups=names)


def _agreement(
    context: ReportContext, result: VariableResult, model: ModelResult, subject: Text
) -> Iterator[Text]:
    say, style, leading = context.say, context.style, model.leading

    def stated(found: Estimate) -> Text:
        return style.in_text(replace(found, statistic=model.primary), model.standard)

    if context.several:
        subject = say("model_subject.of_variable", variable=context.label(result), who=subject)
    own, theirs, gap = map(model.find, tables.BESIDE)
    if leading is None:
        yield say("model_result.nobody", subject=subject)
    elif leading.estimate is None:
        yield say("model_result.undefined", subject=subject, reason=leading.undefined)
    elif own and theirs and gap and gap.estimate is not None:
        yield say(
            "model_result.beside",
            subject=subject,
            own=stated(own),
            theirs=style.cells(theirs)[0],
            gap=style.statistics(gap),
        )
        if model.criterion == "reference":
            yield say("model_result.reference_too", own=stated(leading))
    else:
        is_reference = model.criterion == "reference"
        yield say(
            "model_result.against", subject=subject, own=stated(leading), reference=is_reference
        )


def _lead(context: ReportContext, result: VariableResult, model: ModelResult) -> Iterator[Text]:
    """Differences come in the order of the ranking, so the first is between the two best."""
    first = next((one for one in result.differences if one.of == "models"), None)
    if first is None or first.between[0] != model.model:
        return
    found = first.estimates[0]
    if found.estimate is not None and found.p_corrected is not None:
        yield context.say(
            "model_result.lead",
            reference=model.criterion == "reference",
            clear=first.is_significant and found.estimate > 0,
            name=context.models[first.between[1]],
            gap=context.style.statistics(replace(found, statistic="agreement_gap")),
            adjusted=len(result.models) > 2,
            p_value=context.style.p_clause(found.p_corrected),
        )
