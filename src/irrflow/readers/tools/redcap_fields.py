"""What REDCap writes where there is no answer: in unopened forms, and as missing-data codes."""

import re
from collections import defaultdict

import numpy as np

from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import fold, label_key
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.tools import shaping
from irrflow.settings.reading import ReadOptions

CHECKBOX = re.compile(r"(\w+?)___(\w+)|(.*?)\(choice=(.*)\)")
_RECORDED = re.compile(
    r"redcap_\w+|Event Name|Repeat Inst\w+|Data Access Group|Survey (Identifier|Timestamp)"
)
_STATUSES = {"0", "1", "2", "incomplete", "unverified", "complete"}
_UNTICKED = ("", "0", "unchecked")
# The codes that REDCap suggests, with their labels. No one gives the first four to an answer.
_TELLING = {
    "NI": "No information",
    "NASK": "Not asked",
    "ASKU": "Asked but unknown",
    "NAVU": "Not available",
}
_SUGGESTED = _TELLING | {
    "UNK": "Unknown",
    "INV": "Invalid",
    "NAV": "Temporarily unavailable",
    "MSK": "Masked",
    "NA": "Not applicable",
    "NP": "Not present",
    "OTH": "Other",
}
_LABELLED = re.compile(r".* \((\w+)\)")


def is_recorded(table: Table, name: str) -> bool:
    form = name.removesuffix("_timestamp")
    return bool(_RECORDED.fullmatch(name)) or (form != name and f"{form}_complete" in table)


def looks_like_status(table: Table, position: int) -> bool:
    name = table.header[position]
    if name != "Complete?" and not name.lower().endswith("_complete"):
        return False
    return _held(table, position) <= _STATUSES


def is_status(table: Table, position: int) -> bool:
    """Where coders do mark forms as complete (2), a column of 0 and 1 is their own yes or no."""
    if not looks_like_status(table, position):
        return False
    is_survey = f"{table.header[position].removesuffix('_complete')}_timestamp" in table
    if is_survey or _held(table, position) != {"0", "1"}:
        return True
    later = range(position + 1, len(table.header))
    return not any(looks_like_status(table, p) and "2" in _held(table, p) for p in later)


def _held(table: Table, position: int) -> set[str]:
    return set(map(label_key, table.columns[position].counts))


def _box(name: str) -> tuple[str, str] | None:
    """Return a checkbox column's field and its option. A code's minus sign becomes an underscore."""
    if not (parts := CHECKBOX.fullmatch(name)):
        return None
    return parts[1] or parts[3], fold(re.sub("^_", "-", parts[2]) if parts[2] else parts[4])


def missing_codes(table: Table, options: ReadOptions) -> set[str]:
    """Return the project's missing-data codes and their labels, in lower case.

    The export does not list them. But they stand among a field's numbers, and every checkbox
    field has a column for each.
    """
    fields = defaultdict(set)
    stated = frozenset(map(fold, options.missing))
    found = set(stated)
    for name, column in zip(table.header[1:], table.columns[1:], strict=True):
        if box := _box(name):
            fields[box[0]].add(box[1])
            continue
        held = {
            text: match[1] if (match := _LABELLED.fullmatch(text)) else text
            for text in column.counts
        }
        others = [
            text
            for text, code in held.items()
            if code not in _SUGGESTED and fold(text) not in stated
        ]
        among_numbers = bool(others) and all(map(numerals.is_number, others))
        found |= {
            fold(text)
            for text, code in held.items()
            if code in _SUGGESTED
            and (
                among_numbers or code in ("NASK", "ASKU") or text == f"{_SUGGESTED[code]} ({code})"
            )
        }
    everywhere = set.intersection(*fields.values()) if fields else set()
    telling, suggested = (
        {fold(text) for pair in own.items() for text in pair} for own in (_TELLING, _SUGGESTED)
    )
    if everywhere & (telling - {"not available"}) or everywhere & found & suggested:
        found |= everywhere & (suggested - {"other", "not present"})
        found |= {code for code in everywhere if re.fullmatch(r"-\d{2,}", code)}
    return found


def is_box_for(missing: set[str], name: str) -> bool:
    return (box := _box(name)) is not None and box[1] in missing


def with_answers_only(table: Table, missing: set[str], options: ReadOptions) -> Table:
    """A missing-data code ticked in a checkbox field stands for all its boxes."""
    table = _without_unopened_boxes(table)
    boxes = {p: box for p, name in enumerate(table.header) if (box := _box(name))}
    lacking: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(table), bool))
    for position, (field, code) in boxes.items():
        if code in missing:
            lacking[field] |= table.columns[position].test(
                lambda text: label_key(text) not in _UNTICKED
            )
    changed = {
        position: _where_opened(table.columns[position], ~lacking[field])
        for position, (field, _) in boxes.items()
        if field in lacking
    }
    fields = [p for p in range(1, len(table.header)) if p not in boxes and not is_status(table, p)]
    # The user's own codes are counted as such when the ratings are read.
    own = missing - set(map(fold, options.missing)) | {
        code for code in missing if code.upper() in _SUGGESTED
    }
    return shaping.unanswered(
        shaping.with_columns(table, changed), fields, lambda text: fold(text) in own, options
    )


def _without_unopened_boxes(table: Table) -> Table:
    """REDCap writes 0 for a checkbox even where no one opened its form."""
    changed: dict[int, Column] = {}
    boxes: list[int] = []
    opened = np.zeros(len(table), bool)
    for position in range(1, len(table.header)):
        name, column = table.header[position], table.columns[position]
        ends_form = is_status(table, position)
        if ends_form:
            opened |= column.test(lambda text: label_key(text) not in ("", "0", "incomplete"))
        elif CHECKBOX.fullmatch(name):
            boxes.append(position)
            opened |= column.test(lambda text: label_key(text) not in _UNTICKED)
        elif not is_recorded(table, name):
            opened |= column.filled
        if ends_form or position == len(table.header) - 1:
            changed |= {box: _where_opened(table.columns[box], opened) for box in boxes}
            boxes, opened = [], np.zeros(len(table), bool)
    return shaping.with_columns(table, changed)


def _where_opened(box: Column, opened: np.ndarray) -> Column:
    held = set(map(label_key, box.counts))
    if held and held.isdisjoint({*_UNTICKED, "1", "checked"}):  # the choice's label, or nothing
        box = box.mapped(lambda text: "Checked" if text.strip() else "Unchecked")
    return Column(np.where(opened, box.codes, len(box.texts)), [*box.texts, ""]).mapped(str.strip)
