"""What the tables have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from irrflow.model.estimate import Estimate
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.english import capital
from irrflow.report.sentences import band_of
from irrflow.report.text import DASH, Text, joined

# With more rows, a paper gets only those that have something to show.
MOST_PRINTED = 80
Row = Sequence[Text]


def sections(
    context: ReportContext, rows_of: Callable[[VariableResult], Iterable[Row]]
) -> list[Section]:
    found = ((result, list(rows_of(result))) for result in context.variables)
    return [
        Section(context.which(result) or None, rows, result.name) for result, rows in found if rows
    ]


def share(value: float | None) -> str:
    return DASH if value is None else numbers.percent(value, sign="")


def with_interval(
    context: ReportContext, estimate: Estimate | None, standard: float | None = None
) -> str:
    """Return one cell, such as .68 [.42, .86]. The column's head carries any percent sign."""
    value, interval = (cell.replace("%", "") for cell in context.style.cells(estimate, standard))
    if interval == DASH:
        return value
    interval = f"[{interval}]" if context.style.is_ama else interval
    return f"{value} " + interval.replace(" ", "\N{NO-BREAK SPACE}")


def in_units(
    context: ReportContext,
    estimate: Estimate | None,
    places: int,
    scale: float = 1,
    around: str = "[{}]",
) -> str:
    """Return one cell, such as 4.2 [3.1, 5.8], with these decimals whatever the statistic."""
    if estimate is None or estimate.estimate is None:
        return DASH
    value, *limits = (
        numbers.number(scale * one, places) for one in (estimate.estimate, *(estimate.ci or ()))
    )
    between = " to " if context.style.is_ama else ", "
    return f"{value} " + around.format(between.join(limits)) if limits else value


def outcome_heads(context: ReportContext) -> list[Text]:
    return ["Agreement (%)", "Coefficient", context.ci_head, "Interpretation"]


def outcome(
    context: ReportContext,
    agreement: float | None,
    leading: Estimate | None,
    standard: float | None,
) -> Row:
    band = capital((leading and band_of(leading)) or DASH)
    return [share(agreement), *context.style.labelled_cells(leading, standard), band]


def without_empty_columns(
    header: Sequence[Text], found: Sequence[Section]
) -> tuple[list[Text], list[Section]]:
    rows = [row for section in found for row in section.rows]
    kept = [index for index in range(len(header)) if any(row[index] != DASH for row in rows)]
    return [header[index] for index in kept], [
        replace(section, rows=[[row[index] for index in kept] for row in section.rows])
        for section in found
    ]


def without_last_column(found: Sequence[Section]) -> list[Section]:
    return [replace(section, rows=[row[:-1] for row in section.rows]) for section in found]


def table(
    context: ReportContext,
    name: str,
    header: Sequence[Text],
    found: Sequence[Section],
    text_columns: tuple[int, ...] = (0,),
    **values: object,
) -> PrintedTable:
    """Give rows the ``title`` and ``note`` of the wording's section ``name``, filled with ``values``."""
    say = context.say
    if not any(section.rows for section in found):
        return PrintedTable(name, "", header, [])
    dash = f"{name}.dash" if f"{name}.dash" in say else "table.dash"
    sentences = [say(f"{name}.note", **values) if f"{name}.note" in say else ""]
    if any(DASH in row for section in found for row in section.rows):
        sentences.append(say(dash, **values))
    title = say(f"{name}.title", **values)
    return PrintedTable(name, title, header, found, joined(sentences), text_columns)
