"""Two ratings of one item by one rater: a copy, a correction, another occasion or another item."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem, quoted
from irrflow.model.ratings import Floats, Ints
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import label_key
from irrflow.readers.formats.numerals import is_number
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings.complaints import all_quoted, level_choice
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.ratings.origins import by_origin
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import follows_from, row_keys

MOST_COLUMNS_TRIED = 40
MOST_COLUMNS_OFFERED = 2
MOST_EXAMPLES = 5
COMMON_SHARE = 0.1


class Repeated(InputError):
    """A rater gave one item two different ratings."""


def without_repeats(
    entries: Entries,
    value: Floats,
    policy: str | None,
    notes: Counter[str],
    options: ReadOptions | None = None,
) -> Entries:
    """``options`` say which columns of the entries' tables have a role already."""
    key = entries.readings()
    if (key[1:] > key[:-1]).all():
        return entries
    order = np.argsort(key)
    if len(repeat := np.flatnonzero(np.diff(key[order]) == 0)):
        order = np.argsort(key, kind="stable")  # slower, but it tells the first from the last
    differs = value[order[repeat]] != value[order[repeat + 1]]
    if differs.any() and policy is None:
        raise Repeated(_question(entries, key, order[repeat[differs]], options or ReadOptions()))
    notes["identical repeats counted once"] += int((~differs).sum())
    notes[f"repeated ratings dropped, keeping the {policy}"] += int(differs.sum())
    del key  # these arrays set the peak of a run's memory
    return entries.take(np.delete(order, repeat + (policy != "last")) if len(repeat) else order)


def _question(entries: Entries, key: Ints, examples: Ints, options: ReadOptions) -> Problem:
    examples = np.sort(examples)
    n_conflicts, which = len(np.unique(key[examples])), np.flatnonzero(key == key[examples[0]])
    rater, item = entries.raters[entries.rater[which[0]]], entries.items[entries.item[which[0]]]
    values = all_quoted(entries.cells.take(which).cells(9))
    cause = f"{quoted(rater)} rated item {quoted(item)} more than once ({values})."
    if n_conflicts > 1:
        others = dict.fromkeys(entries.items[one] for one in entries.item[examples[1:50]])
        cause += (
            f" There are {n_conflicts:,} such repeats in {quoted(entries.name)}, "
            f"as on {all_quoted(list(others)[:MOST_EXAMPLES])}."
        )
    n_repeats = len(key) - len(np.unique(key))
    dropped = f"drops {counted(n_repeats, 'rating')}"
    choices = (
        *_by_column(entries, key, options),
        *(by_origin(entries, key, options) if n_repeats >= COMMON_SHARE * len(key) else ()),
        *_as_several_codes(entries, n_conflicts, options),
        Choice("keep the first", {"duplicates": "first"}, preview=dropped),
        Choice("keep the last", {"duplicates": "last"}, preview=dropped),
    )
    mend = (
        f"Delete one, or say which counts with {option('duplicates', 'first')}. If a column tells "
        f"them apart, name it with {option('occasion')}, or add it to {option('item')}."
    )
    return entries.problem(which, cause, mend, choices)


def _as_several_codes(entries: Entries, n_conflicts: int, options: ReadOptions) -> Iterator[Choice]:
    """Repeats that are slips are few, whereas a row for each code makes them the rule."""
    if not options.coding(entries.name).level and n_conflicts >= COMMON_SHARE * len(entries.item):
        yield level_choice(
            entries.name, "multi", "each row is one of several codes", "a kappa for each code"
        )


def _by_column(entries: Entries, key: Ints, options: ReadOptions) -> Iterator[Choice]:
    """Offer the columns with the fewest values that leave no two different ratings together."""
    telling = []
    for name, column in _columns(entries):
        size = len(np.unique(column.codes))
        apart = row_keys([key, column.codes])
        if 1 < size <= len(key) / 2 and follows_from(apart, entries.cells.codes):
            telling.append((size, name, column))
    n_raters, n_items = len(np.unique(entries.rater)), len(np.unique(entries.item))
    raters = counted(n_raters, "rater")
    # Each of a few raters may have had dates of their own, but a time stamp is no occasion.
    most_occasions = np.unique(key, return_counts=True)[1].max() * min(n_raters, 3)
    for size, name, column in sorted(telling, key=lambda one: one[0])[:MOST_COLUMNS_OFFERED]:
        if size <= most_occasions and not options.occasion:
            preview = f"{raters}, {size:,} occasions, {counted(n_items, 'item')}"
            yield Choice(f"{quoted(name)} is the occasion", {"occasion": name}, preview=preview)
        has_one_column = len({place.column for place in entries.places}) == 1
        are_names = size <= most_occasions and not all(map(is_number, column.counts))
        if has_one_column and are_names and not options.variable_column:
            settings = {"variable_column": name, "value": entries.places[0].column}
            preview = f"{raters}, {size:,} variables, {counted(n_items, 'item')}"
            yield Choice(f"{quoted(name)} names the variable", settings, preview=preview)
        finer = row_keys([entries.item, column.codes])
        if options.item and row_keys([finer, entries.rater]).max() > finer.max():
            preview = f"{raters}, {counted(int(finer.max()) + 1, 'item')}"
            label = f"{quoted(name)} is part of the item's id"
            yield Choice(label, {"item": [*options.item, name]}, preview=preview)


def _columns(entries: Entries) -> Iterator[tuple[str, Column]]:
    """Yield each entry's cell in the other columns that all of its tables have."""
    rated, first = {place.column for place in entries.places}, entries.places[:1]
    for name in first[0].source.header[:MOST_COLUMNS_TRIED] if first and first[0].source else ():
        if name and name not in rated:
            column, is_there = entries.beside(name)
            if is_there.all():
                yield name, column.mapped(label_key)
