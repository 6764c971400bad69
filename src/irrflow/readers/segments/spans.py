"""One coder's spans in one text, as the tools that export JSON or standoff files give them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from irrflow.model.errors import Problem
from irrflow.readers.formats.archives import AGAIN
from irrflow.readers.formats.records import Record, Records, field_text
from irrflow.readers.formats.table import Origin
from irrflow.readers.segments.text import Counting, Selection, Text, likeliest, misplaced, position
from irrflow.readers.segments.tracks import CodedSource, Export, Track
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NOT_A_SPAN = "not a span of plain text"
LABEL = "label"


@dataclass(eq=False)
class MarkedText:
    """For each selection, its variable and its codes. ``number`` is the text's place in its file."""

    origin: Origin
    number: int
    source: str
    rater: str
    text: Text
    is_unsure: bool = False
    barred: frozenset[str] = frozenset()
    selections: list[Selection] = field(default_factory=list)
    labels: list[tuple[str, list[str]]] = field(default_factory=list)

    def add(self, ends: Sequence[object], quote: str, variable: str, codes: list[str]) -> None:
        start, end = map(position, ends)
        if start is None or end is None or not all(map(str.strip, codes)):
            cause = "A span lacks its start, its end or its label."
            raise self.origin.error(cause, AGAIN, (self.number,))
        self.selections.append(Selection(start, end, quote))
        self.labels.append((variable, codes))


def source_of(
    file: Records, fields: Record, number: int, usual: object, options: ReadOptions
) -> str:
    """Name a text by the fields that the user chose, or else by the tool's id."""
    if not options.item:
        return field_text(usual or number)
    values = [fields.get(name, fields.get(name.removeprefix("data."))) for name in options.item]
    if None in values:
        mend = f"Correct {option('item')}."
        raise file.origin.error("This entry lacks the item's field.", mend, (number,))
    return " / ".join(map(field_text, values))


def export_of(
    origin: Origin,
    tool: str,
    texts: Sequence[MarkedText],
    left_out: Counter[str],
    *,
    has_serial_ids: bool = False,
) -> Export:
    if left_out[NOT_A_SPAN] and not any(one.selections for one in texts):
        cause = f"This {tool} export holds no spans of plain text."
        raise origin.error(cause, f"To compare its other answers, remove {option('unit')}.")
    counting = likeliest([(one.text, one.selections) for one in texts], Counting())
    coded_sources, rows = [], count(1)
    for one in texts:
        tracks = {name: Track(name) for name in dict(one.labels)}
        spans = one.text.located(one.selections, counting)
        for selection, span, (name, codes) in zip(one.selections, spans, one.labels, strict=True):
            track, row = tracks[name], next(rows)
            if span is None:
                cause = f"A span {misplaced(selection, one.text)}."
                track.refuse(Problem(cause, AGAIN, origin.file, (one.number,)), row)
                continue
            for code in codes:
                track.add(code, *span, row)
        coded = CodedSource(origin, one.source, one.rater, text=one.text.plain, barred=one.barred)
        coded.is_unsure, coded.tracks = one.is_unsure, list(tracks.values())
        coded_sources.append(coded)
    return Export(origin, tool, "spans", coded_sources, left_out, has_serial_ids=has_serial_ids)
