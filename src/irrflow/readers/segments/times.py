"""Times as numbers or clock readings, in microseconds."""

import re
from itertools import islice

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.model.ratings import Bools
from irrflow.model.segments import MICROSECONDS
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import MISSING, fold
from irrflow.readers.formats.table import Table
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

LONGEST_SECONDS = 1e10
ERRORS_SHOWN = 10
_CLOCK = re.compile(r"(-?)(?:(\d{1,4}):)?(\d{1,5}):([0-5]?\d(?:[.,]\d{1,12})?)", re.ASCII)
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)
_DATAVYU = re.compile(r"(\d{1,4}):(\d\d):([0-5]\d):(\d{3})", re.ASCII)
_SAYS_MILLISECONDS = re.compile(r"(?<![a-z.:])(ms|msecs?|millis(econds?)?)(?![a-z])")
_SAYS_SECONDS = re.compile(r"(?<![a-z])(s|sf|secs?|seconds?|ss\.msec)(?![a-z])")


def clock(text: str) -> int | None:
    """Read mm:ss.fff, hh:mm:ss.fff or Datavyu's hh:mm:ss:mmm."""
    if parts := _DATAVYU.fullmatch(text):
        hours, minutes, whole, milliseconds = map(int, parts.groups())
        return (3600 * hours + 60 * minutes + whole) * MICROSECONDS + 1000 * milliseconds
    if not (match := _CLOCK.fullmatch(text)):
        return None
    minutes = 60 * int(match[2] or 0) + int(match[3])
    time = 60 * minutes * MICROSECONDS + round(float(match[4].replace(",", ".")) * MICROSECONDS)
    return -time if match[1] else time


def microseconds(number: float, per_unit: int = MICROSECONDS) -> int | None:
    return round(number * per_unit) if abs(number) * per_unit < LONGEST_SECONDS * 1e6 else None


def of_seconds(value: object) -> int | None:
    """Read seconds as a program writes them."""
    try:
        return microseconds(float(value)) if isinstance(value, str) else None
    except ValueError:
        return None


def seconds(time: int) -> str:
    return f"{time / MICROSECONDS:,.3f}".rstrip("0").rstrip(".") + " s"


def unit_of(header: str) -> str | None:
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    if _SAYS_MILLISECONDS.search(words):
        return "milliseconds"
    return "seconds" if _SAYS_SECONDS.search(words) else None


def read_times(
    table: Table, positions: list[int], needed: Bools, options: ReadOptions, usual: str | None
) -> list[list[int | None]]:
    """Return each column's times, or None. Only the ``needed`` rows may hold nothing but times."""
    columns = [table.columns[position] for position in positions]
    texts = dict.fromkeys(text for column in columns for text in column.counts)
    clocks = {text: clock(text) for text in texts if ":" in text}
    numbers = _numbers(table, [text for text in texts if text not in clocks], options)
    units = [unit_of(table.header[position]) for position in positions]
    usual = next(filter(None, units), usual)
    found, problems = [], []
    for position, column, unit in zip(positions, columns, units, strict=True):
        scale = 1000 if (options.time_unit or unit or usual) == "milliseconds" else MICROSECONDS
        times = [
            clocks.get(text) if (n := numbers.get(text)) is None else microseconds(n, scale)
            for text in column.trimmed.tolist()
        ]
        found.append([times[code] for code in column.codes.tolist()])
        is_no_time = np.array([time is None for time in times], bool)[column.codes]
        wrong: dict[str, int] = {}
        for index in np.flatnonzero(needed & is_no_time).tolist():
            if (text := column.trimmed[column.codes[index]]) and fold(text) not in MISSING:
                wrong.setdefault(text, int(table.rows[index]))
        problems += [
            Problem(
                f"{quoted(text)} is not a time.",
                "Write seconds (75.5), mm:ss (01:15.5) or hh:mm:ss (00:01:15.5).",
                str(table.origin),
                (row,),
                table.name(position),
            )
            for text, row in islice(wrong.items(), ERRORS_SHOWN)
        ]
    if problems:
        raise InputError(*problems)
    return found


def _numbers(table: Table, texts: list[str], options: ReadOptions) -> dict[str, float | None]:
    if options.decimal != "comma" and all(map(_DECIMAL.fullmatch, texts)):  # as programs write
        return dict(zip(texts, map(float, texts), strict=True))
    values, unclear = numerals.parse(texts, options.decimal)
    if unclear:
        text = texts[unclear[0]]
        raise InputError(
            Problem(
                f"The time {quoted(text)} may have a decimal or a thousands mark.",
                f"Say which mark is decimal: {option('decimal', 'comma|point')}.",
                str(table.origin),
                choices=tuple(
                    Choice(
                        f"decimal {mark}",
                        {"decimal": mark},
                        preview=f"it is {numerals.parse([text], mark)[0][0]}",
                    )
                    for mark in ("comma", "point")
                ),
            )
        )
    return dict(zip(texts, values, strict=True))
