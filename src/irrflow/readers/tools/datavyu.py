"""Datavyu's .opf files and its exports of cells.

A cell ends at its offset as written; the millisecond between adjacent cells is not filled.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, permutations
from operator import itemgetter
from typing import NamedTuple

from irrflow.model.errors import Problem, quoted
from irrflow.model.segments import UNLABELLED, Window
from irrflow.readers.formats import limits
from irrflow.readers.formats.archives import AGAIN, Archive
from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.table import Origin, Table
from irrflow.readers.formats.text import decoded
from irrflow.readers.segments.times import clock, read_times, seconds
from irrflow.readers.segments.tracks import CodedSource, Export, Timing, Track, media_name
from irrflow.readers.tools import event_tables
from irrflow.readers.tools.event_columns import EventColumns, rater_column, source_columns
from irrflow.settings.reading import ReadOptions

NAME = "Datavyu"
_CELL = re.compile(r"(\d+:\d\d:\d\d:\d{3}),(\d+:\d\d:\d\d:\d{3}),(.*)")
_COLUMN = re.compile(r"([^()]{1,500}) \((?:MATRIX|NOMINAL|TEXT)\b")
_ARGUMENT = re.compile(r"(?:\)-|,)([^|,]{1,500})\|[A-Z]")
_VALUE = re.compile(r"((?:\\.?|[^\\,])*+),")
_ESCAPED = re.compile(r"(?s)\\(.)")
_FEED = re.compile(r"^[ -]*feed: (.*)", re.MULTILINE)
_OF_A_CELL = ("ordinal", "onset", "offset")


class Cell(NamedTuple):
    onset: int
    offset: int
    values: list[str]


@dataclass(eq=False)
class Column:
    """``windows`` are the stretches in which a reliability column was coded.

    ``given`` are the arguments that came with its cells, such as the trial's number.
    ``awaits_values`` says that its cells were copied to be filled in, and mean nothing without.
    """

    name: str
    arguments: list[str]
    cells: list[Cell]
    windows: list[Window] | None = None
    given: frozenset[str] = frozenset()
    awaits_values: bool = False

    def filled(self, cell: Cell) -> dict[str, str]:
        """An empty argument is saved as nothing, or as its name in angle brackets."""
        pairs = zip(self.arguments, cell.values, strict=False)
        return {name: value for name, value in pairs if value and value != f"<{name}>"}


def read(origin: Origin, data: bytes, options: ReadOptions) -> list[Export]:
    archive = Archive(origin, data)
    if not (db := archive.read("db")):
        raise origin.error("This is not a Datavyu spreadsheet: it has no entry 'db'.", AGAIN)
    feeds = _FEED.findall((archive.read("project") or b"").decode(errors="replace"))
    media = min((media_name(feed.strip(" \r'\"")) for feed in feeds), default="")
    return [
        _export(origin, _columns(origin, decoded(origin, db, options.encoding)), media, options)
    ]


def is_header(row: list[str]) -> bool:
    return bool(_exported(row)) or set(_OF_A_CELL) <= set(map(fold, row))


def _exported(names: list[str]) -> list[int]:
    """Return where each column begins in Datavyu's own export, which sets them side by side."""
    header = [name.lower() for name in names]
    return [
        position
        for position, name in enumerate(header)
        if name.endswith(".ordinal")
        and header[position : position + 3]
        == [name.removesuffix("ordinal") + n for n in _OF_A_CELL]
    ]


