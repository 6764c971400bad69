"""Slot columns (Code 1, Code 2, ...) and checkbox columns, joined into one column of lists."""

import re
from collections import defaultdict
from functools import partial
from itertools import pairwise

from irrflow.model.errors import Choice
from irrflow.readers.formats.labels import JOINER, label_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import named, profile, question, without_columns
from irrflow.readers.roles.evidence import SOME_CROSSING, SURE_CROSSING, avoid_each_other
from irrflow.readers.roles.profile import Profile
from irrflow.settings.codebook import VariableOptions
from irrflow.settings.reading import ReadOptions

_SLOT = re.compile(r"(.*?[^\W\d_])[ _.#-]*\d+")
_TICKED = {"1", "x", "y", "yes", "true", "checked", "present", "✓"}
_UNTICKED = {"0", "n", "no", "false", "unchecked", "absent"}


def check_slots(table: Table, variables: list[str]) -> None:
    """Ask before ``Code 1``, ``Code 2`` and so on are compared column by column."""
    series: defaultdict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(table.header):
        if slot := _SLOT.fullmatch(name):
            series[slot[1]].append(position)
    for own in series.values():
        is_read = len(own) > 1 and table.selector(own[0]) in variables
        if is_read and _hold_a_set([profile(table, position) for position in own]):
            cause = f"The columns {named(table, own, 3)} seem to hold several codes for each item, in no fixed order."
            choices = (
                Choice("they hold one set of codes", {"level": "multi"}),
                Choice("each column is a variable", {"variables": variables}),
            )
            raise question(table, cause, choices)


def _hold_a_set(slots: list[Profile]) -> bool:
    """Slots are filled from the left, thin out, and never repeat a code within a row."""
    filled = [one.column.filled for one in slots]
    if not (filled[1].any() and all((left >= right).all() for left, right in pairwise(filled))):
        return False
    thin_out = 2 * filled[-1].sum() < filled[0].sum()
    if thin_out and len(slots) > 2 and not slots[0].is_numeric:
        return True
    return avoid_each_other(slots[0], slots[1], SOME_CROSSING if thin_out else SURE_CROSSING)


def with_code_columns(table: Table, options: ReadOptions) -> ReadOptions:
    """With the level multi, take numbered columns, or several of ticks, for the codes of one variable."""
    if options.level != "multi" or any(own.code_columns for own in options.variables.values()):
        return options
    stated = [position for name in options.variables for position in table.matches(name)]
    if options.variables and not stated:
        return options
    stems: defaultdict[str, list[int]] = defaultdict(list)
    for position in stated or range(len(table.header)):
        name, column = table.header[position], table.columns[position]
        if name in (*options.item, options.rater):
            continue
        if column.filled.any() and _is_checkbox(column):
            stems[name.partition("___")[0] if "___" in name else "codes"].append(position)
        elif slot := _SLOT.fullmatch(name):
            stems[slot[1]].append(position)
    joined = {
        stem: positions
        for stem, positions in stems.items()
        if len(positions) > 1 and not _names_raters(stem)
    }
    taken = {position for positions in joined.values() for position in positions}
    rest = {
        name: own for name, own in options.variables.items() if not taken & set(table.matches(name))
    }
    made = {
        stem: VariableOptions(code_columns=[table.selector(position) for position in positions])
        for stem, positions in joined.items()
    }
    return options.updated(variables=rest | made)


def _names_raters(stem: str) -> bool:
    return vocabulary.is_one_rater(f"{stem}1") or bool(
        re.search(rf"(?i)[ _.-]({'|'.join(vocabulary.RATERS)}|r)$", stem)
    )


def _is_checkbox(column: Column) -> bool:
    return set(map(label_key, column.counts)) <= _TICKED | _UNTICKED


def joined(table: Table, options: ReadOptions) -> Table:
    for name, own in options.variables.items():
        if own.code_columns:
            positions = table.positions(own.code_columns)
            are_boxes = all(_is_checkbox(table.columns[position]) for position in positions)
            labels = _box_labels([table.name(position) for position in positions])
            columns = [
                table.columns[position].mapped(partial(_ticked, label=label))
                if are_boxes
                else table.columns[position]
                for position, label in zip(positions, labels, strict=True)
            ]
            rows = zip(*(column.cells() for column in columns), strict=True)
            lists = Column.of(JOINER.join(cells) + JOINER if any(cells) else "" for cells in rows)
            table = without_columns(table, positions).with_column(name, lists)
    return table


def _box_labels(headers: list[str]) -> list[str]:
    """Drop the words with which all the headers start."""
    starts = (headers[0][: mark.end()] for mark in re.finditer(r"[ _:.]", headers[0]))
    shared = [start for start in starts if all(one.startswith(start) for one in headers)]
    return [header.removeprefix(max(shared, default="")) for header in headers]


def _ticked(text: str, label: str) -> str:
    """An unticked box shows that the item was read, which an empty cell does not."""
    return label if label_key(text) in _TICKED else JOINER if text.strip() else ""
