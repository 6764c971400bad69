"""Repeated ratings that come from different files, sheets or folders."""

from collections.abc import Iterator

import numpy as np

from irrflow.model.errors import Choice
from irrflow.model.ratings import Ints
from irrflow.notation.numbers import counted
from irrflow.readers.formats.labels import label_key
from irrflow.readers.formats.table import Column
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.roles.layout import names_by_place
from irrflow.settings.reading import ReadOptions
from irrflow.stats.arrays import follows_from, row_keys

PLACES = ("file", "sheet", "folder")
SETTINGS = frozenset({"rater_from", "occasion_from", "variable_from"})


def by_origin(entries: Entries, key: Ints, options: ReadOptions) -> Iterator[Choice]:
    """Offer each meaning that is still free for the places that tell the repeats apart."""
    n_raters = len(np.unique(entries.rater))
    raters, items = counted(n_raters, "rater"), counted(len(np.unique(entries.item)), "item")
    has_occasions, was = entries.occasion is not None, options.rater_from
    # Who rated may have been detected, which an answer must not undo.
    same_raters = {"rater_from": was} if was else {}
    for place, size in _telling(entries, key):
        if not has_occasions:
            settings = {**same_raters, "occasion_from": place}
            preview = f"{raters}, {size:,} occasions, {items}"
            yield Choice(f"each {place} is an occasion", settings, preview=preview)
        label, preview = f"each {place} is a rater", counted(size, "rater")
        if n_raters == 1 and (was in PLACES or options.rater):
            yield Choice(label, {"rater_from": place}, preview=f"{preview}, {items}")
        elif was in PLACES and not (has_occasions or options.name_pattern):
            yield Choice(
                f"{label}, and each {was} an occasion",
                {"rater_from": place, "occasion_from": was},
                preview=f"{preview}, {n_raters:,} occasions, {items}",
            )
        has_one_column = len({one.column for one in entries.places}) == 1 or options.rater_columns
        is_free = not (options.variable_from or options.variable_column)
        if has_one_column and is_free and len(options.variables) < 2:
            settings = {**same_raters, "variable_from": place}
            preview = f"{raters}, {size:,} variables, {items}"
            yield Choice(f"each {place} is a variable", settings, preview=preview)


def _telling(entries: Entries, key: Ints) -> Iterator[tuple[str, int]]:
    """Yield the kinds of place that leave no two different ratings together, and their number."""
    names = [names_by_place(one.source.origin) for one in entries.places if one.source]
    if len(names) < max(len(entries.places), 2):
        return
    of_entry = np.searchsorted([one.start for one in entries.places], entries.serial, "right") - 1
    seen = []
    for place in PLACES:
        codes = Column.of(label_key(own[place]) for own in names).codes
        if codes.tolist() in seen:  # a file of one table is its sheet too
            continue
        seen.append(codes.tolist())
        if follows_from(row_keys([key, codes[of_entry]]), entries.cells.codes):
            yield place, len(np.unique(codes[of_entry]))