def read_table(table: Table, options: ReadOptions) -> list[Export]:
    if not (starts := _exported(table.header)):
        return [event_tables.export_of(table, _scripted(table, options), options)]
    if starts[0]:
        cause = "This is Datavyu's export frame by frame, which loses the shortest cells."
        raise table.origin.error(cause, "Give the .opf file, or the export with a row per cell.")
    columns = []
    for start, end in zip(starts, [*starts[1:], len(table.header)], strict=True):
        name, own = (
            table.header[start][: -len("ordinal")],
            table.take(table.columns[start].filled),
        )
        places = [p for p in range(start + 3, end) if table.header[p].startswith(name)]
        needed = own.columns[start].filled
        times = read_times(own, [start + 1, start + 2], needed, options, "milliseconds")
        values = zip(*(own.columns[p].cells() for p in (start, *places)), strict=True)
        cells = [
            Cell(a or 0, b or 0, list(row[1:])) for a, b, row in zip(*times, values, strict=True)
        ]
        arguments = [table.header[p].removeprefix(name) for p in places]
        columns.append(Column(name[:-1], arguments or [""], cells))
    return [_export(table.origin, columns, "", options)]


def _scripted(table: Table, options: ReadOptions) -> EventColumns:
    """Export scripts write a row per cell: file, column, ordinal, onset, offset and the codes."""
    fixed = {
        name: table.matches(name)[0] for name in ("file", "column", *_OF_A_CELL) if name in table
    }
    sources, rater = source_columns(table, options, fixed.get("file")), rater_column(table, options)
    others = [
        p
        for p, name in enumerate(table.header)
        if name and p not in (*fixed.values(), *sources, rater)
    ]
    return EventColumns(
        tool=NAME,
        onset=fixed["onset"],
        offset=fixed["offset"],
        codes=table.positions([options.code]) if options.code else others,
        codes_are_tracks=not options.code,
        sources=sources,
        rater=rater,
        track=fixed.get("column"),
        role="tier",
        time_unit="milliseconds",
    )


def _export(origin: Origin, columns: list[Column], media: str, options: ReadOptions) -> Export:
    if not columns:
        raise origin.error("The spreadsheet has no columns.", "Give the file that was coded.")
    last = max((max(cell[:2]) for column in columns for cell in column.cells), default=0)
    coded = CodedSource(origin, timing=Timing(media, end=last))
    left_out: Counter[str] = Counter()
    blocks = [] if options.blocks else [one for one in columns if _limits_others(one, columns)]
    left_out["marks what was observed"] = sum(len(one.cells) for one in blocks)
    columns = [one for one in columns if one not in blocks]
    if options.raters_in_tiers or options.header_pattern:
        for primary, copy in permutations(columns, 2):
            _follow_copied_cells(primary, copy, options)
    first_row = 1
    for column in columns:
        coded.tracks += _tracks(origin, column, first_row, left_out)
        first_row += len(column.cells)
    return Export(origin, NAME, "events", [coded], left_out)


def _limits_others(blocks: Column, columns: list[Column]) -> bool:
    """Datavyu's script for reliability in blocks numbers them in a column ``<name>_blocks``."""
    stem, values = blocks.name.removesuffix("_blocks"), [v for c in blocks.cells for v in c.values]
    if stem == blocks.name or not values or not all(map(str.isdecimal, values)):
        return False
    limited = [one for one in columns if one.name == stem]
    for column in limited:
        column.windows = [cell[:2] for cell in blocks.cells]
    return bool(limited)


def _follow_copied_cells(primary: Column, copy: Column, options: ReadOptions) -> None:
    """Datavyu's reliability script copies every nth cell, with its onset and perhaps its offset."""
    cells, copied = sorted(primary.cells), sorted(copy.cells)
    onsets = [cell.onset for cell in cells]
    if not copied or copy.windows or not set(copy.arguments) <= set(primary.arguments):
        return
    if any(cell.onset not in onsets for cell in copied[:2]):
        return
    first = onsets.index(copied[0].onset)
    second = onsets.index(copied[1].onset) if copied[1:] else 2 * first + 1
    originals = cells[first :: max(second - first, 1)]
    if second <= 2 * first or [cell.onset for cell in originals] != [cell.onset for cell in copied]:
        return
    pairs = list(zip(copied, originals, strict=True))
    copy.cells = [own._replace(offset=own.offset or other.offset) for own, other in pairs]
    copy.awaits_values = any(map(primary.filled, cells))
    numbers = frozenset(
        name
        for name in copy.arguments
        if len(copy.arguments) > 1
        and _numbers_the_cells(primary, name)
        and all(copy.filled(a).get(name) == primary.filled(b)[name] for a, b in pairs)
    )
    if not options.variables:
        copy.given = numbers
    if second - first > 1:
        done = [pair for pair in pairs if copy.filled(pair[0]).keys() - numbers] or pairs
        copy.windows = [(a.onset, max(a.onset, a.offset, b.offset)) for a, b in done]


