"""Comparisons of groups and occasions. The words are in templates/prose/designs.toml."""

from collections.abc import Iterator
from dataclasses import replace

from irrflow.model.estimate import Estimate
from irrflow.model.facets import Difference
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.context import MOST_NAMED, ReportContext
from irrflow.report.document import PrintedTable
from irrflow.report.english import series
from irrflow.report.tables.parts import Row, sections, table, without_last_column
from irrflow.report.text import DASH, Text, joined
from irrflow.report.topic import TableSpec, Topic

MOST_SPELLED_OUT = 2


def _own(result: VariableResult) -> list[Difference]:
    return [one for one in result.differences if one.of != "models"]


def _compared(context: ReportContext) -> list[VariableResult]:
    """Where no item has two coders, the groups differ in the coders' agreement with themselves."""
    return context.compared or [one.shown for one in context.variables if one.over_occasions]


def _kind(context: ReportContext) -> Text:
    return context.say("comparison.between" if context.compared else "comparison.within")


def _tested(context: ReportContext) -> list[tuple[VariableResult, Difference]]:
    return [
        (result, one) for result in _compared(context) for one in _own(result) if one.p is not None
    ]


def _sides(result: VariableResult, of: str) -> dict[str, Estimate]:
    if of == "groups":
        return {one.group: one.estimates[0] for one in result.groups if one.estimates}
    return {one.occasion: one.estimates[0] for one in result.by_occasion}


def _statistics(context: ReportContext) -> Iterator[Text]:
    if not (tested := _tested(context)):
        return
    is_clustered = any(result.n_clusters for result, _ in tested)
    is_conventional = tested[0][1].estimates[0].ci_method == "jackknife_t"
    yield context.say(
        "comparison.conventional" if is_conventional else "comparison.statistic",
        kinds=list(dict.fromkeys(one.of for _, one in tested)),
        shared=any(one.n_shared for _, one in tested),
        units=context.participant.many if is_clustered else context.items,
        holm=any(one.estimates[0].p_corrected is not None for _, one in tested),
    )


def _spelled_out(context: ReportContext, result: VariableResult, one: Difference) -> Text:
    """The higher coefficient comes first, so that the difference is positive."""
    say, style, estimate, names = context.say, context.style, one.estimates[0], one.between
    if (value := estimate.estimate or 0) < 0 and estimate.ci:
        estimate = replace(estimate, estimate=-value, ci=(-estimate.ci[1], -estimate.ci[0]))
        names = names[::-1]
    sides = _sides(result, one.of)
    first, second = (
        say(
            "comparison.side",
            place=say(f"comparison.{one.of}", name=name),
            value=context.style.labelled(sides[name], result.standard),
        )
        for name in names
    )
    statistics = style.statistics(replace(estimate, p=one.p), with_p=True)
    return say(
        "comparison.higher" if one.is_significant else "comparison.alike",
        subject=say("comparison.subject", kind=_kind(context), variable=context.which(result)),
        first=first,
        second=second,
        statistics=say("comparison.difference", value=statistics.partition(" = ")[2]),
    )


def _low(context: ReportContext) -> Text:
    """Name the groups and occasions that miss a standard which the whole meets."""
    say, cases = context.say, []
    for result in _compared(context):
        if result.verdict == "missed":
            continue
        topics = {one.topic for one in result.findings if one.kind == "low_agreement"}
        for of in ("groups", "occasions"):
            for name, estimate in _sides(result, of).items() if of[:-1] in topics else ():
                value = estimate.estimate
                if value is not None and not numbers.meets(value, result.standard or 0):
                    cases.append(
                        say(
                            "comparison.case",
                            place=say(f"comparison.{of}", name=name),
                            variable=context.which(result),
                            value=context.style.labelled(estimate, result.standard),
                        )
                    )
    if len(cases) > MOST_NAMED:
        cases = [say("comparison.many", n=len(cases), cases=cases[:MOST_NAMED])]
    return say("comparison.low", kind=_kind(context), cases=cases) if cases else ""


def _results(context: ReportContext) -> Iterator[Text]:
    say, tested = context.say, _tested(context)
    significant = [pair for pair in tested if pair[1].is_significant]
    if len(tested) > MOST_SPELLED_OUT:
        kinds = series(list(dict.fromkeys(one.of for _, one in tested)), "or")
        key = "comparison.some" if significant else "comparison.none"
        yield say(key, n=len(significant), total=len(tested), kind=_kind(context), kinds=kinds)
        tested = significant if len(significant) <= MOST_SPELLED_OUT else []
    yield from (_spelled_out(context, *pair) for pair in tested if pair[1].of == "groups")
    across = [(result, one) for result in context.compared for one in _own(result) if one.across]
    for result, one in across if len(across) <= MOST_SPELLED_OUT else ():
        yield say(
            "comparison.across",
            first=one.between[0],
            second=one.between[1],
            variable=context.which(result),
            value=one.across and context.style.labelled(one.across),
        )
    yield from (_spelled_out(context, *pair) for pair in tested if pair[1].of == "occasions")
    yield _low(context)


def _table(context: ReportContext) -> PrintedTable:
    style = context.style

    compared = {result.name: result for result in _compared(context)}

    def rows(variable: VariableResult) -> Iterator[Row]:
        result = compared.get(variable.name, variable)
        for one in _own(result):
            sides = _sides(result, one.of)
            names = joined(one.between, " − ")
            yield [
                "Occasion " + names if one.of == "occasions" else names,
                *(style.cells(sides.get(name))[0] for name in one.between),
                *style.cells(one.estimates[0]),
                style.p_cell(one.p),
                context.style.labelled(one.across) if one.across else DASH,
            ]

    every = [one for result in compared.values() for one in _own(result)]
    header = ["Comparison", "First", "Second", "Difference", context.ci_head, style.p_head]
    found, has_across = sections(context, rows), any(one.across for one in every)
    return table(
        context,
        "differences",
        [*header, "Across"] if has_across else header,
        found if has_across else without_last_column(found),
        holm=any(one.estimates[0].p_corrected is not None for one in every),
        across=has_across,
        kind=_kind(context),
        shared=any(one.n_shared for one in every),
    )


DIFFERENCES = Topic(
    statistics=_statistics, results=_results, tables=(TableSpec(_table, "differences"),)
)
