"""What the lab's HTML report shows: the answer first, then each variable in detail."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from irrflow.model import numbers
from irrflow.model.items import ItemView
from irrflow.model.results import VariableResult
from irrflow.report import cycle, figures, selection, sentences, units
from irrflow.report.document import Figure, Table
from irrflow.report.english import numeral, some
from irrflow.report.figures import Axis, Canvas
from irrflow.report.filenames import slugs
from irrflow.report.manuscript import shortened
from irrflow.report.tables import categories, coefficients, exports, raters, record, summary
from irrflow.report.text import Text, rich
from irrflow.report.voice import Voice

# Shared by all variables, so that the page stays light; the CSV file has every disagreement.
DISAGREEMENTS_SHOWN = 4000
MOST_RATER_COLUMNS = 6
MOST_RATINGS_LISTED = 40
_TABLES = (
    summary.groups,
    categories.categories,
    raters.code_bias,
    raters.scores,
    raters.pairs,
    units.matched_events,
    units.totals,
    coefficients.iccs,
    coefficients.others,
)


@dataclass(frozen=True)
class Listing:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    total: int


@dataclass(frozen=True)
class Panel:
    result: VariableResult
    slug: str
    label: str
    statistics: Text
    figures: list[Figure]
    tables: list[Table]
    disagreements: Listing


def panels(voice: Voice, views: Sequence[ItemView], canvas: Canvas) -> list[Panel]:
    found = []
    for result, view, slug in zip(
        voice.variables, views, slugs(one.name for one in voice.variables), strict=True
    ):
        drawn = (
            figures.heat_map(canvas, result, slug),
            figures.categories(canvas, result, slug),
            figures.bland_altman(canvas, result, view, slug),
            figures.raters(canvas, result, slug),
            *figures.trends(canvas, result, slug),
            *figures.timelines(canvas, view, slug),
        )
        tables = (make(voice.only([result])) for make in _TABLES)
        headline = result.headline
        defined = headline and headline.estimate is not None
        text = (
            sentences.statistics(headline, result.standard)
            if headline and defined
            else f"Undefined: {headline and headline.undefined}"
        )
        listing = _listing(voice, result, view, min(1000, DISAGREEMENTS_SHOWN // len(views)))
        found.append(
            Panel(
                result,
                slug,
                voice.label(result),
                text,
                list(filter(None, drawn)),
                [shortened(table) for table in tables if table.n_rows],
                listing,
            )
        )
    return found


def _listing(voice: Voice, result: VariableResult, view: ItemView, most: int) -> Listing:
    found = view.disagreements.first(most)
    team = [voice.team[rater.name] for rater in result.raters]
    columns: list[tuple[str, Iterable[str]]] = [("Item", found.items)]
    if len(team) <= MOST_RATER_COLUMNS:
        cells = np.full((len(team), len(found.items)), "", dtype=object)
        item = np.repeat(np.arange(len(found.items)), found.size)
        cells[found.rater, item] = [found.labels[code] for code in found.code.tolist()]
        columns += zip(team, cells.tolist(), strict=True)
    else:
        said = exports.who_said_what(voice, result, found, MOST_RATINGS_LISTED)
        columns.append(("Ratings", said))
    if found.gap is not None:
        title = f"{result.unit.name.capitalize()}s" if result.unit else "Gap"
        columns.append((title, [f"{gap:.8g}" for gap in found.gap.tolist()]))
    header, values = zip(*columns, strict=True)
    return Listing(header, list(zip(*values, strict=True)), len(view.disagreements.items))


def answer(voice: Voice) -> tuple[str, str, Text]:
    """Answer "can we go on coding?" with a tone, a headline and the reason."""
    results = voice.variables
    failing: list[Text] = [voice.label(one) for one in results if one.verdict == "missed"]
    undefined: list[Text] = [voice.label(one) for one in results if one.verdict == "undefined"]
    if failing:
        return (
            "missed",
            "Not yet: retrain before you code on",
            rich("Reliability is below the standard for {}.", some(failing, 4, "variables")),
        )
    if undefined:
        return (
            "undefined",
            "Too early to say",
            rich("Reliability cannot be estimated for {}.", some(undefined, 4, "variables")),
        )
    met = "Every variable meets its standard" if voice.several else "Reliability meets the standard"
    if voice.findings("small_sample"):
        return (
            "met_uncertain",
            "Promising, but double-code more first",
            f"{met}, but on too few {voice.items}.",
        )
    if voice.findings("drift"):
        return (
            "missed",
            "Not yet: a coder has drifted",
            f"{met} overall, but agreement fell along the way.",
        )
    count = sum(action.finding.strength != "too_few" for action in selection.actions(voice.study))
    if count:
        return (
            "met_uncertain",
            f"Yes, with {numeral(count)} thing{'s' * (count > 1)} to fix",
            f"{met}.",
        )
    return (
        "met",
        "Yes, you can go on coding",
        f"{met}, and no weak category or rater bias was detected.",
    )


def page(voice: Voice, found: Sequence[Panel]) -> dict[str, Any]:
    """Return the values of the template."""
    limits = [
        limit
        for one in voice.variables
        if (headline := one.headline)
        for limit in (*(headline.ci or ()), headline.estimate or 0)
    ]
    sample = voice.study.sample
    return {
        "voice": voice,
        "answer": answer(voice),
        "panels": found,
        "by_name": {panel.result.name: panel for panel in found},
        "axis": Axis.around([0, 1, *(max(limit, -1) for limit in limits)], 4, 96),
        "actions": selection.actions(voice.study),
        "findings_of": selection.actionable,
        "verdicts": selection.VERDICTS,
        "sample_status": selection.sample_status(sample, voice.item, voice.items) if sample else "",
        "record": [
            table
            for make in (cycle.roster, record.inputs, record.cleaning, record.software)
            if (table := make(voice)).n_rows
        ],
        "mark": numbers.mark,
        "counted": numbers.counted,
    }
