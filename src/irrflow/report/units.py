"""What the report says and shows of several codes per item, spans and timed events."""

from collections.abc import Iterator

from markupsafe import Markup

from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable
from irrflow.report.tables.parts import Row, sections, table
from irrflow.report.text import Text, joined

_OF_EVENTS = ("event_kappa", "onset_difference", "onset_distance", "kappa_with_tolerance")


def _has(context: ReportContext, statistic: str) -> bool:
    return any(
        one.statistic == statistic for result in context.variables for one in result.estimates
    )


def unit_sentences(context: ReportContext) -> Markup:
    """State the unit, the bin width and the tolerance."""
    say, unit = context.say, context.unit
    parts: list[Text] = []
    if unit and unit.bin:
        parts.append(say("unit.bins", width=numbers.plain(unit.bin)))
    elif unit:
        parts.append(say("unit.text", unit=unit.name, whole=unit.name != "character"))
    if _has(context, "event_agreement"):
        tolerances = sorted({result.tolerance or 0 for result in context.variables})
        parts.append(
            say(
                "unit.events",
                tolerances=[f"{numbers.plain(value)} s" for value in tolerances],
                tolerant=_has(context, "kappa_with_tolerance"),
            )
        )
    if _has(context, "span_f1_exact") and "events" in context.settings.appendices:
        parts.append(say("unit.spans"))
    if any(result.level == "multi" for result in context.variables):
        parts.append(say("unit.several_codes"))
    return joined(parts)


def matched_events(context: ReportContext) -> PrintedTable:
    cells = context.style.cells

    def rows(result: VariableResult) -> Iterator[Row]:
        found = {(one.statistic, one.pair): one for one in result.estimates if one.pair}
        for (statistic, pair), one in found.items():
            if statistic == "event_agreement" and pair:
                yield [
                    context.together(pair),
                    f"{one.n_items:,}",
                    *cells(one),
                    *(cells(found.get((name, pair)))[0] for name in _OF_EVENTS),
                ]

    header = ["Raters", "Events", "Agreement", context.ci_head, "Event κ"]
    header += ["Onset lag (s)", "Onset distance (s)", "κ with tolerance"]
    return table(context, "events", header, sections(context, rows))


def matched_spans(context: ReportContext) -> PrintedTable:
    """A pair gets a row for each code too; a team only one for each pair."""

    def rows(result: VariableResult) -> Iterator[Row]:
        found = {(one.statistic, one.pair, one.category): one for one in result.estimates}
        for (statistic, pair, code), one in found.items():
            if statistic == "span_f1_exact" and pair and (code is None or result.n_raters == 2):
                yield [
                    code or context.together(pair),
                    f"{one.n_items:,}",
                    *context.style.cells(one),
                    *context.style.cells(found.get(("span_f1_overlap", pair, code))),
                ]

    interval = context.ci_head
    header = ["Raters or code", "Spans", "Exact F1", interval, "Overlapping F1", interval]
    return table(context, "spans", header, sections(context, rows))


def totals(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        for count in (one for one in result.estimates if one.statistic == "count_icc"):
            yield [
                count.category or "",
                *context.style.cells(count),
                *context.style.cells(result.find("duration_icc", count.category)),
            ]

    interval = context.ci_head
    header = ["Code", "ICC of counts", interval, "ICC of durations", interval]
    return table(context, "event_totals", header, sections(context, rows))
