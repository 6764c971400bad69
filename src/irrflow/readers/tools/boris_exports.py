"""BORIS's tabular and aggregated exports, in which a user's variables stand among its own."""

import re

from irrflow.readers.formats import numerals
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles.reshape import with_joined_rater
from irrflow.readers.segments.times import clock, microseconds
from irrflow.readers.segments.tracks import Export, Timing
from irrflow.readers.tools import event_tables
from irrflow.readers.tools.boris import ID, NAME, UNTIMED, timing_of
from irrflow.readers.tools.event_columns import (
    EventColumns,
    is_empty,
    rater_column,
    source_columns,
    stated_or,
)
from irrflow.readers.tools.shaping import bare, find
from irrflow.settings.reading import ReadOptions

_OF_PICTURES = ("From directories of images", "From pictures")


def is_header(row: list[str]) -> bool:
    names = set(map(bare, row))
    is_tabular = "time" in names and bool({"behaviortype", "status"} & names)
    is_aggregated = {"behaviortype", "starts", "stops"} <= names
    return {"subject", "behavior"} <= names and (is_tabular or is_aggregated)


def read(table: Table, options: ReadOptions) -> list[Export]:
    names = list(map(bare, table.header))

    def own(name: str) -> int | None:
        """An event's fields follow the independent variables, which may have the same names."""
        return max((p for p, one in enumerate(names) if one == bare(name)), default=None)

    is_aggregated = None not in map(own, ("Start (s)", "Stop (s)"))
    onset = stated_or(table, options.onset, own("Start (s)" if is_aggregated else "Time")) or 0
    table = with_joined_rater(_with_block(table), options)
    if (kind := find(table, "Observation type")) is not None:
        pictures = table.columns[kind].test(lambda text: text.strip() in _OF_PICTURES)
        table = table.without(pictures & table.columns[onset].test(is_empty), UNTIMED)
    status, code = (
        own("Behavior type"),
        stated_or(table, options.code or options.value, own("Behavior")),
    )
    columns = EventColumns(
        tool=NAME,
        onset=onset,
        offset=stated_or(table, options.offset, own("Stop (s)") if is_aggregated else None),
        status=own("Status") if status is None else status,
        codes=[code or 0],
        sources=source_columns(table, options, find(table, ID)),
        rater=rater_column(table, options),
        track=stated_or(table, options.variable_column, own("Subject")),
        role="variable" if options.variable_column else "subject",
        modifiers=[p for p, name in enumerate(names) if re.fullmatch(r"modifiers?\d*", name)],
        timing=lambda row: _timing(table, row),
    )
    return [event_tables.export_of(table, columns, options)]


def _with_block(table: Table) -> Table:
    """Old tabular exports state the observation and its independent variables above the header."""
    for name, value, *_ in table.above:
        if name and name not in table:
            table = table.with_column(name, Column.constant(value, len(table)))
    return table


def _timing(table: Table, row: list[str]) -> Timing:
    def of_first_player(*names: str) -> list[str]:
        """Players are set apart by "|", and the files that one plays in turn by ";"."""
        position = find(table, *names)
        cell = "" if position is None else row[position].split("|")[0]
        return [part for part in map(str.strip, cell.split(";")) if not is_empty(part)]

    def time(text: str) -> int:
        return (
            clock(text)
            or microseconds(numerals.parse([text], "comma" if "," in text else "point")[0][0] or 0)
            or 0
        )

    files = of_first_player("Source")
    if not files or not files[0].startswith("player #"):
        files = of_first_player("Media file path", "Media file", "Media file name")
    length = sum(map(time, of_first_player("Media duration (s)", "Total length")))
    offset = sum(map(time, of_first_player("Time offset (s)")))
    return timing_of([re.sub(r"^player #\d+: ?", "", name) for name in files], length, offset)
