"""Tables of categories: their agreement, and how they are confused."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from irrflow.model.results import VariableResult
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable, Section
from irrflow.report.sentences import cut_point
from irrflow.report.tables.parts import (
    MOST_PRINTED,
    Row,
    sections,
    share,
    table,
    without_last_column,
)
from irrflow.report.text import Text, joined

MOST_COLUMNS = 15
MOST_CONFUSIONS = 3
_FLAGS = ("clear", "suggestive", "too_few", "common", "unused")


def _flags(result: VariableResult) -> dict[str | None, str]:
    return {
        one.category: "common" if one.topic == "common" else one.strength
        for one in result.findings
        if one.kind == "low_category"
    }


def _is_abridged(context: ReportContext) -> bool:
    n_categories = sum(len(result.category_use) for result in context.variables)
    return context.is_large and not context.is_for_lab and n_categories > MOST_PRINTED


def _weakest(result: VariableResult, statistic: str) -> str | None:
    kappas = {
        one.category: one.estimate
        for one in result.estimates
        if one.statistic == statistic and one.estimate is not None
    }
    return min(kappas, key=kappas.__getitem__, default=None)


def _with_flags(
    context: ReportContext, name: str, header: list[str], found: list[Section], **values: object
) -> PrintedTable:
    """The rows end in the key of a flag. Where none has one, the column is left out."""
    used = {row[-1] for section in found for row in section.rows}
    words: dict[Text, Text] = {key: context.say(f"flag.{key}") for key in _FLAGS if key in used}
    worded = [
        replace(section, rows=[[*row[:-1], words.get(row[-1], "")] for row in section.rows])
        for section in found
    ]
    marks = {one.category_standard for one in context.compared if one.category_standard}
    mark = context.style.mark(marks.pop()) if len(marks) == 1 else context.say("standard.various")
    notes = joined(context.say(f"flag.{key}_note", mark=mark) for key in words)
    if not words:
        return table(context, name, header, without_last_column(found), (0,), flags="", **values)
    return table(context, name, [*header, "Flag"], worded, (0,), flags=notes, **values)


def categories(context: ReportContext) -> PrintedTable:
    """An ordered scale is judged at its cut points, which have a table of their own."""
    is_abridged = _is_abridged(context)

    def rows(result: VariableResult) -> Iterator[Row]:
        found = {(one.statistic, one.category): one for one in result.estimates if one.category}
        flags = {} if result.is_ordered else _flags(result)
        notable = {_weakest(result, "category_kappa"), *flags}
        for use in result.category_use if result.primary != "kendall_w" else ():
            if is_abridged and use.category not in notable:
                continue
            specific = found.get(("specific_agreement", use.category))
            yield [
                use.category,
                share(use.share),
                f"{use.n_items:,}",
                share(specific.estimate if specific else None),
                *context.style.cells(
                    found.get(("category_kappa", use.category)), result.category_standard
                ),
                flags.get(use.category, "" if use.n_ratings else "unused"),
            ]

    header = [
        "Category",
        "Ratings (%)",
        "Items",
        "Specific agreement (%)",
        "κ",
        context.ci_head,
    ]
    those = f"the {context.unit.name}s" if context.unit else "those"
    found = sections(context, rows)
    return _with_flags(context, "categories", header, found, those=those, abridged=is_abridged)


def cut_points(context: ReportContext) -> PrintedTable:
    is_abridged = _is_abridged(context)

    def rows(result: VariableResult) -> Iterator[Row]:
        flags, steps = _flags(result), [use.category for use in result.category_use]
        listed = {_weakest(result, "cut_point_kappa"), *flags} if is_abridged else set(steps)
        for one in result.estimates if result.primary != "kendall_w" else ():
            if one.statistic == "cut_point_kappa" and one.category and one.category in listed:
                above = result.category_use[steps.index(one.category) :]
                yield [
                    cut_point(context.say, result, one.category),
                    share(min(sum(use.share for use in above), 1)),
                    *context.style.cells(one, result.category_standard),
                    flags.get(one.category, ""),
                ]

    header = ["Cut point", "Ratings (%)", "κ", context.ci_head]
    return _with_flags(context, "cut_points", header, sections(context, rows), abridged=is_abridged)


def matrix(result: VariableResult) -> list[list[int]]:
    """Return the table of counts. With more than two raters, each pair is entered both ways."""
    labels = result.categories or ()
    cells = Counter({(cell.first, cell.second): cell.count for cell in result.confusions})
    return [[cells[a, b] + (0 if result.is_pair else cells[b, a]) for b in labels] for a in labels]


def numbered_columns(results: list[VariableResult]) -> tuple[list[VariableResult], list[str], bool]:
    """Return the variables that fit a page, the column heads, and whether those are numbers."""
    fitting = [
        result
        for result in results
        if result.confusions and len(result.categories or ()) <= MOST_COLUMNS
    ]
    scales = {result.categories or () for result in fitting}
    if len(scales) == 1 and sum(max(len(label), 4) + 2 for label in min(scales)) < 60:
        return fitting, list(min(scales)), False
    return fitting, [str(number + 1) for number in range(max(map(len, scales), default=0))], True


def contingency(context: ReportContext) -> PrintedTable:
    fitting, columns, numbered = numbered_columns(context.compared)
    found = []
    for result in fitting:
        counts, padding = matrix(result), [""] * (len(columns) - len(result.categories or ()))
        stubs = [
            f"{number}. {label}" if numbered and label != str(number) else label
            for number, label in enumerate(result.categories or (), 1)
        ]
        totals = [sum(column) for column in zip(*counts, strict=True)]
        rows = [
            [stub, *(f"{n:,}" for n in row), *padding, f"{sum(row):,}"]
            for stub, row in zip([*stubs, "Total"], [*counts, totals], strict=True)
        ]
        found.append(Section(context.which(result) or None, rows, result.name))
    pairs = {
        tuple(context.team[rater.name] for rater in result.raters)
        for result in fitting
        if result.is_pair
    }
    first, second = min(pairs) if len(pairs) == 1 else ("the first rater", "the second")
    has_teams = not all(result.is_pair for result in fitting)
    return table(
        context,
        "contingency",
        ["Category", *columns, "Total"],
        found,
        first=first if pairs else "",
        second=second,
        teams=has_teams,
        mixed=has_teams and bool(pairs),
        numbered=numbered,
    )


def chance(context: ReportContext) -> PrintedTable:
    rows: list[Row] = []
    style = context.style
    for result in context.compared:
        own = result.headline
        kappa = (
            own
            if own and own.observed is not None
            else result.find("cohen_kappa") or result.find("fleiss_kappa")
        )
        if kappa and kappa.observed is not None and kappa.expected is not None:
            rows.append(
                [
                    context.label(result),
                    style.coefficient(kappa.observed, 3),
                    style.coefficient(kappa.expected, 3),
                    style.labelled(kappa, result.standard_for(kappa)),
                ]
            )
    header = ["Variable", "Observed agreement", "Chance agreement", "Coefficient"]
    return table(context, "chance", header, [Section(None, rows)])


def confusions(context: ReportContext) -> PrintedTable:
    def rows(result: VariableResult) -> Iterator[Row]:
        pairs: Counter[tuple[str, ...]] = Counter()
        order = {label: position for position, label in enumerate(result.categories or ())}
        for cell in result.most_confused if len(order) > 2 else ():
            pairs[tuple(sorted((cell.first, cell.second), key=order.__getitem__))] += cell.count
        for (first, second), count in pairs.most_common(1 if context.is_large else MOST_CONFUSIONS):
            yield [first, second, f"{count:,}", share(count / pairs.total())]

    header = ["Category", "Confused with", "Pairs of ratings", "Disagreements (%)"]
    return table(context, "confusions", header, sections(context, rows), (0, 1))
