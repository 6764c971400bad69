"""ELAN's tab-delimited export: a row per annotation and no header, or a column per tier."""

import re
from dataclasses import replace

from irrflow.readers.formats.table import Column, Table
from irrflow.readers.segments.times import clock
from irrflow.readers.segments.tracks import Export, media_name
from irrflow.readers.tools import event_tables
from irrflow.readers.tools.elan import NAME, timing_of
from irrflow.readers.tools.event_columns import EventColumns, source_columns, stated_or
from irrflow.settings.reading import ReadOptions

TOP_ROWS = 200
_TIER, _VALUE, _FILE = "Tier", "Annotation", "File"
_TIME = re.compile(r"(Begin Time|End Time|Duration) - (.*)")
_MEDIA = re.compile(r"#(.*) -- offset: (-?\d+), duration: ")
_SHAPES = {
    "hh:mm:ss.ms": r"\d+:\d\d:\d\d\.\d+",
    "ss.msec": r"\d{1,9}\.\d+",
    "msec": r"\d{1,12}",
    "frames": r"\d+:\d\d:\d\d:\d\d",
}


def is_header(row: list[str]) -> bool:
    return None not in (_time(row, "Begin Time"), _time(row, "End Time"))


def _time(header: list[str], kind: str) -> int | None:
    """Find a column of times in any notation but frames, which look like a clock's."""
    found = (_TIME.fullmatch(name) for name in header)
    readable = list(_SHAPES)[:3]
    return next(
        (p for p, one in enumerate(found) if one and one[1] == kind and one[2] in readable), None
    )


def with_header(table: Table) -> Table | None:
    """Return the table with names for its columns, if its rows are ELAN's annotations.

    Lines that begin with # name the media, or the file of the rows below them. After the value
    may come its description in the vocabulary, in some rows only, and the file's name.
    """
    if not len(table):
        return None
    is_remark = table.columns[0].test(lambda text: text.startswith("#")) & (
        table.cells_filled() == 1
    )
    named = _named(table.without(is_remark, "above the table"))
    if named is None:
        return None
    after = named.header.index(_VALUE) + 1
    stated = zip(*map(_files, [table.columns[0], *table.columns[after:]]), strict=True)
    files, current = [], ""
    for remark, names in zip(is_remark.tolist(), stated, strict=True):
        current = next(filter(None, names[:1] if remark else names[1:]), current)
        files += [] if remark else [current]
    named = replace(named, above=[[text] for text in table.columns[0].take(is_remark).cells()])
    return named.with_column(_FILE, Column.of(files)) if all(files) else named


def _files(column: Column) -> list[str]:
    """Return for each row the annotation file that its cell names, if it names one."""

    def name(text: str) -> str:
        return media_name(text.removeprefix("#")) if text.lower().endswith(".eaf") else ""

    return column.mapped(str.strip).mapped(name).cells()


def read(table: Table, options: ReadOptions) -> list[Export]:
    header = table.header
    file = max((p for p, name in enumerate(header) if name == _FILE), default=None)
    if file is not None and header[0] != _TIER:
        are_files = all(text.lower().endswith(".eaf") for text in table.columns[file].counts)
        file = file if are_files else None
    sources = source_columns(table, options, file)
    rater = stated_or(table, options.rater, None)
    tiers = [
        position
        for position, name in enumerate(header)
        if name and not _TIME.fullmatch(name) and name != "File Path"
        if position not in (file, rater, *sources)
    ]
    is_long = header[0] == _TIER and _VALUE in header
    code = stated_or(
        table, options.code or options.value, header.index(_VALUE) if is_long else None
    )
    media = {one[1]: one[2] for row in table.above if (one := _MEDIA.match(row[0]))}
    is_one_recording = file is None or len(table.columns[file].counts) < 2
    columns = EventColumns(
        tool=NAME,
        onset=stated_or(table, options.onset, _time(header, "Begin Time")) or 0,
        offset=stated_or(table, options.offset, _time(header, "End Time")),
        codes=tiers if code is None else [code],
        codes_are_tracks=code is None,
        sources=sources if options.item or not is_one_recording else [],
        rater=rater,
        track=0 if is_long else None,
        role="tier",
        timing=lambda _: timing_of(media if is_one_recording else {}),
    )
    return [event_tables.export_of(table, columns, options)]


def _shape(cell: str) -> str | None:
    return next((name for name, shape in _SHAPES.items() if re.fullmatch(shape, cell)), None)


def _named(table: Table) -> Table | None:
    """Name the columns: tier, participant, begin, end, duration and value.

    Each time comes in up to four notations, and participant and duration are optional.
    """
    row = table.row(0) if len(table) else []
    shapes = list(map(_shape, row))
    for first in (2, 1):
        run = shapes[first:]
        if len(run) < 3 or shapes[0] or run[0] in (None, "frames") or run[0] not in run[1:]:
            continue
        step = run.index(run[0], 1)
        if run[:step] != run[step : 2 * step] or not all(run[:step]):
            continue
        # Whole numbers without ELAN's column of participants may as well be seconds.
        if (first, run[0]) == (1, "msec"):
            return None
        value = first + 2 * step
        if run[2 * step : 3 * step] == run[:step] and _is_duration(table, first, step):
            if first == 2 and value + step >= len(row):
                continue
            value += step
        elif first == 2 and shapes[1] == run[0] and _is_duration(table, 1, step):
            continue
        if value >= len(row):
            continue
        header = [""] * len(row)
        header[0], header[value] = _TIER, _VALUE
        header[first], header[first + step] = (f"{e} Time - {run[0]}" for e in ("Begin", "End"))
        return replace(table, header=header, has_header=True)
    return None


def _is_duration(table: Table, first: int, step: int) -> bool:
    for index in range(min(len(table), TOP_ROWS)):
        cells = table.row(index)[first : first + 2 * step + 1 : step]
        if len(cells) < 3 or not all(_shape(cell) in list(_SHAPES)[:3] for cell in cells):
            return False
        begin, end, duration = ((clock(c) or 0) / 1e6 if ":" in c else float(c) for c in cells)
        if abs(end - begin - duration) > 0.0025:
            return False
    return True
