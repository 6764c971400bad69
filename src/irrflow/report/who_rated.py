"""Who rated how many of what. The words are in templates/prose/method.toml."""

from collections import defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.context import ReportContext
from irrflow.report.cycle import how_chosen
from irrflow.report.outcomes import MOST_SPELLED_OUT
from irrflow.report.text import Text, in_quotes, joined

MOST_CONDITIONS = 3
NOT_ON_EVERY_SHEET = "files without this variable"


def rated(context: ReportContext) -> list[VariableResult]:
    """Return the variables that coders shared. A measure was derived, and not rated."""
    return [result for result in context.compared if not result.measure]


def have_one_team(results: list[VariableResult]) -> bool:
    return len({frozenset(rater.name for rater in result.raters) for result in results}) == 1


def _n_items(context: ReportContext) -> int:
    sample = context.study.sample
    return (sample and sample.n_double_coded) or max(one.n_sampled for one in rated(context))


def _per_item(context: ReportContext) -> tuple[int, int]:
    sizes = [n for result in rated(context) for n in result.ratings_per_item]
    return min(sizes), max(sizes)


def _what(context: ReportContext) -> Text:
    say, sample, n = context.say, context.study.sample, _n_items(context)
    total, draw = (sample.n_total, sample.draw) if sample else (None, None)
    noun = context.items_for(n)
    if total and total > n:
        what = say("rated.part", n=n, total=total, share=numbers.percent(n / total))
    else:
        what = say("rated.all" if total and n > 2 else "rated.count", n=n, noun=noun)
    if draw and draw.by and not draw.n_outside and draw.n_participants_drawn < draw.n_participants:
        return what  # the draw names them
    held = {result.n_clusters for result in rated(context) if result.n_items == n}
    holders = (held.pop() or 0) if len(held) == 1 and not context.unit else 0
    if 0 < holders < n:
        holder = context.participant.counting(holders)
        return say("rated.held", what=what, n=holders, holder=holder)
    return what


def opening(context: ReportContext, *, is_brief: bool = False) -> Markup:
    say, settings, variables = context.say, context.settings, rated(context)
    n_variables = len(variables) if len(variables) > MOST_SPELLED_OUT else 0
    chosen = "" if context.is_all_double_coded else how_chosen(context)
    fewest, most = _per_item(context)
    is_shared = is_brief and fewest < len(context.coders)
    key = "who.slots" if context.has_slots else "who.shared" if is_shared else "who.team"
    return say(
        "who.counted" if variables[0].study_design.are_counted else key,
        team=len(context.coders),
        each=context.style.numeral_range(fewest, most),
        rated=say(
            "who.rated",
            independently=settings.independent,
            ranked=all(
                one.primary == "kendall_w" and one.primary_chosen_by == "design"
                for one in variables
            ),
            what=_what(context),
            chosen=chosen,
            goes_on=bool(chosen and (n_variables or settings.instrument)),
            n_variables=n_variables,
            instrument=settings.instrument,
        ),
    )


def in_full(context: ReportContext) -> Iterator[Text]:
    say, variables = context.say, rated(context)
    if not variables:
        return
    yield opening(context)
    yield _shared_out(context, variables)
    yield _rated_once(context, variables)
    yield from _conditions(context, variables)
    fewer = [one for one in variables if one.n_sampled != _n_items(context) and not one.only_if]
    partial = [one for one in fewer if any(note.text == NOT_ON_EVERY_SHEET for note in one.notes)]
    if partial and context.several:
        yield say("who.partial", variables=context.named(partial), n=len(partial))
    if len(fewer) > len(partial):
        yield say("who.gaps")


def _shared_out(context: ReportContext, variables: list[VariableResult]) -> Text:
    say, between = context.say, context.style.numeral_range
    fewest, most = _per_item(context)
    if fewest == len(context.coders) or context.has_slots:
        return ""
    # Where variables differ in who rated them, no one count is true of an item.
    if len(variables) > 1 and (fewest < most or not have_one_team(variables)):
        return say("who.each_estimate", each=between(fewest, most))
    leads = {
        tuple(rater.name for rater in one.raters if rater.n_ratings == one.n_items)
        for one in variables
    }
    if most < len(context.coders) and len(leads) == 1 and len(leads.pop()) == 1:
        return say("who.lead", each=between(fewest - 1, most - 1))
    return say("who.each", each=between(fewest, most))


def _rated_once(context: ReportContext, variables: list[VariableResult]) -> Text:
    """Without this, a reader would take the rest of the study for unrated."""
    sample, n = context.study.sample, _n_items(context)
    rest = ((sample and sample.n_total) or n) - n
    if (
        not rest
        or context.unit
        or not any((one.n_items, one.n_single) == (n, rest) for one in variables)
    ):
        return ""
    noun = context.items_for(rest)
    return context.say("who.once", n=rest, count=rest if rest > 1 else 0, noun=noun)


def _conditions(context: ReportContext, variables: list[VariableResult]) -> Iterator[Text]:
    say, labels = context.say, context.settings.labels
    by_condition: defaultdict[Text, list[VariableResult]] = defaultdict(list)
    for result in variables:
        answers = [
            say(
                "who.condition",
                parent=labels.get(parent, parent),
                answers=joined(map(in_quotes, wanted), " or "),
            )
            for parent, wanted in result.only_if.items()
        ]
        if answers:
            by_condition[Markup(" and ").join(answers)].append(result)
    if len(by_condition) > MOST_CONDITIONS:
        yield say("who.conditions", n=sum(map(len, by_condition.values())))
        return
    for condition, results in by_condition.items():
        yield say("who.conditional", variables=context.named(results), condition=condition)