def _numbers_the_cells(column: Column, argument: str) -> bool:
    values = [column.filled(cell).get(argument, "") for cell in sorted(column.cells)]
    if len(values) < 3 or not all(value.isdecimal() and len(value) < 10 for value in values):
        return False
    return all(int(b) == int(a) + 1 for a, b in pairwise(values))


def _tracks(origin: Origin, column: Column, first_row: int, left_out: Counter[str]) -> list[Track]:
    """In a column without any value, the cells themselves are what was coded."""
    has_values = column.awaits_values or not column.cells or any(map(column.filled, column.cells))
    several = len(column.arguments) > 1
    tracks = {
        part: Track(column.name, "tier", part, several, windows=column.windows)
        for part in column.arguments[: None if has_values else 1]
        if part not in column.given
    }
    # Datavyu leaves the offset at zero until it is set, which a column of points never does.
    are_points = all(offset in (0, onset) for onset, offset, _ in column.cells)
    is_untimed = len(column.cells) > 1 and not any(any(cell[:2]) for cell in column.cells)
    for row, cell in enumerate(column.cells, first_row):
        filled = column.filled(cell) if has_values else {column.arguments[0]: UNLABELLED}
        filled = {part: value for part, value in filled.items() if part in tracks}
        left_out["a cell without a value"] += not filled
        for part, value in filled.items():
            if is_untimed:
                cause, mend = "Its cells have no times.", "Set their onsets and offsets in Datavyu."
            elif cell.offset < cell.onset and not are_points:
                cause = f"The cell with the onset {seconds(cell.onset)} ends before it starts."
                mend = "Set its offset in Datavyu."
            else:
                tracks[part].add(value, cell.onset, max(cell[:2]), row)
                continue
            tracks[part].refuse(Problem(cause, mend, origin.file, column=column.name), row)
    return list(tracks.values())


def _columns(origin: Origin, text: str) -> list[Column]:
    columns: list[Column] = []
    for number, line in enumerate(_lines(text), 1):
        if (cell := _CELL.fullmatch(line)) and columns:
            name, arguments, cells = columns[-1].name, columns[-1].arguments, columns[-1].cells
            onset, offset, values = clock(cell[1]), clock(cell[2]), _values(cell[3], arguments)
            if onset is None or offset is None or values is None:
                cause = f"Cell {len(cells) + 1} of column {quoted(name)} is damaged or cut off."
                raise origin.error(cause, AGAIN)
            cells.append(Cell(onset, offset, values))
        elif column := _COLUMN.match(line):
            arguments = _ARGUMENT.findall(line, max(line.rfind(")-"), 0))
            columns.append(Column(column[1], arguments or [""], []))
            if len(columns) > limits.VARIABLES:
                raise limits.exceeded(origin.file, f"{limits.VARIABLES:,} columns")
        elif line.strip() and not line.startswith("#"):
            cause = f"Line {number} of the spreadsheet is neither a column nor a cell."
            raise origin.error(cause, AGAIN)
    return columns


def _lines(text: str) -> list[str]:
    """A line break within a value is written with a backslash before it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return _ESCAPED.sub(lambda pair: " " if pair[1] == "\n" else pair[0], text).split("\n")


def _values(text: str, arguments: list[str]) -> list[str] | None:
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    elif arguments != [""]:
        return None
    values = [text] if len(arguments) == 1 else _VALUE.findall(text + " ,")
    if len(values) > len(arguments):
        return None
    return [_ESCAPED.sub(itemgetter(1), value).strip() for value in values]
