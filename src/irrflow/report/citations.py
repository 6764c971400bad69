"""Citations, and mentions of tables.

Their numbers depend on the finished text, so a sentence holds a marker until then.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from markupsafe import Markup, escape

from irrflow.report.document import Block, Figure, Paragraph, PrintedTable
from irrflow.report.references import Work, ama_entry, apa_entry, works
from irrflow.report.style import APA, Style
from irrflow.report.text import Text

# Unicode reserves these two for a program's own use, so no label holds them.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARKER = re.compile(rf"( ?){_OPEN}(\w+):([\w ]+){_CLOSE}([.,]?)")
B = TypeVar("B", bound=Block)


def _marker(kind: str, *keys: str) -> str:
    return f"{_OPEN}{kind}:{' '.join(keys)}{_CLOSE}"


def mention(table: str) -> str:
    """Stand for a table's label, such as Table 2."""
    return _marker("table", table)


class Citations:
    """The forms of a citation. Prose templates have this as ``cite``."""

    def __call__(self, *keys: str) -> str:
        """(Cohen, 1960)"""
        return _marker("aside", *keys)

    def bare(self, *keys: str) -> str:
        """Cohen, 1960"""
        return _marker("bare", *keys)

    def narrative(self, key: str) -> str:
        """Cohen (1960)"""
        return _marker("narrative", key)

    def each(self, keys: Iterable[str]) -> list[str]:
        """Cohen (1960), Fleiss (1971)"""
        return list(map(self.narrative, sorted(set(keys))))

    def year(self, key: str) -> str:
        """1960"""
        return _marker("year", key)


cite = Citations()


class Bibliography:
    """Fills in the markers of texts in reading order, and so lists exactly the works cited."""

    def __init__(self, style: Style = APA, tables: Iterable[PrintedTable] = ()) -> None:
        self.style, self.tables = style, {table.name: table.label for table in tables}
        self._numbers: dict[str, int] = {}

    def resolve(self, text: Text) -> Text:
        return Markup(_MARKER.sub(self._filled, str(escape(text)))) if _OPEN in text else text

    def finished(self, block: B) -> B:
        if isinstance(block, Paragraph):
            return replace(block, text=self.resolve(block.text))
        if isinstance(block, PrintedTable | Figure):
            return replace(block, note=self.resolve(block.note))
        return block

    @property
    def cited(self) -> list[Work]:
        found = [works()[key] for key in self._numbers]
        return found if self.style.is_ama else sorted(found, key=lambda one: one.alphabetical)

    def entries(self) -> list[Markup]:
        if self.style.is_ama:
            return [f"{n}. " + ama_entry(work) for n, work in enumerate(self.cited, 1)]
        return list(map(apa_entry, self.cited))

    def _filled(self, marker: re.Match[str]) -> str:
        space, kind, keys, stop = marker.groups()
        if kind == "table":
            return f"{space}{self.tables.get(keys, 'the table')}{stop}"
        cited = sorted((works()[key] for key in set(keys.split())), key=lambda w: w.alphabetical)
        numbers = [self._numbers.setdefault(work.key, len(self._numbers) + 1) for work in cited]
        first = cited[0]
        if self.style.is_ama:
            names = " and ".join(work.in_text("and", "et al") for work in cited)
            lead = {"aside": "", "year": f"{space}{first.year}"}.get(kind, space + names)
            return f"{lead}{stop}<sup>{_ranges(numbers)}</sup>"
        both = "; ".join(f"{work.in_text('&amp;', 'et al.')}, {work.year}" for work in cited)
        forms = {
            "aside": f"({both})",
            "bare": both,
            "narrative": f"{first.in_text('and', 'et al.')} ({first.year})",
            "year": str(first.year),
        }
        return f"{space}{forms[kind]}{stop}"


def _ranges(numbers: list[int]) -> str:
    """Write 1, 2, 3 and 5 as 1-3,5."""
    parts = []
    for _, pairs in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts)
