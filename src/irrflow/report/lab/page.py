"""The values of templates/lab/page.html."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from irrflow.model.estimate import Finding
from irrflow.model.results import VariableResult
from irrflow.model.validation import WORST_FIRST
from irrflow.notation import numbers
from irrflow.report import selection
from irrflow.report.catalogue import Catalogue, shortened
from irrflow.report.citations import Bibliography
from irrflow.report.context import ReportContext
from irrflow.report.document import Document, Figure, PrintedTable
from irrflow.report.figures import Axis
from irrflow.report.lab.answer import Answer, answer
from irrflow.report.lab.listing import Listing, filters, listing, row_limits
from irrflow.report.style import APA
from irrflow.report.text import Text
from irrflow.report.topics import TOPICS

_WORST_FIRST = (*WORST_FIRST, None)
_DOWNLOADS = {"references.ris": "Zotero or EndNote (RIS)", "references.bib": "BibTeX"}


@dataclass(frozen=True)
class VariableSection:
    """``details`` are the names of the tables that a printed page does without."""

    result: VariableResult
    slug: str
    label: str
    statistics: Text
    figures: list[Figure]
    tables: list[PrintedTable]
    details: set[str]
    disagreements: Listing

    def filters(self, finding: Finding) -> dict[str, str] | None:
        return filters(finding, self.result, self.disagreements)


def _bibliography(document: Document) -> Bibliography:
    """Notes on this page cite by author and year, as it has no numbered list of its own."""
    return Bibliography(APA, document.tables)


def _statistics(context: ReportContext, result: VariableResult) -> Text:
    headline = result.shown.headline
    if headline and headline.estimate is not None:
        return context.style.statistics(headline, result.standard)
    return f"Undefined: {headline.undefined}" if headline else ""


def panels(catalogue: Catalogue, document: Document) -> list[VariableSection]:
    """Those that fail come first, and then those with something to fix."""
    context, cited = catalogue.inside, _bibliography(document)
    own: defaultdict[str | None, list[PrintedTable]] = defaultdict(list)
    for whole in catalogue.tables:
        table = cited.finished(whole)
        for section in table.sections:
            own[section.variable].append(replace(table, sections=[replace(section, title=None)]))
    limits, details = row_limits(catalogue.views), catalogue.details
    found = [
        VariableSection(
            result,
            catalogue.slugs[index],
            context.label(result),
            _statistics(context, result),
            [cited.finished(figure) for figure in catalogue.lab_figures(index)],
            [shortened(context, table) for table in own[result.name]],
            details,
            listing(context, result.shown, catalogue.views[index], limits[index]),
        )
        for index, result in enumerate(context.variables)
    ]
    return sorted(found, key=lambda panel: _rank(panel.result))


def _rank(result: VariableResult) -> tuple[int, bool, int]:
    place = _WORST_FIRST.index(result.verdict)
    is_sound = not any(finding.strength == "clear" for finding in result.findings)
    return min(place, _WORST_FIRST.index("met_uncertain")), is_sound, place


def page(
    catalogue: Catalogue,
    found: Sequence[VariableSection],
    document: Document,
    fragments: dict[str, str],
) -> dict[str, Any]:
    """A study's copies of the templates use these names, so they stay."""
    context, cited = catalogue.inside, _bibliography(document)
    sample = context.study.sample
    blocks = [
        replace(block, paragraphs=list(map(cited.resolve, block.paragraphs)))
        for topic in TOPICS
        if topic.lab and (block := topic.lab(context))
    ]
    tables = {one.name: shortened(context, cited.finished(one)) for one in catalogue.tables}
    elsewhere = {
        "grras",
        *(one.name for one in document.tables),
        *(n for one in blocks for n in one.tables),
    }
    compared = {result.name for result in context.compared}
    # A study of models asks first whether they may stand in, and their topic comes last.
    has_models = bool(context.models)
    lead = blocks[-1 if has_models else 0] if blocks and (has_models or not compared) else None
    limits = [
        max(limit, -1)
        for one in context.compared
        if (headline := one.headline)
        for limit in (*(headline.ci or ()), headline.estimate or 0)
    ]
    status = (
        selection.sample_status(sample, context.item, context.items) if sample and compared else ""
    )
    return {
        "voice": context,
        "answer": Answer(lead.tone, lead.title, "") if lead else answer(context),
        "lead": lead,
        "among_coders": answer(context) if lead and compared else None,
        "blocks": [block for block in blocks if block is not lead],
        "tables": tables,
        "sections": found,
        "panels": [panel for panel in found if panel.result.name in compared],
        "by_name": {panel.result.name: panel for panel in found},
        "axis": Axis.around([0, 1, *limits], 4, 96),
        "actions": selection.actions(context.study, without="model"),
        "findings_of": selection.actionable,
        "verdicts": selection.VERDICTS,
        "sample_status": status,
        "record": [
            table
            for name, table in tables.items()
            if table.sections[0].variable is None and name not in elsewhere
        ],
        "aliases": catalogue.outside.team,
        "downloads": [
            (name, label, f"data:text/plain;charset=utf-8,{quote(fragments[name])}")
            for name, label in _DOWNLOADS.items()
            if fragments[name]
        ],
        "mark": context.style.mark,
        "counted": numbers.counted,
    }
