"""Tables of raters: each against the others, and pair by pair."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from irrflow.model.diagnostics import BiasTest, RaterSummary
from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report import selection
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.tables.categories import numbered_columns
from irrflow.report.tables.parts import (
    MOST_PRINTED,
    Row,
    sections,
    share,
    table,
    without_last_column,
)
from irrflow.report.text import DASH, Text, joined

MOST_PAIRS_PRINTED = 45
_PAIR_STATISTIC = {
    "nominal": "cohen_kappa",
    "multi": "pooled_kappa",
    "ordinal": "weighted_kappa_quadratic",
}


def _tests(result: VariableResult) -> defaultdict[str, list[BiasTest]]:
    found = defaultdict(list)
    for test in result.bias_tests:
        found[test.rater].append(test)
    return found


def _is_abridged(context: ReportContext) -> bool:
    """Pages of raters with nothing to show would serve no reader of a paper."""
    return not context.is_for_lab and sum(one.n_raters for one in context.compared) > MOST_PRINTED


def _people(context: ReportContext, result: VariableResult) -> tuple[RaterSummary, ...]:
    """Slots that changing people filled have no habits to compare."""
    return () if context.has_slots or result.within_raters else result.raters


def _tested(context: ReportContext, result: VariableResult) -> list[RaterSummary]:
    people = _people(context, result)
    if not _is_abridged(context):
        return list(people)
    flagged = selection.flagged_raters(result)
    return [rater for rater in people if rater.name in flagged]


def _p(context: ReportContext, test: BiasTest | None) -> Text:
    if test is None:
        return DASH
    return context.style.p_cell(test.p_holm) + (Markup("<sup>a</sup>") if test.flagged else "")


def _without(context: ReportContext, rater: RaterSummary, result: VariableResult) -> str:
    return DASH if rater.without is None else context.style.against(rater.without, result.standard)


def _with_leave_one_out(
    context: ReportContext, name: str, header: list[Text], found: list[Section], **values: object
) -> PrintedTable:
    """The last column means something only for teams of three or more, so pairs go without it."""
    rows = [row for section in found for row in section.rows]
    has_teams = any(row[-1] != DASH for row in rows)
    if not has_teams:
        header, found = header[:-1], without_last_column(found)
    shared = context.say("rater_tests.note", teams=has_teams, abridged=_is_abridged(context))
    has_pair = any(result.n_raters == 2 for result in context.compared)
    made = table(context, name, header, found, (0,), tests=shared, pair=has_pair, **values)
    if any(isinstance(cell, Markup) and "<sup>" in cell for row in rows for cell in row):
        return replace(made, note=joined([made.note, context.say("rater_tests.flagged")]))
    return made


def scores(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        places, tests = numbers.score_places(result.sd), _tests(result)
        for rater in _tested(context, result) if result.is_ordered else ():
            own = {test.aspect: test for test in tests[rater.name]}
            spread = own.get("spread")
            mean, sd, difference = (
                DASH if value is None else numbers.number(value, places)
                for value in (rater.mean, rater.sd, rater.difference)
            )
            ratio = numbers.number(spread.own / spread.others) if spread and spread.others else DASH
            yield [
                context.team[rater.name],
                f"{rater.n_ratings:,}",
                mean,
                sd,
                difference,
                _p(context, own.get("severity")),
                ratio,
                _p(context, spread),
                _without(context, rater, result),
            ]

    header: list[Text] = [
        "Rater",
        "Items",
        context.say("table.mean"),
        context.say("table.sd"),
        "Difference",
        context.style.p_head,
        context.say("table.sd") + " ratio",
        context.style.p_head,
        "Without rater",
    ]
    is_ordinal = any(result.level == "ordinal" for result in context.compared)
    found = sections(context, rows)
    return _with_leave_one_out(context, "rater_scores", header, found, ordinal=is_ordinal)


def code_bias(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        tests = _tests(result)
        for rater in () if result.is_ordered else _tested(context, result):
            test = max(
                tests[rater.name],
                key=lambda one: (one.flagged, abs(one.z), abs(one.own - one.others)),
                default=None,
            )
            departure = (
                [test.category or "", share(test.own), share(test.others)] if test else [DASH] * 3
            )
            yield [
                context.team[rater.name],
                f"{rater.n_ratings:,}",
                share(rater.agreement),
                *departure,
                _p(context, test),
                _without(context, rater, result),
            ]

    header: list[Text] = [
        "Rater",
        "Items",
        "Agreement (%)",
        "Category",
        "Own use (%)",
        "Others’ use (%)",
        context.style.p_head,
        "Without rater",
    ]
    return _with_leave_one_out(context, "rater_bias", header, sections(context, rows))


def code_use(context: ReportContext) -> PrintedTable:
    nominal = [result for result in context.compared if result.level == "nominal"]
    fitting, columns, numbered = numbered_columns(nominal)
    names = {result.name for result in fitting}

    def rows(result: VariableResult) -> Iterator[Row]:
        for rater in _people(context, result) if result.name in names else ():
            padding = [""] * (len(columns) - len(rater.use))
            yield [context.team[rater.name], *map(share, rater.use), *padding]

    return table(
        context, "code_use", ["Rater", *columns], sections(context, rows), numbered=numbered
    )


def _of_pairs(context: ReportContext, result: VariableResult) -> list[Estimate]:
    statistic = _PAIR_STATISTIC.get(result.level or "", "lin_ccc")
    estimates = result.estimates if len(_people(context, result)) > 2 else ()
    return [one for one in estimates if one.statistic == statistic and one.pair]


def has_few_pairs(context: ReportContext) -> bool:
    return sum(len(_of_pairs(context, one)) for one in context.variables) <= MOST_PAIRS_PRINTED


def pairs(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for one in _of_pairs(context, result):
            names = context.together(one.pair or ())
            yield [names, f"{one.n_items:,}", *context.style.labelled_cells(one)]

    levels = {result.level for result in context.compared if result.n_raters > 2}
    return table(
        context,
        "pairs",
        ["Raters", "Shared items", "Coefficient", context.ci_head],
        sections(context, rows),
        (0,),
        **{level: level in levels for level in _PAIR_STATISTIC},
        scores=bool(levels - set(_PAIR_STATISTIC)),
    )
