"""Which of a form's questions say who rated and which item."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, listed, quoted
from irrflow.notation.numbers import counted
from irrflow.readers.formats.table import Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.id_trials import id_sets
from irrflow.readers.roles.items import TOLERABLE_REPEATS
from irrflow.readers.tools import crowd
from irrflow.readers.tools.shaping import distinct_rows
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

MOST_OFFERED = 9
FEWEST_ITEMS = 8
_OWN_NAME = re.compile(
    r"\b(your|dein|ihr|votre|ton|tu|su|seu|je|uw)e?\b( \w+){0,2} "
    r"(name|initials|id|e ?mail|username|nom|nombre|nome|naam|kurzel)\b"
    r"|^(full |first )?(name|initials|nom|nombre|nome|naam)$|\bwho (are you|is (coding|rating))"
)
_IDENTIFYING = frozenset(
    ["id", "name", "initials", "number", "no", "which", "who", "select", "nombre"]
)


@dataclass(frozen=True, eq=False)
class Form:
    """``questions`` maps a column's position to its wording, which may be just its name.

    ``accounts`` are columns in which the tool itself recorded who answered. ``boxes`` are the
    columns that a question with several answers has besides, one for each.
    """

    questions: dict[int, str]
    separators: Sequence[str] = ()
    accounts: list[int] = field(default_factory=list)
    respondent: int | None = None
    boxes: dict[int, dict[int, str]] = field(default_factory=dict)


def _asks_for_rater(wording: str) -> bool:
    words = vocabulary.words(wording)
    if vocabulary.names_the_rater(wording) or crowd.names_a_worker(wording):
        return True
    mentions = bool(vocabulary.RATERS & set(words) and _IDENTIFYING & set(words))
    return len(words) < 12 and (mentions or bool(_OWN_NAME.search(" ".join(words))))


def rater_question(table: Table, form: Form, options: ReadOptions) -> int | None:
    if options.rater or options.rater_from:
        return table.position(options.rater) if options.rater else None
    named = {position for name in options.item for position in table.matches(name)}
    found = [
        position
        for position, wording in form.questions.items()
        if position not in named
        and table.columns[position].filled.any()
        and (_asks_for_rater(wording) or _asks_for_rater(table.header[position]))
    ]
    plain = [
        position
        for position in found
        if vocabulary.RATERS
        & set(vocabulary.words(f"{table.header[position]} {form.questions[position]}"))
    ]
    found = plain or found or [p for p in form.accounts if table.columns[p].filled.all()][:1]
    if any(distinct_rows(table, *found) != distinct_rows(table, position) for position in found):
        cause = "Several questions could say who rated."
        raise which(table, {p: form.questions[p] for p in found}, "rater", cause)
    return next(iter(found), None)


def _asks_for_item(wording: str) -> bool:
    words = vocabulary.words(wording)
    if any(map(str.isdecimal, words)) or len(words) > 10:
        return False
    mentions = any(vocabulary.names_the_item(word) for word in set(words) - _IDENTIFYING)
    return vocabulary.names_the_item(wording) or (
        bool(_IDENTIFYING & set(words) or "title" in words) and (mentions or "id" in words)
    )


def item_question(table: Table, free: dict[int, str], rater: int | None) -> list[str]:
    """An id recurs between raters, and seldom within the responses of one."""
    uses = Counter(free.values())
    named = [
        position
        for position, wording in free.items()
        if (_asks_for_item(wording) or _asks_for_item(table.header[position]))
        and 2 * table.columns[position].filled.sum() > len(table)
        and uses[wording] == 1
    ]
    if rater is None:
        named = [p for p in named if len(named) < 3 or vocabulary.names_the_item(free[p])]
        return [table.selector(p) for p in named if 1 < distinct_rows(table, p) < len(table)][:1]
    if distinct_rows(table, rater) == len(table):
        named = [p for p in named if vocabulary.names_the_item(free[p])]
    for most_repeats in (0, TOLERABLE_REPEATS):
        for trial in id_sets(named):
            pairs = distinct_rows(table, rater, *trial)
            if (
                pairs >= (1 - most_repeats) * len(table)
                and 1 < distinct_rows(table, *trial) < pairs
            ):
                return list(map(table.selector, trial))
    return []


def unnamed_item(table: Table, free: dict[int, str], rater: int | None) -> list[str]:
    """Accept the one answer that raters share, and that none gives twice in many responses."""
    keys = [
        position
        for position in free
        if rater is not None
        and table.columns[position].filled.all()
        and distinct_rows(table, rater, position) == len(table)
        and FEWEST_ITEMS <= distinct_rows(table, position) <= 0.55 * len(table)
    ]
    if len(keys) != 1:
        cause = "Each response rates one item, but no question is plainly its id."
        raise which(table, free, "item", cause)
    return [table.selector(keys[0])]


def answers_again(table: Table, rater: int | None, free: dict[int, str]) -> bool:
    """Whether raters fill in the same questions over and over, as they do for one item at a time."""
    if rater is None:
        return False
    raters = table.columns[rater].codes
    answers = [raters[table.columns[position].filled] for position in free]
    return 3 * sum(len(np.unique(own)) for own in answers) < 2 * sum(map(len, answers))


def crossed(table: Table, positions: list[int]) -> tuple[int, int] | None:
    """Find two questions whose answers combine as those of rater and item would."""
    sizes = {p: distinct_rows(table, p) for p in positions[:12] if table.columns[p].filled.all()}
    for first, second in combinations(sizes, 2):
        repeating = all(1 < sizes[p] <= 0.6 * len(table) for p in (first, second))
        if repeating and distinct_rows(table, first, second) >= 0.95 * len(table):
            return first, second
    return None


def each_response(table: Table) -> Choice:
    preview = counted(len(table), "rater")
    return Choice("each response is another rater", {"rater_from": "row"}, preview=preview)


def which(table: Table, offered: dict[int, str], key: str, cause: str, *more: Choice) -> InputError:
    positions = [p for p in offered if table.columns[p].filled.any()][:MOST_OFFERED]
    names = [table.selector(position) for position in positions]
    choices = [
        Choice(
            quoted(offered[position]),
            {key: [name] if key == "item" else name},
            preview=f"{len(counts):,} {key}s: {listed([quoted(text, 20) for text in counts], 3)}",
        )
        for position, name in zip(positions, names, strict=True)
        for counts in [table.columns[position].counts]
    ]
    return InputError(
        Problem(
            cause,
            f"Name the {key}'s column with {option(key)}: {listed([quoted(name, 40) for name in names])}.",
            str(table.origin),
            choices=(*choices, *more),
        )
    )
