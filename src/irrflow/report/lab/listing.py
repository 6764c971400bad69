"""The items disagreed on, as rows that the page can filter by coder and by code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from markupsafe import Markup, escape

from irrflow.model.estimate import Finding
from irrflow.model.items import Disagreements, ItemView
from irrflow.model.results import VariableResult
from irrflow.notation import numbers
from irrflow.report.context import ReportContext
from irrflow.report.tables import exports
from irrflow.report.text import from_message

# Shared by all variables, so that the page stays light; the CSV file has every disagreement.
ROWS_ON_THE_PAGE = 8000
ROWS_PER_VARIABLE = 1000
MOST_RATER_COLUMNS = 6
MOST_RATINGS_LISTED = 40
_ABOUT_AGREEMENT = {
    "low_agreement",
    "low_category",
    "low_rater",
    "rater_bias",
    "prevalence_paradox",
}


@dataclass(frozen=True)
class Listing:
    """``ratings`` has each row's "rater:label" pairs, as positions in the values of
    ``coders`` and ``codes``, which are keyed by the words that the filters show.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    total: int
    ratings: Sequence[str]
    coders: dict[str, int]
    codes: dict[str, str]

    @property
    def body(self) -> Markup:
        """The rows as HTML. A template's loop would be slow over thousands of them."""
        escaped = {cell: escape(cell) for cell in set(chain.from_iterable(self.rows))}
        return Markup(
            "\n".join(
                f'<tr data-ratings="{ratings}"><td>{"</td><td>".join(map(escaped.__getitem__, row))}</td></tr>'
                for ratings, row in zip(self.ratings, self.rows, strict=True)
            )
        )


def row_limits(views: Sequence[ItemView]) -> list[int]:
    """Share the page's rows out; what a variable does not need goes to the others."""
    wanted = [min(len(view.disagreements.items), ROWS_PER_VARIABLE) for view in views]
    limits, room = [0] * len(views), ROWS_ON_THE_PAGE
    for done, index in enumerate(sorted(range(len(views)), key=wanted.__getitem__)):
        limits[index] = min(wanted[index], room // (len(views) - done))
        room -= limits[index]
    return limits


def listing(context: ReportContext, result: VariableResult, view: ItemView, most: int) -> Listing:
    found = view.disagreements.first(most)
    team = [context.team[rater.name] for rater in result.raters]
    header, values = zip(*_columns(context, result, found, team), strict=True)
    pairs = list(map("{}:{}".format, found.rater.tolist(), found.code.tolist()))
    ends = pairwise([0, *np.cumsum(found.size).tolist()])
    given = set(found.code.tolist())
    return Listing(
        header,
        list(zip(*values, strict=True)),
        len(view.disagreements.items),
        [" ".join(pairs[start:end]) for start, end in ends],
        {team[rater]: rater for rater in np.unique(found.rater).tolist()},
        {
            code: " ".join(map(str, labels))
            for code, holding in found.holding.items()
            if (labels := sorted(given.intersection(holding)))
        },
    )


def _columns(
    context: ReportContext,
    result: VariableResult,
    found: Disagreements,
    team: list[str],
) -> list[tuple[str, Iterable[str]]]:
    columns: list[tuple[str, Iterable[str]]] = [("Item", found.items)]
    if len(team) <= MOST_RATER_COLUMNS:
        cells = np.full((len(team), len(found.items)), "", dtype=object)
        item = np.repeat(np.arange(len(found.items)), found.size)
        cells[found.rater, item] = [found.labels[code] for code in found.code.tolist()]
        columns += zip(team, cells.tolist(), strict=True)
    else:
        columns.append(
            (
                "Ratings",
                map(
                    from_message, exports.who_said_what(context, result, found, MOST_RATINGS_LISTED)
                ),
            )
        )
    if found.gap is not None:
        title = f"{result.unit.name.capitalize()}s" if result.unit else "Gap"
        columns.append((title, [f"{gap:.8g}" for gap in found.gap.tolist()]))
    if found.share is not None and result.ratings_per_item[1] > 2:
        columns.append(
            ("Agreement (%)", [numbers.percent(one, "") for one in found.share.tolist()])
        )
    return columns


def filters(finding: Finding, result: VariableResult, shown: Listing) -> dict[str, str] | None:
    """Return the filters that show a finding's disagreements, or None if it has none."""
    is_about_a_rater = finding.topic in ("reversed_codes", "constant_rater")
    if not shown.rows or not (finding.kind in _ABOUT_AGREEMENT or is_about_a_rater):
        return None
    coder = finding.raters[0] if finding.raters else ""
    code = finding.category or ""
    uses_it_less = any(
        (test.rater, test.category) == (coder, code) and test.own < test.others
        for test in result.bias_tests
    )
    if code in shown.codes and uses_it_less:
        coder = ""  # the items of interest are those on which others gave the code
    if finding.topic == "cut_point":
        steps = list(result.categories or ())
        return {"from": str(steps.index(code)), "cut": code}
    return {"coder": coder * (coder in shown.coders), "code": code * (code in shown.codes)}
