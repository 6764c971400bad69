"""Where every row and column of the input went."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from irrflow.model.ratings import Bools
from irrflow.model.results import SourceAccount
from irrflow.readers.formats.table import Table
from irrflow.readers.ratings.cleaning import as_notes
from irrflow.readers.ratings.entries import Entries
from irrflow.readers.roles.columns import profile, why_not_ratings
from irrflow.readers.roles.detect import ROWS_EXAMINED
from irrflow.readers.roles.layout import LEFT_OUT, Layout, is_ignored
from irrflow.readers.roles.leftovers import panels
from irrflow.readers.roles.rater_names import is_among
from irrflow.readers.roles.sheets import is_left_out
from irrflow.settings.reading import AND, ReadOptions
from irrflow.stats.arrays import distinct

MOST_EXPLAINED = 30
_NO_RATING, _UNUSABLE, _ALONE, _USED = range(4)
_REASONS = {
    _NO_RATING: "no rating",
    _UNUSABLE: "only missing codes or repeated ratings",
    _ALONE: "the only rating of its item",
}


def account_for(
    layouts: Sequence[Layout],
    tables: Sequence[Table],
    gathered: Sequence[Entries],
    counted: Sequence[Entries],
    options: ReadOptions,
) -> list[SourceAccount]:
    """A row is used if at least one of its ratings enters a statistic."""
    fates = [np.zeros(int(table.rows.max(initial=0)) + 1, np.int8) for table in tables]

    def mark(entries: Entries, which: np.ndarray | slice, fate: int) -> None:
        for place, rows in entries.located(which):
            fates[place.table][rows] = fate

    for entries in gathered:
        mark(entries, slice(None), _UNUSABLE)
    alone = [_alone(entries, options) for entries in counted]
    for entries, which in zip(counted, alone, strict=True):
        mark(entries, which, _ALONE)
    for entries, which in zip(counted, alone, strict=True):
        mark(entries, ~which, _USED)

    names = {entries.name for entries in counted}
    accounts = []
    for layout, table, fate in zip(layouts, tables, fates, strict=True):
        totals = np.bincount(fate[distinct(table.rows, len(fate))[0]], minlength=4).tolist()
        reasons = _REASONS if layout.slots else {_NO_RATING: "not one of the chosen variables"}
        left_out = table.left_out + Counter({why: totals[code] for code, why in reasons.items()})
        accounts.append(_account(table, totals[_USED], left_out, _ignored(layout, names, options)))
    return accounts


def _alone(entries: Entries, options: ReadOptions) -> Bools:
    """A model's answers on the rest of the corpus are used, for the corrected shares."""
    is_model = np.array([is_among(name, options.models, options) for name in entries.raters], bool)
    is_single: Bools = (np.bincount(entries.item) == 1)[entries.item]
    return is_single & ~is_model[entries.rater]


def unread(table: Table, options: ReadOptions) -> SourceAccount:
    reason = LEFT_OUT if is_left_out(table, options) else "not a sheet of ratings"
    return _account(table, 0, table.left_out + Counter({reason: len(table)}), {})


def _account(
    table: Table, used: int, left_out: Counter[str], ignored: dict[str, str]
) -> SourceAccount:
    origin = table.origin
    rows = used + left_out.total()
    return SourceAccount(
        origin.path.name,
        origin.sheet,
        origin.sha256,
        rows,
        used,
        as_notes(left_out),
        ignored,
        table.tool,
        origin.assumed_encoding,
    )


def _ignored(layout: Layout, variables: set[str], options: ReadOptions) -> dict[str, str]:
    """Give each column that holds no rating and no key its role."""
    table, used = layout.table.take(slice(ROWS_EXAMINED // 50)), layout.used_columns()
    parts = (*(options.rater or "").split(AND), *options.count_columns, options.period)
    used |= {position for name in parts if name for position in table.matches(name)}
    split = {name.partition(": ")[0] for name in variables}  # a checkbox question, by its boxes
    unrated = {
        slot.column
        for slot in layout.slots
        if slot.variable is not None and slot.variable not in variables | split
    }
    ignored = {table.name(position): "no ratings to compare" for position in sorted(unrated)}
    rated = panels(replace(layout, table=table))[:3]
    for position in sorted(set(range(len(table.header))) - used):
        name, found = table.name(position), profile(table, position)
        if layout.table.columns[position].filled.any():
            derived = (one.derivation(found) for one in rated if len(ignored) < MOST_EXPLAINED)
            reason = next(filter(None, derived), None) or why_not_ratings(found)
            otherwise = "left out" if is_ignored(name, options) else "not read as ratings"
            ignored[name] = reason if reason and reason != "empty" else otherwise
        elif table.header[position]:
            ignored[name] = "empty"
    return ignored
