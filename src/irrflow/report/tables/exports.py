"""The tables as CSV files, and the lists that are too long for any page."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from irrflow.model.items import Disagreements, ItemView
from irrflow.model.ratings import Floats
from irrflow.model.results import VariableResult
from irrflow.notation.numbers import MINUS
from irrflow.report.context import ReportContext
from irrflow.report.document import PrintedTable
from irrflow.report.spreadsheet import as_csv
from irrflow.report.text import DASH, MARK, as_plain, runs


def table_csv(table: PrintedTable) -> str:
    titled = any(section.title for section in table.sections)

    def cell(text: str, column: int) -> str:
        if column in table.text_columns:
            return as_plain(text).replace(MARK, "")
        shown = (
            "".join("*" if "sup" in run.tags else run.text for run in runs(text))
            if "<sup>" in text
            else as_plain(text)
        )
        return "" if shown == DASH else shown.replace(MINUS, "-")

    rows = (
        [*[section.title] * titled, *(cell(text, column) for column, text in enumerate(row))]
        for section in table.sections
        for row in section.rows
    )
    return as_csv(["Variable"] * titled + list(map(as_plain, table.header)), rows)


def estimates_csv(context: ReportContext) -> str:
    """Every estimate, unrounded."""
    header = (
        "variable statistic first_rater second_rater category estimate se p ci_lower ci_upper "
        "ci_method conventional_lower conventional_upper n_items band undefined"
    )
    estimates = [(result.name, one) for result in context.variables for one in result.estimates]
    if pooled := context.study.pooled:
        estimates.append(("(pooled)", pooled.estimate))
    rows = (
        (
            name,
            one.statistic,
            *([context.team[name] for name in one.pair] if one.pair else ("", "")),
            one.category,
            one.estimate,
            one.se,
            one.p,
            *(one.ci or ("", "")),
            one.ci_method,
            *(one.ci_conventional or ("", "")),
            one.n_items,
            one.band,
            one.undefined,
        )
        for name, one in estimates
    )
    return as_csv(header.split(), rows)


def who_said_what(
    context: ReportContext, result: VariableResult, found: Disagreements, most: int | None = None
) -> Iterator[str]:
    """Yield "Ana: joy; Ben: fear" for each item disagreed on. Each phrase is made only once."""
    names, k = [context.team[rater.name] for rater in result.raters], len(found.labels)
    kinds, which = np.arange(len(names) * k), found.rater * k + found.code
    if len(kinds) > len(which):
        kinds, which = np.unique(which, return_inverse=True)
    phrases = [f"{names[kind // k]}: {found.labels[kind % k]}" for kind in kinds.tolist()]
    said = np.array(phrases, dtype=object)[which].tolist()
    ends = np.cumsum(found.size).tolist()
    stretches = pairwise([0, *ends])
    if most is None:
        return ("; ".join(said[start:end]) for start, end in stretches)
    return (
        "; ".join(said[start : min(end, start + most)]) + "; …" * (end - start > most)
        for start, end in stretches
    )


def disagreements_csv(context: ReportContext, views: Sequence[ItemView]) -> str:
    parts = (
        zip(
            repeat(result.name),
            view.disagreements.items,
            who_said_what(context, result.shown, view.disagreements),
        )
        for result, view in zip(context.variables, views, strict=True)
    )
    return as_csv(("variable", "item", "ratings"), chain.from_iterable(parts))


def _digits(shares: Floats) -> list[str]:
    """Many items have the same share, which is written out once."""
    distinct, which = np.unique(shares, return_inverse=True)
    written: list[str] = np.array([f"{one:.6g}" for one in distinct.round(9) + 0], dtype=object)[
        which
    ].tolist()
    return written


def long_lists(context: ReportContext, views: Sequence[ItemView]) -> dict[str, str]:
    files = {
        "estimates.csv": estimates_csv(context),
        "disagreements.csv": disagreements_csv(context, views),
    }
    shares = [
        zip(
            repeat(result.name),
            found.items,
            map(str, found.n_ratings.tolist()),
            _digits(found.share),
        )
        for result, view in zip(context.variables, views, strict=True)
        if (found := view.agreement)
    ]
    if shares:
        header = ("variable", "item", "ratings", "agreement")
        files["item_agreement.csv"] = as_csv(header, chain.from_iterable(shares))
    if recode := [
        (result.name, " and ".join(drift.raters), item)
        for result in context.variables
        for drift in result.drifts
        for item in drift.items
    ]:
        files["items_to_recode.csv"] = as_csv(("variable", "rater", "item"), recode)
    return files
