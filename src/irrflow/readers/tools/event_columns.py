"""Which column of a table of events or spans holds what, where no tool fixes their names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Literal

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import MISSING, fold
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import events, vocabulary
from irrflow.readers.segments.tracks import Timing
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

NONE = "none"
MOST_OFFERED = 6
START, STOP, POINT, BOUT = "start", "stop", "point", "state"
_STATUSES = {
    **dict.fromkeys(("start", "state start"), START),
    **dict.fromkeys(("stop", "state stop"), STOP),
    **dict.fromkeys(("point", "point event", "state point"), POINT),
    "state": BOUT,
}
# The names that people give to these columns, likeliest first.
_ONSET = ("onset", "start", "begin", "onset time", "start time", "begin time", "start offset")
_MOMENT = ("time", "timestamp")
_OFFSET = ("end offset", "offset", "stop", "end", "offset time", "stop time", "end time")
_DURATION = ("duration", "dur")
_CODE = ("behavior", "behaviour", "code", "annotation", "label", "event", "state", "category")
_STATUS = ("status", "event type", "behavior type")
_RECORDING = ("observation id", "observation", "recording", "video", "session", "file", "file name")
_DOCUMENT = ("document", "document id", "doc", "doc id", "file", "file name")
_UNIT = re.compile(r"(?: ?\(.*\)| - .*| (?:in )?(?:s|secs?|seconds|ms|msecs?|milliseconds))$")


@dataclass(frozen=True, kw_only=True)
class EventColumns:
    """Positions. With ``codes_are_tracks``, each tier or argument has a column of its own.

    ``timing`` reads from a recording's first row what the tool says of it.
    """

    tool: str | None = None
    onset: int
    offset: int | None = None
    duration: int | None = None
    status: int | None = None
    codes: list[int]
    codes_are_tracks: bool = False
    sources: list[int]
    rater: int | None
    track: int | None = None
    role: Literal["variable", "tier", "subject"] = "variable"
    modifiers: list[int] = field(default_factory=list)
    time_unit: str | None = None
    timing: Callable[[list[str]], Timing] = lambda _: Timing()

    @property
    def understood(self) -> frozenset[int]:
        single = (self.onset, self.offset, self.duration, self.status, self.rater, self.track)
        positions = (*single, *self.codes, *self.sources, *self.modifiers)
        return frozenset(position for position in positions if position is not None)


def status_of(text: str) -> str | None:
    return _STATUSES.get(fold(text))


def is_empty(code: str) -> bool:
    return not code or fold(code) in MISSING


def _key(header: str) -> str:
    """``Start (s)``, ``start_ms`` and ``Start`` have one key."""
    return _UNIT.sub("", fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header[:200])))


def _find(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = list(map(_key, header))
    return next((keys.index(name) for name in names if name in keys), None)


def is_header(row: list[str], options: ReadOptions) -> bool:
    if options.onset:
        return fold(options.onset) in map(fold, row)
    if _find(row, (*_ONSET, *_MOMENT)) is None:
        return False
    named = {fold(name) for name in (options.offset, options.code) if name}
    return _find(row, (*_OFFSET, *_DURATION, *_CODE)) is not None or bool(named & {*map(fold, row)})


def stated_or(table: Table, stated: str | None, usual: int | None) -> int | None:
    return table.position(stated) if stated else usual


def _is_none(table: Table, stated: str | None) -> bool:
    return fold(stated or "") == NONE and NONE not in table


def source_columns(table: Table, options: ReadOptions, usual: int | None) -> list[int]:
    if any(_is_none(table, name) for name in options.item):
        return []
    return table.positions(options.item) or ([] if usual is None else [usual])


def rater_column(table: Table, options: ReadOptions) -> int | None:
    if options.rater:
        return table.position(options.rater)
    patterns = f"{options.name_pattern}{options.header_pattern}"
    if options.rater_from or options.raters_in_tiers or "{rater}" in patterns:
        return None
    found = [p for p, name in enumerate(table.header) if vocabulary.names_the_rater(name)]
    return found[0] if len(found) == 1 else None


def plain_columns(table: Table, options: ReadOptions, *, of_spans: bool) -> EventColumns:
    def find(names: Sequence[str], stated: str | None = None) -> int | None:
        return stated_or(table, stated, _find(table.header, names))

    onset, offset = find((*_ONSET, *_MOMENT), options.onset), find(_OFFSET, options.offset)
    duration = find(_DURATION) if offset is None else None
    if offset is not None and _key(table.header[offset]) in _DURATION:
        offset, duration = None, offset
    if onset is None:
        raise _lacks(table, "the starts", "onset", _times_offered(table))
    status = find(_STATUS)
    if status is not None and not all(map(status_of, table.columns[status].counts)):
        status = None
    if offset is None and duration is None and status is None and options.empty_end != "point":
        points = Choice(
            "each row is a point in time",
            {"empty_end": "point"},
            preview=counted(len(table), "point"),
        )
        offered = _times_offered(table, onset) + [points] * (not of_spans)
        raise _lacks(table, "the ends", "offset", offered)

    sources = source_columns(table, options, find(_DOCUMENT if of_spans else _RECORDING))
    rater, track = rater_column(table, options), find(("tier",), options.variable_column)
    stated = options.code or options.value
    code = None if _is_none(table, stated) else find(_CODE, stated)
    are_tiers = not options.variable_column or options.raters_in_tiers or options.header_pattern
    columns = EventColumns(
        onset=onset,
        offset=offset,
        duration=duration,
        status=status,
        codes=[] if code is None else [code],
        sources=sources,
        rater=rater,
        track=track,
        role="tier" if track is not None and are_tiers else "variable",
        modifiers=[p for p, name in enumerate(table.header) if fold(name).startswith("modifier")],
    )
    if code is None and not stated and (offered := _codes_offered(table, columns.understood)):
        raise _lacks(table, f"the {'spans' if of_spans else 'events'}' codes", "code", offered)
    return columns


def _times_offered(table: Table, onset: int | None = None) -> list[Choice]:
    return [
        Choice(
            f"from {quoted(table.name(start))} to {quoted(table.name(end))}",
            {"onset": table.selector(start), "offset": table.selector(end)},
            preview=f"the first runs from {table.row(0)[start]} to {table.row(0)[end]}",
        )
        for start, end in events.ordered_pairs(table)
        if onset in (None, start)
    ][:MOST_OFFERED]


def _codes_offered(table: Table, understood: frozenset[int]) -> list[Choice]:
    unused = [p for p, column in enumerate(table.columns) if p not in understood and column.counts]
    unused.sort(key=lambda p: (len(table.columns[p].counts) < 2, len(table.columns[p].counts)))
    choices = [
        Choice(
            f"{quoted(table.name(position))} holds the codes",
            {"code": table.selector(position)},
            preview=listed([quoted(text, 20) for text in table.columns[position].counts], 3),
        )
        for position in unused
        if len(table.columns[position].counts) <= max(0.8 * len(table), 2)
    ]
    nothing = Choice(
        "there are no codes", {"code": NONE}, preview="only what is marked is compared"
    )
    return [nothing, *choices[:MOST_OFFERED]] if unused else []


def _lacks(table: Table, what: str, key: str, choices: Sequence[Choice]) -> InputError:
    found = listed([quoted(name, 30) for name in table.header if name], 12) or "no header"
    return InputError(
        Problem(
            f"No column is recognised as {what} (found: {found}).",
            f"Name it with {option(key, 'COLUMN')}.",
            str(table.origin),
            choices=tuple(choices),
        )
    )


def which_recording(
    table: Table, columns: EventColumns, onsets: list[int | None], kind: str
) -> list[Problem]:
    """Ask about a column under each of whose values a coder's times start afresh."""
    what, choices = "recording" if kind == "events" else "document", []
    raters = [""] * len(table) if columns.rater is None else table.columns[columns.rater].cells()
    timed = sorted(
        (i for i, onset in enumerate(onsets) if onset is not None), key=raters.__getitem__
    )
    for position, column in enumerate(table.columns):
        if position in columns.understood or not 1 < len(column.counts) <= len(table) / 2:
            continue
        keys = list(zip(raters, column.cells(), strict=True))
        runs = [
            (key, [onsets[i] or 0 for i in own]) for key, own in groupby(timed, keys.__getitem__)
        ]
        steps = [(a, b) for (one, a), (two, b) in pairwise(runs) if one[0] == two[0]]
        restarts = sum(min(b) <= max(a) and min(a) <= max(b) for a, b in steps)
        if column.filled.all() and len(runs) == len(dict(runs)) and 2 * restarts > len(steps):
            label = f"{quoted(table.name(position))} names the {what}"
            preview = f"{len(column.counts)} {what}s: {listed(list(column.counts), 3)}"
            choices.append(Choice(label, {"item": [table.selector(position)]}, preview=preview))
    if not choices:
        return []
    one = Choice(f"all rows are of one {what}", {"item": [NONE]}, preview=f"1 {what}")
    cause = f"The positions start afresh several times, as they would in several {what}s."
    mend = f"Name the column of the {what} with {option('item', 'COLUMN|none')}."
    return [Problem(cause, mend, str(table.origin), choices=(*choices[:5], one))]
