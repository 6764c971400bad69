"""Assembling the Document: the text, its tables, the appendices and exactly the references cited."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from irrflow.report import intervals
from irrflow.report.catalogue import Catalogue, shortened
from irrflow.report.caveats import Caveats
from irrflow.report.citations import Bibliography
from irrflow.report.context import ReportContext
from irrflow.report.cycle import CycleText
from irrflow.report.document import Block, Document, Figure, Heading, Paragraph, PrintedTable
from irrflow.report.english import letters
from irrflow.report.method import Method
from irrflow.report.topics import TOPICS
from irrflow.settings.report import APPENDICES

_ELEMENT = re.compile(r"<(p|h1|h2)>(.*?)</\1>", re.DOTALL)

Content = Paragraph | PrintedTable | Figure


def build(catalogue: Catalogue) -> Document:
    context, style = catalogue.outside, catalogue.outside.style
    tables = [
        replace(table, label=f"Table {number}", style=style)
        for number, table in enumerate(catalogue.printed("main"), 1)
    ]
    contents: dict[str, Sequence[Content]] = {
        key: found
        for key in APPENDICES
        if key in context.settings.appendices and (found := _contents(catalogue, key))
    }
    labels = {key: _label(context, index, len(contents)) for index, key in enumerate(contents)}
    appendices = (_supplement if style.is_ama else _appendices)(context, contents, labels)
    method = Method(context, labels, TOPICS)
    prose = catalogue.templates.get_template("prose/method.html").render(
        method=method,
        caveats=Caveats(context),
        cycle=CycleText(context),
        study=context.settings,
        cite=context.cite,
        style=style,
        say=context.say,
    )
    cited = Bibliography(style, tables)
    # In reading order, which numbers AMA's references.
    text = [cited.finished(block) for block in _blocks(context, prose, method.heading())]
    tables = [cited.finished(table) for table in tables]
    main_references = _references(cited)
    appended = [cited.finished(block) for block in appendices]
    references = _references(cited)
    brief = Paragraph(cited.resolve(method.brief()))
    return Document(
        method.heading(),
        text,
        tables,
        references,
        appended,
        context.settings.paper,
        brief,
        cited.cited,
        main_references,
    )


def _references(cited: Bibliography) -> list[Paragraph]:
    return [Paragraph(entry, is_reference=True) for entry in cited.entries()]


def _blocks(context: ReportContext, prose: str, topic: Markup) -> list[Heading | Paragraph]:
    """A template with no headings gets the usual two."""
    found = ((tag, Markup(" ".join(text.split()))) for tag, text in _ELEMENT.findall(prose))
    blocks = [
        Paragraph(text) if tag == "p" else Heading(text, int(tag[1])) for tag, text in found if text
    ]
    if any(isinstance(block, Heading) for block in blocks):
        return blocks
    return [
        Heading(context.say("heading.method")),
        Heading(topic, 2),
        *blocks,
    ]


def _contents(catalogue: Catalogue, key: str) -> Sequence[Content]:
    context = catalogue.outside
    tables = [shortened(context, table) for table in catalogue.printed(key)]
    recipe = [Paragraph(intervals.recipe(context))] if key == "intervals" and tables else []
    return [*recipe, *tables, *catalogue.printed_figures(key)]


def _label(context: ReportContext, index: int, count: int) -> str:
    if context.style.is_ama:
        return "Supplement"
    return "Appendix" if count == 1 else f"Appendix {letters(index)}"


def _appendices(
    context: ReportContext, contents: dict[str, Sequence[Content]], labels: dict[str, str]
) -> Iterator[Block]:
    for index, (key, blocks) in enumerate(contents.items()):
        yield Heading(labels[key], new_page=True)
        first = blocks[0]
        if len(blocks) == 1 and not isinstance(first, Paragraph):
            # APA lets the appendix's label and title serve a lone table or figure.
            yield from (Heading(first.title), first)
        else:
            yield Heading(context.say(f"appendix.{key}"))
            yield from _numbered(
                context, blocks, Counter(), "{kind} " + letters(index) + "{number}"
            )


def _supplement(
    context: ReportContext, contents: dict[str, Sequence[Content]], labels: dict[str, str]
) -> Iterator[Block]:
    """AMA has one supplement, whose tables and figures are numbered through."""
    counts: Counter[str] = Counter()
    for index, (key, blocks) in enumerate(contents.items()):
        if index == 0:
            yield Heading(labels[key], new_page=True)
        if isinstance(blocks[0], Paragraph):
            yield Heading("eMethods. " + context.say(f"appendix.{key}"), level=2)
        yield from _numbered(context, blocks, counts, "e{kind} {number}")


def _numbered(
    context: ReportContext, blocks: Sequence[Content], counts: Counter[str], label: str
) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
            continue
        kind = "Figure" if isinstance(block, Figure) else "Table"
        counts[kind] += 1
        yield replace(
            block, label=label.format(kind=kind, number=counts[kind]), style=context.style
        )
