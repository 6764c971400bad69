"""Mechanical Turk's batch results: a row per assignment.

Inputs that were posted in several batches are matched by their ``Input.`` columns.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from irrflow.readers.formats.labels import fold
from irrflow.readers.formats.records import field_text, flattened, parsed
from irrflow.readers.formats.table import Column, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.evidence import n_distinct
from irrflow.readers.roles.sources import Source
from irrflow.readers.tools import codes, crowd, matching, shaping
from irrflow.settings.reading import ReadOptions

NAME = "MTurk"
_TASK_ANSWERS = "Answer.taskAnswers"
_NOT_RATINGS = {"time", "timestamp", "submit", "agent", "browser", "assignment", "hit", "consent"}


def recognises(source: Source) -> bool:
    return (
        isinstance(source, Table)
        and "HITId" in source
        and "WorkerId" in source
        and any(map(_is_answer, source.header))
    )


def _is_answer(name: str) -> bool:
    return name.casefold().startswith(("answer.", "answer_"))


def _is_unanswered(text: str) -> bool:
    return text == "{}"


def read(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    tables = [_unpacked(_accepted(shaping.as_table(source))) for source in sources]
    answers = list(dict.fromkeys(n for table in tables for n in table.header if _is_answer(n)))
    tables = [
        shaping.unanswered(table, map(table.header.index, answers), _is_unanswered, options)
        for table in shaping.aligned(tables, answers)
    ]
    for question, buttons in _radio_groups(tables, answers).items():
        tables = [shaping.appended(t, {question: _chosen(t, buttons)}) for t in tables]
        answers = [name for name in answers if name not in buttons] + [question]
    tables = codes.with_lists_marked(tables, answers, ["|"], options)
    tables, made = codes.expanded(tables, answers, options)
    names = codes.in_place_of_lists((n for n in answers if _may_be_rating(tables, n)), made)
    # An answer that never varies, such as a ticked "I agree", is no rating.
    names = [name for name in names if len(shaping.pooled(tables, name).counts) > 1]
    first = tables[0]
    variables = shaping.as_variables(tables, map(first.header.index, names), options)
    inputs = [name for name in first.header if name.casefold().startswith("input.")]
    item = matching.item_columns(tables, "HITId", [inputs], options)
    preset = {"item": item, "rater": "WorkerId", "variables": variables}
    codes.check_blanks(tables, made, variables, options)
    return shaping.with_preset(tables, preset)


def _may_be_rating(tables: Sequence[Table], name: str) -> bool:
    """A name such as "time" or "agent" is a rating's if its few answers change with the item."""
    if not _NOT_RATINGS & set(vocabulary.words(name)):
        return not crowd.names_a_worker(name)
    column, workers = shaping.pooled(tables, name), shaping.pooled(tables, "WorkerId")
    changes = n_distinct(workers, column) > n_distinct(workers)
    return changes and len(column.counts) <= min(shaping.FEW_LABELS, len(workers.codes) / 3)


def _accepted(table: Table) -> Table:
    rejected = shaping.holds(table, "AssignmentStatus", ["rejected"])
    if "Reject" in table:  # filled in by the requester, to be uploaded
        undecided = ~shaping.holds(table, "AssignmentStatus", ["approved"])
        rejected |= undecided & table["Reject"].filled
    return table.without(rejected, "a rejected assignment")


def _unpacked(table: Table) -> Table:
    """Crowd HTML Elements may put all answers in one cell of JSON."""
    if _TASK_ANSWERS not in table:
        return table
    rows = []
    for number, text in zip(table.rows.tolist(), table[_TASK_ANSWERS].cells(), strict=True):
        found = parsed(text or "{}")
        answers = found[0] if isinstance(found, list) and len(found) == 1 else found
        if not isinstance(answers, dict):
            cause = f"{_TASK_ANSWERS} does not hold one set of answers in JSON."
            raise table.origin.error(cause, "Download the batch's results again.", (number,))
        rows.append(dict(flattened(answers, _as_codes, "Answer.")))
    names = dict.fromkeys(name for row in rows for name in row if name not in table.header)
    return shaping.appended(
        table, {name: Column.of(row.get(name, "") for row in rows) for name in names}
    )


def _as_codes(values: list[object]) -> str:
    if any(isinstance(value, dict | list) for value in values):
        return field_text({"regions": len(values)})
    return codes.joined(map(field_text, values))


def _radio_groups(tables: Sequence[Table], answers: list[str]) -> dict[str, list[str]]:
    """Radio buttons come as one true/false column each, of which one at most is true."""
    groups = defaultdict(list)
    for name in answers:
        values = set(map(fold, shaping.pooled(tables, name).counts))
        if (parts := re.fullmatch(r"(Answer\.[^.]+)\..+", name)) and values <= {"true", "false"}:
            groups[parts[1]].append(name)
    return {
        question: buttons
        for question, buttons in groups.items()
        if len(buttons) > 1
        and question not in answers
        and all((_pressed(table, buttons).sum(axis=0) <= 1).all() for table in tables)
    }


def _pressed(table: Table, buttons: list[str]) -> np.ndarray:
    return np.array([table[name].test(lambda text: fold(text) == "true") for name in buttons])


def _chosen(table: Table, buttons: list[str]) -> Column:
    pressed = _pressed(table, buttons)
    labels = ["", *(name.split(".", 2)[2] for name in buttons)]
    return Column(np.where(pressed.any(axis=0), pressed.argmax(axis=0) + 1, 0), labels)
